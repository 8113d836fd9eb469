//! `cargo xtask features`: each crate alone, with no feature, with each one and with its default.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::cargo::{self, Selection};

/// The flags that choose each set of features of a package.
fn feature_sets(package: &Value) -> Vec<String> {
    let features = package["features"].as_object().into_iter().flat_map(|features| features.keys());
    let each = features.map(|feature| match feature.as_str() {
        "default" => String::new(),
        feature => format!("--no-default-features --features {feature}"),
    });
    ["--no-default-features".to_owned()].into_iter().chain(each).collect()
}

/// One call of cargo for each, since cargo merges the features of all packages in a call. They share
/// the workspace's target folder, so a call checks only what its features change.
pub(crate) fn run(selection: &Selection) -> Result<()> {
    let (mut checked, mut failed) = (0, Vec::new());
    for package in selection.packages()? {
        for flags in feature_sets(&package) {
            let line = format!("--package {} {flags}", cargo::name(&package));
            let verdict = match cargo::check(&line)? {
                Ok(warnings) if warnings.is_empty() => "ok",
                said => {
                    print!("{}", said.map_or_else(|errors| errors, |warnings| warnings.concat()));
                    failed.push(line.clone());
                    "FAILED"
                }
            };
            println!("{verdict:6}  {}", line.trim_end());
            checked += 1;
        }
    }
    println!("{} passed, {} failed", checked - failed.len(), failed.len());
    ensure!(failed.is_empty(), "`cargo check` fails or warns with\n{}", failed.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_feature_is_tried_alone() {
        let package = serde_json::json!({ "features": { "default": ["serde"], "serde": [] } });
        let sets = ["--no-default-features", "", "--no-default-features --features serde"];
        assert_eq!(feature_sets(&package), sets);
    }
}

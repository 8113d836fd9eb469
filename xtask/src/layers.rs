//! The rules on which crate may depend on which.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::cargo;

/// Each library, and those directly below it. It may also use what they may use.
const LAYERS: &[(&str, &[&str])] = &[
    ("prob", &[]),
    ("core", &["prob"]),
    ("store", &["core"]),
    ("markov", &["core"]),
    ("policy", &["store"]),
    ("tree", &["core"]),
    ("memory", &["markov", "tree"]),
    ("hitster", &["markov"]),
    ("proof", &["store"]),
    ("solve", &["board", "proof", "tree", "markov"]),
    ("board", &["core"]),
    ("games", &["board"]),
    ("testkit", &["tree"]),
    ("spielbaum", &["memory", "hitster", "policy", "solve", "games", "testkit"]),
    ("commands", &["spielbaum"]),
    ("cli", &["commands"]),
    ("mpi", &["cli"]),
];

/// What only the command line may pull into a user's build.
const TERMINAL: &[&str] = &["clap", "clap_complete", "console", "ctrlc", "plotters", "signal-hook"];

fn short(name: &str) -> &str {
    name.strip_prefix("spielbaum-").unwrap_or(name)
}

fn below(name: &str) -> Option<&'static [&'static str]> {
    LAYERS.iter().find(|(layer, _)| *layer == name).map(|&(_, below)| below)
}

fn may_use(user: &str, used: &str) -> bool {
    below(user).unwrap_or_default().iter().any(|&next| next == used || may_use(next, used))
}

/// Checks `packages`, which come from `cargo metadata`.
pub(crate) fn check(packages: &[Value]) -> Result<()> {
    let mut faults = Vec::new();
    for package in packages {
        let user = cargo::name(package);
        if below(short(user)).is_none() {
            faults.push(format!("{user} has no place in xtask/src/layers.rs"));
        }
        for dependency in package["dependencies"].as_array().into_iter().flatten() {
            let used = cargo::name(dependency);
            let ours = used.starts_with("spielbaum");
            let fault = if dependency["kind"] == "dev" {
                (ours && dependency["req"] != "*").then_some("must give only a path for")
            } else if ours {
                (!may_use(short(user), short(used))).then_some("must not depend on")
            } else {
                (TERMINAL.contains(&used) && short(user) != "commands")
                    .then_some("must not depend on")
            };
            faults.extend(fault.map(|fault| format!("{user} {fault} {used}")));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn allowed(user: &str, dependency: Value) -> bool {
        check(&[json!({ "name": user, "dependencies": [dependency] })]).is_ok()
    }

    #[test]
    fn only_dependencies_on_lower_layers_pass() {
        assert!(allowed("spielbaum-solve", json!({ "name": "spielbaum-prob" })));
        assert!(!allowed("spielbaum-proof", json!({ "name": "spielbaum-solve" })));
        assert!(!allowed("spielbaum-solve", json!({ "name": "spielbaum-games" })));
        assert!(!allowed("spielbaum-prob", json!({ "name": "clap" })));
    }

    #[test]
    fn tests_may_use_any_crate_by_path() {
        let games = |req| json!({ "name": "spielbaum-games", "kind": "dev", "req": req });
        assert!(allowed("spielbaum-solve", games("*")));
        assert!(!allowed("spielbaum-solve", games("^0.1.0")));
    }
}

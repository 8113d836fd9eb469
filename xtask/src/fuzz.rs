//! `cargo xtask fuzz`: runs the targets of the crate in `fuzz/` under libFuzzer.
//!
//! It builds them as `cargo fuzz --sanitizer none` does, so it needs only stable Rust and a C++
//! compiler. Both keep their inputs in the same folders.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo;

const MANIFEST: &str = "--manifest-path fuzz/Cargo.toml";

const INSTRUMENTATION: &str = "--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Run only these targets
    targets: Vec<String>,
    /// How long to run each target. With 0 it tries only its seeds and the inputs of earlier runs
    #[arg(long, default_value_t = 300)]
    seconds: u32,
}

fn targets(wanted: &[String]) -> Result<Vec<String>> {
    let mut targets = Vec::new();
    for entry in fs::read_dir(cargo::root().join("fuzz/fuzz_targets"))? {
        targets.extend(entry?.file_name().to_string_lossy().strip_suffix(".rs").map(String::from));
    }
    targets.sort();
    for name in wanted {
        ensure!(targets.contains(name), "no target is called {name}: try {}", targets.join(", "));
    }
    targets.retain(|name| wanted.is_empty() || wanted.contains(name));
    Ok(targets)
}

/// Builds all targets, and gives the folder that they are in.
fn build() -> Result<PathBuf> {
    // Naming the platform keeps the instrumentation out of build scripts.
    let host = cargo::output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let line = format!("build --release {MANIFEST} --target-dir fuzz/target --target {host}");
    cargo::run(cargo::command(&line).env("RUSTFLAGS", INSTRUMENTATION))
        .context("cannot build the fuzz targets")?;
    Ok(cargo::root().join("fuzz/target").join(host.trim()).join("release"))
}

/// Runs every chosen target, also after one has failed.
pub(crate) fn run(options: &Options) -> Result<()> {
    let (targets, programs) = (targets(&options.targets)?, build()?);
    let mut failed = Vec::new();
    for target in targets {
        println!("== {target}");
        let (corpus, findings) =
            (format!("fuzz/corpus/{target}"), format!("fuzz/artifacts/{target}"));
        for folder in [&corpus, &findings] {
            fs::create_dir_all(cargo::root().join(folder))?;
        }
        let mut fuzzer = Command::new(programs.join(&target));
        fuzzer.current_dir(cargo::root()).arg(corpus).arg(format!("-artifact_prefix={findings}/"));
        fuzzer.arg(match options.seconds {
            0 => "-runs=0".to_owned(),
            seconds => format!("-max_total_time={seconds}"),
        });
        fuzzer.args(["-timeout=60", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1"]);
        if !fuzzer.status().with_context(|| format!("cannot start {fuzzer:?}"))?.success() {
            failed.push(target);
        }
    }
    ensure!(
        failed.is_empty(),
        "failed: {}. To repeat a finding, give its file in fuzz/artifacts to the program in {}",
        failed.join(", "),
        programs.display(),
    );
    Ok(())
}

/// Checks that the targets compile, are formatted and satisfy Clippy.
pub(crate) fn check() -> Result<()> {
    cargo::run(&mut cargo::command(&format!("fmt {MANIFEST} --check")))?;
    cargo::run(&mut cargo::command(&format!("clippy {MANIFEST} --quiet -- --deny warnings")))
}

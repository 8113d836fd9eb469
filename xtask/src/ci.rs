//! `cargo xtask ci`: every check that runs no test.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use crate::site::{self, TARGET};
use crate::{cargo, fuzz, layers};

/// The crates that need no threads, files or system clock. They leave all three to the core, which
/// asks web-time for the time and plays on one thread where no other can start.
const BROWSER: [&str; 6] = ["prob", "markov", "tree", "memory", "hitster", "board"];

/// The crates that compile for a browser without their default features. They have methods for
/// files beside those for bytes, so they are not linted against files.
const ALSO_COMPILED: [&str; 5] = ["store", "policy", "proof", "solve", "games"];

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Run only these steps
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// ruff and mypy on the Python scripts
    Python,
    /// Biome and the type checker of TypeScript on the scripts of the page
    Scripts,
    /// The rules between the crates
    Layers,
    /// Licences, bans and sources, by cargo-deny
    Deny,
    /// The compiler's warnings, with no default features
    Check,
    /// No threads, files or system clock in the crates that run in a browser
    Browser,
    /// Clippy on all targets, with all features
    Clippy,
    /// rustdoc
    Doc,
    /// The fuzz targets compile
    Fuzz,
}

impl Step {
    fn run(self) -> Result<()> {
        match self {
            Self::Format => cargo::run(&mut cargo::command("fmt --all --check")),
            Self::Python => python(),
            Self::Scripts => cargo::run(&mut site::npm("check"))
                .context("this needs `npm ci` in crates/spielbaum-web, and must pass"),
            Self::Layers => layers::check(&cargo::published()?),
            Self::Deny => {
                cargo::require("deny")?;
                cargo::run(&mut cargo::command("deny check licenses bans sources"))
            }
            Self::Check => without_features(),
            Self::Browser => browser(),
            Self::Clippy => cargo::run(&mut cargo::command(
                "clippy --workspace --all-targets --all-features -- --deny warnings",
            )),
            Self::Fuzz => fuzz::check(),
            Self::Doc => cargo::run(
                cargo::command("doc --workspace --all-features --no-deps")
                    .env("RUSTDOCFLAGS", "--deny warnings"),
            ),
        }
    }
}

fn python() -> Result<()> {
    let cache = cargo::root().join("target/python");
    for (tool, words) in [("ruff", "format --check"), ("ruff", "check"), ("mypy", "")] {
        let mut command = Command::new(tool);
        command.args(words.split_whitespace()).current_dir(cargo::root().join("xtask"));
        command.env("RUFF_CACHE_DIR", cache.join("ruff")).env("MYPY_CACHE_DIR", cache.join("mypy"));
        cargo::run(&mut command).context("this needs ruff and mypy to be installed and to pass")?;
    }
    Ok(())
}

fn without_features() -> Result<()> {
    let said = cargo::check(
        "--workspace --exclude spielbaum-benches --exclude spielbaum-tests --no-default-features",
    )?;
    match said {
        Ok(warnings) if warnings.is_empty() => Ok(()),
        Ok(warnings) => bail!("{}", warnings.concat()),
        Err(errors) => bail!("{errors}`cargo check` failed"),
    }
}

/// Lints against what a browser lacks. Where the standard library for WebAssembly is installed, it
/// also compiles for it.
fn browser() -> Result<()> {
    let crates = BROWSER.map(|name| format!("--package spielbaum-{name}")).join(" ");
    let flags = format!("--quiet --no-default-features {crates}");
    let lints =
        "--allow clippy::all --deny clippy::disallowed_methods --deny clippy::disallowed_types";
    let mut clippy = cargo::command(&format!("clippy --no-deps {flags} -- {lints}"));
    cargo::run(clippy.env("CLIPPY_CONF_DIR", cargo::root().join("xtask/browser")))?;
    if site::has_target()? {
        let more = ALSO_COMPILED.map(|name| format!("--package spielbaum-{name}")).join(" ");
        let games = "--features spielbaum-games/all-games";
        let line = format!("check {flags} {more} {games} --target {TARGET}");
        return cargo::run(&mut cargo::command(&line));
    }
    println!("not compiled for {TARGET}, which is not installed");
    Ok(())
}

/// Runs every chosen step, also after one has failed.
pub(crate) fn run(options: &Options) -> Result<()> {
    let steps = if options.steps.is_empty() { Step::value_variants() } else { &options.steps };
    let mut failed = Vec::new();
    for step in steps {
        let name = format!("{step:?}").to_lowercase();
        println!("== {name}");
        if let Err(error) = step.run() {
            println!("{error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

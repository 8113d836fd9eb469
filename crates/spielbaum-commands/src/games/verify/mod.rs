//! The `verify` command.

pub(super) mod table;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value as Json, json};
use spielbaum::any::AnyGame;
use spielbaum::proof::{self, Assurance, FileKind, Verdict};
use spielbaum::solve::Evidence;
use spielbaum::{Level, Score, ScoreRange, Value};

use super::choice::Maker;
use super::classify::REPORT_FILE;
use super::cluster::Crew;
use super::words;
use crate::frame::{Context, Failure, Table, input};
use table::TableCheck;

#[derive(Debug, clap::Args)]
pub(crate) struct Verify {
    /// A certificate, a table, a folder of *.proof files, or a folder that `classify` wrote
    path: PathBuf,
    /// The table that a certificate ends in. It is checked too
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
    #[command(flatten)]
    check: TableCheck,
}

/// What every check of one command shares.
struct Checker<'c> {
    flags: &'c Verify,
    make: Maker<'c>,
    crew: Option<&'c Crew<'c>>,
    /// The check of the table that certificates end in, once it has been made.
    basis: OnceCell<(Assurance, String)>,
}

/// One piece of evidence that has passed its check.
#[derive(Debug)]
struct Passed {
    path: PathBuf,
    game: String,
    evidence: Evidence,
    assurance: Assurance,
    level: Level,
    value: Option<Value>,
    with_score: bool,
    scope: String,
    /// The position that it is about, unless that is the start.
    later_root: Option<String>,
}

impl Verify {
    pub(super) fn run(self, make: Maker, crew: Option<&Crew>, cx: &Context) -> Result<(), Failure> {
        let started = Instant::now();
        match check(&self.path, &Checker { flags: &self, make, crew, basis: OnceCell::new() }, cx) {
            Ok(passed) => {
                let seconds = started.elapsed().as_secs_f64();
                let json = words::joined(summary(&passed), json!({ "seconds": seconds }));
                cx.answer(json, || text(&passed, seconds))
            }
            Err(Failure::Rejected(reason)) => {
                if cx.json() {
                    let unproved = json!({ "level": null, "value": null, "assurance": null });
                    cx.answer(
                        words::joined(json!({ "valid": false, "reason": reason }), unproved),
                        String::new,
                    )?;
                }
                Err(Failure::Rejected(reason))
            }
            Err(failure) => Err(failure),
        }
    }
}

fn check(path: &Path, checker: &Checker, cx: &Context) -> Result<Vec<Passed>, Failure> {
    if path.ends_with(REPORT_FILE) {
        return classification(path, checker, cx).map(|passed| vec![passed]);
    }
    if path.join(REPORT_FILE).exists() {
        return classification(&path.join(REPORT_FILE), checker, cx).map(|passed| vec![passed]);
    }
    stored(path, checker, cx)
}

/// Checks a file, or the table and the certificates in a folder.
fn stored(path: &Path, checker: &Checker, cx: &Context) -> Result<Vec<Passed>, Failure> {
    let mut paths = Vec::new();
    if path.is_dir() {
        for entry in path.read_dir().map_err(|error| Failure::file("read", path, &error))? {
            let file = entry.map_err(|error| Failure::file("read", path, &error))?.path();
            paths.extend(file.extension().is_some_and(|end| end == "proof").then_some(file));
        }
        paths.sort();
    }
    if paths.is_empty() || proof::identify(path).is_ok() {
        paths.push(path.to_owned());
    }
    paths.iter().map(|path| one(path, checker, cx)).collect()
}

fn one(path: &Path, checker: &Checker, cx: &Context) -> Result<Passed, Failure> {
    let (kind, fingerprint) = proof::identify(path)?;
    let game = &(checker.make)(fingerprint.name()).map_err(|failure| failure.at(path.display()))?;
    if kind == FileKind::Certificate {
        return certificate(path, game, fingerprint.stands_on(), checker, cx);
    }
    // One of a table's files stands for its folder.
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let (report, scope) = checker.flags.check.run(game, folder, checker.crew, cx)?;
    Ok(Passed {
        path: folder.to_owned(),
        game: words::title(game),
        evidence: Evidence::Table,
        assurance: report.assurance(),
        level: if report.value().is_some() { Level::Strong } else { Level::Unsolved },
        value: report.value(),
        with_score: words::is_scored(game),
        scope,
        later_root: None,
    })
}

/// Checks a certificate, and with it the table whose `tiers` it ends in.
fn certificate(
    path: &Path,
    game: &AnyGame,
    tiers: Option<&[(u64, u64)]>,
    checker: &Checker,
    cx: &Context,
) -> Result<Passed, Failure> {
    let located = |error: proof::Error| match error {
        proof::Error::Flaw(_) => Failure::from(error).at(path.display()),
        named => named.into(),
    };
    let refusal = |cause: String| Err(Failure::usage(cause).at(path.display()));
    let folder = match (tiers, checker.flags.table.as_deref()) {
        _ if checker.flags.check.tier.is_some() => {
            return refusal("this is a certificate, and only a table has tiers".into());
        }
        (Some(_), None) => {
            let name = words::title(game);
            return refusal(format!("it ends in the table of {name}; give that by --table"));
        }
        (tiers, folder) => tiers.and(folder),
    };
    let on_table = folder
        .map(|folder| game.on_table(folder, tiers, words::table_cache(&cx.budget())))
        .transpose()
        .map_err(located)?;
    let certificate =
        on_table.as_ref().unwrap_or(game).open_certificate(path, &cx.budget()).map_err(located)?;
    let journal = &mut checker.flags.check.journal(cx)?;
    let verdict = certificate.check_with(journal, &cx.budget()).map_err(located)?;
    let root = Some(certificate.root()).filter(|root| *root != game.start());
    let later_root = root.map(|root| game.draw(&root));
    let mut found = Passed { later_root, ..passed(path, game, Evidence::Certificate, &verdict) };
    if let Some(folder) = folder {
        let (assurance, scope) = match checker.basis.get() {
            Some(basis) => basis,
            None => {
                let (report, scope) = checker.flags.check.run(game, folder, checker.crew, cx)?;
                checker.basis.get_or_init(|| (report.assurance(), scope))
            }
        };
        found.assurance = *assurance;
        found.scope += &format!(", in which {scope}");
    }
    Ok(found)
}

fn passed(path: &Path, game: &AnyGame, evidence: Evidence, verdict: &Verdict) -> Passed {
    Passed {
        path: path.to_owned(),
        game: words::title(game),
        evidence,
        assurance: verdict.assurance(),
        level: verdict.level(),
        value: Some(verdict.value()),
        with_score: words::is_scored(game)
            || game.properties().has_scores() && verdict.value().score().is_some(),
        scope: verdict.account().to_owned(),
        later_root: None,
    }
}

/// Checks the evidence that a report names, and that it bears the report out.
fn classification(path: &Path, checker: &Checker, cx: &Context) -> Result<Passed, Failure> {
    let rejected = |reason: &str| Failure::rejected(reason).at(path.display());
    let report: Json = serde_json::from_str(&input::text(cx, path)?)
        .map_err(|error| rejected(&format!("this is no report of classify: {error}")))?;
    let name = report["game"].as_str().ok_or_else(|| rejected("the report names no game"))?;
    let game = &(checker.make)(name).map_err(|failure| failure.at(path.display()))?;
    let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let found = match serde_json::from_value(report["evidence"].clone()) {
        Ok(kind @ Evidence::Theory) => passed(path, game, kind, &game.check_theory(&cx.budget())?),
        Ok(kind @ Evidence::Argument) => {
            passed(path, game, kind, &game.check_stealing(&cx.budget())?)
        }
        Ok(kind @ (Evidence::Certificate | Evidence::Table)) => stored(folder, checker, cx)?
            .into_iter()
            .find(|found| found.evidence == kind && found.later_root.is_none())
            .ok_or_else(|| rejected(&format!("its folder has no {kind} for the start")))?,
        Ok(Evidence::Search) => return Err(rejected("a search leaves nothing to check")),
        _ => return Err(rejected("the report names no evidence")),
    };
    let shown = found.json();
    let differs = |key: &&str| report.get(key).is_some_and(|claimed| *claimed != shown[key]);
    // A search may have found a score that the certificate only bounds.
    let scores = found.value.map_or(ScoreRange::ANY, Value::scores);
    let claimed = report["score"].as_i64().and_then(|score| Score::try_from(score).ok());
    let score = claimed.is_some_and(|score| !scores.contains(score)).then_some("score");
    match ["game", "level", "value"].into_iter().find(differs).or(score) {
        None => Ok(found),
        Some(key) => Err(rejected(&format!(
            "the report gives the {key} {}, and its evidence gives {}",
            report[key], shown[key]
        ))),
    }
}

impl Passed {
    fn json(&self) -> Json {
        let head = json!({ "valid": true, "game": self.game, "level": self.level, "value": null });
        let value = self.value.map(|value| words::value_json(value, self.with_score));
        words::joined(
            words::joined(head, value.unwrap_or_default()),
            json!({
                "assurance": self.assurance,
                "evidence": self.evidence,
                "from_start": self.later_root.is_none(),
                "checked": self.scope,
                "path": self.path.display().to_string(),
            }),
        )
    }

    fn value_text(&self) -> String {
        self.value.map_or("unknown".to_owned(), |value| words::value(value, self.with_score))
    }
}

fn summary(passed: &[Passed]) -> Json {
    match passed {
        [only] => only.json(),
        _ => json!({
            "valid": true,
            "level": passed.iter().map(|proof| proof.level).min(),
            "value": null,
            "assurance": passed.iter().map(|proof| proof.assurance).min(),
            "proofs": passed.iter().map(Passed::json).collect::<Json>(),
        }),
    }
}

fn text(passed: &[Passed], seconds: f64) -> String {
    let [only] = passed else {
        let mut table = Table::new(["file", "game", "value"]);
        for proof in passed {
            table.row([proof.path.display().to_string(), proof.game.clone(), proof.value_text()]);
        }
        return format!("{table}\nAll {} are valid; checked in {seconds:.2} s.", passed.len());
    };
    let board = only.later_root.as_ref().map(|board| format!("{board}\n\n")).unwrap_or_default();
    let about = if board.is_empty() { "" } else { ", from the position above" };
    let facts = Table::facts([
        ("valid", format!("yes: {} ({})", only.evidence, only.assurance)),
        ("game", only.game.clone()),
        ("level", format!("{}{about}", only.level)),
        ("value", only.value_text()),
        ("checked", format!("{}; {seconds:.2} s", only.scope)),
    ]);
    format!("{board}{facts}")
}

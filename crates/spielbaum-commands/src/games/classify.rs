//! The `classify` command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value as Json, json};
use spielbaum::any::{AnyClassification, AnyGame};
use spielbaum::games::catalog;
use spielbaum::proof::Assurance;
use spielbaum::solve::{Attempt, Evidence, Method};
use spielbaum::{Budget, Cost, Level, Limit, Precision, Value};

use super::verify::table::TableCheck;
use super::words;
use crate::frame::{Context, Failure, Table};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The most positions in a proof that is drawn, and the most nodes spent on finding it.
const DRAWN_POSITIONS: usize = 2_000;
const DRAWING_NODES: u64 = 20_000_000;

/// The files of an `--out` folder, besides those of a table.
pub(super) const REPORT_FILE: &str = "classification.json";
const CERTIFICATE_FILE: &str = "start.proof";

#[derive(Debug, clap::Args)]
#[command(
    after_help = "The budget is part of the question. Without --time-limit it is 60 seconds, except with --table."
)]
pub(crate) struct Classify {
    /// Store the report and the evidence in this folder, for `verify`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw the proof of a small game (up to 2,000 positions) into a Graphviz file
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Take this stored table as the evidence, and check it
    #[arg(long, value_name = "DIR", conflicts_with_all = ["out", "dot"])]
    table: Option<PathBuf>,
    /// With --table, make the quick check, which says "tested" in place of "proved"
    #[arg(long, requires = "table")]
    quick: bool,
    /// With --table, keep what has passed in this file, and go on from it. `verify` shares it
    #[arg(long, value_name = "FILE", requires = "table")]
    resume: Option<PathBuf>,
}

/// What is printed.
struct Report {
    level: Level,
    value: Value,
    evidence: Option<Evidence>,
    assurance: Option<Assurance>,
    cost: Cost,
    attempts: Vec<Try>,
}

/// One try for evidence: its kind, whether it succeeded, its account and its cost.
type Try = (Evidence, bool, String, Cost);

impl Report {
    fn of(found: &AnyClassification) -> Self {
        let tried = |a: &Attempt| (a.evidence(), a.succeeded(), a.account().to_owned(), a.cost());
        Self {
            level: found.level(),
            value: found.value(),
            evidence: found.evidence(),
            assurance: found.evidence().and_then(Evidence::assurance),
            cost: found.cost(),
            attempts: found.attempts().iter().map(tried).collect(),
        }
    }
}

impl Classify {
    pub(super) fn run(self, game: &AnyGame, cx: &Context) -> Result<(), Failure> {
        if let Some(folder) = &self.table {
            let check = TableCheck::whole(self.quick, self.resume);
            return by_table(game, folder, &check, cx);
        }
        if let Some(folder) = &self.out {
            words::storable(game)?;
            std::fs::create_dir_all(folder).map_err(|e| Failure::file("write", folder, &e))?;
        }
        let time = cx.limits().time().unwrap_or(DEFAULT_TIME);
        let budget = || cx.budget().with_time(time);
        let found = game.classify(&budget())?;
        let stored = self.out.as_ref().map_or(Ok(()), |folder| store(&found, folder, cx));

        let found = Report::of(&found);
        let json = report(game, &found, &budget());
        if let Some(path) = &self.dot {
            cx.save(path, proof_tree(game, found.level, path, budget()));
        }
        if let Some(folder) = self.out.as_ref().filter(|_| stored.is_ok()) {
            cx.save(&folder.join(REPORT_FILE), Ok(format!("{json:#}\n")));
        }
        cx.answer(json, || text(game, &found, &budget()))?;
        stored
    }
}

/// Classifies by a stored table alone.
fn by_table(
    game: &AnyGame,
    folder: &Path,
    check: &TableCheck,
    cx: &Context,
) -> Result<(), Failure> {
    let budget = cx.budget();
    let (checked, account) = check.run(game, folder, None, cx)?;
    let value = checked.value().ok_or_else(|| {
        Failure::usage(format!("{} lacks the start; `table` completes it", folder.display()))
    })?;
    let found = Report {
        level: Level::Strong,
        value,
        evidence: Some(Evidence::Table),
        assurance: Some(checked.assurance()),
        cost: checked.cost(),
        attempts: vec![(Evidence::Table, true, account, checked.cost())],
    };
    cx.answer(report(game, &found, &budget), || text(game, &found, &budget))
}

/// Saves the table or the certificate. Running out of time now would throw finished work away.
fn store(found: &AnyClassification, folder: &Path, cx: &Context) -> Result<(), Failure> {
    let budget = Budget::unlimited().with_disk(cx.budget().disk().unwrap_or(u64::MAX));
    if let Some(table) = found.table() {
        cx.spend(table.save(folder, &budget)?);
    } else if let Some(certificate) = found.certificate() {
        let bytes = certificate.to_bytes(&Budget::unlimited())?;
        cx.write_file(&folder.join(CERTIFICATE_FILE), |file| file.write_all(&bytes))?;
    }
    Ok(())
}

fn proof_tree(
    game: &AnyGame,
    level: Level,
    path: &Path,
    budget: Budget,
) -> Result<String, Failure> {
    let too_large = || {
        let path = path.display();
        Failure::limit(format!(
            "{path}: only a proof of up to {DRAWN_POSITIONS} positions is drawn"
        ))
    };
    if level < Level::Weak {
        return Err(Failure::limit(format!("{}: no proof was found to draw", path.display())));
    }
    let budget = budget.with_nodes(DRAWING_NODES);
    let certified = game.solver(Method::Auto, None).certify(
        &game.start(),
        Precision::Outcome,
        Some(0),
        &budget,
    );
    match certified.and_then(|certificate| Ok((certificate.check(&budget)?, certificate))) {
        Ok((_, certificate)) => certificate.to_dot(DRAWN_POSITIONS).ok_or_else(too_large),
        Err(spielbaum::solve::Error::Limit(Limit::Nodes)) => Err(too_large()),
        Err(error) => Err(Failure::from(error).at(path.display())),
    }
}

fn literature(game: &AnyGame) -> Option<&'static catalog::Finding> {
    catalog::literature(&game.name()?)
}

fn shows_score(game: &AnyGame, found: &Report) -> bool {
    words::is_scored(game) && found.value.score().is_some()
}

fn report(game: &AnyGame, found: &Report, budget: &Budget) -> Json {
    let attempt = |(evidence, succeeded, account, cost): &Try| {
        json!({
            "evidence": evidence,
            "succeeded": succeeded,
            "account": account,
            "cost": words::cost_json(*cost),
        })
    };
    let head = json!({ "game": game.name(), "level": found.level });
    words::joined(
        words::joined(head, words::value_json(found.value, shows_score(game, found))),
        json!({
            "evidence": found.evidence,
            "assurance": found.assurance,
            "literature": literature(game),
            "budget": {
                "seconds": budget.time().map(|time| time.as_secs_f64()),
                "memory": budget.memory(),
            },
            "cost": words::cost_json(found.cost),
            "attempts": found.attempts.iter().map(attempt).collect::<Json>(),
        }),
    )
}

fn text(game: &AnyGame, found: &Report, budget: &Budget) -> String {
    let evidence = found.evidence.map(|evidence| match found.assurance {
        Some(assurance) => format!("{evidence} ({assurance})"),
        None => format!("{evidence} (not checked)"),
    });
    let mut facts = vec![
        ("game", words::title(game)),
        ("level", found.level.to_string()),
        ("value", words::value(found.value, shows_score(game, found))),
        ("evidence", evidence.unwrap_or_else(|| "none".to_owned())),
    ];
    facts.extend(literature(game).map(|finding| ("literature", finding.to_string())));
    let time = budget.time().map(|time| humantime::format_duration(time).to_string());
    let time = time.unwrap_or_else(|| "any time".to_owned());
    facts.push(("budget", format!("{time}, {}", words::bytes(budget.memory().unwrap_or(0)))));
    facts.push((
        "cost",
        format!("{}, {}", words::cost(found.cost), words::bytes(found.cost.memory)),
    ));
    let mut attempts = Table::new(["tried", "seconds", "result"]);
    for (evidence, succeeded, account, cost) in &found.attempts {
        let verdict = if *succeeded { "yes" } else { "no" };
        attempts.row([
            evidence.to_string(),
            format!("{:.2}", cost.time.as_secs_f64()),
            format!("{verdict}: {account}"),
        ]);
    }
    format!("{}\n{attempts}", Table::facts(facts))
}

//! The check of a table, as `verify` runs it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use spielbaum::any::{AnyGame, AnyTable};
use spielbaum::proof::{self, Check, Journal, TableReport};

use crate::frame::{Context, Failure, grouped};
use crate::games::cluster::{Crew, Done, Task, Work};
use crate::games::table::plan;

#[derive(Debug, clap::Args)]
pub(in crate::games) struct TableCheck {
    /// Check one image of each position of a table, and only a sample of the others. That takes
    /// about as long as building, and says "tested" in place of "proved"
    #[arg(long)]
    quick: bool,
    /// Check only this tier of a table, against those that it leads to
    #[arg(long, value_name = "NAME")]
    pub(super) tier: Option<String>,
    /// Keep what has passed of a table or a certificate of relevance zones in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

impl TableCheck {
    /// The check of a whole table.
    pub(in crate::games) fn whole(quick: bool, resume: Option<PathBuf>) -> Self {
        Self { quick, tier: None, resume }
    }

    /// Checks the table in `folder`, and says in words what has passed.
    pub(in crate::games) fn run(
        &self,
        game: &AnyGame,
        folder: &Path,
        crew: Option<&Crew>,
        cx: &Context,
    ) -> Result<(TableReport, String), Failure> {
        let mut table = game.open_table(folder)?;
        let tier =
            self.tier.as_deref().map(|name| find_tier(game, &mut table, name, cx)).transpose()?;
        let strength = if self.quick { Check::quick() } else { Check::full() };
        let check = tier.into_iter().fold(strength, Check::with_only_tier);
        cx.reads(folder);
        let mut journal = self.journal(cx)?;
        let failure = |error: proof::Error| match error {
            proof::Error::OtherGame { .. } => Failure::usage(error).at("cannot resume"),
            proof::Error::Flaw(_) => Failure::from(error).at(folder.display()),
            named => named.into(),
        };
        let mut run = || {
            if let Some(crew) = crew {
                let pending = table.check_plan(&check, &journal, &cx.budget()).map_err(failure)?;
                let (journal, is_quick) = (RefCell::new(&mut journal), self.quick);
                let task = &|tier| {
                    Ok(Task::Check {
                        is_quick,
                        journal: journal.borrow().of_tier(tier).to_bytes()?,
                    })
                };
                let collect = &mut |_, done| match done {
                    Done::Checked(part) => {
                        Ok(journal.borrow_mut().merge(&Journal::from_bytes(&part)?)?)
                    }
                    _ => Ok(()),
                };
                let schedule = pending.independent_schedule();
                crew.share(Work { game, folder, schedule, task, collect }, cx)?;
            }
            table.check_with(&check, &mut journal, &cx.budget()).map_err(failure)
        };
        let report = run().map_err(|failure| self.with_advice(failure))?;

        let entries = grouped(report.positions());
        let mut account = match tier {
            Some(tier) => format!(
                "the {entries} entries of {} follow from their successors",
                game.tier_name(tier)
            ),
            None => format!("all {entries} entries follow from their successors"),
        };
        if self.quick {
            account += " in one image each, and a sample of them in all images";
        }
        if tier.is_none() && report.value().is_none() {
            account += ", but the start is not among them";
        }
        Ok((report, account))
    }

    pub(super) fn journal(&self, cx: &Context) -> Result<Journal, Failure> {
        let Some(path) = &self.resume else { return Ok(Journal::new()) };
        cx.may_write(path)?;
        Journal::in_file(path).map_err(|error| Failure::usage(error).at("cannot resume"))
    }

    fn with_advice(&self, failure: Failure) -> Failure {
        match (failure, &self.resume) {
            (Failure::Limit(cause), Some(path)) => Failure::limit(format!(
                "{cause}; what has passed is in {}, and the same command goes on from there",
                path.display()
            )),
            (Failure::Limit(cause), None) => Failure::limit(format!(
                "{cause}; with --resume a check goes on from where it stopped"
            )),
            (failure, _) => failure,
        }
    }
}

/// A tier that has entries, or else one of the plan.
fn find_tier(
    game: &AnyGame,
    table: &mut AnyTable,
    name: &str,
    cx: &Context,
) -> Result<u64, Failure> {
    let held = Vec::from_iter(table.tier_sizes().into_iter().map(|(tier, _)| tier));
    plan::find_tier(game, &held, name).or_else(|unknown| {
        let Ok(whole) = plan::of(table, cx) else { return Err(unknown) };
        plan::find_tier(game, &Vec::from_iter(whole.jobs().iter().map(|job| job.tier())), name)
    })
}

//! `table` and `verify` for a process.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use serde_json::json;
use spielbaum::policy::{self, Policy, Solver};

use super::words::{self, Options, Scale};
use super::{Maker, Shared, Tolerance};
use crate::frame::{Context, Failure, Table, cost_json, grouped};

#[derive(Debug, clap::Args)]
pub(super) struct Tabulate {
    /// Store the policy in this folder, and go on from the tiers that are there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    tolerance: Tolerance,
}

impl Tabulate {
    pub(super) fn run<P: Shared>(self, process: &P, cx: &Context) -> Result<(), Failure> {
        let (solver, out) =
            (Solver::new(process).with_tolerance(self.tolerance.tolerance), &self.out);
        let policy = solver.store(out, &cx.budget()).map_err(|error| match error {
            policy::Error::Limit(limit) if policy::process_name(out).is_ok() => {
                Failure::limit(format!(
                    "{}; the finished tiers are in {}, and the same command goes on from them",
                    Failure::from(limit),
                    out.display()
                ))
            }
            other => other.into(),
        })?;
        let (start, name, cost) = (policy.start(), words::name(process), policy.cost());
        let value = Options::new(process, start, &policy.advice(start)?, 0).value;
        let mut json = value.added_to(json!({ "game": name }));
        json["states"] = policy.states().into();
        json["cost"] = cost_json(cost);
        cx.answer(json, || {
            let mut facts = Vec::from_iter(name.map(|name| ("game", name)));
            facts.extend(value.facts(Scale::of(process)));
            facts.extend([
                ("states", grouped(policy.states())),
                ("solved in", words::spent(cost)),
                ("stored in", format!("{} ({} written)", out.display(), ByteSize(cost.disk))),
            ]);
            Table::facts(facts)
        })
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Verify {
    /// The folder that `table` wrote
    #[arg(value_name = "DIR")]
    path: PathBuf,
}

impl Verify {
    pub(super) fn run<P: Shared>(self, make: Maker<P>, cx: &Context) -> Result<(), Failure> {
        // One of a policy's files stands for its folder.
        let is_part =
            self.path.is_file() && self.path.extension().is_some_and(|e| e == "spielbaum");
        let folder = self.path.parent().filter(|_| is_part).unwrap_or(&self.path);
        let folder = if is_part && folder == Path::new("") { Path::new(".") } else { folder };
        let outcome = check(folder, make, cx);
        if let (Err(Failure::Rejected(reason)), true) = (&outcome, cx.json()) {
            cx.answer(json!({ "valid": false, "reason": reason }), String::new)?;
        }
        outcome
    }
}

fn check<P: Shared>(folder: &Path, make: Maker<P>, cx: &Context) -> Result<(), Failure> {
    let name = policy::process_name(folder)?;
    let other =
        |cause| Failure::rejected(format!("{} is for another game: {cause}", folder.display()));
    let process = &make(&name).map_err(other)?;
    let checked = Policy::open(process, folder)?.check(&cx.budget())?;
    let scale = Scale::of(process);
    let value = scale.value(checked.value, 0);
    let mut json = value.added_to(json!({ "valid": true, "game": name }));
    json["states"] = checked.states.into();
    json["cost"] = cost_json(checked.cost);
    cx.answer(json, || {
        let states = grouped(checked.states);
        let valid = format!("the bounds of all {states} states follow from the rules");
        let mut facts = vec![("game", name), ("valid", valid)];
        facts.extend(value.facts(scale));
        facts.push(("checked in", words::spent(checked.cost)));
        Table::facts(facts)
    })
}

//! Searches that can be stopped and taken up again.

use std::path::Path;
use std::time::Duration;

use spielbaum::any::AnySolver;
use spielbaum::solve::Checkpoint;
use spielbaum::{Budget, Limit};

use super::report::Report;
use crate::frame::{Context, Failure, input, output};

/// How much a process that is killed outright can lose.
const INTERVAL: Duration = Duration::from_secs(600);

type Ask<'a> = &'a dyn Fn(&mut AnySolver, &Budget) -> Result<Report, Failure>;

/// Runs `ask` from the checkpoint at `path`, and saves a new one at intervals and at the end.
pub(super) fn solve(
    solver: &mut AnySolver,
    path: &Path,
    ask: Ask,
    cx: &Context,
) -> Result<Report, Failure> {
    if output::is_standard(path) || path.exists() && !path.is_file() {
        return Err(Failure::usage(format!(
            "--resume needs a file, and {} is none",
            path.display()
        )));
    }
    if output::has_contents(path) {
        let bytes = input::bytes(cx, path, cx.limits().memory().unwrap_or(u64::MAX))?;
        Checkpoint::from_bytes(&bytes)
            .and_then(|checkpoint| solver.resume(&checkpoint))
            .map_err(|error| Failure::from(error).at(path.display()))?;
        cx.updates(path);
    }
    // A solver or a folder that cannot keep checkpoints should say so before the long search.
    solver.checkpoint()?;
    cx.may_write(path)?;
    let meter = cx.budget().start();
    loop {
        let budget = meter.remaining();
        let is_last = budget.time().is_some_and(|left| left <= INTERVAL);
        let mut report = ask(solver, &if is_last { budget } else { budget.with_time(INTERVAL) })?;
        meter.absorb(report.answer.cost);
        let is_done = is_last || report.answer.limit != Some(Limit::Time);
        match solver.checkpoint().map(|kept| kept.to_bytes()) {
            Ok(bytes) if is_done => cx.save(path, Ok(bytes)),
            Ok(bytes) => {
                let saved = cx.write_file(path, |file| file.write_all(&bytes));
                saved.unwrap_or_else(|failure| cx.warn(failure));
            }
            // `auto` may have gone over to a solver that keeps nothing.
            Err(error) => cx.warn(format_args!("{} is left as it was: {error}", path.display())),
        }
        if is_done {
            report.answer.cost = meter.cost();
            return Ok(report);
        }
    }
}

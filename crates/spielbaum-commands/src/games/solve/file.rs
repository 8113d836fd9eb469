//! Solving each position of a file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use spielbaum::Limit;
use spielbaum::any::{AnyGame, AnySolver};
use spielbaum::notation::Note;

use super::Solve;
use super::expected::{self, Comparison};
use super::lines::{Line, Lines};
use super::report::Report;
use crate::frame::{Context, Failure, grouped, output};
use crate::games::words;

/// The solving of one file, with its running totals.
struct Batch<'a> {
    command: &'a Solve,
    game: &'a AnyGame,
    cx: &'a Context,
    solved: usize,
    compared: usize,
    /// How many positions disagree with the file, and the line of the first.
    wrong: usize,
    first_wrong: Option<usize>,
    skipped_moves: usize,
    /// Whether it was said that the solver finds no distances.
    lacks_distances: bool,
    /// The failure of the first position that did not fit the memory.
    too_large: Option<Failure>,
    nodes: u64,
    time: Duration,
    /// The line of the last position, and how many have begun on it.
    last_line: (usize, usize),
    /// The caveats of the last position that had any.
    caveats: Vec<String>,
}

pub(super) fn solve(
    command: &Solve,
    game: &AnyGame,
    solver: &mut AnySolver,
    path: &Path,
    cx: &Context,
) -> Result<(), Failure> {
    let mut lines = Lines::open(game, path, cx)?;
    match &command.proof {
        Some(folder) if output::is_standard(folder) => {
            return Err(Failure::usage("with --positions, --proof needs a folder"));
        }
        Some(folder) => std::fs::create_dir_all(folder)
            .map_err(|error| Failure::file("write", folder, &error))?,
        None => {}
    }
    let mut batch = Batch {
        command,
        game,
        cx,
        solved: 0,
        compared: 0,
        wrong: 0,
        first_wrong: None,
        skipped_moves: 0,
        lacks_distances: false,
        too_large: None,
        nodes: 0,
        time: Duration::ZERO,
        last_line: (0, 0),
        caveats: Vec::new(),
    };
    let mut solve_all = || {
        while let Some(line) = lines.next(cx)? {
            batch.warn(&line, || lines.place(&line));
            let located = |failure: Failure| failure.at(lines.place(&line));
            let too_large = batch.solve(&line, lines.width, solver).map_err(located)?;
            batch.too_large = batch.too_large.take().or(too_large.map(located));
        }
        Ok(())
    };
    let stopped = solve_all().and_then(|()| batch.too_large.take().map_or(Ok(()), Err));
    batch.print_totals(lines.count)?;
    let Some(first) = batch.first_wrong else { return stopped };
    if let Err(failure) = stopped {
        cx.warn(failure);
    }
    let (path, Batch { wrong, compared, .. }) = (path.display(), batch);
    Err(Failure::rejected(format!(
        "{path}: {wrong} of {compared} expected values are wrong, the first on line {first}"
    )))
}

impl Batch<'_> {
    /// Gives the caveats of a position, unless they are those that were given last.
    fn warn(&mut self, line: &Line, place: impl Fn() -> String) {
        let caveat =
            |note: &Note| if let Note::Caveat(text) = note { Some(text.clone()) } else { None };
        let caveats: Vec<String> = line.notes().iter().filter_map(caveat).collect();
        if !caveats.is_empty() && caveats != self.caveats {
            caveats.iter().for_each(|caveat| self.cx.warn(format_args!("{}: {caveat}", place())));
            self.caveats = caveats;
        }
    }

    /// Solves and prints a position. If it does not fit the memory, the next one still may, so that
    /// failure is given as a value.
    fn solve(
        &mut self,
        line: &Line,
        width: usize,
        solver: &mut AnySolver,
    ) -> Result<Option<Failure>, Failure> {
        let Self { game, cx, .. } = *self;
        let expects = |is_it: fn(&Note) -> bool| line.notes().iter().any(is_it);
        let command = &Solve {
            distance: expects(|note| matches!(note, Note::Plies(_))),
            nimber: self.command.nimber || expects(|note| matches!(note, Note::Nimber(_))),
            ..self.command.clone()
        };
        if command.cold {
            solver.clear();
        }
        // A line that is answered at once never looks at the clock.
        let budget = cx.budget();
        budget.start().tick(0)?;
        let proof = self.proof_file(line);
        proof.iter().try_for_each(|path| super::may_write_proof(path, cx))?;
        let mut report = command.ask(game, solver, line.position(), &budget)?;
        cx.spend(report.answer.cost);
        let completed = command
            .complete(&mut report, game, solver, (line.position(), proof.as_deref()), cx)
            .and_then(|()| expected::solve_best_moves(line, &mut report, game, solver, cx));
        let comparison = Comparison::new(line, &report);
        let lacks_distance = command.distance && completed.is_ok() && report.answer.plies.is_none();
        if lacks_distance
            && comparison.wrong.is_empty()
            && !std::mem::replace(&mut self.lacks_distances, true)
        {
            cx.warn(format_args!(
                "{} finds no distances, so the lengths of mates are not compared",
                report.solver
            ));
        }
        self.nodes += report.answer.cost.nodes;
        self.time += report.answer.cost.time;
        self.compared += usize::from(comparison.agrees().is_some());
        self.skipped_moves += comparison.skipped_moves;
        if comparison.agrees() == Some(false) {
            self.wrong += 1;
            self.first_wrong.get_or_insert(line.line());
        }
        self.print(line, width, &report, &comparison, completed.as_ref().err())?;
        self.solved += usize::from(completed.is_ok());
        match report.answer.limit {
            Some(Limit::Memory { .. }) => Ok(completed.err()),
            _ => completed.map(|()| None),
        }
    }

    /// A file is named after its line, on which several games may begin.
    fn proof_file(&mut self, line: &Line) -> Option<PathBuf> {
        let (number, (last, count)) = (line.line(), self.last_line);
        self.last_line = (number, if number == last { count + 1 } else { 1 });
        let folder = self.command.proof.as_ref()?;
        Some(folder.join(match self.last_line.1 {
            1 => format!("line-{number:05}.proof"),
            game => format!("line-{number:05}-{game}.proof"),
        }))
    }

    fn print(
        &self,
        line: &Line,
        width: usize,
        report: &Report,
        comparison: &Comparison,
        stopped: Option<&Failure>,
    ) -> Result<(), Failure> {
        let json = || {
            let place = json!({ "line": line.line(), "position": line.text() });
            let mut json =
                words::joined(words::joined(place, report.json(self.game)), comparison.json());
            if let Some(Failure::Limit(cause)) = stopped {
                json["limit"] = json!(cause);
            }
            json
        };
        let text = || {
            let answer = &report.answer;
            let value = words::answer(answer, report.with_score);
            let best = answer.best.as_ref().map(|name| format!("best {name}")).unwrap_or_default();
            let position = line.text().replace(char::is_control, " ");
            let mut text = format!("{position:width$}  {value:24}  {best}");
            if let Some(nimber) = report.nimber {
                text += &format!("  nimber {nimber}");
            }
            if let Some(best_line) = report.line.as_ref().filter(|moves| !moves.is_empty()) {
                text += &format!("  line {}", best_line.join(" "));
            }
            if !comparison.wrong.is_empty() {
                text += &format!("  MISMATCH: expected {}", comparison.wrong.join(", and "));
            }
            text.trim_end().to_owned()
        };
        if report.moves.is_none() {
            return self.cx.answer_line(json, text);
        }
        let mut list = self.cx.answer_with_list(&json(), "moves", text)?;
        report.print_moves(&mut list, "    ")?;
        list.end()
    }

    fn print_totals(&self, read: usize) -> Result<(), Failure> {
        let Self { solved, compared, wrong, cx, .. } = *self;
        if cx.json() {
            return Ok(());
        }
        let (right, nodes, seconds) =
            (compared - wrong, grouped(self.nodes), self.time.as_secs_f64());
        cx.print(format!(
            "\n{solved} of {read} positions solved, {right} of {compared} as expected; {nodes} nodes in {seconds:.3} s"
        ))?;
        match self.skipped_moves {
            0 => Ok(()),
            moves => cx.print(format!(
                "--all-moves would also compare the scores of other moves: {moves}"
            )),
        }
    }
}

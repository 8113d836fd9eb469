//! The `solve` command.

mod expected;
mod file;
mod lines;
mod picture;
mod report;
mod resume;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spielbaum::ability::Ability;
use spielbaum::any::{AnyGame, AnyPosition, AnySolver};
use spielbaum::proof::{self, FileKind, MAX_LEAF_NODES};
use spielbaum::solve::Method;
use spielbaum::{Budget, Limit, Precision};

use super::{learn, words};
use crate::frame::{Context, Failure, number, output};
use report::{Report, Stored};

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Solve {
    /// Solve this position [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Solve each line of a file, or each game in PGN, PDN or SGF, and compare with any value that
    /// it gives, as in `POSITION; win`
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    positions: Option<PathBuf>,
    /// Find the exact score, not only who wins
    #[arg(long)]
    score: bool,
    /// Give the value of every legal move
    #[arg(long)]
    all_moves: bool,
    /// Give a line of best play to the end. A draw by endless play stops at the first repeat
    #[arg(long)]
    line: bool,
    /// Draw the position into an SVG file, with the value of each move under --all-moves
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    svg: Option<PathBuf>,
    /// Say which solvers `auto` tried, and why
    #[arg(long)]
    explain: bool,
    /// Give the nimber too, in an impartial game under normal play
    #[arg(long)]
    nimber: bool,
    /// The solver to use
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = method())]
    solver: Method,
    /// Fix the size of the transposition table, such as 64MiB [default: it grows as needed]
    #[arg(long, value_name = "SIZE", value_parser = number::bytes)]
    table_size: Option<u64>,
    /// Order moves by the weights that `learn` has stored [default: the game's own, if it has any]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Use no learned weights, not even the game's own
    #[arg(long, conflicts_with = "weights")]
    no_weights: bool,
    /// Look the answer up in a table that `table` has stored, and add to it what is missing
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
    /// With --table, search from a position that it lacks down to those that it has, and add
    /// nothing. Unpacked blocks take up to half the memory limit again
    #[arg(long, requires = "table")]
    search: bool,
    /// Store a certificate for `verify`. With --positions this is a folder, with a file for each line
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// End the certificate where the checker's plain search needs at most N nodes [default: 2000]
    #[arg(long, value_name = "N", requires = "proof", value_parser = leaf_nodes)]
    leaf_nodes: Option<u32>,
    /// Clear the transposition table before each line, outside the reported time
    #[arg(long, requires = "positions")]
    cold: bool,
    /// Keep what a long search has settled in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    resume: Option<PathBuf>,
    /// Whether a line of a file asks for the distance to the end.
    #[arg(skip)]
    distance: bool,
}

fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name()))
        .try_map(|name| name.parse::<Method>())
}

fn leaf_nodes(text: &str) -> Result<u32, String> {
    let nodes = Some(number::count(text)?).filter(|&nodes| nodes <= MAX_LEAF_NODES);
    nodes.ok_or_else(|| format!("a leaf has at most {MAX_LEAF_NODES} nodes"))
}

impl Solve {
    pub(super) fn stored(&self) -> Option<&Path> {
        self.table.as_deref()
    }

    /// `owner` is the game that the [stored](Self::stored) table is for.
    pub(super) fn run(self, game: &AnyGame, owner: &AnyGame, cx: &Context) -> Result<(), Failure> {
        if self.proof.is_some() {
            words::storable(game)?;
        }
        if self.nimber && !game.offers(Ability::Sums) {
            let game = words::title(game);
            let cause = "only an impartial game under normal play has them";
            return Err(Failure::usage(format!("{game} has no nimbers: {cause}")));
        }
        let tunes_a_search =
            self.solver != Method::Auto || self.table_size.is_some() || self.resume.is_some();
        if self.table.is_some() && !self.search && tunes_a_search {
            let cause = "--solver, --table-size and --resume cannot be used with --table unless it has --search";
            return Err(Failure::usage(cause));
        }
        let on_table;
        let solver = &mut match &self.table {
            Some(folder) if self.search => {
                on_table = owner.on_table(folder, None, words::table_cache(&cx.budget()))?;
                on_table.solver(self.solver, self.table_size)
            }
            Some(folder) => owner.open_table(folder)?.into_solver(),
            None => game.solver(self.solver, self.table_size),
        };
        if let Some(path) = &self.weights {
            let weights = learn::load(path, cx)?;
            solver
                .steer(Some(&weights))
                .map_err(|error| Failure::from(error).at(path.display()))?;
        } else if self.no_weights {
            solver.steer(None)?;
        }
        self.table.iter().for_each(|folder| cx.reads(folder));
        if let Some(path) = &self.positions {
            return file::solve(&self, game, solver, path, cx);
        }
        let position = words::position(game, self.position.as_deref(), cx)?;
        self.proof.iter().try_for_each(|path| may_write_proof(path, cx))?;
        self.svg.iter().try_for_each(|path| cx.may_write(path))?;
        let ask =
            |solver: &mut AnySolver, budget: &Budget| self.ask(game, solver, &position, budget);
        let mut report = match &self.resume {
            Some(path) => resume::solve(solver, path, &ask, cx)?,
            None => ask(solver, &cx.budget())?,
        };
        cx.spend(report.answer.cost);
        let stopped =
            self.complete(&mut report, game, solver, (&position, self.proof.as_deref()), cx);
        report.proof.iter().for_each(|proof| cx.wrote(&proof.path));
        if let Some(path) = &self.svg {
            cx.save(path, picture::svg(game, &position, &report));
        }
        let (json, text) = (report.json(game), || report.text(game, &position));
        match &report.moves {
            None => cx.answer(json, text)?,
            Some(_) => report.print_moves(&mut cx.answer_with_list(&json, "moves", text)?, "")?,
        }
        stopped
    }

    /// Adds the nimber, the line and the certificate. The report is worth printing even if this fails.
    fn complete(
        &self,
        report: &mut Report,
        game: &AnyGame,
        solver: &mut AnySolver,
        (position, proof): (&AnyPosition, Option<&Path>),
        cx: &Context,
    ) -> Result<(), Failure> {
        report.answer.limit.map_or(Ok(()), |limit| Err(self.stopped(limit, game, cx)))?;
        if self.nimber {
            report.nimber = Some(game.nimber(position, &cx.budget())?);
        }
        if self.line {
            let line = solver.best_line(position, self.precision_for(game), &cx.budget());
            report.line = Some(line.map_err(|error| Failure::from(error).at("no line"))?);
        }
        if let Some(path) = proof {
            let meter = cx.budget().start();
            let certificate =
                solver.certify(position, self.precision(), self.leaf_nodes, meter.budget());
            let certificate =
                certificate.map_err(|error| Failure::from(error).at("no certificate"))?;
            // Running out of time now would throw away the finished work.
            let bytes = certificate.to_bytes(&Budget::unlimited())?;
            cx.write_file(path, |file| file.write_all(&bytes))?;
            let (positions, bytes, time) =
                (certificate.positions(), bytes.len() as u64, meter.cost().time);
            report.proof = Some(Stored { path: path.to_owned(), positions, bytes, time });
        }
        Ok(())
    }

    /// The failure for a search that a limit has stopped, with what would help.
    fn stopped(&self, limit: Limit, game: &AnyGame, cx: &Context) -> Failure {
        let lacks_table = matches!((limit, self.solver), (Limit::Memory { .. }, Method::Auto))
            && words::is_tabular(game)
            && cx.limits().time().is_none();
        let failure = Failure::from(limit);
        match lacks_table {
            _ if self.search => failure,
            _ if self.table.is_some() && matches!(limit, Limit::Memory { .. }) => {
                Failure::limit(format!("{failure}, or --search, which builds no tier"))
            }
            true => Failure::limit(format!(
                "{failure}, or a --time-limit, which goes into a search without tables"
            )),
            false => failure,
        }
    }

    fn precision(&self) -> Precision {
        if self.score { Precision::Score } else { Precision::Outcome }
    }

    /// What to ask a solver for. Players of a game with tables expect the distance too.
    fn precision_for(&self, game: &AnyGame) -> Precision {
        let is_by_table =
            matches!(self.solver, Method::Auto) && words::is_tabular(game) && !self.search;
        if is_by_table || self.distance { Precision::Distance } else { self.precision() }
    }

    fn ask(
        &self,
        game: &AnyGame,
        solver: &mut AnySolver,
        position: &AnyPosition,
        budget: &Budget,
    ) -> Result<Report, Failure> {
        let meter = budget.start();
        let precision = self.precision_for(game);
        let moves = if self.all_moves {
            Some(solver.solve_moves(position, precision, budget)?)
        } else {
            None
        };
        let answer = match moves.as_deref().and_then(|moves| report::best_of(moves, &meter)) {
            Some(answer) => answer,
            None => solver.solve(position, precision, budget)?,
        };
        let tried = self.explain.then(|| solver.tried().to_vec());
        let (solver, with_score) = (solver.name(), self.score);
        Ok(Report {
            answer,
            moves,
            named_moves: Vec::new(),
            solver,
            with_score,
            tried,
            line: None,
            nimber: None,
            proof: None,
        })
    }
}

/// Refuses a path that no certificate may be written to, before any long work.
fn may_write_proof(path: &Path, cx: &Context) -> Result<(), Failure> {
    cx.may_write(path)?;
    if output::has_contents(path)
        && !matches!(proof::identify(path), Ok((FileKind::Certificate, _)))
    {
        let cause = "it holds something else than a certificate; delete it or choose another name";
        return Err(Failure::usage(format!("cannot write {}: {cause}", path.display())));
    }
    Ok(())
}

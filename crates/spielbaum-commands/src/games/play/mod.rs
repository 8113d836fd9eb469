//! The `play` command.

mod engine;

use std::path::{Path, PathBuf};

use spielbaum::any::{AnyGame, AnyPosition};
use spielbaum::{Ending, Outcome, Player, Value};

use super::choice::Side;
use super::words;
use crate::frame::{Context, Failure};
use engine::Engine;

const HELP: &str = "\
Type a move, or one of these:
  values  the value of each move (also ?)
  hint    a best move
  moves   the legal moves
  undo    take back your last move
  help    this list
  quit    leave (also Ctrl-D)";

#[derive(Debug, clap::Args)]
#[command(after_help = "--time-limit and --memory-limit apply to each move.")]
pub(crate) struct Play {
    /// Your side [default: the player to move]
    #[arg(long, value_name = "SIDE")]
    side: Option<Side>,
    /// Begin at this position [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Play from this stored table
    #[arg(long, value_name = "DIR")]
    table: Option<PathBuf>,
    /// Play from this certificate, beginning at its position. Only `values` and `hint` then search
    #[arg(long, value_name = "FILE", conflicts_with_all = ["table", "position"])]
    proof: Option<PathBuf>,
}

impl Play {
    pub(super) fn stored(&self) -> Option<&Path> {
        self.table.as_deref().or(self.proof.as_deref())
    }

    /// `owner` is the game that the [stored](Self::stored) table or certificate is for.
    pub(super) fn run(self, game: &AnyGame, owner: &AnyGame, cx: &Context) -> Result<(), Failure> {
        if cx.json() {
            return Err(Failure::usage("play is a dialogue and has no --json; see solve"));
        }
        // With no handler for Ctrl-C, it ends the game at once, at the prompt too.
        let budget = cx.limits().clone();
        let (position, claim, book) = match &self.proof {
            Some(path) => {
                let book = owner.open_certificate(path, &budget)?;
                (book.root(), Some(book.claim()), Some(book))
            }
            None => (words::position(game, self.position.as_deref(), cx)?, None, None),
        };
        let human = self.side.map_or_else(|| game.mover(&position), Player::from);
        cx.print(format!("You are the {human} player in {}. {HELP}\n\n", words::title(game)))?;
        if claim.is_none() {
            cx.print("Solving the position; a large game takes a while, and Ctrl-C gives up.")?;
        }
        let mut engine = Engine::new(owner, self.table.as_deref(), book, &position, budget)?;
        let value = match claim {
            Some(claim) => claim,
            None => engine.solve(&position)?.value,
        };
        let session = Session { game, cx, engine, human, position, earlier: Vec::new() };
        cx.print(format!("With best play this is {} for you.", session.prospect(value)))?;
        session.run()
    }
}

struct Session<'s> {
    game: &'s AnyGame,
    cx: &'s Context,
    engine: Engine<'s>,
    human: Player,
    position: AnyPosition,
    /// The position before each of the human's moves.
    earlier: Vec<AnyPosition>,
}

impl Session<'_> {
    fn run(mut self) -> Result<(), Failure> {
        self.advance()?;
        while let Some(line) = self.prompt()? {
            let line = &*line;
            // A legal move comes first, whatever else its name means.
            let outcome = match (self.game.play(&self.position, line), &*line.to_lowercase()) {
                (_, "") => Ok(()),
                (Ok((name, next)), _) => {
                    self.accept(&name, next)?;
                    Ok(())
                }
                (_, "quit" | "exit" | "q") => break,
                (_, "help") => self.cx.print(HELP),
                (_, "undo" | "u") => self.undo(),
                (_, "values" | "?" | "hint" | "moves") if self.ending().is_some() => {
                    self.cx.print("The game is over.")
                }
                (_, "values" | "?") => self.values(),
                (_, "hint") => self.hint(),
                (_, "moves") => self.moves(),
                (Err(error), _) => Err(error.into()),
            };
            match outcome {
                Err(Failure::ClosedPipe) => break,
                Err(failure) => self.cx.print(format!("Sorry: {failure}."))?,
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn prompt(&self) -> Result<Option<String>, Failure> {
        self.cx.prompt(if self.ending().is_some() { "undo or quit> " } else { "your move> " })
    }

    fn ending(&self) -> Option<Ending> {
        self.game.ending(&self.position)
    }

    /// A value as the human sees it: `a win`, or `a loss by 4`.
    fn prospect(&self, value: Value) -> String {
        let value = value.seen_by(self.human);
        match (value.outcome(), value.score().filter(|_| words::is_scored(self.game))) {
            (Some(outcome), Some(score)) if score != 0 => format!("a {outcome} by {}", score.abs()),
            (Some(outcome), _) => format!("a {outcome}"),
            (None, _) => words::outcome(value),
        }
    }

    /// Plays the human's move, remarks on it if it was a mistake, and replies.
    fn accept(&mut self, name: &str, next: AnyPosition) -> Result<(), Failure> {
        if !self.engine.has_book() {
            let before = self.engine.solve(&self.position)?;
            let (had, has) = (before.value, self.engine.solve(&next)?.value.seen_by(self.human));
            let is_worse = has.outcome() < had.outcome()
                || words::is_scored(self.game) && has.scores().upper() < had.scores().lower();
            if let Some(best) = before.best.filter(|_| is_worse) {
                let harm = match had.outcome().filter(|_| has.outcome() < had.outcome()) {
                    Some(outcome) => format!("threw away a {outcome}"),
                    None => "cost points".to_owned(),
                };
                let (has, had) = (self.prospect(has), self.prospect(had));
                self.cx.print(format!("{name} {harm}: now it is {has}, and {best} kept {had}."))?;
            }
        }
        self.earlier.push(std::mem::replace(&mut self.position, next));
        self.advance()
    }

    /// Lets the engine move for as long as it is its turn, and shows the board.
    fn advance(&mut self) -> Result<(), Failure> {
        /// With extra turns the engine could hold a draw by moving for ever.
        const MOST_IN_A_ROW: usize = 10_000;
        for turn in 0.. {
            if self.ending().is_some() || self.game.mover(&self.position) == self.human {
                break;
            } else if turn == MOST_IN_A_ROW {
                return Err(Failure::limit("the computer can move for ever, so this is a draw"));
            }
            let name = self.engine.choose(&self.position)?;
            self.position = self.game.play(&self.position, &name)?.1;
            self.cx.print(format!("The computer plays {name}."))?;
        }
        self.cx.print(format!("\n{}\n", self.game.draw(&self.position)))?;
        if let Some(text) = self.game.write_position(&self.position).filter(|text| !text.is_empty())
        {
            self.cx.print(format!("position: {text}"))?;
        }
        let Some(ending) = self.ending() else { return Ok(()) };
        let margin = ending.score(self.human).abs();
        let margin =
            if words::is_scored(self.game) { format!(" by {margin}") } else { String::new() };
        self.cx.print(match ending.outcome(self.human) {
            Outcome::Win => format!("You win{margin}."),
            Outcome::Draw => "The game is drawn.".to_owned(),
            Outcome::Loss => format!("The computer wins{margin}."),
        })
    }

    fn undo(&mut self) -> Result<(), Failure> {
        self.position =
            self.earlier.pop().ok_or_else(|| Failure::usage("there is no move to undo"))?;
        self.advance()
    }

    fn values(&mut self) -> Result<(), Failure> {
        let moves = self.engine.moves(&self.position)?;
        self.cx.print(words::moves(&moves, words::is_scored(self.game)))
    }

    fn hint(&mut self) -> Result<(), Failure> {
        let answer = self.engine.solve(&self.position)?;
        let value = words::answer(&answer, words::is_scored(self.game));
        self.cx.print(format!("A best move is {}: {value}.", answer.best.unwrap_or_default()))
    }

    fn moves(&self) -> Result<(), Failure> {
        self.cx.print(self.game.moves(&self.position, self.cx.limits())?.join(" "))
    }
}

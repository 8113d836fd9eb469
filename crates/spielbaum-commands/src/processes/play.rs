//! `play` for a process.

use std::hash::{BuildHasher, RandomState};

use num_traits::ToPrimitive;
use spielbaum::Player;
use spielbaum::policy::{Advice, Policy, Solver};
use spielbaum::prob::Rng;
use spielbaum::process::{self, Notation, Process, StepOf};

use super::words::{self, Options, Scale};
use super::{Origin, Shared};
use crate::frame::choice::Side;
use crate::frame::{Context, Failure, number};

const HELP: &str = "\
Type a choice, or one of these:
  best    make the best choice
  values  the value of each choice (also ?)
  hint    the best choice
  moves   the choices
  help    this list
  quit    leave (also Ctrl-D)";

/// The decimals of a value in the dialogue.
const DECIMALS: usize = 4;

#[derive(Debug, clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    origin: Origin,
    /// Your side in a game of two
    #[arg(long, value_name = "SIDE", default_value = "first")]
    side: Side,
    /// Roll the dice of this seed [default: a new one]
    #[arg(long, value_name = "S", value_parser = number::count::<u64>)]
    seed: Option<u64>,
    /// Give advice only when asked
    #[arg(long)]
    no_advice: bool,
}

impl Play {
    pub(super) fn run<P: Shared>(self, process: &P, cx: &Context) -> Result<(), Failure> {
        let seat = Player::from(self.side).index();
        if cx.json() {
            return Err(Failure::usage("play is a dialogue and has no --json; see solve"));
        } else if seat >= process.players() {
            return Err(Failure::usage("this game has no second player"));
        } else if self.origin.table.is_none() {
            cx.print("Solving the game; a large one takes a while, and Ctrl-C gives up.")?;
        }
        // With no handler for Ctrl-C, it ends the game at once, at the prompt too.
        let policy = self.origin.policy(process, Solver::solve, cx.limits(), cx)?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        let name = words::name(process).unwrap_or_else(|| "the game".to_owned());
        cx.print(format!("You play {name} with the dice of --seed {seed}. {HELP}"))?;
        let session = Session { cx, scale: Scale::of(process), seat, totals: [0.0; 2], cost: 0.0 };
        self.play(process, &policy, session, Rng::new(seed))
    }

    fn play<P: Process>(
        &self,
        process: &P,
        policy: &Policy<'_, P>,
        mut session: Session<'_>,
        mut rng: Rng,
    ) -> Result<(), Failure> {
        let (mut state, mut step, cx) = (policy.start().clone(), StepOf::<P>::new(), session.cx);
        loop {
            let advice = policy.advice(&state)?;
            if advice.has_ended() {
                return session.finish(&process::draw(process, &state));
            }
            let options = Options::new(process, &state, &advice, session.seat);
            let (choice, is_own) =
                (options.best.unwrap_or(0), advice.chooser() == Some(session.seat));
            let choice = if is_own && options.choices.len() > 1 {
                session.show(&describe(process, &state), &options, self.no_advice)?;
                let read = |text: &str| other_spelling(process, &state, &advice, text);
                let Some(choice) = session.ask(&options, &read)? else { return Ok(()) };
                choice
            } else {
                if let Some(name) = options.best_name() {
                    let who = if is_own { "Your only choice" } else { "The computer plays" };
                    cx.print(format!("{who}: {name}."))?;
                }
                choice
            };
            step.load(process, &state).map_err(Failure::usage)?;
            let outcome = step.choice_at(choice).sample(&mut rng);
            if let Some(words) =
                process.notation().and_then(|n| n.outcome_name(&state, outcome.label()))
            {
                cx.print(words)?;
            }
            for (total, reward) in session.totals.iter_mut().zip(outcome.rewards()) {
                *total += reward.to_f64().unwrap_or(f64::NAN);
            }
            state = outcome.next().clone();
        }
    }
}

/// The picture of a state, and its form for `--position`.
fn describe<P: Process>(process: &P, state: &P::State) -> String {
    let line = process.notation().and_then(|notation| notation.write_state(state));
    let line = line.map(|line| format!("\n\nposition: {line}")).unwrap_or_default();
    process::draw(process, state) + &line
}

fn other_spelling<P: Process>(
    process: &P,
    state: &P::State,
    advice: &Advice<P::Choice>,
    text: &str,
) -> Option<usize> {
    let choice = process.notation()?.read_choice(state, text)?;
    advice.choices().iter().position(|(offered, _)| *offered == choice)
}

/// The person's side of the dialogue.
struct Session<'c> {
    cx: &'c Context,
    scale: Scale,
    seat: usize,
    /// What each seat has earned.
    totals: [f64; 2],
    /// What the person's choices have cost.
    cost: f64,
}

impl Session<'_> {
    fn show(&self, picture: &str, options: &Options, is_silent: bool) -> Result<(), Failure> {
        self.cx.print(format!("\n{picture}"))?;
        if self.scale != Scale::Chance {
            self.cx.print(format!("score: {}", self.score()))?;
        }
        if is_silent { Ok(()) } else { self.hint(options) }
    }

    fn score(&self) -> String {
        let (own, other) = (self.totals[self.seat], self.totals[1 - self.seat]);
        if self.scale == Scale::Score { own.to_string() } else { format!("{own} to {other}") }
    }

    fn hint(&self, options: &Options) -> Result<(), Failure> {
        let (best, value) = (options.best_name().unwrap_or_default(), options.value.text(DECIMALS));
        self.cx.print(match self.scale {
            Scale::Score => format!("Best is {best}, for {value} more on average."),
            Scale::Lead => format!("Best is {best}, which adds {value} to your lead on average."),
            Scale::Chance => format!("Best is {best}, with a chance of {value} to win."),
        })
    }

    /// The place of the person's choice, or `None` if they leave.
    fn ask(
        &mut self,
        options: &Options,
        read: &dyn Fn(&str) -> Option<usize>,
    ) -> Result<Option<usize>, Failure> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '-'], "");
        let names = || options.choices.iter().map(|(name, _)| &**name);
        while let Some(line) = self.cx.prompt("your choice> ")? {
            // A choice comes first, whatever else its name means.
            let named = names().position(|name| name.to_lowercase() == line.to_lowercase());
            let named = named.or_else(|| names().position(|name| plain(name) == plain(&line)));
            match (named.or_else(|| read(&line)), &*line.to_lowercase()) {
                (_, "") => {}
                (Some(choice), _) => return self.accept(options, choice).map(Some),
                (_, "best") => return self.accept(options, options.best.unwrap_or(0)).map(Some),
                (_, "quit" | "exit" | "q") => break,
                (_, "help") => self.cx.print(HELP)?,
                (_, "values" | "?") => self.cx.print(options.table())?,
                (_, "hint") => self.hint(options)?,
                (_, "moves") => self.cx.print(Vec::from_iter(names()).join(", "))?,
                _ => self
                    .cx
                    .print(format!("Sorry: {}", Failure::unknown("choice", &line, names())))?,
            }
        }
        Ok(None)
    }

    fn accept(&mut self, options: &Options, choice: usize) -> Result<usize, Failure> {
        let (name, best) = (&options.choices[choice].0, options.best_name().unwrap_or_default());
        self.cost += options.cost(choice).unwrap_or(0.0);
        self.cx.print(match options.cost(choice) {
            Some(cost) => {
                format!("You play {name}, which costs {} against {best}.", self.amount(cost))
            }
            None => format!("You play {name}, which is best."),
        })?;
        Ok(choice)
    }

    fn amount(&self, cost: f64) -> String {
        let unit = if self.scale == Scale::Chance { "of your chance" } else { "points" };
        let is_small = cost > 0.0 && cost < 1e-3;
        if is_small { format!("{cost:.1e} {unit}") } else { format!("{cost:.DECIMALS$} {unit}") }
    }

    fn finish(&self, picture: &str) -> Result<(), Failure> {
        let lead = self.totals[self.seat] - self.totals[1 - self.seat];
        let result = match self.scale {
            Scale::Score | Scale::Lead => {
                format!("The game is over, with a score of {}", self.score())
            }
            Scale::Chance if lead > 0.0 => "You win".to_owned(),
            Scale::Chance if lead < 0.0 => "The computer wins".to_owned(),
            Scale::Chance => "The game is drawn".to_owned(),
        };
        let cost = self.amount(self.cost);
        self.cx.print(format!("\n{picture}\n\n{result}. Your choices cost {cost} in all."))
    }
}

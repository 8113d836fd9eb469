//! `dice`: the exact distribution of an expression in dice notation.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};
use spielbaum::prob::dice::{Expression, Odds};
use spielbaum::prob::{Dist, Error, Number};

use crate::frame::{
    Context, Export, Failure, Figure, Histogram, Run, Table, grouped, number, percent,
};

const NOTATION: &str = "\
Terms combine with +, -, * and brackets. Quote an expression that has !, *, <, > or brackets.

  3d6  d20  d%  4dF  3W6     the sum
  4d6kh3  2d20kl1  4d6dl1    keep or drop the highest or lowest
  4d6r1  4d6ro1              reroll a face until it is gone, or once
  3d6!                       a highest face adds another roll
  8d10>=7                    how many dice meet the test";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTATION)]
pub(crate) struct Command {
    /// The dice, such as 4d6kh3 or "2d20kh1 + 5"
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// The rest of an expression that has spaces and no quotes
    #[arg(hide = true)]
    rest: Vec<String>,
    /// Let an exploding die add at most this many rolls [default: enough to cut off at most 1e-9]
    #[arg(long, value_name = "ROLLS", value_parser = number::count::<u32>)]
    depth: Option<u32>,
    /// Give floats in place of exact fractions
    #[arg(long)]
    float: bool,
    #[command(flatten)]
    export: Export,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let text = [&[self.expression][..], &self.rest].concat().join(" ");
        let expression = match text.parse::<Expression>() {
            Ok(expression) => expression,
            Err(error) if error.is_too_large() => return Err(Failure::limit(error)),
            Err(error) => return Err(Failure::usage(error)),
        };
        let depth = self.depth.unwrap_or_else(|| expression.default_depth());
        let _memory = cx.reserve(expression.memory(depth).map_err(failure)?)?;
        let (title, is_float) = (expression.to_string(), self.float);
        let answer = within_limits(cx, move || {
            expression.odds_to_depth(depth).map(|odds| Answer::new(&odds, is_float))
        })?;
        let Answer { histogram, mean, variance, cut_off, facts } = answer.map_err(failure)?;
        self.export.save(cx, &title, &histogram);
        let json = json!({
            "expression": title,
            "mean": mean,
            "variance": variance,
            "outcomes": if cx.json() { histogram.json() } else { Value::Null },
            "cut_off": cut_off,
        });
        cx.answer(json, || format!("{title}\n\n{histogram}\n{facts}"))
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::TooLarge { needed, limit, unit, .. } => Failure::limit(format!(
            "the expression is too large: it would take up to {} times the most {} that dice are allowed",
            grouped(needed.div_ceil(limit)),
            if unit == "bytes" { "memory" } else { "work" },
        )),
        Error::Overflow { .. } => Failure::limit("a result may not fit a whole number of 64 bits"),
        _ => Failure::usage(error),
    }
}

/// Runs `work`, which takes no budget, on another thread, and gives up on it when the time runs out
/// or Ctrl-C is pressed. The thread then ends with the process.
fn within_limits<T: Send + 'static>(
    cx: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Failure> {
    let meter = cx.budget().start();
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::Builder::new().spawn(move || _ = sender.send(work()));
    worker.map_err(|error| Failure::limit(format!("cannot start a thread: {error}")))?;
    loop {
        meter.tick(0)?;
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("the work on the dice has panicked"),
        }
    }
}

/// The odds, ready to be printed.
struct Answer {
    histogram: Histogram,
    mean: Value,
    variance: Value,
    cut_off: Value,
    facts: Table,
}

impl Answer {
    fn new(odds: &Odds, is_float: bool) -> Self {
        let outcomes = odds.outcomes();
        let histogram = match is_float {
            true => Histogram::new("result", outcomes.iter().map(|(sum, p)| (sum, p.as_f64()))),
            false => Histogram::new("result", outcomes.iter()),
        };
        let shown = |exact: &dyn Figure| match is_float {
            true => (exact.float().json(), exact.float().text()),
            false => (exact.json(), exact.text()),
        };
        let (mean, variance, spread, scope) = match odds.mean().zip(odds.variance()) {
            Some((mean, variance)) => (shown(mean), shown(variance), variance.as_f64(), ""),
            None => {
                let finished = outcomes.to_f64().given_finished();
                let moments = finished.as_ref().map(|dist| (dist.mean(), Dist::variance(dist)));
                let (mean, variance) = moments.unwrap_or((f64::NAN, f64::NAN));
                (shown(&mean), shown(&variance), variance, ", without what is cut off")
            }
        };
        let mut facts = Table::facts([
            ("mean", mean.1 + scope),
            ("variance", variance.1 + scope),
            ("standard deviation", spread.sqrt().text() + scope),
        ]);
        if !outcomes.is_complete() {
            facts.row(["cut off", &percent(outcomes.cut_off().as_f64())]);
        }
        let cut_off = shown(outcomes.cut_off()).0;
        Self { histogram, mean: mean.0, variance: variance.0, cut_off, facts }
    }
}

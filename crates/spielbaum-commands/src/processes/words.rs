//! The values of a process, for programs and for people.

use bytesize::ByteSize;
use serde_json::Value as Json;
use spielbaum::Cost;
use spielbaum::ability::Encoding;
use spielbaum::policy::Advice;
use spielbaum::prob::Bounded;
use spielbaum::process::{self, Notation, Process};

use crate::frame::Table;

/// What the values of a process mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// The total of a solitaire.
    Score,
    /// The total of one player less that of the other.
    Lead,
    /// The chance to win, which counts a draw half.
    Chance,
}

impl Scale {
    pub(super) fn of(process: &impl Process) -> Self {
        match process.players() {
            1 => Self::Score,
            _ if process.notation().is_some_and(Notation::is_for_the_win) => Self::Chance,
            _ => Self::Lead,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Score => "mean score",
            Self::Lead => "first player's lead",
            Self::Chance => "first player's chance",
        }
    }

    /// A value of the policy on this scale, for the player in `seat`.
    pub(super) fn value(self, lead: Bounded, seat: usize) -> Value {
        let (lower, upper) = (*lead.lower(), *lead.upper());
        let (lower, upper) = if seat == 0 { (lower, upper) } else { (0.0 - upper, 0.0 - lower) };
        match self {
            Self::Score | Self::Lead => Value { lower, upper },
            Self::Chance => Value {
                lower: ((1.0 + lower).next_down() / 2.0).clamp(0.0, 1.0),
                upper: ((1.0 + upper).next_up() / 2.0).clamp(0.0, 1.0),
            },
        }
    }
}

/// Bounds on some [`Scale`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    pub(super) lower: f64,
    pub(super) upper: f64,
}

impl Value {
    pub(super) fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// Adds the keys `value`, `lower` and `upper` to an object.
    pub(super) fn added_to(self, mut object: Json) -> Json {
        for (key, number) in
            [("value", self.middle()), ("lower", self.lower), ("upper", self.upper)]
        {
            object[key] = number.into();
        }
        object
    }

    /// The decimals that the bounds bear out, and at most `most`.
    pub(super) fn text(self, most: usize) -> String {
        let decimals = (-(self.upper - self.lower).log10()).clamp(0.0, most as f64) as usize;
        let text = format!("{:.decimals$}", self.middle());
        if text.trim_matches(['-', '0', '.']).is_empty() { text.replace('-', "") } else { text }
    }

    pub(super) fn facts(self, scale: Scale) -> [(&'static str, String); 2] {
        [(scale.name(), self.text(7)), ("bounds", format!("{:?} to {:?}", self.lower, self.upper))]
    }
}

/// A state with its choices by name, and their values for one seat.
#[derive(Debug)]
pub(super) struct Options {
    pub(super) value: Value,
    pub(super) choices: Vec<(String, Value)>,
    /// The place of the best choice.
    pub(super) best: Option<usize>,
}

impl Options {
    pub(super) fn new<P: Process>(
        process: &P,
        state: &P::State,
        advice: &Advice<P::Choice>,
        seat: usize,
    ) -> Self {
        let scale = Scale::of(process);
        let named = |(choice, value): &(_, Bounded)| {
            (process::choice_name(process, state, choice), scale.value(*value, seat))
        };
        Self {
            value: if advice.has_ended() {
                Value::default()
            } else {
                scale.value(advice.value(), seat)
            },
            choices: advice.choices().iter().map(named).collect(),
            best: advice.choices().iter().position(|(choice, _)| Some(choice) == advice.best()),
        }
    }

    pub(super) fn best_name(&self) -> Option<&str> {
        self.best.map(|best| &*self.choices[best].0)
    }

    /// How much worse a choice is than the best one, or `None` if the bounds cannot tell them apart.
    pub(super) fn cost(&self, choice: usize) -> Option<f64> {
        let (best, made) = (self.choices[self.best?].1, self.choices[choice].1);
        let differ = made.upper < best.lower || best.upper < made.lower;
        differ.then(|| (best.middle() - made.middle()).abs())
    }

    /// The choices from best to worst.
    pub(super) fn table(&self) -> Table {
        let mut order = Vec::from_iter((0..self.choices.len()).map(|at| (self.cost(at), at)));
        order.sort_by(|a, b| a.0.unwrap_or(0.0).total_cmp(&b.0.unwrap_or(0.0)));
        let mut table = Table::new(["choice", "value", "cost"]);
        for (cost, at) in order {
            let (name, value) = &self.choices[at];
            table.row([
                name,
                &value.text(7),
                &cost.map_or("0".into(), |cost| format!("{cost:.7}")),
            ]);
        }
        table
    }
}

/// The name of a process, if it has one.
pub(super) fn name(process: &impl Process) -> Option<String> {
    process.encoding().map(Encoding::name)
}

/// `1.52 s, with 12.0 MiB of memory`.
pub(super) fn spent(cost: Cost) -> String {
    format!("{:.2} s, with {} of memory", cost.time.as_secs_f64(), ByteSize(cost.memory))
}

//! The table that a comparison gives.

use std::fmt;

use spielbaum_core::{Cost, Limit, Value};

use crate::{Error, Solution};

/// One run of a [`Comparison`](crate::Comparison).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Trial {
    name: String,
    value: Value,
    limit: Option<Limit>,
    cost: Cost,
}

impl Trial {
    pub(super) fn new<M: Copy>(name: &str, solution: &Solution<M>) -> Self {
        let (value, limit, cost) = (solution.value(), solution.limit(), solution.cost());
        Self { name: name.to_owned(), value, limit, cost }
    }

    /// The solver or the technique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it proved, for the player to move.
    pub fn value(&self) -> Value {
        self.value
    }

    /// The limit that stopped it, or `None` if it finished.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// What it spent.
    pub fn cost(&self) -> Cost {
        self.cost
    }
}

/// The runs of a [`Comparison`](crate::Comparison), which agree with each other. They display as
/// a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Trials(Vec<Trial>);

impl Trials {
    /// The trials in the order in which they ran.
    pub fn iter(&self) -> std::slice::Iter<'_, Trial> {
        self.0.iter()
    }

    /// The trial of this name.
    pub fn get(&self, name: &str) -> Option<&Trial> {
        self.iter().find(|trial| trial.name == name)
    }

    pub(super) fn add(&mut self, trial: Trial) -> Result<(), Error> {
        let contradicts =
            |earlier: &&Trial| earlier.value.scores().intersect(trial.value.scores()).is_empty();
        if let Some(earlier) = self.iter().find(contradicts) {
            return Err(Error::Rules(format!(
                "`{}` finds that the mover scores {}, but `{}` finds {}",
                earlier.name,
                earlier.value.scores(),
                trial.name,
                trial.value.scores()
            )));
        }
        self.0.push(trial);
        Ok(())
    }
}

impl<'a> IntoIterator for &'a Trials {
    type Item = &'a Trial;
    type IntoIter = std::slice::Iter<'a, Trial>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|trial| trial.name.len()).max().unwrap_or(0);
        writeln!(f, "{:width$}  {:>14}  {:>10}  {:>8}  value", "", "nodes", "seconds", "MiB")?;
        for Trial { name, value, limit, cost } in self {
            let (seconds, memory) =
                (cost.time.as_secs_f64(), cost.memory as f64 / f64::from(1 << 20));
            write!(
                f,
                "{name:width$}  {:>14}  {seconds:>10.4}  {memory:>8.1}  {value}",
                cost.nodes
            )?;
            match limit {
                Some(limit) => writeln!(f, " ({limit})")?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}

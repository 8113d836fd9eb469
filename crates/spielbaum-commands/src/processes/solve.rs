//! `solve` for a process.

use serde_json::json;
use spielbaum::policy::Solver;
use spielbaum::process;

use super::words::{self, Options, Scale, Value};
use super::{Origin, Shared};
use crate::frame::{Context, Failure, Table, cost_json, grouped};

#[derive(Debug, clap::Args)]
pub(super) struct Solve {
    #[command(flatten)]
    origin: Origin,
    /// Give the value of every choice
    #[arg(long)]
    all_moves: bool,
}

impl Solve {
    pub(super) fn run<P: Shared>(self, process: &P, cx: &Context) -> Result<(), Failure> {
        let policy = self.origin.policy(process, Solver::solve_start, &cx.budget(), cx)?;
        let (state, name) = (policy.start(), words::name(process));
        let advice = policy.advice(state)?;
        let options = Options::new(process, state, &advice, 0);
        let mut json = options.value.added_to(json!({ "game": name }));
        json["states"] = policy.states().into();
        json["best"] = options.best_name().into();
        if self.all_moves {
            let choice = |(name, value): &(String, Value)| value.added_to(json!({ "move": name }));
            json["moves"] = options.choices.iter().map(choice).collect();
        }
        json["cost"] = cost_json(policy.cost());
        cx.answer(json, || {
            let mut facts = Vec::from_iter(name.map(|name| ("game", name)));
            facts.extend(
                options.value.facts(Scale::of(process)).into_iter().filter(|_| !advice.has_ended()),
            );
            let next =
                if advice.has_ended() { "none: the game is over" } else { "none: chance decides" };
            facts.push(("best choice", options.best_name().unwrap_or(next).to_owned()));
            facts.push(("states", grouped(policy.states())));
            facts.extend(
                self.origin.table.is_none().then(|| ("solved in", words::spent(policy.cost()))),
            );
            let mut text = format!("{}\n\n{}", process::draw(process, state), Table::facts(facts));
            if self.all_moves && !options.choices.is_empty() {
                text += &format!("\n{}", options.table());
            }
            text
        })
    }
}

//! `memory strategy`.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use spielbaum::memory::{Turn, formula};
use spielbaum::prob::BigRational;

use super::{Habit, Size, title};
use crate::frame::{Context, Failure, Figure, Run, Table, grouped};

#[derive(Debug, clap::Args)]
pub(super) struct Derive {
    #[command(flatten)]
    size: Size,
}

impl Run for Derive {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        let policy = game.best_policy(&cx.budget())?;
        // The states, by whether an unseen pair is left and by their best turns.
        let mut kinds = BTreeMap::<(bool, &[Turn]), u64>::new();
        for (state, turns) in policy.iter() {
            *kinds.entry((state.known() == state.unseen(), turns)).or_default() += 1;
        }
        let mean = |habit: Habit| game.mean_misses(habit.strategy(), &cx.budget());
        let without_recall = BigRational::from_integer(formula::mean_without_recall(game).into());
        let mistakes = [
            ("known-second", Habit::KnownSecond.words(), mean(Habit::KnownSecond)?),
            ("known-first", Habit::KnownFirst.words(), mean(Habit::KnownFirst)?),
            ("no-recall", "no recall", without_recall),
        ];
        let cost = |mean: &BigRational| mean - policy.mean();

        let best = kinds.iter().map(|(&(all_known, turns), states)| {
            json!({ "unseen_pair_left": !all_known, "states": states, "turns": turns })
        });
        let costs = mistakes.iter().map(|(name, _, mean)| {
            (name.to_string(), json!({ "mean": mean.json(), "cost": cost(mean).json() }))
        });
        let json = json!({
            "pairs": game,
            "mean": policy.mean().json(),
            "best": best.collect::<Value>(),
            "mistakes": costs.collect::<Map<_, _>>(),
        });
        cx.answer(json, || {
            let mut best = Table::new(["where", "states", "best turn"]);
            for (&(all_known, turns), states) in &kinds {
                let place = if all_known { "every picture is known" } else { "a pair is unseen" };
                let turns: Vec<_> = turns.iter().map(Turn::to_string).collect();
                best.row([place.to_owned(), grouped(states), turns.join("; or ")]);
            }
            let mut costs = Table::new(["way to play", "mean misses", "extra misses"]);
            costs.row(["best".to_owned(), policy.mean().text()]);
            for (_, words, mean) in &mistakes {
                costs.row([words.to_string(), mean.text(), cost(mean).text()]);
            }
            format!("{}\n\n{best}\n{costs}", title(game, "every choice of cards compared"))
        })
    }
}

//! `simulate` for a process.

use num_traits::ToPrimitive;
use serde_json::{Value as Json, json};
use spielbaum::policy::Solver;
use spielbaum::prob::BigRational;
use spielbaum::simulation::Simulated;

use super::words::{self, Options, Scale, Value};
use super::{Origin, Shared};
use crate::frame::{Context, Export, Failure, Figure, Histogram, Table, grouped, number, percent};

#[derive(Debug, clap::Args)]
pub(super) struct Simulate {
    #[command(flatten)]
    origin: Origin,
    /// How many games to play
    #[arg(long, value_name = "G", default_value = "10000", value_parser = games)]
    games: u64,
    /// One seed gives one result, on any number of threads
    #[arg(long, value_name = "S", default_value = "0", value_parser = number::count::<u64>)]
    seed: u64,
    #[command(flatten)]
    export: Export,
}

fn games(text: &str) -> Result<u64, String> {
    Some(number::count(text)?).filter(|&games| games > 0).ok_or("it must be at least 1".into())
}

impl Simulate {
    pub(super) fn run<P: Shared>(self, process: &P, cx: &Context) -> Result<(), Failure> {
        let policy = self.origin.policy(process, Solver::solve, &cx.budget(), cx)?;
        let _held = cx.reserve(policy.memory())?;
        let advice = policy.advice(policy.start())?;
        if advice.has_ended() {
            return Err(Failure::usage("the game is over in this position"));
        }
        let solved = Options::new(process, policy.start(), &advice, 0).value;
        let games = policy.simulate(self.games, self.seed, &cx.budget())?;
        self.report(words::name(process), Scale::of(process), solved, games, cx)
    }

    fn report(
        &self,
        name: Option<String>,
        scale: Scale,
        solved: Value,
        mut games: Simulated<BigRational>,
        cx: &Context,
    ) -> Result<(), Failure> {
        if scale == Scale::Chance {
            let [one, two] = [1, 2].map(|number| BigRational::from_integer(number.into()));
            games = games.map(|lead| (lead + &one) / &two);
        }
        let (totals, mean) = (games.distribution(), games.mean());
        let outcome = |total: &BigRational| match total.to_i64().filter(|_| total.is_integer()) {
            Some(whole) => Json::from(whole),
            None => total.float().into(),
        };
        let counted = match scale {
            Scale::Score => "score",
            Scale::Lead => "lead",
            Scale::Chance => "wins",
        };
        let histogram =
            Histogram::new(counted, totals.iter().map(|(total, p)| (outcome(total), p)));
        let title = format!("{} under best play", name.as_deref().unwrap_or("The game"));
        self.export.save(cx, &title, &histogram);
        let json = json!({
            "game": name,
            "games": games.games(),
            "seed": self.seed,
            "mean": mean.map(|mean| mean.value()),
            "standard_error": mean.map(|mean| mean.standard_error().json()),
            "outcomes": histogram.json(),
            "cut_off": totals.cut_off(),
        });
        cx.answer_so_far(games.limit(), solved.added_to(json), || {
            let found = match mean {
                Some(mean) => (scale.name(), mean.to_string()),
                None => ("games cut off", percent(*totals.cut_off())),
            };
            let facts = Table::facts([found, ("as solved", solved.text(7))]);
            format!(
                "{title}\ngames: {}, seed {}\n\n{histogram}\n{facts}",
                grouped(games.games()),
                self.seed
            )
        })
    }
}

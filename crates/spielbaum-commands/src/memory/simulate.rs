//! `memory simulate`.

use serde_json::json;
use spielbaum::memory::table::{Forgetful, Perfect, Simulation};
use spielbaum::memory::{Memory, formula};
use spielbaum::prob::{BigRational, Dist};
use spielbaum::simulation::Simulated;

use super::{Habit, Size, counted, title};
use crate::frame::{Context, Export, Failure, Figure, Histogram, Run, Table, number, percent};

/// Past this size the exact distribution would take longer than a usual simulation.
const MOST_TESTED: u32 = 500;

#[derive(Debug, clap::Args)]
pub(super) struct Simulate {
    #[command(flatten)]
    size: Size,
    /// How many games to play
    #[arg(long, value_name = "G", default_value = "100000", value_parser = number::count::<u64>)]
    games: u64,
    /// One seed gives one result, on any number of threads
    #[arg(long, value_name = "S", default_value = "0", value_parser = number::count::<u64>)]
    seed: u64,
    /// How the player chooses cards
    #[arg(long, value_enum, ignore_case = true, default_value = "optimal")]
    strategy: Habit,
    /// Remember only the last K cards; 0 is no recall at all
    #[arg(long, value_name = "K", value_parser = number::count::<usize>)]
    recall: Option<usize>,
    /// Forget each card with probability P after each turn
    #[arg(long, value_name = "P", value_parser = number::probability)]
    forget: Option<BigRational>,
    #[command(flatten)]
    export: Export,
}

impl Run for Simulate {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        let games = self.play(cx, game)?;
        let (misses, mean) = (games.distribution(), games.mean());
        let histogram = Histogram::new("misses", misses.iter());
        let title = title(game, &self.player());
        self.export.save(cx, &title, &histogram);
        let mut json = json!({
            "pairs": game,
            "games": games.games(),
            "seed": self.seed,
            "mean": mean.map(|mean| mean.value()),
            "standard_error": mean.map(|mean| mean.standard_error().json()),
            "misses": histogram.json(),
            "cut_off": misses.cut_off(),
        });
        let mut facts = vec![match mean {
            Some(mean) => ("mean misses", mean.to_string()),
            None => ("games cut off", percent(*misses.cut_off())),
        }];
        if let Some(exact) = self.exact(cx, game) {
            let fit = games.goodness_of_fit(&exact);
            let (statistic, freedom) = (fit.chi_square(), fit.degrees_of_freedom());
            json["fit"] = json!({
                "chi_square": statistic.json(),
                "degrees_of_freedom": freedom,
                "p_value": fit.p_value(),
            });
            let test = if freedom == 0 {
                "nothing to test: too few games or outcomes".to_owned()
            } else {
                let freedom = counted(freedom, "degree", "degrees");
                format!("χ² = {statistic:.2}, {freedom} of freedom, p = {:.3}", fit.p_value())
            };
            facts.extend([("mean of the exact table", exact.mean().text()), ("fit to it", test)]);
        } else {
            facts.push(("with perfect play", formula::float_mean(game).text()));
        }
        cx.answer_so_far(games.limit(), json, || {
            let played = counted(games.games(), "game", "games");
            format!("{title}\n{played}, seed {}\n\n{histogram}\n{}", self.seed, Table::facts(facts))
        })
    }
}

impl Simulate {
    fn forgets(&self) -> bool {
        self.recall.is_some() || self.forget.is_some()
    }

    fn play(&self, cx: &Context, game: Memory) -> Result<Simulated<u32>, Failure> {
        let simulation = Simulation::new(game, self.games).with_seed(self.seed);
        if !self.forgets() {
            return Ok(
                simulation.run_perfect(&Perfect::new(self.strategy.strategy()), &cx.budget())?
            );
        }
        if self.strategy != Habit::Optimal {
            return Err(Failure::usage("--recall and --forget go only with --strategy optimal"));
        }
        let player =
            Forgetful::new().with_fading(self.forget.as_ref().map_or(0.0, Figure::float))?;
        let player = self.recall.into_iter().fold(player, Forgetful::with_recall);
        Ok(simulation.run_forgetful(&player, &cx.budget())?)
    }

    fn player(&self) -> String {
        if !self.forgets() {
            return self.strategy.words().to_owned();
        }
        let recall = self.recall.map(|k| format!("recall of {}", counted(k, "card", "cards")));
        let forget =
            self.forget.as_ref().map(|p| format!("forgetting {} a turn", percent(p.float())));
        recall.into_iter().chain(forget).collect::<Vec<_>>().join(", ")
    }

    /// What the games should follow, where that is known and the budget has room for it.
    fn exact(&self, cx: &Context, game: Memory) -> Option<Dist<u32, f64>> {
        match self.strategy {
            _ if self.forgets() || game.pairs() > MOST_TESTED => None,
            Habit::Optimal => Some(formula::misses(game, &cx.budget()).ok()?.to_f64()),
            habit => game.float_misses(habit.strategy(), &cx.budget()).ok(),
        }
    }
}

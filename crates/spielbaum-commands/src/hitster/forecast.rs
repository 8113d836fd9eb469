//! `spielbaum hitster forecast`.

use serde_json::json;
use spielbaum::hitster::guess::Normal;
use spielbaum::hitster::{Course, Deck, Forecast, Hitster, Simulated, Standing};

use super::flags::{Seed, Tokens, size};
use super::{score, so_far};
use crate::frame::{Context, Curves, Export, Failure, Run, Table, number, percent};

/// The simulated games are followed, and the curves drawn, no further than this.
const ROUNDS: u32 = 2_000;

#[derive(Debug, clap::Args)]
pub(crate) struct Command {
    /// The span of years
    #[arg(long, value_name = "B", value_parser = size)]
    years: u32,
    /// The standard deviation of the group's guess, in years
    #[arg(long, value_name = "R", value_parser = number::real)]
    sigma: f64,
    /// The share of songs whose title and artist it names, from 0 to 1
    #[arg(long, value_name = "Q", value_parser = number::real)]
    naming: f64,
    #[command(flatten)]
    tokens: Tokens,
    /// The games that are simulated for comparison; 0 for none
    #[arg(long, value_name = "G", default_value = "20000", value_parser = number::count::<u64>)]
    games: u64,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    export: Export,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let rules = self.tokens.rules(cx)?;
        let forecast = Forecast::new(self.years, self.sigma, self.naming, rules)?;
        let game = Hitster::new(Deck::uniform(self.years)?, Normal::new(self.sigma)?, self.naming)?;
        let game = game.with_rules(rules).with_max_rounds(ROUNDS)?;
        let (games, seed, mut stopped) = (self.games, self.seed.seed, None);
        let (mut played, mut course) = (None, None);
        if games > 0 {
            played = so_far(game.simulate(games, seed, &cx.budget()), &mut stopped)?;
            stopped = stopped.or(played.as_ref().and_then(Simulated::limit));
        }
        if self.export.wanted() {
            if games > 0 {
                let last = forecast
                    .end()
                    .map_or(forecast.trajectory().len() as u64, |end| end.round.saturating_mul(2));
                let rounds = last.clamp(20, ROUNDS.into()) as u32;
                course = so_far(game.course(rounds, games, seed, &cx.budget()), &mut stopped)?;
            }
            let title =
                format!("{} years, sigma {}, naming {}", self.years, self.sigma, self.naming);
            self.export.save(cx, &title, &curves(&forecast, course.as_deref(), rules.tokens()));
        }

        let end = forecast.end();
        let json = json!({
            "rounds": end.map(|end| end.round),
            "hits": end.map(|end| end.hits),
            "distinct_years": end.map_or(self.years.into(), |end| end.distinct_years),
            "endless": end.is_none(),
            "simulated": played.as_ref().map(score::summary),
            "trajectory": forecast.trajectory(),
        });
        cx.answer_so_far(stopped, json, || text(&forecast, played.as_ref()))
    }
}

fn curves(forecast: &Forecast, course: Option<&[Course]>, tokens: u32) -> Curves {
    let (none, all) = ([(0.0, 0.0)], [(0.0, f64::from(tokens))]);
    let shown = forecast.trajectory().iter().take_while(|now| now.round <= ROUNDS.into());
    let foreseen =
        |of: fn(&Standing) -> f64| shown.clone().map(move |now| (now.round as f64, of(now)));
    let mut curves = Curves::new("round", "hits")
        .line("forecast hits", none.into_iter().chain(foreseen(|now| now.hits)))
        .panel("tokens")
        .line("forecast tokens", all.into_iter().chain(foreseen(|now| now.tokens.max(0.0))));
    if let Some(course) = course {
        let seen =
            |of: fn(&Course) -> f64| course.iter().map(move |now| (now.round.into(), of(now)));
        curves = curves
            .panel("hits")
            .line("simulated mean hits", none.into_iter().chain(seen(|now| now.hits)))
            .panel("tokens")
            .line("simulated mean tokens", all.into_iter().chain(seen(|now| now.tokens)));
    }
    curves
        .panel("chance of a hit")
        .line("forecast chance", foreseen(|now| now.chance))
        .panel("distinct years")
        .line(
            "forecast distinct years",
            [(0.0, 1.0)].into_iter().chain(foreseen(|now| now.distinct_years)),
        )
}

fn text(forecast: &Forecast, played: Option<&Simulated>) -> String {
    let trajectory = forecast.trajectory();
    let step = trajectory.len().div_ceil(60) * 5;
    let mut table = Table::new(["round", "chance", "hits", "years", "tokens"]);
    for (now, place) in trajectory.iter().zip(1..) {
        if place == 1 || place % step == 0 || place == trajectory.len() {
            let figures = [now.hits, now.distinct_years, now.tokens].map(|x| format!("{x:.2}"));
            table.row([now.round.to_string(), percent(now.chance)].into_iter().chain(figures));
        }
    }
    let verdict = forecast.end().map_or("endless: the tokens never run out".to_owned(), |end| {
        let (hits, years) = (end.hits, end.distinct_years);
        format!("{hits:.6} hits from {years:.6} distinct years, in {} rounds", end.round)
    });
    let Some(played) = played else { return format!("{table}\nforecast  {verdict}") };
    let facts = Table::facts([("forecast", verdict), ("simulated", score::mean_text(played))]);
    format!(
        "{table}\n{facts}\nThe forecast follows one average game, with every song in the middle of its \
         gap.\nReal songs often lie next to a card, and real tokens go in runs of bad luck."
    )
}

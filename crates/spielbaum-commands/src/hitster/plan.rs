//! `spielbaum hitster plan`.

use serde_json::{Value, json};
use spielbaum::hitster::guess::Normal;
use spielbaum::hitster::{Forecast, Goal, Hitster, Requirement};
use spielbaum::prob::Estimate;

use super::flags::{Model, Seed, Source, Tokens, size};
use super::so_far;
use crate::frame::{Context, Curves, Export, Failure, Run, Table, grouped, number, percent};

/// A single chance can afford this many times the games of one step of a search.
const MORE_GAMES: u64 = 50;

#[derive(Debug, clap::Args)]
#[command(after_help = "Without a deck it plays a span of 60 years.")]
pub(crate) struct Command {
    /// The score to reach
    #[arg(long, value_name = "HITS", value_parser = size)]
    target: u32,
    /// The chance with which to reach it; the forecast reaches it or does not
    #[arg(long, value_name = "P", default_value = "0.5", value_parser = number::real)]
    chance: f64,
    /// The group's sigma today, in years
    #[arg(long, value_name = "R", value_parser = number::real)]
    sigma: Option<f64>,
    /// The group's naming rate today
    #[arg(long, value_name = "Q", value_parser = number::real)]
    naming: Option<f64>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    tokens: Tokens,
    #[command(flatten)]
    model: Model,
    /// The games for each step of a search; today's chance gets 50 times as many
    #[arg(long, value_name = "G", default_value = "10000", value_parser = number::count::<u64>)]
    games: u64,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    export: Export,
}

#[derive(Default)]
struct Plan {
    today: Option<Estimate>,
    /// The hits of the forecast at today's skills.
    foreseen: Option<f64>,
    sigma: Option<Requirement>,
    naming: Option<Requirement>,
    frontier: Vec<(f64, Requirement)>,
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let (deck, rules) = (self.source.or_usual(cx)?, self.tokens.rules(cx)?);
        let goal = Goal::new(deck.clone(), self.target, self.chance)?;
        let goal = goal.with_rules(rules).with_sample(self.games, self.seed.seed);
        let goal = if self.model.is_forecast() { goal.by_forecast() } else { goal };
        let (mut plan, mut stopped) = (Plan::default(), None);
        let skills = self.sigma.zip(self.naming);
        if let Some((sigma, naming)) = skills.filter(|_| self.model.is_forecast()) {
            let hits = Forecast::new(deck.even_span(), sigma, naming, rules)?.hits();
            let reached = Estimate::new((hits >= self.target.into()).into(), 0.0);
            (plan.foreseen, plan.today) = (Some(hits), Some(reached.map_err(Failure::usage)?));
        } else if let Some((sigma, naming)) = skills {
            let game = Hitster::new(deck.clone(), Normal::new(sigma)?, naming)?.with_rules(rules);
            let chance = game.chance_of(self.target, self.sample(), self.seed.seed, &cx.budget());
            plan.today = so_far(chance, &mut stopped)?;
        }
        if let Some(naming) = self.naming {
            plan.sigma = so_far(goal.sigma_for(naming, &cx.budget()), &mut stopped)?;
        }
        if let Some(sigma) = self.sigma {
            plan.naming = so_far(goal.naming_for(sigma, &cx.budget()), &mut stopped)?;
        }
        for naming in (0..=10).map(|tenths| f64::from(tenths) / 10.0) {
            let sigma = so_far(goal.sigma_for(naming, &cx.budget()), &mut stopped)?;
            plan.frontier.extend(sigma.map(|sigma| (naming, sigma)));
        }

        let (target, chance) = (self.target, percent(self.chance));
        let wish = match self.model.is_forecast() {
            true => "A score".to_owned(),
            false => format!("A chance of {chance}"),
        };
        let title = format!("{wish} of {target} hits with {}", self.model.described(&deck));
        let points = plan
            .frontier
            .iter()
            .filter_map(|&(naming, sigma)| Some((naming, needed(sigma)?.value())));
        let curve = Curves::new("naming rate", "highest sigma in years").line("sigma", points);
        self.export.save(cx, &title, &curve);

        let frontier = plan.frontier.iter().map(|&(naming, sigma)| {
            let mut row = requirement_json("sigma", sigma);
            row["naming"] = naming.into();
            row
        });
        let json = json!({
            "target": target,
            "wanted_chance": self.chance,
            "chance": plan.today.map(|today| today.value()),
            "standard_error": plan.today.map(|today| today.standard_error()),
            "by_dating": plan.sigma.map(|sigma| requirement_json("sigma", sigma)),
            "by_naming": plan.naming.map(|naming| requirement_json("naming", naming)),
            "needed": frontier.collect::<Value>(),
        });
        cx.answer_so_far(stopped, json, || self.text(&title, &plan))
    }
}

impl Command {
    fn sample(&self) -> u64 {
        self.games.saturating_mul(MORE_GAMES)
    }

    fn text(&self, title: &str, plan: &Plan) -> String {
        let mut table = Table::new(["naming rate", "sigma at most"]);
        for &(naming, sigma) in &plan.frontier {
            table.row([format!("{naming:.1}"), requirement_text(sigma)]);
        }
        let today = plan.today.map(|today| match today.value() {
            0.0 => format!("not once in {} games", grouped(self.sample())),
            chance => format!("{} ± {}", percent(chance), percent(today.standard_error())),
        });
        let foreseen = plan.foreseen.map(|hits| match hits {
            f64::INFINITY => "endless".to_owned(),
            hits => format!("{hits:.1} hits"),
        });
        let facts = [
            if foreseen.is_some() { ("forecast today", foreseen) } else { ("chance today", today) },
            ("sigma needed at today's naming rate", plan.sigma.map(requirement_text)),
            ("naming rate needed at today's sigma", plan.naming.map(requirement_text)),
        ];
        let facts = Table::facts(facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))));
        format!("{title} takes:\n\n{table}\n{facts}").trim_end().to_owned()
    }
}

fn needed(requirement: Requirement) -> Option<Estimate> {
    if let Requirement::Needs(estimate) = requirement { Some(estimate) } else { None }
}

fn requirement_json(skill: &str, requirement: Requirement) -> Value {
    json!({
        skill: needed(requirement).map(|estimate| estimate.value()),
        "standard_error": needed(requirement).map(|estimate| estimate.standard_error()),
        "reachable": requirement != Requirement::OutOfReach,
    })
}

fn requirement_text(requirement: Requirement) -> String {
    match requirement {
        Requirement::Anything => "any".to_owned(),
        Requirement::Needs(estimate) => format!("{:.2}", estimate.value()),
        Requirement::OutOfReach => "none is enough".to_owned(),
    }
}

//! The `markov` command.

mod answer;
mod files;

use std::fmt::Debug;
use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use spielbaum::markov::drn::{Drn, Model};
use spielbaum::markov::{Error, Exact, Expectation, Float, Mode, Reach, Solution, Total};

use self::answer::{Answer, Shown};
use crate::frame::{Context, Csv, Failure, Run, Table, grouped, number};

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("query").multiple(true).requires("reach").args(
    ["avoid", "reward", "steps", "min", "max", "float", "start", "csv"]
))]
pub(crate) struct Command {
    /// A DTMC or MDP: Storm's DRN, or PRISM's .tra with its .lab, .srew and .trew beside it. It may
    /// be gzipped, and - is standard input
    file: PathBuf,
    /// Give the probability of coming to a state with this label
    #[arg(long, value_name = "LABEL", required_unless_present = "export")]
    reach: Option<String>,
    /// Count a run as a miss if it comes to this label first
    #[arg(long, value_name = "LABEL")]
    avoid: Option<String>,
    /// Give the expected reward on the way instead; it is infinite if the target can be missed
    #[arg(long, value_name = "NAME")]
    reward: Option<String>,
    /// Give the expected number of steps instead
    #[arg(long, conflicts_with = "reward")]
    steps: bool,
    /// Let the choices of an MDP make the value as small as possible
    #[arg(long)]
    min: bool,
    /// Let the choices of an MDP make the value as large as possible
    #[arg(long, conflicts_with = "min")]
    max: bool,
    /// Give guaranteed bounds in place of a fraction, which is faster on large models
    #[arg(long)]
    float: bool,
    /// Start in this state [default: the one with the label init]
    #[arg(long, value_name = "STATE", value_parser = number::count::<usize>)]
    start: Option<usize>,
    /// Write the value and a best action of every state to a CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the model as DRN, which is gzipped if the name ends in .gz
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

enum Question<'a, C> {
    Reach(Reach<'a, usize, C>),
    Total(Total<'a, usize, C>),
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let file = files::read(cx, &self.file)?;
        let _model = cx.reserve(file.memory())?;
        if file.rounded_rows() > 0 {
            let rows = grouped(file.rounded_rows());
            cx.warn(format_args!(
                "rows that sum to 1 only within rounding were scaled to 1: {rows}"
            ));
        }
        if let Some(path) = &self.export {
            files::export(cx, path, &file);
        }
        let (description, states) = described(file.model())?;
        let Some(reach) = &self.reach else {
            return cx
                .answer(json!({ "states": states }), || Table::facts([("model", description)]));
        };
        let labels: Vec<&str> = file.labels().map(|(name, _)| name).collect();
        let label = |name: &str| file.label(resolve("label", name, &labels)?).map_err(failure);
        let (target, avoided) = (label(reach)?, self.avoid.as_deref().map(label).transpose()?);
        let avoided = |state: &usize| avoided.as_ref().is_some_and(|avoided| avoided(state));
        let rewards: Vec<&str> = file.rewards().collect();
        let reward =
            |name: &str| file.reward(resolve("reward model", name, &rewards)?).map_err(failure);
        let reward = self.reward.as_deref().map(reward).transpose()?;
        let start = self.start(&file, cx)?;

        macro_rules! ask {
            ($model:expr) => {
                match (reward, self.steps) {
                    (None, false) => Question::Reach($model.reach(&target).avoiding(avoided)),
                    (None, true) => {
                        Question::Total($model.steps().until(&target).avoiding(avoided))
                    }
                    (Some(player), _) => {
                        Question::Total($model.reward_of(player).until(&target).avoiding(avoided))
                    }
                }
            };
        }
        let answer = match file.model() {
            Model::Chain(chain) => self.solve(ask!(chain), start, cx),
            Model::Mdp(mdp) if self.min || self.max => {
                let objective = if self.min { mdp.minimize() } else { mdp.maximize() };
                self.solve(ask!(objective), start, cx)
            }
            _ => return Err(Failure::usage("the model has choices, so say --min or --max")),
        };
        let (answer, stopped) = match answer {
            Ok(answer) => (answer, None),
            Err(error @ Error::Imprecise { bounds, .. }) => {
                (Answer::Bounds(bounds), Some(failure(error)))
            }
            Err(error) => return Err(failure(error)),
        };
        let mut json = answer.json(stopped.is_none());
        json["states"] = states.into();
        cx.answer_so_far(stopped, json, || self.text(&answer, file.model(), description, reach))
    }
}

impl Command {
    fn start(&self, file: &Drn, cx: &Context) -> Result<usize, Failure> {
        let starts = file.labels().find(|&(name, _)| name.eq_ignore_ascii_case("init"));
        match (self.start, starts.map_or(&[][..], |(_, states)| states)) {
            (Some(start), _) | (None, &[start]) => Ok(start),
            (None, []) => {
                cx.warn("no state has the label init, so the start is state 0");
                Ok(0)
            }
            (None, [first, second, ..]) => Err(Failure::usage(format!(
                "several states have the label init, such as {first} and {second}; choose with --start"
            ))),
        }
    }

    fn solve<C: Debug>(
        &self,
        question: Question<'_, C>,
        start: usize,
        cx: &Context,
    ) -> Result<Answer, Error> {
        if self.float {
            self.solve_in(Float, question, start, cx)
        } else {
            self.solve_in(Exact, question, start, cx)
        }
    }

    fn solve_in<M: Mode<Value: Shown>, C: Debug>(
        &self,
        mode: M,
        question: Question<'_, C>,
        start: usize,
        cx: &Context,
    ) -> Result<Answer, Error> {
        let (budget, finite) = (&cx.budget(), |value| Shown::answer(Expectation::Finite(value)));
        match (question, &self.csv) {
            (Question::Reach(reach), None) => {
                reach.starting_at(&start)?.probability(mode, budget).map(finite)
            }
            (Question::Total(total), None) => {
                total.starting_at(&start)?.mean(mode, budget).map(Shown::answer)
            }
            (Question::Reach(reach), Some(_)) => {
                self.tabulate(&reach.solve(mode, budget)?, finite, start, cx)
            }
            (Question::Total(total), Some(_)) => {
                self.tabulate(&total.solve(mode, budget)?, Shown::answer, start, cx)
            }
        }
    }

    /// Saves the table of all states, and gives the answer for the start.
    fn tabulate<V, C: Debug>(
        &self,
        solution: &Solution<'_, usize, V, C>,
        answer: impl Fn(V) -> Answer,
        start: usize,
        cx: &Context,
    ) -> Result<Answer, Error> {
        let (wanted, meter) = (answer(solution.value(&start)?), cx.budget().start());
        let figures = if self.float { &["lower", "upper"][..] } else { &["value"] };
        let write = |file: &mut dyn Write| {
            let mut csv = Csv::new(file);
            csv.row(["state"].iter().chain(figures).chain(&["action"]))?;
            for (state, value) in solution.iter() {
                meter.tick(0).map_err(Failure::from)?;
                let action = solution.choice(state).map_err(failure)?;
                let action = action.map(|action| format!("{action:?}")).unwrap_or_default();
                csv.row(
                    [state.to_string()].into_iter().chain(answer(value).cells()).chain([action]),
                )?;
            }
            csv.finish()
        };
        if let Some(path) = &self.csv {
            cx.save_with(path, write);
        }
        Ok(wanted)
    }

    fn text(&self, answer: &Answer, model: &Model, description: String, reach: &str) -> Table {
        let extreme = match model {
            Model::Chain(_) => "",
            _ if self.min => "least ",
            _ => "greatest ",
        };
        let is_probability = self.reward.is_none() && !self.steps;
        let quantity = match &self.reward {
            Some(name) => format!("expected {}", name.trim()),
            None if self.steps => "expected steps".to_owned(),
            None => "probability".to_owned(),
        };
        let avoiding = self.avoid.as_ref().map(|name| format!(", avoiding {}", name.trim()));
        let mut facts = vec![
            ("model".to_owned(), description),
            ("target".to_owned(), format!("{}{}", reach.trim(), avoiding.unwrap_or_default())),
            (format!("{extreme}{quantity}"), answer.text(is_probability)),
        ];
        facts.extend(answer.bounds_text().map(|bounds| ("certainly within".to_owned(), bounds)));
        Table::facts(facts)
    }
}

/// The model in a few words, and the number of its states.
fn described(model: &Model) -> Result<(String, usize), Failure> {
    let (kind, states) = match model {
        Model::Chain(chain) => ("chain", chain.states().len()),
        Model::Mdp(mdp) => ("decision process", mdp.states().len()),
        _ => return Err(Failure::usage("only a DTMC or an MDP can be solved")),
    };
    Ok((format!("{kind} of {} states", grouped(states)), states))
}

/// The name as the file spells it. Case matters only between names that differ in nothing else.
fn resolve<'a>(kind: &str, name: &str, known: &[&'a str]) -> Result<&'a str, Failure> {
    let (name, lower) = (name.trim(), name.trim().to_lowercase());
    let alike: Vec<&str> =
        known.iter().copied().filter(|known| known.to_lowercase() == lower).collect();
    match (known.iter().find(|&&known| known == name), &alike[..]) {
        (Some(found), _) | (None, [found]) => Ok(found),
        (None, []) => Err(Failure::unknown(kind, name, known)),
        (None, _) => {
            Err(Failure::usage(format!("the {kind} '{name}' could be {}", alike.join(" or "))))
        }
    }
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Limit(limit) => limit.into(),
        Error::TooLarge | Error::Imprecise { .. } => Failure::limit(error),
        _ => Failure::usage(error),
    }
}

//! How far a game can be solved within a budget.

mod report;

use spielbaum_core::{Budget, Game, Level, Limit, Meter, Precision, ScoreRange, Value};
use spielbaum_proof::{Verdict, check_stealing, check_theory};

use crate::{Auto, Certifier, Error, Method, Retrograde, Solver};
pub use report::{Attempt, Classification, Evidence};

/// The first try at a table gets one part in this many of the time and the nodes.
const GLANCE: u32 = 10;

/// Solves `game` as far as `budget` allows, and checks the evidence.
///
/// | It tries | For the level |
/// |---|---|
/// | the game's `Theory` | strong |
/// | the game's `Stealing` argument | ultra-weak, or a bound |
/// | a table, with a tenth of the budget | strong |
/// | a search, and then a certificate | weak |
/// | a table with the rest, if it lacked only time | strong |
///
/// Any finite game is solved given enough time, so the budget is part of the question: give it a
/// limit on time or nodes. Running out is no error. The score is settled too if the game
/// [promises a range](spielbaum_core::Properties::scores_within) for it and it says more than how
/// soon the game ends.
///
/// # Errors
/// The game breaks its contract, or its theory or argument fails the check.
pub fn classify<'g, G: Game>(game: &'g G, budget: &Budget) -> Result<Classification<'g, G>, Error> {
    let meter = budget.start();
    let found = Classification {
        value: Value::new(game.mover(&game.start()), ScoreRange::ANY),
        level: Level::Unsolved,
        evidence: None,
        attempts: Vec::new(),
        cost: meter.cost(),
        certificate: None,
        table: None,
    };
    let mut inquiry = Inquiry { game, meter, found };
    inquiry.run()?;
    Ok(Classification { cost: inquiry.meter.cost(), ..inquiry.found })
}

struct Inquiry<'g, G: Game> {
    game: &'g G,
    meter: Meter,
    found: Classification<'g, G>,
}

/// What a successful try shows, and its account.
type Shown = (Level, Value, String);

/// How a try ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tried {
    Succeeded,
    TooSlow,
    Failed,
}

impl<'g, G: Game> Inquiry<'g, G> {
    fn run(&mut self) -> Result<(), Error> {
        let game = self.game;
        if game.theory().is_some() {
            let mut check =
                |_: &mut Self, meter: &Meter| shown(check_theory(game, meter.budget())?, meter);
            if self.attempt(Evidence::Theory, 1, &mut check)? == Tried::Succeeded {
                return Ok(());
            }
        }
        if game.stealing().is_some() && game.ending(&game.start()).is_none() {
            self.attempt(Evidence::Argument, 1, &mut |_, meter| {
                shown(check_stealing(game, meter.budget())?, meter)
            })?;
        }
        if Method::for_game(game, Precision::Outcome) == Method::Retrograde {
            return self.attempt(Evidence::Table, 1, &mut Self::tabulate).map(drop);
        }
        let table = self.attempt(Evidence::Table, GLANCE, &mut Self::tabulate)?;
        // Histories multiply so fast that ten times the time would hardly get further.
        let try_again = table == Tried::TooSlow && !game.properties().has_history();
        if table != Tried::Succeeded {
            self.solve_weakly(if try_again { 2 } else { 1 })?;
        }
        if try_again && self.meter.tick(0).is_ok() {
            self.attempt(Evidence::Table, 1, &mut Self::tabulate)?;
        }
        Ok(())
    }

    /// Searches, and gives one part in `parts` of what is left to a certificate.
    fn solve_weakly(&mut self, parts: u32) -> Result<(), Error> {
        let (game, start) = (self.game, self.game.start());
        let solver: &mut dyn Solver<G> = &mut Auto::new(game);
        let mut search = |this: &mut Self, precision, parts| {
            this.attempt(Evidence::Search, parts, &mut |this, meter| {
                let solution = solver.solve(&start, precision, meter.budget())?;
                meter.absorb(solution.cost());
                this.learn(solution.value())?;
                solution.limit().map_or(Ok(()), Err)?;
                let account =
                    format!("{} found the {precision}; nothing checks a search", solver.name());
                Ok((Level::Weak, solution.value(), account))
            })
        };
        if search(self, Precision::Outcome, 1)? != Tried::Succeeded {
            return Ok(());
        }
        let properties = game.properties();
        let is_scored = properties.has_scores() && properties.scores() != ScoreRange::ANY;
        let has_score = is_scored
            && game.pace().is_none()
            && (self.found.value.score().is_some()
                || search(self, Precision::Score, 2)? == Tried::Succeeded);
        let mut certify = |this: &mut Self, precision, parts| {
            this.attempt(Evidence::Certificate, parts, &mut |this, meter| {
                let certifier = Certifier::new(game);
                let certificate = certifier.certify_within(solver, &start, precision, meter)?;
                let verdict = certificate.check(&meter.remaining())?;
                this.found.certificate = Some(certificate);
                shown(verdict, meter)
            })
        };
        // A draw's two strategies are those of its score, but a win has a smaller proof.
        let says_more = has_score && self.found.value.score() != Some(0);
        if !says_more || certify(self, Precision::Score, 2 * parts)? != Tried::Succeeded {
            certify(self, Precision::Outcome, parts)?;
        }
        Ok(())
    }

    fn tabulate(&mut self, meter: &Meter) -> Result<Shown, Error> {
        let _kept = meter.reserve(self.found.certificate.as_ref().map_or(0, |c| c.memory()))?;
        let mut builder = Retrograde::new(self.game);
        meter.absorb(builder.build(&meter.remaining())?);
        let table = builder.into_table();
        let report = table.check(&meter.remaining())?;
        meter.absorb(report.cost());
        let value = report.value().ok_or_else(|| Error::Unsupported {
            solver: Method::Retrograde.name(),
            reason: "its table does not hold the start".into(),
        })?;
        (self.found.table, self.found.certificate) = (Some(table), None);
        let account = format!("all {} entries follow from their successors", report.positions());
        Ok((Level::Strong, value, account))
    }

    /// Runs `work` on one part in `parts` of the remaining time and nodes, and books the result.
    fn attempt(
        &mut self,
        evidence: Evidence,
        parts: u32,
        work: &mut dyn FnMut(&mut Self, &Meter) -> Result<Shown, Error>,
    ) -> Result<Tried, Error> {
        let meter = share(self.meter.remaining(), parts).start();
        let result = work(self, &meter);
        self.meter.absorb(meter.cost());
        let (tried, account) = match result {
            Ok((level, value, account)) => {
                self.learn(value)?;
                (self.found.level, self.found.evidence) = (level, Some(evidence));
                (Tried::Succeeded, account)
            }
            Err(error) => given_up(error)?,
        };
        let succeeded = tried == Tried::Succeeded;
        self.found.attempts.push(Attempt { evidence, succeeded, account, cost: meter.cost() });
        Ok(tried)
    }

    fn learn(&mut self, value: Value) -> Result<(), Error> {
        let known = self.found.value;
        let scores = known.scores().intersect(value.seen_by(known.player()).scores());
        if scores.is_empty() {
            return Err(Error::Rules(format!(
                "the score of its start was shown to be both {} and {}",
                known.scores(),
                value.seen_by(known.player()).scores()
            )));
        }
        self.found.value = Value::new(known.player(), scores);
        Ok(())
    }
}

fn shown(verdict: Verdict, meter: &Meter) -> Result<Shown, Error> {
    meter.absorb(verdict.cost());
    Ok((verdict.level(), verdict.value(), verdict.account().to_owned()))
}

fn share(mut budget: Budget, parts: u32) -> Budget {
    if let Some(time) = budget.time() {
        budget = budget.with_time(time / parts);
    }
    if let Some(nodes) = budget.nodes() {
        budget = budget.with_nodes(nodes / u64::from(parts));
    }
    budget
}

/// Tells a try that merely came to nothing from a fault in the game.
fn given_up(error: Error) -> Result<(Tried, String), Error> {
    use spielbaum_proof::Error as Proof;
    match error {
        Error::Limit(limit) | Error::Proof(Proof::Limit(limit)) => Ok(match limit {
            Limit::Time => (Tried::TooSlow, "its share of the time ran out".to_owned()),
            Limit::Nodes => (Tried::TooSlow, "its share of the nodes ran out".to_owned()),
            _ => (Tried::Failed, limit.to_string()),
        }),
        Error::Unsupported { reason, .. } | Error::Proof(Proof::Unsupported(reason)) => {
            Ok((Tried::Failed, reason))
        }
        fault => Err(fault),
    }
}

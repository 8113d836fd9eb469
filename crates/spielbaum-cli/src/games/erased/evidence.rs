//! Making and checking the evidence for any game.

use std::path::Path;

use spielbaum::ability::{Index, Scope};
use spielbaum::proof::{self, Census, Certificate, Table, TableReport, Verdict};
use spielbaum::solve::{self, Attempt, Auto, Certifier, Evidence, Retrograde};
use spielbaum::{Budget, Cost, Game, Level, Precision, Value, notation};

use super::{Erased, Position};

/// A finished table.
#[derive(Debug)]
pub(crate) struct Tabulated {
    pub(crate) census: Census,
    /// The tiers that an endgame is about, by name, with a census for each mover.
    pub(crate) tiers: Vec<(String, [Census; 2])>,
    pub(crate) value: Option<Value>,
    pub(crate) cost: Cost,
}

/// A [`Classification`](solve::Classification) without its evidence.
#[derive(Debug)]
pub(crate) struct Findings {
    pub(crate) level: Level,
    pub(crate) value: Value,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) cost: Cost,
    /// How storing the evidence went.
    pub(crate) stored: Result<(), proof::Error>,
}

/// A certificate that has passed its check.
#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) verdict: Verdict,
    /// Its root, unless that is the start.
    pub(crate) later_root: Option<Position>,
}

/// The move that a certificate gives, wherever it has one.
pub(crate) type Book<'g> = Box<dyn Fn(&Position) -> Option<String> + 'g>;

/// What the commands ask about a game's evidence.
pub(crate) trait AnyEvidence {
    fn tabulate(
        &self,
        folder: Option<&Path>,
        by_tier: bool,
        budget: &Budget,
    ) -> Result<Tabulated, solve::Error>;
    /// `out` is the folder for a table, and the file for a certificate.
    fn classify(
        &self,
        out: Option<(&Path, &Path)>,
        budget: &Budget,
    ) -> Result<Findings, solve::Error>;
    /// The whole proof of the start as DOT, if it has at most `boxes` positions.
    fn proof_tree(&self, boxes: usize, budget: &Budget) -> Result<Option<String>, solve::Error>;
    fn check_certificate(&self, path: &Path, budget: &Budget) -> Result<Checked, proof::Error>;
    fn check_table(&self, folder: &Path, budget: &Budget) -> Result<TableReport, proof::Error>;
    fn check_theory(&self, budget: &Budget) -> Result<Verdict, proof::Error>;
    fn check_stealing(&self, budget: &Budget) -> Result<Verdict, proof::Error>;
    /// Opens a certificate to play from, and gives its root and its claim.
    fn book(
        &self,
        path: &Path,
        budget: &Budget,
    ) -> Result<(Position, Value, Book<'_>), proof::Error>;
}

impl<G: Game + 'static> AnyEvidence for Erased<G> {
    fn tabulate(
        &self,
        folder: Option<&Path>,
        by_tier: bool,
        budget: &Budget,
    ) -> Result<Tabulated, solve::Error> {
        let (game, meter) = (&self.0, budget.start());
        let mut builder = match folder {
            Some(folder) => Retrograde::in_folder(game, folder)?,
            None => Retrograde::new(game),
        };
        let cost = builder.build(budget)?;
        let (table, start) = (builder.table(), game.start());
        let census = table.census(&meter.remaining())?;
        let mut tiers = Vec::new();
        if let Some(index) = game.index().filter(|_| by_tier)
            && let Scope::Placements(roots) = index.scope()
        {
            for tier in roots {
                tiers.push((index.tier_name(tier), table.tier_census(tier, &meter.remaining())?));
            }
        }
        let score = table.probe(&start)?.map(|entry| spielbaum::ScoreRange::exact(entry.score()));
        let value = score.map(|score| Value::new(game.mover(&start), score));
        Ok(Tabulated { census, tiers, value, cost })
    }

    fn classify(
        &self,
        out: Option<(&Path, &Path)>,
        budget: &Budget,
    ) -> Result<Findings, solve::Error> {
        let found = solve::classify(&self.0, budget)?;
        let saving = Budget::unlimited().with_disk(budget.disk().unwrap_or(u64::MAX));
        let stored = match (out, found.table(), found.certificate()) {
            (Some((folder, _)), Some(table), _) => table.save(folder, &saving).map(drop),
            (Some((_, file)), _, Some(certificate)) => certificate.save(file, &saving).map(drop),
            _ => Ok(()),
        };
        let (level, value, evidence) = (found.level(), found.value(), found.evidence());
        let (attempts, cost) = (found.attempts().to_vec(), found.cost());
        Ok(Findings { level, value, evidence, attempts, cost, stored })
    }

    fn proof_tree(&self, boxes: usize, budget: &Budget) -> Result<Option<String>, solve::Error> {
        let game = &self.0;
        let certifier = Certifier::new(game).with_leaf_nodes(0);
        let certificate =
            certifier.certify(&mut Auto::new(game), &game.start(), Precision::Outcome, budget)?;
        certificate.check(budget)?;
        Ok(certificate.to_dot(boxes))
    }

    fn check_certificate(&self, path: &Path, budget: &Budget) -> Result<Checked, proof::Error> {
        let meter = budget.start();
        let certificate = Certificate::open(&self.0, path, budget)?;
        let verdict = certificate.check(&meter.remaining())?;
        let root = Some(certificate.root()).filter(|&root| *root != self.0.start());
        Ok(Checked { verdict, later_root: root.cloned().map(Position::of::<G>) })
    }

    fn check_table(&self, folder: &Path, budget: &Budget) -> Result<TableReport, proof::Error> {
        Table::open(&self.0, folder)?.check(budget)
    }

    fn check_theory(&self, budget: &Budget) -> Result<Verdict, proof::Error> {
        proof::check_theory(&self.0, budget)
    }

    fn check_stealing(&self, budget: &Budget) -> Result<Verdict, proof::Error> {
        proof::check_stealing(&self.0, budget)
    }

    fn book(
        &self,
        path: &Path,
        budget: &Budget,
    ) -> Result<(Position, Value, Book<'_>), proof::Error> {
        let certificate = Certificate::open(&self.0, path, budget)?;
        let (root, claim) = (Position::of::<G>(certificate.root().clone()), certificate.claim());
        let book = move |position: &Position| {
            let position = position.get::<G>();
            certificate.best_move(position).map(|mv| notation::move_name(&self.0, position, mv))
        };
        Ok((root, claim, Box::new(book)))
    }
}

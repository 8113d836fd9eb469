//! The default suite on games of which it sees only a small part.

use std::collections::HashSet;

use spielbaum_core::Game;
use spielbaum_core::ability::Ability;
use spielbaum_testkit::{Conformance, Subject, assert_conforms};

use crate::breakthrough::{self, Breakthrough};
use crate::broken::{self, Ring};
use crate::kalah::{self, Kalah};

/// The abilities that the default suite blames for planted faults, which must be the right ones.
#[derive(Default)]
struct Found(HashSet<Ability>);

impl Found {
    #[track_caller]
    fn expect(&mut self, game: &impl Game, bug: impl std::fmt::Debug, ability: Ability) {
        let fault = Conformance::new(game).check().expect_err(&format!("{bug:?} is missed"));
        assert_eq!(fault.subject(), Subject::Ability(ability), "{bug:?}: {fault}");
        self.0.insert(ability);
    }
}

#[test]
fn faults_in_every_ability_are_found() {
    let mut found = Found::default();
    use breakthrough::Bug as B;
    for (bug, ability) in [
        (B::KeyWithoutMover, Ability::Key),
        (B::KeyWithoutCell(0), Ability::Key),
        (B::KeyWithoutCell(12), Ability::Key),
        (B::KeyWithoutCell(24), Ability::Key),
        (B::OverlappingKey, Ability::Key),
        (B::MaterialWins, Ability::Bounds),
        (B::RunnerWins, Ability::Bounds),
        (B::CapturesOnly, Ability::Dominance),
        (B::HomeRowStays, Ability::Dominance),
        (B::HalfMirror, Ability::Symmetry),
    ] {
        found.expect(&Breakthrough { width: 5, height: 5, bug }, bug, ability);
    }
    use kalah::Bug as K;
    for (bug, ability) in [
        (K::KeyWithoutMover, Ability::Key),
        (K::KeyWithoutStores, Ability::Key),
        (K::NarrowKeyFields, Ability::Key),
        (K::OwnSeedsOnly, Ability::Bounds),
        (K::ExtraTurnIsForced, Ability::Dominance),
        (K::LeaderWins, Ability::Theory),
    ] {
        found.expect(&Kalah(bug), bug, ability);
    }
    use broken::Bug as R;
    for (bug, ability) in [
        (R::SharedName, Ability::Notation),
        (R::BytesWithoutMover, Ability::Encoding),
        (R::UnsteadyCanonical, Ability::Symmetry),
        (R::PanicInOrder, Ability::Order),
        (R::FeatureOutOfRange, Ability::Features),
        (R::WrongPlies, Ability::Pace),
        (R::SharedSlot, Ability::Index),
        (R::MissingParent, Ability::Unmoves),
        (R::LostPart, Ability::Sums),
        (R::WrongNimber, Ability::Sums),
        (R::MissedConflict, Ability::Conflicts),
        (R::IllegalThreat, Ability::Threats),
        (R::SwapKeepsMover, Ability::Stealing),
    ] {
        found.expect(&Ring::new(24, bug), bug, ability);
    }
    assert_eq!(found.0, HashSet::from_iter(Ability::offered_by(&Ring::new(9, R::None))));
}

#[test]
fn the_same_games_pass_without_a_planted_fault() {
    let pawns = Breakthrough { width: 5, height: 5, bug: breakthrough::Bug::None };
    for report in [assert_conforms(&pawns), assert_conforms(&Kalah(kalah::Bug::None))] {
        assert!(!report.exhaustive && report.values > 5000, "{report:?}");
    }
}

#[test]
fn a_collision_shows_both_positions() {
    let game = Breakthrough { width: 4, height: 5, bug: breakthrough::Bug::KeyWithoutMover };
    let text = Conformance::new(&game).check().unwrap_err().to_string();
    assert!(
        text.contains("same key") && text.contains("First)") && text.contains("Second)"),
        "{text}"
    );
}

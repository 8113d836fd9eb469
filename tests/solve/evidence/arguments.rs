//! Theories and strategy stealing, true and false.

use spielbaum_core::ability::{Stealing, Theory};
use spielbaum_core::{Ending, Game, Level, Outcome, Player, Precision, Properties, Score};
use spielbaum_proof::{Assurance, Error, Flaw, check_stealing, check_theory};
use spielbaum_solve::{ByTheory, Certifier, Evidence, Solver, classify};

use super::budget;

/// A turn takes one to three matches, and the last one wins. It claims that multiples of `period`
/// lose, and that the starter can steal a strategy.
struct Matches {
    count: u32,
    period: u32,
}

type Pile = (u32, Player);

impl Game for Matches {
    type Position = Pile;
    type Move = u32;

    fn start(&self) -> Pile {
        (self.count, Player::First)
    }

    fn mover(&self, pile: &Pile) -> Player {
        pile.1
    }

    fn ending(&self, &(left, mover): &Pile) -> Option<Ending> {
        (left == 0).then(|| Ending::win(mover.other()))
    }

    fn moves(&self, pile: &Pile, emit: impl FnMut(u32)) {
        (1..=pile.0.min(3)).for_each(emit);
    }

    fn play(&self, &(left, mover): &Pile, taken: u32) -> Pile {
        (left - taken, mover.other())
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().scores_within(1).without_draws()
    }

    fn theory(&self) -> Option<&impl Theory<Pile>> {
        Some(self)
    }

    fn stealing(&self) -> Option<&impl Stealing<Pile>> {
        Some(self)
    }
}

impl Theory<Pile> for Matches {
    fn rule(&self) -> String {
        "the rule of remainders".into()
    }

    fn value(&self, pile: &Pile) -> Score {
        if pile.0.is_multiple_of(self.period) { -1 } else { 1 }
    }

    fn test_positions(&self, mut emit: impl FnMut(Pile)) {
        emit((100, Player::First));
    }
}

impl Stealing<Pile> for Matches {
    fn swap_roles(&self, &(left, mover): &Pile) -> Pile {
        (left, mover.other())
    }
}

#[test]
fn a_true_theory_solves_a_huge_game_strongly_and_states_its_range() {
    let game = Matches { count: 4_000_000_002, period: 4 };
    let found = classify(&game, &budget().with_nodes(10_000)).unwrap();
    assert_eq!((found.level(), found.evidence()), (Level::Strong, Some(Evidence::Theory)));
    assert_eq!(found.value().outcome(), Some(Outcome::Win));
    let verdict = check_theory(&game, &budget()).unwrap();
    assert_eq!(verdict.assurance(), Assurance::Tested);
    assert!(verdict.account().contains("all 198 unfinished positions"), "{}", verdict.account());
    let solution = ByTheory::new(&game).solve(&game.start(), Precision::Outcome, &budget());
    assert_eq!(solution.unwrap().best(), Some(2));
}

#[test]
fn a_theory_certifies_a_very_long_game_without_a_deep_stack() {
    let game = Matches { count: 200_001, period: 4 };
    let certifier = Certifier::new(&game).with_leaf_nodes(0);
    let solver = &mut ByTheory::new(&game);
    let certificate = certifier.certify(solver, &game.start(), Precision::Outcome, &budget());
    let verdict = certificate.unwrap().check(&budget()).unwrap();
    assert_eq!(verdict.value().outcome(), Some(Outcome::Win));
}

#[test]
fn a_false_theory_is_an_error_and_no_level() {
    for period in [3, 5] {
        let game = Matches { count: 20, period };
        let error = check_theory(&game, &budget()).unwrap_err();
        assert!(matches!(error, Error::Flaw(Flaw::Theory { .. })), "{error}");
        assert!(classify(&game, &budget()).is_err());
    }
}

#[test]
fn stealing_is_refused_where_an_extra_move_hurts() {
    for count in [4, 8, 20] {
        let error = check_stealing(&Matches { count, period: 4 }, &budget()).unwrap_err();
        assert!(error.to_string().contains("an extra move can hurt"), "{error}");
    }
}

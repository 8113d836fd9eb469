//! Evidence for a game whose abilities are wrong, or differ from those of its maker.

use spielbaum_core::ability::{Ability, Bounds, Dominance, Key};
use spielbaum_core::{
    Ending, Game, Outcome, Player, Precision, Properties, Restricted, Score, ScoreRange,
};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_proof::{Certificate, Error};
use spielbaum_solve::{AlphaBeta, Certifier, Solver};

use super::{budget, certified};

#[test]
fn a_certificate_says_that_it_needs_a_symmetry() {
    let game = ConnectFour::new(4, 4).unwrap();
    let (with, without) =
        (Restricted::new(&game), Restricted::new(&game).without(Ability::Symmetry));
    let bytes = |game| certified(game, Precision::Outcome, 16).to_bytes(&budget()).unwrap();
    let version_1 = include_bytes!("connect-four-4x4.proof").to_vec();
    for bytes in [bytes(&with), version_1] {
        let error = Certificate::from_bytes(&without, &bytes, &budget()).unwrap_err();
        assert!(
            matches!(error, Error::OtherGame { .. }) && error.to_string().contains("`symmetry`"),
            "{error}"
        );
    }
    // A game may gain a symmetry, and its files stay good.
    let plain = bytes(&without);
    let opened = Certificate::from_bytes(&with, &plain, &budget()).unwrap();
    assert_eq!(opened.check(&budget()).unwrap().value().outcome(), Some(Outcome::Draw));
    assert_eq!(opened.to_bytes(&budget()).unwrap(), plain);
}

/// One to three of 24 matches are taken, and the last wins. That is lost, and one ability hides it.
struct Misled(Ability);

type Position = (u8, Player);

impl Game for Misled {
    type Position = Position;
    type Move = u8;

    fn start(&self) -> Position {
        (24, Player::First)
    }

    fn mover(&self, position: &Position) -> Player {
        position.1
    }

    fn ending(&self, &(left, mover): &Position) -> Option<Ending> {
        (left == 0).then_some(Ending::win(mover.other()))
    }

    fn moves(&self, &(left, _): &Position, emit: impl FnMut(u8)) {
        (1..=left.min(3)).for_each(emit);
    }

    fn play(&self, &(left, mover): &Position, taken: u8) -> Position {
        (left - taken, mover.other())
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().scores_within(1).without_draws()
    }

    fn key(&self) -> Option<&impl Key<Position>> {
        Some(self).filter(|_| self.0 == Ability::Key)
    }

    fn bounds(&self) -> Option<&impl Bounds<Position>> {
        Some(self).filter(|_| self.0 == Ability::Bounds)
    }

    fn dominance(&self) -> Option<&impl Dominance<Position, u8>> {
        Some(self).filter(|_| self.0 == Ability::Dominance)
    }
}

impl Key<Position> for Misled {
    fn bits(&self) -> u32 {
        5
    }

    fn key_of(&self, &(left, _): &Position) -> u128 {
        if left == 23 { 4 } else { left.into() }
    }
}

impl Bounds<Position> for Misled {
    fn score_range(&self, &(left, _): &Position, _: Score) -> ScoreRange {
        if left == 12 { Outcome::Win.into() } else { ScoreRange::ANY }
    }
}

impl Dominance<Position, u8> for Misled {
    fn candidates(&self, position: &Position, mut emit: impl FnMut(u8)) -> Option<Score> {
        self.moves(position, |taken| {
            if position.0 - taken != 12 {
                emit(taken)
            }
        });
        None
    }
}

#[test]
fn the_certifier_names_the_ability_that_misled_its_solver() {
    for ability in [Ability::Key, Ability::Bounds, Ability::Dominance] {
        let game = Misled(ability);
        let mut solver = AlphaBeta::new(&game);
        // A first question puts the shared key into the table.
        solver.solve(&(5, Player::First), Precision::Outcome, &budget()).unwrap();
        let built = Certifier::new(&game).with_leaf_nodes(0).certify(
            &mut solver,
            &game.start(),
            Precision::Outcome,
            &budget(),
        );
        let error = built.unwrap_err().to_string();
        assert!(error.contains(&format!("its ability `{ability}` is wrong")), "{error}");
    }
}

//! A game behind `AnyGame` against the same game with its type known.

use proptest::prelude::*;
use spielbaum_core::{Budget, Ending, Game, Outcome, Player, Precision, notation};
use spielbaum_solve::Method;
use spielbaum_solve::any::{AnyGame, AnyPosition, AnySolver, AnyTable};
use spielbaum_testkit::{RandomGames, seeded};

const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    const fn is_sent<T: Send>() {}
    (is_shared::<(AnyGame, AnyPosition, AnyTable)>(), is_sent::<AnySolver>()).0
};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_solves_proves_and_probes_as_the_rules_say(typed in RandomGames::new()) {
        let (game, budget) = (AnyGame::new(typed.clone()), Budget::new().with_threads(1));
        let (start, score) = (game.start(), typed.score(&typed.start()));
        let mut solver = game.solver(Method::Auto, None);
        let answer = solver.solve(&start, Precision::Score, &budget).unwrap();
        prop_assert_eq!(answer.value.score(), Some(score));
        if let Some(name) = &answer.best {
            let mv = notation::parse_move(&typed, &typed.start(), name).unwrap();
            prop_assert!(typed.is_best(&typed.start(), mv, Precision::Score));
        }
        let certificate = solver.certify(&start, Precision::Outcome, Some(0), &budget).unwrap();
        prop_assert_eq!(certificate.check(&budget).unwrap().value().outcome(), Some(Outcome::of(score)));

        let mut table = game.new_table(None).unwrap();
        table.build(&budget).unwrap();
        prop_assert_eq!(table.probe(&start).unwrap().map(|entry| entry.score()), Some(score));
        let outcomes = [Outcome::Loss, Outcome::Draw, Outcome::Win].into_iter();
        let listed = outcomes.flat_map(|outcome| table.positions(outcome, ..)).count();
        prop_assert_eq!(listed as u64, table.check(&budget).unwrap().positions());
    }
}

/// Twenty-two matches, with a move too large to be erased in place and a position on the heap.
struct Bulky;

impl Game for Bulky {
    type Position = (Vec<()>, Player, [u64; 4]);
    type Move = [usize; 8];

    fn start(&self) -> Self::Position {
        (vec![(); 22], Player::First, [0; 4])
    }

    fn mover(&self, position: &Self::Position) -> Player {
        position.1
    }

    fn ending(&self, (left, mover, _): &Self::Position) -> Option<Ending> {
        left.is_empty().then_some(Ending::win(mover.other()))
    }

    fn moves(&self, (left, ..): &Self::Position, emit: impl FnMut([usize; 8])) {
        (1..=left.len().min(3)).map(|taken| [taken; 8]).for_each(emit);
    }

    fn play(&self, (left, mover, ballast): &Self::Position, taken: [usize; 8]) -> Self::Position {
        (left[taken[7]..].to_vec(), mover.other(), *ballast)
    }
}

#[test]
fn moves_and_positions_of_any_size_come_back_whole() {
    for method in
        [Method::Auto, Method::AlphaBeta, Method::Dfpn, Method::Deepening, Method::Retrograde]
    {
        let found =
            method.solver(&Bulky, None).solve(&Bulky.start(), Precision::Outcome, &Budget::new());
        assert_eq!(found.unwrap().best(), Some([2; 8]), "{method}");
    }
}

//! Proptest strategies for any game, and a configuration that repeats.

use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use spielbaum_core::Game;

/// A proptest configuration that runs the same `cases` every time and writes no failure files.
///
/// Setting `PROPTEST_RNG_SEED` to a number tries other cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let rng_seed = match default.rng_seed {
        RngSeed::Random => RngSeed::Fixed(0),
        chosen => chosen,
    };
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..default
    }
}

/// Random play from the start for at most `max_plies` plies: the moves, and where they lead.
///
/// A failing play shrinks to fewer moves, and to those that are generated first. The strategy
/// owns its game; to lend it one, pass [`Restricted::new(&game)`](spielbaum_core::Restricted::new).
pub fn plays<G: Game>(
    game: G,
    max_plies: usize,
) -> impl Strategy<Value = (Vec<G::Move>, G::Position)> {
    vec(any::<Index>(), 0..=max_plies).prop_map(move |choices| {
        let (mut played, mut position) = (Vec::new(), game.start());
        for choice in choices {
            let moves = game.legal_moves(&position);
            if moves.is_empty() {
                break;
            }
            let mv = *choice.get(&moves);
            position = game.play(&position, mv);
            played.push(mv);
        }
        (played, position)
    })
}

/// The positions that [`plays`] reach, finished ones included.
pub fn positions<G: Game>(game: G, max_plies: usize) -> impl Strategy<Value = G::Position> {
    plays(game, max_plies).prop_map(|(_, position)| position)
}

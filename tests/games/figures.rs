//! What the tests of several games have in common.

use spielbaum_core::ability::Index;
use spielbaum_core::{Budget, Game, notation};

/// The perft counts of the start, from depth 1.
pub(crate) fn perfts<G: Game>(game: &G, depths: u32) -> Vec<u64> {
    let count = |depth| spielbaum_tree::perft(game, &game.start(), depth, &Budget::new()).unwrap();
    (1..=depths).map(count).collect()
}

pub(crate) fn position<G: Game>(game: &G, text: &str) -> G::Position {
    notation::parse_position(game, text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The names of the legal moves, sorted.
pub(crate) fn move_names<G: Game>(game: &G, text: &str) -> Vec<String> {
    let position = position(game, text);
    let name = |mv| notation::move_name(game, &position, mv);
    let mut names: Vec<_> = game.legal_moves(&position).into_iter().map(name).collect();
    names.sort();
    names
}

/// Each text is refused as a position, with a message that contains its cause.
pub(crate) fn assert_refused<G: Game>(game: &G, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let message = notation::parse_position(game, text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

/// Each text is refused as a move, with a message that contains its cause.
pub(crate) fn assert_moves_refused<G: Game>(game: &G, text: &str, cases: &[(&str, &str)]) {
    for (mv, cause) in cases {
        let error = notation::parse_move(game, &position(game, text), mv).expect_err(mv);
        assert!(error.to_string().contains(cause), "{mv}: {error}");
    }
}

/// The position in each used slot of a tier, checked to have that slot.
pub(crate) fn slots<G: Game>(game: &G, tier: u64) -> impl Iterator<Item = G::Position> {
    let index = game.index().unwrap();
    (0..index.size(tier)).filter_map(move |slot| {
        let position = index.unrank(tier, slot)?;
        assert_eq!((index.tier(&position), index.rank(&position)), (tier, slot));
        Some(position)
    })
}

/// Those of `count` random boards that can be set up, with any counts of stones and either mover.
pub(crate) fn set_up_boards<G: Game>(
    game: &G,
    [width, height]: [usize; 2],
    count: usize,
) -> Vec<G::Position> {
    let mut rng = spielbaum_prob::Rng::new(0);
    let mut text = || {
        let (filled, share_of_x) = (0.3 + 0.6 * rng.unit(), rng.unit());
        let mut text = String::new();
        for cell in 1..=width * height {
            let stone = if rng.chance(share_of_x) { 'X' } else { 'O' };
            text.push(if rng.chance(filled) { stone } else { '.' });
            text.extend((cell % width == 0).then_some('/'));
        }
        text + [" X", " O"][rng.index(2)]
    };
    let boards: Vec<_> =
        (0..count).filter_map(|_| notation::parse_position(game, &text()).ok()).collect();
    assert!(boards.len() > count / 4);
    boards
}

//! Checks of the maps that leave a game as it is.

use foldhash::HashSet;
use spielbaum_core::Game;
use spielbaum_core::ability::{Stealing, Symmetry};

use super::finding::Check;
use super::selection::{seed_of, some_of};

/// About how many successors are mapped in one position.
const IMAGES: usize = 512;

/// The images of a position, itself first.
pub(super) fn images<G: Game>(game: &G, at: &G::Position) -> Vec<G::Position> {
    match game.symmetry() {
        Some(symmetry) => (0..symmetry.count_at(at)).map(|map| symmetry.apply(at, map)).collect(),
        None => vec![at.clone()],
    }
}

pub(super) fn symmetry<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(symmetry) = game.symmetry() else { return Ok(()) };
    let images = images(game, at);
    require!(images.first() == Some(at), "map 0 is not the identity");
    require!(images.len() <= symmetry.count(), "`count_at` is above `count`");
    let maps: Vec<usize> = (1..images.len()).collect();
    let most = IMAGES.div_ceil(game.legal_moves(at).len().max(1));
    for &map in some_of(&maps, most, seed_of(at)) {
        keeps_the_game(game, at, &|position| symmetry.apply(position, map))
            .map_err(|flaw| format!("map {map} {flaw}"))?;
    }
    let canonical = symmetry.canonical(at);
    require!(images.contains(&canonical), "the canonical form {canonical:?} is not an image");
    for (map, image) in images.iter().enumerate() {
        let other = symmetry.canonical(image);
        require!(
            other == canonical,
            "the canonical form is {canonical:?}, and that of the image under map {map} is {other:?}"
        );
    }
    Ok(())
}

pub(super) fn stealing<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(stealing) = game.stealing() else { return Ok(()) };
    require!(game.properties().is_acyclic(), "the argument needs the promise `acyclic`");
    let swapped = stealing.swap_roles(at);
    require!(game.mover(&swapped) != game.mover(at), "`swap_roles` keeps the player to move");
    require!(stealing.swap_roles(&swapped) == *at, "`swap_roles` twice gives another position");
    keeps_the_game(game, at, &|position| stealing.swap_roles(position))
        .map_err(|flaw| format!("`swap_roles` {flaw}"))
}

fn keeps_the_game<G: Game>(
    game: &G,
    at: &G::Position,
    map: &dyn Fn(&G::Position) -> G::Position,
) -> Check {
    let image = map(at);
    let score = |position| game.ending(position).map(|ending| ending.score(game.mover(position)));
    let (own, other) = (score(at), score(&image));
    require!(
        own == other,
        "gives {image:?}, where the mover's final score is {other:?}, not {own:?}"
    );
    let children =
        |from| game.legal_moves(from).into_iter().map(move |mv| (mv, game.play(from, mv)));
    let expected: HashSet<_> = children(&image).map(|(_, child)| child).collect();
    let mut found = HashSet::default();
    for (mv, child) in children(at) {
        let mapped = map(&child);
        require!(expected.contains(&mapped), "gives {image:?}, which has no move like {mv:?}");
        require!(
            (game.mover(&child) == game.mover(at)) == (game.mover(&mapped) == game.mover(&image)),
            "gives {image:?}, where the move like {mv:?} leaves the turn with the other player"
        );
        found.insert(mapped);
    }
    require!(found.len() == expected.len(), "gives {image:?}, which has more moves");
    Ok(())
}

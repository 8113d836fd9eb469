//! Checks of a rule against repetition.

use std::fmt::Debug;

use foldhash::{HashMap, HashSet};
use spielbaum_core::ability::{Layout, Repetition};
use spielbaum_core::{Game, Player, Score};

use super::finding::Check;
use super::survey::Truth;

/// The least image of a position's layout, its state, and its mover's index.
type Key = (Layout, u16, usize);

/// For each successor: its key, whether it may repeat, and the first player's score if it ends.
type Future = Vec<(Key, bool, Option<Score>)>;

/// For each key, the first position that had it and what follows from there.
pub(super) struct Futures<P>(HashMap<Key, (P, Future)>);

impl<P: Clone + Debug> Futures<P> {
    pub(super) fn new() -> Self {
        Self(HashMap::default())
    }

    pub(super) fn check<G: Game<Position = P>>(&mut self, game: &G, at: &P) -> Check {
        let Some(rule) = game.repetition().filter(|_| game.ending(at).is_none()) else {
            return Ok(());
        };
        require!(game.properties().is_acyclic(), "the game does not promise to be acyclic");
        maps(rule, rule.layout(at))?;
        rules(game, rule, at)?;
        let key = |position: &P| {
            let images = (0..rule.maps()).map(|map| rule.image(rule.layout(position), map));
            (images.min().unwrap_or_default(), rule.state(position), game.mover(position).index())
        };
        let mut own = Future::new();
        rule.successors(at, |(mv, child)| {
            let score = game.ending(&child).map(|ending| ending.score(Player::First));
            own.push((key(&child), rule.may_repeat(at, mv), score));
        });
        own.sort_unstable();
        let (other, known) = self.0.entry(key(at)).or_insert_with(|| (at.clone(), own.clone()));
        require!(
            own == *known,
            "the successors differ from those of {other:?}, which has the same mover, the same \
             state, and this layout or an image of it"
        );
        Ok(())
    }
}

fn maps<P, M>(rule: &impl Repetition<P, M>, layout: Layout) -> Check {
    require!(rule.maps() > 0 && rule.image(layout, 0) == layout, "map 0 is not the identity");
    let lowest = layout.map(|set| set & set.wrapping_neg());
    for map in 1..rule.maps() {
        let image = rule.image(layout, map);
        let [part, rest] =
            [lowest, [0, 1].map(|set| layout[set] ^ lowest[set])].map(|bits| rule.image(bits, map));
        require!(
            image.map(u64::count_ones) == layout.map(u64::count_ones)
                && image == [0, 1].map(|set| part[set] | rest[set]),
            "map {map} does not just permute the bits of each set"
        );
        let is_undone = (0..rule.maps()).any(|back| rule.image(image, back) == layout);
        require!(is_undone, "no map undoes map {map}");
    }
    Ok(())
}

/// The earlier layouts and the present one.
fn barred<P, M>(rule: &impl Repetition<P, M>, at: &P) -> HashSet<Layout> {
    let mut layouts = HashSet::from_iter([rule.layout(at)]);
    rule.earlier(at, |layout| _ = layouts.insert(layout));
    layouts
}

/// The successors that the history does not bar.
fn allowed<P, M: Copy>(rule: &impl Repetition<P, M>, at: &P) -> Vec<(M, P)> {
    let (barred, mut allowed) = (barred(rule, at), Vec::new());
    rule.successors(at, |(mv, child)| {
        if rule.may_repeat(at, mv) || !barred.contains(&rule.layout(&child)) {
            allowed.push((mv, child));
        }
    });
    allowed
}

/// Compares the rules as the ability gives them with the game's own.
fn rules<G: Game>(
    game: &G,
    rule: &impl Repetition<G::Position, G::Move>,
    at: &G::Position,
) -> Check {
    let (legal, allowed, before) = (game.legal_moves(at), allowed(rule, at), barred(rule, at));
    let moves = Vec::from_iter(allowed.iter().map(|&(mv, _)| mv));
    require!(
        legal.len() == moves.len() && legal.iter().all(|mv| moves.contains(mv)),
        "the legal moves are {legal:?}, and the successors that the history allows {moves:?}"
    );
    let present = |position| (rule.layout(position), rule.state(position), game.mover(position));
    let played = Vec::from_iter(moves.iter().map(|&mv| game.play(at, mv)));
    for ((mv, fresh), child) in allowed.iter().zip(&played) {
        require!(present(fresh) == present(child), "the successor by {mv:?} is not what it plays");
        require!(barred(rule, fresh).len() == 1, "the successor by {mv:?} has a history");
        let mut expected = before.clone();
        expected.insert(rule.layout(child));
        require!(barred(rule, child) == expected, "the earlier layouts after {mv:?} are wrong");
        let lowest = game.properties().scores().lower();
        let is_stuck = game.ending(fresh).is_none() && self::allowed(rule, child).is_empty();
        let score = |position| game.ending(position).map(|end| end.score(game.mover(child)));
        require!(
            score(child) == if is_stuck { Some(lowest) } else { score(fresh) },
            "after {mv:?} the history decides the ending, other than by leaving the mover with no \
             move and the score {lowest}"
        );
    }
    Ok(())
}

/// `after` gives the value of a move for its mover, by its place among the legal moves.
pub(super) fn guarantees<G: Game>(
    game: &G,
    at: &G::Position,
    after: &dyn Fn(usize) -> Truth,
) -> Check {
    let Some(rule) = game.repetition() else { return Ok(()) };
    let (legal, before, mover) = (game.legal_moves(at), barred(rule, at), game.mover(at));
    for (mv, child) in allowed(rule, at).iter().filter(|(_, child)| game.ending(child).is_none()) {
        let (Some(sure), Some(place)) =
            (rule.guarantee(child, mover), legal.iter().position(|other| other == mv))
        else {
            continue;
        };
        let is_in_the_way = |layout: &Layout| {
            *layout != rule.layout(child) && (0..2).all(|set| sure.lasting[set] & !layout[set] == 0)
        };
        let truth = after(place);
        require!(
            before.iter().any(is_in_the_way) || sure.score <= truth.scores.upper(),
            "the mover scores {truth} by {mv:?}, and is guaranteed {}",
            sure.score
        );
    }
    Ok(())
}

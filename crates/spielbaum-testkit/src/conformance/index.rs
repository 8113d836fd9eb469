//! Checks of tiers, slots and un-moves.

use foldhash::HashSet;
use spielbaum_core::Game;
use spielbaum_core::ability::{Index, Unmoves};
use spielbaum_core::erased::if_offered;

use super::finding::Check;
use super::selection::{seed_of, some_of};
use super::symmetry::images;
use super::{rules, slot_moves};

/// How many tiers are followed in looking for a way back to one.
const FOLLOWED_TIERS: usize = 200;

/// What is known of an index from earlier positions.
#[derive(Default)]
pub(super) struct Tiers {
    /// The tiers that have passed the checks of a whole tier.
    sound: HashSet<u64>,
    images_share_slots: Option<bool>,
}

impl Tiers {
    pub(super) fn check<G: Game>(&mut self, game: &G, at: &G::Position) -> Check {
        let Some(index) = game.index() else { return Ok(()) };
        let tier = index.tier(at);
        let size = index.size(tier);
        if size == u64::MAX {
            return Ok(());
        }
        moves_keep_to_tiers(game, index, at)?;
        let moves = index.slot_moves(tier);
        if !self.sound.contains(&tier) {
            require!(!is_reentered(index, tier), "`next_tiers` leads from tier {tier} back to it");
            if_offered(moves.as_ref(), |moves| slot_moves::check_sweep(game, index, moves, tier))
                .transpose()?;
            self.sound.insert(tier);
        }

        let slot = index.rank(at);
        require!(slot < size, "the slot is {slot}, and tier {tier} has only {size}");
        let (images, found) = (images(game, at), index.unrank(tier, slot));
        require!(
            found.as_ref().is_some_and(|found| images.contains(found)),
            "the position has slot {slot} of tier {tier}, which `unrank` reads as {found:?}"
        );
        for image in images.iter().filter(|&image| image != at) {
            let shares = index.tier(image) == tier && index.rank(image) == slot;
            require!(
                *self.images_share_slots.get_or_insert(shares) == shares,
                "some images share a slot and some do not, as {image:?} shows"
            );
        }

        let slots @ [_, slot] = [slot, seed_of(at) as u64 % size];
        for slot in slots {
            if_offered(moves.as_ref(), |moves| slot_moves::check(game, index, moves, tier, slot))
                .transpose()?;
        }
        let Some(other) = index.unrank(tier, slot) else { return Ok(()) };
        let own = (index.tier(&other), index.rank(&other));
        require!(
            own == (tier, slot),
            "slot {slot} of tier {tier} holds {other:?}, whose tier and slot are {own:?}"
        );
        rules::contract(game, &other)
            .and_then(|()| moves_keep_to_tiers(game, index, &other))
            .map_err(|flaw| format!("slot {slot} of tier {tier} holds {other:?}, where {flaw}"))
    }
}

fn moves_keep_to_tiers<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    at: &G::Position,
) -> Check {
    let (tier, mut next) = (index.tier(at), Vec::new());
    index.next_tiers(tier, |tier| next.push(tier));
    let has_inner_moves = index.has_inner_moves(tier);
    for mv in game.legal_moves(at) {
        let to = index.tier(&game.play(at, mv));
        if to == tier {
            require!(has_inner_moves, "{mv:?} stays in tier {tier}, against `has_inner_moves`");
        } else {
            require!(next.contains(&to), "{mv:?} leads to tier {to}, which `next_tiers` omits");
        }
    }
    Ok(())
}

fn is_reentered<P>(index: &impl Index<P>, tier: u64) -> bool {
    let (mut reached, mut seen) = (vec![tier], HashSet::default());
    for next in 0..FOLLOWED_TIERS {
        let Some(&from) = reached.get(next) else { break };
        index.next_tiers(from, |to| {
            if seen.insert(to) {
                reached.push(to);
            }
        });
    }
    seen.contains(&tier)
}

pub(super) fn unmoves<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(unmoves) = game.unmoves() else { return Ok(()) };
    let Some(index) = game.index() else { return Err("un-moves need an index".to_owned()) };
    let tier = index.tier(at);
    if index.size(tier) == u64::MAX {
        return Ok(());
    }
    let parents = |position: &G::Position| {
        let mut parents = Vec::new();
        unmoves.parents(position, |parent| parents.push(parent));
        parents
    };
    for &mv in some_of(&game.legal_moves(at), 32, seed_of(at)) {
        let child = game.play(at, mv);
        require!(
            index.tier(&child) != tier || parents(&child).contains(at),
            "{mv:?} leads to {child:?}, whose parents leave this position out"
        );
    }
    for parent in some_of(&parents(at), 32, seed_of(at)) {
        require!(index.tier(parent) == tier, "the parent {parent:?} is in another tier");
        let moves = game.legal_moves(parent);
        require!(
            moves.is_empty() || moves.into_iter().any(|mv| game.play(parent, mv) == *at),
            "no move leads here from the parent {parent:?}"
        );
    }
    Ok(())
}

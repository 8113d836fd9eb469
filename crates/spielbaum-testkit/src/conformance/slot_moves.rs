//! Checks of the moves that an index makes on slots.

use foldhash::HashSet;
use spielbaum_core::Game;
use spielbaum_core::ability::{Aliases, Grade, Grades, Index, SlotMoves, Survey, Sweep, Unmoves};

use super::finding::Check;
use super::selection::{seed_of, some_of};
use super::symmetry::images;

/// The most slots of a tier that is swept whole.
const SWEPT_WHOLE: u64 = 1 << 10;
/// And of one that is swept at all. A single call on a larger one may do much work.
const SWEPT_IN_PART: u64 = 1 << 24;

/// Compares the moves on one slot with those of the position that it holds.
pub(super) fn check<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    moves: &impl SlotMoves,
    tier: u64,
    slot: u64,
) -> Check {
    let (mut exits, owner) = (Vec::new(), index.unrank(tier, slot));
    let survey = moves.survey(slot, |tier, slot| exits.push((tier, slot)));
    let fits = survey == Survey::Unknown || (survey == Survey::Unused) == owner.is_none();
    require!(fits, "slot {slot} of tier {tier} holds {owner:?}, and its survey is {survey:?}");
    let glance = moves.glance(slot - slot % 64);
    let [unused, enclosed] =
        [glance.unused(), glance.enclosed()].map(|set| set >> (slot % 64) & 1 == 1);
    let fits = if owner.is_some() { !unused } else { !enclosed };
    require!(fits, "slot {slot} of tier {tier} holds {owner:?}, against `SlotMoves::glance`");
    let Some(owner) = owner else { return Ok(()) };

    let place = |position: &G::Position| (index.tier(position), index.rank(position));
    if let Some(claim) = moves.placements(slot) {
        let mut counts = [0; 2];
        for image in HashSet::<_>::from_iter(images(game, &owner)) {
            let is_counted = place(&image) == (tier, slot) && index.is_counted(&image);
            counts[game.mover(&image).index()] += u64::from(is_counted);
        }
        require!(
            claim == counts,
            "`SlotMoves::placements` says {claim:?} of {owner:?}, whose images count {counts:?}"
        );
    }
    let used = |places: Vec<(u64, u64)>| -> HashSet<_> {
        places.into_iter().filter(|&place| is_used(index, place)).collect()
    };
    let children: Vec<_> =
        game.legal_moves(&owner).into_iter().map(|mv| game.play(&owner, mv)).collect();
    let exits = used(exits);
    let passes = children.iter().all(|child| game.mover(child) != game.mover(&owner));
    require!(passes, "a move from {owner:?} keeps the turn, in a tier with `SlotMoves`");
    let (inner, outer): (HashSet<_>, HashSet<_>) =
        children.iter().map(place).partition(|&(next, _)| next == tier);
    require!(
        survey != Survey::Stays || !inner.is_empty() && exits == outer,
        "`SlotMoves::survey` does not match the moves of {owner:?}"
    );
    require!(
        survey != Survey::Leaves || inner.is_empty() && !outer.is_empty() && exits == outer,
        "`SlotMoves::survey` does not match the moves of {owner:?}, which it says all leave the tier"
    );
    require!(
        !enclosed || !inner.is_empty() && outer.is_empty(),
        "`SlotMoves::glance` does not match the moves of {owner:?}"
    );
    if !children.is_empty() {
        let mut found = Vec::new();
        moves.all_children(slot, |child| {
            found.push((tier, child));
            true
        });
        require!(
            used(found) == inner,
            "`SlotMoves::all_children` does not match the moves of {owner:?}"
        );
    }
    sets_of_slots(game, index, moves, tier, slot)?;
    let parents_of = |slot| {
        let mut parents = Vec::new();
        moves.parents(slot, |parent| parents.push((tier, parent)));
        used(parents)
    };
    if let Some(aliases) = moves.aliases() {
        let alias = aliases.alias(slot);
        let is_used = |slot| is_used(index, (tier, slot));
        require!(
            is_used(alias) && aliases.alias(alias) == slot,
            "the alias of {owner:?} is {alias}, which is unused or has another alias"
        );
        let (mut parents, mut found) = (Vec::new(), Vec::new());
        aliases.aliases_of_parents(slot, |alias| parents.push(alias));
        require!(
            parents.iter().all(|&alias| is_used(alias))
                && parents_of(slot) == parents.iter().map(|&a| (tier, aliases.alias(a))).collect(),
            "`Aliases::aliases_of_parents` differs from `parents` for {owner:?}"
        );
        if !children.is_empty() {
            aliases.all_children_of_alias(alias, |child| {
                found.push((tier, child));
                true
            });
        }
        require!(
            used(found) == inner,
            "`Aliases::all_children_of_alias` does not match the moves of {owner:?}"
        );
    }
    if let Some(unmoves) = game.unmoves() {
        let mut parents = Vec::new();
        unmoves.parents(&owner, |parent| parents.push(place(&parent)));
        require!(
            parents_of(slot) == used(parents),
            "`SlotMoves::parents` does not match the un-moves of {owner:?}"
        );
    } else {
        for child in some_of(&children, 8, seed_of(&owner)) {
            let (next, child_slot) = place(child);
            require!(
                next != tier || parents_of(child_slot).contains(&(tier, slot)),
                "`SlotMoves::parents` of {child:?} leaves out {owner:?}"
            );
        }
    }
    Ok(())
}

/// Compares the moves on a set of the neighbours of `slot` with those on each of its members.
fn sets_of_slots<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    moves: &impl SlotMoves,
    tier: u64,
    slot: u64,
) -> Check {
    let (first, size) = (slot - slot % 64, index.size(tier));
    let owner = |slot| (slot < size).then(|| index.unrank(tier, slot)).flatten();
    let members = |first: u64, set: u64| {
        (0..64).filter(move |bit| set >> bit & 1 == 1).map(move |bit| first + bit)
    };
    let goes_on = |&slot: &u64| owner(slot).is_some_and(|owner| game.ending(&owner).is_none());
    let chosen = (1..4).map(|salt| first + seed_of(&(slot, salt)) as u64 % 64).chain([slot]);
    let set = chosen.filter(goes_on).fold(0, |set, slot| set | 1 << (slot - first));

    let (mut together, mut apart) = (HashSet::default(), HashSet::default());
    moves.parents_of_set(first, set, |first, set| together.extend(members(first, set)));
    members(first, set).for_each(|slot| moves.parents(slot, |parent| apart.extend([parent])));
    require!(
        together.symmetric_difference(&apart).all(|&slot| owner(slot).is_none()),
        "`SlotMoves::parents_of_set` differs from `parents` around slot {slot} of tier {tier}"
    );

    let (mut together, mut apart) = (HashSet::default(), HashSet::default());
    moves.children_of_set(first, set, |to, part| {
        together.extend(members(0, part).map(|bit| (first + bit, to.wrapping_add(bit))));
    });
    for slot in members(first, set) {
        moves.all_children(slot, |child| {
            apart.insert((slot, child));
            true
        });
    }
    require!(
        together.symmetric_difference(&apart).all(|&(_, child)| owner(child).is_none()),
        "`SlotMoves::children_of_set` differs from `all_children` around slot {slot} of tier {tier}"
    );

    let (asked, mut exits) =
        ((set | 1 << (slot - first)) & !moves.glance(first).unused(), Vec::new());
    let surveyed = moves.survey_set(first, asked, |bit, tier, slot| exits.push((bit, tier, slot)));
    for bit in members(0, surveyed) {
        let own =
            exits.iter().filter(|exit| exit.0 as u64 == bit).map(|&(_, tier, slot)| (tier, slot));
        let found = HashSet::from_iter(own.filter(|&place| is_used(index, place)));
        let children = owner(first + bit).map_or(Vec::new(), |at| places_after(game, index, &at));
        let (inner, outer): (HashSet<_>, _) = children.into_iter().partition(|to| to.0 == tier);
        require!(
            asked >> bit & 1 == 1 && !inner.is_empty() && found == outer,
            "`SlotMoves::survey_set` does not match the moves of slot {} of tier {tier}",
            first + bit
        );
    }

    // One child at a time is left out, and then none.
    let mut children = Vec::new();
    for slot in members(first, set) {
        moves.all_children(slot, |child| {
            children.extend(owner(child).map(|_| child));
            true
        });
    }
    for &left_out in some_of(&children, 8, seed_of(&slot)).chain(&[u64::MAX]) {
        let among = |first| if first == left_out & !63 { !(1 << (left_out % 64)) } else { !0 };
        let apart = members(first, set).filter(|&slot| moves.all_children(slot, |c| c != left_out));
        require!(
            members(first, moves.with_all_children(first, set, among)).eq(apart),
            "`SlotMoves::with_all_children` differs from `all_children` around slot {slot} of tier \
             {tier}"
        );
    }
    Ok(())
}

/// Sweeps a small tier, or the first part of a large one that yields anything, with made-up grades.
pub(super) fn check_sweep<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    moves: &impl SlotMoves,
    tier: u64,
) -> Check {
    let (size, mut tiers) = (index.size(tier), HashSet::from_iter([tier]));
    if size > SWEPT_IN_PART {
        return Ok(());
    }
    index.next_tiers(tier, |next| _ = tiers.insert(next));
    let grade = |(tier, slot): (u64, u64)| {
        ((slot ^ tier.rotate_left(7)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as Grade
    };
    let graded = |tier| {
        move |slot| if is_used(index, (tier, slot)) { grade((tier, slot)) } else { Grades::NONE }
    };
    let graded = Vec::from_iter(tiers.into_iter().map(|tier| (tier, graded(tier))));
    let mut sweep = Sweep::new(tier, graded.iter().map(|(tier, of)| (*tier, Grades::from_fn(of))));
    let start = if size <= SWEPT_WHOLE { 0 } else { (seed_of(&tier) as u64 % size) & !63 };
    for first in (start..size).step_by(64) {
        moves.sweep(first..size.min(first + 64), &mut sweep);
        if size > SWEPT_WHOLE && !sweep.reports().is_empty() {
            break;
        }
    }

    let mut seen = HashSet::default();
    for &(slot, ..) in sweep.reports() {
        require!(
            slot < size && seen.insert(slot),
            "a sweep of tier {tier} is wrong to report slot {slot}"
        );
    }
    let is_missed = |slot| !seen.contains(&slot) && is_used(index, (tier, slot));
    require!(
        size > SWEPT_WHOLE || !(0..size).any(is_missed),
        "a sweep of tier {tier} leaves a slot out"
    );
    for &(slot, survey, worst) in some_of(sweep.reports(), 64, seed_of(&tier)) {
        let owner = index.unrank(tier, slot);
        let children = owner.as_ref().map_or(Vec::new(), |owner| places_after(game, index, owner));
        let due =
            if children.iter().any(|to| to.0 == tier) { Survey::Stays } else { Survey::Leaves };
        require!(
            survey == Survey::Unknown
                || survey == due && children.into_iter().map(grade).min() == Some(worst),
            "`SlotMoves::sweep` does not match the moves of {owner:?} in slot {slot} of tier {tier}"
        );
    }
    Ok(())
}

fn is_used<P>(index: &impl Index<P>, (tier, slot): (u64, u64)) -> bool {
    slot < index.size(tier) && index.unrank(tier, slot).is_some()
}

/// The tier and the slot of each child.
fn places_after<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    at: &G::Position,
) -> Vec<(u64, u64)> {
    let children = game.legal_moves(at).into_iter().map(|mv| game.play(at, mv));
    children.map(|child| (index.tier(&child), index.rank(&child))).collect()
}

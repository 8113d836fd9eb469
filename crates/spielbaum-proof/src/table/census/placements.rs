//! The census of all placements in a tier, however they might arise.

use std::ops::Range;

use spielbaum_core::ability::{Index, SlotMoves};
use spielbaum_core::{Game, Player, dispatch};

use super::counts::Tally;
use crate::table::slots::{ByIndex, Slots, images, place};
use crate::table::tier::Tier;

/// Adds some slots of a tier to the tally of their mover.
type Count<'c> = Box<dyn Fn(&Tier, Range<u64>, &mut [Tally; 2]) + Sync + 'c>;

pub(in crate::table) trait CountPlacements {
    /// The loop for the tier with this number.
    fn placements_of(&self, number: u64) -> Count<'_>;
}

impl<G: Game, I: Index<G::Position>> CountPlacements for ByIndex<'_, G, I> {
    fn placements_of(&self, number: u64) -> Count<'_> {
        let (game, index, slot_moves) = (self.game, self.index, self.index.slot_moves(number));
        Box::new(move |tier, slots, tallies| {
            dispatch::run(
                #[inline(always)]
                || {
                    let entries = tier.entries();
                    for slot in slots.filter(|&slot| entries.get(slot).is_some()) {
                        let known = slot_moves.as_ref().and_then(|moves| moves.placements(slot));
                        let (plain, canonical) = if let Some(plain) = known {
                            (plain, first_mover(plain))
                        } else if let Some(position) = index.unrank(number, slot) {
                            weigh(game, index, &position)
                        } else {
                            continue;
                        };
                        let code = entries.code(slot);
                        tallies[0][code][0] += plain[0];
                        tallies[1][code][0] += plain[1];
                        canonical.inspect(|mover| tallies[mover.index()][code][1] += 1);
                    }
                },
            );
        })
    }
}

/// A list of positions has no tiers, and so no placements.
impl CountPlacements for Slots<'_> {
    fn placements_of(&self, _: u64) -> Count<'_> {
        Box::new(|_, _, _| {})
    }
}

/// The placements that the slot of `owner` stands for, by mover, and the mover under whom their
/// class is counted if that happens at this slot.
#[inline(always)]
fn weigh<G: Game>(
    game: &G,
    index: &impl Index<G::Position>,
    owner: &G::Position,
) -> ([u64; 2], Option<Player>) {
    let (mut counted, mut fixing, mut other) = ([0_u32; 2], 0, None);
    for image in images(game, owner) {
        counted[game.mover(&image).index()] += u32::from(index.is_counted(&image));
        if image == *owner {
            fixing += 1;
        } else if other.is_none() {
            other = Some(image);
        }
    }
    let own = place(index, owner);
    if place(index, other.as_ref().unwrap_or(owner)) == own {
        // Each image turns up as often as the owner itself does.
        let plain = counted.map(|count| u64::from(if fixing > 1 { count / fixing } else { count }));
        return (plain, first_mover(plain));
    }
    let mut plain = [0; 2];
    plain[game.mover(owner).index()] = u64::from(index.is_counted(owner));
    let rivals =
        images(game, owner).filter(|image| index.is_counted(image)).map(|i| place(index, &i));
    let least = rivals.filter(|&(tier, _)| tier == index.tier(owner)).min();
    (plain, (least == Some(own)).then(|| game.mover(owner)))
}

/// The first of the players who move in some of these placements.
#[inline(always)]
fn first_mover(placements: [u64; 2]) -> Option<Player> {
    [Player::First, Player::Second].into_iter().find(|mover| placements[mover.index()] > 0)
}

//! Testing what a process offers beside its rules.

use foldhash::{HashMap, HashSet};
use num_traits::ToPrimitive;
use spielbaum_core::ability::{Ability, Encoding, Index, Symmetry};
use spielbaum_core::process::{Notation, Process, StepOf, Turns};
use spielbaum_prob::Rng;

use super::pattern::Pattern;
use super::{is_between, step_of};
use crate::conformance::fault::Subject;
use crate::conformance::finding::{Check, Flaw, guard};
use crate::conformance::selection::seed_of;

/// The steps that unfolding whole turns may take for each state that is tested.
const STEPS_FOR_A_STATE: i64 = 16;

/// A turn that is deeper is not unfolded, since that takes recursion.
const MAX_DEPTH: usize = 200;

/// The slots of each tier that are tested, whether or not play reaches them.
const SLOTS: usize = 8;

/// Tests the abilities of a process, one state after another.
pub(super) struct Abilities<'p, P: Process> {
    process: &'p P,
    pattern: Option<Pattern<P>>,
    sampled_tiers: HashSet<u64>,
    /// The steps that may still go into unfolding whole turns. It can be overdrawn.
    credit: i64,
}

impl<'p, P: Process> Abilities<'p, P> {
    pub(super) fn new(process: &'p P) -> Result<Self, Flaw> {
        let pattern = guard(Subject::Turns, &mut || {
            let explore = |turns| Some(Pattern::explore(process, turns, Turns::pattern(turns)?));
            process.turns().and_then(explore).transpose()
        })?;
        Ok(Self { process, pattern, sampled_tiers: HashSet::default(), credit: 0 })
    }

    /// Tests `state`, which has this `step`. `first` began its turn, unless the start lies inside it.
    pub(super) fn check(
        &mut self,
        first: Option<&P::State>,
        state: &P::State,
        step: &StepOf<P>,
    ) -> Result<(), Flaw> {
        let process = self.process;
        self.credit += STEPS_FOR_A_STATE;
        let is_stored = guard(Subject::Turns, &mut || {
            if let (Some(turns), Some(pattern), Some(first)) =
                (process.turns(), &self.pattern, first)
            {
                pattern.check(process, turns, [first, state], step)?;
            }
            Ok(is_between(process, state))
        })?;
        if let Some(notation) = process.notation() {
            guard(Subject::Ability(Ability::Notation), &mut || {
                written(process, notation, state, step)
            })?;
        }
        if let Some(first) = first {
            let order =
                process.index().map_or(Subject::Tiers, |_| Subject::Ability(Ability::Index));
            let mut ends = step.successors().filter(|next| is_between(process, next));
            guard(order, &mut || ends.try_for_each(|next| follows(process, first, next)))?;
        }
        if !is_stored {
            return Ok(());
        }
        if let Some(symmetry) = process.symmetry() {
            guard(Subject::Ability(Ability::Symmetry), &mut || self.images(symmetry, state))?;
        }
        if let Some(index) = process.index() {
            guard(Subject::Ability(Ability::Index), &mut || {
                has_slot(process, index, state).and_then(|()| self.tier(index, index.tier(state)))
            })?;
        }
        if let Some(encoding) = process.encoding() {
            guard(Subject::Ability(Ability::Encoding), &mut || encoded(process, encoding, state))?;
        }
        Ok(())
    }

    fn images(&mut self, symmetry: &impl Symmetry<P::State>, state: &P::State) -> Check {
        let process = self.process;
        let images =
            Vec::from_iter((0..symmetry.count_at(state)).map(|m| symmetry.apply(state, m)));
        let canonical = symmetry.canonical(state);
        require!(images.first() == Some(state), "map 0 is not the identity");
        require!(images.contains(&canonical), "its canonical form {canonical:?} is no image of it");
        let print = if self.credit > 0 { self.fingerprint(state, &mut |_| Ok(()))? } else { None };
        for (map, image) in images.iter().enumerate().skip(1) {
            require!(is_between(process, image), "its image {image:?} lies inside a turn");
            require!(
                symmetry.canonical(image) == canonical,
                "its image {image:?} has another canonical form"
            );
            require!(
                process.index().is_some() || process.tier_of(image) == process.tier_of(state),
                "its image {image:?} is in another tier"
            );
            if let Some(print) = print
                && let Some(other) = self.fingerprint(image, &mut |_| Ok(()))?
            {
                let is_alike = (print - other).abs() <= 1e-9 * (1.0 + print.abs());
                require!(
                    is_alike,
                    "map {map} takes it to {image:?}, whose turn differs. If the map swaps the players, \
                     `seat_of` must say so"
                );
            }
        }
        Ok(())
    }

    /// Tests some slots of a tier that is met for the first time.
    fn tier(&mut self, index: &impl Index<P::State>, tier: u64) -> Check {
        let (process, size) = (self.process, index.size(tier));
        if size == 0 || size == u64::MAX || self.credit <= 0 || !self.sampled_tiers.insert(tier) {
            return Ok(());
        }
        let mut rng = Rng::new(tier);
        for slot in (2..SLOTS).map(|_| rng.below(size)).chain([0, size - 1]) {
            let Some(state) = index.unrank(tier, slot) else { continue };
            let place =
                is_between(process, &state).then(|| (index.tier(&state), index.rank(&state)));
            require!(
                place == Some((tier, slot)),
                "slot {slot} of {} holds {state:?}, which does not belong there",
                index.tier_name(tier)
            );
            self.fingerprint(&state, &mut |next| {
                follows(process, &state, next).and_then(|()| has_slot(process, index, next))
            })?;
        }
        Ok(())
    }

    /// A number that is the same for turns that are images of each other, and hardly ever for others,
    /// or `None` if the turn is too deep. It calls `at_end` with the states that follow the turn.
    fn fingerprint(
        &mut self,
        state: &P::State,
        at_end: &mut dyn FnMut(&P::State) -> Check,
    ) -> Result<Option<f64>, String> {
        let (process, seat) = (self.process, self.process.seat_of(state));
        let mut turn = Fingerprint { process, seat, at_end, known: HashMap::default() };
        let print = turn.of(state, 0)?;
        self.credit -= 1 + turn.known.len() as i64;
        Ok(Some(print).filter(|print| !print.is_nan()))
    }
}

/// Values a turn with an arbitrary worth for each state that follows it.
struct Fingerprint<'a, P: Process> {
    process: &'a P,
    seat: usize,
    at_end: &'a mut dyn FnMut(&P::State) -> Check,
    known: HashMap<P::State, f64>,
}

impl<P: Process> Fingerprint<'_, P> {
    fn of(&mut self, state: &P::State, depth: usize) -> Result<f64, String> {
        let process = self.process;
        if depth > 0 && is_between(process, state) {
            (self.at_end)(state)?;
            let canonical = process.symmetry().map(|symmetry| symmetry.canonical(state));
            let worth = Rng::new(seed_of(canonical.as_ref().unwrap_or(state)) as u64).unit();
            return Ok(if process.seat_of(state) == self.seat { worth } else { -worth });
        } else if depth == MAX_DEPTH {
            return Ok(f64::NAN);
        } else if let Some(&print) = self.known.get(state) {
            return Ok(print);
        }
        self.known.insert(state.clone(), f64::NAN);
        let step = step_of(process, state)?;
        let mut means = Vec::new();
        for choice in step.choices() {
            let (mut sum, mut total) = (0.0, 0.0);
            for outcome in choice.outcomes() {
                let earned = outcome.rewards().iter().enumerate().map(|(seat, reward)| {
                    let reward = reward.to_f64().unwrap_or(0.0).asinh();
                    if seat == self.seat { reward } else { -0.7 * reward }
                });
                sum += outcome.float_weight()
                    * (earned.sum::<f64>() + self.of(outcome.next(), depth + 1)?);
                total += outcome.float_weight();
            }
            means.push(sum / total);
        }
        // Unlike the best choice, this depends on all of them and on who chooses, but not on their order.
        let shift = if step.chooser() == Some(self.seat) { 1.0 } else { 2.0 };
        let print = match means[..] {
            [only] => only,
            _ => means.iter().map(|mean| (mean + shift).sin()).sum(),
        };
        self.known.insert(state.clone(), print);
        Ok(print)
    }
}

/// Tests that the turn of `first` may lead to the tier of `next`.
fn follows<P: Process>(process: &P, first: &P::State, next: &P::State) -> Check {
    let Some(index) = process.index() else {
        let (from, to) = (process.tier_of(first), process.tier_of(next));
        require!(from <= to, "the tier falls from {from} at {first:?} to {to} at {next:?}");
        return Ok(());
    };
    let (from, to) = (index.tier(first), index.tier(next));
    let mut is_named = from == to;
    index.next_tiers(from, |tier| is_named |= tier == to);
    require!(
        is_named,
        "{first:?} leads to {next:?}, but the next tiers of {} lack {}",
        index.tier_name(from),
        index.tier_name(to)
    );
    Ok(())
}

fn has_slot<P: Process>(process: &P, index: &impl Index<P::State>, state: &P::State) -> Check {
    let (tier, size) = (index.tier(state), index.size(index.tier(state)));
    if size == u64::MAX {
        return Ok(());
    }
    let slot = index.rank(state);
    require!(slot < size, "{state:?} has slot {slot} in a tier of {size}");
    let owner = index.unrank(tier, slot);
    let is_image = |owner: &P::State| {
        owner == state
            || process.symmetry().is_some_and(|s| s.canonical(owner) == s.canonical(state))
    };
    require!(owner.as_ref().is_some_and(is_image), "the slot of {state:?} holds {owner:?}");
    Ok(())
}

fn encoded<P: Process>(process: &P, encoding: &impl Encoding<P::State>, state: &P::State) -> Check {
    let bytes_of = |state: &P::State| {
        let mut bytes = Vec::new();
        encoding.encode(state, &mut bytes);
        bytes
    };
    let mut bytes = bytes_of(state);
    let decoded = encoding.decode(&bytes);
    require!(decoded.as_ref() == Some(state), "its bytes {bytes:?} decode as {decoded:?}");
    let mut rng = Rng::new(seed_of(&bytes) as u64);
    let place = rng.index(bytes.len() + 1);
    match bytes.get_mut(place) {
        Some(byte) => *byte ^= 1 << rng.below(8),
        None if rng.chance(0.5) => bytes.push(0),
        None => drop(bytes.pop()),
    }
    if let Some(other) = encoding.decode(&bytes) {
        require!(
            bytes_of(&other) == bytes,
            "the bytes {bytes:?} decode as {other:?}, which has others"
        );
        step_of(process, &other)?;
    }
    Ok(())
}

fn written<P: Process>(
    process: &P,
    notation: &impl Notation<P::State, P::Choice, P::Label>,
    state: &P::State,
    step: &StepOf<P>,
) -> Check {
    require!(!notation.draw(state).ends_with('\n'), "its picture ends with a line break");
    let mut names = HashMap::default();
    for choice in step.choices() {
        choice.outcomes().for_each(|outcome| drop(notation.outcome_name(state, outcome.label())));
        let Some(choice) = choice.name() else { continue };
        let name = notation.choice_name(state, choice);
        let other = names.insert(name.to_lowercase(), choice).unwrap_or(choice);
        require!(other == choice, "the choices {other:?} and {choice:?} are both called `{name}`");
    }
    let Some(text) = notation.write_state(state) else { return Ok(()) };
    let read = notation.read_state(&text);
    require!(read.as_ref() == Ok(state), "it is written `{text}`, which reads as {read:?}");
    let mut shorter = Vec::from_iter(text.chars());
    if !shorter.is_empty() {
        shorter.remove(Rng::new(seed_of(&text) as u64).index(shorter.len()));
    }
    notation
        .read_state(&String::from_iter(shorter))
        .map_or(Ok(()), |other| step_of(process, &other).map(drop))
}

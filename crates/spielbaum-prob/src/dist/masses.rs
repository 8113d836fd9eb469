//! Lists of outcomes with their masses: the checks and the normal form behind every constructor.

use crate::{Error, Number};

/// How far from 1 a total of floats may be.
const TOLERANCE: f64 = 1e-9;

/// Closer to 1 than this, floats are kept as they are, so that they survive saving and loading.
const ROUNDING: f64 = 1e-13;

pub(crate) fn checked<T, P: Number>(
    entries: impl IntoIterator<Item = (T, P)>,
) -> Result<Vec<(T, P)>, Error> {
    let check = |(index, (outcome, mass)): (usize, (T, P))| {
        if !mass.is_finite() {
            Err(Error::NotFinite { index, weight: mass.to_string() })
        } else if mass < P::zero() {
            Err(Error::Negative { index, weight: mass.to_string() })
        } else {
            Ok((outcome, mass))
        }
    };
    entries.into_iter().enumerate().map(check).collect()
}

pub(crate) fn require_probability<P: Number>(p: &P) -> Result<(), Error> {
    if (P::zero()..=P::one()).contains(p) {
        Ok(())
    } else {
        Err(Error::NotAProbability { value: p.to_string() })
    }
}

/// Checks that the masses and `rest` add up to 1, and scales floats that nearly do.
pub(crate) fn require_unit_total<T, P: Number>(
    entries: &mut [(T, P)],
    rest: &mut P,
) -> Result<(), Error> {
    let total = P::total(entries.iter().map(|(_, mass)| mass).chain([&*rest]));
    let gap = (total.as_f64() - 1.0).abs();
    if if P::EXACT { !total.is_one() } else { gap > TOLERANCE } {
        return Err(Error::Total { total: total.to_string() });
    }
    if gap > ROUNDING {
        entries.iter_mut().map(|(_, mass)| mass).chain([rest]).for_each(|mass| *mass /= &total);
    }
    Ok(())
}

/// Scales the masses to a total of 1, unless they are all zero.
pub(crate) fn normalised<T, P: Number>(mut entries: Vec<(T, P)>) -> Option<Vec<(T, P)>> {
    let mut total = P::total(entries.iter().map(|(_, mass)| mass));
    if !total.is_finite() {
        let scale = P::ratio(1, 1 << 63);
        entries.iter_mut().for_each(|(_, mass)| *mass *= &scale);
        total = P::total(entries.iter().map(|(_, mass)| mass));
    }
    if total.is_zero() {
        return None;
    }
    let (mut weights, _) = P::split(entries.iter().map(|(_, mass)| mass).chain([&total]));
    let total = weights.pop()?;
    let shares = weights.into_iter().map(|weight| P::join(weight, &total));
    Some(entries.into_iter().map(|(outcome, _)| outcome).zip(shares).collect())
}

/// Sorts the outcomes, adds the masses of equal ones, and drops those without mass.
pub(crate) fn merged<T: Ord, P: Number>(mut entries: Vec<(T, P)>) -> Vec<(T, P)> {
    entries.retain(|(_, mass)| !mass.is_zero());
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    for run in entries.chunk_by_mut(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        run[0].1 = P::total(run.iter().map(|(_, mass)| mass));
    }
    entries.dedup_by(|later, first| later.0 == first.0);
    entries
}

pub(crate) fn lookup<T: Ord, P: Number>(entries: &[(T, P)], outcome: &T) -> P {
    entries
        .binary_search_by(|(other, _)| other.cmp(outcome))
        .map_or_else(|_| P::zero(), |index| entries[index].1.clone())
}

pub(crate) fn rounded<T: Clone, P: Number>(entries: &[(T, P)]) -> Vec<(T, f64)> {
    let floats = entries.iter().map(|(outcome, mass)| (outcome.clone(), mass.as_f64()));
    floats.filter(|&(_, mass)| mass > 0.0).collect()
}

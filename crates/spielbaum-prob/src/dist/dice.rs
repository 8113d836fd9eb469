//! Sums and pools of independent copies.

use std::any::type_name;
use std::collections::BTreeMap;

use num_integer::Integer;
use num_traits::{One, PrimInt, Zero, pow};

use super::{Dist, masses};
use crate::{Error, Number};

/// The most memory that a sum or a pool of dice may take: 1 GiB.
const MAX_BYTES: u64 = 1 << 30;

/// The most operations on machine words that a sum or a pool of dice may take, by an estimate made
/// beforehand. That is about a minute.
const MAX_STEPS: u64 = 50_000_000_000;

/// What one update of a sorted map costs, in steps.
const MAP_STEPS: f64 = 50.0;

impl<T: PrimInt, P: Number> Dist<T, P> {
    /// A fair die with the faces 1 to `sides`.
    ///
    /// # Errors
    /// [`Error::Empty`] if `sides` is below 1, and [`Error::TooLarge`] past 1 GiB.
    pub fn die(sides: T) -> Result<Self, Error> {
        afford(sides.to_f64().unwrap_or(0.0), 0.0, 0.0)?;
        let sides = sides.to_u64().filter(|&sides| sides > 0).ok_or(Error::Empty)?;
        let faces = (1..=sides).filter_map(T::from);
        Ok(Self { entries: faces.map(|face| (face, P::ratio(1, sides))).collect() })
    }

    /// The sum of `copies` independent draws.
    ///
    /// Exact sums take one multiplication for each face and each possible sum, however many copies
    /// there are. Float sums are quadratic in the number of sums that do not underflow.
    ///
    /// # Errors
    /// [`Error::Overflow`] if a possible sum does not fit `T`, and [`Error::TooLarge`] past
    /// 1 GiB or about a minute of work, by an estimate made beforehand.
    pub fn sum_of(&self, copies: u32) -> Result<Self, Error> {
        let die = Lattice::new(self, copies)?;
        let (n, faces) = (f64::from(copies), self.len() as f64);
        let (span, words) = (die.span(), die.words(copies));
        if copies == 0 || self.len() == 1 {
            return Ok(die.finish([(0, P::Weight::one())], 0));
        }
        let sums = die.sums(copies);
        let reducing = 4.0 * sums * words * words;
        // The dense methods visit every point of the lattice, possible or not.
        let sparse_steps = n * sums * faces * (MAP_STEPS + words * die.words(1));
        let dense_steps = if P::EXACT {
            span * faces * words * die.words(1)
        } else {
            // By Hoeffding's bound, sums further than 20·√n die spans from the mean underflow.
            span.min(40.0 * span / n.sqrt()).powi(2) / 4.0
        };
        if sparse_steps < dense_steps || span > 16.0 * sums {
            afford(sums, words, sparse_steps + reducing)?;
            return Ok(die.finish(die.sparse_power(copies), copies));
        }
        afford(span, words, dense_steps + reducing)?;
        let (first, weights) =
            if P::EXACT { (0, die.miller_power(copies)) } else { die.squaring_power(copies) };
        Ok(die.finish((first..).zip(weights), copies))
    }

    /// The sum of the `keep` highest of `copies` independent draws, or of all if there are fewer.
    ///
    /// It takes about faces × `keep`² × sums operations, and does not list the rolls.
    ///
    /// # Errors
    /// As for [`sum_of`](Self::sum_of).
    pub fn keep_highest(&self, copies: u32, keep: u32) -> Result<Self, Error> {
        self.pool(copies, keep, true)
    }

    /// The sum of the `keep` lowest of `copies` independent draws, or of all if there are fewer.
    ///
    /// # Errors
    /// As for [`sum_of`](Self::sum_of).
    pub fn keep_lowest(&self, copies: u32, keep: u32) -> Result<Self, Error> {
        self.pool(copies, keep, false)
    }

    /// Goes through the faces from the best to the worst, and asks how many dice show each.
    fn pool(&self, copies: u32, keep: u32, highest: bool) -> Result<Self, Error> {
        if keep >= copies || keep == 0 || self.len() == 1 {
            return self.sum_of(copies.min(keep));
        }
        let mut die = Lattice::new(self, keep)?;
        let (k, words) = (f64::from(keep), die.words(copies));
        let states = k * die.sums(keep);
        let binomials = if P::EXACT { 0.0 } else { f64::from(copies) };
        let face_steps = k * (states * (MAP_STEPS + words * words) / 6.0 + binomials * MAP_STEPS);
        afford(states + binomials, words, self.len() as f64 * face_steps)?;
        if highest {
            die.faces.reverse();
        }
        let mut worse = vec![P::Weight::zero(); die.faces.len()];
        for index in (1..worse.len()).rev() {
            worse[index - 1] = worse[index].clone() + &die.faces[index].1;
        }
        // `open[placed]` holds the sums of the rolls in which that many dice show better faces.
        let mut open = vec![BTreeMap::new(); keep as usize];
        open[0].insert(0, P::Weight::one());
        let mut done = BTreeMap::new();
        for ((face, weight), worse) in die.faces.iter().zip(&worse) {
            for placed in (0..keep).rev() {
                let sums = std::mem::take(&mut open[placed as usize]);
                let shares = showing::<P>(copies - placed, keep - placed, weight, worse);
                for (count, share) in (0..).zip(shares).filter(|(_, share)| !share.is_zero()) {
                    let target = open.get_mut((placed + count) as usize).unwrap_or(&mut done);
                    add_shifted::<P>(target, &sums, face * u128::from(count), &share);
                }
            }
        }
        Ok(die.finish(done, copies))
    }
}

/// The weights with which 0, 1, … `wanted − 1` of `dice` dice show a face, and last that at least
/// `wanted` do, where all the others show one of the `worse` faces.
///
/// Exact weights leave out the factor for the others, which later faces bring. Floats would
/// overflow that way, so they are probabilities given that no die shows a better face.
fn showing<P: Number>(
    dice: u32,
    wanted: u32,
    face: &P::Weight,
    worse: &P::Weight,
) -> Vec<P::Weight> {
    let either = face.clone() + worse;
    if !P::EXACT {
        let mut shares = binomial::<P>(dice, face.clone() / &either, worse.clone() / &either);
        let enough = shares.drain(wanted as usize..).fold(P::Weight::zero(), |sum, p| sum + p);
        shares.push(enough);
        return shares;
    }
    let mut enough = pow(either, dice as usize);
    let mut others = pow(worse.clone(), dice as usize);
    let mut shares = Vec::new();
    let mut share = P::Weight::one();
    for count in 0..wanted {
        enough -= share.clone() * &others;
        if !worse.is_zero() {
            others /= worse;
        }
        shares.push(share.clone());
        share = share * face * P::Weight::from(dice - count) / P::Weight::from(count + 1);
    }
    shares.push(enough);
    shares
}

/// Binomial probabilities in floats, built outwards from the mode so that none overflows.
fn binomial<P: Number>(trials: u32, p: P::Weight, q: P::Weight) -> Vec<P::Weight> {
    let up = |k: u32| (p.clone() * P::Weight::from(trials - k), q.clone() * P::Weight::from(k + 1));
    let rises = |&k: &u32| matches!(up(k), (above, below) if above > below);
    let mode = (0..trials).take_while(rises).count() as u32;
    let mut terms = vec![P::Weight::one(); trials as usize + 1];
    for k in mode..trials {
        let (above, below) = up(k);
        terms[k as usize + 1] = above / below * &terms[k as usize];
    }
    for k in (0..mode).rev() {
        let (above, below) = up(k);
        terms[k as usize] = below / above * &terms[k as usize + 1];
    }
    let total = terms.iter().fold(P::Weight::zero(), |sum, term| sum + term);
    terms.into_iter().map(|term| term / &total).collect()
}

fn add_shifted<P: Number>(
    target: &mut BTreeMap<u128, P::Weight>,
    sums: &BTreeMap<u128, P::Weight>,
    shift: u128,
    factor: &P::Weight,
) {
    for (sum, weight) in sums {
        *target.entry(sum + shift).or_insert_with(Zero::zero) += weight.clone() * factor;
    }
}

/// Refuses work on `numbers` weights of `words` words each that would be too large or too slow.
fn afford(numbers: f64, words: f64, steps: f64) -> Result<(), Error> {
    let bytes = numbers * (128.0 + 24.0 * words);
    for (needed, limit, unit) in [(bytes, MAX_BYTES, "bytes"), (steps, MAX_STEPS, "steps")] {
        if needed > limit as f64 {
            return Err(Error::TooLarge { needed: needed as u64, limit, unit });
        }
    }
    Ok(())
}

/// A die whose faces are counted in equal strides from the lowest, made for sums of `terms` faces.
struct Lattice<T, P: Number> {
    lowest_sum: T,
    stride: u128,
    terms: u32,
    last: u128,
    faces: Vec<(u128, P::Weight)>,
    denominator: P::Weight,
}

/// An integer modulo 2¹²⁸, where differences of any primitive integers are right.
fn wrapped<T: PrimInt>(value: T) -> u128 {
    value.to_u128().or(value.to_i128().map(|negative| negative as u128)).unwrap_or_default()
}

fn unwrapped<T: PrimInt>(value: u128) -> Option<T> {
    T::from(value).or(T::from(value as i128))
}

impl<T: PrimInt, P: Number> Lattice<T, P> {
    fn new(die: &Dist<T, P>, terms: u32) -> Result<Self, Error> {
        let times = |face: &T| {
            let product = match face.to_u128() {
                Some(face) => face.checked_mul(terms.into()).and_then(T::from),
                None => face.to_i128().and_then(|f| f.checked_mul(terms.into())).and_then(T::from),
            };
            product.ok_or(Error::Overflow { outcome_type: type_name::<T>() })
        };
        times(die.highest())?;
        let offset = |&face: &T| wrapped(face).wrapping_sub(wrapped(*die.lowest()));
        let stride = die.outcomes().map(offset).fold(0, |all, one| one.gcd(&all)).max(1);
        let (weights, denominator) = die.weights();
        Ok(Self {
            lowest_sum: times(die.lowest())?,
            stride,
            terms,
            last: offset(die.highest()) / stride,
            faces: die.outcomes().map(|face| offset(face) / stride).zip(weights).collect(),
            denominator,
        })
    }

    /// The number of lattice points from the least sum to the greatest.
    fn span(&self) -> f64 {
        self.last as f64 * f64::from(self.terms) + 1.0
    }

    /// An upper bound on the number of different sums of `terms` faces.
    fn sums(&self, terms: u32) -> f64 {
        let grow = |multisets, face| multisets * (f64::from(terms) + face as f64) / face as f64;
        self.span().min((1..self.faces.len()).fold(1.0, grow))
    }

    /// The length of a weight of `copies` dice.
    fn words(&self, copies: u32) -> f64 {
        1.0 + P::weight_bits(&self.denominator) as f64 * f64::from(copies) / 64.0
    }

    fn finish(&self, sums: impl IntoIterator<Item = (u128, P::Weight)>, copies: u32) -> Dist<T, P> {
        let outcome = |index: u128| {
            unwrapped(wrapped(self.lowest_sum).wrapping_add(index * self.stride))
                .expect("the least and the greatest sum were checked")
        };
        let possible = sums.into_iter().filter(|(_, weight)| !weight.is_zero());
        let denominator = pow(self.denominator.clone(), copies as usize);
        let sum = Dist::from_split(possible.map(|(index, w)| (outcome(index), w)), &denominator);
        if P::EXACT {
            return sum;
        }
        // The rounding error of the die's total has been raised to a power.
        Dist::from_masses(masses::normalised(sum.entries).expect("the likeliest sum has mass"))
    }

    fn sparse_power(&self, copies: u32) -> BTreeMap<u128, P::Weight> {
        (0..copies).fold(BTreeMap::from([(0, P::Weight::one())]), |sums, _| {
            let mut next = BTreeMap::new();
            for (face, weight) in &self.faces {
                add_shifted::<P>(&mut next, &sums, *face, weight);
            }
            next
        })
    }

    /// J. C. P. Miller's recurrence: for `g = fⁿ`, comparing coefficients in `f·g′ = n·f′·g` gives
    /// each coefficient of `g` from the ones before. It subtracts, so it is of no use for floats.
    fn miller_power(&self, copies: u32) -> Vec<P::Weight> {
        let lowest = &self.faces[0].1;
        let mut power = vec![pow(lowest.clone(), copies as usize)];
        for k in 1..=self.last as u32 * copies {
            let mut sum = P::Weight::zero();
            for (face, weight) in self.faces[1..].iter().take_while(|(f, _)| *f <= k.into()) {
                let face = *face as u32;
                let factor = P::Weight::from(face * (copies + 1)) - P::Weight::from(k);
                sum += factor * weight * &power[(k - face) as usize];
            }
            power.push(sum / (P::Weight::from(k) * lowest));
        }
        power
    }

    /// Convolution by repeated squaring. Returns the first index that has mass, and the weights.
    fn squaring_power(&self, copies: u32) -> (u128, Vec<P::Weight>) {
        let mut die = (0, vec![P::Weight::zero(); self.last as usize + 1]);
        for (face, weight) in &self.faces {
            die.1[*face as usize] = weight.clone();
        }
        let mut power = die.clone();
        for bit in (0..copies.ilog2()).rev() {
            power = convolve::<P>(&power, &power);
            if copies >> bit & 1 == 1 {
                power = convolve::<P>(&die, &power);
            }
        }
        power
    }
}

fn convolve<P: Number>(
    (a_first, a): &(u128, Vec<P::Weight>),
    (b_first, b): &(u128, Vec<P::Weight>),
) -> (u128, Vec<P::Weight>) {
    let mut sums = vec![P::Weight::zero(); a.len() + b.len() - 1];
    for (shift, factor) in a.iter().enumerate() {
        for (sum, weight) in sums[shift..].iter_mut().zip(b) {
            *sum += factor.clone() * weight;
        }
    }
    sums.truncate(sums.iter().rposition(|sum| !sum.is_zero()).map_or(1, |last| last + 1));
    let skipped = sums.iter().position(|sum| !sum.is_zero()).unwrap_or(0);
    sums.drain(..skipped);
    (a_first + b_first + skipped as u128, sums)
}

//! Seeded random numbers.

use rand::{Rng as _, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// A fast random generator (xoshiro256++) whose output is the same on every platform.
///
/// It is not fit for secrets. For one result at any thread count, cut the work into batches of a
/// fixed size and give batch `i` the generator [`Rng::stream(seed, i)`](Self::stream).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Stream 0 of `seed`.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of 2⁶⁴ independent generators that belong to `seed`. It takes a few nanoseconds.
    #[inline]
    pub fn stream(seed: u64, index: u64) -> Self {
        // The first word gives back the seed and the second the index, so no two streams start
        // alike. The other two depend on both.
        let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
        let key = mix(seed);
        let mut mixer = SplitMix64::seed_from_u64(mix(key.wrapping_add(index)).wrapping_add(seed));
        let words = [key, mixer.next_u64(), mixer.next_u64(), mixer.next_u64()];
        let mut state = [0; 32];
        state.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number from 0 to `bound − 1`, each exactly as likely.
    ///
    /// # Panics
    /// If `bound` is zero.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "no number is below zero");
        // Lemire's method, spelled out because rand may change its own between versions.
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            let fraction = product as u64;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// An index into a list of `len` items, each exactly as likely.
    ///
    /// # Panics
    /// If `len` is zero.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// A multiple of 2⁻⁵³ from 0 up to but not including 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// `true` with probability `p`: never for 0 or less, and always for 1 or more.
    #[inline]
    pub fn chance(&mut self, p: f64) -> bool {
        self.unit() < p
    }

    /// Puts the items in a random order, each order exactly as likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

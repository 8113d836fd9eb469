//! The tiers that are in memory.

/// The tiers that the job at hand needs, each unpacked as a `T`.
#[derive(Debug)]
pub struct Resident<T> {
    tiers: Vec<(u64, T)>,
}

impl<T> Default for Resident<T> {
    fn default() -> Self {
        Self { tiers: Vec::new() }
    }
}

impl<T> Resident<T> {
    /// Makes it hold just the tiers `needed`, in that order. It drops all others first, and then
    /// calls `load` for those that it lacks. So jobs that follow each other share what they can.
    ///
    /// # Errors
    /// That of `load`.
    pub fn hold<E>(
        &mut self,
        needed: &[u64],
        mut load: impl FnMut(u64) -> Result<T, E>,
    ) -> Result<(), E> {
        self.keep_only(needed);
        for &tier in needed {
            if self.get(tier).is_none() {
                self.tiers.push((tier, load(tier)?));
            }
        }
        self.tiers.sort_unstable_by_key(|(held, _)| needed.iter().position(|tier| tier == held));
        Ok(())
    }

    /// Drops all tiers but those `needed`.
    pub fn keep_only(&mut self, needed: &[u64]) {
        self.tiers.retain(|(tier, _)| needed.contains(tier));
    }

    /// Adds a tier that has just been computed, which saves loading it if the next job needs it.
    pub fn insert(&mut self, tier: u64, values: T) {
        self.tiers.retain(|(held, _)| *held != tier);
        self.tiers.push((tier, values));
    }

    /// The tier with this number, if it is held. It looks at one after the other.
    #[inline(always)]
    pub fn get(&self, tier: u64) -> Option<&T> {
        self.tiers.iter().find(|(held, _)| *held == tier).map(|(_, values)| values)
    }

    /// The tiers and their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.tiers.iter().map(|(tier, values)| (*tier, values))
    }
}

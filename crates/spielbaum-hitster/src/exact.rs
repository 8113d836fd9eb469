//! The card-level game as a Markov chain over the years on the table and the tokens.

use spielbaum_core::process::{Process, Step};
use spielbaum_core::{Budget, Limit, Meter};
use spielbaum_markov::{Chain, Cutoff, Float};
use spielbaum_prob::{Bounded, Truncated};

use crate::error::check_count;
use crate::{Error, Hitster, Rules, Timeline};

/// The mass that may be left out of a distribution, and that a stand-in for no cap may touch.
const TAIL: f64 = 1e-12;

/// The highest scores that are listed for a long game and for one of infinite mean.
const LISTED: (i64, u32) = (2_000, 100);

/// The score of a game on a small span, from its Markov chain. See [`Hitster::exact`].
#[derive(Clone, Debug, PartialEq)]
pub struct Exact {
    mean: Option<Bounded>,
    hits: Truncated<u32, f64>,
    states: usize,
    limit: Option<Limit>,
}

impl Exact {
    /// The most years. The chain has about 2^years states for each number of tokens.
    pub(crate) const MAX_YEARS: u32 = 16;

    /// The mean score between bounds that differ by rounding, or `None` if it is infinite.
    ///
    /// For a group that practically never misses the mean can pass the range of a float, and the
    /// bounds are then far apart. A miss rarer than 10⁻³⁰⁰ may count as impossible.
    pub fn mean_hits(&self) -> Option<&Bounded> {
        self.mean.as_ref()
    }

    /// The distribution of the score. What is cut off is a tail of 10⁻¹², or for very long games
    /// the scores above 2,000 (above 100 if the mean is infinite), and games that never end.
    pub fn hits(&self) -> &Truncated<u32, f64> {
        &self.hits
    }

    /// The states of the chain.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The limit that ran out after the mean was known. All of the distribution is then cut off.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    /// One bit for each year on the table.
    table: u16,
    tokens: u32,
}

const OVER: State = State { table: 0, tokens: 0 };

struct Rounds {
    years: usize,
    /// The chance of a miss for each table and year.
    misses: Vec<f64>,
    naming: f64,
    rules: Rules,
}

impl Process for Rounds {
    type State = State;
    type Weight = f64;
    type Choice = ();
    type Label = ();

    fn start(&self) -> State {
        State { table: 0, tokens: self.rules.tokens() }
    }

    fn step(&self, state: &State, step: &mut Step<State, f64>) {
        let (&State { table, tokens }, share) = (state, 1.0 / self.years as f64);
        if *state == OVER {
            return;
        }
        if table == 0 {
            (0..self.years)
                .for_each(|year| _ = step.outcome(share, State { table: 1 << year, tokens }));
            return;
        }
        let mut song = |chance: f64, hit: bool, table: u16| {
            let naming = if self.rules.pays(hit) { self.naming } else { 0.0 };
            for (earned, weight) in [(true, naming), (false, 1.0 - naming)] {
                let tokens = self.rules.after(tokens, hit, earned);
                let next = if tokens == 0 { OVER } else { State { table, tokens } };
                step.outcome(chance * share * weight, next).reward(f64::from(u8::from(hit)));
            }
        };
        // All misses lead to the same table, and so do all hits of a year that is there already.
        let (mut misses, mut repeats) = (0.0, 0.0);
        for (year, &miss) in self.row(table).iter().enumerate() {
            let chance = 1.0 - miss;
            misses += miss;
            if table >> year & 1 == 1 {
                repeats += chance;
            } else {
                song(chance, true, table | 1 << year);
            }
        }
        song(repeats, true, table);
        song(misses, false, table);
    }
}

impl Rounds {
    fn new(game: &Hitster, meter: &Meter) -> Result<Self, Error> {
        let years: Vec<i32> = game.deck.counts().iter().map(|&(year, _)| year).collect();
        let mut misses = vec![0.0; years.len()];
        for table in 1..1_u32 << years.len() {
            meter.tick(0)?;
            let placed = years.iter().enumerate().filter(|(bit, _)| table >> bit & 1 == 1);
            let timeline: Timeline = placed.map(|(_, &year)| year).collect();
            for &year in &years {
                misses.push(game.miss_chance(year, &timeline)?);
            }
        }
        Ok(Self { years: years.len(), misses, naming: game.naming, rules: game.rules })
    }

    fn row(&self, table: u16) -> &[f64] {
        &self.misses[usize::from(table) * self.years..][..self.years]
    }

    fn explore(&mut self, cap: u32, meter: &Meter) -> Result<Chain<State>, Error> {
        self.rules = self.rules.with_cap(Some(cap))?;
        Ok(Chain::explore(&*self, &meter.remaining())?)
    }

    /// A finite chain that stands in for a game without a cap, and whether that game's mean is
    /// infinite. In that case the chain is right for the scores that are listed.
    fn without_cap(&mut self, meter: &Meter) -> Result<(Chain<State>, bool), Error> {
        let reach = |chain: &Chain<State>, goal: &dyn Fn(&State) -> bool| -> Result<f64, Error> {
            Ok(*chain.reach(goal).probability(Float, &meter.remaining())?.upper())
        };
        let (tokens, full) = (self.rules.tokens(), u16::MAX >> (16 - self.years));
        let chance = 1.0 - self.row(full).iter().sum::<f64>() / self.years as f64;
        if self.naming > 0.0 && self.rules.drift(chance, self.naming) >= 0.0 {
            // A round that gains a token is a hit, so no listed score meets this cap.
            let chain = self.explore(tokens + LISTED.1, meter)?;
            if reach(&chain, &|state| state.table == full)? > 0.0 {
                return Ok((chain, true));
            }
        }
        let mut room = 16;
        loop {
            let chain = self.explore(tokens + room, meter)?;
            if reach(&chain, &|state| state.tokens == tokens + room)? <= TAIL {
                return Ok((chain, false));
            }
            room += room / 2;
        }
    }
}

impl Hitster {
    /// Solves the game as a Markov chain, for any way of guessing.
    ///
    /// Time and memory double with each year: 12 years take about a second. Without a cap, a cap
    /// that is reached once in 10¹² games stands in, and the mean is that of this stand-in.
    ///
    /// # Errors
    /// If the deck is a real one or has more than 16 years, a stand-in cap would pass 1,000 tokens,
    /// the guesser gives something that is no chance, or the budget runs out before the mean is
    /// known.
    pub fn exact(&self, budget: &Budget) -> Result<Exact, Error> {
        if self.deck.cards().is_some() {
            return Err(Error::RealDeck);
        }
        let years = self.deck.span();
        check_count(
            "the span of years for the exact chain",
            years.into(),
            Exact::MAX_YEARS.into(),
        )?;
        let meter = budget.start();
        let _misses = meter.reserve(u64::from(8 * years) << years)?;
        let mut rounds = Rounds::new(self, &meter)?;
        let (chain, runaway) = match self.rules.cap() {
            Some(cap) => (rounds.explore(cap, &meter)?, false),
            None => rounds.without_cap(&meter)?,
        };
        let score = chain.reward();
        let mean = match (!runaway).then(|| score.mean(Float, &meter.remaining())) {
            None => None,
            Some(Err(spielbaum_markov::Error::Imprecise { bounds, .. })) => {
                Some(Bounded::new(bounds.lower().max(0.0), *bounds.upper())?)
            }
            Some(mean) => mean?.finite(),
        };
        let cutoff = match &mean {
            None => Cutoff::above(LISTED.1.into()),
            // The tail falls by a factor of about e with each multiple of the mean, or faster.
            Some(mean) if *mean.upper() * -libm::log(TAIL) > LISTED.0 as f64 => {
                Cutoff::above(LISTED.0)
            }
            Some(_) => Cutoff::tail(TAIL),
        };
        let (hits, limit) = match score.distribution(cutoff, Float, &meter.remaining()) {
            Ok(hits) => (hits.map(|&hits| hits as u32), None),
            Err(spielbaum_markov::Error::Limit(limit)) => (Truncated::new([], 1.0)?, Some(limit)),
            Err(error) => return Err(error.into()),
        };
        Ok(Exact { mean, hits, states: chain.states().len(), limit })
    }
}

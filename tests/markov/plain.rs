//! The plain twins: dense elimination in fractions, and a list of all policies.

use num_rational::BigRational;
use num_traits::{One, Zero};
use spielbaum_testkit::TableProcess;

use crate::ratio;

/// A step of a chain: where to, how likely, and what it earns.
pub(crate) type Arrow = (usize, BigRational, i64);

/// A chain. An end has no arrows.
#[derive(Clone, Debug)]
pub(crate) struct Plain(pub(crate) Vec<Vec<Arrow>>);

pub(crate) fn arrows(table: &TableProcess, state: usize, choice: usize) -> Vec<Arrow> {
    let all = table.choices(state).get(choice).map_or(&[][..], Vec::as_slice);
    let total: u64 = all.iter().map(|step| step.weight).sum();
    all.iter()
        .map(|step| (step.next, ratio(step.weight as i64, total as i64), step.reward))
        .collect()
}

/// Every way to choose in the states where `is_free`. Elsewhere the choice is 0.
pub(crate) fn policies(table: &TableProcess, is_free: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    (0..table.state_count()).fold(vec![Vec::new()], |all, state| {
        let count = if is_free(state) { table.choices(state).len().max(1) } else { 1 };
        all.iter()
            .flat_map(|start| (0..count).map(move |last| [&start[..], &[last]].concat()))
            .collect()
    })
}

impl Plain {
    pub(crate) fn under(table: &TableProcess, policy: impl Fn(usize) -> usize) -> Self {
        Self((0..table.state_count()).map(|state| arrows(table, state, policy(state))).collect())
    }

    pub(crate) fn of(table: &TableProcess) -> Self {
        Self::under(table, |_| 0)
    }

    /// Solves `x[s] = Σ p (earned + x[next])` in the `open` states, with zero elsewhere.
    pub(crate) fn solve(
        &self,
        open: &[bool],
        earned: impl Fn(&Arrow) -> BigRational,
    ) -> Vec<BigRational> {
        let size = self.0.len();
        let mut rows = vec![vec![BigRational::zero(); size + 1]; size];
        for (state, row) in rows.iter_mut().enumerate() {
            row[state] = One::one();
            for arrow in self.0[state].iter().filter(|_| open[state]) {
                row[arrow.0] -= &arrow.1;
                row[size] += &arrow.1 * earned(arrow);
            }
        }
        for column in 0..size {
            let found = (column..size).find(|&row| !rows[row][column].is_zero()).unwrap();
            rows.swap(column, found);
            let pivot: Vec<_> =
                rows[column].iter().map(|entry| entry / &rows[column][column]).collect();
            for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
                let factor = row[column].clone();
                let terms = row.iter_mut().zip(&pivot).filter(|(_, part)| !part.is_zero());
                terms.for_each(|(entry, part)| *entry -= part * &factor);
            }
            rows[column] = pivot;
        }
        rows.into_iter().map(|mut row| row.swap_remove(size)).collect()
    }

    /// The states that are no targets, but lead to one without passing an avoided state.
    fn under_way(
        &self,
        target: &impl Fn(usize) -> bool,
        avoided: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut open = vec![false; self.0.len()];
        for state in (0..self.0.len()).cycle().take(self.0.len().pow(2)) {
            let leads = self.0[state].iter().any(|arrow| target(arrow.0) || open[arrow.0]);
            open[state] = leads && !target(state) && !avoided(state);
        }
        open
    }

    pub(crate) fn reach(
        &self,
        target: impl Fn(usize) -> bool,
        avoided: impl Fn(usize) -> bool,
    ) -> Vec<BigRational> {
        let one = |state| ratio(target(state).into(), 1);
        let values = self.solve(&self.under_way(&target, avoided), |arrow| one(arrow.0));
        values.into_iter().enumerate().map(|(state, value)| value + one(state)).collect()
    }

    /// `None` where the target can be missed.
    pub(crate) fn total(
        &self,
        target: impl Fn(usize) -> bool,
        earned: impl Fn(&Arrow) -> BigRational,
    ) -> Vec<Option<BigRational>> {
        let open = self.under_way(&target, |_| false);
        let is_stuck = |state: usize| !open[state] && !target(state);
        let risky = self.under_way(&is_stuck, &target);
        let values = self.solve(&open, earned).into_iter().enumerate();
        values.map(|(state, value)| (!is_stuck(state) && !risky[state]).then_some(value)).collect()
    }

    pub(crate) fn reward(&self, target: impl Fn(usize) -> bool) -> Vec<Option<BigRational>> {
        self.total(target, |arrow| ratio(arrow.2, 1))
    }

    pub(crate) fn discounted(&self, factor: &BigRational) -> Vec<BigRational> {
        let shrink = |arrow: &Arrow| (arrow.0, &arrow.1 * factor, arrow.2);
        let shrunk = Self(self.0.iter().map(|all| all.iter().map(shrink).collect()).collect());
        shrunk.solve(&vec![true; self.0.len()], |arrow| ratio(arrow.2, 1) / factor)
    }

    /// The masses one step later. An end keeps its own.
    pub(crate) fn step(&self, masses: &[BigRational]) -> Vec<BigRational> {
        let mut next = vec![BigRational::zero(); masses.len()];
        for (state, mass) in masses.iter().enumerate() {
            self.0[state].iter().for_each(|arrow| next[arrow.0] += &arrow.1 * mass);
            if self.0[state].is_empty() {
                next[state] += mass;
            }
        }
        next
    }
}

/// Whether a state is among the bits of `set`.
pub(crate) fn among(set: u8) -> impl Fn(usize) -> bool + Copy {
    move |state| state < 8 && set >> state & 1 == 1
}

//! The whole distribution of a total.
//!
//! Mass that has earned the same so far moves together through the edges that earn nothing. An edge
//! that earns something hands its mass over to another total, which is propagated later.

use std::collections::BTreeMap;

use spielbaum_core::Meter;

use super::arithmetic::Flow;
use super::network::{Network, Outlet};
use super::tasks::{Figures, figures};
use crate::backward::{Problem, Role};
use crate::error::Fault;
use crate::graph::Graph;
use crate::interval::NEGLIGIBLE;
use crate::memory::Memory;

/// Where to stop working out a distribution that has no end.
///
/// The probability that is left over stands in [`Truncated::cut_off`](spielbaum_prob::Truncated),
/// together with that of never arriving. The default is `Cutoff::tail(1e-12)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutoff {
    tail: f64,
    above: Option<i64>,
}

impl Cutoff {
    /// Stops when at most about this much probability is still under way. A distribution is worked
    /// out in full if no cycle earns anything.
    pub fn tail(probability: f64) -> Self {
        Self { tail: probability, above: None }
    }

    /// Works out all totals up to `total`, and cuts off those above it.
    ///
    /// Where some rewards are negative and cycles earn something, the default tail is cut off too.
    pub fn above(total: i64) -> Self {
        Self { above: Some(total), ..Self::default() }
    }

    /// The tail, if it is no probability that can be reached.
    pub(crate) fn faulty_tail(self) -> Option<f64> {
        (!(NEGLIGIBLE..=1.0).contains(&self.tail)).then_some(self.tail)
    }
}

impl Default for Cutoff {
    fn default() -> Self {
        Self::tail(1e-12)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Accumulation<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) cutoff: Cutoff,
}

/// The mass that is waiting to go on with one total.
#[derive(Default)]
struct Level<M> {
    arrivals: Vec<(u32, M)>,
    roughly: f64,
}

struct Levels<'a, M> {
    task: Accumulation<'a>,
    graph: &'a Graph,
    /// Whether the tail is watched, and the total above which mass is given up at once.
    has_tail: bool,
    ceiling: i64,
    total: i64,
    arrived: Option<M>,
    lost: M,
    later: BTreeMap<i64, Level<M>>,
}

impl Accumulation<'_> {
    #[inline]
    fn earns(&self, edge: usize) -> bool {
        self.problem.payoff.rewards().is_none_or(|rewards| !rewards.is_zero(edge))
    }

    pub(super) fn run<F: Flow>(
        self,
        flow: &mut F,
        graph: &Graph,
        start: u32,
        meter: &Meter,
    ) -> Result<Figures, Fault> {
        let Survey { stops, reached, is_endless, has_losses } = self.survey(graph, start, meter)?;
        let ceiling = self.cutoff.above.filter(|_| !has_losses);
        let first = Level { arrivals: vec![(start, F::one())], roughly: 1.0 };
        let mut levels = Levels {
            task: self,
            graph,
            has_tail: is_endless && ceiling.is_none(),
            ceiling: ceiling.unwrap_or(i64::MAX),
            total: 0,
            arrived: None,
            lost: F::Mass::default(),
            later: BTreeMap::new(),
        };
        levels.later.insert(0, first);
        let mut network = Network::<F>::new(graph, reached, &stops, &levels, meter)?;
        let mut totals = BTreeMap::<i64, F::Mass>::new();
        let mut memory = Memory::reserve(meter, 0)?;
        while let Some(level) = levels.next() {
            level
                .arrivals
                .into_iter()
                .for_each(|(at, mass)| network.put(flow, &mut levels, at, mass));
            network.drain(flow, &mut levels)?;
            if let Some(mass) = levels.arrived.take() {
                let is_wanted = self.cutoff.above.is_none_or(|most| levels.total <= most);
                let sum = if is_wanted {
                    totals.entry(levels.total).or_default()
                } else {
                    &mut levels.lost
                };
                flow.add(sum, mass);
            }
            let waiting: usize = levels.later.values().map(|level| level.arrivals.len()).sum();
            memory.resize(((waiting + 8 * totals.len()) * size_of::<(u32, F::Mass)>()) as u64)?;
        }
        let mut lost = levels.lost;
        for (_, mass) in levels.later.into_values().flat_map(|level| level.arrivals) {
            flow.add(&mut lost, mass);
        }
        let totals = totals.into_iter().map(|(total, mass)| (Some(total), mass));
        figures(flow, totals.chain([(None, lost)]), meter)
    }

    fn survey(&self, graph: &Graph, start: u32, meter: &Meter) -> Result<Survey, Fault> {
        let Problem { roles, payoff, .. } = self.problem;
        let components = graph.components([start], |s| roles[s as usize] != Role::Play, meter)?;
        let labels = components.labels(graph.len());
        let stops: Vec<bool> = self.problem.under_way(&components).iter().map(|is| !is).collect();
        let (mut is_endless, mut has_losses) = (false, false);
        for state in graph.states().filter(|&state| !stops[state as usize]) {
            for edge in graph.edges_from(state).filter(|&edge| self.earns(edge)) {
                is_endless |= labels[graph.targets[edge] as usize] == labels[state as usize];
                has_losses |= payoff.rewards().is_some_and(|rewards| rewards.float(edge) < 0.0);
            }
        }
        Ok(Survey { stops, reached: components.order, is_endless, has_losses })
    }
}

struct Survey {
    /// The targets, and the states that lead to none.
    stops: Vec<bool>,
    reached: Vec<u32>,
    /// Whether a cycle earns something.
    is_endless: bool,
    has_losses: bool,
}

impl<M> Levels<'_, M> {
    /// The total to propagate next. They are taken upwards, and after the greatest from the least
    /// again, since a negative reward sends mass to a total that was already passed.
    fn next(&mut self) -> Option<Level<M>> {
        let under_way = || self.later.values().map(|level| level.roughly).sum::<f64>();
        if self.has_tail && under_way() <= self.task.cutoff.tail {
            return None;
        }
        let (&total, _) = self.later.range(self.total..).next().or(self.later.first_key_value())?;
        self.total = total;
        self.later.remove(&total)
    }
}

impl<F: Flow> Outlet<F> for Levels<'_, F::Mass> {
    #[inline]
    fn cuts(&self, edge: usize) -> bool {
        self.task.earns(edge)
    }

    #[inline]
    fn cut(
        &mut self,
        flow: &mut F,
        state: u32,
        edge: usize,
        mut mass: F::Mass,
    ) -> Result<(), Fault> {
        let reward =
            self.task.problem.payoff.rewards().map_or(Some(1), |rewards| rewards.whole(edge));
        let total = reward.and_then(|r| self.total.checked_add(r)).ok_or(Fault::NotWhole(state))?;
        if total > self.ceiling {
            flow.add(&mut self.lost, mass);
            return Ok(());
        }
        let level = self.later.entry(total).or_default();
        if self.has_tail {
            level.roughly += flow.approximate(&mut mass);
        }
        level.arrivals.push((self.graph.targets[edge], mass));
        Ok(())
    }

    #[inline]
    fn stop(&mut self, flow: &mut F, state: u32, mass: F::Mass) {
        let is_target = self.task.problem.roles[state as usize] == Role::Target;
        flow.add(
            if is_target { self.arrived.get_or_insert_default() } else { &mut self.lost },
            mass,
        );
    }
}

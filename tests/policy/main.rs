//! Tests of the solver, the stored policy and its checker.

mod boxes;
mod limits;
mod random;
mod stored;
mod threads;
mod tower;

use spielbaum_core::Budget;
use spielbaum_core::process::Process;
use spielbaum_markov::{Exact, Mdp};
use spielbaum_policy::Policy;
use spielbaum_prob::{BigRational, Bounded, Number};

fn contains(bounds: Bounded, exact: &BigRational) -> bool {
    let [lower, upper] = [bounds.lower(), bounds.upper()].map(|b| b.to_rational().unwrap());
    lower <= *exact && *exact <= upper
}

/// Compares the value and the best choice of every state with the exact ones of the solver that
/// lists all transitions. Returns the exact value of the start.
fn assert_agrees<P: Process>(process: &P, policy: &Policy<'_, P>) -> BigRational {
    let mdp = Mdp::explore(process, &Budget::new()).unwrap();
    let objective = if process.players() == 2 { mdp.duel(0).unwrap() } else { mdp.maximize() };
    let exact = objective.reward().solve(Exact, &Budget::new()).unwrap();
    for (state, value) in exact.iter() {
        let (value, advice) = (value.finite().unwrap(), policy.advice(state).unwrap());
        for bounds in [policy.value(state).unwrap(), advice.value()] {
            assert!(contains(bounds, &value), "{state:?}: {bounds} and {}", value.as_f64());
            assert!(bounds.width() <= 1.01 * policy.tolerance(), "{state:?}: {bounds}");
        }
        for tie in exact.ties(state).unwrap() {
            let (_, bounds) = advice.choices().iter().find(|(choice, _)| choice == tie).unwrap();
            assert!(contains(*bounds, &value), "{state:?}: {tie:?} has {bounds}");
        }
        if let Some(best) = advice.best().filter(|_| policy.tolerance() <= 1e-9) {
            assert!(exact.ties(state).unwrap().contains(&best), "{state:?}: {best:?}");
        }
    }
    exact.value(mdp.start()).unwrap().finite().unwrap()
}

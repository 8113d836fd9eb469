//! One result on any number of threads, and with any room for tapes.

use spielbaum_core::Budget;
use spielbaum_core::process::{self, Process, Step};
use spielbaum_markov::{Float, Mdp};
use spielbaum_policy::Solver;
use spielbaum_prob::Bounded;

type Spot = (u64, u32);

/// A walk with jumps on five rings, of which the middle three do not lead to each other.
fn rings(size: u32, has_cycles: bool) -> impl Process<State = Spot, Choice = u32> + Sync {
    let rules = move |&(ring, at): &Spot, step: &mut Step<_, u64, u32>| {
        for jump in [1, 7 * at + 3].into_iter().filter(|_| ring < 4) {
            let out = if ring == 0 { 1 + u64::from(at % 3) } else { 4 };
            step.choice(jump).outcome(1, (out, at / 3)).reward((at % 11).into());
            for next in
                [at + jump, 2 * at + 1, 2 * at + 2].into_iter().filter(|&n| has_cycles || n < size)
            {
                step.outcome(1, (ring, next % size)).reward((jump % 3).into());
            }
        }
    };
    process::from_fn((0, 0), rules).with_tiers(|&(ring, _)| ring)
}

fn values<P: Process<State = Spot> + Sync>(
    game: &P,
    spots: &[Spot],
    budget: Budget,
) -> Vec<Bounded> {
    let policy = Solver::new(game).with_tolerance(1e-4).solve(&budget).unwrap();
    policy.check(&budget).unwrap();
    spots.iter().map(|spot| policy.value(spot).unwrap()).collect()
}

#[test]
fn every_bit_is_the_same_on_any_number_of_threads() {
    for (size, has_cycles) in [(14_000, true), (3000, false)] {
        let game = rings(size, has_cycles);
        let spots = Vec::from_iter((0..4).flat_map(|ring| (0..900).map(move |at| (ring, at))));
        let [one, five] = [1, 5].map(|n| values(&game, &spots, Budget::new().with_threads(n)));
        assert!(one == five);
    }
}

#[test]
fn without_room_for_tapes_the_rules_are_asked_again() {
    let (game, budget) = (rings(600, true), Budget::new().with_threads(1));
    let mdp = Mdp::explore(&game, &budget).unwrap();
    let policy = Solver::new(&game).with_tolerance(1e-4).solve(&budget).unwrap();
    let tight = policy.memory() + 30_000;
    assert!(policy.cost().memory > tight + 30_000, "{:?}", policy.cost());
    let roomy = values(&game, mdp.states(), budget.clone());
    assert!(roomy == values(&game, mdp.states(), budget.clone().with_memory(tight)));
    let plain = mdp.maximize().reward().mean(Float, &budget).unwrap().finite().unwrap();
    assert!(roomy[0].contains(&plain.midpoint()));
}

//! Seeded simulation of a process.

use spielbaum_prob::Dist;

use spielbaum_core::process::{Process, Step};
use spielbaum_core::simulation::{Error, Simulated, Simulation};
use spielbaum_core::{Budget, Limit};

/// From 0 a player takes 1, or tosses a coin for 3. From 1 there is a loop that earns 1 and is hard
/// to leave, and 2 is faulty.
struct Bet(u8);

impl Process for Bet {
    type State = u8;
    type Weight = u64;
    type Choice = char;
    type Label = ();

    fn start(&self) -> u8 {
        self.0
    }

    fn step(&self, state: &u8, step: &mut Step<u8, u64, char>) {
        match state {
            0 => {
                step.choice('s').outcome(1, 9).reward(1);
                step.choice('t').outcome(1, 9).reward(3);
                step.outcome(1, 9);
            }
            1 => {
                step.choice('f').outcome(999, 1).reward(1);
                step.outcome(1, 9);
            }
            2 => step.turn(1),
            _ => {}
        }
    }
}

fn earned(simulation: &Simulation<'_, Bet>, budget: &Budget) -> Result<Simulated<i64>, Error> {
    simulation.fold(0, |sum, outcome| sum + outcome.rewards()[0], budget)
}

#[test]
fn one_seed_gives_one_result_that_fits_the_odds() {
    let toss = |seed| Simulation::new(Bet(0), 5_001).with_seed(seed).with_policy(|_| 't');
    let play = |seed, threads| earned(&toss(seed), &Budget::new().with_threads(threads)).unwrap();
    let games = play(1, 1);
    assert_eq!((games.games(), games.limit()), (5_001, None));
    assert!(games.goodness_of_fit(&Dist::<i64>::uniform([0, 3]).unwrap()).p_value() > 1e-3);
    assert!(games.map(|&sum| sum > 0).mean().unwrap().interval(4.0).contains(&0.5));
    assert_eq!(games, play(1, 3));
    assert_ne!(games, play(2, 1));
}

#[test]
fn long_games_are_cut_off() {
    let budget = Budget::new();
    let cut_off = |start, depth| {
        let games = Simulation::new(Bet(start), 100).with_policy(|_| 's').with_depth(depth);
        let games = earned(&games, &budget).unwrap();
        (*games.distribution().cut_off(), games.mean().is_some())
    };
    assert_eq!([cut_off(0, 0), cut_off(0, 1)], [(1.0, false), (0.0, true)]);
    assert!(matches!(cut_off(1, 700), (0.3..0.7, false)));
    let none = earned(&Simulation::new(Bet(0), 0), &budget).unwrap();
    assert_eq!((none.games(), none.mean(), *none.distribution().cut_off()), (0, None, 1.0));
}

#[test]
fn faults_name_their_state() {
    let message = |simulation| earned(&simulation, &Budget::new()).unwrap_err().to_string();
    assert!(message(Simulation::new(Bet(0), 9)).contains("a choice in the state 0"));
    assert!(message(Simulation::new(Bet(0), 9).with_policy(|_| 'x')).contains("chose 'x'"));
    assert!(message(Simulation::new(Bet(2), 9)).contains("state 2, there is no player 1"));
}

#[test]
fn a_budget_leaves_the_games_so_far() {
    let endless = Simulation::new(Bet(1), u64::MAX);
    let run = |budget: Budget| earned(&endless, &budget.with_threads(1));
    assert_eq!(run(Budget::new().with_nodes(300)).unwrap().limit(), Some(Limit::Nodes));
    let cramped = run(Budget::new().with_memory(1_000)).unwrap();
    assert!(matches!(cramped.limit(), Some(Limit::Memory { .. })));
    assert_eq!(run(Budget::new().with_nodes(0)), Err(Limit::Nodes.into()));
}

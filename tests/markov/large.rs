//! Models that are long, endless or densely tangled.

use std::time::Duration;

use spielbaum_core::process::{self, Process, Step};
use spielbaum_core::{Cancel, Limit};
use spielbaum_markov::{Chain, Cutoff, Error, Exact, Float, Mdp};
use spielbaum_prob::{Number, Rng};

use crate::{assert_encloses, budget, ratio};

#[test]
fn an_endless_state_space_ends_at_its_budget() {
    let line = process::from_fn(0, |&at: &i64, step: &mut Step<_>| {
        step.outcome(1, at - 1);
        step.outcome(1, at + 1);
    });
    let limit = |budget| match Chain::explore(&line, &budget) {
        Err(Error::Limit(limit)) => limit,
        other => panic!("{other:?}"),
    };
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(limit(budget().with_nodes(10_000)), Limit::Nodes);
    assert_eq!(limit(budget().with_time(Duration::from_millis(5))), Limit::Time);
    assert_eq!(limit(budget().with_cancel(cancel)), Limit::Cancelled);
    assert!(matches!(limit(budget().with_memory(1 << 20)), Limit::Memory { .. }));

    let words = process::from_fn(Vec::new(), |word: &Vec<u8>, step: &mut Step<_>| {
        step.outcome(1, [word, &[0; 100][..]].concat());
    });
    let explored =
        Mdp::explore(&words.with_heap_size(Vec::capacity), &budget().with_memory(1 << 20));
    assert!(matches!(explored, Err(Error::Limit(Limit::Memory { .. }))));
}

#[test]
fn solving_takes_a_budget_too() -> Result<(), Error> {
    let (chain, small) = (Chain::explore(&square(30), &budget())?, budget().with_nodes(5_000));
    let limit = Some(Error::Limit(Limit::Nodes));
    assert_eq!(chain.after(u64::MAX, Float, &small).err(), limit);
    assert_eq!(chain.steps().within(u64::MAX).value(Exact, &small).err(), limit);
    assert_eq!(chain.steps().distribution(Cutoff::default(), Exact, &small).err(), limit);
    let played = chain.steps().simulate(u64::MAX, 0, &small);
    assert_eq!(played.map_or_else(Some, |games| games.limit().map(Error::Limit)), limit);
    let cramped = chain.steps().mean(Exact, &budget().with_memory(100_000));
    assert!(matches!(cramped, Err(Error::Limit(Limit::Memory { .. }))));
    Ok(())
}

#[test]
fn a_long_path_and_a_long_cycle_need_no_stack() -> Result<(), Error> {
    const LENGTH: i64 = 200_000;
    let ring = process::from_fn(0, |&at: &i64, step: &mut Step<_>| {
        step.outcome(1, (at + 1) % LENGTH);
        step.outcome(1, at);
    });
    let chain = Chain::explore(&ring, &budget())?;
    let steps = chain.steps().until(|&at| at == LENGTH - 1);
    assert_eq!(steps.mean(Exact, &budget())?.finite(), Some(ratio(2 * LENGTH - 2, 1)));
    assert_encloses(&steps.mean(Float, &budget())?.finite().unwrap(), &ratio(2 * LENGTH - 2, 1));
    assert!(
        (chain.stationary(Float, &budget())?.probability(&7) * LENGTH as f64 - 1.0).abs() < 1e-7
    );
    Ok(())
}

fn square(side: u8) -> impl Process<State = (u8, u8)> {
    process::from_fn((side / 2, side / 2), move |&(x, y): &(u8, u8), step: &mut Step<_>| {
        if x % side != 0 && y % side != 0 {
            for next in [(x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)] {
                step.outcome(1, next);
            }
        }
    })
}

#[test]
fn the_walk_on_a_square_is_lifted_exactly() -> Result<(), Error> {
    let chain = Chain::explore(&square(40), &budget())?;
    let steps = chain.steps().mean(Exact, &budget())?.finite().unwrap();
    assert!((steps.as_f64() - 471.264_653_654_157).abs() < 1e-11);
    assert_encloses(&chain.steps().mean(Float, &budget())?.finite().unwrap(), &steps);
    assert_eq!(
        chain.absorption_by(|&(x, _)| x == 0, Exact, &budget())?.probability(&true),
        ratio(1, 4)
    );
    Ok(())
}

/// Elimination would fill in, so sweeps must do. Whatever is chosen, a step ends the process with
/// probability 1/100 and earns the drop in height, and the second choice earns 1 more.
#[test]
fn a_tangled_process_is_bounded_by_sweeps() -> Result<(), Error> {
    const END: u64 = 3_000;
    let height = |state: u64| ((END - state) % 17) as i64;
    let tangle = process::from_fn(0, |&state: &u64, step: &mut Step<u64, u64, i64>| {
        let mut rng = Rng::new(state);
        for bonus in (0..2).filter(|_| state < END) {
            step.choice(bonus).outcome(1, END).reward(height(state) + bonus);
            for next in [(); 3].map(|()| rng.below(END)) {
                step.outcome(33, next).reward(height(state) - height(next) + bonus);
            }
        }
    });
    let mdp = Mdp::explore(&tangle, &budget())?;
    for (&state, total) in
        mdp.maximize().reward().solve(Float, &budget())?.iter().filter(|(s, _)| **s < END)
    {
        assert_encloses(&total.finite().unwrap(), &ratio(height(state) + 100, 1));
    }
    let chain = mdp.chain(|_| 0, &budget())?;
    assert_encloses(&chain.steps().mean(Float, &budget())?.finite().unwrap(), &ratio(100, 1));
    let visits =
        chain.visits(Float, &budget())?.into_iter().map(|(_, visits)| visits.finite().unwrap());
    assert!((visits.map(|bounds| bounds.midpoint()).sum::<f64>() - 101.0).abs() < 1e-7);
    Ok(())
}

/// The test starts itself again with little address space.
#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_a_limit() {
    const NAME: &str = "large::memory_that_the_system_refuses_is_a_limit";
    if std::env::var_os("CRAMPED").is_none() {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"ulimit -v 150000 && exec "$0" --exact "$1""#]);
        let run = shell.arg(std::env::current_exe().unwrap()).arg(NAME).env("CRAMPED", "");
        let output = run.env("MALLOC_ARENA_MAX", "1").output().unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    }
    fn is_refused<T>(result: Result<T, Error>) -> bool {
        matches!(result, Err(Error::Limit(Limit::Memory { allowed: ..200_000_000, .. })))
    }
    let line = |end: u32, width: u32| {
        process::from_fn(0, move |&at: &u32, step: &mut Step<_>| {
            for _ in (0..width).filter(|_| at < end) {
                step.outcome(1, at.saturating_sub(1));
                step.outcome(2, at + 1);
            }
        })
    };
    assert!(is_refused(Chain::explore(&line(u32::MAX, 1), &budget())));
    assert!(is_refused(Mdp::explore(&line(u32::MAX, 20), &budget())));
    let words = process::from_fn(vec![0; 100], |word: &Vec<u32>, step: &mut Step<_>| {
        step.outcome(1, vec![word[0] + 1; 100]);
    });
    assert!(is_refused(Chain::explore(&words, &budget())));
    // This one can be held, but not solved.
    let chain = Chain::explore(&line(1_000_000, 1), &budget()).unwrap();
    assert!(is_refused(chain.steps().mean(Float, &budget())));
}

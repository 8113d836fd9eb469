//! Exact Memory odds, beside the recurrence written plainly in `BigRational`.

use std::collections::HashMap;
use std::hint::black_box;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use spielbaum::Budget;
use spielbaum::memory::table::{Forgetful, Perfect, Simulation};
use spielbaum::memory::{Memory, Strategy, formula};
use spielbaum::prob::{BigRational, Dist, Number};

type Table = HashMap<(i64, i64), Vec<BigRational>>;

/// The probabilities of 0, 1, … further misses, remembered for each state.
fn plain(known: i64, unseen: i64, table: &mut Table) -> Vec<BigRational> {
    if unseen == 2 || unseen == known {
        return vec![BigRational::integer(1)];
    }
    if let Some(found) = table.get(&(known, unseen)) {
        return found.clone();
    }
    let new = unseen - known;
    let cases = [
        (known * (unseen - 1), known - 1, unseen - 1, 0),
        (new * (new - 2), known + 2, unseen - 2, 1),
        (new * known, known, unseen - 2, 1),
        (new, known, unseen - 2, 0),
    ];
    let mut sums = Vec::new();
    for (weight, next_known, next_unseen, miss) in cases.into_iter().filter(|case| case.0 > 0) {
        let chance = BigRational::new(weight.into(), (unseen * (unseen - 1)).into());
        let next = plain(next_known, next_unseen, table);
        sums.resize(sums.len().max(next.len() + miss), BigRational::integer(0));
        sums[miss..].iter_mut().zip(next).for_each(|(sum, p)| *sum += p * &chance);
    }
    table.insert((known, unseen), sums.clone());
    sums
}

fn distribution(c: &mut Criterion) {
    let budget = Budget::new().with_threads(1).with_memory(190 << 20);
    for pairs in [100, 300] {
        let game = Memory::new(pairs).unwrap();
        let expected = formula::misses(game, &budget).unwrap();
        assert_eq!(expected.mean(), formula::mean(game, &budget).unwrap());
        let mut group = c.benchmark_group(format!("memory/distribution-{pairs}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.bench_function("formula", |b| {
            b.iter(|| assert_eq!(formula::misses(black_box(game), &budget).unwrap(), expected));
        });
        group.bench_function("chain", |b| {
            b.iter(|| assert_eq!(game.misses(Strategy::Optimal, &budget).unwrap(), expected));
        });
        if pairs == 100 {
            group.bench_function("plain", |b| {
                b.iter(|| {
                    let misses = plain(0, 2 * i64::from(pairs), &mut Table::new());
                    assert_eq!(Dist::from_probabilities((0..).zip(misses)).unwrap(), expected);
                });
            });
        }
    }
}

fn mean(c: &mut Criterion) {
    let (game, budget) = (Memory::new(10_000).unwrap(), Budget::new().with_memory(190 << 20));
    c.benchmark_group("memory").sample_size(10).bench_function("mean-10000", |b| {
        b.iter(|| {
            let mean = formula::mean(black_box(game), &budget).unwrap();
            assert!((mean.as_f64() - formula::asymptotic_mean(game)).abs() < 1e-4);
        });
    });
}

fn simulation(c: &mut Criterion) {
    let budget = Budget::new().with_threads(1);
    let games = Simulation::new(Memory::new(8).unwrap(), 100_000);
    let check = |games: Result<spielbaum::simulation::Simulated<u32>, _>| {
        assert!(games.unwrap().mean().unwrap().interval(4.0).contains(&4.392_985));
    };
    c.benchmark_group("memory/simulation-100000")
        .sample_size(10)
        .bench_function("perfect", |b| b.iter(|| check(games.run(&Perfect::default(), &budget))))
        .bench_function("forgetful", |b| {
            b.iter(|| check(games.run(&Forgetful::new().with_recall(9), &budget)));
        });
}

criterion_group!(benches, distribution, mean, simulation);
criterion_main!(benches);

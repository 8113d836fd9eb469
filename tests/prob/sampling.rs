use proptest::prelude::*;
use spielbaum_prob::{Dist, Rng, Tally};
use spielbaum_testkit::{dists, seeded};

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn samples_fit_their_distribution(dist in dists::<_, f64>(0..30_u8, 20), seed: u64) {
        let tally: Tally<u8> = dist.sampler().samples(seed).take(5_000).copied().collect();
        prop_assert!(tally.goodness_of_fit(&dist).p_value() > 1e-5);
    }
}

#[test]
fn the_generator_never_changes() {
    let first = [Rng::new(0), Rng::new(1), Rng::stream(0, 1)].map(|mut rng| rng.next_u64());
    assert_eq!(first, [984590249196940810, 4893340240604269476, 4065178072415740936]);
}

#[test]
fn neighbouring_seeds_and_streams_are_independent() {
    let pairs = Dist::<u64, f64>::uniform(0..64).unwrap();
    let neighbours: [fn(u64) -> [Rng; 2]; 4] = [
        |i| [Rng::stream(7, 2 * i), Rng::stream(7, 2 * i + 1)],
        |i| [Rng::stream(7, i), Rng::stream(8, i)],
        |i| [Rng::stream(i, 1 << 20), Rng::stream(1 << 20, i)],
        |i| [Rng::stream(i, !i), Rng::stream(!i, i)],
    ];
    for generators in neighbours {
        let draw = |[mut a, mut b]: [Rng; 2]| 8 * a.below(8) + b.below(8);
        let tally: Tally<u64> = (0..20_000).map(generators).map(draw).collect();
        assert!(tally.goodness_of_fit(&pairs).p_value() > 1e-4);
    }
}

#[test]
fn shuffles_and_large_bounds_are_unbiased() {
    let mut rng = Rng::new(3);
    let mut shuffled = || {
        let mut cards = [0, 1, 2, 3];
        rng.shuffle(&mut cards);
        cards
    };
    let orders: Tally<_> = (0..10_000).map(|_| shuffled()).collect();
    let all: Dist<_, f64> = Dist::uniform(orders.iter().map(|(&order, _)| order)).unwrap();
    assert_eq!(all.len(), 24);
    assert!(orders.goodness_of_fit(&all).p_value() > 1e-4);
    let residues: Tally<_> = (0..3_000).map(|_| rng.below(3 << 62) % 3).collect();
    assert!(residues.goodness_of_fit(&Dist::<_, f64>::uniform(0..3).unwrap()).p_value() > 1e-4);
}

fn tally(counts: &[u64]) -> Tally<usize> {
    let mut tally = Tally::new();
    counts.iter().enumerate().for_each(|(outcome, &times)| tally.add_many(outcome, times));
    tally
}

#[test]
fn the_test_of_fit_has_the_tails_of_chi_square() {
    let fit = |counts: &[u64], sides| {
        tally(counts).goodness_of_fit(&Dist::<_, f64>::uniform(0..sides).unwrap())
    };
    // The first is the chance of a normal variable to pass two standard deviations.
    assert!((fit(&[60, 40], 2).p_value() - 0.045_500_263_896_358).abs() < 1e-12);
    assert!((fit(&[110, 90, 100], 3).p_value() - (-1.0_f64).exp()).abs() < 1e-12);
    assert!((fit(&[110, 90, 100, 100], 4).p_value() - 0.572_406_704_470_880).abs() < 1e-12);
    assert!((fit(&[110, 90, 100, 100, 100], 5).p_value() - 2.0 * (-1.0_f64).exp()).abs() < 1e-12);
    assert_eq!(fit(&[3, 3, 3, 3, 3], 5).degrees_of_freedom(), 1);
    assert_eq!(fit(&[3, 0], 2).p_value(), 1.0);
    assert_eq!(fit(&[50, 50, 1], 2).p_value(), 0.0);
}

#[test]
fn a_tally_estimates_its_mean() {
    let mean = tally(&[1, 0, 1]).mean().unwrap();
    assert_eq!((mean.value(), mean.standard_error()), (1.0, 1.0));
    assert_eq!(tally(&[1]).mean().unwrap().standard_error(), f64::INFINITY);
    assert!(tally(&[]).mean().is_err());
}

#[test]
fn a_full_tally_stops_growing() {
    let mut tally = Tally::from_iter([1, 2, 3]);
    tally.add_many(4, u64::MAX);
    assert_eq!(tally.total(), u64::MAX);
    assert_eq!(tally.map(|&n| n % 2).count(&0), u64::MAX - 2);
}

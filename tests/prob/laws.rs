use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_prob::{BigRational, Dist, Number};
use spielbaum_testkit::{dists, probabilities, seeded, truncated_dists};

use crate::exact;

fn any_dist() -> impl Strategy<Value = Dist<usize>> {
    dists(0..5_usize, 6)
}

/// A function from outcomes to distributions, as a table.
fn kernel() -> impl Strategy<Value = Vec<Dist<usize>>> {
    vec(any_dist(), 5)
}

fn is_well_formed<T: Ord>(dist: &Dist<T>) -> bool {
    dist.iter().map(|(_, p)| p).sum::<BigRational>() == exact("1")
        && dist.iter().all(|(_, p)| *p > exact("0") && p.reduced().denom() == p.denom())
        && dist.outcomes().is_sorted_by(|a, b| a < b)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn it_is_a_monad(dist in any_dist(), f in kernel(), g in kernel(), start in 0..5_usize) {
        prop_assert_eq!(&Dist::certain(start).bind(|&x| f[x].clone()), &f[start]);
        prop_assert_eq!(&dist.bind(|&x| Dist::certain(x)), &dist);
        prop_assert_eq!(
            dist.bind(|&x| f[x].clone()).bind(|&y| g[y].clone()),
            dist.bind(|&x| f[x].bind(|&y| g[y].clone()))
        );
        prop_assert_eq!(dist.map(|x| x / 2), dist.bind(|x| Dist::certain(x / 2)));
    }

    #[test]
    fn every_operation_keeps_the_mass(a in any_dist(), b in any_dist(), f in kernel()) {
        prop_assert!(is_well_formed(&a.map(|x| x % 2)));
        prop_assert!(is_well_formed(&a.bind(|&x| f[x].clone())));
        prop_assert!(is_well_formed(&a.product(&b)));
        prop_assert!(is_well_formed(&a.condition(|x| x >= a.median()).unwrap()));
        prop_assert!(is_well_formed(&a.sum_of(5).unwrap()));
        prop_assert!(is_well_formed(&a.keep_highest(5, 2).unwrap()));
    }

    #[test]
    fn products_and_mixtures_are_binds(a in any_dist(), b in any_dist(), p in probabilities()) {
        prop_assert_eq!(a.product(&b), a.bind(|&x| b.map(|&y| (x, y))));
        let coin = Dist::<bool>::bernoulli(p).unwrap();
        let parts = [(&a, true), (&b, false)];
        let mixed = parts.map(|(part, side)| (part.clone(), coin.probability(&side) * exact("3")));
        prop_assert_eq!(
            Dist::mixture(mixed).unwrap(),
            coin.bind(|&heads| if heads { a.clone() } else { b.clone() })
        );
    }

    #[test]
    fn a_quantile_inverts_the_distribution_function(a in any_dist(), level in probabilities()) {
        let first = a.outcomes().find(|x| a.cdf(x) >= level).unwrap();
        prop_assert_eq!(a.quantile(&level).unwrap(), first);
    }

    #[test]
    fn floats_follow_fractions(a in any_dist(), b in any_dist(), f in kernel()) {
        let (x, y) = (a.to_f64(), b.to_f64());
        let pairs = [
            (a.bind(|&i| f[i].clone()), x.bind(|&i| f[i].to_f64())),
            (a.combine(&b, |i, j| i * j), x.combine(&y, |i, j| i * j)),
            (a.sum_of(9).unwrap(), x.sum_of(9).unwrap()),
            (a.keep_highest(7, 3).unwrap(), x.keep_highest(7, 3).unwrap()),
            (a.keep_lowest(7, 3).unwrap(), x.keep_lowest(7, 3).unwrap()),
        ];
        let close = |exact: BigRational, float: f64| (exact.as_f64() - float).abs() < 1e-11;
        for (exact, float) in pairs {
            prop_assert!(exact.outcomes().eq(float.outcomes()));
            for (outcome, p) in &exact {
                prop_assert!((float.probability(outcome) / p.as_f64() - 1.0).abs() < 1e-12);
            }
            prop_assert!(close(exact.mean(), float.mean()));
            prop_assert!(close(exact.variance(), float.variance()));
        }
        prop_assert!(close(a.total_variation(&b), x.total_variation(&y)));
    }

    #[test]
    fn an_event_and_its_opposite_share_the_cut_off(part in truncated_dists(0..4_u8, 5)) {
        let (low, high) = (part.probability_that(|&x| x < 2), part.probability_that(|&x| x >= 2));
        let total: BigRational = Number::plus(low.lower(), high.upper());
        prop_assert_eq!(total, exact("1"));
    }
}

use spielbaum_prob::{Bounded, Dist, Truncated};

use crate::exact;

#[test]
fn a_precision_rounds_bounds_outwards() {
    let shown = |lower, upper| format!("{:.2}", Bounded::new(lower, upper).unwrap());
    assert_eq!(shown(0.709, 0.7091), "[0.70, 0.71]");
    assert_eq!(shown(-0.001, 12.5), "[-0.01, 12.50]");
    assert_eq!(shown(f64::NEG_INFINITY, -0.001), "[-inf, 0.00]");
    assert_eq!(shown(0.709, 0.709), "0.71");
    let thirds = Bounded::new(exact("1/3"), exact("4/3")).unwrap();
    assert_eq!(format!("{thirds} {thirds:.0} {thirds:.1}"), "[1/3, 4/3] [0, 2] [0.3, 1.4]");
}

#[test]
fn debug_shows_fractions_for_any_outcome() {
    let dist: Dist<_> = Dist::from_counts([(Some((1, false)), 1_u8), (None, 2)]).unwrap();
    assert_eq!(format!("{dist:?}"), "{None: 2/3, Some((1, false)): 1/3}");
    let part = Truncated::from_options(dist);
    assert_eq!(format!("{part:.2?}"), "{(1, false): 0.33, cut off: 0.67}");
}

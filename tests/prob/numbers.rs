use num_integer::Integer;
use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_prob::fraction::{gcd, reduced};
use spielbaum_prob::{BigInt, BigRational, BigUint, Number, ParseError, parse_exact, parse_float};
use spielbaum_testkit::seeded;

/// Runs of zeros and ones provoke the rare branches.
fn naturals() -> impl Strategy<Value = BigUint> {
    vec(prop_oneof![4 => any::<u32>(), 1 => Just(0), 1 => Just(u32::MAX), 1 => Just(1)], 0..14)
        .prop_map(BigUint::new)
}

fn fractions() -> impl Strategy<Value = BigRational> {
    (naturals(), naturals(), naturals()).prop_map(|(a, b, c)| {
        BigRational::new(BigInt::from(a) - BigInt::from(b), (c + 1_u8).into())
    })
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn lehmer_agrees_with_stein(a in naturals(), b in naturals(), shared in naturals()) {
        prop_assert_eq!(gcd(&a, &b), a.gcd(&b));
        let (a, b) = (a * &shared, b * &shared);
        prop_assert_eq!(gcd(&a, &b), a.gcd(&b));
        prop_assert_eq!(gcd(&a, &(&a + &shared)), shared);
    }

    #[test]
    fn fast_arithmetic_gives_lowest_terms(a in fractions(), b in fractions()) {
        prop_assert_eq!(a.plus(&b).into_raw(), (&a + &b).into_raw());
        prop_assert_eq!(a.plus(&(&b - &a)).into_raw(), b.clone().into_raw());
        prop_assert_eq!(a.times(&b).into_raw(), (&a * &b).into_raw());
        prop_assert_eq!(Number::dot([(&a, &b), (&b, &b)]).into_raw(), ((&a + &b) * &b).into_raw());
        prop_assert_eq!(reduced(a.numer() * -6, a.denom() * -6).into_raw(), a.into_raw());
    }

    #[test]
    fn a_printed_float_is_read_back(x in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        prop_assert_eq!(parse_float(&format!("{x:e}")), Ok(x));
    }
}

#[test]
fn a_tenth_in_all_its_forms() {
    let forms =
        ["0.1", "0,1", "1/10", ".1", "+1e-1", "10%", "10 %", " 1 / 10\r\n", "\u{feff}0.5/5"];
    for text in forms {
        assert_eq!(parse_exact(text), Ok(BigRational::ratio(1, 10)), "{text:?}");
    }
    assert_eq!(parse_exact("−2.5E1"), Ok(BigRational::integer(-25)));
}

#[test]
fn other_texts_are_refused() {
    for text in ["", ".", "-", "NaN", "inf", "1.2.3", "1,000.5", "1/2/3", "1_0", "--1", "1e", "0x1"]
    {
        let parsed = parse_exact(text);
        assert!(matches!(parsed, Err(ParseError::Malformed { text: named, .. }) if named == text));
    }
    assert!(matches!(parse_exact("1/0.0"), Err(ParseError::ZeroDenominator { .. })));
    assert!(matches!(parse_exact("1e999999999999"), Err(ParseError::OutOfRange { .. })));
    assert!(matches!(parse_float("1e400"), Err(ParseError::OutOfRange { .. })));
}

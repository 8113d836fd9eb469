use proptest::prelude::*;
use serde_json::{from_str, to_string};
use spielbaum_prob::dice::Expression;
use spielbaum_prob::{Bounded, Dist, Estimate, Fit, Tally, Truncated};
use spielbaum_testkit::{dists, seeded, truncated_dists};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn what_is_saved_is_loaded(
        exact in dists(any::<i8>(), 6),
        float in dists(any::<i8>(), 6),
        part in truncated_dists(any::<i8>(), 6),
    ) {
        prop_assert_eq!(from_str::<Dist<i8>>(&to_string(&exact)?)?, exact);
        prop_assert_eq!(from_str::<Dist<i8, f64>>(&to_string(&float)?)?, float);
        prop_assert_eq!(from_str::<Truncated<i8>>(&to_string(&part)?)?, part);
    }
}

#[test]
fn fractions_are_strings_and_decimals_are_exact() {
    let dist: Dist<u8> = from_str(r#"[[2, 0.1], [1, "9/10"], [3, 0]]"#).unwrap();
    assert_eq!(to_string(&dist).unwrap(), r#"[[1,"9/10"],[2,"1/10"]]"#);
    let open = Bounded::new(1.0, f64::INFINITY).unwrap();
    assert_eq!(to_string(&open).unwrap(), r#"{"lower":1.0,"upper":"inf"}"#);
    assert_eq!(from_str::<Bounded>(&to_string(&open).unwrap()).unwrap(), open);
}

#[test]
fn loading_checks_what_it_reads() {
    let message = |text| from_str::<Dist<u8>>(text).unwrap_err().to_string();
    assert!(message(r#"[[1, "1/2"]]"#).contains("add up to 1/2"));
    assert!(message(r#"[[1, "2"], [2, "-1"]]"#).contains("negative"));
    assert!(message(r#"[[1, "1/0"]]"#).contains("divides by zero"));
    assert!(message("[]").contains("empty"));
    assert!(from_str::<Bounded>(r#"{"lower": 2, "upper": 1}"#).is_err());
    assert!(from_str::<Estimate>(r#"{"value": 2, "standard_error": -1}"#).is_err());
}

#[test]
fn a_tally_is_a_list_of_counts() {
    let tally: Tally<u8> = from_str("[[2, 1], [1, 4], [2, 2], [3, 0]]").unwrap();
    assert_eq!((to_string(&tally).unwrap().as_str(), tally.total()), ("[[1,4],[2,3]]", 7));
    assert!(from_str::<Tally<u8>>("[[1, 18446744073709551615], [2, 1]]").is_err());
}

#[test]
fn an_expression_is_its_text_and_a_fit_its_figures() {
    let expression: Expression = from_str(r#""4 W6 KH3""#).unwrap();
    assert_eq!(to_string(&expression).unwrap(), r#""4d6kh3""#);
    let coin = to_string(&"d2".parse::<Expression>().unwrap().odds().unwrap()).unwrap();
    let odds = r#"{"outcomes":[[1,"1/2"],[2,"1/2"]],"cut_off":"0","mean":"3/2","variance":"1/4"}"#;
    assert_eq!(coin, odds);
    assert!(from_str::<Expression>(r#""4d""#).is_err());
    let text = r#"{"chi_square":2.5,"degrees_of_freedom":3}"#;
    assert_eq!(to_string(&from_str::<Fit>(text).unwrap()).unwrap(), text);
    assert!(from_str::<Fit>(&text.replace("2.5", "-1")).is_err());
}

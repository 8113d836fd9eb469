use proptest::prelude::*;
use spielbaum_prob::dice::{Expression, Odds};
use spielbaum_prob::{Dist, Error, Number};
use spielbaum_testkit::seeded;

use crate::dice::rolls;
use crate::exact;

fn odds(text: &str) -> Odds {
    text.parse::<Expression>().unwrap_or_else(|error| panic!("{text}: {error}")).odds().unwrap()
}

fn dist(text: &str) -> Dist<i64> {
    odds(text).outcomes().clone().into_dist().unwrap()
}

#[test]
fn expressions_have_their_known_means() {
    for (text, mean) in [
        ("4d6kh3", "15869/1296"),
        ("2d20kh1", "553/40"),
        ("d%", "101/2"),
        ("4dF", "0"),
        ("4d6r1", "16"),
        ("4d6ro1", "47/3"),
        ("3d6!", "63/5"),
        ("8d10>=7", "16/5"),
        ("6dF=-1", "2"),
        ("2 + 3 * 4 - 1 - 1", "12"),
        ("-(d4 + 1) * d6", "-49/4"),
        ("0d6 + 0d6!", "0"),
    ] {
        assert_eq!(odds(text).mean(), Some(&exact(mean)), "{text}");
    }
    // These two are icepool's.
    assert_eq!(odds("100d10kh50").mean().unwrap().as_f64(), 397.931_972_945_850_3);
    assert_eq!(odds("100d20kh50").mean().unwrap().as_f64(), 772.108_085_808_581_2);
}

#[test]
fn spellings_of_one_roll_agree() {
    for texts in [
        &["4d6kh3", "4d6dl1", "4d6dl", "4D6K3", " 4 W 6 kh 3\r\n", "\u{feff}+(4d6KH3)"][..],
        &["2d6*10-1", "2d6 × 10 − 1", "10 x (d6 + 1d6) + -1"],
        &["8d10>=7", "8d10 ≥ 7", "8d10>6", "8 - 8d10<=6"],
        &["3d6r1r2", "3d6r<3", "3d6r<=2r1", "3d4+6"],
    ] {
        texts.iter().for_each(|text| assert_eq!(odds(text), odds(texts[0]), "{text}"));
    }
    assert_ne!(dist("2*d6"), dist("2d6"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_term_matches_the_list_of_all_rolls(
        count in 0..5_u32, sides in 2..6_i64, reroll in 0..3_usize, keep in 0..5_usize,
        number in 0..6_usize, test in 0..5_usize, face in 0..7_i64,
    ) {
        let die = Dist::die(sides).unwrap();
        let twice = die.combine(&die, |&first, &second| if first == 2 { second } else { first });
        let (reroll, die) =
            [("", die.clone()), ("r2", die.condition(|&f| f != 2).unwrap()), ("ro2", twice)][reroll].clone();
        let (all, some) = (count as usize, number.min(count as usize));
        let (keep, kept) = [
            (String::new(), 0..all),
            (format!("kh{number}"), all - some..all),
            (format!("kl{number}"), 0..some),
            (format!("dh{number}"), 0..all - some),
            (format!("dl{number}"), some..all),
        ][keep].clone();
        type Test = fn(&i64, &i64) -> bool;
        let tests: [(_, Test); 4] =
            [("<", i64::lt), ("<=", i64::le), (">", i64::gt), (">=", i64::ge)];
        let (word, test) = tests.get(test).copied().unzip();
        let worth = |shown: &i64| test.map_or(*shown, |test| test(shown, &face).into());
        let plain = rolls(&die, count).map(|roll| roll[kept.clone()].iter().map(worth).sum());
        let word = word.map(|word| format!("{word}{face}")).unwrap_or_default();
        prop_assert_eq!(dist(&format!("{count}d{sides}{reroll}{keep}{word}")), plain);
    }
}

#[test]
fn the_moments_of_explosions_are_the_limits_of_those_that_are_cut_off() {
    for text in ["3d6!", "d4!*d3!-2dF!", "2d6ro1!", "d6r6!"] {
        let expression: Expression = text.parse().unwrap();
        assert!(expression.odds().unwrap().outcomes().cut_off().as_f64() <= 3e-9, "{text}");
        let odds = expression.odds_to_depth(24).unwrap();
        let near = odds.outcomes().given_finished().unwrap();
        assert!((near.mean().as_f64() - odds.mean().unwrap().as_f64()).abs() < 1e-7, "{text}");
        let variance = odds.variance().unwrap().as_f64();
        assert!((near.variance().as_f64() - variance).abs() < 1e-4, "{text}");
    }
    let kept = "2d2!!kh1".parse::<Expression>().unwrap().odds_to_depth(1).unwrap();
    assert_eq!(kept.outcomes().to_string(), "{1: 1/4, 3: 5/16, cut off: 7/16}");
    assert_eq!(kept.mean(), None);
}

#[test]
fn what_is_malformed_or_ambiguous_is_refused_with_its_place() {
    for (text, place, words) in [
        ("", 1, "found the end"),
        ("3d", 3, "number of sides"),
        ("d0", 2, "at least one side"),
        ("2d6 3", 5, "between two numbers"),
        ("2d6 d8", 5, "`+` to add"),
        ("(d6", 4, "`)`"),
        ("d6)", 3, "not opened"),
        ("d6/2", 3, "found `/`"),
        ("2d6+3>=7", 6, "directly after"),
        ("d6r<7", 2, "every face"),
        ("d1!", 2, "only explode"),
        ("d6r<6!", 2, "only explode"),
        ("4d6!kh3", 3, "write `!!`"),
        ("5d10!>=8", 6, "which faces explode"),
        ("5d6dh1dl1", 7, "only once"),
        ("4d6r1ro2", 6, "mixed"),
        ("4d6kh2=6", 7, "not with `=`"),
    ] {
        let error = text.parse::<Expression>().unwrap_err();
        assert!(error.to_string().contains(words), "{text}: {error}");
        assert_eq!((error.place(), error.is_too_large()), (place, false), "{text}: {error}");
    }
}

#[test]
fn what_is_oversized_is_refused_before_any_work() {
    for text in ["1+".repeat(600) + "1", "(".repeat(40), "-".repeat(40), "4294967296d6".into()] {
        assert!(text.parse::<Expression>().unwrap_err().is_too_large(), "{text}");
    }
    let error = |text: &str| text.parse::<Expression>().unwrap().odds().unwrap_err();
    let many = "+1000d20".repeat(100);
    for text in ["1000000d6", "d4000000000", "5000d100kh2500", "d9999*d9999", "999d99!", &many] {
        assert!(matches!(error(text), Error::TooLarge { .. }), "{text}");
    }
    assert!(matches!(error("4000000000*4000000000"), Error::Overflow { .. }));
}

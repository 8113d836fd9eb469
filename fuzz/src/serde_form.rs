//! What is loaded keeps the invariants of its type, and can be saved and loaded again.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spielbaum::hitster::Rules;
use spielbaum::memory::Memory;
use spielbaum::prob::{BigRational, Bounded, Dist, Estimate, Number, Truncated};
use spielbaum::{Cost, Limit};

/// For each type an example, and what must hold.
type Form = (&'static str, fn(&[u8]));

const FORMS: &[Form] = &[
    (r#"[[1,"1/3"],[-2,0.5],[1,"1/6"]]"#, dist::<BigRational>),
    (r#"[[1,0.25],[2,"3/4"],[3,1e-320]]"#, dist::<f64>),
    (r#"{"outcomes":[[1,"1/3"],[2,0]],"cut_off":"2/3"}"#, truncated::<BigRational>),
    (r#"{"outcomes":[[1,0.5],[2,0.25]],"cut_off":0.25}"#, truncated::<f64>),
    (r#"{"lower":"-1/3","upper":2}"#, bounded::<BigRational>),
    (r#"{"lower":0.5,"upper":"inf"}"#, bounded::<f64>),
    (r#"{"value":4.4,"standard_error":"inf"}"#, |json| {
        holds(json, |it: &Estimate| it.value().is_finite() && it.standard_error() >= 0.0);
    }),
    ("8", |json| holds(json, |game: &Memory| (1..=1_000_000).contains(&game.pairs()))),
    (r#"{"cards":[[1982,2],[1969,1]]}"#, |json| holds(json, crate::deck::is_sound)),
    (r#"{"between":[1950,2020]}"#, |json| holds(json, crate::deck::is_sound)),
    (r#"{"tokens":5,"cap":3,"earn":"always"}"#, |json| {
        let allowed = |count| (1..=1_000).contains(&count);
        holds(json, |rules: &Rules| allowed(rules.tokens()) && rules.cap().is_none_or(allowed));
    }),
    (r#"{"memory":{"needed":9,"allowed":8}}"#, |json| {
        holds(json, |limit: &Limit| !limit.to_string().is_empty());
    }),
    (r#"{"time":{"secs":1,"nanos":2},"nodes":3,"memory":4,"disk":5}"#, |json| {
        holds(json, |cost: &Cost| cost.time.subsec_nanos() < 1_000_000_000);
    }),
];

pub fn check(input: &[u8]) {
    if let Some(((_, check), json)) = crate::choose(FORMS, input) {
        check(json);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    FORMS.iter().enumerate().map(|(index, (example, _))| crate::chosen(index, example)).collect()
}

fn holds<T>(json: &[u8], invariant: impl Fn(&T) -> bool)
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let Ok(loaded) = serde_json::from_slice::<T>(json) else { return };
    assert!(invariant(&loaded), "{loaded:?}");
    let saved = serde_json::to_string(&loaded).expect("it can be saved");
    assert_eq!(serde_json::from_str::<T>(&saved).expect("it loads again"), loaded);
}

/// Whether the outcomes ascend, and their masses are positive and add up to 1 with `rest`.
fn is_whole<'a, P: Number>(
    masses: impl Iterator<Item = (&'a i8, &'a P)> + Clone,
    rest: &P,
) -> bool {
    let total = masses.clone().fold(rest.clone(), |sum, (_, mass)| sum.plus(mass));
    let is_one = if P::EXACT { total.is_one() } else { (total.as_f64() - 1.0).abs() < 1e-12 };
    is_one
        && *rest >= P::zero()
        && masses.clone().all(|(_, mass)| *mass > P::zero())
        && masses.is_sorted_by(|a, b| a.0 < b.0)
}

fn dist<P: Number>(json: &[u8]) {
    holds(json, |dist: &Dist<i8, P>| is_whole(dist.iter(), &P::zero()));
}

fn truncated<P: Number>(json: &[u8]) {
    holds(json, |part: &Truncated<i8, P>| is_whole(part.iter(), part.cut_off()));
}

fn bounded<P: Number>(json: &[u8]) {
    holds(json, |bounds: &Bounded<P>| bounds.lower() <= bounds.upper());
}

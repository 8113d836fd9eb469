//! What is loaded keeps the invariants of its type, and can be saved and loaded again.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spielbaum::hitster::Rules;
use spielbaum::markov::{Chain, Expectation, Mdp};
use spielbaum::memory::Memory;
use spielbaum::prob::{BigRational, Bounded, Dist, Estimate, Number, Tally, Truncated};
use spielbaum::{Cost, Ending, Limit, Player, ScoreRange, Value};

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
    ("[[3,2],[1,5],[3,0]]", |json| {
        holds(json, |it: &Tally<i8>| it.iter().map(|(_, times)| times).sum::<u64>() == it.total());
    }),
    (r#"{"first_leads_by":-3}"#, |json| {
        holds(json, |ending: &Ending| ScoreRange::ANY.contains(ending.score(Player::Second)));
    }),
    (r#"{"player":"second","scores":{"lower":0,"upper":9}}"#, |json| {
        holds(json, |value: &Value| {
            let scores = value.seen_by(value.player().other()).scores();
            ScoreRange::ANY.contains(scores.lower()) && ScoreRange::ANY.contains(scores.upper())
        });
    }),
    (r#""7/2""#, |json| {
        holds(json, |mean: &Expectation<BigRational>| !mean.to_string().is_empty())
    }),
    (CHAIN, model::<Chain<i8>>),
    (DECISIONS, model::<Mdp<i8, bool>>),
];

const CHAIN: &str = r#"{"start":0,"players":1,"states":[
{"state":5,"turn":0,"choices":[{"name":[],"outcomes":[
{"next":0,"probability":"1/2","rewards":["1"]},{"next":1,"probability":"1/2","rewards":["0"]}]}]},
{"state":6,"turn":0,"choices":[]}]}"#;

const DECISIONS: &str = r#"{"start":1,"players":2,"states":[{"state":6,"turn":0,"choices":[]},
{"state":5,"turn":1,"choices":[
{"name":[true],"outcomes":[{"next":0,"probability":"1","rewards":["1","-2/3"]}]},
{"name":[false],"outcomes":[{"next":1,"probability":"1","rewards":["0","0"]}]}]}]}"#;

pub fn check(input: &[u8]) {
    if let Some(((_, check), json)) = crate::choose(FORMS, input) {
        check(json);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    serde_json::from_str::<Chain<i8>>(CHAIN).expect("a sound example");
    serde_json::from_str::<Mdp<i8, bool>>(DECISIONS).expect("a sound example");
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

/// Models have no equality, so their saved forms are compared.
fn model<T: Serialize + DeserializeOwned>(json: &[u8]) {
    let save = |model: &T| serde_json::to_string(model).expect("it can be saved");
    let Ok(loaded) = serde_json::from_slice::<T>(json) else { return };
    let saved = save(&loaded);
    assert_eq!(save(&serde_json::from_str(&saved).expect("it loads again")), saved);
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

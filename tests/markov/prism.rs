//! Reading PRISM's explicit files.

use proptest::prelude::*;
use spielbaum_core::Limit;
use spielbaum_markov::drn::{Drn, Model};
use spielbaum_markov::{Error, Exact, prism};
use spielbaum_testkit::seeded;

use crate::budget;

/// A toll of 3 for a safe way, or a risky one that costs 2 when it fails and 1/2 to climb back.
const WAYS: [(&str, &str); 4] = [
    ("m.tra", "3 4 5\n0 0 2 1 safe\n0 1 1 0.25 risky\n0 1 2 0.75 risky\n1 0 0 1\n2 0 2 1\n"),
    ("m.lab", "0=\"init\" 1=\"deadlock\" 2=\"goal\"\n0: 0\n2: 2\n"),
    ("m.srew", "3 1\n1 0.5\n"),
    ("m.trew", "3 4 2\n0 0 2 3\n0 1 1 2\n"),
];

fn with(from: &str, to: &str) -> Result<Drn, Error> {
    let texts = WAYS.map(|(_, text)| text.replace(from, to));
    let files: Vec<_> = WAYS.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect();
    prism::parse(&files, &budget())
}

#[test]
fn the_rewards_of_states_and_transitions_add_up() -> Result<(), Error> {
    let file = prism::parse(&WAYS, &budget())?;
    let Model::Mdp(mdp) = file.model() else { panic!("three counts make an MDP") };
    let cost = mdp.minimize().reward_of(file.reward("default")?).until(file.label("goal")?);
    assert_eq!(cost.mean(Exact, &budget())?.to_string(), "5/6");
    let labels: Vec<_> = file.labels().collect();
    assert_eq!(labels, [("deadlock", &[][..]), ("goal", &[2]), ("init", &[0])]);
    Ok(())
}

#[test]
fn every_layout_gives_the_same_model() -> Result<(), Error> {
    let model = prism::parse(&WAYS, &budget())?.to_string();
    let rows = "3 4 5\n0 1:2 safe\n0 0.25:1 0.75:2 risky\n1 1:0\n2 1:2\n";
    for (from, to) in
        [(WAYS[0].1, rows), ("\n", "\r\n"), ("\n", "\n\n# so\n"), (" ", "\t "), ("0.25", "2.5E-1")]
    {
        assert_eq!(with(from, to)?.to_string(), model, "{to:?}");
    }
    let [tra, lab, srew, trew] = WAYS.map(|(_, text)| text);
    let combined = format!(
        "# Transitions (MDP)\n{tra}\n# States\n(s)\n0:(0)\n1:(1)\n2:(2)\n# Labels\n{lab}\
         # Reward structure \"toll\"\n# State rewards\n{srew}\
         # Reward structure \"toll\"\n# Transition rewards\n{trew}"
    );
    assert!(prism::is_meant(&combined) && !prism::is_meant(&model));
    let read = prism::parse(&[("m.pexp", &combined)], &budget())?;
    assert_eq!(read.to_string(), model.replace("default", "toll"));
    let numbered = prism::parse(&[WAYS[0], ("m1.srew", srew), ("m2.trew", trew)], &budget())?;
    assert_eq!(numbered.rewards().collect::<Vec<_>>(), ["1", "2"]);
    Ok(())
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    for (from, to, message) in [
        ("0.75", "0.5", "m.tra: line 3: in state 0 the probabilities sum to 3/4"),
        ("3 4 5", "3 4 6", "m.tra: line 1: the header claims 6 transitions"),
        ("3 4 5", "3 4 5 2", "m.tra: line 1: expected the two counts"),
        ("3 4 5", "# Transitions (CTMC)\n3 5", "m.tra: line 2: the type must be DTMC or MDP"),
        ("0.75 risky", "0.75 bold", "m.tra: line 4: the transitions of one choice"),
        ("1 0 0 1\n", "1 1 0 1\n", "m.tra: line 5: expected choice 0 of state 1"),
        ("1 0 0 1\n", "1 0 0 1 7\n", "m.tra: line 5: \"7\" follows the transition"),
        ("2 0 2 1", "0 2 2 1", "m.tra: line 6: state 0 comes after a later one"),
        ("2: 2", "2: 3", "m.lab: line 3: there is no label 3"),
        ("3 1\n", "4 1\n", "m.srew: line 1: these counts are not those of the model"),
        ("1 0.5", "3 0.5", "m.srew: line 2: there is no state 3"),
        ("0 1 1 2", "0 1 0 2", "m.trew: line 3: the model has no such transition"),
        ("0 1 1 2", "0 0 2 2", "m.trew: line 3: the transition has a reward already"),
    ] {
        let found = with(from, to).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
    let vast = prism::parse(&[("m.tra", "4000000000 0")], &budget().with_memory(1 << 20));
    assert!(matches!(vast, Err(Error::Limit(Limit::Memory { .. }))));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_changed_or_added_number_goes_unnoticed(file in 0..4_usize, at: prop::sample::Index, digit in 1..10_u8, adds: bool) {
        let text = WAYS[file].1;
        let changed = crate::drn::with_number(text, at, digit, adds);
        // The number of a label that no state has is only a name, and a label may be given twice.
        prop_assume!(changed != text && (file != 1 || changed.contains(" 1=") && !changed.contains("2 2")));
        let shown = |file: Drn| (file.to_string(), file.rounded_rows());
        prop_assert_ne!(with(text, &changed).map(shown), with(text, text).map(shown), "{}", changed);
    }
}

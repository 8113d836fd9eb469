//! Reading and writing DRN.

use proptest::prelude::*;
use spielbaum_core::Limit;
use spielbaum_markov::drn::{Drn, Model};
use spielbaum_markov::{Chain, Error, Exact, Mdp};
use spielbaum_testkit::{decision_processes, seeded};

use crate::plain::among;
use crate::{budget, ratio};

const DIE: &str = "// Rolls until a six
@type: DTMC
@value_type: rational
@parameters

@reward_models
time cost
@nr_states
2
@nr_choices
2
@model
state 0 [1, 1/2] init \"not yet\"
\taction roll [0, 0.25]
\t\t0 : 5/6
\t\t1 : 1/6
state 1 [0, 0] six
\taction 0 [0, 0]
\t\t1 : 1
";

/// The expected cost until a six, and the number of rounded rows.
fn cost(text: &str) -> Result<(String, usize), Error> {
    let file = Drn::parse(text, &budget())?;
    let Model::Chain(chain) = file.model() else { panic!("a DTMC is a chain") };
    let cost = chain.reward_of(file.reward("cost")?).until(file.label("six")?);
    Ok((cost.mean(Exact, &budget())?.to_string(), file.rounded_rows()))
}

#[test]
fn the_rewards_of_state_and_action_add_up() -> Result<(), Error> {
    assert_eq!(cost(DIE)?, ("9/2".into(), 0));
    let file = Drn::parse(DIE, &budget())?;
    assert_eq!(
        file.labels().collect::<Vec<_>>(),
        [("init", &[0][..]), ("not yet", &[0]), ("six", &[1])]
    );
    assert!(matches!(file.label("seven"), Err(Error::UnknownLabel { .. })));
    assert!(matches!(file.reward("money"), Err(Error::UnknownReward { .. })));
    Ok(())
}

#[test]
fn layout_does_not_matter() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n "),
        ("// Rolls", "\u{feff}// Rolls"),
        ("\t", ""),
        (" : ", ":"),
        ("@type: DTMC", "@TYPE dtmc"),
        ("@nr_states\n", "@nr_states: "),
        ("@nr_choices\n2\n", ""),
        ("time cost", "time cost // in coins"),
        ("[1, 1/2] init", "init [1, 1/2]"),
        ("[0, 0]", "[0]"),
        ("six\n", "six // of course\r"),
        ("5/6", "(5)/(6)"),
        ("state 1 ", "State 1"),
        ("\taction 0 [0, 0]\n", "//[x=1]\n"),
        ("1 : 1/6", "1 : 1/12\n1 : 1 / 12 // twice\n0 : 0"),
        ("5/6", "50000000000000000000000/60000000000000000000000"),
    ] {
        assert_eq!(cost(&DIE.replace(from, to)), Ok(("9/2".into(), 0)), "{from:?} as {to:?}");
    }
}

#[test]
fn placeholders_stand_for_their_numbers() {
    let text = DIE.replace("5/6", "$0").replace("1/2", "$1").replace("rational", "parametric");
    let defined = "@placeholders\n$0 : (5)/(6)\n$1 : 1/2\n@reward_models";
    assert_eq!(cost(&text.replace("@reward_models", defined)), Ok(("9/2".into(), 0)));
}

#[test]
fn rewards_that_are_left_out_are_zero_and_a_model_may_lack_its_name() -> Result<(), Error> {
    assert_eq!(cost(&DIE.replace("[0, 0.25]", "[7]"))?, ("3".into(), 0));
    let unnamed = DIE.replace("time cost", " cost ");
    assert_eq!(Drn::parse(&unnamed, &budget())?.rewards().collect::<Vec<_>>(), ["default", "cost"]);
    assert_eq!(cost(&unnamed)?, ("9/2".into(), 0));
    Ok(())
}

/// The text with one of its digits changed, or with one more number at the end of a word.
pub(crate) fn with_number(text: &str, at: prop::sample::Index, digit: u8, adds: bool) -> String {
    let is_place = |c: char| if adds { c.is_whitespace() } else { c.is_ascii_digit() };
    let at = *at.get(&text.match_indices(is_place).map(|(at, _)| at).collect::<Vec<_>>());
    match adds {
        true => format!("{} {digit}{}", &text[..at], &text[at..]),
        false => format!("{}{digit}{}", &text[..at], &text[at + 1..]),
    }
}

#[test]
fn decimals_are_exact_and_may_be_rounded() {
    let with = |stay, leave| cost(&DIE.replace("5/6", stay).replace("1/6", leave));
    assert_eq!(with("0.9", "1e-1"), Ok(("15/2".into(), 0)));
    assert_eq!(with("0.666666", "0.333333"), Ok(("9/4".into(), 1)));
    assert!(with("0.66666", "0.33333").is_err() && with("666666/1000000", "1/3").is_err());
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (from, to, message) in [
        ("5/6", "4/6", "line 14: in state 0 the probabilities sum to 5/6, not to 1"),
        ("\t\t1 : 1\n", "", "line 18: in state 1 the probabilities sum to 0, not to 1"),
        ("1/6", "-1/6", "line 16: the probability -1/6 is negative"),
        ("1/6", "1/0", "line 16: \"1/0\" divides by zero"),
        ("1/6", "nan", "line 16: \"nan\" is not a number"),
        ("1 : 1/6", "2 : 1/6", "line 16: there is no state 2"),
        ("1 : 1/6", "-1 : 1/6", "line 16: \"-1\" is not the number of a state"),
        ("1 : 1/6", "1 1/6", "line 16: expected state, action or"),
        (
            "states\n2",
            "states\n1000000000",
            "line 9: the header claims 1000000000 states, but the file has 2",
        ),
        ("states\n2", "states\n0", "line 9: a model needs a state"),
        ("choices\n2", "choices\n3", "line 11: the header claims 3 choices"),
        ("state 1", "state 0", "line 17: expected state 1 next, not 0"),
        ("\t\t1 : 1\n", "1 : 1\naction 1\n", "line 20: state 1 has two actions"),
        ("[0, 0.25]", "[0, 1, 2]", "line 14: the header names 2 reward models, but here are 3"),
        ("init", "init [3]", "line 13: the state has two lists of rewards"),
        ("[1, 1/2] init", "init[3]", "line 13: \"init[3]\" could be one label"),
        ("init", "!2.5 init", "line 13: \"!2.5\" is an exit rate"),
        ("init", "init 1 : 1", "line 13: \":\" is part of a transition"),
        ("1/6", "$1", "line 16: there is no placeholder \"$1\""),
        ("@model", "@model state 0", "line 12: \"state 0\" follows @model"),
        ("[0, 0.25]", "[0, 0.25", "line 14: a [ is not closed"),
        ("yet\"", "yet", "line 13: a quote is not closed"),
        ("DTMC", "CTMC", "line 2: the type must be DTMC or MDP"),
        ("@parameters\n", "@parameters\np", "line 5: a model with parameters"),
        ("time", "cost", "line 7: two reward models"),
        ("@type: DTMC\n", "", "line 11: the header lacks @type"),
        ("@model\n", "@model\n0 : 1\n", "line 13: expected the line `state 0` first"),
        (DIE, "", "line 1: the file ends before @model"),
        (DIE, "dtmc\nmodule die", "line 1: expected a key of a DRN header"),
    ] {
        let found = Drn::parse(&DIE.replace(from, to), &budget()).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
    assert!(matches!(
        Drn::parse(DIE, &budget().with_memory(64)),
        Err(Error::Limit(Limit::Memory { .. }))
    ));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for end in 0..DIE.trim_end().len() {
        assert!(Drn::parse(&DIE[..end], &budget()).is_err(), "{}", &DIE[..end]);
    }
}

#[test]
fn names_that_would_break_the_format_are_refused() -> Result<(), Error> {
    let chain = Chain::from_matrix(&[[1_u64]])?;
    assert!(
        ["", "a\"b", "a\nstate 1"]
            .iter()
            .all(|name| chain.to_drn().with_label(name, |_| true).is_err())
    );
    assert!(
        chain.to_drn().with_reward_name(0, "two words").is_err()
            && chain.to_drn().with_reward_name(1, "cost").is_err()
    );
    Ok(())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn what_is_written_reads_back(table in decision_processes(7, 3, 0..=5), target: u8) {
        let (mdp, target) = (Mdp::explore(&table, &budget())?, among(target & !1));
        prop_assume!(mdp.states().iter().any(|&state| target(state)));
        let writer = mdp.to_drn().with_label("the goal", |&state| target(state))?.with_reward_name(0, "cost")?;
        let file = Drn::parse(&writer.to_string(), &budget())?;
        let Model::Mdp(read) = file.model() else { panic!("an MDP has choices") };
        assert_eq!(
            read.minimize().reward_of(file.reward("cost")?).until(file.label("the goal")?).mean(Exact, &budget())?,
            mdp.minimize().reward().until(|&state| target(state)).mean(Exact, &budget())?,
        );
        assert_eq!(Drn::parse(&file.to_string(), &budget())?.to_string(), file.to_string());
    }

    #[test]
    fn no_changed_or_added_number_goes_unnoticed(at: prop::sample::Index, digit in 1..10_u8, adds: bool) {
        // A comment means nothing, and neither does the name of the only action in a chain.
        let text = DIE.replace("// Rolls until a six\n", "").replace("action 0", "action stay");
        let changed = with_number(&text, at, digit, adds);
        prop_assume!(changed != text);
        let read = |text: &str| Drn::parse(text, &budget()).map(|file| file.to_string());
        prop_assert_ne!(read(&changed), read(&text), "{}", changed);
    }

    #[test]
    fn a_damaged_file_is_refused_or_is_a_chain(at in 0..DIE.len(), text in "[-0-9 \n:/.,e\"\\[\\]é@]{0,3}") {
        match Drn::parse(&[&DIE[..at], &text, &DIE[at + 1..]].concat(), &budget()) {
            Ok(file) => {
                let Model::Chain(chain) = file.model() else { panic!("a DTMC is a chain") };
                assert_eq!(chain.reach(|&state| state == 1).probability(Exact, &budget())?, ratio(1, 1));
            }
            Err(error) => assert!(matches!(error, Error::Drn { .. }), "{error}"),
        }
    }
}

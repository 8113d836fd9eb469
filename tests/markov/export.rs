//! DOT, petgraph and serde.

use spielbaum_core::process::{self, Step};
use spielbaum_markov::{Chain, Error, Mdp};

use crate::budget;

fn bet() -> Result<Mdp<bool, char>, Error> {
    let process = process::from_fn(false, |&is_over, step: &mut Step<bool, u64, char>| {
        if !is_over {
            step.choice('q').outcome(1, true);
            step.choice('b').outcome(1, true).reward(3);
            step.outcome(1, false);
            step.outcome(1, false);
        }
    });
    Mdp::explore(&process, &budget())
}

#[test]
fn dot_shows_choices_chances_and_any_text() -> Result<(), Error> {
    let dot = bet()?.to_dot();
    for part in
        ["s0 -> c1 [label=\"'b'\"", "c1 -> s0 [label=\"2/3\"]", "c1 -> s1 [label=\"1/3\\n[3]\"]"]
    {
        assert!(dot.contains(part), "{dot}");
    }
    let dot =
        Chain::from_matrix(&[[0.1, 0.9], [0.0, 1.0]])?.to_dot_with(|_| "\"]; \\N &lt;\n".into());
    assert!(
        dot.contains(r#"s0 [label="\"]; \\N &amp;lt;\n""#) && dot.contains("[label=\"0.9\"]"),
        "{dot}"
    );
    Ok(())
}

#[test]
fn petgraph_gets_states_choices_and_probabilities() -> Result<(), Error> {
    use crate::ratio;

    let graph = bet()?.to_petgraph();
    let edges: Vec<_> =
        graph.raw_edges().iter().map(|edge| (graph[edge.target()], edge.weight.clone())).collect();
    let edge = |next, choice, thirds| (next, (Some(choice), ratio(thirds, 3)));
    assert_eq!(edges, [edge(true, 'q', 3), edge(false, 'b', 2), edge(true, 'b', 1)]);
    assert_eq!(bet()?.chain(|_| 'b', &budget())?.to_petgraph().edge_count(), 2);
    Ok(())
}

#[test]
fn stored_models_are_checked_when_they_are_read() -> Result<(), Box<dyn std::error::Error>> {
    use serde_json::{from_str, to_string};
    use spielbaum_markov::{Exact, Expectation, Float};

    let text = to_string(&bet()?)?;
    assert_eq!(from_str::<Mdp<bool, char>>(&text)?.to_dot(), bet()?.to_dot());
    for (from, to, fault) in [
        ("2/3", "1/3", "sum to 2/3"),
        ("\"next\":0", "\"next\":2", "not listed"),
        ("true", "false", "twice"),
        ("\"start\":0", "\"start\":2", "a start"),
        ("\"players\":1", "\"players\":2", "each player"),
    ] {
        let error = from_str::<Mdp<bool, char>>(&text.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
    }
    let chain = Chain::from_matrix(&[[1_u64, 0], [2, 1]])?.starting_at(&1)?;
    let chain: Chain<usize> = from_str(&to_string(&chain)?)?;
    assert_eq!(to_string(&chain.steps().mean(Exact, &budget())?)?, "\"3/2\"");
    for mean in [chain.steps().mean(Float, &budget())?, Expectation::Infinite] {
        assert_eq!(from_str::<Expectation<spielbaum_prob::Bounded>>(&to_string(&mean)?)?, mean);
    }
    Ok(())
}

#[test]
fn a_solution_is_written_state_by_state() {
    use spielbaum_core::process::{Step, from_fn};
    let bet = from_fn(0, |&at: &u8, step: &mut Step<_, u64, char>| {
        for (name, odds) in [('a', 1), ('b', 2)].into_iter().filter(|_| at == 0) {
            step.choice(name).outcome(odds, 1);
            step.outcome(1, 2);
        }
    });
    let mdp = spielbaum_markov::Mdp::explore(&bet, &budget()).unwrap();
    let best =
        mdp.maximize().reach(|&at| at == 1).solve(spielbaum_markov::Exact, &budget()).unwrap();
    let written = serde_json::to_value(&best).unwrap();
    assert_eq!(written[0], serde_json::json!({ "state": 0, "value": "2/3", "choice": "b" }));
    assert_eq!(written[2], serde_json::json!({ "state": 2, "value": "0", "choice": null }));
}

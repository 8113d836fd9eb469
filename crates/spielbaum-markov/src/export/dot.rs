//! Models in the language of Graphviz.

use std::fmt::Debug;

use num_rational::BigRational;
use num_traits::Zero;
use spielbaum_core::dot::escaped;
use spielbaum_prob::Number;

use crate::space::Space;
use crate::{Chain, Mdp};

impl<S> Chain<S> {
    /// The chain for Graphviz, with states in their [`Debug`] form.
    pub fn to_dot(&self) -> String
    where
        S: Debug,
    {
        self.to_dot_with(|state| format!("{state:?}"))
    }

    /// The chain for Graphviz, with your text on the states. Any text is shown as it is.
    ///
    /// The start is bold and ends are shaded. An arrow bears its probability, and below it the
    /// players' rewards if there are any.
    pub fn to_dot_with(&self, text: impl FnMut(&S) -> String) -> String {
        dot(&self.space, text)
    }
}

impl<S, C: Debug> Mdp<S, C> {
    /// The decision process for Graphviz, with states in their [`Debug`] form.
    pub fn to_dot(&self) -> String
    where
        S: Debug,
    {
        self.to_dot_with(|state| format!("{state:?}"))
    }

    /// Like [`Chain::to_dot_with`]. Each choice is a dashed line to a point where chance takes over.
    pub fn to_dot_with(&self, text: impl FnMut(&S) -> String) -> String {
        dot(&self.space, text)
    }
}

fn dot<S, C: Debug>(space: &Space<S, C>, mut text: impl FnMut(&S) -> String) -> String {
    let graph = &space.graph;
    let mut dot = String::from("digraph model {\n  rankdir=LR;\n");
    for (state, shown) in graph.states().zip(space.states()) {
        let width = if state == space.start { ", penwidth=2.5" } else { "" };
        let fill = if graph.is_end(state) { ", style=filled" } else { "" };
        dot += &format!("  s{state} [label=\"{}\"{width}{fill}];\n", escaped(&text(shown)));
        for row in graph.rows(state) {
            let mut from = format!("s{state}");
            if let Some(choice) = space.choice(row) {
                let name = escaped(&format!("{choice:?}"));
                dot += &format!("  c{row} [shape=point];\n");
                dot += &format!(
                    "  {from} -> c{row} [label=\"{name}\", style=dashed, arrowhead=none];\n"
                );
                from = format!("c{row}");
            }
            for ((next, rewards), probability) in graph.outcomes(row) {
                let mut label = short(&probability);
                if !rewards.iter().all(Zero::is_zero) {
                    label += &format!(
                        "\\n[{}]",
                        rewards.iter().map(short).collect::<Vec<_>>().join(", ")
                    );
                }
                dot += &format!("  {from} -> s{next} [label=\"{label}\"];\n");
            }
        }
    }
    dot + "}\n"
}

/// A fraction, or a decimal where the fraction is too long to read.
fn short(number: &BigRational) -> String {
    match number.numer().bits() + number.denom().bits() {
        ..48 => number.to_string(),
        _ => format!("{:?}", number.as_f64() as f32),
    }
}

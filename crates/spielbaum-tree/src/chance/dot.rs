//! Trees in the language of Graphviz.

use std::fmt::Debug;

use spielbaum_core::dot::escaped;
use spielbaum_core::process::Weight;

use super::{Branch, ExplicitTree, Node, NodeKind};

impl<S, W: Weight, C: Debug, L> ExplicitTree<S, W, C, L> {
    /// The tree for Graphviz, with states and labels in their `Debug` form.
    pub fn to_dot(&self) -> String
    where
        S: Debug,
        L: Debug,
    {
        self.to_dot_with(
            |node| format!("{:?}", node.state()),
            |branch| match size_of::<L>() {
                0 => branch.probability().to_string(),
                _ => format!("{:?}\n{}", branch.label(), branch.probability()),
            },
        )
    }

    /// The tree for Graphviz, with your text on nodes and branches. Any text is shown as it is.
    ///
    /// Chance nodes are rounded, choices are diamonds, ends are shaded, and cut-offs are dashed.
    pub fn to_dot_with(
        &self,
        mut node_text: impl FnMut(&Node<S, W, C, L>) -> String,
        mut branch_text: impl FnMut(&Branch<W, C, L>) -> String,
    ) -> String {
        let mut dot = String::from(
            "digraph tree {\n  rankdir=LR;\n  ordering=out;\n  \
             node [shape=box, fontname=\"Helvetica\"];\n  edge [fontname=\"Helvetica\"];\n",
        );
        let mut last_fork = String::new();
        for (index, node) in self.nodes().iter().enumerate() {
            let style = match node.kind() {
                NodeKind::Chance => "style=rounded",
                NodeKind::Choice(_) => "shape=diamond",
                NodeKind::End => "style=filled, fillcolor=\"#e4ecf5\"",
                NodeKind::CutOff => "style=dashed",
            };
            dot += &format!("  n{index} [label=\"{}\", {style}];\n", escaped(&node_text(node)));
            let Some(branch) = node.branch() else { continue };
            let mut from = format!("n{}", branch.parent());
            if let NodeKind::Choice(_) = self.nodes()[branch.parent()].kind() {
                let fork = format!("{from}c{}", branch.choice_index);
                if fork != last_fork {
                    let choice =
                        branch.choice().map(|name| format!("{name:?}")).unwrap_or_default();
                    dot += &format!("  {fork} [shape=point];\n");
                    dot += &format!("  {from} -> {fork} [label=\"{}\"];\n", escaped(&choice));
                    last_fork.clone_from(&fork);
                }
                from = fork;
            }
            dot +=
                &format!("  {from} -> n{index} [label=\"{}\"];\n", escaped(&branch_text(branch)));
        }
        dot + "}\n"
    }
}

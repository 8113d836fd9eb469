//! The value of a small game, found in the plainest way that is right on cycles.

use std::hash::Hash;

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use spielbaum_core::{Budget, Game, Limit, Outcome, Score};

use crate::node::{Edge, Node};

/// The score and the distance of every position that can be reached from one position.
///
/// It uses the five required methods of [`Game`] and no ability, so it is the twin to test a
/// solver against. Endless play scores 0.
#[derive(Clone, Debug)]
pub struct BruteForce<P> {
    region: Region<P>,
    values: Vec<Settled>,
}

impl<P: Clone + Eq + Hash> BruteForce<P> {
    /// Solves everything that play can reach from `root`.
    ///
    /// It holds all positions in memory, and passes over all moves twice for each ply of the
    /// longest forced win.
    ///
    /// # Errors
    /// The budget ran out.
    ///
    /// # Panics
    /// A position has neither an ending nor a move.
    pub fn solve<G>(game: &G, root: &P, budget: &Budget) -> Result<Self, Limit>
    where
        G: Game<Position = P>,
    {
        let meter = budget.start();
        let mut memory = meter.reserve(0)?;
        let mut region = Region::new(root.clone());
        while let Some(position) = region.next_position() {
            let copies = 2 * (2 * size_of::<P>() + game.heap_size(position));
            let edges = size_of_val(region.expand(game).edges());
            let bytes = copies + 2 * size_of::<Node>() + edges;
            memory.resize(memory.bytes() + bytes as u64)?;
            meter.tick(1)?;
        }
        let values = try_settle(&region.nodes, || meter.tick(0))?;
        Ok(Self { region, values })
    }

    /// The positions, nearest to the root first.
    pub fn positions(&self) -> &[P] {
        &self.region.positions
    }

    /// The mover's score under best play, or `None` if play cannot reach `position`.
    pub fn score(&self, position: &P) -> Option<Score> {
        Some(self.values[self.region.number(position)?].score)
    }

    /// The plies to the end if both keep that score, the winner hurries and the loser delays. It is
    /// `None` for a draw, or if play cannot reach `position`.
    pub fn plies(&self, position: &P) -> Option<u32> {
        self.values[self.region.number(position)?].distance()
    }
}

/// Positions in breadth-first order. The first ones are expanded, and the rest are the frontier.
#[derive(Clone, Debug)]
pub(crate) struct Region<P> {
    pub(crate) positions: Vec<P>,
    pub(crate) nodes: Vec<Node>,
    numbers: HashMap<P, u32>,
}

impl<P: Clone + Eq + Hash> Region<P> {
    pub(crate) fn new(root: P) -> Self {
        let numbers = HashMap::from_iter([(root.clone(), 0)]);
        Self { positions: vec![root], nodes: Vec::new(), numbers }
    }

    pub(crate) fn number(&self, position: &P) -> Option<usize> {
        self.numbers.get(position).map(|&number| number as usize)
    }

    /// The position that [`expand`](Self::expand) takes next.
    pub(crate) fn next_position(&self) -> Option<&P> {
        self.positions.get(self.nodes.len())
    }

    pub(crate) fn expand(&mut self, game: &impl Game<Position = P>) -> &Node {
        let position = self.positions[self.nodes.len()].clone();
        let mover = game.mover(&position);
        let mut edges = Vec::new();
        for mv in game.legal_moves(&position) {
            let child = game.play(&position, mv);
            let extra_turn = game.mover(&child) == mover;
            let target = *self.numbers.entry(child).or_insert_with_key(|child| {
                self.positions.push(child.clone());
                self.positions.len() as u32 - 1
            });
            edges.push(Edge { target, extra_turn });
        }
        let ending = game.ending(&position);
        assert!(ending.is_some() || !edges.is_empty(), "a position has no ending and no move");
        self.nodes.push(Node { score: ending.map_or(0, |ending| ending.score(mover)), edges });
        &self.nodes[self.nodes.len() - 1]
    }
}

/// The value of a node for its mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settled {
    pub(crate) score: Score,
    pub(crate) plies: u32,
}

impl Settled {
    pub(crate) fn distance(self) -> Option<u32> {
        (self.score != 0).then_some(self.plies)
    }
}

pub(crate) fn settle(nodes: &[Node]) -> Vec<Settled> {
    let Ok(values) = try_settle(nodes, || Ok::<_, std::convert::Infallible>(()));
    values
}

fn try_settle<E>(nodes: &[Node], go_on: impl Fn() -> Result<(), E>) -> Result<Vec<Settled>, E> {
    // Round k gives the value of the game that is called a draw after k plies. A player who can
    // force a lead can do so in finitely many, so the rounds reach the value of the endless game.
    let scores = repeat(nodes.iter().map(|node| node.score).collect(), &go_on, |i, scores| {
        let after = nodes[i].edges.iter().map(|edge| edge.sign() * scores[edge.target as usize]);
        after.max().unwrap_or(nodes[i].score)
    })?;
    // Among the moves that keep the score, the winner takes the shortest and the loser the longest.
    let plies = repeat(vec![0; nodes.len()], &go_on, |i, plies| {
        let keeps = |edge: &&Edge| edge.sign() * scores[edge.target as usize] == scores[i];
        let after = nodes[i].edges.iter().filter(keeps).map(|e| plies[e.target as usize] + 1);
        match Outcome::of(scores[i]) {
            Outcome::Win => after.min().unwrap_or(0),
            Outcome::Draw => 0,
            Outcome::Loss => after.max().unwrap_or(0),
        }
    })?;
    Ok(scores.into_iter().zip(plies).map(|(score, plies)| Settled { score, plies }).collect())
}

/// Computes every entry from the round before, until nothing changes.
fn repeat<T: PartialEq, E>(
    mut entries: Vec<T>,
    go_on: impl Fn() -> Result<(), E>,
    entry: impl Fn(usize, &[T]) -> T,
) -> Result<Vec<T>, E> {
    loop {
        go_on()?;
        let next: Vec<T> = (0..entries.len()).map(|i| entry(i, &entries)).collect();
        if next == entries {
            return Ok(entries);
        }
        entries = next;
    }
}

/// The number of each node's strongly connected component. No move leads to a higher one.
pub(crate) fn components(nodes: &[Node]) -> Vec<u32> {
    let mut graph = DiGraph::<(), ()>::new();
    let sources: Vec<_> = nodes.iter().map(|_| graph.add_node(())).collect();
    for (source, node) in sources.into_iter().zip(nodes) {
        graph.extend_with_edges(
            node.edges.iter().map(|edge| (source, NodeIndex::from(edge.target))),
        );
    }
    let mut components = vec![0; nodes.len()];
    for (members, number) in kosaraju_scc(&graph).iter().zip(0..) {
        members.iter().for_each(|member| components[member.index()] = number);
    }
    components
}

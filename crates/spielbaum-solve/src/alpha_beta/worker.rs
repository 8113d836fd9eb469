//! One thread's null-window search.
//!
//! The line of play is a vector, not the call stack, so its length is limited only by memory. That
//! also lets the search pause, and look at all of the line to see what other threads have settled.

use hashbrown::HashSet;
use spielbaum_core::{Game, Reservation, Score, ScoreRange};

use super::knowledge::Knowledge;
use super::lookahead::{Lookahead, merit, plies};
use super::table::{Entry, Name};
use super::team::Team;
use super::{NAME, decide, shallow};
use crate::{Error, dispatch};

/// The nodes between two looks at the budget and at the other threads.
pub(super) const SLICE: u64 = 512;

/// Priorities with a meaning of their own, below those that a game gives.
const DONE: i32 = i32::MIN;
const DEFERRED: i32 = i32::MIN + 1;

/// The [`Frame::hope`] of a position whose mover is expected to reach the target.
const HOPE: u8 = 3;

/// A move, and the position that it leads to after any forced moves.
struct Child<G: Game> {
    position: G::Position,
    name: Name,
    /// What is known about the score of `position`'s own mover.
    range: ScoreRange,
    priority: i32,
    mv: Option<G::Move>,
    /// Whether its mover is not the parent's.
    flipped: bool,
    shallow: bool,
}

impl<G: Game> Child<G> {
    /// The parent's target as this child's mover sees it.
    #[inline(always)]
    fn target(&self, parent: Score) -> Score {
        if self.flipped { 1 - parent } else { parent }
    }

    /// This child's score as the parent's mover sees it.
    #[inline(always)]
    fn for_parent(&self, score: Score) -> Score {
        if self.flipped { -score } else { score }
    }
}

/// A position on the line of play.
struct Frame {
    /// Its own place in [`Worker::children`].
    node: usize,
    /// The place of its first child. The others follow.
    first: usize,
    target: Score,
    /// The most that the children which are done can give.
    best: Score,
    nodes_before: u64,
    /// How many more children may fall short before the search stops expecting a cut-off here. At
    /// zero it expects to need all of them, so their order matters little and threads share them.
    hope: u8,
    /// How far the estimates that order its children look beyond them.
    lookahead: Option<u32>,
}

impl Frame {
    /// Takes note of a child that is done.
    #[inline(always)]
    fn note(&mut self, score: Score) {
        self.best = self.best.max(score);
        self.hope = self.hope.saturating_sub(1);
    }
}

/// The answer to a probe: a lower bound and a move that secures it, or an upper bound.
pub(super) struct Verdict<M> {
    pub(super) score: Score,
    pub(super) best: Option<M>,
}

/// The score of a node, and the child that gave it if it reaches the target.
type Finding = (Score, Option<usize>);

pub(super) struct Worker<'t, G: Game> {
    team: &'t Team<'t, G>,
    knowledge: Knowledge<'t, G>,
    frames: Vec<Frame>,
    /// The root, then the children of each frame in turn.
    children: Vec<Child<G>>,
    /// The positions of the frames, in a game that may have cycles.
    on_line: HashSet<G::Position>,
    /// The part of the table for its cheap positions.
    cheap_part: u8,
    /// How many frames, from the root, the other threads have been told about.
    claimed: usize,
    nodes: u64,
    nodes_booked: u64,
    /// The node count at which the slice ends.
    pause: u64,
    memory: Reservation,
}

impl<'t, G: Game> Worker<'t, G> {
    pub(super) fn new(team: &'t Team<'t, G>, thread: usize) -> Result<Self, Error> {
        Ok(Self {
            team,
            knowledge: team.knowledge,
            frames: Vec::with_capacity(16),
            children: Vec::with_capacity(16),
            on_line: HashSet::new(),
            cheap_part: team.table.part_of(thread),
            claimed: 0,
            nodes: 0,
            nodes_booked: 0,
            pause: 0,
            memory: team.meter.reserve(0)?,
        })
    }

    /// Searches for about [`SLICE`] nodes, and returns the verdict if that finishes the probe.
    pub(super) fn advance(&mut self) -> Result<Option<Verdict<G::Move>>, Error> {
        let verdict = dispatch::run(
            #[inline(always)]
            || self.search(),
        )?;
        let spent = self.team.meter.tick(self.nodes - self.nodes_booked);
        self.nodes_booked = self.nodes;
        if verdict.is_none() {
            spent?;
            self.book_memory()?;
        }
        Ok(verdict)
    }

    fn book_memory(&mut self) -> Result<(), Error> {
        let heap =
            self.children.last().map_or(0, |last| self.knowledge.game.heap_size(&last.position));
        let vectors = self.children.capacity() * size_of::<Child<G>>()
            + self.frames.capacity() * size_of::<Frame>()
            + self.on_line.allocation_size();
        // Room for the vectors to double before the next look.
        let bytes = 2 * vectors + heap * (self.children.len() + self.on_line.len());
        Ok(self.memory.resize(bytes as u64)?)
    }

    #[inline(always)]
    fn search(&mut self) -> Result<Option<Verdict<G::Move>>, Error> {
        self.pause = self.nodes + SLICE;
        let mut finding = if self.frames.is_empty() { None } else { self.catch_up() };
        loop {
            // Hand findings up the line for as long as they settle the parent.
            while let Some((score, cut)) = finding.take() {
                let best = cut.and_then(|child| self.children[child].mv);
                let node = self.leave(score);
                if self.frames.is_empty() {
                    return Ok(Some(Verdict { score, best }));
                }
                finding = self.record(node, score);
            }
            if self.nodes >= self.pause {
                return Ok(None);
            }
            let (node, target) = match self.frames.last() {
                None => (self.add_root(), self.team.target),
                Some(frame) => match self.next_child(frame.first) {
                    Some(node) => (node, self.children[node].target(frame.target)),
                    None => {
                        finding = Some((frame.best, None));
                        continue;
                    }
                },
            };
            finding = match self.settle(node, target) {
                Some(score) => self.record(node, score),
                None => self.enter(node, target)?,
            };
        }
    }

    #[inline(never)]
    fn add_root(&mut self) -> usize {
        let position = self.team.root.clone();
        let name = self.placed(self.knowledge.name(position.clone()).0, &position);
        let range = self.knowledge.mode.scores();
        let (priority, mv, flipped, shallow) = (0, None, false, false);
        self.children.push(Child { position, name, range, priority, mv, flipped, shallow });
        0
    }

    /// `name` in the part of the table where `position` belongs.
    #[inline(always)]
    fn placed(&self, name: Name, position: &G::Position) -> Name {
        if self.knowledge.is_cheap(position) { name.in_part(self.cheap_part) } else { name }
    }

    /// The most promising child that is not done.
    #[inline(always)]
    fn next_child(&self, first: usize) -> Option<usize> {
        let (mut best, mut highest) = (0, DONE);
        for (place, child) in self.children[first..].iter().enumerate() {
            let better = child.priority > highest;
            best = std::hint::select_unpredictable(better, place, best);
            highest = highest.max(child.priority);
        }
        (highest != DONE).then_some(first + best)
    }

    /// The score of a child that needs no frame: a sibling's search may have settled it, or it
    /// may be shallow. The root always needs one, since its caller wants a move.
    #[inline(always)]
    fn settle(&mut self, node: usize, target: Score) -> Option<Score> {
        let child = &mut self.children[node];
        if child.shallow {
            let score = shallow::search(self.knowledge, &child.position, target, &mut self.nodes);
            if score != shallow::GAVE_UP {
                return Some(score);
            }
            (child.name, child.position) = self.knowledge.name(child.position.clone());
        }
        let entry = self.team.table.get(child.name, &child.position)?;
        decide(entry.range, target).filter(|_| node != 0)
    }

    /// Takes a child's score into the top frame, and returns it if it reaches the target there.
    #[inline(always)]
    fn record(&mut self, node: usize, score: Score) -> Option<Finding> {
        let frame = self.frames.last_mut()?;
        let child = &mut self.children[node];
        let score = child.for_parent(score);
        child.priority = DONE;
        frame.note(score);
        (score >= frame.target).then_some((score, Some(node)))
    }

    /// Gives `node` a frame and children, and returns a finding if they settle it at once.
    #[inline(always)]
    fn enter(&mut self, node: usize, target: Score) -> Result<Option<Finding>, Error> {
        if self.team.is_shared() && self.defer(node) {
            return Ok(None);
        }
        let position = self.children[node].position.clone();
        if !self.knowledge.mode.acyclic && !self.on_line.insert(position.clone()) {
            return Err(Error::Cycle { solver: NAME, position: format!("{position:?}") });
        }
        let first = self.children.len();
        let (knowledge, flipped) = (self.knowledge, self.children[node].flipped);
        let hopeful = self.frames.last().is_none_or(|parent| (parent.hope > 0) != flipped);
        let mut frame = Frame {
            node,
            first,
            target,
            best: Score::MIN,
            nodes_before: self.nodes,
            hope: if hopeful { HOPE } else { 0 },
            lookahead: knowledge.lookahead(&position).and_then(|wish| plies(wish, hopeful)),
        };
        self.nodes += 1;
        let mut known = knowledge.candidates(
            &position,
            #[inline(always)]
            |mv| self.add_child(&mut frame, &position, mv),
        );
        if node == 0 && known.is_some_and(|score| score >= target) {
            self.add_every_child(&mut frame, &position);
            known = None;
        }
        let finding = match known {
            Some(score) => Some((score, None)),
            None if frame.best >= target => Some((frame.best, Some(self.children.len() - 1))),
            None if frame.best == Score::MIN && self.children.len() == first => {
                return Err(Error::no_moves(&position));
            }
            None => self.look_up_children(&mut frame),
        };
        if let (None, Some(plies @ 1..)) = (finding, frame.lookahead) {
            self.look_ahead(&frame, plies);
        }
        self.frames.push(frame);
        Ok(finding)
    }

    #[inline(never)]
    fn add_every_child(&mut self, frame: &mut Frame, position: &G::Position) {
        for mv in self.knowledge.game.legal_moves(position) {
            self.add_child(frame, position, mv);
        }
    }

    /// Plays a move and any forced ones after it. The child is kept if it needs a search, or if it
    /// reaches the target, and then it stays the last.
    #[inline(always)]
    fn add_child(&mut self, frame: &mut Frame, parent: &G::Position, mv: G::Move) {
        if frame.best >= frame.target {
            return;
        }
        let Knowledge { game, .. } = self.knowledge;
        let mover = game.mover(parent);
        let direct = game.play(parent, mv);
        let mut position = direct.clone();
        let (flipped, range, bound) = loop {
            let flipped = game.mover(&position) != mover;
            let target = if flipped { 1 - frame.target } else { frame.target };
            if let Some(score) = self.knowledge.final_score(&position) {
                break (flipped, ScoreRange::exact(score), Some(score));
            }
            match self.knowledge.forced(&position) {
                Some(forced) => position = game.play(&position, forced),
                None => {
                    let range = self.knowledge.range(&position, target);
                    break (flipped, range, decide(range, target));
                }
            }
        };
        let (mut name, mut priority, mut shallow) = (Name::default(), DONE, false);
        if let Some(score) = bound {
            frame.best = frame.best.max(if flipped { -score } else { score });
            if frame.best < frame.target {
                return;
            }
        } else {
            shallow = self.knowledge.is_shallow(&position);
            if !shallow {
                (name, position) = self.knowledge.name(position);
                name = self.placed(name, &position);
                self.team.table.prefetch(name);
            }
            priority = self.knowledge.priority(parent, mv, &direct);
            if frame.lookahead == Some(0) {
                let estimate = self.knowledge.estimate(&position);
                priority = priority.saturating_add(merit(
                    if flipped { -estimate } else { estimate },
                    frame.target,
                ));
            }
            priority = priority.max(DEFERRED + 1);
        }
        // Unlike `push`, this makes room first and then builds the child in its place.
        let child =
            |position| Child { position, name, range, priority, mv: Some(mv), flipped, shallow };
        self.children.extend(std::iter::once(position).map(child));
    }

    /// Looks all children up before any is searched, since one of them may give a cut-off for free.
    #[inline(always)]
    fn look_up_children(&mut self, frame: &mut Frame) -> Option<Finding> {
        for (place, child) in self.children[frame.first..].iter_mut().enumerate() {
            if child.shallow {
                continue;
            }
            let Some(entry) = self.team.table.get(child.name, &child.position) else { continue };
            if let Some(score) = decide(entry.range, child.target(frame.target)) {
                let score = child.for_parent(score);
                if score >= frame.target {
                    return Some((score, Some(frame.first + place)));
                }
                frame.note(score);
                child.priority = DONE;
            }
        }
        None
    }

    /// Adds to the priorities of the open children what lies `plies` beyond them.
    #[inline(never)]
    fn look_ahead(&mut self, frame: &Frame, plies: u32) {
        let children = &mut self.children[frame.first..];
        let open = |child: &Child<G>| child.priority != DONE;
        if children.iter().filter(|child| open(child)).count() < 2 {
            return;
        }
        // A deep look takes longer than a whole slice.
        if plies > 3 {
            self.pause = 0;
        }
        let mut lookahead = Lookahead::new(self.knowledge.game);
        for child in children.iter_mut().filter(|child| open(child)) {
            let estimate = child.for_parent(lookahead.estimate(&child.position, plies));
            let priority = child.priority.saturating_add(merit(estimate, frame.target));
            child.priority = priority.max(DEFERRED + 1);
        }
    }

    /// Stores the score of the top frame, removes the frame, and returns its node.
    #[inline(always)]
    fn leave(&mut self, score: Score) -> usize {
        let frame = &self.frames[self.frames.len() - 1];
        let node = &self.children[frame.node];
        let range = if score >= frame.target {
            ScoreRange::new(score, node.range.upper())
        } else {
            ScoreRange::new(node.range.lower(), score)
        };
        let nodes = self.nodes - frame.nodes_before;
        let work = (nodes.max(1).ilog2() as u8).min(Entry::MAX_WORK);
        self.team.table.put(self.knowledge.game, node.name, &node.position, Entry { range, work });
        if nodes >= Team::<G>::MILESTONE {
            self.team.note_milestone(&node.position, range);
        }
        self.pop()
    }

    #[inline(always)]
    fn pop(&mut self) -> usize {
        let Some(frame) = self.frames.pop() else { return 0 };
        let node = &self.children[frame.node];
        if !self.knowledge.mode.acyclic {
            self.on_line.remove(&node.position);
        }
        if self.frames.len() < self.claimed {
            self.claimed -= 1;
            self.team.release(node.name);
        }
        self.children.truncate(frame.first);
        frame.node
    }

    /// Puts off a child that another thread is in, until its siblings are done. Where a cut-off
    /// is expected the threads stay together, since it would make the siblings needless.
    #[inline(always)]
    fn defer(&mut self, node: usize) -> bool {
        let Some(frame) = self.frames.last() else { return false };
        let child = &mut self.children[node];
        let defer =
            frame.hope == 0 && child.priority != DEFERRED && self.team.is_claimed(child.name);
        if defer {
            child.priority = DEFERRED;
        }
        defer
    }

    /// Drops the part of the line that another thread has settled, and claims the rest.
    #[inline(never)]
    fn catch_up(&mut self) -> Option<Finding> {
        /// Looking at all of a very long line in every slice would take quadratic time.
        const WATCHED: usize = 128;
        if !self.team.is_shared() {
            return None;
        }
        let settled =
            self.frames.iter().enumerate().take(WATCHED).skip(1).find_map(|(depth, frame)| {
                let node = &self.children[frame.node];
                let entry = self.team.table.get(node.name, &node.position)?;
                Some((depth, frame.node, decide(entry.range, frame.target)?))
            });
        if let Some((depth, node, score)) = settled {
            while self.frames.len() > depth {
                self.pop();
            }
            return self.record(node, score);
        }
        for frame in &self.frames[self.claimed..] {
            self.team.claim(self.children[frame.node].name);
        }
        self.claimed = self.frames.len();
        None
    }
}

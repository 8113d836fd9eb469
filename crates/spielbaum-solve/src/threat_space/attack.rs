//! The nodes of the best-first search at which the attacker chooses a move.

use spielbaum_board::Bits;
use spielbaum_core::Limit;

use super::arena::{Arena, Line, Node};
use super::defence::Defence;
use super::outlook::sort_moves;
use super::replay::{Source, Worker};
use super::search::{Prospect, Search, Step, THREAT_NODES, WITHIN_REACH};
use super::sets::{ATTACKER, Cells, DEFENDER, Stones, System};
use super::zone::Proof;

/// How many proofs of like positions are replayed before a search.
const REPLAYS: usize = 3;
/// What is added to the outlook of the move that has won in a like position.
const GUIDED: f32 = -0.5;
/// Even with such a move there is a search for threats if the outlook is below this.
const AT_HAND: f32 = 1.0;
/// What is added to the outlook of a position without a short proof, until its moves are listed.
const UNLISTED: f32 = 0.5;
/// So many moves are listed at a time, with shortfalls that differ by at most so much.
const LISTED: (usize, f32) = (6, 4.0);
/// The part of its shortfall that is added to the outlook of a listed move, and of the next one.
const SHORTFALL: (f32, f32) = (0.3, 0.5);
/// The handicap of a move is this, times the logarithm of its place in the order.
const LOYALTY: f32 = 0.2;
/// Early on many moves win, each after so much work that trying several would be ruinous. So loyalty
/// grows by this over the cube of the ply, up to a limit.
const EARLY: (f32, f32) = (100.0, 60.0);
/// The search for threats is made four times as long once the debt is so many times its nodes, up to
/// a limit.
const DEBT_FOR_SEARCH: f32 = 10.0;
const MOST_THREAT_NODES: u64 = 50_000;

/// A position with the attacker to move, and no short proof.
pub(super) struct Attack<const W: usize> {
    tried: Vec<Choice<W>>,
    /// The next few moves with their outlooks, the best last.
    untried: Vec<(f32, u16)>,
    /// The moves that have been listed so far, and the outlook of the best other one.
    listed: Cells,
    unlisted: f32,
    /// How many listed moves have been taken up.
    taken_up: u16,
    /// How fast their handicaps grow.
    loyalty: f32,
    /// The move of a guide, which is not listed.
    guided: Option<u16>,
    /// The nodes of its last search for threats, unless a longer one is not worth while.
    searched: Option<u64>,
    /// The nodes that are in no choice.
    spent: u64,
    pub(super) prospect: Prospect,
}

struct Choice<const W: usize> {
    cell: u16,
    handicap: f32,
    defence: Box<Defence<W>>,
}

impl<const W: usize> Choice<W> {
    fn rank(&self) -> f32 {
        self.defence.prospect.rank() + self.handicap
    }
}

/// Proofs that may work in a position.
#[derive(Clone, Copy)]
pub(super) struct Models<'m> {
    /// That of the same reply in a like position, and the node that it is a branch of.
    pub(super) own: Option<Line>,
    pub(super) before: Node,
    /// Those of other replies.
    pub(super) others: &'m [Line],
}

impl Models<'_> {
    pub(super) const NONE: Self = Self { own: None, before: Node::WON, others: &[] };
}

impl<const W: usize> Attack<W> {
    /// A short proof for the attacker, who is to move, or else a node at which to look further.
    pub(super) fn settle(
        search: &Search<W>,
        worker: &mut Worker,
        stones: &Stones<W>,
        models: Models,
    ) -> Result<Proof<W>, Box<Self>> {
        let (system, start) = (search.system, worker.forcing.nodes);
        let is_short = |line: &Line| search.is_short(line.next);
        let is_legal = |line: &Line| stones.empty.has(line.answer.into());
        let own = search.solved().get(&stones.key).copied().or(models.own).filter(is_legal);
        // Where the like position had no short proof, this one is unlikely to.
        let guide = own.filter(|line| !is_short(line));
        let lines = own.iter().chain(models.others).copied().filter(is_short);
        for line in lines.take(if guide.is_none() { REPLAYS } else { 0 }) {
            let source = Source::Replay { line, before: models.before };
            if let Some(proof) = worker.prove(system, search.arena, stones, source) {
                return Ok(proof);
            }
        }
        let outlook = search.outlook(worker, stones, ATTACKER);
        let is_near = outlook < if guide.is_none() { WITHIN_REACH } else { AT_HAND };
        if is_near
            && let Some(proof) =
                worker.prove(system, search.arena, stones, Source::Search(THREAT_NODES))
        {
            return Ok(proof);
        }
        let ply = (system.board ^ stones.empty).count() as f32 + 1.0;
        let mut attack = Box::new(Self {
            tried: Vec::new(),
            untried: Vec::new(),
            listed: Cells::EMPTY,
            unlisted: outlook + UNLISTED,
            taken_up: 0,
            loyalty: LOYALTY * (1.0 + (EARLY.0 / (ply * ply * ply)).min(EARLY.1)),
            guided: None,
            searched: Some(if is_near { THREAT_NODES } else { THREAT_NODES / 16 }),
            spent: worker.forcing.nodes - start,
            prospect: Prospect::default(),
        });
        let long = models.others.iter().copied().filter(is_legal).find(|line| !is_short(line));
        let blocks = system.wins(stones, DEFENDER);
        let is_safe = |line: &Line| blocks.is_empty() || blocks.has(line.answer.into());
        if let Some(Line { answer, next }) = guide.or(long).or(own).filter(is_safe) {
            let after = system.play(stones, ATTACKER, answer.into());
            let defence = Defence::new(system, &after, next, None).with_outlook(attack.unlisted);
            attack.tried.push(Choice { cell: answer, handicap: GUIDED, defence });
            attack.guided = Some(answer);
        }
        attack.update();
        Err(attack)
    }

    /// Does one piece of work, or with several workers one slice.
    pub(super) fn step(
        &mut self,
        search: &Search<W>,
        crew: &mut [Worker],
        stones: &Stones<W>,
    ) -> Result<Step<Proof<W>>, Limit> {
        let ranks = self.tried.iter().map(Choice::rank).enumerate();
        let best =
            ranks.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, rank)| rank <= self.fresh());
        let has_listed = !self.listed.is_empty();
        let is_due =
            |&nodes: &u64| has_listed && self.prospect.debt > DEBT_FOR_SEARCH * nodes as f32;
        let step = if let Some(nodes) = self.searched.filter(is_due) {
            self.search_again(search, &mut crew[0], stones, 4 * nodes)
        } else if let Some((place, _)) = best {
            self.pursue(search, crew, stones, place)
        } else if let Some((outlook, cell)) = self.untried.pop() {
            self.take_up(search, stones, cell, outlook);
            self.pursue(search, crew, stones, self.tried.len() - 1)
        } else if self.unlisted < f32::INFINITY {
            self.list_moves(search, &mut crew[0], stones)
        } else {
            return Ok(Step::Refuted);
        };
        self.update();
        if let (Ok(Step::Proved(proof)), true) = (&step, has_listed) {
            search.solved().insert(stones.key, proof.line);
        }
        step
    }

    fn take_up(&mut self, search: &Search<W>, stones: &Stones<W>, cell: u16, outlook: f32) {
        let after = search.system.play(stones, ATTACKER, cell.into());
        let killer = self.leading().and_then(|(_, rival)| rival.most_stubborn());
        let defence = Defence::new(search.system, &after, Node::WON, killer).with_outlook(outlook);
        let handicap = self.next_handicap() + saving(search.system, &after);
        self.tried.reserve_exact(1);
        self.tried.push(Choice { cell, handicap, defence });
        self.taken_up += 1;
    }

    fn pursue(
        &mut self,
        search: &Search<W>,
        crew: &mut [Worker],
        stones: &Stones<W>,
        place: usize,
    ) -> Result<Step<Proof<W>>, Limit> {
        let cell = usize::from(self.tried[place].cell);
        let after = search.system.play(stones, ATTACKER, cell);
        Ok(match self.tried[place].defence.step(search, crew, &after)? {
            Step::Proved((node, zone)) => Step::Proved(Proof::by(cell, node, zone)),
            Step::Refuted => {
                self.spent += self.tried.swap_remove(place).defence.prospect.work as u64;
                Step::Open
            }
            Step::Open => Step::Open,
        })
    }

    fn search_again(
        &mut self,
        search: &Search<W>,
        worker: &mut Worker,
        stones: &Stones<W>,
        nodes: u64,
    ) -> Result<Step<Proof<W>>, Limit> {
        let start = worker.forcing.nodes;
        if let Some(proof) =
            worker.prove(search.system, search.arena, stones, Source::Search(nodes))
        {
            return Ok(Step::Proved(proof));
        }
        let spent = worker.forcing.nodes - start;
        self.searched = (spent >= nodes && nodes < MOST_THREAT_NODES).then_some(nodes);
        self.spent += spent;
        search.meter.tick(spent).map(|()| Step::Open)
    }

    /// Lists the next few of the moves that do not lose at once.
    fn list_moves(
        &mut self,
        search: &Search<W>,
        worker: &mut Worker,
        stones: &Stones<W>,
    ) -> Result<Step<Proof<W>>, Limit> {
        let (system, start) = (search.system, worker.forcing.nodes);
        let (blocks, fours) = (system.wins(stones, DEFENDER), system.fours(stones, ATTACKER).cells);
        let cells = match blocks.count() {
            _ if stones.open[ATTACKER].is_empty() => Cells::EMPTY,
            0 => (system.fours(stones, DEFENDER).spoilers | fours) & system.distinct(stones),
            1 => blocks,
            _ => Cells::EMPTY,
        };
        let mut moves = search.ranked(worker, stones, (ATTACKER, cells));
        moves.retain(|&(_, cell)| !self.listed.has(cell.into()) && self.guided != Some(cell));
        let (least, mut worst) = (moves.last().map_or(0.0, |best| best.0), self.unlisted);
        while self.untried.len() < LISTED.0
            && let Some((shortfall, cell)) = moves.pop_if(|next| next.0 - least <= LISTED.1)
        {
            let after = system.play(stones, ATTACKER, cell.into());
            let outlook = search.outlook(worker, &after, DEFENDER);
            self.untried.push((outlook + SHORTFALL.0 * shortfall + saving(system, &after), cell));
            self.listed.insert(cell.into());
            worst = worst.max(outlook);
        }
        self.untried.reverse();
        sort_moves(&mut self.untried);
        self.untried.reverse();
        self.unlisted =
            moves.last().map_or(f32::INFINITY, |next| worst + SHORTFALL.1 * (next.0 - least));
        self.spent += worker.forcing.nodes - start;
        search.meter.tick(worker.forcing.nodes - start).map(|()| Step::Open)
    }

    fn next_handicap(&self) -> f32 {
        self.loyalty * libm::logf(1.0 + f32::from(self.taken_up))
    }

    /// The outlook of the best untried move, with its handicap.
    fn fresh(&self) -> f32 {
        self.untried.last().map_or(self.unlisted, |next| next.0) + self.next_handicap()
    }

    fn update(&mut self) {
        let lists = 8 * self.untried.capacity() + size_of::<Choice<W>>() * self.tried.capacity();
        self.prospect = Prospect::new(self.fresh(), self.spent, size_of::<Self>() + lists);
        for Choice { handicap, defence, .. } in &self.tried {
            self.prospect.outlook = self.prospect.outlook.min(defence.prospect.outlook + handicap);
            self.prospect.include(&defence.prospect);
        }
    }

    /// The move that has had the most work, and its replies.
    pub(super) fn leading(&self) -> Option<(u16, &Defence<W>)> {
        let choices = self.tried.iter().map(|choice| (choice.cell, &*choice.defence));
        choices.max_by(|a, b| a.1.prospect.work.total_cmp(&b.1.prospect.work))
    }

    /// What is proved so far after that move, as a guide for a later search.
    pub(super) fn sketch(&self, arena: &Arena, worker: &mut Worker) -> Option<Line> {
        self.leading().map(|(answer, defence)| Line { answer, next: defence.sketch(arena, worker) })
    }
}

/// What the symmetry of a position takes off its outlook, since only one of like replies is answered.
fn saving<const W: usize>(system: &System<W>, stones: &Stones<W>) -> f32 {
    let [distinct, all] = [system.distinct(stones), stones.empty].map(|cells| cells.count().max(1));
    libm::logf(distinct as f32 / all as f32)
}

//! The solvers for sums and for shrinking lists of moves, against plain nimbers.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_core::ability::{Conflicts, Sums};
use spielbaum_core::{Budget, Cancel, Ending, Game, Limit, Player, Precision, Properties};
use spielbaum_games::pentominoes::Pentominoes;
use spielbaum_games::sprouts::Sprouts;
use spielbaum_solve::{Checkpoint, ConflictSearch, Error, Solution, Solver, SpragueGrundy};
use spielbaum_testkit::{BruteForce, positions, seeded};

/// The nimber by its definition.
fn mex<G: Game>(game: &G, position: &G::Position, memo: &mut HashMap<G::Position, u64>) -> u64 {
    if let Some(&nimber) = memo.get(position) {
        return nimber;
    }
    let moves = game.legal_moves(position).into_iter();
    let seen: HashSet<u64> = moves.map(|mv| mex(game, &game.play(position, mv), memo)).collect();
    let nimber = (0..).find(|number| !seen.contains(number)).unwrap();
    memo.insert(position.clone(), nimber);
    nimber
}

fn solve<G: Game>(solver: &mut dyn Solver<G>, budget: &Budget) -> Solution<G::Move> {
    let start = solver.game().start();
    solver.solve(&start, Precision::Outcome, budget).unwrap()
}

fn assert_solves<G: Game>(solver: &mut dyn Solver<G>, position: &G::Position, budget: &Budget) {
    let solution = solver.solve(position, Precision::Outcome, budget).unwrap();
    let (game, memo) = (solver.game(), &mut HashMap::new());
    let wins = mex(game, position, memo) != 0;
    assert_eq!(solution.score(), Some(if wins { 1 } else { -1 }));
    assert_eq!(solution.best().is_some(), game.ending(position).is_none());
    if let Some(best) = solution.best() {
        let child = game.try_play(position, best).unwrap();
        assert_eq!(mex(game, &child, memo) == 0, wins);
    }
}

/// Node Kayles: a move takes a vertex of a graph away, with its neighbours.
struct Vertices {
    /// Each vertex with its neighbours.
    near: Vec<u128>,
}

impl Vertices {
    fn new(count: usize, mut is_edge: impl FnMut() -> bool) -> Self {
        let mut near: Vec<u128> = (0..count).map(|vertex| 1 << vertex).collect();
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| is_edge()) {
            near[a] |= 1 << b;
            near[b] |= 1 << a;
        }
        Self { near }
    }
}

/// The larger a graph, the denser, so that plain search can keep up.
fn graphs() -> impl Strategy<Value = (usize, Vec<u8>)> {
    (0..=128_usize).prop_flat_map(|count| (Just(count), vec(any::<u8>(), count * count / 2)))
}

fn graph((count, noise): (usize, Vec<u8>)) -> Vertices {
    let mut noise = noise.into_iter();
    Vertices::new(count, || usize::from(noise.next().unwrap()) < (30 + 2 * count).min(140))
}

impl Game for Vertices {
    type Position = (u128, Player);
    type Move = usize;

    fn start(&self) -> Self::Position {
        (self.near.iter().fold(0, |all, near| all | near), Player::First)
    }

    fn mover(&self, position: &Self::Position) -> Player {
        position.1
    }

    fn ending(&self, &(left, mover): &Self::Position) -> Option<Ending> {
        (left == 0).then(|| Ending::win(mover.other()))
    }

    fn moves(&self, &(left, _): &Self::Position, emit: impl FnMut(usize)) {
        (0..self.near.len()).filter(|vertex| left >> vertex & 1 == 1).for_each(emit);
    }

    fn play(&self, &(left, mover): &Self::Position, vertex: usize) -> Self::Position {
        (left & !self.near[vertex], mover.other())
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic()
    }

    fn conflicts(&self) -> Option<&impl Conflicts<Self::Position, usize>> {
        Some(self)
    }

    fn sums(&self) -> Option<&impl Sums<Self::Position>> {
        Some(self)
    }
}

impl Conflicts<(u128, Player), usize> for Vertices {
    fn conflict(&self, _: &(u128, Player), a: usize, b: usize) -> bool {
        self.near[a] >> b & 1 == 1
    }
}

impl Sums<(u128, Player)> for Vertices {
    fn parts(&self, &(mut left, _): &(u128, Player), mut emit: impl FnMut((u128, Player))) {
        while left != 0 {
            let (mut part, mut done) = (1_u128 << left.trailing_zeros(), 0);
            while part != done {
                let vertex = (part ^ done).trailing_zeros();
                done |= 1 << vertex;
                part |= self.near[vertex as usize] & left;
            }
            emit((part, Player::First));
            left ^= part;
        }
    }

    fn difficulty(&self, part: &(u128, Player)) -> u32 {
        part.0.count_ones()
    }
}

/// Tokens on a directed graph. A move takes one of them along an arc.
struct Tokens {
    arcs: Vec<Vec<usize>>,
    start: Vec<usize>,
}

impl Game for Tokens {
    type Position = (Vec<usize>, Player);
    type Move = (usize, usize);

    fn start(&self) -> Self::Position {
        (self.start.clone(), Player::First)
    }

    fn mover(&self, position: &Self::Position) -> Player {
        position.1
    }

    fn ending(&self, (tokens, mover): &Self::Position) -> Option<Ending> {
        tokens.iter().all(|&node| self.arcs[node].is_empty()).then(|| Ending::win(mover.other()))
    }

    fn moves(&self, (tokens, _): &Self::Position, mut emit: impl FnMut(Self::Move)) {
        for (token, &node) in tokens.iter().enumerate() {
            self.arcs[node].iter().for_each(|&to| emit((token, to)));
        }
    }

    fn play(&self, (tokens, mover): &Self::Position, (token, to): Self::Move) -> Self::Position {
        let mut tokens = tokens.clone();
        tokens[token] = to;
        (tokens, mover.other())
    }

    fn sums(&self) -> Option<&impl Sums<Self::Position>> {
        Some(self)
    }
}

impl Sums<(Vec<usize>, Player)> for Tokens {
    fn parts(&self, position: &(Vec<usize>, Player), emit: impl FnMut((Vec<usize>, Player))) {
        position.0.iter().map(|&node| (vec![node], Player::First)).for_each(emit);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn conflict_search_agrees_on_random_graphs(recipe in graphs(), threads in 1..=2_usize) {
        let (game, budget) = (graph(recipe), Budget::new().with_threads(threads));
        assert_solves(&mut ConflictSearch::new(&game), &game.start(), &budget);
    }

    #[test]
    fn nimbers_agree_on_random_graphs(count in 0..=22_usize, noise in vec(0..6, 231)) {
        let mut noise = noise.into_iter();
        let game = Vertices::new(count, || noise.next() == Some(0));
        let (start, budget) = (game.start(), Budget::new());
        let mut solver = SpragueGrundy::new(&game);
        assert_solves(&mut solver, &start, &budget);
        prop_assert_eq!(solver.nimber(&start, &budget)?, mex(&game, &start, &mut HashMap::new()));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn nimbers_agree_on_sprouts(position in positions(Sprouts::new(4).unwrap(), 4)) {
        let game = Sprouts::new(4)?;
        let nimber = SpragueGrundy::new(&game).nimber(&position, &Budget::new())?;
        prop_assert_eq!(nimber, mex(&game, &position, &mut HashMap::new()));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_sum_with_cycles_is_right_or_refused(
        arcs in vec(vec(0..8_usize, 0..3), 8),
        start in vec(0..8_usize, 1..=2),
    ) {
        let game = Tokens { arcs, start };
        let (start, budget) = (game.start(), Budget::new());
        match SpragueGrundy::new(&game).solve(&start, Precision::Outcome, &budget) {
            Err(Error::Cycle { .. }) => {
                let step = |nodes: HashSet<usize>| {
                    nodes.iter().flat_map(|&node| game.arcs[node].clone()).collect()
                };
                let ends = (0..8).fold(start.0.into_iter().collect(), |nodes, _| step(nodes));
                prop_assert!(!ends.is_empty(), "a game without a cycle was refused");
            }
            solution => {
                let truth = BruteForce::solve(&game, &start, &budget)?;
                prop_assert_eq!(solution?.score(), truth.score(&start));
            }
        }
    }
}

/// Each move takes one clique away, so their number decides.
#[test]
fn long_lists_far_from_the_root_are_searched_right() {
    for (cliques, size) in [(5, 24), (6, 17), (7, 11)] {
        let clique = |vertex: usize| ((1 << size) - 1) << (vertex / size * size);
        let game = Vertices { near: (0..cliques * size).map(clique).collect() };
        let solution = solve(&mut ConflictSearch::new(&game), &Budget::new().with_threads(2));
        assert_eq!(solution.score(), Some(if cliques % 2 == 1 { 1 } else { -1 }));
    }
}

#[test]
fn small_pentomino_boards_have_their_known_values() {
    for (width, height, score) in [(2, 2, -1), (4, 4, -1), (5, 5, 1), (6, 5, 1), (6, 6, 1)] {
        let game = Pentominoes::new(width, height).unwrap();
        for threads in [1, 2] {
            let solution =
                solve(&mut ConflictSearch::new(&game), &Budget::new().with_threads(threads));
            assert_eq!(solution.score(), Some(score), "{width}x{height}");
        }
    }
    let game = Pentominoes::new(5, 4).unwrap();
    assert_solves(&mut ConflictSearch::new(&game), &game.start(), &Budget::new());
}

#[test]
fn sprouts_has_its_known_nimbers() {
    let game = Sprouts::new(1).unwrap();
    let mut solver = SpragueGrundy::new(&game);
    for (spots, nimber) in (1..).zip([0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1]) {
        let start = Sprouts::new(spots).unwrap().start();
        assert_eq!(solver.nimber(&start, &Budget::new()).unwrap(), nimber, "{spots} spots");
    }
}

#[test]
fn a_very_long_game_does_not_overflow_the_stack() {
    let arcs = (0..100_000_usize).map(|node| node.checked_sub(1).into_iter().collect()).collect();
    let game = Tokens { arcs, start: vec![99_999] };
    assert_eq!(solve(&mut SpragueGrundy::new(&game), &Budget::new()).score(), Some(1));
}

/// Solves in slices of a third of the nodes, each by a new solver that has only the checkpoint.
fn assert_resumes<G: Game, S: Solver<G>>(new: impl Fn() -> S) {
    let budget = Budget::new().with_threads(1);
    let whole = solve(&mut new(), &budget);
    let budget = budget.with_nodes(whole.cost().nodes / 3);
    let mut saved = new().checkpoint().unwrap().to_bytes();
    for slice in 0..20 {
        let mut solver = new();
        solver.resume(&Checkpoint::from_bytes(&saved).unwrap()).unwrap();
        let solution = solve(&mut solver, &budget);
        if solution.limit().is_none() {
            assert!(slice > 0);
            return assert_eq!(solution.value(), whole.value());
        }
        assert_eq!(solution.limit(), Some(Limit::Nodes));
        saved = solver.checkpoint().unwrap().to_bytes();
    }
    panic!("the slices make no progress");
}

#[test]
fn a_stopped_search_goes_on_from_its_checkpoint() {
    let (board, spots) = (Pentominoes::new(6, 6).unwrap(), Sprouts::new(7).unwrap());
    assert_resumes(|| ConflictSearch::new(&board));
    assert_resumes(|| SpragueGrundy::new(&spots));
    let foreign = ConflictSearch::new(&board).checkpoint().unwrap();
    assert!(matches!(SpragueGrundy::new(&spots).resume(&foreign), Err(Error::Checkpoint(_))));
}

/// Cancels the search at its first report, and gives what that said.
fn first_report<G: Game>(solver: &mut dyn Solver<G>) -> String {
    let (cancel, said) = (Cancel::new(), Arc::new(Mutex::new(String::new())));
    let (stop, note) = (cancel.clone(), Arc::clone(&said));
    let budget = Budget::new().with_cancel(cancel).with_progress(move |progress| {
        if progress.cost.nodes > 1000 {
            note.lock().unwrap().clone_from(&progress.phase);
            stop.cancel();
        }
    });
    let solution = solve(solver, &budget);
    assert_eq!((solution.limit(), solution.outcome()), (Some(Limit::Cancelled), None));
    said.lock().unwrap().clone()
}

#[test]
fn a_long_search_reports_progress_and_can_be_cancelled() {
    let said = first_report(&mut ConflictSearch::new(&Pentominoes::new(8, 8).unwrap()));
    assert!(said.contains("move 1 of 296, reply"), "{said}");
    let said = first_report(&mut SpragueGrundy::new(&Sprouts::new(20).unwrap()));
    assert!(said.contains("parts"), "{said}");
}

#[test]
fn the_memory_limit_is_kept() {
    let (board, spots) = (Pentominoes::new(8, 8).unwrap(), Sprouts::new(7).unwrap());
    let tight = Budget::new().with_memory(20_000);
    let limits = [
        solve(&mut ConflictSearch::new(&board), &tight).limit(),
        solve(&mut SpragueGrundy::new(&spots), &tight).limit(),
    ];
    assert!(matches!(limits, [Some(Limit::Memory { .. }), Some(Limit::Memory { .. })]));

    let allowed = solve(&mut SpragueGrundy::new(&spots), &Budget::new()).cost().memory * 2 / 3;
    let solution = solve(&mut SpragueGrundy::new(&spots), &Budget::new().with_memory(allowed));
    assert_eq!(solution.score(), Some(-1));
    assert!(solution.cost().memory <= allowed);
}

#[test]
fn a_game_without_the_ability_is_refused() {
    let game = Sprouts::new(2).unwrap().misere();
    let solvers: [&mut dyn Solver<_>; 2] =
        [&mut SpragueGrundy::new(&game), &mut ConflictSearch::new(&game)];
    for solver in solvers {
        let refusal = solver.solve(&game.start(), Precision::Outcome, &Budget::new());
        assert!(matches!(refusal, Err(Error::Unsupported { .. })));
    }
}

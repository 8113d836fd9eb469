mod repetition;

use spielbaum_core::{Budget, Ending, Game, Limit, Outcome, Player, Precision, Properties};
use spielbaum_solve::{Deepening, Solver};
use spielbaum_testkit::{GraphGame, RandomGames};
use spielbaum_tree::minimax;

/// A game on a graph in which no node may be entered twice. Whoever is left without a move loses.
struct NoReturn(GraphGame);

/// A node, its mover, and a bit for each node so far.
type Path = ((u32, Player), u64);

impl Game for NoReturn {
    type Position = Path;
    type Move = u32;

    fn start(&self) -> Path {
        (self.0.start(), 1 << self.0.start().0)
    }

    fn mover(&self, (node, _): &Path) -> Player {
        self.0.mover(node)
    }

    fn ending(&self, path: &Path) -> Option<Ending> {
        self.0.ending(&path.0).or_else(|| {
            let mut is_stuck = true;
            self.moves(path, |_| is_stuck = false);
            is_stuck.then(|| Ending::win(self.mover(path).other()))
        })
    }

    fn moves(&self, (node, seen): &Path, mut emit: impl FnMut(u32)) {
        self.0.moves(node, |mv| {
            if seen >> self.0.play(node, mv).0 & 1 == 0 {
                emit(mv);
            }
        });
    }

    fn play(&self, (node, seen): &Path, mv: u32) -> Path {
        let next = self.0.play(node, mv);
        (next, seen | 1 << next.0)
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().with_history()
    }
}

#[test]
fn agrees_with_minimax_where_history_decides() {
    let (budget, mut changed_by_history) = (Budget::new().with_memory(1 << 16), 0);
    for seed in 0..400 {
        let game = NoReturn(RandomGames::new().with_max_nodes(12).generate(seed));
        let truth = |path: &Path, player| {
            minimax(&game, path, &budget).unwrap().value.seen_by(player).score().unwrap()
        };
        // One solver serves a whole play, so whatever it keeps meets other histories.
        let (mut solver, mut path) = (Deepening::new(&game), game.start());
        while game.ending(&path).is_none() {
            let mover = game.mover(&path);
            let solution = solver.solve(&path, Precision::Score, &budget).unwrap();
            let score = truth(&path, mover);
            assert_eq!(solution.score(), Some(score), "seed {seed}");
            assert_eq!(truth(&game.play(&path, solution.best().unwrap()), mover), score);
            changed_by_history += usize::from(score != truth(&(path.0, 1 << path.0.0), mover));
            let moves = game.legal_moves(&path);
            path = game.play(&path, moves[seed as usize % moves.len()]);
        }
    }
    assert!(changed_by_history > 20, "{changed_by_history}");
}

#[test]
fn is_right_on_cycles_and_makes_progress() {
    let budget = Budget::new().with_memory(1 << 16);
    for seed in 0..300 {
        let game = RandomGames::new().with_max_nodes(10).generate(seed);
        let mut solver = Deepening::new(&game);
        for start in game.positions().filter(|position| game.ending(position).is_none()) {
            let score = game.score(&start);
            for precision in [Precision::Outcome, Precision::Score] {
                let solution = solver.solve(&start, precision, &budget).unwrap();
                assert!(solution.value().scores().contains(score), "seed {seed}");
                assert_eq!(solution.outcome(), Some(Outcome::of(score)), "seed {seed}");
                assert!(game.is_best(&start, solution.best().unwrap(), precision), "seed {seed}");
            }
            for target in [score, score + 1] {
                let found = solver.move_reaching(&start, target, &budget.start()).unwrap();
                assert_eq!(found.is_some(), target == score, "seed {seed}");
            }
            let mut play = std::iter::successors(Some(start), |position| {
                let best = solver.solve(position, Precision::Score, &budget).unwrap().best()?;
                Some(game.play(position, best))
            });
            assert!(score == 0 || play.nth(100).is_none(), "seed {seed} circles");
        }
    }
}

/// So many forced plies, after which the first player is 3 ahead.
struct Countdown(u32);

impl Game for Countdown {
    type Position = u32;
    type Move = ();

    fn start(&self) -> u32 {
        0
    }

    fn mover(&self, &plies: &u32) -> Player {
        Player::after(plies)
    }

    fn ending(&self, &plies: &u32) -> Option<Ending> {
        (plies == self.0).then(|| Ending::lead(Player::First, 3))
    }

    fn moves(&self, _: &u32, mut emit: impl FnMut(())) {
        emit(());
    }

    fn play(&self, plies: &u32, (): ()) -> u32 {
        plies + 1
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic()
    }
}

#[test]
fn a_long_game_needs_no_stack_and_a_limit_leaves_true_bounds() {
    let game = Countdown(100_000);
    let mut solver = Deepening::new(&game);
    let mut solve = |budget| solver.solve(&game.start(), Precision::Score, &budget).unwrap();
    let stopped = solve(Budget::new().with_nodes(1_000));
    assert_eq!((stopped.limit(), stopped.outcome()), (Some(Limit::Nodes), None));
    let cramped = solve(Budget::new().with_memory(10_000));
    assert!(matches!(cramped.limit(), Some(Limit::Memory { .. })));
    assert_eq!(solve(Budget::new()).score(), Some(3));
}

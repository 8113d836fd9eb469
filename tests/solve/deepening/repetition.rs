//! Results shared between histories, against searches that keep each history apart.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use spielbaum_core::ability::{Ability, Layout, Repetition};
use spielbaum_core::{
    Budget, Ending, Game, Limit, Player, Precision, Properties, Restricted, notation,
};
use spielbaum_games::go::{Go, Ko};
use spielbaum_solve::{Auto, Deepening, Solver};
use spielbaum_testkit::{BruteForce, assert_conforms};

fn random(seed: impl Hash, below: u64) -> u64 {
    FixedState::default().hash_one(seed) % below
}

/// A random game under positional superko, with passes, extra turns and scores.
///
/// A layout is two sets of two cells, and the game is the same with the cells exchanged.
struct Maze(u64);

/// The layout as four bits, the state, the mover, and a bit for each earlier layout.
type Spot = (u8, u8, Player, u16);

const MAX_SCORE: i16 = 3;
const PASS: u8 = 0;

fn mirror(cells: u8) -> u8 {
    cells >> 1 & 0b0101 | cells << 1 & 0b1010
}

fn layout_of(cells: u8) -> Layout {
    [cells & 3, cells >> 2].map(u64::from)
}

impl Maze {
    /// The same for a spot and its mirror image.
    fn draw(&self, &(cells, state, mover, _): &Spot, topic: u8, below: u64) -> u8 {
        random((self.0, cells.min(mirror(cells)), state, mover, topic), below) as u8
    }

    /// A pass raises the state, and another move sets it to 0 or 1.
    fn after(&self, spot: &Spot, mv: u8) -> Spot {
        let (cells, state, mover, _) = *spot;
        let mover = if self.draw(spot, 10 + mv % 8, 6) == 0 { mover } else { mover.other() };
        if mv == PASS {
            return (cells, state + 1, mover, 0);
        }
        let target = self.draw(spot, 20 + mv % 8, 16);
        let is_mirrored = mirror(cells) < cells || mv >= 8;
        (
            if is_mirrored { mirror(target) } else { target },
            self.draw(spot, 30 + mv % 8, 2),
            mover,
            0,
        )
    }
}

impl Game for Maze {
    type Position = Spot;
    type Move = u8;

    fn start(&self) -> Spot {
        (0, 0, Player::First, 0)
    }

    fn mover(&self, spot: &Spot) -> Player {
        spot.2
    }

    fn ending(&self, spot: &Spot) -> Option<Ending> {
        if spot.1 == 2 || spot.0 != 0 && self.draw(spot, 0, 10) == 0 {
            return Some(Ending::lead(spot.2, i16::from(self.draw(spot, 1, 7)) - MAX_SCORE));
        }
        let mut is_stuck = true;
        self.moves(spot, |_| is_stuck = false);
        is_stuck.then(|| Ending::lead(spot.2, -MAX_SCORE))
    }

    fn moves(&self, spot: &Spot, mut emit: impl FnMut(u8)) {
        self.successors(spot, |(mv, (cells, ..))| {
            if mv == PASS || cells != spot.0 && spot.3 >> cells & 1 == 0 {
                emit(mv);
            }
        });
    }

    fn play(&self, spot: &Spot, mv: u8) -> Spot {
        let (cells, state, mover, _) = self.after(spot, mv);
        (cells, state, mover, spot.3 | 1 << spot.0)
    }

    fn properties(&self) -> Properties {
        Properties::new().acyclic().scores_within(MAX_SCORE).with_history()
    }

    fn repetition(&self) -> Option<&impl Repetition<Spot, u8>> {
        Some(self)
    }
}

impl Repetition<Spot, u8> for Maze {
    fn layout(&self, spot: &Spot) -> Layout {
        layout_of(spot.0)
    }

    fn state(&self, spot: &Spot) -> u16 {
        spot.1.into()
    }

    fn earlier(&self, spot: &Spot, emit: impl FnMut(Layout)) {
        (0..16).filter(|cells| spot.3 >> cells & 1 == 1).map(layout_of).for_each(emit);
    }

    /// A symmetric layout has the mirror image of each move too, numbered 8 higher.
    fn successors(&self, spot: &Spot, mut emit: impl FnMut((u8, Spot))) {
        for mv in u8::from(self.draw(spot, 2, 3) > 0)..=1 + self.draw(spot, 3, 2) {
            emit((mv, self.after(spot, mv)));
            if mv != PASS && mirror(spot.0) == spot.0 {
                emit((mv + 8, self.after(spot, mv + 8)));
            }
        }
    }

    fn may_repeat(&self, _: &Spot, mv: u8) -> bool {
        mv == PASS
    }

    fn maps(&self) -> usize {
        2
    }

    fn image(&self, layout: Layout, map: usize) -> Layout {
        layout.map(|set| if map == 0 { set } else { mirror(set as u8).into() })
    }
}

#[test]
fn agrees_with_brute_force_on_random_games() {
    assert_conforms(&Maze(1));
    let (budget, mut changed_by_history) = (Budget::new(), 0);
    for seed in 0..120 {
        let game = Maze(seed);
        let truth = BruteForce::solve(&game, &game.start(), &budget).unwrap();
        // One solver meets many histories. Its table may have to thin out, or have no room at all.
        let mut solver =
            Deepening::new(&game).with_table_size([1 << 20, 1 << 10, 0][seed as usize % 3]);
        let mut first_scores = std::collections::HashMap::new();
        for turn in 0..150 {
            let spot =
                truth.positions()[random((seed, turn), truth.positions().len() as u64) as usize];
            let solution = solver.solve(&spot, Precision::Score, &budget).unwrap();
            let score = truth.score(&spot).unwrap();
            assert_eq!(solution.score(), Some(score), "seed {seed}, {spot:?}");
            let Some(best) = solution.best() else { continue };
            let child = game.play(&spot, best);
            let sign = if child.2 == spot.2 { 1 } else { -1 };
            assert_eq!(sign * truth.score(&child).unwrap(), score, "seed {seed}, {spot:?}");
            let first = *first_scores.entry((spot.0, spot.1, spot.2)).or_insert(score);
            changed_by_history += usize::from(first != score);
        }
    }
    assert!(changed_by_history > 500, "{changed_by_history}");
}

/// The plain search has no bounds either, so this also tests the area that comes with life.
#[test]
fn agrees_with_plain_search_along_random_games_of_go() {
    let mut exact = 0;
    for (width, height) in [(2, 2), (4, 1), (5, 1), (3, 2), (3, 3), (4, 3)] {
        let game = Go::new(width, height, Ko::Superko).unwrap();
        let bare = Restricted::bare(&game).with(Ability::Order);
        let (mut solver, mut plain) = (Deepening::new(&game), Deepening::new(&bare));
        let (mut position, budget) = (game.start(), Budget::new().with_nodes(3_000));
        for turn in 0..60 {
            let solutions = [
                solver.solve(&position, Precision::Score, &budget),
                plain.solve(&position, Precision::Score, &budget),
            ]
            .map(|solution| solution.unwrap().value().scores());
            assert!(!solutions[0].intersect(solutions[1]).is_empty(), "{position:?}");
            exact += usize::from(solutions.iter().all(|range| range.lower() == range.upper()));
            let moves = game.legal_moves(&position);
            position = game.play(&position, moves[random(turn, moves.len() as u64) as usize]);
            if game.ending(&position).is_some() {
                position = game.start();
            }
        }
    }
    assert!(exact > 100, "{exact}");
}

#[test]
fn solves_small_boards_of_go() {
    let lines = [(6, 1, 1), (7, 1, 2), (8, 1, 3)];
    for (width, height, score) in
        lines.into_iter().chain([(2, 2, 1), (3, 2, 0), (4, 3, 4), (5, 3, 15)])
    {
        let game = Go::new(width, height, Ko::Superko).unwrap();
        let budget = Budget::new().with_nodes(200_000);
        let solution = Auto::new(&game).solve(&game.start(), Precision::Score, &budget).unwrap();
        assert_eq!(solution.score(), Some(score), "{width}x{height}");
    }
}

#[test]
fn a_small_table_keeps_within_the_budget_and_a_limit_leaves_true_bounds() {
    let game = Go::new(4, 3, Ko::Superko).unwrap();
    let mut solver = Deepening::new(&game);
    let mut solve = |moves, budget| {
        let position = notation::parse_position(&game, moves).unwrap();
        solver.solve(&position, Precision::Score, &budget).unwrap()
    };
    let stopped = solve("", Budget::new().with_nodes(5_000));
    assert!(stopped.limit() == Some(Limit::Nodes) && stopped.value().scores().contains(4));
    assert!(stopped.cost().memory > 200_000);
    let cramped = solve("", Budget::new().with_memory(200_000));
    assert!(cramped.score() == Some(4) && cramped.cost().memory <= 200_000);
    assert!(matches!(
        solve("a1", Budget::new().with_memory(100)).limit(),
        Some(Limit::Memory { .. })
    ));
}

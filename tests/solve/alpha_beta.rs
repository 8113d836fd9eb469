//! What is special to alpha-beta: its tables, long lines, checkpoints, and the knowledge of real
//! games.

use proptest::prelude::*;
use spielbaum_core::ability::{Ability, Key, Symmetry};
use spielbaum_core::{
    Budget, Ending, Game, Limit, Outcome, Player, Precision, Restricted, notation,
};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::othello::Othello;
use spielbaum_solve::{AlphaBeta, Checkpoint, Comparison, Error, Minimax, Solver};
use spielbaum_testkit::seeded;

fn one_thread() -> Budget {
    Budget::new().with_threads(1)
}

fn score<G: Game>(solver: &mut dyn Solver<G>, position: &G::Position) -> i32 {
    solver.solve(position, Precision::Score, &one_thread()).unwrap().score().unwrap()
}

/// The position after one move for each choice, where no move may end the game.
fn play_out<G: Game>(game: &G, choices: &[usize]) -> G::Position {
    choices.iter().fold(game.start(), |position, choice| {
        let children = game.legal_moves(&position).into_iter().map(|mv| game.play(&position, mv));
        let open: Vec<_> = children.filter(|child| game.ending(child).is_none()).collect();
        open.get(choice % open.len().max(1)).cloned().unwrap_or(position)
    })
}

/// The score with all knowledge and each size of table, against the score from the bare rules.
fn assert_knowledge_agrees<G: Game>(game: &G, position: &G::Position) {
    let (all, bare) = (Restricted::new(game), Restricted::bare(game));
    let expected = score(&mut AlphaBeta::new(&bare), position);
    assert_eq!(score(&mut AlphaBeta::new(&all), position), expected, "{position:?}");
    for bytes in [1 << 10, 2 << 20] {
        let mut solver = AlphaBeta::new(&all).with_table_size(bytes);
        assert_eq!(score(&mut solver, position), expected, "{position:?}");
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn connect_four_knowledge_changes_no_score(
        (width, height) in prop::sample::select(&[(7, 6), (6, 7), (7, 5), (5, 6), (8, 4), (5, 5)][..]),
        empty in 12..20_usize,
        choices in prop::collection::vec(0..840_usize, 30),
    ) {
        let game = ConnectFour::new(width, height).unwrap();
        assert_knowledge_agrees(&game, &play_out(&game, &choices[..width * height - empty]));
    }

    #[test]
    fn othello_knowledge_changes_no_score(
        (width, height) in prop::sample::select(&[(8, 8), (6, 6), (4, 6)][..]),
        empty in 6..11_usize,
        choices in prop::collection::vec(0..840_usize, 60),
    ) {
        let game = Othello::new(width, height).unwrap();
        let position = play_out(&game, &choices[..width * height - 4 - empty]);
        assert_knowledge_agrees(&game, &position);
        if empty < 8 {
            prop_assert_eq!(score(&mut AlphaBeta::new(&game), &position), score(&mut Minimax::new(&game), &position));
        }
    }
}

#[test]
fn looking_ahead_finds_the_published_score_of_6x6_othello() {
    let game = Othello::new(6, 6).unwrap();
    let position =
        notation::parse_position(&game, "c2 b4 c5 d2 e4 e3 d1 c1 b1 d5 d6 f4 b3 b2").unwrap();
    assert_eq!(score(&mut AlphaBeta::new(&game), &position), -4);
}

#[test]
fn boards_past_64_bits_are_solved() {
    let game = ConnectFour::large(9, 7).unwrap();
    let position = notation::parse_position(&game, "5544").unwrap();
    let solution = AlphaBeta::new(&game).solve(&position, Precision::Score, &one_thread()).unwrap();
    assert_eq!((solution.outcome(), solution.plies()), (Some(Outcome::Win), Some(3)));
    let game = ConnectFour::large(6, 4).unwrap();
    assert_eq!(score(&mut AlphaBeta::new(&game), &game.start()), -1);
}

/// The players take turns to take the one match that may be taken.
struct Countdown(u32);

impl Game for Countdown {
    type Position = u32;
    type Move = ();

    fn start(&self) -> u32 {
        0
    }

    fn mover(&self, &taken: &u32) -> Player {
        Player::after(taken)
    }

    fn ending(&self, taken: &u32) -> Option<Ending> {
        (*taken == self.0).then_some(Ending::win(self.mover(taken).other()))
    }

    fn moves(&self, _: &u32, mut emit: impl FnMut(())) {
        emit(());
    }

    fn play(&self, taken: &u32, (): ()) -> u32 {
        taken + 1
    }
}

#[test]
fn a_million_plies_need_no_stack_and_keep_to_the_memory_limit() {
    let game = Countdown(1_000_001);
    let solve = |budget| AlphaBeta::new(&game).solve(&0, Precision::Outcome, &budget).unwrap();
    assert_eq!(solve(one_thread()).outcome(), Some(Outcome::Win));
    assert!(matches!(solve(one_thread().with_memory(8 << 20)).limit(), Some(Limit::Memory { .. })));
}

#[test]
fn a_stopped_search_resumes_with_what_it_had_settled() {
    let game = ConnectFour::new(7, 5).unwrap();
    let solve = |solver: &mut AlphaBeta<_>, budget| {
        solver.solve(&game.start(), Precision::Outcome, &budget).unwrap()
    };
    let whole = solve(&mut AlphaBeta::new(&game), one_thread()).cost().nodes;

    let mut stopped = AlphaBeta::new(&game);
    assert_eq!(
        solve(&mut stopped, one_thread().with_nodes(whole * 9 / 10)).limit(),
        Some(Limit::Nodes)
    );
    let checkpoint = Checkpoint::from_bytes(&stopped.checkpoint().unwrap().to_bytes()).unwrap();
    let mut resumed = AlphaBeta::new(&game);
    resumed.resume(&checkpoint).unwrap();
    let solution = solve(&mut resumed, one_thread());
    assert_eq!(solution.outcome(), Some(Outcome::Draw));
    assert!(solution.cost().nodes < whole * 2 / 3, "{} of {whole}", solution.cost().nodes);

    let other = ConnectFour::standard();
    assert!(matches!(AlphaBeta::new(&other).resume(&checkpoint), Err(Error::Checkpoint(_))));
}

#[test]
fn a_comparison_shows_what_each_technique_saves() {
    let game = ConnectFour::new(4, 4).unwrap();
    let trials = Comparison::new(&game).techniques(&Budget::new().with_threads(2)).unwrap();
    assert!(trials.iter().all(|trial| trial.value().outcome() == Some(Outcome::Draw)));
    let nodes = |name: &str| trials.get(name).unwrap().cost().nodes;
    for name in ["no table", "no symmetry", &format!("no {}", Ability::Bounds), "bare rules"] {
        assert!(nodes("everything") < nodes(name), "{trials}");
    }
    assert_eq!(trials.to_string().lines().count(), 10, "{trials}");
}

#[test]
fn a_cleared_solver_searches_as_a_new_one_does() {
    let game = ConnectFour::standard();
    // The first position is near the end and stays in the small part of the table.
    for moves in ["226167435424213511274132", "44453352"] {
        let position = notation::parse_position(&game, moves).unwrap();
        let mut solver = AlphaBeta::new(&game).with_table_size(4 << 20);
        let nodes = |solver: &mut AlphaBeta<_>| {
            solver.solve(&position, Precision::Score, &one_thread()).unwrap().cost().nodes
        };
        let (fresh, again) = (nodes(&mut solver), nodes(&mut solver));
        solver.clear();
        assert!(again < fresh, "{again} nodes after {fresh}");
        assert_eq!(nodes(&mut solver), fresh);
    }
}

/// Connect Four with a key that tells mirror images apart.
struct Unfolded(ConnectFour);

type Stones = <ConnectFour as Game>::Position;

impl Game for Unfolded {
    type Position = Stones;
    type Move = <ConnectFour as Game>::Move;

    fn start(&self) -> Stones {
        self.0.start()
    }

    fn mover(&self, position: &Stones) -> Player {
        self.0.mover(position)
    }

    fn ending(&self, position: &Stones) -> Option<Ending> {
        self.0.ending(position)
    }

    fn moves(&self, position: &Stones, emit: impl FnMut(Self::Move)) {
        self.0.moves(position, emit);
    }

    fn play(&self, position: &Stones, mv: Self::Move) -> Stones {
        self.0.play(position, mv)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Stones>> {
        self.0.symmetry()
    }

    fn key(&self) -> Option<&impl Key<Stones>> {
        Some(self)
    }
}

impl Key<Stones> for Unfolded {
    fn bits(&self) -> u32 {
        self.0.bits() + 1
    }

    fn key_of(&self, position: &Stones) -> u128 {
        self.0.key_of(position) << 1 | u128::from(self.0.canonical(position) == *position)
    }
}

#[test]
fn a_symmetry_saves_search_beside_a_key_that_knows_nothing_of_it() {
    let game = Unfolded(ConnectFour::new(4, 4).unwrap());
    let [with, without] =
        [Restricted::new(&game), Restricted::new(&game).without(Ability::Symmetry)].map(|game| {
            AlphaBeta::new(&game).solve(&game.start(), Precision::Outcome, &one_thread()).unwrap()
        });
    assert_eq!((with.outcome(), without.outcome()), (Some(Outcome::Draw), Some(Outcome::Draw)));
    assert!(10 * with.cost().nodes < 9 * without.cost().nodes, "{with:?} against {without:?}");
}

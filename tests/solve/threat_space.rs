//! Threat-space search, the games of winning sets, and the checker of relevance zones.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use spielbaum_board::{Bits, Board, Map, Piece, Position, Shape, WinningSets};
use spielbaum_core::ability::{Dominance, Order, Positional};
use spielbaum_core::{Budget, Ending, Game, Limit, Outcome, Player, Precision, notation};
use spielbaum_games::mnk::{self, Cell, Mnk};
use spielbaum_games::nim::Nim;
use spielbaum_proof::{self as proof, Branch, Certificate, Flaw, Journal, ZoneStrategy};
use spielbaum_solve::{
    AlphaBeta, Auto, Certifier, Checkpoint, Error, Learner, Solver, ThreatSpace, Weights,
};
use spielbaum_testkit::{BruteForce, Conformance};

/// Sets of three and four on a row of 7 to 10 cells, in every second game with their mirror images.
/// Both players fill the same sets, so most attacks run into counter-threats.
fn random_game(rng: &mut Rng) -> WinningSets<u16> {
    let (cells, is_mirrored) = (rng.random_range(7..=10), rng.random());
    let mut board =
        Board::new("random", Shape::rectangle(cells, 1).unwrap(), Piece::STONES).unwrap();
    let mut sets = Vec::new();
    for _ in 0..rng.random_range(4..14) {
        let (size, mut set) = (rng.random_range(3..=4), 0_u16);
        while set.count() < size {
            set.insert(rng.random_range(0..cells));
        }
        sets.push(set);
    }
    if is_mirrored {
        board = board.with_symmetry(Map::All).unwrap();
        sets.extend(sets.clone().into_iter().map(|set| set.reverse_bits() >> (16 - cells)));
    }
    WinningSets::new(board, sets).unwrap()
}

/// Up to three stones of anyone's, with either player to move.
fn random_position(game: &WinningSets<u16>, rng: &mut Rng) -> Position<u16> {
    let mut at = game.start();
    for _ in 0..rng.random_range(0..4) {
        let next = game.play(&at, *game.legal_moves(&at).choose(rng).unwrap());
        if game.ending(&next).is_none() {
            at = if rng.random() { next } else { next.passed() };
        }
    }
    at
}

fn truth<G: Game>(game: &G, at: &G::Position) -> Outcome {
    Outcome::of(BruteForce::solve(game, at, &Budget::new()).unwrap().score(at).unwrap())
}

fn certified<'g, G: Game>(game: &'g G, at: &G::Position) -> Result<Certificate<'g, G>, Error> {
    Certifier::new(game).certify(
        &mut ThreatSpace::new(game),
        at,
        Precision::Outcome,
        &Budget::new(),
    )
}

/// Plays the certificate against `reply`, and gives the winner.
fn winner<G: Game>(
    game: &G,
    certificate: &Certificate<G>,
    mut reply: impl FnMut(&G::Position) -> G::Move,
) -> Option<Player> {
    let (attacker, mut at) =
        (certificate.zone_strategy().unwrap().attacker(), certificate.root().clone());
    while game.ending(&at).is_none() {
        let mv = if game.mover(&at) == attacker {
            certificate.best_move(&at).unwrap()
        } else {
            reply(&at)
        };
        at = game.try_play(&at, mv).unwrap();
    }
    game.ending(&at).and_then(Ending::winner)
}

/// The strategy with one branch dropped, changed, or made to stand in for others.
fn altered(strategy: &ZoneStrategy, cells: u16, rng: &mut Rng) -> ZoneStrategy {
    let mut changed =
        ZoneStrategy::new(strategy.attacker(), strategy.first(), strategy.maps().to_vec());
    let victim = rng.random_range(0..strategy.nodes().len());
    for (number, (branches, mut is_symmetric)) in strategy.nodes().enumerate() {
        let mut branches = branches.to_vec();
        if number == victim && !branches.is_empty() {
            let place = rng.random_range(0..branches.len());
            match rng.random_range(0..5) {
                0 => branches[place].answer = rng.random_range(0..cells),
                1 => branches[place].reply = Some(rng.random_range(0..cells)),
                2 => branches[place].next = rng.random_range(0..=number as u32),
                kind => {
                    branches.remove(place);
                    branches.iter_mut().for_each(|branch| branch.stands_in = true);
                    is_symmetric |= kind == 3;
                }
            }
        }
        changed.push(&branches, is_symmetric).unwrap();
    }
    changed
}

#[test]
fn games_of_random_winning_sets_conform() {
    let rng = &mut Rng::seed_from_u64(1);
    for _ in 0..12 {
        let report =
            Conformance::new(&random_game(rng)).with_search_nodes(2_000).with_playouts(4).assert();
        assert!(report.values > 0);
    }
}

#[test]
fn a_list_of_sets_must_fit_its_board() {
    let board = |pieces| Board::<u16>::new("row", Shape::rectangle(4, 1).unwrap(), pieces).unwrap();
    let refusal = |board, set| WinningSets::new(board, [set]).unwrap_err().to_string();
    assert!(refusal(board(Piece::STONES), 0).contains("has no cell"));
    assert!(refusal(board(Piece::STONES), 0b1_1000).contains("[3, 4] leaves the board"));
    assert!(
        refusal(board(Piece::STONES).with_symmetry(Map::All).unwrap(), 0b11).contains("symmetry")
    );
    assert!(
        refusal(board(Piece::STONES.map(|stone| stone.at_most(1))), 0b11)
            .contains("without a limit")
    );
}

#[test]
fn it_finds_every_win_of_random_games_and_its_certificates_check_and_play() {
    let (rng, budget, mut seen) = (&mut Rng::seed_from_u64(2), Budget::new(), [0; 3]);
    for _ in 0..120 {
        let game = random_game(rng);
        let at = random_position(&game, rng);
        let truth = truth(&game, &at);
        seen[(truth.sign() + 1) as usize] += 1;
        let certificate = match certified(&game, &at) {
            Err(Error::Unsupported { .. }) if truth == Outcome::Draw => continue,
            found => found.unwrap().to_bytes(&budget).unwrap(),
        };
        let certificate = Certificate::from_bytes(&game, &certificate, &budget).unwrap();
        assert_eq!(
            certificate.check(&budget).unwrap().value().outcome(),
            Some(truth),
            "{game:?} {at:?}"
        );
        for _ in 0..8 {
            let won = winner(&game, &certificate, |at| *game.legal_moves(at).choose(rng).unwrap());
            assert_eq!(won, certificate.zone_strategy().map(ZoneStrategy::attacker));
        }
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}

fn learned(game: &Mnk, positions: u64, seed: u64) -> Weights {
    let learner = Learner::new(game).for_threat_space().with_positions(positions);
    learner.with_seed(seed).learn(&Budget::new()).unwrap().weights
}

#[test]
fn no_weights_change_an_answer() {
    let (rng, budget) = (&mut Rng::seed_from_u64(5), Budget::new());
    let file = learned(&Mnk::tic_tac_toe(), 1, 0).to_bytes();
    for round in 0..60 {
        let (mut file, end) = (file.clone(), file.len() - 4);
        let (numbers, _) = file[end - 67_000..end].as_chunks_mut();
        let size = [100, 2_000, i16::MAX][round % 3];
        numbers.fill_with(|| rng.random_range(-size..=size).to_le_bytes());
        let checksum = crc32fast::hash(&file[..end]);
        file[end..].copy_from_slice(&checksum.to_le_bytes());

        let game = random_game(rng);
        let (at, mut solver) = (random_position(&game, rng), ThreatSpace::new(&game));
        solver.steer(Some(&Weights::from_bytes(&file).unwrap())).unwrap();
        let found =
            match Certifier::new(&game).certify(&mut solver, &at, Precision::Outcome, &budget) {
                Err(Error::Unsupported { .. }) => Some(Outcome::Draw),
                found => found.unwrap().check(&budget).unwrap().value().outcome(),
            };
        assert_eq!(found, Some(truth(&game, &at)), "{game:?} {at:?}");
    }
}

#[test]
fn learning_follows_its_seed_and_suits_any_game_of_sets() {
    let (game, budget) = (Mnk::tic_tac_toe(), Budget::new().with_threads(1));
    let weights = learned(&game, 200, 0);
    assert_eq!(Weights::from_bytes(&weights.to_bytes()).unwrap(), learned(&game, 200, 0));
    assert!(weights != learned(&game, 200, 1) && weights != learned(&game, 1, 0));

    let gomoku = Mnk::gomoku();
    let at = notation::parse_position(&gomoku, "h8 a1 h9 a15").unwrap();
    let [own, other] = [None, Some(&weights)].map(|weights| {
        let mut solver = Auto::new(&gomoku);
        solver.steer(weights).unwrap();
        let budget = budget.clone().with_nodes(40_000);
        solver.solve(&at, Precision::Outcome, &budget).unwrap().cost().nodes
    });
    assert_ne!(own, other, "the weights reach the search");

    let nim = Nim::new([1, 2]).unwrap();
    assert!(matches!(AlphaBeta::new(&nim).steer(Some(&weights)), Err(Error::Weights(_))));
    let refusal = Learner::new(&nim).for_threat_space().learn(&budget).unwrap_err();
    assert!(refusal.to_string().contains("`positional`"), "{refusal}");
}

/// A strategy is moved to positions with further stones of the defender, and altered as well. It
/// often still wins there, and the lemmas must never accept it where it does not.
#[test]
fn the_checker_accepts_no_win_that_brute_force_denies() {
    let (rng, budget) = (&mut Rng::seed_from_u64(3), Budget::new().with_threads(1));
    let (mut accepted, mut false_claims) = (0, 0);
    for _ in 0..300 {
        let game = random_game(rng);
        let at = random_position(&game, rng);
        let Ok(original) = certified(&game, &at) else { continue };
        let strategy = original.zone_strategy().filter(|strategy| strategy.nodes().len() > 1);
        let Some(strategy) = strategy else { continue };
        for cell in game.board().empty(&at).cells() {
            let mut there = at;
            there.pieces[strategy.attacker().other().index()].insert(cell);
            let truth = truth(&game, &there);
            for round in 0..6 {
                let cells = game.cell_count() as u16;
                let strategy =
                    (0..round.min(2)).fold(strategy.clone(), |last, _| altered(&last, cells, rng));
                let certificate = Certificate::new(&game, there).with_zone_strategy(strategy);
                let is_true = certificate.claim().outcome() == Some(truth);
                let verdict = certificate.check(&budget);
                assert!(
                    is_true || verdict.is_err(),
                    "{game:?} {there:?} {:?}",
                    certificate.zone_strategy()
                );
                accepted += u32::from(verdict.is_ok());
                false_claims += u32::from(!is_true);
            }
        }
    }
    assert!(accepted > 30 && false_claims > 1_000, "{accepted} and {false_claims}");
}

#[test]
fn a_reply_that_makes_a_four_needs_a_branch_of_its_own() {
    let game = Mnk::gomoku();
    let cell = |column, row| game.cell(column, row).unwrap().index() as u16;
    let check = |text| {
        // An open four at k8 after a pass, and one at g8 after a block on that side.
        let mut strategy = ZoneStrategy::new(Player::First, None, Vec::new());
        let mut open_four = |ends: [usize; 2]| {
            let win =
                |column| Branch { reply: None, stands_in: true, answer: cell(column, 7), next: 0 };
            strategy.push(&ends.map(win), false).unwrap()
        };
        let sides = [(10, open_four([6, 11])), (6, open_four([5, 10]))];
        let pass =
            |(column, next)| Branch { reply: None, stands_in: true, answer: cell(column, 7), next };
        strategy.push(&sides.map(pass), false).unwrap();
        let root = notation::parse_position(&game, text).unwrap();
        match Certificate::new(&game, root).with_zone_strategy(strategy).check(&Budget::new()) {
            Err(proof::Error::Flaw(Flaw::Unanswered(place))) => place,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(check("h8 a15 i8 o15 j8 o13 a13"), "the position after g8");
    assert_eq!(check("h8 a1 i8 b1 j8 c1 a13"), "the position after d1");
}

/// A move that blocks or builds the fullest rows, or now and then the next best.
fn threat_seeking(game: &Mnk, at: &mnk::Position, rng: &mut Rng) -> Cell {
    let mut moves = Vec::new();
    if game.candidates(at, |mv| moves.push(mv)).is_some() {
        moves = game.legal_moves(at);
    }
    moves.sort_by_cached_key(|&mv| -game.priority(at, mv, &game.play(at, mv)));
    *moves[..moves.len().min(3)].choose(rng).unwrap()
}

#[test]
fn a_gomoku_certificate_wins_every_game_and_bears_no_change() {
    let (game, budget, rng) =
        (Mnk::gomoku(), Budget::new().with_threads(2), &mut Rng::seed_from_u64(4));
    let at = notation::parse_position(&game, "h8 a1 i9").unwrap();
    let certificate = Certifier::new(&game)
        .certify(&mut Auto::new(&game), &at, Precision::Outcome, &budget)
        .unwrap();
    let journal = &mut Journal::new();
    let first = certificate.check_with(journal, &budget).unwrap();
    assert_eq!(first.value().outcome(), Some(Outcome::Loss));
    let again = certificate.check_with(journal, &budget).unwrap();
    assert!(again.value() == first.value() && 10 * again.cost().nodes < first.cost().nodes);

    for _ in 0..10 {
        let random = winner(&game, &certificate, |at| *game.legal_moves(at).choose(rng).unwrap());
        let seeking = winner(&game, &certificate, |at| threat_seeking(&game, at, rng));
        assert_eq!([random, seeking], [Some(Player::First); 2]);
    }
    let rejected = (0..10).filter(|_| {
        let strategy = altered(certificate.zone_strategy().unwrap(), 225, rng);
        let changed = Certificate::new(&game, at).with_zone_strategy(strategy);
        changed.check_with(journal, &budget).is_err_and(|error| error.is_rejection())
    });
    assert!(rejected.count() >= 7, "a change may do no harm, but most do");
}

#[test]
fn a_checkpoint_saves_most_of_the_work() {
    let (game, budget) = (Mnk::gomoku(), Budget::new().with_threads(1));
    let at = notation::parse_position(&game, "h8 h9 i9 j9").unwrap();
    let solve = |solver: &mut dyn Solver<Mnk>, budget: &Budget| {
        solver.solve(&at, Precision::Outcome, budget).unwrap()
    };
    let solver = &mut ThreatSpace::new(&game);
    assert_eq!(solve(solver, &budget.clone().with_nodes(5_000)).limit(), Some(Limit::Nodes));
    let early = solver.checkpoint().unwrap().to_bytes();
    let whole = solve(solver, &budget);
    let mut nodes = Vec::new();
    for bytes in [early, solver.checkpoint().unwrap().to_bytes()] {
        let solver = &mut ThreatSpace::new(&game);
        solver.resume(&Checkpoint::from_bytes(&bytes).unwrap()).unwrap();
        let resumed = solve(solver, &budget);
        assert_eq!([whole.outcome(), resumed.outcome()], [Some(Outcome::Win); 2]);
        nodes.push(resumed.cost().nodes);
    }
    assert!(2 * nodes[1] < whole.cost().nodes, "{nodes:?} and {:?}", whole.cost());
}

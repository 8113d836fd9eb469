//! Wrong certificates go through a file, so their checksums are right, and are still refused.

use std::collections::HashSet;

use spielbaum_core::ability::{Ability, Encoding, Symmetry};
use spielbaum_core::{Ending, Game, Outcome, Player, Precision, Score};
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_prob::Rng;
use spielbaum_proof::{Certificate, Error, Flaw, Strategy, Verdict};
use spielbaum_testkit::{GraphGame, Node, RandomGames};

use super::{budget, certified};

const FIRST: Player = Player::First;
const SECOND: Player = Player::Second;

fn checked<G: Game>(game: &G, strategy: Strategy<G>) -> Result<Verdict, Flaw> {
    let bytes =
        Certificate::new(game, game.start()).with_strategy(strategy).to_bytes(&budget()).unwrap();
    let read = Certificate::from_bytes(game, &bytes, &budget()).unwrap();
    read.check(&budget()).map_err(|error| match error {
        Error::Flaw(flaw) => flaw,
        other => panic!("{other}"),
    })
}

/// From node 0 the first player can circle through node 1, lose at node 2, or go to node 3. There
/// the reply is node 4 or node 5, from both of which the first player wins by 2.
fn maze() -> GraphGame {
    let nodes = [[1, 2, 3].as_slice(), &[0], &[], &[4, 5], &[6], &[2, 6]];
    let nodes = nodes.map(|to| if to.is_empty() { Node::end(1) } else { Node::moves(to.to_vec()) });
    GraphGame::new(nodes.into_iter().chain([Node::end(-2)])).with_abilities(&[Ability::Encoding])
}

fn in_maze(target: Score, moves: &[(u32, u32)]) -> Result<Verdict, Flaw> {
    let game = maze();
    let mut strategy = Strategy::new(&game, FIRST, target, 0);
    for &(node, mv) in moves {
        strategy.insert_move(&(node, FIRST), mv).unwrap();
    }
    [1, 3].iter().for_each(|&node| strategy.insert_replies(&(node, SECOND)));
    checked(&game, strategy)
}

const RIGHT: [(u32, u32); 3] = [(0, 2), (4, 0), (5, 1)];

#[test]
fn the_right_strategy_is_accepted() {
    assert_eq!(in_maze(2, &RIGHT).unwrap().value().scores().lower(), 2);
}

#[test]
fn a_changed_move() {
    let flaw = in_maze(2, &[(0, 2), (4, 0), (5, 0)]).unwrap_err();
    assert!(matches!(flaw, Flaw::Ending { score: -1, .. }), "{flaw}");
}

#[test]
fn a_missing_reply() {
    assert_eq!(in_maze(2, &RIGHT[..2]).unwrap_err(), Flaw::Uncovered("(5, First)".into()));
}

#[test]
fn a_wrong_value() {
    let flaw = in_maze(3, &RIGHT).unwrap_err();
    assert!(matches!(flaw, Flaw::Ending { target: 3, score: 2, .. }), "{flaw}");
}

#[test]
fn a_win_that_circles() {
    assert_eq!(in_maze(1, &[(0, 0)]).unwrap_err(), Flaw::Circle("(0, First)".into()));
    assert_eq!(in_maze(0, &[(0, 0)]).unwrap().value().at_least(), Outcome::Draw);
}

#[test]
fn a_leaf_that_plain_search_does_not_finish() {
    let game = ConnectFour::new(4, 4).unwrap();
    let bare = |leaf_nodes| checked(&game, Strategy::new(&game, FIRST, 0, leaf_nodes));
    assert!(matches!(bare(1_000), Err(Flaw::Uncovered(_))));
    assert_eq!(bare(1 << 20).unwrap().value().at_least(), Outcome::Draw);
    assert!(checked(&game, Strategy::new(&game, FIRST, 1, 1 << 20)).is_err());
}

/// Two rooms, each with a door to a win and a door to a loss. It claims that they are alike.
struct Rooms {
    /// The door that wins in each room.
    doors: [u8; 2],
}

/// 0 is the hall, 1 and 2 are the rooms, and from 4 on twice the room and its door.
impl Game for Rooms {
    type Position = u8;
    type Move = u8;

    fn start(&self) -> u8 {
        0
    }

    fn mover(&self, &at: &u8) -> Player {
        if at == 0 { SECOND } else { FIRST }
    }

    fn ending(&self, &at: &u8) -> Option<Ending> {
        let won = at.checked_sub(4).map(|exit| self.doors[usize::from(exit / 2)] == exit % 2)?;
        Some(Ending::win(if won { FIRST } else { SECOND }))
    }

    fn moves(&self, _: &u8, emit: impl FnMut(u8)) {
        (0..2).for_each(emit);
    }

    fn play(&self, &at: &u8, door: u8) -> u8 {
        if at == 0 { 1 + door } else { 2 + 2 * at + door }
    }

    fn encoding(&self) -> Option<&impl Encoding<u8>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<u8>> {
        Some(self)
    }
}

impl Encoding<u8> for Rooms {
    fn name(&self) -> String {
        "rooms".into()
    }

    fn encode(&self, &at: &u8, bytes: &mut Vec<u8>) {
        bytes.push(at);
    }

    fn decode(&self, bytes: &[u8]) -> Option<u8> {
        (bytes == [0]).then_some(0)
    }
}

impl Symmetry<u8> for Rooms {
    fn count(&self) -> usize {
        2
    }

    fn apply(&self, &at: &u8, map: usize) -> u8 {
        if map == 0 { at } else { [0, 2, 1, 3, 6, 7, 4, 5][usize::from(at)] }
    }

    fn canonical(&self, at: &u8) -> u8 {
        self.apply(at, 1).min(*at)
    }
}

#[test]
fn a_false_symmetry() {
    let through_first_door = |game: &Rooms| {
        let mut strategy = Strategy::new(game, FIRST, 1, 0);
        strategy.insert_replies(&0);
        strategy.insert_move(&1, 0).unwrap();
        checked(game, strategy)
    };
    assert!(through_first_door(&Rooms { doors: [0, 0] }).is_ok());
    for doors in [[0, 1], [0, 2]] {
        assert_eq!(through_first_door(&Rooms { doors }), Err(Flaw::Symmetry("2".into())));
    }
}

#[test]
fn the_proof_of_another_game() {
    let (small, other) = (ConnectFour::new(4, 4).unwrap(), ConnectFour::new(4, 5).unwrap());
    let bytes = certified(&small, Precision::Outcome, 100).to_bytes(&budget()).unwrap();
    let error = Certificate::from_bytes(&other, &bytes, &budget()).unwrap_err();
    assert!(error.is_rejection());
    assert_eq!(
        error.to_string(),
        "the certificate is for connect-four:4x4, not for connect-four:4x5"
    );

    // These two have the same name and perft, so only the replay can tell.
    let (won, lost) = (Rooms { doors: [0, 0] }, Rooms { doors: [2, 2] });
    let bytes = certified(&won, Precision::Outcome, 0).to_bytes(&budget()).unwrap();
    let error = Certificate::from_bytes(&lost, &bytes, &budget()).unwrap().check(&budget());
    assert!(matches!(error, Err(Error::Flaw(Flaw::Ending { .. }))), "{error:?}");
}

/// The least that `player` gets by always playing `moves[node]`, from all plays of enough plies.
fn worst_score(game: &GraphGame, player: Player, moves: &[u32]) -> Score {
    let (mut level, mut worst) = (HashSet::from([game.start()]), Score::MAX);
    for _ in 0..=moves.len() * 2 {
        let mut next = HashSet::new();
        for at in &level {
            worst = worst.min(game.ending(at).map_or(worst, |ending| ending.score(player)));
            let followed = |&mv: &u32| at.1 != player || mv == moves[at.0 as usize];
            next.extend(
                game.legal_moves(at).into_iter().filter(followed).map(|mv| game.play(at, mv)),
            );
        }
        level = next;
    }
    if level.is_empty() { worst } else { worst.min(0) }
}

#[test]
fn a_random_strategy_is_accepted_for_exactly_what_it_achieves() {
    let family = RandomGames::new().with_max_nodes(12).with_ability(Ability::Encoding);
    for seed in 0..2_000 {
        let (game, mut rng) = (family.generate(seed), Rng::new(seed));
        let player = Player::after(seed as u32);
        let own = || game.positions().filter(|at| at.1 == player);
        let pick = |at| rng.index(game.legal_moves(&at).len().max(1)) as u32;
        let moves: Vec<u32> = own().map(pick).collect();
        let accepts = |target| {
            let mut strategy = Strategy::new(&game, player, target, 0);
            for at in own().filter(|at| game.ending(at).is_none()) {
                strategy.insert_move(&at, moves[at.0 as usize]).unwrap();
                strategy.insert_replies(&(at.0, player.other()));
            }
            Certificate::new(&game, game.start()).with_strategy(strategy).check(&budget()).is_ok()
        };
        let worst = worst_score(&game, player, &moves);
        assert!(accepts(worst) && !accepts(worst + 1), "{moves:?} for {player} in {game:?}");
    }
}

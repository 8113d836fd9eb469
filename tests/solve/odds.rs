use std::collections::{HashMap, HashSet};

use num_traits::{ToPrimitive, Zero};
use spielbaum_core::{Budget, Game, Limit, Outcome, Player, Precision, Restricted};
use spielbaum_games::mnk::Mnk;
use spielbaum_prob::parse_exact;
use spielbaum_solve::Error;
use spielbaum_solve::odds::{Matchup, Odds, Play};
use spielbaum_testkit::{GraphGame, Node, RandomGames};

type Vertex = (u32, Player);

fn matchup<'g, G: Game>(game: &'g G, perfect: Player, blunder: &str) -> Matchup<'g, G> {
    Matchup::new(game, perfect, parse_exact(blunder).unwrap()).unwrap()
}

fn solved<'g, G: Game>(game: &'g G, matchup: Matchup<'g, G>) -> Odds<'g, G> {
    matchup.solve(&game.start(), &Budget::new()).unwrap()
}

fn chance(odds: &Odds<impl Game>, outcome: Outcome) -> String {
    odds.outcomes().probability(&outcome).to_string()
}

#[test]
fn tic_tac_toe_has_its_known_odds_with_and_without_symmetry() {
    let game = Mnk::tic_tac_toe();
    for game in [Restricted::new(&game), Restricted::bare(&game)] {
        for (perfect, blunder, win) in [
            (Player::First, "1/10", "4405959611/21772800000"),
            (Player::First, "1", "75257/77760"),
            (Player::Second, "1", "2645/3402"),
            (Player::Second, "0", "0"),
        ] {
            let odds = solved(&game, matchup(&game, perfect, blunder));
            assert_eq!([chance(&odds, Outcome::Win), chance(&odds, Outcome::Loss)], [win, "0"]);
        }
    }
}

#[test]
fn best_play_takes_a_risk_only_where_it_wins_more_often() {
    // Node 1 is a safe draw. At node 2 the opponent has one move that wins and one that loses.
    let nodes =
        [Node::moves([1, 2]), Node::end(0), Node::moves([3, 4]), Node::end(-1), Node::end(1)];
    let game = GraphGame::new(nodes);
    for (blunder, play, win, loss, mv) in [
        ("1/2", Play::Safe, "0", "0", 0),
        ("1/2", Play::Best, "1/4", "3/4", 1),
        ("0", Play::Best, "0", "0", 0),
    ] {
        let odds = solved(&game, matchup(&game, Player::First, blunder).with_play(play));
        assert_eq!([chance(&odds, Outcome::Win), chance(&odds, Outcome::Loss)], [win, loss]);
        assert_eq!(odds.moves(&game.start()), [mv]);
    }
}

#[test]
fn a_circle_is_endless_until_the_opponent_can_blunder_out_of_it() {
    let game = GraphGame::new([Node::moves([1]), Node::moves([0, 2]), Node::end(1)]);
    let odds = solved(&game, matchup(&game, Player::First, "0"));
    assert_eq!([odds.endless().to_string(), chance(&odds, Outcome::Draw)], ["1", "1"]);
    let odds = solved(&game, matchup(&game, Player::First, "1e-30"));
    assert_eq!([odds.endless().to_string(), chance(&odds, Outcome::Win)], ["0", "1"]);
}

#[test]
fn bad_chances_and_small_budgets_are_errors() {
    let game = Mnk::tic_tac_toe();
    for blunder in ["-1/10", "11/10"] {
        let error = Matchup::new(&game, Player::First, parse_exact(blunder).unwrap()).unwrap_err();
        assert!(error.to_string().contains(blunder), "{error}");
    }
    let stopped = |budget| matchup(&game, Player::First, "1").solve(&game.start(), &budget);
    assert!(matches!(stopped(Budget::new().with_nodes(100)), Err(Error::Limit(Limit::Nodes))));
    let cramped = stopped(Budget::new().with_memory(10_000));
    assert!(matches!(cramped, Err(Error::Limit(Limit::Memory { .. }))));
}

/// The definition, followed in floats for a great many plies.
struct Plain<'g> {
    game: &'g GraphGame,
    perfect: Player,
    blunder: f64,
    has_cycles: bool,
}

impl<'g> Plain<'g> {
    fn new(game: &'g GraphGame, perfect: Player, blunder: f64) -> Self {
        let mut level = HashSet::from([game.start()]);
        for _ in game.positions() {
            level = level.iter().flat_map(|at| after(game, at, game.legal_moves(at))).collect();
        }
        Self { game, perfect, blunder, has_cycles: !level.is_empty() }
    }

    fn keeping(&self, at: &Vertex, precision: Precision) -> Vec<u32> {
        let mut moves = self.game.legal_moves(at);
        moves.retain(|&mv| self.game.is_best(at, mv, precision));
        moves
    }

    fn good(&self, at: &Vertex) -> Vec<u32> {
        let hurries = self.has_cycles && self.game.score(at) > 0;
        self.keeping(at, if hurries { Precision::Distance } else { Precision::Score })
    }

    /// The chances to win and to lose. `own` says which moves the perfect side considers, and
    /// `chooses` whether it takes the best of them or any.
    fn odds(&self, own: impl Fn(&Vertex) -> Vec<u32>, chooses: bool) -> [f64; 2] {
        let game = self.game;
        let options = |at: Vertex| {
            let picked = if at.1 == self.perfect { own(&at) } else { self.good(&at) };
            (at, after(game, &at, picked), after(game, &at, game.legal_moves(&at)))
        };
        let options: Vec<_> = game.positions().map(options).collect();
        let mut known: HashMap<_, _> = game.positions().map(|at| (at, [0.0; 2])).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (at, picked, all) in &options {
                let mean = |among: &[Vertex], side: usize| {
                    among.iter().map(|next| known[next][side]).sum::<f64>() / among.len() as f64
                };
                let odds = match game.ending(at).map(|ending| ending.score(self.perfect)) {
                    Some(score) => [f64::from(score > 0), f64::from(score < 0)],
                    None if at.1 != self.perfect => [0, 1].map(|side| {
                        self.blunder * mean(all, side) + (1.0 - self.blunder) * mean(picked, side)
                    }),
                    None if chooses => {
                        let most = picked.iter().map(|next| known[next][0]).fold(0.0, f64::max);
                        let tied = picked.iter().filter(|next| known[next][0] > most - 1e-12);
                        [most, tied.map(|next| known[next][1]).fold(1.0, f64::min)]
                    }
                    None if picked.is_empty() => continue,
                    None => [0, 1].map(|side| mean(picked, side)),
                };
                let old = known.insert(*at, odds).unwrap();
                changed |= (0..2).any(|side| (odds[side] - old[side]).abs() > 1e-13);
            }
        }
        known[&game.start()]
    }
}

fn after(game: &GraphGame, at: &Vertex, moves: Vec<u32>) -> Vec<Vertex> {
    moves.into_iter().map(|mv| game.play(at, mv)).collect()
}

#[test]
fn the_odds_of_random_games_follow_the_definition() {
    let (mut endless, mut risky) = (0, 0);
    for seed in 0..600 {
        let family = RandomGames::new().with_max_nodes(14);
        let (family, precision) = match seed % 2 {
            0 => (family.without_scores(), Precision::Outcome),
            _ => (family, Precision::Score),
        };
        let game = family.generate(seed);
        let perfect = Player::after(seed as u32 / 2);
        let (text, blunder) = [("0", 0.0), ("1/2", 0.5), ("1", 1.0)][seed as usize % 3];
        let plain = Plain::new(&game, perfect, blunder);
        let close =
            |a: f64, b: f64| assert!((a - b).abs() < 1e-8, "{a} {b}: seed {seed}, {game:?}");
        let mut losses = Vec::new();
        for play in [Play::Perfect, Play::Safe, Play::Best] {
            let matchup = matchup(&game, perfect, text).with_precision(precision);
            let odds = solved(&game, matchup.with_play(play));
            let found = [Outcome::Win, Outcome::Loss]
                .map(|outcome| odds.outcomes().probability(&outcome).to_f64().unwrap());
            let expected = match play {
                Play::Perfect => plain.odds(|at| plain.good(at), false),
                Play::Safe => plain.odds(|at| plain.keeping(at, Precision::Score), true),
                _ => plain.odds(|at| game.legal_moves(at), true),
            };
            close(found[0], expected[0]);
            // Among moves that are tied for the win, the plain twin may go round in a circle.
            if play == Play::Perfect || !plain.has_cycles {
                close(found[1], expected[1]);
            }
            let replayed = plain.odds(|at| odds.moves(at), false);
            close(found[0], replayed[0]);
            close(found[1], replayed[1]);
            endless += usize::from(!odds.endless().is_zero());
            losses.push(found[1]);
        }
        risky += usize::from(losses[2] > losses[1]);
    }
    assert!(endless > 20 && risky > 0, "{endless} endless and {risky} risky matchups");
}

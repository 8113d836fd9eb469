//! One test for each kind of fault that game solvers are known to have had.

use std::collections::HashMap;

use spielbaum_core::ability::{Ability, Key};
use spielbaum_core::{Budget, Cancel, Ending, Game, Limit, Player, Precision, Properties, Score};
use spielbaum_solve::Method;
use spielbaum_testkit::{BruteForce, Conformance, GraphGame, Node, RandomGames, Subject};

use crate::agreement::{
    SEARCHES, TABLES, Vertex, assert_true, budget, for_all, large_game, methods, reaches_truly,
    unless_refused,
};

/// The methods that need no ability.
fn general_methods() -> impl Iterator<Item = Method> {
    methods().filter(|&method| method != Method::ThreatSearch)
}

/// Every method finds this score, by this move, or refuses a cycle.
#[track_caller]
fn assert_all_find<G: Game>(game: &G, at: &G::Position, score: Score, best: Option<G::Move>) {
    for (method, table) in general_methods().flat_map(|method| TABLES.map(|table| (method, table)))
    {
        let found = method.solver(game, table).solve(at, Precision::Score, &Budget::new());
        if let Some(found) = unless_refused(method, !game.properties().is_acyclic(), found) {
            assert_eq!(found.score(), Some(score), "{method}");
            assert!(best.is_none() || found.best() == best, "{method}: {found:?}");
        }
    }
}

/// A graph game in which no node may be entered twice, and the graph's endings do not count. It is
/// one type for two tests, since each type compiles every solver anew.
struct Variant {
    graph: GraphGame,
    rule: Rule,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Whoever is left without a move loses.
    NoReturn,
    /// This player wins in any case, and the position keeps no history.
    Rigged(Player),
    /// The same, with a key that is only the node.
    RiggedWithPoorKey(Player),
}

/// A vertex, and a bit for each node so far.
type Path = (Vertex, u64);

impl Variant {
    fn open_moves(&self, &(at, seen): &Path) -> impl Iterator<Item = u32> {
        let moves = self.graph.legal_moves(&at).into_iter();
        moves.filter(move |&mv| seen >> self.graph.play(&at, mv).0 & 1 == 0)
    }
}

impl Game for Variant {
    type Position = Path;
    type Move = u32;

    fn start(&self) -> Path {
        (self.graph.start(), 1)
    }

    fn mover(&self, &((_, mover), _): &Path) -> Player {
        mover
    }

    fn ending(&self, path: &Path) -> Option<Ending> {
        let winner = match self.rule {
            Rule::NoReturn => self.mover(path).other(),
            Rule::Rigged(winner) | Rule::RiggedWithPoorKey(winner) => winner,
        };
        self.open_moves(path).next().is_none().then_some(Ending::win(winner))
    }

    fn moves(&self, path: &Path, emit: impl FnMut(u32)) {
        self.open_moves(path).for_each(emit);
    }

    fn play(&self, (at, seen): &Path, mv: u32) -> Path {
        let next = self.graph.play(at, mv);
        (next, seen | u64::from(self.rule == Rule::NoReturn) << next.0)
    }

    fn properties(&self) -> Properties {
        let properties = Properties::new().acyclic().scores_within(1);
        if self.rule == Rule::NoReturn { properties.with_history() } else { properties }
    }

    fn key(&self) -> Option<&impl Key<Path>> {
        matches!(self.rule, Rule::RiggedWithPoorKey(_)).then_some(self)
    }
}

impl Key<Path> for Variant {
    fn bits(&self) -> u32 {
        32
    }

    fn key_of(&self, &((node, _), _): &Path) -> u128 {
        node.into()
    }
}

/// A turn takes two of `count` matches (move 0) or one, and whoever takes the last loses.
fn misere_matches(count: u32) -> GraphGame {
    let take = |taken| Node::moves([taken + 2, taken + 1].into_iter().filter(|&all| all <= count));
    GraphGame::new((0..count).map(take).chain([Node::end(1)]))
}

#[test]
fn a_key_without_the_player_to_move() {
    // Each count of matches comes up with either mover, and with opposite values.
    for winner in [Player::First, Player::Second] {
        let game = Variant { graph: misere_matches(12), rule: Rule::Rigged(winner) };
        assert_all_find(&game, &game.start(), Ending::win(winner).score(Player::First), None);

        let game = Variant { rule: Rule::RiggedWithPoorKey(winner), ..game };
        let fault = Conformance::new(&game).check().unwrap_err();
        assert_eq!(fault.subject(), Subject::Ability(Ability::Key), "{fault}");
    }
}

#[test]
fn enumeration_that_never_ends_on_a_cyclic_game() {
    for length in [1, 2, 3, 50] {
        let ring = GraphGame::new((0..length).map(|node| Node::moves([(node + 1) % length])));
        // The node limit only turns a hang into a failure.
        let budget = Budget::new().with_nodes(1_000_000);
        for method in general_methods() {
            match method.solver(&ring, None).solve(&ring.start(), Precision::Score, &budget) {
                Ok(found) => {
                    assert_eq!((found.score(), found.limit()), (Some(0), None), "{method}")
                }
                Err(error) => {
                    assert!(
                        error.to_string().contains("cannot solve a game with cycles"),
                        "{error}"
                    );
                    assert_eq!(unless_refused::<()>(method, true, Err(error)), None);
                }
            }
        }
    }
}

#[test]
fn signs_flipped_on_an_extra_turn() {
    // Both moves reach node 1, whose mover gets 5. Only the second keeps the turn.
    let nodes = [
        Node::moves([1]).with_extra_turn(1),
        Node::moves([]).with_extra_turn(2),
        Node::moves([3]),
        Node::end(-5),
    ];
    let game = GraphGame::new(nodes);
    assert_all_find(&game, &game.start(), 5, Some(1));

    // A move that ends the game and keeps the turn.
    let game = GraphGame::new([Node::moves([1]).with_extra_turn(1), Node::end(-2)]);
    assert_all_find(&game, &game.start(), 2, Some(0));
}

#[test]
fn a_misere_game_that_takes_a_losing_last_move() {
    for count in 1..=10 {
        // The winner leaves one more than a multiple of three, and so takes only one of the last two.
        let best = [None, Some(1), Some(0)][(count as usize - 1) % 3];
        let game = misere_matches(count);
        assert_all_find(&game, &game.start(), if best.is_some() { 1 } else { -1 }, best);
    }
}

#[test]
fn table_values_reused_under_another_window() {
    for_all(RandomGames::new().without_cycles(), 200, &SEARCHES, |game, method| {
        let mut solver = method.solver(game, None);
        game.positions().step_by(5).all(|at| {
            let score = game.score(&at);
            let targets = [score + 3, score - 3, 1, score + 1, 0, score, Score::MAX, Score::MIN];
            targets.into_iter().all(|target| reaches_truly(&mut *solver, method, &at, target))
        })
    });
}

#[test]
fn an_aborted_search_that_pollutes_the_table() {
    let methods = Vec::from_iter(general_methods());
    for_all(RandomGames::new(), 100, &methods, |game, method| {
        let (mut solver, at) = (method.solver(game, None), game.start());
        let cancelled = Cancel::new();
        cancelled.cancel();
        let whole = budget(method, 1);
        let stops = [0, 1, 3, 9, 27].map(|nodes| whole.clone().with_nodes(nodes));
        let others =
            [whole.clone().with_cancel(cancelled), whole.clone().with_memory(2_000), whole];
        let answers = stops.iter().chain(&others).filter_map(|budget| {
            let found = solver.solve(&at, Precision::Score, budget);
            unless_refused(method, game.has_cycles(), found)
        });
        let last =
            answers.inspect(|found| assert_true(game, &at, Precision::Score, found, method)).last();
        last.is_some_and(|found| found.limit().is_none())
    });

    // Searches look at their budget in batches, so only a larger game stops them half way.
    let game = large_game(1);
    for method in SEARCHES {
        let mut solver = method.solver(&game, None);
        let stops = (1..).take_while(|round| {
            let budget = Budget::new().with_threads(2).with_nodes(200 * round);
            let found = solver.solve(&game.start(), Precision::Score, &budget).unwrap();
            assert_true(&game, &game.start(), Precision::Score, &found, method);
            found.limit() == Some(Limit::Nodes)
        });
        assert!(stops.count() > 0, "{method} was never stopped");
    }
}

#[test]
fn false_results_from_repetition_and_history() {
    // Below node 1, node 2 can only repeat, and looks drawn. In truth the mover at node 1 wins by
    // way of node 3, so the mover at node 2 does too: that move keeps the turn.
    let repeating = Node::moves([]).with_extra_turn(1);
    let nodes = [
        Node::moves([1, 2]),
        Node::moves([]).with_extra_turn(2).with_extra_turn(3),
        repeating,
        Node::end(1),
    ];
    let game = GraphGame::new(nodes);
    assert_all_find(&game, &game.start(), -1, None);

    // Node 3 comes up twice with one mover, who can go on only if play has not been to node 1.
    let nodes = [Node::moves([2, 1]), Node::moves([3]), Node::moves([3]), Node::moves([1])];
    let game = Variant { graph: GraphGame::new(nodes), rule: Rule::NoReturn };
    assert_all_find(&game, &game.start(), 1, Some(0));

    for seed in 0..100 {
        let graph = RandomGames::new().with_max_nodes(10).generate(seed);
        let game = Variant { graph, rule: Rule::NoReturn };
        let solved = BruteForce::solve(&game, &game.start(), &Budget::new()).unwrap();
        assert_all_find(&game, &game.start(), solved.score(&game.start()).unwrap(), None);
    }
}

#[test]
fn proof_number_search_that_loops_or_misses_a_win_on_a_cyclic_graph() {
    // The cheapest-looking move always circles. The win lies behind a node with many replies.
    let fan = Node::moves([3, 3, 3, 3, 3, 3]);
    let nodes = [
        Node::moves([1, 2]),
        Node::moves([0]),
        fan,
        Node::moves([2, 4]),
        Node::moves([5]),
        Node::end(1),
    ];
    let game = GraphGame::new(nodes);
    let found = Method::ProofNumber.solver(&game, None).solve(
        &game.start(),
        Precision::Score,
        &Budget::new(),
    );
    assert_eq!(found.map(|found| (found.score(), found.best())).unwrap(), (Some(1), Some(1)));

    let games = (0..).map(|seed| RandomGames::new().generate(seed)).filter(GraphGame::has_cycles);
    for game in games.take(200) {
        let mut warm = Method::ProofNumber.solver(&game, None);
        for at in game.positions() {
            // No position needs expanding twice for one target.
            let budget = Budget::new().with_nodes(3 * game.positions().count() as u64);
            for solver in [&mut Method::ProofNumber.solver(&game, None), &mut warm] {
                let found = solver.solve(&at, Precision::Outcome, &budget).unwrap();
                assert_eq!(found.limit(), None, "at {at:?} of {game:?}");
                assert_true(&game, &at, Precision::Outcome, &found, Method::ProofNumber);
            }
        }
    }
}

/// Whether the winner's `choose` ends the game from `at` whatever the loser does. `known` is false
/// for the positions on the way here.
fn always_ends(
    game: &GraphGame,
    at: Vertex,
    winner: Player,
    choose: &mut dyn FnMut(&Vertex) -> Option<u32>,
    known: &mut HashMap<Vertex, bool>,
) -> bool {
    if let Some(ending) = game.ending(&at) {
        return ending.winner() == Some(winner);
    }
    if let Some(&ends) = known.get(&at) {
        return ends;
    }
    known.insert(at, false);
    let moves = if at.1 == winner { Vec::from_iter(choose(&at)) } else { game.legal_moves(&at) };
    let ends =
        moves.into_iter().all(|mv| always_ends(game, game.play(&at, mv), winner, choose, known));
    known.insert(at, ends);
    ends
}

#[test]
fn table_play_that_circles_and_never_wins() {
    let methods = [Method::Retrograde, Method::Auto, Method::ProofNumber, Method::Dfpn];
    for_all(RandomGames::new(), 500, &methods, |game, method| {
        // The solver has seen every position, so each move that keeps the win is in its table.
        let mut solver = method.solver(game, None);
        let mut choose = |at: &Vertex| {
            let found = solver.solve(at, Precision::Distance, &budget(method, 1));
            unless_refused(method, game.has_cycles(), found)?.best()
        };
        let won = Vec::from_iter(
            game.positions().filter(|at| choose(at).is_some() && game.score(at) > 0),
        );
        let mut known = [HashMap::new(), HashMap::new()];
        for at in won {
            let ends = always_ends(game, at, at.1, &mut choose, &mut known[at.1.index()]);
            assert!(ends, "{method} circles from {at:?} of {game:?}");
        }
        true
    });
}

//! Every solver on every game that suits it, and alpha-beta with each technique off.
//!
//! The throughput is in nodes, and each benchmark's name ends in its node count.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use spielbaum::ability::Ability;
use spielbaum::games::checkers::Checkers;
use spielbaum::games::chess::Chess;
use spielbaum::games::connect_four::ConnectFour;
use spielbaum::games::go::{Go, Ko};
use spielbaum::games::hex::Hex;
use spielbaum::games::l_game::LGame;
use spielbaum::games::mnk::Mnk;
use spielbaum::games::morris::Morris;
use spielbaum::games::nim::{Kayles, Nim};
use spielbaum::games::othello::Othello;
use spielbaum::games::pentominoes::Pentominoes;
use spielbaum::games::sprouts::Sprouts;
use spielbaum::solve::{AlphaBeta, Method, Solver};
use spielbaum::{Budget, Game, Outcome, Restricted, notation};

/// A solver that takes longer than this on a position does not suit it.
const PATIENCE: Duration = Duration::from_secs(2);

/// A position with its known outcome.
struct Case<'c, P> {
    group: BenchmarkGroup<'c, WallTime>,
    position: P,
    outcome: Outcome,
}

impl<'c, P> Case<'c, P> {
    fn new(criterion: &'c mut Criterion, name: &str, position: P, outcome: Outcome) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        Self { group, position, outcome }
    }

    /// Times a fresh solver, if it finds the outcome at all. Returns whether it does.
    fn time<'g, G: Game<Position = P>>(
        &mut self,
        name: &str,
        threads: usize,
        solver: &dyn Fn() -> Box<dyn Solver<G> + 'g>,
    ) -> bool {
        let solve =
            |budget: &Budget| solver().solve(&self.position, spielbaum::Precision::Outcome, budget);
        let budget = Budget::new().with_threads(threads);
        let trial = solve(&budget.clone().with_time(PATIENCE));
        let Some(trial) = trial.ok().filter(|trial| trial.outcome().is_some()) else {
            return false;
        };
        let nodes = trial.cost().nodes;
        let name = if threads == 1 { format!("{name}, {nodes} nodes") } else { name.to_owned() };
        self.group.throughput(Throughput::Elements(nodes)).bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(solve(&budget).unwrap().outcome(), Some(self.outcome)));
        });
        true
    }
}

fn solvers<G: Game>(
    criterion: &mut Criterion,
    name: &str,
    game: &G,
    position: &str,
    outcome: Outcome,
) {
    let position = notation::parse_position(game, position).unwrap();
    let mut case = Case::new(criterion, &format!("solvers/{name}"), position, outcome);
    let suits = |method: &&Method| case.time(method.name(), 1, &|| method.solver(game, None));
    assert!(Method::ALL.iter().filter(suits).count() > 0, "nothing solves {name}");
}

fn techniques<G: Game>(
    criterion: &mut Criterion,
    name: &str,
    game: &G,
    position: &str,
    outcome: Outcome,
) {
    use Ability::{Bounds, Dominance, Key, Order, Symmetry};
    let position = notation::parse_position(game, position).unwrap();
    let mut case = Case::new(criterion, &format!("techniques/{name}"), position, outcome);
    let all = &Restricted::new(game);
    assert!(case.time("everything", 1, &|| Box::new(AlphaBeta::new(all))));
    case.time("two threads", 2, &|| Box::new(AlphaBeta::new(all)));
    case.time("no table", 1, &|| Box::new(AlphaBeta::new(all).with_table_size(0)));
    for (name, game) in &[
        ("no symmetry", all.without(Symmetry).without(Key)),
        ("no key", all.without(Key)),
        ("no order", all.without(Order)),
        ("no bounds", all.without(Bounds)),
        ("no dominance", all.without(Dominance)),
        ("bare rules", Restricted::bare(game)),
    ] {
        case.time(name, 1, &|| Box::new(AlphaBeta::new(game)));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    use Outcome::{Draw, Loss, Win};
    let c = &mut Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    solvers(c, "tic-tac-toe", &Mnk::tic_tac_toe(), "", Draw);
    solvers(c, "mnk 4x4x3", &Mnk::new(4, 4, 3)?, "", Win);
    solvers(c, "gomoku", &Mnk::gomoku(), "h8 a1 i8 a15 h9 o1 i9 o15", Win);
    solvers(c, "hex 4", &Hex::new(4)?, "a1", Win);
    solvers(c, "connect-four 4x4", &ConnectFour::new(4, 4)?, "", Draw);
    solvers(c, "connect-four 6x4", &ConnectFour::new(6, 4)?, "", Loss);
    solvers(c, "othello 4x4", &Othello::new(4, 4)?, "", Loss);
    solvers(c, "l-game", &LGame::new(), "", Draw);
    solvers(c, "nim 1,3,5,7", &Nim::new([1, 3, 5, 7])?, "", Loss);
    solvers(c, "kayles 12", &Kayles::new([12])?, "", Win);
    solvers(c, "morris 3", &Morris::new(3)?, "", Win);
    solvers(c, "pentominoes 5x5", &Pentominoes::new(5, 5)?, "", Win);
    solvers(c, "sprouts 5", &Sprouts::new(5)?, "", Win);
    solvers(c, "go 2x2", &Go::new(2, 2, Ko::Superko)?, "", Win);
    solvers(c, "checkers", &Checkers::new(), "W:WK14,K15:BK1", Win);
    solvers(c, "chess", &Chess::new(), "8/8/8/4k3/8/8/8/R3K3 w - -", Win);

    techniques(c, "connect-four 5x4", &ConnectFour::new(5, 4)?, "", Draw);
    techniques(c, "connect-four 5x5", &ConnectFour::new(5, 5)?, "", Draw);
    techniques(c, "othello 4x6", &Othello::new(4, 6)?, "", Win);
    techniques(c, "mnk 5x5x4", &Mnk::new(5, 5, 4)?, "", Draw);
    techniques(c, "hex 5", &Hex::new(5)?, "a1", Win);
    c.final_summary();
    Ok(())
}

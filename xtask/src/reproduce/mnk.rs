//! Tic-tac-toe, the small m,n,k games, and forced wins in gomoku.

use anyhow::ensure;

use super::large_tables::MEMORY;
use super::steps::{TableSteps, report};
use crate::harness::Check;

/// Positions from self-play. The test beside the file shows that each takes 9 plies or more.
const WINS: &str = include_str!("../../../tests/solve/proof_number/gomoku-wins.txt");

pub(super) fn checks() -> Vec<Check> {
    let mut checks = vec![tic_tac_toe()];
    for (size, value) in [("4x4x3", "win"), ("4x4x4", "draw"), ("5x5x4", "draw"), ("6x5x4", "win")]
    {
        let check = Check::new(format!("mnk-{size}")).run(format!("solve mnk:{size} --json"));
        checks.push(check.equals("value", value).shows("nodes"));
    }
    let draw = Check::new("mnk-7x7x5").run("solve mnk:7x7x5 --json");
    checks.push(draw.equals("value", "draw").shows("nodes"));
    checks.push(forced_win("gomoku-h8-a1", "h8 a1"));
    checks.push(gomoku());
    let wins = WINS.lines().filter(|line| !line.starts_with('#'));
    checks.extend(wins.zip(1..).map(|(position, number)| {
        let check = forced_win(&format!("mnk-gomoku-{number:02}"), position);
        if number <= 2 { check } else { check.full() }
    }));
    checks
}

/// The win from the empty board, within 8 GiB. With `--keep` the search resumes.
fn gomoku() -> Check {
    Check::new("gomoku-start")
        .full()
        .timeout(4 * 3_600)
        .run(format!("solve gomoku --proof win.proof --resume search {MEMORY} --json"))
        .equals("value", "win")
        .within_memory(8 << 10)
        .then(|lab| report(lab, "solve", &["nodes", "proof"]))
        .run("verify win.proof --json")
        .equals("value", "win")
        .equals("assurance", "proved")
        .then(|lab| report(lab, "verify", &["checked"]))
        .run("example:gomoku_games win.proof 200")
        .equals("won", 200)
        .equals("rejected", 3)
        .shows("longest")
}

fn tic_tac_toe() -> Check {
    Check::new("mnk-tic-tac-toe")
        .table("tic-tac-toe")
        .equals("value", "draw")
        .equals("positions", 5_478)
        .equals("canonical/positions", 765)
        .equals("wins", 2_836)
        .equals("draws", 1_068)
        .equals("losses", 1_574)
        .verified()
        .then(|lab| {
            let mut plays = vec![1];
            for depth in 1..=9 {
                let run = lab.run(&format!("perft tic-tac-toe --depth {depth} --json"))?;
                plays.push(run.number("leaves")? as usize);
            }
            // A play of n plies that goes on does so in 9 − n ways.
            let games = plays[9] + (0..9).map(|n| plays[n] - plays[n + 1] / (9 - n)).sum::<usize>();
            ensure!(games == 255_168, "there are {games} games");
            Ok(())
        })
}

fn forced_win(name: &str, position: &str) -> Check {
    Check::new(name)
        .run(format!("solve gomoku --position '{position}' --proof win.proof --json"))
        .equals("value", "win")
        .shows("nodes")
        .shows("proof")
        .run("verify win.proof --json")
        .equals("valid", true)
        .equals("value", "win")
        .equals("assurance", "proved")
}

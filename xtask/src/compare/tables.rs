use anyhow::{Result, ensure};

use crate::harness::{Check, Lab};

/// The position of KRBKR that the Syzygy generator names as the longest win.
const LONG_WIN: &str = "8/3B4/8/1R6/5r2/8/3K4/5k2 w - -";

/// It needs `--peer syzygy=RTBGEN`. The peer gets the smaller endings ready-made and stores nothing,
/// while our time includes building them and compressing everything.
fn syzygy() -> Check {
    Check::new("chess-KRBKR")
        .full()
        .then(|lab| {
            let smaller = ["KRvK", "KBvK", "KRBvK", "KRvKB", "KRvKR"];
            smaller
                .iter()
                .try_for_each(|name| lab.run(&format!("peer:syzygy --wdl {name}")).map(drop))
        })
        .run(format!("solve chess --position '{LONG_WIN}' --threads 1 --json"))
        .equals("value", "win")
        .shows("plies")
        .against("peer:syzygy -g --threads 1 KRBvKR")
        .peer_prints(LONG_WIN)
        .faster_by(1.0)
}

/// It needs `--peer syzygy=RTBGEN --peer rtbver=RTBVER`. The peer checks one ending, and we the
/// smaller ones too.
fn syzygy_verifier() -> Check {
    Check::new("quick-check-rtbver")
        .full()
        .run("peer:syzygy KQvK")
        .run("peer:syzygy KRvK")
        .run("peer:syzygy KQvKR")
        .run("table chess:KQKR --out table")
        .run("verify table --quick --threads 1 --json")
        .equals("valid", true)
        .against("peer:rtbver --threads 1 KQvKR")
        .peer_prints("No errors")
        .faster_by(0.5)
}

/// The quick check takes at most 1.5 times as long as building. `program` is empty for a built-in
/// `game`.
fn quick_check(name: &str, program: &'static str, game: &'static str) -> Check {
    Check::new(format!("quick-check-{name}")).full().then(move |lab| {
        let build =
            lab.run(&format!("{program} table {game} --out table --no-counts --threads 1"))?;
        let check = lab.run(&format!("{program} verify table --quick --threads 1 --json"))?;
        ensure!(check.get("assurance")? == "tested", "the quick check claims too much");
        let (build, check) = (build.usage.cpu, check.usage.cpu);
        lab.note(format!(
            "build {build:.2} s, check {check:.2} s: a ratio of {:.2}",
            check / build
        ));
        ensure!(check <= 1.5 * build, "the ratio is over 1.5");
        Ok(())
    })
}

/// It needs `--peer release=SPIELBAUM`, the first release, which checks the table that we build.
fn full_check(name: &str, game: &str) -> Check {
    Check::new(format!("full-check-{name}"))
        .full()
        .timeout(3_600)
        .run(format!("table {game} --out table"))
        .run("verify table --threads 1 --json")
        .equals("assurance", "proved")
        .against("peer:release verify table --threads 1 --json")
        .faster_by(1.0)
}

/// It needs `--peer release=SPIELBAUM`. Both build and count.
fn morris() -> Check {
    let line = "table morris:9:5v4 --threads 1 --json";
    Check::new("morris-5v4-release")
        .full()
        .run(line)
        .equals("wins", 157_644)
        .against(format!("peer:release {line}"))
        .faster_by(3.0)
}

/// Two ranks of one thread take at most 0.65 of the wall time of one, and give the same counts. It
/// needs `--peer mpirun=mpirun`, `spielbaum-mpi` on the search path, and two idle cores.
fn ranks() -> Check {
    Check::new("table-ranks").full().then(|lab| {
        let mut build = |ranks| {
            let line =
                format!("spielbaum-mpi table chess:4 --out table-{ranks} --threads 1 --json");
            lab.run(&format!("peer:mpirun -n {ranks} {line}"))
        };
        let (one, two) = (build(1)?, build(2)?);
        ensure!(one.get("wins_by_plies")? == two.get("wins_by_plies")?, "the tables differ");
        let (one, two) = (one.usage.wall, two.usage.wall);
        lab.note(format!("one rank {one:.2} s, two {two:.2} s: a ratio of {:.2}", two / one));
        ensure!(two <= 0.65 * one, "the ratio is over 0.65");
        Ok(())
    })
}

/// Two threads take at most 0.6 of the wall time of one. It needs two idle cores.
fn threads(name: &str, game: &'static str) -> Check {
    Check::new(format!("table-threads-{name}")).full().then(move |lab| {
        let mut build = |threads| lab.run(&format!("table {game} --threads {threads} --json"));
        let (one, two) = (build(1)?, build(2)?);
        ensure!(one.get("wins_by_plies")? == two.get("wins_by_plies")?, "the tables differ");
        let (one, two) = (one.usage.wall, two.usage.wall);
        lab.note(format!("one thread {one:.2} s, two {two:.2} s: a ratio of {:.2}", two / one));
        ensure!(two <= 0.6 * one, "the ratio is over 0.6");
        Ok(())
    })
}

/// The CPU time, the peak memory and the memory that the build reserved, each for one position.
fn per_position(lab: &mut Lab, size: &str) -> Result<[f64; 3]> {
    let run = lab.run(&format!("table connect-four:{size} --threads 1 --json"))?;
    let positions = run.number("positions")?;
    let costs = [run.usage.cpu * 1e9, run.usage.peak as f64, run.number("cost/memory")?];
    let [time, peak, reserved] = costs.map(|cost| cost / positions);
    lab.note(format!(
        "{size}: {time:.0} ns, {peak:.2} bytes at the peak and {reserved:.2} reserved"
    ));
    Ok([time, peak, reserved])
}

/// With 18 times the positions, each costs at most twice as much.
fn scaling() -> Check {
    Check::new("table-scaling").full().then(|lab| {
        let (small, large) = (per_position(lab, "5x4")?, per_position(lab, "5x5")?);
        let ratios = [0, 1, 2].map(|cost| large[cost] / small[cost]);
        lab.note(format!("the ratios are {ratios:.2?}"));
        ensure!(ratios.iter().all(|&ratio| ratio <= 2.0), "a cost has more than doubled");
        Ok(())
    })
}

pub(super) fn checks() -> Vec<Check> {
    vec![
        syzygy(),
        syzygy_verifier(),
        morris(),
        quick_check("KQKR", "", "chess:KQKR"),
        quick_check("KRBKR", "", "chess:KRBKR"),
        quick_check("morris-5v4", "", "morris:9:5v4"),
        quick_check("teeko", "game:teeko", ""),
        full_check("KQKR", "chess:KQKR"),
        full_check("KRBKR", "chess:KRBKR"),
        full_check("morris-4v3", "morris:9:4v3"),
        full_check("morris-5v4", "morris:9:5v4"),
        ranks(),
        threads("connect-four", "connect-four:5x5"),
        threads("chess", "chess:KRBKR"),
        scaling(),
    ]
}

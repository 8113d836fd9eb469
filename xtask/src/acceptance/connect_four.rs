//! Connect Four on Pascal Pons's test sets, and on bad input.

use super::positions::PositionSteps;
use crate::harness::Check;

/// Every score of the first `lines` lines of a set is as the file says.
fn set(name: &str, lines: usize) -> Check {
    Check::new(format!("connect-four-{name}"))
        .head("set", format!("{{data}}/connect-four/Test_{name}"), lines)
        .run("solve connect-four --score --positions set --json")
        .every_line_agrees(lines)
}

pub(super) fn checks() -> Vec<Check> {
    vec![
        set("L3_R1", 1_000),
        set("L2_R1", 1_000),
        set("L2_R2", 1_000),
        set("L1_R1", 1_000),
        set("L1_R2", 1_000).full(),
        set("L1_R3", 50).full(),
        Check::new("connect-four-bad-input")
            .run("solve connect-four --position 4444444")
            .fails(2, "column 4 is full")
            .run("solve connect-four --position 12121212")
            .fails(2, "after the end")
            .run("solve conect-four")
            .fails(2, "connect-four")
            .run("solve connect-four:40x40")
            .fails(3, "16")
            .file("wrong", "4455 3\n")
            .run("solve connect-four --score --positions wrong")
            .fails(1, "line 1"),
        Check::new("connect-four-time-limit")
            .timeout(20)
            .run("solve connect-four:8x7 --score --time-limit 1s --json")
            .fails(3, "time limit")
            .equals("value", serde_json::Value::Null)
            .shows("lower")
            .shows("upper"),
    ]
}

//! `table --plan`, and finding a tier by its name.

use serde_json::{Value as Json, json};
use spielbaum::any::{AnyGame, AnyTable};
use spielbaum::store::{Job, Plan};
use spielbaum::{Limit, solve};

use crate::frame::{Context, Failure, Table, grouped};
use crate::games::words;

/// What a plan may take, which is enough for about a million tiers.
const PLAN_MEMORY: u64 = 256 << 20;

/// A job for each tier of the whole table.
pub(in crate::games) fn of(table: &mut AnyTable, cx: &Context) -> Result<Plan, Failure> {
    let budget = cx.budget();
    let is_capped = budget.memory().is_none_or(|limit| limit > PLAN_MEMORY);
    table.plan(&if is_capped { budget.with_memory(PLAN_MEMORY) } else { budget }).map_err(|error| {
        match error {
            solve::Error::Limit(Limit::Memory { .. }) if is_capped => Failure::limit(format!(
                "the list of this game's tiers passes {}; choose one of its endgames",
                words::bytes(PLAN_MEMORY)
            )),
            solve::Error::Unsupported { reason, .. } => Failure::usage(reason),
            error => error.into(),
        }
    })
}

/// The digits in the name of a tier's file.
fn digits(tier: u64) -> String {
    format!("{tier:016x}")
}

/// The one of `tiers` that has this name, or these digits in the name of its file.
pub(in crate::games) fn find_tier(
    game: &AnyGame,
    tiers: &[u64],
    name: &str,
) -> Result<u64, Failure> {
    let plain = |name: &str| name.to_lowercase().replace(char::is_whitespace, "");
    let is_it =
        |&tier: &u64| [game.tier_name(tier), digits(tier)].iter().any(|n| plain(n) == plain(name));
    match Vec::from_iter(tiers.iter().copied().filter(is_it))[..] {
        [] => Err(Failure::unknown("tier", name, tiers.iter().map(|&tier| game.tier_name(tier)))),
        [tier] => Ok(tier),
        ref several => Err(Failure::usage(format!(
            "several tiers are called '{}'; give one of their numbers: {}",
            name.trim(),
            words::some_of(&Vec::from_iter(several.iter().map(|&tier| digits(tier))))
        ))),
    }
}

/// Prints what building takes, and what so many `workers` would gain.
pub(super) fn print(
    game: &AnyGame,
    table: &mut AnyTable,
    workers: usize,
    cx: &Context,
) -> Result<(), Failure> {
    let plan = of(table, cx)?;
    let needs = |job: &Job| Vec::from_iter(job.needs().iter().map(|&tier| game.tier_name(tier)));
    let memory = plan.jobs().iter().map(|job| table.memory_for(job)).max().unwrap_or(0);
    let [speed_up, most] = [workers, usize::MAX].map(|workers| plan.speed_up(workers));
    let tier = |job: &Job| {
        json!({
            "name": game.tier_name(job.tier()),
            "number": digits(job.tier()),
            "slots": job.slots(),
            "memory": table.memory_for(job),
            "needs": needs(job),
            "built": table.has_tier(job.tier()),
        })
    };
    let json = json!({
        "game": game.name(),
        "tiers": plan.jobs().iter().map(tier).collect::<Json>(),
        "slots": plan.slots(),
        "memory": memory,
        "workers": workers,
        "speed_up": speed_up,
        "most_speed_up": most,
    });
    cx.answer(json, || {
        let mut tiers = Table::new(["tier", "slots", "memory", "needs"]);
        for job in plan.jobs() {
            let built = if table.has_tier(job.tier()) { " (built)" } else { "" };
            let (name, memory) = (game.tier_name(job.tier()), table.memory_for(job));
            let needs =
                if job.needs().is_empty() { "none".into() } else { words::some_of(&needs(job)) };
            tiers.row([name + built, grouped(job.slots()), words::bytes(memory), needs]);
        }
        let crew = if workers == 1 {
            "1 worker".into()
        } else {
            format!("{} workers", grouped(workers as u64))
        };
        let facts = Table::facts([
            ("game", words::title(game)),
            ("tiers", grouped(plan.jobs().len() as u64)),
            ("slots", grouped(plan.slots())),
            ("memory", format!("at least {} for a worker", words::bytes(memory))),
            (
                "speed-up",
                format!("{speed_up:.1} with {crew} and at most {most:.1}, computed from the slots"),
            ),
        ]);
        format!("{tiers}\n{facts}")
    })
}

//! The `table` command.

mod digests;
pub(super) mod plan;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use spielbaum::ability::Ability;
use spielbaum::any::{AnyGame, AnyTable};
use spielbaum::proof::{Census, Counts};
use spielbaum::{Cost, Outcome, Player, ScoreRange, Value, solve};

use super::cluster::{Crew, Done, Task, Work};
use super::words;
use crate::frame::{Context, Failure, Table, grouped, number};
use digests::Digests;

#[derive(Debug, clap::Args)]
pub(crate) struct Tabulate {
    /// Store the table in this folder, and go on from the tiers that are there [default: only
    /// count]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For an endgame, also count each of its tiers by the player to move
    #[arg(long)]
    by_tier: bool,
    /// Leave out the counts. For a whole game they follow every move that play can reach, which
    /// takes longer than building
    #[arg(long, requires = "out", conflicts_with = "by_tier")]
    no_counts: bool,
    /// In place of the counts, give each tier's entries by outcome and their checksum, to compare
    /// with another build. That plays no move
    #[arg(long, conflicts_with_all = ["by_tier", "no_counts", "plan"])]
    checksums: bool,
    /// Build only this tier and all that it leads to, and count nothing
    #[arg(long, value_name = "NAME", requires = "out", conflicts_with_all = ["tier", "by_tier", "plan"])]
    from: Option<String>,
    /// Build only this tier, from those in the folder, and count its placements. --plan has the names
    #[arg(long, value_name = "NAME", requires = "out", conflicts_with = "plan")]
    tier: Option<String>,
    /// Build nothing, and list the tiers with what each needs
    #[arg(long)]
    plan: bool,
    /// With --plan, compute the speed-up of so many workers that each take whole tiers [default: 1]
    #[arg(long, value_name = "N", requires = "plan", value_parser = workers)]
    workers: Option<usize>,
}

fn workers(text: &str) -> Result<usize, String> {
    Some(number::count(text)?).filter(|&workers| workers > 0).ok_or("there must be a worker".into())
}

/// A finished table.
#[derive(Debug)]
struct Tabulated {
    /// The one tier that was asked for.
    tier: Option<String>,
    census: Option<Census>,
    /// The tiers that an endgame is about, by name, with a census for each mover.
    tiers: Vec<(String, [Census; 2])>,
    digests: Option<Digests>,
    value: Option<Value>,
    cost: Cost,
}

impl Tabulate {
    pub(super) fn run(
        self,
        game: &AnyGame,
        crew: Option<&Crew>,
        cx: &Context,
    ) -> Result<(), Failure> {
        let mut table = game.new_table(self.out.as_deref())?;
        if self.plan {
            return plan::print(game, &mut table, self.workers.unwrap_or(1), cx);
        }
        let unshared = || Failure::usage("ranks work together through a folder; give one by --out");
        let crew =
            crew.map(|crew| Ok::<_, Failure>((crew, self.out.as_deref().ok_or_else(unshared)?)));
        let table = self.tabulate(game, table, crew.transpose()?, cx);
        let table = table.map_err(|failure| match (failure, &self.out) {
            (Failure::Limit(cause), Some(folder)) if folder.exists() => Failure::limit(format!(
                "{cause}; the finished tiers are in {}, and the same command goes on from them",
                folder.display()
            )),
            (failure, _) => failure,
        })?;
        cx.answer(self.json(game, &table), || self.text(game, &table))
    }

    fn tabulate<'g>(
        &self,
        game: &'g AnyGame,
        mut table: AnyTable<'g>,
        crew: Option<(&Crew, &Path)>,
        cx: &Context,
    ) -> Result<Tabulated, Failure> {
        let named = self.tier.as_ref().or(self.from.as_ref()).map(|name| {
            let plan = plan::of(&mut table, cx)?;
            plan::find_tier(game, &Vec::from_iter(plan.jobs().iter().map(|job| job.tier())), name)
        });
        let named = named.transpose()?;
        let (only, crew) =
            (named.filter(|_| self.tier.is_some()), crew.filter(|_| named.is_none()));
        let cost = if let Some(tier) = only {
            table.build_tier(tier, &cx.budget()).map_err(|error| match error {
                solve::Error::Unsupported { reason, .. } => Failure::usage(reason),
                error => error.into(),
            })?
        } else if let Some(tier) = named {
            table.build_from(tier, &cx.budget())?
        } else if let Some((crew, folder)) = crew.filter(|_| game.offers(Ability::Index)) {
            let cost = build_together(game, &mut table, crew, folder, cx)?;
            table = game.new_table(Some(folder))?;
            // All tiers are there, and this claims that they are.
            table.build(&cx.budget())?;
            cost
        } else {
            table.build(&cx.budget())?
        };

        let counted = only.map_or_else(|| table.counted_tiers(), |tier| vec![tier]);
        let (mut census, mut tiers) = (None, Vec::new());
        let digests = self.checksums.then(|| Digests::of(game, &table, only, cx)).transpose()?;
        let has_counts = !self.no_counts && !self.checksums && self.from.is_none();
        if has_counts && counted.is_empty() {
            census = Some(table.census(&cx.budget())?);
        } else if has_counts {
            let by_tier = count_tiers(game, &mut table, &counted, crew, cx)?;
            by_tier
                .values()
                .flatten()
                .for_each(|part| census.get_or_insert_with(Census::default).merge(part.clone()));
            let named = |tier: &u64| Some((game.tier_name(*tier), by_tier.get(tier)?.clone()));
            tiers.extend(counted.iter().filter(|_| self.by_tier).filter_map(named));
        }
        let start = game.start();
        let value = table
            .probe(&start)?
            .map(|entry| Value::new(game.mover(&start), ScoreRange::exact(entry.score())));
        Ok(Tabulated {
            tier: only.map(|tier| game.tier_name(tier)),
            census,
            tiers,
            digests,
            value,
            cost,
        })
    }

    fn json(&self, game: &AnyGame, table: &Tabulated) -> Json {
        let mut json = json!({ "game": game.name() });
        if let Some(name) = &table.tier {
            json["tier"] = json!(name);
        }
        if let Some(census) = &table.census {
            json = words::joined(json, census_json(census));
        }
        if let Some(value) = table.value {
            json = words::joined(json, words::value_json(value, words::is_scored(game)));
        }
        if self.by_tier {
            let tier = |(name, [first, second]): &(String, [Census; 2])| json!({ "name": name, "first": census_json(first), "second": census_json(second) });
            json["tiers"] = table.tiers.iter().map(tier).collect();
        }
        if let Some(digests) = &table.digests {
            json["checksums"] = digests.json();
        }
        words::joined(json, json!({ "cost": words::cost_json(table.cost) }))
    }

    fn text(&self, game: &AnyGame, table: &Tabulated) -> String {
        let mut counts = Table::new(["for the mover", "positions", "wins", "draws", "losses"]);
        let mut rows = |label: &str, census: &Census| {
            counts.row(row(label, census.plain()));
            if census.canonical() != census.plain() {
                counts.row(row("  up to symmetry", census.canonical()));
            }
        };
        table.census.iter().for_each(|census| rows("all", census));
        let mut facts = vec![("game", words::title(game))];
        facts.extend(table.tier.clone().map(|name| ("tier", name)));
        facts.extend(
            table.value.map(|value| ("start", words::value(value, words::is_scored(game)))),
        );
        facts.extend(
            table.census.as_ref().map(|census| ("longest", words::plies(census.longest()))),
        );
        for (name, by_mover) in &table.tiers {
            for (mover, census) in [Player::First, Player::Second].iter().zip(by_mover) {
                rows(&format!("{name}, {mover} to move (longest {})", census.longest()), census);
            }
        }
        let (time, memory) = (table.cost.time.as_secs_f64(), words::bytes(table.cost.memory));
        facts.push(("built in", format!("{time:.2} s, with {memory} of memory")));
        facts.extend(self.out.as_ref().map(|folder| {
            (
                "stored in",
                format!("{} ({} written)", folder.display(), words::bytes(table.cost.disk)),
            )
        }));
        let facts = Table::facts(facts);
        match (&table.census, &table.digests) {
            (Some(_), _) => format!("{facts}\n{counts}"),
            (None, Some(digests)) => format!("{facts}\n{}", digests.text()),
            (None, None) => facts.to_string(),
        }
    }
}

/// Has the ranks build the tiers that `table` lacks. The cost has the most memory of any one rank.
fn build_together(
    game: &AnyGame,
    table: &mut AnyTable,
    crew: &Crew,
    folder: &Path,
    cx: &Context,
) -> Result<Cost, Failure> {
    let (meter, mut plan) = (cx.budget().start(), plan::of(table, cx)?);
    plan.retain(|job| !table.has_tier(job.tier()));
    drop(meter.reserve(plan.jobs().iter().map(|job| table.memory_for(job)).max().unwrap_or(0))?);
    let collect = &mut |_, done| {
        if let Done::Built(cost) = done {
            meter.absorb(cost);
        }
        Ok(())
    };
    let (schedule, task) = (plan.schedule(), &|_| Ok(Task::Build));
    crew.share(Work { game, folder, schedule, task, collect }, cx)?;
    Ok(meter.cost())
}

/// The census of each of `tiers`, for the first and the second player to move.
fn count_tiers(
    game: &AnyGame,
    table: &mut AnyTable,
    tiers: &[u64],
    crew: Option<(&Crew, &Path)>,
    cx: &Context,
) -> Result<BTreeMap<u64, [Census; 2]>, Failure> {
    let Some((crew, folder)) = crew else {
        return tiers
            .iter()
            .map(|&tier| Ok((tier, table.tier_census(tier, &cx.budget())?)))
            .collect();
    };
    let (mut plan, mut counts) = (plan::of(table, cx)?, BTreeMap::new());
    plan.retain(|job| tiers.contains(&job.tier()));
    let collect = &mut |tier, done| {
        if let Done::Counted(census) = done {
            counts.insert(tier, *census);
        }
        Ok(())
    };
    let (schedule, task) = (plan.independent_schedule(), &|_| Ok(Task::Count));
    crew.share(Work { game, folder, schedule, task, collect }, cx)?;
    Ok(counts)
}

fn row(label: &str, counts: &Counts) -> impl Iterator<Item = String> {
    let numbers = [counts.positions(), counts.wins(), counts.draws(), counts.losses()];
    [label.to_owned()].into_iter().chain(numbers.map(grouped))
}

fn census_json(census: &Census) -> Json {
    let more = json!({ "longest": census.longest(), "canonical": counts_json(census.canonical()) });
    words::joined(counts_json(census.plain()), more)
}

fn counts_json(counts: &Counts) -> Json {
    let by_plies = |outcome| counts.by_plies(outcome).collect::<Vec<_>>();
    json!({
        "positions": counts.positions(),
        "wins": counts.wins(),
        "draws": counts.draws(),
        "losses": counts.losses(),
        "wins_by_plies": by_plies(Outcome::Win),
        "losses_by_plies": by_plies(Outcome::Loss),
    })
}

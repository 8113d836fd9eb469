//! `memory chronicles`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use spielbaum::memory::{self, Case, Chronicle, Memory, formula};
use spielbaum::prob::BigUint;

use super::{Size, counted, title, tree};
use crate::frame::{Context, Csv, Failure, Figure, Run, Table, grouped, number, percent};

/// The most chronicles in one list. Eleven pairs stay below it.
const MOST_LISTED: u32 = 1_000_000;

#[derive(Debug, clap::Args)]
pub(super) struct Chronicles {
    #[command(flatten)]
    size: Size,
    /// Only those with this many misses
    #[arg(long, value_name = "K", value_parser = number::count::<u32>)]
    misses: Option<u32>,
    /// Count them, up to 200 pairs, in place of a list, which holds up to 1,000,000
    #[arg(long)]
    count: bool,
    /// Only the K likeliest, the likeliest first
    #[arg(long, value_name = "K", value_parser = number::count::<usize>)]
    #[arg(conflicts_with_all = ["misses", "count"])]
    likeliest: Option<usize>,
    /// Write the list or the counts to a CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tree for Graphviz: whole up to 6 pairs, and with equal states merged up to 30
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Merge equal states also in the tree of a small game
    #[arg(long, requires = "dot")]
    merge: bool,
    /// Draw the tree with equal states merged into an SVG file, up to 30 pairs
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Run for Chronicles {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        if let Some(path) = &self.dot {
            let dot = match (!self.merge).then(|| game.to_dot(&cx.budget())) {
                None | Some(Err(memory::Error::TooLarge { .. })) => game.to_merged_dot(),
                Some(whole) => whole,
            };
            cx.save(path, Ok(dot?));
        }
        if let Some(path) = &self.svg {
            cx.save(path, tree::svg(game, &game.merged_tree()?));
        }
        if let Some(k) = self.likeliest {
            let count = game.count_chronicles(&cx.budget())?.min(k.into());
            return self.list(cx, game, &count, &[Part::Likeliest(k)]);
        }
        let counts = game.count_chronicles_by_misses(&cx.budget())?;
        let wanted = |(misses, _): &(&u32, _)| self.misses.is_none_or(|wanted| wanted == **misses);
        let counts: Vec<_> = counts.iter().filter(wanted).collect();
        let count = counts.iter().map(|(_, count)| *count).sum();
        if self.count {
            return self.show_counts(cx, game, &count, &counts);
        }
        let parts = counts.iter().map(|&(&misses, count)| Part::Misses(misses, count));
        self.list(cx, game, &count, &parts.collect::<Vec<_>>())
    }
}

/// A stretch of the list under one heading.
#[derive(Clone, Copy, Debug)]
enum Part<'a> {
    Likeliest(usize),
    /// The misses, and the number of chronicles that have them.
    Misses(u32, &'a BigUint),
}

impl Part<'_> {
    fn chronicles(self, game: Memory, cx: &Context) -> Result<memory::Chronicles, Failure> {
        Ok(match self {
            Self::Likeliest(k) => game.likeliest_chronicles(k, &cx.silent_budget()),
            Self::Misses(misses, _) => game.chronicles_with_misses(misses, &cx.silent_budget()),
        }?)
    }
}

impl Chronicles {
    fn show_counts(
        &self,
        cx: &Context,
        game: Memory,
        count: &BigUint,
        counts: &[(&u32, &BigUint)],
    ) -> Result<(), Failure> {
        let table = |written: fn(&BigUint) -> String| {
            let mut table = Table::new(["misses", "chronicles"]);
            for (misses, count) in counts {
                table.row([misses.to_string(), written(count)]);
            }
            table
        };
        if let Some(path) = &self.csv {
            cx.save(path, table(BigUint::to_string).csv());
        }
        let by_misses: Value = counts.iter().map(|(k, n)| json!([k, n.to_string()])).collect();
        cx.answer(
            json!({ "pairs": game, "count": count.to_string(), "by_misses": by_misses }),
            || {
                let heading = title(game, &counted(count, "chronicle", "chronicles"));
                format!("{heading}\n\n{}", table(|count| grouped(count)))
            },
        )
    }

    fn list(
        &self,
        cx: &Context,
        game: Memory,
        count: &BigUint,
        parts: &[Part],
    ) -> Result<(), Failure> {
        if *count > MOST_LISTED.into() {
            return Err(Failure::limit(format!(
                "there are {} such chronicles, and a list holds at most {}; \
                 try --count, --misses or --likeliest",
                grouped(count),
                grouped(MOST_LISTED),
            )));
        }
        if let Some(path) = &self.csv {
            cx.save_with(path, |file| write_csv(file, game, parts, cx));
        }
        let noun = if self.likeliest.is_some() { "likeliest chronicles" } else { "chronicles" };
        let head = json!({ "pairs": game, "count": count.to_string() });
        let mut list = cx.answer_with_list(&head, "chronicles", || {
            format!("{}\n\n{}", title(game, &counted(count, "chronicle", noun)), legend())
        })?;
        let by_misses = !cx.json() && self.likeliest.is_none();
        let together = by_misses.then(|| formula::misses(game, &cx.silent_budget())).transpose()?;
        for &part in parts {
            // Each case is a digit and a space. It finds a pair or is a miss, and misses are fewer.
            let most_misses =
                if let Part::Misses(misses, _) = part { misses } else { game.pairs() };
            let width = (2 * (game.pairs() + most_misses) as usize).max("cases".len());
            let row = |cells: [&dyn Display; 4]| {
                let [cases, misses, chance, exact] = cells.map(ToString::to_string);
                format!("{cases:width$} {misses:>6}  {chance:>10}  {exact}")
            };
            list.line("")?;
            if let (Part::Misses(misses, count), Some(together)) = (part, &together) {
                list.line(format_args!(
                    "{}: {}, together {}",
                    counted(misses, "miss", "misses"),
                    counted(count, "chronicle", "chronicles"),
                    together.probability(&misses).chance(),
                ))?;
            }
            list.line(row([&"cases", &"misses", &"chance", &"exact"]))?;
            for chronicle in part.chronicles(game, cx)? {
                let chronicle = chronicle?;
                let (misses, chance) = (chronicle.misses(), chronicle.probability());
                list.item(
                    || json!({ "cases": chronicle.cases(), "misses": misses, "probability": chance.json() }),
                    || row([&cases(&chronicle), &misses, &percent(chance.float()), chance]),
                )?;
            }
        }
        Ok(())
    }
}

fn cases(chronicle: &Chronicle) -> String {
    chronicle.cases().iter().map(Case::to_string).collect::<Vec<_>>().join(" ")
}

fn legend() -> Table {
    Table::facts(Case::ALL.map(|case| (format!("case {case}"), case.description())))
}

fn write_csv(file: &mut dyn Write, game: Memory, parts: &[Part], cx: &Context) -> io::Result<()> {
    let mut csv = Csv::new(file);
    csv.row(["misses", "cases", "probability", "exact"])?;
    for part in parts {
        for chronicle in part.chronicles(game, cx)? {
            let chronicle = chronicle.map_err(Failure::from)?;
            let (misses, probability) = (chronicle.misses(), chronicle.probability());
            let rounded = Value::from(probability.float()).to_string();
            csv.row([misses.to_string(), cases(&chronicle), rounded, probability.to_string()])?;
        }
    }
    csv.finish()
}

//! `spielbaum hitster map`: the expected score over both skills.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;
use serde_json::json;
use spielbaum::hitster::guess::Normal;
use spielbaum::hitster::{Forecast, Hitster};

use super::flags::{Model, Seed, Source, Tokens, size};
use super::so_far;
use crate::frame::{Chart, Context, Export, Failure, Run, Table, number, plot};

const SIGMAS: [f64; 10] = [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0];
const NAMINGS: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

#[derive(Debug, clap::Args)]
#[command(after_help = "Without a deck it plays a span of 60 years.")]
pub(crate) struct Command {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    tokens: Tokens,
    #[command(flatten)]
    model: Model,
    /// The games for each pair of skills
    #[arg(long, value_name = "G", default_value = "5000", value_parser = number::count::<u64>)]
    games: u64,
    #[command(flatten)]
    seed: Seed,
    /// Cut a game off after so many rounds; a real deck is always played to its end
    #[arg(long, value_name = "N", default_value = "2000", value_parser = size)]
    max_rounds: u32,
    #[command(flatten)]
    export: Export,
}

#[derive(Serialize)]
struct Cell {
    sigma: f64,
    naming: f64,
    /// A lower bound if any game was cut off. An endless forecast has infinity, or in JSON null.
    mean_hits: f64,
    standard_error: f64,
    cut_off: f64,
}

impl Cell {
    fn label(&self) -> String {
        match self.mean_hits {
            f64::INFINITY => return "∞".to_owned(),
            many @ 1e5.. => return format!("{many:.0e}"),
            _ => {}
        }
        let bound = if self.cut_off > 0.0 { ">" } else { "" };
        format!("{bound}{:.*}", usize::from(self.mean_hits < 99.95), self.mean_hits)
    }
}

/// The cells in rows of equal sigma.
struct Map(Vec<Cell>);

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let (deck, rules) = (self.source.or_usual(cx)?, self.tokens.rules(cx)?);
        let (mut map, mut stopped) = (Map(Vec::new()), None);
        for (sigma, naming) in SIGMAS.into_iter().flat_map(|sigma| NAMINGS.map(|q| (sigma, q))) {
            if self.model.is_forecast() {
                let mean_hits = Forecast::new(deck.even_span(), sigma, naming, rules)?.hits();
                let cut_off = mean_hits.is_infinite().into();
                map.0.push(Cell { sigma, naming, mean_hits, standard_error: 0.0, cut_off });
                continue;
            }
            let game = Hitster::new(deck.clone(), Normal::new(sigma)?, naming)?;
            let game = game.with_rules(rules).with_max_rounds(self.max_rounds)?;
            let played = game.simulate(self.games, self.seed.seed, &cx.budget());
            let Some(played) = so_far(played, &mut stopped)? else { break };
            let (mean, cut_off) = (played.mean_hits_so_far(), *played.hits().cut_off());
            let (mean_hits, standard_error) = (mean.value(), mean.standard_error());
            map.0.push(Cell { sigma, naming, mean_hits, standard_error, cut_off });
            stopped = played.limit();
            if stopped.is_some() {
                break;
            }
        }
        let title = format!("Expected hits with {}", self.model.described(&deck));
        self.export.save(cx, &title, &map);
        cx.answer_so_far(stopped, json!({ "cells": map.0 }), || {
            let header = NAMINGS.map(|naming| naming.to_string());
            let mut table = Table::new(["sigma".to_owned()].into_iter().chain(header));
            for row in map.0.chunks(NAMINGS.len()) {
                table.row(
                    [format!("{:.1}", row[0].sigma)].into_iter().chain(row.iter().map(Cell::label)),
                );
            }
            let cut = map.0.iter().any(|cell| cell.cut_off > 0.0);
            let note = match (cut, self.model.is_forecast()) {
                (false, _) => "",
                (true, false) => "\n> marks a mean with games that were cut off; see --max-rounds.",
                (true, true) => "\n∞ marks a forecast whose tokens never run out.",
            };
            format!("{title}, by sigma (down) and naming rate (across)\n\n{table}{note}")
        })
    }
}

impl Chart for Map {
    fn svg(&self, title: &str) -> Result<String, Failure> {
        let name = |values: &[f64], place: f64| {
            let value =
                values.get(place.round() as usize).filter(|_| (place - place.round()).abs() < 1e-6);
            value.map(f64::to_string).unwrap_or_default()
        };
        let (naming, sigma) = (|x: &f64| name(&NAMINGS, *x), |y: &f64| name(&SIGMAS, *y));
        let places =
            (0..).map(|index| ((index % NAMINGS.len()) as f64, (index / NAMINGS.len()) as f64));
        plot::picture(title, |area| {
            let ranges = (-0.5..NAMINGS.len() as f64 - 0.5, -0.5..SIGMAS.len() as f64 - 0.5);
            let mut axes =
                plot::axes(area, ranges, ("naming rate", &naming), ("sigma in years", &sigma))?;
            for (cell, (x, y)) in self.0.iter().zip(places) {
                // From nearly white at 8 hits to full colour at 200, by ratio.
                let depth = ((cell.mean_hits / 8.0).ln() / 25_f64.ln()).clamp(0.03, 1.0);
                let RGBColor(red, green, blue) = plot::PALETTE[0];
                let [red, green, blue] =
                    [red, green, blue].map(|full| 255 - (f64::from(255 - full) * depth) as u8);
                let corners = [(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)];
                axes.draw_series([Rectangle::new(corners, RGBColor(red, green, blue).filled())])?;
                let ink = if depth > 0.7 { &WHITE } else { &BLACK };
                let style = (plot::FONT, 16)
                    .into_font()
                    .color(ink)
                    .pos(Pos::new(HPos::Center, VPos::Center));
                axes.draw_series([Text::new(cell.label(), (x, y), style)])?;
            }
            Ok(())
        })
    }

    fn data(&self) -> Table {
        let mut table = Table::new(["sigma", "naming", "mean_hits", "standard_error", "cut_off"]);
        for cell in &self.0 {
            table.row([cell.sigma, cell.naming, cell.mean_hits, cell.standard_error, cell.cut_off]);
        }
        table
    }
}

//! The picture of the tree of chronicles, with its equal states merged.
//!
//! A state lies further right the fewer cards are unseen, and higher the more are known. So each
//! case always points the same way. Cases 5 and 6 end the game, and are drawn as short stubs.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use spielbaum::memory::{Branch, Case, Memory, State};

use super::title;
use crate::frame::{Failure, plot};

type Point = (i32, i32);

/// The pixels for one unseen card and for one known card, and the radius of a state.
const STEP: Point = (66, 62);
const RADIUS: i32 = 23;
const MARGIN: i32 = 44;
const LINE: i32 = 22;

pub(super) fn svg(game: Memory, tree: &[Branch]) -> Result<String, Failure> {
    let cards = 2 * game.pairs().cast_signed();
    let top = tree.iter().map(|branch| branch.from.known()).max().unwrap_or(0).cast_signed();
    let centre = |state: State| {
        let (known, unseen) = (state.known().cast_signed(), state.unseen().cast_signed());
        (MARGIN + (cards - unseen) * STEP.0, MARGIN + (top - known) * STEP.1)
    };
    let legend = 2 * MARGIN + top * STEP.1;
    let size = ((cards * STEP.0 + 2 * MARGIN).max(640), legend + 7 * LINE + MARGIN);
    let heading = title(game, "all chronicles");
    plot::picture_of_size(&heading, (size.0.cast_unsigned(), size.1.cast_unsigned()), |area| {
        for &Branch { from, case, to, .. } in tree {
            let (from, to) = (centre(from), centre(to));
            // Cases 3 and 4 join the same states, so they run side by side.
            let shifted = |by| ((from.0, from.1 + by), (to.0, to.1 + by));
            let (from, to) = match case {
                Case::TwoUnseen | Case::AllPartnersKnown => (from, (from.0 + 92, from.1)),
                Case::SecondMatchesKnown => shifted(-9),
                Case::LuckyPair => shifted(9),
                Case::FirstMatchesKnown | Case::BothNew => (from, to),
            };
            arrow(area, from, to, case)?;
        }
        for branches in tree.chunk_by(|a, b| a.from == b.from) {
            let (state, at) = (branches[0].from, centre(branches[0].from));
            area.draw(&Circle::new(at, RADIUS, RGBColor(228, 236, 245).filled()))?;
            let name = format!("{}|{}", state.known(), state.unseen());
            area.draw(&Text::new(name, at, font(&BLACK, HPos::Center)))?;
        }
        let cases = Case::ALL.map(|case| (format!("{case}: {}", case.description()), colour(case)));
        let lines = [("A state is known cards | unseen cards.".to_owned(), BLACK)];
        for ((text, ink), line) in lines.into_iter().chain(cases).zip(0..) {
            let at = (MARGIN - RADIUS, legend + line * LINE);
            area.draw(&Text::new(text, at, font(&ink, HPos::Left)))?;
        }
        Ok(())
    })
}

fn colour(case: Case) -> RGBColor {
    plot::PALETTE[usize::from(case.is_miss())]
}

fn font(ink: &RGBColor, anchor: HPos) -> TextStyle<'static> {
    (plot::FONT, 16).into_font().color(ink).pos(Pos::new(anchor, VPos::Center))
}

/// An arrow between the rims of two states, with the number of its case near its start.
fn arrow(area: &plot::Area, from: Point, to: Point, case: Case) -> plot::Drawn {
    let (across, down) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
    let length = across.hypot(down);
    // Case 2 leaps over a state, and bends around it.
    let bend = if case == Case::BothNew { -34.0 } else { 0.0 };
    let point = |along: f64, aside: f64| {
        let aside = aside + bend * 4.0 * along / length * (1.0 - along / length);
        let (x, y) = (along * across - aside * down, along * down + aside * across);
        (from.0 + (x / length).round() as i32, from.1 + (y / length).round() as i32)
    };
    let (ink, rim) = (colour(case), f64::from(RADIUS) + bend / 7.0);
    let tip = length - rim;
    let shaft = (0..=10).map(|part| point(f64::from(part) / 10.0 * (tip - 4.0), 0.0));
    area.draw(&PathElement::new(shaft.collect::<Vec<_>>(), ink.stroke_width(1)))?;
    let head = [point(tip, 0.0), point(tip - 9.0, 4.0), point(tip - 9.0, -4.0)];
    area.draw(&Polygon::new(head, ink.filled()))?;
    let label = point(if case == Case::BothNew { rim + 9.0 } else { rim + 15.0 }, 0.0);
    area.draw(&Circle::new(label, 8, WHITE.filled()))?;
    area.draw(&Text::new(case.to_string(), label, font(&ink, HPos::Center)))
}

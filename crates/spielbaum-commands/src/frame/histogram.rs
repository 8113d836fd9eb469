//! A distribution as JSON, as a text bar chart, as a picture and as CSV.

use std::fmt::{self, Display};

use plotters::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::figure::READABLE_FRACTION;
use super::{Chart, Failure, Figure, Table, percent, plot};

/// With more outcomes than this, the text and the picture leave out the far tails.
const ROWS: usize = 40;
/// The most mass in either of those tails.
const TAIL: f64 = 5e-4;
const BAR_WIDTH: f64 = 32.0;

/// A distribution, ready to be shown.
#[derive(Debug)]
pub(crate) struct Histogram {
    name: String,
    bars: Vec<Bar>,
    percent: fn(f64) -> String,
}

#[derive(Debug)]
struct Bar {
    outcome: Value,
    chance: f64,
    fraction: Option<String>,
}

impl Bar {
    fn label(&self) -> String {
        self.outcome.as_str().map_or_else(|| self.outcome.to_string(), str::to_owned)
    }
}

impl Histogram {
    /// The outcomes, in order, with their probabilities. `name` says what they count.
    pub(crate) fn new(
        name: &str,
        outcomes: impl IntoIterator<Item = (impl Serialize, impl Figure)>,
    ) -> Self {
        let bars = outcomes.into_iter().map(|(outcome, probability)| Bar {
            outcome: serde_json::to_value(outcome).unwrap_or_default(),
            chance: probability.float(),
            fraction: probability.fraction(),
        });
        Self { name: name.to_owned(), bars: bars.collect(), percent }
    }

    /// Writes the chances in the text with this function.
    pub(crate) fn with_percent(self, percent: fn(f64) -> String) -> Self {
        Self { percent, ..self }
    }

    /// The list of `[outcome, probability]`.
    pub(crate) fn json(&self) -> Value {
        let pair = |bar: &Bar| {
            let probability = bar.fraction.clone().map_or(bar.chance.into(), Value::String);
            Value::Array(vec![bar.outcome.clone(), probability])
        };
        self.bars.iter().map(pair).collect()
    }

    /// The lower tail, the bars worth showing, and the upper tail.
    fn split(&self) -> (&[Bar], &[Bar], &[Bar]) {
        fn tail<'a>(bars: impl Iterator<Item = &'a Bar>) -> usize {
            let mut mass = 0.0;
            bars.take_while(|bar| {
                mass += bar.chance;
                mass < TAIL
            })
            .count()
        }
        let (low, high) = (tail(self.bars.iter()), tail(self.bars.iter().rev()));
        if self.bars.len() <= ROWS || low + high >= self.bars.len() {
            return (&[], &self.bars, &[]);
        }
        let (low, rest) = self.bars.split_at(low);
        let (body, high) = rest.split_at(rest.len() - high);
        (low, body, high)
    }
}

/// Runs of neighbouring bars, few enough to print, that cover equal ranges of whole outcomes.
fn bins(bars: &[Bar]) -> Vec<&[Bar]> {
    let whole = |bar: &Bar| bar.outcome.as_i64();
    match (bars.first().and_then(whole), bars.last().and_then(whole)) {
        (Some(first), Some(last)) if bars.len() > 2 * ROWS => {
            let least = last.abs_diff(first).div_ceil(ROWS as u64).max(1);
            let power = 10_u64.pow(least.ilog10());
            let step = [1, 2, 5].into_iter().find(|step| step * power >= least).unwrap_or(10);
            let bin = |bar: &Bar| whole(bar).map(|x| x.div_euclid((step * power) as i64));
            bars.chunk_by(|a, b| bin(a) == bin(b)).collect()
        }
        _ => bars.chunks(1).collect(),
    }
}

fn mass(bars: &[Bar]) -> f64 {
    bars.iter().map(|bar| bar.chance).sum()
}

impl Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (low, body, high) = self.split();
        let rows: Vec<&[Bar]> = [low].into_iter().chain(bins(body)).chain([high]).collect();
        let readable =
            |bar: &Bar| bar.fraction.as_ref().is_some_and(|f| f.len() <= READABLE_FRACTION);
        let exact = self.bars.iter().all(readable);
        let tallest = rows.iter().map(|row| mass(row)).fold(f64::MIN_POSITIVE, f64::max);

        let mut table =
            Table::new([self.name.as_str(), "chance"].into_iter().chain(exact.then_some("exact")));
        for row in rows {
            let (label, fraction) = match row {
                [] => continue,
                [bar] => (bar.label(), bar.fraction.clone()),
                [first, .., last] => (format!("{} to {}", first.label(), last.label()), None),
            };
            let fraction = exact.then(|| fraction.unwrap_or_default());
            let bar = "#".repeat((mass(row) / tallest * BAR_WIDTH).round() as usize);
            table.row([label, (self.percent)(mass(row))].into_iter().chain(fraction).chain([bar]));
        }
        table.fmt(f)
    }
}

impl Chart for Histogram {
    fn svg(&self, title: &str) -> Result<String, Failure> {
        let (_, bars, _) = self.split();
        // Whole numbers stand where they belong, and anything else side by side.
        let numbers: Option<Vec<f64>> =
            bars.iter().map(|bar| bar.outcome.as_i64().map(|x| x as f64)).collect();
        let numeric = numbers.is_some();
        let places = numbers.unwrap_or_else(|| (0..bars.len()).map(|i| i as f64).collect());
        let left = places.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let right = places.iter().copied().reduce(f64::max).unwrap_or(0.0);
        let tallest = bars.iter().map(|bar| bar.chance).fold(1e-6, f64::max);
        let half = if right - left > 120.0 { 0.5 } else { 0.42 };

        let x_tick = |x: &f64| match x.round() {
            whole if (x - whole).abs() > 1e-6 => String::new(),
            _ if numeric => plot::tick(x),
            whole => {
                bars.get(whole as usize).map(|b| plot::printable(&b.label())).unwrap_or_default()
            }
        };
        let y_tick = |p: &f64| format!("{}%", plot::tick(&(p * 100.0)));
        plot::picture(title, |area| {
            let ranges = (left - 0.7..right + 0.7, 0.0..tallest * 1.08);
            let mut axes = plot::axes(area, ranges, (&self.name, &x_tick), ("chance", &y_tick))?;
            axes.draw_series(places.iter().zip(bars).map(|(x, bar)| {
                Rectangle::new([(x - half, 0.0), (x + half, bar.chance)], plot::PALETTE[0].filled())
            }))?;
            Ok(())
        })
    }

    fn data(&self) -> Table {
        let exact = self.bars.iter().any(|bar| bar.fraction.is_some());
        let header = [self.name.as_str(), "probability"];
        let mut table = Table::new(header.into_iter().chain(exact.then_some("exact")));
        for bar in &self.bars {
            let cells = [bar.label(), Value::from(bar.chance).to_string()];
            table.row(cells.into_iter().chain(bar.fraction.clone()));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;

    use super::*;

    #[test]
    fn an_exact_distribution_keeps_its_fractions_in_every_form() {
        let quarters = |n: i32| BigRational::new(n.into(), 4.into());
        let histogram = Histogram::new("misses", [(0, quarters(1)), (1, quarters(3))]);
        assert_eq!(histogram.json(), serde_json::json!([[0, "1/4"], [1, "3/4"]]));
        assert!(histogram.to_string().contains("     0  25.00%    1/4  ###########\n"));
        let csv = histogram.data().csv().unwrap();
        assert_eq!(csv, b"misses,probability,exact\n0,0.25,1/4\n1,0.75,3/4\n");
    }

    #[test]
    fn a_wide_distribution_is_binned() {
        let text = Histogram::new("hits", (0..1000).map(|hits| (hits, 0.001))).to_string();
        assert_eq!(text.lines().count(), 21);
        assert!(text.contains("950 to 999   5.00%"), "{text}");
    }

    #[test]
    fn text_stays_text_in_a_picture() {
        let svg = Histogram::new("x", [("<b>", 1.0)]).svg("R&B <script>\u{1}").unwrap();
        assert!(svg.contains("R&amp;B &lt;script&gt;") && svg.contains("&lt;b&gt;"));
        assert!(!svg.contains('\u{1}'));
    }
}

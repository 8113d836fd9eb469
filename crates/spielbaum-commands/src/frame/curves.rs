//! Lines over a common axis, as a picture and as CSV.

use plotters::prelude::*;

use super::{Chart, Failure, Table, plot};

/// One or more named curves, in one panel for each quantity.
#[derive(Debug)]
pub(crate) struct Curves {
    x_name: String,
    /// The quantity of the curves that are added next.
    y_name: String,
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    name: String,
    y_name: String,
    points: Vec<(f64, f64)>,
}

impl Curves {
    /// No curves yet, on axes with these names.
    pub(crate) fn new(x_name: &str, y_name: &str) -> Self {
        Self { x_name: x_name.to_owned(), y_name: y_name.to_owned(), lines: Vec::new() }
    }

    /// Puts the next curves into the panel of this quantity.
    pub(crate) fn panel(self, y_name: &str) -> Self {
        Self { y_name: y_name.to_owned(), ..self }
    }

    /// Adds a curve through `points`, which run from left to right.
    pub(crate) fn line(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        self.lines.push(Line { name: name.to_owned(), y_name: self.y_name.clone(), points });
        self
    }

    fn xs(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().flat_map(|line| line.points.iter().map(|&(x, _)| x))
    }

    fn draw(&self, area: &plot::Area, y_name: &str) -> plot::Drawn {
        let lines: Vec<_> = self.lines.iter().filter(|line| line.y_name == y_name).collect();
        let (left, right) = extent(self.xs());
        let ys = lines.iter().flat_map(|line| line.points.iter().map(|&(_, y)| y));
        let (low, high) = extent(ys.chain([0.0]));
        let ranges = (left..right, low..high + (high - low) * 0.08);
        let mut axes =
            plot::axes(area, ranges, (&self.x_name, &plot::tick), (y_name, &plot::tick))?;
        for (Line { name, points, .. }, colour) in lines.iter().zip(plot::PALETTE.iter().cycle()) {
            let style = colour.stroke_width(2);
            // The picture is not wide enough to show more points than these.
            let thinned = points.iter().step_by(points.len().div_ceil(2_000).max(1));
            axes.draw_series(LineSeries::new(thinned.chain(points.last()).copied(), style))?
                .label(plot::printable(name))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if self.lines.len() > 1 {
            let ends = lines.first().and_then(|line| line.points.first().zip(line.points.last()));
            let corner = match ends {
                Some((first, last)) if first.1 > last.1 => SeriesLabelPosition::UpperRight,
                _ => SeriesLabelPosition::UpperLeft,
            };
            axes.configure_series_labels()
                .position(corner)
                .label_font((plot::FONT, 16))
                .background_style(WHITE.mix(0.85))
                .draw()?;
        }
        Ok(())
    }
}

/// The least and the greatest value, kept apart.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) =
        values.map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    (low, if high > low { high } else { low + 1.0 })
}

impl Chart for Curves {
    fn svg(&self, title: &str) -> Result<String, Failure> {
        let mut panels = Vec::new();
        for y_name in self.lines.iter().map(|line| &line.y_name).chain([&self.y_name]) {
            if !panels.contains(&y_name) {
                panels.push(y_name);
            }
        }
        let (rows, columns) = (panels.len().div_ceil(2), panels.len().min(2));
        let size = if columns == 1 { plot::SIZE } else { (1_280, 60 + 400 * rows as u32) };
        plot::picture_of_size(title, size, |area| {
            let areas = area.split_evenly((rows, columns));
            areas.iter().zip(panels).try_for_each(|(area, y_name)| self.draw(area, y_name))
        })
    }

    fn data(&self) -> Table {
        let names = self.lines.iter().map(|line| &line.name);
        let mut table = Table::new([&self.x_name].into_iter().chain(names));
        let mut xs: Vec<f64> = self.xs().collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        for x in xs {
            let ys = self.lines.iter().map(|Line { points, .. }| {
                let found = points.binary_search_by(|point| point.0.total_cmp(&x));
                found.map_or(String::new(), |index| points[index].1.to_string())
            });
            table.row([x.to_string()].into_iter().chain(ys));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_of_different_lengths_share_the_first_column() {
        let curves = Curves::new("round", "hits")
            .line("a", [(0.0, 1.0), (1.0, 2.5)])
            .line("b", [(1.0, 3.0)]);
        assert_eq!(curves.data().csv().unwrap(), b"round,a,b\n0,1,\n1,2.5,3\n");
        assert!(curves.svg("Both").unwrap().contains("<polyline"));
    }
}

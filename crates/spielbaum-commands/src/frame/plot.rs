//! The look that all SVG pictures share.

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::Failure;

pub(crate) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(crate) type Axes<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(crate) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Label<'a> = (&'a str, &'a dyn Fn(&f64) -> String);

pub(crate) const FONT: &str = "sans-serif";

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
pub(crate) const PALETTE: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

/// The usual width and height, in pixels.
pub(crate) const SIZE: (u32, u32) = (800, 480);

/// A titled picture, which `draw` fills.
pub(crate) fn picture(title: &str, draw: impl FnOnce(&Area) -> Drawn) -> Result<String, Failure> {
    picture_of_size(title, SIZE, draw)
}

/// The same with another width and height.
pub(crate) fn picture_of_size(
    title: &str,
    pixels: (u32, u32),
    draw: impl FnOnce(&Area) -> Drawn,
) -> Result<String, Failure> {
    let mut svg = String::new();
    let drawn: Drawn = (|| {
        let root = SVGBackend::with_string(&mut svg, pixels).into_drawing_area();
        root.fill(&WHITE)?;
        let size = (1_700 / title.chars().count().max(1)).clamp(12, 22) as u32;
        draw(&root.margin(12, 0, 0, 0).titled(&printable(title), (FONT, size))?)?;
        root.present()
    })();
    drawn.map_err(|error| Failure::usage(format!("cannot draw the picture: {error}")))?;
    Ok(svg)
}

/// Axes over the given ranges, each with its name and its way to write a tick.
pub(crate) fn axes<'a, 'b>(
    area: &'a Area<'b>,
    (x, y): (std::ops::Range<f64>, std::ops::Range<f64>),
    (x_name, x_tick): Label,
    (y_name, y_tick): Label,
) -> Drawn<Axes<'a, 'b>> {
    let mut axes = ChartBuilder::on(area)
        .margin(16)
        .margin_right(28)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(x, y)?;
    axes.configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 228, 228))
        .label_style((FONT, 16))
        .axis_desc_style((FONT, 18))
        .x_labels(16)
        .x_desc(printable(x_name))
        .y_desc(printable(y_name))
        .x_label_formatter(x_tick)
        .y_label_formatter(y_tick)
        .draw()?;
    Ok(axes)
}

/// A tick without the noise of binary fractions.
pub(crate) fn tick(x: &f64) -> String {
    ((x * 1e6).round() / 1e6 + 0.0).to_string()
}

/// XML cannot hold control characters, even escaped.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

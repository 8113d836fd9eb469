//! The flags `--svg` and `--csv`.

use std::path::PathBuf;

use super::{Context, Failure, Table};

/// Data that can be drawn and tabulated.
pub(crate) trait Chart {
    /// The picture.
    fn svg(&self, title: &str) -> Result<String, Failure>;

    /// The numbers behind it, unrounded.
    fn data(&self) -> Table;
}

#[derive(Debug, clap::Args)]
pub(crate) struct Export {
    /// Draw the result into an SVG file
    #[arg(long, value_name = "FILE")]
    pub(crate) svg: Option<PathBuf>,
    /// Write the result to a CSV file
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
}

impl Export {
    /// Whether any file was asked for.
    pub(crate) fn wanted(&self) -> bool {
        self.svg.is_some() || self.csv.is_some()
    }

    /// Writes the files that were asked for, as [`Context::save`] does.
    pub(crate) fn save(&self, cx: &Context, title: &str, chart: &dyn Chart) {
        if let Some(path) = &self.svg {
            cx.save(path, chart.svg(title));
        }
        if let Some(path) = &self.csv {
            cx.save(path, chart.data().csv());
        }
    }
}

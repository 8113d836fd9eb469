//! Distributions as text.

use std::fmt::{self, Debug, Display, Formatter};

use super::Dist;
use crate::Number;

impl<T: Display, P: Number> Display for Dist<T, P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_masses(f, self.iter().map(|(outcome, p)| (outcome.to_string(), p)).collect())
    }
}

impl<T: Debug, P: Number> Debug for Dist<T, P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        debug_masses(f, self.iter().map(|(outcome, p)| (format!("{outcome:?}"), p)).collect())
    }
}

fn written<P: Number>(p: &P, precision: Option<usize>) -> String {
    match precision {
        Some(digits) => format!("{:.digits$}", p.as_f64()),
        None if !P::EXACT && p.as_f64() < 1e-6 => format!("{:e}", p.as_f64()),
        None => p.to_string(),
    }
}

/// Writes `{a: 1/3, b: 2/3}`, or with `#` an entry a line. A precision asks for decimals.
pub(crate) fn debug_masses<P: Number>(
    f: &mut Formatter<'_>,
    rows: Vec<(String, &P)>,
) -> fmt::Result {
    let precision = f.precision();
    let mut map = f.debug_map();
    for (name, p) in rows {
        map.entry(&format_args!("{name}"), &format_args!("{}", written(p, precision)));
    }
    map.finish()
}

/// Writes `{a: 1/3, b: 2/3}`, or with `#` a table. A precision asks for decimals.
pub(crate) fn write_masses<P: Number>(
    f: &mut Formatter<'_>,
    rows: Vec<(String, &P)>,
) -> fmt::Result {
    if !f.alternate() {
        return debug_masses(f, rows);
    }
    let precision = f.precision();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let line = |(name, p): &(String, &P)| {
        format!("{name:>width$}  {:>9.5} %  {}", 100.0 * p.as_f64(), written(*p, precision))
    };
    f.write_str(&rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}

//! A value of a model, for programs and for people.

use serde_json::{Value, json};
use spielbaum::markov::Expectation;
use spielbaum::prob::{BigRational, Bounded};

use crate::frame::Figure;

#[derive(Debug)]
pub(super) enum Answer {
    Exact(Expectation<BigRational>),
    /// Both bounds are infinite for an infinite expectation.
    Bounds(Bounded),
}

/// The value of either mode.
pub(super) trait Shown: Sized {
    fn answer(value: Expectation<Self>) -> Answer;
}

impl Shown for BigRational {
    fn answer(value: Expectation<Self>) -> Answer {
        Answer::Exact(value)
    }
}

impl Shown for Bounded {
    fn answer(value: Expectation<Self>) -> Answer {
        Answer::Bounds(value.finite().unwrap_or(Self::exact(f64::INFINITY)))
    }
}

impl Answer {
    /// Bounds that are not precise have no `value`.
    pub(super) fn json(&self, is_precise: bool) -> Value {
        match self {
            Self::Exact(value) => json!({ "value": value.to_string() }),
            Self::Bounds(bounds) => json!({
                "value": is_precise.then(|| bounds.midpoint().json()),
                "lower": bounds.lower().json(),
                "upper": bounds.upper().json(),
            }),
        }
    }

    pub(super) fn cells(&self) -> Vec<String> {
        match self {
            Self::Exact(value) => vec![value.to_string()],
            Self::Bounds(bounds) => {
                vec![format!("{:?}", bounds.lower()), format!("{:?}", bounds.upper())]
            }
        }
    }

    pub(super) fn text(&self, is_probability: bool) -> String {
        let text = |figure: &dyn Figure| match figure.fraction() {
            Some(fraction) if is_probability && fraction.len() < 2 => fraction,
            _ if is_probability => format!("{} ({})", figure.text(), figure.float().chance()),
            _ => figure.text(),
        };
        match self {
            Self::Exact(Expectation::Finite(value)) => text(value),
            Self::Bounds(bounds) if *bounds.lower() < f64::INFINITY => text(&bounds.midpoint()),
            _ => "infinite, since the target can be missed".to_owned(),
        }
    }

    pub(super) fn bounds_text(&self) -> Option<String> {
        match self {
            Self::Bounds(bounds) if !bounds.is_exact() => Some(self.cells().join(" to ")),
            _ => None,
        }
    }
}

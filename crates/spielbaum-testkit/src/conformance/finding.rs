//! What a failed check carries until it is put in words.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::fault::Subject;

/// What a check says: nothing, or what is wrong.
pub(super) type Check = Result<(), String>;

/// The way to a position: the number of a start, and moves.
#[derive(Clone)]
pub(super) struct Trail<M> {
    pub(super) start: usize,
    pub(super) moves: Vec<M>,
}

impl<M> Trail<M> {
    pub(super) fn new(start: usize) -> Self {
        Self { start, moves: Vec::new() }
    }
}

/// What is wrong in some position.
pub(super) struct Flaw {
    pub(super) subject: Subject,
    pub(super) message: String,
}

impl Flaw {
    pub(super) fn after<M: Clone>(self, trail: &Trail<M>) -> Finding<M> {
        Finding { flaw: self, trail: trail.clone() }
    }
}

/// What is wrong, and where.
pub(super) struct Finding<M> {
    pub(super) flaw: Flaw,
    pub(super) trail: Trail<M>,
}

impl<M: Clone> Finding<M> {
    pub(super) fn broken_promise(message: String, trail: &Trail<M>) -> Self {
        Flaw { subject: Subject::Properties, message }.after(trail)
    }
}

/// Runs a check, and counts a panic as a flaw.
pub(super) fn guard<T>(
    subject: Subject,
    check: &mut dyn FnMut() -> Result<T, String>,
) -> Result<T, Flaw> {
    caught(check).map_err(|message| Flaw { subject, message })
}

/// Runs the check of each ability that the game offers. The others are not even compiled for it.
macro_rules! check_abilities {
    ($game:ident, { $($ability:ident by $offer:ident => $check:expr,)* }) => {{
        use spielbaum_core::{ability::Ability, erased::if_offered};
        use $crate::conformance::{Subject, finding::guard};
        $(guard(Subject::Ability(Ability::$ability), &mut || {
            if_offered($game.$offer(), |_| $check).unwrap_or(Ok(()))
        })?;)*
    }};
}
pub(super) use check_abilities;

/// The result of a check, or the message with which it panics.
pub(super) fn caught<T>(check: &mut dyn FnMut() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Err(format!("it panics: {}", text.unwrap_or("no message")))
    })
}

//! The ways a command can end without an answer, and their exit statuses.

use std::fmt::Display;
use std::io;
use std::path::Path;

use spielbaum::Limit;

/// Why a command ended without a full answer.
#[derive(Clone, Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub(crate) enum Failure {
    /// A certificate, a table or an expected value is wrong.
    #[error("{0}")]
    Rejected(String),
    /// Bad usage or input.
    #[error("{0}")]
    Usage(String),
    /// A limit ran out, or the input is past a stated size.
    #[error("{0}")]
    Limit(String),
    /// Nobody reads the output any more.
    #[error("standard output was closed")]
    ClosedPipe,
}

impl Failure {
    /// Exit status 1.
    pub(crate) fn rejected(cause: impl Display) -> Self {
        Self::Rejected(cause.to_string())
    }

    /// Exit status 2.
    pub(crate) fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string())
    }

    /// Exit status 3.
    pub(crate) fn limit(cause: impl Display) -> Self {
        Self::Limit(cause.to_string())
    }

    /// For a file that could not be read or written, as `verb` says. The exit status is 2, unless
    /// the cause holds a [`Limit`] or another failure, or is a lack of memory.
    pub(crate) fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let inner = cause.get_ref();
        let limit = inner.and_then(|error| error.downcast_ref::<Limit>());
        let failure = match (limit, inner.and_then(|error| error.downcast_ref::<Self>())) {
            (Some(&limit), _) => limit.into(),
            (_, Some(failure)) => failure.clone(),
            _ if cause.kind() == io::ErrorKind::OutOfMemory => Self::limit(cause),
            _ => Self::usage(cause),
        };
        failure.at(format_args!("cannot {verb} {}", path.display()))
    }

    /// Exit status 2, for a name that is none of `known`. It suggests the closest one.
    pub(crate) fn unknown(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        const LISTED: usize = 24;
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let hint = match closest(name, &known) {
            Some(closest) => format!("; did you mean '{closest}'?"),
            None if known.is_empty() => "; there are none".to_owned(),
            None if known.len() <= LISTED => format!("; choose from {}", known.join(", ")),
            None => format!("; choose from {}, ...", known[..LISTED].join(", ")),
        };
        Self::Usage(format!("unknown {kind} '{}'{hint}", name.trim()))
    }

    /// Puts a place, such as a file and a line, before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Rejected(cause) => Self::Rejected(format!("{place}: {cause}")),
            Self::Usage(cause) => Self::Usage(format!("{place}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{place}: {cause}")),
            Self::ClosedPipe => Self::ClosedPipe,
        }
    }

    pub(super) fn is_worth_telling(&self) -> bool {
        !matches!(self, Self::ClosedPipe)
    }

    pub(super) fn status(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::Rejected(_) => 1,
            Self::Usage(_) => 2,
            Self::Limit(_) => 3,
        }
    }
}

/// Carries a failure through code that writes a file, to [`Failure::file`].
impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        Self::other(failure)
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        let flag = match limit {
            Limit::Time => "--time-limit",
            Limit::Memory { .. } => "--memory-limit",
            Limit::Disk { .. } => "--disk-limit",
            _ => return Self::limit(limit),
        };
        Self::Limit(format!("{limit}; a larger {flag} would help"))
    }
}

fn closest<'a>(name: &str, known: &'a [String]) -> Option<&'a String> {
    let name = name.trim().to_lowercase();
    known
        .iter()
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(likeness, _)| likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_gets_a_suggestion_and_a_far_one_the_list() {
        let message = |name| Failure::unknown("game", name, ["othello", "hex"]).to_string();
        assert_eq!(message("Otelo"), "unknown game 'Otelo'; did you mean 'othello'?");
        assert_eq!(message("skat"), "unknown game 'skat'; choose from othello, hex");
    }
}

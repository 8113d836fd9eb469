//! The exit status that each error of the libraries leads to.

use spielbaum::any::{self, Family, NameError};
use spielbaum::notation::NotationError;
use spielbaum::{proof, solve};

use crate::frame::Failure;

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Self {
        Self::usage(error)
    }
}

impl From<solve::Error> for Failure {
    fn from(error: solve::Error) -> Self {
        match error {
            solve::Error::Limit(limit) => limit.into(),
            solve::Error::Proof(error) => error.into(),
            other => Self::usage(other),
        }
    }
}

impl From<proof::Error> for Failure {
    fn from(error: proof::Error) -> Self {
        match error {
            proof::Error::Limit(limit) => limit.into(),
            other if other.is_rejection() => Self::rejected(other),
            other => Self::usage(other),
        }
    }
}

impl From<NameError> for Failure {
    fn from(error: NameError) -> Self {
        match error {
            NameError::Unknown(name) => {
                Self::unknown("game", &name, any::families().map(Family::name))
            }
            NameError::TooLarge(_) => Self::limit(error),
            other => Self::usage(other),
        }
    }
}

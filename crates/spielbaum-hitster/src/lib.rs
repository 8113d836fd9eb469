#![doc = include_str!("../README.md")]

mod deck;
mod error;
mod exact;
pub mod file;
mod fit;
mod forecast;
mod game;
pub mod guess;
mod plan;
pub mod published;
mod rules;
mod simulation;
mod timeline;

pub use deck::{Deck, Edition};
pub use error::Error;
pub use exact::Exact;
pub use fit::{Fitted, Record, Skill};
pub use forecast::{Forecast, Standing};
pub use game::Hitster;
pub use plan::{Goal, Requirement};
pub use rules::{Earn, Rules};
pub use simulation::{Course, Simulated};
pub use timeline::{Gap, Timeline};

//! The models of Hitster, and its deck files.

mod cards;
mod decks;
mod model;
mod skills;

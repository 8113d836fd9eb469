//! Processes and their simulation.

mod process;
mod simulation;

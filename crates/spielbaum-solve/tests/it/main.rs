//! The solvers against brute force on random games.

mod agreement;
mod cycles;
mod faults;
mod threads;

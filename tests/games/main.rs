//! The games against the conformance suite and their published figures.

mod checkers;
mod chess;
mod connect_four;
mod figures;
mod go;
mod hex;
mod l_game;
mod mnk;
mod morris;
mod nim;
mod othello;
mod pentominoes;
mod pictures;
mod records;
mod sprouts;

// It holds optimised copies of the games' generic functions. Once it is linked, the tests call those.
use spielbaum as _;

//! The solvers on the built-in games and on games that are made for one test.

mod alpha_beta;
mod any;
mod auto;
mod deepening;
mod evidence;
mod faults;
mod impartial;
mod learning;
mod odds;
mod proof_number;
mod tables;
mod threat_space;

// It holds the solvers for each built-in game, optimised. Once it is linked, the tests call those.
use spielbaum as _;

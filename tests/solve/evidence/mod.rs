//! Certificates, theories, arguments, and the classification that uses them.

mod abilities;
mod arguments;
mod certificates;
mod classify;
mod files;
mod wrong_proofs;

use spielbaum_core::{Budget, Game, Precision};
use spielbaum_proof::Certificate;
use spielbaum_solve::{AlphaBeta, Certifier};

fn budget() -> Budget {
    Budget::new().with_threads(1)
}

/// A certificate for the start of a game without cycles.
fn certified<G: Game>(game: &G, precision: Precision, leaf_nodes: u32) -> Certificate<'_, G> {
    let certifier = Certifier::new(game).with_leaf_nodes(leaf_nodes);
    certifier.certify(&mut AlphaBeta::new(game), &game.start(), precision, &budget()).unwrap()
}

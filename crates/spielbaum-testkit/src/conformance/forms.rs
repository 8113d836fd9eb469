//! Checks that what a game writes, as text or as bytes, reads back.

use foldhash::HashMap;
use spielbaum_core::Game;
use spielbaum_core::ability::{Encoding, Notation};
use spielbaum_core::notation::{parse_move, parse_position};

use super::finding::{Check, caught};
use super::rules;
use super::selection::{seed_of, some_of};

pub(super) fn notation<G: Game>(game: &G, at: &G::Position) -> Check {
    let Some(notation) = game.notation() else { return Ok(()) };
    require!(!notation.draw(at).ends_with('\n'), "the picture ends with a line break");
    let moves = game.legal_moves(at);
    let mut named = HashMap::default();
    for &mv in &moves {
        let name = notation.move_name(at, mv);
        let pieces = notation.split_moves(&name);
        require!(pieces == [&name], "a list of moves would read the name `{name}` as {pieces:?}");
        if let Some(other) = named.insert(name.to_ascii_lowercase(), mv) {
            return Err(format!("{other:?} and {mv:?} are both called `{name}`"));
        }
    }
    for &mv in some_of(&moves, 1, seed_of(at)) {
        let name = notation.move_name(at, mv).to_ascii_uppercase();
        let read = parse_move(game, at, &name);
        require!(read == Ok(mv), "`{name}` names {mv:?}, and is read as {read:?}");
    }
    if let Some(text) = notation.write_position(at) {
        let read = parse_position(game, &text);
        require!(read.as_ref() == Ok(at), "the position is written `{text}`, and read as {read:?}");
        // Damaged text may be refused or mean another position, but must cause no panic.
        if let Some((cut, _)) = text.char_indices().nth(seed_of(at) % text.len().max(1)) {
            let (head, tail) = text.split_at(cut);
            for text in [head, tail, &format!("{head}ß{tail}")] {
                caught(&mut || {
                    let _ = notation.read_position(text);
                    Ok(())
                })
                .map_err(|flaw| format!("given the damaged text `{text}`, {flaw}"))?;
            }
        }
    }
    Ok(())
}

pub(super) fn encoding<G: Game>(game: &G, at: &G::Position) -> Check {
    const EARLIER: u8 = 0xa5;
    let Some(encoding) = game.encoding() else { return Ok(()) };
    let mut bytes = vec![EARLIER];
    encoding.encode(at, &mut bytes);
    require!(bytes.first() == Some(&EARLIER), "`encode` must append, and overwrites");
    bytes.remove(0);
    let read = encoding.decode(&bytes);
    require!(read.as_ref() == Some(at), "the position's bytes {bytes:?} are decoded as {read:?}");

    let mut damaged = vec![Vec::new(), [&bytes[..], &[0]].concat(), vec![0xff; bytes.len()]];
    if let [shorter @ .., _] = &bytes[..] {
        let (mut flipped, bit) = (bytes.clone(), seed_of(at) % (8 * bytes.len()));
        flipped[bit / 8] ^= 1 << (bit % 8);
        damaged.extend([shorter.to_vec(), flipped]);
    }
    for bytes in damaged {
        let mut decoded = None;
        caught(&mut || {
            decoded = encoding.decode(&bytes);
            Ok(())
        })
        .map_err(|flaw| format!("given the damaged bytes {bytes:?}, {flaw}"))?;
        let Some(position) = decoded else { continue };
        let mut own = Vec::new();
        encoding.encode(&position, &mut own);
        require!(own == bytes, "{bytes:?} is decoded as {position:?}, whose bytes are {own:?}");
        caught(&mut || rules::contract(game, &position))
            .map_err(|flaw| format!("{bytes:?} is decoded as {position:?}, where {flaw}"))?;
    }
    Ok(())
}

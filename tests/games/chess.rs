use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use spielbaum_core::ability::{
    Bounds, Encoding, Index, Notation, Scope, SlotMoves, Survey, Symmetry, Unmoves,
};
use spielbaum_core::{Budget, Ending, Game, Outcome, Player, notation};
use spielbaum_games::chess::{Chess, Position};
use spielbaum_testkit::{Conformance, seeded};

use crate::figures::{assert_moves_refused, assert_refused, move_names, perfts, position, slots};

const ROOK_ENDING: &str = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// Small positions in which en passant, promotion, castling and like pieces come up soon.
const ENDINGS: [&str; 8] = [
    "8/2p5/8/KP5r/8/7k/8/8 b",
    "4k3/2p1p3/8/3P4/8/8/8/4K3 b",
    "8/8/8/8/1p1p3k/8/2P5/K7 w",
    "r3k3/8/8/8/8/8/8/R3K2R w KQq",
    "r3k3/1P6/8/8/8/8/8/4K2R b Kq",
    "r3k3/5p2/8/4P3/8/8/8/4K3 b q",
    "7k/8/8/8/8/2N5/1N6/K6b w",
    "7k/6r1/8/8/8/8/1R6/K7 b",
];

/// The positions of a play from `text`, in which each choice picks a move.
fn play(game: &Chess, text: &str, choices: &[usize]) -> Vec<Position> {
    let mut line = vec![position(game, text)];
    for choice in choices {
        let last = line[line.len() - 1];
        let moves = game.legal_moves(&last);
        line.extend(choice.checked_rem(moves.len()).map(|i| game.play(&last, moves[i])));
    }
    line
}

fn children(game: &Chess, position: &Position) -> Vec<Position> {
    game.legal_moves(position).into_iter().map(|mv| game.play(position, mv)).collect()
}

#[test]
fn perft() {
    let game = Chess::new();
    assert_eq!(perfts(&game, 4), [20, 400, 8_902, 197_281]);
    let count = |text, depth| {
        spielbaum_tree::perft(&game, &position(&game, text), depth, &Budget::new()).unwrap()
    };
    assert_eq!([1, 2, 3, 4, 5].map(|d| count(ROOK_ENDING, d)), [14, 191, 2_812, 43_238, 674_624]);
    assert_eq!([1, 2, 3].map(|depth| count(KIWIPETE, depth)), [48, 2_039, 97_862]);
}

#[test]
fn conforms() {
    let game = Chess::new();
    let starts = ENDINGS.map(|text| position(&game, text));
    let suite = Conformance::new(&game).with_starts(starts);
    suite.with_playouts(9).with_max_plies(40).with_search_nodes(50).assert();
    let ending = Chess::endgame("KPKR").unwrap();
    Conformance::new(&ending).with_playouts(4).with_max_plies(40).with_search_nodes(50).assert();
}

/// Like pieces with the lowest digit and above it, pawns of either colour, and equal sides.
#[test]
fn moves_on_slots_agree_with_the_rules_for_every_kind_of_material() {
    for material in ["KRRKN", "KQKBB", "KNNNK", "KPPKR", "KRKPP", "KQNKP", "KRKR", "KBBKBB"] {
        let ending = Chess::endgame(material).unwrap();
        Conformance::new(&ending).with_playouts(2).with_max_plies(60).with_search_nodes(0).assert();
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn moves_and_endings_are_those_of_cozy_chess(
        text in prop::sample::select([&ENDINGS[..4], &["", "", ROOK_ENDING, KIWIPETE, KIWIPETE]].concat()),
        choices in prop::collection::vec(0..1000_usize, 0..120),
    ) {
        use cozy_chess::{Board, GameStatus, util};

        let game = Chess::new();
        let mut ours = position(&game, text);
        let mut board: Board = ours.to_string().parse().unwrap();
        for choice in choices {
            let mut theirs = Vec::new();
            board.generate_moves(|moves| {
                theirs.extend(moves);
                false
            });
            let moves = game.legal_moves(&ours);
            let names = theirs.iter().map(|&mv| util::display_uci_move(&board, mv).to_string());
            prop_assert_eq!(moves.len(), theirs.len());
            prop_assert_eq!(BTreeSet::from_iter(moves.iter().map(ToString::to_string)), names.collect());
            if moves.is_empty() {
                let is_mate = board.status() == GameStatus::Won;
                prop_assert_eq!(game.ending(&ours) != Some(Ending::DRAW), is_mate);
                break;
            }
            let mv = moves[choice % moves.len()];
            let their_move = util::parse_uci_move(&board, &mv.to_string()).unwrap();
            let name = util::display_san_move(&board, their_move).to_string();
            prop_assert_eq!(notation::move_name(&game, &ours, mv), name);
            prop_assert_eq!(game.read_move(&ours, &mv.to_string()), Some(Ok(mv)));
            ours = game.play(&ours, mv);
            board.play(their_move);
            board.set_halfmove_clock(0);
            prop_assert_eq!(board.to_string().parse(), Ok(ours));
        }
    }

    #[test]
    fn slots_and_unmoves_fit_the_moves(
        text in prop::sample::select(&ENDINGS[..]),
        choices in prop::collection::vec(0..1000_usize, 0..8),
    ) {
        let game = Chess::new();
        for parent in play(&game, text, &choices) {
            let mut next_tiers = vec![game.tier(&parent)];
            game.next_tiers(game.tier(&parent), |tier| next_tiers.push(tier));
            for child in children(&game, &parent) {
                let (tier, slot) = (game.tier(&child), game.rank(&child));
                prop_assert!(next_tiers.contains(&tier) && slot < game.size(tier));
                let owner = game.unrank(tier, slot).unwrap();
                prop_assert_eq!(game.canonical(&owner), game.canonical(&child));
                prop_assert_eq!(game.rank(&owner), slot);

                let mut parents = Vec::new();
                game.parents(&child, |parent| parents.push(parent));
                prop_assert_eq!(parents.contains(&parent), tier == game.tier(&parent));
                for other in parents.into_iter().step_by(3) {
                    prop_assert_eq!(other.to_string().parse(), Ok(other));
                    prop_assert!(children(&game, &other).contains(&child), "{other} to {child}");
                }
            }
        }
    }

    #[test]
    fn moves_on_slots_are_the_moves_of_their_positions(
        name in prop::sample::select(&["KK", "KPK", "KRKR", "KQKP", "KNPK", "KRBKR", "KRKRP", "KBPKN", "KRNKRN", "KQRKNP", "KPKP", "KPPKP", "KNPKP", "KQKPP"][..]),
        picks in prop::collection::vec(any::<u64>(), 100),
    ) {
        let game = Chess::endgame(name).unwrap();
        let tier = game.tier(&game.start());
        let moves = game.slot_moves(tier).unwrap();
        let place = |position: &Position| (game.tier(position), game.rank(position));
        let used = |places: Vec<(u64, u64)>| {
            BTreeSet::from_iter(places.into_iter().filter(|&(tier, slot)| game.unrank(tier, slot).is_some()))
        };
        for slot in picks.into_iter().map(|pick| pick % game.size(tier)) {
            let (first, glance) = (slot & !63, moves.glance(slot & !63));
            for bit in 0..64 {
                let mut leaves = false;
                let survey = moves.survey(first + bit, |_, _| leaves = true);
                prop_assert!(glance.unused() >> bit & 1 == 0 || survey == Survey::Unused);
                if moves.survey_set(first, !glance.unused() & 1 << bit, |_, _, _| {}) != 0 {
                    let (mut together, mut apart) = (Vec::new(), Vec::new());
                    moves.survey_set(first, 1 << bit, |_, tier, slot| together.push((tier, slot)));
                    moves.survey(first + bit, |tier, slot| apart.push((tier, slot)));
                    prop_assert_eq!((survey, used(together)), (Survey::Stays, used(apart)));
                }
                prop_assert!(glance.enclosed() >> bit & 1 == 0 || survey == Survey::Stays && !leaves);
            }
            let mut exits = Vec::new();
            let survey = moves.survey(slot, |tier, slot| exits.push((tier, slot)));
            let owner = game.unrank(tier, slot);
            prop_assert!(survey == Survey::Unknown || (survey == Survey::Unused) == owner.is_none());
            let Some(owner) = owner else { continue };

            let (inner, outer): (BTreeSet<_>, BTreeSet<_>) =
                children(&game, &owner).iter().map(place).partition(|&(next, _)| next == tier);
            if survey == Survey::Stays {
                prop_assert!(!inner.is_empty());
                prop_assert_eq!(used(exits), outer, "exits of {}", owner);
            }
            let (mut found, mut parents) = (Vec::new(), BTreeSet::new());
            moves.all_children(slot, |child| {
                found.push((tier, child));
                true
            });
            prop_assert_eq!(&used(std::mem::take(&mut found)), &inner, "moves of {}", owner);
            moves.children_of_set(first, 1 << (slot % 64), |to, part| {
                found.extend((part != 0).then_some((tier, to.wrapping_add(slot % 64))));
            });
            prop_assert_eq!(used(std::mem::take(&mut found)), inner, "moves of {} in a set", owner);
            moves.parents(slot, |parent| found.push((tier, parent)));
            game.parents(&owner, |parent| parents.extend([place(&parent)]));
            prop_assert_eq!(used(found), parents, "parents of {}", owner);

            let images: BTreeSet<_> = (0..game.count_at(&owner)).map(|map| game.apply(&owner, map)).collect();
            let counted = |mover| images.iter().filter(|p| game.is_counted(p) && game.mover(p) == mover).count() as u64;
            let counts = [Player::First, Player::Second].map(counted);
            prop_assert_eq!(moves.placements(slot).unwrap_or(counts), counts);
        }
    }

    #[test]
    fn no_text_and_no_bytes_cause_a_panic(
        text in "([KkRpP1-8é]{0,3}/){0,8}[kK1-8]{0,3}( [wb-])?( [Kq;\"a-h1-8-]{1,2}){0,5}|[NBb]?[a-h1-8x=éQO-]{0,5}",
        bytes in prop::collection::vec(0..70_u8, 0..12),
    ) {
        let game = Chess::new();
        let record = notation::parse_record(&game, &text).map_or(text.as_str(), |r| r.position());
        let read = notation::parse_position(&game, record).ok().into_iter().chain(game.decode(&bytes));
        for position in read {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}

#[test]
fn three_piece_endings_have_the_known_numbers_of_positions() {
    for (name, white, black) in
        [("KQK", 18_081, 28_056), ("KRK", 21_959, 28_056), ("KPK", 81_664, 84_012)]
    {
        let game = Chess::endgame(name).unwrap();
        let all: HashSet<_> =
            slots(&game, game.tier(&game.start())).map(|p| (game.mover(&p), p)).collect();
        let count = |mover| all.iter().filter(|&&(player, _)| player == mover).count();
        assert_eq!([Player::First, Player::Second].map(count), [white, black], "{name}");
    }
}

#[test]
fn endings_are_named_as_players_name_them() {
    for text in ["KQKR", "kqkr", "KQvKR", " KQ vs KR "] {
        assert_eq!(Chess::endgame(text).unwrap().name(), "chess:KQKR");
    }
    assert_eq!(Chess::endgame("KNBK").unwrap().name(), "chess:KBNK");
    for (text, cause) in [("QKR", "is no ending"), ("KXK", "is no ending"), ("KKK", "2 kings")] {
        assert!(Chess::endgame(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let crowded = Chess::endgame("KQQQQQQQQQRRBBNNKQQQQQQQQQRRBBNN").unwrap().start();
    assert_eq!(crowded.to_string().parse(), Ok(crowded));
    let Scope::Placements(tiers) = Chess::endgames(4).unwrap().scope() else { panic!() };
    assert_eq!(tiers.len(), 35);
}

#[test]
fn illegal_positions_are_refused_with_the_cause() {
    assert_refused(
        &Chess::new(),
        &[
            ("4k3/4R3/8/8/8/8/4r3/4K3 w", "both kings are in check"),
            ("4k3/4R3/8/8/8/8/8/4K3 w", "Black is in check, but White is to move"),
            ("P3k3/8/8/8/8/8/8/4K3 w", "a pawn on a8"),
            ("4k3/8/8/8/8/8/8/4K2p w", "a pawn on h1"),
            ("8/8/8/8/8/8/4k3/4K3 w", "next to each other"),
            ("8/8/8/8/8/8/8/4K3 w", "Black has 0 kings"),
            ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", "9 pawns"),
            ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w", "1 promoted"),
            ("4k3/8/8/8/8/8/8/4K3 w K -", "a rook on h1"),
            ("4k3/8/8/8/8/8/8/4K3 w - e6", "skipped e6"),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", "off the board"),
            ("4k3/8/8/8/8/8/8/4K3", "add w or b"),
            ("4k3/8/8/8/8/8/4K3 w", "7 ranks"),
            ("4k4/8/8/8/8/8/8/4K3 w", "rank 8 has 9 squares"),
            ("4k3/8/8/8/8/8/8/4KX2 w", "`X` is not a piece"),
            ("1. e4 e5 2. Ke3", "move 3"),
        ],
    );
}

#[test]
fn moves_are_read_in_the_usual_spellings() {
    let game = Chess::new();
    let text = "4r3/P5k1/8/8/2p5/1P1B4/4N3/RN2K2R w KQ";
    let names = move_names(&game, text);
    assert!(["bxc4", "Bxc4", "O-O", "Nc3"].iter().all(|name| names.contains(&name.to_string())));
    let at = position(&game, text);
    let spellings = [
        ("bc4", "b3c4"),
        ("Bc4!?", "d3c4"),
        ("0-0", "e1g1"),
        ("a8q", "a7a8q"),
        ("nb1-c3", "b1c3"),
        ("be4", "d3e4"),
    ];
    for (spelling, mv) in spellings {
        assert_eq!(notation::parse_move(&game, &at, spelling).unwrap().to_string(), mv);
    }
    let refused = [
        ("Nd4", "leave White's king in check"),
        ("a8", "as in a8=Q"),
        ("Qd1", "no such queen"),
        ("O-O-O", "castling needs"),
        ("b4=Q", "no promotion"),
    ];
    assert_moves_refused(&game, text, &refused);
    assert_moves_refused(&game, "7k/8/8/8/8/8/4K3/R5R1 w", &[("Rd1", "could be Rad1 or Rgd1")]);

    let mate = position(&game, "1.f3 e5 2. g4 2... Qh4# 0-1");
    assert_eq!(game.ending(&mate), Some(Ending::win(Player::Second)));
    assert!(game.draw(&mate).starts_with("8 r n b . k b n r\n7 p p p p . p p p"));
}

#[test]
fn epd_lines_give_their_expected_outcome() {
    let game = Chess::new();
    let board = "k7/8/1K6/8/8/8/8/7R";
    for (rest, outcome) in [
        ("w - - bm Rh8#; dm 1; id \"a; draw\";", Some(Outcome::Win)),
        ("b - - c9 \"1-0\";", Some(Outcome::Loss)),
        ("b - - 0 57; Loss", Some(Outcome::Loss)),
        ("w; win", Some(Outcome::Win)),
        ("w - - 0 1 ;D1 19 ;D2 21", None),
    ] {
        let line = format!("{board} {rest}");
        let record = notation::parse_record(&game, &line).unwrap();
        assert_eq!(record.expected(), outcome.map(Into::into), "{line}");
        assert!(position(&game, record.position()).to_string().starts_with(board));
    }
    for rest in ["w - -; wni", "w - - dm soon;"] {
        assert!(notation::parse_record(&game, &format!("{board} {rest}")).is_err(), "{rest}");
    }
}

#[test]
fn a_move_tells_its_squares_and_pieces() {
    use spielbaum_games::chess::Piece::{Knight, Pawn};
    let position: Position = "r7/1P6/8/8/8/8/8/4K2k w - -".parse().unwrap();
    let mv = spielbaum_core::notation::parse_move(&Chess::new(), &position, "b7a8n").unwrap();
    assert_eq!((mv.origin(), mv.destination()), ((1, 6), (0, 7)));
    assert_eq!((mv.piece(), mv.promotion()), (Pawn, Some(Knight)));
}

#[test]
fn no_mate_in_one_is_overlooked() {
    let game = Chess::new();
    let agrees = |at: &_| {
        let mates = |mv| game.ending(&game.play(at, mv)).is_some_and(|end| end.winner().is_some());
        let has_mate = game.legal_moves(at).into_iter().any(mates);
        let fewest = game.bounds().unwrap().fewest_plies(at, game.mover(at), 1);
        assert_eq!(fewest, if has_mate { 1 } else { 3 }, "{at}");
        has_mate
    };
    // By discovery, by promotion to a knight, by castling, and by en passant.
    for fen in [
        "kb6/p7/8/8/8/8/6K1/7B w",
        "6nb/5Ppk/7p/8/8/8/8/K7 w",
        "4rkr1/4p1p1/8/8/8/8/8/4K2R w K",
        "8/7B/7p/R2pP2k/7p/7K/8/8 w - d6",
    ] {
        assert!(agrees(&position(&game, fen)), "{fen}");
    }
    let (mut mates, mut die) = (0, 1_usize);
    for _ in 0..150 {
        let mut at = game.start();
        for _ in 0..150 {
            let moves = game.legal_moves(&at);
            if moves.is_empty() {
                break;
            }
            mates += usize::from(agrees(&at));
            die = die * 48_271 % 2_147_483_647;
            at = game.play(&at, moves[die % moves.len()]);
        }
    }
    assert!(mates > 100, "{mates}");
}

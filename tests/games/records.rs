//! Files of positions and of games.

use proptest::prelude::*;
use spielbaum_core::notation::{self, Entry, Note, ReadError, move_name, parse_position};
use spielbaum_core::{Game, Outcome, ScoreRange};
use spielbaum_games::checkers::Checkers;
use spielbaum_games::chess::Chess;
use spielbaum_games::connect_four::ConnectFour;
use spielbaum_games::go::{Go, Ko};
use spielbaum_games::hex::Hex;
use spielbaum_games::mnk::Mnk;
use spielbaum_games::nim::Nim;
use spielbaum_games::othello::Othello;
use spielbaum_games::pentominoes::Pentominoes;
use spielbaum_games::sprouts::Sprouts;
use spielbaum_testkit::seeded;

fn read<G: Game>(game: &G, file: &str) -> Result<Vec<Entry<G::Position>>, String> {
    notation::entries(game, file.as_bytes()).collect::<Result<_, _>>().map_err(|e| e.to_string())
}

/// The file has these positions with these notes, and the text of each reads as it again.
#[track_caller]
fn assert_holds<G: Game>(game: &G, file: &str, expected: &[(&str, &[Note])]) {
    let position = |text: &str| parse_position(game, text).unwrap();
    let expected: Vec<_> = expected.iter().map(|(text, notes)| (position(text), *notes)).collect();
    for file in [file.to_owned(), format!("\u{feff}{}\r\n", file.replace('\n', "\r\n"))] {
        let entries = read(game, &file).unwrap_or_else(|error| panic!("{file}: {error}"));
        let found: Vec<_> = entries.iter().map(|e| (e.position().clone(), e.notes())).collect();
        assert_eq!(found, expected, "{file}");
        assert!(entries.iter().all(|entry| position(entry.text()) == *entry.position()), "{file}");
    }
}

#[track_caller]
fn assert_refused<G: Game>(game: &G, cases: &[(&str, &str)]) {
    for (file, cause) in cases {
        let message = read(game, file).expect_err(file);
        assert!(message.contains(cause), "{file}: {message}");
    }
}

fn is(outcome: Outcome) -> Note {
    Note::Score(outcome.into())
}

fn score(score: i32) -> Note {
    Note::Score(ScoreRange::exact(score))
}

fn comment(text: &str) -> Note {
    Note::Comment(text.into())
}

const MATE: &str = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#";
const ROOK: &str = "k7/7R/1K6/8/8/8/8/8 w - -";

#[test]
fn pgn_gives_the_end_of_each_main_line() {
    let game = Chess::new();
    let annotated = "1. e4 {best; (really} e5 2. Qh5 $6 (2. Nf3 (2. f4) 2... d6) Nc6 3.Bc4 Nf6?? +- 4. Qxf7# 1-0";
    assert_eq!(parse_position(&game, annotated), parse_position(&game, MATE));
    let file = format!(
        "; exported\n[Event \"The \\\"Open\\\" [A]\"]\n[Variant \"Standard\"][Result \"1-0\"]\n\n{}\n\n\
         % skipped\n[Event \"?\"]\n[SetUp \"1\"]\n[FEN \"{ROOK} 0 1\"]\n\n1. Rg7 ; waits\n1... Kb8\n\
         [Event \"?\"]\n\n{{no moves}} *\n{{the end}}",
        annotated.replace("(really", "\n(really"),
    );
    let waited = "1k6/6R1/1K6/8/8/8/8/8 w";
    assert_holds(&game, &file, &[(MATE, &[]), (waited, &[]), ("", &[])]);
    let untagged = format!("{}\n1. d4 d5\n1. c4; draw\ne4", annotated.replace(" Nc6", "\nNc6"));
    assert_holds(
        &game,
        &untagged,
        &[(MATE, &[]), ("d4 d5", &[]), ("c4", &[is(Outcome::Draw)]), ("e4", &[])],
    );
    assert_refused(
        &game,
        &[
            ("[Event \"a\"]\n\n1. e4 e5\n2. Ke3", "line 4: move 3:"),
            (
                "[Event \"a\"]\n1. e4 {oops\n[Event \"b\"]\n1. d4 {fine}",
                "line 2: a comment is opened",
            ),
            ("[Event \"a\"]\n1. e4 (1. d4 *", "line 2: a variation is opened"),
            ("[Event \"a\"]\n1. e4 ) e5", "closes nothing"),
            ("[Event \"a\"]\n[Site b]", "line 2: `[Site b]` is not a tag"),
            ("[Variant \"Atomic\"]\n1. e4", "other rules"),
            ("[SetUp \"1\"]\n1. e4", "no FEN"),
            ("1. e4 1-0 e5", "follows the game"),
        ],
    );
}

#[test]
fn pdn_plays_on_from_its_fen() {
    let game = Checkers::new();
    let (before, after) = ("W:WK10,K15:BK1", "B:WK10,K11:BK1");
    assert_eq!(
        parse_position(&game, &format!("[FEN \"{before}\"] 1. 15-11")),
        parse_position(&game, after)
    );
    let file = format!(
        "{before}:H0:F1\n[FEN \"{before}\"]\n[FEN \"{after}.\"]; loss\n\
         [GameType \"21\"]\n[FEN \"{before}\"]\n1... 15-11! 1-1\n[Event \"\"]\n1. 11-15 (1. 9-13) 23-19 0-2"
    );
    let file = file.replace("loss\n[GameType \"21\"]", "loss\n*\n[GameType \"21\"]");
    let loss = [is(Outcome::Loss)];
    assert_holds(
        &game,
        &file,
        &[(before, &[]), (before, &[]), (after, &loss), (after, &[]), ("11-15 23-19", &[])],
    );
    assert_refused(
        &game,
        &[("[GameType \"20\"]\n*", "other rules"), ("\"W:WK10:BK1\" 10-6", "is not a square")],
    );
}

#[test]
fn epd_and_fen_account_for_what_follows_them() {
    let (game, win, loss) = (Chess::new(), is(Outcome::Win), is(Outcome::Loss));
    for (rest, notes) in [
        (" 0 1,loss", vec![loss.clone()]),
        (" 0 1\tloss\tsurely", vec![loss.clone(), comment("surely")]),
        ("\t1", vec![score(1)]),
        (" dm 5;", vec![win.clone(), Note::Plies(9)]),
        (
            " bm #-3; ep; 00:00;",
            vec![loss.clone(), Note::Plies(6), comment("ep"), comment("00:00")],
        ),
        (" dm 0;", vec![is(Outcome::Draw)]),
        (" bm Rh8; id \"a; b\";", vec![Note::BestMove("Rh8#".into()), comment("id \"a; b\"")]),
        (" 0 1 ;D1 19", vec![comment("D1 19")]),
    ] {
        assert_holds(&game, &format!("{ROOK}{rest}"), &[(ROOK, &notes)]);
    }
    let mated = "k6R/8/1K6/8/8/8/8/8 b - -";
    assert_holds(&game, &format!("{mated} dm 0;"), &[(mated, &[loss])]);
    for rest in [
        "x y z",
        "0 1 2 3",
        "0 1 moves h7h8",
        "Rg7 Kb8;",
        "; wni",
        "; win in 3",
        "dm two;",
        "id \"a",
    ] {
        assert!(parse_position(&game, &format!("{ROOK} {rest}")).is_err(), "{rest}");
        assert!(read(&game, &format!("{ROOK} {rest}")).is_err(), "{rest}");
    }
    assert_refused(&game, &[(&format!("{ROOK} bm Qh8;"), "no such queen")]);
}

#[test]
fn obf_has_comments_and_the_scores_of_moves() {
    let game = Othello::new(4, 4).unwrap();
    let of = |name: &str, score| Note::MoveScore(name.into(), ScoreRange::exact(score));
    let notes = [score(-10), of("b1", -10), of("a2", -12), comment("the start")];
    assert_holds(
        &game,
        "% a set\n-----OX--XO----- X; B1:-10; A2:-12; % the start",
        &[("", &notes)],
    );
    assert_refused(&game, &[("-----OX--XO----- X; A1:-10;", "a1 turns no disc")]);
}

#[test]
fn a_number_after_a_sprouts_string_is_its_nimber() {
    let game = Sprouts::new(2).unwrap();
    let nimber = [is(Outcome::Win), Note::Nimber(1)];
    assert_holds(
        &game,
        "AB|AB 1\n3\n0. 0\nAB|AB; 1",
        &[("AB|AB", &nimber), ("0*3", &[]), ("0*2", &[]), ("AB|AB", &[score(1)])],
    );
    assert!(parse_position(&game, "AB|AB 1").is_err());
}

#[test]
fn the_rows_of_a_spreadsheet_keep_their_values() {
    let game = ConnectFour::standard();
    let noted = [score(1), comment("even")];
    for file in [
        "5 5,1,even",
        "55;1;even",
        "55\t1\teven",
        "\"5,5\",\"1\",even",
        "Our tests\n,,\nMoves,Score,Note\n55,1,even",
    ] {
        assert_holds(&game, file, &[("55", &noted)]);
    }
    assert_holds(&game, "Name;Score;Moves\neven;1;55", &[("55", &[comment("even"), score(1)])]);
    assert_holds(
        &game,
        "5 5,1\n5 5 1\n5,5,1\n55 1",
        &[("55", &noted[..1]), ("551", &[]), ("551", &[]), ("55", &noted[..1])],
    );
    assert_holds(
        &ConnectFour::new(10, 4).unwrap(),
        "10 5,1\n10 5 1",
        &[("10 5", &noted[..1]), ("10 5 1", &[])],
    );
    assert_refused(&game, &[("55;wni;even", "line 1"), ("55 1\n44 53 1", "line 2")]);

    let wrapped = "55,1,\"one\ntwo\nthree\"\n55 1";
    assert_holds(&game, wrapped, &[("55", &[score(1), comment("\"one")]), ("55", &noted[..1])]);
    assert_refused(&game, &[("55,1,\"one\n5x\n55 1", "line 2")]);

    let nim = Nim::new([1, 3, 5]).unwrap();
    assert_holds(&nim, "1,3\t1\n1,3,1", &[("1,3", &[score(1)]), ("1,3,1", &[])]);
    assert_refused(&nim, &[("1,3,x", "line 1")]);
    let board = "###../##.../...../...../..... P";
    assert_holds(&Pentominoes::new(5, 5).unwrap(), &format!("# one\n{board}"), &[(board, &[])]);
}

#[test]
fn sgf_honours_set_up_stones_and_the_mover() {
    let hex = Hex::new(3).unwrap();
    let file = "(;FF[4]GM[11]SZ[3];AB[a2][b3]AW[a1]\nPL[W])(;SZ[3]C[a \\] (;\nb];B[b2](;W[a1];B[resign])(;W[c3]))\n\
                (\n;SZ[3];B[b1];W[swap-pieces];B[c3])\n(;SZ[3]AddBlack[a1:b1];B[c3];AE[a1])";
    let expected = ["O../X../.X. O", "b2 a1", ".../O../..X O", ".X./.../..X O"];
    assert_holds(&hex, file, &expected.map(|text| (text, &[][..])));
    assert_holds(&Mnk::new(15, 15, 5).unwrap(), "(;GM[4];B[hh];W[ia])", &[("h8 i15", &[])]);

    let go = Go::new(9, 3, Ko::Superko).unwrap();
    let komi =
        Note::Caveat("the komi of 6.5 is not counted: values and scores are without it".into());
    let file = "(;SZ[9:3]KM[6.5];B[ia];W[];B[bb];W[tt])(;SZ[9:3]HA[2]AB[aa][cc])\n\
                (;SZ[9:3];B[ba];W[aa];B[ab];B[ic])";
    let (handicap, captured) =
        ("X......../........./..X...... O", "[FEN \".X......./X......../......... X\"] j1");
    assert_holds(&go, file, &[("j3 pass b2 pass", &[komi]), (handicap, &[]), (captured, &[])]);

    assert_refused(
        &hex,
        &[
            ("(;GM[1]SZ[3])", "is another game"),
            ("(;SZ[5])", "not the size of this board"),
            ("(;B[a1])", "with no SZ the board is 11×11"),
            ("(;SZ[3];B[a1]\n;W[a1])", "line 2: move 2: a1 is already taken"),
            ("(;SZ[3];B[a4])", "off the board"),
            ("(;SZ[3];B[a1]W[a2])", "one too many"),
            ("(;SZ[3];B[a1][a2])", "one too many"),
            ("(;SZ[3]AB[a1]AW[a1])", "has set already"),
            ("(;SZ[3];b[a1])", "not a property"),
            ("(;SZ[3](;B[a1]);W[a2])", "expected `(` or `)`"),
            ("(;SZ[3];B[a1]", "not closed"),
            ("(;SZ[3]);B[a1])", "line 1"),
        ],
    );
    assert_refused(&Chess::new(), &[("(;B[aa])", "no form in SGF")]);
}

#[test]
fn input_past_the_stated_sizes_is_refused() {
    let game = Go::new(2, 2, Ko::Simple).unwrap();
    let deep = |depth| format!("(;SZ[2]{}{})", "(;\n".repeat(depth), ")".repeat(depth));
    assert!(read(&game, &deep(99_999)).is_ok());
    for file in
        [deep(100_000), format!("[Event \"\"]{}", "(".repeat(100_001)), "a".repeat((1 << 20) + 1)]
    {
        let first = notation::entries(&game, file.as_bytes()).next();
        assert!(matches!(first, Some(Err(ReadError::TooLarge { .. }))));
    }
}

/// The names of the moves of a game that `choices` steer.
fn played<G: Game>(game: &G, choices: &[u8]) -> Vec<String> {
    let mut position = game.start();
    let play = |&choice: &u8| {
        let moves = Some(game.legal_moves(&position)).filter(|moves| !moves.is_empty())?;
        let mv = moves[usize::from(choice) % moves.len()];
        let name = move_name(game, &position, mv);
        position = game.play(&position, mv);
        Some(name)
    };
    choices.iter().map_while(play).collect()
}

fn pgn(moves: &[String]) -> String {
    let written = moves.iter().enumerate().map(|(ply, name)| match ply % 4 {
        0 => format!("{}. {name} {{a (note}} ", ply / 2 + 1),
        1 => format!("{name}!? $3\n"),
        2 => format!("{}.{name} ({name} {{b}} ({name})) ", ply / 2 + 1),
        _ => format!("{}... {name} ; so\n", ply / 2 + 1),
    });
    format!("[Event \"?\"]\n\n{}*", written.collect::<String>())
}

/// For a board of 4×4, whose points are two letters unless it is for Hex.
fn sgf(moves: &[String], is_hex: bool) -> String {
    let node = |(ply, name): (usize, &String)| {
        let point = match name.as_bytes() {
            &[column, row] if !is_hex => {
                format!("{}{}", char::from(column), char::from(b'a' + (b'4' - row)))
            }
            _ => name.replace("pass", ""),
        };
        format!("(;{}[{point}]C[a \\] b]\n", ["B", "W"][ply % 2])
    };
    let nodes: String = moves.iter().enumerate().map(node).collect();
    format!("(;SZ[4]{nodes}{})", ")(;B[aa])".repeat(moves.len()))
}

/// A record reads as its plain list of moves does, also when one of them is changed or added.
fn check_record<G: Game>(
    game: &G,
    write: impl Fn(&[String]) -> String,
    choices: &[u8],
    (at, from, adds): (u8, u8, bool),
) {
    let moves = played(game, choices);
    let mut changed = moves.clone();
    let (at, stray) =
        (usize::from(at) % moves.len(), moves[usize::from(from) % moves.len()].clone());
    if adds {
        changed.insert(at, stray)
    } else {
        changed[at] = stray
    }
    for moves in [moves, changed] {
        let plain = moves.iter().try_fold(game.start(), |position, name| {
            notation::parse_move(game, &position, name).map(|mv| game.play(&position, mv))
        });
        let read = read(game, &write(&moves))
            .map(|all| all.into_iter().map(|e| e.position().clone()).collect::<Vec<_>>());
        assert_eq!(read.ok(), plain.ok().map(|position| vec![position]), "{}", write(&moves));
    }
}

/// A line whose last value is changed, or that gets one more word, does not read as before.
fn check_line<G: Game>(game: &G, line: &str, [old, new]: [i8; 2], (separator, word): (&str, &str)) {
    let meaning = |line: &str| {
        let parts = |entry: Entry<G::Position>| (entry.position().clone(), entry.notes().to_vec());
        read(game, line).map(|entries| entries.into_iter().map(parts).collect::<Vec<_>>())
    };
    let with = |value: i8| line.replace('@', &value.to_string());
    let before = meaning(&with(old));
    assert!(before.is_ok(), "{}: {before:?}", with(old));
    assert!(old == new || meaning(&with(new)) != before, "{}", with(new));
    let longer = format!("{}{separator}{word}", with(old));
    assert_ne!(meaning(&longer), before, "{longer}");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_changed_or_added_move_goes_unnoticed(choices in prop::collection::vec(any::<u8>(), 1..16), change: (u8, u8, bool)) {
        check_record(&Chess::new(), pgn, &choices, change);
        check_record(&Checkers::new(), pgn, &choices, change);
        check_record(&Sprouts::new(3).unwrap(), pgn, &choices, change);
        check_record(&Go::new(4, 4, Ko::Superko).unwrap(), |moves| sgf(moves, false), &choices, change);
        check_record(&Mnk::new(4, 4, 4).unwrap(), |moves| sgf(moves, false), &choices, change);
        check_record(&Hex::new(4).unwrap(), |moves| sgf(moves, true), &choices, change);
    }

    #[test]
    fn no_changed_or_added_value_goes_unnoticed(
        values in [1..8_i8, 1..8_i8],
        separator in prop::sample::select(&[" ", ",", ";", "\t", "; "][..]),
        word in prop::sample::select(&["loss", "-3", "9", "Kc7", "a2", "b1:2", "dm 9"][..]),
    ) {
        let added = (separator, word);
        for rest in [" dm @;", " bm #-@; id \"a\";", " 0 1; @", " 0 1,@", " 0 1\t@"] {
            check_line(&Chess::new(), &format!("{ROOK}{rest}"), values, added);
        }
        check_line(&Checkers::new(), "W:WK10,K15:BK1:H0:F1; @", values, added);
        check_line(&Othello::new(4, 4).unwrap(), "-----OX--XO----- X; B1:+9; A2:@;", values, added);
        check_line(&Sprouts::new(2).unwrap(), "AB|AB @", values, added);
        for line in ["44 @", "4 4,@", "44;@;even", "Moves,Score\n44,@"] {
            check_line(&ConnectFour::standard(), line, values, added);
        }
    }
}

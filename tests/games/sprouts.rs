use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::Index;
use spielbaum_core::ability::Encoding;
use spielbaum_core::notation::{draw, parse_move, parse_position};
use spielbaum_core::{Game, Player};
use spielbaum_games::sprouts::{Drawing, Sprouts};
use spielbaum_testkit::{Conformance, seeded};

fn sprouts(spots: usize) -> Sprouts {
    Sprouts::new(spots).unwrap()
}

fn position(text: &str) -> Drawing {
    parse_position(&sprouts(1), text).unwrap()
}

/// Sprouts with numbered spots, every line listed, and nothing renamed, sorted or merged.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Plain {
    lives: Vec<u8>,
    regions: Vec<Vec<Vec<usize>>>,
}

impl Plain {
    fn new(spots: usize) -> Self {
        Self { lives: vec![3; spots], regions: vec![(0..spots).map(|spot| vec![spot]).collect()] }
    }

    fn children(&self) -> Vec<Self> {
        let mut children = Vec::new();
        for (number, region) in self.regions.iter().enumerate() {
            let corners = |(boundary, spots): (usize, &Vec<usize>)| {
                (0..spots.len()).map(move |at| (boundary, at))
            };
            let corners: Vec<(usize, usize)> =
                region.iter().enumerate().flat_map(corners).collect();
            for (index, &from) in corners.iter().enumerate() {
                for &to in &corners[index..] {
                    children.extend(self.lines(number, from, to));
                }
            }
        }
        children
    }

    fn lines(&self, number: usize, (a, i): (usize, usize), (b, j): (usize, usize)) -> Vec<Self> {
        let region = &self.regions[number];
        let (from, to, new) = (region[a][i], region[b][j], self.lives.len());
        if self.lives[from] <= u8::from(from == to) || self.lives[to] == 0 {
            return Vec::new();
        }
        let walk = |spots: &[usize], start: usize, end: usize| {
            let again = if self.lives[spots[end]] == 3 { &[][..] } else { &spots[..=end] };
            [&spots[start..], again, &[new]].concat()
        };
        let others = || {
            (0..region.len())
                .filter(|&other| other != a && other != b)
                .map(|other| region[other].clone())
        };
        let with = |regions: Vec<Vec<Vec<usize>>>| {
            let mut child = self.clone();
            child.lives.push(1);
            child.lives[from] -= 1;
            child.lives[to] -= 1;
            child.regions.splice(number..=number, regions);
            child
        };
        if a != b {
            let joined = [walk(&region[a], i, i), walk(&region[b], j, j)].concat();
            return vec![with(vec![others().chain([joined]).collect()])];
        }
        let divide = |inside: usize| {
            let mut sides =
                vec![vec![[&region[a][i..=j], &[new]].concat()], vec![walk(&region[a], j, i)]];
            others().enumerate().for_each(|(bit, other)| sides[inside >> bit & 1].push(other));
            with(sides)
        };
        (0..1 << others().count()).map(divide).collect()
    }

    /// The living corners as one land, with only the names that the notation demands.
    fn text(&self) -> String {
        let count = |spots: &[usize], spot| spots.iter().filter(|&&other| other == spot).count();
        let all = self.regions.concat().concat();
        let sign = |boundary: &[usize], spot: usize| {
            let letter = |first: u8| {
                format!("{}{}", char::from(first + spot as u8 % 26), "'".repeat(spot / 26))
            };
            match (self.lives[spot], count(&all, spot), count(boundary, spot)) {
                (0, ..) => String::new(),
                (lives, 1, _) => (3 - lives).to_string(),
                (_, _, 2) => letter(b'a'),
                _ => letter(b'A'),
            }
        };
        let boundary = |spots: &Vec<usize>| {
            spots.iter().map(|&spot| sign(spots, spot)).collect::<String>() + "."
        };
        self.regions
            .iter()
            .map(|region| region.iter().map(boundary).collect::<String>() + "}")
            .collect::<String>()
            + "]!"
    }
}

/// Numbers game trees, so that equal trees get equal numbers. They have the same nimber, the same
/// misère value, and the same part in any sum.
#[derive(Default)]
struct Trees {
    numbers: HashMap<BTreeSet<usize>, usize>,
    plain: HashMap<String, usize>,
    canonical: HashMap<Drawing, usize>,
}

impl Trees {
    fn number(&mut self, children: BTreeSet<usize>) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(children).or_insert(next)
    }

    /// Also checks that the string of each position on the way has the same tree.
    fn of_plain(&mut self, plain: &Plain) -> usize {
        let text = plain.text();
        if let Some(&tree) = self.plain.get(&text) {
            return tree;
        }
        let children = plain.children().iter().map(|child| self.of_plain(child)).collect();
        let tree = self.number(children);
        assert_eq!(self.of_canonical(&position(&text)), tree, "{text}");
        self.plain.insert(text, tree);
        tree
    }

    fn of_canonical(&mut self, drawing: &Drawing) -> usize {
        if let Some(&tree) = self.canonical.get(drawing) {
            return tree;
        }
        let game = sprouts(1);
        let moves = game.legal_moves(drawing).into_iter();
        let children = moves.map(|line| self.of_canonical(&game.play(drawing, line))).collect();
        let tree = self.number(children);
        self.canonical.insert(drawing.clone(), tree);
        tree
    }
}

#[test]
fn it_conforms_from_few_spots_to_the_most() {
    for game in [sprouts(3), sprouts(3).misere(), sprouts(7)] {
        let conformance = Conformance::new(&game).with_playouts(4).with_search_nodes(300);
        assert!(conformance.check().unwrap().values > 0);
    }
    let game = sprouts(Sprouts::MAX_SPOTS);
    Conformance::new(&game).with_playouts(1).with_max_plies(6).with_search_nodes(1).assert();
}

#[test]
fn canonical_forms_have_the_game_trees_of_the_plain_rules() {
    let mut trees = Trees::default();
    for spots in 1..=3 {
        assert_eq!(trees.of_plain(&Plain::new(spots)), trees.of_canonical(&sprouts(spots).start()));
    }
}

#[test]
fn a_game_lasts_from_two_to_under_three_moves_a_spot() {
    for spots in 1..=4 {
        let game = sprouts(spots);
        let mut lengths = Vec::new();
        let mut layer = vec![game.start()];
        for length in 0..3 * spots {
            lengths.extend(
                layer.iter().any(|drawing| game.ending(drawing).is_some()).then_some(length),
            );
            let children = layer.iter().flat_map(|drawing| {
                game.legal_moves(drawing).into_iter().map(|line| game.play(drawing, line))
            });
            layer = children.collect::<std::collections::HashSet<_>>().into_iter().collect();
        }
        assert!(layer.is_empty());
        assert_eq!(lengths, (2 * spots..3 * spots).collect::<Vec<_>>());
    }
}

#[test]
fn spellings_of_one_position_meet() {
    for (one, other) in [
        ("0.0.0.}]!", "0*3"),
        ("1aa.AB.}AB.}]0.aaABC.}0.1ab1bcDca.ACB.}D.}]!", "XYZ.0.2zy1yx'1x'z|0.2ZXY+PQ|QP.21"),
        ("12AB|AB|CD|CD", "XY|YX+BA|1BA2"),
        ("2.2.A|A.1", "1A|1A"),
        ("2", "!"),
    ] {
        assert_eq!(position(one), position(other));
    }
    assert_eq!(sprouts(1).mover(&position("0*2 Second")), Player::Second);
}

#[test]
fn any_of_equal_moves_may_be_typed() {
    let game = sprouts(5);
    let start = game.start();
    for (typed, listed) in
        [("5-3", "1-2"), ("4-4[1]", "1-1[2]"), ("2-2[1, 3,5]", "1-1[2]"), ("3-3[]", "1-1")]
    {
        assert_eq!(
            parse_move(&game, &start, typed).unwrap(),
            parse_move(&game, &start, listed).unwrap()
        );
    }
    assert_eq!(
        draw(&game, &position("0.1a1a")),
        "0.1a1a\n\nregion  (0) (1 a 1 a)\ncorners  1   2 3 4 5"
    );
}

#[test]
fn bad_text_names_its_fault() {
    for (text, fault) in [
        ("5a", "for 5 spots write 0*5"),
        ("0*41", "at most 120 lives"),
        ("0*99999999999999999999", "at most 120 lives"),
        ("0*0", "needs a count"),
        ("01", "a boundary of its own"),
        ("1a1", "the spot a must stand twice"),
        ("a1b1a1b1", "would cross"),
        ("AB|A", "the spot B must stand once in each of two regions"),
        ("A1.A", "the spot A must"),
        (&["2"; 65].join("."), "at most 64 boundaries"),
        ("1-9", "`9` is not a corner; they run from 1 to 3"),
        ("1-2[3]", "encloses nothing"),
        ("1-1[1]", "not on another boundary"),
        ("1-2 3-5", "move 2: corners 3 and 5 are the same spot"),
        ("1-1[2] 1-6", "different regions"),
    ] {
        let error = parse_position(&sprouts(3), text).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn late_positions_of_large_games_have_the_plain_game_trees(
        spots in 4..9_usize,
        choices in prop::collection::vec(any::<Index>(), 24),
    ) {
        let mut plain = Plain::new(spots);
        for choice in choices {
            if position(&plain.text()).lives() <= 6 {
                break;
            }
            plain = choice.get(&plain.children()).clone();
        }
        Trees::default().of_plain(&plain);
    }

    #[test]
    fn a_canonical_string_stays_as_it_is(
        spots in 5..=Sprouts::MAX_SPOTS,
        choices in prop::collection::vec(any::<Index>(), 120),
    ) {
        let game = sprouts(spots);
        let mut drawing = game.start();
        for choice in choices {
            let mut bytes = Vec::new();
            game.encode(&drawing, &mut bytes);
            prop_assert_eq!(game.decode(&bytes), Some(drawing.clone()));
            prop_assert_eq!(position(&drawing.to_string()).to_string(), drawing.to_string());
            let moves = game.legal_moves(&drawing);
            if moves.is_empty() {
                break;
            }
            drawing = game.play(&drawing, *choice.get(&moves));
        }
    }

    #[test]
    fn no_text_makes_the_rules_panic(
        signs in prop::collection::vec(prop::collection::vec(any::<Index>(), 0..12), 200),
    ) {
        let game = sprouts(2);
        for signs in signs {
            let text: String = signs.iter().map(|sign| char::from(*sign.get(b"01122aabAAB..||+*'-[]"))).collect();
            if let Ok(drawing) = parse_position(&game, &text) {
                for line in game.legal_moves(&drawing) {
                    prop_assert!(game.play(&drawing, line).lives() < drawing.lives());
                }
            }
        }
    }
}

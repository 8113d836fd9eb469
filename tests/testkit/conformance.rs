use proptest::prelude::*;
use spielbaum_core::ability::{Ability, Bounds, Dominance};
use spielbaum_core::{Ending, Game, Player, Score, ScoreRange};
use spielbaum_testkit::{Conformance, RandomGames, Subject, assert_conforms, seeded};

use crate::broken::{Bug, Ring};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_games_tell_the_truth(game in RandomGames::new(), search_nodes in 1_usize..100) {
        let suite = Conformance::new(&game).with_playouts(2).with_max_plies(30);
        prop_assert_eq!(suite.with_search_nodes(search_nodes).check().err(), None);
    }
}

#[test]
fn a_sound_game_passes_and_the_report_says_how_much_was_seen() {
    let small = assert_conforms(&Ring::new(7, Bug::None));
    assert!(small.exhaustive && small.positions > small.values && small.values > 20, "{small:?}");
    let large = Conformance::new(&Ring::new(24, Bug::None)).with_playouts(3).assert();
    assert!(!large.exhaustive && large.values > 100, "{large:?}");
}

#[track_caller]
fn finds(subject: Subject, cases: &[(Bug, &str)]) {
    for &(bug, words) in cases {
        let cells = if bug == Bug::UnsplitPart { 12 } else { 9 };
        let fault = Conformance::new(&Ring::new(cells, bug)).check().expect_err(words);
        assert!(fault.subject() == subject && fault.message().contains(words), "{bug:?}: {fault}");
    }
}

macro_rules! faults {
    ($($test:ident: $subject:expr, $($bug:ident $words:literal),+;)+) => {$(
        #[test]
        fn $test() {
            finds($subject, &[$((Bug::$bug, $words)),+]);
        }
    )+};
}

faults! {
    broken_rules: Subject::Rules, NoMove "no ending and no move", RepeatedMove "comes twice",
        ShuffledMoves "the moves are", RandomPlay "one time and", PanicInPlay "out of dominoes",
        EqualityIgnoresMover "another mover", WrongMoveCount "`move_count`";
    broken_promises: Subject::Properties, Cycle "`acyclic`", LargeScore "`scores_within(1)`",
        Draw "`without_draws`";
    broken_notation: Subject::Ability(Ability::Notation), SharedName "both called",
        NameWithSpace "would read", FinalLineBreak "line break", MisreadPosition "is written",
        PanicOnText "given the damaged text";
    broken_encoding: Subject::Ability(Ability::Encoding), BytesWithoutMover "decoded as",
        OverwrittenBytes "append", TrailingBytes "whose bytes are", PanicOnBytes "given the damaged bytes";
    broken_symmetry: Subject::Ability(Ability::Symmetry), NoIdentity "identity",
        FalseSymmetry "no move like", ForeignCanonical "not an image",
        UnsteadyCanonical "that of the image";
    broken_stealing: Subject::Ability(Ability::Stealing), SwapKeepsMover "keeps the player",
        NothingToSteal "whoever starts loses";
    broken_keys: Subject::Ability(Ability::Key), WideKey "more than 8 bits", CoarseKey "same key";
    broken_order: Subject::Ability(Ability::Order), PanicInOrder "panics";
    broken_bounds: Subject::Ability(Ability::Bounds), TightBounds "the bounds for";
    broken_dominance: Subject::Ability(Ability::Dominance), NoCandidate "neither",
        IllegalCandidate "not legal", PrunedBestMove "by none of", WrongVerdict "says 1",
        IllegalForcedMove "forced move 0 is not legal", PoorForcedMove "not by the forced move";
    broken_threats: Subject::Ability(Ability::Threats), IllegalThreat "not legal";
    broken_pace: Subject::Ability(Ability::Pace), WrongPlies "`plies`", WrongPaceScore "`score`";
    broken_theory: Subject::Ability(Ability::Theory), WrongTheory "the rule of the ring says 1";
    broken_index: Subject::Ability(Ability::Index), SmallTier "has only", SharedSlot "reads as",
        MissingTier "omits", ReenteredTier "back to it", HiddenInnerMove "`has_inner_moves`";
    broken_unmoves: Subject::Ability(Ability::Unmoves), MissingParent "leave this position out",
        FalseParent "no move leads here";
    broken_sums: Subject::Ability(Ability::Sums), Misere "normal play", LostPart "nimbers",
        UnsplitPart "has the parts", WrongNimber "`known_nimber`";
    broken_conflicts: Subject::Ability(Ability::Conflicts), MissedConflict "says otherwise",
        LopsidedConflict "their order";
}

#[test]
fn a_fault_comes_with_the_shortest_play() {
    let fault = Conformance::new(&Ring::new(9, Bug::WrongTheory)).check().unwrap_err();
    assert_eq!(fault.moves().len(), 2, "{fault}");
    assert!(fault.to_string().contains("after `d0 d"), "{fault}");
    // Only playouts get this far. Nine dominoes, with one cell between each two, block 27 cells.
    let fault = Conformance::new(&Ring::new(27, Bug::NoMove)).check().unwrap_err();
    assert!((9..=12).contains(&fault.moves().len()), "{fault}");
}

/// A counter on an endless track. Each move takes it up or down, and reaching 0 wins.
struct Track {
    circling_candidates: bool,
    losing_at: u32,
}

impl Game for Track {
    type Position = (u32, Player);
    type Move = i32;

    fn start(&self) -> (u32, Player) {
        (1 << 20, Player::First)
    }

    fn mover(&self, position: &(u32, Player)) -> Player {
        position.1
    }

    fn ending(&self, &(at, mover): &(u32, Player)) -> Option<Ending> {
        (at == 0).then_some(Ending::win(mover.other()))
    }

    fn moves(&self, _: &(u32, Player), emit: impl FnMut(i32)) {
        [-1, if self.circling_candidates { 0 } else { 1 }].into_iter().for_each(emit);
    }

    fn play(&self, &(at, mover): &(u32, Player), step: i32) -> (u32, Player) {
        (at.strict_add_signed(step), if step == 0 { mover } else { mover.other() })
    }

    fn bounds(&self) -> Option<&impl Bounds<(u32, Player)>> {
        Some(self)
    }

    fn dominance(&self) -> Option<&impl Dominance<(u32, Player), i32>> {
        self.circling_candidates.then_some(self)
    }
}

impl Bounds<(u32, Player)> for Track {
    fn score_range(&self, position: &(u32, Player), _: Score) -> ScoreRange {
        if position.0 == self.losing_at { ScoreRange::exact(-1) } else { ScoreRange::ANY }
    }
}

impl Dominance<(u32, Player), i32> for Track {
    fn candidates(&self, _: &(u32, Player), mut emit: impl FnMut(i32)) -> Option<Score> {
        emit(0);
        None
    }
}

#[test]
fn values_are_tested_in_an_endless_game_from_a_given_start() {
    let game = Track { circling_candidates: false, losing_at: 1 };
    let suite = || Conformance::new(&game).with_playouts(2).with_search_nodes(50);
    assert!(!suite().assert().exhaustive);
    let fault = suite().with_starts([game.start(), (4, Player::First)]).check().unwrap_err();
    assert_eq!(fault.subject(), Subject::Ability(Ability::Bounds));
    assert_eq!((fault.start(), fault.moves().join(" ").as_str()), (1, "-1 -1 -1"));
}

#[test]
fn candidates_that_keep_a_win_but_never_reach_it_are_a_fault() {
    let game = Track { circling_candidates: true, losing_at: 0 };
    let fault = Conformance::new(&game).with_starts([(1, Player::First)]).check().unwrap_err();
    assert!(fault.message().contains("circles"), "{fault}");
}

#[test]
fn a_long_playout_shrinks_to_the_moves_that_matter() {
    let game = Track { circling_candidates: false, losing_at: 1 };
    let suite = Conformance::new(&game).with_starts([(12, Player::First)]).with_search_nodes(6);
    assert_eq!(suite.check().unwrap_err().moves(), ["-1"; 11]);
}

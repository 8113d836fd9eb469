use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use spielbaum_core::process::{OutcomeOf, Process, Step, from_fn};
use spielbaum_core::{Budget, Limit};
use spielbaum_prob::{BigRational, BigUint, Number, Truncated};
use spielbaum_testkit::seeded;
use spielbaum_tree::{ChronicleOf, Error, NodeKind, Tree};

/// A weight, the next state, and the reward of each player.
type Row = (u64, usize, [i64; 2]);

/// For each state, who chooses and the rows of each choice. States past the table are ends.
#[derive(Clone, Debug)]
struct Tabled(Vec<(usize, Vec<Vec<Row>>)>);

impl Process for Tabled {
    type State = usize;
    type Weight = u64;
    type Choice = usize;
    type Label = usize;

    fn start(&self) -> usize {
        0
    }

    fn players(&self) -> usize {
        2
    }

    fn step(&self, &state: &usize, step: &mut Step<usize, u64, usize, usize>) {
        let Some((player, choices)) = self.0.get(state) else { return };
        step.turn(*player);
        for (choice, rows) in choices.iter().enumerate() {
            step.choice(choice);
            for (label, &(weight, next, [ours, theirs])) in rows.iter().enumerate() {
                step.labelled(label, weight, next).reward(ours).reward_to(1, theirs);
            }
        }
    }
}

#[derive(Clone, Debug)]
struct Case {
    process: Tabled,
    depth: Option<usize>,
    least: Option<BigRational>,
}

/// Processes that loop have a depth cut-off, and the others may have one.
fn cases() -> impl Strategy<Value = Case> {
    let rows = vec((1..4_u64, 0..7_usize, [-1..3_i64, 0..2_i64]), 1..4);
    let states = vec((0..2_usize, vec(rows, 1..3)), 0..6);
    let options = (proptest::option::of(0..5_usize), proptest::option::of(1..40_u64));
    (states, any::<bool>(), options).prop_map(|(mut states, loops, (depth, least))| {
        if !loops || depth.is_none() {
            for (state, (_, choices)) in states.iter_mut().enumerate() {
                choices.iter_mut().flatten().for_each(|row| row.1 = state + 1 + row.1 % 3);
            }
        }
        Case { process: Tabled(states), depth, least: least.map(|n| BigRational::ratio(1, n)) }
    })
}

/// The labels, the probability and the reward of player 0.
type Told = (Vec<usize>, BigRational, i64);

impl Case {
    fn open_tree(&self) -> Tree<'_, &Tabled> {
        let tree = self.depth.iter().fold(Tree::new(&self.process), |t, &d| t.with_depth(d));
        self.least.iter().fold(tree, |t, least| t.with_min_probability(least.clone()).unwrap())
    }

    fn tree(&self) -> Tree<'_, &Tabled> {
        self.open_tree().with_policy(|_| Some(0))
    }

    fn is_cut(&self, state: usize, depth: usize, p: &BigRational) -> bool {
        self.least.as_ref().is_some_and(|least| p < least)
            || (self.depth == Some(depth) && state < self.process.0.len())
    }

    /// By plain recursion, with the first choice everywhere.
    fn chronicles(&self, state: usize, so_far: Told) -> Vec<Told> {
        let (labels, p, earned) = &so_far;
        if self.is_cut(state, labels.len(), p) {
            return Vec::new();
        }
        let Some((_, choices)) = self.process.0.get(state) else { return vec![so_far] };
        let total = choices[0].iter().map(|row| row.0).sum();
        let follow = |(label, &(weight, next, [reward, _])): (usize, &Row)| {
            let p = p * BigRational::ratio(weight as i64, total);
            self.chronicles(next, ([&labels[..], &[label]].concat(), p, earned + reward))
        };
        choices[0].iter().enumerate().flat_map(follow).collect()
    }

    /// By plain recursion. A state that is cut off is guessed to be worth its number.
    fn value(&self, state: usize, depth: usize, p: &BigRational) -> BigRational {
        if self.is_cut(state, depth, p) {
            return BigRational::integer(state as i64);
        }
        let Some((player, choices)) = self.process.0.get(state) else { return Number::integer(0) };
        let values = choices.iter().map(|rows| {
            let total = rows.iter().map(|row| row.0).sum();
            let term = |&(weight, next, [ours, theirs]): &Row| {
                let odds = BigRational::ratio(weight as i64, total);
                (self.value(next, depth + 1, &(p * &odds)) + BigRational::integer(ours - theirs))
                    * odds
            };
            rows.iter().map(term).sum::<BigRational>()
        });
        if *player == 0 { values.max() } else { values.min() }.unwrap()
    }
}

fn told(chronicles: impl Iterator<Item = Result<ChronicleOf<Tabled>, Error>>) -> Vec<Told> {
    let tell = |c: ChronicleOf<Tabled>| {
        (c.labels().to_vec(), c.probability().clone(), c.reward().as_f64() as i64)
    };
    chronicles.map(Result::unwrap).map(tell).collect()
}

fn earn(sum: &i64, outcome: &OutcomeOf<'_, Tabled>) -> i64 {
    sum + outcome.rewards()[0]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_view_agrees_with_plain_recursion(case in cases(), wanted in 0..3_i64, k in 0..6_usize) {
        let (tree, budget, one) = (case.tree(), Budget::new(), BigRational::integer(1));
        let all = case.chronicles(0, (Vec::new(), one.clone(), 0));
        let missing = one - all.iter().map(|c| &c.1).sum::<BigRational>();

        let mut listed = tree.chronicles(&budget);
        prop_assert_eq!(&told(&mut listed), &all);
        prop_assert_eq!(listed.cut_off(), &missing);

        let mut found = tree.chronicles_where(0, earn, |&sum| sum == wanted, &budget)?;
        let kept: Vec<_> = all.iter().filter(|c| c.2 == wanted).cloned().collect();
        prop_assert_eq!(told(&mut found), kept);
        prop_assert_eq!(found.cut_off(), &missing);

        let mut expected = BTreeMap::<_, BigUint>::new();
        all.iter().for_each(|c| *expected.entry(c.2).or_default() += 1_u8);
        let counts = tree.count_by(0, earn, &budget)?;
        prop_assert!(counts.iter().eq(&expected));
        prop_assert_eq!(counts.cut_off(), &missing);
        prop_assert_eq!(tree.count(&budget)?.total(), all.len().into());

        let sums = Truncated::new(all.iter().map(|c| (c.2, c.1.clone())), missing.clone())?;
        prop_assert_eq!(tree.rewards(0, &budget)?, sums.map(|&sum| BigRational::integer(sum)));
        prop_assert_eq!(tree.fold(0, earn, &budget)?, sums);

        let mut odds: Vec<_> = all.iter().map(|c| &c.1).collect();
        odds.sort_by(|a, b| b.cmp(a));
        let best = told(tree.likeliest(k, &budget));
        prop_assert!(best.iter().map(|c| &c.1).eq(odds.into_iter().take(k)));
        prop_assert!(best.iter().enumerate().all(|(i, c)| all.contains(c) && !best[..i].contains(c)));

        let explicit = tree.unfold(&budget)?;
        let ends = explicit.nodes().iter().filter(|node| node.kind() == NodeKind::End);
        prop_assert_eq!(ends.count(), all.len());
        prop_assert_eq!(explicit.cut_off(), Some(missing.clone()));
        prop_assert_eq!(tree.expectiminimax(&budget)?.cut_off().clone(), missing);
    }

    #[test]
    fn expectiminimax_agrees_with_plain_recursion(case in cases()) {
        let guess = |&state: &usize| BigRational::integer(state as i64);
        let found = case.open_tree().expectiminimax_with(guess, &Budget::new())?;
        prop_assert_eq!(found.value(), &case.value(0, 0, &BigRational::integer(1)));
        if let Some(&best) = found.best() {
            let forced = case.open_tree().with_policy(move |&state| (state == 0).then_some(best));
            let returns = case.process.0.iter().flat_map(|s| s.1.concat()).any(|row| row.1 == 0);
            let value = forced.expectiminimax_with(guess, &Budget::new())?.value().clone();
            prop_assert!(returns || value == *found.value());
        }
    }
}

/// State 0 leads to a loop through 1, 2 and 3, which ends half of the time unless it is `closed`.
fn looping(closed: bool) -> Tabled {
    let step = |rows: &[Row]| (0, vec![rows.to_vec()]);
    let last = [(1, 1, [1, 0]), (u64::from(!closed), 9, [0; 2])];
    Tabled(vec![
        step(&[(1, 1, [0; 2])]),
        step(&[(1, 2, [0; 2])]),
        step(&[(1, 3, [0; 2])]),
        step(&last),
    ])
}

fn errors(tree: &Tree<'_, Tabled>, budget: &Budget) -> [Option<Error>; 5] {
    [
        tree.chronicles(budget).find_map(Result::err),
        tree.count(budget).err(),
        tree.fold(0, earn, budget).err(),
        tree.unfold(budget).err(),
        tree.expectiminimax(budget).err(),
    ]
}

#[test]
fn an_endless_process_needs_a_cut_off() {
    let (budget, tenth) = (Budget::new(), BigRational::ratio(1, 10));
    let never_rarer = Tree::new(looping(true)).with_min_probability(tenth.clone()).unwrap();
    for tree in [Tree::new(looping(false)), never_rarer] {
        for error in errors(&tree, &budget) {
            assert!(matches!(error, Some(Error::Endless { state, .. }) if "123".contains(&state)));
        }
    }
    let tree = Tree::new(looping(false));
    assert_eq!(told(tree.likeliest(3, &budget))[2].1, BigRational::ratio(1, 8));
    assert_eq!(Tree::new(looping(true)).likeliest(3, &budget).count(), 0);
    let rounds = tree.clone().with_min_probability(tenth).unwrap().fold(0, earn, &budget).unwrap();
    assert_eq!(rounds.to_string(), "{0: 1/2, 1: 1/4, 2: 1/8, cut off: 1/8}");
    assert!(matches!(tree.with_min_probability(Number::integer(0)), Err(Error::CutOff { .. })));
}

#[test]
fn faults_name_their_state() {
    let budget = Budget::new();
    let sure = vec![(1, 5, [0; 2])];
    let open = Tree::new(Tabled(vec![(0, vec![sure.clone(), sure])]));
    let is_choice = |error| matches!(error, Some(Error::Choice { state, .. }) if state == "0");
    assert_eq!(errors(&open, &budget).map(is_choice), [true, true, true, false, false]);
    assert!(matches!(open.rewards(2, &budget), Err(Error::UnknownPlayer { players: 2, .. })));
    let forced = Tree::new(Tabled(vec![(0, vec![vec![(1, 5, [0; 2])]])]));
    assert!(forced.with_policy(|_| Some(7)).count(&budget).is_ok());
    let borrowed = [7];
    let wrong = open.with_policy(|&state| borrowed.get(state).copied()).count(&budget).unwrap_err();
    assert_eq!(wrong.to_string(), "the policy chose 7 in the state 0, which does not offer it");
    for error in errors(&Tree::new(Tabled(vec![(0, vec![vec![]])])), &budget) {
        assert_eq!(error.unwrap().to_string(), "in the state 0, no outcome has a positive weight");
    }
}

#[test]
fn a_budget_stops_every_method() {
    let tree = Tree::new(looping(false)).with_depth(usize::MAX);
    for error in errors(&tree, &Budget::new().with_nodes(100)) {
        assert_eq!(error, Some(Error::Limit(Limit::Nodes)));
    }
    for error in errors(&tree, &Budget::new().with_memory(50_000)) {
        assert!(matches!(error, Some(Error::Limit(Limit::Memory { .. }))));
    }
}

#[test]
fn depth_does_not_overflow_the_stack_and_breadth_is_not_listed() {
    let budget = Budget::new();
    let line = Tree::new(from_fn(0, |&n, step: &mut Step<u32, f64>| {
        if n < 200_000 {
            step.outcome(1.0, n + 1).reward(0.5);
        }
    }));
    assert_eq!(*line.chronicles(&budget).next().unwrap().unwrap().reward(), 100_000.0);
    assert_eq!(*line.expectiminimax(&budget).unwrap().value(), 100_000.0);

    let step = |state: usize| (0, vec![vec![(1, state + 1, [0; 2]), (1, state + 1, [1, 0])]]);
    let tosses = Tree::new(Tabled((0..100).map(step).collect()));
    assert_eq!(tosses.count(&budget).unwrap().total(), BigUint::from(1_u128 << 100));
    assert_eq!(
        tosses.chronicles_where(0, earn, |&heads| heads == 99, &budget).unwrap().count(),
        100
    );
    assert_eq!(tosses.likeliest(3, &budget).count(), 3);
    assert!(matches!(tosses.unfold(&budget), Err(Error::Limit(Limit::Memory { .. }))));
}

#[test]
fn a_picture_shows_choices_and_keeps_text_as_text() {
    let coin = vec![(1, 1, [0; 2]), (1, 2, [0; 2])];
    let tree =
        Tree::new(Tabled(vec![(0, vec![coin.clone(), coin])])).unfold(&Budget::new()).unwrap();
    assert_eq!((tree.cut_off(), tree.nodes()[0].children()), (None, 1..5));
    let dot = tree.to_dot();
    assert_eq!(dot.matches("[shape=point]").count(), 2);
    assert!(
        dot.contains("n0 -> n0c1 [label=\"1\"];") && dot.contains(r#"n0c1 -> n4 [label="1\n1/2"]"#)
    );
    let odd = tree.to_dot_with(|_| "\"]; \\N &lt;".into(), |_| String::new());
    assert!(odd.contains(r#"n0 [label="\"]; \\N &amp;lt;", shape=diamond]"#));
}

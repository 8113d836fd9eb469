//! Random decision processes and duels against the list of all policies.

use std::cmp::Reverse;

use num_rational::BigRational;
use proptest::prelude::*;
use spielbaum_core::process::{self, Process, Step};
use spielbaum_markov::{Error, Exact, Expectation, Float, Mdp, Solution};
use spielbaum_testkit::{TableProcess, decision_processes, dice_games, seeded};

use crate::chains::sets;
use crate::plain::{Plain, among, arrows, policies};
use crate::{assert_encloses, budget, ratio};

/// In each state the best value of any policy in the states where `is_free`.
fn best<V: Ord + Clone>(
    table: &TableProcess,
    is_free: impl Fn(usize) -> bool,
    greatest: bool,
    values: impl Fn(&[usize]) -> Vec<V>,
) -> Vec<V> {
    let pick = |(a, b): (V, V)| if greatest { a.max(b) } else { a.min(b) };
    let all = policies(table, is_free).into_iter().map(|policy| values(&policy));
    all.reduce(|a, b| a.into_iter().zip(b).map(pick).collect()).unwrap()
}

/// What `leader` can guarantee with a policy, whatever the other replies. Player 0 maximises.
fn guaranteed<V: Ord + Clone>(
    table: &TableProcess,
    leader: usize,
    values: impl Fn(&Plain) -> Vec<V>,
) -> Vec<V> {
    best(
        table,
        |state| table.turn(state) == leader,
        leader == 0,
        |own| against(table, leader, own, &values),
    )
}

fn against<V: Ord + Clone>(
    table: &TableProcess,
    leader: usize,
    own: &[usize],
    values: impl Fn(&Plain) -> Vec<V>,
) -> Vec<V> {
    best(
        table,
        |state| table.turn(state) != leader,
        leader != 0,
        |reply| {
            values(&Plain::under(
                table,
                |s| if table.turn(s) == leader { own[s] } else { reply[s] },
            ))
        },
    )
}

fn policy<V>(table: &TableProcess, solution: &Solution<'_, usize, V, usize>) -> Vec<usize> {
    (0..table.state_count()).map(|s| solution.choice(&s).ok().flatten().map_or(0, |&c| c)).collect()
}

/// The value of making a choice once, if all that follows has one.
fn once(
    table: &TableProcess,
    (state, choice): (usize, usize),
    value: impl Fn(usize, i64) -> Option<BigRational>,
) -> Option<BigRational> {
    arrows(table, state, choice)
        .into_iter()
        .map(|(next, p, reward)| Some(p * value(next, reward)?))
        .sum()
}

/// Orders totals with the infinite one last.
type Cost = (bool, Option<BigRational>);

fn costs(totals: Vec<Option<BigRational>>) -> Vec<Cost> {
    totals.into_iter().map(|total| (total.is_none(), total)).collect()
}

/// The table behind a path so long that float mode does not fall back on fractions.
fn padded(table: &TableProcess) -> Mdp<usize, usize> {
    let process =
        process::from_fn(2_100, |&state: &usize, step: &mut Step<usize, u64, usize>| match state {
            ..100 => table.step(&state, step),
            _ => _ = step.outcome(1, if state > 100 { state - 1 } else { 0 }),
        });
    Mdp::explore(&process.with_players(table.players()), &budget()).unwrap()
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn least_and_greatest_probabilities(
        table in decision_processes(6, 2, 0..=0), target in sets(), avoided in sets(), greatest: bool,
    ) {
        let (target, avoided) = (among(target), among(avoided));
        let values = |policy: &[usize]| Plain::under(&table, |s| policy[s]).reach(target, avoided);
        let expected = best(&table, |_| true, greatest, values);
        let mdp = padded(&table);
        let objective = if greatest { mdp.maximize() } else { mdp.minimize() };
        let question = objective.reach(|&state| target(state)).avoiding(|&state| avoided(state));
        let (exact, floats) = (question.solve(Exact, &budget())?, question.solve(Float, &budget())?);
        let attained = [values(&policy(&table, &exact)), values(&policy(&table, &floats))];
        for state in mdp.states().iter().filter(|&&state| state < 100) {
            assert_eq!([&exact.value(state)?, &attained[0][*state]], [&expected[*state]; 2]);
            assert_encloses(&floats.value(state)?, &expected[*state]);
            assert_encloses(&floats.value(state)?, &attained[1][*state]);
            let is_tied = |&choice: &&usize| {
                let value = once(&table, (*state, *choice), |next, _| Some(expected[next].clone()));
                !target(*state) && !avoided(*state) && value.as_ref() == Some(&expected[*state])
            };
            let ties: Vec<_> = mdp.choices(state)?.into_iter().filter(is_tied).collect();
            assert_eq!(exact.ties(state)?, ties);
            assert!(ties.iter().all(|tie| floats.ties(state).unwrap().contains(tie)));
        }
        let chain = exact.chain(&budget())?;
        assert_eq!(chain.reach(|&state| target(state)).probability(Exact, &budget())?, expected[0]);
    }

    #[test]
    fn least_and_greatest_rewards(
        table in prop_oneof![decision_processes(6, 2, 0..=5), decision_processes(4, 3, -3..=5)],
        target: u8, greatest: bool,
    ) {
        let target = among(target & !1);
        let values = |policy: &[usize]| costs(Plain::under(&table, |s| policy[s]).reward(target));
        let expected = best(&table, |_| true, greatest, values);
        let mdp = padded(&table);
        let objective = if greatest { mdp.maximize() } else { mdp.minimize() };
        let question = objective.reward().until(|&state| target(state));
        let states = || mdp.states().iter().filter(|&&state| state < 100);
        let once = |state, choice| {
            once(&table, (state, choice), |next, reward| Some(expected[next].1.clone()? + ratio(reward, 1)))
        };
        // If a choice beats all policies that arrive, a cycle pays off each time round.
        let is_unbounded = !greatest && states().filter(|&&state| !target(state)).any(|&state| {
            let mut values = (0..table.choices(state).len()).filter_map(|choice| once(state, choice));
            values.any(|value| Some(value) < expected[state].1)
        });
        if is_unbounded {
            assert!(matches!(question.solve(Exact, &budget()), Err(Error::Unbounded { .. })));
            assert!(question.solve(Float, &budget()).is_err());
            return Ok(());
        }
        let (exact, floats) = (question.solve(Exact, &budget())?, question.solve(Float, &budget()));
        let attained = values(&policy(&table, &exact));
        for state in states() {
            assert_eq!([&exact.value(state)?.finite(), &attained[*state].1], [&expected[*state].1; 2]);
            let is_tied = |&choice: &&usize| !target(*state) && once(*state, *choice) == expected[*state].1;
            assert_eq!(exact.ties(state)?, mdp.choices(state)?.into_iter().filter(is_tied).collect::<Vec<_>>());
        }
        // Floats cannot tell whether gains and losses along a cycle cancel.
        let has_losses = states().flat_map(|&s| table.choices(s)).flatten().any(|step| step.reward < 0);
        if has_losses && matches!(floats, Err(Error::Imprecise { .. })) {
            return Ok(());
        }
        let floats = floats?;
        let attained = values(&policy(&table, &floats));
        for state in states() {
            let bounds = floats.value(state)?.finite();
            for value in [&expected[*state].1, &attained[*state].1] {
                assert_eq!(bounds.is_some(), value.is_some());
                bounds.iter().zip(value).for_each(|(bounds, value)| assert_encloses(bounds, value));
            }
        }
    }

    #[test]
    fn the_greatest_reward_of_policies_that_arrive(table in decision_processes(5, 2, -5..=0), target: u8) {
        let target = among(target & !1);
        let expected = best(&table, |_| true, true, |policy| Plain::under(&table, |s| policy[s]).reward(target));
        let mdp = Mdp::explore(&table, &budget())?;
        let question = mdp.maximize().reward().until(|&state| target(state)).arriving();
        assert_eq!(question.mean(Exact, &budget())?.finite(), expected[0]);
    }

    #[test]
    fn discounted_duels(table in dice_games(5, 2, -4..=4)) {
        let expected = guaranteed(&table, 0, |plain| plain.discounted(&ratio(9, 10)));
        let mdp = Mdp::explore(&table, &budget())?;
        let question = mdp.duel(0)?.reward().discounted(9, 10)?;
        let (exact, floats) = (question.solve(Exact, &budget())?, question.solve(Float, &budget())?);
        let chosen = policy(&table, &exact);
        let attained = Plain::under(&table, |state| chosen[state]).discounted(&ratio(9, 10));
        for (state, value) in exact.iter() {
            assert_eq!([&value, &attained[*state]], [&expected[*state]; 2]);
            assert_encloses(&floats.value(state)?, &value);
        }
        assert_eq!(mdp.duel(1)?.reward().discounted(9, 10)?.mean(Exact, &budget())?, -&expected[0]);
    }

    #[test]
    fn finite_horizons(table in decision_processes(6, 3, -4..=4), steps in 0..5_u64, greatest: bool) {
        let induct = |later: Vec<BigRational>, _| {
            let value = |state: usize| {
                let value = |choice| once(&table, (state, choice), |next, r| Some(&later[next] + ratio(r, 1)));
                let all = (0..table.choices(state).len()).filter_map(value);
                if greatest { all.max() } else { all.min() }.unwrap_or_default()
            };
            (0..table.state_count()).map(value).collect()
        };
        let expected = &(0..steps).fold(vec![ratio(0, 1); table.state_count()], induct)[0];
        let mdp = Mdp::explore(&table, &budget())?;
        let question = if greatest { mdp.maximize() } else { mdp.minimize() }.reward().within(steps);
        assert_eq!(question.value(Exact, &budget())?, *expected);
        assert_encloses(&question.value(Float, &budget())?, expected);
        let timed = mdp.unroll(steps, &budget())?;
        let objective = if greatest { timed.maximize() } else { timed.minimize() };
        let played = objective.reward().solve(Exact, &budget())?.chain(&budget())?;
        assert_eq!(played.reward().mean(Exact, &budget())?, Expectation::Finite(expected.clone()));
    }

    #[test]
    fn duels_for_a_target(table in dice_games(6, 2, 0..=0), target in sets()) {
        let target = among(target);
        let values = |plain: &Plain| plain.reach(target, |_| false);
        let (expected, mdp) = (guaranteed(&table, 0, values), padded(&table));
        let question = mdp.duel(0)?.reach(|&state| target(state));
        let (exact, floats) = (question.solve(Exact, &budget())?, question.solve(Float, &budget())?);
        let secured = [0, 1].map(|leader| against(&table, leader, &policy(&table, &exact), values));
        for state in mdp.states().iter().filter(|&&state| state < 100) {
            let found = [&exact.value(state)?, &secured[0][*state], &secured[1][*state]];
            assert_eq!(found, [&expected[*state]; 3]);
            assert_encloses(&floats.value(state)?, &expected[*state]);
        }
    }

    /// A duel has a value where each player can secure it even if endless play is the worst result.
    #[test]
    fn duels_for_points(table in dice_games(5, 2, -3..=3), target: u8) {
        let target = among(target & !1);
        let gains = |plain: &Plain| plain.reward(target);
        let losses = |plain: &Plain| gains(plain).into_iter().map(|total| Reverse(total.map(Reverse))).collect();
        let (least, most) = (guaranteed(&table, 0, gains), guaranteed(&table, 1, losses));
        let mdp = Mdp::explore(&table, &budget())?;
        let has_value = |&state: &usize| least[state].is_some() && most[state].0 == least[state].clone().map(Reverse);
        let question = mdp.duel(0)?.reward().until(|&state| target(state));
        if !mdp.states().iter().all(has_value) {
            assert!(matches!(question.solve(Exact, &budget()), Err(Error::Endless { .. })));
            return Ok(());
        }
        let (exact, floats) = (question.solve(Exact, &budget())?, question.solve(Float, &budget())?);
        let chosen = policy(&table, &exact);
        let secured = (against(&table, 0, &chosen, gains), against(&table, 1, &chosen, losses));
        for (&state, value) in exact.iter() {
            assert_eq!([&value.finite(), &secured.0[state]], [&least[state]; 2]);
            assert_eq!(secured.1[state], most[state]);
            assert_encloses(&floats.value(&state)?.finite().unwrap(), least[state].as_ref().unwrap());
        }
    }
}

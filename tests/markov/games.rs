//! Games with dice, policies and simulation.

use spielbaum_core::process::{self, Process, Step};
use spielbaum_markov::{Chain, Cutoff, Error, Exact, Float, Mdp};
use spielbaum_prob::{Number, Tally};

use crate::{assert_encloses, budget, ratio};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Table {
    banked: [u8; 3],
    stake: u8,
    seat: u8,
    is_won: bool,
}

/// Pig. The choice is whether to roll, and a turn earns its player 1.
fn pig(goal: u8, players: u8) -> impl Process<State = Table, Choice = bool> {
    let rules = move |table: &Table, step: &mut Step<Table, u64, bool>| {
        if table.is_won {
            return;
        }
        let seat = usize::from(table.seat);
        let mut passed = Table { stake: 0, seat: (table.seat + 1) % players, ..*table };
        step.turn(seat);
        step.choice(true).outcome(1, passed).reward_to(seat, 1);
        for stake in table.stake + 2..=table.stake + 6 {
            if table.banked[seat] + stake < goal {
                step.outcome(1, Table { stake, ..*table });
            } else {
                step.outcome(1, Table { seat: table.seat, is_won: true, ..Table::default() })
                    .reward_to(seat, 1);
            }
        }
        passed.banked[seat] += table.stake;
        step.choice(false).outcome(1, passed).reward_to(seat, 1);
    };
    process::from_fn(Table::default(), rules).with_players(players.into())
}

fn starter_won(table: &Table) -> bool {
    table.is_won && table.seat == 0
}

#[test]
fn the_starter_of_pig_to_100_wins_53_percent() -> Result<(), Error> {
    let game = Mdp::explore(&pig(100, 2), &budget())?;
    let bounds = game.duel(0)?.reach(starter_won).probability(Float, &budget())?;
    assert_eq!(format!("{:.7} {:.7}", bounds.lower(), bounds.upper()), "0.5305927 0.5305927");
    Ok(())
}

#[test]
fn best_play_in_a_short_game_of_pig_attains_its_exact_value() -> Result<(), Error> {
    let game = Mdp::explore(&pig(10, 2), &budget())?;
    let question = game.duel(0)?.reach(starter_won);
    let best = question.solve(Exact, &budget())?;
    let value = best.value(game.start())?;
    assert_encloses(&question.probability(Float, &budget())?, &value);
    let played = game.chain(|table| best.choice(table).unwrap() != Some(&false), &budget())?;
    assert_eq!(played.absorption_by(|table| table.seat, Exact, &budget())?.probability(&0), value);
    Ok(())
}

#[test]
fn solitaire_pig_takes_twelve_and_a_half_turns() -> Result<(), Error> {
    let game = Mdp::explore(&pig(100, 1), &budget())?;
    let turns = game.minimize().reward().mean(Exact, &budget())?.finite().unwrap();
    assert!((turns.as_f64() - 12.545_232_351_955_4).abs() < 1e-12);
    Ok(())
}

#[test]
fn three_seats_with_fixed_policies_agree_with_simulation() -> Result<(), Error> {
    let chain =
        Chain::explore_with(&pig(12, 3), |table| table.stake < 4 + 3 * table.seat, &budget())?;
    let winner = chain.absorption_by(|table| table.seat, Float, &budget())?.into_dist().unwrap();
    let mut winners = Tally::new();
    (0..20_000).for_each(|seed| winners.add(chain.walk(seed).last().unwrap().seat));
    assert!(winners.goodness_of_fit(&winner).p_value() > 1e-3);

    let turns = chain.sum(|from, to| (to.seat != from.seat || to.is_won).into());
    let lengths = turns.distribution(Cutoff::default(), Float, &budget())?;
    assert!(0.0 < *lengths.cut_off() && *lengths.cut_off() <= 1.01e-12);
    let lengths = lengths.given_finished().unwrap();
    assert!(
        (lengths.mean() - turns.mean(Float, &budget())?.finite().unwrap().midpoint()).abs() < 1e-8
    );
    let played = turns.simulate(20_000, 7, &budget())?;
    assert!(played.goodness_of_fit(&lengths).p_value() > 1e-3);
    assert_eq!(played, turns.simulate(20_000, 7, &budget())?);
    assert_ne!(played, turns.simulate(20_000, 8, &budget())?);
    Ok(())
}

#[test]
fn players_may_choose_at_random() -> Result<(), Error> {
    // Any roll but a one wins, and two turns in three begin with a roll.
    let (game, weight) = (pig(2, 2), |_: &Table, &rolls: &bool| if rolls { 2 } else { 1 });
    let explored = Mdp::explore(&game, &budget())?.mixed_chain(weight, &budget())?;
    for chain in [Chain::explore_mixed(&game, weight, &budget())?, explored] {
        assert_eq!(chain.reach(starter_won).probability(Exact, &budget())?, ratio(9, 13));
        assert_eq!(chain.reach(starter_won).within(3).value(Exact, &budget())?, ratio(485, 729));
        assert_eq!(chain.reward_of(1).mean(Exact, &budget())?.finite(), Some(ratio(36, 65)));
    }
    Ok(())
}

#[test]
fn a_question_that_does_not_fit_the_game_is_refused() -> Result<(), Error> {
    let game = Mdp::explore(&pig(4, 3), &budget())?;
    assert!(matches!(Chain::explore(&pig(4, 3), &budget()), Err(Error::Choice { .. })));
    assert!(matches!(game.mixed_chain(|_, _| 0, &budget()), Err(Error::Policy { .. })));
    assert!(matches!(game.duel(0), Err(Error::NotTwoPlayers { players: 3, .. })));
    assert!(matches!(
        game.minimize().reward_of(3).mean(Exact, &budget()),
        Err(Error::UnknownPlayer { .. })
    ));
    assert!(matches!(game.minimize().steps().discounted(1, 1), Err(Error::Argument(_))));
    assert!(matches!(
        game.choices(&Table { stake: 1, ..Table::default() }),
        Err(Error::UnknownState { .. })
    ));
    Ok(())
}

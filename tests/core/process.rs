//! Steps, their weights and their faults.

use num_rational::BigRational;
use spielbaum_prob::Dist;

use spielbaum_core::process::{Step, StepError, Weight, from_fn};

fn load<W: Weight>(write: impl Fn(&mut Step<u8, W, char>)) -> Result<Step<u8, W, char>, StepError> {
    let mut step = Step::new();
    step.load(&from_fn(0, |_, step| write(step)).with_players(2), &0)?;
    Ok(step)
}

fn weights<W: Weight>(weights: &[W]) -> Result<usize, StepError> {
    load(|step| weights.iter().for_each(|weight| _ = step.outcome(weight.clone(), 1)))
        .map(|step| step.choice_at(0).outcomes().len())
}

#[test]
fn an_outcome_of_weight_zero_is_left_out_with_its_reward() {
    let step = load::<u64>(|step| {
        step.outcome(2, 1).reward_to(1, 5);
        step.outcome(0, 2).reward(7);
        step.outcome(1, 3);
    })
    .unwrap();
    let outcomes = step.choice_at(0).outcomes();
    let read: Vec<_> = outcomes.map(|outcome| (*outcome.next(), outcome.rewards())).collect();
    assert_eq!(read, [(1, &[0, 5][..]), (3, &[0, 0])]);
    assert_eq!(step.chooser(), None);
    let mut rng = spielbaum_prob::Rng::new(0);
    let firsts = (0..3_000).filter(|_| *step.choice_at(0).sample(&mut rng).next() == 1).count();
    assert!(firsts.abs_diff(2_000) < 100);
}

#[test]
fn faulty_weights_are_named() {
    let third = BigRational::new(1.into(), 3.into());
    assert_eq!(weights(&[0.1; 10]), Ok(10));
    assert_eq!(weights(&[0.5, 0.25]), Err(StepError::Total("0.75".into())));
    assert_eq!(weights(&[1.5, -0.5]), Err(StepError::Probability("-0.5".into())));
    assert_eq!(weights(&[f64::NAN]), Err(StepError::Probability("NaN".into())));
    assert_eq!(weights(&[third.clone(), third]), Err(StepError::Total("2/3".into())));
    assert_eq!(weights(&[u64::MAX, 1]), Err(StepError::Overflow));
    assert_eq!(weights(&[0]), Err(StepError::NoOutcome));
}

#[test]
fn faulty_choices_and_rewards_are_named() {
    let is_stranger =
        |fault| matches!(fault, Some(StepError::Player { player: 2, players: 2, .. }));
    assert!(is_stranger(load::<u64>(|step| step.turn(2)).err()));
    assert!(is_stranger(load::<u64>(|step| _ = step.outcome(1, 1).rewards(0..)).err()));
    assert!(is_stranger(load::<u64>(|step| _ = step.outcome(1, 1).reward_to(2, 1)).err()));
    assert_eq!(load::<u64>(|step| _ = step.choice('a')).err(), Some(StepError::NoOutcome));
    let endless = load(|step| _ = step.outcome(1.0, 1).reward(f64::INFINITY));
    assert_eq!(endless.err(), Some(StepError::Reward("inf".into())));
    let late = load::<u64>(|step| {
        step.outcome(1, 1);
        step.choice('a').outcome(1, 1);
    });
    assert_eq!(late.err(), Some(StepError::OutcomeBeforeChoice));
}

#[test]
fn a_name_comes_twice_only_for_the_same_choice() {
    for others in [0, 300] {
        let twice = |next, reward| {
            load::<u64>(|step| {
                step.choice('a').outcome(1, 1);
                ('b'..).take(others).for_each(|name| _ = step.choice(name).outcome(1, 2));
                step.choice('a').outcome(1, next).reward(reward);
            })
        };
        let repeated = Some(StepError::RepeatedChoice("'a'".into()));
        assert_eq!(twice(1, 0).err(), None);
        assert_eq!([twice(2, 0).err(), twice(1, 5).err()], [repeated.clone(), repeated]);
    }
}

#[test]
fn a_draw_has_the_probabilities_of_its_distribution() {
    fn drawn<W: Weight>(dist: &Dist<u8, W::Number>) -> Dist<u8, W::Number> {
        let step = load::<W>(|step| step.choice('a').draw(dist, |&pips| pips)).unwrap();
        let outcomes = step.choice_at(0).outcomes();
        Dist::from_probabilities(outcomes.map(|o| (*o.next(), o.probability()))).unwrap()
    }
    let dice = Dist::<u8>::die(6).unwrap().keep_highest(4, 3).unwrap();
    assert_eq!([drawn::<u64>(&dice), drawn::<BigRational>(&dice)], [dice.clone(), dice.clone()]);
    assert!(drawn::<f64>(&dice.to_f64()).total_variation(&dice.to_f64()) < 1e-15);

    let many = Dist::<u8>::die(6).unwrap().sum_of(30).unwrap();
    assert_eq!(load::<u64>(|step| step.draw(&many, |_| 1)).err(), Some(StepError::Overflow));
    let beside = load::<u64>(|step| {
        step.draw(&dice, |&pips| pips);
        step.outcome(1, 0);
    });
    assert_eq!(beside.err(), Some(StepError::BesideDraw));
}

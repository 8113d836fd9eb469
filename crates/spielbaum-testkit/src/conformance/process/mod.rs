//! Testing a process against the contract of [`Process`].

mod abilities;
mod pattern;

use std::fmt;

use foldhash::HashMap;
use petgraph::graph::DiGraph;
use spielbaum_core::process::{ChoiceRef, Process, Step, StepOf, Turns, Weight};
use spielbaum_prob::Rng;

use super::fault::{Fault, Report, Subject};
use super::finding::{Check, Flaw, caught};
use super::selection::seed_of;
use abilities::Abilities;

/// Runs the [`ProcessConformance`] suite with its defaults.
///
/// # Panics
/// The process has a [`Fault`], which the message describes.
#[track_caller]
pub fn assert_process_conforms(process: &impl Process) -> Report {
    ProcessConformance::new(process).assert()
}

/// Tests that a process keeps the contract of [`Process`].
///
/// The suite looks at the states nearest to the start, and at those of random runs in which every
/// outcome is as likely as any other, so that rare ones are met too. A panic in the process counts
/// as a fault. Runs repeat exactly. In each state it tests that
///
/// - the step is sound: probabilities, rewards, players and the names of choices;
/// - with several players, a choice says [whose turn](Step::turn) it is;
/// - the step is the same every time, and the same for all states that are equal;
/// - equal states hash alike;
/// - the tier never falls, or with an index moves only to one of the next tiers;
/// - no turn has a cycle, and each is the pattern's if the turn repeats;
/// - the images of a state have the same turn, with the seats swapped where `seat_of` says so;
/// - the state's slot holds it, and so do its bytes and its text, which are also read with an error.
///
/// Some slots of each tier are tested too, since a solver values them whether or not play gets there.
///
/// ```
/// use spielbaum_core::process::{self, Step};
/// use spielbaum_testkit::ProcessConformance;
///
/// // The players take matches in turn, but the process never says whose turn it is.
/// let matches = process::from_fn((5, 0), |&(left, seat), step: &mut Step<_, u64, u8>| {
///     for taken in 1..=u8::min(left, 2) {
///         step.choice(taken).outcome(1, (left - taken, 1 - seat));
///     }
/// });
/// let fault = ProcessConformance::new(&matches.with_players(2)).check().unwrap_err();
/// assert!(fault.message().contains("`turn`"));
/// ```
pub struct ProcessConformance<'p, P: Process> {
    process: &'p P,
    states: usize,
    playouts: usize,
    max_steps: usize,
    seed: u64,
}

impl<'p, P: Process> ProcessConformance<'p, P> {
    /// A suite of the 5,000 nearest states, and 32 runs of at most 400 steps.
    pub fn new(process: &'p P) -> Self {
        Self { process, states: 5000, playouts: 32, max_steps: 400, seed: 0 }
    }

    /// Sets how many of the nearest states are tested. A process with no more than these is tested
    /// exhaustively.
    #[must_use]
    pub fn with_states(self, states: usize) -> Self {
        Self { states, ..self }
    }

    /// Sets the number of random runs.
    #[must_use]
    pub fn with_playouts(self, playouts: usize) -> Self {
        Self { playouts, ..self }
    }

    /// Cuts a run off after this many steps.
    #[must_use]
    pub fn with_max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Draws other runs.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the suite. It asks for some twenty steps for each state.
    ///
    /// # Errors
    /// The first fault. Its [`moves`](Fault::moves) are the states on the way to it.
    pub fn check(&self) -> Result<Report, Fault> {
        let start = self.process.start();
        let abilities = Abilities::new(self.process).map_err(|Flaw { subject, message }| {
            Fault { subject, message, start: 0, moves: Vec::new(), picture: format!("{start:?}") }
        })?;
        let first = is_between(self.process, &start).then_some(0);
        let mut walk = Walk {
            abilities,
            inside: Vec::new(),
            process: self.process,
            numbers: HashMap::from_iter([(start.clone(), 0)]),
            states: vec![Visit { state: start, parent: 0, first, is_twinned: false }],
            steps: [Step::new(), Step::new()],
            tested: 0,
        };
        let (mut next, mut exhaustive) = (0, true);
        while next < walk.states.len() {
            for state in walk.successors(next)? {
                if walk.states.len() < self.states || walk.numbers.contains_key(&state) {
                    walk.reach(state, next)?;
                } else {
                    exhaustive = false;
                }
            }
            next += 1;
        }
        let mut rng = Rng::new(self.seed);
        for _ in 0..if exhaustive { 0 } else { self.playouts } {
            let mut at = 0;
            for _ in 0..=self.max_steps {
                let mut successors = walk.successors(at)?;
                if successors.is_empty() {
                    break;
                }
                let place = (rng.unit() * successors.len() as f64) as usize;
                at = walk.reach(successors.swap_remove(place), at)?;
            }
        }
        walk.no_cycle_inside()?;
        Ok(Report { positions: walk.tested, values: 0, exhaustive })
    }

    /// Runs the suite in a test.
    ///
    /// # Panics
    /// The process has a [`Fault`], which the message describes.
    #[track_caller]
    pub fn assert(&self) -> Report {
        match self.check() {
            Ok(report) => report,
            Err(fault) => panic!("{fault}"),
        }
    }
}

impl<P: Process> fmt::Debug for ProcessConformance<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProcessConformance")
            .field("states", &self.states)
            .field("playouts", &self.playouts)
            .field("max_steps", &self.max_steps)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

struct Visit<S> {
    state: S,
    /// The number of the state that it was first reached from.
    parent: usize,
    /// The number of the state that began its turn on that way, unless the start lies inside the turn.
    first: Option<usize>,
    /// Whether it was compared with an equal state that was reached on another way.
    is_twinned: bool,
}

/// The states that were met, numbered from the start.
struct Walk<'p, P: Process> {
    process: &'p P,
    numbers: HashMap<P::State, usize>,
    states: Vec<Visit<P::State>>,
    steps: [StepOf<P>; 2],
    tested: u64,
    abilities: Abilities<'p, P>,
    /// The steps that lead to a state inside a turn.
    inside: Vec<(u32, u32)>,
}

impl<P: Process> Walk<'_, P> {
    /// Tests a state, and gives the state after each of its outcomes.
    fn successors(&mut self, number: usize) -> Result<Vec<P::State>, Fault> {
        self.tested += 1;
        let (process, state, steps) = (self.process, &self.states[number].state, &mut self.steps);
        let successors = caught(&mut || {
            process.heap_size(state);
            require!(
                load_alike(process, steps, [state, state])?,
                "the step differs from one time to the next"
            );
            let [first, again] = steps.each_ref().map(successors::<P>);
            let hash_alike = first.iter().map(seed_of).eq(again.iter().map(seed_of));
            require!(hash_alike, "equal states that follow this one hash differently");
            whose_turn(process, &steps[0])?;
            Ok(first)
        });
        let successors = successors.map_err(|message| self.fault(number, message))?;
        let first = self.states[number].first.map(|first| &self.states[first].state);
        let checked = self.abilities.check(first, &self.states[number].state, &self.steps[0]);
        checked.map_err(|Flaw { subject, message }| Fault {
            subject,
            ..self.fault(number, message)
        })?;
        Ok(successors)
    }

    fn no_cycle_inside(&self) -> Result<(), Fault> {
        let has_ended = |number: u32| {
            let state = &self.states[number as usize].state;
            step_of(self.process, state).is_ok_and(|step| step.successors().all(|s| s == state))
        };
        let steps = self.inside.iter().filter(|&&(from, to)| from != to || !has_ended(from));
        petgraph::algo::toposort(&DiGraph::<(), ()>::from_edges(steps), None).map(drop).map_err(
            |cycle| {
                let message =
                    "play can return to this state, so it must be between turns".to_owned();
                Fault { subject: Subject::Turns, ..self.fault(cycle.node_id().index(), message) }
            },
        )
    }

    /// The number of a state that follows the one numbered `parent`.
    fn reach(&mut self, state: P::State, parent: usize) -> Result<usize, Fault> {
        let number = self.numbers.get(&state).copied().unwrap_or(self.states.len());
        let is_first = caught(&mut || Ok(is_between(self.process, &state))) != Ok(false);
        self.inside.extend((!is_first).then_some((parent as u32, number as u32)));
        if number == self.states.len() {
            let first = if is_first { Some(number) } else { self.states[parent].first };
            self.numbers.insert(state.clone(), number);
            self.states.push(Visit { state, parent, first, is_twinned: false });
            return Ok(number);
        }
        let known = &mut self.states[number];
        if known.parent != parent && !std::mem::replace(&mut known.is_twinned, true) {
            // A fault of the step itself is reported when the state has its turn.
            let pair = [&known.state, &state];
            if caught(&mut || load_alike(self.process, &mut self.steps, pair)) == Ok(false) {
                let message = format!("this state equals {state:?}, and yet their steps differ");
                return Err(self.fault(number, message));
            }
        }
        Ok(number)
    }

    fn fault(&self, number: usize, message: String) -> Fault {
        let write = |number: usize| format!("{:?}", self.states[number].state);
        let back = std::iter::successors(Some(number), |&number| Some(self.states[number].parent));
        let mut moves = Vec::from_iter(back.take_while(|&number| number > 0).map(write));
        moves.reverse();
        Fault { subject: Subject::Rules, message, start: 0, moves, picture: write(number) }
    }
}

fn successors<P: Process>(step: &StepOf<P>) -> Vec<P::State> {
    step.successors().cloned().collect()
}

fn is_between<P: Process>(process: &P, state: &P::State) -> bool {
    process.turns().is_none_or(|turns| turns.is_between(state))
}

fn step_of<P: Process>(process: &P, state: &P::State) -> Result<StepOf<P>, String> {
    let mut step = Step::new();
    step.load(process, state).map_err(|error| format!("in state {state:?}: {error}"))?;
    Ok(step)
}

/// Loads the steps of two states, and says whether they are the same.
fn load_alike<P: Process>(
    process: &P,
    steps: &mut [StepOf<P>; 2],
    states: [&P::State; 2],
) -> Result<bool, String> {
    fn outcomes<'a, S, W: Weight, C, L>(
        choice: ChoiceRef<'a, S, W, C, L>,
    ) -> impl Iterator<Item = (&'a S, &'a W, &'a [W::Reward])> {
        choice.outcomes().map(|outcome| (outcome.next(), outcome.weight(), outcome.rewards()))
    }
    for (step, state) in steps.iter_mut().zip(states) {
        step.load(process, state).map_err(|error| error.to_string())?;
    }
    let [a, b] = &*steps;
    let mut pairs = a.choices().zip(b.choices());
    Ok((a.chooser(), a.choices().len()) == (b.chooser(), b.choices().len())
        && pairs.all(|(a, b)| a.name() == b.name() && outcomes(a).eq(outcomes(b))))
}

fn whose_turn<P: Process>(process: &P, step: &StepOf<P>) -> Check {
    let players = process.players();
    require!(
        players == 1 || step.choices().len() < 2 || step.stated_turn().is_some(),
        "there are {players} players, and no call of `turn` says who chooses, so player 0 would"
    );
    Ok(())
}

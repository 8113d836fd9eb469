//! The `odds` command.

use clap::ValueEnum;
use num_rational::BigRational;
use serde_json::json;
use spielbaum::any::AnyGame;
use spielbaum::solve::odds::Play;
use spielbaum::{Outcome, Player, Precision};

use super::choice::Side;
use super::words;
use crate::frame::{Context, Export, Failure, Figure, Histogram, Table, number};

#[derive(Debug, clap::Args)]
#[command(after_help = "Every position of the game is held in memory, so this is for small games.")]
pub(crate) struct Odds {
    /// The chance that the other side plays a random move, such as 0.1 or 1/10
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = number::probability)]
    blunder: BigRational,
    /// The side that never blunders
    #[arg(long, value_name = "SIDE", default_value = "first")]
    perfect: Side,
    /// How that side chooses its moves
    #[arg(long, value_name = "STYLE", default_value = "perfect")]
    play: Style,
    /// Begin at this position [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// Count a move as good only if it keeps the score, and give the distribution of scores too
    #[arg(long)]
    score: bool,
    #[command(flatten)]
    export: Export,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Style {
    /// At random among the moves that keep the value
    Perfect,
    /// To win most often, among the moves that keep the value
    Safe,
    /// To win most often, even at a risk
    Best,
}

impl Odds {
    pub(super) fn run(self, game: &AnyGame, cx: &Context) -> Result<(), Failure> {
        let position = words::position(game, self.position.as_deref(), cx)?;
        let (play, style) = match self.play {
            Style::Perfect => {
                (Play::Perfect, "picks at random among the moves that keep the value")
            }
            Style::Safe => (Play::Safe, "keeps the value, and plays to win most often"),
            Style::Best => (Play::Best, "plays to win most often, even at a risk"),
        };
        let perfect = Player::from(self.perfect);
        let precision = if self.score { Precision::Score } else { Precision::Outcome };
        let matchup = game.matchup(perfect, self.blunder.clone())?;
        let odds =
            matchup.with_play(play).with_precision(precision).solve(&position, &cx.budget())?;
        let (outcomes, scores, endless) = (odds.outcomes(), odds.scores(), odds.endless());
        let moves = odds.moves(&position);

        let win = outcomes.probability(&Outcome::Win);
        let outcomes = Histogram::new("outcome", outcomes.iter());
        let scores = self.score.then(|| Histogram::new("score", scores.iter()));
        let title = format!("The {perfect} player in {}", words::title(game));
        self.export.save(cx, &title, scores.as_ref().unwrap_or(&outcomes));
        let mut json = json!({
            "game": game.name(),
            "perfect": perfect,
            "play": play,
            "blunder": self.blunder.json(),
            "outcomes": outcomes.json(),
            "win": win.json(),
            "endless": endless.json(),
            "moves": moves,
        });
        if let Some(scores) = &scores {
            json["scores"] = scores.json();
        }
        cx.answer(json, || {
            let blunders = format!("plays a random move with chance {}", self.blunder.chance());
            let mut facts = vec![
                ("game".to_owned(), words::title(game)),
                (format!("{perfect} player"), style.to_owned()),
                (format!("{} player", perfect.other()), blunders),
                (format!("{perfect} wins"), win.chance()),
            ];
            facts.extend((endless.float() > 0.0).then(|| ("endless".to_owned(), endless.chance())));
            facts.extend(
                (!moves.is_empty()).then(|| ("plays here".to_owned(), words::some_of(&moves))),
            );
            let scores = scores.map(|scores| format!("\n{scores}")).unwrap_or_default();
            format!("{}\n{outcomes}{scores}", Table::facts(facts))
        })
    }
}

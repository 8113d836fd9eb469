//! `memory duel`.

use serde_json::{Value, json};
use spielbaum::memory::duel::{self, Move};

use super::{Size, title};
use crate::frame::{Context, Export, Failure, Figure, Histogram, Run, Table};

#[derive(Debug, clap::Args)]
pub(super) struct Duel {
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    export: Export,
}

impl Run for Duel {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        let solution = duel::Duel::new(game).solve(&cx.budget())?;
        let row: Vec<_> = (0..).map_while(|known| solution.at(game.pairs(), known)).collect();
        let mut json = json!({
            "pairs": game,
            "lead": solution.lead().json(),
            "moves": row.iter().map(|outlook| json!(outlook.best())).collect::<Value>(),
            "leads": row.iter().map(|outlook| outlook.lead().json()).collect::<Value>(),
        });
        let title = title(game, "two perfect players");
        let mut facts = vec![("mean lead of the starter", solution.lead().text())];
        let mut chart = String::new();
        // The leads and moves stand even if the budget does not reach to the distribution.
        let stopped = solution.final_lead(&cx.budget()).map(|leads| {
            let histogram = Histogram::new("final lead", leads.iter());
            self.export.save(cx, &title, &histogram);
            json["final_lead"] = histogram.json();
            chart = format!("{histogram}\n");
            for (name, sign) in [("the starter wins", 1), ("a draw", 0), ("the starter loses", -1)]
            {
                facts.push((name, leads.probability_that(|lead| lead.signum() == sign).chance()));
            }
        });
        cx.answer_so_far(stopped.err(), json, || {
            let mut moves = Table::new(["known cards", "best move", "lead of the mover"]);
            for (known, outlook) in row.iter().enumerate() {
                let words = match outlook.best() {
                    Move::Pass => "pass: two known cards",
                    Move::One => "one unseen card",
                    Move::Two => "two unseen cards",
                };
                moves.row([known.to_string(), words.to_owned(), outlook.lead().text()]);
            }
            format!("{title}\n\n{moves}\n{chart}{}", Table::facts(facts))
        })
    }
}

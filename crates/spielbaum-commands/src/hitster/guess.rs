//! `spielbaum hitster guess`.

use serde_json::{Value, json};
use spielbaum::hitster::guess::Normal;
use spielbaum::hitster::{Deck, Error, Gap, Timeline};

use super::flags::Source;
use crate::frame::{Context, Failure, Run, Table, number, percent};

/// Without a deck, the years that a song may be from, unless the flags reach beyond them.
const USUAL_YEARS: (i32, i32) = (1960, 2025);

#[derive(Debug, clap::Args)]
#[command(after_help = "Without a deck, all years from 1960 to 2025 are equally likely, and any \
    others that the flags name. With --years B they are the B years that start at --not-before, or \
    else end at --not-after or 2025.")]
pub(crate) struct Command {
    /// The years on the table, such as 1975 1984 2010
    #[arg(required = true, value_name = "YEAR")]
    timeline: Vec<String>,
    /// The year that the group takes the song to be from
    #[arg(long, value_name = "YEAR", value_parser = number::real)]
    around: Option<f64>,
    /// The standard deviation of that guess, in years
    #[arg(long, value_name = "R", default_value = "3.5", value_parser = number::real, requires = "around")]
    sigma: f64,
    /// The song is surely no earlier than this
    #[arg(long, value_name = "YEAR", value_parser = year)]
    not_before: Option<i32>,
    /// The song is surely no later than this
    #[arg(long, value_name = "YEAR", value_parser = year)]
    not_after: Option<i32>,
    #[command(flatten)]
    source: Source,
}

fn year(text: &str) -> Result<i32, String> {
    let year = text.trim().parse().ok().filter(|year| (1000..=2100).contains(year));
    year.ok_or_else(|| format!("'{text}' is not a year from 1000 to 2100"))
}

impl Command {
    fn deck(&self, cx: &Context, cards: &[i32]) -> Result<Deck, Failure> {
        let (first, last) = match self.source.deck(cx)? {
            Some(deck) if deck.cards().is_some() => return Ok(deck),
            Some(span) => {
                let reach = span.span().cast_signed() - 1;
                let last = self.not_before.map(|first| first + reach).or(self.not_after);
                let last = last.unwrap_or(USUAL_YEARS.1);
                (last - reach, last)
            }
            None => {
                let named = [self.not_before, self.not_after, self.around.map(|year| year as i32)];
                let years = cards.iter().copied().chain(named.into_iter().flatten());
                years.fold(USUAL_YEARS, |(first, last), year| (first.min(year), last.max(year)))
            }
        };
        Ok(Deck::between(first..=last)?)
    }
}

impl Run for Command {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let words =
            self.timeline.iter().flat_map(|text| text.split([',', ';', ' ', '\t', '\n', '\r']));
        let cards = words.filter(|word| !word.is_empty()).map(year);
        let cards: Vec<i32> = cards.collect::<Result<_, _>>().map_err(Failure::usage)?;
        if let Some(around) = self.around {
            year(&around.floor().to_string())
                .map_err(|cause| Failure::usage(cause).at("--around"))?;
        }
        let deck = self.deck(cx, &cards)?;
        let song = match self.around {
            Some(around) => deck.next_year_given(&cards, &Normal::new(self.sigma)?, around)?,
            None => deck.next_year(&cards)?,
        };
        let known = self.not_before.unwrap_or(i32::MIN)..=self.not_after.unwrap_or(i32::MAX);
        let song = song.condition(|year| known.contains(year)).map_err(|_| Error::NoCard)?;

        let timeline = Timeline::from_iter(cards);
        let (best, best_chance) = timeline.best_gap(&song);
        let entry = |gap: Gap| json!({ "earlier": gap.earlier(), "later": gap.later(), "chance": gap.chance(&song) });
        let json =
            json!({ "gaps": timeline.gaps().map(entry).collect::<Value>(), "best": entry(best) });
        cx.answer(json, || {
            let mut table = Table::new(["gap", "chance"]);
            for gap in timeline.gaps() {
                let chance = gap.chance(&song);
                table.row([gap.to_string(), percent(chance), "#".repeat((chance * 40.0).round() as usize)]);
            }
            format!(
                "{table}\nBest: {best}, with {}.\nA year on the table fits two gaps, so the chances \
                 can sum to more than 100%.",
                percent(best_chance)
            )
        })
    }
}

//! The flags that several Hitster commands share.

use std::path::{Path, PathBuf};

use spielbaum::hitster::file::{self, DeckFile, Reader};
use spielbaum::hitster::guess::{Lopsided, Normal, RandomYear, WidestGap};
use spielbaum::hitster::{Deck, Earn, Edition, Hitster, Rules};

use crate::frame::{Context, Failure, input, number};

/// A count for the library to check. One past 32 bits is past every limit.
pub(super) fn size(text: &str) -> Result<u32, String> {
    number::count::<u64>(text).map(|count| count.try_into().unwrap_or(u32::MAX))
}

#[derive(Debug, clap::Args)]
pub(super) struct Tokens {
    /// The tokens at the start
    #[arg(long, value_name = "N", default_value = "5", value_parser = size)]
    tokens: u32,
    /// The most tokens that can be held, or `none`
    #[arg(long, value_name = "N|none", default_value = "5", value_parser = cap)]
    cap: Cap,
    /// When a named song earns a token
    #[arg(long, default_value = "placed")]
    earn: When,
}

#[derive(Clone, Copy, Debug)]
struct Cap(Option<u32>);

fn cap(text: &str) -> Result<Cap, String> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Cap(None));
    }
    size(text).map(|cap| Cap(Some(cap))).map_err(|_| "expected a whole number or `none`".to_owned())
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum When {
    /// Only with a hit, as in the published model
    Placed,
    /// With a miss too, as in the printed rules
    Always,
}

impl Tokens {
    pub(super) fn rules(&self, cx: &Context) -> Result<Rules, Failure> {
        let earn = match self.earn {
            When::Placed => Earn::Placed,
            When::Always => Earn::Always,
        };
        let rules =
            Rules::default().with_earn(earn).with_tokens(self.tokens)?.with_cap(self.cap.0)?;
        if let Some(cap) = rules.cap().filter(|&cap| cap < rules.tokens()) {
            cx.warn(format!("all tokens above {cap} are lost in the first round; see --cap"));
        }
        Ok(rules)
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Group {
    /// The standard deviation of the group's guess, in years
    #[arg(long, value_name = "R", value_parser = number::real)]
    sigma: Option<f64>,
    /// The share of songs whose title and artist it names, from 0 to 1
    #[arg(long, value_name = "Q", value_parser = number::real)]
    naming: f64,
    /// How it guesses
    #[arg(long, default_value = "normal")]
    guess: Way,
    /// For a lopsided guess: the most years by which it can be too late [default: 1.5 sigma]
    #[arg(long, value_name = "YEARS", value_parser = number::real)]
    margin: Option<f64>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Way {
    /// The true year plus a normal error
    Normal,
    /// A guess with an upper bound and a long tail into the past
    Lopsided,
    /// Blindly, the gap of a random year
    RandomYear,
    /// Blindly, the widest gap
    WidestGap,
}

impl Group {
    pub(super) fn game(&self, deck: Deck) -> Result<Hitster, Failure> {
        let refuse = |message| Err(Failure::usage(message));
        Ok(match (self.guess, self.sigma, self.margin) {
            (Way::Lopsided, Some(sigma), margin) => {
                let margin = margin.unwrap_or(if sigma > 0.0 { 1.5 * sigma } else { 1.0 });
                Hitster::new(deck, Lopsided::new(sigma, margin)?, self.naming)?
            }
            (Way::Normal | Way::Lopsided, None, _) => {
                return refuse("--sigma is required: by how many years is the group's guess off?");
            }
            (_, _, Some(_)) => return refuse("--margin belongs to --guess lopsided"),
            (Way::Normal, Some(sigma), _) => Hitster::new(deck, Normal::new(sigma)?, self.naming)?,
            (_, Some(_), _) => return refuse("a blind guess takes no --sigma"),
            (Way::RandomYear, ..) => Hitster::new(deck, RandomYear, self.naming)?,
            (Way::WidestGap, ..) => Hitster::new(deck, WidestGap, self.naming)?,
        })
    }
}

/// A span, a file or an edition.
#[derive(Debug, clap::Args)]
pub(super) struct Source {
    /// Draw from so many equally likely years, with replacement
    #[arg(long, value_name = "B", value_parser = size, conflicts_with_all = ["deck", "edition"])]
    years: Option<u32>,
    /// Draw the cards of a CSV, JSON or text file
    #[arg(long, value_name = "FILE")]
    deck: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
}

impl Source {
    pub(super) fn deck(&self, cx: &Context) -> Result<Option<Deck>, Failure> {
        Ok(match (self.years, &self.deck) {
            (_, Some(path)) => Some(self.choice.read(cx, path)?.deck().clone()),
            (years, None) => match self.choice.built_in()? {
                None => years.map(Deck::uniform).transpose()?,
                deck => deck,
            },
        })
    }

    pub(super) fn required(&self, cx: &Context) -> Result<Deck, Failure> {
        self.deck(cx)?.ok_or_else(|| Failure::usage(NO_DECK))
    }

    /// The deck, or else the usual span of 60 years.
    pub(super) fn or_usual(&self, cx: &Context) -> Result<Deck, Failure> {
        self.deck(cx)?.map_or_else(|| Ok(Deck::uniform(60)?), Ok)
    }
}

pub(super) const NO_DECK: &str = "say what is played: --years B, --deck FILE or --edition NAME";

/// An edition, and the columns of a file.
#[derive(Debug, clap::Args)]
pub(super) struct Choice {
    /// A built-in edition (original, summer-party, schlagerparty, guilty-pleasures, soundtracks,
    /// bayern1), or with a file one of the editions in it
    #[arg(long, value_name = "NAME")]
    edition: Option<String>,
    /// The file's column of years, by name or number
    #[arg(long, value_name = "NAME")]
    year_column: Option<String>,
    /// The file's column that tells editions apart
    #[arg(long, value_name = "NAME")]
    edition_column: Option<String>,
}

impl Choice {
    /// The edition that is meant where there is no file.
    pub(super) fn built_in(&self) -> Result<Option<Deck>, Failure> {
        if self.year_column.is_some() || self.edition_column.is_some() {
            return Err(Failure::usage("--year-column and --edition-column need a deck file"));
        }
        self.edition.as_deref().map(edition).transpose()
    }

    pub(super) fn read(&self, cx: &Context, path: &Path) -> Result<DeckFile, Failure> {
        let mut reader = Reader::new();
        if let Some(name) = &self.year_column {
            reader = reader.with_year_column(name);
        }
        if let Some(name) = &self.edition_column {
            reader = reader.with_edition_column(name);
        }
        if let Some(name) = &self.edition {
            reader = reader.with_edition(name);
        }
        let bytes = input::bytes(cx, path, file::max_bytes() as u64)?;
        let file = reader
            .read_within(&bytes, &cx.budget())
            .map_err(|error| Failure::from(error).at(path.display()))?;
        if file.skipped() > 0 {
            let (cards, lines) = (file.skipped(), some(file.skipped_lines()));
            let cards = if cards == 1 { "1 card".to_owned() } else { format!("{cards} cards") };
            cx.warn(format!("skipped {cards} without a usable year (line {lines})"));
        }
        if self.edition.is_none() && file.editions().len() > 1 {
            let editions = some(file.editions());
            cx.warn(format!("mixing the editions {editions}; choose one with --edition"));
        }
        Ok(file)
    }
}

fn some(items: &[impl ToString]) -> String {
    let shown = items.iter().take(8).map(|item| item.to_string().escape_debug().to_string());
    shown.chain((items.len() > 8).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
}

pub(super) fn edition(name: &str) -> Result<Deck, Failure> {
    let unknown = || Failure::unknown("edition", name, Edition::ALL.iter().map(|e| e.name()));
    Edition::from_name(name).map(Edition::deck).ok_or_else(unknown)
}

/// A deck in a few words.
pub(super) fn described(deck: &Deck) -> String {
    match deck.cards() {
        Some(cards) => format!("{cards} cards from {} to {}", deck.first(), deck.last()),
        None => format!("{} years", deck.span()),
    }
}

impl From<file::Error> for Failure {
    fn from(error: file::Error) -> Self {
        match error {
            file::Error::Deck(error) => error.into(),
            file::Error::TwoYears { .. } => {
                Self::usage(format!("{error}; choose with --year-column"))
            }
            file::Error::NoEdition { name, editions, .. } if editions.is_empty() => {
                Self::usage(format!(
                    "no column tells '{name}' from other editions; name one with --edition-column"
                ))
            }
            file::Error::NoEdition { name, editions, .. } => {
                Self::unknown("edition", &name, editions)
            }
            _ => Self::usage(error),
        }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct Seed {
    /// One seed gives one result, at any number of threads
    #[arg(long, value_name = "S", default_value = "0", value_parser = number::count::<u64>)]
    pub(super) seed: u64,
}

#[derive(Debug, clap::Args)]
pub(super) struct Model {
    /// What stands for a game
    #[arg(long, default_value = "cards")]
    model: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// The game as it is played, card by card
    Cards,
    /// The published forecast: one average game, with equally likely years in place of a deck
    Forecast,
}

impl Model {
    pub(super) fn is_forecast(&self) -> bool {
        self.model == Kind::Forecast
    }

    /// What the model sees of a deck, in a few words.
    pub(super) fn described(&self, deck: &Deck) -> String {
        match self.model {
            Kind::Cards => described(deck),
            Kind::Forecast => format!("the forecast for {} years", deck.even_span()),
        }
    }
}

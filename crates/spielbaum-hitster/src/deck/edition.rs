//! The printed editions.

use super::Deck;

/// A printed German edition, of which the number of cards of each year is built in.
///
/// The counts were taken from the card lists in
/// [songseeker-hitster-playlists](https://github.com/andygruber/songseeker-hitster-playlists),
/// © 2024 Andreas Gruber, MIT licence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Edition {
    /// The base game, 308 cards.
    Original,
    /// Summer Party, 308 cards.
    SummerParty,
    /// Schlagerparty, 308 cards.
    Schlagerparty,
    /// Guilty Pleasures, 308 cards.
    GuiltyPleasures,
    /// The expansion of film and television music, 154 cards.
    Soundtracks,
    /// The Bayern 1 expansion, 154 cards.
    Bayern1,
}

/// Shows the [`name`](Edition::name).
impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl Edition {
    /// Every edition.
    pub const ALL: &[Self] = &[
        Self::Original,
        Self::SummerParty,
        Self::Schlagerparty,
        Self::GuiltyPleasures,
        Self::Soundtracks,
        Self::Bayern1,
    ];

    /// Its name on the command line, such as `summer-party`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::SummerParty => "summer-party",
            Self::Schlagerparty => "schlagerparty",
            Self::GuiltyPleasures => "guilty-pleasures",
            Self::Soundtracks => "soundtracks",
            Self::Bayern1 => "bayern1",
        }
    }

    /// The edition of this name. Case, spaces and hyphens do not matter.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = crate::file::letters(name);
        Self::ALL.iter().copied().find(|edition| crate::file::letters(edition.name()) == name)
    }

    /// Its cards.
    pub fn deck(self) -> Deck {
        let (first, digits) = self.counts();
        let counts = digits.chars().filter_map(|digit| digit.to_digit(10));
        Deck {
            counts: (first..).zip(counts).filter(|&(_, count)| count > 0).collect(),
            endless: false,
        }
    }

    /// A first year, and from there one digit a year and one word a decade.
    fn counts(self) -> (i32, &'static str) {
        match self {
            Self::Original => (
                1900,
                "0000000010 0000000000 0000000001 0000000001 0000000000 0101213261 4314574245 \
                 5222736554 2776756774 5485355774 7456364643 4757232337 24",
            ),
            Self::SummerParty => (
                1950,
                "0000000020 1111222222 5636444435 4338736567 4465666755 7577656667 6757575547 \
                 5555",
            ),
            Self::Schlagerparty => {
                (1960, "0323010022 4363453544 6476575765 6575766466 6536575866 6575877586 575")
            }
            Self::GuiltyPleasures => {
                (1960, "2303333324 3645647564 7577667744 7776564537 4664444577 6563745634 4542")
            }
            Self::Soundtracks => (
                1930,
                "0000000002 1010000000 0011001101 1201111122 1131123242 2431524233 5323132334 \
                 3553223322 1133114231 1112",
            ),
            Self::Bayern1 => (
                1950,
                "0000011111 1111111111 3332333333 5353535352 3333333333 2222222223 1121212122 \
                 1112",
            ),
        }
    }
}

//! The solvers by name, and which of them suits a game.

use std::fmt;
use std::str::FromStr;

use spielbaum_core::{Game, Precision};

use crate::by_theory::has_theory;
use crate::{
    AlphaBeta, Auto, ByTheory, ConflictSearch, Deepening, Dfpn, Minimax, Mtdf, ProofNumber,
    Retrograde, Solver, SpragueGrundy, ThreatSearch,
};

macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident = $name:literal,)*) => {
        /// One of this crate's solvers, to choose at run time or to loop over in a benchmark.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$doc])* #[cfg_attr(feature = "serde", serde(rename = $name))] $method,)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$method),*];

            /// The name that [`FromStr`] reads, as in `alpha-beta`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$method => $name,)*
                }
            }
        }
    };
}

methods! {
    /// [`Auto`]
    Auto = "auto",
    /// [`Minimax`]
    Minimax = "minimax",
    /// [`AlphaBeta`]
    AlphaBeta = "alpha-beta",
    /// [`Mtdf`]
    Mtdf = "mtdf",
    /// [`ProofNumber`]
    ProofNumber = "proof-number",
    /// [`Dfpn`]
    Dfpn = "dfpn",
    /// [`ThreatSearch`]
    ThreatSearch = "threat-search",
    /// [`Retrograde`]
    Retrograde = "retrograde",
    /// [`Deepening`]
    Deepening = "deepening",
    /// [`SpragueGrundy`]
    SpragueGrundy = "sprague-grundy",
    /// [`ConflictSearch`]
    ConflictSearch = "conflict-search",
    /// [`ByTheory`]
    Theory = "theory",
}

impl Method {
    /// The method that [`Auto`] relies on, judging by the game's properties and abilities. A later
    /// release may judge otherwise.
    pub fn for_game(game: &impl Game, precision: Precision) -> Self {
        let properties = game.properties();
        // Where play may circle, only a table knows how far the end is.
        let needs_table = game.index().is_some() || precision == Precision::Distance;
        let is_yes_or_no =
            properties.is_acyclic() && !properties.has_draws() && !properties.has_scores();
        if has_theory(game, precision) {
            Self::Theory
        } else if properties.has_history() {
            Self::Deepening
        } else if game.conflicts().is_some() {
            Self::ConflictSearch
        } else if game.sums().is_some() && properties.is_acyclic() {
            Self::SpragueGrundy
        } else if !properties.is_acyclic() && needs_table {
            Self::Retrograde
        } else if is_yes_or_no && game.dominance().is_some() {
            // Pruning makes some lines far narrower than others, which is what proof numbers measure.
            Self::Dfpn
        } else {
            Self::AlphaBeta
        }
    }

    /// A solver for `game`. Whether it applies shows when it is first used.
    ///
    /// `table_size` fixes the bytes of its transposition table, if it has one.
    pub fn solver<'g, G: Game>(
        self,
        game: &'g G,
        table_size: Option<u64>,
    ) -> Box<dyn Solver<G> + Send + 'g> {
        macro_rules! sized {
            ($solver:ident) => {
                Box::new(table_size.into_iter().fold($solver::new(game), $solver::with_table_size))
            };
        }
        match self {
            Self::Auto => sized!(Auto),
            Self::Minimax => Box::new(Minimax::new(game)),
            Self::AlphaBeta => sized!(AlphaBeta),
            Self::Mtdf => sized!(Mtdf),
            Self::ProofNumber => Box::new(ProofNumber::new(game)),
            Self::Dfpn => sized!(Dfpn),
            Self::ThreatSearch => sized!(ThreatSearch),
            Self::Retrograde => Box::new(Retrograde::new(game)),
            Self::Deepening => Box::new(Deepening::new(game)),
            Self::SpragueGrundy => Box::new(SpragueGrundy::new(game)),
            Self::ConflictSearch => Box::new(ConflictSearch::new(game)),
            Self::Theory => Box::new(ByTheory::new(game)),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Letter case and surrounding white space do not matter.
impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        let found = Self::ALL.iter().find(|method| method.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| UnknownMethod(name.to_owned()))
    }
}

/// A name that no [`Method`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no solver called {0:?}")]
pub struct UnknownMethod(String);

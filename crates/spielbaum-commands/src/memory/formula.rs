//! `memory formula`: the closed formulas with the numbers of one game.

use serde_json::{Value, json};
use spielbaum::memory::Memory;
use spielbaum::memory::formula::{self, DealTerm, MeanTerm};
use spielbaum::prob::{BigRational, BigUint};

use super::{Size, title};
use crate::frame::{Context, Failure, Figure, Run, grouped};

const MEAN: &str = "\
The mean, with (a)_j for the j falling factors a(a−1)…(a−j+1):

               n              (2n−j+1)_(j+1) / (j+1) − (2n−j)_j / j
  E[misses] =  Σ  (−1)^(j−1) ───────────────────────────────────────
              j=1                   (2n−1)(2n−3)…(2n−2j+1)";

const DEALS: &str = "\
The deals with k misses:

  N(n, k) = Σ C(n+c, k+2c) · G(k+2c, c)                  for c from 0 to min(k, n−k)
  G(m, c) = Σ C(m−1, j−1) · (2^(j−1) − 2) · G(m−j, c−1)  for j from 3 to m
  G(0, 0) = 1, and G(m, 0) = 0 otherwise";

#[derive(Debug, clap::Args)]
pub(super) struct Formula {
    #[command(flatten)]
    size: Size,
}

impl Run for Formula {
    fn run(self, cx: &Context) -> Result<(), Failure> {
        let game = self.size.game()?;
        let (mean_terms, deal_terms) = (formula::mean_terms(game)?, formula::deal_terms(game)?);
        let mean = formula::mean(game, &cx.budget())?;
        let counts = formula::deal_counts(game, &cx.budget())?;
        let deals: BigUint = counts.iter().sum();
        let by_misses = deal_terms.iter().zip(&counts).zip(0_u32..).map(|((terms, count), k)| {
            let terms: Value = terms.iter().map(deal_json).collect();
            json!({ "misses": k, "deals": count.to_string(), "terms": terms })
        });
        let json = json!({
            "pairs": game,
            "mean": mean.json(),
            "mean_terms": mean_terms.iter().map(mean_json).collect::<Value>(),
            "deals": deals.to_string(),
            "by_misses": by_misses.collect::<Value>(),
        });
        cx.answer(json, || {
            format!(
                "{}\n\n{MEAN}\n\n{}\n\n{DEALS}\n\n{}\nThe chance of k misses is N({}, k) / {}.",
                title(game, &format!("perfect play: n = {}", game.pairs())),
                mean_text(&mean_terms, &mean),
                deal_text(game, &deal_terms, &counts),
                game.pairs(),
                grouped(deals),
            )
        })
    }
}

fn mean_json(term: &MeanTerm) -> Value {
    json!({
        "j": term.length,
        "windows": term.windows.to_string(),
        "lucky": term.lucky.to_string(),
        "denominator": term.denominator.to_string(),
        "value": term.value().json(),
    })
}

fn deal_json(term: &DealTerm) -> Value {
    let (binomial, weight) = (term.binomial.to_string(), term.weight.to_string());
    json!({ "c": term.groups, "binomial": binomial, "weight": weight })
}

fn mean_text(terms: &[MeanTerm], mean: &BigRational) -> String {
    let line = |MeanTerm { length, windows, lucky, denominator, .. }: &MeanTerm| {
        let sign = match length {
            1 => '=',
            odd if odd % 2 == 1 => '+',
            _ => '−',
        };
        format!("{sign:>13} ({windows} − {lucky}) / {denominator}\n")
    };
    format!("{}{:>13} {}", terms.iter().map(line).collect::<String>(), '=', mean.text())
}

fn deal_text(game: Memory, terms: &[Vec<DealTerm>], counts: &[BigUint]) -> String {
    let line = |(k, (terms, count)): (usize, (&Vec<DealTerm>, &BigUint))| {
        let products = terms.iter().map(|term| format!("{}·{}", term.binomial, term.weight));
        let sum = products.collect::<Vec<_>>().join(" + ");
        format!("  N({}, {k}) = {sum} = {}\n", game.pairs(), grouped(count))
    };
    terms.iter().zip(counts).enumerate().map(line).collect()
}

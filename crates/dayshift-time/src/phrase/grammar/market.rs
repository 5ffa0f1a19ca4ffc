//! A market's opening and closing: "market open", "the next NYSE close", "London open".

use super::super::parts::{Clock, Edge, MarketEdge};
use super::super::words::Word;
use super::{Parser, fill, require};
use crate::holiday::{self, Listing};

/// The most words before "open" or "close": "the next New York Stock Exchange close".
const MOST_WORDS: usize = 7;
const OPENINGS: [&str; 4] = ["open", "opening", "opens", "opened"];
const CLOSINGS: [&str; 4] = ["close", "closing", "closes", "closed"];
/// What a market is called without its name, longest first.
const NOUNS: [&str; 7] =
    ["stock market", "stock exchange", "trading day", "markets", "market", "exchange", "trading"];

impl Parser<'_> {
    pub(super) fn market_edge(&mut self) -> Option<()> {
        let is_of = self.peek_at(1) == Word::Of;
        require(is_of || (0..=MOST_WORDS).any(|ahead| self.edge_at(ahead).is_some()))?;
        if self.eat_text("when") {
            self.eat(Word::The);
        }
        let which = match self.peek() {
            Word::Which(which) => Some(which),
            _ => None,
        };
        self.at += usize::from(which.is_some());
        let (listing, edge) =
            self.attempt(Self::edge_of_market).or_else(|| self.attempt(Self::market_and_edge))?;
        fill!(self.clock, Clock::Office(edge));
        fill!(self.market, MarketEdge { listing, sign: which.map_or(0, |which| which.sign()) });
        Some(())
    }

    /// "Close of trading" or "opening of the NYSE".
    fn edge_of_market(&mut self) -> Option<(Option<&'static Listing>, Edge)> {
        let Word::Edge(edge @ (Edge::Start | Edge::End)) = self.take() else { return None };
        self.expect(Word::Of)?;
        self.eat(Word::The);
        let listing = (1..MOST_WORDS).rev().find_map(|words| {
            // "The start of trading week" is a period's edge.
            require(!matches!(self.peek_at(words), Word::Unit(_)))?;
            self.market_in(words, false)
        })?;
        Some((listing, edge))
    }

    /// "Market open", "Nasdaq closing bell", "opening bell" or "the close".
    fn market_and_edge(&mut self) -> Option<(Option<&'static Listing>, Edge)> {
        let (words, edge) = (0..MOST_WORDS).find_map(|at| Some((at, self.edge_at(at)?)))?;
        require(self.peek_at(words + 1) != Word::Of)?;
        let is_noun =
            matches!(self.previous(), Word::The | Word::Which(_) | Word::Day(_) | Word::Weekday(_));
        let listing = if words == 0 { None } else { self.market_in(words, true)? };
        self.at += 1;
        let has_bell = self.eat_text("bell");
        require(words > 0 || has_bell || (is_noun && self.peek() != Word::Time))?;
        self.eat(Word::Time);
        Some((listing, edge))
    }

    fn edge_at(&self, ahead: usize) -> Option<Edge> {
        require(matches!(self.peek_at(ahead), Word::Edge(_) | Word::Unknown))?;
        let is_among = |words: [&str; 4]| {
            words.iter().any(|word| word.eq_ignore_ascii_case(self.spelling(ahead)))
        };
        if is_among(OPENINGS) { Some(Edge::Start) } else { is_among(CLOSINGS).then_some(Edge::End) }
    }

    /// Takes the next `words` words if they are a market, which is `None` if they do not say which.
    fn market_in(&mut self, words: usize, may_be_place: bool) -> Option<Option<&'static Listing>> {
        let first = self.tokens.get(self.at)?;
        let last = self.tokens.get(self.at + words - 1)?;
        // SIX is an exchange too.
        let is_name = matches!(first.word, Word::Unknown | Word::Cardinal(6));
        require(is_name || self.spelling(0).eq_ignore_ascii_case("trading"))?;
        let written = &self.text[first.start..last.end];
        let written =
            ["'s", "’s"].iter().find_map(|it| written.strip_suffix(it)).unwrap_or(written);
        let name = NOUNS.iter().find_map(|noun| {
            let (name, end) = written.split_at_checked(written.len().checked_sub(noun.len())?)?;
            end.eq_ignore_ascii_case(noun).then(|| name.trim_end())
        });
        let listing = match name {
            Some("") => None,
            _ => Some(self.named_market(written, name, may_be_place)?),
        };
        self.at += words;
        Some(listing)
    }

    /// The market that is `written`, where `name` is what stands before a noun such as "market".
    fn named_market(
        &mut self,
        written: &str,
        name: Option<&str>,
        may_be_place: bool,
    ) -> Option<&'static Listing> {
        if let Some(listing) = holiday::market(written).or_else(|| holiday::market(name?)) {
            return Some(listing);
        }
        require(may_be_place || name.is_some())?;
        let place = name.unwrap_or(written);
        let listing = holiday::main_market_at(place, self.zones?)?;
        self.warnings.add(format!("Took the market as {} ({})", listing.name(), listing.code()));
        Some(listing)
    }
}

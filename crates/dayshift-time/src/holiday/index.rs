//! The bundled calendars, and how a name finds one.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, LazyLock, OnceLock};

use super::data::{self, Data};
use super::{Calendar, Kind};
use crate::{Error, ErrorKind, Result, Warnings, text};

static FILE: &[u8] = include_bytes!("../../data/holidays.bin");
static INDEX_TEXT: LazyLock<String> = LazyLock::new(|| inflate(parts().0));
static INDEX: LazyLock<Index> = LazyLock::new(Index::read);

/// No calendar's name is nearly this long.
const LONGEST_NAME: usize = 200;
/// The bytes of a subdivision that has just its country's days.
const DEFLATED_NOTHING: usize = 2;

/// A bundled calendar, before its days are unpacked.
#[derive(Debug)]
pub struct Listing {
    code: &'static str,
    kind: Kind,
    name: &'static str,
    country: &'static str,
    years: RangeInclusive<i16>,
    bytes: Range<usize>,
    data: OnceLock<Arc<Data>>,
}

impl Listing {
    /// The ISO 3166 or market code, such as `DE-BY`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The English name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the calendar belongs to.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The calendars of a country's states, provinces and regions.
    pub fn subdivisions(&self) -> &'static [Listing] {
        // Listings are in the order of their codes, so these follow their country.
        let after = &INDEX.listings[INDEX.listings.partition_point(|it| it.code <= self.code)..];
        &after[..after.iter().take_while(|it| it.country == self.code).count()]
    }

    /// The calendar, unpacked on first use.
    pub fn calendar(&self) -> Calendar {
        let unpack = || {
            let country = INDEX.by_code(self.country).map(Listing::text).unwrap_or_default();
            let own = self.text();
            let entries = data::entries(&own, &country);
            let mut data = Data::new(self.code, self.name, self.years.clone(), entries);
            data.is_market = self.kind == Kind::Market;
            Arc::new(data)
        };
        Calendar(Arc::clone(self.data.get_or_init(unpack)))
    }

    fn text(&self) -> String {
        inflate(&parts().1[self.bytes.clone()])
    }

    fn label(&self) -> String {
        format!("{} ({})", self.code, self.name)
    }
}

/// The deflated index, and the calendars after it.
fn parts() -> (&'static [u8], &'static [u8]) {
    let length = u32::from_le_bytes([FILE[0], FILE[1], FILE[2], FILE[3]]);
    FILE[4..].split_at(length as usize)
}

fn inflate(bytes: &[u8]) -> String {
    let inflated = miniz_oxide::inflate::decompress_to_vec(bytes).expect("bundled data inflates");
    String::from_utf8(inflated).expect("bundled data is text")
}

struct Index {
    listings: Vec<Listing>,
    by_name: HashMap<&'static str, Vec<usize>>,
    by_folded_code: HashMap<String, usize>,
}

impl Index {
    fn read() -> Self {
        let mut listings = Vec::new();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (at, line) in INDEX_TEXT.lines().skip(1).enumerate() {
            let mut fields = line.split('\t');
            let [code, kind, name, country, first, last, offset, length, names] =
                std::array::from_fn(|_| fields.next().unwrap_or_default());
            let number =
                |text: &str| text.parse::<usize>().expect("the bundled index holds numbers");
            let kind = match kind {
                "country" => Kind::Country,
                "market" => Kind::Market,
                _ => Kind::Subdivision,
            };
            let years = number(first) as i16..=number(last) as i16;
            let bytes = number(offset)..number(offset) + number(length);
            listings.push(Listing {
                code,
                kind,
                name,
                country,
                years,
                bytes,
                data: OnceLock::new(),
            });
            for name in names.split('|') {
                by_name.entry(name).or_default().push(at);
            }
        }
        let by_folded_code = listings.iter().map(|it| fold(it.code)).zip(0..).collect();
        Self { listings, by_name, by_folded_code }
    }

    fn by_code(&self, code: &str) -> Option<&Listing> {
        self.listings.binary_search_by_key(&code, |it| it.code).ok().map(|at| &self.listings[at])
    }

    /// What has `key` as its code or, failing that, as a name.
    fn called(&self, key: &str) -> Vec<&Listing> {
        let code = self.by_folded_code.get(key).map(std::slice::from_ref);
        let found = code.or_else(|| self.by_name.get(key).map(Vec::as_slice));
        found.unwrap_or_default().iter().map(|at| &self.listings[*at]).collect()
    }

    /// A subdivision named with its country, in either order: "Bavaria, Germany" or "UK-SCT".
    fn with_country(&self, key: &str) -> Option<&Listing> {
        let splits = key.match_indices(' ').map(|(at, _)| (&key[..at], &key[at + 1..]));
        splits.flat_map(|(a, b)| [(a, b), (b, a)]).find_map(|(country, part)| {
            let country = self.called(if country == "uk" { "gb" } else { country });
            let country = country.into_iter().find(|it| it.kind == Kind::Country)?;
            let coded = self.called(&format!("{} {part}", fold(country.code)));
            coded.into_iter().chain(self.called(part)).find(|it| it.country == country.code)
        })
    }

    fn nearest(&self, key: &str) -> Vec<&Listing> {
        let codes = self.by_folded_code.iter().map(|(code, at)| (code.as_str(), *at));
        let names = self.by_name.iter().flat_map(|(name, all)| all.iter().map(|at| (*name, *at)));
        let mut near: Vec<_> = (codes.chain(names))
            .filter_map(|(name, at)| {
                let allowed = key.len().div_ceil(3).min(3);
                let distance = if key.len() > 3 && name.contains(key) {
                    allowed
                } else if name.len().abs_diff(key.len()) <= allowed {
                    strsim::osa_distance(name, key)
                } else {
                    return None;
                };
                let same_start = name.bytes().next() == key.bytes().next();
                (distance <= allowed).then_some((distance, !same_start, at))
            })
            .collect();
        near.sort_unstable();
        let mut seen = std::collections::HashSet::new();
        near.retain(|(.., at)| seen.insert(*at));
        near.iter().take(4).map(|(.., at)| &self.listings[*at]).collect()
    }
}

/// A name in lower case, with one space for whatever parts its words.
fn fold(name: &str) -> String {
    let lower = name.to_lowercase().replace('&', "and");
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn labels<'a>(listings: impl IntoIterator<Item = &'a Listing>) -> String {
    listings.into_iter().map(Listing::label).collect::<Vec<_>>().join(", ")
}

/// Every bundled calendar, in the order of their codes.
pub fn calendars() -> &'static [Listing] {
    &INDEX.listings
}

/// The version of Python's `holidays` from which the calendars were generated.
pub fn data_version() -> &'static str {
    versions().0
}

/// The version of Python's `exchange_calendars` from which markets have their days and hours.
pub fn market_data_version() -> &'static str {
    versions().1
}

fn versions() -> (&'static str, &'static str) {
    INDEX_TEXT.lines().next().and_then(|line| line.split_once('\t')).unwrap_or_default()
}

/// The bundled calendar with this code or name, in any letter case.
///
/// A name that a country shares with a subdivision or a market means the country.
pub fn find(name: &str, warnings: &mut Warnings) -> Result<&'static Listing> {
    let found = match INDEX.by_code(name) {
        Some(found) => found,
        None => find_by_name(name, warnings)?,
    };
    // The federal holidays are what people mean by `US`. Elsewhere the regions set most days off.
    let differing = found.subdivisions().iter().filter(|it| it.bytes.len() > DEFLATED_NOTHING);
    let differing = differing.min_by_key(|it| it.code.len());
    if let Some(example) = differing.filter(|_| found.code != "US") {
        warnings.add(format!(
            "{} has only the national holidays: name a region, such as {}, to get its own too",
            found.code,
            example.label()
        ));
    }
    Ok(found)
}

/// The market with this code or name. It is cheap when there is none.
pub(crate) fn market(name: &str) -> Option<&'static Listing> {
    let index: &'static Index = &INDEX;
    index.called(&fold(name)).into_iter().find(|it| it.kind == Kind::Market)
}

fn find_by_name(name: &str, warnings: &mut Warnings) -> Result<&'static Listing> {
    let index: &'static Index = &INDEX;
    if name.len() > LONGEST_NAME {
        return Err(unknown(name, &[]));
    }
    let folded = fold(name);
    let key = folded.strip_prefix("the ").unwrap_or(&folded);
    if key == "uk" {
        warnings.add("Took UK as England and Wales: GB-SCT and GB-NIR have other holidays");
    }
    let mut found = index.called(key);
    found.sort_by_key(|it| it.kind != Kind::Country);
    match found[..] {
        [] => index.with_country(key).ok_or_else(|| unknown(name, &index.nearest(key))),
        [only] => Ok(only),
        [first, ref others @ ..] if first.kind == Kind::Country => {
            let name = text::quoted(name);
            let others = labels(others.iter().copied());
            warnings.add(format!("Took {name} as the country {}, not {others}", first.code));
            Ok(first)
        }
        _ => {
            let message = format!("Several holiday calendars are called {}", text::quoted(name));
            let hint = format!("Give the code of one: {}", labels(found));
            Err(Error::new(ErrorKind::InvalidArgument, message).with_hint(hint))
        }
    }
}

fn unknown(name: &str, nearest: &[&Listing]) -> Error {
    let hint = match nearest {
        [] => "Name a country (DE), a region (DE-BY or Bavaria) or a market (XNYS)".to_owned(),
        _ => format!("Did you mean {}?", labels(nearest.iter().copied())),
    };
    let message = format!("Unknown holiday calendar {}", text::quoted(name));
    Error::new(ErrorKind::InvalidArgument, message).with_hint(hint)
}

//! Cities, regions and countries, from GeoNames. `scripts/data/cities.py` describes the table.

use std::fmt;
use std::sync::LazyLock;

use super::table::{Table, columns};

pub(super) const VERSION: &str = include_str!("../../data/places.version");

static PLACES: LazyLock<Table> = LazyLock::new(|| {
    let packed = include_bytes!("../../data/places.deflate");
    let mut text = miniz_oxide::inflate::decompress_to_vec(packed).unwrap_or_default();
    text.shrink_to_fit();
    Table::new(String::from_utf8(text).unwrap_or_default())
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    City,
    /// Under 100,000 people, and not famous.
    Town,
    /// A country, or a region that is known abroad.
    Area,
    MinorArea,
    /// The two or three letters of an area.
    Code,
}

/// A place under one of its names. An area has one for each set of clocks in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) key: &'static str,
    name: &'static str,
    pub(super) kind: Kind,
    country: &'static str,
    region: &'static str,
    pub(super) zone: &'static str,
    /// Equal for places whose clocks agree all year.
    pub(super) clocks: &'static str,
    /// Thousands of people, raised for fame.
    pub(super) weight: u64,
}

impl Place {
    pub(super) fn read(line: &'static str) -> Self {
        let [key, name, kind, country, region, zone, clocks, weight] = columns(line);
        let kind = match kind {
            "c" => Kind::City,
            "t" => Kind::Town,
            "a" => Kind::Area,
            "m" => Kind::MinorArea,
            _ => Kind::Code,
        };
        Self { key, name, kind, country, region, zone, clocks, weight: weight.parse().unwrap_or(0) }
    }

    /// Whether the name is as likely to be a stray word as this place.
    pub(super) fn is_obscure(&self) -> bool {
        !matches!(self.kind, Kind::City | Kind::Area)
    }

    /// The country's code and the region's name.
    pub(super) fn area(&self) -> (&'static str, Option<&'static str>) {
        (self.country, label(&format!("#{}.{}", self.country, self.region)))
    }

    fn is_area(&self) -> bool {
        !matches!(self.kind, Kind::City | Kind::Town)
    }

    /// Whether `key` names a country or region that this place lies in.
    fn lies_in(&self, key: &str) -> bool {
        named(key.strip_prefix("the ").unwrap_or(key)).any(|area| {
            area.is_area()
                && area.country == self.country
                && ["", self.region].contains(&area.region)
        })
    }

    /// Whether `key` is a region, a country, or one followed by the other, around this place.
    fn fits(&self, key: &str) -> bool {
        self.lies_in(key) || splits(key).any(|(a, b)| self.lies_in(a) && self.lies_in(b))
    }

    /// Whether `key` is right before this place's name, as `America` is in `America/Seattle`.
    pub(super) fn goes_under(&self, key: &str) -> bool {
        let continent = self.zone.split('/').next().unwrap_or_default();
        continent.eq_ignore_ascii_case(key) || self.lies_in(key)
    }
}

/// The name, region and country, in a form that reads back as the same place.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { &title_case(self.key) } else { self.name };
        let (_, region) = self.area();
        let country = label(&format!("#{}", self.country));
        f.write_str(name)?;
        if let Some(region) = region.filter(|&region| region != name) {
            write!(f, ", {region}")?;
        }
        match country.filter(|_| !(self.is_area() && self.region.is_empty())) {
            Some(country) => write!(f, ", {country}"),
            None => Ok(()),
        }
    }
}

fn title_case(key: &str) -> String {
    let before = std::iter::once(' ').chain(key.chars());
    key.chars()
        .zip(before)
        .map(|(c, b)| if b == ' ' { c.to_ascii_uppercase() } else { c })
        .collect()
}

fn label(key: &str) -> Option<&'static str> {
    PLACES.get(key).next().map(|line| columns::<2>(line)[1])
}

/// Each way to cut `key` in two between words, longest first part first.
fn splits(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.rmatch_indices(' ').map(|(at, _)| (&key[..at], &key[at + 1..]))
}

/// The places filed under exactly `key`, heaviest first.
pub(super) fn named(key: &str) -> impl Iterator<Item = Place> {
    PLACES.get(key).map(Place::read)
}

/// The places that `key` names when it ends in their region or country: `portland maine`.
pub(super) fn qualified(key: &str) -> Vec<Place> {
    splits(key)
        .map(|(name, around)| named(name).filter(|place| place.fits(around)).collect::<Vec<_>>())
        .find(|places| !places.is_empty())
        .unwrap_or_default()
}

/// The line of every place, for [`Place::read`].
pub(super) fn lines() -> impl Iterator<Item = &'static str> {
    PLACES.lines().filter(|line| !line.starts_with('#'))
}

//! The calendar and the main market of a city, region or country.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use super::{Calendar, Listing, find, market};
use crate::Warnings;
use crate::zone::Zones;

/// The calendar of the place called `name`, whose clocks show `moment`.
///
/// It is the region's where there is one, or else the country's. A zone's name, such as
/// `Asia/Riyadh` or `CET`, is no place: many countries may keep it.
pub fn of_place(
    name: &str,
    moment: &ZonedDateTime,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Option<Calendar> {
    if name.contains('/') {
        return None;
    }
    let (country, region) = zones.area(name, moment)?;
    let mut find = |name: &str| find(name, warnings).ok();
    // A city that is a region too may go by a longer name there: "State of Berlin".
    let regional = region.into_iter().chain([name]).find_map(|it| find(&format!("{country} {it}")));
    Some(regional.or_else(|| find(country))?.calendar())
}

/// The market that people mean by "the market" in each zone, by the last part of its name.
const MAIN_MARKETS: &str = "\
    Almaty:AIXK Amsterdam:XAMS Athens:XATH Auckland:XNZE Bangkok:XBKK Belgrade:XBEL Berlin:XETR \
    Bermuda:XBDA Bogota:XBOG Bratislava:XBRA Brussels:XBRU Bucharest:XBSE Budapest:XBUD \
    Buenos_Aires:XBUE Copenhagen:XCSE Dubai:XDFM Dublin:XDUB Helsinki:XHEL Hong_Kong:XHKG \
    Istanbul:XIST Jakarta:XIDX Jerusalem:XTAE Johannesburg:XJSE Karachi:XKAR Kolkata:XNSE \
    Kuala_Lumpur:XKLS Lima:XLIM Lisbon:XLIS Ljubljana:XLJU London:XLON Luxembourg:XLUX Madrid:XMAD \
    Manila:XPHS Melbourne:XASX Mexico_City:XMEX Moscow:XMOS New_York:XNYS Nicosia:XCYS Oslo:XOSL \
    Paris:XPAR Prague:XPRA Reykjavik:XICE Riga:XRIS Riyadh:XSAU Rome:XMIL Santiago:XSGO \
    Sao_Paulo:BVMF Seoul:XKRX Shanghai:XSHG Singapore:XSES Stockholm:XSTO Sydney:XASX Taipei:XTAI \
    Tallinn:XTAL Tokyo:XJPX Toronto:XTSE Vienna:XWBO Vilnius:XLIT Warsaw:XWAR Zagreb:XZAG \
    Zurich:XSWX";

/// The main stock market of the country that keeps `zone`.
pub(crate) fn main_market(zone: &TimeZone) -> Option<&'static Listing> {
    let city = zone.primary_iana_name()?.rsplit('/').next()?;
    let mut pairs = MAIN_MARKETS.split(' ').filter_map(|pair| pair.split_once(':'));
    market(pairs.find(|(known, _)| *known == city)?.1)
}

/// The main stock market of a city or a country.
pub(crate) fn main_market_at(place: &str, zones: &Zones) -> Option<&'static Listing> {
    match place.replace('.', "").to_lowercase().as_str() {
        "us" | "usa" | "american" | "ny" | "wall street" => market("XNYS"),
        "uk" => market("XLON"),
        _ => main_market(zones.find(place, &mut Warnings::new())?.rules()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_main_market_has_hours() {
        for pair in MAIN_MARKETS.split(' ') {
            let (city, code) = pair.split_once(':').unwrap();
            let found = main_market_at(&city.replace('_', " "), &Zones::bundled()).expect(city);
            assert_eq!(found.code(), code);
            assert!(found.calendar().zone().is_some(), "{code}");
        }
    }
}

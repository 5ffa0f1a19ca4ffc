//! Abbreviations, each with its most common meaning.
//!
//! One that names half of a zone's year (`EDT`, `AEST`) is that offset all year, as it is in a
//! mail header. `PST`, `CST` and `CET` follow their zones, as they do in Java and ICU.

#[derive(Debug)]
pub(super) struct Abbreviation {
    pub(super) letters: &'static str,
    pub(super) meaning: &'static str,
    /// The zone whose clocks go by this name.
    pub(super) zone: &'static str,
    pub(super) kind: Kind,
    /// Other meanings, in words.
    pub(super) others: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// The zone, at any time of year.
    Whole,
    /// The zone, although the letters strictly name its winter time.
    Loose,
    /// The zone's winter offset.
    Standard(&'static str),
    /// The zone's summer offset.
    Daylight(&'static str),
}

impl Abbreviation {
    pub(super) fn is_daylight(&self) -> bool {
        matches!(self.kind, Kind::Daylight(_))
    }

    pub(super) fn is_fixed(&self) -> bool {
        matches!(self.kind, Kind::Standard(_) | Kind::Daylight(_))
    }

    const fn or(self, others: &'static str) -> Self {
        Self { others, ..self }
    }
}

/// The abbreviation with these letters, in any case.
pub(super) fn get(letters: &str) -> Option<&'static Abbreviation> {
    ALL.iter().find(|known| known.letters.eq_ignore_ascii_case(letters))
}

const fn row(
    letters: &'static str,
    meaning: &'static str,
    zone: &'static str,
    kind: Kind,
) -> Abbreviation {
    Abbreviation { letters, meaning, zone, kind, others: "" }
}

use Kind::{Daylight, Loose, Standard, Whole};

#[rustfmt::skip]
pub(super) static ALL: &[Abbreviation] = &[
    row("Z", "Coordinated Universal Time", "UTC", Whole),
    row("UT", "Universal Time", "UTC", Whole),

    row("ET", "Eastern Time", "America/New_York", Whole),
    row("EST", "Eastern Standard Time", "America/New_York", Standard("-05:00")),
    row("EDT", "Eastern Daylight Time", "America/New_York", Daylight("-04:00")),
    row("CT", "Central Time", "America/Chicago", Whole),
    row("CST", "Central Time", "America/Chicago", Loose).or("China (Asia/Shanghai) or Cuba (America/Havana)"),
    row("CDT", "Central Daylight Time", "America/Chicago", Daylight("-05:00")).or("Cuba (America/Havana)"),
    row("MT", "Mountain Time", "America/Denver", Whole),
    row("MST", "Mountain Standard Time", "America/Denver", Standard("-07:00")),
    row("MDT", "Mountain Daylight Time", "America/Denver", Daylight("-06:00")),
    row("PT", "Pacific Time", "America/Los_Angeles", Whole),
    row("PST", "Pacific Time", "America/Los_Angeles", Loose).or("the Philippines (Asia/Manila)"),
    row("PDT", "Pacific Daylight Time", "America/Los_Angeles", Daylight("-07:00")),
    row("AKT", "Alaska Time", "America/Anchorage", Whole),
    row("AKST", "Alaska Standard Time", "America/Anchorage", Standard("-09:00")),
    row("AKDT", "Alaska Daylight Time", "America/Anchorage", Daylight("-08:00")),
    row("HST", "Hawaii Standard Time", "Pacific/Honolulu", Whole),
    row("HAST", "Hawaii-Aleutian Standard Time", "America/Adak", Standard("-10:00")),
    row("HADT", "Hawaii-Aleutian Daylight Time", "America/Adak", Daylight("-09:00")),
    row("HDT", "Hawaii-Aleutian Daylight Time", "America/Adak", Daylight("-09:00")),
    row("AST", "Atlantic Standard Time", "America/Halifax", Standard("-04:00")).or("Arabia (Asia/Riyadh)"),
    row("ADT", "Atlantic Daylight Time", "America/Halifax", Daylight("-03:00")),
    row("NST", "Newfoundland Standard Time", "America/St_Johns", Standard("-03:30")),
    row("NDT", "Newfoundland Daylight Time", "America/St_Johns", Daylight("-02:30")),

    row("ART", "Argentina Time", "America/Argentina/Buenos_Aires", Whole),
    row("BOT", "Bolivia Time", "America/La_Paz", Whole),
    row("BRT", "Brasília Time", "America/Sao_Paulo", Whole),
    row("BRST", "Brasília Summer Time", "America/Sao_Paulo", Daylight("-02:00")),
    row("AMT", "Amazon Time", "America/Manaus", Whole).or("Armenia (Asia/Yerevan)"),
    row("CLT", "Chile Standard Time", "America/Santiago", Standard("-04:00")),
    row("CLST", "Chile Summer Time", "America/Santiago", Daylight("-03:00")),
    row("COT", "Colombia Time", "America/Bogota", Whole),
    row("ECT", "Ecuador Time", "America/Guayaquil", Whole).or("Central Europe in Java (Europe/Paris)"),
    row("PET", "Peru Time", "America/Lima", Whole),
    row("PYT", "Paraguay Time", "America/Asuncion", Whole),
    row("UYT", "Uruguay Time", "America/Montevideo", Whole),
    row("VET", "Venezuela Time", "America/Caracas", Whole),

    row("BST", "British Summer Time", "Europe/London", Daylight("+01:00")).or("Bangladesh (Asia/Dhaka)"),
    row("WET", "Western European Time", "WET", Loose),
    row("WEST", "Western European Summer Time", "Europe/Lisbon", Daylight("+01:00")),
    row("CET", "Central European Time", "CET", Loose),
    row("CEST", "Central European Summer Time", "Europe/Berlin", Daylight("+02:00")),
    row("MEZ", "Central European Time", "Europe/Berlin", Loose),
    row("MESZ", "Central European Summer Time", "Europe/Berlin", Daylight("+02:00")),
    row("EET", "Eastern European Time", "EET", Loose),
    row("EEST", "Eastern European Summer Time", "Europe/Athens", Daylight("+03:00")),
    row("MSK", "Moscow Time", "Europe/Moscow", Whole),
    row("TRT", "Türkiye Time", "Europe/Istanbul", Whole),

    row("WAT", "West Africa Time", "Africa/Lagos", Whole),
    row("CAT", "Central Africa Time", "Africa/Maputo", Whole),
    row("EAT", "East Africa Time", "Africa/Nairobi", Whole),
    row("SAST", "South Africa Standard Time", "Africa/Johannesburg", Whole),

    row("IDT", "Israel Daylight Time", "Asia/Jerusalem", Daylight("+03:00")),
    row("IRST", "Iran Standard Time", "Asia/Tehran", Whole),
    row("GST", "Gulf Standard Time", "Asia/Dubai", Whole).or("South Georgia (Atlantic/South_Georgia)"),
    row("AFT", "Afghanistan Time", "Asia/Kabul", Whole),
    row("PKT", "Pakistan Standard Time", "Asia/Karachi", Whole),
    row("UZT", "Uzbekistan Time", "Asia/Tashkent", Whole),
    row("IST", "India Standard Time", "Asia/Kolkata", Whole).or("Ireland (Europe/Dublin) or Israel (Asia/Jerusalem)"),
    row("NPT", "Nepal Time", "Asia/Kathmandu", Whole),
    row("MMT", "Myanmar Time", "Asia/Yangon", Whole),
    row("ICT", "Indochina Time", "Asia/Bangkok", Whole),
    row("WIB", "Western Indonesia Time", "Asia/Jakarta", Whole),
    row("WITA", "Central Indonesia Time", "Asia/Makassar", Whole),
    row("WIT", "Eastern Indonesia Time", "Asia/Jayapura", Whole),
    row("MYT", "Malaysia Time", "Asia/Kuala_Lumpur", Whole),
    row("SGT", "Singapore Time", "Asia/Singapore", Whole),
    row("HKT", "Hong Kong Time", "Asia/Hong_Kong", Whole),
    row("PHT", "Philippine Time", "Asia/Manila", Whole),
    row("JST", "Japan Standard Time", "Asia/Tokyo", Whole),
    row("KST", "Korea Standard Time", "Asia/Seoul", Whole),

    row("AWST", "Australian Western Standard Time", "Australia/Perth", Whole),
    row("ACST", "Australian Central Standard Time", "Australia/Adelaide", Standard("+09:30")),
    row("ACDT", "Australian Central Daylight Time", "Australia/Adelaide", Daylight("+10:30")),
    row("AET", "Australian Eastern Time", "Australia/Sydney", Whole).or("Queensland (Australia/Brisbane)"),
    row("AEST", "Australian Eastern Standard Time", "Australia/Sydney", Standard("+10:00")),
    row("AEDT", "Australian Eastern Daylight Time", "Australia/Sydney", Daylight("+11:00")),
    row("NZT", "New Zealand Time", "Pacific/Auckland", Whole),
    row("NZST", "New Zealand Standard Time", "Pacific/Auckland", Standard("+12:00")),
    row("NZDT", "New Zealand Daylight Time", "Pacific/Auckland", Daylight("+13:00")),
    row("CHST", "Chamorro Standard Time", "Pacific/Guam", Whole),
    row("FJT", "Fiji Time", "Pacific/Fiji", Whole),
    row("SST", "Samoa Standard Time", "Pacific/Pago_Pago", Whole).or("Singapore (Asia/Singapore)"),
    row("AOE", "Anywhere on Earth", "Etc/GMT+12", Whole),
];

//! Days that go by a name.

use jiff::civil::{Date, Weekday};

use super::civil;
use crate::{Error, Result, Warnings, holiday};

pub(super) struct NamedDay {
    /// Its names, in small letters and without apostrophes, "saint" or a final "day".
    pub names: &'static [&'static str],
    rule: Rule,
    /// Where it is kept on this day, if other places keep it on another.
    pub region: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Rule {
    /// A month and a day.
    Fixed(i64, i64),
    /// Days from the nth such weekday of a month, or from the last one for -1.
    Nth {
        month: i64,
        nth: i8,
        weekday: Weekday,
        plus: i64,
    },
    /// Days from Western Easter.
    Easter(i64),
    OrthodoxEaster,
    /// The first day whose name starts so in a country's holiday calendar.
    Listed {
        calendar: &'static str,
        name: &'static str,
    },
}

const fn day(names: &'static [&'static str], rule: Rule) -> NamedDay {
    NamedDay { names, rule, region: None }
}

const fn american(names: &'static [&'static str], rule: Rule) -> NamedDay {
    NamedDay { names, rule, region: Some("the United States") }
}

const fn lunar(
    names: &'static [&'static str],
    region: &'static str,
    [calendar, name]: [&'static str; 2],
) -> NamedDay {
    NamedDay { names, rule: Rule::Listed { calendar, name }, region: Some(region) }
}

const fn nth(nth: i8, weekday: Weekday, month: i64) -> Rule {
    Rule::Nth { month, nth, weekday, plus: 0 }
}

const fn after_thanksgiving(plus: i64) -> Rule {
    Rule::Nth { month: 11, nth: 4, weekday: Weekday::Thursday, plus }
}

pub(super) static NAMED_DAYS: &[NamedDay] = &[
    day(&["new year"], Rule::Fixed(1, 1)),
    day(&["epiphany", "three kings"], Rule::Fixed(1, 6)),
    day(
        &["mlk", "mlk jr", "martin luther king", "martin luther king jr"],
        nth(3, Weekday::Monday, 1),
    ),
    day(&["australia day"], Rule::Fixed(1, 26)),
    day(&["groundhog"], Rule::Fixed(2, 2)),
    day(&["waitangi day"], Rule::Fixed(2, 6)),
    day(&["valentine"], Rule::Fixed(2, 14)),
    day(&["president", "washingtons birthday"], nth(3, Weekday::Monday, 2)),
    day(&["leap day"], Rule::Fixed(2, 29)),
    day(&["womens day", "international womens"], Rule::Fixed(3, 8)),
    day(&["pi day"], Rule::Fixed(3, 14)),
    day(&["patrick", "paddy"], Rule::Fixed(3, 17)),
    day(&["april fool", "all fools"], Rule::Fixed(4, 1)),
    day(&["earth day"], Rule::Fixed(4, 22)),
    day(&["georges day"], Rule::Fixed(4, 23)),
    day(&["anzac day"], Rule::Fixed(4, 25)),
    day(&["mardi gras", "shrove tuesday", "fat tuesday", "pancake day"], Rule::Easter(-47)),
    day(&["ash wednesday"], Rule::Easter(-46)),
    day(&["mothering sunday"], Rule::Easter(-21)),
    day(&["palm sunday"], Rule::Easter(-7)),
    day(&["maundy thursday", "holy thursday"], Rule::Easter(-3)),
    day(&["good friday"], Rule::Easter(-2)),
    day(&["holy saturday", "easter saturday"], Rule::Easter(-1)),
    day(&["easter", "easter sunday"], Rule::Easter(0)),
    day(&["easter monday"], Rule::Easter(1)),
    day(&["orthodox easter"], Rule::OrthodoxEaster),
    day(&["ascension"], Rule::Easter(39)),
    day(&["pentecost", "whitsun", "whit sunday"], Rule::Easter(49)),
    day(&["whit monday", "pentecost monday"], Rule::Easter(50)),
    day(&["corpus christi day"], Rule::Easter(60)),
    day(&["may day", "workers day", "international workers"], Rule::Fixed(5, 1)),
    day(&["cinco de mayo"], Rule::Fixed(5, 5)),
    american(&["mother"], nth(2, Weekday::Sunday, 5)),
    american(&["memorial day"], nth(-1, Weekday::Monday, 5)),
    american(&["flag day"], Rule::Fixed(6, 14)),
    american(&["father"], nth(3, Weekday::Sunday, 6)),
    day(&["juneteenth"], Rule::Fixed(6, 19)),
    day(&["canada day"], Rule::Fixed(7, 1)),
    american(&["independence day"], Rule::Fixed(7, 4)),
    day(&["bastille day"], Rule::Fixed(7, 14)),
    american(&["labor day", "labour day"], nth(1, Weekday::Monday, 9)),
    day(
        &["columbus day", "indigenous peoples", "canadian thanksgiving"],
        nth(2, Weekday::Monday, 10),
    ),
    day(&["halloween", "all hallows eve"], Rule::Fixed(10, 31)),
    day(&["all saints"], Rule::Fixed(11, 1)),
    day(&["all souls"], Rule::Fixed(11, 2)),
    day(&["guy fawkes", "guy fawkes night", "bonfire night"], Rule::Fixed(11, 5)),
    day(&["veterans", "remembrance day", "armistice day", "singles day"], Rule::Fixed(11, 11)),
    american(&["thanksgiving"], after_thanksgiving(0)),
    day(&["black friday"], after_thanksgiving(1)),
    day(&["cyber monday"], after_thanksgiving(4)),
    day(&["andrews day"], Rule::Fixed(11, 30)),
    day(&["christmas", "xmas"], Rule::Fixed(12, 25)),
    day(&["boxing day", "stephens day"], Rule::Fixed(12, 26)),
    day(&["new years eve", "new year eve", "nye", "hogmanay"], Rule::Fixed(12, 31)),
    lunar(&["chinese new year", "lunar new year"], "China", ["CN", "Chinese New Year"]),
    lunar(&["diwali", "deepavali"], "India", ["IN", "Diwali"]),
    lunar(&["eid al fitr"], "Saudi Arabia", ["SA", "Eid al-Fitr"]),
    lunar(&["eid al adha"], "Saudi Arabia", ["SA", "Eid al-Adha"]),
    lunar(&["passover", "pesach"], "Israel", ["IL", "Pesach"]),
    lunar(&["rosh hashanah"], "Israel", ["IL", "Rosh Hashanah"]),
    lunar(&["yom kippur"], "Israel", ["IL", "Yom Kippur"]),
];

impl NamedDay {
    pub fn in_year(&self, year: i64, warnings: &mut Warnings) -> Result<Date> {
        match self.rule {
            Rule::Fixed(month, day) => civil::date(year, month, day),
            Rule::Nth { month, nth, weekday, plus } => {
                let found = civil::date(year, month, 1)?.nth_weekday_of_month(nth, weekday);
                civil::add_days(found.map_err(|_| Error::overflow())?, plus)
            }
            Rule::Easter(plus) => from_march_22(year, western_easter(year) + plus),
            Rule::OrthodoxEaster => from_march_22(year, orthodox_easter(year)),
            Rule::Listed { calendar, name } => {
                let calendar = holiday::find(calendar, warnings)?.calendar();
                let year = civil::date(year, 1, 1)?.year();
                let days = calendar.holidays(year, &mut Warnings::new())?;
                let is_named = |listed: &str| listed.starts_with(name) && !listed.contains("Eve");
                let found =
                    days.iter().find(|day| !day.observed && day.name.split("; ").any(is_named));
                let found = found
                    .ok_or_else(|| civil::invalid_date(format!("No {name} is known in {year}")))?;
                if found.estimated {
                    warnings.add(format!("The date of {name} in {year} is an estimate"));
                }
                Ok(found.date)
            }
        }
    }
}

fn from_march_22(year: i64, days: i64) -> Result<Date> {
    civil::add_days(civil::date(year, 3, 22)?, days)
}

/// Days from 22 March, by the anonymous Gregorian computus.
fn western_easter(year: i64) -> i64 {
    let golden = year % 19;
    let century = year / 100;
    let rest = year % 100;
    let lunar = (century - (century + 8) / 25 + 1) / 3;
    let moon = (19 * golden + century - century / 4 - lunar + 15) % 30;
    let sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - moon - rest % 4) % 7;
    moon + sunday - 7 * ((golden + 11 * moon + 22 * sunday) / 451)
}

/// Days from 22 March, by the Julian computus and the drift between the two calendars.
fn orthodox_easter(year: i64) -> i64 {
    let moon = (19 * (year % 19) + 15) % 30;
    let sunday = (2 * (year % 4) + 4 * (year % 7) - moon + 34) % 7;
    moon + sunday + year / 100 - year / 400 - 2
}

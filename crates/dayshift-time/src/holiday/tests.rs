use super::*;

fn calendar(name: &str) -> Calendar {
    find(name, &mut Warnings::new()).unwrap().calendar()
}

#[test]
fn finds_calendars_by_code_and_name() {
    for (name, code, warning) in [
        ("DE-BY", "DE-BY", None),
        ("de_by", "DE-BY", None),
        ("Bavaria", "DE-BY", None),
        ("bayern", "DE-BY", None),
        ("Bavaria, Germany", "DE-BY", None),
        ("DE-Bayern", "DE-BY", None),
        ("Baden-Württemberg", "DE-BW", None),
        ("baden wurttemberg", "DE-BW", None),
        ("UK-SCT", "GB-SCT", None),
        ("Georgia, USA", "US-GA", None),
        ("AR-G", "AR-G", None),
        ("nyse", "XNYS", None),
        ("London Stock Exchange", "XLON", None),
        ("Euronext Paris", "XPAR", None),
        ("the United States", "US", None),
        ("Trinidad & Tobago", "TT", None),
        ("POL", "PL", None),
        ("Germany", "DE", Some("only the national holidays")),
        ("GB", "GB", Some("such as GB-ENG (England)")),
        ("UK", "GB-ENG", Some("England and Wales")),
        ("Georgia", "GE", Some("not US-GA (Georgia)")),
    ] {
        let mut warnings = Warnings::new();
        assert_eq!(find(name, &mut warnings).unwrap().code(), code);
        assert_eq!(
            warnings.as_slice().len(),
            usize::from(warning.is_some()),
            "{name}: {warnings:?}"
        );
        assert!(warning.is_none_or(|text| warnings.as_slice()[0].contains(text)), "{warnings:?}");
    }
}

#[test]
fn an_unknown_or_shared_name_is_refused_with_candidates() {
    for (name, hint) in [
        ("Bavria", "Did you mean DE-BY (Bavaria)"),
        ("Gemrany", "DE (Germany)"),
        ("Westphalia", "DE-NW"),
        ("Bavaria, France", "Name a country"),
        ("La Rioja", "Give the code of one: AR-F (La Rioja), ES-RI"),
        ("", "Name a country"),
        (&"x ".repeat(5000), "Name a country"),
    ] {
        let error = find(name, &mut Warnings::new()).unwrap_err();
        assert!(error.hint().unwrap().contains(hint), "{error}");
    }
}

#[test]
fn every_calendar_is_found_by_its_code_and_follows_its_country() {
    let count = |kind| calendars().iter().filter(|it| it.kind() == kind).count();
    assert_eq!([Kind::Country, Kind::Subdivision, Kind::Market].map(count), [250, 660, 79]);
    assert_eq!(calendars().iter().flat_map(Listing::subdivisions).count(), 660);
    for listing in calendars() {
        let found = find(&listing.code().to_lowercase(), &mut Warnings::new()).unwrap();
        assert_eq!((found.code(), found.name()), (listing.code(), listing.name()));
    }
    for listing in calendars().iter().step_by(40) {
        assert!(listing.calendar().years().contains(&2027), "{}", listing.code());
    }
    assert!(data_version().split('.').all(|part| part.parse::<u32>().is_ok()));
}

#[test]
fn days_carry_their_names_and_flags() {
    for (code, day, expected) in [
        ("US", date(2027, 12, 31), Some(("New Year's Day (observed)", true, false))),
        ("US", date(2020, 6, 19), None),
        ("US", date(2027, 10, 11), Some(("Columbus Day", false, false))),
        ("US-TX", date(2027, 10, 11), None),
        (
            "CA",
            date(2027, 9, 30),
            Some(("National Day for Truth and Reconciliation", false, false)),
        ),
        ("AU", date(2027, 12, 28), Some(("Boxing Day (observed)", true, false))),
        ("AU", date(2027, 10, 4), None),
        ("UK", date(2022, 9, 19), Some(("State Funeral of Queen Elizabeth II", false, false))),
        ("JP", date(2027, 11, 3), Some(("Culture Day", false, false))),
        ("AE", date(2030, 2, 4), Some(("Eid al-Fitr (estimated)", false, true))),
    ] {
        let calendar = calendar(code);
        let days = calendar.holidays(day.year(), &mut Warnings::new()).unwrap();
        let found = days.iter().find(|it| it.date == day);
        assert_eq!(found.map(|it| (it.name, it.observed, it.estimated)), expected, "{code} {day}");
    }
}

#[test]
fn keeps_half_days_and_make_up_days() {
    let exchange = calendar("XNYS");
    let halves: Vec<_> = exchange.half_days(2024).unwrap().iter().map(|it| it.date).collect();
    assert_eq!(halves, [date(2024, 7, 3), date(2024, 11, 29), date(2024, 12, 24)]);
    assert_eq!(
        calendar("CN").make_up_days(2024).unwrap()[..2],
        [date(2024, 2, 4), date(2024, 2, 18)]
    );
}

#[test]
fn a_year_outside_the_data_is_refused() {
    for (code, years) in [("IN", 2001..=2035), ("LK", 2003..=2027), ("US", 1901..=2100)] {
        let calendar = calendar(code);
        assert_eq!(calendar.years(), years);
        for year in [years.start() - 1, years.end() + 1, i16::MAX] {
            let error = calendar.holidays(year, &mut Warnings::new()).unwrap_err();
            assert!(error.message().ends_with(&format!("and not {year}")), "{error}");
        }
    }
}

#[test]
fn a_custom_calendar_keeps_the_days_within_its_years() {
    let days = [(date(2027, 6, 1), "Outing"), (date(2027, 6, 1), "Outing"), (date(2030, 1, 2), "")];
    let own = Calendar::custom("acme", 2027..=2028, days);
    let names = |year| {
        let days = own.holidays(year, &mut Warnings::new())?;
        Ok::<_, Error>(days.iter().map(|it| it.name).collect::<Vec<_>>())
    };
    assert_eq!((own.name(), names(2027), names(2028)), ("acme", Ok(vec!["Outing"]), Ok(vec![])));
    assert!(names(2030).unwrap_err().hint().unwrap().starts_with("Add that year's days"));
    assert_eq!(Calendar::custom("all", i16::MIN..=i16::MAX, []).years(), -9999..=9999);
}

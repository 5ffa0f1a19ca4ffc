//! The date math of Grafana and Elasticsearch: `now-7d/d` and `2026-03-01||+1M/M`.

use super::cursor::Cursor;
use super::parts::{Amount, Unit};
use super::{Anchor, Reader, Reading, iso, meaning};
use crate::{Error, Result, Warnings};

enum Operation {
    Add(Amount),
    /// To the whole unit that holds the moment.
    Round(Unit),
}

/// Reads `input`, unless it has another shape or the grammar reads it, as it does `now-7d`.
pub(super) fn read(
    reader: &Reader,
    input: &str,
    warnings: &mut Warnings,
) -> Option<Result<Reading>> {
    let (base, operations) = match input.strip_prefix("now") {
        Some(math) if math.contains(['/', 'M']) => {
            (Ok(Reading::instant(reader.now.clone(), Anchor::Wall)), scan(math)?)
        }
        _ => {
            let (date, math) = input.split_at(input.find('|')?);
            let operations = scan(math.strip_prefix("||")?)?;
            (iso::read(reader, date, warnings)?, operations)
        }
    };
    let apply = |so_far: Reading, operation: &Operation| match operation {
        Operation::Add(amount) => {
            let moment = meaning::moved(reader, &so_far.moment, *amount, warnings)?;
            Ok(Reading::instant(moment, so_far.anchor))
        }
        Operation::Round(unit) => {
            let period = meaning::unit_around(&so_far.moment, *unit).ok_or_else(Error::overflow)?;
            let moment = period.start.clone();
            Ok(Reading { moment, has_time: *unit < Unit::Day, period: Some(period), ..so_far })
        }
    };
    Some(base.and_then(|base| operations.iter().try_fold(base, apply)))
}

fn scan(math: &str) -> Option<Vec<Operation>> {
    let mut cursor = Cursor::new(math);
    let mut operations = Vec::new();
    while !cursor.is_done() {
        operations.push(if cursor.eat(b"/") {
            Operation::Round(unit(&mut cursor)?)
        } else {
            let sign = cursor.sign()?;
            let count: i64 = cursor.digit_run().parse().ok()?;
            Operation::Add(Amount::of(sign * count, unit(&mut cursor)?))
        });
    }
    Some(operations)
}

fn unit(cursor: &mut Cursor) -> Option<Unit> {
    const UNITS: [(&[u8], Unit); 8] = [
        (b"y", Unit::Year),
        (b"Q", Unit::Quarter),
        (b"M", Unit::Month),
        (b"w", Unit::Week),
        (b"d", Unit::Day),
        (b"hH", Unit::Hour),
        (b"m", Unit::Minute),
        (b"s", Unit::Second),
    ];
    UNITS.iter().find(|(letters, _)| cursor.eat(letters)).map(|(_, unit)| *unit)
}

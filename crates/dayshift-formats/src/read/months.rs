//! Rewrites a date in another language in English, as Jira's `07/févr./26 5:58 PM` needs.

use super::text::one_line;

/// Each month, and how its names start in other languages.
const MONTHS: [(&str, &str); 12] = [
    ("Jan", "jan jän ene gen янв sty 一月"),
    ("Feb", "feb fév fev фев lut 二月"),
    ("Mar", "mar mär mrz mrt maa мар 三月"),
    ("Apr", "apr avr abr апр kwi 四月"),
    ("May", "may mai mag mei maj мая май 五月"),
    ("Jun", "jun juin giu июн cze 六月"),
    ("Jul", "jul juil lug июл lip 七月"),
    ("Aug", "aug aoû aou ago авг sie 八月"),
    ("Sep", "sep set сен wrz 九月"),
    ("Oct", "oct okt out ott окт paź 十月"),
    ("Nov", "nov ноя lis 十一月"),
    ("Dec", "dec dez déc dic дек gru 十二月"),
];

const HALVES: [(&str, &str); 2] =
    [("AM", "am a.m. vorm. дп 午前 上午 오전"), ("PM", "pm p.m. nachm. пп 午後 下午 오후")];

/// Words between the parts of a date and a time. Any other, such as a zone, may change its meaning.
const FILLERS: &str = "de del à às a la las alle ore om um uhr uur h г года в r roku o \
    年 月 日 년 월 일 am pm p m vorm nachm дп пп 午前 午後 上午 下午 오전 오후";

/// The same date and time without the words of another language.
pub(super) fn in_english(text: &str) -> Option<String> {
    let text = one_line(&text.to_lowercase()).replace(". m.", ".m.");
    // A weekday may come first.
    let text = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != ':');
    let (times, numbers): (Vec<&str>, Vec<&str>) =
        numbers.filter(|part| !part.is_empty()).partition(|part| part.contains(':'));
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.filter(|word| !FILLERS.split(' ').any(|it| it == *word)).collect();
    let date = match (numbers.as_slice(), words.as_slice()) {
        ([day, year], [name]) if day.len() <= 2 => format!("{day}/{}/{year}", month(name)?),
        ([year, month, day], []) if year.len() == 4 => format!("{year}-{month:0>2}-{day:0>2}"),
        ([year, month, day], []) if text.contains(['年', '년']) => {
            format!("20{year}-{month:0>2}-{day:0>2}")
        }
        ([day, month, year], []) if text.contains(['月', '월']) => {
            let (month, _) = MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?;
            format!("{day}/{month}/{year}")
        }
        ([first, second, year], []) => {
            let separator = if text.contains('/') { '/' } else { '.' };
            format!("{first}{separator}{second}{separator}{year}")
        }
        _ => return None,
    };
    let half = HALVES.iter().find(|(_, marks)| marks.split(' ').any(|mark| text.contains(mark)));
    match (times.as_slice(), half) {
        ([], _) => Some(date),
        ([time], None) => Some(format!("{date} {time}")),
        ([time], Some((half, _))) => Some(format!("{date} {time} {half}")),
        _ => None,
    }
}

fn month(word: &str) -> Option<&'static str> {
    let found = MONTHS.iter().find(|(_, starts)| starts.split(' ').any(|it| word.starts_with(it)));
    found.map(|(english, _)| *english)
}

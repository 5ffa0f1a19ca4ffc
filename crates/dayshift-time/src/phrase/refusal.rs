//! Words that speak of time and are not read, and what to say of them.

use super::token::Token;
use super::words::Word;
use crate::{Error, ErrorKind, text};

/// Words for days, months and units that English lacks. A shared word goes to the first language.
const LANGUAGES: [(&str, &str); 9] = [
    (
        "German",
        "heute morgen gestern übermorgen vorgestern jetzt uhr montag dienstag mittwoch donnerstag \
         freitag samstag sonntag januar februar märz juni juli oktober dezember woche wochen monat \
         monaten jahr jahren tage tagen stunde stunden minuten nächste nächsten nächster letzte \
         letzten letzter seit abend mittag",
    ),
    (
        "French",
        "aujourd'hui aujourd’hui demain hier maintenant lundi mardi mercredi jeudi vendredi samedi \
         dimanche janvier février fevrier mars avril mai juin juillet août aout septembre octobre \
         novembre décembre semaine semaines mois année jour jours heure heures prochain prochaine \
         dernier dernière derniers depuis soir matin",
    ),
    (
        "Spanish",
        "hoy mañana manana ayer ahora lunes martes miércoles miercoles jueves viernes sábado sabado \
         domingo enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre \
         diciembre semana semanas mes meses año años día días hora horas minutos próximo próxima \
         pasado pasada hace desde tarde noche",
    ),
    (
        "Portuguese",
        "hoje amanhã amanha ontem agora segunda terça quarta quinta sexta feira janeiro fevereiro \
         março maio junho julho setembro outubro novembro dezembro mês dias passado passada",
    ),
    (
        "Italian",
        "oggi domani dopodomani ieri adesso lunedì martedì mercoledì giovedì venerdì sabato domenica \
         gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre settimana mese \
         anno giorno giorni prossimo prossima scorso scorsa",
    ),
    (
        "Dutch",
        "vandaag gisteren overmorgen maandag dinsdag woensdag donderdag vrijdag zaterdag zondag \
         januari februari maart mei augustus maand jaar dagen uur volgende vorige geleden",
    ),
    ("Swedish", "idag imorgon igår måndag tisdag onsdag torsdag fredag lördag söndag vecka nästa"),
    (
        "Polish",
        "dziś dzisiaj jutro wczoraj poniedziałek wtorek środa czwartek piątek sobota niedziela \
         tydzień tygodniu temu",
    ),
    ("Turkish", "bugün yarın dün pazartesi salı çarşamba perşembe cuma cumartesi pazar hafta"),
];

/// English words with no one meaning, what is wrong with them, and what to write.
const UNDEFINED: [(&str, &str, &str); 3] = [
    (
        "spring summer autumn fall winter",
        "names a season, whose dates differ from place to place",
        "Name the months, as in \"June to August 2027\"",
    ),
    (
        "fy fiscal financial fytd",
        "names a fiscal period, whose dates differ from one business to the next",
        "Name the months, as in \"April 2026 to March 2027\"",
    ),
    (
        "few several recent recently lately soon",
        "does not say how long",
        "Give a number, as in \"in 3 days\" or \"the last 7 days\"",
    ),
];

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Whether `word` speaks of time, though some place has that name too, as Spring and Mayo do.
pub(super) fn is_about_time(word: &str) -> bool {
    let word = word.to_lowercase();
    let mut all = LANGUAGES.iter().map(|it| it.1).chain(UNDEFINED.iter().map(|it| it.0));
    all.any(|words| lists(words, &word))
}

/// Why `input` was not read, if its words tell more than the grammar can.
pub(super) fn explain(input: &str, tokens: &[Token]) -> Option<Error> {
    let unknown = tokens.iter().filter(|token| token.word == Word::Unknown);
    let unknown: Vec<_> = unknown.map(|token| token.spelling(input).to_lowercase()).collect();
    let count = |words: &str| unknown.iter().filter(|word| lists(words, word)).count();
    let refuse = |fault: &str, hint: &str| {
        let message = format!("{} {fault}", text::quoted(input));
        Some(Error::new(ErrorKind::Unparseable, message).with_hint(hint))
    };
    let translate = "Translate it, or write ISO 8601 such as 2026-03-04T15:00";

    let likeliest = LANGUAGES.iter().rev().max_by_key(|(_, words)| count(words));
    if let Some((language, _)) = likeliest.filter(|(_, words)| count(words) > 0) {
        return refuse(&format!("looks like {language}, and only English is read"), translate);
    }
    // The Latin letters end here, but for some that Vietnamese adds.
    if input.chars().any(|letter| letter > '\u{2ff}' && letter.is_alphabetic()) {
        return refuse("is in another language, and only English is read", translate);
    }
    if let Some((_, fault, hint)) = UNDEFINED.iter().find(|(words, ..)| count(words) > 0) {
        return refuse(fault, hint);
    }
    let is_open = matches!(tokens, [first, _, ..] if matches!(first.word, Word::Before | Word::After))
        || count("onward onwards") > 0;
    if is_open {
        return refuse(
            "has only one end",
            "Give both, or write \"since Monday\" or \"until Friday\"",
        );
    }
    None
}

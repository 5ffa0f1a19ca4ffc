//! A position in text, for the formats that are read character by character.

/// The text that is still to be read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t>(&'t str);

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self(text)
    }

    pub fn rest(self) -> &'t str {
        self.0
    }

    pub fn is_done(self) -> bool {
        self.0.is_empty()
    }

    /// Takes one of the given ASCII characters.
    pub fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = self.0.as_bytes().first().is_some_and(|byte| any_of.contains(byte));
        if found {
            self.0 = &self.0[1..];
        }
        found
    }

    /// Takes `text`, in any letter case.
    pub fn eat_text(&mut self, text: &str) -> bool {
        let found = self.0.get(..text.len()).is_some_and(|head| head.eq_ignore_ascii_case(text));
        if found {
            self.0 = &self.0[text.len()..];
        }
        found
    }

    /// Takes a plus or minus sign, as 1 or -1.
    pub fn sign(&mut self) -> Option<i64> {
        if self.eat(b"+") {
            Some(1)
        } else {
            (self.eat(b"-") || self.eat_text("\u{2212}")).then_some(-1)
        }
    }

    /// How many digits come next.
    pub fn digits_ahead(self) -> usize {
        self.0.bytes().take_while(u8::is_ascii_digit).count()
    }

    /// Takes all the digits that come next.
    pub fn digit_run(&mut self) -> &'t str {
        let (run, rest) = self.0.split_at(self.digits_ahead());
        self.0 = rest;
        run
    }

    /// Takes exactly `count` digits, which must be 18 at most.
    pub fn digits(&mut self, count: usize) -> Option<i64> {
        let mut value = 0;
        for byte in self.0.as_bytes().get(..count)? {
            value = value * 10 + i64::from(char::from(*byte).to_digit(10)?);
        }
        self.0 = &self.0[count..];
        Some(value)
    }

    /// Takes a decimal mark and its digits, as billionths.
    pub fn fraction(&mut self) -> Option<i64> {
        let mut ahead = *self;
        if !ahead.eat(b".,") || ahead.digits_ahead() == 0 {
            return None;
        }
        let value = billionths(ahead.digit_run());
        *self = ahead;
        Some(value)
    }

    /// Takes `+02`, `+0200`, `+02:00` or `+02:00:30`, as seconds east of Greenwich.
    pub fn offset(&mut self) -> Option<i64> {
        let mut ahead = *self;
        let sign = ahead.sign()?;
        let mut seconds = ahead.digits(2)? * 3600;
        for unit in [60, 1] {
            let mut part = ahead;
            part.eat(b":");
            let Some(value) = part.digits(2).filter(|value| *value < 60) else { break };
            seconds += value * unit;
            ahead = part;
        }
        *self = ahead;
        Some(sign * seconds)
    }
}

/// The digits after a decimal mark, as billionths. Finer digits are dropped.
pub(super) fn billionths(digits: &str) -> i64 {
    let padded = digits.bytes().chain(std::iter::repeat(b'0')).take(9);
    padded.fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))
}

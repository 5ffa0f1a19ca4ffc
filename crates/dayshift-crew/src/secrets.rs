//! Keeping the secrets in a run's environment out of all that it stores and publishes.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::Path;

use serde_json::Value;

/// A name that holds one of these is a secret's.
const NAME_PARTS: [&str; 8] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "WEBHOOK"];
/// So is one that has one of these as a whole word.
const NAME_WORDS: [&str; 10] =
    ["KEY", "KEYS", "PASS", "PWD", "PAT", "AUTH", "AUTHORIZATION", "COOKIE", "DSN", "JWT"];
const MIN_BYTES: usize = 6;
/// A plain word or number that is shorter, such as `postgres`, is masked nowhere: it is everywhere.
const MIN_PLAIN_BYTES: usize = 12;

/// Each secret value with what stands in for it, longest first.
pub(crate) struct Secrets(Vec<(String, String)>);

impl Secrets {
    pub(crate) fn among(environment: &[(OsString, OsString)]) -> Self {
        let mut secrets = Vec::new();
        for (name, value) in environment {
            let name = name.to_string_lossy();
            let value = value.to_string_lossy();
            let is_secret = is_a_secrets_name(&name) && !is_a_file(&value);
            // Output is read a line at a time, so each line of a private key is masked by itself.
            let lines = value.lines().map(str::trim).filter(|_| is_secret);
            for text in lines.chain(password_in(&value)).filter(|text| stands_out(text)) {
                let mask = format!("[masked {}]", name.replace(['"', '\\'], ""));
                let json = Value::from(text).to_string();
                secrets.push((json[1..json.len() - 1].to_owned(), mask.clone()));
                secrets.push((text.to_owned(), mask));
            }
        }
        secrets.sort_by_key(|(text, _)| (Reverse(text.len()), text.clone()));
        secrets.dedup_by(|one, other| one.0 == other.0);
        Self(secrets)
    }

    pub(crate) fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = Cow::Borrowed(text);
        for (secret, mask) in &self.0 {
            if text.contains(secret) {
                text = text.replace(secret, mask).into();
            }
        }
        text
    }

    /// Masks every text in `value`.
    pub(crate) fn mask_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.mask(text).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.mask_json(field)),
            _ => {}
        }
    }
}

fn is_a_secrets_name(name: &str) -> bool {
    let name = name.to_uppercase();
    NAME_PARTS.iter().any(|part| name.contains(part))
        || name.split(['_', '-', '.']).any(|word| NAME_WORDS.contains(&word))
}

/// Such as `PWD` and `SSH_AUTH_SOCK`, which say where something is.
fn is_a_file(value: &str) -> bool {
    let path = Path::new(value);
    path.is_absolute() && path.exists()
}

/// The password of an address such as `postgres://ada:password@host/shop`.
fn password_in(value: &str) -> Option<&str> {
    let (_, rest) = value.split_once("://")?;
    let (user, _) = rest.rsplit_once('@')?;
    let password = user.split_once(':').map_or(user, |(_, password)| password);
    (!user.split(':').next()?.contains('/')).then_some(password)
}

fn stands_out(text: &str) -> bool {
    let is_all = |kind: fn(&u8) -> bool| text.as_bytes().iter().all(kind);
    let is_plain = is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_digit);
    text.len() >= if is_plain { MIN_PLAIN_BYTES } else { MIN_BYTES }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_and_ordinary_values_are_not() {
        let folder = std::env::temp_dir().display().to_string() + "/.././";
        for (name, value, printed, shown) in [
            ("OPENAI_API_KEY", "sk-a1b2c3", "key=sk-a1b2c3;", "key=[masked OPENAI_API_KEY];"),
            ("npm_token", "abcdefghijklmn", "abcdefghijklmn", "[masked npm_token]"),
            ("DB_PASS", r#"a"b\c1d"#, r#"{"p":"a\"b\\c1d"}"#, r#"{"p":"[masked DB_PASS]"}"#),
            ("SSH_KEY", "--BEGIN--\r\nMIIEv0A\n", "+MIIEv0A", "+[masked SSH_KEY]"),
            ("DB", "postgres://ada:p@ss/w0rd@db/shop", "p@ss/w0rd", "[masked DB]"),
            ("REMOTE", "https://ghp_a1b2@git.example/x", "ghp_a1b2", "[masked REMOTE]"),
            ("PAGE", "https://example.com/@ada", "example.com/", "example.com/"),
            ("POSTGRES_PASSWORD", "postgres", "use postgres;", "use postgres;"),
            ("MAX_TOKENS", "100000", "100000", "100000"),
            ("GIT_AUTHOR_NAME", "Ada Lovelace", "Ada Lovelace", "Ada Lovelace"),
            ("SSH_AUTH_SOCK", &folder, &folder, &folder),
        ] {
            let secrets = Secrets::among(&[(name.into(), value.into())]);
            assert_eq!(secrets.mask(printed), shown, "{name}");
        }
    }

    #[test]
    fn a_secret_that_holds_another_is_masked_whole() {
        let environment = [("A_KEY", "abc-123"), ("B_KEY", "abc-123-456")];
        let secrets = Secrets::among(&environment.map(|(name, value)| (name.into(), value.into())));
        let mut value = serde_json::json!({"steps": ["abc-123-456", 7]});
        secrets.mask_json(&mut value);
        assert_eq!(value, serde_json::json!({"steps": ["[masked B_KEY]", 7]}));
    }
}

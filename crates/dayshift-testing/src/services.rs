//! The servers that tests run against.

/// A setting that `scripts/with-postgres` exports.
pub fn postgres_setting(name: &str) -> String {
    std::env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set: run `./dev test`, which starts PostgreSQL"))
}

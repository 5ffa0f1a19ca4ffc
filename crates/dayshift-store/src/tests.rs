//! Addresses and connections. What operations see of a failing database is tested in
//! `dayshift-work`.

use std::io::{self, ErrorKind};
use std::time::Duration;

use dayshift_testing::postgres_setting;
use tokio_postgres::config::SslMode;

use crate::Storage;
use crate::connection::Timeouts;
use crate::postgres::tls::Trust;
use crate::postgres::url::Address;
use crate::sqlite;

const SHORT: Duration = Duration::from_millis(50);

#[test]
fn with_no_sslmode_only_this_machine_goes_unverified() {
    let verified = || (SslMode::Require, Trust::Host(None));
    let preferred = || (SslMode::Prefer, Trust::Anyone);
    for (url, expected) in [
        ("db.example.com", vec![verified()]),
        ("postgres/work?ssl=true", vec![verified()]),
        ("10.0.0.5,localhost.example.com", vec![verified(), verified()]),
        ("localhost?hostaddr=10.0.0.5", vec![verified()]),
        ("localhost?host=db", vec![verified()]),
        ("LocalHost,db,127.0.0.2,[::1]", vec![preferred(), verified(), preferred(), preferred()]),
        ("%2Fsocket", vec![(SslMode::Disable, Trust::Anyone)]),
        ("db?sslrootcert=a", vec![(SslMode::Require, Trust::Host(Some("a".to_owned())))]),
        ("db?sslmode=prefer", vec![preferred()]),
    ] {
        let servers = Address::parse(&format!("postgres://{url}")).unwrap().servers.into_iter();
        let found = servers.map(|server| (server.config.get_ssl_mode(), server.trust));
        assert_eq!(Vec::from_iter(found), expected, "{url}");
    }
}

#[test]
fn postgres_is_verified_as_much_as_sslmode_asks() {
    let folder = postgres_setting("DAYSHIFT_TEST_POSTGRES_DIR");
    let timeouts = Timeouts { lock: SHORT, silence: Duration::from_secs(60) };
    for (host, mode, roots, expected) in [
        ("127.0.0.1", "disable", "", Ok(false)),
        ("127.0.0.1", "prefer", "", Ok(true)),
        ("127.0.0.1", "require", "", Ok(true)),
        ("127.0.0.1", "verify-ca", "ca.crt", Ok(true)),
        ("localhost", "verify-full", "ca.crt", Ok(true)),
        ("127.0.0.1", "verify-full", "ca.crt", Err("not valid for name")),
        ("localhost", "verify-full", "other-ca.crt", Err("UnknownIssuer")),
        ("localhost", "verify-full", "", Err("UnknownIssuer")),
        ("localhost", "verify-ca", "other-ca.crt", Err("UnknownIssuer")),
        ("localhost", "require", "other-ca.crt", Err("UnknownIssuer")),
        ("localhost", "verify-ca", "missing.crt", Err("missing.crt cannot be used")),
        ("localhost", "verify-ca", "server.ext", Err("no certificate")),
    ] {
        let server = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL").replace("127.0.0.1", host);
        let roots =
            if roots.is_empty() { String::new() } else { format!("sslrootcert={folder}/{roots}") };
        let storage = Storage::at_url(&format!("{server}?sslmode={mode}&{roots}"));
        let encrypted = storage.connect(true, timeouts).and_then(|connection| {
            let sql = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            connection.unwrap().query(sql, &[])?.remove(0).decode::<bool>()
        });
        match expected {
            Ok(expected) => assert_eq!(encrypted, Ok(expected), "{mode}"),
            Err(part) => assert!(
                encrypted.as_ref().is_err_and(|it| it.message.contains(part)),
                "{encrypted:?}"
            ),
        }
    }
}

#[test]
fn urls_are_read_as_people_write_them() {
    for (url, password, shown) in [
        ("postgres://u:p%40ss@db/work", "p@ss", "postgres://db:5432/work"),
        ("postgresql://u:p@s/s?x@db:7/work?", "p@s/s?x", "postgres://db:7/work"),
        ("postgres://db?user=u@corp&password=pw", "pw", "postgres://db:5432/"),
        ("postgres://u:pw@db/work?port=7", "pw", "postgres://db:7/work"),
        ("postgres://u:pw@db/work?host=a,b&port=7,8", "pw", "postgres://a:7,b:8/work"),
        ("postgres://u:pw@/work?host=a&port=7&host=b&port=8", "pw", "postgres://a:7,b:8/work"),
        ("postgres://u:pw@?hostaddr=::1&hostaddr=::2", "pw", "postgres://::1:5432,::2:5432/"),
        ("postgres://u:pw@a,[::1]:8,[::2]", "pw", "postgres://a:5432,::1:8,::2:5432/"),
        ("postgres://u:pw@:7?hostaddr=127.0.0.1&dbname=w", "pw", "postgres://127.0.0.1:7/w"),
        ("postgres://u:pw@%2Fsocket/work", "pw", "postgres:///socket:5432/work"),
    ] {
        assert_eq!(
            Address::parse(url).unwrap().servers[0].config.get_password(),
            Some(password.as_bytes())
        );
        assert_eq!(format!("{:?}", Storage::at_url(url)), format!("Storage({shown})"));
    }
    assert_eq!(
        Address::parse("postgres://db?sslrootcert=system").unwrap().servers[0].trust,
        Trust::Host(None)
    );
    assert_eq!(Storage::at_url(" sqlite:a.db ").to_string(), "a.db");
    assert_eq!(Storage::at_url("postgres://db").file(), None);
}

#[test]
fn options_mean_what_they_do_to_libpq() {
    let read = |options: &str| {
        Address::parse(&format!("postgres://localhost?{options}")).unwrap().servers.remove(0).config
    };
    for (options, same) in [
        ("ssl=true", "sslmode=require"),
        ("sslmode=disable&requiressl=1", "sslmode=disable"),
        ("gssencmode=disable&client_encoding=UTF8&sslsni=1&sslcompression=0", ""),
        ("keepalives_count=3", "keepalives_retries=3"),
        ("target_session_attrs=primary", "target_session_attrs=read-write"),
        ("fallback_application_name=b", "application_name=b"),
        ("application_name=a&fallback_application_name=b", "application_name=a"),
        ("load_balance_hosts=random", "load_balance_hosts=random&host=localhost,localhost"),
    ] {
        assert_eq!(read(options), read(same), "{options}");
    }
    let own = read("keepalives_idle=7&tcp_user_timeout=7000");
    assert_eq!([own.get_keepalives_idle(), *own.get_tcp_user_timeout().unwrap()], [SHORT * 140; 2]);
    assert_eq!(read("host=/socket&sslmode=require").get_ssl_mode(), SslMode::Disable);
}

#[test]
fn a_full_disk_is_named() {
    let full = sqlite::io_failure("db".as_ref(), &io::Error::from(ErrorKind::StorageFull));
    assert!(full.hint.unwrap().contains("Free some space"));
}

//! Errors and stack traces, from any program.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

macro_rules! runs {
    ($($runtime:literal: $place:literal),+) => {[$((
        include_str!(concat!("../traces/", $runtime, "-1.txt")),
        include_str!(concat!("../traces/", $runtime, "-2.txt")),
        $place,
    )),+]};
}

/// What each runtime printed for one bug, run in two folders and with its lines moved.
const RUNS: [(&str, &str, &str); 6] = runs!(
    "rust": "cart::price",
    "python": "total in cart.py",
    "javascript": "cart.js",
    "java": "shop.Cart.total",
    "go": "main.(*Cart).price",
    "dotnet": "Shop.Cart.Price"
);

fn strong_keys(title: &str, body: &str, signature: Option<&str>) -> Vec<Key> {
    keys(title, body, signature).strong
}

#[test]
fn hashes_change_only_with_a_migration() {
    let trace = "java.lang.IllegalStateException: no total\n\tat shop.Cart.total(Cart.java:3)";
    let keys = strong_keys("Cart total is lost", trace, Some("Invoice 48213 has no ledger entry"));
    let hashes: Vec<_> = keys.iter().map(|key| (key.kind().as_str(), key.hash())).collect();
    assert_eq!(
        hashes,
        [
            ("identical_text", "57b06c82f86a140a"),
            ("stack_trace", "967ec54f9cf40ca0"),
            ("error", "e59cd7c1c12641d9")
        ]
    );
}

#[test]
fn a_real_trace_merges_with_its_next_run_however_it_is_pasted() {
    for (first, second, place) in RUNS {
        let quoted: String = second.lines().map(|line| format!("> {line}\r\n")).collect();
        let coloured: String =
            second.lines().map(|line| format!("\x1b[1;31m{line}\x1b[0m\r")).collect();
        let told =
            format!("\u{feff}It fails with this error:\n```\n{second}```\nSeen twice today.");
        for second in [second, &quoted, &coloured, &told, &second.replace("    ", "\u{a0} ")] {
            assert_eq!(shared(first, second), Some(KeyKind::StackTrace), "{second}");
        }
        let reason = format!("Both reports have the same stack trace, through {place}.");
        assert_eq!(strong_keys("", first, None)[1].reason(), reason);
        let [stated, found] = [keys("", "", Some(first)), keys("", first, None)];
        assert_eq!(merging(&stated, &found), Some(KeyKind::StackTrace));
    }
}

#[test]
fn a_real_trace_through_another_function_stays_apart() {
    for (first, second, _) in RUNS {
        let other = second.replace("total", "refund").replace("Total", "Refund");
        assert_eq!(shared(first, &other), None, "{other}");
    }
}

#[test]
fn what_differs_between_runs_does_not_count() {
    for (first, second) in [
        ("/home/ann/shop/rates.json", r"C:\Users\bob\shop\rates.json"),
        ("src/rates.ts:12:7", "/builds/9/src/rates.ts:140:22"),
        ("/tmp/pytest-3/a1", "/tmp/other"),
        ("/var/folders/x/.tmpQ3a", r"C:\Users\a\Temp\b"),
        ("/home/ann/shop", "/Users/bob/shop"),
        ("GET /orders/17/lines", "GET /orders/90210/lines"),
        ("at 0x7ffd5e8a1b20", "at 0xc000012345"),
        ("error 0x7ffd5e8a1b20", "error 0x7ffd00001b20"),
        ("Cart@7e9e5f8a", "Cart@1b6d35"),
        ("6e975b19-2825-499b-8b8d-82f81b2a5713", "cee4425c-9d9b-49f2-abcd-0f5974698dca"),
        ("commit 3fa9c01", "commit 77b0e2d"),
        ("req_a1B2c3D4e5", "req_Z9y8X7w6V5"),
        ("userId=7", "userId=1234"),
        ("line 7, column 2", "line 80, column 14"),
        ("the len is 3 but the index is 7", "the len is 0 but the index is 2"),
        ("worker-3", "worker-12"),
        ("10.0.0.7:5432", "192.168.1.20:61000"),
        ("at 2031-01-05T10:00:01.5Z", "at 2031-02-06T23:59:00Z"),
        ("at 10:00:01", "at 23:59:59.123"),
        ("index out of range [5] with capacity 3", "index out of range [9] with capacity 2"),
        ("KeyError: 48213", "KeyError: 7"),
        ("KeyError: 'user_123'", "KeyError: 'user_456'"),
        ("request_id=abc123", "request_id=Zq9"),
        ("in transaction 4821", "in transaction 977"),
        ("of ann@example.com", "of bob.b@example.org"),
        ("Cart.cs(12,5)", "Cart.cs(140,22)"),
        ("/workspace/a/rates", "/builds/b/rates"),
        ("after 12ms", "after 1.5s"),
    ] {
        let [first, second] =
            [first, second].map(|part| format!("LedgerError: stale invoice {part}"));
        assert_eq!(shared(&first, &second), Some(KeyKind::Error), "{first}");
        assert_eq!(signed(&first, &second), Some(KeyKind::Error), "{first}");
    }
}

#[test]
fn what_tells_bugs_apart_counts() {
    for (first, second) in [
        ("gave 404", "gave 500"),
        ("exit code 1", "exit code 137"),
        ("error 1045", "error 1062"),
        ("SQLSTATE[23505]", "SQLSTATE[23503]"),
        ("ORA-00942", "ORA-00904"),
        ("CVE-2031-1111", "CVE-2031-2222"),
        ("TS2345", "TS2322"),
        ("(0x80004005)", "(0x80070005)"),
        ("needs 1.2.3", "needs 1.2.4"),
        ("needs left-pad@1.2.3", "needs left-pad@2.0.0"),
        ("Version=4.0.0.0", "Version=6.0.0.0"),
        ("on JDK 11", "on JDK 17"),
        ("in test_pay_1", "in test_pay_2"),
        ("src/rates.json", "src/taxes.json"),
        ("GET /admin/users", "GET /api/users"),
        ("https://example.com/v1/a.json", "https://example.com/v2/a.json"),
        ("sha256", "sha512"),
        ("KeyError: 'sha256'", "KeyError: 'sha512'"),
        ("id missing", "id taken"),
        ("round(12,5)", "round(12,6)"),
        ("needs left-pad@1.x", "needs right-pad@1.x"),
        ("\nexpected EUR", "\nexpected USD"),
    ] {
        let [first, second] =
            [first, second].map(|part| format!("LedgerError: stale invoice {part}"));
        let frame = "\n    at pay (/shop/pay.js:1:2)";
        assert_eq!(shared(&first, &second), None, "{first}");
        assert_eq!(shared(&(first.clone() + frame), &(second.clone() + frame)), None, "{first}");
        assert_eq!(signed(&first, &second), None, "{first}");
    }
}

#[test]
fn the_same_failure_in_another_test_stays_apart() {
    for heading in [
        "--- FAIL: TestNAME (0.00s)",
        "FAILED tests/cart.py::NAME - see above",
        "  Failed Shop.Checks.NAME [3 ms]",
        "  ● cart › NAME",
        "thread 'checks::NAME' was running",
        "Seen in test_NAME",
        "Seen in NAMETests",
    ] {
        let body = |name| heading.replace("NAME", name) + "\n\nLedgerError: stale invoice";
        assert!(shared(&body("Pays"), &body("Pays")).is_some(), "{heading}");
        assert_eq!(shared(&body("Pays"), &body("Refunds")), None, "{heading}");
    }
}

#[test]
fn the_values_of_an_assertion_count_only_outside_a_test() {
    for (function, is_same) in [("test_quick", true), ("settle", false)] {
        let [first, second] = ["0.021", "0.034"].map(|took| {
            format!(
                "File \"cart.py\", line 4, in {function}\nAssertionError: {took} not less than 0.01"
            )
        });
        assert_eq!(shared(&first, &second).is_some(), is_same, "{function}");
    }
}

#[test]
fn other_shapes_of_trace_and_error_merge() {
    use KeyKind::{Error, FailedTest, StackTrace};
    for (text, kind) in [
        (
            "    def price(p):\n>       return p[k]\nE       KeyError: 1\n\ncart.py:NN: KeyError",
            StackTrace,
        ),
        (
            "    def test_pay():\nE       assert 1 == 2\n\ncart.py: no\ncart.py:NN: a b\ncart.py:NN: ",
            FailedTest,
        ),
        ("shop/cart.py:NN: in total\n    price()\nE   shop.NoPrice", StackTrace),
        ("File \"/x/cart.py\", line NN\n  x = (\nsocket.error: closed", StackTrace),
        (
            "java.lang.NullPointerException\n\tat app//shop.Cart.lambda$pay$NN(Cart.java:NN)",
            StackTrace,
        ),
        (
            "Error [ERR_X]: no\n at async pay (file:///x/pay.mjs?t=NN:NN:2) {\n at all (index NN)",
            StackTrace,
        ),
        (
            "panic: no [recovered]\nshop.Pay(0xNN)\n\t/x/pay.go:NN +0x1\ncreated by a.b in goroutine NN\n\t/x/a.go:1",
            StackTrace,
        ),
        ("thread 'main' panicked at 'stale ledger invoice', src/pay.rs:NN:5", Error),
        ("thread 'tokio-runtime-worker' panicked at src/pay.rs:NN:5:\nstale invoice", Error),
        ("12:00:NN got error: LedgerError: stale invoice", Error),
        ("LedgerError: stale invoice\n\tat org.junit.Assert.fail(Assert.java:NN)", Error),
    ] {
        assert_eq!(
            shared(&text.replace("NN", "11"), &text.replace("NN", "42")),
            Some(kind),
            "{text}"
        );
    }
    let titled = keys("LedgerError: stale invoice 10001", "", None);
    let stated = keys("", "", Some("LedgerError: stale invoice 20002"));
    assert_eq!(merging(&titled, &stated), Some(Error));
}

#[test]
fn a_signature_may_say_where_by_a_name_from_the_code() {
    let merges = |signature| signed(signature, signature).is_some();
    assert!(merges("NullPointerException in OrderService"));
    assert!(!merges("JSONDecodeError in readFile"));
}

#[test]
fn one_complaint_about_two_files_stays_apart() {
    let [cart, tax] = ["cart", "tax"].map(|file| format!("{file}.py:4: error: Missing statement"));
    assert_eq!(shared(&cart, &tax), None);
}

#[test]
fn generic_errors_and_foreign_frames_are_no_evidence() {
    for text in [
        "NullPointerException",
        "test failed",
        "java.lang.OutOfMemoryError: Java heap space",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "TypeError: Cannot read properties of undefined (reading 'map')",
        "AttributeError: 'NoneType' object has no attribute 'get'",
        "System.NullReferenceException: Object reference not set to an instance of an object.",
        "panic: runtime error: invalid memory address or nil pointer dereference",
        "called `Option::unwrap()` on a `None` value",
        "Error: Request failed with status code 500",
        "thread 'main' panicked at /rustc/1/src/fmt.rs:4:9:\nindex out of bounds",
        "java.lang.AssertionError\n\tat org.junit.Assert.fail(Assert.java:87)\n\tat java.base/java.lang.Thread.run(Thread.java:840)",
        "Error: failed\n    at run (/x/node_modules/jest/run.js:1:2)\n    at node:internal/main:3:4",
        "File \"/usr/lib/python3.11/unittest/case.py\", line 5, in run\nAssertionError",
        "panic: test timed out after 30s\n\ntesting.(*M).startAlarm.func1()\n\t/go/src/testing/testing.go:2 +0x1",
    ] {
        assert_eq!((shared(text, text), signed(text, text)), (None, None), "{text}");
    }
}

#[test]
fn prose_is_no_trace() {
    let text = "1: open the cart\n2: see cart::total go wrong\nat noon (or so)\nat 10:30\nat the desk (here)x\n\
        call pay()\nin pay.go: line 3\nFile \"a\" is gone\nnote: in short\nFailed to pay";
    assert_eq!(shared(text, text), None);
}

#[test]
fn frames_without_an_error_merge_only_under_one_title() {
    let key = |title| {
        strong_keys(title, "at pay (/x/pay.js:1:2)", None).pop().map(|key| key.hash().to_owned())
    };
    assert_eq!(key("Order 10001 gave 404"), key("Order 10002 gave 404"));
    assert_ne!(key("Order 10001 gave 404"), key("Order 10001 gave 500"));
}

#[test]
fn identical_text_merges_when_it_says_something() {
    let key = |title, body, signature| {
        let keys = strong_keys(title, body, signature);
        keys.into_iter().find(|key| key.kind() == KeyKind::IdenticalText)
    };
    let first = key("Café menu is blank", "Since\r\n Monday", None);
    assert!(first.is_some());
    assert_eq!(first, key(" cafe\u{301} MENU is blank", "since monday\n", Some(" ")));
    assert_ne!(first, key("Café menu is blank", "Since Tuesday", None));
    assert_ne!(
        key("Menu is blank", "", Some("HTTP 404")),
        key("Menu is blank", "", Some("HTTP 500"))
    );
    assert!(key("Login fails", "", None).is_some());
    assert!(key("Connection timeout", "The request times out", None).is_some());
    assert!(key("保存時に画面が固まる", "", None).is_some());
    let form = "<!-- Kindly search first -->\n### Reproducer\n_No response_\n**Impact**\n- [x] I searched the tracker\n\
        Kernel flavour:\n - Device: [e.g. iPhone]\nA clear and concise description of what the bug is.";
    for (title, body) in [("Bug", form), ("Test failed", ""), ("", ""), ("It crashes", "see title")]
    {
        assert_eq!(key(title, body, None), None, "{title}");
    }
}

#[test]
fn a_reason_is_one_short_line() {
    let keys = strong_keys("", "", Some(&"stale\u{7} ledger\n".repeat(100)));
    let reason = keys[0].reason();
    assert!(
        reason.starts_with("Both reports have the same error: \"stale  ledger stale"),
        "{reason}"
    );
    assert!(reason.ends_with("…\".") && reason.len() < 170, "{reason}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_has_the_same_keys_with_either_line_ending(
        text in r#"(at |Error: |File "|", line |panicked at |::h|\.go:|0x|[0-9]{1,5}|\n|[ -~]|[é字İµ]){0,60}"#
    ) {
        let other = text.replace('\n', "\r\n");
        prop_assert_eq!(strong_keys("t", &text, Some(&text)), strong_keys("t", &other, Some(&other)));
    }
}

//! Telling one place in a project from another, on any machine.

use super::*;

/// Texts in which an error arises in `PATH`, with the ending of such a file.
const TRACES: [(&str, &str); 4] = [
    ("File \"PATH\", line 4, in get\n  return row.id\nAttributeError: no attribute 'id'", "py"),
    ("TypeError: x is undefined\n    at render (PATH:4:9)", "ts"),
    ("thread 'main' panicked at PATH:4:9:\nstale ledger invoice", "rs"),
    ("LedgerError: stale invoice at PATH:4", "go"),
];

#[test]
fn a_file_is_known_by_its_folders_in_the_project() {
    for (first, second, is_same) in [
        ("/home/ann/shop/cart", "/builds/8841/checkout/cart", true),
        ("/home/ann/shop/cart", "/home/ann/shop-fix/cart", true),
        ("/home/ann/src/shop/billing/views", "/app/billing/views", true),
        ("/home/ann/src/shop/cart", "/home/ann/src/other/cart", true),
        ("/srv/shop/.worktrees/a/cart", "/srv/shop/.worktrees/b/cart", true),
        ("/srv/trees/a/src/billing/mod", "/srv/trees/b/src/billing/mod", true),
        ("/usr/src/app/src/cart/index", r"C:\Users\bob\shop\src\cart\index", true),
        ("./src/cart/index", "/home/ann/shop/src/cart/index", true),
        ("/srv/shop/billing/views", "/home/ann/shop/search/views", false),
        ("/srv/shop/billing/export", "/srv/shop/search/export", false),
        ("/srv/shop/billing/api/views", "/opt/shop/search/api/views", false),
        ("/srv/shop/src/billing/v3/export", "/opt/x/src/search/v3/export", false),
        ("/srv/shop/packages/billing/src/export", "/opt/x/packages/search/src/export", false),
        ("/home/ann/shop/billing/main", "/home/bob/shop/search/main", false),
        ("/srv/shop/billing/views/detail", "/srv/shop/search/views/detail", false),
        ("/srv/shop/a/management/commands/sync", "/srv/shop/b/management/commands/sync", false),
        ("/srv/shop/frontend/src/index", "/srv/shop/backend/src/index", false),
        ("/srv/shop/client/src/index", "/srv/shop/server/src/index", false),
        ("/home/ann/shop/src/index", "/home/ann/shop-fix/src/index", true),
        ("/home/ann/dev/shop/src/index", "/home/ann/dev/shop-fix/src/index", true),
        ("/home/ann/shop/views/detail", "/builds/8841/checkout/views/detail", true),
        ("/srv/shop/billing/api/export", "/srv/shop/billing/monthly/export", false),
        ("billing/src/lib", "search/src/lib", false),
    ] {
        for (text, ending) in TRACES {
            let [first, second] =
                [first, second].map(|path| text.replace("PATH", &format!("{path}.{ending}")));
            assert_eq!(shared(&first, &second).is_some(), is_same, "{first}\n{second}");
            assert_eq!(signed(&first, &second).is_some(), is_same, "{first}\n{second}");
            let [first, second] = [first, second].map(|it| keys("Totals crash", "", Some(&it)));
            assert_eq!(merging(&first, &second).is_some(), is_same);
            assert!(is_suggested(&first, &second));
        }
    }
}

#[test]
fn callers_of_one_name_in_two_folders_stay_apart() {
    let trace = |top: &str, folder: &str| {
        format!(
            "Error: no rows\n at fetch ({top}/db/rows.js:1:2)\n at get ({top}/{folder}/index.js:3:4)"
        )
    };
    assert!(shared(&trace("/srv/a", "billing"), &trace("/opt/b/c", "billing")).is_some());
    assert_eq!(shared(&trace("/srv/a", "billing"), &trace("/opt/b/c", "search")), None);
}

#[test]
fn two_places_in_one_file_stay_apart() {
    let unwrap =
        "thread 'main' panicked at src/cart.rs:HERE:\ncalled `Option::unwrap()` on a `None` value";
    for (text, first, second) in [
        (unwrap, "14:9", "220:9"),
        ("panicked at src/cart.rs:HERE: index out of bounds", "14:9", "220:9"),
        ("thread 'main' panicked at src/cart.rs:HERE:\nledger invoice is stored", "14:9", "220:31"),
        (
            "TypeError: Cannot read properties of undefined (reading 'id') at cart.js:HERE",
            "1:5",
            "9:5",
        ),
        ("TypeError: x is undefined\n    at /srv/shop/cart.js:HERE", "1:5", "9:5"),
        ("TypeError: x is undefined\n    at load (/srv/shop/cart.js:HERE)", "1:5", "9:31"),
        ("error[E0308]: mismatched types\n --> src/cart.rs:HERE", "1:5", "9:5"),
        ("src/cart.ts(HERE): error TS2532: Object is possibly 'undefined'.", "1,5", "9,5"),
        ("src/cart.ts(HERE): error TS18047: 'invoice' is possibly 'null'.", "1,5", "9,12"),
        ("src/cart.ts(HERE): error TS18048: 'user' is possibly 'undefined'.", "4,9", "94,9"),
        ("src/cart.rs:HERE: error[E0382]: borrow of moved value: `order`", "4:9", "94:9"),
        ("TypeError: cart.ledger is null\n    at handler (/srv/shop/cart.js:HERE)", "4:9", "80:22"),
        (
            "TypeError: cart.total is null\n    at t (/assets/a-B3xk9QaZ.js:HERE)",
            "1:8813",
            "1:48812",
        ),
        ("cart.c: In function 'HERE':\ncart.c:4:9: error: expected expression", "total", "count"),
        ("panic: index out of range\n\nmain.main()\n\t/srv/shop/cart.go:HERE +0x1d", "4", "90"),
        ("cart.c:HERE: error: expected expression", "1:5", "9:5"),
        ("File \"/a/cart.py\", line 4, in get\n  HERE\nKeyError: 'id'", "user[key]", "order[key]"),
    ] {
        let [first, second] = [first, second].map(|here| text.replace("HERE", here));
        assert!(shared(&first, &first).is_some() && signed(&first, &first).is_some(), "{first}");
        assert_eq!((shared(&first, &second), signed(&first, &second)), (None, None), "{first}");
        let [first, second] = [first, second].map(|it| keys("Totals crash", "", Some(&it)));
        assert_eq!(merging(&first, &second), None, "{text}");
    }
}

#[test]
fn one_signature_does_not_merge_what_the_bodies_tell_apart() {
    for text in [
        "FAILED tests/test_NAME.py::test_close - LedgerError",
        "LedgerError: stale invoice\n    at NAME (/srv/shop/cart.js:1:2)",
        "thread 'main' panicked at src/NAME.rs:4:9:\nstale invoice",
    ] {
        let report = |body: &str| keys("", body, Some("LedgerError: stale invoice"));
        let [pay, refund] = ["pay", "refund"].map(|name| report(&text.replace("NAME", name)));
        assert_eq!(merging(&pay, &refund), None, "{text}");
        assert_eq!(merging(&pay, &report("It broke again.")), Some(KeyKind::Error), "{text}");
    }
}

#[test]
fn a_bundle_is_the_same_file_in_the_next_build() {
    let trace = |function: &str, file: &str| {
        format!("TypeError: cart.total is null\n    at {function} (https://shop.example/{file})")
    };
    for (first, second, is_same) in [
        ("assets/index-Cq1_x-7f.js:1:8812", "assets/index-DkpmPzsL.js:1:9034", true),
        ("static/js/main.3f2a1b9c.chunk.js:2:17", "static/js/main.90817263.chunk.js:2:40", true),
        (
            "_next/static/chunks/page-0a1b2c3d4e5f6a7b.js:1:5",
            "_next/static/chunks/page-ffeeddccbbaa9988.js:1:9",
            true,
        ),
        ("index-Ab3dE9xQ.min.js:1:5", "index-Zq81LmPs.min.js:1:9", true),
        ("chunk-5XQ2LMNO.js:1:5", "chunk-ZZ7TRKPA.js:1:9", true),
        ("_nuxt/B3xk9QaZ.js:1:8812", "_nuxt/Dk2mP0sL.js:1:9034", true),
        ("assets/CartPage.js:1:5", "assets/MenuPage.js:1:5", false),
        ("cart.js?v=1:1:5", "cart.js?v=2:3:5", true),
        ("assets/cart-Cq1_x-7f.js:1:5", "assets/menu-DkpmPzsL.js:1:5", false),
        ("assets/cart-checkout.js:1:5", "assets/cart-overview.js:1:5", false),
        ("src/cart-Checkout.js:1:5", "src/cart-Overview.js:1:5", false),
    ] {
        let [first, second] = [first, second].map(|file| trace("renderCart", file));
        assert_eq!(shared(&first, &second).is_some(), is_same, "{first}");
    }
    let [first, second] = [("t", "a-B1xk9QaZ.js:1:8812"), ("Xe", "a-C2xk9QaZ.js:1:9034")];
    let [first, second] = [first, second].map(|(function, file)| trace(function, file));
    assert_eq!(shared(&first, &second), Some(KeyKind::StackTrace));
    // Nothing is left to tell which of the bundle's functions it is.
    let [first, second] = [first, second].map(|text| text.replace("cart.total", "e"));
    assert_eq!(shared(&first, &second), None);
}

#[test]
fn stock_lines_are_no_evidence() {
    for text in [
        "error: could not compile `billing-core` (lib test) due to 2 previous errors",
        "make: *** [Makefile:12: storefront] Error 1",
        "gmake[2]: *** [CMakeFiles/ledger.dir/build.make:76: ledger.o] Error 2",
        "error[E0308]: mismatched types",
        "error[E0382]: borrow of moved value: `invoice`",
        "error TS2322: Type 'string' is not assignable to type 'number'.",
        "error: test failed, to rerun pass `-p billing-core --test storefront`",
        "error: failed to run custom build command for `shop v0.1.0 (/srv/shop)`",
        "error: failed to compile `shop v0.1.0`, intermediate artifacts can be found at `/tmp/x`",
        "error: lifetime may not live long enough",
        "error: this file contains an unclosed delimiter",
        "error: cannot borrow `*self` as mutable more than once at a time",
        "error: subscripted value is neither array nor pointer nor vector",
        "error: metadata-generation-failed",
        "cc1: all warnings being treated as errors",
        "fatal error: all goroutines are asleep - deadlock!",
        "fatal error: concurrent map writes",
        "go: updates to go.mod needed; to update it:",
        "npm ERR! code ERESOLVE\nnpm ERR! ERESOLVE unable to resolve dependency tree",
        "Tests failed. Watching for file changes...",
        "collect2: error: ld returned 1 exit status",
        "npm error Lifecycle script `storefront` failed with error:\nnpm error code 1",
        "Execution failed for task ':billing:compileJava'.",
        "FAIL\texample.com/shop/billing\t0.003s",
        "expect(received).toEqual(expected) // deep equality",
        "AssertionError: expected 'pending' to be 'paid' // Object.is equality",
        "AssertionError [ERR_ASSERTION]: The expression evaluated to a falsy value",
        "2 failed, 12 passed, 1 skipped in 0.5s",
        "E       assert 'pending' == 'paid'",
        "assertion `left == right` failed\n  left: Pending\n right: Paid",
        "called `Result::unwrap()` on an `Err` value: ParseIntError { kind: InvalidDigit }",
        "thrown: \"Exceeded timeout of 5000 ms for a test.",
    ] {
        assert_eq!((shared(text, text), signed(text, text)), (None, None), "{text}");
        assert_eq!(keys("Build fails", text, None).strong, [], "{text}");
    }
    let error = "LedgerError: stale invoice in storefront";
    assert!(signed(error, &format!("{error}\nmake: *** [Makefile:12: all] Error 1")).is_some());
    let prose = "Found a rounding error in the ledger's invoices";
    assert!(signed(prose, prose).is_some());
    let own = "error: the ledger package has a duplicate field";
    assert!(signed(own, own).is_some());
    let import = "error[E0432]: unresolved import `crate::billing::Invoice`";
    assert!(signed(import, import).is_some());
}

#[test]
fn a_warning_that_came_with_the_output_is_not_the_bug() {
    let warning = "warning: unused variable: `ledger`\n --> src/cart.rs:4:9\n";
    assert_eq!(shared(warning, warning), None);
    assert_eq!(signed(warning, warning), Some(KeyKind::Diagnostic));
}

#[test]
fn a_message_of_gcc_is_known_by_its_code_once_its_line_has_moved() {
    let output = |function: &str, line: u32| {
        format!(
            "cart.c: In function ‘{function}’:\ncart.c:{line}:18: error: expected ‘;’ before ‘}}’ token\n   \
             {line} |   return tax_rate\n      |                  ^"
        )
    };
    let first = output("total", 12);
    let moved = output("total", 16);
    assert_eq!(shared(&first, &moved), Some(KeyKind::Diagnostic));
    assert_eq!(shared(&first, &moved.replace(['‘', '’'], "'")), Some(KeyKind::Diagnostic));
    assert_eq!(shared(&first, &output("count", 16)), None);
}

#[test]
fn a_message_about_a_variable_is_known_by_its_name_only_nearby() {
    let output = |line| format!("src/cart.ts({line},9): error TS18048: 'user' is possibly 'null'.");
    for line in 1..50 {
        assert!(shared(&output(line), &output(line + 10)).is_some(), "{line}");
        assert_eq!(shared(&output(line), &output(line + 20)), None, "{line}");
    }
}

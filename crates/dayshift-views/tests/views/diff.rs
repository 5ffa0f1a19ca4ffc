//! Reading what git prints.

use dayshift_views::diff::{Diff, FileDiff, Piece, pieces};

/// Each file and line in brief, with what changed within a line between brackets.
fn read(text: &str) -> Vec<String> {
    let file = |file: &FileDiff| {
        let labels = file.notes.iter().cloned().chain(file.counts()).map(|label| label.text);
        let old = file.old_path.iter().map(|old| format!("{old} >"));
        let mut lines =
            vec![Vec::from_iter(old.chain([file.path.clone()]).chain(labels)).join(" ")];
        for line in &file.lines {
            let mut text = line.text.clone();
            if !line.changed.is_empty() {
                text.insert(line.changed.end, ']');
                text.insert(line.changed.start, '[');
            }
            let [old, new] =
                [line.old, line.new].map(|it| it.map_or("_".into(), |n| n.to_string()));
            lines.push(format!("{old} {new} {}{text}", line.kind.sign()));
        }
        lines
    };
    Diff::parse(text, false).files.iter().flat_map(file).collect()
}

#[test]
fn lines_are_numbered_and_what_differs_in_a_pair_is_marked() {
    let text = " a.rs | 4 ++--\n 1 file changed\n\n\
        diff --git a/a.rs b/a.rs\nindex 1..2 100644\n--- a/a.rs\n+++ b/a.rs\n\
        @@ -9,2 +19,2 @@ fn one\n same\n-let é = 1;\n+let è = 1;\n\
        @@ -40 +50 @@\n-quite one thing\n\\ No newline at end of file\n+another\n";
    assert_eq!(
        read(text),
        [
            "a.rs +2 −2",
            "_ _  @@ -9,2 +19,2 @@ fn one",
            "9 19  same",
            "10 _ -let [é] = 1;",
            "_ 20 +let [è] = 1;",
            "_ _  @@ -40 +50 @@",
            "40 _ -quite one thing",
            "_ _  No newline at end of file",
            "_ 50 +another",
        ]
    );
    assert_eq!(Diff::parse(text, true).summary(), "at least 1 file, +2 −2");
}

#[test]
fn what_has_no_lines_is_said() {
    for (header, expected) in [
        ("a/x y b/x y\nnew file mode 100644\nindex 0..e", "x y new"),
        ("a/run b/run\nnew file mode 100755", "run new executable"),
        ("a/key b/key\nnew file mode 120000", "key new symbolic link"),
        ("a/lib b/lib\nindex 1..2 160000", "lib submodule"),
        ("a/run b/run\nold mode 100644\nnew mode 100755", "run now executable"),
        ("a/run b/run\nold mode 100755\nnew mode 100644", "run not executable"),
        (
            "a/p.png b/p.png\ndeleted file mode 100644\nBinary files a/p.png and /dev/null differ",
            "p.png deleted binary",
        ),
        ("a/a b/c b/é\nsimilarity index 100%\nrename from a b/c\nrename to é", "a b/c > é renamed"),
        ("a/a b/bb\ncopy from a\ncopy to bb", "a > bb copied"),
        (r#""a/caf\303\251\t\"\n" "b/caf\303\251\t\"\n""#, "café\t\"\n"),
    ] {
        assert_eq!(read(&format!("diff --git {header}\n")), [expected]);
    }
}

#[test]
fn a_files_text_never_passes_for_a_header() {
    let text = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1,3 @@\n--- a/b\n\
                +++ b/c\n+diff --git a/d b/d\n+@@ -70 +70 @@\n";
    let expected = ["1 _ --- a/b", "_ 1 +++ b/c", "_ 2 +diff --git a/d b/d", "_ 3 +@@ -70 +70 @@"];
    assert_eq!(read(text)[2..], expected);
}

#[test]
fn a_return_shows_only_where_lines_differ_in_it() {
    let of = |lines| read(&format!("diff --git a/a b/a\n@@ -1 +1 @@\n{lines}"));
    assert_eq!(of("-a\r\n+b\r\n")[2..], ["1 _ -a", "_ 1 +b"]);
    assert_eq!(of("-a\n+a\r\n")[2..], ["1 _ -a", "_ 1 +a[\r]"]);
}

#[test]
fn a_diff_that_is_cut_anywhere_is_read_as_far_as_it_goes() {
    let whole = crate::waiting::DIFF;
    let mut added = 0;
    for (end, _) in whole.char_indices() {
        let now = Diff::parse(&whole[..end], true).added();
        assert!(now >= added, "cut at {end}");
        added = now;
    }
    assert_eq!(added, 1);
}

#[test]
fn what_would_not_show_is_named() {
    let hidden = |name: &str| Piece::Hidden(name.to_owned());
    assert_eq!(
        pieces("\ta\u{202e}\u{200b}שלום\u{1b}\r\u{e0041}"),
        [
            Piece::Text("\ta"),
            hidden("U+202E"),
            hidden("U+200B"),
            Piece::Text("שלום"),
            hidden("U+001B"),
            hidden("CR"),
            hidden("U+E0041"),
        ]
    );
}

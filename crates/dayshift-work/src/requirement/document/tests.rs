use dayshift_api::requirement::Kind;
use dayshift_api::requirement::{Criterion, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::*;
use crate::requirement::content::{self, Content};
use crate::requirement::store::Record;

fn read_one(text: &str) -> Result<read::Documents> {
    read::all(&[Source { name: Some("f.md".into()), text: text.into() }])
}

fn contents(text: &str) -> Vec<Content> {
    read_one(text).unwrap().entries.into_values().map(|entry| entry.content).collect()
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "a", "b_c", "1.", "é", "e\u{301}", "日本",
    "\u{a0}", "\u{2028}", "\u{feff}", "\0", "#", "# ", "## ", "## FR-9: Fake", "# Testing requirements",
    "`", "``", "```", "````", "~~~", "```markdown verbatim", "|", "| a | b |\n|-|-|\n", "| **FR-8** x |",
    "<!--", "-->", "<!-- dayshift 000000000000 -->", "<", ">", "> ", "<br>", "<script>", "</div>",
    "<img src=x onerror=y>", "<<<<<<< ours", "\\", "\\<", "&", "&lt;", "*", "**", "_", "- ", "- [x] ",
    "[", "]", "[x]: /y", "[a](javascript:b)", "![a](https://b.example/c)", "<data:x>", "\"", "---",
    "===", ":", "**Scope:** s", "Links: FR-7", "Acceptance criteria", "  - Evidence: e", NONE,
];

fn any_text(most: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn any_content() -> impl Strategy<Value = Content> {
    let criteria = vec((any_text(6), any_text(6), any::<bool>()), 0..3);
    let parts = (select(&Kind::ALL[..]), any_text(5), any_text(4), any_text(14), criteria);
    parts.prop_map(|(kind, title, scope, body, criteria)| {
        let criteria = criteria.into_iter().filter_map(|(text, evidence, met)| {
            Some(Criterion {
                text: content::lines(&text)?,
                evidence: content::lines(&evidence),
                met,
            })
        });
        Content {
            kind,
            title: content::line(&title).unwrap_or("Title".into()),
            scope: content::line(&scope),
            body: content::markdown(&body).unwrap_or_default(),
            criteria: criteria.collect(),
        }
    })
}

fn traced(contents: &[Content]) -> Vec<Traced> {
    let record = |(content, number): (&Content, i64)| Record {
        id: format!("R_{number}"),
        content: content.clone(),
        ..Record::default()
    };
    contents.iter().zip(1..).map(|it| Traced { record: record(it), ..Traced::default() }).collect()
}

/// The name of each tag that a page opens.
fn tags(html: &str) -> impl Iterator<Item = &str> {
    let opened = html.split('<').skip(1).filter(|rest| !rest.starts_with('/'));
    opened.map(|rest| rest.split('>').next().unwrap())
}

proptest! {
    #![proptest_config(Config {
        cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn markdown_reads_back_however_it_is_saved(all in vec(any_content(), 1..4)) {
        let text = markdown::write(Document::All, &traced(&all));
        let read = read_one(&text).unwrap();
        prop_assert!(read.stray.is_empty() && read.entries.values().all(|it| it.links.is_empty()));
        prop_assert!(read.mentions.iter().all(|(id, _)| read.entries.contains_key(id)));
        prop_assert_eq!(&contents(&text), &all, "{}", text);
        prop_assert_eq!(&contents(&format!("\u{feff}{}", text.replace('\n', "  \r\n"))), &all);
    }

    #[test]
    fn no_text_changes_the_shape_of_the_markdown(all in vec(any_content(), 1..4)) {
        let text = markdown::write(Document::All, &traced(&all));
        let mut depth = 0;
        let mut headings = 0;
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(tag) => {
                    let is_high = matches!(tag, Tag::Heading { level, .. } if level <= HeadingLevel::H2);
                    headings += usize::from(depth == 0 && is_high);
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                Event::Html(html) | Event::InlineHtml(html) => {
                    let own = ["<!-- Generated", "<!-- dayshift", "<br>"];
                    prop_assert!(own.iter().any(|start| html.starts_with(start)), "{}", text);
                }
                _ => {}
            }
        }
        prop_assert_eq!(headings, 5 + 6 + all.len(), "{}", text);
        let matrix = markdown::write(Document::Matrix, &traced(&all));
        let rows = matrix.lines().filter(|line| line.starts_with("| **"));
        let cells = rows.map(|row| row.replace("\\|", "").matches('|').count() - 1);
        prop_assert_eq!(Vec::from_iter(cells), vec![6; all.len()]);
    }

    #[test]
    fn no_text_puts_a_tag_of_its_own_in_the_page(all in vec(any_content(), 1..4)) {
        let page = html::write(Document::All, "<b>", &traced(&all));
        let (_, shown) = page.split_once("<body>").unwrap();
        let allowed = "header nav main section article div span p a dl dt dd h1 h2 h3 h4 h5 h6 table \
                       thead tbody tr th td ul ol li input pre code blockquote em strong del br hr";
        for tag in tags(shown) {
            let name = tag.split(' ').next().unwrap();
            prop_assert!(allowed.split(' ').any(|it| it == name), "{}", tag);
            let is_safe = tag.starts_with("a href=\"#") || tag.starts_with("a href=\"https:");
            prop_assert!(name != "a" || is_safe, "{}", tag);
        }
        for name in ["div", "table", "td", "pre", "a", "code", "article"] {
            let opened = tags(shown).filter(|tag| tag.split(' ').next() == Some(name)).count();
            prop_assert_eq!(opened, shown.matches(&format!("</{name}>")).count());
        }
    }
}

#[test]
fn a_body_is_changed_only_as_far_as_it_must_be() {
    for (body, written) in [
        ("Plain *text*.\n\n### Why\n\n- `a<b>`", "Plain *text*.\n\n### Why\n\n- `a<b>`"),
        ("A Vec<String>", "A Vec&lt;String>"),
        ("## Why\n\n```\n&lt;", "> ## Why\n>\n> ```\n> &lt;"),
        ("> Said", "> > Said"),
        ("\t<script>", "> \t&lt;script>"),
        ("[a](javascript:b)", "> ```markdown verbatim\n> [a](javascript:b)\n> ```"),
        ("[^1]: a b\n\n    <b>", "> ```markdown verbatim\n> [^1]: a b\n>\n>     <b>\n> ```"),
        ("[a]\n\n[a]: /b", "> ```markdown verbatim\n> [a]\n>\n> [a]: /b\n> ```"),
    ] {
        assert_eq!(body::write(body), written);
        assert_eq!(body::read(written), body);
    }
}

#[test]
fn plain_text_is_escaped_only_where_it_could_be_markup() {
    for (text, written) in [
        ("tests/log_in.rs::works < 5 s & #4", "tests/log_in.rs::works < 5 s & #4"),
        ("`a_*` is *not* _b_\n<i> C#", "`a_*` is \\*not\\* \\_b\\_<br>&lt;i> C\\#"),
    ] {
        assert_eq!(plain::escape(text), written);
    }
    assert_eq!(plain::unescape("C:\\dir `x"), "C:\\dir `x");
}

#[test]
fn a_body_becomes_html_that_runs_and_loads_nothing() {
    for (source, expected) in [
        ("# A\n#### B", "<h4>A</h4>\n<h6>B</h6>"),
        ("a <b onclick=x>", "<p>a &lt;b onclick=x&gt;</p>"),
        ("<script>\nx", "<pre><code>&lt;script&gt;\nx</code></pre>"),
        ("[a](HTTPS://b.example/\"c)", "<p><a href=\"HTTPS://b.example/%22c\">a</a></p>"),
        ("<a@b.example>", "<p><a href=\"mailto:a@b.example\">a@b.example</a></p>"),
        ("[a](JavaScript:b) [c](java&#9;script:d) <data:e> [f]()", "<p>a c data:e f</p>"),
        ("[a](//b.example) [c](src/d.rs)", "<p>a (//b.example) c (src/d.rs)</p>"),
        ("![a](https://b.example/c.png)", "<p>[Image: a (https://b.example/c.png)]</p>"),
    ] {
        assert_eq!(html::markdown(source).trim_end(), expected);
    }
    let wide = format!("{}\n{}\n{}", "|a".repeat(200), "|-".repeat(200), "b\n".repeat(200));
    let repeated = format!("{}\n\n[a]: https://{}", "[a] ".repeat(100), "b".repeat(500));
    for source in [wide, repeated] {
        assert!(html::markdown(&source).len() < 2 * source.len());
    }
}

#[test]
fn a_document_typed_by_hand_is_read() {
    let typed = "#  functional  Requirements\nOur notes\n\n## FR1. Log\\_in\nscope: web\n**Links**: FR2; [TR-1](technical.md)\n\n\
                 Scope: again\n# Other\n~~~~\n## Code\n~~~\nAcceptance criteria\n~~~~\n`a` b\n### Acceptance Criteria\n\
                 * [X] Works\n  well\n  Evidence: one\n    more\n  - evidence: two\n\n2) [] Fast\n• [a] b\n";
    let read = read_one(typed).unwrap();
    assert_eq!(read.stray, ["f.md, line 2: \"Our notes\" is part of no requirement"]);
    let entry = &read.entries["FR1"];
    let links = Vec::from_iter(entry.links.iter().map(|link| (&*link.id, link.kind)));
    assert_eq!(links, [("FR2", None), ("TR-1", Some(Kind::Technical))]);
    let expected = serde_json::json!({
        "kind": "functional", "title": "Log_in", "scope": "web",
        "body": "Scope: again\n# Other\n~~~~\n## Code\n~~~\nAcceptance criteria\n~~~~\n`a` b",
        "acceptance_criteria": [
            {"text": "Works well", "evidence": "one more\ntwo", "met": true},
            {"text": "Fast", "evidence": null, "met": false},
            {"text": "[a] b", "evidence": null, "met": false},
        ],
    });
    assert_eq!(entry.content.snapshot(), expected);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let long = format!("## A-1: {}", "a".repeat(501));
    for (text, expected) in [
        ("## Some notes", "line 2: The heading \"Some notes\" starts with no id"),
        ("## A/1: B", "line 2: \"A/1\" cannot be a requirement's id"),
        ("## A-1:", "line 2: A new requirement needs a title"),
        (&long, "line 2: There are 501 characters in title"),
        ("## A-1: B\n```\n## A-2: C", "line 2: A code fence in A-1 is never closed"),
        ("## A-1: B\nLinks: a-1", "line 2: A-1 links to itself"),
        ("## A-1: B\n## a-1: C", "line 3: a-1 is also at f.md, line 2"),
        ("## A-1: B\n<<<<<<< HEAD", "line 3: A merge conflict"),
        ("## A-1: B\nAcceptance criteria:\n- a\nProse", "line 5: \"Prose\" is not a criterion"),
        ("## A-1: B\nAcceptance criteria:\n- [ ]", "line 2: A criterion of A-1 is blank"),
    ] {
        let error = read_one(&format!("# Testing requirements\n{text}")).unwrap_err();
        assert!(error.message.starts_with(&format!("f.md, {expected}")), "{error}");
    }
    assert_eq!(read_one("<p>").unwrap_err().message, "f.md is not a requirements document");
}

#[test]
fn the_digest_that_documents_hold_never_changes() {
    let criteria = vec![Criterion { text: "b".into(), evidence: None, met: true }];
    let content = Content { title: "a".into(), criteria, ..Content::default() };
    assert_eq!(content.digest(), "aff2766556e3");
}

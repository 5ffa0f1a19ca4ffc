//! Inside each crate, top-level modules import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::architecture::{crates, product_code};

/// For each module, those that it imports, with a file that does.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

/// The module of what the crate's root file defines itself.
const ROOT: &str = "(root)";

#[test]
fn modules_import_one_way() {
    let mut cycles = Vec::new();
    for entry in crates().read_dir().unwrap() {
        let folder = entry.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        let source = folder.join("src");
        let files = product_code(&source).into_iter().map(|(path, code)| {
            (path.strip_prefix(&source).unwrap().to_str().unwrap().to_owned(), code)
        });
        cycles.extend(cycles_in(files).iter().map(|cycle| format!("{name}: {cycle}")));
    }
    assert!(cycles.is_empty(), "\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let root = "mod a; mod b; pub use a::{Apple, core::Pip as Seed}; pub struct Own(b::Bean);";
    for (path, code, is_cycle) in [
        ("b.rs", "use crate::a::Apple;", true),
        ("b.rs", "use super::{self as up, a};", true),
        ("b/mod.rs", "fn f() { vec![crate::Seed] }", true),
        ("b/inner.rs", "use super::super::Apple;", true),
        ("b/inner.rs", "use crate::Own;", true),
        ("b/inner.rs", "use super::a; pub(crate) const A: &str = \"crate::a\";", false),
    ] {
        let files = [("lib.rs", root), ("a.rs", "use crate::b::Bean;"), (path, code)];
        let files = files.map(|(path, code)| (path.to_owned(), code.to_owned()));
        assert_eq!(!cycles_in(files.into_iter()).is_empty(), is_cycle, "{path}: {code}");
    }
}

/// Each import that is part of a cycle, in words.
fn cycles_in(files: impl Iterator<Item = (String, String)>) -> Vec<String> {
    let imports = imports(&files.collect());
    let mut cycles = Vec::new();
    for (module, imported) in &imports {
        for (other, file) in imported {
            if reaches(&imports, other, module, &mut BTreeSet::new()) {
                cycles.push(format!("{module} imports {other}, in {file}"));
            }
        }
    }
    cycles
}

fn reaches<'a>(
    imports: &'a Imports,
    from: &'a str,
    to: &str,
    seen: &mut BTreeSet<&'a str>,
) -> bool {
    let mut next = imports.get(from).into_iter().flat_map(BTreeMap::keys);
    from == to || (seen.insert(from) && next.any(|module| reaches(imports, module, to, seen)))
}

fn imports(files: &BTreeMap<String, String>) -> Imports {
    let root = files.get("lib.rs").or(files.get("main.rs")).unwrap();
    let mut owners = BTreeMap::new();
    for path in files.keys() {
        let (module, _) = module_of(path);
        owners.insert(module.clone(), module);
    }

    // A name that the root imports is its module's. Other mentions are the root's own imports.
    let mut of_root = Vec::new();
    for item in tokens(root).split_inclusive(ends_item) {
        let words = words(item);
        let mut from_use = words.iter().skip_while(|word| *word != "use").skip(1);
        if let Some(module) = from_use.find(|word| !["self", "crate"].contains(&word.as_str())) {
            let owner = owners.get(module).cloned().unwrap_or_default();
            for name in from_use {
                owners.entry(name.clone()).or_insert(owner.clone());
            }
        } else if !words.contains(&"mod".to_owned()) {
            of_root.extend(words);
        }
    }

    let mut imports = Imports::new();
    for (path, code) in files {
        let (module, depth) = module_of(path);
        let names =
            if depth == 0 { of_root.clone() } else { names_from_root(&tokens(code), depth) };
        for name in names {
            let owner = owners.get(&name).map_or(ROOT, String::as_str);
            if owner != module {
                imports.entry(module.clone()).or_default().insert(owner.to_owned(), path.clone());
            }
        }
    }
    imports
}

/// The top-level module that a file belongs to, and how many `super`s lead from it to the root.
fn module_of(path: &str) -> (String, usize) {
    let path = Path::new(path).with_extension("");
    let mut parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap()).collect();
    parts.pop_if(|last| *last == "mod");
    match parts[..] {
        ["lib" | "main"] | ["bin", ..] => (ROOT.to_owned(), 0),
        _ => (parts[0].to_owned(), parts.len()),
    }
}

/// The first name of each path that starts at the crate's root.
fn names_from_root(tokens: &[TokenTree], depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    let mut supers = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                names.extend(names_from_root(&Vec::from_iter(group.stream()), depth));
            }
            TokenTree::Ident(word) => {
                supers = if word == "super" { supers + 1 } else { 0 };
                if (word == "crate" || supers == depth)
                    && let [colon, _, next, ..] = &tokens[index + 1..]
                    && is_sign(colon, ':')
                {
                    names.extend(first_names(next));
                }
            }
            _ => {}
        }
    }
    names
}

/// `a` of `a`, and `a` and `c` of `{a::b, c}`.
fn first_names(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else { return vec![token.to_string()] };
    let list = Vec::from_iter(group.stream());
    let paths = list.split(|token| is_sign(token, ','));
    paths.filter_map(<[_]>::first).map(ToString::to_string).filter(|name| name != "self").collect()
}

fn tokens(code: &str) -> Vec<TokenTree> {
    code.parse::<TokenStream>().unwrap().into_iter().collect()
}

fn words(tokens: &[TokenTree]) -> Vec<String> {
    let mut found = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Ident(word) => found.push(word.to_string()),
            TokenTree::Group(group) => found.extend(words(&Vec::from_iter(group.stream()))),
            _ => {}
        }
    }
    found
}

fn ends_item(token: &TokenTree) -> bool {
    let is_block =
        matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    is_block || is_sign(token, ';')
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

//! The source's imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::imports::Crate;

/// The first name in a path after this folder, without its extension.
fn name_under<'a>(folder: &str, file: &'a str) -> Option<&'a str> {
    file.strip_prefix(folder)?.split(['/', '.']).next()
}

/// A line for each pair of a file and one that it uses, for which `is_wrong` holds.
fn wrong_imports(library: &Crate, is_wrong: impl Fn(&str, &str) -> bool) -> String {
    let edges = library.files_named();
    let pairs = edges.iter().flat_map(|(file, used)| used.iter().map(move |used| (file, used)));
    pairs
        .filter(|(file, used)| is_wrong(file, used))
        .map(|(file, used)| format!("\n{file} uses {used}"))
        .collect()
}

/// Each largest set of files that all reach one another through their imports.
fn circles(source: &Crate) -> BTreeSet<Vec<&str>> {
    let edges = source.definitions_used();
    let reached_from = |file: &str| {
        let (mut reached, mut due) = (BTreeSet::new(), Vec::from_iter(&edges[file]));
        while let Some(&next) = due.pop() {
            if reached.insert(next) {
                due.extend(&edges[next]);
            }
        }
        reached
    };
    let reach: BTreeMap<_, _> = edges.keys().map(|&file| (file, reached_from(file))).collect();
    let circle = |file| reach[file].iter().copied().filter(|other| reach[other].contains(file)).collect();
    reach.keys().map(circle).filter(|files: &Vec<_>| !files.is_empty()).collect()
}

/// The modules that the table of floors in `docs/architecture.md` names, from the lowest up.
fn documented_floors() -> Vec<String> {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let table =
        page.lines().skip_while(|line| *line != "## Floors").skip_while(|line| !line.starts_with('|'));
    let first_cells = table.map_while(|row| row.strip_prefix('|')?.split('|').next());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn a_floor_uses_only_those_before_it_in_the_architectures_table() {
    let (library, floors) = (Crate::read("src"), documented_floors());
    assert_eq!(
        library.top_modules(),
        floors,
        "src/lib.rs and docs/architecture.md must list the same floors"
    );
    // `lib.rs` is in no floor, and comes after them all.
    let floor = |file: &str| {
        let module = name_under("src/", file);
        floors.iter().position(|floor| Some(floor.as_str()) == module).unwrap_or(floors.len())
    };
    let wrong = wrong_imports(&library, |file, used| floor(used) > floor(file));
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn no_engine_uses_another() {
    let engine = |file: &str| Some(file.strip_prefix("src/engines/")?.split_once('/')?.0.to_owned());
    let wrong = wrong_imports(&Crate::read("src"), |file, used| {
        engine(used).is_some()
            && engine(used) != engine(file)
            && name_under("src/engines/", file).is_some_and(|name| name != "mod")
    });
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut wrong = String::new();
    for source in ["src", "python/src"].map(Crate::read) {
        let edges = source.definitions_used();
        for files in circles(&source) {
            wrong += "\n\nA circle:";
            for file in &files {
                let used: Vec<_> = edges[file].iter().copied().filter(|used| files.contains(used)).collect();
                wrong += &format!("\n{file} uses {}", used.join(", "));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_circle_is_found_through_re_exports_globs_and_paths_in_code() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod e;"),
        ("a.rs", "use crate::b::{self, Renamed}; pub fn f() { b::d::g('\"'); }"),
        ("b/mod.rs", "mod c; pub mod d; pub use c::{C as Renamed,};"),
        ("b/c.rs", "use crate::e::*; pub struct C; // use crate::a::f;"),
        ("b/d.rs", "pub fn g(_: char) { \"crate::a::f\"; }"),
        ("e.rs", "fn h() { super::a::f() }"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let root = folder.path().to_str().unwrap();
    let source = Crate::read(root);
    let expected = ["a.rs", "b/c.rs", "e.rs"].map(|name| format!("{root}/{name}"));
    assert_eq!(Vec::from_iter(circles(&source)), [expected]);
    assert!(source.definitions_used()[&*format!("{root}/a.rs")].contains(&*format!("{root}/b/d.rs")));
}

//! Which source files of a crate use which others, read from the paths in their text. Unit tests do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

type Segments = Vec<String>;

/// A crate's files, by the path of the module that each holds.
pub struct Crate(BTreeMap<Segments, File>);

#[derive(Default)]
struct File {
    name: String,
    /// The modules that it declares, in order.
    children: Vec<String>,
    defined: BTreeSet<String>,
    /// What `use` brings in, by its name in this file.
    imported: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Every path in it, in a `use` or elsewhere.
    paths: Vec<Segments>,
}

impl Crate {
    /// `folder` holds `lib.rs`.
    pub fn read(folder: &str) -> Self {
        let (mut files, mut due) = (BTreeMap::new(), vec![(Segments::new(), format!("{folder}/lib.rs"))]);
        while let Some((module, name)) = due.pop() {
            let file = File::parse(&name, &fs::read_to_string(&name).unwrap());
            for child in &file.children {
                let path = [&module[..], std::slice::from_ref(child)].concat();
                let stem = format!("{folder}/{}", path.join("/"));
                let is_alone = fs::exists(format!("{stem}.rs")).unwrap();
                due.push((path, stem + if is_alone { ".rs" } else { "/mod.rs" }));
            }
            files.insert(module, file);
        }
        Self(files)
    }

    /// The modules that `lib.rs` declares, in order.
    pub fn top_modules(&self) -> &[String] {
        &self.0[&Segments::new()].children
    }

    /// For each file, the other files that define what it uses.
    pub fn definitions_used(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        self.edges(|route| route.last().copied().into_iter().collect())
    }

    /// The same, with the files whose re-exports lead there.
    pub fn files_named(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        self.edges(|route| route)
    }

    fn edges(&self, choose: fn(Vec<&str>) -> Vec<&str>) -> BTreeMap<&str, BTreeSet<&str>> {
        let edges = self.0.iter().map(|(module, file)| {
            let used =
                file.paths.iter().flat_map(|path| choose(self.route(module, path).unwrap_or_default()));
            (file.name.as_str(), used.filter(|name| *name != file.name).collect())
        });
        edges.collect()
    }

    /// The files that re-export an item, and last the one that defines it. A module or another crate's item has none.
    fn route(&self, module: &[String], path: &[String]) -> Option<Vec<&str>> {
        let (file, (first, rest)) = (&self.0[module], path.split_first()?);
        let onward = |path: &[String]| {
            let route = self.route(module, &[path, rest].concat())?;
            Some([vec![file.name.as_str()], route].concat())
        };
        match first.as_str() {
            "crate" => self.route(&[], rest),
            "self" => self.route(module, rest),
            "super" => self.route(&module[..module.len().saturating_sub(1)], rest),
            _ if file.children.contains(first) => self.route(&[module, &path[..1]].concat(), rest),
            _ if first == "*" || file.defined.contains(first) => Some(vec![&file.name]),
            _ => match file.imported.get(first) {
                Some(source) => onward(source).filter(|_| source.len() > 1),
                None => file.globs.iter().find_map(|glob| {
                    let is_ours = ["crate", "self", "super"].contains(&glob[0].as_str());
                    (is_ours || file.children.contains(&glob[0]))
                        .then(|| onward(&[glob, &path[..1]].concat()))?
                }),
            },
        }
    }
}

impl File {
    fn parse(name: &str, text: &str) -> Self {
        let mut file = Self { name: name.into(), ..Self::default() };
        let code = text.split("\nmod tests {").next().unwrap();
        let (tokens, mut at, mut depth) = (tokens(code), 0, 0);
        while at < tokens.len() {
            match tokens[at..] {
                ["use", next, ..] if next != "<" => at = file.parse_use(&tokens, at + 1, Segments::new()) - 1,
                ["mod", child, ";", ..] if child != "tests" => file.children.push(child.into()),
                ["struct" | "enum" | "trait" | "type" | "fn" | "const" | "static", name, ..]
                | ["macro_rules", "!", name, ..]
                    if depth == 0 =>
                {
                    file.defined.insert(name.into());
                }
                // What a macro is given at the top of a file, it may define.
                ["struct" | "enum", name, ..] if depth == 1 => drop(file.defined.insert(name.into())),
                ["{", ..] => depth += 1,
                ["}", ..] => depth -= 1,
                [first, "::", ..] if at == 0 || tokens[at - 1] != "::" => {
                    let more = tokens[at + 1..].chunks_exact(2).take_while(|pair| pair[0] == "::");
                    file.paths
                        .push([first].into_iter().chain(more.map(|pair| pair[1])).map(Into::into).collect());
                }
                _ => {}
            }
            at += 1;
        }
        file
    }

    /// Reads one branch of a `use`, and returns the index of the token after it.
    fn parse_use(&mut self, tokens: &[&str], mut at: usize, mut path: Segments) -> usize {
        while tokens[at + 1] == "::" {
            path.push(tokens[at].into());
            at += 2;
        }
        match tokens[at] {
            "{" => {
                while tokens[at] != "}" {
                    at = if tokens[at + 1] == "}" {
                        at + 1
                    } else {
                        self.parse_use(tokens, at + 1, path.clone())
                    };
                }
                return at + 1;
            }
            "*" => {
                self.globs.push(path.clone());
                path.push("*".into());
            }
            last => {
                path.extend((last != "self").then(|| last.into()));
                let is_renamed = tokens[at + 1] == "as";
                at += if is_renamed { 2 } else { 0 };
                let name = if is_renamed { tokens[at] } else { path.last().unwrap() };
                self.imported.insert(name.into(), path.clone());
            }
        }
        self.paths.push(path);
        at + 1
    }
}

/// Words and punctuation, without comments, strings and characters.
fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (length, is_token) = match code.as_bytes() {
            [b'/', b'/', ..] => (code.find('\n').unwrap_or(code.len()), false),
            [b'r', b'#', b'"', ..] => (code[3..].find("\"#").unwrap() + 5, false),
            [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => {
                (quoted_length(code.as_bytes()), false)
            }
            [b':', b':', ..] => (2, true),
            _ if is_word(first) => (code.find(|letter| !is_word(letter)).unwrap_or(code.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_token.then(|| &code[..length]));
        code = &code[length..];
    }
    tokens
}

fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

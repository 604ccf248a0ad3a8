//! Saying why a glTF file is wrong.

pub use crate::formats::failure::Outcome;

/// One item of the file's lists, such as its nodes.
pub fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Outcome<&'a T> {
    list.get(index)
        .ok_or_else(|| format!("the index of {kind} {index} is out of range: there are {}", list.len()))
}

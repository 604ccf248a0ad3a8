//! Saying why a glTF file is wrong.

/// A value, or why the file is wrong.
pub type Outcome<T> = Result<T, String>;

/// One item of the file's lists, such as its nodes.
pub fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Outcome<&'a T> {
    list.get(index)
        .ok_or_else(|| format!("the index of {kind} {index} is out of range: there are {}", list.len()))
}

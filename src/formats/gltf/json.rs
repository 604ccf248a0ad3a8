//! From a glTF file's JSON to its records.

use bstr::ByteSlice;
use serde_json::Value;

use super::outcome::Outcome;
use super::schema::{Material, Node, Root};
use crate::budget::Budget;

/// What an object and what any value take in a tree of values.
const TREE_BYTES: [usize; 2] = [640, 96];

pub fn read(json: &[u8], budget: &Budget) -> Outcome<Root> {
    // Each object of the JSON becomes a record. The largest is a material's, and even `{}` is one.
    let (objects, empty) = (json.find_iter("{").count(), json.find_iter("{}").count());
    let records =
        objects.saturating_mul(size_of::<Node>()).saturating_add(empty.saturating_mul(size_of::<Material>()));
    drop(budget.claim(1, records.saturating_add(2 * json.len()), "its JSON")?);
    let json = json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json);
    let strict = match serde_json::from_slice(json) {
        Err(cause) if cause.is_data() => cause,
        read => return read.map_err(|cause| explained(&cause, json)),
    };
    // glTF lets a key come twice and an integer be written as 6.0. A tree takes both, but is slow and knows no lines.
    let values = json.iter().filter(|byte| b",[".contains(byte)).count();
    let _claims =
        [budget.claim(objects, TREE_BYTES[0], "its JSON")?, budget.claim(values, TREE_BYTES[1], "its JSON")?];
    let mut tree = serde_json::from_slice(json).map_err(|cause| explained(&cause, json))?;
    make_integers(&mut tree);
    serde_json::from_value(tree).map_err(|cause| {
        let is_same = strict.to_string().starts_with(&cause.to_string());
        explained(if is_same { &strict } else { &cause }, json)
    })
}

/// Version 1 keeps its meshes in an object, by name.
pub fn is_version_1(json: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Old {
        meshes: std::collections::HashMap<String, serde::de::IgnoredAny>,
    }
    serde_json::from_slice(json).is_ok_and(|old: Old| !old.meshes.is_empty())
}

/// The parser has limited how deep the tree is.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        _ => {
            if let Some(number) =
                value.as_f64().filter(|&number| value.is_f64() && number as u64 as f64 == number)
            {
                *value = (number as u64).into();
            }
        }
    }
}

fn explained(cause: &serde_json::Error, json: &[u8]) -> String {
    // The parser calls a number that stops at its sign or its point invalid, even at the end.
    match cause.is_eof() || (cause.is_syntax() && json.last().is_some_and(|last| b"+-.".contains(last))) {
        true => format!("it is cut short: {cause}"),
        false => format!("its JSON is not that of glTF 2.0: {cause}"),
    }
}

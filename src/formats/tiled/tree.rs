//! A Tiled file as a tree. One in XML gets the shape that it would have in JSON, so that one reader serves both.

use std::path::Path;

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value, json};

use crate::budget::Meter;
use crate::error::Result;
use crate::formats::failure::{Attempt, Outcome, refusal};
use crate::formats::files::Files;
use crate::formats::text::Text;
use crate::limits::STAGE_MAGNITUDE;
use crate::math::{DVec2, Vec3};
use crate::picture::colour;

type Fields = Map<String, Value>;

/// As deep as the JSON reader goes.
const DEEPEST: usize = 128;
/// About what an element or an object takes in the tree.
const ELEMENT_BYTES: usize = 700;

pub fn read(files: &dyn Files, path: &Path) -> Result<Value> {
    let text = Text::read(files, path)?.unpadded();
    let tree = if text.bytes.is_empty() {
        Err("it is empty".into())
    } else if text.bytes.trim_ascii_start().starts_with(b"<") {
        of_xml(&text).map_err(|cause| format!("its XML is damaged: {cause}"))
    } else {
        let objects = text.bytes.find_iter("{").count();
        drop(text.budget.claim(1, 16 * text.bytes.len() + objects * ELEMENT_BYTES, "a map's text")?);
        serde_json::from_str(&text.bytes.to_str_lossy())
            .map_err(|cause| format!("its JSON is damaged: {cause}"))
    };
    text.budget.settle(tree.map_err(|cause| refusal(path, cause)))
}

fn of_xml(text: &Text) -> Attempt<Value> {
    let (mut reader, mut meter) =
        (Reader::from_reader(&text.bytes[..]), Meter::new(&text.budget, "a map's text"));
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<(String, Fields, String)> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|cause| {
            format!(
                "{cause}, at line {}",
                text.line_at(text.bytes.len().min(reader.error_position() as usize))
            )
        })?;
        match (event, open.len()) {
            (Event::Start(_), DEEPEST) => return Err("its elements nest too deeply".into()),
            (Event::Start(tag), _) => {
                meter
                    .add(if tag.name().0 == b"tile" { size_of::<Value>() } else { ELEMENT_BYTES } + tag.len())
                    .map_err(String::from)?;
                open.push((tag.name().0.to_str_lossy().into(), attributes(&tag)?, String::new()));
            }
            (Event::Text(words), depth @ 1..) => open[depth - 1].2 += &words.to_str_lossy(),
            (Event::End(_), _) => {
                let (name, fields, words) = open.pop().ok_or("an element ends that never began")?;
                let Some((parent_name, parent, _)) = open.last_mut() else { return Ok(fields.into()) };
                adopt((parent_name, parent), &name, fields, words);
            }
            (Event::Eof, _) => return Err("it is cut short".into()),
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart<'_>) -> Attempt<Fields> {
    let mut fields = Fields::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        fields.insert(
            attribute.key.0.to_str_lossy().into(),
            quick_xml::escape::unescape(&attribute.value.to_str_lossy())?.into(),
        );
    }
    Ok(fields)
}

/// Puts an element that has ended where JSON has it. What a picture does not need is dropped.
fn adopt((parent_name, parent): (&str, &mut Fields), name: &str, mut fields: Fields, words: String) {
    let mut push = |key: &str, value: Value| match parent.entry(key).or_insert(json!([])) {
        Value::Array(list) => list.push(value),
        other => *other = json!([value]),
    };
    match (parent_name, name) {
        ("data" | "chunk", "tile") => {
            push("data", Node(&fields.into()).whole("gid", 0).map_or(Value::Null, Value::from))
        }
        (_, "data" | "chunk") => {
            fields.entry("data").or_insert(words.into());
            if name == "data" { parent.extend(fields) } else { push("chunks", fields.into()) }
        }
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
            fields.insert("type".into(), if name == "layer" { "tilelayer" } else { name }.into());
            push("layers", fields.into());
        }
        ("map", "tileset") | ("tileset", "tile") | ("objectgroup", "object") => {
            push(&format!("{name}s"), fields.into())
        }
        (_, "property") => push("properties", fields.into()),
        (_, "frame") => push("animation", fields.into()),
        (_, "properties" | "animation") => parent.extend(fields),
        (_, "image") => {
            let renamed = [("source", "image"), ("trans", "transparentcolor")];
            parent
                .extend(renamed.into_iter().filter_map(|(from, to)| Some((to.into(), fields.remove(from)?))));
        }
        (_, "polygon" | "polyline") => {
            let point = |pair: &str| json!({"x": pair.split(',').next(), "y": pair.split(',').nth(1).unwrap_or_default()});
            parent.insert(
                name.into(),
                Node(&fields.into()).text("points").split_whitespace().map(point).collect(),
            );
        }
        (_, "ellipse" | "point") => drop(parent.insert(name.into(), true.into())),
        (_, "objectgroup" | "object" | "tileset" | "tileoffset" | "text") => {
            drop(parent.insert(name.into(), fields.into()))
        }
        _ => {}
    }
}

/// A place in the tree. XML gives every value as text, so each getter takes that too.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub fn get(self, key: &str) -> Option<Self> {
        self.0.get(key).filter(|value| !value.is_null()).map(Self)
    }

    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.0[key].as_array().into_iter().flatten().map(Self)
    }

    /// It is empty if it is missing.
    pub fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap_or_default().trim()
    }

    fn checked(self, key: &str, default: f64, needed: &str, is_right: fn(f64) -> bool) -> Outcome<f64> {
        let Some(Self(value)) = self.get(key) else { return Ok(default) };
        let number =
            value.as_f64().or_else(|| self.text(key).parse().ok()).filter(|&number| is_right(number));
        number.ok_or_else(|| format!("`{key}` must be {needed}, found {:.40}", value.to_string()))
    }

    pub fn number(self, key: &str, default: f64) -> Outcome<f64> {
        self.checked(key, default, "a number within ±1e7", |number| number.abs() <= STAGE_MAGNITUDE)
    }

    pub fn whole(self, key: &str, default: u32) -> Outcome<u32> {
        Ok(self.checked(key, default.into(), "a whole number of 0 or more", |number| {
            f64::from(number as u32) == number
        })? as u32)
    }

    pub fn pair(self, [x, y]: [&str; 2]) -> Outcome<DVec2> {
        Ok(DVec2::new(self.number(x, 0.0)?, self.number(y, 0.0)?))
    }

    pub fn flag(self, key: &str, default: bool) -> bool {
        self.get(key).map_or(default, |value| {
            value.0 == true || value.0 == 1 || ["1", "true"].contains(&&*self.text(key).to_lowercase())
        })
    }

    /// From `#RRGGBB` or `#AARRGGBB`, with its alpha.
    pub fn colour(self, key: &str) -> Outcome<Option<(Vec3, f32)>> {
        let digits = self.text(key).trim_start_matches('#');
        let parsed = || {
            let (alpha, rgb) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
            let alpha = if alpha.is_empty() { u8::MAX } else { u8::from_str_radix(alpha, 16).ok()? };
            Some((colour::from_bytes(colour::parse_hex(rgb.as_bytes())?), f32::from(alpha) / 255.0))
        };
        (!digits.is_empty())
            .then(|| parsed().ok_or(format!("`{key}` must be a colour such as #FF8000, found {digits:.40?}")))
            .transpose()
    }

    /// Its custom properties as the fields of one object, with their names in lower case.
    pub fn properties(self) -> Value {
        let name = |property: Self| {
            property.text("name").to_lowercase().replace("color", "colour").replace([' ', '_'], "")
        };
        self.list("properties").map(|property| (name(property), property.0["value"].clone())).collect()
    }

    /// Whether its class is one of these words, or its name if it has no class. Letter case and a plural do not matter.
    pub fn is_called(self, words: &[&str]) -> bool {
        let is_layer = ["tilelayer", "objectgroup", "imagelayer", "group"].contains(&self.text("type"));
        let mut names =
            [self.text("class"), if is_layer { "" } else { self.text("type") }, self.text("name")]
                .into_iter();
        names
            .find(|name| !name.is_empty())
            .is_some_and(|name| words.contains(&name.to_lowercase().trim_end_matches('s')))
    }
}

//! Walking the tags of an XML file, and reading their attributes. Namespaces are told apart by where a tag stands.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::budget::Meter;
use crate::error::Result;
use crate::formats::defects::Defects;
use crate::formats::failure::{Outcome, refusal};
use crate::formats::files::Files;
use crate::formats::text::{Text, Word};

pub enum Step<'a> {
    Open(&'a [u8], &'a Tag<'a>),
    Close(&'a [u8]),
}

pub struct Tag<'a> {
    start: BytesStart<'a>,
    defects: &'a Defects,
    text: &'a Text,
    /// Where it ends in the text.
    offset: usize,
}

/// An attribute as it is written, if the tag has it.
pub type Value<'a> = Option<Cow<'a, [u8]>>;

/// Gives `visit` the start and the end of each element, by its name without a prefix.
pub fn walk(
    (files, path): (&dyn Files, &Path),
    defects: &Defects,
    mut visit: impl FnMut(Step<'_>) -> Outcome,
) -> Result<()> {
    // What is kept of an element takes at most this much, beside the text of its attributes.
    const ELEMENT_BYTES: usize = 32;
    let text = Text::read(files, path)?.unpadded();
    let (mut reader, mut meter) = (Reader::from_reader(&text.bytes[..]), Meter::new(&text.budget, "a mesh"));
    let mut depth = 0;
    loop {
        let event = reader.read_event();
        let offset = text.bytes.len().min(reader.buffer_position() as usize);
        let failure = |cause: String| refusal(path, format!("{cause}, at line {}", text.line_at(offset)));
        let (start, is_empty) =
            match event.map_err(|cause| failure(format!("its XML is damaged: {cause}")))? {
                Event::Start(start) => (start, false),
                Event::Empty(start) => (start, true),
                Event::End(end) => {
                    depth -= 1;
                    visit(Step::Close(end.local_name().into_inner())).map_err(failure)?;
                    continue;
                }
                Event::Eof if depth == 0 => return Ok(()),
                Event::Eof => return Err(failure("it is cut short".into())),
                _ => continue,
            };
        meter.add(ELEMENT_BYTES + start.len())?;
        let tag = Tag { start, defects, text: &text, offset };
        let name = tag.start.local_name().into_inner();
        visit(Step::Open(name, &tag)).map_err(failure)?;
        match is_empty {
            true => visit(Step::Close(name)).map_err(failure)?,
            false => depth += 1,
        }
    }
}

impl Tag<'_> {
    /// The attributes with these names, whatever their prefixes.
    pub fn values<const N: usize>(&self, names: [&str; N]) -> [Value<'_>; N] {
        let mut values = [const { None }; N];
        for attribute in self.start.attributes().with_checks(false).map_while(Result::ok) {
            let name = attribute.key.local_name().into_inner();
            if let Some(at) = names.iter().position(|wanted| wanted.as_bytes() == name) {
                values[at] = Some(attribute.value);
            }
        }
        values
    }

    /// It is empty if the attribute is missing.
    pub fn text(&self, name: &str) -> String {
        let [value] = self.values([name]);
        let written = value.unwrap_or_default().to_str_lossy().trim().to_owned();
        quick_xml::escape::unescape(&written).map(Cow::into_owned).unwrap_or(written)
    }

    pub fn index(&self, name: &str) -> Outcome<Option<u32>> {
        index(&self.values([name])[0])
    }

    pub fn required_index(&self, name: &str) -> Outcome<u32> {
        self.index(name)?.ok_or_else(|| self.lack_of(name))
    }

    pub fn lack_of(&self, name: &str) -> String {
        format!("a {} lacks its {name}", self.start.local_name().into_inner().as_bstr())
    }

    /// It may be NaN or infinite.
    pub fn lenient_number(&self, text: &[u8]) -> Outcome<f64> {
        let (bytes, place) = (text.trim_ascii(), || format!("line {}", self.text.line_at(self.offset)));
        self.defects.number(bytes, place).map_or_else(|| Word { bytes, start: 0 }.number(), Ok)
    }

    /// A list of finite numbers, which is empty if the attribute is missing.
    pub fn numbers(&self, name: &str) -> Outcome<Vec<f64>> {
        let finite = |bytes: &[u8]| match self.lenient_number(bytes)? {
            number if number.is_finite() => Ok(number),
            _ => Word { bytes, start: 0 }.number(),
        };
        self.values([name])[0]
            .as_deref()
            .unwrap_or_default()
            .fields_with(char::is_whitespace)
            .map(finite)
            .collect()
    }

    pub fn number_or(&self, name: &str, default: f64) -> Outcome<f64> {
        Ok(self.numbers(name)?.first().copied().unwrap_or(default))
    }

    pub fn colour_or(&self, name: &str, default: [u8; 4]) -> Outcome<[u8; 4]> {
        match self.text(name) {
            text if text.is_empty() => Ok(default),
            text => {
                colour(&text).ok_or_else(|| format!("expected a colour such as #FF8000, found {text:.20?}"))
            }
        }
    }
}

pub fn index(value: &Value<'_>) -> Outcome<Option<u32>> {
    let Some(bytes) = value.as_deref().map(<[u8]>::trim_ascii).filter(|bytes| !bytes.is_empty()) else {
        return Ok(None);
    };
    let number = str::from_utf8(bytes).ok().and_then(|text| text.parse().ok());
    number
        .map(Some)
        .ok_or_else(|| format!("expected a whole number, found `{}`", Word { bytes, start: 0 }.shown()))
}

/// From `#RRGGBB` or `#RRGGBBAA`.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xFF).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

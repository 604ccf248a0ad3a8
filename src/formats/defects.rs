//! The harmless faults of a model file. Each kind gives one warning, however often it comes.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;

use crate::error::Diagnostic;
use crate::limits;

pub const LOST_FACE: &str = "a face with a corner that is not a finite number is left out";
pub const SHORT_FACE: &str = "a face with fewer than three corners is left out";
pub const INVISIBLE: &str =
    "this material would be invisible, which exporters write for opaque, so it is drawn opaque";
const DECIMAL_COMMA: &str = "a comma in a number is read as a decimal point";

#[derive(Default)]
pub struct Defects(RefCell<Vec<Tally>>);

struct Tally {
    message: String,
    first_place: Option<String>,
    count: usize,
}

impl Defects {
    /// The place, such as "line 12", is asked for only the first time.
    pub fn note<P: Display>(&self, message: &str, place: impl FnOnce() -> P) {
        self.add(message, || Some(place().to_string()));
    }

    /// One that has no place, or whose message names it.
    pub fn warn(&self, message: impl AsRef<str>) {
        self.add(message.as_ref(), || None);
    }

    fn add(&self, message: &str, place: impl FnOnce() -> Option<String>) {
        let mut tallies = self.0.borrow_mut();
        if let Some(known) = tallies.iter_mut().find(|tally| tally.message == message) {
            known.count += 1;
        } else if tallies.len() < limits::DIAGNOSTICS {
            tallies.push(Tally { message: message.into(), first_place: place(), count: 1 });
        }
    }

    /// A number as any exporter writes it. It may be NaN or infinite.
    #[inline]
    pub fn number<P: Display>(&self, text: &[u8], place: impl FnOnce() -> P) -> Option<f64> {
        fast_float2::parse(text).ok().or_else(|| {
            let with_comma = with_decimal_comma(text).inspect(|_| self.note(DECIMAL_COMMA, place));
            with_comma.or_else(|| is_not_finite(text).then_some(f64::NAN))
        })
    }

    pub fn warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let sentence = |Tally { message, first_place, count }: &Tally| match (first_place, count) {
            (None, _) => message.clone(),
            (Some(place), 1) => format!("{message}, at {place}"),
            (Some(place), _) => format!("{message}: {count} times, first at {place}"),
        };
        self.0.borrow().iter().map(|tally| Diagnostic::in_file(path.display(), sentence(tally))).collect()
    }
}

/// As [`Defects::number`], for a format in which a decimal comma is no fault.
#[inline]
pub fn any_number(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text)
        .ok()
        .or_else(|| with_decimal_comma(text))
        .or_else(|| is_not_finite(text).then_some(f64::NAN))
}

#[cold]
fn with_decimal_comma(text: &[u8]) -> Option<f64> {
    let comma = text.iter().position(|&byte| byte == b',')?;
    // One at the end divides numbers instead.
    text.get(comma + 1)?;
    fast_float2::parse([&text[..comma], b".", &text[comma + 1..]].concat()).ok()
}

/// C libraries spell these as `-nan(ind)`, `nanq`, `1.#QNAN0` and `-1,#INF00`, and .NET as `∞`.
#[cold]
fn is_not_finite(text: &[u8]) -> bool {
    let text = text.to_ascii_lowercase();
    let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(&text);
    ["nan", "qnan", "snan", "1.#", "1,#", "∞"].iter().any(|start| unsigned.starts_with(start.as_bytes()))
}

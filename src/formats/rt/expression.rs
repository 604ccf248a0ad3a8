//! Working out the numbers on a line: plain ones, names, and expressions in parentheses.

use bstr::ByteSlice;

use super::functions::{self, Value};
use crate::formats::text::{Word, Words};
use crate::limits;
use crate::math::DVec3;

/// What is wrong, and where.
pub type Fault<'a> = (Word<'a>, String);
/// The value that a scene has given a name.
pub type Lookup<'l> = &'l dyn Fn(&[u8]) -> Option<Value>;

/// From those that bind least. Longer signs come before their starts.
const OPERATORS: [&[&str]; 5] =
    [&["or"], &["and"], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;

/// A point or a colour counts as three.
pub fn numbers<'a>(mut rest: Words<'a>, lookup: Lookup<'_>) -> Result<Vec<f64>, Fault<'a>> {
    let (mut numbers, whole) = (Vec::new(), rest);
    while let Some(word) = rest.next().filter(|word| !word.is_comment()) {
        let plain = word.number();
        let start = word.bytes.strip_prefix(b"-").unwrap_or(word.bytes);
        let is_worked_out = start.starts_with(b"(") || leading_name(start).is_some();
        if plain.is_ok()
            || !is_worked_out
            || (lookup(start).is_none() && fast_float2::parse::<f64, _>(start).is_ok())
        {
            numbers.push(plain.map_err(|cause| (word, advised(word, cause)))?);
            continue;
        }
        let line = whole.from(word.start).rest();
        let mut parser = Parser { bytes: line, at: 0, depth: 0, lookup };
        let outcome = parser.signed().and_then(|value| {
            match line[parser.at..].chars().next().is_none_or(char::is_whitespace) {
                true if value.numbers().iter().all(|number| number.abs() <= limits::MAGNITUDE) => Ok(value),
                true => Err((0, format!("this comes to more than the limit of {:e}", limits::MAGNITUDE))),
                false => {
                    Err((0, "put a whole expression in parentheses, and only spaces between numbers".into()))
                }
            }
        });
        match outcome {
            Ok(value) => numbers.extend(value.numbers()),
            Err((at, cause)) => return Err((whole.from(word.start + at).next().unwrap_or(word), cause)),
        }
        rest = rest.from((word.start + parser.at).max(word.span().end));
    }
    Ok(numbers)
}

/// Why a word is no number, with the remedy if it is a habit from another language.
fn advised(word: Word<'_>, cause: String) -> String {
    let advice = match word.bytes {
        [b'=', ..] => "write no `=`, as in LET r 2 and FOR i 0 3",
        [b'<', b'-' | b'.' | b'0'..=b'9', ..] => "write a point as three numbers with spaces between",
        b"-" => "arithmetic goes in parentheses",
        bytes if bytes.find_byteset(b"+*/<>^%").is_some() && fast_float2::parse::<f64, _>(bytes).is_err() => {
            "arithmetic goes in parentheses"
        }
        _ => return cause,
    };
    format!("expected a number, found `{}`; {advice}", word.shown())
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

pub fn leading_name(text: &[u8]) -> Option<&[u8]> {
    names_in(&text[..text.iter().take_while(|byte| is_in_name(byte)).count()]).next()
}

/// All that may be a name in this text.
pub fn names_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !is_in_name(byte))
        .filter(|name| name.first().is_some_and(|first| !first.is_ascii_digit()))
}

/// A value, or the offset of a fault and its cause.
type Parsed = Result<Value, (usize, String)>;

struct Parser<'p> {
    bytes: &'p [u8],
    at: usize,
    depth: usize,
    lookup: Lookup<'p>,
}

impl Parser<'_> {
    fn skip_spaces(&mut self) {
        self.at = self.bytes.len() - self.bytes[self.at..].trim_start_with(char::is_whitespace).len();
    }

    /// Passes this sign or word, if it comes next.
    fn takes(&mut self, token: &str) -> bool {
        self.skip_spaces();
        let (rest, is_word) = (&self.bytes[self.at..], token.as_bytes().iter().all(is_in_name));
        let is_next = rest.get(..token.len()).is_some_and(|next| next.eq_ignore_ascii_case(token.as_bytes()))
            && !(is_word && rest.get(token.len()).is_some_and(is_in_name));
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn expected<T>(&self, what: &str) -> Result<T, (usize, String)> {
        Err((
            self.at,
            match self.bytes[self.at..].chars().next() {
                Some('=') => "write == to compare".into(),
                Some(found) => format!("expected {what}, found {found:?}"),
                None => format!("expected {what} before the line ends"),
            },
        ))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        let value = if self.depth > limits::NESTING {
            Err((self.at, format!("an expression nests at most {} deep", limits::NESTING)))
        } else {
            parse(self)
        };
        self.depth -= 1;
        value
    }

    fn chain(&mut self, level: usize) -> Parsed {
        if level == COMPARISONS && self.takes("not") {
            let at = self.at;
            return functions::call("not", &[self.nested(|parser| parser.chain(level))?])
                .map_err(|cause| (at, cause));
        }
        let Some(operators) = OPERATORS.get(level) else { return self.signed() };
        let mut value = self.chain(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.takes(operator)) {
            let at = self.at - operator.len();
            value =
                functions::call(operator, &[value, self.chain(level + 1)?]).map_err(|cause| (at, cause))?;
        }
        Ok(value)
    }

    /// A power binds more tightly than its sign. Outside parentheses, a space ends it.
    fn signed(&mut self) -> Parsed {
        if self.takes("-") {
            return Ok(self.nested(Self::signed)?.negated());
        }
        let (mut value, at) = (self.term()?, self.at);
        if let [b'.', axis, rest @ ..] = &self.bytes[at..] {
            let place =
                b"xyz".find_byte(axis.to_ascii_lowercase()).filter(|_| !rest.first().is_some_and(is_in_name));
            let part = place.zip(value.triple()).map(|(place, triple)| Value::Number(triple[place]));
            (value, self.at) = (
                part.ok_or((at, "only a point or a colour has parts, and those are .x, .y and .z".into()))?,
                at + 2,
            );
        }
        if self.depth == 0 || !self.bytes[self.at..].trim_start_with(char::is_whitespace).starts_with(b"^") {
            return Ok(value);
        }
        self.takes("^");
        functions::call("pow", &[value, self.nested(Self::signed)?]).map_err(|cause| (at, cause))
    }

    fn term(&mut self) -> Parsed {
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        let Some(name) = leading_name(rest) else {
            if rest.starts_with(b"(") {
                return match self.list()?[..] {
                    [value] => Ok(value),
                    [Value::Number(x), Value::Number(y), Value::Number(z)] => {
                        Ok(Value::Triple(DVec3::new(x, y, z)))
                    }
                    _ => Err((start, "a point or a colour is three numbers with commas between".into())),
                };
            }
            let Ok((number, length)) = fast_float2::parse_partial(rest) else {
                return self.expected("a number or a name");
            };
            self.at += length;
            return Ok(Value::Number(number));
        };
        self.at += name.len();
        let spelled = || name.to_str_lossy().to_lowercase();
        match self.bytes[self.at..].starts_with(b"(") {
            true => functions::call(&spelled(), &self.list()?).map_err(|cause| (start, cause)),
            false => (self.lookup)(name).or_else(|| functions::constant(&spelled())).ok_or_else(|| {
                (
                    start,
                    format!(
                        "expected a number, found `{}`, which is an unknown name; LET gives one a value",
                        Word { bytes: name, start }.shown()
                    ),
                )
            }),
        }
    }

    /// In parentheses, with commas between.
    fn list(&mut self) -> Result<Vec<Value>, (usize, String)> {
        let mut values = Vec::new();
        self.at += 1;
        while values.is_empty() || self.takes(",") {
            values.push(self.nested(|parser| parser.chain(0))?);
        }
        if self.takes(")") { Ok(values) } else { self.expected("an operator, a comma or `)`") }
    }
}

//! The header of a PLY file.

use crate::error::Result;
use crate::formats::log::Log;
use crate::formats::text::Word;

pub struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    pub textures: Vec<Word<'a>>,
    /// Whether a comment says that its splats were trained with antialiasing, as Brush's and Postshot's do.
    pub is_antialiased: bool,
    /// Where the data starts.
    pub end: usize,
}

pub struct Element<'a> {
    pub name: Word<'a>,
    pub count: usize,
    pub properties: Vec<Property<'a>>,
}

pub struct Property<'a> {
    pub name: Word<'a>,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy)]
pub enum Scalar {
    /// With their sizes in bytes.
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Encoding {
    pub fn named(word: Word<'_>) -> Option<Self> {
        let all = [
            ("ascii", Self::Ascii),
            ("binary_little_endian", Self::LittleEndian),
            ("binary_big_endian", Self::BigEndian),
        ];
        all.into_iter().find_map(|(name, encoding)| word.is(name).then_some(encoding))
    }
}

impl Scalar {
    pub fn named(word: Word<'_>) -> Option<Self> {
        Some(match &word.bytes.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::Signed(1),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"short" | b"int16" => Self::Signed(2),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"int" | b"int32" => Self::Signed(4),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"float" | b"float32" => Self::Float(4),
            b"double" | b"float64" => Self::Float(8),
            _ => return None,
        })
    }

    /// The value that stands for a full colour, unless the file's values say otherwise.
    pub fn white(self) -> f32 {
        match self {
            Self::Float(_) => 1.0,
            Self::Unsigned(2) => 65_535.0,
            _ => 255.0,
        }
    }
}

impl<'a> Header<'a> {
    /// A place in a file that is at or a little past the end of its header.
    pub fn end_in(file: &[u8]) -> Option<usize> {
        let mut length = 0;
        let is_last = |line: &[u8]| {
            length += line.len();
            line.trim_ascii().eq_ignore_ascii_case(b"end_header")
        };
        file.split_inclusive(|byte| b"\r\n".contains(byte)).any(is_last).then(|| file.len().min(length + 1))
    }

    pub fn read(log: &Log<'a>) -> Result<Self> {
        let mut lines = log.text.lines().filter_map(|mut line| Some((line.next()?, line)));
        if !lines.next().is_some_and(|(word, _)| word.is("ply")) {
            return Err(log.refusal("this is not a PLY file: it does not start with `ply`"));
        }
        let mut header = Self {
            encoding: Encoding::Ascii,
            elements: Vec::new(),
            textures: Vec::new(),
            is_antialiased: false,
            end: 0,
        };
        for (key, mut line) in lines {
            if key.is("end_header") {
                // Only one line end belongs to the header, since binary data may start with what looks like another.
                let (end, bytes) = (key.span().end, &log.text.bytes);
                let line_end = bytes[end..]
                    .iter()
                    .position(|byte| b"\r\n".contains(byte))
                    .map_or(bytes.len(), |at| end + at);
                let is_pair = bytes[line_end..].starts_with(b"\r\n") && bytes[..end].contains(&b'\n');
                return Ok(Self { end: bytes.len().min(line_end + 1 + usize::from(is_pair)), ..header });
            } else if key.is("comment") {
                let is_mark = |mark: &str| line.name().is_some_and(|comment| comment.is(mark));
                header.is_antialiased |=
                    ["SplatRenderMode: mip", "postshot.anti_aliasing=1", "antialiased 1"]
                        .into_iter()
                        .any(is_mark);
                if line.next().is_some_and(|word| word.is("TextureFile")) {
                    header.textures.extend(line.name());
                }
            } else if ["format", "element", "property"].iter().any(|name| key.is(name))
                && header.add(key, &line.collect::<Vec<_>>()).is_none()
            {
                let whole = line.name().map_or(String::new(), |rest| rest.shown());
                return Err(log.refusal(format!("cannot read the header's line `{} {whole}`", key.shown())));
            }
        }
        Err(log.refusal("it is cut short: its header has no `end_header`"))
    }

    fn add(&mut self, key: Word<'a>, words: &[Word<'a>]) -> Option<()> {
        match *words {
            [encoding, ..] if key.is("format") => self.encoding = Encoding::named(encoding)?,
            [name, count] if key.is("element") => {
                let count = str::from_utf8(count.bytes).ok()?.parse().ok()?;
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            [scalar, name] => self.elements.last_mut()?.properties.push(Property {
                name,
                scalar: Scalar::named(scalar)?,
                length: None,
            }),
            [list, length, scalar, name] if list.is("list") => {
                let (scalar, length) = (Scalar::named(scalar)?, Some(Scalar::named(length)?));
                self.elements.last_mut()?.properties.push(Property { name, scalar, length });
            }
            _ => return None,
        }
        Some(())
    }
}

impl Element<'_> {
    /// The place of the property with the first of these names that any has.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|property| property.name.is(name)))
    }

    pub fn find_all<const N: usize>(&self, names: [&[&str]; N]) -> Option<[usize; N]> {
        names
            .iter()
            .map(|names| self.find(names).filter(|&at| self.properties[at].length.is_none()))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }
}

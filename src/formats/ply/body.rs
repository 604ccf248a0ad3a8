//! The numbers of a PLY file, in any of its three encodings.

use bstr::ByteSlice;

use super::header::{Element, Encoding, Header, Property, Scalar};
use crate::budget::Budget;
use crate::formats::defects::Defects;
use crate::formats::failure::CUT_SHORT;
use crate::formats::integers::sign_extended;
use crate::formats::text::Word;

/// So many records are read before asking again whether to stop, and a longer list claims its memory.
const MANY: usize = 1 << 14;

#[derive(Clone)]
pub struct Body<'a> {
    rest: &'a [u8],
    encoding: Encoding,
    /// Whether each record ends its line. Some text files have several records on one.
    has_own_lines: bool,
    pub budget: &'a Budget,
    pub defects: &'a Defects,
}

/// Text may end in zeros or a Ctrl-Z.
fn is_space(byte: &u8) -> bool {
    *byte <= b' '
}

impl<'a> Body<'a> {
    pub fn new(rest: &'a [u8], header: &Header<'_>, budget: &'a Budget, defects: &'a Defects) -> Self {
        let with_values = header.elements.iter().filter(|element| !element.properties.is_empty());
        let records = with_values.map(|element| element.count).fold(0, usize::saturating_add);
        let lines = |end: u8| rest.split_str(&[end]).filter(|line| !line.iter().all(is_space)).count();
        let has_own_lines =
            header.encoding == Encoding::Ascii && [b'\n', b'\r'].into_iter().any(|end| lines(end) >= records);
        Self { rest, encoding: header.encoding, has_own_lines, budget, defects }
    }

    /// Warns if the header has counted too few.
    pub fn finish(self) {
        if !self.rest.iter().all(is_space) {
            self.defects.warn(format!(
                "its last {} bytes are more than its header declares, and are ignored",
                self.rest.len()
            ));
        }
    }

    /// An element's count, or as many records as there is room for if that is false.
    pub fn most_records(&self, element: &Element<'_>) -> usize {
        let least = |property: &Property<'_>| match property.length.unwrap_or(property.scalar) {
            _ if self.encoding == Encoding::Ascii => 1,
            Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size) => size,
        };
        element.count.min(self.rest.len() / element.properties.iter().map(least).sum::<usize>().max(1))
    }

    /// Calls `take` with each record of an element: the values of each property, one unless it is a list.
    pub fn each(
        &mut self,
        element: &Element<'_>,
        mut take: impl FnMut(&[Vec<f64>]) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut record = vec![Vec::new(); element.properties.len()];
        for number in (0..element.count).take_while(|_| !element.properties.is_empty()) {
            if number % MANY == 0 {
                self.budget.check()?;
            }
            let place = || format!("{} {number} of {}", element.name.shown(), element.count);
            let read = element.properties.iter().zip(&mut record).try_for_each(|(property, values)| {
                values.clear();
                let length = property.length.map_or(Ok(1.0), |scalar| self.number(scalar, place))?;
                if length as usize > MANY {
                    // The list doubles as it grows, and a face's becomes corners.
                    drop(self.budget.claim((length as usize).min(self.rest.len()), 48, "a list")?);
                }
                (0..length as usize)
                    .try_for_each(|_| self.number(property.scalar, place).map(|value| values.push(value)))
            });
            read.and_then(|()| take(&record)).map_err(|cause| format!("{cause}, in {}", place()))?;
            if self.has_own_lines {
                let length =
                    self.rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.rest.len());
                if self.rest.split_off(..length).is_some_and(|extra| !extra.iter().all(is_space)) {
                    self.defects.note("values that the header does not declare are ignored", place);
                }
            }
        }
        Ok(())
    }

    fn number(&mut self, scalar: Scalar, place: impl FnOnce() -> String) -> Result<f64, String> {
        let (Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size)) = scalar;
        if self.encoding == Encoding::Ascii {
            self.rest = self.rest.trim_ascii_start();
            let length = self.rest.iter().position(is_space).unwrap_or(self.rest.len());
            let bytes = self.rest.split_off(..length).filter(|bytes| !bytes.is_empty()).ok_or(CUT_SHORT)?;
            // A property that is not used may hold NaN.
            return self.defects.number(bytes, place).map_or_else(|| Word { bytes, start: 0 }.number(), Ok);
        }
        let bytes = self.rest.split_off(..size).ok_or(CUT_SHORT)?.iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.encoding == Encoding::BigEndian {
            bytes.fold(0, append)
        } else {
            bytes.rev().fold(0, append)
        };
        Ok(match scalar {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(_) => sign_extended(bits, size) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}

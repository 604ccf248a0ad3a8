//! The numbers of a PLY file, in any of its three encodings.

use super::header::{Element, Encoding, Scalar};
use crate::budget::Budget;
use crate::formats::text::Word;

/// So many records are read before asking again whether to stop, and a longer list claims its memory.
const MANY: usize = 1 << 14;

#[derive(Clone)]
pub struct Body<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
    pub budget: &'a Budget,
}

impl Body<'_> {
    /// An element's count, or as many records as there is room for if that is false.
    pub fn most_records(&self, element: &Element<'_>) -> usize {
        element.count.min(self.rest.len() / element.properties.len().max(1))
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
            let read = element.properties.iter().zip(&mut record).try_for_each(|(property, values)| {
                values.clear();
                let length = property.length.map_or(Ok(1.0), |scalar| self.number(scalar))?;
                if length as usize > MANY {
                    // The list doubles as it grows, and a face's becomes corners.
                    drop(self.budget.claim((length as usize).min(self.rest.len()), 48, "a list")?);
                }
                (0..length as usize)
                    .try_for_each(|_| self.number(property.scalar).map(|value| values.push(value)))
            });
            let place = |cause| format!("{cause}, in {} {number} of {}", element.name.shown(), element.count);
            read.and_then(|()| take(&record)).map_err(place)?;
        }
        Ok(())
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64, String> {
        const SHORT: &str = "it is cut short, or its header counts more than it holds";
        let (Scalar::Signed(size) | Scalar::Unsigned(size) | Scalar::Float(size)) = scalar;
        if self.encoding == Encoding::Ascii {
            self.rest = self.rest.trim_ascii_start();
            let length = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
            let bytes = self.rest.split_off(..length).filter(|bytes| !bytes.is_empty()).ok_or(SHORT)?;
            // A property that is not used may hold NaN.
            return fast_float2::parse(bytes).or_else(|_| Word { bytes, start: 0 }.number());
        }
        let bytes = self.rest.split_off(..size).ok_or(SHORT)?.iter();
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.encoding == Encoding::BigEndian {
            bytes.fold(0, append)
        } else {
            bytes.rev().fold(0, append)
        };
        Ok(match scalar {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(_) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}

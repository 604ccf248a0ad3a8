//! Gaussian splats in a PLY file, as Kerbl et al. write them.

use super::body::Body;
use super::header::{Element, Encoding, Header, Scalar};
use crate::budget::Budget;
use crate::formats::defects::Defects;
use crate::formats::failure::{CUT_SHORT, Outcome};
use crate::formats::splats::{MEAN_HARMONIC, RawSplat, SplatList, sigmoid};
use crate::geometry::Splats;
use crate::math::Vec3;

/// The file's memory is given back after so many splats.
const RUN: usize = 1 << 14;

/// The places of a splat's properties.
pub struct SplatLayout {
    centre: [usize; 3],
    /// The last is the opacity's logit.
    colour: [usize; 4],
    /// Flat splats have no third.
    scale: ([usize; 2], Option<usize>),
    rotation: [usize; 4],
    /// All the red ones, then the green, then the blue.
    harmonics: Vec<usize>,
}

/// The places of `f_rest_0` and those that follow it.
pub fn harmonics_of(element: &Element<'_>) -> Vec<usize> {
    (0..3 * 24).map_while(|number| element.find_all([&[&*format!("f_rest_{number}")]])).flatten().collect()
}

impl SplatLayout {
    /// `None` if the vertices are not splats.
    pub fn of(element: &Element<'_>) -> Option<Self> {
        Some(Self {
            centre: element.find_all([&["x"], &["y"], &["z"]])?,
            colour: element.find_all([&["f_dc_0"], &["f_dc_1"], &["f_dc_2"], &["opacity"]])?,
            scale: (
                element.find_all([&["scale_0"], &["scale_1"]])?,
                element.find_all([&["scale_2"]]).map(|[at]| at),
            ),
            rotation: element.find_all([&["rot_1"], &["rot_2"], &["rot_3"], &["rot_0"]])?,
            harmonics: harmonics_of(element),
        })
    }

    #[inline]
    fn add(&self, list: &mut SplatList<'_>, number: usize, value: impl Fn(usize) -> f32) -> Outcome {
        let ([red, green, blue, logit], ([wide, high], thick)) = (self.colour.map(&value), self.scale);
        let splat = RawSplat {
            centre: self.centre.map(&value).into(),
            rotation: self.rotation.map(&value),
            log_scale: Vec3::new(value(wide), value(high), thick.map_or(f32::NEG_INFINITY, &value)),
            opacity: sigmoid(logit),
            colour: Vec3::new(red, green, blue) * MEAN_HARMONIC + 0.5,
        };
        list.add(number, splat, |coefficient, channel| {
            value(self.harmonics[channel * (self.harmonics.len() / 3) + coefficient])
        })
    }

    /// The splats are in the file's first element of vertices, and its data starts at `start`.
    pub fn read(
        &self,
        header: &Header<'_>,
        (mut data, start): (Vec<u8>, usize),
        defects: &Defects,
        budget: &Budget,
    ) -> Outcome<Option<Splats>> {
        let place = header.elements.iter().position(|element| element.name.is("vertex")).unwrap_or_default();
        let (element, mut body) =
            (&header.elements[place], Body::new(&data[start..], header, budget, defects));
        let mut list = SplatList::new(body.most_records(element), self.harmonics.len() / 3, defects, budget)?;
        let is_of_floats = element
            .properties
            .iter()
            .all(|property| matches!((property.scalar, property.length), (Scalar::Float(4), None)));
        if !(place == 0 && is_of_floats && header.encoding == Encoding::LittleEndian) {
            header.elements[..place].iter().try_for_each(|other| body.each(other, |_| Ok(())))?;
            let mut numbers = 0..;
            body.each(element, |record| {
                self.add(&mut list, numbers.next().unwrap_or_default(), |at| record[at][0] as f32)
            })?;
            return Ok(list.finish());
        }
        // The usual file is read from its end and shrinks meanwhile, so that it and its splats are never both whole.
        let stride = element.properties.len() * size_of::<f32>();
        if (data.len() - start) / stride < element.count {
            return Err(format!(
                "{CUT_SHORT}: there is room for {} of its {} splats",
                (data.len() - start) / stride,
                element.count
            ));
        }
        for number in (0..element.count).rev() {
            let words: &[[u8; 4]] = data[start + number * stride..][..stride].as_chunks().0;
            self.add(&mut list, number, |at| f32::from_le_bytes(words[at]))?;
            if number.is_multiple_of(RUN) {
                data.truncate(start + number * stride);
                data.shrink_to_fit();
            }
        }
        list.reverse();
        Ok(list.finish())
    }
}

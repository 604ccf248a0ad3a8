//! How each type of option is read from a value, and how it is hashed.

use std::time::Duration;

use super::choices::Choice;
use super::value::OptionValue;
use crate::budget::Quota;
use crate::limits;
use crate::math::{Matrix, digest};
use crate::picture::{Camera, Environment, Optics, colour};

/// The error says what was expected.
pub type Parsed<T> = Result<T, String>;

pub trait OptionType: Sized {
    fn read(value: &OptionValue) -> Parsed<Self>;

    /// Appends bytes that tell this value from any other of its type, and are the same on every machine.
    fn encode(&self, bytes: &mut Vec<u8>);
}

impl<T: OptionType> OptionType for Option<T> {
    fn read(value: &OptionValue) -> Parsed<Self> {
        T::read(value).map(Some)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.is_some().encode(bytes);
        self.iter().for_each(|value| value.encode(bytes));
    }
}

impl OptionType for bool {
    fn read(value: &OptionValue) -> Parsed<Self> {
        match (value, value.text().map(str::to_ascii_lowercase).as_deref()) {
            (OptionValue::Bool(true), _) | (_, Some("on")) => Ok(true),
            (OptionValue::Bool(false), _) | (_, Some("off")) => Ok(false),
            _ => Err("expected one of on, off".into()),
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl OptionType for $type {
            fn read(value: &OptionValue) -> Parsed<Self> {
                value.integer().ok_or_else(|| format!("expected a whole number from 0 to {}", Self::MAX))
            }

            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend((*self as u64).to_le_bytes());
            }
        }
    )*};
}
whole_numbers!(u32, u64, usize);

impl OptionType for f64 {
    fn read(value: &OptionValue) -> Parsed<Self> {
        Ok(value.float().ok_or("expected a number")?)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl OptionType for Duration {
    fn read(value: &OptionValue) -> Parsed<Self> {
        let time = value.float().and_then(|seconds| Self::try_from_secs_f64(seconds).ok());
        Ok(time.ok_or("expected a number of seconds, such as 30")?)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.as_nanos().to_le_bytes());
    }
}

/// The name of something in a file, or its index.
impl OptionType for String {
    fn read(value: &OptionValue) -> Parsed<Self> {
        match value {
            OptionValue::Text(name) => Ok(name.clone()),
            OptionValue::Integer(index) => Ok(index.to_string()),
            OptionValue::Float(number) => Ok(format!("{number:?}")),
            _ => Err("expected a name or a number".into()),
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.len().encode(bytes);
        bytes.extend(self.as_bytes());
    }
}

impl<T: Choice> OptionType for T {
    fn read(value: &OptionValue) -> Parsed<Self> {
        value.text().and_then(T::named).ok_or_else(T::expected)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.name().to_owned().encode(bytes);
    }
}

/// A picture's width and height.
impl OptionType for (u32, u32) {
    fn read(value: &OptionValue) -> Parsed<Self> {
        let sides = value.array(&['x', 'X', '×'], OptionValue::integer::<u128>);
        let example = if value.text().is_some() { ", such as 1920x1080" } else { ", as two whole numbers" };
        match sides.ok_or_else(|| format!("expected a width and a height{example}"))?.map(u32::try_from) {
            [Ok(width), Ok(height)] => limits::check_picture_size(width, height).map(|()| (width, height)),
            _ => Err("the size is far too large".into()),
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.0.encode(bytes);
        self.1.encode(bytes);
    }
}

/// An sRGB colour.
impl OptionType for [u8; 3] {
    fn read(value: &OptionValue) -> Parsed<Self> {
        Ok(match value.text() {
            Some(text) => {
                colour::parse_hex(text.as_bytes()).ok_or("expected six hexadecimal digits, such as D04020")?
            }
            None => value.array(&[], OptionValue::integer).ok_or("expected red, green and blue")?,
        })
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self);
    }
}

/// A region.
impl OptionType for [u32; 4] {
    fn read(value: &OptionValue) -> Parsed<Self> {
        let region = value.array(&[','], OptionValue::integer);
        region.ok_or_else(|| format!("expected 4 whole numbers{}", value.separator_hint()))
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(bytes));
    }
}

impl<const N: usize> OptionType for [f64; N] {
    fn read(value: &OptionValue) -> Parsed<Self> {
        value
            .array(&[','], OptionValue::float)
            .ok_or_else(|| format!("expected {N} numbers{}", value.separator_hint()))
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(bytes));
    }
}

impl OptionType for Vec<f64> {
    fn read(value: &OptionValue) -> Parsed<Self> {
        value
            .items(&[','], OptionValue::float)
            .ok_or_else(|| format!("expected numbers{}", value.separator_hint()))
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.len().encode(bytes);
        self.iter().for_each(|item| item.encode(bytes));
    }
}

/// Its rows. The fourth may be left out.
impl OptionType for Matrix {
    fn read(value: &OptionValue) -> Parsed<Self> {
        let whole = |numbers: [f64; 12]| [&numbers[..], &[0.0, 0.0, 0.0, 1.0]].concat();
        let numbers =
            <[f64; 16]>::read(value).map(Vec::from).or_else(|_| OptionType::read(value).map(whole))?;
        Ok(std::array::from_fn(|row| numbers.as_chunks().0[row]))
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|row| row.encode(bytes));
    }
}

impl OptionType for Camera {
    fn read(value: &OptionValue) -> Parsed<Self> {
        if let OptionValue::Camera(camera) = value { Ok(**camera) } else { Err("expected a Camera".into()) }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        let Optics { lens, distortion, near, far } = self.optics;
        self.size.encode(bytes);
        lens.encode(bytes);
        [&self.intrinsics[..], self.pose().as_flattened(), &distortion, &[near, far]].concat().encode(bytes);
    }
}

impl OptionType for Environment {
    fn read(value: &OptionValue) -> Parsed<Self> {
        match value {
            OptionValue::Environment(environment) => Ok(environment.clone()),
            _ => (value.text().and_then(Self::named))
                .ok_or_else(|| format!("expected an Environment, or one of {}", Self::NAMES))?
                .map_err(|error| error.to_string()),
        }
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        self.is_visible.encode(bytes);
        self.panorama.as_ref().map(|panorama| panorama.width).encode(bytes);
        self.panorama.as_ref().map(|panorama| digest(bytemuck::cast_slice(&panorama.texels))).encode(bytes);
    }
}

impl OptionType for Quota {
    fn read(value: &OptionValue) -> Parsed<Self> {
        if let OptionValue::Quota(quota) = value { Ok(*quota) } else { Err("expected a Quota".into()) }
    }

    /// No pixel depends on it.
    fn encode(&self, _: &mut Vec<u8>) {}
}

pub fn timeout(value: &OptionValue) -> Parsed<Duration> {
    Ok(Some(Duration::read(value)?).filter(|time| !time.is_zero()).ok_or("expected more than 0 seconds")?)
}

/// Bytes, or text with a unit.
pub fn memory_size(value: &OptionValue) -> Parsed<u64> {
    let with_unit = || Some(value.text()?.trim().parse::<bytesize::ByteSize>().ok()?.as_u64());
    let bytes = value.integer().or_else(with_unit).or_else(|| value.float().map(|bytes| bytes as u64));
    Ok(bytes.filter(|&bytes| bytes > 0).ok_or("expected a size, such as 500MiB or 2GB")?)
}

/// A direction, or the name of an axis such as `z` or `-y`.
pub fn direction(value: &OptionValue) -> Parsed<Option<[f64; 3]>> {
    let text = value.text().unwrap_or_default();
    let (sign, axis) = text.strip_prefix('-').map_or((1.0, text), |axis| (-1.0, axis));
    match axis {
        "x" | "X" => Ok(Some([sign, 0.0, 0.0])),
        "y" | "Y" => Ok(Some([0.0, sign, 0.0])),
        "z" | "Z" => Ok(Some([0.0, 0.0, sign])),
        _ => OptionType::read(value).map_err(|_| "expected y, z, or three numbers such as 0,1,0".into()),
    }
}

pub fn frame_count(value: &OptionValue) -> Parsed<Option<u32>> {
    Ok(Some(value.integer().filter(|&frames| frames > 0).ok_or("expected 1 frame or more")?))
}

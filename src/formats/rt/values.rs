//! Reading a key's values. Each reader gives `None` for a key that is absent, or wrong and now in the log.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::document::{Block, Entry};
use super::expression;
use super::functions::Value;
use crate::formats::Demo;
use crate::formats::files::Files;
use crate::formats::names::choices;
use crate::formats::text::Word;
use crate::math::{DVec3, Vec3};
use crate::picture::colour;

impl<'a> Entry<'a> {
    fn value_of(&self, name: &[u8]) -> Option<Value> {
        self.bindings.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| *value)
    }

    pub fn all_numbers(&self) -> Option<Vec<f64>> {
        expression::numbers(self.rest, &|name| self.value_of(name))
            .map_err(|(at, cause)| self.log.error(at, cause))
            .ok()
    }

    /// The numbers on the line, if there is one of the `counts` of them.
    pub fn numbers(&self, counts: &[usize], expected: &str) -> Option<Vec<f64>> {
        let numbers = self.all_numbers()?;
        if !counts.contains(&numbers.len()) {
            self.log.error(self.key, format!("{} takes {expected}, found {}", self.name, numbers.len()));
            return None;
        }
        Some(numbers)
    }

    /// Logs that the values are not what the key needs.
    pub fn refuse<T>(&self, needed: &str) -> Option<T> {
        match self.rest.name() {
            Some(values) => {
                self.log.error(values, format!("{} must be {needed}, found `{}`", self.name, values.shown()))
            }
            None => self.log.error(self.key, format!("{} must be {needed}, found nothing", self.name)),
        }
        None
    }
}

impl<'a> Block<'a> {
    pub fn number(&self, name: &str) -> Option<f64> {
        Some(self.entry(name)?.numbers(&[1], "one number")?[0])
    }

    pub fn number_that(&self, name: &str, needed: &str, is_right: impl Fn(f64) -> bool) -> Option<f64> {
        let number = self.number(name)?;
        if is_right(number) { Some(number) } else { self.entry(name)?.refuse(needed) }
    }

    pub fn positive(&self, name: &str) -> Option<f64> {
        self.number_that(name, "more than 0", |number| number > 0.0)
    }

    pub fn non_negative(&self, name: &str) -> Option<f64> {
        self.number_that(name, "0 or more", |number| number >= 0.0)
    }

    pub fn within(&self, name: &str, range: RangeInclusive<f64>) -> Option<f64> {
        let needed = format!("from {} to {}", range.start(), range.end());
        self.number_that(name, &needed, |number| range.contains(&number))
    }

    /// Clamped to 0..=1, as RT does.
    pub fn share(&self, name: &str) -> Option<f32> {
        Some(self.number(name)?.clamp(0.0, 1.0) as f32)
    }

    /// RT writes whole numbers as `50.0` too.
    pub fn whole(&self, name: &str, range: RangeInclusive<u32>) -> Option<u32> {
        let needed = format!("a whole number from {} to {}", range.start(), range.end());
        let is_right = |number: f64| f64::from(number as u32) == number && range.contains(&(number as u32));
        Some(self.number_that(name, &needed, is_right)? as u32)
    }

    pub fn vector(&self, name: &str) -> Option<DVec3> {
        Some(DVec3::from_slice(&self.entry(name)?.numbers(&[3], "three numbers")?))
    }

    /// Three numbers, or one that stands for all three.
    pub fn vector_that(&self, name: &str, needed: &str, is_right: impl Fn(f64) -> bool) -> Option<DVec3> {
        let entry = self.entry(name)?;
        let numbers = entry.numbers(&[1, 3], "one number or three")?;
        if !numbers.iter().copied().all(is_right) {
            return entry.refuse(needed);
        }
        Some(DVec3::from_array(std::array::from_fn(|axis| numbers[axis % numbers.len()])))
    }

    pub fn direction(&self, name: &str) -> Option<DVec3> {
        self.vector(name)?
            .try_normalize()
            .or_else(|| self.entry(name)?.refuse("a direction with some length"))
    }

    /// A colour, times an optional factor that is clamped to 0..=1.
    pub fn colour(&self, name: &str) -> Option<Vec3> {
        let colour = self.unclamped_colour(name).map(|(colour, factor)| colour * factor.min(1.0))?;
        if colour.max_element() <= 1.0 {
            Some(colour)
        } else {
            self.entry(name)?.refuse("no brighter than white")
        }
    }

    /// The same as a colour and a factor, which may both pass 1. The colour is `RRGGBB`, a name, or three numbers. Whole
    /// ones go up to 255 if any is more than 1.
    pub fn unclamped_colour(&self, name: &str) -> Option<(Vec3, f32)> {
        const NEEDED: &str = "a colour of six hexadecimal digits, such as FF8800, a colour's name, or three numbers of 0 or more";
        let entry = self.entry(name)?;
        let (mut rest, factor) =
            (entry.rest, |factor: Option<&f64>| factor.map_or(1.0, |factor| factor.max(0.0) as f32));
        let first = rest.next().filter(|word| entry.value_of(word.bytes).is_none());
        if let Some(rgb) = first.and_then(|word| colour::parse_hex(word.bytes)) {
            let numbers = Entry { rest, ..entry }.numbers(&[0, 1], "at most one number after its colour")?;
            return Some((colour::from_bytes(rgb), factor(numbers.first())));
        }
        if let [word] = entry.rest.values().collect::<Vec<_>>()[..]
            && let Some(Value::Number(_)) = entry.value_of(word.bytes)
        {
            return entry
                .refuse("a colour, and not a number; in a LET, write a colour without letters as 0x102030");
        }
        let numbers = match entry.rest.rest().contains(&b'(') {
            true => entry.all_numbers()?,
            false => expression::numbers(entry.rest, &|name| entry.value_of(name)).unwrap_or_default(),
        };
        let Some((rgb, later @ ([] | [_]))) =
            numbers.split_first_chunk().map(|(rgb, later)| (DVec3::from(*rgb), later))
        else {
            return entry.refuse(NEEDED);
        };
        let are_bytes = rgb.max_element() > 1.0
            && entry.rest.take(3).all(|word| word.bytes.iter().all(u8::is_ascii_digit));
        match rgb.min_element() >= 0.0 && !(are_bytes && rgb.max_element() > 255.0) {
            true => Some((rgb.as_vec3() / if are_bytes { 255.0 } else { 1.0 }, factor(later.first()))),
            false => entry.refuse("whole numbers from 0 to 255, or fractions of 0 or more"),
        }
    }

    pub fn choice<T: Copy>(&self, name: &str, options: &[(&str, T)]) -> Option<T> {
        let entry = self.entry(name)?;
        let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
        let words: Vec<Word<'_>> = entry.rest.values().collect();
        let [word] = words[..] else { return entry.refuse(&format!("one of {}", names.join(", "))) };
        let chosen = options.iter().find(|(name, _)| word.is(name));
        if chosen.is_none() {
            entry.log.error(
                word,
                format!("unknown {name} `{}`; {}", word.shown(), choices(&word.shown(), &names)),
            );
        }
        chosen.map(|(_, value)| *value)
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        self.choice(name, &[("on", true), ("off", false)])
    }

    /// A switch that is on if its key stands alone, and off if it is absent.
    pub fn flag(&self, name: &str) -> bool {
        self.entry(name)
            .is_some_and(|entry| entry.rest.values().next().is_none() || self.switch(name) == Some(true))
    }

    /// The rest of the line: a material's name or a path.
    pub fn name(&self, name: &str) -> Option<Word<'a>> {
        let entry = self.entry(name)?;
        entry.rest.name().or_else(|| entry.refuse("a name"))
    }

    /// The file that a key names, and that name's place.
    pub fn file(&self, files: &dyn Files, key: &str) -> Option<(PathBuf, Word<'a>)> {
        let name = self.name(key)?;
        let scene = self.log.text.file_at(name.start).0;
        if let Some(path) = files.find_by_path(name.bytes, scene) {
            return Some((path, name));
        }
        let namesake = files.find(name.bytes, scene);
        let missing = format!(
            "cannot find `{}` beside the scene, beside its folder or in the working folder",
            name.shown()
        );
        if namesake.is_none() && Demo::art(name.bytes).is_some() {
            self.log.warn(name, format!("{missing}, so that of the demos is used"));
            return Some((format!("demo:{}", name.shown()).into(), name));
        }
        match &namesake {
            Some(path) => self.log.warn(name, format!("{missing}, so {} is used", path.display())),
            None => self.log.error(name, missing),
        }
        Some((namesake?, name))
    }

    /// Warns of those keys that are given, though they have no effect.
    pub fn warn_of_unused(&self, keys: &[&str], reason: &str) {
        for entry in keys.iter().filter_map(|key| self.entry(key)) {
            self.log.warn(entry.key, format!("{} is skipped: {reason}", entry.name));
        }
    }
}

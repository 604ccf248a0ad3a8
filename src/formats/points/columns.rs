//! Deciding what the columns of a table of points mean: by their names, or else by their numbers.

use super::list::Point;
use crate::limits;
use crate::math::DVec3;

pub struct Columns {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    /// With the factor that makes its numbers those of a [`Point`].
    colour: Option<([usize; 3], f64)>,
    /// The others that hold numbers, with their names.
    pub values: Vec<(usize, String)>,
}

/// Without its unit, and in lower case: `//X (m)` is `x`.
fn plain(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// The places of three columns that have one of these sets of names, each divided by spaces.
fn find(names: &[String], sets: &[&str]) -> Option<[usize; 3]> {
    let places = |set: &&str| {
        let place = |wanted: &str| names.iter().position(|name| plain(name) == wanted);
        set.split(' ').map(place).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    sets.iter().find_map(places)
}

impl Columns {
    /// Where a heading with these names has the coordinates, if it has them.
    pub fn position_in(names: &[String]) -> Option<[usize; 3]> {
        let [x, y, z] = Self::axes_in(names);
        Some([x?, y?, z?])
    }

    /// The same for each axis by itself.
    pub fn axes_in(names: &[String]) -> [Option<usize>; 3] {
        const NAMES: [&str; 3] = [
            "x easting east e posx points0",
            "y northing north n posy points1",
            "z elevation elev height h altitude alt depth posz points2",
        ];
        NAMES.map(|wanted| {
            wanted.split(' ').find_map(|wanted| names.iter().position(|name| plain(name) == wanted))
        })
    }

    /// `rows` are a sample, with NaN for what is no number. Without a heading, the coordinates come first.
    pub fn new(names: Option<&[String]>, rows: &[Vec<f64>]) -> Self {
        let width = names.map_or_else(|| rows.iter().map(Vec::len).min().unwrap_or(0), <[_]>::len);
        let numbers = |at: usize| {
            rows.iter().filter_map(move |row| row.get(at).copied()).filter(|number| !number.is_nan())
        };
        let all = |places: [usize; 3]| places.into_iter().flat_map(numbers);
        let position = names.and_then(Self::position_in).unwrap_or([0, 1, 2]);
        let (normal, colour) = match names {
            Some(names) => (
                find(names, &["nx ny nz", "normalx normaly normalz", "normals0 normals1 normals2"]),
                find(names, &["r g b", "red green blue", "rf gf bf"]),
            ),
            None => {
                let triples = || (3..width.saturating_sub(2)).map(|first| [first, first + 1, first + 2]);
                let is_normal = |places: &[usize; 3]| {
                    let lengths = || {
                        rows.iter()
                            .map(|row| DVec3::from(places.map(|at| row[at])).length())
                            .filter(|&length| length > 0.0)
                    };
                    lengths().next().is_some() && lengths().all(|length| (length - 1.0).abs() < 0.02)
                };
                let normal = triples().rfind(is_normal);
                let is_colour = |places: &[usize; 3]| {
                    let is_free = !normal.is_some_and(|normal| places.iter().any(|at| normal.contains(at)));
                    let are_whole =
                        all(*places).all(|value| (0.0..=65_535.0).contains(&value) && value.fract() == 0.0);
                    is_free && (are_whole || all(*places).all(|value| (0.0..=1.0).contains(&value)))
                };
                // In a PTS file the intensity comes before the colour, and may look like a part of one.
                (normal, triples().rfind(is_colour))
            }
        };
        let are_shares =
            |places| all(places).all(|value| value <= 1.0) && all(places).any(|value| value > 0.0);
        let is_used =
            |at: &usize| [Some(position), normal, colour].iter().flatten().any(|places| places.contains(at));
        let others =
            (0..width).filter(|at| !is_used(at) && numbers(*at).next().is_some()).take(limits::FIELDS);
        let named = |(number, at): (usize, usize)| match names {
            Some(names) if !names[at].is_empty() => (at, names[at].clone()),
            None if number == 0 => (at, "intensity".into()),
            _ => (at, format!("column{}", at + 1)),
        };
        let colour = colour.map(|places| (places, if are_shares(places) { 255.0 } else { 1.0 }));
        Self { position, normal, colour, values: others.enumerate().map(named).collect() }
    }

    /// The columns that every row must have numbers in.
    pub fn needed(&self) -> impl Iterator<Item = usize> {
        [Some(self.position), self.normal, self.colour.map(|(places, _)| places)]
            .into_iter()
            .flatten()
            .flatten()
    }

    pub fn point<'a>(&self, row: &[f64], values: &'a mut Vec<f32>) -> Point<'a> {
        let number = |at: usize| row.get(at).copied().unwrap_or(f64::NAN);
        values.clear();
        values.extend(self.values.iter().map(|(at, _)| number(*at) as f32));
        Point {
            position: self.position.map(number).into(),
            normal: self.normal.map(|places| places.map(number).into()),
            colour: self.colour.map(|(places, factor)| places.map(|at| (number(at) * factor + 0.5) as u16)),
            values,
        }
    }
}

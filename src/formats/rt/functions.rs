//! The operators, functions and constants of expressions. Angles are degrees, as everywhere in a scene.

use crate::formats::names::choices;
use crate::math::{DVec3, digest};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// A point or a colour.
    Triple(DVec3),
}

impl Value {
    pub fn numbers(&self) -> &[f64] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Triple(triple) => AsRef::<[f64; 3]>::as_ref(triple),
        }
    }

    pub fn triple(self) -> Option<DVec3> {
        if let Self::Triple(triple) = self { Some(triple) } else { None }
    }

    pub fn negated(self) -> Self {
        self.triple().map_or(Self::Number(-self.part(0)), |triple| Self::Triple(-triple))
    }

    /// A number stands for all three.
    fn part(&self, axis: usize) -> f64 {
        self.numbers()[axis % self.numbers().len()]
    }
}

type OfNumbers = fn(&[f64]) -> f64;
const ANY: usize = usize::MAX;

/// Each with the least and the most arguments. On points and colours they work part by part.
const OF_NUMBERS: &[(&str, [usize; 2], OfNumbers)] = &[
    ("+", [2, 2], |n| n[0] + n[1]),
    ("-", [2, 2], |n| n[0] - n[1]),
    ("*", [2, 2], |n| n[0] * n[1]),
    ("/", [2, 2], |n| n[0] / n[1]),
    ("%", [2, 2], |n| n[0].rem_euclid(n[1])),
    ("<", [2, 2], |n| (n[0] < n[1]).into()),
    ("<=", [2, 2], |n| (n[0] <= n[1]).into()),
    (">", [2, 2], |n| (n[0] > n[1]).into()),
    (">=", [2, 2], |n| (n[0] >= n[1]).into()),
    ("==", [2, 2], |n| (n[0] == n[1]).into()),
    ("!=", [2, 2], |n| (n[0] != n[1]).into()),
    ("and", [2, 2], |n| (n[0] != 0.0 && n[1] != 0.0).into()),
    ("or", [2, 2], |n| (n[0] != 0.0 || n[1] != 0.0).into()),
    ("not", [1, 1], |n| (n[0] == 0.0).into()),
    ("sin", [1, 1], |n| sine(n[0])),
    ("cos", [1, 1], |n| sine(n[0] + 90.0)),
    ("tan", [1, 1], |n| sine(n[0]) / sine(n[0] + 90.0)),
    ("asin", [1, 1], |n| libm::asin(n[0]).to_degrees()),
    ("acos", [1, 1], |n| libm::acos(n[0]).to_degrees()),
    ("atan", [1, 1], |n| libm::atan(n[0]).to_degrees()),
    ("atan2", [2, 2], |n| libm::atan2(n[0], n[1]).to_degrees()),
    ("sqrt", [1, 1], |n| n[0].sqrt()),
    ("pow", [2, 2], |n| libm::pow(n[0], n[1])),
    ("exp", [1, 1], |n| libm::exp(n[0])),
    ("log", [1, 1], |n| libm::log(n[0])),
    ("abs", [1, 1], |n| n[0].abs()),
    ("floor", [1, 1], |n| n[0].floor()),
    ("ceil", [1, 1], |n| n[0].ceil()),
    ("round", [1, 1], |n| n[0].round()),
    ("min", [2, ANY], |n| n.iter().copied().fold(n[0], f64::min)),
    ("max", [2, ANY], |n| n.iter().copied().fold(n[0], f64::max)),
    ("clamp", [3, 3], |n| n[0].max(n[1]).min(n[2])),
    ("mix", [3, 3], |n| n[0] + (n[1] - n[0]) * n[2]),
    ("ease", [3, ANY], ease),
    ("random", [1, ANY], random),
];
const OF_POINTS: [&str; 4] = ["length", "unit", "dot", "cross"];

/// It is exact at quarter turns.
fn sine(degrees: f64) -> f64 {
    if degrees % 180.0 == 0.0 { 0.0 } else { libm::sin((degrees % 360.0).to_radians()) }
}

/// A time, and then a time and a value for each key. It starts and stops gently at each.
fn ease(numbers: &[f64]) -> f64 {
    let (now, keys) = (numbers[0], numbers[1..].as_chunks().0);
    let next = keys.partition_point(|&[time, _]| time <= now);
    let (&[start, from], Some(&[end, to])) =
        (&keys[next.saturating_sub(1)], keys.get(next).filter(|_| next > 0))
    else {
        return keys[next.saturating_sub(1)][1];
    };
    let share = (now - start) / (end - start);
    from + (to - from) * share * share * (3.0 - 2.0 * share)
}

/// From 0 to 1. The same seeds always give the same.
fn random(seeds: &[f64]) -> f64 {
    (digest(&Vec::from_iter(seeds.iter().flat_map(|seed| (seed + 0.0).to_le_bytes()))) >> 11) as f64
        / (1_u64 << 53) as f64
}

/// The name is in lower case. The colours are those of CSS.
pub fn constant(name: &str) -> Option<Value> {
    let colour = || {
        csscolorparser::NAMED_COLORS
            .get(name.into())
            .map(|rgb| Value::Triple(DVec3::from(rgb.map(f64::from)) / 255.0))
    };
    if name == "pi" { Some(Value::Number(std::f64::consts::PI)) } else { colour() }
}

pub fn call(name: &str, arguments: &[Value]) -> Result<Value, String> {
    use Value::{Number, Triple};
    let value = match (name, arguments) {
        ("length", [Triple(point)]) => Number(point.length()),
        ("unit", [Triple(point)]) => Triple(*point / point.length()),
        ("dot", [Triple(a), Triple(b)]) => Number(a.dot(*b)),
        ("cross", [Triple(a), Triple(b)]) => Triple(a.cross(*b)),
        ("length" | "unit", _) => return Err(format!("{name} takes one point")),
        ("dot" | "cross", _) => return Err(format!("{name} takes two points")),
        ("/" | "%", [_, divisor]) if divisor.numbers().contains(&0.0) => {
            return Err("division by zero".into());
        }
        ("ease", [_, keys @ ..])
            if keys.len() % 2 == 1 || !keys.iter().step_by(2).is_sorted_by_key(|time| time.part(0)) =>
        {
            return Err("ease takes the time, and then a time and a value for each key, in order".into());
        }
        _ => part_by_part(name, arguments)?,
    };
    match value.numbers().iter().all(|number| number.is_finite()) {
        true => Ok(value),
        false => Err(format!(
            "{name} has no finite value for {:?}",
            Vec::from_iter(arguments.iter().take(4).flat_map(Value::numbers))
        )),
    }
}

fn part_by_part(name: &str, arguments: &[Value]) -> Result<Value, String> {
    let &(_, [least, most], function) =
        OF_NUMBERS.iter().find(|(known, ..)| *known == name).ok_or_else(|| {
            let names =
                OF_NUMBERS.iter().map(|(name, ..)| *name).skip_while(|name| *name != "sin").chain(OF_POINTS);
            format!("there is no function `{name:.40}`; {}", choices(name, &Vec::from_iter(names)))
        })?;
    if !(least..=most).contains(&arguments.len()) {
        let more = if most == ANY { " or more" } else { "" };
        return Err(format!(
            "{name} takes {least}{more} {}, and has {}",
            if most == 1 { "value" } else { "values with commas between" },
            arguments.len()
        ));
    }
    let part = |axis: usize| function(&Vec::from_iter(arguments.iter().map(|argument| argument.part(axis))));
    Ok(match arguments.iter().any(|argument| argument.triple().is_some()) {
        true => Value::Triple([0, 1, 2].map(part).into()),
        false => Value::Number(part(0)),
    })
}

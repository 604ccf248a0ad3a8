//! The names of the sides that a model is seen from.

const NAMED: [(&str, [f64; 2]); 6] = [
    ("front", [0.0, 0.0]),
    ("right", [90.0, 0.0]),
    ("back", [180.0, 0.0]),
    ("left", [-90.0, 0.0]),
    ("top", [0.0, 90.0]),
    ("bottom", [0.0, -90.0]),
];

/// The name as it is usually spelled, and the azimuth and the elevation that it stands for.
pub fn angles_of_side(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let text = text.split_whitespace().collect::<String>().to_lowercase();
    let named = NAMED.iter().find(|(name, _)| *name == text).map(|&(_, angles)| angles);
    let given = || {
        let (azimuth, elevation) = text.split_once(':')?;
        Some([azimuth.parse().ok()?, elevation.parse().ok()?])
    };
    let angles = named.or_else(given);
    Ok((text, angles.ok_or("expected front, back, left, right, top, bottom, or two angles such as 45:20")?))
}

//! Values that a mesh has at its vertices, such as a scan's intensity, for colouring by them.

use std::sync::Arc;

use crate::packing;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Field {
    pub name: Arc<str>,
    /// One for each vertex. NaN stands for none.
    #[serde(with = "packing::plain")]
    pub values: Vec<f32>,
    /// The least and the greatest that is finite. With none, they are infinite and the wrong way round.
    pub range: [f32; 2],
}

impl Field {
    pub fn new(name: &str, values: Vec<f32>) -> Self {
        let finite = values.iter().filter(|value| value.is_finite());
        let range = finite.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], &value| {
            [low.min(value), high.max(value)]
        });
        Self { name: name.into(), values, range }
    }

    /// The same for vertices that came from those with these numbers.
    pub fn picked(&self, sources: impl Iterator<Item = u32>) -> Self {
        let value = |source: u32| self.values.get(source as usize).copied().unwrap_or(f32::NAN);
        Self::new(&self.name, sources.map(value).collect())
    }

    pub fn is_called(&self, name: &str) -> bool {
        Self::plain_name(&self.name) == Self::plain_name(name)
    }

    /// Programs spell one value in many ways. CloudCompare puts `scalar_` before each.
    pub fn plain_name(name: &str) -> String {
        let name = name.trim().to_lowercase();
        name.strip_prefix("scalar_").unwrap_or(&name).replace("classification", "class")
    }
}

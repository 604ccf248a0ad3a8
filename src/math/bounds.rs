//! Axis-aligned bounding boxes in `f64`.

use glam::{BVec3, DAffine3, DVec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Half its surface area.
    pub fn half_area(&self) -> f64 {
        self.size().dot(self.size().yzx())
    }

    /// The length of its diagonal, as a scene's scale. A box that is empty or a point counts as 10 across.
    pub fn diagonal(&self) -> f64 {
        Some(self.size().length()).filter(|size| size.is_normal()).unwrap_or(10.0)
    }

    /// The largest absolute coordinate. Rounding errors are proportional to it.
    pub fn magnitude(&self) -> f64 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> + Clone {
        (0..8).map(move |i| DVec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min))
    }

    pub fn transformed(self, transform: &DAffine3) -> Self {
        Self::of(self.corners().map(|corner| transform.transform_point3(corner)))
    }
}

//! Between an instance's object space and render space, in f32.

use super::rays::Rays;
use crate::math::lanes::*;
use crate::math::{DMat3, Mat3, Vec3, Vec3s};

#[derive(Clone, Copy)]
pub struct RenderTransform {
    /// Where the origin of object space is in render space.
    pub position: Vec3,
    pub to_object: Mat3,
    pub to_render: Mat3,
    pub is_mirrored: bool,
    /// Whether it neither rotates nor scales, which is the usual case.
    pub is_translation: bool,
}

impl RenderTransform {
    /// The matrix must be invertible. The position is set apart from it, since it changes with the eye.
    pub fn new(matrix: &DMat3) -> Self {
        Self {
            position: Vec3::ZERO,
            to_object: matrix.inverse().as_mat3(),
            to_render: matrix.as_mat3(),
            is_mirrored: matrix.determinant() < 0.0,
            is_translation: matrix.as_mat3() == Mat3::IDENTITY,
        }
    }

    #[inline]
    pub fn point_to_render(&self, point: Vec3) -> Vec3 {
        self.to_render * point + self.position
    }

    #[inline(always)]
    pub fn points_to_object<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        (points - self.position).transformed(&self.to_object)
    }

    #[inline(always)]
    pub fn rays_to_object<S: Simd>(&self, rays: &Rays<S>) -> Rays<S> {
        if self.is_translation {
            return Rays { origin: rays.origin - self.position, direction: rays.direction };
        }
        Rays {
            origin: self.points_to_object(rays.origin),
            direction: rays.direction.transformed(&self.to_object),
        }
    }

    #[inline(always)]
    pub fn vector_to_render<S: Simd>(&self, vectors: Vec3s<S>) -> Vec3s<S> {
        if self.is_translation { vectors } else { vectors.transformed(&self.to_render) }
    }

    /// Normals and gradients go by the inverse transpose, which keeps normals outward under mirroring too.
    #[inline(always)]
    pub fn normal_to_render<S: Simd>(&self, normals: Vec3s<S>) -> Vec3s<S> {
        if self.is_translation { normals } else { normals.transformed(&self.to_object.transpose()) }
    }
}

//! Transforms as the library's users write them.

use glam::{DAffine3, DMat4};

/// A 4×4 matrix, row by row, that multiplies column vectors. The shift is in its last column.
pub type Matrix = [[f64; 4]; 4];

/// The error ends a sentence about the matrix.
pub fn affine_of(rows: Matrix, largest: f64) -> Result<DAffine3, String> {
    let is_unit =
        |line: [f64; 4]| line.iter().zip([0.0, 0.0, 0.0, 1.0]).all(|(at, unit)| (at - unit).abs() <= 1e-6);
    if let Some(odd) = rows.as_flattened().iter().find(|value| !value.is_finite()) {
        Err(format!("has {odd} in it"))
    } else if rows.as_flattened().iter().any(|value| value.abs() > largest) {
        Err(format!("has a number past the limit of {largest:e}"))
    } else if is_unit(rows[3]) {
        Ok(DAffine3::from_mat4(DMat4::from_cols_array_2d(&rows).transpose()))
    } else if is_unit(rows.map(|row| row[3])) {
        Err("is transposed: its shift is in the last row, and belongs in the last column".into())
    } else {
        Err(format!("is not affine: its last row must be 0, 0, 0, 1, and is {:?}", rows[3]))
    }
}

pub fn matrix_of(transform: DAffine3) -> Matrix {
    DMat4::from(transform).transpose().to_cols_array_2d()
}

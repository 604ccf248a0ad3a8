//! The decoded contents of an accessor.

/// There are `width` values for each element.
pub struct Elements {
    pub numbers: Vec<f64>,
    pub width: usize,
}

impl Elements {
    pub fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// Missing components are 1, which is the default for a colour's alpha.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let element = &self.numbers[index * self.width..][..self.width];
        std::array::from_fn(|at| element.get(at).copied().unwrap_or(1.0))
    }
}

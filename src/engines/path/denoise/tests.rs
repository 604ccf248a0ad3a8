use super::convolution::{Activation, Convolution};
use super::grid::Grid;
use crate::budget::Budget;
use crate::job::{Job, Progress, Workers};
use crate::math::Level;

#[test]
fn a_convolution_agrees_with_its_definition() {
    let (workers, progress, budget) = (&Workers::default(), &Progress::default(), &Budget::default());
    let job = Job { workers, level: Level::new(), progress, budget, slice: None };
    let (size, inputs, outputs, mut random) = ([7, 3], 5, 32, fastrand::Rng::with_seed(1));
    let value = |x: usize, y: usize, channel: usize| ((x * 7 + y * 13 + channel * 5) % 11) as f32 - 5.0;
    let input = Grid::by_rows(size, inputs, job, &|y, row| {
        row.iter_mut().enumerate().for_each(|(at, own)| *own = value(at / inputs, y, at % inputs));
    });
    for side in [1, 3] {
        let numbers: Vec<f32> =
            (0..(side * side * inputs + 1) * outputs).map(|_| random.f32() - 0.5).collect();
        let layer = Convolution::read(&mut numbers.iter().copied(), [inputs, outputs], side);
        let result = layer.apply(&input, Activation::Rectified, job);
        for at in 0..size[0] * size[1] * outputs {
            let (x, y, output) = (at / outputs % size[0], at / outputs / size[0], at % outputs);
            let term = |tap: usize| {
                let column = (x + tap / inputs % side).checked_sub(side / 2).filter(|&x| x < size[0])?;
                let row = (y + tap / inputs / side).checked_sub(side / 2).filter(|&y| y < size[1])?;
                Some(value(column, row, tap % inputs) * numbers[tap * outputs + output])
            };
            let taps = side * side * inputs;
            let expected = (0..taps).filter_map(term).sum::<f32>() + numbers[taps * outputs + output];
            assert!((result.pixel(x, y)[output] - expected.max(0.0)).abs() < 1e-4, "{x} {y} {output}");
        }
    }
}

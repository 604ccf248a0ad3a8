//! Enlarging a preview by a whole factor.

type Pixels = [[u8; 4]];

/// It is quick enough for every frame of a drag.
pub fn nearest(
    (low_res, low_res_width): (&Pixels, usize),
    (full_res, width): (&mut Pixels, usize),
    factor: usize,
) {
    for (line, band) in low_res.chunks(low_res_width).zip(full_res.chunks_mut(width * factor)) {
        let (first, others) = band.split_at_mut(width);
        first.chunks_mut(factor).zip(line).for_each(|(cells, &pixel)| cells.fill(pixel));
        others.chunks_mut(width).for_each(|other| other.copy_from_slice(first));
    }
}

pub fn bilinear((low_res, low_res_width): (&Pixels, usize), (full_res, width): (&mut Pixels, usize)) {
    let taps = |at: usize, count: usize, low_res_count: usize| {
        let place = ((at as f32 + 0.5) * low_res_count as f32 / count as f32 - 0.5).max(0.0);
        (place as usize, (place as usize + 1).min(low_res_count - 1), (place.fract() * 256.0) as u16)
    };
    let mix = |a: [u8; 4], b: [u8; 4], share: u16| {
        std::array::from_fn(|channel| {
            ((u16::from(a[channel]) * (256 - share) + u16::from(b[channel]) * share) >> 8) as u8
        })
    };
    let (columns, height) =
        (Vec::from_iter((0..width).map(|x| taps(x, width, low_res_width))), full_res.len() / width);
    for (y, row) in full_res.chunks_mut(width).enumerate() {
        let (above, below, down) = taps(y, height, low_res.len() / low_res_width);
        let [above, below] = [above, below].map(|line| &low_res[line * low_res_width..]);
        for (pixel, &(left, right, across)) in row.iter_mut().zip(&columns) {
            *pixel =
                mix(mix(above[left], above[right], across), mix(below[left], below[right], across), down);
        }
    }
}

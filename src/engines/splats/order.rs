//! Sorting splats by depth.

/// The bits of a depth that is not negative, above the number of a splat.
pub type Key = u64;

const DIGIT_BITS: u32 = 11;

/// A radix sort by the depths alone, so that equal ones stay in the order of their files.
pub fn sort(keys: &mut Vec<Key>, spare: &mut Vec<Key>) {
    let depth = |key: &Key| (key >> 32) as u32;
    let (least, most) =
        keys.iter().map(depth).fold((u32::MAX, 0), |(least, most), at| (least.min(at), most.max(at)));
    let bits = u32::BITS - most.saturating_sub(least).leading_zeros();
    let passes = bits.div_ceil(DIGIT_BITS);
    let width = bits.div_ceil(passes.max(1));
    let digit = |key: &Key, pass: u32| {
        ((depth(key) - least) >> (pass * width) & ((1 << width) - 1)) as usize % (1 << DIGIT_BITS)
    };

    let mut places = [[0_u32; 1 << DIGIT_BITS]; 3];
    for key in &*keys {
        (0..).zip(&mut places).for_each(|(pass, counts)| counts[digit(key, pass)] += 1);
    }
    spare.resize(keys.len(), 0);
    for (pass, places) in (0..passes).zip(&mut places) {
        places.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for key in &*keys {
            let place = &mut places[digit(key, pass)];
            spare[*place as usize] = *key;
            *place += 1;
        }
        std::mem::swap(keys, spare);
    }
}

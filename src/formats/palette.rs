//! Bringing a picture down to the 256 colours of a GIF.

use std::collections::HashMap;

use color_quant::NeuQuant;

/// Ordered dithering stays put from frame to frame, where diffused errors would crawl.
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// The network learns from about this many pixels.
const LESSONS: usize = 20_000;

/// The colour 0 is kept for the background, so that it is exact and does not flicker.
pub fn frame(rgba: &[u8], width: u16, has_alpha: bool) -> gif::Frame<'static> {
    let pixels = rgba.as_chunks::<4>().0;
    let is_background = |pixel: &[u8; 4]| if has_alpha { pixel[3] < 128 } else { *pixel == pixels[0] };
    let others: Vec<[u8; 4]> =
        pixels.iter().filter(|pixel| !is_background(pixel)).map(|&[r, g, b, _]| [r, g, b, 255]).collect();
    let (mut numbers, mut palette) =
        (HashMap::with_hasher(foldhash::fast::FixedState::default()), pixels[0][..3].to_vec());
    let fits = others.iter().all(|&colour| {
        let next = numbers.len() as u8;
        numbers.entry(colour).or_insert_with(|| {
            palette.extend(&colour[..3]);
            next
        });
        numbers.len() < 256
    });
    let lessons = || others.repeat(LESSONS.div_ceil(others.len()));
    let network = (!fits)
        .then(|| NeuQuant::new((others.len() / LESSONS).clamp(1, 30) as i32, 255, lessons().as_flattened()));
    if let Some(network) = &network {
        palette.splice(3.., network.color_map_rgb());
        numbers.clear();
    }
    let number = |(at, pixel): (usize, &[u8; 4])| {
        if is_background(pixel) {
            return 0;
        }
        let nudge = network
            .as_ref()
            .map_or(0, |_| (BAYER[at / usize::from(width) % 4][at % usize::from(width) % 4] - 7) / 2);
        let [r, g, b, _] = pixel.map(|value| (i16::from(value) + nudge).clamp(0, 255) as u8);
        1 + *numbers
            .entry([r, g, b, 255])
            .or_insert_with_key(|colour| network.as_ref().map_or(0, |network| network.index_of(colour) as u8))
    };
    gif::Frame {
        width,
        height: (pixels.len() / usize::from(width)) as u16,
        buffer: pixels.iter().enumerate().map(number).collect(),
        palette: Some(palette),
        transparent: has_alpha.then_some(0),
        dispose: if has_alpha { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
        ..gif::Frame::default()
    }
}

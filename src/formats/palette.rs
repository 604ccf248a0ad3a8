//! Quantising a picture to the 256 colours of a GIF. If it has more, the palette comes from NeuQuant (Dekker 1994).

use std::collections::HashMap;

use color_quant::NeuQuant;

/// Bayer's 4×4 matrix. Ordered dithering is stable from frame to frame, where error diffusion would crawl.
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// NeuQuant trains on about this many pixels.
const TRAINING_PIXELS: usize = 20_000;

/// Index 0 is reserved for the background, so that it is exact and does not flicker.
pub fn frame(rgba: &[u8], width: u16, has_alpha: bool) -> gif::Frame<'static> {
    let pixels = rgba.as_chunks::<4>().0;
    let is_background = |pixel: &[u8; 4]| if has_alpha { pixel[3] < 128 } else { *pixel == pixels[0] };
    let others: Vec<[u8; 4]> =
        pixels.iter().filter(|pixel| !is_background(pixel)).map(|&[r, g, b, _]| [r, g, b, 255]).collect();
    let (mut indices, mut palette) =
        (HashMap::with_hasher(foldhash::fast::FixedState::default()), pixels[0][..3].to_vec());
    let fits = others.iter().all(|&colour| {
        let next = indices.len() as u8;
        indices.entry(colour).or_insert_with(|| {
            palette.extend(&colour[..3]);
            next
        });
        indices.len() < 256
    });
    let training_set = || others.repeat(TRAINING_PIXELS.div_ceil(others.len()));
    let quantiser = (!fits).then(|| {
        NeuQuant::new(
            (others.len() / TRAINING_PIXELS).clamp(1, 30) as i32,
            255,
            training_set().as_flattened(),
        )
    });
    if let Some(quantiser) = &quantiser {
        palette.splice(3.., quantiser.color_map_rgb());
        indices.clear();
    }
    let palette_index = |(at, pixel): (usize, &[u8; 4])| {
        if is_background(pixel) {
            return 0;
        }
        let dither = quantiser
            .as_ref()
            .map_or(0, |_| (BAYER[at / usize::from(width) % 4][at % usize::from(width) % 4] - 7) / 2);
        let [r, g, b, _] = pixel.map(|value| (i16::from(value) + dither).clamp(0, 255) as u8);
        1 + *indices.entry([r, g, b, 255]).or_insert_with_key(|colour| {
            quantiser.as_ref().map_or(0, |quantiser| quantiser.index_of(colour) as u8)
        })
    };
    gif::Frame {
        width,
        height: (pixels.len() / usize::from(width)) as u16,
        buffer: pixels.iter().enumerate().map(palette_index).collect(),
        palette: Some(palette),
        transparent: has_alpha.then_some(0),
        dispose: if has_alpha { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
        ..gif::Frame::default()
    }
}

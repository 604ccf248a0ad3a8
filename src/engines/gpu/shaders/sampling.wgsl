// The sample points of math/sampling.rs, so that both devices trace the same rays.

struct Sample {
    pixel: vec2u,
    index: u32,
}

fn in_square(sample: Sample, stream: u32) -> vec2f {
    let key = hash((sample.pixel.x | (sample.pixel.y << 16u)) ^ stream);
    let index = reverseBits(scramble(reverseBits(sample.index), key));
    let backwards = vec2(scramble(index, hash(key + 1u)), scramble(times_pascal_matrix(index), hash(key + 2u)));
    return vec2f(reverseBits(backwards) >> vec2(8u)) / 16777216.0;
}

fn in_disk(sample: Sample, stream: u32) -> vec2f {
    let point = in_square(sample, stream);
    // Sines are accurate only within half a turn of 0.
    let angle = (point.y - 0.5) * TAU;
    return -sqrt(point.x) * vec2(cos(angle), sin(angle));
}

fn hash(start: u32) -> u32 {
    var value = (start ^ (start >> 16u)) * 0x85EBCA6Bu;
    value = (value ^ (value >> 13u)) * 0xC2B2AE35u;
    return value ^ (value >> 16u);
}

fn scramble(start: u32, key: u32) -> u32 {
    var value = start + key;
    value ^= value * 0x6C50B47Cu;
    value ^= value * 0xB82F1E52u;
    value ^= value * 0xC7AFE638u;
    return value ^ (value * 0x8D22F6E6u);
}

fn times_pascal_matrix(start: u32) -> u32 {
    var index = start ^ ((start >> 1u) & 0x55555555u);
    index ^= (index >> 2u) & 0x33333333u;
    index ^= (index >> 4u) & 0x0F0F0F0Fu;
    index ^= (index >> 8u) & 0x00FF00FFu;
    return index ^ (index >> 16u);
}

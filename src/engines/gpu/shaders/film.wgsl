// The band of rows that is being drawn, and resolving its pixels.

struct Band {
    background: vec3f,
    samples: u32,
    corner: vec2u,
    size: vec2u,
    // Floats per pixel, or 0 for RGBA bytes.
    channels: u32,
    is_transparent: u32,
    has_backdrop: u32,
    // Where this batch starts in the band.
    first_row: u32,
}

// What a batch tells the host.
struct Status {
    unfinished: atomic<u32>,
    has_hits: atomic<u32>,
    rays: atomic<u32>,
    work: atomic<u32>,
    is_cut_short: atomic<u32>,
}

const TAU = 6.283185307;
// A stand-in for infinity. WGSL leaves an expression undefined once it makes an infinity or a NaN, even if `select` then
// discards it. So every root and division is guarded before it is worked out.
const FAR = 1e30;
// The least divisor.
const TINY = 1e-37;

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<storage, read_write> status: Status;
@group(0) @binding(2) var<storage> backdrop: array<u32>;
@group(0) @binding(3) var<storage, read_write> picture: array<u32>;

// Writes a finished pixel. `sum` holds the summed colour of the samples that hit something, and their count.
fn develop(index: u32, sum: vec4f) {
    var behind = select(vec4(band.background, 1.0), vec4(0.0), band.is_transparent != 0u);
    if band.has_backdrop != 0u {
        behind = unpack4x8unorm(backdrop[index]);
    }
    let mean = sum / f32(band.samples);
    var pixel = mean + vec4(behind.rgb, 1.0) * (behind.a * (1.0 - mean.a));
    pixel = select(vec4(pixel.rgb, 1.0), vec4(pixel.rgb / max(pixel.a, 1e-30), pixel.a), band.is_transparent != 0u);
    if band.channels == 0u {
        let bytes = vec4u(saturate(pixel) * 255.0 + 0.01);
        picture[index] = bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
    }
    for (var channel = 0u; channel < band.channels; channel++) {
        picture[index * band.channels + channel] = bitcast<u32>(pixel[channel]);
    }
}

// Mesa's software adapter caps a shader at 65,535 loop iterations, and then ends every loop after one. This loop
// must run three times, so it detects the cap.
fn check_loops() {
    var iterations = 0u;
    for (var rest = min(band.samples, 3u) + 3u; rest > 0u; rest >>= 1u) {
        iterations++;
    }
    if iterations != 3u {
        atomicStore(&status.is_cut_short, 1u);
    }
}

fn square_of(vector: vec3f) -> f32 {
    return dot(vector, vector);
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// Normalises, or returns `otherwise` for a zero vector. Scaling first avoids overflow and underflow.
fn unit_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let size = largest(abs(vector));
    if size <= TINY {
        return otherwise;
    }
    return normalize(vector / size);
}

// A division whose result stays within FAR of zero.
fn quotient(dividend: f32, divisor: f32) -> f32 {
    return dividend / (max(abs(divisor), max(abs(dividend) / FAR, TINY)) * sign_of(divisor));
}

fn sign_of(value: f32) -> f32 {
    return select(1.0, -1.0, value < 0.0);
}

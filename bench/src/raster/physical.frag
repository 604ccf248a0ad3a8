// glTF's metallic-roughness model under a prefiltered sky, as real-time viewers shade it.
in vec3 point, facing;
in vec2 place;
in vec4 along;
uniform sampler2D colours, finishes, normals;
uniform samplerCube sky;
out vec4 pixel;

// Karis's fit to the split sum's table: the scale and the bias of the reflectance.
vec2 split_sum(float roughness, float cosine) {
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    return vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * cosine)) * fit.x + fit.y) + fit.zw;
}

// Khronos PBR Neutral.
vec3 tone_mapped(vec3 light) {
    float darkest = min(min(light.r, light.g), min(light.b, 0.08));
    light -= darkest - 6.25 * darkest * darkest;
    float peak = max(max(light.r, light.g), max(light.b, 0.76)), shown = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(shown), light * (shown / peak), 1.0 / (0.15 * (peak - shown) + 1.0));
}

void main() {
    vec3 base = texture(colours, place).rgb, tilt = texture(normals, place).rgb * 2.0 - 1.0;
    vec2 finish = texture(finishes, place).gb;
    vec3 n = normalize(mat3(along.xyz, cross(facing, along.xyz) * along.w, facing) * tilt), v = normalize(EYE - point);
    vec2 sum = split_sum(finish.x, max(dot(n, v), 0.0));
    vec3 head_on = mix(vec3(0.04), base, finish.y);
    vec3 mirrored = (head_on * sum.x + sum.y) * (1.0 + head_on * (1.0 / (sum.x + sum.y) - 1.0));
    vec3 light = mirrored * textureLod(sky, reflect(-v, n), finish.x * LAST_LEVEL).rgb
        + base * (1.0 - finish.y) * (1.0 - mirrored) * textureLod(sky, n, LAST_LEVEL).rgb;
    pixel = vec4(1.055 * pow(max(tone_mapped(light), 0.0031308), vec3(1.0 / 2.4)) - 0.055, 1.0);
}

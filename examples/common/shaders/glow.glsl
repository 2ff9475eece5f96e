// Bullets and sparks: the outline of a matrix's ellipsoid, as a quad with a hot core and a halo.
const float HALO = 1.7; // in radii
VARYING vec2 offset;
flat VARYING vec4 tint;
flat VARYING float resolved; // Specks get no white core, so that far swarms keep their colours.

#ifdef VERTEX
layout(location = 0) in mat4 model;
layout(location = 4) in vec4 color;

void main() {
    vec3 center = (view * model[3]).xyz;
    vec3 right = normalize(vec3(-center.z, 0.0, center.x) + vec3(1e-6, 0.0, 0.0));
    vec3 above = normalize(cross(right, center));
    mat3 axes = mat3(view) * mat3(model);
    vec3 x = right * axes, y = above * axes;

    // The outline is p' C^-1 p = 1 with C = [x.x x.y; x.y y.y], and C's Cholesky factor maps the
    // unit circle onto it. Widening C by a pixel, and dimming to match, stops far bullets flickering.
    float blur = pow(0.7 * eye.w * center.z, 2.0);
    float a = sqrt(dot(x, x) + blur);
    float b = dot(x, y) / a;
    float c = sqrt(max(dot(y, y) + blur - b * b, blur));
    float share = min(length(cross(x, y)) / (a * c), 1.0);

    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * HALO;
    vec3 corner = center + right * (a * offset.x) + above * (b * offset.x + c * offset.y);
    float near_fade = smoothstep(0.3, 1.5, -center.z);
    tint = vec4(to_linear(color.rgb), color.a * sqrt(share) * near_fade * clearness(model[3].xyz));
    resolved = share * share;
    gl_Position = projection * vec4(corner, 1.0);
}
#else
uniform float opacity; // Bullets hide what is behind them, so that a swarm keeps its colours.

void main() {
    float r = length(offset);
    float body = 1.0 - smoothstep(0.82 * opacity, 1.02, r);
    float core = 1.0 - smoothstep(0.15, 0.6, r);
    float halo = pow(max(1.0 - r / HALO, 0.0), 2.0);
    vec3 light = tint.rgb * (1.7 * body + 1.5 * halo) + 1.5 * core * resolved;
    result = vec4(light, body * opacity) * tint.a;
}
#endif

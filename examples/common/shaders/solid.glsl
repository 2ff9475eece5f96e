// Lit shapes whose edges can glow.
const int BOX = 0, GEM = 1, ROCK = 2, SPHERE = 3, TUBE = 4;
uniform int shape;
VARYING vec3 local;
VARYING vec3 position;
VARYING vec3 round_normal;
flat VARYING vec3 size;
flat VARYING vec3 paint;
flat VARYING vec3 edge_light;

#ifdef VERTEX
layout(location = 0) in mat4 model;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 edge_color;
layout(location = 6) in vec3 vertex;

void main() {
    local = vertex;
    position = (model * vec4(vertex, 1.0)).xyz;
    size = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
    round_normal = mat3(model) * (vertex * vec3(shape != TUBE, 1, 1) / (size * size));
    paint = to_linear(color.rgb);
    edge_light = to_linear(edge_color.rgb) * edge_color.a * 4.0;
    gl_Position = projection * view * vec4(position, 1.0);
}
#else
// The light of the nearest edge at this pixel: a thin line, and a glow that it casts on the face.
float edge_glow() {
    vec3 gap = (shape == BOX ? 1.0 - abs(local) : abs(local)) * size;
    float least = min(min(size.x, size.y), size.z);
    float width = 0.025 * sqrt(least) * min(4.0 * least, 1.0);
    vec3 pixel = fwidth(gap) + 1e-6;
    vec3 cover = clamp((width - gap) / pixel + 0.8, 0.0, 1.0) * min(width / pixel + 0.15, 1.0);
    cover += 0.035 * exp(-4.0 * max(gap, 0.0) / least);
    float most = max(max(cover.x, cover.y), cover.z);
    // On a box's face one gap is always zero, so the nearest edge is the second nearest.
    return shape == BOX ? dot(cover, vec3(1.0)) - most - min(min(cover.x, cover.y), cover.z) : most;
}

void main() {
    vec3 to_eye = normalize(eye.xyz - position);
    vec3 normal = normalize(shape >= SPHERE ? round_normal : cross(dFdx(position), dFdy(position)));
    normal = faceforward(normal, -to_eye, normal);
    vec3 to_sun = normalize(vec3(-0.1, 0.55, 0.25) + 0.6 * up.xyz);
    float rim = pow(clamp(1.0 - dot(normal, to_eye), 0.0, 1.0), 3.0);
    float sun = max(dot(normal, to_sun), 0.0);
    float glint = pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 24.0);
    vec3 ambient = vec3(0.1, 0.12, 0.22) * (1.0 + 0.6 * dot(normal, up.xyz));
    float back_light = pow(max(dot(normal, planet.xyz), 0.0), 2.0);
    vec3 light = ambient + vec3(1.0, 0.92, 0.85) * (sun + glint) + planet_color.rgb * back_light;
    vec3 color = paint * light + horizon.rgb * rim * 0.4;
    color += edge_light * (shape >= ROCK ? 0.5 * rim : edge_glow());
    result = vec4(mix(horizon.rgb, color, clearness(position)), 1.0);
}
#endif

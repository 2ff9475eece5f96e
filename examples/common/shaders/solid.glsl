// Lit shapes whose edges can glow.
const int BOX = 0, GEM = 1, SPHERE = 2, TUBE = 3;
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
// How much of this pixel a line along the nearest edge covers.
float edge_cover() {
    vec3 gap = (shape == BOX ? 1.0 - abs(local) : abs(local)) * size;
    vec3 pixel = fwidth(gap) + 1e-6;
    vec3 cover = clamp((0.025 - gap) / pixel + 0.8, 0.0, 1.0) * min(0.025 / pixel + 0.1, 1.0);
    if (shape == BOX) { // On a face one gap is always zero, so an edge takes two.
        return max(max(cover.x * cover.y, cover.y * cover.z), cover.z * cover.x);
    }
    return max(max(cover.x, cover.y), cover.z);
}

void main() {
    vec3 to_eye = normalize(eye.xyz - position);
    vec3 normal = normalize(shape >= SPHERE ? round_normal : cross(dFdx(position), dFdy(position)));
    float rim = pow(clamp(1.0 - dot(normal, to_eye), 0.0, 1.0), 3.0);
    float sun = max(dot(normal, normalize(vec3(-0.45, -0.3, 0.4) + 0.7 * up.xyz)), 0.0);
    vec3 ambient = vec3(0.16, 0.19, 0.3) * (1.0 + 0.6 * dot(normal, up.xyz));
    vec3 color = paint * (ambient + vec3(1.0, 0.92, 0.85) * sun) + horizon.rgb * rim * 0.4;
    color += edge_light * (shape >= SPHERE ? 0.5 * rim : edge_cover() + 0.004);
    result = vec4(mix(horizon.rgb, color, clearness(position)), 1.0);
}
#endif

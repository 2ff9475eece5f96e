// Trails, beams and lines: light that is brightest along the middle.
VARYING float across;
VARYING vec4 tint;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

void main() {
    across = uv.y * 2.0 - 1.0;
    float near_fade = smoothstep(0.5, 4.0, distance(position, eye.xyz));
    tint = vec4(to_linear(color.rgb), color.a * color.a * near_fade * clearness(position));
    gl_Position = projection * view * vec4(position, 1.0);
}
#else
void main() {
    float light = max(1.0 - across * across, 0.0);
    result = vec4((tint.rgb * 2.0 * light * light + 0.25 * pow(light, 12.0)) * tint.a, 0.0);
}
#endif

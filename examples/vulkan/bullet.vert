#version 450
// A square about each bullet, seen from above.

layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 color;
layout(location = 0) out vec2 corner;
layout(location = 1) out vec3 light;

const vec2 HALF_VIEW = vec2(64, -36);

void main() {
    corner = 2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0;
    light = color.rgb * color.a;
    gl_Position = vec4((sphere.xy + corner * sphere.w) / HALF_VIEW, 0, 1);
}

#version 450
// A soft dot, which is added to the picture.

layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 light;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(light * max(1.0 - dot(corner, corner), 0.0), 1.0);
}

// Letters and flat colour, placed from the top left corner of the screen.
uniform sampler2D letters;
VARYING vec2 texel;
VARYING vec4 tint;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

void main() {
    texel = uv;
    tint = vec4(color.rgb * color.a, color.a);
    gl_Position = vec4((position.xy / screen.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
void main() {
    result = tint * pow(texture(letters, texel, -0.25).r, 0.75);
}
#endif

// What every shader starts with. Each other file holds both stages of one program.
layout(std140) uniform Frame {
    mat4 view;
    mat4 projection;
    vec4 eye;    // w: the height of a pixel at a distance of 1
    vec4 up;     // w: the density of the fog
    vec4 zenith; // w: how bright the stars are
    vec4 horizon; // w: the gloss of the floor
    vec4 clouds;
    vec4 grid;   // w: its spacing, or 0 for no floor
    vec4 planet; // its direction; w: the sine of its radius, or 0 for none
    vec4 planet_color;
    vec4 screen; // xy: its size in the units of the HUD
};

vec3 to_linear(vec3 color) {
    return pow(color, vec3(2.2));
}

// Three numbers from 0 to 1 that look random.
vec3 scramble(vec3 cell) {
    vec3 p = fract(cell * vec3(0.1173, 0.1391, 0.0977));
    p += dot(p, p.zxy + 27.19);
    return fract(p.xyz * (p.yzx + p.zxy));
}

// The share of a point's own colour that the fog lets through.
float clearness(vec3 position) {
    float depth = up.w * distance(position, eye.xyz);
    return exp(-depth * depth);
}

#ifdef VERTEX
#define VARYING out

// Three vertices that cover the screen.
vec2 cover_screen() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    return corner;
}
#else
#define VARYING in
out vec4 result;
#endif

// Adds the bloom to the scene, and maps its light to the range of the screen.
uniform sampler2D source;
uniform sampler2D bloom;
VARYING vec2 uv;

#ifdef VERTEX
void main() {
    uv = cover_screen() * 0.5 + 0.5;
}
#else
void main() {
    vec3 light = texture(source, uv).rgb + 0.11 * texture(bloom, uv).rgb;
    light *= 1.0 - 0.9 * dot(uv - 0.5, uv - 0.5);
    result = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1.0);
}
#endif

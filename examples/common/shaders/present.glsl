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
    vec3 light = texture(source, uv).rgb + 0.2 * texture(bloom, uv).rgb;
    light *= 1.0 - 0.8 * dot(uv - 0.5, uv - 0.5);
    light *= (light + 0.012) / (light + 0.035); // Deepens the shadows.
    float grain = (scramble(gl_FragCoord.xyx).x - 0.5) / 255.0; // Hides the steps of gradients.
    result = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)) + grain, 1.0);
}
#endif

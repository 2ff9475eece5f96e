// One step of the bloom, down or up: the mean of four filtered samples.
uniform sampler2D source;
VARYING vec2 uv;

#ifdef VERTEX
void main() {
    uv = cover_screen() * 0.5 + 0.5;
}
#else
void main() {
    vec2 texel = 0.9 / vec2(textureSize(source, 0));
    vec2 mirrored = vec2(texel.x, -texel.y);
    result = 0.25 * (texture(source, uv + texel) + texture(source, uv - texel) +
                     texture(source, uv + mirrored) + texture(source, uv - mirrored));
}
#endif

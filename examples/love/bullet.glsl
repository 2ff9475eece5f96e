// A bullet: a white core in its colour, with a halo. The quad is larger than the bullet.
varying vec2 spot;
varying vec4 tint;

#ifdef VERTEX
attribute vec4 InstanceAxes;
attribute vec2 InstancePosition;
attribute vec4 InstanceColor;

vec4 position(mat4 transform, vec4 corner) {
    spot = corner.xy;
    tint = InstanceColor;
    vec2 at = InstancePosition + InstanceAxes.xy * spot.x + InstanceAxes.zw * spot.y;
    return transform * vec4(at, 0.0, 1.0);
}
#endif

#ifdef PIXEL
vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
    float r = length(spot);
    float body = 1.0 - smoothstep(1.0, 1.3, r);
    float halo = 0.35 * pow(max(1.0 - r / 3.0, 0.0), 2.0);
    vec3 light = mix(vec3(1.0), tint.rgb, smoothstep(0.3, 0.85, r));
    return vec4(light * max(body, halo), body) * tint.a;
}
#endif

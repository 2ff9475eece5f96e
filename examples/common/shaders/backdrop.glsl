// The sky, with stars and clouds, and an endless gridded floor through the origin.
VARYING vec3 ray;

#ifdef VERTEX
void main() {
    vec2 corner = cover_screen();
    ray = transpose(mat3(view)) * vec3(corner / vec2(projection[0][0], projection[1][1]), -1.0);
}
#else
vec3 scramble(vec3 cell) {
    vec3 p = fract(cell * vec3(0.1173, 0.1391, 0.0977));
    p += dot(p, p.zxy + 27.19);
    return fract(p.xyz * (p.yzx + p.zxy));
}

// One star in each of a few cells of a lattice around the eye.
vec3 stars(vec3 direction) {
    vec3 p = direction * 70.0;
    vec3 chance = scramble(floor(p));
    float pixels = length(fract(p) - 0.3 - 0.4 * chance) / (70.0 * eye.w);
    float light = pow(fract(chance.x * 37.0), 6.0) * exp(-pixels * pixels * 0.8);
    return light * mix(vec3(0.6, 0.75, 1.0), vec3(1.0, 0.85, 0.7), chance.y);
}

// Sines that bend each other, from 0 to 1.
float billows(vec3 p) {
    p += 0.5 * sin(p.yzx * 2.3 + 1.0);
    p += 0.22 * sin(p.zxy * 4.7 + 2.0);
    p += 0.09 * sin(p.yzx * 10.1);
    return 0.5 + dot(sin(p * 1.6), vec3(0.167));
}

vec3 sky(vec3 direction) {
    float haze = exp(-4.0 * abs(dot(direction, up.xyz)));
    vec3 color = mix(zenith.rgb, horizon.rgb, haze);
    color += clouds.rgb * pow(billows(direction * 2.0), 4.0) * (1.0 - haze * haze * sign(grid.w));
    return color + zenith.w * stars(direction) * (1.0 - 0.8 * haze);
}

// How much of this pixel the lines at whole coordinates cover.
float lines(vec2 p) {
    vec2 width = fwidth(p);
    vec2 cover = max(1.0 - abs(fract(p + 0.5) - 0.5) / (width + 0.008), 0.0);
    cover *= max(1.0 - 3.0 * width, 0.0);
    return max(cover.x, cover.y);
}

void main() {
    vec3 direction = normalize(ray);
    float reach = -dot(eye.xyz, up.xyz) / dot(direction, up.xyz);
    vec3 point = eye.xyz + direction * clamp(reach, 0.0, 1e5);
    vec2 cell = abs(up.z) > 0.7 ? point.xy : abs(up.y) > 0.7 ? point.xz : point.yz;
    cell /= max(grid.w, 1e-6);
    float cover = 0.3 * lines(cell) + lines(cell / 5.0);
    if (grid.w > 0.0 && reach > 0.0) {
        vec3 ground = zenith.rgb + grid.rgb * (0.02 + cover);
        float mirrored = horizon.w * mix(0.15, 1.0, pow(1.0 + dot(direction, up.xyz), 4.0));
        result = vec4(mix(horizon.rgb, ground, clearness(point)), 1.0 - mirrored);
    } else {
        result = vec4(sky(direction), 1.0);
    }
}
#endif

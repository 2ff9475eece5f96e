// The sky, with stars, clouds and a planet, and an endless gridded floor through the origin.
VARYING vec3 ray;

#ifdef VERTEX
void main() {
    vec2 corner = cover_screen();
    ray = transpose(mat3(view)) * vec3(corner / vec2(projection[0][0], projection[1][1]), -1.0);
}
#else
// One star in each of a few cells of a lattice around the eye.
vec3 stars(vec3 direction) {
    float cells = 0.11 / max(eye.w, 0.0004);
    vec3 p = direction * cells;
    vec3 chance = scramble(floor(p));
    float pixels = length(fract(p) - 0.25 - 0.5 * chance) / (cells * eye.w);
    float light = pow(fract(chance.x * 37.0), 7.0) * exp(-pixels * pixels * 2.2);
    return light * mix(vec3(0.5, 0.7, 1.0), vec3(1.0, 0.8, 0.7), chance.y * chance.y);
}

// Sines that bend each other, from 0 to 1.
float billows(vec3 p) {
    p += 0.5 * sin(p.yzx * 2.3 + 1.0);
    p += 0.2 * sin(p.zxy * 4.7 + 2.0);
    p += 0.08 * sin(p.yzx * 10.1);
    p += 0.035 * sin(p.zxy * 23.0);
    return 0.5 + dot(sin(p * 1.6), vec3(0.167));
}

// A banded giant that is lit from above and behind, in front of `color`.
vec3 with_planet(vec3 color, vec3 direction) {
    vec3 disc = (direction - planet.xyz * dot(direction, planet.xyz)) / planet.w;
    float r = dot(direction, planet.xyz) > 0.0 ? length(disc) : 99.0;
    vec3 above = normalize(up.xyz - planet.xyz * dot(up.xyz, planet.xyz));
    vec3 aside = cross(above, planet.xyz);
    vec3 to_sun = normalize(0.6 * planet.xyz + 0.7 * above + 0.45 * aside);
    float day = smoothstep(-0.6, 0.9, dot(disc / r, to_sun));
    float height = max(r - 1.0, 0.0);
    color += planet_color.rgb * day * (0.9 * exp(-70.0 * height) + 0.1 * exp(-5.0 * height));
    if (r < 1.01) {
        vec3 normal = disc - planet.xyz * sqrt(max(1.0 - r * r, 0.0));
        float latitude = dot(normal, above - 0.35 * aside) + 0.07 * billows(3.0 * normal);
        float bands = 0.6 + 0.25 * sin(23.0 * latitude + 2.0 * sin(9.0 * latitude));
        bands += 0.1 * sin(71.0 * latitude) + 0.06 * sin(173.0 * latitude);
        float light = pow(max(dot(normal, to_sun) + 0.3, 0.0), 2.0);
        vec3 surface = planet_color.rgb * (bands * (light + 0.012) + 1.2 * day * pow(r, 40.0));
        float pixels_out = (r - 1.0) * planet.w / eye.w;
        color = mix(surface + zenith.rgb, color, smoothstep(-1.0, 1.0, pixels_out));
    }
    return color;
}

vec3 sky(vec3 direction) {
    float haze = exp(-5.0 * abs(dot(direction, up.xyz)));
    float cloud = billows(direction * 2.0);
    vec3 color = zenith.rgb + clouds.rgb * pow(cloud, 3.0) * (0.3 + billows(direction * 7.0));
    color += zenith.w * stars(direction) * (1.0 - haze);
    if (planet.w > 0.0) {
        color = with_planet(color, direction);
    }
    return color * (1.0 - haze * sign(grid.w)) + horizon.rgb * haze;
}

// How much of this pixel the lines at whole coordinates cover.
float lines(vec2 p, float thickness) {
    vec2 width = fwidth(p);
    vec2 cover = max(1.0 - abs(fract(p + 0.5) - 0.5) / (width + thickness), 0.0);
    cover *= max(1.0 - 3.0 * width, 0.0);
    return max(cover.x, cover.y);
}

void main() {
    vec3 direction = normalize(ray);
    float reach = -dot(eye.xyz, up.xyz) / dot(direction, up.xyz);
    vec3 point = eye.xyz + direction * clamp(reach, 0.0, 1e5);
    vec2 cell = abs(up.z) > 0.7 ? point.xy : abs(up.y) > 0.7 ? point.xz : point.yz;
    cell /= max(grid.w, 1e-6);
    float cover = 0.3 * lines(cell, 0.005) + lines(cell / 5.0, 0.002);
    if (grid.w > 0.0 && reach > 0.0) {
        vec3 ground = zenith.rgb + grid.rgb * (0.02 + cover);
        float mirrored = horizon.w * mix(0.1, 1.0, pow(1.0 + dot(direction, up.xyz), 5.0));
        result = vec4(mix(horizon.rgb, ground, clearness(point)), 1.0 - mirrored);
    } else {
        result = vec4(sky(direction), 1.0);
    }
}
#endif

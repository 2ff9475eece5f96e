// Both kinds of thing are quads that face the camera, and that add their light to the picture.

/** A matrix M takes the unit sphere to the ellipse A Aᵀ, where A is M as the eye sees it. */
export const bulletShader = {
    vertexShader: /* glsl */ `
        attribute vec4 row0, row1, row2, tint;
        uniform float pixel;
        varying vec2 spot;
        varying vec4 color;

        void main() {
            mat4 model = modelViewMatrix * transpose(mat4(row0, row1, row2, vec4(0, 0, 0, 1)));
            vec3 x = vec3(model[0].x, model[1].x, model[2].x);
            vec3 y = vec3(model[0].y, model[1].y, model[2].y);
            float least = pow(0.8 * pixel * model[3].z, 2.0);
            float xx = dot(x, x) + least, xy = dot(x, y), yy = dot(y, y) + least;
            // The Cholesky factor maps the unit disc onto that ellipse.
            mat2 shape = mat2(xx, xy, 0, sqrt(max(xx * yy - xy * xy, 0.0))) / sqrt(xx);
            spot = 3.5 * position.xy;
            color = tint;
            gl_Position = projectionMatrix * (model[3] + vec4(shape * spot, 0, 0));
        }`,
    fragmentShader: /* glsl */ `
        varying vec2 spot;
        varying vec4 color;

        void main() {
            float r = length(spot);
            float edge = fwidth(r);
            float body = 1.0 - smoothstep(1.0 - edge, 1.0 + edge, r);
            float halo = 0.55 * pow(max(1.0 - r / 3.5, 0.0), 2.5);
            float core = 0.85 * (1.0 - smoothstep(0.15, 0.75, r));
            gl_FragColor = color.a * vec4(mix(color.rgb, vec3(1), core) * max(body, halo), body);
        }`,
};

export const strokeShader = {
    vertexShader: /* glsl */ `
        attribute vec3 head, tail;
        attribute vec2 style;
        attribute vec4 tint;
        uniform float pixel;
        varying vec3 spot, color;

        void main() {
            vec4 a = modelViewMatrix * vec4(head, 1), b = modelViewMatrix * vec4(tail, 1);
            vec4 at = position.x < 0.0 ? a : b;
            float radius = max(style.x, 1.3 * pixel * abs(at.z));
            bool isRing = head == tail;
            if (isRing) {
                at.xy += radius * position.xy;
            } else {
                at.xyz += radius * position.y * normalize(cross(b.xyz - a.xyz, at.xyz));
            }
            spot = vec3(position.xy, isRing);
            // The bytes of 0xRRGGBBAA lie in memory backward.
            color = tint.abg * tint.r * style.y;
            gl_Position = projectionMatrix * at;
        }`,
    fragmentShader: /* glsl */ `
        varying vec3 spot, color;

        void main() {
            float r = length(spot.xy);
            float ring = (0.15 + pow(r, 8.0)) * (1.0 - smoothstep(0.88, 1.0, r));
            float line = 1.0 - smoothstep(0.1, 1.0, abs(spot.y));
            gl_FragColor = vec4(color * mix(line, ring, spot.z), 0);
        }`,
};

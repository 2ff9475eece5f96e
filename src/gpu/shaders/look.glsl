// The matrix of a bullet, as src/output builds it.
#include "motion.glsl"

// The images of three axes, and a position.
struct Look {
    mat3 axes;
    vec3 position;
    float radius; // The longest of those images.
};

// The unit vector along cross(a, b), or `spare` where those are parallel.
vec3 across(vec3 a, vec3 b, vec3 spare) {
    vec3 product = cross(a, b);
    return dot(product, product) > 1e-10 ? normalize(product) : spare;
}

bool is_fading_leaf(Bullet bullet) {
    return is_fading(bullet.tag) && has(bullet.tag, BW_TAG_EASING);
}

// A bullet at a moment of its last step, allowing for a change of course after that moment.
Place place_drawn(Bullet bullet, bw_gpu_type type, uint step, bw_ticks moment) {
    type.traits = is_fading(bullet.tag) ? 0u : type.traits;
    Place place = place_of(bullet, type, step, moment);
    if (is_fading_leaf(bullet)) {
        place.rotation = uintBitsToFloat(COLUMN(BW_COLUMN_EASING, bullet.slot));
    }
    bw_ticks anchor = anchor_of(bullet);
    if (has(bullet.tag, BW_TAG_HAS_PREVIOUS | BW_TAG_ON_ARC) && is_before(moment, anchor)) {
        bw_ticks born = records[bullet.slot].identity.born;
        if (has(bullet.tag, BW_TAG_HAS_PREVIOUS)) {
            bw_ticks start =
                is_before(born, anchor) ? later(constants.start, born) : constants.start;
            place.position = mix(records[bullet.slot].previous, place.position,
                                 fraction_of(start, anchor, moment));
        } else {
            // The arc before this one has gone, but led smoothly into it.
            place.position -= place.velocity * seconds_between(later(moment, born), anchor);
        }
    }
    return place;
}

Look look_of(Bullet bullet, bw_gpu_type type, Place place) {
    mat3 basis = mat3(constants.forward, cross(constants.up, constants.forward), constants.up);
    uint facing = type.facing;
    float stretch = type.stretch;
    vec3 size = type.size * place.scale;
    Look look = Look(basis, place.position, 0.0);
    vec3 up = basis[2];
    if (facing == BW_FACING_CAMERA) {
        up = unit_or(constants.camera - place.position, up);
    }
    if (facing == BW_FACING_VELOCITY || stretch > 0.0) {
        vec3 velocity = place.velocity - (stretch > 0.0 ? constants.observer_velocity : vec3(0));
        vec3 nose = unit_or(velocity, basis[0]);
        vec3 side = across(up, nose, across(basis[2], nose, basis[1]));
        float extra = 0.5 * stretch * length(velocity);
        look.axes = mat3(nose, side, cross(nose, side));
        look.position -= nose * extra;
        size.x += extra;
    } else if (facing == BW_FACING_CAMERA) {
        vec3 nose = across(basis[2], up, basis[0]);
        look.axes = mat3(nose, cross(up, nose), up);
    } else if (is_in_tree(bullet) || is_fading_leaf(bullet)) {
        look.axes =
            mat3(rotate(place.rotation, vec3(1, 0, 0)), rotate(place.rotation, vec3(0, 1, 0)),
                 rotate(place.rotation, vec3(0, 0, 1)));
    }
    look.axes = mat3(look.axes[0] * size.x, look.axes[1] * size.y, look.axes[2] * size.z) *
                transpose(basis);
    look.radius = largest(size);
    return look;
}

bool is_in_view(Look look) {
    bool is_inside = true;
    for (uint i = 0u; i < constants.plane_count; i++) {
        is_inside =
            is_inside && dot(constants.planes[i], vec4(look.position, 1.0)) + look.radius >= 0.0;
    }
    return is_inside;
}

// The floats of the view's layout, four at a time.
mat4 arrange(Look look) {
    mat4 matrix = mat4(vec4(look.axes[0], 0.0), vec4(look.axes[1], 0.0), vec4(look.axes[2], 0.0),
                       vec4(look.position, 1.0));
    if (constants.format == BW_LAYOUT_3X4 || constants.format == BW_LAYOUT_2X4) {
        matrix = transpose(matrix);
    } else if (constants.format == BW_LAYOUT_2D) {
        matrix[0] = vec4(look.axes[0].xy, look.axes[1].xy);
        matrix[1] = matrix[3];
    } else if (constants.format == BW_LAYOUT_SPHERE) {
        matrix[0] = vec4(look.position, look.radius);
    }
    return matrix;
}

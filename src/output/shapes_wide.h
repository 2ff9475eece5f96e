// The matrices of eight placed bullets at once. Only for kernels.
#ifndef BW_OUTPUT_SHAPES_WIDE_H
#define BW_OUTPUT_SHAPES_WIDE_H

#include "bullets/arcs_wide.h"
#include "bullets/owner.h"
#include "output/instances.h"

/// Below this length a velocity, or the way to the camera, has no direction.
#define SHORTEST 1e-12f
/// Directions whose sine is below this are parallel.
#define PARALLEL 1e-5f
/// The largest spin, in turns, that wide_sincos_of is given.
#define MOST_SPUN 1e6f

/// Eight instances: the images of three axes, and a position.
typedef struct shape {
    wide3 x, y, z, position;
    wide radius; ///< The longest of those images.
} shape;

/// What turns the bullets of a block, apart from their spin.
typedef enum turning {
    UNTURNED,
    BY_TURNS,
    BY_ROTATION,
    BY_VELOCITY,
    BY_CAMERA,
} turning;

/// What shapes are made from. It is a copy, which no store of an instance can alias.
typedef struct modeller {
    bw_placed placed;
    double moment;
    bw_vec3 axes[3];
    bw_vec3 size, acceleration, camera, observer_velocity;
    float stretch;
    float spin; ///< Turns per second.
    bool has_own_axes, accelerates, faces_camera;
    bool may_be_level; ///< A velocity with no z turns its bullet about Z, and does no more.
    turning turning;
} modeller;

static inline modeller modeller_of(const bw_instance_sink *sink, const bw_type *type,
                                   const bw_placed *placed) {
    const bw_bullet_def *const def = &type->def;
    const bool shows_turns = bw_view_shows_turns(&sink->view, type);
    return (modeller){.placed = *placed,
                      .moment = (double)placed->moment,
                      .axes = {sink->axes[0], sink->axes[1], sink->axes[2]},
                      .size = def->size,
                      .acceleration = def->acceleration,
                      .camera = sink->view.camera,
                      .observer_velocity = sink->view.observer_velocity,
                      .stretch = def->stretch,
                      .spin = shows_turns && bw_look_spins(type) ? type->look.spin / (float)BW_TAU
                                                                 : 0.0f,
                      .has_own_axes = sink->has_own_axes,
                      .accelerates = type->accelerates,
                      .faces_camera = def->facing == BW_FACING_CAMERA,
                      .may_be_level = !sink->has_own_axes && def->facing != BW_FACING_CAMERA &&
                                      def->stretch == 0.0f,
                      .turning = !shows_turns                      ? UNTURNED
                                 : bw_look_needs_velocity(type)    ? BY_VELOCITY
                                 : def->facing == BW_FACING_CAMERA ? BY_CAMERA
                                 : placed->turns != NULL           ? BY_TURNS
                                 : placed->rotation[0] != NULL     ? BY_ROTATION
                                                                   : UNTURNED};
}

BW_INLINE wide3 load(bw_columns columns, uint32_t i) {
    return wide3_load(columns.x + i, columns.y + i, columns.z + i);
}

/// The seconds since the anchors of eight parabolas.
BW_INLINE wide time_at(const modeller *m, uint32_t i) {
    return wide_max(wide_elapsed(m->moment, m->placed.anchor + i, BW_SECONDS_PER_TICK),
                    wide_set(0.0f));
}

/// On a parabola it has the bits that bw_fly gives.
BW_INLINE wide3 position_at(const modeller *m, uint32_t i) {
    if (m->placed.anchor == NULL) {
        return load(m->placed.position, i);
    }
    const wide t = time_at(m, i);
    wide3 mean = load(m->placed.velocity, i);
    if (m->accelerates) {
        mean = wide3_add_scaled(mean, wide3_scale(wide3_set(m->acceleration), wide_set(0.5f)), t);
    }
    return wide3_add_scaled(load(m->placed.position, i), mean, t);
}

/// Likewise on arcs, with those of bw_locate.
BW_INLINE wide3 arc_position_at(const modeller *m, uint32_t i) {
    const bw_placed *const placed = &m->placed;
    const wide length = wide_load(placed->length + i);
    wide seconds = wide_mul(wide_set((float)BW_SECONDS_PER_TICK), length);
    if (placed->paced != NULL) {
        seconds = wide_select(widei_from_byte(bw_lanes_at(placed->paced, i)),
                              wide_mul(seconds, wide_load(placed->pace + i)), seconds);
    }
    const wide_arcs arcs = {load(placed->position, i),
                            load(placed->travel, i),
                            load(placed->velocity, i),
                            load(placed->last_velocity, i),
                            length,
                            seconds};
    const wide u = wide_arcs_share(length, wide_elapsed(m->moment, placed->anchor + i, 1.0));
    return wide_arcs_position(&arcs, u, wide_mul(u, wide_sub(wide_set(1.0f), u)));
}

/// For bullets that are turned `by` something, as a constant.
BW_INLINE wide3 any_position_at(const modeller *m, turning by, uint32_t i) {
    return (by == UNTURNED || by == BY_CAMERA) && m->placed.length != NULL ? arc_position_at(m, i)
                                                                           : position_at(m, i);
}

BW_INLINE wide3 velocity_at(const modeller *m, uint32_t i) {
    const wide3 velocity = load(m->placed.velocity, i);
    return m->placed.anchor != NULL && m->accelerates
               ? wide3_add_scaled(velocity, wide3_set(m->acceleration), time_at(m, i))
               : velocity;
}

BW_INLINE const bw_transform *pose_of(const bw_placed *placed, uint32_t owner) {
    return (const void *)(placed->poses + (size_t)bw_owner_attack(owner) * BW_CACHE_LINE);
}

/// The rotations of the attacks of eight rows, which mostly belong to one attack or two.
BW_INLINE wide_quat rotations_of(const bw_placed *placed, const uint32_t *owners) {
    const widei is_first = widei_equal(widei_load(owners), widei_set(owners[0]));
    const widei is_last = widei_equal(widei_load(owners), widei_set(owners[BW_LANES - 1]));
    if (widei_signs(widei_or(is_first, is_last)) == 0xFFu) {
        const wide_quat first = wide_quat_set(pose_of(placed, owners[0])->rotation);
        const wide_quat last = wide_quat_set(pose_of(placed, owners[BW_LANES - 1])->rotation);
        return (wide_quat){wide3_select(is_first, first.v, last.v),
                           wide_select(is_first, first.w, last.w)};
    }
    wide poses[BW_LANES]; // Each is a position, a rotation and one word more.
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        poses[lane] = wide_load(pose_of(placed, owners[lane]));
    }
    wide_transpose(poses);
    return (wide_quat){{poses[3], poses[4], poses[5]}, poses[6]};
}

/// Half of the turns of eight leaves about their attacks' Z.
BW_INLINE wide_sincos half_turns(const bw_placed *placed, uint32_t i) {
    return wide_sincos_of(wide_mul(wide_load(placed->turns + i), wide_set(0.5f)));
}

BW_INLINE wide_quat flat_rotation(wide_quat q, wide_sincos half) {
    // q * (0, 0, sin, cos)
    return (wide_quat){{wide_add(wide_mul(q.v.x, half.cos), wide_mul(q.v.y, half.sin)),
                        wide_sub(wide_mul(q.v.y, half.cos), wide_mul(q.v.x, half.sin)),
                        wide_add(wide_mul(q.v.z, half.cos), wide_mul(q.w, half.sin))},
                       wide_sub(wide_mul(q.w, half.cos), wide_mul(q.v.z, half.sin))};
}

BW_INLINE wide_quat node_rotation(const bw_placed *placed, uint32_t i) {
    const float *const *const columns = placed->rotation;
    return (wide_quat){wide3_load(columns[0] + i, columns[1] + i, columns[2] + i),
                       wide_load(columns[3] + i)};
}

BW_INLINE void turn(shape *s, wide_quat rotation) {
    const wide_axes axes = wide_axes_of(rotation);
    s->x = axes.x;
    s->y = axes.y;
    s->z = axes.z;
}

BW_INLINE bool is_zero(wide a) {
    return widei_signs(widei_equal(widei_left(wide_to_bits(a), 1), widei_set(0))) == 0xFFu;
}

/// Whether eight rotations are all about Z, as those of a flat game are.
BW_INLINE bool are_level(wide_quat q) {
    return is_zero(wide_from_bits(widei_or(wide_to_bits(q.v.x), wide_to_bits(q.v.y))));
}

/// Eight turns about Z take far less work, since the compiler can see their zeros.
BW_INLINE void turn_level(shape *s, wide_sincos angle, bw_vec3 size) {
    const wide zero = wide_set(0.0f);
    const wide x = wide_set(size.x);
    s->x = (wide3){wide_mul(angle.cos, x), wide_mul(angle.sin, x), zero};
    s->y = (wide3){wide_mul(angle.sin, wide_set(-size.y)), wide_mul(angle.cos, wide_set(size.y)),
                   zero};
    s->z = (wide3){zero, zero, wide_set(size.z)};
}

BW_INLINE wide_sincos angle_of_rotation(wide_quat level) {
    const wide twice = wide_add(level.v.z, level.v.z);
    return (wide_sincos){wide_mul(twice, level.w),
                         wide_sub(wide_set(1.0f), wide_mul(twice, level.v.z))};
}

BW_INLINE wide_sincos angle_of_velocity(wide3 level) {
    const wide one = wide_set(1.0f);
    const wide speed = wide_sqrt(wide_add_scaled(wide_mul(level.x, level.x), level.y, level.y));
    const widei moves = wide_less(wide_set(SHORTEST), speed);
    const wide inverse = wide_div(one, wide_max(speed, wide_set(SHORTEST)));
    return (wide_sincos){wide_select(moves, wide_mul(level.y, inverse), wide_set(0.0f)),
                         wide_select(moves, wide_mul(level.x, inverse), one)};
}

/// The unit vector along cross(a, b), or `spare` where those are parallel.
BW_INLINE wide3 across(wide3 a, wide3 b, wide3 spare) {
    return wide3_unit_or(wide3_cross(a, b), PARALLEL, spare);
}

BW_INLINE wide3 toward_camera(const modeller *m, const shape *s) {
    return wide3_unit_or(wide3_sub(wide3_set(m->camera), s->position), SHORTEST, s->z);
}

/// Turns a shape, which has the pattern's axes, so that its up axis points at the camera.
BW_INLINE void face_camera(shape *s, const modeller *m) {
    const wide3 up = toward_camera(m, s);
    s->x = across(s->z, up, s->x);
    s->y = wide3_cross(up, s->x);
    s->z = up;
}

/// Likewise, so that it lies along a velocity, whose length it returns. The sideways axis comes
/// from the velocity itself, so that its square root need not wait for the other.
BW_INLINE wide face_along(shape *s, const modeller *m, wide3 velocity) {
    const wide3 side = wide3_cross(s->z, velocity);
    const wide speed = wide_sqrt(wide3_dot(velocity, velocity));
    const wide level = wide_sqrt(wide3_dot(side, side));
    const wide shortest = wide_set(SHORTEST);
    const wide least_level = wide_mul(wide_max(speed, shortest), wide_set(PARALLEL));
    const wide one = wide_set(1.0f);
    s->x = wide3_select(wide_less(shortest, speed),
                        wide3_scale(velocity, wide_div(one, wide_max(speed, shortest))), s->x);
    s->y = wide3_select(wide_less(least_level, level),
                        wide3_scale(side, wide_div(one, wide_max(level, least_level))), s->y);
    if (m->faces_camera) {
        s->y = across(toward_camera(m, s), s->x, s->y);
    }
    s->z = wide3_cross(s->x, s->y);
    return speed;
}

/// Turns a shape about its own up axis.
BW_INLINE void spin(shape *s, wide turns) {
    const wide_sincos angle =
        wide_sincos_of(wide_clamp(turns, wide_set(-MOST_SPUN), wide_set(MOST_SPUN)));
    const wide3 x = s->x;
    s->x = wide3_add_scaled(wide3_scale(x, angle.cos), s->y, angle.sin);
    s->y = wide3_sub(wide3_scale(s->y, angle.cos), wide3_scale(x, angle.sin));
}

BW_INLINE wide3 mix_axes(const shape *s, float x, float y, float z) {
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(s->x, wide_set(x)), s->y, wide_set(y)),
                            s->z, wide_set(z));
}

/// Gives a shape whose axes are the images of a pattern's the images of the host's instead.
BW_INLINE void to_host_axes(shape *s, const bw_vec3 axes[3]) {
    const shape own = *s;
    s->x = mix_axes(&own, axes[0].x, axes[1].x, axes[2].x);
    s->y = mix_axes(&own, axes[0].y, axes[1].y, axes[2].y);
    s->z = mix_axes(&own, axes[0].z, axes[1].z, axes[2].z);
}

BW_INLINE void resize(shape *s, wide3 size) {
    s->x = wide3_scale(s->x, size.x);
    s->y = wide3_scale(s->y, size.y);
    s->z = wide3_scale(s->z, size.z);
    s->radius = wide_max(size.x, wide_max(size.y, size.z));
}

/// Whether the eight rows from `i` on only turn about Z, and if so by what angle.
BW_INLINE bool is_level(const modeller *m, turning by, uint32_t i, wide_sincos *angle) {
    if (by == BY_TURNS) {
        const wide_quat attacks = rotations_of(&m->placed, m->placed.owners + i);
        if (are_level(attacks)) {
            *angle = angle_of_rotation(flat_rotation(attacks, half_turns(&m->placed, i)));
            return true;
        }
    } else if (by == BY_VELOCITY && m->may_be_level) {
        const wide3 velocity = velocity_at(m, i);
        if (is_zero(velocity.z)) {
            *angle = angle_of_velocity(velocity);
            return true;
        }
    }
    return false;
}

/// The shapes of the eight rows from `i` on. `by` is the modeller's turning, as a constant.
/// `level` is what is_level has given, or null. `ages` is read only if they spin.
BW_INLINE shape shape_at(const modeller *m, turning by, uint32_t i, const wide_sincos *level,
                         const wide *ages) {
    shape s = {wide3_set(m->axes[0]), wide3_set(m->axes[1]), wide3_set(m->axes[2]),
               any_position_at(m, by, i), wide_set(0.0f)};
    wide3 size = wide3_set(m->size);
    if (m->placed.scale != NULL) {
        size = wide3_scale(size, wide_load(m->placed.scale + i));
    }
    if (level != NULL) {
        turn_level(&s, *level, (bw_vec3){1.0f, 1.0f, 1.0f});
    } else if (by == BY_TURNS) {
        const bw_placed *const placed = &m->placed;
        turn(&s, flat_rotation(rotations_of(placed, placed->owners + i), half_turns(placed, i)));
    } else if (by == BY_ROTATION) {
        turn(&s, node_rotation(&m->placed, i));
    } else if (by == BY_CAMERA) {
        face_camera(&s, m);
    } else if (by == BY_VELOCITY) {
        wide3 velocity = velocity_at(m, i);
        if (m->stretch > 0.0f) {
            velocity = wide3_sub(velocity, wide3_set(m->observer_velocity));
        }
        const wide speed = face_along(&s, m, velocity);
        if (m->stretch > 0.0f) {
            const wide extra = wide_mul(speed, wide_set(0.5f * m->stretch));
            size.x = wide_add(size.x, extra);
            s.position = wide3_sub(s.position, wide3_scale(s.x, extra));
        }
    }
    if (m->spin != 0.0f) {
        spin(&s, wide_mul(*ages, wide_set(m->spin)));
    }
    resize(&s, size);
    if (m->has_own_axes) {
        to_host_axes(&s, m->axes);
    }
    return s;
}

#endif

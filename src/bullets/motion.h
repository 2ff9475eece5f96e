// How free bullets move.
#ifndef BW_BULLETS_MOTION_H
#define BW_BULLETS_MOTION_H

#include "base/env.h"
#include "base/simd.h"
#include "bullets/rows.h"
#include <bulletweave/bullets.h>

#include <string.h>

/// A scratch column has room for a vector that starts at a block's last row.
#define BW_SCRATCH_ROWS (BW_BLOCK_ROWS + BW_LANES)

/// A point or a vector for each row of a block.
typedef struct bw_points {
    _Alignas(32) float x[BW_SCRATCH_ROWS];
    float y[BW_SCRATCH_ROWS];
    float z[BW_SCRATCH_ROWS];
    float turns[BW_SCRATCH_ROWS]; ///< Of the leaves of a flat branch.
} bw_points;

/// Three columns, from a block's first row on.
typedef struct bw_columns {
    const float *x, *y, *z;
} bw_columns;

/// A free bullet at one moment.
typedef struct bw_motion {
    bw_vec3 position, velocity;
} bw_motion;

/// A bullet at rest keeps its heading as a velocity this small, so that motion, children and
/// drawing all find it where they find any other. The host is shown zero.
#define BW_CREEP BW_HEADING_SPEED

/// Below this cosine a goal is dead astern. That is a quarter of a degree, since a bullet that has
/// flown through its goal is off the line by rounding alone.
#define BW_ASTERN (-0.99999)

/// Some rows of a block of free bullets: whole vectors, from `first` up to `end` within it.
typedef struct bw_stretch {
    const bw_rows *rows;
    const bw_type *type;
    uint32_t block, first, end;
} bw_stretch;

/// Writes where some bullets are on their parabolas at the start of `span`, unless `from` is null,
/// and at its end. One that is anchored later waits at its anchor.
BW_KERNEL_DECLARE(void, bw_fly,
                  (const bw_stretch *bullets, bw_span span, bw_points *from, bw_points *to,
                   bw_lookahead *ahead));

/// Writes where some bullets are at a moment, on their parabolas or their arcs, and unless
/// `velocity` is null, how they move by their own time.
BW_KERNEL_DECLARE(void, bw_locate,
                  (const bw_stretch *bullets, bw_ticks moment, bw_points *position,
                   bw_points *velocity));

/// Puts each bullet of `mask` that changed course after `moment` on its way there, from where it
/// began the step.
BW_KERNEL_DECLARE(void, bw_approach,
                  (const bw_stretch *bullets, const uint32_t *mask, bw_span step, bw_ticks moment,
                   bw_points *position));

/// When that way starts.
BW_INLINE bw_ticks bw_approach_start(const bw_rows *rows, uint32_t row, bw_span step) {
    return bw_later(step.start,
                    (rows->records[row].flags & BW_HAS_BECOME) != 0 ? 0 : rows->born[row]);
}

/// Far less than BW_FARTHEST.
#define BW_NEAR 1e9f

/// What bw_lay_arcs finds. The masks are among the one that it is given.
typedef struct bw_laid_arcs {
    uint32_t blank[BW_BLOCK_WORDS];  ///< The arcs that have no length.
    uint32_t ending[BW_BLOCK_WORDS]; ///< Those that may end before the span does.
    float speed;                     ///< The greatest along a chord.
    bool is_near; ///< Every chord ends within BW_NEAR of the origin. It may be false even so.
} bw_laid_arcs;

/// As bw_fly, for the rows of `mask`, which have arcs. It only roughs their paths out: each goes
/// evenly along its arc's chord, and on beyond the end of that.
BW_KERNEL_DECLARE(void, bw_lay_arcs,
                  (const bw_stretch *bullets, const uint32_t *mask, bw_span span, bw_points *from,
                   bw_points *to, bw_laid_arcs *laid));

/// A new speed and heading for some bullets.
typedef struct bw_redirection {
    bw_vec3 forward, up;
    float turn_sin, turn_cos;
    float speed; ///< Negative keeps theirs.
} bw_redirection;

/// Gives `count` velocities, in this order, the directions of those `aims` that are not zero, a
/// turn and a speed.
BW_KERNEL_DECLARE(void, bw_redirect,
                  (const bw_redirection *how, uint32_t count, const bw_points *aims,
                   bw_points *velocities));

/// As bw_motion_at, for a bullet that has an arc.
bw_motion bw_motion_on_arc(bw_simd simd, const bw_rows *rows, uint32_t row, bw_ticks moment);

/// Where a free bullet was at a moment of the step, allowing for a change of course after it.
bw_vec3 bw_position_within(const bw_env *env, const bw_rows *rows, uint32_t row, bw_ticks moment);

/// Gives a free bullet a new course from a moment of the step, to which it has flown on the old.
/// A velocity of less than a creep keeps its heading.
void bw_motion_redirect(const bw_env *env, bw_rows *rows, uint32_t row, bw_motion motion,
                        bw_ticks moment);

/// Gives some of `count` bullets new velocities at the moment of a call, far faster than that does.
/// It passes over stale ids, and stops at any bullet that does more than go straight, or that comes
/// to rest. Returns how many ids it has been through.
size_t bw_motion_redirect_straight(const bw_env *env, bw_rows *rows, const bw_bullet_id *ids,
                                   const bw_vec3 *velocities, size_t count);

/// What a velocity and an acceleration are multiplied by after some time, under drag.
typedef struct bw_decay {
    double velocity; ///< The share of a velocity that is left.
    double distance; ///< The way that a velocity of 1 covers, and the speed that a pull of 1 gives.
    double fall;     ///< The way that a pull of 1 covers.
} bw_decay;

bw_decay bw_decay_over(double drag, double seconds);

/// A bullet after `seconds` of its type's acceleration and drag, with no steering.
bw_motion bw_motion_coast(const bw_type *type, bw_motion motion, double seconds);

BW_INLINE bool bw_is_at_rest(bw_vec3 v) {
    return fabsf(v.x) < 2 * BW_CREEP && fabsf(v.y) < 2 * BW_CREEP && fabsf(v.z) < 2 * BW_CREEP;
}

/// `velocity`, or if that is at rest, a creep along `heading`.
BW_INLINE bw_vec3 bw_keep_heading(bw_vec3 velocity, bw_vec heading) {
    return bw_is_at_rest(velocity)
               ? bw_vec3_from(bw_scale(bw_unit_or(heading, bw_vec_of(0, 0, 0)), (double)BW_CREEP))
               : velocity;
}

/// A velocity as the host is shown it.
BW_INLINE bw_vec3 bw_shown_velocity(bw_vec3 velocity) {
    return bw_is_at_rest(velocity) ? (bw_vec3){0.0f, 0.0f, 0.0f} : velocity;
}

/// Has a bullet move by `travel` in the `length` after its anchor, and end with a velocity.
BW_INLINE void bw_row_set_arc(bw_rows *rows, uint32_t row, bw_vec3 travel, bw_vec3 velocity,
                              bw_ticks length) {
    rows->dx[row] = travel.x;
    rows->dy[row] = travel.y;
    rows->dz[row] = travel.z;
    rows->end_vx[row] = velocity.x;
    rows->end_vy[row] = velocity.y;
    rows->end_vz[row] = velocity.z;
    rows->length[row] = (float)length;
    bw_bit_set(rows->masks[BW_HAS_ARC], row);
}

BW_INLINE void bw_row_set_position(bw_rows *rows, uint32_t row, bw_vec3 position) {
    rows->x[row] = position.x;
    rows->y[row] = position.y;
    rows->z[row] = position.z;
}

/// Notes where a free bullet was as the step began.
BW_INLINE void bw_row_set_previous(bw_rows *rows, uint32_t row, bw_vec3 position) {
    rows->was_x[row] = position.x;
    rows->was_y[row] = position.y;
    rows->was_z[row] = position.z;
    bw_bit_set(rows->masks[BW_HAS_PREVIOUS], row);
}

/// The rate at which a bullet's own time runs on its present arc.
BW_INLINE double bw_row_pace(const bw_rows *rows, uint32_t row) {
    return bw_row_is(rows, row, BW_PACED) ? (double)rows->pace[row] : 1.0;
}

/// A free bullet's age at a moment. Beyond its arc, its time is taken to run on as it does there.
BW_INLINE bw_ticks bw_free_age(const bw_rows *rows, uint32_t row, bw_ticks moment) {
    const bw_ticks anchor = bw_row_is(rows, row, BW_PACED) ? (bw_ticks)rows->anchor[row] : moment;
    const bw_ticks own =
        moment > anchor ? anchor + bw_ticks_scaled(moment - anchor, rows->pace[row]) : moment;
    return bw_later(own - rows->born[row], 0);
}

/// Likewise, the moment at which it reaches an age, which may be before the step or BW_NEVER.
BW_INLINE bw_ticks bw_free_moment(const bw_rows *rows, uint32_t row, bw_ticks age) {
    const bw_ticks own = rows->born[row] + age;
    const bw_ticks anchor = bw_row_is(rows, row, BW_PACED) ? (bw_ticks)rows->anchor[row] : own;
    return own > anchor ? anchor + bw_ticks_unscaled(own - anchor, rows->pace[row]) : own;
}

/// Has a bullet's time run with the world's again, from the age that it has at `moment`.
BW_INLINE void bw_row_end_pace(bw_rows *rows, uint32_t row, bw_ticks moment) {
    if (bw_row_is(rows, row, BW_PACED)) {
        rows->born[row] = moment - bw_free_age(rows, row, moment);
        bw_bit_clear(rows->masks[BW_PACED], row);
    }
}

/// Starts a free bullet's course anew, as one that did not fly here. If that may be no parabola,
/// it starts with an arc of no length, after which the next is planned.
BW_INLINE void bw_motion_anchor(bw_rows *rows, uint32_t row, bw_motion motion, bw_ticks moment) {
    bw_row_end_pace(rows, row, moment);
    bw_row_set_position(rows, row, motion.position);
    rows->vx[row] = motion.velocity.x;
    rows->vy[row] = motion.velocity.y;
    rows->vz[row] = motion.velocity.z;
    rows->anchor[row] = (double)moment;
    bw_bit_clear(rows->masks[BW_HAS_PREVIOUS], row);
    bw_bit_clear(rows->masks[BW_HAS_ARC], row);
    if (bw_list_type(rows, bw_row_list(rows, row))->is_steered || rows->fields->taken.count > 0 ||
        bw_row_is(rows, row, BW_EASING)) {
        bw_row_set_arc(rows, row, (bw_vec3){0.0f, 0.0f, 0.0f}, motion.velocity, 0);
    }
}

/// When a bullet's arc ends; BW_NEVER if it has none.
BW_INLINE bw_ticks bw_row_arc_end(const bw_rows *rows, uint32_t row) {
    return bw_row_is(rows, row, BW_HAS_ARC)
               ? (bw_ticks)rows->anchor[row] + (bw_ticks)rows->length[row]
               : BW_NEVER;
}

BW_INLINE bw_ticks bw_row_anchor(const bw_rows *rows, uint32_t row) {
    return (bw_ticks)rows->anchor[row];
}

BW_INLINE bw_vec3 bw_row_position(const bw_rows *rows, uint32_t row) {
    return (bw_vec3){rows->x[row], rows->y[row], rows->z[row]};
}

/// A free bullet at `moment`, with the same bits as the kernels give.
BW_INLINE bw_motion bw_motion_at(const bw_env *env, const bw_rows *rows, uint32_t row,
                                 bw_ticks moment) {
    if (bw_row_is(rows, row, BW_HAS_ARC)) {
        return bw_motion_on_arc(env->simd, rows, row, moment);
    }
    const bw_type *const type = bw_list_type(rows, bw_row_list(rows, row));
    const float elapsed = (float)(((double)moment - rows->anchor[row]) * BW_SECONDS_PER_TICK);
    const float t = elapsed > 0.0f ? elapsed : 0.0f;
    const bw_vec3 p = bw_row_position(rows, row);
    const bw_vec3 v = {rows->vx[row], rows->vy[row], rows->vz[row]};
    if (!type->accelerates) {
        return (bw_motion){{p.x + v.x * t, p.y + v.y * t, p.z + v.z * t}, v};
    }
    const bw_vec3 a = type->def.acceleration;
    const bw_vec3 mean = {v.x + a.x * 0.5f * t, v.y + a.y * 0.5f * t, v.z + a.z * 0.5f * t};
    return (bw_motion){{p.x + mean.x * t, p.y + mean.y * t, p.z + mean.z * t},
                       {v.x + a.x * t, v.y + a.y * t, v.z + a.z * t}};
}

BW_INLINE bw_columns bw_points_columns(const bw_points *points) {
    return (bw_columns){points->x, points->y, points->z};
}

BW_INLINE bw_columns bw_block_positions(const bw_rows *rows, uint32_t block) {
    const uint32_t first = block * BW_GRANULE;
    return (bw_columns){rows->x + first, rows->y + first, rows->z + first};
}

BW_INLINE bw_vec3 bw_columns_get(bw_columns columns, uint32_t i) {
    return (bw_vec3){columns.x[i], columns.y[i], columns.z[i]};
}

BW_INLINE bw_vec3 bw_points_get(const bw_points *points, uint32_t i) {
    return bw_columns_get(bw_points_columns(points), i);
}

/// Zeroes rows. Kernels compute on the lanes of dead rows too, where what the stack has left could
/// be slow denormals.
static inline void bw_points_clear(bw_points *points, uint32_t first, uint32_t end) {
    float *const columns[] = {points->x, points->y, points->z, points->turns};
    for (size_t i = 0; i < BW_COUNT_OF(columns); i++) {
        memset(columns[i] + first, 0, (end - first) * sizeof(float));
    }
}

BW_INLINE void bw_points_put(bw_points *points, uint32_t i, bw_vec3 point) {
    points->x[i] = point.x;
    points->y[i] = point.y;
    points->z[i] = point.z;
}

/// Whether any row of a block is in a mask.
BW_INLINE bool bw_block_has(const bw_rows *rows, uint32_t block, bw_mask mask) {
    uint32_t any = 0;
    for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
        any |= rows->masks[mask][block + word];
    }
    return any != 0;
}

/// The byte of a block's mask that covers the vector at row `i`.
BW_INLINE uint32_t bw_lanes_at(const uint32_t *mask, uint32_t i) {
    return mask[i / 32] >> (i % 32) & 0xFFu;
}

#endif

// Eases agents and writes their matrices, eight at a time and with no branch for any one agent.
#include "crowd/columns.h"

#include "base/wide/wide.h"

/// Decaying components snap to zero below this, before their squares can turn denormal.
#define NEGLIGIBLE 1e-12f
/// A heading within this angle of dead astern turns left.
#define ASTERN 1e-3f
#define LN_2 0.693147181f
#define MANTISSA_BITS 23

BW_INLINE wide3 load_column(bw_column3 column, uint32_t row) {
    return wide3_load(column.x + row, column.y + row, column.z + row);
}

BW_INLINE wide flushed(wide a) {
    return wide_from_bits(widei_and(wide_less(wide_set(NEGLIGIBLE), wide_abs(a)), wide_to_bits(a)));
}

BW_INLINE void store_flushed(bw_column3 column, uint32_t row, wide3 v) {
    wide3_store(column.x + row, column.y + row, column.z + row,
                (wide3){flushed(v.x), flushed(v.y), flushed(v.z)});
}

/// The natural logarithm of x >= 1, to 1e-7.
BW_INLINE wide logarithm(wide x) {
    // x = m * 2^n with m from sqrt(1/2) to sqrt(2), and ln m = 2 atanh((m - 1) / (m + 1)).
    const uint32_t root_half = 0x3F3504F3u;
    const widei shifted = widei_add(wide_to_bits(x), widei_set(0u - root_half));
    const wide n = wide_from_int(widei_right(shifted, MANTISSA_BITS));
    const widei fraction = widei_and(shifted, widei_set((1u << MANTISSA_BITS) - 1));
    const wide m = wide_from_bits(widei_add(fraction, widei_set(root_half)));
    const wide s = wide_div(wide_sub(m, wide_set(1.0f)), wide_add(m, wide_set(1.0f)));
    const wide square = wide_mul(s, s);
    wide series = wide_add_scaled(wide_set(2.0f / 5), square, wide_set(2.0f / 7));
    series = wide_add_scaled(wide_set(2.0f / 3), square, series);
    series = wide_add_scaled(wide_set(2.0f), square, series);
    return wide_add_scaled(wide_mul(s, series), n, wide_set(LN_2));
}

/// e^x for x <= 0, to 2e-7; it stops at e^-20.
BW_INLINE wide exponential(wide x) {
    // x = r + n ln 2, with r within ln 2 / 2 of zero.
    x = wide_max(x, wide_set(-20.0f));
    const wide rounded = wide_add_scaled(wide_set(WIDE_ROUNDER), x, wide_set(1.0f / LN_2));
    const wide r = wide_add_scaled(x, wide_sub(rounded, wide_set(WIDE_ROUNDER)), wide_set(-LN_2));
    const wide square = wide_mul(r, r);
    wide high = wide_add_scaled(wide_set(1.0f / 24), r, wide_set(1.0f / 120));
    high = wide_add_scaled(high, square, wide_set(1.0f / 720));
    high = wide_add_scaled(wide_add_scaled(wide_set(0.5f), r, wide_set(1.0f / 6)), square, high);
    const wide series = wide_add(wide_set(1.0f), wide_add_scaled(r, square, high));
    const widei power = widei_left(wide_to_bits(rounded), MANTISSA_BITS);
    return wide_from_bits(widei_add(wide_to_bits(series), power));
}

/// up x direction, not normalised; straight up or down, where that vanishes, the crowd's left.
BW_INLINE wide3 left_of(const bw_crowd_axes *axes, wide3 direction) {
    const wide3 left = wide3_cross(wide3_set(axes->up), direction);
    const widei upright = wide_less(wide3_dot(left, left), wide_set(1e-8f));
    return wide3_select(upright, wide3_set(axes->left), left);
}

/// Turns `heading` toward `direction` so that the tangent of a quarter of the angle between them
/// is multiplied by `factor`.
BW_INLINE wide3 turned(const bw_crowd_axes *axes, wide3 heading, wide3 direction, wide factor) {
    // With b = |heading + direction|, the angle a has tan(a / 4) = sqrt(4 - b^2) / (2 + b).
    const wide3 plain_sum = wide3_add(heading, direction);
    const widei astern = wide_less(wide3_dot(plain_sum, plain_sum), wide_set(ASTERN * ASTERN));
    const wide3 sum =
        wide3_select(astern, wide3_scale(left_of(axes, direction), wide_set(-ASTERN)), plain_sum);
    const wide b_square = wide3_dot(sum, sum);
    const wide b = wide_sqrt(b_square);
    const wide run = wide_add(wide_set(2.0f), b);
    const wide run_square = wide_mul(run, run);
    const wide rise_square = wide_mul(wide_mul(factor, factor), wide_sub(wide_set(4.0f), b_square));

    // The double-angle formulas, twice, give the new cosine and the ratio of new sine to old.
    const wide inverse = wide_div(wide_set(1.0f), wide_mul(wide_add(run_square, rise_square), b));
    const wide half_cosine = wide_mul(wide_mul(wide_sub(run_square, rise_square), b), inverse);
    const wide cosine =
        wide_add_scaled(wide_set(-1.0f), wide_add(half_cosine, half_cosine), half_cosine);
    const wide ratio =
        wide_mul(wide_mul(wide_mul(wide_set(8.0f), factor), run), wide_mul(half_cosine, inverse));
    const wide3 across = wide3_add_scaled(sum, direction, wide_negate(wide3_dot(sum, direction)));
    const wide3 result = wide3_add_scaled(wide3_scale(direction, cosine), across, ratio);

    // One Newton step keeps it at unit length.
    return wide3_scale(result,
                       wide_add_scaled(wide_set(1.5f), wide3_dot(result, result), wide_set(-0.5f)));
}

/// The rows that go through each stage together, so that the stages' long chains overlap.
#define BATCH 16u

/// Where a vector of agents travels, and for how much of the update it turns that way.
typedef struct course {
    wide3 direction;
    wide distance; ///< In hold distances, and at least 1.
    wide factor;
} course;

BW_INLINE wide3 levelled(wide3 v, wide3 level) {
    return wide3_sub(v, wide3_scale(level, wide3_dot(v, level)));
}

BW_INLINE void move(const bw_agent_columns *columns, const bw_easing *easing, uint32_t row,
                    course *next) {
    wide3 position = load_column(columns->position, row);
    const wide snap = wide_set(easing->snap_distance * easing->snap_distance);
    const widei jumps = wide_less(snap, wide3_dot(position, position));
    position = wide3_scale(position, wide_select(jumps, wide_set(0.0f), wide_set(1.0f)));
    widei_store(columns->jumped + row, widei_or(widei_load(columns->jumped + row), jumps));
    store_flushed(columns->position, row, wide3_scale(position, wide_set(easing->decay)));

    const wide3 level = wide3_set(easing->level);
    wide3 travel = wide3_sub(wide3_scale(level, wide3_dot(position, level)), position);
    if (easing->is_oblique) {
        travel = levelled(travel, level);
    }
    const wide hold = wide_set(easing->hold_distance);
    const wide distance = wide_max(wide_sqrt(wide3_dot(travel, travel)), hold);
    next->direction = wide3_scale(travel, wide_div(wide_set(1.0f), distance));
    next->distance = wide_div(distance, hold);
}

// An agent turns until the moment at which it comes within the hold distance. Few do that in any
// one update, so a vector that has none is spared the logarithm. `whole` is the factor of the
// others.
BW_INLINE void time_turn(const bw_easing *easing, wide whole, course *next) {
    const wide one = wide_set(1.0f);
    const widei turns = wide_less(one, next->distance);
    const widei arrives =
        widei_and(turns, wide_less(wide_mul(next->distance, wide_set(easing->decay)), one));
    next->factor = wide_select(turns, whole, one);
    if (widei_signs(arrives) != 0) {
        const wide until_held = wide_mul(logarithm(next->distance), wide_set(easing->move_time));
        const wide seconds = wide_min(until_held, wide_set(easing->dt));
        const wide part = exponential(wide_mul(seconds, wide_set(-easing->turn_rate)));
        next->factor = wide_select(arrives, part, next->factor);
    }
}

BW_INLINE void turn(const bw_agent_columns *columns, const bw_easing *easing, uint32_t row,
                    const course *next) {
    const wide3 heading = load_column(columns->heading, row);
    wide3 eased = turned(&easing->axes, heading, next->direction, next->factor);
    if (easing->is_oblique) {
        eased = levelled(eased, wide3_set(easing->level));
    }
    const widei turns = wide_less(next->factor, wide_set(1.0f));
    store_flushed(columns->heading, row, wide3_select(turns, eased, heading));
}

void BW_KERNEL(bw_agents_ease)(const bw_agent_columns *columns, const bw_easing *easing,
                               uint32_t first, uint32_t end) {
    // Copies, which the stores cannot alias.
    const bw_agent_columns own_columns = *columns;
    const bw_easing own_easing = *easing;
    const wide whole = exponential(wide_set(easing->dt * -easing->turn_rate));
    course courses[BATCH];
    for (uint32_t row = first; row < end; row += BATCH * BW_LANES) {
        const uint32_t count = bw_min_u32((end - row + BW_LANES - 1) / BW_LANES, BATCH);
        for (uint32_t i = 0; i < count; i++) {
            move(&own_columns, &own_easing, row + i * BW_LANES, &courses[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            time_turn(&own_easing, whole, &courses[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            turn(&own_columns, &own_easing, row + i * BW_LANES, &courses[i]);
        }
    }
}

/// The image of a model's axis whose parts along the crowd's axes are `forward`, `left` and `up`.
BW_INLINE wide3 image_of(const wide3 frame[3], float forward, float left, float up) {
    const wide3 sum =
        wide3_add_scaled(wide3_scale(frame[0], wide_set(forward)), frame[1], wide_set(left));
    return wide3_add_scaled(sum, frame[2], wide_set(up));
}

void BW_KERNEL(bw_agents_write)(const bw_agent_columns *columns, const bw_crowd_axes *axes,
                                float *matrices, uint32_t first, uint32_t end) {
    const wide zero = wide_set(0.0f);
    for (uint32_t row = first; row < end; row += BW_LANES) {
        const wide scale = wide_load(columns->scale + row);
        const wide3 heading = load_column(columns->heading, row);
        const wide3 left = wide3_unit_or(left_of(axes, heading), 1e-6f, wide3_set(axes->left));
        const wide3 frame[3] = {wide3_scale(heading, scale), wide3_scale(left, scale),
                                wide3_scale(wide3_cross(heading, left), scale)};
        const wide3 x = image_of(frame, axes->forward.x, axes->left.x, axes->up.x);
        const wide3 y = image_of(frame, axes->forward.y, axes->left.y, axes->up.y);
        const wide3 z = image_of(frame, axes->forward.z, axes->left.z, axes->up.z);
        const wide3 p =
            wide3_add(load_column(columns->goal, row), load_column(columns->position, row));

        wide front[BW_LANES] = {x.x, x.y, x.z, zero, y.x, y.y, y.z, zero};
        wide back[BW_LANES] = {z.x, z.y, z.z, zero, p.x, p.y, p.z, wide_set(1.0f)};
        wide_transpose(front);
        wide_transpose(back);
        for (uint32_t i = 0; i < bw_min_u32(end - row, BW_LANES); i++) {
            float *const matrix = matrices + (size_t)(row + i) * 2 * BW_LANES;
            wide_store(matrix, front[i]);
            wide_store(matrix + BW_LANES, back[i]);
        }
    }
}

// Screens eight chords at a time against the one target that they are all near: a ring that they
// stay in, a shape that they pierce, a friend or a compound's bounds. Each piece counts as its
// sphere.
#include "base/wide/wide.h"
#include "step/screen.h"

#define MOST_PIECES 8u
/// The share of a coordinate by which these floats may be off, with room to spare.
#define ROUNDING 4e-6f

/// A sphere that moves evenly through the slice.
typedef struct ball {
    bw_vec3 from, to;
    float radius;
} ball;

/// The squares of chords' least and greatest distances from a ball's centre.
typedef struct distances {
    wide least, most;
} distances;

static ball ball_of(const bw_block_pass *pass, uint32_t piece) {

    return (ball){bw_vec3_from(bw_piece_pose(pass->in.targets, piece, pass->fractions[0]).position),
                  bw_vec3_from(bw_piece_pose(pass->in.targets, piece, pass->fractions[1]).position),
                  pass->in.targets->pieces[piece].reach};
}

/// Writes the balls of a target's pieces, its own first, and returns how many; or 0 if they are too
/// many, or would not move evenly.
static uint32_t find_balls(const bw_block_pass *pass, uint32_t target, ball *balls) {
    const bw_piece *const pieces = pass->in.targets->pieces;
    uint32_t count = 0;
    for (uint32_t i = target; i != BW_NONE; i = pieces[i].next) {
        if (count == MOST_PIECES || pieces[i].turn > 0.0f || !bw_piece_is_unscaled(&pieces[i]) ||
            !(pieces[i].reach < BW_FARTHEST)) {
            return 0;
        }
        balls[count++] = ball_of(pass, i);
    }
    return count;
}

BW_INLINE distances distances_from(const ball *b, wide3 from, wide3 to) {
    const wide3 first = wide3_sub(from, wide3_set(b->from));
    const wide3 last = wide3_sub(to, wide3_set(b->to));
    const wide3 back = wide3_sub(first, last);
    const wide along =
        wide_div(wide3_dot(first, back), wide_add(wide3_dot(back, back), wide_set(1e-30f)));
    const wide3 nearest =
        wide3_sub(first, wide3_scale(back, wide_clamp(along, wide_set(0.0f), wide_set(1.0f))));
    return (distances){wide3_dot(nearest, nearest),
                       wide_max(wide3_dot(first, first), wide3_dot(last, last))};
}

BW_INLINE uint32_t are_beyond(distances d, float radius, wide slack) {
    const wide reach = wide_add(wide_set(radius * (1.0f + ROUNDING)), slack);
    return widei_signs(wide_less(wide_mul(reach, reach), d.least));
}

BW_INLINE uint32_t are_within(distances d, float radius, wide slack) {
    const wide reach =
        wide_max(wide_sub(wide_set(radius * (1.0f - ROUNDING)), slack), wide_set(0.0f));
    return widei_signs(wide_less(d.most, wide_mul(reach, reach)));
}

BW_INLINE wide sum_of_sizes(wide3 v) {
    return wide_add(wide_add(wide_abs(v.x), wide_abs(v.y)), wide_abs(v.z));
}

void BW_KERNEL(bw_screen_about)(const bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                                const uint32_t *mask, uint32_t *clear, uint32_t *within) {
    const bw_target *const item = &pass->in.targets->items[target];
    ball balls[MOST_PIECES];
    const uint32_t count = find_balls(pass, target, balls);
    if (count == 0) {
        return;
    }
    const uint32_t first = pass->in.targets->pieces[target].solid.form == BW_FORM_EMPTY ? 1 : 0;
    const float radius = pass->type->def.radius;
    const bool is_solid_ball =
        item->is_ball && pass->in.targets->pieces[target].solid.form == BW_FORM_ROUND;
    const float path = 4.0f + (float)bw_largest(bw_vec_from(balls[0].from)) +
                       (float)bw_largest(bw_vec_from(balls[0].to));
    for (uint32_t i = 0; i < chords->count; i += BW_LANES) {
        if (bw_lanes_at(mask, i) == 0) {
            continue;
        }
        const wide3 from = wide3_load(chords->from.x + i, chords->from.y + i, chords->from.z + i);
        const wide3 to = wide3_load(chords->to.x + i, chords->to.y + i, chords->to.z + i);
        const wide slack =
            wide_add_scaled(wide_set(pass->sag + ROUNDING * path),
                            wide_add(sum_of_sizes(from), sum_of_sizes(to)), wide_set(ROUNDING));
        const distances own = distances_from(&balls[0], from, to);
        uint32_t calm = bw_lanes_at(mask, i);
        if (item->graze_radius > 0.0f) {
            calm &=
                are_beyond(own, item->graze_radius + pass->radius, slack) |
                (item->grazes_on_entry ? 0 : are_within(own, item->graze_radius + radius, slack));
        }
        within[i / 32] |=
            (is_solid_ball ? calm & are_within(own, balls[0].radius + radius, slack) : 0) << i % 32;
        for (uint32_t k = first; k < count && calm != 0; k++) {
            calm &= are_beyond(k == 0 ? own : distances_from(&balls[k], from, to),
                               balls[k].radius + pass->radius, slack);
        }
        clear[i / 32] |= calm << i % 32;
    }
}

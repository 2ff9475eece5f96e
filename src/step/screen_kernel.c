// Screens eight chords at a time, each against its own target or all against one: a ring that they
// stay in, a shape that they pierce, a friend or a compound's bounds. Each piece counts as its
// sphere.
#include "base/wide/wide.h"
#include "step/screen_targets.h"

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

BW_INLINE distances distances_of(wide3 first, wide3 last) {
    const wide3 back = wide3_sub(first, last);
    const wide along =
        wide_div(wide3_dot(first, back), wide_add(wide3_dot(back, back), wide_set(1e-30f)));
    const wide3 nearest =
        wide3_sub(first, wide3_scale(back, wide_clamp(along, wide_set(0.0f), wide_set(1.0f))));
    return (distances){wide3_dot(nearest, nearest),
                       wide_max(wide3_dot(first, first), wide3_dot(last, last))};
}

BW_INLINE distances distances_from(const ball *b, wide3 from, wide3 to) {
    return distances_of(wide3_sub(from, wide3_set(b->from)), wide3_sub(to, wide3_set(b->to)));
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

/// Fetches the records of a vector that lies some rows on.
BW_INLINE void fetch_records(const bw_record *records, size_t rows) {
    for (size_t line = 0; line < BW_LANES * sizeof *records; line += BW_CACHE_LINE) {
        bw_prefetch_after(records, rows * sizeof *records + line);
    }
}

/// Adds to `spared` the rows of `mask` that are in a team, and pass through its targets.
static void find_friends(const bw_block_pass *pass, uint32_t team, const uint32_t *mask,
                         uint32_t *spared) {
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    // The team and the flags are in the last word of a record, as these are in theirs.
    const bw_record wanted[] = {{.team = UINT16_MAX, .flags = BW_MEETS_SHOOTER},
                                {.team = (uint16_t)team}};
    uint32_t words[2];
    for (size_t i = 0; i < 2; i++) {
        memcpy(&words[i], &wanted[i].team, sizeof words[i]);
    }
    _Static_assert(offsetof(bw_record, team) + sizeof(uint32_t) == sizeof(bw_record), "see above");
    for (uint32_t i = 0; i < pass->count; i += BW_LANES) {
        if (bw_lanes_at(mask, i) != 0) {
            fetch_records(records + i, BW_BLOCK_ROWS);
            const widei own = wide_to_bits(wide_gather(
                &records[i].team, widei_mul(widei_lanes(), widei_set(sizeof(bw_record) / 4))));
            const widei same =
                widei_equal(widei_and(own, widei_set(words[0])), widei_set(words[1]));
            spared[i / 32] |= (widei_signs(same) & bw_lanes_at(mask, i)) << i % 32;
        }
    }
}

void BW_KERNEL(bw_screen_about)(const bw_block_pass *pass, const bw_chords *chords, uint32_t target,
                                const uint32_t *mask, uint32_t *clear, uint32_t *within) {
    const bw_target *const item = &pass->in.targets->items[target];
    ball balls[MOST_PIECES];
    if (item->team != 0) {
        find_friends(pass, item->team, mask, clear);
    }
    const uint32_t count = find_balls(pass, target, balls);
    if (count == 0) {
        return;
    }
    const uint32_t first = pass->in.targets->pieces[target].solid.form == BW_FORM_EMPTY ? 1 : 0;
    const float radius = pass->type->def.radius;
    const bw_record *const records = pass->bullets->rows.records + (size_t)pass->block * BW_GRANULE;
    const bool is_solid_ball =
        item->is_ball && pass->in.targets->pieces[target].solid.form == BW_FORM_ROUND;
    const float path = 4.0f + (float)bw_largest(bw_vec_from(balls[0].from)) +
                       (float)bw_largest(bw_vec_from(balls[0].to));
    for (uint32_t i = 0; i < chords->count; i += BW_LANES) {
        if ((bw_lanes_at(mask, i) & ~bw_lanes_at(clear, i)) == 0) {
            continue;
        }
        const wide3 from = wide3_load(chords->from.x + i, chords->from.y + i, chords->from.z + i);
        const wide3 to = wide3_load(chords->to.x + i, chords->to.y + i, chords->to.z + i);
        const wide slack = wide_add_scaled(
            wide_set(pass->sag + ROUNDING * path),
            wide_add(wide3_sum_of_sizes(from), wide3_sum_of_sizes(to)), wide_set(ROUNDING));
        const distances own = distances_from(&balls[0], from, to);
        uint32_t calm = bw_lanes_at(mask, i);
        if (bw_lanes_at(pass->passing, i) != 0) {
            fetch_records(records + i, 0); // The caller needs their ids next.
        }
        if (item->graze_radius > 0.0f) {
            calm &=
                are_beyond(own, item->graze_radius + pass->radius, slack) |
                (item->grazes_on_entry ? 0 : are_within(own, item->graze_radius + radius, slack));
        }
        const uint32_t inside =
            is_solid_ball ? calm & are_within(own, balls[0].radius + radius, slack) : 0;
        within[i / 32] |= inside << i % 32;
        calm &= ~inside;
        for (uint32_t k = first; k < count && calm != 0; k++) {
            calm &= are_beyond(k == 0 ? own : distances_from(&balls[k], from, to),
                               balls[k].radius + pass->radius, slack);
        }
        clear[i / 32] |= calm << i % 32;
    }
}

uint32_t BW_KERNEL(bw_screen_group)(const bw_nearby *nearby, uint32_t place, uint32_t first,
                                    uint32_t *left, uint32_t *group) {
    uint32_t count = 0;
    for (uint32_t word = first / 32; word < BW_BLOCK_WORDS; word++) {
        uint32_t same = 0;
        for (uint32_t lane = 0; lane < 32 && left[word] != 0; lane += BW_LANES) {
            same |= widei_signs(
                        widei_equal(widei_load(nearby->only + word * 32 + lane), widei_set(place)))
                    << lane;
        }
        group[word] = same & left[word];
        left[word] &= ~same;
        count += bw_count_bits(group[word]);
    }
    return count;
}

/// The chords of some meetings, and the spheres of their targets through the step.
typedef struct meeting_columns {
    float ends[4][3][BW_MOST_MEETINGS];
    float radius[BW_MOST_MEETINGS];
} meeting_columns;

BW_INLINE void put_end(meeting_columns *to, size_t end, uint32_t k, bw_vec3 point) {
    to->ends[end][0][k] = point.x;
    to->ends[end][1][k] = point.y;
    to->ends[end][2][k] = point.z;
}

BW_INLINE wide3 load_ends(const meeting_columns *from, size_t end, uint32_t k) {
    return wide3_load(from->ends[end][0] + k, from->ends[end][1] + k, from->ends[end][2] + k);
}

/// Fills whole vectors, for at least one meeting.
static void look_up(const bw_block_pass *pass, const bw_chords *chords, const bw_meetings *meetings,
                    meeting_columns *restrict out) {
    const bw_targets *const targets = pass->in.targets;
    for (uint32_t k = 0; k < (meetings->count + BW_LANES - 1) / BW_LANES * BW_LANES; k++) {
        const uint32_t own = bw_min_u32(k, meetings->count - 1);
        const uint32_t row = meetings->rows[own];
        const uint32_t target = targets->order[meetings->places[own]].index;
        const bw_piece *const piece = &targets->pieces[target];
        const float ring = targets->graze_count > 0 ? targets->items[target].graze_radius : 0.0f;
        put_end(out, 0, k, bw_columns_get(chords->from, row));
        put_end(out, 1, k, bw_columns_get(chords->to, row));
        put_end(out, 2, k, piece->from.position);
        put_end(out, 3, k, piece->to.position);
        out->radius[k] = piece->next != BW_NONE || bw_bit(pass->unusual, row) ? HUGE_VALF
                         : ring > piece->reach                                ? ring
                                                                              : piece->reach;
    }
}

void BW_KERNEL(bw_screen_meetings)(const bw_block_pass *pass, const bw_chords *chords,
                                   bw_meetings *meetings) {
    const uint32_t count = meetings->count;
    uint32_t misses[BW_MOST_MEETINGS / 32] = {0};
    meeting_columns columns;
    look_up(pass, chords, meetings, &columns);
    for (uint32_t k = 0; k < count; k += BW_LANES) {
        const wide3 from = load_ends(&columns, 0, k);
        const wide3 to = load_ends(&columns, 1, k);
        const wide3 start = load_ends(&columns, 2, k);
        const wide3 move = wide3_sub(load_ends(&columns, 3, k), start);
        const distances d = distances_of(
            wide3_sub(from, wide3_add_scaled(start, move, wide_set((float)pass->fractions[0]))),
            wide3_sub(to, wide3_add_scaled(start, move, wide_set((float)pass->fractions[1]))));
        const wide size = wide_add(wide_add(wide3_sum_of_sizes(from), wide3_sum_of_sizes(to)),
                                   wide_add(wide3_sum_of_sizes(start), wide3_sum_of_sizes(move)));
        const wide radius = wide_load(columns.radius + k);
        const wide slack = wide_add_scaled(wide_add(radius, wide_set(pass->sag + 4.0f * ROUNDING)),
                                           wide_add(size, radius), wide_set(ROUNDING));
        misses[k / 32] |= are_beyond(d, pass->radius, slack) << k % 32;
    }
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        meetings->rows[kept] = meetings->rows[k];
        meetings->places[kept] = meetings->places[k];
        kept += bw_bit(misses, k) ? 0 : 1;
    }
    meetings->count = kept;
}

// Takes a block of free bullets through the motion pass.
#include "attacks/block.h"
#include "attacks/homing.h"
#include "step/course.h"
#include "step/screen.h"
#include "step/timers.h"

static bw_ticks born_at(const bw_block_pass *pass, uint32_t i) {
    return pass->bullets->rows.records[pass->block * BW_GRANULE + i].born;
}

/// The moment at which a row's lifetime ends, or at which it starts the slice if that is later.
static bw_ticks expiry_of(const bw_block_pass *pass, uint32_t i) {
    const bw_ticks anchor = bw_row_anchor(&pass->bullets->rows, pass->block * BW_GRANULE + i);
    return bw_later(born_at(pass, i) + pass->type->lifetime,
                    bw_later(anchor, pass->bullets->env->slice.start));
}

/// Finds the bullets whose lifetime ends in the slice, and when the next one was born.
static void find_expiring(bw_block_pass *pass) {
    bw_rows *const rows = &pass->bullets->rows;
    const uint32_t *const live = rows->masks[BW_LIVE] + pass->block;
    const bw_ticks latest = pass->bullets->env->slice.end - pass->type->lifetime;
    if (rows->blocks[pass->block].eldest > latest) {
        return;
    }
    bw_ticks eldest = BW_NEVER;
    for (uint32_t i = bw_pass_next(pass, live, 0); i < pass->count;
         i = bw_pass_next(pass, live, i + 1)) {
        if (born_at(pass, i) > latest || !bw_bit(pass->covered, i)) {
            eldest = bw_earlier(eldest, born_at(pass, i));
        } else {
            bw_bit_set(pass->expiring, i);
            bw_bit_set(pass->unusual, i);
        }
    }
    rows->blocks[pass->block].eldest = eldest;
}

static void find_due(bw_block_pass *pass) {
    const bw_span slice = pass->bullets->env->slice;
    for (uint32_t i = bw_pass_next(pass, pass->covered, 0); i < pass->count;
         i = bw_pass_next(pass, pass->covered, i + 1)) {
        const bw_span ages = {bw_later(slice.start - born_at(pass, i), 0),
                              slice.end - born_at(pass, i)};
        if (bw_timers_are_due(pass->type, ages)) {
            bw_bit_set(pass->touching, i);
        }
    }
}

static void widen_for_scales(bw_block_pass *pass) {
    for (uint32_t i = bw_pass_next(pass, pass->swept, 0); i < pass->count;
         i = bw_pass_next(pass, pass->swept, i + 1)) {
        const float scale =
            bw_row_get_cold(&pass->bullets->rows, pass->block * BW_GRANULE + i)->scale;
        if (scale != 1.0f) {
            pass->radius = fmaxf(pass->radius, pass->type->reach * scale);
            bw_bit_set(pass->unusual, i);
            bw_bit_put(pass->bent, i, pass->type->accelerates);
        }
    }
}

static void move_on_parabolas(bw_block_pass *pass) {
    const bw_env *const env = pass->bullets->env;
    const bw_rows *const rows = &pass->bullets->rows;
    const bool is_screened = pass->is_tested || env->def.has_bounds;
    if (is_screened) {
        const bw_stretch stretch = bw_block_stretch(rows, pass->block, pass->covered);
        BW_KERNEL_FOR(env->simd, bw_fly)
        (&stretch, env->slice, &pass->from, &pass->to, &pass->ahead);
    }
    for (uint32_t i = bw_pass_next(pass, pass->expiring, 0); i < pass->count;
         i = bw_pass_next(pass, pass->expiring, i + 1)) {
        bw_points_put(
            &pass->to, i,
            bw_motion_at(env, rows, pass->block * BW_GRANULE + i, expiry_of(pass, i)).position);
    }
    if (pass->type->accelerates) {
        const bw_bend bend = {bw_length(bw_vec_from(pass->type->def.acceleration)), HUGE_VAL, 1.0,
                              0.0};
        const double seconds = bw_span_seconds(env->slice);
        pass->sag = (float)bw_bend_sag(&bend, seconds);
        if (bw_segment_count(pass->type, &bend, seconds) > 1) {
            memcpy(pass->bent, pass->swept, sizeof pass->bent);
        }
    }
    const bw_columns from = bw_points_columns(&pass->from);
    if (is_screened) {
        bw_screen(pass, from, pass->swept, false);
    }
    bw_screen_watched(pass);
    bw_ticks exits[BW_BLOCK_ROWS];
    bw_screen_exits(pass, from, exits);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        for (uint32_t bits = pass->expiring[word] | pass->leaving[word]; bits != 0;
             bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_pass_doom(pass, i, bw_bit(pass->leaving, i) ? exits[i] : expiry_of(pass, i));
        }
    }
}

#define ARC_FLOATS 13

/// A block's arcs as they were at the start of the slice.
typedef struct saved_arcs {
    float floats[ARC_FLOATS][BW_BLOCK_ROWS];
    double anchor[BW_BLOCK_ROWS];
} saved_arcs;

static float *arc_column(const bw_arcs *arcs, size_t column) {
    float *const *const vectors[] = {arcs->position, arcs->velocity, arcs->travel,
                                     arcs->end_velocity};
    return column < ARC_FLOATS - 1 ? vectors[column / 3][column % 3] : arcs->length;
}

static void save_arcs(const bw_arcs *arcs, uint32_t count, saved_arcs *saved) {
    for (size_t column = 0; column < ARC_FLOATS; column++) {
        memcpy(&saved->floats[column][0], arc_column(arcs, column), count * sizeof(float));
    }
    memcpy(saved->anchor, arcs->anchor, count * sizeof(double));
}

static void restore_arc(const saved_arcs *saved, uint32_t i, bw_arcs *arcs) {
    for (size_t column = 0; column < ARC_FLOATS; column++) {
        arc_column(arcs, column)[i] = saved->floats[column][i];
    }
    arcs->anchor[i] = saved->anchor[i];
}

/// Notes where the bullets that are new to the step start it, for interpolation.
static void note_previous(bw_block_pass *pass) {
    const bw_env *const env = pass->bullets->env;
    bw_rows *const rows = &pass->bullets->rows;
    const size_t first = (size_t)pass->block * BW_GRANULE;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        const uint32_t is_new =
            env->slice.start == env->step.start ? ~0u : rows->masks[BW_FRESH][pass->block + word];
        uint32_t bits = pass->swept[word] & is_new;
        rows->masks[BW_HAS_PREVIOUS][pass->block + word] |= bits;
        for (; bits != 0 && bits != ~0u; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_row_set_previous(rows, (uint32_t)first + i, bw_points_get(&pass->from, i));
        }
        if (bits != 0) {
            const size_t i = (size_t)word * 32;
            memcpy(rows->was_x + first + i, pass->from.x + i, 32 * sizeof(float));
            memcpy(rows->was_y + first + i, pass->from.y + i, 32 * sizeof(float));
            memcpy(rows->was_z + first + i, pass->from.z + i, 32 * sizeof(float));
        }
    }
}

/// Bounds how far the block's paths stray from their chords, from the arcs that they start on.
static float sag_of_arcs(const bw_block_pass *pass, const bw_arcs *arcs) {
    const bw_env *const env = pass->bullets->env;
    const bw_bullet_def *const def = &pass->type->def;
    const double seconds = bw_span_seconds(env->slice);
    const double gain =
        bw_length(bw_vec_from(def->acceleration)) + fabs((double)def->steering.thrust);
    const double speed =
        (double)BW_KERNEL_FOR(env->simd, bw_arcs_top_speed)(arcs, pass->count, pass->swept) +
        gain * (seconds + 1.0 / 60);
    const bw_bend bend = {bw_type_most_acceleration(pass->type, speed), speed * seconds, 1.0, 0.0};
    return (float)bw_bend_sag(&bend, seconds);
}

/// Plans the arcs in place, and takes that back for the bullets that turn out to need a flight.
static void move_on_arcs(bw_block_pass *pass) {
    const bw_env *const env = pass->bullets->env;
    bw_rows *const rows = &pass->bullets->rows;
    const bw_stretch stretch = bw_block_stretch(rows, pass->block, pass->covered);
    const bw_steered steered = {pass->block, pass->swept, env->slice};
    bw_arcs arcs = bw_block_arcs(rows, pass->block);
    BW_KERNEL_FOR(env->simd, bw_follow_arcs)(&stretch, env->slice.start, &pass->from, NULL);
    note_previous(pass);
    (void)bw_steer_once(pass->bullets, pass->in.targets, &steered, env->slice.start + 1);
    pass->sag = sag_of_arcs(pass, &arcs);

    saved_arcs saved;
    uint32_t due[BW_BLOCK_WORDS];
    const bool goes_on = BW_KERNEL_FOR(env->simd, bw_arcs_find_ended)(
        &arcs, pass->count, pass->swept, env->slice.end, due);
    if (goes_on) {
        save_arcs(&arcs, pass->count, &saved);
        while (bw_steer_once(pass->bullets, pass->in.targets, &steered, env->slice.end)) {
        }
    }
    BW_KERNEL_FOR(env->simd, bw_follow_arcs)(&stretch, env->slice.end, &pass->to, NULL);
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        pass->bent[word] = pass->swept[word];
        pass->touching[word] |= pass->expiring[word];
    }
    bw_screen(pass, bw_points_columns(&pass->from), pass->swept, false);
    bw_screen_watched(pass);
    for (uint32_t i = bw_pass_next(pass, pass->touching, 0); goes_on && i < pass->count;
         i = bw_pass_next(pass, pass->touching, i + 1)) {
        restore_arc(&saved, i, &arcs);
    }
}

void bw_move_free(bw_block_pass *pass) {
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_block *const block = &rows->blocks[pass->block];
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        pass->swept[word] = pass->covered[word] & ~rows->masks[BW_WATCHED][pass->block + word];
        pass->unusual[word] = rows->masks[BW_FRESH][pass->block + word];
    }
    if (pass->type->first_timer <= pass->bullets->env->slice.end - block->eldest) {
        find_due(pass);
    }
    find_expiring(pass);
    if (block->scaled) {
        widen_for_scales(pass);
    }
    if (pass->type->is_steered) {
        move_on_arcs(pass);
    } else {
        move_on_parabolas(pass);
    }
}

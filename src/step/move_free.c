// Takes a block of free bullets through the motion pass.
#include "attacks/block.h"
#include "attacks/homing.h"
#include "step/changes/timers.h"
#include "step/course.h"
#include "step/impacts/stuck.h"
#include "step/pairs/watch.h"
#include "step/screen.h"

/// A block of free bullets on its way.
typedef struct free_pass {
    bw_block_pass *pass;
    uint32_t on_arcs[BW_BLOCK_WORDS]; ///< Of those that are swept.
    bw_laid_arcs laid;
    bw_forces forces;
    bw_ticks timed_age,
        next_timer; ///< The last that was looked up. Neighbours are mostly of an age.
} free_pass;

/// Starts the courses that fields, or a new definition, may have changed afresh.
static void restart_courses(free_pass *f) {
    bw_block_pass *const pass = f->pass;
    const bw_env *const env = pass->bullets->env;
    bw_rows *const rows = &pass->bullets->rows;
    const bw_stretch stretch = bw_block_stretch(rows, pass->block, pass->covered);
    const bool bends = f->forces.count > 0 || pass->type->is_steered;
    BW_KERNEL_FOR(env->simd, bw_locate)(&stretch, env->slice.start, &pass->from, &pass->to);
    for (uint32_t i = bw_pass_next(pass, pass->covered, 0); i < pass->count;
         i = bw_pass_next(pass, pass->covered, i + 1)) {
        const uint32_t row = pass->block * BW_GRANULE + i;
        if (bends || bw_row_is(rows, row, BW_HAS_ARC)) {
            bw_motion_anchor(
                rows, row, (bw_motion){bw_points_get(&pass->from, i), bw_points_get(&pass->to, i)},
                env->slice.start);
        }
        if (bw_bit(pass->watched, i)) {
            bw_stuck_keep_pace(pass->bullets, row);
        }
        bw_row_drop_summary(rows, row);
    }
}

static bw_ticks own_timer_ahead(const bw_rows *rows, const bw_type *type, uint32_t row,
                                bw_ticks age) {
    bw_type_room room;
    return type->first_timer < BW_NEVER ? bw_timer_ahead(bw_row_own_type(rows, row, &room), age)
                                        : BW_NEVER;
}

BW_INLINE bw_ticks timer_ahead(free_pass *f, bw_ticks age) {
    if (age != f->timed_age) {
        f->timed_age = age;
        f->next_timer = bw_timer_ahead(f->pass->type, age);
    }
    return f->next_timer;
}

/// Finds a row's timers and lifetime in the slice, and returns a moment before which it has none.
BW_INLINE bw_ticks find_row_due(free_pass *f, uint32_t i) {
    bw_block_pass *const pass = f->pass;
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_span slice = pass->bullets->env->slice;
    const uint32_t row = pass->block * BW_GRANULE + i;
    const bw_ticks start =
        pass->is_late ? bw_later(bw_row_anchor(rows, row), slice.start) : slice.start;
    const bw_ticks age = bw_free_age(rows, row, start);
    const bool is_dated = bw_row_is_dated(rows, pass->type, row);
    const bw_ticks to_timer =
        (is_dated ? own_timer_ahead(rows, pass->type, row, age) : timer_ahead(f, age)) - age;
    const bw_ticks to_expiry =
        (is_dated ? bw_row_own_lifetime(rows, row) : pass->type->lifetime) - age;
    const bw_ticks wait = bw_earlier(to_timer, to_expiry);
    if (f->forces.pace > 0.0) {
        // Only a flight can tell how its time will run.
        const bw_ticks soonest = start + (bw_ticks)(0.999 * (double)wait / f->forces.pace) - 64;
        pass->touching[i / 32] |= (soonest <= slice.end ? 1u : 0u) << i % 32;
        return soonest;
    }
    if (start + to_timer <= slice.end) {
        bw_bit_set(pass->changing, i);
    }
    if (start + to_expiry <= slice.end && bw_bit(pass->covered, i)) {
        bw_bit_set(pass->expiring, i);
        bw_bit_set(pass->unusual, i);
    }
    return start + wait;
}

static void find_due(free_pass *f) {
    bw_block_pass *const pass = f->pass;
    bw_rows *const rows = &pass->bullets->rows;
    bw_ticks first = BW_NEVER;
    for (uint32_t word = 0; word < bw_pass_words(pass); word++) {
        bw_summary *const summary = &rows->summaries[pass->block + word];
        if (summary->due > pass->bullets->env->slice.end || pass->covered[word] == 0) {
            first = rows->masks[BW_LIVE][pass->block + word] != 0 ? bw_earlier(first, summary->due)
                                                                  : first;
            continue;
        }
        bw_ticks next = BW_NEVER;
        for (uint32_t bits = pass->is_late ? pass->covered[word]
                                           : rows->masks[BW_LIVE][pass->block + word];
             bits != 0; bits &= bits - 1) {
            next = bw_earlier(next, find_row_due(f, word * 32 + bw_lowest_bit(bits)));
        }
        const bool homes = !pass->is_late && pass->type->def.steering.homing > 0.0f;
        *summary = (bw_summary){pass->is_late ? 0 : next,
                                homes && bw_granule_shares_goal(rows, pass->block + word)};
        first = bw_earlier(first, summary->due);
    }
    rows->blocks[pass->block].due = first;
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

/// Lays the chords, and returns whether any is a parabola's.
static bool lay_chords(free_pass *f) {
    bw_block_pass *const pass = f->pass;
    const bw_env *const env = pass->bullets->env;
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_stretch stretch = bw_block_stretch(rows, pass->block, pass->covered);
    uint32_t arcs = 0;
    uint32_t parabolas = 0;
    bw_pass_read(pass, BW_HAS_ARC, f->on_arcs);
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        f->on_arcs[word] &= pass->swept[word];
        arcs |= f->on_arcs[word];
        parabolas |= pass->swept[word] & ~f->on_arcs[word];
    }
    pass->has_arcs = arcs != 0;
    if (parabolas != 0 && (pass->has_arcs || bw_pass_is_screened(pass))) {
        BW_KERNEL_FOR(env->simd, bw_fly)
        (&stretch, env->slice, &pass->from, &pass->to, &pass->ahead);
    }
    if (pass->has_arcs) {
        BW_KERNEL_FOR(env->simd, bw_lay_arcs)
        (&stretch, f->on_arcs, env->slice, &pass->from, &pass->to, &f->laid);
    }
    return parabolas != 0;
}

static void allow_for_parabolas(bw_block_pass *pass) {
    const bw_env *const env = pass->bullets->env;
    for (uint32_t i = bw_pass_first(pass, pass->expiring); i < pass->count;
         i = bw_pass_next(pass, pass->expiring, i + 1)) {
        bw_points_put(&pass->to, i,
                      bw_motion_at(env, &pass->bullets->rows, pass->block * BW_GRANULE + i,
                                   bw_pass_expiry(pass, i))
                          .position);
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
}

/// How far a path strays from an even motion along the chord of its arc, which is `beat` long, and
/// on for `seconds` beyond the end of that.
static double stray(double acceleration, double speed, double beat, double seconds) {
    return bw_min(acceleration * bw_max(beat * beat / 8.0, 0.5 * seconds * (beat + seconds)),
                  2.0 * speed * (beat + seconds));
}

/// The greatest acceleration by which the block's bullets are easing. It raises `speed` to theirs.
static double easing_of(const free_pass *f, double *speed) {
    const bw_rows *const rows = &f->pass->bullets->rows;
    const uint32_t block = f->pass->block;
    double thrust = 0.0;
    double rate = 0.0;
    for (uint32_t row = bw_block_first(rows, block, BW_EASING); row != BW_NONE;
         row = bw_block_next(rows, block, BW_EASING, row + 1)) {
        const bw_cold *const cold = &rows->cold[row];
        const bw_ticks age = bw_free_age(rows, row, bw_row_anchor(rows, row));
        if (cold->speed_until > age) {
            const double first =
                bw_length(bw_vec_from((bw_vec3){rows->vx[row], rows->vy[row], rows->vz[row]}));
            thrust = bw_max(thrust, fabs((double)cold->final_speed - first) /
                                        (double)(cold->speed_until - age));
            *speed = bw_max(*speed, (double)cold->final_speed);
        }
        rate = cold->turn_until > age ? bw_max(rate, fabs((double)cold->turn_rate)) : rate;
    }
    return 1.25 * (thrust * BW_TICKS_PER_SECOND + rate * *speed);
}

/// Bounds how far the block's paths stray from the chords that bw_lay_arcs has given them.
static double sag_of_arcs(const free_pass *f) {
    const bw_block_pass *const pass = f->pass;
    const bw_env *const env = pass->bullets->env;
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_forces *const forces = &f->forces;
    const double stretch =
        (double)bw_arc_stretch(pass->type, forces, env->slice.end - env->slice.start);
    const double seconds = bw_span_seconds(env->slice) * bw_max(forces->pace, 1.0);
    const double beat = stretch * bw_seconds_from(pass->type->beat);
    const double field_beat = stretch * bw_seconds_from(bw_field_beat(pass->type));
    const double gain = bw_length(bw_vec_from(pass->type->def.acceleration)) +
                        fabs((double)pass->type->def.steering.thrust);
    double speed =
        forces->pace > 0.0 || forces->drag > 0.0 || pass->type->beat < BW_SHORT_BEAT
            ? (double)BW_KERNEL_FOR(env->simd, bw_arcs_top_speed)(rows, pass->block, f->on_arcs)
            : 1.25 * (double)f->laid.speed;
    speed += gain * (beat + seconds) + forces->acceleration * (field_beat + seconds);
    double sag = 0.0;
    if (bw_block_has(rows, pass->block, BW_EASING)) {
        speed *= 2.0; // One that slows to a halt starts twice as fast as along its chord.
        const double easing = easing_of(f, &speed);
        sag = stray(easing, speed, stretch * bw_seconds_from(BW_EASING_BEAT), seconds);
    }
    sag += stray(bw_type_most_acceleration(pass->type, speed), speed, beat, seconds) +
           stray(forces->acceleration + forces->drag * speed, speed, field_beat, seconds);
    return sag + (forces->pace > 0.0 ? speed * seconds : 0.0) + 1e-5 * speed * (beat + seconds);
}

static void allow_for_arcs(free_pass *f) {
    bw_block_pass *const pass = f->pass;
    pass->sag = (float)bw_min(bw_max((double)pass->sag, sag_of_arcs(f)), (double)BW_FARTHEST);
    pass->may_overflow = !f->laid.is_near || !(pass->sag < BW_NEAR);
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        pass->bent[word] |= f->on_arcs[word];
        pass->touching[word] |= pass->expiring[word] & f->on_arcs[word];
    }
}

/// Plans arcs, for the rows of `mask`, until they reach a moment. It stops after one if `once`.
static void steer(free_pass *f, uint32_t *mask, bw_ticks moment, bool once) {
    const bw_block_pass *const pass = f->pass;
    const bw_steered steered = {pass->block, mask, pass->bullets->env->slice, &f->forces, false};
    while (bw_steer_once(pass->bullets, pass->in.targets, &steered, moment) && !once) {
    }
}

/// Dooms the bullets that only die, and takes the rest of those that need no flight along their
/// arcs.
static void finish(free_pass *f) {
    bw_block_pass *const pass = f->pass;
    bw_ticks exits[BW_BLOCK_ROWS];
    bw_screen_exits(pass, bw_points_columns(&pass->from), exits);
    bw_pass_doom(pass, exits);
    if (pass->has_arcs && !bw_arcs_wait(pass->bullets->env, pass->pairs)) {
        for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
            f->laid.ending[word] &= ~(pass->touching[word] | pass->changing[word]);
        }
        if (bw_any_row(f->laid.ending)) {
            steer(f, f->laid.ending, pass->bullets->env->slice.end, false);
        }
    }
}

void bw_move_free(bw_block_pass *pass) {
    const bw_env *const env = pass->bullets->env;
    const bw_rows *const rows = &pass->bullets->rows;
    const bw_block *const block = &rows->blocks[pass->block];
    free_pass f;
    f.pass = pass;
    f.timed_age = -1;
    f.next_timer = BW_NEVER;
    bw_forces_find(&f.forces, &pass->bullets->fields, bw_list_type_id(rows, block->list));
    if (pass->bullets->fields.have_changed && env->slice.start == env->step.start &&
        !pass->is_late) {
        restart_courses(&f);
    }
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        pass->swept[word] = pass->covered[word] & ~pass->watched[word];
        pass->unusual[word] = pass->fresh[word];
    }
    if (block->due <= env->slice.end) {
        find_due(&f);
    }
    if (block->scaled) {
        widen_for_scales(pass);
    }
    bool has_parabolas = lay_chords(&f);
    if (pass->has_arcs && bw_any_row(f.laid.blank)) {
        steer(&f, f.laid.blank, env->slice.end + 1, true);
        has_parabolas = lay_chords(&f);
    }
    if (has_parabolas) {
        allow_for_parabolas(pass);
    }
    if (pass->has_arcs) {
        allow_for_arcs(&f);
    }
    if (pass->has_arcs || bw_pass_is_screened(pass)) {
        bw_screen(pass, bw_points_columns(&pass->from), pass->swept, false);
    }
    if (pass->pairs) {
        bw_pairs_note(pass, bw_points_columns(&pass->from));
    }
    bw_screen_watched(pass);
    finish(&f);
}

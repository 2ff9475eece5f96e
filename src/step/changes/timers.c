// Counts the beats of timers between two ages.
#include "step/changes/timers.h"

/// How many of a timer's beats are at or before an age.
static int64_t beats_by(const bw_beats *timer, uint32_t count, bw_ticks age) {
    if (age < timer->at || count == 1) {
        return age < timer->at ? 0 : 1;
    }
    const int64_t passed = (age - timer->at) / bw_later(timer->every, 1) + 1;
    return count == BW_UNLIMITED ? passed : bw_earlier(passed, count);
}

bw_beats bw_beats_within(const bw_change *change, bw_span ages) {
    bw_beats timer = {bw_ticks_from(change->at),
                      bw_ticks_from(bw_max(change->every, BW_SHORTEST_INTERVAL)), 0, 0};
    timer.first = beats_by(&timer, change->count, ages.start);
    timer.end = beats_by(&timer, change->count, bw_later(ages.start, ages.end));
    return timer;
}

bw_ticks bw_timer_after(const bw_type *type, uint32_t timers, bw_ticks age) {
    bw_ticks next = BW_NEVER;
    for (; timers != 0; timers &= timers - 1) {
        const bw_change *const change = &type->changes[bw_lowest_bit(timers)];
        const bw_beats timer = bw_beats_within(change, (bw_span){age, age});
        if (change->count == BW_UNLIMITED || timer.first < change->count) {
            next = bw_earlier(next, timer.at + timer.first * timer.every);
        }
    }
    return next;
}

uint32_t bw_timers_within(const bw_type *type, bw_span ages) {
    uint32_t due = 0;
    for (uint32_t bits = type->triggered[BW_TRIGGER_TIME]; bits != 0; bits &= bits - 1) {
        const bw_beats timer = bw_beats_within(&type->changes[bw_lowest_bit(bits)], ages);
        due |= timer.first < timer.end ? bits & (0u - bits) : 0;
    }
    return due;
}

bw_span bw_timed_ages(const bw_bullets *bullets, uint32_t row, const bw_progress *progress,
                      bw_ticks end) {
    bw_span ages = {
        progress->is_newborn ? -1 : bw_bullet_age(bullets, row, progress->since),
        bw_earlier(bw_bullet_age(bullets, row, end), bw_bullet_lifetime(bullets, row) - 1)};
    if (bw_bullet_attack(bullets, row) != BW_NONE) {
        bw_varied_branch varied;
        const bw_span active =
            bw_owner_times(&bullets->attacks, bullets->rows.owner[row], &varied)->active;
        const bw_ticks born = bullets->rows.born[row];
        ages = (bw_span){bw_later(ages.start, active.start - born - 1),
                         bw_earlier(ages.end, active.end - born - 1)};
    }
    return ages;
}

bw_ticks bw_next_timer(const bw_bullets *bullets, uint32_t row, const bw_progress *progress) {
    const bw_env *const env = bullets->env;
    if (bw_bullet_type(bullets, row)->triggered[BW_TRIGGER_TIME] == 0) {
        return BW_NEVER;
    }
    bw_type_room room;
    const bw_type *const type = bw_row_own_type(&bullets->rows, row, &room);
    uint32_t timers = type->triggered[BW_TRIGGER_TIME];
    for (uint32_t bits = progress->skips_timers ? timers : 0; bits != 0; bits &= bits - 1) {
        timers &= bw_only_fires(&type->changes[bw_lowest_bit(bits)]) ? ~(bits & (0u - bits)) : ~0u;
    }
    if (timers == 0) {
        return BW_NEVER;
    }
    const bw_span ages = bw_timed_ages(bullets, row, progress, env->slice.end);
    const bw_ticks age = bw_timer_after(type, timers, ages.start);
    if (age > ages.end) {
        return BW_NEVER;
    }
    // No capacity limits changes, so in a step of many seconds they come at most 65,536 times.
    const bw_ticks length = env->step.end - env->step.start;
    const bool is_long = type->def.change_count > 0 && length > BW_MOST_SUBSTEPS * BW_SUBSTEP;
    const bw_ticks least = progress->is_newborn && age == 0 ? 0 : is_long ? length >> 16 : 1;
    return bw_earlier(bw_later(bw_bullet_moment(bullets, row, age), progress->since + least),
                      env->slice.end);
}

// Counts the volleys of timers between two ages.
#include "step/timers.h"

/// How many of a timer's volleys are at or before an age.
static int64_t volleys_by(const bw_volleys *timer, uint32_t count, bw_ticks age) {
    if (age < timer->delay) {
        return 0;
    }
    const int64_t passed = (age - timer->delay) / timer->every + 1;
    return count == BW_UNLIMITED ? passed : bw_earlier(passed, count);
}

bw_volleys bw_volleys_within(const bw_child *child, bw_span ages) {
    bw_volleys timer = {bw_ticks_from(child->delay), bw_later(bw_ticks_from(child->every), 1), 0,
                        0};
    if (child->trigger == BW_TRIGGER_TIME && ages.end > ages.start) {
        timer.first = volleys_by(&timer, child->count, ages.start);
        timer.end = volleys_by(&timer, child->count, ages.end);
    }
    return timer;
}

bool bw_timers_are_due(const bw_type *type, bw_span ages) {
    ages.start -= ages.start == 0 ? 1 : 0;
    for (uint32_t i = 0; ages.end >= type->first_timer && i < type->def.child_count; i++) {
        const bw_volleys timer = bw_volleys_within(&type->children[i], ages);
        if (timer.first < timer.end) {
            return true;
        }
    }
    return false;
}

bw_span bw_firing_ages(const bw_bullets *bullets, uint32_t row, bw_span span) {
    bw_span ages = {bw_bullet_age(bullets, row, span.start),
                    bw_earlier(bw_bullet_age(bullets, row, span.end),
                               bw_bullet_type(bullets, row)->lifetime - 1)};
    if (ages.start == 0 && span.start < bw_bullet_moment(bullets, row, 0)) {
        ages.start = -1;
    }
    if (bw_bullet_attack(bullets, row) != BW_NONE) {
        bw_varied_branch varied;
        const bw_span active =
            bw_owner_times(&bullets->attacks, bullets->rows.owner[row], &varied)->active;
        ages =
            (bw_span){bw_later(ages.start, active.start - 1), bw_earlier(ages.end, active.end - 1)};
    }
    return ages;
}

bw_ticks bw_next_timer(const bw_bullets *bullets, uint32_t row, bw_span span) {
    const bw_type *const type = bw_bullet_type(bullets, row);
    if (type->first_timer == BW_NEVER) {
        return BW_NEVER;
    }
    const bw_span ages = bw_firing_ages(bullets, row, span);
    bw_ticks age = BW_NEVER;
    for (uint32_t i = 0; i < type->def.child_count; i++) {
        const bw_volleys timer = bw_volleys_within(&type->children[i], ages);
        age = timer.first < timer.end ? bw_earlier(age, timer.delay + timer.first * timer.every)
                                      : age;
    }
    return age == BW_NEVER
               ? age
               : bw_earlier(bw_later(bw_bullet_moment(bullets, row, age), span.start + 1),
                            span.end);
}

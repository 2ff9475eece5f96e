// When bullets' timed changes and child attacks fall due.
#ifndef BW_STEP_CHANGES_TIMERS_H
#define BW_STEP_CHANGES_TIMERS_H

#include "world/scratch.h"

/// The times that a timer falls due, from `first` up to `end`. Time k is at the age at + k * every.
typedef struct bw_beats {
    bw_ticks at, every;
    int64_t first, end;
} bw_beats;

/// Those of a timed change at ages after `ages.start`, up to and including `ages.end`.
bw_beats bw_beats_within(const bw_change *change, bw_span ages);

/// The first age after `age` at which one of a type's `timers`, as bits, falls due; or BW_NEVER.
bw_ticks bw_timer_after(const bw_type *type, uint32_t timers, bw_ticks age);

/// The timers of a type that fall due at such ages, as bits.
uint32_t bw_timers_within(const bw_type *type, bw_span ages);

/// The ages at which a bullet's timers count, from where it has got to up to the moment `end`.
bw_span bw_timed_ages(const bw_bullets *bullets, uint32_t row, const bw_progress *progress,
                      bw_ticks end);

/// The moment of a bullet's next timer in the slice, or BW_NEVER.
bw_ticks bw_next_timer(const bw_bullets *bullets, uint32_t row, const bw_progress *progress);

/// Whether a change does nothing but fire.
BW_INLINE bool bw_only_fires(const bw_change *change) {
    const bw_effects *const effects = &change->effects;
    return !bw_effects_steer(effects) && effects->become.generation == 0 && !effects->end;
}

/// The first timer that a bullet of an age may still have to come, or BW_NEVER.
BW_INLINE bw_ticks bw_timer_ahead(const bw_type *type, bw_ticks age) {
    return age < type->first_timer || age == 0
               ? type->first_timer
               : bw_timer_after(type, type->triggered[BW_TRIGGER_TIME], age);
}

#endif

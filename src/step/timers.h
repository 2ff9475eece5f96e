// When bullets fire their timed child attacks.
#ifndef BW_STEP_TIMERS_H
#define BW_STEP_TIMERS_H

#include "attacks/bullet.h"

/// The volleys of a timer from `first` up to `end`. Volley k is at the age delay + k * every.
typedef struct bw_volleys {
    bw_ticks delay, every;
    int64_t first, end;
} bw_volleys;

/// The volleys of a child at ages after `ages.start`, up to and including `ages.end`.
bw_volleys bw_volleys_within(const bw_child *child, bw_span ages);

/// Whether a timer of a type may fall due while its age goes from `ages.start` to `ages.end`.
bool bw_timers_are_due(const bw_type *type, bw_span ages);

/// The ages, as bw_volleys_within takes them, at which a bullet can fire after the moment
/// `span.start`, up to `span.end`.
bw_span bw_firing_ages(const bw_bullets *bullets, uint32_t row, bw_span span);

/// The moment of a bullet's first timer after `span.start`, up to `span.end`; or BW_NEVER.
bw_ticks bw_next_timer(const bw_bullets *bullets, uint32_t row, bw_span span);

#endif

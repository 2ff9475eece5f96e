// What an expression can do over a stretch of its inputs, and where it is smooth in time.
//
// An expression of `t` has a break where `floor` or `mod` jumps, where `abs`, `min`, `max` or a
// root has a corner, and where a divisor passes zero.
#ifndef BW_BASE_EXPRESSIONS_BOUNDS_H
#define BW_BASE_EXPRESSIONS_BOUNDS_H

#include "base/expressions/terms.h"
#include "base/ticks.h"

typedef struct bw_interval {
    double low, high;
} bw_interval;

/// What is known of an expression between two sets of inputs. The intervals may be too wide.
typedef struct bw_outlook {
    bw_interval value;
    bw_interval speed, accel; ///< Its first and second derivatives by `t`.
    bool may_break;
    bool may_jump; ///< The break may be more than a corner.
} bw_outlook;

/// Gives `t` at a tick: it is `base` plus `pace` times that, and never negative.
typedef struct bw_timeline {
    bw_ticks base;
    double pace;
} bw_timeline;

/// `t`, in ticks.
BW_INLINE bw_ticks bw_timeline_ticks(bw_timeline line, bw_ticks tick) {
    const double scaled = (double)tick * line.pace + 0.5;
    const bw_ticks passed = line.pace == 1.0            ? tick
                            : scaled < (double)BW_NEVER ? (bw_ticks)scaled
                                                        : BW_NEVER;
    return bw_later(line.base + passed, 0);
}

BW_INLINE double bw_timeline_time(bw_timeline line, bw_ticks tick) {
    return bw_seconds_from(bw_timeline_ticks(line, tick));
}

/// The larger of the magnitudes of an interval's ends.
BW_INLINE double bw_interval_size(bw_interval interval) {
    return interval.high > -interval.low ? interval.high : -interval.low;
}

// The `random` of the two sets of inputs between which every draw lies.

double bw_draw_least(const void *context, uint32_t index);
double bw_draw_most(const void *context, uint32_t index);

/// Bounds an expression while each input is anywhere between its values in `first` and `last`.
bw_outlook bw_terms_bound(const bw_term *terms, const bw_inputs *first, const bw_inputs *last);

/// Bounds an expression from the start of `ticks` to its end, both included.
bw_outlook bw_terms_bound_over(const bw_term *terms, const bw_inputs *inputs, bw_timeline line,
                               bw_span ticks);

/// Whether an expression can ever have a break.
bool bw_terms_can_break(const bw_term *terms);

/// The ticks about `tick` at which an expression is smooth: from its last break at or before that
/// to its next. It looks only `within` those ticks, and gives their start and BW_NEVER if it finds
/// none. It may report a break where there is none, but misses none.
bw_span bw_terms_smooth_span(const bw_term *terms, const bw_inputs *inputs, bw_timeline line,
                             bw_ticks tick, bw_span within);

#endif

// The world's clock.
#ifndef BW_BASE_TICKS_H
#define BW_BASE_TICKS_H

#include "base/compiler.h"

/// Every common frame rate divides this.
#define BW_TICKS_PER_SECOND 705600000.0
#define BW_SECONDS_PER_TICK (1.0 / BW_TICKS_PER_SECOND)

/// A moment or a duration.
typedef int64_t bw_ticks;

/// A duration that never ends. A moment can be added to it without overflow.
#define BW_NEVER ((bw_ticks)1 << 61)

/// The nearest whole number of ticks, up to BW_NEVER; 0 for what is negative or NaN.
BW_INLINE bw_ticks bw_ticks_from(double seconds) {
    const double ticks = seconds * BW_TICKS_PER_SECOND;
    if (ticks >= (double)BW_NEVER) {
        return BW_NEVER;
    }
    return ticks > 0.0 ? (bw_ticks)(ticks + 0.5) : 0;
}

BW_INLINE double bw_seconds_from(bw_ticks ticks) {
    return (double)ticks / BW_TICKS_PER_SECOND;
}

BW_INLINE bw_ticks bw_earlier(bw_ticks a, bw_ticks b) {
    return a < b ? a : b;
}

BW_INLINE bw_ticks bw_later(bw_ticks a, bw_ticks b) {
    return a > b ? a : b;
}

/// How far a clock that runs at `scale` goes in `elapsed`, which is not negative.
BW_INLINE bw_ticks bw_ticks_scaled(bw_ticks elapsed, float scale) {
    const double scaled = (double)elapsed * (double)scale + 0.5;
    return scaled < (double)BW_NEVER ? (bw_ticks)scaled : BW_NEVER;
}

/// The least time in which it goes on by `ahead`, which is above 0; or BW_NEVER.
BW_INLINE bw_ticks bw_ticks_unscaled(bw_ticks ahead, float scale) {
    const double wait = scale > 0.0f ? ((double)ahead - 0.5) / (double)scale : (double)BW_NEVER;
    if (wait >= (double)BW_NEVER) {
        return BW_NEVER;
    }
    return (bw_ticks)wait + (bw_ticks_scaled((bw_ticks)wait, scale) >= ahead ? 0 : 1);
}

/// A stretch of time, such as a step.
typedef struct bw_span {
    bw_ticks start, end;
} bw_span;

/// The time that two spans share. If they share none, it ends before it starts.
BW_INLINE bw_span bw_span_overlap(bw_span a, bw_span b) {
    return (bw_span){bw_later(a.start, b.start), bw_earlier(a.end, b.end)};
}

/// How far through `span` a moment is, from 0 to 1. An empty span has always ended.
BW_INLINE double bw_span_fraction(bw_span span, bw_ticks moment) {
    if (moment >= span.end) {
        return 1.0;
    }
    return moment <= span.start ? 0.0
                                : (double)(moment - span.start) / (double)(span.end - span.start);
}

/// The moment at `fraction`, from 0 to 1, of `span`.
BW_INLINE bw_ticks bw_span_moment(bw_span span, double fraction) {
    return span.start + (bw_ticks)(fraction * (double)(span.end - span.start) + 0.5);
}

#endif

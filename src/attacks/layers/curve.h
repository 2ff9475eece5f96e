// A layer's amount as a function of its attack's age.
#ifndef BW_ATTACKS_LAYERS_CURVE_H
#define BW_ATTACKS_LAYERS_CURVE_H

#include "base/errors.h"
#include "base/ticks.h"
#include <math.h>

#include <bulletweave/layers.h>

/// A bw_amount as a pattern stores it.
typedef struct bw_curve {
    double start, speed, accel;
    bool is_parabola; ///< Nothing below applies.
    uint32_t keys;    ///< An offset in its pattern.
    uint32_t key_count;
    bw_ticks wait, loop;
    double final_speed, ease_time;
    double wave_amplitude, wave_period, wave_phase;
} bw_curve;

bool bw_check_amount(bw_errors *errors, const bw_amount *amount);

/// Fills a zeroed curve, whose keyframes have been copied to the offset `keys`.
void bw_curve_init(bw_curve *curve, const bw_amount *amount, uint32_t keys);

/// Derives what follows from a curve's numbers.
void bw_curve_derive(bw_curve *curve);

/// The curve's own time at an age: after its wait, and within its loop.
BW_INLINE bw_ticks bw_curve_ticks(const bw_curve *curve, bw_ticks age) {
    const bw_ticks since = bw_later(age - curve->wait, 0);
    return curve->loop > 0 ? since % curve->loop : since;
}

/// The same, in seconds.
double bw_curve_time(const bw_curve *curve, bw_ticks age);

/// What the easing, the keyframes and the wave add at the curve's own time.
double bw_curve_extras(const bw_curve *curve, const bw_key *keys, double t);

/// The ages about `age` at which a curve is smooth: from its last break at or before that, or 0, to
/// its next, or BW_NEVER. A break is the end of its wait, the end of a loop or a keyframe.
bw_span bw_curve_smooth_span(const bw_curve *curve, const bw_key *keys, bw_ticks age);

/// Bounds on the magnitudes of a number, of its rate of change and of the rate of that.
typedef struct bw_rates {
    double value, speed, accel;
} bw_rates;

/// Bounds a curve at ages at which it is smooth.
bw_rates bw_curve_bound(const bw_curve *curve, const bw_key *keys, bw_span ages);

/// Bounds start + speed * t + accel * t^2 / 2 for `seconds` from `t` on.
BW_INLINE bw_rates bw_parabola_bound(double start, double speed, double accel, double t,
                                     double seconds) {
    const double fastest = fabs(speed + accel * t) + fabs(accel) * seconds;
    return (bw_rates){fabs(start + t * (speed + 0.5 * t * accel)) + fastest * seconds, fastest,
                      fabs(accel)};
}

#endif

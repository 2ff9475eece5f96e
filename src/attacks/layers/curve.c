// Checks and evaluates amounts.
#include "attacks/layers/curve.h"

#include "base/maths.h"

/// The shortest period of a wave.
#define SHORTEST_PERIOD 1e-6

static bool check_key(bw_errors *errors, const bw_key *key, const bw_key *before) {
    if (before != NULL && !(key->time > before->time)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "key.time is %g, but must be later than %g", key->time,
                  before->time);
        return false;
    }
    return bw_check_size(errors, "key.time", key->time) &&
           bw_check_number(errors, "key.value", key->value) &&
           bw_check_count(errors, "key.ease", key->ease, 0, BW_EASE_STEP) &&
           bw_check_reserved(errors, "key", &key->reserved, sizeof key->reserved);
}

bool bw_check_amount(bw_errors *errors, const bw_amount *amount) {
    const double shortest = amount->wave_amplitude != 0.0 ? SHORTEST_PERIOD : 0.0;
    bool good = bw_check_number(errors, "amount.start", amount->start) &&
                bw_check_number(errors, "amount.speed", amount->speed) &&
                bw_check_number(errors, "amount.accel", amount->accel) &&
                bw_check_size(errors, "amount.wait", amount->wait) &&
                bw_check_size(errors, "amount.loop", amount->loop) &&
                bw_check_number(errors, "amount.final_speed", amount->final_speed) &&
                bw_check_size(errors, "amount.ease_time", amount->ease_time) &&
                bw_check_number(errors, "amount.wave_amplitude", amount->wave_amplitude) &&
                bw_check_range(errors, "amount.wave_period", amount->wave_period, shortest,
                               BW_MAX_MAGNITUDE) &&
                bw_check_number(errors, "amount.wave_phase", amount->wave_phase) &&
                bw_check_count(errors, "amount.key_count", amount->key_count, 0, BW_MAX_KEYS) &&
                bw_check_array(errors, "amount.keys", amount->keys, amount->key_count) &&
                bw_check_reserved(errors, "amount", amount->reserved, sizeof amount->reserved);
    for (uint32_t i = 0; good && i < amount->key_count; i++) {
        good = check_key(errors, &amount->keys[i], i > 0 ? &amount->keys[i - 1] : NULL);
    }
    return good;
}

void bw_curve_init(bw_curve *curve, const bw_amount *amount, uint32_t keys) {
    curve->start = amount->start;
    curve->speed = amount->speed;
    curve->accel = amount->accel;
    curve->keys = keys;
    curve->key_count = amount->key_count;
    curve->wait = bw_ticks_from(amount->wait);
    curve->loop = bw_ticks_from(amount->loop);
    curve->final_speed = amount->final_speed;
    curve->ease_time = amount->ease_time;
    curve->wave_amplitude = amount->wave_amplitude;
    curve->wave_period = amount->wave_period;
    curve->wave_phase = amount->wave_phase;
}

void bw_curve_derive(bw_curve *curve) {
    curve->wave_period = bw_max(curve->wave_period, SHORTEST_PERIOD);
    curve->is_parabola = curve->wait == 0 && curve->loop == 0 && curve->key_count == 0 &&
                         curve->ease_time == 0.0 && curve->wave_amplitude == 0.0;
}

double bw_curve_time(const bw_curve *curve, bw_ticks age) {
    return (double)bw_curve_ticks(curve, age) * BW_SECONDS_PER_TICK;
}

static double eased(uint32_t ease, double u) {
    switch (ease) {
    case BW_EASE_IN:
        return u * u;
    case BW_EASE_OUT:
        return u * (2.0 - u);
    case BW_EASE_IN_OUT:
        return u * u * (3.0 - 2.0 * u);
    case BW_EASE_STEP:
        return 0.0;
    default:
        return u;
    }
}

/// The first key after `t`, with half a tick of grace so that a step reaches a key at its very end.
static uint32_t next_key(const bw_key *keys, uint32_t count, double t) {
    uint32_t next = 0;
    while (next < count && keys[next].time <= t + 0.5 * BW_SECONDS_PER_TICK) {
        next++;
    }
    return next;
}

static double keyed(const bw_key *keys, uint32_t count, double t) {
    const uint32_t next = next_key(keys, count, t);
    if (next == 0 || next == count) {
        return keys[next == 0 ? 0 : count - 1].value;
    }
    const bw_key *const from = &keys[next - 1];
    const bw_key *const to = &keys[next];
    const double u = bw_max(t - from->time, 0.0) / (to->time - from->time);
    return from->value + (to->value - from->value) * eased(to->ease, u);
}

double bw_curve_extras(const bw_curve *curve, const bw_key *keys, double t) {
    double sum = 0.0;
    if (curve->ease_time > 0.0) {
        // The integral of a change of speed that ramps up and then holds.
        const double ramp = bw_min(t, curve->ease_time);
        sum += (curve->final_speed - curve->speed) *
               (0.5 * ramp * (ramp / curve->ease_time) + (t - ramp));
    }
    if (curve->key_count > 0) {
        sum += keyed(keys, curve->key_count, t);
    }
    if (curve->wave_amplitude != 0.0) {
        const double angle = BW_TAU * bw_wrap(t / curve->wave_period) + curve->wave_phase;
        sum += curve->wave_amplitude * bw_sincos_of(angle).sin;
    }
    return sum;
}

bw_span bw_curve_smooth_span(const bw_curve *curve, const bw_key *keys, bw_ticks age) {
    if (age < curve->wait) {
        return (bw_span){0, curve->wait};
    }
    const bw_ticks own = curve->loop > 0 ? (age - curve->wait) % curve->loop : age - curve->wait;
    bw_span smooth = {0, curve->loop > 0 ? curve->loop : BW_NEVER};
    for (uint32_t i = 0; i < curve->key_count; i++) {
        const bw_ticks key = bw_ticks_from(keys[i].time);
        if (key > own) {
            smooth.end = bw_earlier(smooth.end, key);
            break;
        }
        smooth.start = key;
    }
    return (bw_span){age - own + smooth.start, bw_earlier(age - own + smooth.end, BW_NEVER)};
}

/// Adds the bounds on the rates of the keyframes that lie about `t`.
static void add_key_rates(const bw_key *keys, uint32_t count, double t, bw_rates *rates) {
    const uint32_t next = next_key(keys, count, t);
    if (next > 0 && next < count && keys[next].ease != BW_EASE_STEP) {
        const double length = keys[next].time - keys[next - 1].time;
        const double slope = fabs(keys[next].value - keys[next - 1].value) / length;
        const bool is_even = keys[next].ease == BW_EASE_LINEAR;
        rates->speed += is_even ? slope : 2.0 * slope;
        rates->accel += is_even ? 0.0 : 6.0 * slope / length;
    }
}

bw_rates bw_curve_bound(const bw_curve *curve, const bw_key *keys, bw_span ages) {
    const double t = bw_curve_time(curve, ages.start);
    const double seconds = bw_seconds_from(ages.end - ages.start);
    const double value = fabs(curve->start + t * (curve->speed + 0.5 * t * curve->accel) +
                              bw_curve_extras(curve, keys, t));
    if (ages.start < curve->wait) {
        return (bw_rates){value, 0.0, 0.0};
    }
    double speed = curve->speed + curve->accel * t;
    bw_rates rates = {.accel = fabs(curve->accel)};
    if (curve->ease_time > 0.0) {
        const double change = curve->final_speed - curve->speed;
        speed += change * bw_min(t / curve->ease_time, 1.0);
        rates.accel += t < curve->ease_time ? fabs(change) / curve->ease_time : 0.0;
    }
    rates.speed = fabs(speed) + rates.accel * seconds;
    add_key_rates(keys, curve->key_count, t, &rates);
    rates.value = value + rates.speed * seconds;
    if (curve->wave_amplitude != 0.0) {
        const double amplitude = fabs(curve->wave_amplitude);
        const double rate = BW_TAU / curve->wave_period;
        rates.value += amplitude * bw_min(rate * seconds, 2.0);
        rates.speed += amplitude * rate;
        rates.accel += amplitude * rate * rate;
    }
    return rates;
}

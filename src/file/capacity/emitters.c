// What an emitter's volleys take together.
#include "file/capacity/estimator.h"

static double or_endless(uint32_t count) {
    return count == BW_UNLIMITED ? INFINITY : (double)count;
}

load bw_beam_load(const estimator *estimate, const bw_beam_def *beam) {
    const double duration = beam->duration < BW_FOREVER ? MOST(beam->duration) : INFINITY;
    return (load){.amount.of[BEAMS] = 1.0, .span = MOST(beam->warning) + duration};
}

static load volley_load(estimator *estimate, const bw_emitter_def *def, double last_volley) {
    if (def->pattern.generation) {
        return bw_pattern_load(estimate, def->pattern, last_volley);
    }
    if (def->bullet.generation == 0) {
        return bw_beam_load(estimate, def->beam);
    }
    load bullet = bw_type_load(estimate, def->bullet);
    if (def->beam) { // A curved beam ends when its tail reaches the place where its head died.
        bullet.amount.of[BEAMS] += 1.0;
        bullet.span += MOST(def->beam->tail) + estimate->step;
    }
    return bullet;
}

static range emitter_range(const estimator *estimate, const bw_emitter_def *def, const void *member,
                           double plain, bw_field field) {
    const double count = def->count == BW_UNLIMITED ? INFINITY : MOST(def->count);
    const double last = estimate->first_volley + fmin(count, estimate->seconds / BW_MIN_INTERVAL);
    return bw_range_varied(estimate, bw_range_drawn(estimate, member, plain, last), field,
                           def->variations, def->variation_count, last);
}

static flow volley_flow(estimator *estimate, const bw_emitter_def *def) {
    const range counts =
        emitter_range(estimate, def, &def->count, or_endless(def->count), BW_FIELD_COUNT);
    const range bursts = emitter_range(estimate, def, &def->burst, def->burst, BW_FIELD_BURST);
    const double every =
        fmax(emitter_range(estimate, def, &def->every, def->every, BW_FIELD_EVERY).low, 0.0);
    const double burst = whole(bursts.high);
    const double interval = fmax(every + LEAST(def->rest) / burst, BW_MIN_INTERVAL / burst);
    const double volleys = fmin(whole(counts.high), burst + floor(estimate->seconds / interval));
    const load volley = volley_load(estimate, def, volleys - 1.0);
    return (flow){.burst = scaled(volley.amount, burst),
                  .rate = scaled(volley.amount, 1.0 / interval),
                  .total = scaled(volley.amount, volleys),
                  .span = volley.span,
                  .length = LEAST(def->delay) + times(whole(counts.low), every),
                  .interval = every,
                  .emitters = 1.0};
}

static flow emitter_flow(estimator *estimate, bw_emitter_type_id type);

static flow phase_flow(estimator *estimate, const bw_phase *phase) {
    flow run = {.emitters = 1.0};
    if (phase->emitter.generation) {
        run = emitter_flow(estimate, phase->emitter);
    }
    const bool is_timed = phase->duration < BW_FOREVER;
    if (is_timed) {
        run.total = each(fmin, run.total, plus(run.burst, run.rate, MOST(phase->duration)));
    }
    run.length = is_timed ? LEAST(phase->duration) : run.length;
    if (phase->count != BW_UNLIMITED) {
        run.length = fmin(run.length, LEAST(phase->count) * run.interval);
    }
    run.length = phase->until == BW_UNTIL_NONE ? run.length : 0.0;
    return run;
}

static flow phases_flow(estimator *estimate, const bw_emitter_def *def) {
    flow sum = {.interval = def->together ? 0.0 : INFINITY};
    for (uint32_t i = 0; i < def->phase_count; i++) {
        const flow run = phase_flow(estimate, &def->phases[i]);
        sum.burst = plus(sum.burst, run.burst, 1.0);
        sum.total = plus(sum.total, run.total, 1.0);
        sum.rate = def->together ? plus(sum.rate, run.rate, 1.0) : each(fmax, sum.rate, run.rate);
        sum.span = fmax(sum.span, run.span);
        sum.length = def->together ? fmax(sum.length, run.length) : sum.length + run.length;
        sum.emitters =
            def->together ? sum.emitters + run.emitters : fmax(sum.emitters, run.emitters);
        sum.interval = fmin(sum.interval, run.interval);
    }
    const double loops = def->loops == BW_UNLIMITED ? INFINITY : MOST(def->loops);
    if (loops > 1.0) {
        // Each loop can start with a whole burst of every phase.
        sum.rate =
            plus(sum.rate, sum.burst, 1.0 / (sum.length > 0.0 ? sum.length : estimate->step));
        sum.burst = scaled(sum.burst, 2.0);
        sum.total = scaled(sum.total, loops);
        sum.length = times(sum.length, def->loops == BW_UNLIMITED ? INFINITY : LEAST(def->loops));
    }
    sum.length += LEAST(def->delay);
    sum.emitters += 1.0;
    return sum;
}

static flow emitter_flow(estimator *estimate, bw_emitter_type_id type) {
    known_flow *known = &estimate->emitters[type.index];
    if (known->state == UNSEEN && estimate->chain < MAX_CHAIN) {
        const bw_emitter_def *def = &estimate->file->emitters[type.index].def;
        known->state = OPEN;
        estimate->chain++;
        known->value = def->phase_count ? phases_flow(estimate, def) : volley_flow(estimate, def);
        estimate->chain--;
        known->state = DONE;
    }
    const flow unknown = {endless, endless, endless, .span = INFINITY, .emitters = INFINITY};
    return known->state == DONE ? known->value : unknown;
}

/// What a step fires is born before what dies in it is freed, which adds a step to each span.
load bw_emitter_load(estimator *estimate, bw_emitter_type_id type) {
    const flow fired = emitter_flow(estimate, type);
    const double window = fmin(fired.span + estimate->step, estimate->seconds);
    load peak = {each(fmin, fired.total, plus(fired.burst, fired.rate, window)), INFINITY};
    peak.amount.of[EMITTERS] = fired.emitters;
    return peak;
}

// What the files of this folder share. They find an upper bound on what a file's scene takes from
// each of a world's pools.
#ifndef BW_FILE_CAPACITY_ESTIMATOR_H
#define BW_FILE_CAPACITY_ESTIMATOR_H

#include "base/maths.h"
#include "file/formulas.h"

/// Chains of children or phases that are longer than this count as endless, as cycles do.
enum { MAX_CHAIN = 32 };

typedef enum pool { BULLETS, NODES, ATTACKS, CHILDREN, BEAMS, EMITTERS, POOL_COUNT } pool;

typedef struct usage {
    double of[POOL_COUNT];
} usage;

/// What one firing takes, with its descendants, and for how long.
typedef struct load {
    usage amount;
    double span;
} load;

/// What an emitter fires: in any t seconds at most burst + rate * t, and `total` in all.
typedef struct flow {
    usage burst, rate, total;
    double span;     ///< How long one volley lasts.
    double length;   ///< The least time that it runs.
    double interval; ///< The least mean time from one volley to the next.
    double emitters; ///< How many run at once.
} flow;

typedef enum progress { UNSEEN, OPEN, DONE } progress;

typedef struct known_load {
    load value;
    progress state;
} known_load;

typedef struct known_flow {
    flow value;
    progress state;
} known_flow;

typedef struct range {
    double low, high;
} range;

typedef struct estimator {
    const bw_file *file;
    double seconds, step;
    double first_volley;     ///< The highest volley number that a `fire` entry starts at.
    bool is_untimed;         ///< A formula says when some `fire` entry acts, so all may overlap.
    double slowest, fastest; ///< How fast fields can make a bullet's own time run.
    double work;
    range parameters[BW_MAX_PARAMETERS];
    known_load *types;
    known_flow *emitters;
    size_t chain;
} estimator;

static const usage endless = {{INFINITY, INFINITY, INFINITY, INFINITY, 0.0, 0.0}};

/// A product in which zero times infinity is zero.
static inline double times(double a, double b) {
    return a > 0.0 && b > 0.0 ? a * b : 0.0;
}

static inline usage plus(usage a, usage b, double factor) {
    for (size_t i = 0; i < POOL_COUNT; i++) {
        a.of[i] += times(b.of[i], factor);
    }
    return a;
}

static inline usage scaled(usage a, double factor) {
    return plus((usage){{0}}, a, factor);
}

static inline usage each(double (*pick)(double, double), usage a, usage b) {
    for (size_t i = 0; i < POOL_COUNT; i++) {
        a.of[i] = pick(a.of[i], b.of[i]);
    }
    return a;
}

static inline load either(load a, load b) {
    return (load){each(fmax, a.amount, b.amount), fmax(a.span, b.span)};
}

static inline double whole(double count) {
    return fmax(floor(count + 0.5), 1.0);
}

/// The values that the model's number at `member`, which holds `plain`, can take by its formula in
/// volleys up to `last_volley`.
range bw_range_drawn(const estimator *estimate, const void *member, double plain,
                     double last_volley);

/// The least and the most that a member can be in any volley.
#define LEAST(member) bw_range_drawn(estimate, &(member), (double)(member), INFINITY).low
#define MOST(member) bw_range_drawn(estimate, &(member), (double)(member), INFINITY).high

/// The values that a number can take in volleys up to `last_volley`.
range bw_range_varied(const estimator *estimate, range values, bw_field field,
                      const bw_variation *variations, uint32_t count, double last_volley);

/// How long a bullet stays of a type if nothing stops it, by its own clock.
range bw_stay_of(const estimator *estimate, const bw_bullet_def *def);

// What one of each takes at most, with all that it comes to fire.
load bw_type_load(estimator *estimate, bw_bullet_type_id type);
load bw_pattern_load(estimator *estimate, bw_pattern_id pattern, double last_volley);
load bw_beam_load(const estimator *estimate, const bw_beam_def *beam);
load bw_emitter_load(estimator *estimate, bw_emitter_type_id type);

#endif

// Other libraries as baselines. They do the collision alone, against our step without matrices.
#ifndef BW_BENCH_RIVAL_H
#define BW_BENCH_RIVAL_H

#include "field.h"

BW_BEGIN_DECLS

/// A frame's sweeps. Moving the bullets and removing those that hit is not timed.
typedef struct sweeps {
    struct field field; ///< Its live bullets come first, at the start of their sweeps.
    bw_vec3 *ends;      ///< Of the sweeps.
    bool *hit;          ///< What the library finds.
} sweeps;

typedef struct rival {
    const char *name;
    bool rays_only; ///< Whether it can only cast thin rays at a mesh.
    /// Null if this build lacks the library. `frame` is set up, and stays where it is.
    void *(*open)(sweeps *frame);
    /// Updates its tree if the spheres move, and fills in `hit`.
    void (*collide)(void *state);
    void (*close)(void *state);
} rival;

extern const rival rival_embree;
extern const rival rival_bullet;

/// Measures the field that `make_field` gives against a library, if that is wanted.
void field_against_rival(field (*make_field)(void), const rival *library, bench_match match);

BW_END_DECLS

#endif

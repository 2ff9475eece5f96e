// How a world reaches the GPU that is attached to it, which is a library of its own.
#ifndef BW_EMITTERS_BACKEND_H
#define BW_EMITTERS_BACKEND_H

#include "base/ticks.h"
#include "emitters/emitter_type.h"

#include <bulletweave/events.h>
#include <bulletweave/queries.h>

/// An emitter's attack or free bullet.
typedef struct bw_backend_volley {
    const bw_payload *load;
    const bw_fire_def *def; ///< Of a free bullet, `velocity` is the bullet's own.
    bw_ticks moment;
    bool follows;        ///< It goes with its emitter's mount...
    bw_transform muzzle; ///< ...at this offset.
} bw_backend_volley;

/// All null if there is no GPU.
typedef struct bw_backend {
    void *context;
    /// Has checked effects act at a moment on the bullets that a checked filter with no attack
    /// picks, or refuses. Null effects cancel them.
    bool (*order)(void *context, const bw_filter *filter, const bw_effects *effects,
                  bw_ticks moment);
    /// Checks all that checked effects lead to.
    bool (*check_effects)(void *context, const bw_effects *effects);

    // These three are null if emitters go on firing in the world.
    /// Checks all that a version of an emitter type fires, or `load` if that is BW_NONE.
    bool (*check_emitter)(void *context, uint32_t type, const bw_payload *load, bw_ticks age);
    /// Fires a volley and names what it fired in `event`, or refuses it.
    bool (*fire)(void *context, const bw_backend_volley *volley, bw_volley_event *event);
    /// Hears that an emitter which attacks may be following is about to end.
    void (*leave_emitter)(void *context, uint32_t emitter);

    bool is_stepping; ///< The step that begins is the GPU's.
} bw_backend;

/// Refuses a feature that `is_used` while a GPU is attached.
static inline bool bw_backend_allows(const bw_backend *backend, bw_errors *errors, bool is_used,
                                     const char *feature) {
    const bool is_refused = is_used && backend->context != NULL;
    if (is_refused) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU that is attached lacks %s", feature);
    }
    return !is_refused;
}

/// Passes an order on to the GPU, if there is one. No attack of the world has bullets there.
static inline bool bw_backend_order(const bw_backend *backend, const bw_filter *filter,
                                    const bw_effects *effects, bw_ticks moment) {
    return backend->order == NULL || filter->attack.generation != 0 ||
           backend->order(backend->context, filter, effects, moment);
}

#endif

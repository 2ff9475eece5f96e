// What is left of dead bullets while they fade out. The simulation never reads it.
#ifndef BW_OUTPUT_FADES_H
#define BW_OUTPUT_FADES_H

#include "output/instances.h"

/// A bullet as it was when it died.
typedef struct bw_fade {
    bw_ticks died;
    uint64_t user_data;
    bw_bullet_id id;
    bw_vec3 position, velocity;
    bw_quat rotation; ///< From a pattern's axes to the world.
    float age, scale;
    uint32_t color; ///< With as much of its alpha as had faded in.
    bw_bool drifts;
} bw_fade;

/// The fades of one type, from the first to begin to the last.
typedef struct bw_fade_queue {
    uint32_t head, tail;
    uint32_t generation; ///< Of the type's id.
} bw_fade_queue;

/// A fade holds no version of its type, and is drawn as the current one says.
typedef struct bw_fades {
    const bw_registry *types;
    bw_fade *items;
    uint32_t *next;        ///< In a queue, or among the free items.
    bw_fade_queue *queues; ///< By the index of a type's id.
    bw_index_set fading;   ///< The queues that are not empty.
    uint32_t free;         ///< The first free item below `used`, or BW_NONE.
    uint32_t count, used, capacity;
} bw_fades;

/// Whether a fade's numbers are in range, at the moment `now`.
bool bw_fade_is_sound(const bw_fade *fade, bw_ticks now);

void bw_fades_carve(bw_fades *fades, bw_arena *arena, const bw_registry *types, uint32_t capacity);

void bw_fades_clear(bw_fades *fades);

/// Adds a fade. If all are taken, it replaces the oldest of its own type, or else of the first.
void bw_fades_add(bw_fades *fades, bw_bullet_type_id type, const bw_fade *fade);

/// Drops the fades that have ended by `moment`, as far as they lead their queues.
void bw_fades_prune(bw_fades *fades, bw_ticks moment);

/// The current version of the type of a queue that is not empty, or BW_NONE if that is gone.
BW_INLINE uint32_t bw_fades_version(const bw_fades *fades, uint32_t queue) {
    return bw_registry_current(fades->types, (bw_handle){queue, fades->queues[queue].generation});
}

/// Draws a queue, whose type exists, at a moment of the last step, as bw_draw does a block. One
/// that ends in that step is drawn at each of its moments, so that all have the same instances.
uint32_t bw_fades_draw(const bw_fades *fades, uint32_t queue, const bw_instance_sink *sink,
                       const bw_env *env, bw_ticks moment, size_t index);

#endif

// What is left of dead bullets while they fade out. The simulation never reads it.
#ifndef BW_OUTPUT_FADES_H
#define BW_OUTPUT_FADES_H

#include "output/instances.h"

/// The most looks that the fades of one type have at once.
#define BW_FADE_LOOKS 4u

/// How a dead bullet's version of its type was drawn.
typedef struct bw_fade_look {
    bw_vec3 size; ///< Zero in a save that has no such look, which then takes the current version's.
    float stretch, spin, fade_out;
    uint32_t facing;
} bw_fade_look;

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
    bw_fade_look looks[BW_FADE_LOOKS];
    uint32_t users[BW_FADE_LOOKS]; ///< How many of its fades have each look.
} bw_fade_queue;

/// A fade holds no version of its type, so its queue keeps a copy of its look. It is drawn in the
/// range of the current version.
typedef struct bw_fades {
    const bw_registry *types;
    bw_fade *items;
    uint32_t *next;        ///< In a queue, or among the free items.
    uint8_t *looks;        ///< Which of its queue's each item has.
    bw_fade_queue *queues; ///< By the index of a type's id.
    bw_index_set fading;   ///< The queues that are not empty.
    uint32_t free;         ///< The first free item below `used`, or BW_NONE.
    uint32_t count, used, capacity;
} bw_fades;

BW_INLINE bw_fade_look bw_fade_look_of(const bw_type *type) {
    return (bw_fade_look){type->def.size, type->def.stretch, type->look.spin, type->look.fade_out,
                          type->def.facing};
}

BW_INLINE const bw_fade_look *bw_fades_look(const bw_fades *fades, uint32_t queue, uint32_t item) {
    return &fades->queues[queue].looks[fades->looks[item]];
}

bool bw_fade_look_is_sound(const bw_fade_look *look);

/// Whether a fade's numbers are in range, at the moment `now`.
bool bw_fade_is_sound(const bw_fade *fade, bw_ticks now);

void bw_fades_carve(bw_fades *fades, bw_arena *arena, const bw_registry *types, uint32_t capacity);

void bw_fades_clear(bw_fades *fades);

/// Adds a fade. If all are taken, it replaces the oldest of its own type, or else of the first.
/// If its type has no room for another look, the fades with the latest take on this one.
void bw_fades_add(bw_fades *fades, bw_bullet_type_id type, const bw_fade *fade, bw_fade_look look);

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

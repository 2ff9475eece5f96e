// The parts of a world.
#ifndef BW_WORLD_WORLD_H
#define BW_WORLD_WORLD_H

#include "base/heap.h"
#include "collision/broadphase.h"
#include "collision/host.h"
#include "emitters/emitter.h"
#include "world/bullet_index.h"
#include "world/instances.h"
#include "world/interrupts.h"
#include "world/past.h"
#include "world/scratch.h"
#include "world/storage/scratch.h"

#include <bulletweave/bulletweave.h>

/// The open set, and what to go back to if it is cancelled.
typedef struct bw_open_set {
    bool is_open;
    uint64_t name; ///< Its hash.
    uint32_t group_count, parameter_count;
} bw_open_set;

struct bw_world {
    bw_env env;
    bw_errors errors;
    bw_host host;
    bw_interrupts interrupts;
    bw_backend backend;

    // Definitions.
    bw_heap heap;
    bw_registry types, patterns, emitter_types, meshes;
    bw_names groups;
    bw_open_set set;

    // The rest of the simulation's state.
    bw_parameters parameters;
    bw_bullets bullets;
    bw_targets targets;
    bw_emitters emitters;
    bw_beams beams;
    bw_rewind past;

    // What is derived from it.
    bw_broadphase broadphase;
    bw_event_log events;
    bw_stats stats; ///< Only the counters of the last step.
    bw_drawing drawing;
    bw_bullet_index bullet_index;

    bw_emitting emitting; ///< Points to the parts above.
    /// If set, it runs after each call that has changed the world. Debug builds, the property tests
    /// and the fuzzers run bw_world_validate in it.
    void (*after_change)(const bw_world *world);

    // Scratch.
    bool is_paused;   ///< The running step takes no time.
    uint64_t clocked; ///< The host's clock at the end of the last pass.
    bw_motion_pass motion;
    bw_contact_scratch contacts;
    bw_storage storage;
    bw_stance *held_moves;           ///< For each piece, while late firings are swept.
    const struct bw_late_step *late; ///< Null, unless that is running.
};

/// The bytes that a world of `def` takes; 0 if the def is refused.
size_t bw_world_measure(bw_errors *errors, const bw_world_def *def);

/// Makes a world in the host's block, or returns null.
bw_world *bw_world_make(bw_errors *errors, const bw_world_def *def, void *memory, size_t size);

// These go through the table of subsystems.

void bw_world_carve(bw_world *world, bw_arena *arena);

/// A nonzero digest of the simulation's state. Where things lie in memory is no part of it.
uint64_t bw_world_digest(const bw_world *world);

/// Makes `origin` the new (0, 0, 0).
void bw_world_shift(bw_world *world, bw_vec origin);

/// The first invariant that does not hold between steps, or null. It reads all that is alive.
const char *bw_world_validate(const bw_world *world);

/// The registry of each kind of definition.
BW_INLINE bw_registry *bw_world_registry(bw_world *world, size_t index) {
    bw_registry *const registries[BW_REGISTRY_COUNT] = {&world->types, &world->patterns,
                                                        &world->emitter_types, &world->meshes};
    return registries[index];
}

#endif

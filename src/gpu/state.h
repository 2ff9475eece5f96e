// The parts of a bw_gpu, and what its entry points share.
#ifndef BW_GPU_STATE_H
#define BW_GPU_STATE_H

#include "api/call.h"
#include "gpu/answers.h"
#include "gpu/rehearsal.h"
#include "gpu/reports.h"
#include "gpu/tables/history.h"
#include "gpu/trees.h"

/// The model that the host gave a bullet type.
typedef struct bw_type_model {
    uint32_t generation; ///< Of that type.
    bw_gpu_model model;
} bw_type_model;

/// What bw_gpu_write_instances works in, and leaves.
typedef struct bw_gpu_drawing {
    bw_type_model *models;    ///< By the index of a type's id.
    bw_gpu_command *commands; ///< In draw order.
    uint32_t *places;         ///< Among those, by version.
    bw_gpu_draw *draws;
    uint32_t draw_count;
} bw_gpu_drawing;

struct bw_gpu {
    bw_world *world;
    bw_gpu_def def; ///< With no BW_AUTO left.
    bw_device *device;
    bw_gpu_constants constants;
    bw_gpu_constants sent; ///< As the device has them.
    uint64_t batch_size, spare_size;
    bool is_started;     ///< Whether the device's buffers have been cleared.
    bool has_unreported; ///< Whether the GPU may have events that no report will bring.
    bool has_arcs;       ///< Whether any bullet may be on one.

    bw_feature_walk walk;
    bw_gpu_heap heap;
    bw_gpu_types types;
    bw_zones zones;
    bw_history history;
    bw_slots slots;
    bw_trees trees;
    bw_answers answers;
    bw_reports reports;
    bw_rehearsal rehearsal;
    bw_gpu_drawing drawing;
};

/// bw_call_begin for a call that changes a bw_gpu, which may be null.
static inline bool bw_gpu_call_begin(bw_call *call, bw_gpu *gpu, const char *name) {
    return bw_call_begin(call, gpu != NULL ? gpu->world : NULL, name, BW_CHANGES) && gpu != NULL;
}

/// For what is fired at a moment of the coming step, or as it starts.
static inline bw_origin bw_gpu_origin(const bw_gpu *gpu, bw_ticks moment) {
    return (bw_origin){.moment = moment,
                       .step = gpu->constants.finished_step + 1,
                       .next_order = gpu->zones.end,
                       .stamp = {gpu->constants.round + 1, 0}};
}

static inline bw_bullet_id bw_gpu_bullet_id(const bw_gpu *gpu, uint32_t slot, uint32_t generation) {
    return (bw_bullet_id){gpu->world->env.def.max_bullets + slot, generation};
}

static inline bw_attack_id bw_gpu_attack_id(const bw_gpu *gpu, uint32_t attack) {
    return (bw_attack_id){gpu->world->env.def.max_attacks + attack,
                          gpu->trees.pool.generations[attack]};
}

#endif

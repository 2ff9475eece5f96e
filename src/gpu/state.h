// The parts of a bw_gpu, and what its entry points share.
#ifndef BW_GPU_STATE_H
#define BW_GPU_STATE_H

#include "api/call.h"
#include "gpu/answers.h"
#include "gpu/features.h"
#include "gpu/history.h"
#include "gpu/reports.h"
#include "gpu/trees.h"

/// The model that the host gave a bullet type.
typedef struct bw_type_model {
    uint32_t generation; ///< Of that type.
    bw_gpu_model model;
} bw_type_model;

/// What bw_gpu_write_instances works in, and leaves.
typedef struct bw_gpu_drawing {
    bw_type_model *models;    ///< By the index of a type's id.
    bw_gpu_command *commands; ///< By version.
    bw_gpu_draw *draws;
    uint32_t draw_count;
} bw_gpu_drawing;

struct bw_gpu {
    bw_world *world;
    bw_gpu_def def; ///< With no BW_AUTO left.
    bw_device *device;
    bw_gpu_constants constants;
    size_t batch_size;   ///< Of the buffer through which batches go.
    bool has_unreported; ///< Whether the GPU may have events that no report will bring.

    bw_slots slots;
    bw_trees trees;
    bw_history history;
    bw_answers answers;
    bw_reports reports;
    bw_gpu_drawing drawing;
    bw_phase_walk walk;
};

/// bw_call_begin for a call that changes a bw_gpu, which may be null.
static inline bool bw_gpu_call_begin(bw_call *call, bw_gpu *gpu, const char *name) {
    return bw_call_begin(call, gpu != NULL ? gpu->world : NULL, name, BW_CHANGES) && gpu != NULL;
}

/// Runs a kernel with a thread for each of `count` items, or a group for each of `count` pages.
static inline void bw_gpu_run(bw_gpu *gpu, bw_program program, uint32_t count,
                              uint32_t items_a_group) {
    gpu->constants.count = count;
    bw_device_set_constants(gpu->device, &gpu->constants);
    bw_device_run(gpu->device, program, bw_groups_for(count, items_a_group));
}

static inline bw_bullet_id bw_gpu_bullet_id(const bw_gpu *gpu, uint32_t slot, uint32_t generation) {
    return (bw_bullet_id){gpu->world->env.def.max_bullets + slot, generation};
}

static inline bw_attack_id bw_gpu_attack_id(const bw_gpu *gpu, uint32_t attack) {
    return (bw_attack_id){gpu->world->env.def.max_attacks + attack,
                          gpu->trees.pool.generations[attack]};
}

#endif

// The order of the kernels. A round takes every bullet as far toward the end of the latest step as
// it may go, and reports what happened.
#ifndef BW_GPU_ROUNDS_H
#define BW_GPU_ROUNDS_H

#include "gpu/state.h"

/// Begins to use the device, or refuses. The functions below stand between this and bw_gpu_leave.
bool bw_gpu_enter(bw_gpu *gpu);
void bw_gpu_leave(const bw_gpu *gpu);

/// Runs at least `groups` groups of a kernel, which is not 0, and then a barrier.
void bw_gpu_run(bw_gpu *gpu, bw_program program, bw_gpu_launch launch, uint32_t groups);

/// Likewise, on each page of each bank.
void bw_gpu_run_pages(bw_gpu *gpu, bw_program program);

/// Has the GPU take in all that has been fired, killed and ordered since it was last told.
void bw_gpu_catch_up(bw_gpu *gpu);

/// Starts a round, with answers to the latest candidates.
void bw_gpu_play_round(bw_gpu *gpu, bw_round_kind kind);

/// Waits for the GPU, and plays rounds until no bullet is held and no event is queued, or until the
/// event arrays are full. False if the device is lost.
bool bw_gpu_settle(bw_gpu *gpu);

/// Refuses a device that cannot be waited for.
static inline bool bw_gpu_check_waiting(const bw_gpu *gpu) {
    if (!gpu->device->can_wait) {
        bw_refuse(&gpu->world->errors, BW_ERROR_STATE, "it waits for the GPU, and submit is null");
    }
    return gpu->device->can_wait;
}

#endif

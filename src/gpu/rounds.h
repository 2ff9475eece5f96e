// The order of the kernels. A round takes every bullet as far toward the end of the latest step as
// it may go, and reports what happened.
#ifndef BW_GPU_ROUNDS_H
#define BW_GPU_ROUNDS_H

#include "gpu/state.h"

/// Sends the GPU all that has been fired and killed since it was last told.
void bw_gpu_flush(bw_gpu *gpu);

/// Starts a round, with answers to the latest candidates. See bw_reports_bind for `settling`.
void bw_gpu_play_round(bw_gpu *gpu, bool settling);

/// Waits for the GPU, and plays rounds until no bullet is held and no event is queued, or until the
/// event arrays are full. False if the device is lost.
bool bw_gpu_settle(bw_gpu *gpu);

#endif

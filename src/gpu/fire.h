// Brings bullets onto the GPU, for the host and for the world's emitters.
#ifndef BW_GPU_FIRE_H
#define BW_GPU_FIRE_H

#include "gpu/state.h"

/// The functions through which a world reaches `gpu`.
bw_backend bw_gpu_backend(bw_gpu *gpu);

#endif

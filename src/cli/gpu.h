// bw trace --gpu.
#ifndef BW_CLI_GPU_H
#define BW_CLI_GPU_H

#include "playback.h"

/// Has the playback's bullets simulated on the GPU from now on. If it fails it says why.
bool move_to_gpu(playback *playing, const char *api);

#endif

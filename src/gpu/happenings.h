// What the CPU does of a report's hits, grazes, explosions and child attacks.
#ifndef BW_GPU_HAPPENINGS_H
#define BW_GPU_HAPPENINGS_H

#include "gpu/state.h"

/// The places of happenings in the order of their moments, until the next call.
const uint64_t *bw_happenings_sort(const bw_gpu *gpu, const bw_gpu_happening *happenings,
                                   uint32_t count);

/// Deals the damage of a hit or an explosion to the world's targets, or to a copy of those.
void bw_happening_harm(bw_gpu *gpu, const bw_gpu_happening *happening, bw_targets *harmed,
                       bw_event_log *events);

/// Applies them in that order, so that the right hit breaks its target.
void bw_happenings_apply(bw_gpu *gpu, const bw_gpu_happening *happenings, uint32_t count);

#endif

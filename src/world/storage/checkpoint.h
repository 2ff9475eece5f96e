// Checkpoints. The large subsystems copy their memory as it lies, links and caches included. The
// others write their sections of a snapshot, with references as they are.
#ifndef BW_WORLD_STORAGE_CHECKPOINT_H
#define BW_WORLD_STORAGE_CHECKPOINT_H

#include "world/world.h"

/// Writes a checkpoint to `bytes`, or only measures it if that is null, and returns its size.
uint64_t bw_checkpoint_write(bw_world *world, unsigned char *bytes);

/// Rolls a world back, unless the checkpoint is plainly not one that it can take.
bool bw_checkpoint_read(bw_world *world, const void *bytes, size_t size);

#endif

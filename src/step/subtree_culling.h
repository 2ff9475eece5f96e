// Finds the leaves of large attacks that nothing can happen to in a step, without placing them.
#ifndef BW_STEP_SUBTREE_CULLING_H
#define BW_STEP_SUBTREE_CULLING_H

#include "attacks/frame.h"
#include "world/world.h"

/// Fewer leaves are placed for less than it would cost to rule them out.
#define BW_FEWEST_TO_CULL 96u

/// Whether the rows from `first` up to `end`, which are the leaves of an open frame and are active
/// throughout the step, stay away from every target and within the bounds. It overwrites the frame.
/// It only ever errs toward false, so no result depends on it.
bool bw_leaves_can_be_culled(const bw_world *world, bw_frame *frame, const bw_type *type,
                             uint32_t first, uint32_t end);

#endif

// Finds the leaves of large attacks that nothing can happen to in a slice, without placing them.
#ifndef BW_STEP_SUBTREE_CULLING_H
#define BW_STEP_SUBTREE_CULLING_H

#include "attacks/block.h"
#include "collision/probe.h"

/// Fewer leaves are placed for less than it would cost to rule them out.
#define BW_FEWEST_TO_CULL 96u

/// Whether the leaves of a run, which are active throughout the slice and keep within `sag` of
/// their chords, stay away from every target and within the bounds. It overwrites the run's frame.
/// It only ever errs toward false, so no result depends on it.
bool bw_leaves_can_be_culled(const bw_targets *targets, bw_leaf_run *run, const bw_type *type,
                             double sag);

#endif

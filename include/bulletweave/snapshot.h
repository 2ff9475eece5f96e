// Saving a world's state and going back to it, for rollback and for joining a game late.
//
// A snapshot holds all that the simulation depends on except definitions, hooks and workers. Only
// the same version of the library reads it, so it is no format for saved games.
#ifndef BULLETWEAVE_SNAPSHOT_H
#define BULLETWEAVE_SNAPSHOT_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The bytes that a snapshot would take now. It follows what is alive. Zero if refused.
BW_API size_t bw_world_snapshot_size(bw_world *world);

/// Writes a snapshot to `buffer`, at any alignment, and returns its size. Returns zero, with
/// BW_ERROR_CAPACITY, if that is more than `capacity`. Changes no simulation state.
BW_API size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity);

/// Puts a world into the state of a snapshot, which may come from another world, address or
/// platform with the same capacities, axes and definitions. The same calls then give the same ids,
/// events and hashes as they did there. Ids that were made after the snapshot must be forgotten,
/// since they will be handed out again. The last step's events become empty.
///
/// Everything is checked first. A snapshot that is cut short, damaged or forged, or that is of
/// another version or other definitions, gets BW_ERROR_DATA and leaves the world untouched.
BW_API bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size);

BW_END_DECLS

#endif

// Three ways to keep a world's state and go back to it:
//
// - A checkpoint is an unchecked copy, which only the world that made it takes back.
// - A snapshot is checked, and any world of the same release takes it that has the definitions
//   which it uses. It is for other processes and machines.
// - A save also holds those definitions, and every later release reads it. It is for storage.
//
// None holds hooks, workers or the last step's events, which going back empties. Ids that were made
// in between must be forgotten, since they will be handed out again. Buffers may have any
// alignment.
#ifndef BULLETWEAVE_SNAPSHOT_H
#define BULLETWEAVE_SNAPSHOT_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The format of the saves that this release writes. It reads that and all before it.
#define BW_SAVE_FORMAT 1u

/// How the definitions that a save uses differ from those that it was loaded among.
typedef struct bw_load_report {
    uint32_t changed; ///< What is in flight finishes as it was, and new shots use the new version.
    uint32_t removed; ///< What is in flight finishes, but whatever names one fires nothing.
    bw_bool
        renumbered; ///< Bullets have new ids, to fit a smaller pool: see bw_world_loaded_bullet.
    uint32_t reserved[13];
    char text[1024]; ///< A line that names each, for as many as fit. Always terminated.
} bw_load_report;

/// The bytes that a checkpoint would take now. It follows what is alive. Zero if refused.
BW_API size_t bw_world_checkpoint_size(bw_world *world);

/// Writes a checkpoint to `buffer` and returns its size. Returns zero, with BW_ERROR_CAPACITY, if
/// that is more than `capacity`. Changes no simulation state.
BW_API size_t bw_world_checkpoint(bw_world *world, void *buffer, size_t capacity);

/// Puts a world back into the state of one of its own checkpoints, whose bytes it trusts. The same
/// calls then give the same ids, events and hashes. It refuses one of another world or size, and
/// one that needs a version of a definition which has been replaced and freed since.
BW_API bw_result bw_world_roll_back(bw_world *world, const void *checkpoint, size_t size);

/// The bytes that a snapshot would take now. It follows what is alive. Zero if refused.
BW_API size_t bw_world_snapshot_size(bw_world *world);

/// Writes a snapshot to `buffer` and returns its size. Returns zero, with BW_ERROR_CAPACITY, if
/// that is more than `capacity`. Changes no simulation state.
BW_API size_t bw_world_snapshot(bw_world *world, void *buffer, size_t capacity);

/// Puts a world into the state of a snapshot, which may come from another world or platform. The
/// same calls then give the same ids, events and hashes as they did there. The world needs the same
/// axes, `when_full` and `max_rounds`, room for the ids that are alive, and the definitions that
/// what is in flight uses or can come to use. Their looks and their order do not matter.
///
/// Everything is checked first. A snapshot that is cut short, damaged or forged, or that does not
/// suit the world, gets BW_ERROR_DATA and leaves the world untouched.
BW_API bw_result bw_world_restore(bw_world *world, const void *snapshot, size_t size);

/// The bytes that a save would take now. Zero if refused, as one of over 4 GiB is.
BW_API size_t bw_world_save_size(bw_world *world);

/// Writes a save to `buffer` and returns its size. Returns zero, with BW_ERROR_CAPACITY, if that is
/// more than `capacity`. Changes no simulation state.
BW_API size_t bw_world_save(bw_world *world, void *buffer, size_t capacity);

/// Puts a world, with the same axes and with today's definitions, into the state of a save. Where
/// those differ from the save's, it is as if they had been reloaded just after it was made, and
/// `report`, unless that is null, names them. Every id but those of definitions stays valid, unless
/// the report says that bullets were renumbered.
///
/// Everything is checked first. A save that is cut short, damaged or forged gets BW_ERROR_DATA, and
/// one that does not fit gets BW_ERROR_CAPACITY. Either leaves the world untouched.
BW_API bw_result bw_world_load(bw_world *world, const void *save, size_t size,
                               bw_load_report *report);

/// The id that the last load gave to the bullet that was saved as `saved`, or a null id if there is
/// no such bullet. After a load that renumbered them, ask before the next step.
BW_API bw_bullet_id bw_world_loaded_bullet(bw_world *world, bw_bullet_id saved);

/// How many times the world has rolled back, restored or loaded. Whatever keeps ids beside it, as
/// trails do, can tell by this that some may now name other things. Zero for a null world.
BW_API uint32_t bw_world_restore_count(const bw_world *world);

BW_END_DECLS

#endif

// What writing and reading snapshots and saves work in.
#ifndef BW_WORLD_STORAGE_SCRATCH_H
#define BW_WORLD_STORAGE_SCRATCH_H

#include "base/registry.h"
#include "base/ticks.h"

#include <bulletweave/definitions.h>
#include <bulletweave/snapshot.h>

#define BW_GROUP_COUNT 32u

/// What one of the definitions that a snapshot lists is in the world that reads it.
typedef struct bw_match {
    bw_handle saved, id;
    uint32_t version; ///< BW_NONE if nothing in flight uses it.
    bool is_revived;  ///< The version has been made for this load, which holds it.
} bw_match;

/// Those of one kind: the replaced versions, oldest first, and then the current ones by id.
typedef struct bw_matches {
    bw_match *items;
    uint32_t capacity, count, replaced;
} bw_matches;

/// A permutation of the groups.
typedef struct bw_group_map {
    uint8_t bits[BW_GROUP_COUNT];
} bw_group_map;

/// New slots for the bullets of a save that does not fit the ring: each gets its rank.
typedef struct bw_renumbering {
    const unsigned char *slots; ///< The old ones, rising, at any alignment. Null if they stay.
    uint32_t count;
} bw_renumbering;

/// How far the leaves of one attack have been written.
typedef struct bw_leaf_cursor {
    uint32_t next;
    uint32_t least; ///< The place after that of the latest, or BW_NONE if they are out of order.
} bw_leaf_cursor;

typedef struct bw_storage {
    /// For each version: its place, from 1, among those of its kind that are being written; or 0.
    uint32_t *numbers[BW_REGISTRY_COUNT];
    uint64_t *order, *spare; ///< Each has room for every version of every kind.
    bw_leaf_cursor *cursors; ///< For each attack.

    // How the references that are being read become the world's own.
    bw_matches matches[BW_REGISTRY_COUNT];
    bw_parameter_id saved_parameters[BW_MAX_PARAMETERS], parameters[BW_MAX_PARAMETERS];
    uint32_t parameter_count;
    bw_group_map groups, saved_groups; ///< To the world's bits, and back.
    bw_renumbering renumbering;

    // A bit for each index that a check has met.
    uint32_t *seen;      ///< Of the kind that it is reading.
    uint32_t *slots;     ///< Of bullets.
    uint32_t *leaves;    ///< Of bullets in trees, until their attacks are met.
    uint32_t *followed;  ///< Of emitters that attacks follow, until each is met.
    uint32_t *new_colds; ///< Of cold data, in their order, that are not as the one before.
    uint32_t slot_count; ///< The length of the first two.
    uint32_t cold_count; ///< That it has met, or that have been loaded.
    uint32_t leaf_count, piece_count; ///< That it has met.
    bw_ticks earliest;                ///< No bullet is further behind the clock than this.

    // What the last load has left for the host.
    uint32_t restore_count;
    bw_load_report report;
    bw_renumbering loaded; ///< It borrows a step's scratch...
    bw_ticks loaded_at;    ///< ...so it lasts only while the clock reads this.
    uint32_t passages;     ///< That have been checked.
} bw_storage;

#endif

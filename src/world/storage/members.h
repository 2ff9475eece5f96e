// The members of structs that lie inside several others, as rows for the tables of those.
#ifndef BW_WORLD_STORAGE_MEMBERS_H
#define BW_WORLD_STORAGE_MEMBERS_H

#include "base/storage/table.h"

// clang-format off
#define BW_WITHIN(most) .low = -(double)(most), .high = (double)(most)

// IN(member) is the path to a member of the def. These rows are checked by bw_check_beam.
#define BW_BEAM_DEF_MEMBERS(type, IN)                                                              \
    BW_SAVED(type, IN(warning)),                                                                  \
    BW_SAVED(type, IN(duration)),                                                                 \
    BW_SAVED(type, IN(turn)),                                                                     \
    BW_SAVED(type, IN(tail)),                                                                     \
    BW_SAVED(type, IN(axis)),                                                                     \
    BW_SAVED(type, IN(length)),                                                                   \
    BW_SAVED(type, IN(radius)),                                                                   \
    BW_SAVED(type, IN(damage)),                                                                   \
    BW_SAVED_AS(type, IN(hurts), BW_HOLDS_GROUPS),                                                \
    BW_SAVED_AS(type, IN(stopped_by), BW_HOLDS_GROUPS),                                           \
    BW_SAVED(type, IN(color), .is_look = true), \
    BW_SAVED(type, IN(by_part)), \
    BW_SAVED(type, IN(grazes))

#define BW_MOUNT_MEMBERS(type)                                                                     \
    BW_SAVED(type, mount.since),                                                                  \
    BW_SAVED(type, mount.from),                                                                   \
    BW_SAVED(type, mount.to),                                                                     \
    BW_SAVED(type, mount.offset),                                                                 \
    BW_SAVED(type, mount.velocity, BW_WITHIN(BW_MOST_SPEED)),                                     \
    BW_SAVED_AS(type, mount.carrier, BW_HOLDS_PIECE),                                             \
    BW_SAVED(type, mount.carrier_generation)
// clang-format on

/// Those of the `route` of `holder`.
#define BW_ROUTE_MEMBERS(holder)                                                                   \
    BW_SAVED(holder, route.legs[0].type), BW_SAVED(holder, route.legs[0].base),                    \
        BW_SAVED(holder, route.legs[1].type), BW_SAVED(holder, route.legs[1].base),                \
        BW_SAVED(holder, route.pace, .high = BW_MAX_TIME_SCALE)

// clang-format off
#define BW_EFFECTS_MEMBERS(type, IN)                                                               \
    BW_SAVED_AS(type, IN(aim), BW_HOLDS_GROUPS),                                                   \
    BW_SAVED(type, IN(turn)),                                                                      \
    BW_SAVED(type, IN(speed), .fallback = -1),                                                     \
    BW_SAVED(type, IN(over)),                                                                      \
    BW_SAVED(type, IN(fire)),                                                                      \
    BW_SAVED(type, IN(heading)),                                                                   \
    BW_SAVED_AS(type, IN(groups), BW_HOLDS_GROUPS, .fallback = BW_GROUP_ALL),                      \
    BW_SAVED(type, IN(inherit)),                                                                   \
    BW_SAVED(type, IN(become)),                                                                    \
    BW_SAVED(type, IN(end))
// clang-format on

#endif

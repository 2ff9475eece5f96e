// What every entry point does first and last:
//
//     bw_call call;
//     const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) && work(world);
//     return bw_call_end(&call, good);
#ifndef BW_WORLD_CALL_H
#define BW_WORLD_CALL_H

#include "base/float_mode.h"
#include "world/world.h"

/// What a call does, as the set of modes in which it is taken.
typedef enum bw_access {
    BW_CHANGES = 1 << BW_MODE_IDLE,
    BW_READS = 1 << BW_MODE_IDLE | 1 << BW_MODE_HOOK,
    BW_DEFINES = 1 << BW_MODE_IDLE | 1 << BW_MODE_SET,
    BW_ENDS_SET = 1 << BW_MODE_SET,
    BW_ENDS_STEP = 1 << BW_MODE_STEP,
} bw_access;

typedef struct bw_call {
    bw_world *world;
    const char *outer; ///< The call whose hook has made this one.
    bw_float_mode host;
} bw_call;

/// Refuses a call that the world's mode does not allow.
void bw_call_refuse(bw_world *world, bw_access access);

/// Whether the call may go on. Either way, bw_call_end must follow.
BW_INLINE bool bw_call_begin(bw_call *call, bw_world *world, const char *name, bw_access access) {
    *call = (bw_call){world, NULL, 0};
    if (world == NULL) {
        return false;
    }
    call->host = bw_float_mode_enter();
    call->outer = world->errors.call;
    world->errors.call = name;
    if (((uint32_t)access >> world->mode & 1u) == 0) {
        bw_call_refuse(world, access);
        return false;
    }
    return true;
}

/// Returns the call's result: unless it `succeeded`, that of the refusal just recorded.
BW_INLINE bw_result bw_call_end(const bw_call *call, bool succeeded) {
    if (call->world == NULL) {
        return BW_ERROR_ARGUMENT;
    }
    call->world->errors.call = call->outer;
    bw_float_mode_leave(call->host);
    return bw_result_of(&call->world->errors, succeeded);
}

/// Whether what is created now waits for the open set.
BW_INLINE bool bw_world_is_staging(const bw_world *world) {
    return world->mode == BW_MODE_SET;
}

// Each of these finds what an id names, or else refuses the id and returns BW_NONE.

/// The row of a bullet.
uint32_t bw_require_bullet(bw_world *world, const char *name, bw_bullet_id bullet);
/// The piece of a target, or of one of its parts if `part` is not null.
uint32_t bw_require_piece(bw_world *world, const char *name, bw_target_id target, bw_part_id part);

#endif

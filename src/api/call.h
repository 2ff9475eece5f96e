// What every entry point does first and last:
//
//     bw_call call;
//     const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES) && work(world);
//     return bw_call_end(&call, good);
#ifndef BW_API_CALL_H
#define BW_API_CALL_H

#include "base/float_mode.h"
#include "world/world.h"

/// What a world is in the middle of, which decides the calls that it takes.
typedef enum bw_mode {
    BW_MODE_IDLE,
    BW_MODE_SET,       ///< A set of definitions is open.
    BW_MODE_STEP,      ///< From bw_world_step_begin until bw_world_step_end returns.
    BW_MODE_HOOK,      ///< The host's code is running...
    BW_MODE_INTERRUPT, ///< ...or that of an interrupt.
} bw_mode;

/// What a call does, as the set of modes in which it is taken.
typedef enum bw_access {
    BW_CHANGES = 1 << BW_MODE_IDLE,
    BW_CHANGES_BULLETS = 1 << BW_MODE_IDLE | 1 << BW_MODE_INTERRUPT,
    BW_READS = 1 << BW_MODE_IDLE | 1 << BW_MODE_HOOK | 1 << BW_MODE_INTERRUPT,
    BW_DEFINES = 1 << BW_MODE_IDLE | 1 << BW_MODE_SET,
    BW_ENDS_SET = 1 << BW_MODE_SET,
    BW_ENDS_STEP = 1 << BW_MODE_STEP,
    /// Added for a call that leaves each bullet that survives it where it is, at the same size.
    BW_KEEPS_PLACES = 1 << 8,
} bw_access;

typedef struct bw_call {
    bw_world *world;
    const char *outer; ///< The call whose hook has made this one.
    bw_float_mode host;
    bw_access access;
} bw_call;

BW_INLINE bw_mode bw_world_mode(const bw_world *world) {
    return world->host.in_hook         ? BW_MODE_HOOK
           : world->env.is_interrupted ? BW_MODE_INTERRUPT
           : world->env.is_stepping    ? BW_MODE_STEP
           : world->set.is_open        ? BW_MODE_SET
                                       : BW_MODE_IDLE;
}

/// Refuses a call that the world's mode does not allow.
void bw_call_refuse(bw_world *world, bw_access access);

/// Whether the call may go on. Either way, bw_call_end must follow.
BW_INLINE bool bw_call_begin(bw_call *call, bw_world *world, const char *name, bw_access access) {
    *call = (bw_call){world, NULL, 0, access};
    if (world == NULL) {
        return false;
    }
    call->host = bw_float_mode_enter();
    call->outer = world->errors.call;
    world->errors.call = name;
    if (((uint32_t)access >> bw_world_mode(world) & 1u) == 0) {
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
    if (call->access != BW_READS) {
        bw_bullet_index_note(&call->world->bullet_index, (call->access & BW_KEEPS_PLACES) != 0);
    }
    if (call->world->after_change != NULL && call->access != BW_READS &&
        bw_world_mode(call->world) == BW_MODE_IDLE) {
        call->world->after_change(call->world);
    }
    call->world->errors.call = call->outer;
    bw_float_mode_leave(call->host);
    return bw_result_of(&call->world->errors, succeeded);
}

// Each of these finds what an id names, or else refuses the id and returns BW_NONE.

/// The row of a bullet.
uint32_t bw_require_bullet(bw_world *world, const char *name, bw_bullet_id bullet);
/// The piece of a target, or of one of its parts if `part` is not null.
uint32_t bw_require_piece(bw_world *world, const char *name, bw_target_id target, bw_part_id part);

// Checks of arguments that several entry points take.

bool bw_check_fire_def(bw_world *world, const bw_fire_def *def, bool is_attack);

bool bw_check_shot(bw_world *world, const bw_shot *shot);

bool bw_check_picking(bw_world *world, const bw_filter *filter);

#endif

// Words the refusals that entry points share.
#include "world/call.h"

void bw_call_refuse(bw_world *world, bw_access access) {
    static const char reasons[][64] = {"no step has begun", "a set of definitions is open",
                                       "a step is running: call bw_world_step_end first",
                                       "a hook may only read the world"};
    const bool lacks_set = access == BW_ENDS_SET && world->mode == BW_MODE_IDLE;
    bw_refuse(&world->errors, BW_ERROR_STATE, "%s",
              lacks_set ? "no set is open" : reasons[world->mode]);
}

uint32_t bw_require_bullet(bw_world *world, const char *name, bw_bullet_id bullet) {
    const uint32_t row = bw_rows_find(&world->rows, bullet);
    if (row == BW_NONE) {
        bw_refuse_id(&world->errors, name, bullet.index, bullet.generation);
    }
    return row;
}

uint32_t bw_require_piece(bw_world *world, const char *name, bw_target_id target, bw_part_id part) {
    const bw_targets *const targets = &world->targets;
    if (!bw_pool_check_id(&targets->pool, &world->errors, name, target.index, target.generation)) {
        return BW_NONE;
    }
    if (part.generation == 0) {
        return target.index;
    }
    if (!bw_pool_check_id(&targets->parts, &world->errors, "part", part.index, part.generation)) {
        return BW_NONE;
    }
    const uint32_t piece = bw_part_piece(targets, part.index);
    if (targets->pieces[piece].target != target.index) {
        bw_refuse(&world->errors, BW_ERROR_ARGUMENT, "part is {%u, %u}, which is not a part of %s",
                  part.index, part.generation, name);
        return BW_NONE;
    }
    return piece;
}

// Words the refusals that entry points share.
#include "api/call.h"
#include "collision/filter.h"
#include "world/late.h"

void bw_call_refuse(bw_world *world, bw_access access) {
    static const char reasons[][64] = {"no step has begun", "a set of definitions is open",
                                       "a step is running: call bw_world_step_end first",
                                       "a hook may only read the world",
                                       "an interrupt may only read the world and change bullets"};
    const bool lacks_set = access == BW_ENDS_SET && bw_world_mode(world) == BW_MODE_IDLE;
    bw_refuse(&world->errors, BW_ERROR_STATE, "%s",
              lacks_set ? "no set is open" : reasons[bw_world_mode(world)]);
}

uint32_t bw_require_bullet(bw_world *world, const char *name, bw_bullet_id bullet) {
    const uint32_t row = bw_rows_find(&world->bullets.rows, bullet);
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

static bool check_time_scale(bw_world *world, const bw_fire_def *def, bool is_attack) {
    bw_errors *const errors = &world->errors;
    if (!is_attack) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "has_time_scale is set, which is only for an attack");
        return false;
    }
    return bw_check_range(errors, "time_scale", (double)def->time_scale, 0.0, BW_MAX_TIME_SCALE) &&
           bw_backend_allows(&world->backend, errors, true, "attacks with a time_scale");
}

bool bw_check_fire_def(bw_world *world, const bw_fire_def *def, bool is_attack) {
    bw_errors *const errors = &world->errors;
    if (!bw_check_pointer(errors, "def", def)) {
        return false;
    }
    const bool is_attached = def->attach_to.generation != 0 || def->attach_part.generation != 0;
    return bw_check_transform(errors, "transform", def->transform) &&
           bw_check_vec3(errors, "velocity", def->velocity) &&
           bw_check_size(errors, "age", def->age) &&
           (!def->sweeps_age || bw_check_late(world, def->age)) &&
           bw_backend_allows(&world->backend, errors, def->seed != 0, "own seeds") &&
           (!def->has_time_scale || check_time_scale(world, def, is_attack)) &&
           bw_check_count(errors, "team", def->team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
           (!is_attached ||
            bw_require_piece(world, "attach_to", def->attach_to, def->attach_part) != BW_NONE);
}

bool bw_check_shot(bw_world *world, const bw_shot *shot) {
    bw_errors *const errors = &world->errors;
    if (shot != NULL && bw_is_sane_vec3(shot->position) && bw_is_sane_vec3(shot->velocity) &&
        (shot->team / (BW_MAX_TEAM + 1) | shot->seed | shot->reserved[0]) == 0 &&
        shot->age == 0.0f) {
        return true;
    }
    return bw_check_pointer(errors, "shot", shot) &&
           bw_check_vec3(errors, "position", shot->position) &&
           bw_check_vec3(errors, "velocity", shot->velocity) &&
           bw_check_count(errors, "team", shot->team, 0, BW_MAX_TEAM) &&
           (shot->age == 0.0f || bw_check_late(world, (double)shot->age)) &&
           bw_backend_allows(&world->backend, errors, shot->seed != 0, "own seeds") &&
           bw_check_reserved(errors, "shot", shot->reserved, sizeof shot->reserved);
}

bool bw_check_picking(bw_world *world, const bw_filter *filter) {
    return bw_check_filter(&world->types, &world->errors, filter) &&
           (filter->attack.generation == 0 ||
            bw_pool_check_id(&world->bullets.attacks.pool, &world->errors, "filter.attack",
                             filter->attack.index, filter->attack.generation));
}

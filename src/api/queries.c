// The entry points of queries.h.
#include "api/call.h"
#include "attacks/bullet.h"
#include "collision/damage.h"
#include "world/picker.h"

bw_filter bw_filter_default(void) {
    return (bw_filter){.transform = bw_transform_at(0.0f, 0.0f, 0.0f)};
}

static bool start_picking(bw_picker *walk, bw_world *world, const bw_filter *filter) {
    if (!bw_check_picking(world, filter)) {
        return false;
    }
    bw_rows_sequence(&world->bullets.rows);
    bw_picker_begin(walk, &world->bullets, filter);
    return true;
}

size_t bw_bullets_find(bw_world *world, const bw_filter *filter, bw_bullet_id *bullets,
                       bw_vec3 *positions, size_t capacity) {
    bw_call call;
    bw_picker walk;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_READS) && start_picking(&walk, world, filter);
    const bool writes = good && capacity > 0 && (bullets != NULL || positions != NULL);
    size_t count = good && !writes ? bw_picker_count(&walk, &world->bullet_index) : 0;
    if (writes) {
        bw_picker_use_index(&walk, &world->bullet_index);
    }
    for (; writes && bw_picker_next(&walk); count++) {
        if (bullets != NULL && count < capacity) {
            bullets[count] = world->bullets.rows.records[walk.row].id;
        }
        if (positions != NULL && count < capacity) {
            positions[count] = walk.position;
        }
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_bullet_id bw_bullets_nearest(bw_world *world, const bw_filter *filter, bw_vec3 point) {
    bw_call call;
    bw_picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_vec3(&world->errors, "point", point) &&
                      start_picking(&walk, world, filter);
    const uint32_t row =
        good ? bw_picker_nearest(&walk, &world->bullet_index, bw_vec_from(point)) : BW_NONE;
    (void)bw_call_end(&call, good);
    return row != BW_NONE ? world->bullets.rows.records[row].id : (bw_bullet_id){0, 0};
}

size_t bw_bullets_cancel(bw_world *world, const bw_filter *filter) {
    bw_call call;
    bw_picker walk;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES | BW_KEEPS_PLACES) &&
                      start_picking(&walk, world, filter) &&
                      bw_backend_order(&world->backend, filter, NULL, bw_env_reached(&world->env));
    if (good) {
        bw_picker_use_index(&walk, &world->bullet_index);
    }
    size_t count = 0;
    for (; good && bw_picker_next(&walk); count++) {
        bw_bullet_end(&world->bullets, &world->events, walk.row, BW_DEATH_CANCELLED,
                      world->env.step.end, walk.position);
    }
    (void)bw_call_end(&call, good);
    return count;
}

bw_cast bw_cast_default(bw_vec3 from, bw_vec3 to) {
    return (bw_cast){.from = from, .to = to, .groups = BW_GROUP_ALL};
}

static bool check_cast(bw_world *world, const bw_cast *cast) {
    bw_errors *const errors = &world->errors;
    return bw_check_pointer(errors, "cast", cast) && bw_check_vec3(errors, "from", cast->from) &&
           bw_check_vec3(errors, "to", cast->to) &&
           bw_check_size(errors, "radius", (double)cast->radius) &&
           bw_check_count(errors, "team", cast->team, 0, BW_MAX_TEAM) &&
           bw_check_range(errors, "steps_ago, which max_history limits,", (double)cast->steps_ago,
                          0.0, world->env.def.max_history) &&
           bw_check_reserved(errors, "cast", cast->reserved, sizeof cast->reserved);
}

static bw_cast_hit first_hit(bw_world *world, const bw_cast *cast) {
    const bw_sweep sweep = {
        .from = bw_vec_from(cast->from),
        .to = bw_vec_from(cast->to),
        .radius = (double)cast->radius,
        .start = 1.0,
        .end = 1.0,
        .filter = {.groups = cast->groups, .shooter = cast->shooter.generation, .team = cast->team},
        .host = &world->host};
    bw_targets_refresh(&world->targets);
    const bw_contact contact =
        cast->steps_ago > 0.0f
            ? bw_rewind_cast(&world->past, &world->targets, &sweep, (double)cast->steps_ago)
            : bw_sweep_first(&world->targets, &sweep);
    if (contact.piece == BW_NONE) {
        return (bw_cast_hit){.point = cast->to, .fraction = 1.0f};
    }
    const bw_hit_event hit = bw_hit_at(&world->env, &world->targets, &contact, world->env.step.end);
    return (bw_cast_hit){.target = hit.target,
                         .part = hit.part,
                         .target_user_data = hit.target_user_data,
                         .part_user_data = hit.part_user_data,
                         .point = hit.point,
                         .normal = hit.normal,
                         .fraction = (float)contact.fraction};
}

bw_result bw_world_cast(bw_world *world, const bw_cast *cast, bw_cast_hit *hit) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) && check_cast(world, cast) &&
                      bw_check_pointer(&world->errors, "hit", hit);
    if (good) {
        *hit = first_hit(world, cast);
    }
    return bw_call_end(&call, good);
}

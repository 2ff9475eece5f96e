// The entry points of bullets.h.
#include "api/call.h"
#include "attacks/become.h"
#include "attacks/bullet.h"
#include "attacks/fire.h"
#include "attacks/hitbox.h"
#include "attacks/homing.h"
#include "world/late.h"

bw_shot bw_shot_default(void) {
    return (bw_shot){.user_data = 0};
}

BW_INLINE bool shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shots, size_t count,
                     bw_bullet_id *ids) {
    const bw_ticks now = bw_env_call_moment(&world->env);
    const uint32_t version =
        bw_registry_require(&world->types, &world->errors, "type", BW_HANDLE(type));
    bool good = version != BW_NONE;
    // More than the pool holds is refused below, unread.
    for (size_t i = 0; good && i < count && count <= world->env.def.max_bullets; i++) {
        good = bw_check_shot(world, &shots[i]);
    }
    good = good && bw_fire_make_room(&world->emitting.firing, count, now);
    for (size_t i = 0; good && i < count; i++) {
        const bw_ticks moment =
            shots[i].age > 0.0f ? bw_late_moment(&world->env, (double)shots[i].age) : now;
        const bw_bullet_id id = bw_fire_bullet(&world->emitting.firing, version, &shots[i],
                                               (uint32_t)(count - i), moment, 0);
        if (ids != NULL) {
            ids[i] = id;
        }
    }
    return good;
}

bw_bullet_id bw_bullet_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shot) {
    bw_call call;
    bw_bullet_id id = {0, 0};
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS | BW_KEEPS_PLACES) &&
                      bw_check_pointer(&world->errors, "shot", shot) &&
                      shoot(world, type, shot, 1, &id);
    (void)bw_call_end(&call, good);
    return id;
}

bw_result bw_bullets_shoot(bw_world *world, bw_bullet_type_id type, const bw_shot *shots,
                           size_t count, bw_bullet_id *ids) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS | BW_KEEPS_PLACES) &&
                      bw_check_array(&world->errors, "shots", shots, count) &&
                      shoot(world, type, shots, count, ids);
    return bw_call_end(&call, good);
}

bw_bool bw_bullet_is_alive(const bw_world *world, bw_bullet_id bullet) {
    return world != NULL && bw_rows_find(&world->bullets.rows, bullet) != BW_NONE;
}

/// Begins a call on one bullet, and returns its row; or BW_NONE if the call is refused.
BW_INLINE uint32_t begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                         bw_bullet_id bullet) {
    return bw_call_begin(call, world, name, access) ? bw_require_bullet(world, "bullet", bullet)
                                                    : BW_NONE;
}

static void read_bullet(const bw_world *world, uint32_t row, bw_bullet_state *state) {
    const bw_rows *const rows = &world->bullets.rows;
    const bw_ticks now = bw_env_call_moment(&world->env);
    const bw_record *const record = &rows->records[row];
    const bw_cold *const cold = bw_row_get_cold(rows, row);
    const bw_bullet_def *const def = &bw_bullet_type(&world->bullets, row)->def;
    const float scale = bw_bullet_scale(&world->bullets, row, now);
    *state = (bw_bullet_state){
        .type = bw_bullet_type_id_of(&world->bullets, row),
        .user_data = record->user_data,
        .age = bw_seconds_from(bw_bullet_age(&world->bullets, row, now)),
        .position = bw_bullet_position(&world->bullets, row, now),
        .velocity = bw_shown_velocity(bw_bullet_velocity(&world->bullets, row, now)),
        .heading = bw_vec3_from(bw_bullet_heading(&world->bullets, row, now)),
        .rotation = {0.0f, 0.0f, 0.0f, 1.0f},
        .radius = def->radius * scale,
        .hitbox_length = def->hitbox_length * scale,
        .team = record->team,
        .pierces = cold->pierces,
        .bounces = cold->bounces,
        .active = !bw_row_is(rows, row, BW_HIDDEN),
        .landed = (record->flags & BW_LANDED) != 0};
    if ((record->flags & BW_STUCK) != 0 &&
        bw_piece_generation(&world->targets, cold->piece) == cold->generation) {
        state->stuck_to = bw_piece_target_id(&world->targets, cold->piece);
    }
    const uint32_t attack = bw_bullet_attack(&world->bullets, row);
    if (attack != BW_NONE) {
        bw_frame frame;
        bw_bullet_frame(&world->bullets, row, now, &frame);
        const bw_quat rotation = bw_frame_rotation(&frame, world->env.simd, rows->leaf[row]);
        state->attack = bw_attack_id_of(&world->bullets.attacks, attack);
        state->rotation = bw_env_without_basis(&world->env, bw_rotation_from(rotation));
    }
}

bw_result bw_bullet_get(bw_world *world, bw_bullet_id bullet, bw_bullet_state *state) {
    bw_call call;
    const uint32_t row = begin(&call, world, __func__, BW_READS, bullet);
    const bool good = row != BW_NONE && bw_check_pointer(&world->errors, "state", state);
    if (good) {
        read_bullet(world, row, state);
    }
    return bw_call_end(&call, good);
}

bw_result bw_bullet_kill(bw_world *world, bw_bullet_id bullet) {
    bw_call call;
    const uint32_t row =
        begin(&call, world, __func__, BW_CHANGES_BULLETS | BW_KEEPS_PLACES, bullet);
    if (row != BW_NONE) {
        const bw_ticks now = bw_env_call_moment(&world->env);
        bw_bullet_end(&world->bullets, &world->events, row, BW_DEATH_KILLED, now,
                      bw_bullet_position(&world->bullets, row, now));
    }
    return bw_call_end(&call, row != BW_NONE);
}

/// Takes a bullet out of its tree or off what holds it, and returns its row.
BW_INLINE uint32_t loosen(bw_world *world, uint32_t row) {
    if (bw_bullet_attack(&world->bullets, row) != BW_NONE) {
        return bw_bullet_release(&world->bullets, &world->events, row,
                                 bw_env_call_moment(&world->env));
    }
    bw_record *const record = &world->bullets.rows.records[row];
    if ((record->flags & BW_LATE) != 0) { // It flies its arcs now, since no sweep will.
        bw_targets_refresh(&world->targets);
        bw_steer_row_until(&world->bullets, &world->targets, row, bw_env_call_moment(&world->env));
        bw_bullet_index_note(&world->bullet_index, false);
    }
    bw_record_put(record, BW_STUCK, false);
    return row;
}

static void teleport(bw_world *world, uint32_t row, bw_vec3 position) {
    bw_rows *const rows = &world->bullets.rows;
    const bw_ticks now = bw_env_call_moment(&world->env);
    const bw_motion motion = {position, bw_bullet_velocity(&world->bullets, row, now)};
    if ((rows->records[row].flags & BW_HEADS_BEAM) != 0) { // Only then is its old place needed.
        bw_bullet_drop_beams(&world->bullets, row, now,
                             bw_bullet_position(&world->bullets, row, now));
    }
    bw_motion_anchor(rows, row, motion, now);
    bw_bit_set(rows->masks[BW_FRESH], row);
    rows->records[row].flags &= (uint8_t) ~(BW_LANDED | BW_ROLLED);
}

bw_result bw_bullet_set_position(bw_world *world, bw_bullet_id bullet, bw_vec3 position) {
    bw_call call;
    const uint32_t row = begin(&call, world, __func__, BW_CHANGES_BULLETS, bullet);
    const bool good = row != BW_NONE && bw_check_vec3(&world->errors, "position", position);
    if (good) {
        teleport(world, loosen(world, row), position);
    }
    return bw_call_end(&call, good);
}

BW_INLINE void redirect(bw_world *world, uint32_t row, const bw_vec3 *velocity) {
    const uint32_t loose = loosen(world, row);
    const bw_ticks now = bw_env_call_moment(&world->env);
    const bw_motion motion = bw_motion_at(&world->env, &world->bullets.rows, loose, now);
    bw_bullet_swing(&world->bullets, loose, bw_vec_from(motion.velocity), bw_vec_from(*velocity));
    if ((world->bullets.rows.records[loose].flags & BW_LANDED) != 0) {
        bw_bullet_lift(&world->bullets, loose, now, *velocity);
    }
    bw_bit_clear(world->bullets.rows.masks[BW_EASING], loose);
    bw_motion_redirect(&world->env, &world->bullets.rows, loose,
                       (bw_motion){motion.position, *velocity}, now);
    bw_record_put(&world->bullets.rows.records[loose], BW_ROLLED, false);
}

bw_result bw_bullet_set_velocity(bw_world *world, bw_bullet_id bullet, bw_vec3 velocity) {
    bw_call call;
    const uint32_t row =
        begin(&call, world, __func__, BW_CHANGES_BULLETS | BW_KEEPS_PLACES, bullet);
    const bool good = row != BW_NONE && bw_check_vec3(&world->errors, "velocity", velocity);
    if (good) {
        redirect(world, row, &velocity);
    }
    return bw_call_end(&call, good);
}

/// It has no branch, so that compilers make vectors of it.
static bool are_sane(const bw_vec3 *vectors, size_t count) {
    uint32_t good = 1;
    for (size_t i = 0; i < 3 * count; i++) {
        float number = 0.0f;
        memcpy(&number, (const unsigned char *)vectors + i * sizeof number, sizeof number);
        good &= fabsf(number) <= (float)BW_MAX_MAGNITUDE;
    }
    return good != 0;
}

bw_result bw_bullets_set_velocities(bw_world *world, const bw_bullet_id *bullets,
                                    const bw_vec3 *velocities, size_t count) {
    bw_call call;
    bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS | BW_KEEPS_PLACES) &&
                bw_check_array(&world->errors, "bullets", bullets, count) &&
                bw_check_array(&world->errors, "velocities", velocities, count);
    const bool are_checked = good && are_sane(velocities, count);
    for (size_t i = 0; good && !are_checked && i < count; i++) {
        good = bw_check_vec3(&world->errors, "velocity", velocities[i]);
    }
    for (size_t i = 0; good && i < count; i++) {
        i += bw_motion_redirect_straight(&world->env, &world->bullets.rows, bullets + i,
                                         velocities + i, count - i);
        const uint32_t row = i < count ? bw_rows_find(&world->bullets.rows, bullets[i]) : BW_NONE;
        if (row != BW_NONE) {
            redirect(world, row, &velocities[i]);
        }
    }
    return bw_call_end(&call, good);
}

static bool retype(bw_world *world, uint32_t row, bw_bullet_type_id type) {
    const uint32_t version =
        bw_registry_require(&world->types, &world->errors, "type", BW_HANDLE(type));
    if (version == BW_NONE) {
        return false;
    }
    const uint32_t loose = loosen(world, row);
    if (bw_row_list(&world->bullets.rows, loose) != bw_list_for(version, false)) {
        bw_rows *const rows = &world->bullets.rows;
        const uint32_t moved =
            bw_bullet_retype(&world->bullets, loose, version, bw_env_call_moment(&world->env));
        bw_bit_set(rows->masks[BW_FRESH], moved);
    }
    return true;
}

bw_result bw_bullet_set_type(bw_world *world, bw_bullet_id bullet, bw_bullet_type_id type) {
    bw_call call;
    const uint32_t row = begin(&call, world, __func__, BW_CHANGES_BULLETS, bullet);
    return bw_call_end(&call, row != BW_NONE && retype(world, row, type));
}

bw_result bw_bullet_set_target(bw_world *world, bw_bullet_id bullet, bw_target_id target) {
    bw_call call;
    const uint32_t row = begin(&call, world, __func__, BW_CHANGES_BULLETS, bullet);
    const bool good = row != BW_NONE &&
                      (target.generation == 0 ||
                       bw_require_piece(world, "target", target, (bw_part_id){0, 0}) != BW_NONE);
    if (good) {
        bw_row_set_goal(&world->bullets.rows, loosen(world, row), target);
    }
    return bw_call_end(&call, good);
}

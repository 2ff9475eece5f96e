// The entry points of beams.h.
#include "api/call.h"
#include "attacks/bullet.h"
#include "attacks/fire.h"
#include "beams/burn.h"

bw_beam_def bw_beam_def_default(void) {
    return (bw_beam_def){.duration = 1.0,
                         .tail = 1.0,
                         .axis = {0.0f, 0.0f, 1.0f},
                         .length = 100.0f,
                         .radius = 0.1f,
                         .damage = 1.0f,
                         .hurts = BW_GROUP_ALL,
                         .color = 0xFFFFFFFFu};
}

bw_beam_id bw_beam_fire(bw_world *world, const bw_beam_def *beam, const bw_fire_def *def) {
    bw_call call;
    bw_beam_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_check_beam(&world->errors, beam) &&
        bw_check_fire_def(world, def, false) &&
        bw_beams_check_room(&world->beams, &world->errors)) {
        id = bw_beams_add_straight(&world->beams, &world->targets, beam, def, world->env.step.end);
    }
    (void)bw_call_end(&call, true);
    return id;
}

static bw_beam_id follow(bw_world *world, const bw_beam_def *beam, bw_bullet_id head) {
    const uint32_t row = bw_require_bullet(world, "head", head);
    if (row == BW_NONE || !bw_beams_check_room(&world->beams, &world->errors)) {
        return (bw_beam_id){0, 0};
    }
    const bw_vec3 position = bw_bullet_position(&world->bullets, row, world->env.step.end);
    if (!bw_is_reachable(position)) {
        bw_refuse(&world->errors, BW_ERROR_ARGUMENT, "head is farther than %g from the origin",
                  (double)BW_FARTHEST);
        return (bw_beam_id){0, 0};
    }
    return bw_beams_add_curved(&world->beams, &world->bullets, beam, row, position,
                               world->env.step.end, 0);
}

bw_beam_id bw_beam_follow(bw_world *world, const bw_beam_def *beam, bw_bullet_id head) {
    bw_call call;
    bw_beam_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_check_beam(&world->errors, beam)) {
        id = follow(world, beam, head);
    }
    (void)bw_call_end(&call, true);
    return id;
}

bw_bool bw_beam_is_alive(const bw_world *world, bw_beam_id beam) {
    return world != NULL && bw_pool_has(&world->beams.pool, beam.index, beam.generation);
}

/// Begins a call about a beam, and returns that; or null if the call is refused.
static bw_beam *begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                      bw_beam_id id) {
    const bool good =
        bw_call_begin(call, world, name, access) &&
        bw_pool_check_id(&world->beams.pool, &world->errors, "beam", id.index, id.generation);
    return good ? &world->beams.items[id.index] : NULL;
}

static bw_beam_state state_of(bw_world *world, const bw_beam *beam) {
    const bw_instant now = bw_env_now(&world->env);
    bw_polyline line;
    const bw_contact wall = bw_beam_line(&world->beams, beam, &world->targets, now, &line);
    bw_beam_state state = {.def = beam->def,
                           .head = beam->head,
                           .attached_to = bw_mount_target(&beam->mount, &world->targets),
                           .user_data = beam->user_data,
                           .age = bw_max(bw_seconds_since(beam->born, now), 0.0),
                           .from = bw_vec3_from(line.points[0]),
                           .to = bw_vec3_from(line.points[line.count - 1]),
                           .team = beam->team,
                           .burning = now.step.start >= bw_beam_burning(beam).start};
    if (wall.piece != BW_NONE) {
        state.stopped_on = bw_piece_target_id(&world->targets, wall.piece);
        state.normal = bw_vec3_from(wall.normal);
    }
    return state;
}

bw_result bw_beam_get(bw_world *world, bw_beam_id beam, bw_beam_state *state) {
    bw_call call;
    const bw_beam *const item = begin(&call, world, __func__, BW_READS, beam);
    const bool good = item != NULL && bw_check_pointer(&world->errors, "state", state);
    if (good) {
        *state = state_of(world, item);
    }
    return bw_call_end(&call, good);
}

size_t bw_beam_points(bw_world *world, bw_beam_id beam, bw_vec3 *points, size_t capacity) {
    bw_call call;
    bw_polyline line;
    line.count = 0;
    const bw_beam *const item = begin(&call, world, __func__, BW_READS, beam);
    if (item != NULL && bw_check_array(&world->errors, "points", points, capacity)) {
        (void)bw_beam_line(&world->beams, item, &world->targets, bw_env_now(&world->env), &line);
        for (size_t i = 0; i < line.count && i < capacity; i++) {
            points[i] = bw_vec3_from(line.points[i]);
        }
    }
    (void)bw_call_end(&call, true);
    return line.count;
}

size_t bw_beams_list(const bw_world *world, bw_beam_id *beams, size_t capacity) {
    if (world == NULL) {
        return 0;
    }
    const bw_beams *const all = &world->beams;
    size_t count = 0;
    for (uint32_t i = bw_beams_next(all, 0); i != BW_NONE && beams != NULL && count < capacity;
         i = bw_beams_next(all, i + 1)) {
        beams[count++] = bw_beam_id_of(all, i);
    }
    return all->pool.taken.count;
}

bw_result bw_beam_stop(bw_world *world, bw_beam_id beam) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, beam) != NULL;
    if (good) {
        bw_pool_release(&world->beams.pool, beam.index);
    }
    return bw_call_end(&call, good);
}

/// As `begin`, for a call that changes the mount of a straight beam.
static bw_beam *begin_straight(bw_call *call, bw_world *world, const char *name, bw_beam_id id) {
    bw_beam *const beam = begin(call, world, name, BW_CHANGES, id);
    if (beam != NULL && bw_beam_is_curved(beam)) {
        bw_refuse(&world->errors, BW_ERROR_ARGUMENT,
                  "beam is {%u, %u}, which is curved and goes where its head does", id.index,
                  id.generation);
        return NULL;
    }
    return beam;
}

/// Gives a beam a still mount of its own, at its muzzle.
static void set_down(const bw_world *world, bw_beam *beam) {
    const bw_pose muzzle = bw_beam_muzzle(beam, &world->targets, bw_env_now(&world->env));
    beam->mount = bw_mount_at(&world->targets, BW_NONE, bw_transform_from(muzzle));
    beam->route = (bw_route){.pace = 0.0};
    beam->muzzle = bw_transform_at(0.0f, 0.0f, 0.0f);
    beam->leader = (bw_emitter_id){0, 0};
}

bw_result bw_beam_move(bw_world *world, bw_beam_id beam, bw_transform transform) {
    bw_call call;
    bw_beam *const item = begin_straight(&call, world, __func__, beam);
    const bool good = item != NULL && bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        set_down(world, item);
        item->mount.to = bw_transform_unit(transform);
    }
    return bw_call_end(&call, good);
}

bw_result bw_beam_attach(bw_world *world, bw_beam_id beam, bw_target_id target, bw_part_id part,
                         bw_transform offset) {
    bw_call call;
    bw_beam *const item = begin_straight(&call, world, __func__, beam);
    const uint32_t piece = item != NULL && bw_check_transform(&world->errors, "offset", offset)
                               ? bw_require_piece(world, "target", target, part)
                               : BW_NONE;
    if (piece != BW_NONE) {
        set_down(world, item);
        item->mount = bw_mount_at(&world->targets, piece, offset);
    }
    return bw_call_end(&call, piece != BW_NONE);
}

bw_result bw_beam_detach(bw_world *world, bw_beam_id beam) {
    bw_call call;
    bw_beam *const item = begin_straight(&call, world, __func__, beam);
    if (item != NULL) {
        set_down(world, item);
    }
    return bw_call_end(&call, item != NULL);
}

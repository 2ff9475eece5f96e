// Keeps a target in a world for each agent of a crowd, through the world's public API.
#include "crowd/state.h"

#include "base/float_mode.h"

#include <bulletweave/snapshot.h>
#include <bulletweave/world.h>

/// The targets that are moved with one call.
#define BATCH 64u

typedef struct target_sync {
    bw_crowd *crowd;
    bw_world *world;
    const bw_target_def *def;
    bw_rotation from_model; ///< Takes the crowd's forward and up to +X and +Z.
    bool refused;
    uint32_t count;
    bw_target_id targets[BATCH];
    bw_vec3 positions[BATCH];
    bw_quat rotations[BATCH];
} target_sync;

/// Passes the world's first refusal on as the crowd's. Returns `succeeded`.
static bool note(target_sync *s, bool succeeded) {
    if (!succeeded && !s->refused) {
        const bw_error *const error = bw_world_last_error(s->world);
        bw_refuse(&s->crowd->errors, (bw_result)error->code, "%.400s", error->message);
        s->refused = true;
    }
    return succeeded;
}

/// Forgets the targets that are gone, and those whose ids now name targets of other user data.
static bool forget_lost_targets(target_sync *s, bw_agent_record *records, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bw_target_state state;
        const bool is_alive = bw_target_is_alive(s->world, records[i].target);
        if (is_alive && !note(s, bw_target_get(s->world, records[i].target, &state) == BW_OK)) {
            return false;
        }
        if (!is_alive || state.user_data != records[i].user_data) {
            records[i].target = (bw_target_id){0, 0};
        }
    }
    return true;
}

/// A world that has gone back hands out ids again, so this comes before any target is made.
static bool follow_restore(target_sync *s) {
    bw_crowd *const crowd = s->crowd;
    const uint32_t restore_count = bw_world_restore_count(s->world);
    const bool followed = restore_count == crowd->restore_count ||
                          (forget_lost_targets(s, crowd->records, bw_crowd_count(crowd)) &&
                           forget_lost_targets(s, crowd->orphans, crowd->orphan_count));
    crowd->restore_count = followed ? restore_count : crowd->restore_count;
    return followed;
}

static bool remove_orphans(target_sync *s) {
    bw_crowd *const crowd = s->crowd;
    for (; crowd->orphan_count > 0; crowd->orphan_count--) {
        const bw_target_id target = crowd->orphans[crowd->orphan_count - 1].target;
        if (bw_target_is_alive(s->world, target) &&
            !note(s, bw_target_remove(s->world, target) == BW_OK)) {
            return false;
        }
    }
    return true;
}

static void flush_moves(target_sync *s) {
    if (s->count > 0) {
        const bw_result result =
            bw_targets_move(s->world, s->targets, s->count, s->positions, 0, s->rotations, 0);
        (void)note(s, result == BW_OK);
    }
    s->count = 0;
}

static bw_transform transform_of(const target_sync *s, uint32_t row) {
    const bw_agent_columns *const columns = &s->crowd->columns;
    const bw_vec heading = bw_vec_from(bw_column3_get(columns->heading, row));
    const bw_vec left = bw_cross(bw_vec_from(s->crowd->axes.up), heading);
    // Straight up or down it keeps the crowd's left, as its instance does.
    const bw_vec side = bw_dot(left, left) < 1e-8 ? bw_vec_from(s->crowd->axes.left) : left;
    const bw_rotation turn = bw_rotation_toward(heading, bw_cross(heading, side));
    return (bw_transform){bw_agent_position(columns, row),
                          bw_quat_from(bw_rotation_mul(turn, s->from_model))};
}

static void sync_row(target_sync *s, uint32_t row) {
    bw_agent_record *const record = &s->crowd->records[row];
    uint32_t *const jumped = &s->crowd->columns.jumped[row];
    const bw_transform transform = transform_of(s, row);
    if (!bw_target_is_alive(s->world, record->target)) {
        bw_target_def def = *s->def;
        def.transform = transform;
        def.user_data = record->user_data;
        record->target = s->refused ? (bw_target_id){0, 0} : bw_target_create(s->world, &def);
        (void)note(s, record->target.generation != 0);
        *jumped = 0;
    } else if (*jumped != 0) {
        *jumped = !note(s, bw_target_teleport(s->world, record->target, transform) == BW_OK);
    } else {
        s->targets[s->count] = record->target;
        s->positions[s->count] = transform.position;
        s->rotations[s->count++] = transform.rotation;
    }
    if (s->count == BATCH) {
        flush_moves(s);
    }
}

bw_result bw_crowd_sync_targets(bw_crowd *crowd, bw_world *world, const bw_target_def *def) {
    if (!bw_crowd_enter(crowd, __func__) || !bw_check_pointer(&crowd->errors, "world", world) ||
        !bw_check_pointer(&crowd->errors, "def", def)) {
        return bw_crowd_result(crowd, false);
    }
    const bw_float_mode host = bw_float_mode_enter();
    target_sync s = {.crowd = crowd, .world = world, .def = def};
    s.from_model = bw_rotation_inverse(
        bw_rotation_toward(bw_vec_from(crowd->axes.forward), bw_vec_from(crowd->axes.up)));
    if (follow_restore(&s) && remove_orphans(&s)) {
        for (uint32_t row = 0; row < bw_crowd_count(crowd); row++) {
            sync_row(&s, row);
        }
        flush_moves(&s);
    }
    bw_float_mode_leave(host);
    return bw_crowd_result(crowd, !s.refused);
}

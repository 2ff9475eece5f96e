// Looks at single bullets, frees them from their trees and ends them.
#include "world/bullet.h"

bw_window bw_window_of(const bw_attack *attack, const bw_branch *branch, const bw_type *type,
                       bw_span step) {
    const bw_ticks start = bw_later(step.start, attack->since);
    const bw_ticks expiry = bw_later(bw_attack_moment(attack, type->lifetime), start);
    const bw_ticks release = bw_later(bw_attack_moment(attack, branch->release), start);
    bw_window window = {.stop = bw_earlier(step.end, bw_earlier(expiry, release))};
    window.expires = expiry == window.stop;
    window.releases = release == window.stop && !window.expires;
    window.active =
        (bw_span){bw_later(start, bw_attack_moment(attack, branch->active.start)),
                  bw_earlier(window.stop, bw_attack_moment(attack, branch->active.end))};
    window.sweeps =
        window.active.start <= window.active.end &&
        bw_attack_age(attack, window.active.start) < bw_earlier(branch->active.end, type->lifetime);
    const bw_ticks last_age = bw_earlier(bw_attack_age(attack, window.stop), type->lifetime - 1);
    window.shown = bw_branch_is_active(branch, bw_later(last_age, 0));
    window.releases = window.releases && window.shown;
    return window;
}

void bw_bullet_frame(const bw_world *world, uint32_t row, bw_ticks moment, bw_frame *frame) {
    const uint32_t owner = world->rows.owner[row];
    bw_frame_open(frame, &world->attacks, owner);
    bw_frame_set(frame, &world->attacks, bw_owner_attack(owner), world->step, moment);
}

bw_vec3 bw_bullet_position(const bw_world *world, uint32_t row, bw_ticks moment) {
    const bw_rows *const rows = &world->rows;
    if (bw_bullet_attack(world, row) == BW_NONE) {
        return bw_position_within(rows, row, bw_bullet_type(world, row), world->step, moment);
    }
    if (!bw_world_is_stepping(world) && moment == world->step.end &&
        !bw_row_is(rows, row, BW_FRESH) && !bw_row_is(rows, row, BW_UNPLACED) &&
        !bw_row_is(rows, row, BW_HIDDEN)) {
        return bw_row_position(rows, row);
    }
    bw_frame frame;
    bw_bullet_frame(world, row, moment, &frame);
    return bw_tame_vec3(bw_frame_position(&frame, world->simd, rows->leaf[row]));
}

bw_vec3 bw_bullet_velocity(const bw_world *world, uint32_t row, bw_ticks moment) {
    const bw_rows *const rows = &world->rows;
    const uint32_t attack = bw_bullet_attack(world, row);
    if (attack == BW_NONE) {
        return bw_motion_at(rows, row, bw_bullet_type(world, row), moment).velocity;
    }
    bw_frame frame;
    bw_frame_open(&frame, &world->attacks, rows->owner[row]);
    return bw_tame_vec3(bw_frame_velocity(&frame, &world->attacks, world->simd, attack,
                                          rows->leaf[row], world->step, moment));
}

bw_target_id bw_bullet_goal(const bw_world *world, uint32_t row) {
    const uint32_t attack = bw_bullet_attack(world, row);
    return attack != BW_NONE ? world->attacks.extras[attack].goal
                             : bw_row_recall(&world->rows, row)->goal;
}

/// The target that a free bullet homes on now, or BW_NONE.
static uint32_t quarry_of(const bw_world *world, uint32_t row, const bw_steering *steering,
                          bw_vec3 position, double when) {
    const bw_target_id goal = bw_row_recall(&world->rows, row)->goal;
    if (bw_target_is_present(&world->targets, goal)) {
        return goal.index;
    }
    if (steering->homing_groups == 0 || !bw_is_reachable(position)) {
        return BW_NONE;
    }
    return bw_targets_nearest(&world->targets, bw_bullet_side(world, row, steering->homing_groups),
                              bw_vec_from(position), (double)steering->homing_range, when);
}

bw_motion bw_bullet_advance(const bw_world *world, uint32_t row, const bw_type *type,
                            bw_motion motion, double seconds, double when) {
    const bw_steering *const steering = &type->def.steering;
    const uint32_t quarry =
        steering->homing > 0.0f ? quarry_of(world, row, steering, motion.position, when) : BW_NONE;
    if (quarry == BW_NONE) {
        return bw_motion_advance(type, &world->axes, motion, seconds, NULL);
    }
    const bw_vec goal = bw_target_center(&world->targets, quarry, when);
    return bw_motion_advance(type, &world->axes, motion, seconds, &goal);
}

/// Prunes a bullet's leaf, and ends its attack if that was the last.
static void prune(bw_world *world, uint32_t row, bw_ticks moment) {
    bw_attacks *const attacks = &world->attacks;
    const uint32_t attack = bw_owner_attack(world->rows.owner[row]);
    attacks->extras[attack].bullets--;
    if (!bw_tree_prune(&attacks->nodes, bw_row_node(&world->rows, row))) {
        return;
    }
    const bw_attack_end_event event = {
        .attack = bw_attack_id_of(attacks, attack),
        .pattern = bw_pattern_id_of(attacks->patterns, attacks->items[attack].pattern),
        .user_data = attacks->extras[attack].user_data,
        .time = bw_event_time(world, moment)};
    bw_journal_write(&world->journal, BW_EVENT_ATTACK_END, &event, sizeof event);
    bw_attack_free(attacks, attack);
}

uint32_t bw_bullet_release(bw_world *world, uint32_t row, bw_ticks moment) {
    bw_rows *const rows = &world->rows;
    const bw_attack *const attack = &world->attacks.items[bw_bullet_attack(world, row)];
    const bw_vec3 previous =
        bw_bullet_position(world, row, bw_later(world->step.start, attack->since));
    bw_frame frame;
    bw_bullet_frame(world, row, moment, &frame);
    const bw_motion motion = {bw_tame_vec3(bw_frame_position(&frame, world->simd, rows->leaf[row])),
                              bw_bullet_velocity(world, row, moment)};
    bw_memory *const memory = bw_row_memory(rows, row);
    memory->scale = frame.radius_scale;
    memory->goal = bw_bullet_goal(world, row);
    rows->records[row].born = moment - bw_attack_age(attack, moment);
    bw_bit_clear(rows->masks[BW_HIDDEN], row);
    prune(world, row, moment);
    // Kernels read the owner and the number of a dead leaf, so no velocity may overwrite those.
    const uint32_t loose =
        bw_rows_transfer(rows, row, bw_list_for(bw_list_version(bw_row_list(rows, row)), false));
    bw_motion_anchor(rows, loose, motion, moment, &previous);
    return loose;
}

void bw_bullet_unstick(const bw_rows *rows, uint32_t row) {
    if ((rows->records[row].flags & BW_STUCK) != 0) {
        bw_record_put(&rows->records[row], BW_STUCK, false);
        memset(rows->memories[row].passages, 0, sizeof rows->memories[row].passages);
    }
}

void bw_bullet_end(bw_world *world, uint32_t row, bw_death_cause cause, bw_ticks moment,
                   bw_vec3 position) {
    bw_rows *const rows = &world->rows;
    const uint32_t list = bw_row_list(rows, row);
    bw_death_event *const event = bw_journal_add(&world->journal, BW_EVENT_DEATH, sizeof *event);
    if (event != NULL) {
        *event = (bw_death_event){.bullet = rows->records[row].id,
                                  .type = bw_list_type_id(rows, list),
                                  .user_data = rows->records[row].user_data,
                                  .position = bw_tame_vec3(position),
                                  .time = bw_event_time(world, moment),
                                  .cause = (uint32_t)cause};
    }
    if ((rows->records[row].flags & BW_HEADS_BEAM) != 0) {
        bw_beams_lose_head(&world->beams, rows->records[row].id, moment, bw_tame_vec3(position));
    }
    if (bw_list_is_tree(list)) {
        prune(world, row, moment);
    }
    bw_rows_remove(rows, row);
}

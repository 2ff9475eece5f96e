// The entry points that fire, read, move and end attacks.
#include "world/bullet.h"
#include "world/call.h"
#include "world/carriage.h"
#include "world/fire.h"

bw_fire_def bw_fire_def_default(void) {
    return (bw_fire_def){.transform = bw_transform_at(0.0f, 0.0f, 0.0f)};
}

bw_attack_id bw_attack_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def) {
    bw_call call;
    const uint32_t attack =
        bw_call_begin(&call, world, __func__, BW_CHANGES) && bw_check_fire_def(world, def)
            ? bw_world_fire(world, pattern, def, world->step.end)
            : BW_NONE;
    (void)bw_call_end(&call, attack != BW_NONE);
    return attack != BW_NONE ? bw_attack_id_of(&world->attacks, attack) : (bw_attack_id){0, 0};
}

bw_bool bw_attack_is_alive(const bw_world *world, bw_attack_id attack) {
    return world != NULL && bw_pool_has(&world->attacks.pool, attack.index, attack.generation);
}

/// Begins a call on one attack, and returns whether it may go on.
static bool begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                  bw_attack_id attack) {
    return bw_call_begin(call, world, name, access) &&
           bw_pool_check_id(&world->attacks.pool, &world->errors, "attack", attack.index,
                            attack.generation);
}

static void read_attack(const bw_world *world, uint32_t attack, bw_attack_state *state) {
    const bw_attacks *const attacks = &world->attacks;
    const bw_attack *const item = &attacks->items[attack];
    const bw_ticks age = bw_attack_age(item, world->step.end);
    const bw_transform pose = bw_attack_pose(attacks, attack, world->step, world->step.end, age);
    const uint32_t carrier = bw_carriage_carrier(world, attack);
    *state = (bw_attack_state){
        .pattern = bw_pattern_id_of(attacks->patterns, item->pattern),
        .attached_to = carrier != BW_NONE ? bw_piece_target_id(&world->targets, carrier)
                                          : (bw_target_id){0, 0},
        .user_data = attacks->extras[attack].user_data,
        .age = bw_seconds_from(age),
        .time_scale = (double)item->time_scale,
        .transform = {pose.position,
                      bw_world_without_basis(world, bw_rotation_from(pose.rotation))},
        .bullets = attacks->extras[attack].bullets};
}

bw_result bw_attack_get(bw_world *world, bw_attack_id attack, bw_attack_state *state) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, attack) &&
                      bw_check_pointer(&world->errors, "state", state);
    if (good) {
        read_attack(world, attack.index, state);
    }
    return bw_call_end(&call, good);
}

static uint32_t first_leaf(const bw_world *world, uint32_t attack) {
    return bw_tree_first_leaf(&world->attacks.nodes, world->attacks.items[attack].root);
}

static uint32_t row_of_leaf(const bw_world *world, uint32_t leaf) {
    return world->rows.ring.rows[bw_leaf_slot(&world->attacks.nodes, leaf)];
}

size_t bw_attack_bullets(bw_world *world, bw_attack_id attack, bw_bullet_id *bullets,
                         size_t capacity) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, attack) &&
                      bw_check_array(&world->errors, "bullets", bullets, capacity);
    uint32_t leaf = good ? first_leaf(world, attack.index) : BW_NONE;
    for (size_t i = 0; i < capacity && leaf != BW_NONE; i++) {
        bullets[i] = world->rows.records[row_of_leaf(world, leaf)].id;
        leaf = bw_tree_next_leaf(&world->attacks.nodes, leaf);
    }
    (void)bw_call_end(&call, good);
    return good ? world->attacks.extras[attack.index].bullets : 0;
}

/// Takes every bullet out of an attack's tree, which prunes itself away.
static bw_result empty(bw_world *world, const char *name, bw_attack_id attack, bool kills) {
    bw_call call;
    const bool good = begin(&call, world, name, BW_CHANGES, attack);
    for (uint32_t leaf = good ? first_leaf(world, attack.index) : BW_NONE; leaf != BW_NONE;) {
        const uint32_t row = row_of_leaf(world, leaf);
        const bw_ticks now = world->step.end;
        leaf = bw_tree_next_leaf(&world->attacks.nodes, leaf);
        if (kills) {
            bw_bullet_end(world, row, BW_DEATH_CANCELLED, now, bw_bullet_position(world, row, now));
        } else {
            (void)bw_bullet_release(world, row, now);
        }
    }
    return bw_call_end(&call, good);
}

bw_result bw_attack_implode(bw_world *world, bw_attack_id attack) {
    return empty(world, __func__, attack, true);
}

bw_result bw_attack_release(bw_world *world, bw_attack_id attack) {
    return empty(world, __func__, attack, false);
}

bw_result bw_attack_move(bw_world *world, bw_attack_id attack, bw_transform transform) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, attack) &&
                      bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        bw_carriage_send(world, attack.index, BW_NONE, bw_world_with_basis(world, transform));
    }
    return bw_call_end(&call, good);
}

bw_result bw_attack_attach(bw_world *world, bw_attack_id attack, bw_target_id target,
                           bw_part_id part, bw_transform offset) {
    bw_call call;
    const uint32_t piece = begin(&call, world, __func__, BW_CHANGES, attack) &&
                                   bw_check_transform(&world->errors, "offset", offset)
                               ? bw_require_piece(world, "target", target, part)
                               : BW_NONE;
    if (piece != BW_NONE) {
        bw_carriage_send(world, attack.index, piece, bw_world_with_basis(world, offset));
    }
    return bw_call_end(&call, piece != BW_NONE);
}

bw_result bw_attack_detach(bw_world *world, bw_attack_id attack) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, attack);
    if (good) {
        const bw_ticks now = world->step.end;
        const bw_ticks age = bw_attack_age(&world->attacks.items[attack.index], now);
        bw_carriage_send(world, attack.index, BW_NONE,
                         bw_attack_pose(&world->attacks, attack.index, world->step, now, age));
    }
    return bw_call_end(&call, good);
}

bw_result bw_attack_set_time_scale(bw_world *world, bw_attack_id attack, double scale) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, attack) &&
                      bw_check_range(&world->errors, "scale", scale, 0.0, BW_MAX_TIME_SCALE);
    if (good && world->attacks.items[attack.index].time_scale != (float)scale) {
        bw_attack *const item = &world->attacks.items[attack.index];
        item->age = bw_attack_age(item, world->step.end);
        item->since = world->step.end;
        item->time_scale = (float)scale;
    }
    return bw_call_end(&call, good);
}

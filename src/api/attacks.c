// The entry points of attacks.h.
#include "api/call.h"
#include "attacks/attachment.h"
#include "attacks/bullet.h"
#include "attacks/fire.h"
#include "step/changes/catch_up.h"
#include "world/late.h"

bw_fire_def bw_fire_def_default(void) {
    return (bw_fire_def){.transform = bw_transform_at(0.0f, 0.0f, 0.0f)};
}

static uint32_t first_leaf(const bw_world *world, uint32_t attack) {
    return bw_tree_first_leaf(&world->bullets.attacks.nodes,
                              world->bullets.attacks.items[attack].root);
}

static uint32_t row_of_leaf(const bw_world *world, uint32_t leaf) {
    return world->bullets.rows.ring.rows[bw_leaf_slot(&world->bullets.attacks.nodes, leaf)];
}

static void catch_up(bw_world *world, uint32_t attack, bw_ticks age) {
    const bw_span flown = {world->env.step.end - age, world->env.step.end};
    for (uint32_t leaf = age > 0 ? first_leaf(world, attack) : BW_NONE; leaf != BW_NONE;) {
        const uint32_t row = row_of_leaf(world, leaf);
        leaf = bw_tree_next_leaf(&world->bullets.attacks.nodes, leaf);
        if (bw_leaf_catches_up(&world->bullets, row, age)) {
            bw_catch_up(world, world->bullets.rows.records[row].id.index, flown, &world->events);
        }
    }
}

static bw_attack_id fire_at_its_moment(bw_world *world, bw_pattern_id pattern,
                                       const bw_fire_def *def) {
    bw_fire_def from = *def;
    from.sweeps_age = def->sweeps_age && bw_ticks_from(def->age) > 0;
    from.age = from.sweeps_age ? 0.0 : def->age;
    const uint32_t attack =
        bw_fire_attack(&world->emitting.firing, pattern, &from, world->env.step.end);
    if (attack == BW_NONE) {
        return (bw_attack_id){0, 0};
    }
    if (from.sweeps_age) {
        world->bullets.attacks.items[attack].since = bw_late_moment(&world->env, def->age);
    }
    const bw_attack_id id = bw_attack_id_of(&world->bullets.attacks, attack);
    catch_up(world, attack, bw_ticks_from(from.age));
    return id;
}

bw_attack_id bw_attack_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def) {
    bw_call call;
    bw_attack_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES | BW_KEEPS_PLACES) &&
        bw_check_fire_def(world, def, true)) {
        id = fire_at_its_moment(world, pattern, def);
    }
    (void)bw_call_end(&call, id.generation != 0);
    return id;
}

bw_bool bw_attack_is_alive(const bw_world *world, bw_attack_id attack) {
    return world != NULL &&
           bw_pool_has(&world->bullets.attacks.pool, attack.index, attack.generation);
}

/// Begins a call on one attack, and returns whether it may go on.
static bool begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                  bw_attack_id attack) {
    return bw_call_begin(call, world, name, access) &&
           bw_pool_check_id(&world->bullets.attacks.pool, &world->errors, "attack", attack.index,
                            attack.generation);
}

static void read_attack(const bw_world *world, uint32_t attack, bw_attack_state *state) {
    const bw_attacks *const attacks = &world->bullets.attacks;
    const bw_attack *const item = &attacks->items[attack];
    const bw_ticks age = bw_attack_age(item, world->env.step.end);
    const bw_transform pose =
        bw_attack_pose(attacks, attack, world->env.step, world->env.step.end, age);
    const uint32_t carrier = bw_attachment_carrier(&world->bullets, &world->targets, attack);
    *state = (bw_attack_state){
        .pattern = bw_pattern_id_of(attacks->patterns, item->pattern),
        .attached_to = carrier != BW_NONE ? bw_piece_target_id(&world->targets, carrier)
                                          : (bw_target_id){0, 0},
        .user_data = attacks->extras[attack].user_data,
        .age = bw_seconds_from(age),
        .time_scale = (double)item->time_scale,
        .transform = {pose.position,
                      bw_env_without_basis(&world->env, bw_rotation_from(pose.rotation))},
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

size_t bw_attack_bullets(bw_world *world, bw_attack_id attack, bw_bullet_id *bullets,
                         size_t capacity) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, attack) &&
                      bw_check_array(&world->errors, "bullets", bullets, capacity);
    uint32_t leaf = good ? first_leaf(world, attack.index) : BW_NONE;
    for (size_t i = 0; i < capacity && leaf != BW_NONE; i++) {
        bullets[i] = world->bullets.rows.records[row_of_leaf(world, leaf)].id;
        leaf = bw_tree_next_leaf(&world->bullets.attacks.nodes, leaf);
    }
    (void)bw_call_end(&call, good);
    return good ? world->bullets.attacks.extras[attack.index].bullets : 0;
}

/// Takes every bullet out of an attack's tree, which prunes itself away.
static bw_result empty(bw_world *world, const char *name, bw_attack_id attack, bool kills) {
    bw_call call;
    const bool good = begin(&call, world, name, BW_CHANGES, attack);
    for (uint32_t leaf = good ? first_leaf(world, attack.index) : BW_NONE; leaf != BW_NONE;) {
        const uint32_t row = row_of_leaf(world, leaf);
        const bw_ticks now = world->env.step.end;
        leaf = bw_tree_next_leaf(&world->bullets.attacks.nodes, leaf);
        if (kills) {
            bw_bullet_end(&world->bullets, &world->events, row, BW_DEATH_CANCELLED, now,
                          bw_bullet_position(&world->bullets, row, now));
        } else {
            (void)bw_bullet_release(&world->bullets, &world->events, row, now);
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
        bw_attachment_send(&world->bullets, &world->targets, attack.index, BW_NONE,
                           bw_env_with_basis(&world->env, transform));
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
        bw_attachment_send(&world->bullets, &world->targets, attack.index, piece,
                           bw_env_with_basis(&world->env, offset));
    }
    return bw_call_end(&call, piece != BW_NONE);
}

bw_result bw_attack_detach(bw_world *world, bw_attack_id attack) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, attack);
    if (good) {
        const bw_ticks now = world->env.step.end;
        const bw_ticks age = bw_attack_age(&world->bullets.attacks.items[attack.index], now);
        bw_attachment_send(
            &world->bullets, &world->targets, attack.index, BW_NONE,
            bw_attack_pose(&world->bullets.attacks, attack.index, world->env.step, now, age));
    }
    return bw_call_end(&call, good);
}

/// Rescales an attack from now on, or from its firing if it has yet to sweep its age.
static void rescale(bw_world *world, uint32_t attack, float scale) {
    bw_attacks *const attacks = &world->bullets.attacks;
    const bw_attack *const item = &attacks->items[attack];
    bw_rows *const rows = &world->bullets.rows;
    const bw_ticks now = world->env.step.end;
    uint32_t leaf = bw_tree_first_leaf(&attacks->nodes, item->root);
    const bool is_late =
        leaf != BW_NONE &&
        (rows->records[rows->ring.rows[bw_leaf_slot(&attacks->nodes, leaf)]].flags & BW_LATE) != 0;
    bw_attack_rescale(attacks, attack, is_late ? item->since : now, scale);
    for (; is_late && leaf != BW_NONE; leaf = bw_tree_next_leaf(&attacks->nodes, leaf)) {
        const uint32_t row = rows->ring.rows[bw_leaf_slot(&attacks->nodes, leaf)];
        if ((rows->records[row].flags & BW_HAS_BECOME) != 0) { // A call has done that just now.
            rows->born[row] = bw_attack_age(item, now);
        }
    }
}

bw_result bw_attack_set_time_scale(bw_world *world, bw_attack_id attack, double scale) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, attack) &&
                      bw_check_range(&world->errors, "scale", scale, 0.0, BW_MAX_TIME_SCALE);
    if (good && world->bullets.attacks.items[attack.index].time_scale != (float)scale) {
        rescale(world, attack.index, (float)scale);
    }
    return bw_call_end(&call, good);
}

bw_pattern_def bw_pattern_def_default(void) {
    return (bw_pattern_def){.release = BW_FOREVER};
}

static bw_pattern_id define(bw_world *world, const char *name, const bw_pattern_def *def) {
    bw_call call;
    uint32_t version = BW_NONE;
    if (bw_call_begin(&call, world, name, BW_DEFINES)) {
        const bw_pattern_context context = {&world->errors, &world->types, &world->parameters};
        version = bw_pattern_compile(&world->patterns, &context, def, world->set.is_open);
    }
    (void)bw_call_end(&call, version != BW_NONE);
    return version != BW_NONE ? bw_pattern_id_of(&world->patterns, version) : (bw_pattern_id){0, 0};
}

bw_pattern_id bw_pattern_define(bw_world *world, const bw_pattern_def *def) {
    return define(world, __func__, def);
}

bw_pattern_id bw_pattern_create(bw_world *world, bw_bullet_type_id bullet, const bw_layer *layers,
                                uint32_t layer_count) {
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = bullet;
    def.layers = layers;
    def.layer_count = layer_count;
    return define(world, __func__, &def);
}

bw_pattern_id bw_pattern_find(const bw_world *world, const char *name) {
    const bw_handle id =
        world != NULL ? bw_registry_find(&world->patterns, name) : (bw_handle){0, 0};
    return (bw_pattern_id){id.index, id.generation};
}

static bool read_pattern(bw_world *world, bw_pattern_id pattern, uint32_t volley,
                         bw_pattern_info *info) {
    const uint32_t version =
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE) {
        return false;
    }
    const bw_pattern *const stored = bw_registry_data(&world->patterns, version);
    const bw_arguments arguments = bw_pattern_draw(stored, &world->parameters, volley, 0);
    *info = bw_pattern_count(stored, &arguments, true);
    info->name = bw_registry_name(&world->patterns, version);
    return true;
}

bw_result bw_pattern_get(bw_world *world, bw_pattern_id pattern, uint32_t volley,
                         bw_pattern_info *info) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_READS) &&
                      bw_check_pointer(&world->errors, "info", info) &&
                      read_pattern(world, pattern, volley, info);
    return bw_call_end(&call, good);
}

// The entry points of targets.h.
#include "api/call.h"
#include "step/impacts/stuck.h"

bw_target_def bw_target_def_default(void) {
    return (bw_target_def){.transform = bw_transform_at(0.0f, 0.0f, 0.0f),
                           .groups = BW_GROUP_DEFAULT,
                           .health = BW_UNBREAKABLE,
                           .scale = 1.0f};
}

bw_part_def bw_part_def_default(void) {
    return (bw_part_def){.transform = bw_transform_at(0.0f, 0.0f, 0.0f),
                         .health = BW_UNBREAKABLE,
                         .scale = 1.0f,
                         .damage_share = 1.0f};
}

static bool check_health(bw_errors *errors, float health) {
    return health >= BW_UNBREAKABLE || bw_check_size(errors, "health", (double)health);
}

/// The GPU lacks most of what the checks below are for.
static bool allows(bw_world *world, bool is_used, const char *feature) {
    return bw_backend_allows(&world->backend, &world->errors, is_used, feature);
}

static bool check_shape(bw_world *world, const bw_shape *shape, bw_shape_use use) {
    return bw_check_pointer(&world->errors, "shape", shape) &&
           bw_check_shape(&world->meshes, &world->errors, "shape", shape, use) &&
           allows(world, shape->hollow != 0, "shape.hollow");
}

static bool check_scale(bw_world *world, float scale) {
    return bw_check_range(&world->errors, "scale", (double)scale, (double)BW_MIN_SCALE,
                          (double)BW_MAX_SCALE) &&
           allows(world, scale != 1.0f, "scale");
}

static bool check_recovery(bw_world *world, float seconds) {
    return bw_check_size(&world->errors, "recovery", (double)seconds) &&
           allows(world, seconds > 0.0f, "recovery");
}

static bool check_graze_radius(bw_world *world, float radius) {
    return bw_check_size(&world->errors, "graze_radius", (double)radius);
}

static bool check_damage_share(bw_world *world, float share) {
    return bw_check_size(&world->errors, "damage_share", (double)share) &&
           allows(world, share != 1.0f, "damage_share");
}

static bool check_part_groups(bw_world *world, uint32_t groups) {
    return allows(world, groups != 0, "the groups of a part");
}

static bool check_target_def(bw_world *world, const bw_target_def *def) {
    bw_errors *const errors = &world->errors;
    return bw_check_pointer(errors, "def", def) && check_shape(world, &def->shape, BW_AS_TARGET) &&
           check_scale(world, def->scale) &&
           bw_check_transform(errors, "transform", def->transform) &&
           bw_check_count(errors, "team", def->team, 0, BW_MAX_TEAM) &&
           check_health(errors, def->health) && check_graze_radius(world, def->graze_radius) &&
           (def->graze_every == 0.0f ||
            bw_check_range(errors, "graze_every", (double)def->graze_every, 0.001,
                           BW_MAX_MAGNITUDE)) &&
           check_recovery(world, def->recovery) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
           bw_pool_check_room(&world->targets.pool, errors, "max_targets", 1);
}

bw_target_id bw_target_create(bw_world *world, const bw_target_def *def) {
    bw_call call;
    bw_target_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) && check_target_def(world, def)) {
        id = bw_piece_target_id(&world->targets, bw_targets_add(&world->targets, def));
    }
    (void)bw_call_end(&call, id.generation != 0);
    return id;
}

static bool check_target(bw_world *world, bw_target_id target) {
    return bw_pool_check_id(&world->targets.pool, &world->errors, "target", target.index,
                            target.generation);
}

/// Begins a call on one target, and returns whether it may go on.
static bool begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                  bw_target_id target) {
    return bw_call_begin(call, world, name, access) && check_target(world, target);
}

/// Begins a call on one part, and returns its piece; or BW_NONE if the call is refused.
static uint32_t begin_part(bw_call *call, bw_world *world, const char *name, bw_access access,
                           bw_part_id part) {
    const bool good = bw_call_begin(call, world, name, access) &&
                      bw_pool_check_id(&world->targets.parts, &world->errors, "part", part.index,
                                       part.generation);
    return good ? bw_part_piece(&world->targets, part.index) : BW_NONE;
}

bw_result bw_target_remove(bw_world *world, bw_target_id target) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target);
    if (good) {
        bw_targets_remove(&world->targets, target.index);
    }
    return bw_call_end(&call, good);
}

bw_bool bw_target_is_alive(const bw_world *world, bw_target_id target) {
    return world != NULL && bw_pool_has(&world->targets.pool, target.index, target.generation);
}

static void read_target(bw_targets *targets, uint32_t target, bw_ticks now,
                        bw_target_state *state) {
    const bw_piece *const piece = &targets->pieces[target];
    const bw_target *const item = &targets->items[target];
    if (bw_index_set_has(&targets->stale, target)) {
        bw_target_measure(targets, target);
    }
    *state = (bw_target_state){
        .shape = bw_shape_from(targets->meshes, &piece->solid),
        .user_data = piece->user_data,
        .damage = piece->damage,
        .transform = piece->to,
        .velocity = item->velocity,
        .start_position = piece->from.position,
        .bounds_center = bw_vec3_from(bw_target_center(targets, target, 1.0)),
        .bounds_radius = item->radius,
        .health = (float)piece->health,
        .graze_radius = item->graze_radius,
        .scale = piece->scale_to,
        .invulnerable = item->safe_until >= BW_NEVER
                            ? (float)BW_FOREVER
                            : (float)bw_seconds_from(bw_later(item->safe_until - now, 0)),
        .groups = piece->groups,
        .team = item->team,
        .part_count = item->part_count,
        .enabled = item->enabled};
}

bw_result bw_target_get(bw_world *world, bw_target_id target, bw_target_state *state) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, target) &&
                      bw_check_pointer(&world->errors, "state", state);
    if (good) {
        read_target(&world->targets, target.index, world->env.step.end, state);
    }
    return bw_call_end(&call, good);
}

size_t bw_targets_list(const bw_world *world, bw_target_id *targets, size_t capacity) {
    if (world == NULL) {
        return 0;
    }
    const bw_pool *const pool = &world->targets.pool;
    uint32_t target = targets != NULL ? bw_pool_next(pool, 0) : BW_NONE;
    for (size_t i = 0; i < capacity && target != BW_NONE; i++) {
        targets[i] = (bw_target_id){target, pool->generations[target]};
        target = bw_pool_next(pool, target + 1);
    }
    return pool->taken.count;
}

bw_result bw_target_move(bw_world *world, bw_target_id target, bw_transform transform) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES | BW_KEEPS_PLACES, target) &&
                      bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        bw_piece_move(&world->targets, target.index, bw_transform_unit(transform));
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_teleport(bw_world *world, bw_target_id target, bw_transform transform) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target) &&
                      bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        bw_stuck_prepare_teleport(&world->bullets, &world->targets, target.index);
        bw_target_teleport_to(&world->targets, target.index, bw_transform_unit(transform));
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_set_enabled(bw_world *world, bw_target_id target, bw_bool enabled) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target);
    if (good) {
        world->targets.items[target.index].enabled = enabled != 0;
        bw_target_mark_stale(&world->targets, target.index);
    }
    return bw_call_end(&call, good);
}

static bool set_health(bw_world *world, uint32_t piece, float health) {
    const bool good = check_health(&world->errors, health);
    if (good) {
        world->targets.pieces[piece].health = bw_min((double)health, (double)BW_UNBREAKABLE);
        *(bw_piece_is_part(&world->targets, piece) ? &world->targets.pieces[piece].broke_at
                                                   : &world->targets.items[piece].broke_at) = 0;
    }
    return good;
}

bw_result bw_target_set_health(bw_world *world, bw_target_id target, float health) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES | BW_KEEPS_PLACES, target) &&
                      set_health(world, target.index, health);
    return bw_call_end(&call, good);
}

static bool set_shape(bw_world *world, uint32_t piece, const bw_shape *shape) {
    bw_targets *const targets = &world->targets;
    const bw_shape_use use = bw_piece_is_part(targets, piece)       ? BW_AS_PART
                             : targets->items[piece].part_count > 0 ? BW_AS_HULL
                                                                    : BW_AS_TARGET;
    const bool good = check_shape(world, shape, use);
    if (good) {
        bw_piece_set_shape(targets, piece, shape);
        bw_piece_note_altered(targets, piece);
        bw_rewind_reshape(&world->past, targets, targets->pieces[piece].target);
    }
    return good;
}

bw_result bw_target_set_shape(bw_world *world, bw_target_id target, const bw_shape *shape) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__, BW_CHANGES, target) && set_shape(world, target.index, shape);
    return bw_call_end(&call, good);
}

static bool set_scale(bw_world *world, uint32_t piece, float scale) {
    const bool good = check_scale(world, scale);
    if (good) {
        world->targets.pieces[piece].scale_to = scale;
        bw_piece_send(&world->targets, piece);
    }
    return good;
}

bw_result bw_target_set_scale(bw_world *world, bw_target_id target, float scale) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__, BW_CHANGES, target) && set_scale(world, target.index, scale);
    return bw_call_end(&call, good);
}

bw_result bw_target_set_groups(bw_world *world, bw_target_id target, uint32_t groups) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target);
    if (good) {
        bw_piece_set_groups(&world->targets, target.index, groups);
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_set_team(bw_world *world, bw_target_id target, uint32_t team) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target) &&
                      bw_check_count(&world->errors, "team", team, 0, BW_MAX_TEAM);
    if (good) {
        world->targets.items[target.index].team = (uint16_t)team;
        bw_target_mark_stale(&world->targets, target.index);
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_set_invulnerable(bw_world *world, bw_target_id target, double seconds) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_CHANGES, target) &&
                      bw_check_duration(&world->errors, "seconds", seconds) &&
                      allows(world, seconds > 0.0, "invulnerability");
    if (good) {
        // Moving it up to now would shield the target from every age that is swept.
        bw_ticks *const until = &world->targets.items[target.index].safe_until;
        *until = bw_earlier(world->env.step.end + bw_ticks_from(seconds),
                            seconds > 0.0 ? BW_NEVER : *until);
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_set_recovery(bw_world *world, bw_target_id target, float seconds) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__, BW_CHANGES, target) && check_recovery(world, seconds);
    if (good) {
        world->targets.items[target.index].recovery = seconds;
    }
    return bw_call_end(&call, good);
}

bw_result bw_target_set_graze_radius(bw_world *world, bw_target_id target, float radius) {
    bw_call call;
    const bool good =
        begin(&call, world, __func__, BW_CHANGES, target) && check_graze_radius(world, radius);
    if (good) {
        bw_target *const item = &world->targets.items[target.index];
        world->targets.graze_count -= item->graze_radius > 0.0f ? 1 : 0;
        world->targets.graze_count += radius > 0.0f ? 1 : 0;
        item->graze_radius = radius;
        bw_target_mark_stale(&world->targets, target.index);
    }
    return bw_call_end(&call, good);
}

static bool check_part_def(bw_world *world, uint32_t target, const bw_part_def *def) {
    bw_errors *const errors = &world->errors;
    const uint32_t kind = world->targets.pieces[target].solid.kind;
    if ((bw_shape_class_of(kind)->uses & BW_AS_HULL) == 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "target is %s, which can have no parts",
                  kind == BW_SHAPE_PLANE ? "a plane" : "resolved by the host");
        return false;
    }
    return bw_check_pointer(errors, "def", def) && check_shape(world, &def->shape, BW_AS_PART) &&
           check_scale(world, def->scale) && check_part_groups(world, def->groups) &&
           check_damage_share(world, def->damage_share) &&
           bw_check_transform(errors, "transform", def->transform) &&
           check_health(errors, def->health) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
           bw_pool_check_room(&world->targets.parts, errors, "max_parts", 1);
}

bw_part_id bw_part_create(bw_world *world, bw_target_id target, const bw_part_def *def) {
    bw_call call;
    bw_part_id id = {0, 0};
    if (begin(&call, world, __func__, BW_CHANGES, target) &&
        check_part_def(world, target.index, def)) {
        id = bw_piece_part_id(&world->targets,
                              bw_targets_add_part(&world->targets, target.index, def));
        bw_piece_note_altered(&world->targets, target.index);
    }
    (void)bw_call_end(&call, id.generation != 0);
    return id;
}

bw_result bw_part_remove(bw_world *world, bw_part_id part) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    if (piece != BW_NONE) {
        bw_piece_note_altered(&world->targets, piece);
        bw_targets_remove(&world->targets, piece);
    }
    return bw_call_end(&call, piece != BW_NONE);
}

bw_bool bw_part_is_alive(const bw_world *world, bw_part_id part) {
    return world != NULL && bw_pool_has(&world->targets.parts, part.index, part.generation);
}

bw_result bw_part_get(bw_world *world, bw_part_id part, bw_part_state *state) {
    bw_call call;
    const uint32_t index = begin_part(&call, world, __func__, BW_READS, part);
    const bool good = index != BW_NONE && bw_check_pointer(&world->errors, "state", state);
    if (good) {
        const bw_piece *const piece = &world->targets.pieces[index];
        *state = (bw_part_state){.shape = bw_shape_from(&world->meshes, &piece->solid),
                                 .target = bw_piece_target_id(&world->targets, index),
                                 .user_data = piece->user_data,
                                 .damage = piece->damage,
                                 .transform = piece->to,
                                 .health = (float)piece->health,
                                 .scale = piece->scale_to,
                                 .groups = piece->groups,
                                 .damage_share = piece->share};
    }
    return bw_call_end(&call, good);
}

size_t bw_target_parts(bw_world *world, bw_target_id target, bw_part_id *parts, size_t capacity) {
    bw_call call;
    const bool good = begin(&call, world, __func__, BW_READS, target) &&
                      bw_check_array(&world->errors, "parts", parts, capacity);
    uint32_t piece = good ? world->targets.pieces[target.index].next : BW_NONE;
    for (size_t i = 0; i < capacity && piece != BW_NONE; i++) {
        parts[i] = bw_piece_part_id(&world->targets, piece);
        piece = world->targets.pieces[piece].next;
    }
    (void)bw_call_end(&call, good);
    return good ? world->targets.items[target.index].part_count : 0;
}

static bool move_part(bw_world *world, uint32_t piece, bw_transform transform) {
    const bool good = bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        bw_piece_move(&world->targets, piece, bw_transform_unit(transform));
    }
    return good;
}

bw_result bw_part_move(bw_world *world, bw_part_id part, bw_transform transform) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    return bw_call_end(&call, piece != BW_NONE && move_part(world, piece, transform));
}

bw_result bw_part_teleport(bw_world *world, bw_part_id part, bw_transform transform) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    const bool good = piece != BW_NONE && move_part(world, piece, transform);
    if (good) {
        bw_stuck_prepare_teleport(&world->bullets, &world->targets, piece);
        bw_piece_arrive(&world->targets.pieces[piece]);
        bw_piece_note_altered(&world->targets, piece);
    }
    return bw_call_end(&call, good);
}

bw_result bw_part_set_shape(bw_world *world, bw_part_id part, const bw_shape *shape) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    return bw_call_end(&call, piece != BW_NONE && set_shape(world, piece, shape));
}

bw_result bw_part_set_scale(bw_world *world, bw_part_id part, float scale) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    return bw_call_end(&call, piece != BW_NONE && set_scale(world, piece, scale));
}

bw_result bw_part_set_groups(bw_world *world, bw_part_id part, uint32_t groups) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    const bool good = piece != BW_NONE && check_part_groups(world, groups);
    if (good) {
        bw_piece_set_groups(&world->targets, piece, groups);
    }
    return bw_call_end(&call, good);
}

bw_result bw_part_set_damage_share(bw_world *world, bw_part_id part, float share) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    const bool good = piece != BW_NONE && check_damage_share(world, share);
    if (good) {
        world->targets.pieces[piece].share = share;
    }
    return bw_call_end(&call, good);
}

bw_result bw_part_set_health(bw_world *world, bw_part_id part, float health) {
    bw_call call;
    const uint32_t piece = begin_part(&call, world, __func__, BW_CHANGES, part);
    return bw_call_end(&call, piece != BW_NONE && set_health(world, piece, health));
}

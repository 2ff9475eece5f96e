// Encodes types and their changes, links them, and sweeps them.
#include "gpu/tables/types.h"

#include "collision/response.h"

void bw_gpu_types_carve(bw_gpu_types *types, bw_arena *arena, bw_world *world, bw_gpu_heap *heap,
                        bw_feature_walk *walk) {
    const uint32_t versions = world->types.versions.taken.capacity;
    *types = (bw_gpu_types){.world = world, .heap = heap, .walk = walk};
    types->items = bw_arena_take(arena, versions, sizeof(bw_flying_type));
    types->table = bw_arena_take(arena, versions, sizeof(bw_gpu_type));
    bw_index_set_carve(&types->in_flight, arena, versions);
    bw_index_set_carve(&types->changed, arena, versions);
    bw_index_set_carve(&types->marked, arena, versions);
    bw_index_set_carve(&types->pending, arena, versions);
}

static void release(bw_gpu_types *types, uint32_t version) {
    bw_gpu_heap_release(types->heap, types->items[version].changes);
    bw_index_set_remove(&types->in_flight, version);
    bw_registry_release(&types->world->types, version);
}

void bw_gpu_types_close(bw_gpu_types *types) {
    while (types->in_flight.count > 0) {
        release(types, bw_index_set_next(&types->in_flight, 0));
    }
}

static uint32_t count_changes(const bw_type *type) {
    return type->def.child_count + type->def.change_count;
}

static bw_gpu_change *changes_of(const bw_gpu_types *types, uint32_t version) {
    return bw_gpu_heap_at(types->heap, types->items[version].changes.address);
}

static uint32_t bit_if(bool is_set, uint32_t bit) {
    return is_set ? bit : 0;
}

static bool lands(const bw_type *type) {
    return bw_landing_speed(type, bw_vec_of(0.0, 0.0, 1.0)) > 0.0;
}

static uint32_t traits_of(const bw_type *type) {
    const bw_bullet_def *const def = &type->def;
    const bool blasts = def->explosion.radius > 0.0f;
    return bit_if(type->steers, BW_TYPE_STEERS) |
           bit_if(type->accelerates || def->drag > 0.0f, BW_TYPE_BENDS) |
           bit_if(type->may_bounce || type->has_edges, BW_TYPE_TURNS) |
           bit_if(bw_can_press(type), BW_TYPE_PRESSES) | bit_if(def->sticks, BW_TYPE_STICKS) |
           bit_if(def->pierce.by_part, BW_TYPE_BY_PART) |
           bit_if(def->culling != BW_CULL_NEVER, BW_TYPE_CULLED) |
           bit_if(def->culling == BW_CULL_AFTER_ENTRY, BW_TYPE_ENTERS) |
           bit_if(type->has_edges, BW_TYPE_HAS_EDGES) |
           bit_if(type->triggered[BW_TRIGGER_TIME] == 0 && !type->has_last_effect &&
                      type->look.fade_out == 0.0f,
                  BW_TYPE_QUIET) |
           bit_if(blasts && def->explosion.on_impact, BW_TYPE_BLASTS_ON_IMPACT) |
           bit_if(blasts && def->explosion.on_lifetime, BW_TYPE_BLASTS_ON_LIFETIME) |
           bit_if(type->chooses, BW_TYPE_CHOOSES) | bit_if(lands(type), BW_TYPE_LANDS) |
           bit_if(def->steering.homes_on_shooter, BW_TYPE_RETURNS);
}

static bw_gpu_type encode_type(const bw_type *type, uint32_t generation, uint32_t changes) {
    const bw_bullet_def *const def = &type->def;
    const bw_steering *const steering = &def->steering;
    return (bw_gpu_type){.acceleration = def->acceleration,
                         .drag = def->drag,
                         .first_due = bw_earlier(type->lifetime, type->first_timer),
                         .sense = type->reach,
                         .sensed = type->groups,
                         .traits = traits_of(type),
                         .radius = def->radius,
                         .half_length = 0.5f * def->hitbox_length,
                         .groups = type->groups,
                         .size = def->size,
                         .stretch = def->stretch,
                         .facing = def->facing,
                         .color = def->color,
                         .fade_in = type->look.fade_in,
                         .fade_out = type->look.fade_out,
                         .generation = generation,
                         .lifetime = type->lifetime,
                         .first_timer = type->first_timer,
                         .damage = def->damage,
                         .hurts = def->hurts,
                         .stopped_by = def->stopped_by,
                         .pierces = def->pierce.count,
                         .bounces = def->bounce.count,
                         .pierce_keep = def->pierce.keep,
                         .bounce_keep = def->bounce.keep,
                         .scatter = def->bounce.scatter,
                         .thrust = steering->thrust,
                         .min_speed = steering->min_speed,
                         .max_speed = steering->max_speed,
                         .turn = steering->turn,
                         .homing = steering->homing,
                         .homing_groups = steering->homing_groups,
                         .homing_range = steering->homing_range,
                         .lead = steering->lead,
                         .beat = (float)type->beat,
                         .friction = def->bounce.friction,
                         .landing_speed = (float)bw_landing_speed(type, bw_vec_of(0.0, 0.0, 0.0)),
                         .changes = changes,
                         .wrap = type->traits.edges.wrap,
                         .reflect = type->traits.edges.reflect,
                         .edges = type->traits.edges.count,
                         .children = (1u << def->child_count) - 1,
                         .on_time = type->triggered[BW_TRIGGER_TIME],
                         .on_hit = type->triggered[BW_TRIGGER_HIT],
                         .on_death = type->triggered[BW_TRIGGER_DEATH],
                         .on_bounce = type->triggered[BW_TRIGGER_BOUNCE],
                         .on_graze = type->triggered[BW_TRIGGER_GRAZE],
                         .on_edge = type->triggered[BW_TRIGGER_EDGE],
                         .on_near = type->triggered[BW_TRIGGER_NEAR]};
}

/// With no `become` yet.
static bw_gpu_change encode_effects(const bw_effects *effects) {
    return (bw_gpu_change){.every = 1,
                           .aim = effects->aim,
                           .turn = effects->turn,
                           .speed = effects->speed,
                           .over = (float)bw_ticks_from((double)effects->over),
                           .pattern = effects->fire.index,
                           .pattern_generation = effects->fire.generation,
                           .heading = effects->heading,
                           .heading_groups = effects->groups,
                           .inherit = effects->inherit,
                           .become = BW_NONE,
                           .end = effects->end ? BW_DEATH_LIFETIME : BW_NONE};
}

static void encode_changes(bw_gpu_types *types, uint32_t version, const bw_type *type) {
    bw_gpu_type *const encoded = &types->table[version];
    for (uint32_t i = 0; i < count_changes(type); i++) {
        const bw_change *const change = &type->changes[i];
        bw_gpu_change *const own = &changes_of(types, version)[i];
        *own = encode_effects(&change->effects);
        own->at = bw_ticks_from(change->at);
        own->every = bw_ticks_from(bw_max(change->every, BW_SHORTEST_INTERVAL));
        own->count = change->count;
        own->near_groups = change->groups;
        own->within = change->within;
        own->counts_hits = i < type->def.child_count && change->trigger == BW_TRIGGER_HIT;
        if (change->trigger == BW_TRIGGER_NEAR) {
            encoded->sense = change->within > encoded->sense ? change->within : encoded->sense;
            encoded->sensed |= change->groups;
        }
        types->items[version].flies_arcs |= bw_effects_ease(&change->effects);
    }
}

static bool add(bw_gpu_types *types, uint32_t version) {
    bw_registry *const registry = &types->world->types;
    const bw_type *const type = bw_type_at(registry, version);
    bw_flying_type item = {.flies_arcs =
                               type->steers || type->def.sticks ||
                               bw_landing_speed(type, bw_vec_from(type->def.acceleration)) > 0.0};
    if (!bw_gpu_heap_take(types->heap, &types->world->errors,
                          count_changes(type) * sizeof(bw_gpu_change), &item.changes)) {
        return false;
    }
    types->items[version] = item;
    types->table[version] =
        encode_type(type, bw_type_id(registry, version).generation, item.changes.address);
    encode_changes(types, version, type);
    types->end = bw_max_u32(types->end, version + 1);
    bw_registry_hold(registry, version);
    bw_index_set_add(&types->in_flight, version);
    bw_index_set_put(&types->changed, version, true);
    return true;
}

bool bw_gpu_types_hold(bw_gpu_types *types, uint32_t version, bw_stamp until) {
    if (!bw_index_set_has(&types->in_flight, version) && !add(types, version)) {
        return false;
    }
    bw_stamp *const needed = &types->items[version].needed;
    *needed =
        (bw_stamp){bw_max_u32(needed->round, until.round), bw_max_u32(needed->step, until.step)};
    return true;
}

/// Holds the current version of a type and returns it. BW_NONE if there is none, or if the type has
/// been replaced by one that is refused.
static uint32_t hold_current(bw_gpu_types *types, bw_bullet_type_id type, bw_stamp until) {
    const uint32_t version = bw_registry_current(&types->world->types, BW_HANDLE(type));
    return version != BW_NONE &&
                   (bw_index_set_has(&types->in_flight, version) ||
                    bw_gpu_require_type(types->walk, type) != BW_NONE) &&
                   bw_gpu_types_hold(types, version, until)
               ? version
               : BW_NONE;
}

bw_gpu_change bw_gpu_change_for(bw_gpu_types *types, const bw_effects *effects, bw_stamp until) {
    bw_gpu_change change = encode_effects(effects);
    change.become = hold_current(types, effects->become, until);
    return change;
}

static void link_changes(bw_gpu_types *types, uint32_t version, bw_stamp next) {
    const bw_type *const type = bw_type_at(&types->world->types, version);
    for (uint32_t i = type->def.child_count; i < count_changes(type); i++) {
        const bw_bullet_type_id wanted = type->changes[i].effects.become;
        uint32_t *const linked = &changes_of(types, version)[i].become;
        if (bw_registry_current(&types->world->types, BW_HANDLE(wanted)) == *linked) {
            continue;
        }
        if (*linked != BW_NONE) {
            (void)bw_gpu_types_hold(types, *linked, next);
        }
        *linked = hold_current(types, wanted, next);
        bw_gpu_heap_touch(types->heap, types->items[version].changes);
    }
}

bool bw_gpu_types_upload(bw_gpu_types *types, bw_device *device, uint32_t address, bw_stamp next) {
    const bw_index_set *const in_flight = &types->in_flight;
    bool flies_arcs = false;
    for (uint32_t linked = 0; linked != in_flight->count;) {
        linked = in_flight->count;
        for (uint32_t i = bw_index_set_next(in_flight, 0); i != BW_NONE;
             i = bw_index_set_next(in_flight, i + 1)) {
            link_changes(types, i, next);
            flies_arcs |= types->items[i].flies_arcs;
        }
    }
    bw_mirror_upload(device, address, types->table, sizeof(bw_gpu_type), &types->changed);
    return flies_arcs;
}

static void mark(bw_gpu_types *types, uint32_t version) {
    if (version != BW_NONE && !bw_index_set_has(&types->marked, version)) {
        bw_index_set_add(&types->marked, version);
        bw_index_set_add(&types->pending, version);
    }
}

void bw_gpu_types_sweep(bw_gpu_types *types, const uint32_t *counts, bw_stamp stamp) {
    const bw_index_set *const in_flight = &types->in_flight;
    for (uint32_t i = bw_index_set_next(in_flight, 0); i != BW_NONE;
         i = bw_index_set_next(in_flight, i + 1)) {
        const bw_stamp needed = types->items[i].needed;
        if (needed.round > stamp.round || needed.step > stamp.step || counts[i] > 0) {
            mark(types, i);
        }
    }
    while (types->pending.count > 0) {
        const uint32_t version = bw_index_set_next(&types->pending, 0);
        bw_index_set_remove(&types->pending, version);
        for (uint32_t i = 0; i < count_changes(bw_type_at(&types->world->types, version)); i++) {
            mark(types, changes_of(types, version)[i].become);
        }
    }
    for (uint32_t i = bw_index_set_next(in_flight, 0); i != BW_NONE;
         i = bw_index_set_next(in_flight, i + 1)) {
        if (!bw_index_set_has(&types->marked, i)) {
            release(types, i);
        }
        bw_index_set_put(&types->marked, i, false);
    }
}

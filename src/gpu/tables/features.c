// What the GPU has, and the names by which it refuses the rest. docs/gpu.md has them as a table.
#include "gpu/tables/features.h"

#include "attacks/fire.h"
#include "gpu/records.h"

/// Whether a def sets only members that the GPU has. It lacks any that is not named here.
static bool is_supported(const bw_bullet_def *def) {
    bw_bullet_def part = bw_bullet_def_default();
#define HAS(member) part.member = def->member
    HAS(user_data), HAS(lifetime), HAS(radius), HAS(hitbox_length), HAS(damage);
    HAS(hurts), HAS(stopped_by), HAS(sticks), HAS(culling), HAS(acceleration), HAS(drag);
    HAS(size), HAS(color), HAS(facing), HAS(stretch), HAS(trail);
    HAS(pierce.count), HAS(pierce.keep), HAS(pierce.delay), HAS(pierce.by_part);
    HAS(bounce.count), HAS(bounce.keep), HAS(bounce.scatter), HAS(bounce.friction);
    HAS(steering), HAS(explosion), HAS(child_count), HAS(change_count);
    return memcmp(&part.user_data, &def->user_data,
                  offsetof(bw_bullet_def, reserved) - offsetof(bw_bullet_def, user_data)) == 0;
}

static const char *lacked_by(const bw_type *type) {
    const bw_bullet_def *const def = &type->def;
    const struct {
        bool is_used;
        const char *name;
    } features[] = {
        {type->parameter_count > 0 || type->scale != 1.0f, "formulas"},
        {type->traits.shootable.group != 0, "shootable"},
        {type->traits.falloff.keep != 1.0f, "falloff"},
        {def->bounce.parried_by != 0, "bounce.parried_by"},
        {def->bounce.hurts_shooter != 0, "bounce.hurts_shooter"},
        {type->look.spin != 0.0f, "spin"},
        {def->pierce.delay < BW_FOREVER, "pierce.delay"},
        {!is_supported(def), "a setting"},
    };
    for (size_t i = 0; i < BW_COUNT_OF(features); i++) {
        if (features[i].is_used) {
            return features[i].name;
        }
    }
    return NULL;
}

static void carve_visits(bw_visits *visits, bw_arena *arena, const bw_registry *registry) {
    bw_index_set_carve(&visits->seen, arena, registry->versions.taken.capacity);
    bw_index_set_carve(&visits->pending, arena, registry->versions.taken.capacity);
}

void bw_feature_walk_carve(bw_feature_walk *walk, bw_arena *arena, bw_world *world) {
    walk->world = world;
    carve_visits(&walk->types, arena, &world->types);
    carve_visits(&walk->patterns, arena, &world->patterns);
    carve_visits(&walk->emitter_types, arena, &world->emitter_types);
}

static void visit(bw_visits *visits, uint32_t version) {
    if (version != BW_NONE && !bw_index_set_has(&visits->seen, version)) {
        bw_index_set_add(&visits->seen, version);
        bw_index_set_add(&visits->pending, version);
    }
}

static uint32_t take(bw_index_set *set) {
    const uint32_t version = bw_index_set_next(set, 0);
    bw_index_set_remove(set, version);
    return version;
}

static void forget(bw_visits *visits) {
    while (visits->seen.count > 0) {
        bw_index_set_put(&visits->pending, take(&visits->seen), false);
    }
}

static void visit_both(bw_feature_walk *walk, bw_bullet_type_id type, bw_pattern_id pattern) {
    visit(&walk->types, bw_registry_current(&walk->world->types, BW_HANDLE(type)));
    visit(&walk->patterns, bw_registry_current(&walk->world->patterns, BW_HANDLE(pattern)));
}

static bool check_type(bw_feature_walk *walk, uint32_t version) {
    bw_world *const world = walk->world;
    const bw_type *const type = bw_type_at(&world->types, version);
    const char *const lacked = lacked_by(type);
    if (lacked != NULL) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED,
                  "the GPU lacks %s, in the bullet type \"%s\"", lacked,
                  bw_registry_name(&world->types, version));
    }
    for (uint32_t i = 0; i < type->def.child_count + type->def.change_count; i++) {
        visit_both(walk, type->changes[i].effects.become, type->changes[i].effects.fire);
    }
    return lacked == NULL;
}

/// The most values that a formula holds at once.
static uint32_t depth_of(const bw_term *term) {
    uint32_t most = 0;
    for (uint32_t depth = 0; term->kind != BW_TERM_END; term++) {
        depth = depth + 1 - bw_term_arity(term->kind);
        most = bw_max_u32(most, depth);
    }
    return most;
}

static bool check_stage(bw_errors *errors, const bw_pattern *pattern, const bw_stage *stage) {
    if (stage->kind > BW_LAYER_JITTER && stage->kind != BW_LAYER_CURVE) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks the kind of layer numbered %u",
                  stage->kind);
        return false;
    }
    for (size_t i = 0; i < BW_TIMED_COUNT; i++) {
        if (stage->timed[i] != 0 &&
            depth_of(bw_terms_at(pattern, stage->timed[i])) > BW_FORMULA_DEPTH) {
            bw_refuse(errors, BW_ERROR_UNSUPPORTED,
                      "the GPU lacks formulas of t that hold over %u values at once",
                      BW_FORMULA_DEPTH);
            return false;
        }
    }
    return true;
}

static bool check_pattern(bw_feature_walk *walk, uint32_t version) {
    const bw_pattern *const pattern = bw_registry_data(&walk->world->patterns, version);
    bool good = true;
    for (uint32_t i = 0; good && i < pattern->branch_count; i++) {
        const bw_branch *const branch = &pattern->branches[i];
        const bw_stage *const stages = bw_pattern_data(pattern, branch->stages);
        for (uint32_t k = 0; good && k < branch->stage_count; k++) {
            good = check_stage(&walk->world->errors, pattern, &stages[k]);
        }
        const bw_type_cycle cycle = bw_branch_types(pattern, branch, stages);
        for (uint32_t k = 0; k < cycle.type_count; k++) {
            visit(&walk->types,
                  bw_registry_current(&walk->world->types, BW_HANDLE(cycle.types[k])));
        }
    }
    return good;
}

/// Checks the types and the patterns that have been visited, and ends the walk.
static bool finish(bw_feature_walk *walk) {
    bool good = true;
    while (good && walk->types.pending.count + walk->patterns.pending.count > 0) {
        good = walk->types.pending.count > 0 ? check_type(walk, take(&walk->types.pending))
                                             : check_pattern(walk, take(&walk->patterns.pending));
    }
    forget(&walk->types);
    forget(&walk->patterns);
    return good;
}

uint32_t bw_gpu_require_type(bw_feature_walk *walk, bw_bullet_type_id type) {
    const uint32_t version =
        bw_registry_require(&walk->world->types, &walk->world->errors, "type", BW_HANDLE(type));
    visit(&walk->types, version);
    return finish(walk) ? version : BW_NONE;
}

uint32_t bw_gpu_require_pattern(bw_feature_walk *walk, bw_pattern_id pattern) {
    bw_world *const world = walk->world;
    const uint32_t version =
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE || !bw_pattern_check_types(bw_registry_data(&world->patterns, version),
                                                      &world->types, &world->errors)) {
        return BW_NONE;
    }
    visit(&walk->patterns, version);
    return finish(walk) ? version : BW_NONE;
}

bool bw_gpu_check_effects(bw_feature_walk *walk, const bw_effects *effects) {
    visit_both(walk, effects->become, effects->fire);
    return finish(walk);
}

bool bw_gpu_check_age(bw_world *world, bw_bullet_type_id id, bw_ticks age) {
    const uint32_t version = bw_registry_current(&world->types, BW_HANDLE(id));
    if (version == BW_NONE || !bw_age_can_be_flown(age)) {
        return true;
    }
    const bw_type *const type = bw_type_at(&world->types, version);
    const bool is_timed = bw_type_changes_in_time(type);
    const char *const lacked = is_timed                                     ? "timed changes"
                               : type->has_edges                            ? "edges"
                               : world->bullets.fields.pool.taken.count > 0 ? "fields"
                                                                            : NULL;
    if (lacked != NULL) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED,
                  "the GPU lacks an age with %s, for the bullet type \"%s\"", lacked,
                  bw_registry_name(&world->types, version));
    }
    return lacked == NULL;
}

bool bw_gpu_check_attack_age(bw_world *world, bw_pattern_id id, bw_ticks age) {
    const uint32_t version = bw_registry_current(&world->patterns, BW_HANDLE(id));
    if (version == BW_NONE || age == 0) {
        return true;
    }
    const bw_pattern *const pattern = bw_registry_data(&world->patterns, version);
    bool good = true;
    for (uint32_t i = 0; good && i < pattern->branch_count; i++) {
        const bw_type_cycle cycle = bw_defined_types(pattern, i);
        for (uint32_t k = 0; good && k < cycle.type_count; k++) {
            good = bw_gpu_check_age(world, cycle.types[k], age);
        }
    }
    return good;
}

bool bw_gpu_check_load(bw_feature_walk *walk, const bw_payload *load, bw_ticks age) {
    if (load->has_beam) {
        return true; // It stays in the world, with the bullet at its head.
    }
    visit_both(walk, load->bullet, load->pattern);
    return finish(walk) && bw_gpu_check_age(walk->world, load->bullet, age) &&
           bw_gpu_check_attack_age(walk->world, load->pattern, age);
}

static bool check_phases(bw_feature_walk *walk, const bw_emitter_type *type) {
    bool good = true;
    for (uint32_t i = 0; good && i < type->def.phase_count; i++) {
        const bw_phase_change *const change = bw_phase_change_of(type, i);
        visit(&walk->emitter_types,
              bw_registry_current(&walk->world->emitter_types, BW_HANDLE(type->phases[i].emitter)));
        good = change == NULL || bw_gpu_check_effects(walk, &change->effects);
    }
    return good;
}

bool bw_gpu_check_emitter_type(bw_feature_walk *walk, uint32_t version, bw_ticks age) {
    bool good = true;
    bool moves = false;
    bool follows = false;
    for (visit(&walk->emitter_types, version); good && walk->emitter_types.pending.count > 0;) {
        const bw_emitter_type *const type =
            bw_emitter_type_at(&walk->world->emitter_types, take(&walk->emitter_types.pending));
        good = bw_gpu_check_load(walk, &type->load, age) && check_phases(walk, type);
        moves |= type->move.exists;
        follows |= type->def.follow && type->def.pattern.generation != 0;
    }
    forget(&walk->emitter_types);
    if (good && moves && follows) {
        bw_refuse(&walk->world->errors, BW_ERROR_UNSUPPORTED,
                  "the GPU lacks follow together with move");
        return false;
    }
    return good;
}

_Static_assert(BW_SHAPE_COUNT == BW_SHAPE_HOST + 1, "shaders/shapes.glsl must have every shape");

static const char *lacked_by_piece(const bw_piece *piece, bool is_part) {
    return bw_solid_is_hollow(&piece->solid) ? "shape.hollow"
           : !bw_piece_is_unscaled(piece)    ? "scale"
           : piece->share != 1.0f            ? "damage_share"
           : is_part && piece->groups != 0   ? "the groups of a part"
                                             : NULL;
}

static const char *lacked_by_targets(const bw_targets *targets, bw_ticks now) {
    const bw_pool *const pool = &targets->pool;
    const char *lacked = NULL;
    for (uint32_t t = bw_pool_next(pool, 0); t != BW_NONE && lacked == NULL;
         t = bw_pool_next(pool, t + 1)) {
        lacked = targets->items[t].recovery > 0.0f    ? "recovery"
                 : targets->items[t].safe_until > now ? "invulnerability"
                                                      : NULL;
        for (uint32_t i = t; i != BW_NONE && lacked == NULL; i = targets->pieces[i].next) {
            lacked = lacked_by_piece(&targets->pieces[i], i != t);
        }
    }
    return lacked;
}

bool bw_gpu_check_world(bw_feature_walk *walk) {
    bw_world *const world = walk->world;
    const char *const lacked = world->env.def.when_full == BW_FULL_RECYCLE ? "BW_FULL_RECYCLE"
                               : world->env.def.hooks.impact != NULL
                                   ? "hooks.impact"
                                   : lacked_by_targets(&world->targets, world->env.step.end);
    if (lacked != NULL) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED, "the GPU lacks %s, which the world uses",
                  lacked);
        return false;
    }
    const bw_fields *const fields = &world->bullets.fields;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        visit_both(walk, fields->items[i].change.become, fields->items[i].change.fire);
    }
    return finish(walk);
}

// What the GPU has, and the names by which it refuses the rest. docs/gpu.md has them as a table.
#include "gpu/features.h"
#include "attacks/palette.h"

/// The kinds of layer that the shaders have, as bits.
#define LAYERS ((2u << BW_LAYER_JITTER) - 1)

/// Whether a def sets only members that the GPU has. It lacks any that is not named here.
static bool is_supported(const bw_bullet_def *def) {
    bw_bullet_def part = bw_bullet_def_default();
#define HAS(member) part.member = def->member
    HAS(user_data), HAS(lifetime), HAS(radius), HAS(damage), HAS(hurts), HAS(stopped_by);
    HAS(culling), HAS(acceleration), HAS(drag);
    HAS(size), HAS(color), HAS(facing), HAS(stretch);
    HAS(pierce.count), HAS(pierce.keep), HAS(pierce.by_part);
    HAS(bounce.count), HAS(bounce.keep), HAS(bounce.scatter);

    // These do nothing without a feature that is refused by name.
    HAS(pierce.delay), HAS(steering.min_speed), HAS(steering.max_speed);
    HAS(steering.homing_groups), HAS(steering.homing_range), HAS(explosion);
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
        {def->steering.homing > 0.0f, "steering.homing"},
        {def->steering.thrust != 0.0f, "steering.thrust"},
        {def->steering.turn != 0.0f, "steering.turn"},
        {def->explosion.radius > 0.0f, "explosion"},
        {def->child_count > 0, "children"},
        {def->hitbox_length > 0.0f, "hitbox_length"},
        {def->change_count > 0, "changes"},
        {type->has_edges, "edges"},
        {type->traits.shootable.group != 0, "shootable"},
        {type->traits.falloff.keep != 1.0f, "falloff"},
        {def->bounce.parried_by != 0, "bounce.parried_by"},
        {def->bounce.hurts_shooter != 0, "bounce.hurts_shooter"},
        {def->sticks != 0, "sticks"},
        {def->trail != 0, "trail"},
        {type->look.fade_in > 0.0f, "fade_in"},
        {type->look.fade_out > 0.0f, "fade_out"},
        {type->look.spin != 0.0f, "spin"},
        {def->pierce.delay < BW_FOREVER, "pierce.delay"},
        {def->bounce.friction > 0.0f, "bounce.friction"},
        {def->bounce.count == BW_UNLIMITED && type->accelerates,
         "landing, which an unlimited bounce.count with acceleration needs"},
        {!is_supported(def), "a setting"},
    };
    for (size_t i = 0; i < BW_COUNT_OF(features); i++) {
        if (features[i].is_used) {
            return features[i].name;
        }
    }
    return NULL;
}

uint32_t bw_gpu_require_type(bw_world *world, bw_bullet_type_id type) {
    const uint32_t version =
        bw_registry_require(&world->types, &world->errors, "type", BW_HANDLE(type));
    const char *const lacked =
        version != BW_NONE ? lacked_by(bw_type_at(&world->types, version)) : NULL;
    if (lacked != NULL) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED,
                  "the GPU lacks %s, in the bullet type \"%s\"", lacked,
                  bw_registry_name(&world->types, version));
    }
    return lacked == NULL ? version : BW_NONE;
}

static bool check_kind(bw_errors *errors, uint32_t kinds, uint32_t kind, const char *noun) {
    const bool has_kind = (kinds >> kind & 1u) != 0;
    if (!has_kind) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks the kind of %s numbered %u", noun,
                  kind);
    }
    return has_kind;
}

static bool check_stage(bw_errors *errors, const bw_stage *stage) {
    const char *lacked = stage->kind == BW_LAYER_CURVE
                             ? "curves of over 4096 children, or whose count or shape varies"
                             : NULL;
    for (size_t i = 0; i < BW_TIMED_COUNT; i++) {
        lacked = stage->timed[i] != 0 ? "formulas of t in a layer" : lacked;
    }
    if (lacked != NULL) {
        bw_refuse(errors, BW_ERROR_UNSUPPORTED, "the GPU lacks %s", lacked);
    }
    return lacked == NULL && check_kind(errors, LAYERS, stage->kind, "layer");
}

uint32_t bw_gpu_require_pattern(bw_world *world, bw_pattern_id pattern) {
    const uint32_t version =
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE) {
        return BW_NONE;
    }
    const bw_pattern *const data = bw_registry_data(&world->patterns, version);
    bool good = bw_pattern_check_types(data, &world->types, &world->errors);
    for (uint32_t i = 0; good && i < data->branch_count; i++) {
        const bw_branch *const branch = &data->branches[i];
        const bw_stage *const stages = bw_pattern_data(data, branch->stages);
        for (uint32_t k = 0; good && k < branch->stage_count; k++) {
            good = check_stage(&world->errors, &stages[k]);
        }
        if (good && bw_branch_palette(data, i)->count > 0) {
            bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED, "the GPU lacks a layer's colors");
            good = false;
        }
        const bw_type_cycle cycle = bw_branch_types(data, branch, stages);
        for (uint32_t k = 0; good && k < cycle.type_count; k++) {
            good = bw_gpu_require_type(world, cycle.types[k]) != BW_NONE;
        }
    }
    return good ? version : BW_NONE;
}

bool bw_gpu_check_load(bw_world *world, const bw_payload *load) {
    if (load->has_beam && load->bullet.generation != 0) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED, "the GPU lacks curved beams");
        return false;
    }
    return (bw_registry_current(&world->patterns, BW_HANDLE(load->pattern)) == BW_NONE ||
            bw_gpu_require_pattern(world, load->pattern) != BW_NONE) &&
           (bw_registry_current(&world->types, BW_HANDLE(load->bullet)) == BW_NONE ||
            bw_gpu_require_type(world, load->bullet) != BW_NONE);
}

bool bw_gpu_check_emitter_type(bw_world *world, uint32_t version, bw_phase_walk *walk) {
    bw_index_set_clear(&walk->seen);
    bw_index_set_clear(&walk->pending);
    bool good = true;
    bool moves = false;
    bool follows = false;
    for (; good && version != BW_NONE; version = bw_index_set_next(&walk->pending, 0)) {
        const bw_emitter_type *const type = bw_emitter_type_at(&world->emitter_types, version);
        bw_index_set_add(&walk->seen, version);
        bw_index_set_put(&walk->pending, version, false);
        good = bw_gpu_check_load(world, &type->load) &&
               bw_backend_allows(&world->backend, &world->errors, type->has_changes, "changes");
        moves |= type->move.exists;
        follows |= type->def.follow && type->def.pattern.generation != 0;
        for (uint32_t i = 0; i < type->def.phase_count; i++) {
            const uint32_t next =
                bw_registry_current(&world->emitter_types, BW_HANDLE(type->phases[i].emitter));
            if (next != BW_NONE && !bw_index_set_has(&walk->seen, next)) {
                bw_index_set_put(&walk->pending, next, true);
            }
        }
    }
    if (good && moves && follows) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED, "the GPU lacks follow together with move");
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

bool bw_gpu_check_world(bw_world *world) {
    const char *const lacked = world->env.def.when_full == BW_FULL_RECYCLE  ? "BW_FULL_RECYCLE"
                               : world->env.def.hooks.impact != NULL        ? "hooks.impact"
                               : world->bullets.fields.pool.taken.count > 0 ? "fields"
                               : world->targets.graze_count > 0
                                   ? "graze_radius"
                                   : lacked_by_targets(&world->targets, world->env.step.end);
    if (lacked != NULL) {
        bw_refuse(&world->errors, BW_ERROR_UNSUPPORTED, "the GPU lacks %s, which the world uses",
                  lacked);
    }
    return lacked == NULL;
}

// The members of the defs of definitions. A save holds a def as the host gave it, and the release
// that loads it checks and compiles it again, so these rows need no ranges.
#include "world/storage/defs.h"

#include "attacks/layers/kinds.h"
#include "base/storage/source.h"
#include "base/strided.h"
#include "world/storage/members.h"

#define LOOK .is_look = true
#define ITSELF(member) member

static const bw_member child_members[] = {
    BW_SAVED(bw_child, pattern),
    BW_SAVED(bw_child, trigger),
    BW_SAVED(bw_child, heading),
    BW_SAVED(bw_child, delay),
    BW_SAVED(bw_child, every),
    BW_SAVED(bw_child, count, .fallback = 1),
    BW_SAVED_AS(bw_child, groups, BW_HOLDS_GROUPS, .fallback = BW_GROUP_ALL),
    BW_SAVED(bw_child, inherit),
};
static const bw_table child_table = BW_TABLE("a child attack", bw_child, child_members);

#define IN_EFFECTS(member) effects.member

static const bw_member change_members[] = {
    BW_SAVED(bw_change, trigger),
    BW_SAVED(bw_change, count, .fallback = 1),
    BW_SAVED(bw_change, at),
    BW_SAVED(bw_change, every),
    BW_SAVED_AS(bw_change, groups, BW_HOLDS_GROUPS, .fallback = BW_GROUP_ALL),
    BW_SAVED(bw_change, within),
    BW_EFFECTS_MEMBERS(bw_change, IN_EFFECTS),
};
static const bw_table change_table = BW_TABLE("a change", bw_change, change_members);

static const bw_member traits_members[] = {
    BW_SAVED(bw_bullet_traits, edges.wrap),
    BW_SAVED(bw_bullet_traits, edges.reflect),
    BW_SAVED(bw_bullet_traits, edges.count, .fallback = BW_UNLIMITED),
    BW_SAVED_AS(bw_bullet_traits, shootable.group, BW_HOLDS_GROUPS),
    BW_SAVED(bw_bullet_traits, shootable.health, .fallback = 1),
    BW_SAVED(bw_bullet_traits, falloff.by),
    BW_SAVED(bw_bullet_traits, falloff.from),
    BW_SAVED(bw_bullet_traits, falloff.to),
    BW_SAVED(bw_bullet_traits, falloff.keep, .fallback = 1),
};
static const bw_table traits_table =
    BW_TABLE("a bullet's traits", bw_bullet_traits, traits_members);

static const bw_member look_members[] = {
    BW_SAVED(bw_look, draw_order),
    BW_SAVED(bw_look, fade_in),
    BW_SAVED(bw_look, fade_out),
    BW_SAVED(bw_look, spin),
};
static const bw_table look_table = BW_TABLE("a look", bw_look, look_members);

static const bw_member type_members[] = {
    BW_SAVED_LIST(bw_bullet_def, children, child_count, child_table),
    BW_SAVED(bw_bullet_def, user_data, LOOK),
    BW_SAVED(bw_bullet_def, lifetime),
    BW_SAVED(bw_bullet_def, radius),
    BW_SAVED(bw_bullet_def, damage, .fallback = 1),
    BW_SAVED_AS(bw_bullet_def, hurts, BW_HOLDS_GROUPS),
    BW_SAVED_AS(bw_bullet_def, stopped_by, BW_HOLDS_GROUPS),
    BW_SAVED(bw_bullet_def, sticks),
    BW_SAVED(bw_bullet_def, culling),
    BW_SAVED(bw_bullet_def, acceleration),
    BW_SAVED(bw_bullet_def, drag),
    BW_SAVED(bw_bullet_def, size, LOOK),
    BW_SAVED(bw_bullet_def, color, LOOK),
    BW_SAVED(bw_bullet_def, facing, LOOK),
    BW_SAVED(bw_bullet_def, stretch, LOOK),
    BW_SAVED(bw_bullet_def, trail, LOOK),
    BW_SAVED(bw_bullet_def, pierce.count),
    BW_SAVED(bw_bullet_def, pierce.keep, .fallback = 1),
    BW_SAVED(bw_bullet_def, pierce.delay, .fallback = BW_FOREVER),
    BW_SAVED(bw_bullet_def, pierce.by_part),
    BW_SAVED(bw_bullet_def, bounce.count),
    BW_SAVED(bw_bullet_def, bounce.keep, .fallback = 1),
    BW_SAVED(bw_bullet_def, bounce.scatter),
    BW_SAVED(bw_bullet_def, bounce.friction),
    BW_SAVED(bw_bullet_def, steering.thrust),
    BW_SAVED(bw_bullet_def, steering.min_speed),
    BW_SAVED(bw_bullet_def, steering.max_speed, .fallback = 1e9),
    BW_SAVED(bw_bullet_def, steering.turn),
    BW_SAVED(bw_bullet_def, steering.homing),
    BW_SAVED_AS(bw_bullet_def, steering.homing_groups, BW_HOLDS_GROUPS),
    BW_SAVED(bw_bullet_def, steering.homing_range, .fallback = 1e9),
    BW_SAVED(bw_bullet_def, explosion.radius),
    BW_SAVED(bw_bullet_def, explosion.damage, .fallback = 1),
    BW_SAVED(bw_bullet_def, explosion.edge),
    BW_SAVED(bw_bullet_def, explosion.on_impact, .fallback = 1),
    BW_SAVED(bw_bullet_def, explosion.on_lifetime, .fallback = 1),
    BW_SAVED(bw_bullet_def, explosion.cover, .fallback = 1),
    BW_SAVED(bw_bullet_def, hitbox_length),
    BW_SAVED_ONE(bw_bullet_def, look, look_table, LOOK),
    BW_SAVED_LIST(bw_bullet_def, changes, change_count, change_table),
    BW_SAVED_ONE(bw_bullet_def, traits, traits_table),
    BW_SAVED_AS(bw_bullet_def, bounce.parried_by, BW_HOLDS_GROUPS),
    BW_SAVED(bw_bullet_def, bounce.hurts_shooter),
    BW_SAVED(bw_bullet_def, steering.lead),
    BW_SAVED(bw_bullet_def, steering.homes_on_shooter),
    BW_SAVED(bw_bullet_def, explosion.hurts_shooter),
    BW_SAVED(bw_bullet_def, formulas),
};
static const bw_table type_table = BW_TABLE("a bullet type", bw_bullet_def, type_members);

static const bw_member variation_members[] = {
    BW_SAVED(bw_variation, field),         //
    BW_SAVED(bw_variation, cycle),         //
    BW_SAVED(bw_variation, per_volley),    //
    BW_SAVED(bw_variation, random),        //
    BW_SAVED(bw_variation, per_parameter), //
    BW_SAVED(bw_variation, parameter),
};
static const bw_table variation_table = BW_TABLE("a variation", bw_variation, variation_members);

static const bw_member key_members[] = {
    BW_SAVED(bw_key, time),
    BW_SAVED(bw_key, value),
    BW_SAVED(bw_key, ease),
};
static const bw_table key_table = BW_TABLE("a keyframe", bw_key, key_members);

static const bw_member type_id_members[] = {BW_VALUE(bw_bullet_type_id, BW_HOLDS_TYPE_ID)};
static const bw_table type_id_table = BW_TABLE("a type", bw_bullet_type_id, type_id_members);

static const bw_member word_members[] = {BW_VALUE(uint32_t, BW_HOLDS_UNSIGNED)};
static const bw_table word_table = BW_TABLE("a number", uint32_t, word_members);

static bw_point_span paths_of(const void *item) {
    const bw_layer *const layer = item;
    const bw_layer_class *const row = bw_layer_class_of(layer->kind);
    const bool has_paths = row != NULL && row->children == BW_CHILDREN_PATHS;
    return (bw_point_span){has_paths ? layer->count : 0, layer->stride};
}

static const bw_member layer_members[] = {
    BW_SAVED(bw_layer, kind),
    BW_SAVED(bw_layer, count, .fallback = 1),
    BW_SAVED(bw_layer, amount.start),
    BW_SAVED(bw_layer, amount.speed),
    BW_SAVED(bw_layer, amount.accel),
    BW_SAVED(bw_layer, amount.wait),
    BW_SAVED(bw_layer, amount.loop),
    BW_SAVED(bw_layer, amount.final_speed),
    BW_SAVED(bw_layer, amount.ease_time),
    BW_SAVED(bw_layer, amount.wave_amplitude),
    BW_SAVED(bw_layer, amount.wave_period),
    BW_SAVED(bw_layer, amount.wave_phase),
    BW_SAVED_LIST(bw_layer, amount.keys, amount.key_count, key_table),
    BW_SAVED(bw_layer, spread),
    BW_SAVED(bw_layer, active_from),
    BW_SAVED(bw_layer, active_to, .fallback = BW_FOREVER),
    BW_SAVED(bw_layer, axis),
    BW_SAVED(bw_layer, offset),
    BW_SAVED(bw_layer, cells),
    BW_SAVED(bw_layer, sides),
    BW_SAVED(bw_layer, stretch),
    BW_SAVED(bw_layer, stretch_speed),
    BW_SAVED(bw_layer, stretch_accel),
    BW_SAVED(bw_layer, resize),
    BW_SAVED(bw_layer, ramp_first, .fallback = 1),
    BW_SAVED(bw_layer, ramp_last, .fallback = 1),
    BW_SAVED(bw_layer, scatter),
    BW_SAVED_AS(bw_layer, starts, BW_HOLDS_POINTS, .points = paths_of),
    BW_SAVED_AS(bw_layer, directions, BW_HOLDS_POINTS, .points = paths_of),
    BW_SAVED_LIST(bw_layer, bullets, bullet_count, type_id_table),
    BW_SAVED_LIST(bw_layer, variations, variation_count, variation_table),
    BW_SAVED_LIST(bw_layer, colors, color_count, word_table, LOOK),
    BW_SAVED(bw_layer, gradient, LOOK),
    BW_SAVED(bw_layer, formulas),
};
static const bw_table layer_table = BW_TABLE("a layer", bw_layer, layer_members);

static const bw_member pattern_members[] = {
    BW_SAVED_LIST(bw_pattern_def, layers, layer_count, layer_table),
    BW_SAVED_LIST(bw_pattern_def, fork, fork_count, bw_pattern_def_table),
    BW_SAVED(bw_pattern_def, bullet),
    BW_SAVED(bw_pattern_def, release, .fallback = BW_FOREVER),
    BW_SAVED(bw_pattern_def, formulas),
};
const bw_table bw_pattern_def_table = BW_TABLE("a pattern", bw_pattern_def, pattern_members);

static const bw_member beam_members[] = {BW_BEAM_DEF_MEMBERS(bw_beam_def, ITSELF)};
static const bw_table beam_table = BW_TABLE("a beam", bw_beam_def, beam_members);

static const bw_member effects_members[] = {BW_EFFECTS_MEMBERS(bw_effects, ITSELF)};
static const bw_table effects_table = BW_TABLE("a change", bw_effects, effects_members);

static const bw_member filter_members[] = {
    BW_SAVED(bw_filter, region.kind),
    BW_SAVED(bw_filter, region.radius),
    BW_SAVED(bw_filter, region.size),
    BW_SAVED(bw_filter, region.from),
    BW_SAVED(bw_filter, region.to),
    BW_SAVED(bw_filter, region.normal),
    BW_SAVED(bw_filter, region.hollow),
    BW_SAVED(bw_filter, type),
    BW_SAVED(bw_filter, transform.position),
    BW_SAVED_AS(bw_filter, transform.rotation, BW_HOLDS_FLOATS),
    BW_SAVED(bw_filter, team),
    BW_SAVED(bw_filter, except_team),
    BW_SAVED(bw_filter, include_inactive),
    BW_SAVED_LIST(bw_filter, types, type_count, type_id_table),
};
static const bw_table filter_table = BW_TABLE("a filter", bw_filter, filter_members);

static const bw_member phase_members[] = {
    BW_SAVED(bw_phase, emitter),
    BW_SAVED(bw_phase, duration, .fallback = BW_FOREVER),
    BW_SAVED(bw_phase, count, .fallback = BW_UNLIMITED),
    BW_SAVED(bw_phase, until),
    BW_SAVED(bw_phase, parameter),
    BW_SAVED(bw_phase, threshold),
    BW_SAVED_ONE(bw_phase, change, effects_table),
    BW_SAVED_ONE(bw_phase, filter, filter_table),
};
static const bw_table phase_table = BW_TABLE("a phase", bw_phase, phase_members);

static const bw_member emitter_members[] = {
    BW_SAVED_ONE(bw_emitter_def, beam, beam_table),
    BW_SAVED_LIST(bw_emitter_def, phases, phase_count, phase_table),
    BW_SAVED_LIST(bw_emitter_def, variations, variation_count, variation_table),
    BW_SAVED(bw_emitter_def, delay),
    BW_SAVED(bw_emitter_def, angle),
    BW_SAVED(bw_emitter_def, offset),
    BW_SAVED(bw_emitter_def, count, .fallback = BW_UNLIMITED),
    BW_SAVED(bw_emitter_def, pattern),
    BW_SAVED(bw_emitter_def, bullet),
    BW_SAVED(bw_emitter_def, speed),
    BW_SAVED(bw_emitter_def, every),
    BW_SAVED(bw_emitter_def, turn),
    BW_SAVED(bw_emitter_def, rest),
    BW_SAVED(bw_emitter_def, burst, .fallback = 1),
    BW_SAVED(bw_emitter_def, aim),
    BW_SAVED_AS(bw_emitter_def, aim_groups, BW_HOLDS_GROUPS),
    BW_SAVED(bw_emitter_def, hold_aim),
    BW_SAVED(bw_emitter_def, follow),
    BW_SAVED(bw_emitter_def, inherit),
    BW_SAVED(bw_emitter_def, together),
    BW_SAVED(bw_emitter_def, loops, .fallback = 1),
    BW_SAVED(bw_emitter_def, move),
    BW_SAVED(bw_emitter_def, formulas),
};
static const bw_table emitter_table = BW_TABLE("an emitter type", bw_emitter_def, emitter_members);

static bw_point_span corners_of_mesh(const void *item) {
    const bw_mesh_def *const def = item;
    return (bw_point_span){def->vertex_count, 0};
}

/// A mesh is saved as the world has it: three corners for each triangle, with no indices.
static const bw_member mesh_members[] = {
    BW_SAVED(bw_mesh_def, vertex_count),
    BW_SAVED(bw_mesh_def, triangle_count),
    BW_SAVED_AS(bw_mesh_def, positions, BW_HOLDS_POINTS, .points = corners_of_mesh),
};
static const bw_table mesh_table = BW_TABLE("a mesh", bw_mesh_def, mesh_members);

/// The order of the triangles is no part of it.
static uint64_t digest_mesh(const void *item) {
    const bw_mesh_def *const def = item;
    uint64_t sum = 0;
    for (uint32_t first = 0; first < 3 * def->triangle_count; first += 3) {
        bw_hash hash = {0};
        for (uint32_t i = first; i < first + 3; i++) {
            const uint32_t vertex = def->indices != NULL ? def->indices[i] : i;
            bw_hash_vec3(&hash, bw_strided_vec3(def->positions, def->stride, vertex));
        }
        sum += hash.state;
    }
    return sum;
}

const bw_definition_kind bw_definition_kinds[BW_REGISTRY_COUNT] = {
    {"bullet type", "max_bullet_types", &type_table, NULL},
    {"pattern", "max_patterns", &bw_pattern_def_table, NULL},
    {"emitter type", "max_emitter_types", &emitter_table, NULL},
    {"mesh", "max_meshes", &mesh_table, digest_mesh},
};

void bw_def_write(bw_writer *writer, const bw_registry *registry, uint32_t version) {
    const bw_revision *const revision = &registry->revisions[version];
    if (registry->kind->table != &mesh_table) {
        bw_write(writer,
                 bw_registry_links(registry, version) + revision->link_count * sizeof(bw_def_link),
                 revision->source_size);
        return;
    }
    const bw_mesh *const mesh = bw_registry_data(registry, version);
    const bw_mesh_def def = {.positions = (const void *)bw_mesh_triangles(mesh),
                             .vertex_count = 3 * mesh->bvh.item_count,
                             .triangle_count = mesh->bvh.item_count};
    const bw_codec as_it_is = {.refer = NULL};
    bw_tagged_write(writer, &as_it_is, &mesh_table, &def);
}

uint32_t bw_def_create(bw_world *world, bw_errors *errors, uint32_t kind, const char *name,
                       bw_any_def *def) {
    const bw_pattern_context of_pattern = {errors, &world->types, &world->parameters};
    const bw_emitter_context of_emitter = {errors, &world->types, &world->patterns,
                                           &world->parameters};
    switch (kind + BW_HOLDS_TYPE) {
    case BW_HOLDS_TYPE:
        def->type.name = name;
        return bw_type_create(&world->types, &world->patterns, &world->parameters, errors,
                              &def->type, false);
    case BW_HOLDS_PATTERN:
        def->pattern.name = name;
        return bw_pattern_compile(&world->patterns, &of_pattern, &def->pattern, false);
    case BW_HOLDS_EMITTER_TYPE:
        def->emitter_type.name = name;
        return def->emitter_type.beam == NULL || bw_check_beam(errors, def->emitter_type.beam)
                   ? bw_emitter_type_compile(&world->emitter_types, &of_emitter, &def->emitter_type,
                                             false)
                   : BW_NONE;
    default:
        def->mesh.name = name;
        return bw_mesh_build(&world->meshes, errors, &def->mesh, false);
    }
}

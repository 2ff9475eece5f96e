// The section of a snapshot with the targets, each followed by its parts.
#include "world/snapshot/definitions.h"
#include "world/snapshot/sections.h"

#include <float.h>

typedef struct saved_piece {
    double health, damage;
    uint64_t user_data;
    bw_handle id; ///< Of its target or part.
    bw_transform from, to;
    bw_solid solid; ///< With a reference for its mesh.
    bw_bool is_moving;
} saved_piece;

/// It is followed by its own piece.
typedef struct saved_target {
    bw_vec3 velocity;
    float graze_radius;
    uint32_t groups;
    uint32_t part_count;
    uint16_t team;
    uint16_t enabled;
} saved_target;

static void save_piece(bw_writer *writer, const bw_targets *targets, uint32_t index) {
    const bw_piece *const piece = &targets->pieces[index];
    saved_piece saved = {.damage = piece->damage,
                         .user_data = piece->user_data,
                         .id = bw_piece_is_part(targets, index)
                                   ? BW_HANDLE(bw_piece_part_id(targets, index))
                                   : bw_pool_id(&targets->pool, index),
                         .from = piece->from,
                         .to = piece->to,
                         .solid = piece->solid,
                         .health = piece->health,
                         .is_moving = bw_index_set_has(&targets->moving, index)};
    saved.solid.mesh = bw_reference_to(targets->meshes, piece->solid.mesh);
    bw_write(writer, &saved, sizeof saved);
}

static void save(bw_writer *writer, const bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    bw_pool_save(writer, pool, pool->taken.count);
    bw_write_word(writer, targets->parts.last_generation);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const item = &targets->items[i];
        const saved_target saved = {item->velocity,   item->graze_radius, item->groups,
                                    item->part_count, item->team,         item->enabled};
        bw_write(writer, &saved, sizeof saved);
        for (uint32_t piece = i; piece != BW_NONE; piece = targets->pieces[piece].next) {
            save_piece(writer, targets, piece);
        }
    }
}

/// Whether a solid is what bw_solid_from makes of a shape that a target or a part may have.
static bool is_solid(const bw_registry *meshes, bw_solid solid, bool is_part) {
    solid.mesh = bw_version_from(meshes, solid.mesh);
    if (solid.kind == BW_SHAPE_MESH) {
        // Its version need not be current, which bw_check_shape would ask for.
        return solid.mesh != BW_NONE && solid.radius == 0.0f && bw_vec3_is_zero(solid.a) &&
               bw_vec3_is_zero(solid.b);
    }
    bw_errors unheard = {.call = NULL};
    const bw_shape shape = bw_shape_from(meshes, &solid);
    if (!bw_check_shape(meshes, &unheard, "shape", &shape,
                        is_part ? BW_PART_SHAPES : BW_TARGET_SHAPES)) {
        return false;
    }
    const bw_solid made = bw_solid_from(meshes, &shape);
    const bw_vec a = bw_vec_from(solid.a);
    return solid.mesh == BW_NONE && solid.radius == made.radius && bw_vec3_equal(solid.b, made.b) &&
           (solid.kind == BW_SHAPE_PLANE ? bw_is_unit(bw_dot(a, a))
                                         : bw_vec3_equal(solid.a, made.a));
}

static bool check_piece(bw_audit *audit, bool is_part) {
    const bw_targets *const targets = &audit->world->targets;
    const bw_pool *const pool = is_part ? &targets->parts : &targets->pool;
    saved_piece saved;
    if (!bw_read(&audit->reader, &saved, sizeof saved)) {
        return false;
    }
    const uint32_t piece = is_part ? bw_part_piece(targets, saved.id.index) : saved.id.index;
    const bool good =
        saved.id.generation != 0 && saved.id.index < pool->taken.capacity &&
        bw_see(audit->world->snapshot_scratch.seen, targets->moving.capacity, piece) &&
        bw_transform_within(&saved.from, BW_FARTHEST) &&
        bw_transform_within(&saved.to, BW_FARTHEST) &&
        (saved.is_moving || bw_transform_equal(&saved.from, &saved.to)) &&
        bw_is_between(saved.health, 0.0, (double)FLT_MAX) &&
        bw_is_between(saved.damage, -DBL_MAX, DBL_MAX) &&
        is_solid(targets->meshes, saved.solid, is_part);
    return bw_expect(&audit->reader, good, is_part ? "a part" : "a target");
}

static bool check_target(bw_audit *audit) {
    saved_target saved;
    bool good = bw_read(&audit->reader, &saved, sizeof saved) &&
                bw_expect(&audit->reader,
                          bw_vec3_within(saved.velocity, BW_MOST_SPEED) &&
                              bw_is_between((double)saved.graze_radius, 0.0, BW_MAX_MAGNITUDE),
                          "a target") &&
                check_piece(audit, false);
    for (uint32_t i = 0; good && i < saved.part_count; i++) {
        good = check_piece(audit, true);
    }
    return good;
}

static bool check(bw_audit *audit) {
    bw_saved_pool pool;
    uint32_t last_part_generation = 0;
    bool good = bw_read(&audit->reader, &pool, sizeof pool) &&
                bw_read(&audit->reader, &last_part_generation, sizeof last_part_generation);
    bw_unsee(audit->world->snapshot_scratch.seen, audit->world->targets.moving.capacity);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        good = check_target(audit);
    }
    return good;
}

/// Loads a part of `target`, or a target's own piece if that is BW_NONE, and returns the piece.
static uint32_t load_piece(bw_reader *reader, bw_targets *targets, uint32_t target) {
    saved_piece saved;
    bw_reread(reader, &saved, sizeof saved);
    const bool is_part = target != BW_NONE;
    const uint32_t index = is_part ? bw_part_piece(targets, saved.id.index) : saved.id.index;
    bw_pool_put(is_part ? &targets->parts : &targets->pool, saved.id);
    saved.solid.mesh = bw_version_from(targets->meshes, saved.solid.mesh);
    if (saved.solid.mesh != BW_NONE) {
        bw_registry_hold(targets->meshes, saved.solid.mesh);
    }
    targets->pieces[index] = (bw_piece){.from = saved.from,
                                        .to = saved.to,
                                        .solid = saved.solid,
                                        .target = is_part ? target : index,
                                        .next = BW_NONE,
                                        .health = saved.health,
                                        .damage = saved.damage,
                                        .user_data = saved.user_data};
    bw_index_set_put(&targets->moving, index, saved.is_moving != 0);
    return index;
}

static void load_target(bw_reader *reader, bw_targets *targets) {
    saved_target saved;
    bw_reread(reader, &saved, sizeof saved);
    const uint32_t target = load_piece(reader, targets, BW_NONE);
    uint32_t last = target;
    for (uint32_t i = 0; i < saved.part_count; i++) {
        const uint32_t part = load_piece(reader, targets, target);
        targets->pieces[last].next = part;
        last = part;
    }
    targets->items[target] = (bw_target){.groups = saved.groups,
                                         .team = saved.team,
                                         .enabled = saved.enabled != 0,
                                         .graze_radius = saved.graze_radius,
                                         .part_count = saved.part_count,
                                         .last = last,
                                         .velocity = saved.velocity};
    targets->host_count += targets->pieces[target].solid.kind == BW_SHAPE_HOST ? 1 : 0;
    targets->graze_count += saved.graze_radius > 0.0f ? 1 : 0;
    bw_target_touch(targets, target);
}

static void load(bw_reader *reader, bw_world *world) {
    bw_targets *const targets = &world->targets;
    bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_targets_remove(targets, i);
    }
    const uint32_t count = bw_pool_load(reader, pool);
    targets->parts.last_generation = bw_reread_word(reader);
    for (uint32_t i = 0; i < count; i++) {
        load_target(reader, targets);
    }
}

const bw_section bw_targets_section = {save, check, load};

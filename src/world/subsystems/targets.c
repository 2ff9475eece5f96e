// The targets, as a subsystem. In a snapshot each is followed by its parts.
#include "world/subsystems/definitions.h"
#include "world/subsystems/subsystem.h"

#include <float.h>

typedef struct saved_piece {
    double health, damage;
    uint64_t user_data;
    bw_handle id; ///< Of its target or part.
    bw_transform from, to;
    bw_solid solid; ///< With a reference for its mesh.
    bw_bool is_moving;
    float scale_from, scale_to, share;
    uint32_t groups;
} saved_piece;

/// It is followed by its own piece.
typedef struct saved_target {
    bw_ticks broke_at;
    bw_vec3 velocity;
    float graze_radius;
    uint32_t part_count;
    uint16_t team;
    uint8_t enabled, placing;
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
                         .scale_from = piece->scale_from,
                         .scale_to = piece->scale_to,
                         .share = piece->share,
                         .groups = piece->groups,
                         .is_moving = bw_index_set_has(&targets->moving, index)};
    saved.solid.mesh = bw_reference_to(targets->meshes, piece->solid.mesh);
    bw_write(writer, &saved, sizeof saved);
}

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    bw_pool_save(writer, pool, pool->taken.count);
    bw_write_word(writer, targets->parts.last_generation);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const item = &targets->items[i];
        const saved_target saved = {item->broke_at,   item->velocity, item->graze_radius,
                                    item->part_count, item->team,     item->enabled,
                                    item->placing};
        bw_write(writer, &saved, sizeof saved);
        for (uint32_t piece = i; piece != BW_NONE; piece = targets->pieces[piece].next) {
            save_piece(writer, targets, piece);
        }
    }
}

/// Whether a solid is what bw_solid_from makes of a shape that a target or a part may have.
static bool is_solid(const bw_registry *meshes, bw_solid solid, bool is_part) {
    const bw_shape_class *const row = bw_shape_class_of(solid.kind);
    if (row == NULL || (solid.form != row->form && !bw_solid_is_hollow(&solid))) {
        return false;
    }
    solid.mesh = bw_version_from(meshes, solid.mesh);
    if (solid.kind == BW_SHAPE_MESH) {
        // Its version need not be current, which bw_check_shape would ask for.
        return solid.mesh != BW_NONE && solid.radius == 0.0f && bw_vec3_is_zero(solid.a) &&
               bw_vec3_is_zero(solid.b);
    }
    bw_errors unheard = {.call = NULL};
    const bw_shape shape = bw_shape_from(meshes, &solid);
    if (!bw_check_shape(meshes, &unheard, "shape", &shape, is_part ? BW_AS_PART : BW_AS_TARGET)) {
        return false;
    }
    const bw_solid made = bw_solid_from(meshes, &shape);
    const bw_vec a = bw_vec_from(solid.a);
    return solid.mesh == BW_NONE && solid.radius == made.radius && bw_vec3_equal(solid.b, made.b) &&
           (solid.form == BW_FORM_HALF_SPACE ? bw_is_unit(bw_dot(a, a))
                                             : bw_vec3_equal(solid.a, made.a));
}

static bool is_scale(float scale) {
    return scale >= BW_MIN_SCALE && scale <= BW_MAX_SCALE;
}

static bool check_piece(bw_checker *checker, bool is_part) {
    const bw_targets *const targets = &checker->world->targets;
    const bw_pool *const pool = is_part ? &targets->parts : &targets->pool;
    saved_piece saved;
    if (!bw_read(&checker->reader, &saved, sizeof saved)) {
        return false;
    }
    const uint32_t piece = is_part ? bw_part_piece(targets, saved.id.index) : saved.id.index;
    const bool good = saved.id.generation != 0 && saved.id.index < pool->taken.capacity &&
                      bw_see(checker->scratch->seen, targets->moving.capacity, piece) &&
                      bw_transform_within(&saved.from, BW_FARTHEST) &&
                      bw_transform_within(&saved.to, BW_FARTHEST) && is_scale(saved.scale_from) &&
                      is_scale(saved.scale_to) &&
                      (saved.is_moving || (bw_transform_equal(&saved.from, &saved.to) &&
                                           saved.scale_from == saved.scale_to)) &&
                      bw_is_between((double)saved.share, 0.0, BW_MAX_MAGNITUDE) &&
                      bw_is_between(saved.health, 0.0, (double)FLT_MAX) &&
                      bw_is_between(saved.damage, -DBL_MAX, DBL_MAX) &&
                      is_solid(targets->meshes, saved.solid, is_part);
    return bw_expect(&checker->reader, good, is_part ? "a part" : "a target");
}

static bool check_target(bw_checker *checker) {
    saved_target saved;
    bool good = bw_read(&checker->reader, &saved, sizeof saved) &&
                bw_expect(&checker->reader,
                          bw_vec3_within(saved.velocity, BW_MOST_SPEED) &&
                              saved.placing <= BW_PLACED_BY_TELEPORT &&
                              bw_is_between((double)saved.graze_radius, 0.0, BW_MAX_MAGNITUDE),
                          "a target") &&
                check_piece(checker, false);
    for (uint32_t i = 0; good && i < saved.part_count; i++) {
        good = check_piece(checker, true);
    }
    return good;
}

static bool check(bw_checker *checker) {
    bw_saved_pool pool;
    uint32_t last_part_generation = 0;
    bool good = bw_read(&checker->reader, &pool, sizeof pool) &&
                bw_read(&checker->reader, &last_part_generation, sizeof last_part_generation);
    bw_unsee(checker->scratch->seen, checker->world->targets.moving.capacity);
    for (uint32_t i = 0; good && i < pool.count; i++) {
        good = check_target(checker);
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
                                        .scale_from = saved.scale_from,
                                        .scale_to = saved.scale_to,
                                        .groups = saved.groups,
                                        .share = saved.share,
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
    targets->items[target] = (bw_target){.broke_at = saved.broke_at,
                                         .placing = saved.placing,
                                         .team = saved.team,
                                         .enabled = saved.enabled != 0,
                                         .graze_radius = saved.graze_radius,
                                         .part_count = saved.part_count,
                                         .last = last,
                                         .velocity = saved.velocity};
    targets->host_count += targets->pieces[target].solid.kind == BW_SHAPE_HOST ? 1 : 0;
    targets->graze_count += saved.graze_radius > 0.0f ? 1 : 0;
    if (saved.placing != BW_PLACED_BY_MOVE) {
        targets->new_count++;
        bw_piece_mark_moving(targets, target, target);
    }
    bw_target_gather_groups(targets, target);
}

static void load(bw_reader *reader, bw_world *world) {
    bw_targets *const targets = &world->targets;
    bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_targets_remove(targets, i);
    }
    targets->has_new_groups = targets->has_new_parts = true;
    const uint32_t count = bw_pool_load(reader, pool);
    targets->parts.last_generation = bw_reread_word(reader);
    for (uint32_t i = 0; i < count; i++) {
        load_target(reader, targets);
    }
}

static void hash_piece(bw_hash *hash, const bw_targets *targets, uint32_t index) {
    const bw_piece *const piece = &targets->pieces[index];
    bw_hash_pair(hash, index, bw_piece_generation(targets, index));
    bw_hash_transform(hash, &piece->from);
    bw_hash_transform(hash, &piece->to);
    bw_hash_pair(hash, piece->solid.kind, bw_registry_id(targets->meshes, piece->solid.mesh).index);
    bw_hash_float(hash, piece->solid.radius);
    bw_hash_vec3(hash, piece->solid.a);
    bw_hash_vec3(hash, piece->solid.b);
    bw_hash_double(hash, piece->health);
    bw_hash_double(hash, piece->damage);
    bw_hash_word(hash, piece->user_data);
    // Few pieces have any of the rest.
    if (!bw_piece_is_unscaled(piece) || bw_solid_is_hollow(&piece->solid) || piece->share != 1.0f ||
        (piece->target != index && piece->groups != 0)) {
        bw_hash_vec3(hash, (bw_vec3){piece->scale_from, piece->scale_to, piece->share});
        bw_hash_pair(hash, piece->groups, piece->solid.form);
    }
}

static void hash_targets(bw_hash *hash, const bw_world *world) {
    const bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    bw_hash_pair(hash, pool->last_generation, targets->parts.last_generation);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_target *const item = &targets->items[i];
        bw_hash_pair(hash, targets->pieces[i].groups, (uint32_t)item->team << 1 | item->enabled);
        bw_hash_word(hash, (uint64_t)item->broke_at << 2 | item->placing);
        bw_hash_float(hash, item->graze_radius);
        bw_hash_vec3(hash, item->velocity);
        for (uint32_t piece = i; piece != BW_NONE; piece = targets->pieces[piece].next) {
            hash_piece(hash, targets, piece);
        }
    }
}

static void shift_targets(bw_world *world, bw_vec origin) {
    bw_targets *const targets = &world->targets;
    const bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_shift(&targets->pieces[i].from.position, origin);
        bw_shift(&targets->pieces[i].to.position, origin);
        bw_target_mark_stale(targets, i);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_targets_carve(&world->targets, arena, &world->meshes, world->env.simd, def->max_targets,
                     def->max_parts);
    bw_broadphase_carve(&world->broadphase, arena, def->max_targets);
}

static const char *validate(const bw_world *world) {
    const char *const problem = bw_targets_validate(&world->targets);
    return problem != NULL ? problem : bw_broadphase_validate(&world->broadphase, &world->targets);
}

const bw_subsystem bw_targets_subsystem = {.carve = carve,
                                           .hash = hash_targets,
                                           .shift = shift_targets,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load};

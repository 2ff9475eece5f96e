// The targets, as a subsystem. In its section each is followed by the count of its parts, by its
// own piece and by theirs.
#include "world/subsystems/subsystem.h"

static const bw_member target_members[] = {
    BW_SAVED(bw_target, broke_at),
    BW_SAVED(bw_target, team),
    BW_SAVED(bw_target, enabled),
    BW_SAVED(bw_target, placing, .high = BW_PLACED_ALTERED),
    BW_SAVED(bw_target, graze_radius, .high = BW_MAX_MAGNITUDE),
    BW_SAVED(bw_target, velocity, BW_WITHIN(BW_MOST_SPEED)),
    BW_SAVED(bw_target, safe_until, .high = (double)BW_NEVER),
    BW_SAVED(bw_target, graze_every, .high = BW_MAX_MAGNITUDE),
    BW_SAVED(bw_target, grazes_on_entry),
    BW_SAVED(bw_target, recovery, .high = BW_MAX_MAGNITUDE),
};
static const bw_table target_table = BW_TABLE("a target", bw_target, target_members);

typedef enum piece_flag { MOVING = 1, HOLLOW = 2 } piece_flag;

/// A piece follows its id, and is followed by a word of those flags.
static const bw_member piece_members[] = {
    BW_SAVED(bw_piece, from, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_piece, to, BW_WITHIN(BW_FARTHEST)),
    BW_SAVED(bw_piece, solid.kind),
    BW_SAVED(bw_piece, solid.radius),
    BW_SAVED(bw_piece, solid.a),
    BW_SAVED(bw_piece, solid.b),
    BW_SAVED_AS(bw_piece, solid.mesh, BW_HOLDS_MESH),
    BW_SAVED(bw_piece, health, .high = (double)FLT_MAX),
    BW_SAVED(bw_piece, damage, BW_WITHIN(DBL_MAX)),
    BW_SAVED(bw_piece, user_data),
    BW_SAVED(bw_piece, scale_from, .low = (double)BW_MIN_SCALE, .high = (double)BW_MAX_SCALE,
             .fallback = 1),
    BW_SAVED(bw_piece, scale_to, .low = (double)BW_MIN_SCALE, .high = (double)BW_MAX_SCALE,
             .fallback = 1),
    BW_SAVED(bw_piece, share, .high = BW_MAX_MAGNITUDE, .fallback = 1),
    BW_SAVED_AS(bw_piece, groups, BW_HOLDS_GROUPS),
    BW_SAVED(bw_piece, broke_at),
};
static const bw_table piece_table = BW_TABLE("a target or a part", bw_piece, piece_members);

static void save_piece(bw_saver *saver, const bw_targets *targets, uint32_t index) {
    if (bw_piece_is_part(targets, index)) {
        bw_id_save(saver, &targets->parts, bw_piece_part_id(targets, index).index);
    } else {
        bw_id_save(saver, &targets->pool, index);
    }
    bw_save_item(saver, &piece_table, &targets->pieces[index]);
    bw_save_word(saver, (bw_index_set_has(&targets->moving, index) ? MOVING : 0u) |
                            (bw_solid_is_hollow(&targets->pieces[index].solid) ? HOLLOW : 0u));
}

static void save(bw_saver *saver) {
    const bw_targets *const targets = &saver->world->targets;
    const bw_pool *const pool = &targets->pool;
    bw_pool_save(saver, pool, pool->taken.count);
    bw_save_word(saver, targets->parts.last_generation);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_save_item(saver, &target_table, &targets->items[i]);
        bw_save_word(saver, targets->items[i].part_count);
        for (uint32_t piece = i; piece != BW_NONE; piece = targets->pieces[piece].next) {
            save_piece(saver, targets, piece);
        }
    }
}

static void set_form(bw_solid *solid, uint32_t flags) {
    solid->form =
        (uint16_t)((flags & HOLLOW) != 0 ? BW_FORM_SURFACE : bw_shape_class_of(solid->kind)->form);
}

/// Whether a solid is what bw_solid_from makes of a shape that a target or a part may have.
static bool is_solid(const bw_registry *meshes, bw_solid solid, uint32_t flags, bool is_part) {
    if (bw_shape_class_of(solid.kind) == NULL) {
        return false;
    }
    set_form(&solid, flags);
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

static bool check_piece(bw_loader *loader, bool is_part) {
    const bw_targets *const targets = &loader->world->targets;
    bw_handle id;
    bw_piece piece = {.next = BW_NONE};
    uint32_t flags = 0;
    loader->world->storage.piece_count++;
    return bw_id_check(loader, is_part ? &targets->parts : &targets->pool,
                       is_part ? "max_parts" : "max_targets",
                       is_part ? bw_part_piece(targets, 0) : 0, &id) &&
           bw_check_item(loader, &piece_table, &piece) &&
           bw_read(&loader->reader, &flags, sizeof flags) &&
           bw_expect(&loader->reader,
                     ((flags & MOVING) != 0 || bw_piece_is_still(&piece)) &&
                         is_solid(targets->meshes, piece.solid, flags, is_part),
                     is_part ? "a part" : "a target");
}

static bool check_target(bw_loader *loader) {
    bw_target target;
    uint32_t part_count = 0;
    bool good = bw_check_item(loader, &target_table, &target) &&
                bw_read(&loader->reader, &part_count, sizeof part_count) &&
                check_piece(loader, false);
    for (uint32_t i = 0; good && i < part_count; i++) {
        good = check_piece(loader, true);
    }
    return good;
}

static bool check(bw_loader *loader) {
    const bw_targets *const targets = &loader->world->targets;
    uint32_t count = 0;
    uint32_t last_part_generation = 0;
    bool good = bw_pool_check(loader, &targets->pool, &count) &&
                bw_read(&loader->reader, &last_part_generation, sizeof last_part_generation);
    bw_unsee(loader->world->storage.seen, targets->moving.capacity);
    loader->world->storage.piece_count = 0;
    for (uint32_t i = 0; good && i < count; i++) {
        good = check_target(loader);
    }
    return good;
}

/// Loads a part of `target`, or a target's own piece if that is BW_NONE, and returns the piece.
static uint32_t load_piece(bw_loader *loader, bw_targets *targets, uint32_t target) {
    const uint32_t index = target != BW_NONE
                               ? bw_part_piece(targets, bw_id_load(loader, &targets->parts))
                               : bw_id_load(loader, &targets->pool);
    bw_piece *const piece = &targets->pieces[index];
    *piece = (bw_piece){.target = target != BW_NONE ? target : index, .next = BW_NONE};
    bw_load_item(loader, &piece_table, piece);
    const uint32_t flags = bw_reread_word(&loader->reader);
    set_form(&piece->solid, flags);
    if (piece->solid.mesh != BW_NONE) {
        bw_registry_hold(targets->meshes, piece->solid.mesh);
    }
    bw_index_set_put(&targets->moving, index, (flags & MOVING) != 0);
    return index;
}

static void load_target(bw_loader *loader, bw_targets *targets) {
    bw_target item = {.tree = 0};
    bw_load_item(loader, &target_table, &item);
    item.part_count = bw_reread_word(&loader->reader);
    const uint32_t target = load_piece(loader, targets, BW_NONE);
    item.last = target;
    for (uint32_t i = 0; i < item.part_count; i++) {
        const uint32_t part = load_piece(loader, targets, target);
        targets->pieces[item.last].next = part;
        item.last = part;
    }
    targets->items[target] = item;
    bw_targets_file(targets, target);
    targets->host_count += targets->pieces[target].solid.kind == BW_SHAPE_HOST ? 1 : 0;
    targets->graze_count += item.graze_radius > 0.0f ? 1 : 0;
    if (item.placing != BW_PLACED_BY_MOVE) {
        targets->new_count++;
        bw_piece_mark_moving(targets, target, target);
    }
    bw_target_gather_groups(targets, target);
}

static void load(bw_loader *loader) {
    bw_targets *const targets = &loader->world->targets;
    bw_pool *const pool = &targets->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_targets_remove(targets, i);
    }
    targets->has_new_groups = targets->has_new_parts = true;
    const uint32_t count = bw_pool_load(loader, pool);
    targets->parts.last_generation = bw_reread_word(&loader->reader);
    for (uint32_t i = 0; i < count; i++) {
        load_target(loader, targets);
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

const bw_subsystem bw_targets_subsystem = {.name = "targets",
                                           .carve = carve,
                                           .shift = shift_targets,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load};

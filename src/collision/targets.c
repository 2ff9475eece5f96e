// Adds, removes and poses targets and their parts.
#include "collision/targets.h"

#include <bulletweave/definitions.h>

/// Words of the set of moving pieces that a thread claims at once.
#define SETTLE_GRAIN 32u

void bw_targets_carve(bw_targets *targets, bw_arena *arena, bw_registry *meshes, bw_simd simd,
                      uint32_t max_targets, uint32_t max_parts) {
    const bw_bvh largest = bw_bvh_layout(max_targets);
    *targets = (bw_targets){.meshes = meshes, .simd = simd, .bvh = bw_bvh_layout(0)};
    bw_pool_carve(&targets->pool, arena, max_targets);
    bw_pool_carve(&targets->parts, arena, max_parts);
    targets->pieces = bw_arena_take(arena, max_targets + max_parts, sizeof(bw_piece));
    targets->items = bw_arena_take(arena, max_targets, sizeof(bw_target));
    targets->chain_heads = bw_arena_take(arena, max_targets, sizeof(uint32_t));
    if (arena->base != NULL) {
        memset(targets->chain_heads, 0, max_targets * sizeof(uint32_t));
    }
    targets->chain_links = bw_arena_take(arena, max_targets, sizeof(uint32_t));
    targets->boxes = bw_arena_take(arena, max_targets + 1, sizeof(bw_box)); // See bw_bvh_gather.
    targets->order = bw_arena_take(arena, max_targets, sizeof(bw_bvh_item));
    targets->nodes = bw_arena_take(arena, largest.first[largest.level_count], sizeof(bw_bvh_node));
    targets->places = bw_arena_take(arena, max_targets, sizeof(uint32_t));
    targets->groups =
        bw_arena_take(arena, largest.first[largest.level_count], sizeof(uint32_t[BW_LANES]));
    targets->has_new_groups = true;
    // A hierarchy of BW_MANY_PARTS or more has less than a node for every four.
    targets->trees = bw_arena_take(arena, max_parts / BW_MANY_PARTS, sizeof(bw_part_tree));
    targets->part_nodes = bw_arena_take(arena, max_parts / 4, sizeof(bw_bvh_node));
    targets->part_order = bw_arena_take(arena, max_parts, sizeof(bw_bvh_item));
    targets->part_cells = bw_arena_take(arena, max_parts, sizeof(uint32_t[BW_WORDS_A_PART]));
    bw_index_set_carve(&targets->moving, arena, max_targets + max_parts);
    bw_index_set_carve(&targets->marks, arena, max_targets + max_parts);
    bw_index_set_carve(&targets->stale, arena, max_targets);
    bw_index_set_carve(&targets->listed, arena, max_targets);
    if (targets->nodes != NULL) {
        (void)bw_bvh_refit(&targets->bvh, targets->nodes);
    }
}

/// Makes the solid of a shape, and holds its mesh.
static bw_solid take_solid(bw_targets *targets, const bw_shape *shape) {
    const bw_solid solid = bw_solid_from(targets->meshes, shape);
    if (solid.mesh != BW_NONE) {
        bw_registry_hold(targets->meshes, solid.mesh);
    }
    targets->host_count += solid.kind == BW_SHAPE_HOST ? 1 : 0;
    return solid;
}

static void drop_solid(bw_targets *targets, const bw_solid *solid) {
    if (solid->mesh != BW_NONE) {
        bw_registry_release(targets->meshes, solid->mesh);
    }
    targets->host_count -= solid->kind == BW_SHAPE_HOST ? 1 : 0;
}

static bw_piece piece_of(bw_targets *targets, uint32_t target, const bw_part_def *def) {
    return (bw_piece){.from = bw_transform_unit(def->transform),
                      .to = bw_transform_unit(def->transform),
                      .scale_from = def->scale,
                      .scale_to = def->scale,
                      .solid = take_solid(targets, &def->shape),
                      .target = target,
                      .next = BW_NONE,
                      .groups = def->groups,
                      .share = def->damage_share,
                      .health = bw_min((double)def->health, (double)BW_UNBREAKABLE),
                      .user_data = def->user_data};
}

void bw_piece_set_shape(bw_targets *targets, uint32_t piece, const bw_shape *shape) {
    bw_piece *const changed = &targets->pieces[piece];
    const bw_solid old = changed->solid;
    changed->solid = take_solid(targets, shape);
    drop_solid(targets, &old);
    bw_target_mark_stale(targets, changed->target);
}

void bw_target_gather_groups(bw_targets *targets, uint32_t target) {
    uint32_t groups = 0;
    for (uint32_t i = target; i != BW_NONE; i = targets->pieces[i].next) {
        groups |= targets->pieces[i].groups;
    }
    targets->has_new_groups |= groups != targets->items[target].groups;
    targets->items[target].groups = groups;
    bw_target_mark_stale(targets, target);
}

void bw_piece_set_groups(bw_targets *targets, uint32_t piece, uint32_t groups) {
    targets->pieces[piece].groups = groups;
    bw_target_gather_groups(targets, targets->pieces[piece].target);
}

static void set_placing(bw_targets *targets, uint32_t target, bw_placing placing) {
    targets->new_count -= targets->items[target].placing != BW_PLACED_BY_MOVE ? 1 : 0;
    targets->new_count += placing != BW_PLACED_BY_MOVE ? 1 : 0;
    targets->items[target].placing = (uint8_t)placing;
}

void bw_piece_note_altered(bw_targets *targets, uint32_t piece) {
    const uint32_t target = targets->pieces[piece].target;
    if (targets->items[target].placing == BW_PLACED_BY_MOVE) {
        set_placing(targets, target, BW_PLACED_ALTERED);
        bw_piece_mark_moving(targets, target, target);
    }
}

void bw_target_teleport_to(bw_targets *targets, uint32_t target, bw_transform to) {
    bw_piece_move(targets, target, to);
    for (uint32_t i = target; i != BW_NONE; i = targets->pieces[i].next) {
        bw_piece_arrive(&targets->pieces[i]);
    }
    set_placing(targets, target, BW_PLACED_BY_TELEPORT);
    bw_target_mark_stale(targets, target);
}

static uint32_t *chain_of(const bw_targets *targets, uint32_t generation) {
    return &targets->chain_heads[generation % targets->pool.taken.capacity];
}

void bw_targets_file(bw_targets *targets, uint32_t target) {
    uint32_t *const head = chain_of(targets, targets->pool.generations[target]);
    targets->chain_links[target] = *head;
    *head = target + 1;
}

static void unfile(bw_targets *targets, uint32_t target) {
    uint32_t *link = chain_of(targets, targets->pool.generations[target]);
    while (*link != target + 1) {
        link = &targets->chain_links[*link - 1];
    }
    *link = targets->chain_links[target];
}

bw_target_id bw_shooter_id(const bw_targets *targets, uint32_t generation) {
    uint32_t link = targets->pool.taken.count > 0 ? *chain_of(targets, generation) : 0;
    while (link != 0 && targets->pool.generations[link - 1] != generation) {
        link = targets->chain_links[link - 1];
    }
    return (bw_target_id){link != 0 ? link - 1 : BW_NONE, generation};
}

uint32_t bw_targets_add(bw_targets *targets, const bw_target_def *def) {
    const uint32_t target = bw_pool_take(&targets->pool);
    const bw_part_def own = {.shape = def->shape,
                             .user_data = def->user_data,
                             .transform = def->transform,
                             .health = def->health,
                             .scale = def->scale,
                             .groups = def->groups,
                             .damage_share = 1.0f};
    targets->pieces[target] = piece_of(targets, target, &own);
    targets->items[target] =
        (bw_target){.groups = def->groups,
                    .team = (uint16_t)def->team,
                    .enabled = true,
                    .graze_radius = def->graze_radius,
                    .graze_every = def->graze_every,
                    .grazes_on_entry = def->graze_on_entry || def->graze_every > 0.0f,
                    .recovery = def->recovery,
                    .last = target};
    targets->graze_count += def->graze_radius > 0.0f ? 1 : 0;
    bw_targets_file(targets, target);
    set_placing(targets, target, BW_PLACED_NEW);
    bw_target_mark_stale(targets, target);
    targets->has_new_groups = true;
    bw_piece_mark_moving(targets, target, target);
    return target;
}

uint32_t bw_targets_add_part(bw_targets *targets, uint32_t target, const bw_part_def *def) {
    const uint32_t piece = bw_part_piece(targets, bw_pool_take(&targets->parts));
    bw_target *const item = &targets->items[target];
    targets->pieces[piece] = piece_of(targets, target, def);
    targets->has_new_groups |= (def->groups & ~item->groups) != 0;
    item->groups |= def->groups;
    bw_target_mark_stale(targets, target);
    targets->pieces[item->last].next = piece;
    item->last = piece;
    item->part_count++;
    targets->has_new_parts |= item->part_count >= BW_MANY_PARTS;
    return piece;
}

static void free_piece(bw_targets *targets, uint32_t piece) {
    drop_solid(targets, &targets->pieces[piece].solid);
    bw_index_set_put(&targets->moving, piece, false);
    if (bw_piece_is_part(targets, piece)) {
        bw_pool_release(&targets->parts, bw_piece_part_id(targets, piece).index);
    } else {
        bw_pool_release(&targets->pool, piece);
    }
}

void bw_targets_remove(bw_targets *targets, uint32_t piece) {
    const uint32_t target = targets->pieces[piece].target;
    bw_target *const item = &targets->items[target];
    bw_target_mark_stale(targets, target);
    targets->has_new_parts |= item->part_count >= BW_MANY_PARTS;
    if (piece == target) {
        unfile(targets, target);
        set_placing(targets, target, BW_PLACED_BY_MOVE);
        targets->graze_count -= item->graze_radius > 0.0f ? 1 : 0;
        for (; piece != BW_NONE; piece = targets->pieces[piece].next) {
            free_piece(targets, piece);
        }
        return;
    }
    uint32_t before = target;
    while (targets->pieces[before].next != piece) {
        before = targets->pieces[before].next;
    }
    targets->pieces[before].next = targets->pieces[piece].next;
    item->last = item->last == piece ? before : item->last;
    item->part_count--;
    if (targets->pieces[piece].groups != 0) {
        bw_target_gather_groups(targets, target);
    }
    free_piece(targets, piece);
}

typedef struct settling {
    bw_targets *targets;
    double rate;     ///< Steps a second.
    uint32_t placed; ///< The targets whose velocity is now known for the first time.
} settling;

/// Settles the pieces of some words of `moving`, and leaves those that moved in the same words of
/// `marks`. It writes nothing that other words lead to.
static void settle_words(void *data, uint32_t first, uint32_t end) {
    settling *const job = data;
    bw_targets *const targets = job->targets;
    const bw_index_set *const moving = &targets->moving;
    uint32_t placed = 0;
    for (uint32_t word = bw_bit_next(moving->any, first, end); word < end;
         word = bw_bit_next(moving->any, word + 1, end)) {
        uint32_t moved = 0;
        for (uint32_t bits = moving->words[word]; bits != 0; bits &= bits - 1) {
            const uint32_t i = word * 32 + bw_lowest_bit(bits);
            bw_piece *const piece = &targets->pieces[i];
            bw_prefetch(&targets->pieces[bw_min_u32(i + 16, moving->capacity - 1)].to);
            if (!bw_piece_is_part(targets, i)) {
                bw_target *const item = &targets->items[i];
                item->velocity = bw_vec3_from(bw_scale(
                    bw_sub(bw_vec_from(piece->to.position), bw_vec_from(piece->from.position)),
                    job->rate));
                placed += item->placing != BW_PLACED_BY_MOVE ? 1 : 0;
                item->placing = BW_PLACED_BY_MOVE;
            }
            if (!bw_piece_is_still(piece)) {
                moved |= bits & (0u - bits);
                bw_piece_arrive(piece);
            }
        }
        targets->marks.words[word] = moved;
    }
    if (placed > 0) {
        (void)bw_atomic_add(&job->placed, placed);
    }
}

void bw_targets_settle(bw_targets *targets, const bw_workers *workers, double seconds) {
    bw_index_set *const moving = &targets->moving;
    const uint32_t end = bw_index_set_end_word(moving);
    settling job = {targets, 1.0 / seconds, 0};
    bw_job_run(workers, settle_words, &job, end,
               moving->count > 64 * SETTLE_GRAIN ? SETTLE_GRAIN : end);
    targets->new_count -= job.placed;
    for (uint32_t word = bw_bit_next(moving->any, 0, end); word < end;
         word = bw_bit_next(moving->any, word + 1, end)) {
        uint32_t moved = targets->marks.words[word];
        targets->marks.words[word] = 0;
        bw_index_set_put_word(moving, word, moved);
        if (!bw_piece_is_part(targets, word * 32 + 31)) {
            bw_index_set_put_word(&targets->stale, word, targets->stale.words[word] | moved);
            continue;
        }
        for (; moved != 0; moved &= moved - 1) {
            const uint32_t piece = word * 32 + bw_lowest_bit(moved);
            bw_piece_mark_moving(targets, piece, targets->pieces[piece].target);
        }
    }
}

bw_pose bw_piece_pose(const bw_targets *targets, uint32_t piece, double fraction) {
    const bw_piece *const own = &targets->pieces[piece];
    bw_pose pose = bw_pose_between(&own->from, &own->to, fraction);
    if (own->target == piece) {
        return pose;
    }
    const bw_piece *const target = &targets->pieces[own->target];
    const bw_pose outer = bw_pose_between(&target->from, &target->to, fraction);
    pose.position = bw_scale(pose.position, bw_own_scale(target, fraction));
    return bw_pose_mul(&outer, &pose);
}

bw_vec bw_piece_to_world(const bw_targets *targets, uint32_t piece, bw_vec local, double fraction) {
    const bw_pose pose = bw_piece_pose(targets, piece, fraction);
    return bw_to_world(&pose, bw_scale(local, bw_piece_scale(targets, piece, fraction)));
}

bw_vec bw_piece_to_local(const bw_targets *targets, uint32_t piece, bw_vec point, double fraction) {
    const bw_pose pose = bw_piece_pose(targets, piece, fraction);
    return bw_scale(bw_to_local(&pose, point), 1.0 / bw_piece_scale(targets, piece, fraction));
}

bw_vec bw_piece_velocity(const bw_targets *targets, uint32_t piece, bw_vec point, double fraction,
                         double seconds) {
    const bw_piece *const own = &targets->pieces[piece];
    if (bw_piece_is_still(own) && bw_piece_is_still(&targets->pieces[own->target])) {
        return bw_vec_of(0.0, 0.0, 0.0);
    }
    const double before = bw_max(fraction - 1e-4, 0.0);
    const double after = bw_min(fraction + 1e-4, 1.0);
    const bw_vec local = bw_piece_to_local(targets, piece, point, fraction);
    const bw_vec moved = bw_sub(bw_piece_to_world(targets, piece, local, after),
                                bw_piece_to_world(targets, piece, local, before));
    return bw_scale(moved, 1.0 / ((after - before) * seconds));
}

bw_vec bw_target_center(const bw_targets *targets, uint32_t target, double fraction) {
    const bw_piece *const own = &targets->pieces[target];
    const bw_target *const item = &targets->items[target];
    if (bw_target_is_centered(item)) {
        return bw_lerp(bw_vec_from(own->from.position), bw_vec_from(own->to.position), fraction);
    }
    const bw_pose pose = bw_piece_pose(targets, target, fraction);
    const double scale = bw_own_scale(own, fraction);
    return bw_to_world(
        &pose, bw_add_scaled(bw_scale(bw_vec_from(item->center), scale / (double)own->scale_to),
                             bw_vec_from(item->drift), scale * (1.0 - fraction)));
}

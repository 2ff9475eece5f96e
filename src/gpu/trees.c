// Expands attacks into arms, nodes and births, and prunes them.
#include "gpu/trees.h"

#include "attacks/palette.h"
#include "base/random.h"

void bw_trees_carve(bw_trees *trees, bw_arena *arena, bw_gpu_types *types, bw_slots *slots,
                    const bw_gpu_def *def) {
    bw_world *const world = types->world;
    trees->types = types;
    trees->slots = slots;
    bw_pool_carve(&trees->pool, arena, def->max_attacks);
    trees->items = bw_arena_take(arena, def->max_attacks, sizeof(bw_gpu_attack));
    bw_nodes_carve(&trees->nodes, arena, def->max_nodes);
    bw_ring_carve(&trees->arm_ring, arena, def->max_branches);
    trees->arms = bw_arena_take(arena, def->max_branches, sizeof(bw_gpu_arm));
    bw_index_set_carve(&trees->changed_arms, arena, def->max_branches);
    bw_gpu_patterns_carve(&trees->patterns, arena, &world->patterns, types->heap);
    bw_movers_carve(&trees->movers, arena, def->max_moving_attacks,
                    world->env.def.max_targets + world->env.def.max_parts);
}

void bw_trees_close(bw_trees *trees) {
    for (uint32_t i = bw_pool_next(&trees->pool, 0); i != BW_NONE;
         i = bw_pool_next(&trees->pool, i + 1)) {
        bw_trees_free(trees, i);
    }
}

static bool check_room(bw_errors *errors, const char *name, uint32_t capacity, uint32_t taken,
                       uint32_t needed) {
    if (needed > capacity - taken) {
        bw_refuse_capacity(errors, name, capacity, needed, capacity - taken);
    }
    return needed <= capacity - taken;
}

static bool check_fit(const bw_trees *trees, bw_errors *errors, const bw_pattern *pattern,
                      const bw_arguments *arguments) {
    const bw_pattern_info info = bw_pattern_count(pattern, arguments, false);
    const bw_index_set *const arms = &trees->arm_ring.taken;
    return bw_check_count(errors, "the product of the varied counts", info.bullets, 1,
                          BW_MAX_ATTACK_BULLETS) &&
           bw_slots_check_room(trees->slots, errors, info.bullets) &&
           bw_pool_check_room(&trees->pool, errors, "the GPU's max_attacks", 1) &&
           check_room(errors, "the GPU's max_branches", arms->capacity, arms->count,
                      pattern->branch_count) &&
           check_room(errors, "the GPU's max_nodes", trees->nodes.capacity, trees->nodes.count,
                      info.nodes);
}

static bool hold_types(const bw_trees *trees, const bw_pattern *pattern, bw_stamp until) {
    const bw_registry *const registry = &trees->types->world->types;
    bool good = true;
    for (uint32_t i = 0; good && i < pattern->branch_count; i++) {
        const bw_type_cycle cycle = bw_defined_types(pattern, i);
        for (uint32_t k = 0; good && k < cycle.type_count; k++) {
            good = bw_gpu_types_hold(
                trees->types, bw_registry_current(registry, BW_HANDLE(cycle.types[k])), until);
        }
    }
    return good;
}

/// Takes the room in the heap that an attack needs, or refuses.
static bool hold_tables(bw_trees *trees, bw_gpu_attack *item, const bw_gpu_heritage *heritage) {
    bw_errors *const errors = &trees->types->world->errors;
    bw_gpu_heap *const heap = trees->types->heap;
    if (!bw_gpu_patterns_hold(&trees->patterns, errors, item->pattern, &item->arguments,
                              &item->stages)) {
        return false;
    }
    if (heritage == NULL) {
        return true;
    }
    if (!bw_gpu_heap_take(heap, errors, sizeof *heritage, &item->heritage)) {
        bw_gpu_patterns_release(&trees->patterns, item->pattern, item->stages);
        return false;
    }
    *(bw_gpu_heritage *)bw_gpu_heap_at(heap, item->heritage.address) = *heritage;
    return true;
}

/// An attack that is being expanded.
typedef struct expansion {
    bw_trees *trees;
    const bw_pattern *pattern;
    bw_tree_builder builder;
    bw_gpu_birth birth; ///< What its leaves have in common.
} expansion;

static void add_leaves(expansion *growing, const bw_varied_branch *varied, uint32_t branch,
                       uint32_t arm) {
    bw_slots *const slots = growing->trees->slots;
    const bw_gpu_types *const types = growing->trees->types;
    const bw_type_cycle cycle = bw_branch_types(growing->pattern, varied->branch, varied->stages);
    const bool is_painted = bw_branch_palette(growing->pattern, branch)->count > 0;
    bw_tree_begin_branch(&growing->builder, varied);
    for (uint32_t leaf = 0; leaf < varied->branch->leaves; leaf++) {
        const bw_bullet_type_id type =
            cycle.types[leaf / cycle.below % cycle.children % cycle.type_count];
        const uint32_t version = bw_registry_current(&types->world->types, BW_HANDLE(type));
        bw_gpu_birth *const birth = bw_slots_add(slots, &growing->birth);
        birth->tag |= BW_TAG_IN_TREE | version;
        birth->motion.low = arm;
        birth->motion.high = leaf;
        birth->identity.color = is_painted
                                    ? bw_leaf_color(growing->pattern, branch, varied->stages, leaf)
                                    : types->table[version].color;
        slots->items[birth->slot].arm = arm;
        slots->ring.rows[birth->slot] =
            bw_tree_add_leaf(&growing->builder, &growing->trees->nodes, leaf, birth->slot);
    }
}

/// Adds an arm, with what `arm` says of the whole attack, for each branch.
static void expand(expansion *growing, uint32_t attack, bw_gpu_arm arm) {
    bw_trees *const trees = growing->trees;
    bw_gpu_attack *const item = &trees->items[attack];
    uint32_t *link = &item->first_arm;
    item->root = bw_tree_begin(&growing->builder, &trees->nodes);
    arm.stages = item->stages.address;
    for (uint32_t i = 0; i < growing->pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, growing->pattern, i, &item->arguments);
        arm.stage_count = varied.branch->stage_count;
        arm.owner = bw_owner(attack, i);
        arm.shown = arm.born + varied.branch->active.start;
        arm.hidden = arm.born + varied.branch->active.end;
        arm.freed = arm.born + varied.branch->release;
        arm.resizes = varied.branch->resizes;
        *link = bw_ring_take(&trees->arm_ring, 0).index;
        trees->arms[*link] = arm;
        bw_index_set_put(&trees->changed_arms, *link, true);
        add_leaves(growing, &varied, i, *link);
        link = &trees->arms[*link].next;
        arm.stages += arm.stage_count * BW_QUADS_OF(bw_gpu_stage);
    }
}

uint32_t bw_trees_fire(bw_trees *trees, bw_pattern_id pattern, const bw_fire_def *def,
                       const bw_origin *origin) {
    bw_world *const world = trees->types->world;
    const uint32_t version = bw_gpu_require_pattern(trees->types->walk, pattern);
    if (version == BW_NONE) {
        return BW_NONE;
    }
    const bw_pattern *const data = bw_registry_data(&world->patterns, version);
    const uint32_t seed = bw_mix(world->env.seed, trees->pool.last_generation);
    bw_gpu_attack item = {.user_data = def->user_data, .pattern = version, .mover = BW_NONE};
    item.arguments = bw_pattern_draw(data, &world->parameters, def->volley, seed);
    const bw_ticks age = origin->is_child ? 0 : bw_ticks_from(def->age);
    if (!bw_gpu_check_attack_age(world, pattern, age) ||
        !check_fit(trees, &world->errors, data, &item.arguments) ||
        !hold_types(trees, data, origin->stamp) || !hold_tables(trees, &item, origin->heritage)) {
        return BW_NONE;
    }
    const uint32_t attack = bw_pool_take(&trees->pool);
    trees->items[attack] = item;
    expansion growing = {
        .trees = trees, .pattern = data, .birth = bw_birth_for(world, def, origin)};
    growing.birth.heritage = origin->heritage != NULL ? item.heritage.address : BW_NONE;
    expand(&growing, attack,
           (bw_gpu_arm){.rotation = def->transform.rotation,
                        .position = def->transform.position,
                        .seed = seed,
                        .drift = def->velocity,
                        .moves_from = BW_NONE,
                        .born = growing.birth.identity.born,
                        .fired = origin->moment,
                        .next = BW_NONE});
    return attack;
}

void bw_trees_carry(bw_trees *trees, uint32_t attack, const bw_mover *mover, uint32_t step) {
    bw_gpu_attack *const item = &trees->items[attack];
    if (item->mover == BW_NONE) {
        item->mover = bw_pool_take(&trees->movers.pool);
        for (uint32_t i = item->first_arm; i != BW_NONE; i = trees->arms[i].next) {
            trees->arms[i].mover = trees->movers.first_piece + item->mover;
            trees->arms[i].moves_from = step;
            bw_index_set_put(&trees->changed_arms, i, true);
        }
    }
    trees->movers.items[item->mover] = *mover;
}

void bw_trees_implode(bw_trees *trees, uint32_t attack) {
    const bw_nodes *const nodes = &trees->nodes;
    trees->items[attack].is_imploded = true;
    for (uint32_t leaf = bw_tree_first_leaf(nodes, trees->items[attack].root); leaf != BW_NONE;
         leaf = bw_tree_next_leaf(nodes, leaf)) {
        bw_slots_kill(trees->slots, bw_leaf_slot(nodes, leaf), BW_TAG_IMPLODED);
    }
}

uint32_t bw_trees_prune(bw_trees *trees, const bw_gpu_notice *notice) {
    const bw_slots *const slots = trees->slots;
    bw_slot *const slot = &slots->items[notice->slot];
    if (slot->arm == BW_NONE) {
        return BW_NONE;
    }
    const uint32_t attack = bw_owner_attack(trees->arms[slot->arm].owner);
    bw_gpu_attack *const item = &trees->items[attack];
    slot->arm = BW_NONE;
    if (notice->step > item->last_step ||
        (notice->step == item->last_step && notice->time > item->last_time)) {
        item->last_step = notice->step;
        item->last_time = notice->time;
    }
    return bw_tree_prune(&trees->nodes, slots->ring.rows[notice->slot]) ? attack : BW_NONE;
}

void bw_trees_free(bw_trees *trees, uint32_t attack) {
    const bw_gpu_attack *const item = &trees->items[attack];
    for (uint32_t i = item->first_arm; i != BW_NONE; i = trees->arms[i].next) {
        bw_index_set_remove(&trees->arm_ring.taken, i);
    }
    if (item->mover != BW_NONE) {
        bw_pool_release(&trees->movers.pool, item->mover);
    }
    bw_gpu_patterns_release(&trees->patterns, item->pattern, item->stages);
    bw_gpu_heap_release(trees->types->heap, item->heritage);
    bw_pool_release(&trees->pool, attack);
}

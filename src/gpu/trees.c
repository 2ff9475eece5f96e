// Expands attacks into arms, nodes and births, and prunes them.
#include "gpu/trees.h"

#include "base/random.h"
#include "gpu/features.h"
#include "gpu/mirror.h"

void bw_trees_carve(bw_trees *trees, bw_arena *arena, bw_world *world, const bw_gpu_def *def) {
    bw_pool_carve(&trees->pool, arena, def->max_attacks);
    trees->items = bw_arena_take(arena, def->max_attacks, sizeof(bw_gpu_attack));
    bw_nodes_carve(&trees->nodes, arena, def->max_nodes);
    bw_ring_carve(&trees->arm_ring, arena, def->max_branches);
    trees->arms = bw_arena_take(arena, def->max_branches, sizeof(bw_gpu_arm));
    bw_index_set_carve(&trees->changed_arms, arena, def->max_branches);
    bw_gpu_patterns_carve(&trees->patterns, arena, &world->patterns, def->max_pattern_bytes);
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

static bool check_fit(const bw_trees *trees, const bw_slots *slots, bw_errors *errors,
                      const bw_pattern *pattern, const bw_arguments *arguments) {
    const bw_pattern_info info = bw_pattern_count(pattern, arguments, false);
    const bw_index_set *const arms = &trees->arm_ring.taken;
    return bw_check_count(errors, "the product of the varied counts", info.bullets, 1,
                          BW_MAX_ATTACK_BULLETS) &&
           bw_slots_check_room(slots, errors, info.bullets) &&
           bw_pool_check_room(&trees->pool, errors, "the GPU's max_attacks", 1) &&
           check_room(errors, "the GPU's max_branches", arms->capacity, arms->count,
                      pattern->branch_count) &&
           check_room(errors, "the GPU's max_nodes", trees->nodes.capacity, trees->nodes.count,
                      info.nodes);
}

/// An attack that is being expanded.
typedef struct expansion {
    bw_trees *trees;
    bw_slots *slots;
    const bw_pattern *pattern;
    bw_tree_builder builder;
    bw_gpu_identity identity;
} expansion;

static void add_leaves(expansion *growing, const bw_varied_branch *varied, uint32_t arm) {
    bw_slots *const slots = growing->slots;
    const bw_type_cycle cycle = bw_branch_types(growing->pattern, varied->branch, varied->stages);
    bw_tree_begin_branch(&growing->builder, varied);
    for (uint32_t leaf = 0; leaf < varied->branch->leaves; leaf++) {
        const bw_bullet_type_id type =
            cycle.types[leaf / cycle.below % cycle.children % cycle.type_count];
        bw_gpu_birth *const birth = bw_slots_add(
            slots, bw_registry_current(slots->registry, BW_HANDLE(type)), growing->identity);
        birth->tag |= BW_TAG_IN_TREE;
        birth->motion.low = arm;
        birth->motion.high = leaf;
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
    arm.stages = item->stages.first;
    for (uint32_t i = 0; i < growing->pattern->branch_count; i++) {
        bw_varied_branch varied;
        bw_branch_vary(&varied, growing->pattern, i, &item->arguments);
        arm.stage_count = varied.branch->stage_count;
        arm.owner = bw_owner(attack, i);
        arm.shown = arm.born + varied.branch->active.start;
        arm.hidden = arm.born + varied.branch->active.end;
        arm.freed = arm.born + varied.branch->release;
        *link = bw_ring_take(&trees->arm_ring, 0).index;
        trees->arms[*link] = arm;
        bw_index_set_put(&trees->changed_arms, *link, true);
        add_leaves(growing, &varied, *link);
        link = &trees->arms[*link].next;
        arm.stages += arm.stage_count;
    }
}

uint32_t bw_trees_fire(bw_trees *trees, bw_slots *slots, bw_world *world, bw_pattern_id pattern,
                       const bw_fire_def *def, bw_ticks moment) {
    bw_errors *const errors = &world->errors;
    const uint32_t version = bw_gpu_require_pattern(world, pattern);
    if (version == BW_NONE) {
        return BW_NONE;
    }
    const bw_pattern *const data = bw_registry_data(&world->patterns, version);
    const uint32_t seed = bw_mix(world->env.seed, trees->pool.last_generation);
    bw_gpu_attack item = {.user_data = def->user_data, .pattern = version, .mover = BW_NONE};
    item.arguments = bw_pattern_draw(data, &world->parameters, def->volley, seed);
    if (!check_fit(trees, slots, errors, data, &item.arguments) ||
        !bw_gpu_patterns_hold(&trees->patterns, errors, version, &item.arguments, &item.stages)) {
        return BW_NONE;
    }
    const uint32_t attack = bw_pool_take(&trees->pool);
    const bw_ticks born = moment - bw_ticks_from(def->age);
    trees->items[attack] = item;
    expansion growing = {.trees = trees,
                         .slots = slots,
                         .pattern = data,
                         .identity = {.born = born,
                                      .user_data = def->user_data,
                                      .shooter = def->shooter.generation,
                                      .team = def->team}};
    expand(&growing, attack,
           (bw_gpu_arm){.rotation = def->transform.rotation,
                        .position = def->transform.position,
                        .seed = seed,
                        .drift = def->velocity,
                        .moves_from = BW_NONE,
                        .born = born,
                        .fired = moment,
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

void bw_trees_implode(bw_trees *trees, bw_slots *slots, uint32_t attack) {
    const bw_nodes *const nodes = &trees->nodes;
    trees->items[attack].is_imploded = true;
    for (uint32_t leaf = bw_tree_first_leaf(nodes, trees->items[attack].root); leaf != BW_NONE;
         leaf = bw_tree_next_leaf(nodes, leaf)) {
        bw_slots_kill(slots, bw_leaf_slot(nodes, leaf), BW_DEATH_CANCELLED);
    }
}

uint32_t bw_trees_prune(bw_trees *trees, bw_slots *slots, const bw_gpu_notice *notice) {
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
    bw_pool_release(&trees->pool, attack);
}

void bw_trees_upload(bw_trees *trees, bw_device *device) {
    bw_mirror_upload(device, BW_BINDING_ARMS, trees->arms, sizeof(bw_gpu_arm),
                     &trees->changed_arms);
    bw_gpu_patterns_upload(&trees->patterns, device);
}

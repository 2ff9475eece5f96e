// The section of a snapshot with the attacks, each followed by its leaves.
//
// They are in order of firing, so loading them one by one gives each list its rows in the old
// order. Their positions are left for the next pass to work out.
#include "base/sort.h"
#include "world/snapshot/bullet.h"
#include "world/snapshot/definitions.h"

#define LEAF_TRAITS                                                                                \
    ((bw_traits){BW_HAS_MEMORY | BW_CROWDED | BW_HEADS_BEAM,                                       \
                 1u << BW_HIDDEN | 1u << BW_ENTERED | 1u << BW_WATCHED})

typedef enum attack_flag { MOVES = 1, DRIFTS = 2, RESTLESS = 4 } attack_flag;

typedef struct saved_attack {
    bw_ticks since, age;
    uint64_t user_data;
    bw_handle id;
    bw_target_id goal;
    bw_transform pose;
    bw_vec3 velocity;
    float offsets[BW_MAX_VARIATIONS];
    float time_scale;
    uint32_t pattern; ///< A reference.
    uint32_t seed;
    uint32_t bullets;
    uint32_t flags;
    uint32_t unused;
} saved_attack;

/// It follows an attack that is restless. What the attack does not use is zero.
typedef struct saved_carriage {
    bw_transform start, offset;
    uint32_t carriage, carrier, carrier_generation;
} saved_carriage;

/// It is followed by its bullet.
typedef struct saved_leaf {
    uint32_t type;  ///< A reference.
    uint32_t place; ///< Its branch times BW_MAX_ATTACK_BULLETS, plus its number in that.
} saved_leaf;

BW_INLINE uint32_t place_of(const bw_rows *rows, uint32_t row) {
    return bw_owner_branch(rows->owner[row]) * BW_MAX_ATTACK_BULLETS + rows->leaf[row];
}

static void save_leaves(bw_writer *writer, const bw_world *world, uint32_t root) {
    const bw_rows *const rows = &world->rows;
    const bw_nodes *const nodes = &world->attacks.nodes;
    uint32_t list = BW_NONE;
    saved_leaf leaf = {0, 0};
    for (uint32_t node = bw_tree_first_leaf(nodes, root); node != BW_NONE;) {
        const uint32_t first = rows->ring.rows[bw_leaf_slot(nodes, node)];
        const bw_block *const block = bw_row_block(rows, first);
        const uint32_t end = rows->block_of[first / BW_GRANULE] * BW_GRANULE + block->used;
        if (list != block->list) {
            list = block->list;
            leaf.type = bw_reference_to(rows->types, bw_list_version(list));
        }
        // The next row nearly always holds the very next leaf, which spares a walk through the
        // tree.
        uint32_t row = first;
        do {
            leaf.place = place_of(rows, row);
            bw_bullet_save(writer, rows, row++, LEAF_TRAITS, &leaf, sizeof leaf);
        } while (row < end && bw_row_is(rows, row, BW_LIVE) &&
                 rows->owner[row] == rows->owner[first] &&
                 rows->leaf[row] == rows->leaf[row - 1] + 1);
        node = bw_tree_next_leaf(nodes, bw_row_node(rows, row - 1));
    }
}

static void save_carriage(bw_writer *writer, const bw_attack *item, const bw_attack_extra *extra) {
    saved_carriage saved = {.carriage = extra->carriage};
    if (item->moves) {
        saved.start = extra->start;
    }
    if (extra->carriage != BW_CARRIAGE_NONE) {
        saved.offset = extra->offset;
        saved.carrier = extra->carrier;
        saved.carrier_generation = extra->carrier_generation;
    }
    bw_write(writer, &saved, sizeof saved);
}

static void save_attack(bw_writer *writer, const bw_world *world, uint32_t index) {
    const bw_attacks *const attacks = &world->attacks;
    const bw_attack *const item = &attacks->items[index];
    const bw_attack_extra *const extra = &attacks->extras[index];
    const bool is_restless = bw_index_set_has(&attacks->restless, index);
    saved_attack saved = {.since = item->since,
                          .age = item->age,
                          .user_data = extra->user_data,
                          .id = bw_pool_id(&attacks->pool, index),
                          .goal = extra->goal,
                          .pose = item->pose,
                          .velocity = extra->velocity,
                          .time_scale = item->time_scale,
                          .pattern = bw_reference_to(attacks->patterns, item->pattern),
                          .seed = item->seed,
                          .bullets = extra->bullets,
                          .flags = (item->moves ? MOVES : 0u) | (item->drifts ? DRIFTS : 0u) |
                                   (is_restless ? RESTLESS : 0u)};
    memcpy(saved.offsets, extra->offsets, sizeof saved.offsets);
    bw_write(writer, &saved, sizeof saved);
    if (is_restless) {
        save_carriage(writer, item, extra);
    }
    if (writer->bytes != NULL) {
        save_leaves(writer, world, item->root);
    }
}

static void measure_leaves(bw_writer *writer, const bw_rows *rows) {
    for (uint32_t i = 0; i < rows->list_count; i++) {
        const uint32_t list = rows->order[i];
        if (bw_list_is_tree(list)) {
            writer->used += bw_list_saved_size(rows, list) +
                            rows->lists[list].live * (uint64_t)sizeof(saved_leaf);
        }
    }
}

/// Sorts attacks into order of firing. Counted from the next generation, it is right across their
/// wrap too.
static uint64_t rank_of(bw_handle id, uint32_t last_generation) {
    return (uint64_t)(id.generation - last_generation - 1) << 32 | id.index;
}

static void save(bw_writer *writer, const bw_world *world) {
    const bw_pool *const pool = &world->attacks.pool;
    uint64_t *const order = world->snapshot_scratch.order;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        order[count++] = rank_of(bw_pool_id(pool, i), pool->last_generation);
    }
    if (writer->bytes != NULL) {
        bw_sort(order, world->snapshot_scratch.spare, count);
    } else {
        measure_leaves(writer, &world->rows);
    }
    bw_pool_save(writer, pool, count);
    for (uint32_t i = 0; i < count; i++) {
        save_attack(writer, world, (uint32_t)order[i]);
    }
}

static bool is_attack(const bw_audit *audit, const saved_attack *saved) {
    const bw_attacks *const attacks = &audit->world->attacks;
    bool good = bw_see_id(audit->world->snapshot_scratch.seen, &attacks->pool, saved->id) &&
                bw_version_from(attacks->patterns, saved->pattern) != BW_NONE &&
                bw_ticks_between(saved->since, 0, audit->now) &&
                bw_ticks_between(saved->age, 0, BW_NEVER - 1) &&
                bw_transform_within(&saved->pose, BW_MOST_POSITION) &&
                bw_vec3_within(saved->velocity, BW_MOST_SPEED) &&
                bw_is_time_scale((double)saved->time_scale) && saved->bullets > 0 &&
                (saved->flags & (MOVES | RESTLESS)) != MOVES;
    for (int i = 0; i < BW_MAX_VARIATIONS; i++) {
        good = good && bw_is_sane((double)saved->offsets[i]);
    }
    return good;
}

static bool is_carriage(const bw_world *world, const saved_carriage *saved, bool moves) {
    if (moves && !bw_transform_within(&saved->start, BW_MOST_POSITION)) {
        return false;
    }
    if (saved->carriage == BW_CARRIAGE_NONE) {
        return true;
    }
    const bool has_carrier = saved->carriage == BW_CARRIAGE_FOLLOWING
                                 ? saved->carrier < world->def.max_emitters &&
                                       bw_bit(world->snapshot_scratch.leaders, saved->carrier)
                                 : saved->carrier_generation != 0;
    return saved->carriage <= BW_CARRIAGE_FOLLOWING &&
           bw_transform_within(&saved->offset, BW_MOST_POSITION) &&
           (has_carrier || saved->carriage == BW_CARRIAGE_MOVE);
}

/// Checks that an attack's leaves are its pattern's, in order, and adds their nodes to `nodes`.
static bool check_leaves(bw_audit *audit, const saved_attack *attack, uint64_t *nodes) {
    const bw_world *const world = audit->world;
    const bw_pattern *const pattern =
        bw_registry_data(&world->patterns, bw_version_from(&world->patterns, attack->pattern));
    bw_tree_builder builder;
    uint32_t branch = BW_NONE;
    uint32_t leaves = 0;
    uint32_t earliest = 0;
    for (uint32_t i = 0; i < attack->bullets; i++) {
        saved_leaf saved;
        if (!bw_read(&audit->reader, &saved, sizeof saved)) {
            return false;
        }
        if (branch != saved.place / BW_MAX_ATTACK_BULLETS) {
            branch = saved.place / BW_MAX_ATTACK_BULLETS;
            leaves = 0;
            if (branch < pattern->branch_count) {
                bw_varied_branch varied;
                bw_branch_vary(&varied, pattern, branch, attack->offsets);
                bw_tree_begin_branch(&builder, &varied);
                leaves = varied.branch->leaves;
            }
        }
        const uint32_t leaf = saved.place % BW_MAX_ATTACK_BULLETS;
        const bool good = saved.place >= earliest && leaf < leaves &&
                          leaves <= BW_MAX_ATTACK_BULLETS &&
                          bw_version_from(&world->types, saved.type) != BW_NONE;
        if (!bw_expect(&audit->reader, good, "an attack's leaf") ||
            !bw_bullet_check(audit, LEAF_TRAITS)) {
            return false;
        }
        earliest = saved.place + 1;
        *nodes += bw_tree_count_leaf(&builder, leaf);
    }
    return true;
}

static bool check_attack(bw_audit *audit, const saved_attack *saved, uint64_t *nodes) {
    bw_reader *const reader = &audit->reader;
    saved_carriage carriage;
    return bw_expect(reader, is_attack(audit, saved), "an attack") &&
           ((saved->flags & RESTLESS) == 0 ||
            (bw_read(reader, &carriage, sizeof carriage) &&
             bw_expect(reader, is_carriage(audit->world, &carriage, (saved->flags & MOVES) != 0),
                       "an attack's carriage"))) &&
           check_leaves(audit, saved, nodes);
}

static bool check(bw_audit *audit) {
    const bw_world_def *const def = &audit->world->def;
    bw_saved_pool pool;
    if (!bw_read(&audit->reader, &pool, sizeof pool)) {
        return false;
    }
    bw_unsee(audit->world->snapshot_scratch.seen, def->max_attacks);
    uint64_t nodes = pool.count; // The roots.
    uint64_t last_rank = 0;
    for (uint32_t i = 0; i < pool.count; i++) {
        saved_attack saved;
        if (!bw_read(&audit->reader, &saved, sizeof saved) ||
            !check_attack(audit, &saved, &nodes)) {
            return false;
        }
        // Out of order, they would load into rows that the next snapshot does not bring back.
        const uint64_t rank = rank_of(saved.id, pool.last_generation);
        if (!bw_expect(&audit->reader, rank >= last_rank, "an order of attacks")) {
            return false;
        }
        last_rank = rank;
    }
    return bw_expect(&audit->reader, nodes <= def->max_nodes, "a count of nodes");
}

static void load_leaves(bw_reader *reader, bw_world *world, uint32_t attack) {
    bw_attacks *const attacks = &world->attacks;
    bw_rows *const rows = &world->rows;
    bw_tree_builder builder;
    attacks->items[attack].root = bw_tree_begin(&builder, &attacks->nodes);
    uint32_t branch = BW_NONE;
    for (uint32_t left = attacks->extras[attack].bullets; left > 0; left--) {
        saved_leaf saved;
        bw_reread(reader, &saved, sizeof saved);
        if (branch != saved.place / BW_MAX_ATTACK_BULLETS) {
            branch = saved.place / BW_MAX_ATTACK_BULLETS;
            bw_varied_branch varied;
            bw_branch_vary(&varied, bw_attack_pattern(attacks, attack), branch,
                           attacks->extras[attack].offsets);
            bw_tree_begin_branch(&builder, &varied);
        }
        const uint32_t list = bw_list_for(bw_version_from(rows->types, saved.type), true);
        const uint32_t row = bw_bullet_load(reader, rows, list, left);
        bw_bit_set(rows->masks[BW_FRESH], row);
        rows->owner[row] = bw_owner(attack, branch);
        rows->leaf[row] = saved.place % BW_MAX_ATTACK_BULLETS;
        bw_row_set_node(rows, row,
                        bw_tree_add_leaf(&builder, &attacks->nodes, rows->leaf[row],
                                         rows->records[row].id.index));
    }
}

static void load_carriage(bw_reader *reader, bw_world *world, uint32_t attack) {
    bw_attack_extra *const extra = &world->attacks.extras[attack];
    saved_carriage saved;
    bw_reread(reader, &saved, sizeof saved);
    extra->start = saved.start;
    extra->offset = saved.offset;
    extra->carriage = saved.carriage;
    extra->carrier = saved.carrier;
    extra->carrier_generation = saved.carriage == BW_CARRIAGE_FOLLOWING
                                    ? bw_emitter_id_of(&world->emitters, saved.carrier).generation
                                    : saved.carrier_generation;
    bw_index_set_add(&world->attacks.restless, attack);
}

static void load_attack(bw_reader *reader, bw_world *world) {
    bw_attacks *const attacks = &world->attacks;
    saved_attack saved;
    bw_reread(reader, &saved, sizeof saved);
    const uint32_t index = saved.id.index;
    bw_pool_put(&attacks->pool, saved.id);
    attacks->items[index] =
        (bw_attack){.since = saved.since,
                    .age = saved.age,
                    .pose = saved.pose,
                    .time_scale = saved.time_scale,
                    .pattern = bw_version_from(attacks->patterns, saved.pattern),
                    .seed = saved.seed,
                    .moves = (saved.flags & MOVES) != 0,
                    .drifts = (saved.flags & DRIFTS) != 0};
    bw_registry_hold(attacks->patterns, attacks->items[index].pattern);
    attacks->extras[index] = (bw_attack_extra){.user_data = saved.user_data,
                                               .goal = saved.goal,
                                               .velocity = saved.velocity,
                                               .bullets = saved.bullets};
    memcpy(attacks->extras[index].offsets, saved.offsets, sizeof saved.offsets);
    if ((saved.flags & RESTLESS) != 0) {
        load_carriage(reader, world, index);
    }
    load_leaves(reader, world, index);
}

static void load(bw_reader *reader, bw_world *world) {
    bw_attacks *const attacks = &world->attacks;
    bw_pool *const pool = &attacks->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_registry_release(attacks->patterns, attacks->items[i].pattern);
    }
    bw_index_set_clear(&attacks->restless);
    bw_nodes_clear(&attacks->nodes);
    const uint32_t count = bw_pool_load(reader, pool);
    for (uint32_t i = 0; i < count; i++) {
        load_attack(reader, world);
    }
}

const bw_section bw_attacks_section = {save, check, load};

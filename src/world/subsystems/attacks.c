// The attacks and their trees, as a subsystem. In a snapshot each is followed by its leaves.
//
// They are in order of firing, so loading them one by one gives each list its rows in the old
// order. Their positions are left for the next pass to work out.
#include "base/sort.h"
#include "world/subsystems/bullet.h"
#include "world/subsystems/definitions.h"

typedef enum attack_flag { MOVES = 1, DRIFTS = 2, MOVING = 4 } attack_flag;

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

/// It follows an attack that is moving. What the attack does not use is zero.
typedef struct saved_attachment {
    bw_transform start, offset;
    bw_vec3 pivot;
    uint32_t attachment, carrier, carrier_generation;
} saved_attachment;

/// It is followed by its bullet.
typedef struct saved_leaf {
    uint32_t type;  ///< A reference.
    uint32_t place; ///< Its branch times BW_MAX_ATTACK_BULLETS, plus its number in that.
} saved_leaf;

BW_INLINE uint32_t place_of(const bw_rows *rows, uint32_t row) {
    return bw_owner_branch(rows->owner[row]) * BW_MAX_ATTACK_BULLETS + rows->leaf[row];
}

BW_INLINE void save_leaves(bw_writer *writer, const bw_world *world, uint32_t root) {
    const bw_rows *const rows = &world->bullets.rows;
    const bw_nodes *const nodes = &world->bullets.attacks.nodes;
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
            bw_write(writer, &leaf, sizeof leaf);
            bw_bullet_save(writer, rows, row++, BW_TREE_ROW);
        } while (row < end && bw_row_is(rows, row, BW_LIVE) &&
                 rows->owner[row] == rows->owner[first] &&
                 rows->leaf[row] == rows->leaf[row - 1] + 1);
        node = bw_tree_next_leaf(nodes, rows->node[row - 1]);
    }
}

static void save_attachment(bw_writer *writer, const bw_attack *item,
                            const bw_attack_extra *extra) {
    saved_attachment saved = {.attachment = extra->attachment};
    if (item->moves) {
        saved.start = extra->start;
        saved.pivot = extra->pivot;
    }
    if (extra->attachment != BW_ATTACHMENT_NONE) {
        saved.offset = extra->offset;
        saved.carrier = extra->carrier;
        saved.carrier_generation = extra->carrier_generation;
    }
    bw_write(writer, &saved, sizeof saved);
}

static void save_attack(bw_writer *writer, const bw_world *world, uint32_t index) {
    const bw_attacks *const attacks = &world->bullets.attacks;
    const bw_attack *const item = &attacks->items[index];
    const bw_attack_extra *const extra = &attacks->extras[index];
    const bool is_moving = bw_index_set_has(&attacks->moving, index);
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
                                   (is_moving ? MOVING : 0u)};
    memcpy(saved.offsets, extra->offsets, sizeof saved.offsets);
    bw_write(writer, &saved, sizeof saved);
    if (is_moving) {
        save_attachment(writer, item, extra);
    }
    // Each call works on a copy that stays in registers, and the first compiles to a mere count.
    bw_writer own = {NULL, writer->used};
    if (writer->bytes == NULL) {
        save_leaves(&own, world, item->root);
    } else {
        own.bytes = writer->bytes;
        save_leaves(&own, world, item->root);
    }
    writer->used = own.used;
}

/// Sorts attacks into order of firing. Counted from the next generation, it is right across their
/// wrap too.
static uint64_t rank_of(bw_handle id, uint32_t last_generation) {
    return (uint64_t)(id.generation - last_generation - 1) << 32 | id.index;
}

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_pool *const pool = &world->bullets.attacks.pool;
    uint64_t *const order = saver->scratch->order;
    uint32_t count = 0;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        order[count++] = rank_of(bw_pool_id(pool, i), pool->last_generation);
    }
    bw_sort(order, saver->scratch->spare, writer->bytes != NULL ? count : 0);
    bw_pool_save(writer, pool, count);
    for (uint32_t i = 0; i < count; i++) {
        save_attack(writer, world, (uint32_t)order[i]);
    }
}

static bool is_attack(const bw_checker *checker, const saved_attack *saved) {
    const bw_attacks *const attacks = &checker->world->bullets.attacks;
    bool good = bw_see_id(checker->scratch->seen, &attacks->pool, saved->id) &&
                bw_version_from(attacks->patterns, saved->pattern) != BW_NONE &&
                bw_ticks_between(saved->since, 0, checker->now) &&
                bw_ticks_between(saved->age, 0, BW_NEVER - 1) &&
                bw_transform_within(&saved->pose, BW_MOST_POSITION) &&
                bw_vec3_within(saved->velocity, BW_MOST_SPEED) &&
                bw_is_time_scale((double)saved->time_scale) && saved->bullets > 0 &&
                (saved->flags & (MOVES | MOVING)) != MOVES;
    for (int i = 0; i < BW_MAX_VARIATIONS; i++) {
        good = good && bw_is_sane((double)saved->offsets[i]);
    }
    return good;
}

static bool is_attachment(bw_checker *checker, const saved_attachment *saved, bool moves) {
    if (moves && !(bw_transform_within(&saved->start, BW_MOST_POSITION) &&
                   bw_vec3_within(saved->pivot, BW_MOST_POSITION))) {
        return false;
    }
    if (saved->attachment == BW_ATTACHMENT_NONE) {
        return true;
    }
    bool has_carrier = saved->carrier_generation != 0;
    if (saved->attachment == BW_ATTACHMENT_FOLLOWING) {
        has_carrier = saved->carrier < checker->world->env.def.max_emitters;
        (void)bw_see(checker->scratch->followed, checker->world->env.def.max_emitters,
                     saved->carrier);
    }
    return saved->attachment <= BW_ATTACHMENT_FOLLOWING &&
           bw_transform_within(&saved->offset, BW_MOST_POSITION) &&
           (has_carrier || saved->attachment == BW_ATTACHMENT_MOVE);
}

/// Checks that an attack's leaves are its pattern's, in order, and adds their nodes to `nodes`.
static bool check_leaves(bw_checker *checker, const saved_attack *attack, uint64_t *nodes) {
    const bw_world *const world = checker->world;
    const bw_pattern *const pattern =
        bw_registry_data(&world->patterns, bw_version_from(&world->patterns, attack->pattern));
    bw_tree_builder builder;
    uint32_t branch = BW_NONE;
    uint32_t leaves = 0;
    uint32_t earliest = 0;
    for (uint32_t i = 0; i < attack->bullets; i++) {
        saved_leaf saved;
        if (!bw_read(&checker->reader, &saved, sizeof saved)) {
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
        if (!bw_expect(&checker->reader, good, "an attack's leaf") ||
            !bw_bullet_check(checker, BW_TREE_ROW, false)) {
            return false;
        }
        earliest = saved.place + 1;
        *nodes += bw_tree_count_leaf(&builder, leaf);
    }
    return true;
}

static bool check_attack(bw_checker *checker, const saved_attack *saved, uint64_t *nodes) {
    bw_reader *const reader = &checker->reader;
    saved_attachment attachment;
    return bw_expect(reader, is_attack(checker, saved), "an attack") &&
           ((saved->flags & MOVING) == 0 ||
            (bw_read(reader, &attachment, sizeof attachment) &&
             bw_expect(reader, is_attachment(checker, &attachment, (saved->flags & MOVES) != 0),
                       "an attack's attachment"))) &&
           check_leaves(checker, saved, nodes);
}

static bool check(bw_checker *checker) {
    const bw_world_def *const def = &checker->world->env.def;
    bw_saved_pool pool;
    if (!bw_read(&checker->reader, &pool, sizeof pool)) {
        return false;
    }
    bw_unsee(checker->scratch->seen, def->max_attacks);
    bw_unsee(checker->scratch->followed, def->max_emitters);
    uint64_t nodes = pool.count; // The roots.
    uint64_t last_rank = 0;
    for (uint32_t i = 0; i < pool.count; i++) {
        saved_attack saved;
        if (!bw_read(&checker->reader, &saved, sizeof saved) ||
            !check_attack(checker, &saved, &nodes)) {
            return false;
        }
        // Out of order, they would load into rows that the next snapshot does not bring back.
        const uint64_t rank = rank_of(saved.id, pool.last_generation);
        if (!bw_expect(&checker->reader, rank >= last_rank, "an order of attacks")) {
            return false;
        }
        last_rank = rank;
    }
    return bw_expect(&checker->reader, nodes <= def->max_nodes, "a count of nodes");
}

static void load_leaves(bw_reader *reader, bw_world *world, uint32_t attack) {
    bw_attacks *const attacks = &world->bullets.attacks;
    bw_rows *const rows = &world->bullets.rows;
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
        rows->node[row] = bw_tree_add_leaf(&builder, &attacks->nodes, rows->leaf[row],
                                           rows->records[row].id.index);
    }
}

static void load_attachment(bw_reader *reader, bw_world *world, uint32_t attack) {
    bw_attack_extra *const extra = &world->bullets.attacks.extras[attack];
    saved_attachment saved;
    bw_reread(reader, &saved, sizeof saved);
    extra->start = saved.start;
    extra->pivot = saved.pivot;
    extra->offset = saved.offset;
    extra->attachment = saved.attachment;
    extra->carrier = saved.carrier;
    extra->carrier_generation = saved.carrier_generation;
    bw_index_set_add(&world->bullets.attacks.moving, attack);
}

static void load_attack(bw_reader *reader, bw_world *world) {
    bw_attacks *const attacks = &world->bullets.attacks;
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
    if ((saved.flags & MOVING) != 0) {
        load_attachment(reader, world, index);
    }
    load_leaves(reader, world, index);
}

static void load(bw_reader *reader, bw_world *world) {
    bw_attacks *const attacks = &world->bullets.attacks;
    bw_pool *const pool = &attacks->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_registry_release(attacks->patterns, attacks->items[i].pattern);
    }
    bw_index_set_clear(&attacks->moving);
    bw_nodes_clear(&attacks->nodes);
    const uint32_t count = bw_pool_load(reader, pool);
    for (uint32_t i = 0; i < count; i++) {
        load_attack(reader, world);
    }
}

static void hash_attacks(bw_hash *hash, const bw_world *world) {
    const bw_attacks *const attacks = &world->bullets.attacks;
    const bw_pool *const pool = &attacks->pool;
    bw_hash_pair(hash, pool->last_generation, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bw_attack *const item = &attacks->items[i];
        const bw_attack_extra *const extra = &attacks->extras[i];
        bw_hash_pair(hash, i, pool->generations[i]);
        bw_hash_pair(hash, bw_pattern_id_of(attacks->patterns, item->pattern).index, item->seed);
        bw_hash_word(hash, (uint64_t)item->since);
        bw_hash_word(hash, (uint64_t)item->age);
        bw_hash_transform(hash, &item->pose);
        bw_hash_float(hash, item->time_scale);
        bw_hash_word(hash, extra->user_data);
        bw_hash_pair(hash, extra->goal.index, extra->goal.generation);
        for (size_t k = 0; k < BW_MAX_VARIATIONS; k++) {
            bw_hash_float(hash, extra->offsets[k]);
        }
        bw_hash_pair(hash, extra->attachment, item->drifts);
        bw_hash_vec3(hash, extra->velocity);
        if (extra->attachment != BW_ATTACHMENT_NONE) {
            bw_hash_pair(hash, extra->carrier, extra->carrier_generation);
            bw_hash_transform(hash, &extra->offset);
        }
    }
}

static void shift_attacks(bw_world *world, bw_vec origin) {
    bw_attacks *const attacks = &world->bullets.attacks;
    const bw_pool *const pool = &attacks->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_shift(&attacks->items[i].pose.position, origin);
        bw_shift(&attacks->extras[i].start.position, origin);
        if (attacks->extras[i].attachment == BW_ATTACHMENT_MOVE) {
            bw_shift(&attacks->extras[i].offset.position, origin);
        }
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    const bw_world_def *const def = &world->env.def;
    bw_attacks_carve(&world->bullets.attacks, arena, &world->patterns, def->max_attacks,
                     def->max_nodes);
}

static const char *validate(const bw_world *world) {
    return bw_attacks_validate(&world->bullets.attacks, &world->bullets.rows);
}

const bw_subsystem bw_attacks_subsystem = {.carve = carve,
                                           .hash = hash_attacks,
                                           .shift = shift_attacks,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load};

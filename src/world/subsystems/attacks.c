// The attacks and their trees, as a subsystem. Its section has all the leaves, and then for each
// attack an id, its two structs, and a word that says whether formulas and an attachment follow.
#include "world/storage/trees.h"
#include "world/subsystems/subsystem.h"

static const bw_member attack_members[] = {
    BW_SAVED(bw_attack, since),
    BW_SAVED(bw_attack, age),
    BW_SAVED(bw_attack, pose),
    BW_SAVED(bw_attack, time_scale, .high = BW_MAX_TIME_SCALE, .fallback = 1),
    BW_SAVED_AS(bw_attack, pattern, BW_HOLDS_PATTERN),
    BW_SAVED(bw_attack, seed),
    BW_SAVED(bw_attack, moves),
    BW_SAVED(bw_attack, drifts),
    BW_SAVED(bw_attack, has_own_seed),
};
static const bw_table attack_table = BW_TABLE("an attack", bw_attack, attack_members);

static const bw_member extra_members[] = {
    BW_SAVED(bw_attack_extra, user_data),
    BW_SAVED(bw_attack_extra, goal),
    BW_SAVED(bw_attack_extra, velocity, BW_WITHIN(BW_MOST_SPEED)),
    BW_SAVED(bw_attack_extra, bullets, .low = 1, .high = UINT32_MAX),
    BW_SAVED(bw_attack_extra, head_start, BW_WITHIN(FLT_MAX)),
    BW_SAVED(bw_attack_extra, past_scale, .high = BW_MAX_TIME_SCALE),
    BW_SAVED(bw_attack_extra, drifts_with_world),
};
static const bw_table extra_table = BW_TABLE("an attack", bw_attack_extra, extra_members);

typedef enum attack_part { HAS_ATTACHMENT = 1, HAS_FORMULAS = 2 } attack_part;

/// What an attack has besides if its pattern varies, or if it goes along a route.
typedef struct saved_formulas {
    bw_arguments arguments;
    bw_route route;
} saved_formulas;

static const bw_member formulas_members[] = {
    BW_SAVED(saved_formulas, arguments.parameters, BW_WITHIN(BW_MAX_MAGNITUDE)),
    BW_SAVED(saved_formulas, arguments.volley),
    BW_SAVED(saved_formulas, arguments.seed),
    BW_ROUTE_MEMBERS(saved_formulas),
};
static const bw_table formulas_table = BW_TABLE("an attack", saved_formulas, formulas_members);

/// What an attack that is moving has besides. What it does not use is blank.
typedef struct saved_attachment {
    bw_transform start, offset;
    bw_vec3 pivot;
    uint32_t attachment;
    uint32_t piece, emitter, carrier_generation; ///< Its carrier is one or the other.
} saved_attachment;

static const bw_member attachment_members[] = {
    BW_SAVED(saved_attachment, start),
    BW_SAVED(saved_attachment, offset),
    BW_SAVED(saved_attachment, pivot, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(saved_attachment, attachment, .high = BW_ATTACHMENT_FOLLOWING),
    BW_SAVED_AS(saved_attachment, piece, BW_HOLDS_PIECE),
    BW_SAVED(saved_attachment, emitter),
    BW_SAVED(saved_attachment, carrier_generation),
};
static const bw_table attachment_table =
    BW_TABLE("an attack's attachment", saved_attachment, attachment_members);

static void save_attachment(bw_saver *saver, const bw_attack *item, const bw_attack_extra *extra) {
    saved_attachment saved = {
        .start.rotation.w = 1.0f, .offset.rotation.w = 1.0f, .attachment = extra->attachment};
    if (item->moves) {
        saved.start = extra->start;
        saved.pivot = extra->pivot;
    }
    if (extra->attachment != BW_ATTACHMENT_NONE) {
        saved.offset = extra->offset;
        *(extra->attachment == BW_ATTACHMENT_FOLLOWING ? &saved.emitter : &saved.piece) =
            extra->carrier;
        saved.carrier_generation = extra->carrier_generation;
    }
    bw_save_item(saver, &attachment_table, &saved);
}

static void save(bw_saver *saver) {
    const bw_attacks *const attacks = &saver->world->bullets.attacks;
    const bw_pool *const pool = &attacks->pool;
    bw_leaves_save(&saver->writer, saver->world);
    bw_pool_save(saver, pool, pool->taken.count);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        const bool is_moving = bw_index_set_has(&attacks->moving, i);
        bw_id_save(saver, pool, i);
        bw_save_item(saver, &attack_table, &attacks->items[i]);
        bw_save_item(saver, &extra_table, &attacks->extras[i]);
        const bool has_formulas =
            bw_attack_pattern(attacks, i)->varies || bw_route_exists(&attacks->extras[i].route);
        bw_save_word(saver, (is_moving ? HAS_ATTACHMENT : 0u) | (has_formulas ? HAS_FORMULAS : 0u));
        if (has_formulas) {
            const saved_formulas formulas = {attacks->extras[i].arguments,
                                             attacks->extras[i].route};
            bw_save_item(saver, &formulas_table, &formulas);
        }
        if (is_moving) {
            save_attachment(saver, &attacks->items[i], &attacks->extras[i]);
        }
    }
}

static bool check_attachment(bw_loader *loader) {
    const uint32_t emitters = loader->world->env.def.max_emitters;
    saved_attachment saved;
    if (!bw_check_item(loader, &attachment_table, &saved)) {
        return false;
    }
    if (saved.attachment == BW_ATTACHMENT_FOLLOWING) {
        (void)bw_see(loader->world->storage.followed, emitters, saved.emitter);
        return bw_check_room(loader, "max_emitters", (uint64_t)saved.emitter + 1, emitters);
    }
    return bw_expect(&loader->reader,
                     saved.attachment <= BW_ATTACHMENT_MOVE || saved.carrier_generation != 0,
                     attachment_table.noun);
}

static bool check_formulas(bw_loader *loader, uint32_t parts, bw_arguments *arguments) {
    static const bw_arguments none;
    saved_formulas saved;
    const bool has_any = (parts & HAS_FORMULAS) != 0;
    if (has_any && !bw_check_item(loader, &formulas_table, &saved)) {
        return false;
    }
    *arguments = has_any ? saved.arguments : none;
    return true;
}

static bool check_attack(bw_loader *loader, bw_leaf_reader *leaves) {
    bw_handle id;
    bw_attack item;
    bw_attack_extra extra;
    uint32_t parts = 0;
    return bw_id_check(loader, &loader->world->bullets.attacks.pool, "max_attacks", 0, &id) &&
           bw_check_item(loader, &attack_table, &item) &&
           bw_check_item(loader, &extra_table, &extra) &&
           bw_read(&loader->reader, &parts, sizeof parts) &&
           check_formulas(loader, parts, &extra.arguments) &&
           bw_expect(&loader->reader,
                     item.pattern != BW_NONE && bw_ticks_between(item.since, 0, loader->now) &&
                         bw_ticks_between(item.age, 0, BW_NEVER - 1) &&
                         ((parts & HAS_ATTACHMENT) != 0 || !item.moves),
                     attack_table.noun) &&
           ((parts & HAS_ATTACHMENT) == 0 || check_attachment(loader)) &&
           bw_leaves_check(leaves, &item, &extra);
}

static bool check(bw_loader *loader) {
    const bw_world *const world = loader->world;
    uint32_t count = 0;
    bw_leaf_reader leaves;
    bool good = bw_leaves_open(&leaves, loader) && bw_leaves_check_slots(&leaves) &&
                bw_pool_check(loader, &world->bullets.attacks.pool, &count);
    bw_unsee(world->storage.followed, world->env.def.max_emitters);
    for (uint32_t i = 0; good && i < count; i++) {
        good = check_attack(loader, &leaves);
    }
    return good && bw_leaves_check_end(&leaves) &&
           bw_check_room(loader, "max_nodes", leaves.nodes, world->env.def.max_nodes);
}

static void load_attachment(bw_loader *loader, bw_attack_extra *extra) {
    saved_attachment saved;
    bw_load_item(loader, &attachment_table, &saved);
    extra->start = saved.start;
    extra->pivot = saved.pivot;
    extra->offset = saved.offset;
    bw_attack_set_attachment(extra, saved.attachment,
                             saved.attachment == BW_ATTACHMENT_FOLLOWING ? saved.emitter
                                                                         : saved.piece,
                             saved.carrier_generation);
}

/// Makes each attack one more user of its pattern, or one less. The loader holds them all, so none
/// is freed.
static void count_users(bw_attacks *attacks, uint32_t change) {
    const bw_pool *const pool = &attacks->pool;
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        attacks->patterns->revisions[attacks->items[i].pattern].users += change;
    }
}

static void load(bw_loader *loader) {
    static const bw_attack_extra blank;
    bw_attacks *const attacks = &loader->world->bullets.attacks;
    bw_attack *const items = attacks->items;
    bw_attack_extra *const extras = attacks->extras;
    count_users(attacks, ~0u);
    bw_index_set_clear(&attacks->moving);
    bw_leaf_reader leaves;
    (void)bw_leaves_open(&leaves, loader);
    bw_leaves_begin_load(&leaves);
    for (uint32_t left = bw_pool_load(loader, &attacks->pool); left > 0; left--) {
        const uint32_t index = bw_id_load(loader, &attacks->pool);
        bw_attack *const item = &items[index];
        bw_attack_extra *const extra = &extras[index];
        *item = (bw_attack){.jumped = false};
        *extra = blank;
        bw_load_item(loader, &attack_table, item);
        bw_load_item(loader, &extra_table, extra);
        const uint32_t parts = bw_reread_word(&loader->reader);
        if ((parts & HAS_FORMULAS) != 0) {
            saved_formulas saved;
            bw_load_item(loader, &formulas_table, &saved);
            extra->arguments = saved.arguments;
            extra->route = saved.route;
        }
        if ((parts & HAS_ATTACHMENT) != 0) {
            load_attachment(loader, extra);
            bw_index_set_add(&attacks->moving, index);
        }
        bw_leaves_load(&leaves, index, item, extra);
    }
    count_users(attacks, 1);
    bw_leaves_end_load(&leaves);
}

static void copy(bw_copier *copier, bw_world *world) {
    bw_attacks *const attacks = &world->bullets.attacks;
    bw_index_set *const taken = &attacks->pool.taken;
    if (bw_is_rolling_back(copier)) {
        count_users(attacks, ~0u);
    }
    bw_copy(copier, attacks, sizeof *attacks);
    bw_copy_set(copier, taken);
    bw_copy_set(copier, &attacks->moving);
    bw_copy_members(copier, taken, attacks->pool.generations, sizeof(uint32_t));
    bw_copy_members(copier, taken, attacks->items, sizeof(bw_attack));
    bw_copy_members(copier, taken, attacks->extras, sizeof(bw_attack_extra));
    bw_copy(copier, attacks->nodes.items, attacks->nodes.untouched * sizeof(bw_node));
    if (bw_is_rolling_back(copier)) {
        count_users(attacks, 1);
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

const bw_subsystem bw_attacks_subsystem = {.name = "attacks",
                                           .carve = carve,
                                           .shift = shift_attacks,
                                           .validate = validate,
                                           .save = save,
                                           .check = check,
                                           .load = load,
                                           .copy = copy};

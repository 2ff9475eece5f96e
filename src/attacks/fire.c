// Checks what is to be fired, makes room for it and adds it.
#include "attacks/fire.h"

#include "attacks/attachment.h"
#include "attacks/bullet.h"
#include "base/random.h"

/// A steering bullet that is fired with an age gets there in steps of 1/60 s, or in this many
/// longer ones, so that an old emitter's volleys cannot hang the call that starts it.
#define MOST_CATCH_UP_STEPS 128

/// What one firing takes from the pools.
typedef struct needs {
    uint64_t bullets;
    uint32_t attacks, nodes;
} needs;

/// Checks that `needed` places of a pool are free, or can be freed by recycling.
static bool check_pool(bw_firing *firing, const char *name, uint32_t capacity, uint32_t taken,
                       uint64_t needed) {
    const bool fits =
        needed <=
        (firing->bullets->env->def.when_full == BW_FULL_RECYCLE ? capacity : capacity - taken);
    if (!fits) {
        bw_refuse_capacity(firing->errors, name, capacity, needed, capacity - taken);
    }
    return fits;
}

static void recycle(bw_firing *firing, bool in_trees, bw_ticks moment) {
    const uint32_t row = bw_rows_oldest(&firing->bullets->rows, in_trees);
    bw_bullet_end(firing->bullets, firing->events, row, BW_DEATH_RECYCLED, moment,
                  bw_bullet_position(firing->bullets, row, moment));
}

static bool make_room(bw_firing *firing, needs wanted, bw_ticks moment) {
    const bw_index_set *const bullets = &firing->bullets->rows.ring.taken;
    const bw_index_set *const attacks = &firing->bullets->attacks.pool.taken;
    const bw_nodes *const nodes = &firing->bullets->attacks.nodes;
    if (!check_pool(firing, "max_bullets", bullets->capacity, bullets->count, wanted.bullets) ||
        !check_pool(firing, "max_attacks", attacks->capacity, attacks->count, wanted.attacks) ||
        !check_pool(firing, "max_nodes", nodes->capacity, nodes->count, wanted.nodes)) {
        return false;
    }
    while (bullets->capacity - bullets->count < wanted.bullets) {
        recycle(firing, false, moment);
    }
    while (attacks->capacity - attacks->count < wanted.attacks ||
           nodes->capacity - nodes->count < wanted.nodes) {
        recycle(firing, true, moment);
    }
    return true;
}

bool bw_fire_make_room(bw_firing *firing, size_t bullets, bw_ticks moment) {
    const bw_index_set *const taken = &firing->bullets->rows.ring.taken;
    return bullets <= taken->capacity - taken->count ||
           make_room(firing, (needs){bullets, 0, 0}, moment);
}

static void attach(bw_firing *firing, uint32_t attack, const bw_fire_def *def) {
    const bw_targets *const targets = firing->targets;
    const bool is_part = def->attach_part.generation != 0;
    const bw_handle id = is_part ? BW_HANDLE(def->attach_part) : BW_HANDLE(def->attach_to);
    if (bw_pool_has(is_part ? &targets->parts : &targets->pool, id.index, id.generation)) {
        bw_attachment_mount(firing->bullets, firing->targets, attack,
                            is_part ? bw_part_piece(targets, id.index) : id.index);
    }
}

uint32_t bw_fire_attack(bw_firing *firing, bw_pattern_id pattern, const bw_fire_def *def,
                        bw_ticks moment) {
    bw_attacks *const attacks = &firing->bullets->attacks;
    const uint32_t version = bw_registry_require(firing->bullets->attacks.patterns, firing->errors,
                                                 "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE) {
        return BW_NONE;
    }
    const bw_pattern *const data = bw_registry_data(firing->bullets->attacks.patterns, version);
    const uint32_t seed = bw_mix(firing->bullets->env->seed, attacks->pool.last_generation);
    bw_attack_extra extra = {
        .user_data = def->user_data, .goal = def->target, .velocity = def->velocity};
    bw_pattern_draw(data, firing->parameters, def->volley, &seed, extra.offsets);
    const bw_pattern_info info = bw_pattern_count(data, extra.offsets);
    if (!bw_pattern_check_types(data, firing->bullets->rows.types, firing->errors) ||
        !bw_check_count(firing->errors, "the product of the varied counts", info.bullets, 1,
                        BW_MAX_ATTACK_BULLETS) ||
        !make_room(firing, (needs){info.bullets, 1, info.nodes}, moment)) {
        return BW_NONE;
    }

    const uint32_t attack = bw_pool_take(&attacks->pool);
    extra.bullets = info.bullets;
    attacks->extras[attack] = extra;
    attacks->items[attack] =
        (bw_attack){.since = moment,
                    .age = bw_ticks_from(def->age),
                    .pose = bw_env_with_basis(firing->bullets->env, def->transform),
                    .time_scale = 1.0f,
                    .pattern = version,
                    .seed = seed,
                    .drifts = !bw_vec3_is_zero(def->velocity)};
    if (def->attach_to.generation != 0) {
        attach(firing, attack, def);
    }
    const bw_record record = {.user_data = def->user_data,
                              .shooter = def->shooter.generation,
                              .team = (uint16_t)def->team};
    bw_attack_expand(attacks, &firing->bullets->rows, attack, &record);
    return attack;
}

/// Flies a new bullet on by `age`, hitting nothing.
static void catch_up(bw_firing *firing, uint32_t row, bw_motion motion, bw_ticks moment,
                     bw_ticks age) {
    const bw_type *const type = bw_bullet_type(firing->bullets, row);
    const bw_ticks flown = bw_earlier(age, type->lifetime);
    // Steering is only exact in short steps.
    const bw_ticks frame = (bw_ticks)BW_TICKS_PER_SECOND / 60;
    const int64_t parts = type->steers ? bw_earlier(flown / frame + 1, MOST_CATCH_UP_STEPS) : 1;
    for (int64_t i = 0; i < parts; i++) {
        motion = bw_bullet_advance(firing->bullets, firing->targets, row, type, motion,
                                   bw_seconds_from(flown) / (double)parts,
                                   bw_env_when(firing->bullets->env, moment));
    }
    bw_motion_anchor(&firing->bullets->rows, row, motion, moment, NULL);
}

bw_bullet_id bw_fire_bullet(bw_firing *firing, uint32_t version, const bw_shot *shot,
                            uint32_t expected, bw_ticks moment, bw_ticks age) {
    bw_rows *const rows = &firing->bullets->rows;
    const bw_record record = {.born = moment - age,
                              .user_data = shot->user_data,
                              .shooter = shot->shooter.generation,
                              .team = (uint16_t)shot->team};
    const uint32_t row = bw_rows_add(rows, bw_list_for(version, false), expected, &record);
    const bw_motion motion = {shot->position, shot->velocity};
    bw_motion_anchor(rows, row, motion, moment, NULL);
    if (shot->target.generation != 0) {
        bw_row_edit_cold(rows, row)->goal = shot->target;
    }
    if (age > 0) {
        catch_up(firing, row, motion, moment, age);
    }
    return rows->records[row].id;
}

// Checks what is to be fired, makes room for it and adds it.
#include "world/fire.h"

#include "base/random.h"
#include "world/bullet.h"
#include "world/call.h"
#include "world/carriage.h"

/// A steering bullet that is fired with an age gets there in steps of 1/60 s, or in this many
/// longer ones, so that an old emitter's volleys cannot hang the call that starts it.
#define MOST_CATCH_UP_STEPS 128

/// What one firing takes from the pools.
typedef struct needs {
    uint64_t bullets;
    uint32_t attacks, nodes;
} needs;

bool bw_check_fire_def(bw_world *world, const bw_fire_def *def) {
    bw_errors *const errors = &world->errors;
    if (!bw_check_pointer(errors, "def", def)) {
        return false;
    }
    const bool is_attached = def->attach_to.generation != 0 || def->attach_part.generation != 0;
    return bw_check_transform(errors, "transform", def->transform) &&
           bw_check_vec3(errors, "velocity", def->velocity) &&
           bw_check_size(errors, "age", def->age) &&
           bw_check_count(errors, "team", def->team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
           (!is_attached ||
            bw_require_piece(world, "attach_to", def->attach_to, def->attach_part) != BW_NONE);
}

bool bw_check_shot(bw_errors *errors, const bw_shot *shot) {
    if (shot != NULL && bw_is_sane_vec3(shot->position) && bw_is_sane_vec3(shot->velocity) &&
        (shot->team / (BW_MAX_TEAM + 1) | shot->reserved[0] | shot->reserved[1] |
         shot->reserved[2]) == 0) {
        return true;
    }
    return bw_check_pointer(errors, "shot", shot) &&
           bw_check_vec3(errors, "position", shot->position) &&
           bw_check_vec3(errors, "velocity", shot->velocity) &&
           bw_check_count(errors, "team", shot->team, 0, BW_MAX_TEAM) &&
           bw_check_reserved(errors, "shot", shot->reserved, sizeof shot->reserved);
}

/// Checks that `needed` places of a pool are free, or can be freed by recycling.
static bool check_pool(bw_world *world, const char *name, uint32_t capacity, uint32_t taken,
                       uint64_t needed) {
    const bool fits =
        needed <= (world->def.when_full == BW_FULL_RECYCLE ? capacity : capacity - taken);
    if (!fits) {
        bw_refuse_capacity(&world->errors, name, capacity, needed, capacity - taken);
    }
    return fits;
}

static void recycle(bw_world *world, bool in_trees, bw_ticks moment) {
    const uint32_t row = bw_rows_oldest(&world->rows, in_trees);
    bw_bullet_end(world, row, BW_DEATH_RECYCLED, moment, bw_bullet_position(world, row, moment));
}

static bool make_room(bw_world *world, needs wanted, bw_ticks moment) {
    const bw_index_set *const bullets = &world->rows.ring.taken;
    const bw_index_set *const attacks = &world->attacks.pool.taken;
    const bw_nodes *const nodes = &world->attacks.nodes;
    if (!check_pool(world, "max_bullets", bullets->capacity, bullets->count, wanted.bullets) ||
        !check_pool(world, "max_attacks", attacks->capacity, attacks->count, wanted.attacks) ||
        !check_pool(world, "max_nodes", nodes->capacity, nodes->count, wanted.nodes)) {
        return false;
    }
    while (bullets->capacity - bullets->count < wanted.bullets) {
        recycle(world, false, moment);
    }
    while (attacks->capacity - attacks->count < wanted.attacks ||
           nodes->capacity - nodes->count < wanted.nodes) {
        recycle(world, true, moment);
    }
    return true;
}

bool bw_world_make_room(bw_world *world, size_t bullets, bw_ticks moment) {
    const bw_index_set *const taken = &world->rows.ring.taken;
    return bullets <= taken->capacity - taken->count ||
           make_room(world, (needs){bullets, 0, 0}, moment);
}

static void attach(bw_world *world, uint32_t attack, const bw_fire_def *def) {
    const bw_targets *const targets = &world->targets;
    const bool is_part = def->attach_part.generation != 0;
    const bw_handle id = is_part ? BW_HANDLE(def->attach_part) : BW_HANDLE(def->attach_to);
    if (bw_pool_has(is_part ? &targets->parts : &targets->pool, id.index, id.generation)) {
        bw_carriage_mount(world, attack, is_part ? bw_part_piece(targets, id.index) : id.index);
    }
}

uint32_t bw_world_fire(bw_world *world, bw_pattern_id pattern, const bw_fire_def *def,
                       bw_ticks moment) {
    bw_attacks *const attacks = &world->attacks;
    const uint32_t version =
        bw_registry_require(&world->patterns, &world->errors, "pattern", BW_HANDLE(pattern));
    if (version == BW_NONE) {
        return BW_NONE;
    }
    const bw_pattern *const data = bw_registry_data(&world->patterns, version);
    const uint32_t seed = bw_mix(world->seed, attacks->pool.last_generation);
    bw_attack_extra extra = {
        .user_data = def->user_data, .goal = def->target, .velocity = def->velocity};
    bw_pattern_draw(data, &world->parameters, def->volley, &seed, extra.offsets);
    const bw_pattern_info info = bw_pattern_count(data, extra.offsets);
    if (!bw_pattern_check_types(data, &world->types, &world->errors) ||
        !bw_check_count(&world->errors, "the product of the varied counts", info.bullets, 1,
                        BW_MAX_ATTACK_BULLETS) ||
        !make_room(world, (needs){info.bullets, 1, info.nodes}, moment)) {
        return BW_NONE;
    }

    const uint32_t attack = bw_pool_take(&attacks->pool);
    extra.bullets = info.bullets;
    attacks->extras[attack] = extra;
    attacks->items[attack] = (bw_attack){.since = moment,
                                         .age = bw_ticks_from(def->age),
                                         .pose = bw_world_with_basis(world, def->transform),
                                         .time_scale = 1.0f,
                                         .pattern = version,
                                         .seed = seed,
                                         .drifts = !bw_vec3_is_zero(def->velocity)};
    if (def->attach_to.generation != 0) {
        attach(world, attack, def);
    }
    const bw_record record = {.user_data = def->user_data,
                              .shooter = def->shooter.generation,
                              .team = (uint16_t)def->team};
    bw_attack_expand(attacks, &world->rows, attack, &record);
    return attack;
}

/// Flies a new bullet on by `age`, hitting nothing.
static void catch_up(bw_world *world, uint32_t row, bw_motion motion, bw_ticks moment,
                     bw_ticks age) {
    const bw_type *const type = bw_bullet_type(world, row);
    const bw_ticks flown = bw_earlier(age, type->lifetime);
    // Steering is only exact in short steps.
    const bw_ticks frame = (bw_ticks)BW_TICKS_PER_SECOND / 60;
    const int64_t parts = type->steers ? bw_earlier(flown / frame + 1, MOST_CATCH_UP_STEPS) : 1;
    for (int64_t i = 0; i < parts; i++) {
        motion = bw_bullet_advance(world, row, type, motion, bw_seconds_from(flown) / (double)parts,
                                   bw_world_when(world, moment));
    }
    bw_motion_anchor(&world->rows, row, motion, moment, NULL);
}

bw_bullet_id bw_world_shoot(bw_world *world, uint32_t version, const bw_shot *shot,
                            uint32_t expected, bw_ticks moment, bw_ticks age) {
    bw_rows *const rows = &world->rows;
    const bw_record record = {.born = moment - age,
                              .user_data = shot->user_data,
                              .shooter = shot->shooter.generation,
                              .team = (uint16_t)shot->team};
    const uint32_t row = bw_rows_add(rows, bw_list_for(version, false), expected, &record);
    const bw_motion motion = {shot->position, shot->velocity};
    bw_motion_anchor(rows, row, motion, moment, NULL);
    if (shot->target.generation != 0) {
        bw_row_memory(rows, row)->goal = shot->target;
    }
    if (age > 0) {
        catch_up(world, row, motion, moment, age);
    }
    return rows->records[row].id;
}

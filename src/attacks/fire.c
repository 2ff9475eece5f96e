// Checks what is to be fired, makes room for it and adds it.
#include "attacks/fire.h"

#include "attacks/attachment.h"
#include "attacks/bullet.h"
#include "attacks/commit/deaths.h"
#include "attacks/homing.h"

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
    bw_rows *const rows = &firing->bullets->rows;
    const uint32_t row = bw_rows_oldest(rows, in_trees);
    if (!bw_row_is(rows, row, BW_ENDING)) {
        bw_steer_row_until(firing->bullets, firing->targets, row, moment);
    } else if (bw_bullet_attack(firing->bullets, row) == BW_NONE) {
        bw_row_reprieve(rows, row);
    }
    bw_bullet_end(firing->bullets, firing->events, row, BW_DEATH_RECYCLED, moment,
                  bw_bullet_position(firing->bullets, row, moment));
}

/// Whether a firing would go otherwise if the bullets that are doomed by a moment had been removed:
/// it does not fit, or the ring would pass over one of their slots.
static bool is_in_the_way(const bw_bullets *bullets, needs wanted, bw_ticks moment) {
    const bw_ring *const ring = &bullets->rows.ring;
    const bw_attacks *const attacks = &bullets->attacks;
    if (wanted.bullets > ring->length - ring->taken.count ||
        wanted.attacks > attacks->pool.taken.capacity - attacks->pool.taken.count ||
        wanted.nodes > attacks->nodes.capacity - attacks->nodes.count) {
        return true;
    }
    for (uint32_t slot = ring->cursor; wanted.bullets > 0; slot++) {
        slot = slot < ring->length ? slot : 0;
        if (!bw_bit(ring->taken.words, slot)) {
            wanted.bullets--;
        } else if (bw_row_is(&bullets->rows, ring->rows[slot], BW_ENDING) &&
                   bw_row_anchor(&bullets->rows, ring->rows[slot]) <= moment) {
            return true;
        }
    }
    return false;
}

static bool make_room(bw_firing *firing, needs wanted, bw_ticks moment) {
    const bw_index_set *const bullets = &firing->bullets->rows.ring.taken;
    const bw_index_set *const attacks = &firing->bullets->attacks.pool.taken;
    const bw_nodes *const nodes = &firing->bullets->attacks.nodes;
    if (firing->bullets->ending_count > 0 && firing->bullets->first_ending <= moment &&
        is_in_the_way(firing->bullets, wanted, moment)) {
        bw_bullets_end_due(firing->bullets, firing->events, moment);
    }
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
    return (bullets <= taken->capacity - taken->count && firing->bullets->ending_count == 0) ||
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
    const uint32_t seed = def->seed != 0
                              ? bw_seed_for(def->seed, 0)
                              : bw_mix(firing->bullets->env->seed, attacks->pool.last_generation);
    bw_attack_extra extra = {
        .user_data = def->user_data, .goal = def->target, .velocity = def->velocity};
    extra.arguments = bw_pattern_draw(data, firing->parameters, def->volley, seed);
    const bw_pattern_info info = bw_pattern_count(data, &extra.arguments, false);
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
                    .time_scale = def->has_time_scale ? def->time_scale : 1.0f,
                    .pattern = version,
                    .seed = seed,
                    .has_own_seed = def->seed != 0,
                    .drifts = !bw_vec3_is_zero(def->velocity)};
    if (def->attach_to.generation != 0) {
        attach(firing, attack, def);
    }
    const bw_record record = {.user_data = def->user_data,
                              .shooter = def->shooter.generation,
                              .team = (uint16_t)def->team,
                              .flags = def->sweeps_age ? BW_LATE : 0};
    bw_attack_expand(attacks, &firing->bullets->rows, attack, &record);
    return attack;
}

bool bw_type_catches_up(const bw_bullets *bullets, const bw_type *type, bw_ticks age) {
    const bool may_have_entered =
        bullets->env->def.has_bounds && type->def.culling == BW_CULL_AFTER_ENTRY;
    return bw_age_can_be_flown(age) && (type->has_edges || bw_type_changes_in_time(type) ||
                                        may_have_entered || bullets->fields.pool.taken.count > 0);
}

bool bw_leaf_catches_up(const bw_bullets *bullets, uint32_t row, bw_ticks age) {
    bw_varied_branch varied;
    return bw_type_catches_up(bullets, bw_bullet_type(bullets, row), age) ||
           (bw_age_can_be_flown(age) &&
            bw_owner_times(&bullets->attacks, bullets->rows.owner[row], &varied)->release < age);
}

/// Flies a new bullet on by `age`, by its own motion alone.
static void fly_on(bw_firing *firing, uint32_t row, bw_motion motion, bw_ticks moment,
                   bw_ticks age) {
    bw_bullets *const bullets = firing->bullets;
    const bw_type *const type = bw_bullet_type(bullets, row);
    const bw_span flown = {moment - bw_earlier(age, type->lifetime), moment};
    if (!type->steers && bullets->fields.pool.taken.count == 0) {
        motion = bw_motion_coast(type, motion, bw_span_seconds(flown));
    } else {
        if (type->def.steering.homing > 0.0f) {
            bw_targets_refresh(firing->targets);
        }
        bw_motion_anchor(&bullets->rows, row, motion, flown.start);
        while (bw_steer_row(bullets, firing->targets, row, flown, moment)) {
        }
        motion = bw_motion_at(bullets->env, &bullets->rows, row, moment);
    }
    bw_motion_anchor(&bullets->rows, row, motion, moment);
}

bw_bullet_id bw_fire_bullet(bw_firing *firing, uint32_t version, const bw_shot *shot,
                            uint32_t expected, bw_ticks moment, bw_ticks age) {
    bw_rows *const rows = &firing->bullets->rows;
    const bw_record record = {.user_data = shot->user_data,
                              .shooter = shot->shooter.generation,
                              .team = (uint16_t)shot->team,
                              .flags = shot->age > 0.0f ? BW_LATE : 0};
    const uint32_t row =
        bw_rows_add(rows, bw_list_for(version, false), expected, &record, moment - age);
    const bw_motion motion = {shot->position, shot->velocity};
    bw_motion_anchor(rows, row, motion, moment);
    if (shot->target.generation != 0) {
        bw_row_set_goal(rows, row, shot->target);
    }
    if (shot->seed != 0) {
        bw_row_edit_cold(rows, row)->seed = shot->seed;
    }
    if (bw_type_at(rows->types, version)->needs_origin) {
        bw_row_edit_cold(rows, row)->origin = shot->position;
    }
    if (bw_type_at(rows->types, version)->keeps) {
        bw_row_keep(rows, row);
    }
    if (age > 0) {
        fly_on(firing, row, motion, moment, age);
    }
    return rows->records[row].id;
}

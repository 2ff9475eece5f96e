// The entry points of changes.h.
#include "api/call.h"
#include "bullets/type_checks.h"
#include "step/changes/orders.h"

bw_effects bw_effects_default(void) {
    return (bw_effects){.speed = BW_KEEP_SPEED, .groups = BW_GROUP_ALL};
}

bw_change bw_change_default(bw_trigger trigger) {
    return (bw_change){.trigger = (uint32_t)trigger,
                       .count = 1,
                       .groups = BW_GROUP_ALL,
                       .effects = bw_effects_default()};
}

static bool check_effects(bw_world *world, const bw_effects *effects) {
    return bw_check_effects(&(bw_type_context){&world->types, &world->patterns, &world->errors},
                            effects);
}

static bool check_team(bw_world *world, uint32_t team) {
    return bw_check_count(&world->errors, "team", team, 0, BW_MAX_TEAM);
}

/// A filter would pass over the GPU's bullets without a word.
static bool check_parried(bw_world *world, const bw_filter *filter) {
    return bw_check_picking(world, filter) &&
           bw_backend_allows(&world->backend, &world->errors, true, "parries");
}

bw_result bw_bullet_change(bw_world *world, bw_bullet_id bullet, const bw_effects *effects) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS) &&
                      bw_require_bullet(world, "bullet", bullet) != BW_NONE &&
                      check_effects(world, effects);
    if (good) {
        bw_order_one(world, bullet.index, NULL, effects);
    }
    return bw_call_end(&call, good);
}

size_t bw_bullets_change(bw_world *world, const bw_filter *filter, const bw_effects *effects) {
    bw_call call;
    const bool good =
        bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS) &&
        bw_check_picking(world, filter) && check_effects(world, effects) &&
        bw_backend_order(&world->backend, filter, effects, bw_env_reached(&world->env));
    const size_t count = good ? bw_order_picked(world, filter, NULL, effects) : 0;
    (void)bw_call_end(&call, good);
    return count;
}

bw_result bw_bullet_parry(bw_world *world, bw_bullet_id bullet, bw_target_id shooter,
                          uint32_t team) {
    bw_call call;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS) &&
                      bw_require_bullet(world, "bullet", bullet) != BW_NONE &&
                      check_team(world, team);
    if (good) {
        const bw_effects none = bw_effects_default();
        bw_order_one(world, bullet.index, &(bw_ownership){shooter.generation, team}, &none);
    }
    return bw_call_end(&call, good);
}

size_t bw_bullets_parry(bw_world *world, const bw_filter *filter, bw_target_id shooter,
                        uint32_t team, const bw_effects *effects) {
    bw_call call;
    const bw_effects none = bw_effects_default();
    effects = effects != NULL ? effects : &none;
    const bool good = bw_call_begin(&call, world, __func__, BW_CHANGES_BULLETS) &&
                      check_parried(world, filter) && check_team(world, team) &&
                      check_effects(world, effects);
    const size_t count =
        good ? bw_order_picked(world, filter, &(bw_ownership){shooter.generation, team}, effects)
             : 0;
    (void)bw_call_end(&call, good);
    return count;
}

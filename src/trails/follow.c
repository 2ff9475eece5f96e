// Keeps a trail behind each bullet whose type asks for one, through the world's public API.
#include "trails/state.h"

#include "base/cglm.h"
#include "base/float_mode.h"
#include "base/maths.h"

#include <bulletweave/bullet_types.h>
#include <bulletweave/bullets.h>
#include <bulletweave/events.h>
#include <bulletweave/queries.h>
#include <bulletweave/snapshot.h>
#include <bulletweave/world.h>
#include <string.h>

/// Seconds by which rounding may part a bullet's age from the world's clock.
#define TIME_TOLERANCE 1e-6
/// How far a bullet's path may be from a straight one, as a share of its length, across a rollback.
#define MOST_BEND 0.25

/// The slot of the table that holds a bullet's trail, or else BW_NONE.
static uint32_t *find_slot(const bw_trails *trails, bw_bullet_id bullet) {
    const bw_trail_search *const search = &trails->search;
    const uint32_t scrambled = bullet.index * 0x9E3779B1u;
    uint32_t slot = (uint32_t)((uint64_t)scrambled * search->table_size >> 32);
    while (search->table[slot] != BW_NONE) {
        const bw_bullet_id held = trails->items[search->table[slot]].bullet;
        if (held.index == bullet.index && held.generation == bullet.generation) {
            break;
        }
        slot = slot + 1 < search->table_size ? slot + 1 : 0;
    }
    return &search->table[slot];
}

/// Enters every bullet's trail in the table, as released until its bullet is found again.
static void index_trails(bw_trails *trails) {
    const bw_pool *const pool = &trails->pool;
    trails->search.table_size = 2 * pool->taken.count + 1;
    memset(trails->search.table, 0xFF, sizeof(uint32_t) * trails->search.table_size);
    for (uint32_t i = bw_pool_next(pool, 0); i != BW_NONE; i = bw_pool_next(pool, i + 1)) {
        bw_trail *const trail = &trails->items[i];
        if (trail->owner == BW_TRAIL_BULLET) {
            trail->owner = BW_TRAIL_RELEASED;
            *find_slot(trails, trail->bullet) = i;
        }
    }
}

/// Where a bullet was `seconds` ago, had it flown straight.
static vec3s traced_back(const bw_bullet_state *state, bw_vec3 position, double seconds) {
    return glms_vec3_muladds(bw_to_cglm(state->velocity), (float)-seconds, bw_to_cglm(position));
}

/// Starts a bullet's trail. Its first starts at the muzzle, if it was fired since the last call.
static uint32_t start_trail(bw_trails *trails, bw_world *world, bw_bullet_id bullet, uint32_t style,
                            bw_vec3 position, bool is_first) {
    const double now = bw_world_time(world);
    const double seconds =
        bw_min(now - trails->followed_at, (double)trails->styles[style].lifetime);
    bw_bullet_state state = {.age = 0.0};
    if (bw_bullet_get(world, bullet, &state) == BW_OK && is_first && state.bounces == 0 &&
        state.age <= seconds + TIME_TOLERANCE) {
        position = bw_from_cglm(traced_back(&state, position, state.age));
    }
    const uint32_t index = bw_trails_take(trails, style, position);
    trails->items[index].born = now - state.age;
    return index;
}

/// After a rollback, whether a trail goes on behind the bullet that now has its id. That must have
/// the same birth and have passed the trail's head. If time has gone back, so does the trail.
static bool resume(const bw_trails *trails, bw_world *world, bw_trail *trail, bw_vec3 position) {
    const double seconds = bw_world_time(world) - trails->followed_at;
    bw_bullet_state state;
    if (bw_bullet_get(world, trail->bullet, &state) != BW_OK ||
        fabs(bw_world_time(world) - state.age - trail->born) > TIME_TOLERANCE) {
        return false;
    }
    const double gap =
        (double)glms_vec3_distance(traced_back(&state, position, seconds), bw_to_cglm(trail->goal));
    const double flown = (double)glms_vec3_norm(bw_to_cglm(state.velocity)) * fabs(seconds);
    if (gap > (double)trails->styles[trail->style].spacing + MOST_BEND * flown) {
        return false;
    }
    if (seconds < 0.0) {
        bw_trail_path_rewind(&trail->path, -seconds, position);
    }
    return true;
}

/// How far a wrap at the bounds has carried a bullet, if it has come from `from` to `to` by a move
/// of about `flown`.
static vec3s jump_between(const bw_trails *trails, bw_vec3 from, bw_vec3 to, vec3s flown) {
    const vec3s periods = bw_to_cglm(trails->periods);
    vec3s jump = glms_vec3_sub(glms_vec3_sub(bw_to_cglm(to), bw_to_cglm(from)), flown);
    for (size_t i = 0; i < 3; i++) {
        const float period = periods.raw[i];
        jump.raw[i] = period > 0.0f ? period * roundf(jump.raw[i] / period) : 0.0f;
    }
    return jump;
}

/// The jump that a trail's bullet has made at the bounds on its way to `position`, or zero.
static vec3s jump_of(const bw_trails *trails, bw_world *world, const bw_trail *trail,
                     bw_vec3 position) {
    bw_bullet_state state;
    if (bw_vec3_is_zero(trails->periods) || bw_bullet_get(world, trail->bullet, &state) != BW_OK) {
        return glms_vec3_zero();
    }
    const float seconds = (float)(bw_world_time(world) - trails->followed_at);
    return jump_between(trails, trail->goal, position,
                        glms_vec3_scale(bw_to_cglm(state.velocity), seconds));
}

static void follow_bullet(bw_trails *trails, bw_world *world, bw_bullet_id bullet, uint32_t style,
                          bw_vec3 position) {
    uint32_t index = *find_slot(trails, bullet);
    const bool goes_on =
        index != BW_NONE && trails->items[index].style == style &&
        (!trails->has_gone_back || resume(trails, world, &trails->items[index], position));
    const vec3s jump = goes_on && !trails->has_gone_back
                           ? jump_of(trails, world, &trails->items[index], position)
                           : glms_vec3_zero();
    const bool has_wrapped = !bw_vec3_is_zero(bw_from_cglm(jump));
    bw_vec3 entry = position;
    if (has_wrapped) { // Its trail runs out over one side, and a new one comes in over the other.
        entry = bw_from_cglm(glms_vec3_add(bw_to_cglm(trails->items[index].goal), jump));
        trails->items[index].goal = bw_from_cglm(glms_vec3_sub(bw_to_cglm(position), jump));
    }
    if (!goes_on || has_wrapped) {
        if (trails->pool.taken.count == trails->def.max_trails) {
            trails->stats.refused++;
            return;
        }
        index = start_trail(trails, world, bullet, style, entry, !has_wrapped);
    }
    bw_trail *const trail = &trails->items[index];
    trail->owner = BW_TRAIL_BULLET;
    trail->bullet = bullet;
    trail->goal = position;
}

static void follow_type(bw_trails *trails, bw_world *world, bw_bullet_type_id type,
                        uint32_t style) {
    const bw_trail_search *const search = &trails->search;
    bw_filter filter = bw_filter_default();
    filter.type = type;
    const uint32_t capacity = style <= trails->def.max_styles ? trails->def.max_trails : 0;
    const uint32_t found =
        (uint32_t)bw_bullets_find(world, &filter, search->bullets, search->positions, capacity);
    const uint32_t count = bw_min_u32(found, capacity);
    for (uint32_t i = 0; i < count; i++) {
        follow_bullet(trails, world, search->bullets[i], style, search->positions[i]);
    }
    trails->stats.refused += found - count;
}

/// Sends the trails of bullets that have just died to the places where they did.
static void follow_deaths(bw_trails *trails, const bw_world *world) {
    const bw_events events = bw_world_events(world);
    for (uint32_t i = 0; i < events.death_count; i++) {
        const uint32_t index = *find_slot(trails, events.deaths[i].bullet);
        if (index != BW_NONE) {
            bw_trail *const trail = &trails->items[index];
            const bw_vec3 end = events.deaths[i].position;
            trail->goal = bw_from_cglm(glms_vec3_sub(
                bw_to_cglm(end), jump_between(trails, trail->goal, end, glms_vec3_zero())));
        }
    }
}

/// Checks that the world can be read now, which it cannot in a step, and lists its bullet types.
static bool list_types(bw_trails *trails, bw_world *world, size_t *count) {
    const uint32_t capacity = trails->def.max_bullet_types;
    *count = bw_bullet_types_list(world, trails->search.types, capacity);
    if (*count > capacity) {
        bw_refuse_capacity(&trails->errors, "max_bullet_types", capacity, *count, capacity);
        return false;
    }
    bw_bullet_def def;
    if (*count > 0 && bw_bullet_type_get(world, trails->search.types[0], &def) != BW_OK) {
        const bw_error *const error = bw_world_last_error(world);
        bw_refuse(&trails->errors, (bw_result)error->code, "%.400s", error->message);
        return false;
    }
    return true;
}

static void find_periods(bw_trails *trails, bw_world *world, size_t type_count) {
    uint32_t sides = 0;
    for (size_t i = 0; i < type_count; i++) {
        bw_bullet_def def;
        if (bw_bullet_type_get(world, trails->search.types[i], &def) == BW_OK && def.traits) {
            sides |= def.trail != 0 ? def.traits->edges.wrap : 0;
        }
    }
    const bw_world_def def = bw_world_get_def(world);
    const vec3s size = glms_vec3_sub(bw_to_cglm(def.bounds_max), bw_to_cglm(def.bounds_min));
    sides = def.has_bounds ? sides : 0;
    trails->periods = (bw_vec3){(sides & BW_SIDES_X) != 0 ? size.raw[0] : 0.0f,
                                (sides & BW_SIDES_Y) != 0 ? size.raw[1] : 0.0f,
                                (sides & BW_SIDES_Z) != 0 ? size.raw[2] : 0.0f};
}

bw_result bw_trails_follow(bw_trails *trails, bw_world *world) {
    size_t type_count = 0;
    if (!bw_trails_enter(trails, __func__) || !bw_check_pointer(&trails->errors, "world", world) ||
        !list_types(trails, world, &type_count)) {
        return bw_trails_result(trails, false);
    }
    const bw_float_mode host = bw_float_mode_enter();
    trails->stats.refused = 0;
    trails->has_gone_back = trails->restore_count != bw_world_restore_count(world);
    trails->restore_count = bw_world_restore_count(world);
    find_periods(trails, world, type_count);
    index_trails(trails);
    for (size_t i = 0; i < type_count; i++) {
        bw_bullet_def def;
        if (bw_bullet_type_get(world, trails->search.types[i], &def) == BW_OK && def.trail != 0) {
            follow_type(trails, world, trails->search.types[i], def.trail);
        }
    }
    if (!trails->has_gone_back) {
        follow_deaths(trails, world);
    }
    trails->followed_at = bw_world_time(world);
    bw_float_mode_leave(host);
    return BW_OK;
}

// Keeps a trail behind each bullet whose type asks for one, through the world's public API.
#include "trails/state.h"

#include "base/cglm.h"
#include "base/float_mode.h"
#include "base/maths.h"

#include <bulletweave/bullet_types.h>
#include <bulletweave/bullets.h>
#include <bulletweave/events.h>
#include <bulletweave/fields.h>
#include <bulletweave/snapshot.h>
#include <bulletweave/world.h>
#include <string.h>

/// Seconds by which rounding may part a bullet's age from the world's clock.
#define TIME_TOLERANCE 1e-6
/// How far a bullet's path may be from a straight one, as a share of its length, across a rollback.
#define MOST_BEND 0.25

/// What one bw_trails_follow works with.
typedef struct follower {
    bw_trails *trails;
    bw_world *world;
    double seconds;   ///< Of the world's time since the last call. A rollback can make it negative.
    float per_second; ///< 1 / `seconds`, if those are above 0.
    bool has_gone_back; ///< The world has been restored, so an id may name another bullet.
    vec3s bounds_size;  ///< Zero if there are no bounds.
} follower;

/// A bullet's move since the last call, had it flown straight.
typedef struct move {
    vec3s velocity; ///< Now, by the world's time.
    vec3s flown;
    vec3s jump; ///< How far wraps at the bounds have carried it besides.
} move;

/// The slot of the table that holds a bullet's trail, or else BW_NONE.
static uint32_t *find_slot(const bw_trails *trails, bw_bullet_id bullet) {
    const bw_trail_search *const search = &trails->search;
    const uint32_t scrambled = bullet.index * 0x9E3779B1u;
    uint32_t slot = (uint32_t)((uint64_t)scrambled * search->table_size >> 32);
    while (search->table[slot] != BW_NONE) {
        const bw_bullet_id held = trails->items[search->table[slot]].bullet;
        if (BW_SAME_ID(held, bullet)) {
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

static vec3s scaled(bw_vec3 vector, double factor) {
    return glms_vec3_scale(bw_to_cglm(vector), (float)factor);
}

static vec3s between(bw_vec3 from, bw_vec3 to) {
    return glms_vec3_sub(bw_to_cglm(to), bw_to_cglm(from));
}

static bw_vec3 minus(bw_vec3 position, vec3s offset) {
    return bw_from_cglm(glms_vec3_sub(bw_to_cglm(position), offset));
}

static bw_bullet_state state_of(const follower *f, const bw_trailed_bullet *found) {
    bw_bullet_state state = {.age = 0.0};
    (void)bw_bullet_get(f->world, found->bullet, &state);
    return state;
}

/// A free bullet's velocity is given by its own time, and that of a leaf by the world's.
static bool is_free(const bw_bullet_state *state) {
    return state->attack.generation == 0;
}

static vec3s world_velocity(const bw_bullet_state *state, const bw_trailed_bullet *found) {
    return scaled(state->velocity, is_free(state) ? (double)found->time_scale : 1.0);
}

/// The fastest that fields may make time run within `distance` of a point, which is at least 1; or
/// 0 if none there has a time scale.
static double fastest_time_near(const follower *f, bw_vec3 point, float distance) {
    bw_field_id *const fields = f->trails->search.fields;
    const size_t count = bw_fields_list(f->world, fields, BW_TRAIL_FIELDS);
    double fastest = 0.0;
    for (size_t i = 0; i < count && i < BW_TRAIL_FIELDS; i++) {
        bw_field_def def;
        if (bw_field_get(f->world, fields[i], &def) != BW_OK || def.time_scale == 1.0f) {
            continue;
        }
        const float radius = def.shape.kind == BW_SHAPE_BOX
                                 ? glms_vec3_norm(scaled(def.shape.size, 0.5))
                                 : def.shape.radius;
        if (def.shape.kind == BW_SHAPE_NONE ||
            glms_vec3_norm(between(point, def.transform.position)) <= radius + distance) {
            fastest = bw_min(bw_max(fastest, 1.0) * bw_max((double)def.time_scale, 1.0),
                             BW_MAX_MAGNITUDE);
        }
    }
    return fastest;
}

/// Where a bullet's first trail starts: at the muzzle, if it has flown straight from there since
/// the last call, or else where it is.
static bw_vec3 first_point(const follower *f, const bw_trailed_bullet *found,
                           const bw_bullet_state *state) {
    if (state->bounces != 0 || (found->edges_met != 0 && found->reflect != 0)) {
        return found->position;
    }
    const double most =
        bw_min(f->seconds, (double)f->trails->styles[found->trail].lifetime) + TIME_TOLERANCE;
    const double scale = (double)found->time_scale;
    if (!is_free(state)) {
        return scale > 0.0 && found->age <= most * scale
                   ? minus(found->position, scaled(state->velocity, found->age / scale))
                   : found->position;
    }
    const vec3s flown = scaled(state->velocity, found->age);
    // It may have left the field that sped it up.
    const bool is_new =
        found->age <= most * bw_max(scale, 1.0) ||
        found->age <= most * fastest_time_near(f, found->position, glms_vec3_norm(flown));
    return is_new ? minus(found->position, flown) : found->position;
}

/// The whole lengths of the bounds in `offset`, along the axes of the sides in `wrap`.
static vec3s jump_in(const follower *f, uint32_t wrap, vec3s offset) {
    static const uint32_t sides[] = {BW_SIDES_X, BW_SIDES_Y, BW_SIDES_Z};
    for (size_t i = 0; i < 3; i++) {
        const float period = (wrap & sides[i]) != 0 ? f->bounds_size.raw[i] : 0.0f;
        offset.raw[i] = period > 0.0f ? period * roundf(offset.raw[i] / period) : 0.0f;
    }
    return offset;
}

/// Whether a bullet's age and its count of edges may have started again between two sightings.
static bool may_have_become(const follower *f, const bw_trail_sighting *seen,
                            const bw_trailed_bullet *found) {
    const double scale = bw_max((double)found->time_scale, (double)seen->time_scale);
    const double lately = fabs(f->seconds) * bw_max(scale, 1.0) + TIME_TOLERANCE;
    return f->has_gone_back ? found->has_become || seen->has_become
                            : found->has_become && found->age <= lately;
}

static move move_of(const follower *f, const bw_trail *trail, const bw_trailed_bullet *found) {
    const bw_trail_sighting *const seen = &trail->seen;
    const bw_bullet_state state = state_of(f, found);
    const bool has_become = may_have_become(f, seen, found);
    move result = {.velocity = world_velocity(&state, found)};
    result.flown = is_free(&state) && !has_become
                       ? scaled(state.velocity, found->age - seen->age)
                       : glms_vec3_scale(result.velocity, (float)f->seconds);
    // If it has met no edge, whatever else has moved it is a teleport.
    const bool may_have_wrapped = has_become || found->edges_met != seen->edges_met;
    result.jump = jump_in(f, may_have_wrapped ? found->wrap | seen->wrap : 0,
                          glms_vec3_sub(between(trail->goal, found->position), result.flown));
    return result;
}

/// Whether a bullet that is now at `position` has passed a trail's head. The move may have had one
/// turn, from the velocity that was last seen.
static bool has_passed(const follower *f, const bw_trail *trail, const move *last,
                       bw_vec3 position) {
    const float gap =
        glms_vec3_distance(between(trail->goal, position), glms_vec3_add(last->flown, last->jump));
    const float turn = glms_vec3_distance(last->velocity, bw_to_cglm(trail->seen.velocity));
    return (double)gap <= (double)f->trails->styles[trail->style].spacing +
                              MOST_BEND * (double)glms_vec3_norm(last->flown) +
                              (double)turn * fabs(f->seconds);
}

/// Whether a bullet's age shows that it was born at another time than the one that was seen. It
/// shows nothing if it may have started again, or run at a changing rate.
static bool has_other_birth(const follower *f, const bw_trail_sighting *seen,
                            const bw_trailed_bullet *found) {
    const double scale = (double)found->time_scale;
    return fabs(found->age - seen->age - f->seconds * scale) >
               TIME_TOLERANCE * bw_max(scale, 1.0) &&
           found->time_scale == seen->time_scale && !may_have_become(f, seen, found) &&
           fastest_time_near(f, found->position, HUGE_VALF) == 0.0;
}

static void attach(bw_trail *trail, const bw_trailed_bullet *found, vec3s velocity) {
    trail->owner = BW_TRAIL_BULLET;
    trail->bullet = found->bullet;
    trail->goal = found->position;
    trail->seen = (bw_trail_sighting){.age = found->age,
                                      .velocity = bw_from_cglm(velocity),
                                      .time_scale = found->time_scale,
                                      .edges_met = (uint16_t)found->edges_met,
                                      .wrap = (uint8_t)found->wrap,
                                      .has_become = found->has_become != 0};
}

/// Gives a bullet a new trail from `entry`, or with null its first; or counts it as refused.
static void start_trail(const follower *f, const bw_trailed_bullet *found, const bw_vec3 *entry) {
    bw_trails *const trails = f->trails;
    if (found->trail > trails->def.max_styles ||
        trails->pool.taken.count == trails->def.max_trails) {
        trails->stats.refused++;
        return;
    }
    const bw_bullet_state state = state_of(f, found);
    const uint32_t index = bw_trails_take(trails, found->trail,
                                          entry != NULL ? *entry : first_point(f, found, &state));
    attach(&trails->items[index], found, world_velocity(&state, found));
}

/// Moves on the trail of a bullet that may have wrapped, or whose id may have been handed out
/// again.
static void follow_closely(const follower *f, bw_trail *trail, const bw_trailed_bullet *found) {
    const move last = move_of(f, trail, found);
    if (f->has_gone_back && (has_other_birth(f, &trail->seen, found) ||
                             !has_passed(f, trail, &last, found->position))) {
        start_trail(f, found, NULL);
        return;
    }
    const bw_vec3 end = minus(found->position, last.jump);
    if (f->seconds < 0.0) {
        bw_trail_path_rewind(&trail->path, -f->seconds, end);
    }
    if (bw_vec3_is_zero(bw_from_cglm(last.jump))) {
        attach(trail, found, last.velocity);
        return;
    }
    // Its trail runs out over one side, and a new one comes in over the other.
    const bw_vec3 entry =
        f->seconds < 0.0 ? found->position : minus(trail->goal, glms_vec3_negate(last.jump));
    trail->goal = end;
    start_trail(f, found, &entry);
}

static void follow_bullet(const follower *f, const bw_trailed_bullet *found) {
    const uint32_t index = *find_slot(f->trails, found->bullet);
    if (index == BW_NONE || f->trails->items[index].style != found->trail) {
        start_trail(f, found, NULL);
        return;
    }
    bw_trail *const trail = &f->trails->items[index];
    if (f->has_gone_back || (found->wrap | trail->seen.wrap) != 0) {
        follow_closely(f, trail, found);
    } else if (f->seconds > 0.0) {
        const vec3s flown = between(trail->goal, found->position);
        attach(trail, found, glms_vec3_scale(flown, f->per_second));
    } else {
        attach(trail, found, bw_to_cglm(trail->seen.velocity));
    }
}

/// Sends the trails of bullets that have just died to the places where they did.
static void follow_deaths(const follower *f) {
    const bw_events events = bw_world_events(f->world);
    for (uint32_t i = 0; i < events.death_count; i++) {
        const uint32_t index = *find_slot(f->trails, events.deaths[i].bullet);
        if (index == BW_NONE) {
            continue;
        }
        bw_trail *const trail = &f->trails->items[index];
        const bw_vec3 end = minus(events.deaths[i].position, bw_to_cglm(events.origin_shift));
        move last = {.velocity = bw_to_cglm(trail->seen.velocity),
                     .flown = scaled(trail->seen.velocity, (double)events.deaths[i].time)};
        last.jump =
            jump_in(f, trail->seen.wrap, glms_vec3_sub(between(trail->goal, end), last.flown));
        if (!f->has_gone_back || (f->seconds > 0.0 && has_passed(f, trail, &last, end))) {
            trail->goal = minus(end, last.jump);
        }
    }
}

static follower make_follower(bw_trails *trails, bw_world *world) {
    const bw_world_def def = bw_world_get_def(world);
    const double seconds = bw_world_time(world) - trails->followed_at;
    return (follower){.trails = trails,
                      .world = world,
                      .seconds = seconds,
                      .per_second = seconds > 0.0 ? (float)(1.0 / seconds) : 0.0f,
                      .has_gone_back = trails->restore_count != bw_world_restore_count(world),
                      .bounds_size = def.has_bounds ? between(def.bounds_min, def.bounds_max)
                                                    : glms_vec3_zero()};
}

/// Fails if the world cannot be read now, as in a step.
static bool read_page(bw_trails *trails, bw_world *world, bw_trailed_page *page) {
    const bw_result result = bw_bullets_find_trailed(world, page);
    if (result != BW_OK) {
        bw_refuse(&trails->errors, result, "%.400s", bw_world_last_error(world)->message);
    }
    return result == BW_OK;
}

bw_result bw_trails_follow(bw_trails *trails, bw_world *world) {
    if (!bw_trails_enter(trails, __func__) || !bw_check_pointer(&trails->errors, "world", world)) {
        return bw_trails_result(trails, false);
    }
    bw_trailed_page page = {.bullets = trails->search.bullets, .capacity = BW_TRAIL_PAGE};
    if (!read_page(trails, world, &page)) {
        return bw_trails_result(trails, false);
    }
    const bw_float_mode host = bw_float_mode_enter();
    const follower f = make_follower(trails, world);
    trails->stats.refused = 0;
    index_trails(trails);
    do {
        for (uint32_t i = 0; i < page.count; i++) {
            follow_bullet(&f, &page.bullets[i]);
        }
    } while (page.count == page.capacity && read_page(trails, world, &page));
    follow_deaths(&f);
    trails->followed_at = bw_world_time(world);
    trails->restore_count = bw_world_restore_count(world);
    bw_float_mode_leave(host);
    return BW_OK;
}

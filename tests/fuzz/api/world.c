// Calls on the world as a whole: its step, its hooks and its output.
#include "../fuzz.h"
#include "host.h"

#include <math.h>

static void answer_casts(void *context, bw_host_cast *casts, uint32_t count) {
    host *const h = context;
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(is_finite(casts[i].from) && is_finite(casts[i].to));
        casts[i].hit = take_below(&h->in, 2);
        casts[i].fraction = (float)take_size(&h->in, 1.0);
        casts[i].point = take_vec3(&h->in, 4.0);
        casts[i].normal = take_vec3(&h->in, 1.0);
    }
}

static void judge_impacts(void *context, bw_impact *impacts, uint32_t count) {
    host *const h = context;
    const uint32_t refusals = h->refusals;
    bw_bullet_state state;
    REQUIRE(count > 0 && bw_bullet_get(h->world, impacts[0].hit.bullet, &state) == BW_OK);
    REQUIRE(bw_bullet_kill(h->world, impacts[0].hit.bullet) == BW_ERROR_STATE);
    h->refusals = refusals;
    for (uint32_t i = 0; i < count; i++) {
        impacts[i].action = take_count(&h->in, BW_IMPACT_PARRY + 1);
        impacts[i].velocity = take_vec3(&h->in, 16.0);
        impacts[i].hit.damage = (float)take_number(&h->in, 4.0);
    }
}

static void set_hooks(host *h) {
    const bw_hooks hooks = {.cast = answer_casts,
                            .impact = take_chance(&h->in, 3) ? judge_impacts : NULL,
                            .context = h};
    bw_world_set_hooks(h->world, take_chance(&h->in, 4) ? NULL : &hooks);
}

static void step(host *h) {
    const double dt = take_size(&h->in, take_chance(&h->in, 4) ? 1.0 : 0.125);
    const uint32_t refusals = h->refusals;
    if (bw_world_step(h->world, dt) == BW_OK) {
        h->refusals = refusals; // Those were of volleys, and of the hooks' answers.
        h->may_lack_events = false;
        audit_events(h, dt * bw_world_time_scale(h->world));
        audit_bullets(h);
    }
}

static void set_time_scale(host *h) {
    bw_world_set_time_scale(h->world, take_size(&h->in, 2.0));
}

static void shift_origin(host *h) {
    bw_world_shift_origin(h->world, take_vec3(&h->in, 4.0));
}

static bw_view take_view(host *h) {
    static const field fields[] = {{offsetof(bw_view, layout), WORD, 4},
                                   {offsetof(bw_view, oldest_first), WORD, 2},
                                   {offsetof(bw_view, interpolation), FLOAT, 1},
                                   {offsetof(bw_view, camera), VEC3, 4},
                                   {offsetof(bw_view, observer_velocity), VEC3, 16}};
    bw_view view = bw_view_default();
    take_fields(&h->in, &view, fields, COUNT_OF(fields), 4);
    view.stride = 64;
    if (take_chance(&h->in, 2)) {
        view.stride = 96;
        view.color_offset = 80;
        view.color_format = take_count(&h->in, 2);
        view.age_offset = 64;
        view.id_offset = 68 + 4 * take_count(&h->in, 2);
    }
    view.plane_count = take_chance(&h->in, 4) ? 1 : 0;
    view.planes[0].normal = take_vec3(&h->in, 1.0);
    return view;
}

/// The buffer has exactly the capacity that is claimed, so that ASan sees any overrun.
static void write_instances(host *h) {
    const bw_view view = take_view(h);
    const size_t capacity = take_chance(&h->in, 2) ? MOST_BULLETS : 1 + take_below(&h->in, 40);
    float *const floats = calloc(capacity, view.stride);
    REQUIRE(floats != NULL);
    const uint32_t refusals = h->refusals;
    const size_t count = bw_world_write_instances(h->world, &view, floats, capacity);
    if (h->refusals == refusals) {
        const bw_filter all = bw_filter_default();
        const size_t active = bw_bullets_find(h->world, &all, NULL, NULL, 0);
        const size_t fading = bw_world_stats(h->world).fading;
        REQUIRE(count <= active + fading && (view.plane_count > 0 || count >= active));
        const bw_ranges ranges = bw_world_instance_ranges(h->world);
        size_t written = 0;
        for (size_t i = 0; i < ranges.count; i++) {
            REQUIRE(ranges.items[i].first == written && ranges.items[i].count > 0);
            written += ranges.items[i].count;
        }
        REQUIRE(written == (count < capacity ? count : capacity));
        for (size_t i = 0; i < 16 * written; i++) {
            REQUIRE(isfinite(floats[i / 16 * (view.stride / 4) + i % 16]));
        }
        // Rotations may round differently by the route, but positions have the same bits.
        for (size_t i = 0; view.layout == BW_LAYOUT_4X4 && view.plane_count == 0 && i < written;
             i++) {
            digest(h, &floats[i * (view.stride / 4) + 12], 3 * sizeof(float));
        }
    }
    free(floats);
}

static void write_debug_lines(host *h) {
    bw_debug_line lines[64];
    const size_t count =
        bw_world_write_debug_lines(h->world, take_count(&h->in, 64), lines, COUNT_OF(lines));
    for (size_t i = 0; i < count && i < COUNT_OF(lines); i++) {
        REQUIRE(is_finite(lines[i].from) && is_finite(lines[i].to));
    }
}

static void forecast(host *h) {
    const uint64_t hash = h->audits ? bw_world_hash(h->world) : 0;
    const size_t size = bw_forecast_memory_size(h->world);
    bw_forecast_def def = bw_forecast_def_default(malloc(size), size);
    def.seconds = fmin(take_size(&h->in, 0.5), 0.5);
    if (take_chance(&h->in, 2)) {
        const bw_filter all = bw_filter_default();
        const bw_shape shape = take_shape(h);
        bw_forecast_shape place = bw_forecast_shape_default(shape, take_vec3(&h->in, 4.0));
        place.velocity = take_vec3(&h->in, 4.0);
        bw_forecast_touch first;
        REQUIRE(bw_bullets_forecast(h->world, &def, &all, &place, &first, 1) == 0 ||
                (bw_bullet_is_alive(h->world, first.bullet) && is_finite(first.position)));
    } else {
        const bw_shot shot = take_shot(h);
        bw_path_point points[2];
        REQUIRE(bw_shot_forecast(h->world, &def, take_type(h), &shot, points, 2) < 2 ||
                (is_finite(points[1].position) && is_finite(points[1].velocity)));
    }
    REQUIRE(!h->audits || bw_world_hash(h->world) == hash);
    free(def.memory);
}

/// Only the audited run keeps its state and goes back to it, in one of the three ways, so the other
/// shows that nothing was lost.
static void save_and_restore(host *h) {
    static size_t (*const sizes[])(bw_world *) = {bw_world_checkpoint_size, bw_world_snapshot_size,
                                                  bw_world_save_size};
    static size_t (*const writes[])(bw_world *, void *, size_t) = {
        bw_world_checkpoint, bw_world_snapshot, bw_world_save};
    const uint32_t way = take_below(&h->in, COUNT_OF(sizes));
    h->may_lack_events = h->trails_may_differ = true;
    if (!h->audits) {
        return;
    }
    const uint64_t hash = bw_world_hash(h->world);
    const size_t size = sizes[way](h->world);
    void *const kept = malloc(size);
    REQUIRE(writes[way](h->world, kept, size) == size);
    REQUIRE((way == 0   ? bw_world_roll_back(h->world, kept, size)
             : way == 1 ? bw_world_restore(h->world, kept, size)
                        : bw_world_load(h->world, kept, size, NULL)) == BW_OK);
    REQUIRE(bw_world_hash(h->world) == hash);
    free(kept);
}

const call world_calls[] = {
    {step, 42},
    {set_hooks, 1},
    {set_time_scale, 1},
    {shift_origin, 1},
    {write_instances, 10},
    {write_debug_lines, 1},
    {save_and_restore, 2},
    {forecast, 1},
    {NULL, 0},
};

// Draws patterns layer by layer, within a budget of bullets.
#include "random_patterns.h"

#include "support.h"

#include <string.h>

static void draw_keys(bw_amount *amount, bw_key keys[4], rng *random) {
    amount->keys = keys;
    amount->key_count = 1 + random_below(random, 4);
    for (uint32_t i = 0; i < amount->key_count; i++) {
        keys[i].time = i + random_between(random, 0.0, 0.9);
        keys[i].value = random_between(random, -1, 1);
        keys[i].ease = random_below(random, BW_EASE_STEP + 1);
    }
}

static bw_amount draw_amount(bw_key keys[4], rng *random) {
    bw_amount amount = {.start = random_between(random, -2, 2)};
    amount.speed = random_chance(random, 0.7) ? random_between(random, -3, 3) : 0;
    amount.accel = random_chance(random, 0.2) ? random_between(random, -1, 1) : 0;
    amount.wait = random_chance(random, 0.1) ? random_between(random, 0, 2) : 0;
    amount.loop = random_chance(random, 0.1) ? random_between(random, 0.3, 2) : 0;
    if (random_chance(random, 0.1)) {
        amount.final_speed = random_between(random, -3, 3);
        amount.ease_time = random_between(random, 0.1, 3);
    }
    if (random_chance(random, 0.1)) {
        amount.wave_amplitude = random_between(random, -2, 2);
        amount.wave_period = random_between(random, 0.2, 3);
        amount.wave_phase = random_between(random, -4, 4);
    }
    if (random_chance(random, 0.1)) {
        draw_keys(&amount, keys, random);
    }
    return amount;
}

static bw_layer draw_scale(rng *random) {
    bw_layer layer = bw_layer_scale(1.0, 0.0);
    if (random_chance(random, 0.5)) {
        layer.resize = random_chance(random, 0.5);
        return layer;
    }
    layer.stretch = random_point(random, 1.0);
    layer.stretch_speed = random_point(random, 0.3);
    layer.stretch_accel = random_point(random, 0.1);
    return layer;
}

static bw_layer draw_shape(const random_pattern *pattern, rng *random, uint32_t count) {
    const uint32_t paths = count < COUNT_OF(pattern->paths) ? count : COUNT_OF(pattern->paths);
    const float *starts = &pattern->paths[0].start.x;
    const double spread = random_between(random, 0, 6);
    const uint32_t small = 1 + random_below(random, 3);
    bw_layer layer = bw_layer_rotate((bw_axis)(small - 1), 0);
    switch (random_below(random, 15)) {
    case BW_LAYER_SCALE:
        return draw_scale(random);
    case BW_LAYER_LINEAR:
        return bw_layer_linear(pattern->paths, paths, 0);
    case BW_LAYER_MESH:
        return bw_layer_mesh(starts, small == 1 ? NULL : starts + 3, sizeof(bw_path), paths, 0);
    case BW_LAYER_RING:
        return bw_layer_ring(count, 0, 0);
    case BW_LAYER_ARC:
        return bw_layer_arc(count, spread, 0, 0);
    case BW_LAYER_SPIRAL:
        return bw_layer_spiral(count, 3 * spread, 0, 0);
    case BW_LAYER_CONE:
        return bw_layer_cone(count, spread, 0, 0);
    case BW_LAYER_SPHERE:
        return bw_layer_sphere(count, 0, 0);
    case BW_LAYER_LINE:
        layer = bw_layer_line(count, 0, 0);
        break;
    case BW_LAYER_GRID:
        return bw_layer_grid(small, 1 + count / 6, 1 + count % 2, 0, 0);
    case BW_LAYER_POLYGON:
        return bw_layer_polygon(2 + small, count, 0, 0);
    default:
        break;
    }
    if (random_chance(random, 0.4)) {
        layer.axis = random_vector(random, 2.0);
    }
    return layer;
}

static void draw_variation(random_pattern *pattern, bw_layer *layer, rng *random) {
    const bool spreads = layer->kind >= BW_LAYER_ARC && layer->kind <= BW_LAYER_CONE;
    const bool counts = spreads || layer->kind == BW_LAYER_RING || layer->kind == BW_LAYER_SPHERE ||
                        layer->kind == BW_LAYER_LINE || layer->kind == BW_LAYER_POLYGON;
    const uint32_t first = counts ? BW_FIELD_COUNT : BW_FIELD_START;
    const uint32_t last = spreads ? BW_FIELD_SPREAD : BW_FIELD_ACCEL;
    bw_variation *variation = &pattern->variations[pattern->variation_count++];
    variation->field = first + random_below(random, last - first + 1);
    variation->cycle = random_below(random, 4);
    variation->per_volley = random_between(random, -0.4, 0.4);
    variation->per_parameter = random_between(random, -1, 1);
    variation->parameter = pattern->palette.parameter;
    layer->variations = variation;
    layer->variation_count = 1;
}

static bw_layer draw_layer(random_pattern *pattern, rng *random, uint32_t most) {
    bw_layer layer = draw_shape(pattern, random, 1 + random_below(random, most));
    layer.amount = draw_amount(pattern->keys[pattern->layer_count], random);
    if (layer.kind != BW_LAYER_SCALE && random_chance(random, 0.15)) {
        layer.ramp_first = (float)random_between(random, 0, 2);
        layer.ramp_last = (float)random_between(random, 0, 2);
    }
    if (random_chance(random, 0.1)) {
        layer.active_from = random_chance(random, 0.5) ? random_between(random, 0, 1) : 0;
        layer.active_to = layer.active_from + random_between(random, 0.1, 4);
    }
    if (random_chance(random, 0.1)) {
        layer.bullets = pattern->palette.types;
        layer.bullet_count = 1 + random_below(random, COUNT_OF(pattern->palette.types));
    }
    if (pattern->variation_count < BW_MAX_VARIATIONS && random_chance(random, 0.15)) {
        draw_variation(pattern, &layer, random);
    }
    return layer;
}

// Gives a list its layers, and returns what is left of `budget` for each of its arms.
static uint32_t draw_list(random_pattern *pattern, bw_pattern_def *list, rng *random,
                          uint32_t budget) {
    list->layers = &pattern->layers[pattern->layer_count];
    list->layer_count = random_below(random, 6);
    for (uint32_t i = 0; i < list->layer_count; i++) {
        const uint32_t most = budget > 12 && random_chance(random, 0.8) ? 12 : budget;
        const bw_layer layer = draw_layer(pattern, random, most);
        pattern->layers[pattern->layer_count++] = layer;
        budget = layer.count < budget ? budget / layer.count : 1;
    }
    if (list == pattern->lists || random_chance(random, 0.6)) {
        list->bullet = pattern->palette.types[random_below(random, 4)];
    }
    return budget;
}

const bw_pattern_def *draw_pattern(random_pattern *pattern, rng *random, pattern_palette palette) {
    memset(pattern, 0, sizeof *pattern);
    pattern->palette = palette;
    for (size_t i = 0; i < COUNT_OF(pattern->paths); i++) {
        pattern->paths[i].start = random_vector(random, 2.0);
        pattern->paths[i].direction = random_vector(random, 1.5);
    }
    uint32_t budgets[COUNT_OF(pattern->lists)] = {palette.bullets};
    pattern->list_count = 1;
    for (uint32_t i = 0; i < pattern->list_count; i++) {
        bw_pattern_def *list = &pattern->lists[i];
        *list = bw_pattern_def_default();
        const uint32_t left = draw_list(pattern, list, random, budgets[i]);
        const uint32_t arms = random_chance(random, 0.25) ? 1 + random_below(random, 3) : 0;
        if (arms > 0 && pattern->list_count + arms <= COUNT_OF(pattern->lists)) {
            list->fork = &pattern->lists[pattern->list_count];
            list->fork_count = arms;
            for (uint32_t k = 0; k < arms; k++) {
                budgets[pattern->list_count++] = left;
            }
        }
    }
    return pattern->lists;
}

// Checks a pattern def and flattens its forks into branches.
#include "attacks/palette.h"

#include <stdio.h>

/// The most layers in all of a pattern.
#define MOST_LAYERS (BW_MAX_BRANCHES * BW_MAX_LAYERS)

/// The way from the root to the arm that is being read.
typedef struct route {
    uint16_t layers[BW_MAX_LAYERS]; ///< Ordinals.
    uint32_t layer_count;
    uint32_t depth;
    bw_bullet_type_id bullet;
    bw_ticks release;
} route;

/// A whole def, checked and listed.
typedef struct outline {
    const bw_layer *layers[MOST_LAYERS];
    uint32_t data[MOST_LAYERS]; ///< Where each layer's data goes in the pattern.
    route routes[BW_MAX_BRANCHES];
    uint32_t layer_count, route_count, variation_count, stage_count, color_count;
    uint64_t data_size;
    double bullets;
} outline;

/// Checks a layer, with its place at the head of any message.
static bool check_layer_at(const bw_pattern_context *context, const bw_layer *layer,
                           uint32_t index) {
    const char *const call = context->errors->call;
    char place[64];
    (void)snprintf(place, sizeof place, "%s: layers[%u]", call, index);
    context->errors->call = place;
    const bool good = bw_check_layer(context, layer);
    context->errors->call = call;
    return good;
}

static bool end_route(const bw_pattern_context *context, outline *all, const route *way) {
    bool has_types = false;
    double leaves = 1.0;
    for (uint32_t i = 0; i < way->layer_count; i++) {
        has_types |= all->layers[way->layers[i]]->bullet_count > 0;
        leaves *= bw_layer_children(all->layers[way->layers[i]]);
    }
    all->bullets += leaves;
    if (all->bullets > BW_MAX_ATTACK_BULLETS) {
        bw_refuse(context->errors, BW_ERROR_ARGUMENT,
                  "the product of the counts is %.15g, but an attack has at most %u bullets",
                  all->bullets, BW_MAX_ATTACK_BULLETS);
        return false;
    }
    if (!bw_check_count(context->errors, "the number of branches", all->route_count + 1, 1,
                        BW_MAX_BRANCHES) ||
        !(has_types || bw_registry_check_reference(context->types, context->errors, "bullet",
                                                   BW_HANDLE(way->bullet)))) {
        return false;
    }
    all->routes[all->route_count++] = *way;
    all->stage_count += way->layer_count;
    return true;
}

static bool add_layer(const bw_pattern_context *context, outline *all, route *way,
                      const bw_layer *layer) {
    if (!bw_check_count(context->errors, "the number of layers", all->layer_count + 1, 1,
                        MOST_LAYERS)) {
        return false;
    }
    way->layers[way->layer_count++] = (uint16_t)all->layer_count;
    all->layers[all->layer_count++] = layer;
    all->variation_count += layer->variation_count;
    all->color_count += layer->color_count;
    all->data_size += bw_layer_data_size(layer);
    return bw_check_count(context->errors, "the number of variations", all->variation_count, 0,
                          BW_MAX_VARIATIONS);
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than BW_MAX_FORK_DEPTH.
static bool read_arm(const bw_pattern_context *context, outline *all, route way,
                     const bw_pattern_def *def) {
    bw_errors *const errors = context->errors;
    bool good = bw_check_count(errors, "the depth of forks", way.depth++, 0, BW_MAX_FORK_DEPTH) &&
                bw_check_count(errors, "layer_count", def->layer_count, 0,
                               BW_MAX_LAYERS - way.layer_count) &&
                bw_check_array(errors, "layers", def->layers, def->layer_count) &&
                bw_check_count(errors, "fork_count", def->fork_count, 0, BW_MAX_BRANCHES) &&
                bw_check_array(errors, "fork", def->fork, def->fork_count) &&
                bw_check_duration(errors, "release", def->release) &&
                bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved);
    for (uint32_t i = 0; good && i < def->layer_count; i++) {
        good = check_layer_at(context, &def->layers[i], i) &&
               add_layer(context, all, &way, &def->layers[i]);
    }
    way.bullet = def->bullet.generation != 0 ? def->bullet : way.bullet;
    way.release = bw_earlier(way.release, bw_ticks_from(def->release));
    for (uint32_t i = 0; good && i < def->fork_count; i++) {
        good = read_arm(context, all, way, &def->fork[i]);
    }
    return good && (def->fork_count > 0 || end_route(context, all, &way));
}

static void write_branch(bw_branch *branch, bw_stage *stages, const outline *all,
                         const route *way) {
    branch->active = (bw_span){0, BW_NEVER};
    branch->stage_count = way->layer_count;
    branch->bullet = way->bullet;
    for (uint32_t i = 0; i < way->layer_count; i++) {
        const uint32_t ordinal = way->layers[i];
        const bw_layer *const layer = all->layers[ordinal];
        bw_stage_init(&stages[i], layer, ordinal, all->data[ordinal]);
        const bw_curve *const curve = &stages[i].curve;
        branch->has_breaks |= curve->wait > 0 || curve->loop > 0 || curve->key_count > 0;
        branch->resizes |= stages[i].resize != 0;
        branch->bends |= !curve->is_parabola || curve->accel != 0.0 || layer->variation_count > 0 ||
                         stages[i].op == BW_OP_SCALE ||
                         (stages[i].leverage.spin != 0.0f && curve->speed != 0.0);
        branch->active.start = bw_later(branch->active.start, bw_ticks_from(layer->active_from));
        branch->active.end = bw_earlier(branch->active.end, bw_ticks_from(layer->active_to));
    }
    // A free bullet is always active, so only an active one is released.
    const bw_ticks release = bw_later(way->release, branch->active.start);
    branch->release = release < branch->active.end ? release : BW_NEVER;
    bw_branch_derive(branch, stages);
}

static uint32_t stages_offset(const outline *all) {
    return (uint32_t)(sizeof(bw_pattern) + all->route_count * sizeof(bw_branch) +
                      all->variation_count * sizeof(bw_stage_variation));
}

static uint32_t data_offset(const outline *all) {
    return stages_offset(all) + all->stage_count * (uint32_t)sizeof(bw_stage);
}

static void write_pattern(bw_pattern *pattern, outline *all) {
    unsigned char *const bytes = (unsigned char *)pattern;
    pattern->branch_count = all->route_count;
    bw_stage_variation *const variations = (void *)&pattern->branches[all->route_count];
    uint32_t offset = data_offset(all);
    for (uint32_t ordinal = 0; ordinal < all->layer_count; ordinal++) {
        const bw_layer *const layer = all->layers[ordinal];
        all->data[ordinal] = offset;
        bw_layer_copy_data(layer, bytes + offset);
        offset += (uint32_t)bw_layer_data_size(layer);
        for (uint32_t i = 0; i < layer->variation_count; i++) {
            variations[pattern->variation_count].variation = layer->variations[i];
            variations[pattern->variation_count++].ordinal = ordinal;
        }
    }
    offset = stages_offset(all);
    for (uint32_t i = 0; i < all->route_count; i++) {
        pattern->branches[i].stages = offset;
        write_branch(&pattern->branches[i], (void *)(bytes + offset), all, &all->routes[i]);
        offset += all->routes[i].layer_count * (uint32_t)sizeof(bw_stage);
    }
}

static void write_palettes(bw_pattern *pattern, const outline *all) {
    unsigned char *const bytes = (unsigned char *)pattern;
    bw_palette *const palettes = (void *)(bytes + pattern->palettes);
    uint32_t offset = pattern->palettes + all->route_count * (uint32_t)sizeof(bw_palette);
    for (uint32_t ordinal = 0; ordinal < all->layer_count; ordinal++) {
        const bw_layer *const layer = all->layers[ordinal];
        if (layer->color_count == 0) {
            continue;
        }
        memcpy(bytes + offset, layer->colors, layer->color_count * sizeof(uint32_t));
        // Ordinals rise along a route, so its innermost layer comes last.
        for (uint32_t i = 0; i < all->route_count; i++) {
            for (uint32_t stage = 0; stage < all->routes[i].layer_count; stage++) {
                if (all->routes[i].layers[stage] == ordinal) {
                    palettes[i] = (bw_palette){offset, (uint16_t)layer->color_count, (uint8_t)stage,
                                               layer->gradient != 0};
                }
            }
        }
        offset += layer->color_count * (uint32_t)sizeof(uint32_t);
    }
}

uint32_t bw_pattern_compile(bw_registry *patterns, const bw_pattern_context *context,
                            const bw_pattern_def *def, bool staged) {
    outline all = {.bullets = 0.0};
    if (!bw_check_pointer(context->errors, "def", def) ||
        !bw_check_name(context->errors, "name", def->name) ||
        !read_arm(context, &all, (route){.release = BW_NEVER}, def)) {
        return BW_NONE;
    }
    const uint64_t palettes = data_offset(&all) + all.data_size;
    const uint64_t size =
        palettes + all.route_count * sizeof(bw_palette) + all.color_count * sizeof(uint32_t);
    const uint32_t version =
        bw_registry_create(patterns, context->errors, def->name, def, size, staged);
    if (version != BW_NONE) {
        bw_pattern *const pattern = bw_registry_data(patterns, version);
        write_pattern(pattern, &all);
        pattern->palettes = (uint32_t)palettes;
        write_palettes(pattern, &all);
    }
    return version;
}

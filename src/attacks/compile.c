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
    uint32_t releases[BW_MAX_FORK_DEPTH + 1]; ///< The offsets of formulas.
    uint32_t release_count;
} route;

/// A whole def, checked and listed. It is read twice: to measure the pattern, and to write its
/// formulas and data.
typedef struct outline {
    bw_formula_writer writer;
    const bw_layer *layers[MOST_LAYERS];
    bw_layer_plan plans[MOST_LAYERS];
    route routes[BW_MAX_BRANCHES];
    uint32_t layer_count, route_count, stage_count, color_count;
    double bullets;
    bool varies; ///< A formula of an arm does.
} outline;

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

/// Checks a layer, with its place at the head of any message, and adds it.
static bool add_layer(const bw_pattern_context *context, outline *all, route *way,
                      const bw_layer *layer, uint32_t index) {
    if (!bw_check_count(context->errors, "the number of layers", all->layer_count + 1, 1,
                        MOST_LAYERS)) {
        return false;
    }
    const char *const call = context->errors->call;
    char place[64];
    (void)snprintf(place, sizeof place, "%s: layers[%u]", call, index);
    context->errors->call = place;
    const bool good = bw_check_layer(context, layer) &&
                      bw_layer_write(&all->writer, layer, &all->plans[all->layer_count]);
    context->errors->call = call;
    way->layers[way->layer_count++] = (uint16_t)all->layer_count;
    all->layers[all->layer_count++] = layer;
    all->color_count += layer->color_count;
    return good && bw_check_count(context->errors, "the number of variations",
                                  all->writer.variations, 0, BW_MAX_VARIATIONS);
}

static bool add_release(outline *all, route *way, const bw_pattern_def *def) {
    const bw_formula_source source = {.text = def->formulas, .def = def, .holder = BW_IN_PATTERN};
    bw_formula_list list;
    if (!bw_formulas_write(&all->writer, &source, &list)) {
        return false;
    }
    if (list.end == list.start) {
        way->release = bw_earlier(way->release, bw_ticks_from(def->release));
    } else {
        way->releases[way->release_count++] = list.start;
        all->varies |= (bw_formulas_written(&all->writer, BW_IN_PATTERN, 0, sizeof *def) &
                        BW_DRAWN_NAMES) != 0;
    }
    return true;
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
                bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
                add_release(all, &way, def);
    for (uint32_t i = 0; good && i < def->layer_count; i++) {
        good = add_layer(context, all, &way, &def->layers[i], i);
    }
    way.bullet = def->bullet.generation != 0 ? def->bullet : way.bullet;
    for (uint32_t i = 0; good && i < def->fork_count; i++) {
        good = read_arm(context, all, way, &def->fork[i]);
    }
    return good && (def->fork_count > 0 || end_route(context, all, &way));
}

static void write_branch(bw_pattern *pattern, bw_branch *branch, const outline *all,
                         const route *way) {
    bw_stage *const stages = (void *)((unsigned char *)pattern + branch->stages);
    branch->stage_count = way->layer_count;
    branch->bullet = way->bullet;
    branch->plain_release = way->release;
    memcpy(branch->releases, way->releases, way->release_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < way->layer_count; i++) {
        const uint32_t ordinal = way->layers[i];
        bw_stage_init(&stages[i], all->layers[ordinal], ordinal, &all->plans[ordinal], pattern);
        bw_stage_adopt(&stages[i], pattern);
        if (all->plans[ordinal].is_tabulated) {
            bw_stage_tabulate(&stages[i], pattern);
        }
        pattern->varies |= stages[i].varies;
    }
    bw_branch_derive(branch, stages, (bw_live){pattern, &(bw_arguments){.volley = 0}});
}

static uint32_t stages_offset(const outline *all) {
    return (uint32_t)(sizeof(bw_pattern) + all->route_count * sizeof(bw_branch));
}

static uint32_t data_offset(const outline *all) {
    return stages_offset(all) + all->stage_count * (uint32_t)sizeof(bw_stage);
}

static void write_pattern(bw_pattern *pattern, const outline *all) {
    pattern->parameter_count = all->writer.named_count;
    memcpy(pattern->parameters, all->writer.named, all->writer.named_count);
    pattern->branch_count = all->route_count;
    pattern->varies = all->varies;
    uint32_t offset = stages_offset(all);
    for (uint32_t i = 0; i < all->route_count; i++) {
        pattern->branches[i].stages = offset;
        write_branch(pattern, &pattern->branches[i], all, &all->routes[i]);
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

static bool read_def(const bw_pattern_context *context, outline *all, bw_formula_writer writer,
                     const bw_pattern_def *def) {
    *all = (outline){.writer = writer};
    all->writer.errors = context->errors;
    all->writer.parameters = context->parameters;
    all->writer.renumbers = true;
    return read_arm(context, all, (route){.release = BW_NEVER}, def) &&
           bw_check_count(context->errors, "the number of parameters that it names",
                          all->writer.named_count, 0, BW_MAX_PATTERN_PARAMETERS);
}

uint32_t bw_pattern_compile(bw_registry *patterns, const bw_pattern_context *context,
                            const bw_pattern_def *def, bool staged) {
    outline all;
    if (!bw_check_pointer(context->errors, "def", def) ||
        !bw_check_name(context->errors, "name", def->name) ||
        !read_def(context, &all, (bw_formula_writer){.at = 0}, def)) {
        return BW_NONE;
    }
    const uint64_t palettes = data_offset(&all) + all.writer.at;
    const uint64_t size =
        palettes + all.route_count * sizeof(bw_palette) + all.color_count * sizeof(uint32_t);
    const uint32_t version =
        bw_registry_create(patterns, context->errors, def->name, def, size, staged);
    if (version != BW_NONE) {
        bw_pattern *const pattern = bw_registry_data(patterns, version);
        const bw_formula_writer writer = {.bytes = (unsigned char *)pattern,
                                          .at = data_offset(&all)};
        (void)read_def(context, &all, writer, def);
        write_pattern(pattern, &all);
        pattern->palettes = (uint32_t)palettes;
        write_palettes(pattern, &all);
    }
    return version;
}

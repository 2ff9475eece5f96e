// Reading one layer of a pattern.
#include "base/layer_kinds.h"
#include "file/read/keys.h"
#include "file/read/no_effect.h"

#include <string.h>

#define MEMBER(member) BW_MEMBER(bw_layer, member)
#define START(key)                                                                                 \
    { key, MEMBER(amount.start), BW_NUMBER(bw_any_number), BW_VARIES(BW_FIELD_START) }
#define COUNT                                                                                      \
    { "count", MEMBER(count), BW_NUMBER(bw_count), BW_VARIES(BW_FIELD_COUNT), BW_REQUIRED }
#define SPREAD "spread", MEMBER(spread), BW_NUMBER(bw_angle), BW_VARIES(BW_FIELD_SPREAD)

enum { MAX_LAYER_TYPES = 64 };

static const char *const eases[] = {"linear", "in", "out", "in_out", "step", NULL};

const bw_keys bw_keyframe_keys = {
    "keyframe",
    (const bw_rule[]){
        {"time", BW_MEMBER(bw_key, time), BW_NUMBER(bw_not_negative), BW_REQUIRED},
        {"value", BW_MEMBER(bw_key, value), BW_NUMBER(bw_any_number), BW_REQUIRED},
        {"ease", BW_MEMBER(bw_key, ease), BW_CHOICE(eases)},
        {0},
    },
    NULL};

const bw_keys bw_path_keys = {"path",
                              (const bw_rule[]){
                                  {"start", BW_MEMBER(bw_path, start), BW_VECTOR},
                                  {"direction", BW_MEMBER(bw_path, direction), BW_VECTOR},
                                  {0},
                              },
                              NULL};

static const bw_keys ease_keys = {
    "ease",
    (const bw_rule[]){
        {"speed", BW_MEMBER(bw_amount, final_speed), BW_NUMBER(bw_any_number), BW_REQUIRED},
        {"time", BW_MEMBER(bw_amount, ease_time), BW_NUMBER(bw_positive), BW_REQUIRED},
        {0},
    },
    NULL};

static const bw_keys wave_keys = {
    "wave",
    (const bw_rule[]){
        {"amplitude", BW_MEMBER(bw_amount, wave_amplitude), BW_NUMBER(bw_any_number), BW_REQUIRED},
        {"period", BW_MEMBER(bw_amount, wave_period), BW_NUMBER(bw_positive), BW_REQUIRED},
        {"phase", BW_MEMBER(bw_amount, wave_phase), BW_NUMBER(bw_angle)},
        {0},
    },
    NULL};

static const bw_keys every_layer_keys = {
    "any layer",
    (const bw_rule[]){
        {"active", BW_OTHER},
        {"wait", MEMBER(amount.wait), BW_NUMBER(bw_not_negative)},
        {"loop", MEMBER(amount.loop), BW_NUMBER(bw_positive)},
        {"ease", MEMBER(amount), BW_MAP(ease_keys)},
        {"wave", MEMBER(amount), BW_MAP(wave_keys)},
        {"keys", BW_OTHER},
        {"bullets", BW_OTHER},
        {"colors", BW_OTHER},
        {"gradient", BW_OTHER},
        {0},
    },
    NULL};

/// The keys of every layer but `scale`, which has its own because its rates may be vectors.
static const bw_keys rate_keys = {
    "rates",
    (const bw_rule[]){
        {"speed", MEMBER(amount.speed), BW_NUMBER(bw_any_number), BW_VARIES(BW_FIELD_SPEED)},
        {"accel", MEMBER(amount.accel), BW_NUMBER(bw_any_number), BW_VARIES(BW_FIELD_ACCEL)},
        {"ramp", BW_OTHER},
        {"scatter", MEMBER(scatter), BW_NUMBER(bw_not_negative)},
        {0},
    },
    &every_layer_keys};

static const bw_rule rotate_rules[] = {START("angle"), {"axis", MEMBER(axis), BW_AXIS}, {0}};
static const bw_rule scale_rules[] = {{"factor", BW_OTHER},
                                      {"speed", BW_OTHER},
                                      {"accel", BW_OTHER},
                                      {"resize", MEMBER(resize), BW_BOOL},
                                      {0}};
static const bw_rule linear_rules[] = {{"paths", BW_OTHER, BW_REQUIRED}, START("distance"), {0}};
static const bw_rule mesh_rules[] = {{"file", BW_OTHER, BW_REQUIRED},
                                     {"scale", BW_OTHER},
                                     {"up", BW_OTHER},
                                     {"weld", BW_OTHER},
                                     START("distance"),
                                     {0}};
static const bw_rule ring_rules[] = {COUNT, START("radius"), {0}};
static const bw_rule arc_rules[] = {COUNT, {SPREAD, BW_REQUIRED}, START("radius"), {0}};
static const bw_rule spiral_rules[] = {COUNT, {SPREAD, BW_REQUIRED}, START("radius"), {0}};
static const bw_rule cone_rules[] = {COUNT, {SPREAD, BW_REQUIRED}, START("radius"), {0}};
static const bw_rule sphere_rules[] = {COUNT, START("radius"), {0}};
static const bw_rule line_rules[] = {COUNT, START("length"), {"axis", MEMBER(axis), BW_AXIS}, {0}};
static const bw_rule grid_rules[] = {{"cells", BW_OTHER, BW_REQUIRED}, START("spacing"), {0}};
static const bw_rule polygon_rules[] = {
    {"sides", MEMBER(sides), BW_NUMBER(bw_count), BW_REQUIRED}, COUNT, START("radius"), {0}};
static const bw_rule jitter_rules[] = {
    {"offset", MEMBER(offset), BW_VECTOR}, {SPREAD}, START("strength"), {0}};
static const bw_rule curve_rules[] = {COUNT,
                                      {"x", MEMBER(offset.x), BW_NUMBER(bw_any_number)},
                                      {"y", MEMBER(offset.y), BW_NUMBER(bw_any_number)},
                                      {"z", MEMBER(offset.z), BW_NUMBER(bw_any_number)},
                                      START("factor"),
                                      {0}};

#define KEYS(constant, name)                                                                       \
    [constant] = {#name, name##_rules,                                                             \
                  (constant) == BW_LAYER_SCALE ? &every_layer_keys : &rate_keys},
const bw_keys bw_layer_keys[] = {BW_LAYER_KINDS(KEYS){0}};

static bw_layer default_layer(bw_layer_kind kind) {
    bw_layer layer = bw_layer_ring(1, 0.0, 0.0);
    if (kind == BW_LAYER_ROTATE) {
        layer = bw_layer_rotate(BW_AXIS_Z, 0.0);
    } else if (kind == BW_LAYER_SCALE) {
        layer = bw_layer_scale(1.0, 0.0);
    } else if (kind == BW_LAYER_LINE) {
        layer = bw_layer_line(1, 0.0, 0.0);
    } else if (kind == BW_LAYER_JITTER) {
        layer = bw_layer_jitter((bw_vec3){0}, 0.0);
    } else if (kind == BW_LAYER_CURVE) {
        layer = bw_layer_curve(1, NULL, 1.0, 0.0);
    }
    layer.kind = kind;
    return layer;
}

/// The keys of the layer that `name` names, or null.
static const bw_keys *read_kind(bw_file_reader *reader, const bw_yaml *name) {
    const bw_keys *keys = bw_layer_keys;
    while (keys->name && strcmp(keys->name, name->text) != 0) {
        keys++;
    }
    if (keys->name) {
        return keys;
    }
    bw_suggestion suggestion = {.wrong = name->text};
    for (keys = bw_layer_keys; keys->name; keys++) {
        bw_suggestion_offer(&suggestion, keys->name);
    }
    bw_mistake_unknown(reader->mistakes, name->place, "layer", &suggestion);
    return NULL;
}

static bool is_list_of(const bw_yaml *node, uint32_t least, uint32_t most) {
    return node->kind == BW_YAML_LIST && node->count >= least && node->count <= most;
}

static void read_active(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    if (!node || (!is_list_of(node, 1, 2) &&
                  !bw_read_wrong(reader, node, "active", "[from, to] or [from]"))) {
        return;
    }
    BW_READ_MEMBER(reader, &node->items[0], "active", &bw_not_negative, layer->active_from);
    if (node->count == 2) {
        BW_READ_MEMBER(reader, &node->items[1], "active", &bw_duration, layer->active_to);
    }
    if (layer->active_from <= layer->active_to) {
        return;
    }
    if (bw_read_excuse(reader, &layer->active_to, "no earlier than its start")) {
        layer->active_to = layer->active_from;
    } else if (bw_read_excuse(reader, &layer->active_from, "no later than its end")) {
        layer->active_from = layer->active_to;
    } else {
        bw_mistake(reader->mistakes, node->place, "'active' must not end before it begins");
    }
}

static void read_ramp(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    if (node && (is_list_of(node, 2, 2) || bw_read_wrong(reader, node, "ramp", "[first, last]"))) {
        BW_READ_MEMBER(reader, &node->items[0], "ramp", &bw_any_number, layer->ramp_first);
        BW_READ_MEMBER(reader, &node->items[1], "ramp", &bw_any_number, layer->ramp_last);
    }
}

static void read_keyframes(bw_file_reader *reader, const bw_yaml *node, double unit,
                           bw_amount *amount) {
    amount->key_count = bw_read_length(reader, node, "keys", BW_YAML_LIST, BW_MAX_KEYS);
    bw_key *keys = bw_read_take(reader, node, amount->key_count, sizeof *keys);
    for (uint32_t i = 0; keys && i < amount->key_count; i++) {
        bw_read_map(reader, &node->items[i], "keys", &bw_keyframe_keys, &keys[i]);
        keys[i].value *= unit;
        if (i > 0 && keys[i].time <= keys[i - 1].time) {
            bw_mistake(reader->mistakes, node->items[i].place,
                       "a key's 'time' must be later than that of the key before");
        }
    }
    amount->keys = keys;
}

static void read_bullets(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    layer->bullet_count = bw_read_length(reader, node, "bullets", BW_YAML_LIST, MAX_LAYER_TYPES);
    bw_bullet_type_id *types = bw_read_take(reader, node, layer->bullet_count, sizeof *types);
    for (uint32_t i = 0; types && i < layer->bullet_count; i++) {
        bw_read_reference(reader, &node->items[i], "bullets", BW_SECTION_BULLETS, &types[i]);
    }
    layer->bullets = types;
}

static void read_colors(bw_file_reader *reader, const bw_yaml *map, bw_layer *layer) {
    static const char *const keys[] = {"colors", "gradient", NULL};
    const uint32_t which = bw_read_one_of(reader, map, keys, false);
    if (which == BW_NOT_FOUND) {
        return;
    }
    const bw_yaml *node = bw_yaml_get(map, keys[which]);
    layer->gradient = which == 1;
    layer->color_count = bw_read_length(reader, node, keys[which], BW_YAML_LIST, BW_MAX_COLORS);
    if (layer->color_count == 0) {
        bw_read_wrong(reader, node, keys[which], "a list of colours in quotes");
    }
    uint32_t *colors = bw_read_take(reader, node, layer->color_count, sizeof *colors);
    for (uint32_t i = 0; colors && i < layer->color_count; i++) {
        colors[i] = bw_read_color(reader, &node->items[i], keys[which]);
    }
    layer->colors = colors;
}

/// A number goes to the layer's amount, and a vector to its stretch.
static void read_scale_term(bw_file_reader *reader, const bw_yaml *map, const char *key,
                            bw_field field, double *number, bw_vec3 *vector) {
    const bw_yaml *node = bw_yaml_get(map, key);
    const bw_yaml *resize = bw_yaml_get(map, "resize");
    if (bw_yaml_is(node, BW_YAML_LIST)) {
        bw_read_vector_member(reader, node, key, field == BW_FIELD_START ? 1.0F : 0.0F, vector);
        *number = 0.0;
        if (resize && bw_read_bool(reader, resize, "resize")) {
            bw_mistake(reader->mistakes, node->place,
                       "with 'resize', '%s' must be a number, not a vector", key);
        }
    } else if (node) {
        node = bw_read_variations(reader, node, key, &bw_any_number, field);
        BW_READ_MEMBER(reader, node, key, &bw_any_number, *number);
    }
}

static void read_scale(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    bw_amount *amount = &layer->amount;
    read_scale_term(reader, node, "factor", BW_FIELD_START, &amount->start, &layer->stretch);
    read_scale_term(reader, node, "speed", BW_FIELD_SPEED, &amount->speed, &layer->stretch_speed);
    read_scale_term(reader, node, "accel", BW_FIELD_ACCEL, &amount->accel, &layer->stretch_accel);
}

static void read_paths(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    const uint32_t count = bw_read_length(reader, node, "paths", BW_YAML_LIST, UINT32_MAX);
    if (count == 0) {
        bw_read_wrong(reader, node, "paths", "a list of at least one path");
    }
    bw_path *paths = bw_read_take(reader, node, count, sizeof *paths);
    if (!paths) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        bw_read_map(reader, &node->items[i], "paths", &bw_path_keys, &paths[i]);
    }
    layer->count = count;
    layer->stride = sizeof *paths;
    layer->starts = &paths->start.x;
    layer->directions = &paths->direction.x;
}

static void read_cells(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    if (!is_list_of(node, 2, 3)) {
        bw_read_wrong(reader, node, "cells", "a list of 2 or 3 counts");
        return;
    }
    double total = 1.0;
    for (uint32_t i = 0; i < 3; i++) {
        layer->cells[i] = 1;
        if (i < node->count) {
            BW_READ_MEMBER(reader, &node->items[i], "cells", &bw_count, layer->cells[i]);
        }
        total *= layer->cells[i];
    }
    layer->count = (uint32_t)bw_min(total, UINT32_MAX);
}

static void read_own_keys(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    if (layer->kind == BW_LAYER_SCALE) {
        read_scale(reader, node, layer);
    } else if (layer->kind == BW_LAYER_LINEAR) {
        read_paths(reader, bw_yaml_get(node, "paths"), layer);
    } else if (layer->kind == BW_LAYER_MESH) {
        bw_read_mesh_paths(reader, node, layer);
    } else if (layer->kind == BW_LAYER_GRID) {
        read_cells(reader, bw_yaml_get(node, "cells"), layer);
    } else if (layer->kind == BW_LAYER_POLYGON) {
        bw_read_at_least(reader, &layer->sides, 3.0);
        if (layer->sides < 3) {
            bw_read_wrong(reader, bw_yaml_get(node, "sides"), "sides", "at least 3");
        }
    }
}

static void convert_units(bw_file_reader *reader, double unit, bw_amount *amount,
                          bw_variation *variations, uint32_t variation_count) {
    bw_read_rescale(reader, &amount->start, unit);
    bw_read_rescale(reader, &amount->speed, unit);
    bw_read_rescale(reader, &amount->accel, unit);
    bw_read_rescale(reader, &amount->final_speed, unit);
    bw_read_rescale(reader, &amount->wave_amplitude, unit);
    for (uint32_t i = 0; i < variation_count; i++) {
        variations[i].per_volley *= unit;
        variations[i].random *= unit;
        variations[i].per_parameter *= unit;
    }
}

static void read_settings(bw_file_reader *reader, const bw_yaml *node, const bw_keys *keys,
                          bw_layer *layer) {
    *layer = default_layer((bw_layer_kind)(keys - bw_layer_keys));
    const bw_yaml *keyframes = bw_yaml_get(node, "keys");
    if (bw_yaml_is(keyframes, BW_YAML_LIST) && keyframes->count > 0) {
        layer->amount.start = 0.0; // Keyframes add to the start, so they replace a default of 1.
    }
    if (!bw_read_map(reader, node, keys->name, keys, layer)) {
        return;
    }
    const double unit = layer->kind == BW_LAYER_ROTATE ? BW_DEGREE : 1.0;
    read_own_keys(reader, node, layer);
    read_active(reader, bw_yaml_get(node, "active"), layer);
    read_ramp(reader, bw_yaml_get(node, "ramp"), layer);
    read_keyframes(reader, keyframes, unit, &layer->amount);
    read_bullets(reader, bw_yaml_get(node, "bullets"), layer);
    read_colors(reader, node, layer);
    bw_variation *variations = bw_take_variations(reader, node, &layer->variation_count);
    convert_units(reader, unit, &layer->amount, variations, layer->variation_count);
    layer->variations = variations;
    const bw_holders holder = {layer, sizeof *layer, 1, BW_IN_LAYER,
                               layer->kind == BW_LAYER_CURVE ? ~0u : ~BW_USES(SHARE)};
    layer->formulas = bw_take_formulas(reader, &holder, 1);
    bw_check_layer_keys(reader, node, layer);
}

void bw_read_layer(bw_file_reader *reader, const bw_yaml *item, bw_layer *layer) {
    if (item->kind != BW_YAML_MAP || item->count == 0) {
        bw_read_wrong(reader, item, "layers", "a list of layers such as 'ring: {count: 6}'");
        return;
    }
    const bw_keys *keys = read_kind(reader, bw_yaml_key(item, 0));
    if (keys && item->count > 1) {
        bw_mistake(reader->mistakes, bw_yaml_key(item, 1)->place,
                   "'%.127s' must be inside '%s', or else a layer of its own after a dash",
                   bw_yaml_key(item, 1)->text, keys->name);
    } else if (keys) {
        read_settings(reader, bw_yaml_value(item, 0), keys, layer);
    }
}

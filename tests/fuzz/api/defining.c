// Calls that make, replace and remove definitions.
#include "host.h"

#define OF_TYPE(member, kind, extent)                                                              \
    { offsetof(bw_bullet_def, member), kind, extent }
#define OF_CHILD(member, kind, extent)                                                             \
    { offsetof(bw_child, member), kind, extent }
#define OF_LAYER(member, kind, extent)                                                             \
    { offsetof(bw_layer, member), kind, extent }
#define OF_VARIATION(member, kind, extent)                                                         \
    { offsetof(bw_variation, member), kind, extent }

static const field type_fields[] = {
    OF_TYPE(lifetime, DOUBLE, 1),
    OF_TYPE(lifetime, DOUBLE, 4),
    OF_TYPE(radius, FLOAT, 1),
    OF_TYPE(hitbox_length, FLOAT, 4),
    OF_TYPE(damage, FLOAT, -4),
    OF_TYPE(hurts, WORD, 4),
    OF_TYPE(stopped_by, WORD, 4),
    OF_TYPE(sticks, WORD, 2),
    OF_TYPE(culling, WORD, 3),
    OF_TYPE(acceleration, VEC3, 16),
    OF_TYPE(drag, FLOAT, 4),
    OF_TYPE(size, VEC3, 1),
    OF_TYPE(facing, WORD, 3),
    OF_TYPE(stretch, FLOAT, 1),
    OF_TYPE(pierce.count, WORD, 8),
    OF_TYPE(pierce.keep, FLOAT, 2),
    OF_TYPE(pierce.delay, DOUBLE, 1),
    OF_TYPE(pierce.by_part, WORD, 2),
    OF_TYPE(bounce.count, WORD, 8),
    OF_TYPE(bounce.keep, FLOAT, 2),
    OF_TYPE(bounce.scatter, FLOAT, 3),
    OF_TYPE(bounce.friction, FLOAT, 1),
    OF_TYPE(bounce.parried_by, WORD, 4),
    OF_TYPE(bounce.hurts_shooter, WORD, 2),
    OF_TYPE(steering.thrust, FLOAT, -8),
    OF_TYPE(steering.min_speed, FLOAT, 2),
    OF_TYPE(steering.max_speed, FLOAT, 16),
    OF_TYPE(steering.turn, FLOAT, -4),
    OF_TYPE(steering.homing, FLOAT, 8),
    OF_TYPE(steering.homing_groups, WORD, 4),
    OF_TYPE(steering.homing_range, FLOAT, 8),
    OF_TYPE(steering.lead, FLOAT, 1),
    OF_TYPE(steering.homes_on_shooter, WORD, 2),
    OF_TYPE(explosion.hurts_shooter, WORD, 2),
    OF_TYPE(explosion.radius, FLOAT, 4),
    OF_TYPE(explosion.damage, FLOAT, -4),
    OF_TYPE(explosion.edge, FLOAT, 1),
};

static const field child_fields[] = {
    OF_CHILD(heading, WORD, 4), OF_CHILD(delay, DOUBLE, 1), OF_CHILD(every, DOUBLE, 1),
    OF_CHILD(count, WORD, 8),   OF_CHILD(groups, WORD, 4),  OF_CHILD(inherit, FLOAT, -1),
};

static const field layer_fields[] = {
    OF_LAYER(kind, WORD, 13),
    OF_LAYER(amount.accel, DOUBLE, -4),
    OF_LAYER(amount.wait, DOUBLE, 1),
    OF_LAYER(amount.loop, DOUBLE, 1),
    OF_LAYER(amount.final_speed, DOUBLE, -4),
    OF_LAYER(amount.ease_time, DOUBLE, 1),
    OF_LAYER(amount.wave_amplitude, DOUBLE, -1),
    OF_LAYER(amount.wave_period, DOUBLE, 1),
    OF_LAYER(amount.wave_phase, DOUBLE, -4),
    OF_LAYER(spread, DOUBLE, -4),
    OF_LAYER(active_from, DOUBLE, 1),
    OF_LAYER(active_to, DOUBLE, 2),
    OF_LAYER(axis, VEC3, 1),
    OF_LAYER(offset, VEC3, 1),
    OF_LAYER(sides, WORD, 8),
    OF_LAYER(stretch, VEC3, 1),
    OF_LAYER(stretch_speed, VEC3, 1),
    OF_LAYER(resize, WORD, 2),
    OF_LAYER(ramp_first, FLOAT, -2),
    OF_LAYER(ramp_last, FLOAT, -2),
    OF_LAYER(scatter, FLOAT, 1),
};

static const field variation_fields[] = {
    OF_VARIATION(field, WORD, 8),
    OF_VARIATION(cycle, WORD, 4),
    OF_VARIATION(per_volley, DOUBLE, -2),
    OF_VARIATION(random, DOUBLE, 2),
    OF_VARIATION(per_parameter, DOUBLE, -2),
};

/// Starts from a kind of bullet that takes several fields at once to make.
static bw_bullet_def take_archetype(host *h) {
    bw_bullet_def def = bw_bullet_def_default();
    const uint32_t kind = take_below(&h->in, 6);
    if (kind == 1 || kind == 2) {
        def.stopped_by = BW_GROUP_ALL;
        def.bounce.count = BW_UNLIMITED;
        def.acceleration.x = kind == 1 ? 0.0f : -8.0f;
        def.bounce.keep = kind == 1 ? 1.0f : 0.25f;
    } else if (kind == 3) {
        def.stopped_by = 1;
        def.sticks = true;
    } else if (kind == 4) {
        def.pierce.count = BW_UNLIMITED;
    } else if (kind == 5) {
        def.steering.homing = 4.0f;
        def.steering.homing_groups = BW_GROUP_ALL;
    }
    return def;
}

static void create_type(host *h) {
    bw_bullet_def def = take_archetype(h);
    take_fields(&h->in, &def, type_fields, COUNT_OF(type_fields), 6);
    bw_child children[2];
    def.name = take_name(&h->in);
    def.trail = take_below(&h->in, 4);
    static const field look_fields[] = {{offsetof(bw_look, draw_order), FLOAT, -2},
                                        {offsetof(bw_look, fade_in), FLOAT, 1},
                                        {offsetof(bw_look, fade_out), FLOAT, 1},
                                        {offsetof(bw_look, spin), FLOAT, -8}};
    bw_look look = bw_look_default();
    take_fields(&h->in, &look, look_fields, COUNT_OF(look_fields), 3);
    def.look = &look;
    const bw_bullet_traits traits = take_traits(h);
    def.traits = take_chance(&h->in, 2) && h->is_small ? &traits : NULL;
    bw_change changes[3];
    def.changes = changes;
    def.change_count = take_chance(&h->in, 2) ? 1 + take_below(&h->in, COUNT_OF(changes)) : 0;
    for (uint32_t i = 0; i < def.change_count; i++) {
        changes[i] = take_change(h);
    }
    def.children = children;
    def.child_count = h->patterns.count > 0 ? take_below(&h->in, 3) : 0;
    for (uint32_t i = 0; i < def.child_count; i++) {
        const bw_pattern_id pattern = take_pattern(h);
        children[i] =
            bw_child_default(pattern, (bw_trigger)take_below(&h->in, BW_TRIGGER_EDGE + 1));
        children[i].every = 0.25;
        take_fields(&h->in, &children[i], child_fields, COUNT_OF(child_fields), 3);
    }
    static const char *const formulas[] = {"radius = a; damage = b; lifetime = a + b",
                                           "drag = a; acceleration.y = b; steering.max_speed = a",
                                           "children[0].count = a; children[0].delay = b",
                                           "bounce.count = a; explosion.radius = b"};
    def.formulas = take_formulas(&h->in, formulas, COUNT_OF(formulas));
    const bw_bullet_type_id id = bw_bullet_type_create(h->world, &def);
    keep_id(&h->types, &id);
}

/// A def that is read back points into the version that it replaces.
static void recreate_type(host *h) {
    bw_bullet_def def;
    if (bw_bullet_type_get(h->world, take_type(h), &def) == BW_OK) {
        const bw_bullet_type_id id = bw_bullet_type_create(h->world, &def);
        keep_id(&h->types, &id);
    }
}

bw_variation take_variation(host *h) {
    bw_variation variation = {.field = BW_FIELD_SPEED, .random = 1.0};
    take_fields(&h->in, &variation, variation_fields, COUNT_OF(variation_fields), 4);
    take_id_or_not(h, &h->parameters, &variation.parameter);
    return variation;
}

static void take_layer_lists(host *h, bw_layer *layer, layer_data *data) {
    if (layer->kind == BW_LAYER_LINEAR || layer->kind == BW_LAYER_MESH) {
        layer->count %= COUNT_OF(data->points) + 1;
        for (uint32_t i = 0; i < layer->count; i++) {
            data->points[i] = take_vec3(&h->in, 2.0);
        }
        layer->starts = &data->points[0].x;
        layer->directions = take_chance(&h->in, 2) ? layer->starts : NULL;
    }
    if (take_chance(&h->in, 8)) {
        data->keys[0] = (bw_key){.value = take_number(&h->in, 4.0)};
        data->keys[1] = (bw_key){.time = take_size(&h->in, 1.0)};
        data->keys[1].ease = take_count(&h->in, 5);
        layer->amount.keys = data->keys;
        layer->amount.key_count = COUNT_OF(data->keys);
    }
    if (take_chance(&h->in, 8)) {
        data->types[0] = take_type(h);
        data->types[1] = take_type(h);
        layer->bullets = data->types;
        layer->bullet_count = COUNT_OF(data->types);
    }
    if (take_chance(&h->in, 8)) {
        static const uint32_t colors[] = {0xFF0000FFu, 0x00FF0080u, 0};
        layer->colors = colors;
        layer->color_count = take_below(&h->in, COUNT_OF(colors) + 1);
        layer->gradient = take_below(&h->in, 2);
    }
    if (take_chance(&h->in, 8)) {
        data->variation = take_variation(h);
        layer->variations = &data->variation;
        layer->variation_count = 1;
    }
}

bw_layer take_layer(host *h, layer_data *data) {
    const uint32_t count = take_chance(&h->in, 16) ? 32 : 1 + take_count(&h->in, 5);
    bw_layer layer = bw_layer_grid(count, 2, 1, 0.0, 0.0);
    layer.kind = take_below(&h->in, BW_LAYER_CURVE + 1);
    const bool has_one_child = layer.kind <= BW_LAYER_SCALE || layer.kind == BW_LAYER_JITTER;
    layer.count = has_one_child ? 1 : count;
    layer.axis = (bw_vec3){0.0f, 0.0f, 1.0f};
    layer.sides = 3;
    layer.amount.start = take_number(&h->in, 2.0);
    layer.amount.speed = take_number(&h->in, 8.0);
    take_fields(&h->in, &layer, layer_fields, COUNT_OF(layer_fields), 2);
    take_layer_lists(h, &layer, data);
    static const char *const formulas[] = {"amount.start = a * mod(t, b) + 1 / (t - a)",
                                           "amount.start = floor(9 * t)^t; scatter = random",
                                           "count = mod(a + volley, 5); active_to = b",
                                           "offset.x = a / u; offset.y = sin(360 * u)",
                                           "stretch.y = sqrt(a - t); amount.loop = b; axis.z = a",
                                           "cells[1] = 3 * random; sides = a"};
    layer.formulas = take_formulas(&h->in, formulas, COUNT_OF(formulas));
    return layer;
}

static void define_pattern(host *h) {
    enum { ARMS = 3, LAYERS = 3 };
    bw_pattern_def arms[ARMS];
    bw_layer layers[ARMS][LAYERS];
    layer_data data[ARMS][LAYERS];
    const uint32_t arm_count = take_chance(&h->in, 4) ? ARMS : 1;
    for (uint32_t arm = 0; arm < arm_count; arm++) {
        arms[arm] = bw_pattern_def_default();
        arms[arm].bullet = take_type(h);
        arms[arm].release = take_chance(&h->in, 4) ? take_size(&h->in, 1.0) : BW_FOREVER;
        arms[arm].layers = layers[arm];
        arms[arm].layer_count = take_below(&h->in, LAYERS + 1);
        for (uint32_t i = 0; i < arms[arm].layer_count; i++) {
            layers[arm][i] = take_layer(h, &data[arm][i]);
        }
    }
    arms[0].name = take_name(&h->in);
    arms[0].fork = take_chance(&h->in, 32) ? arms : arms + 1;
    arms[0].fork_count = arm_count - 1;
    const bw_pattern_id id = bw_pattern_define(h->world, &arms[0]);
    keep_id(&h->patterns, &id);
}

/// Many copies of one layer multiply whatever is extreme in it.
static void define_deep_pattern(host *h) {
    layer_data data;
    bw_layer layers[BW_MAX_LAYERS];
    layers[0] = take_layer(h, &data);
    for (size_t i = 1; i < COUNT_OF(layers); i++) {
        layers[i] = layers[0];
    }
    layers[BW_MAX_LAYERS - 1] = bw_layer_ring(3, 1.0, 1.0);
    const bw_pattern_id id = bw_pattern_create(h->world, take_type(h), layers, BW_MAX_LAYERS);
    keep_id(&h->patterns, &id);
}

static void create_mesh(host *h) {
    bw_vec3 corners[6];
    uint32_t indices[3 * 12];
    bw_mesh_def def = bw_mesh_def_default();
    def.name = take_name(&h->in);
    def.positions = &corners[0].x;
    def.indices = indices;
    def.vertex_count = COUNT_OF(corners);
    def.triangle_count = take_below(&h->in, 13);
    for (uint32_t i = 0; i < def.vertex_count; i++) {
        corners[i] = take_vec3(&h->in, 4.0);
    }
    for (uint32_t i = 0; i < 3 * def.triangle_count; i++) {
        indices[i] = i == 0 ? take_count(&h->in, 6) : take_below(&h->in, 6);
    }
    const bw_mesh_id id = bw_mesh_create(h->world, &def);
    keep_id(&h->meshes, &id);
}

static void create_parameter(host *h) {
    const char *const name = take_name(&h->in);
    const bw_parameter_id id = bw_parameter_create(h->world, name, take_number(&h->in, 4.0));
    keep_id(&h->parameters, &id);
}

static void set_parameter(host *h) {
    bw_parameter_id id;
    take_id(h, &h->parameters, &id);
    bw_parameter_set(h->world, id, take_number(&h->in, 4.0));
}

static void load_set(host *h) {
    if (bw_set_begin(h->world, take_name(&h->in)) != BW_OK) {
        return;
    }
    const uint32_t refusals = h->refusals;
    if (take_chance(&h->in, 2)) {
        const bw_pattern_id id = bw_pattern_declare(h->world, take_name(&h->in));
        keep_id(&h->patterns, &id);
    }
    if (take_chance(&h->in, 4)) {
        const bw_bullet_type_id id = bw_bullet_type_declare(h->world, take_name(&h->in));
        keep_id(&h->types, &id);
    }
    for (uint32_t count = take_below(&h->in, 5); count > 0; count--) {
        defining_calls[take_below(&h->in, 4)].make(h);
    }
    if (h->refusals != refusals) {
        bw_set_cancel(h->world);
    } else {
        bw_set_commit(h->world);
    }
}

static void remove_set(host *h) {
    bw_set_remove(h->world, take_name(&h->in));
}

const call defining_calls[] = {
    {create_type, 6},         {define_pattern, 6}, {create_mesh, 1},   {create_parameter, 1},
    {define_deep_pattern, 1}, {recreate_type, 1},  {set_parameter, 1}, {load_set, 2},
    {remove_set, 1},          {NULL, 0},
};

// Draws each type of bullet as one MultiMesh.
#include "batches.h"
#include "looks.h"

#include <stdlib.h>
#include <string.h>

/// Floats of an instance: a transform, then optionally a colour, and the custom data with its age.
enum { FLOATS_2D = 8, FLOATS_3D = 12, COLOR_FLOATS = 4, CUSTOM_FLOATS = 4 };

/// Bounds that hold any bullet spare the engine a pass over the instances.
#define FAR 1e5f

typedef struct batch {
    gd_value node, multimesh;
    gd_value material; ///< Null unless it is a built-in one.
    gd_value tint;     ///< The look's colour.
    gd_value buffer;
    size_t room, shown, wanted; ///< In instances.
    uint32_t color;
    bool has_color;
    bool has_colors; ///< One for each instance, from the first time that they have varied.
} batch;

static const bullet_look *find_look(gd_value looks, gd_value name) {
    const bullet_look *fallback = NULL;
    for (size_t i = 0; i < gd_size(looks); i++) {
        const bullet_look *next = gd_instance_of(gd_at(looks, i), &look_class);
        if (next && strcmp(gd_text(next->bullet), gd_text(name)) == 0) {
            return next;
        }
        fallback = next && !gd_true(next->bullet) ? next : fallback;
    }
    return fallback;
}

/// A square in the pattern's plane, on which a texture's right is forward.
static gd_value make_quad(bool is_2d, float reach) {
    const float uvs[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const int32_t corners[] = {0, 1, 2, 0, 2, 3};
    const gd_value positions = gd_sized(GD(PACKED_VECTOR3_ARRAY), GD_COUNT(uvs));
    bw_vec3 *position = gd_items(positions);
    for (size_t i = 0; i < GD_COUNT(uvs); i++) {
        const float forward = (2 * uvs[i][0] - 1) * reach;
        const float left = (1 - 2 * uvs[i][1]) * reach;
        position[i] = is_2d ? (bw_vec3){forward, left, 0} : (bw_vec3){-left, 0, -forward};
    }
    const gd_value packed_uvs = gd_sized(GD(PACKED_VECTOR2_ARRAY), GD_COUNT(uvs));
    const gd_value indices = gd_sized(GD(PACKED_INT32_ARRAY), GD_COUNT(corners));
    memcpy(gd_items(packed_uvs), uvs, sizeof uvs);
    memcpy(gd_items(indices), corners, sizeof corners);
    const gd_value mesh = gd_new("ArrayMesh");
    add_triangles(mesh, positions, packed_uvs, GD_NULL, indices);
    return mesh;
}

static gd_value choose_mesh(const bullet_look *look, bool is_2d) {
    if (gd_true(look->mesh)) {
        return look->mesh;
    }
    if (is_2d || gd_true(look->texture)) {
        return make_quad(is_2d, (float)gd_to_float(look->texture_scale));
    }
    const gd_value ball = gd_new("SphereMesh");
    gd_set(ball, "radius", gd_float(1.0));
    gd_set(ball, "height", gd_float(2.0));
    gd_set(ball, "radial_segments", gd_int(12));
    gd_set(ball, "rings", gd_int(5));
    return ball;
}

static bool has_own_material(const bullet_look *look, bool is_2d) {
    return gd_true(look->material) ||
           (!is_2d && gd_true(gd_call(look->mesh, "get_surface_count")) &&
            gd_true(GD_CALL(look->mesh, "surface_get_material", gd_int(0))));
}

static gd_value frames_of(const bullet_look *look) {
    return GD_CALL(gd_as(look->frames, GD(VECTOR2)), "maxf", gd_float(1.0));
}

static bool needs_age(const bullet_look *look, bool is_2d) {
    const bw_vec3 frames = to_bw(read_vector(frames_of(look)));
    return has_own_material(look, is_2d) || frames.x * frames.y > 1.0f;
}

static void set_uniform(gd_value material, const char *name, gd_value value) {
    GD_CALL(material, "set_shader_parameter", gd_name(name), value);
}

static gd_value make_material(draw_canvas *canvas, const bullet_look *look) {
    const bool is_sprite = gd_true(look->texture) || (canvas->is_2d && gd_true(look->mesh));
    const gd_value material =
        canvas_material(canvas, is_sprite ? FINISH_SPRITE : FINISH_BALL, gd_true(look->additive));
    set_uniform(material, "sprite", look->texture);
    set_uniform(material, "frames", frames_of(look));
    set_uniform(material, "rate", look->frames_per_second);
    return material;
}

static void make_batch(batch *self, draw_canvas *canvas, const bullet_look *look, gd_value name) {
    enum { TRANSFORM_2D, TRANSFORM_3D };
    const float bounds[] = {-FAR, -FAR, -FAR, 2 * FAR, 2 * FAR, 2 * FAR};
    gd_keep(&self->multimesh, gd_new("MultiMesh"));
    gd_set(self->multimesh, "transform_format",
           gd_int(canvas->is_2d ? TRANSFORM_2D : TRANSFORM_3D));
    gd_set(self->multimesh, "mesh", choose_mesh(look, canvas->is_2d));
    gd_set(self->multimesh, "custom_aabb", gd_from(GD(AABB), bounds));
    gd_keep(&self->buffer, gd_empty(GD(PACKED_FLOAT32_ARRAY)));
    gd_keep(&self->tint, look->color);

    gd_keep(&self->node, canvas_add(canvas, "MultiMeshInstance"));
    gd_set(self->node, "name", name);
    gd_set(self->node, "multimesh", self->multimesh);
    gd_set(self->node, "visible", gd_bool(false));
    if (canvas->is_2d) {
        GD_CALL(self->node, "set_texture", look->texture);
    }
    if (!has_own_material(look, canvas->is_2d)) {
        gd_keep(&self->material, make_material(canvas, look));
    }
    canvas_paint(canvas, self->node, gd_true(self->material) ? self->material : look->material);
}

void batches_release(batches *self) {
    for (size_t i = 0; i < self->count; i++) {
        batch *old = &self->items[i];
        gd_call(old->node, "free");
        gd_value *kept[] = {&old->node, &old->multimesh, &old->material, &old->tint, &old->buffer};
        for (size_t k = 0; k < GD_COUNT(kept); k++) {
            gd_keep(kept[k], GD_NULL);
        }
    }
    free(self->items);
    free(self->instances);
    *self = (batches){0};
}

typedef struct ranked_type {
    float order;
    uint32_t index;
} ranked_type;

static int compare_ranks(const void *left, const void *right) {
    const ranked_type *a = left;
    const ranked_type *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->index > b->index) - (a->index < b->index);
}

/// The places of the simulation's types, in draw order.
static const ranked_type *rank_types(const simulation *sim) {
    ranked_type *ranks = gd_scratch(sim->type_count, sizeof *ranks);
    for (uint32_t i = 0; i < sim->type_count; i++) {
        ranks[i] = (ranked_type){sim->types[i].draw_order, i};
    }
    qsort(ranks, sim->type_count, sizeof *ranks, compare_ranks);
    return ranks;
}

/// In 2D a later node is drawn on top. In 3D all have one centre, so an offset sorts them.
static void make_batches(batches *self, draw_canvas *canvas, const simulation *sim,
                         gd_value looks) {
    const bullet_look *plain = gd_instance_of(gd_new(look_class.name), &look_class);
    self->count = sim->type_count;
    self->items = gd_grow(NULL, self->count, sizeof(batch));
    const ranked_type *ranks = rank_types(sim);
    for (size_t rank = 0; rank < self->count; rank++) {
        const known_type *type = &sim->types[ranks[rank].index];
        const bullet_look *own = find_look(looks, type->name);
        batch *next = &self->items[ranks[rank].index];
        *next = (batch){0};
        make_batch(next, canvas, own ? own : plain, type->name);
        self->has_ages = self->has_ages || (own && needs_age(own, canvas->is_2d));
        if (!canvas->is_2d) {
            // A step that floats still tell apart at the distance FAR.
            gd_set(next->node, "sorting_offset", gd_float((double)rank / 32));
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        gd_set(self->items[i].multimesh, "use_custom_data", gd_bool(self->has_ages));
    }
}

/// The engine changes a format only while there are no instances.
static void give_colors(batch *self) {
    self->has_colors = true;
    self->room = 0;
    gd_set(self->multimesh, "visible_instance_count", gd_int(0));
    gd_set(self->multimesh, "instance_count", gd_int(0));
    gd_set(self->multimesh, "use_colors", gd_bool(true));
    set_uniform(self->material, "has_colors", gd_bool(true));
}

/// The engine takes a whole buffer at a time, so this keeps it near the size that is needed.
static void make_room(batch *self, size_t floats) {
    enum { SLACK = 256 };
    if (self->wanted > self->room || 2 * (self->wanted + SLACK) < self->room) {
        self->room = self->wanted + self->wanted / 8 + SLACK;
        GD_CALL(self->buffer, "resize", gd_int((int64_t)(self->room * floats)));
        gd_set(self->multimesh, "visible_instance_count", gd_int(0));
        gd_set(self->multimesh, "instance_count", gd_int((int64_t)self->room));
    }
}

static void set_color(batch *self, uint32_t color) {
    if (self->has_color && self->color == color) {
        return;
    }
    self->has_color = true;
    self->color = color;
    const float *tint = gd_native(&self->tint);
    float mixed[4];
    for (int i = 0; i < 4; i++) {
        mixed[i] = tint[i] * (float)(color >> (24 - 8 * i) & 0xFF) / 255.0f;
    }
    set_uniform(self->material, "tint", gd_from(GD(VECTOR4), mixed));
}

/// The floats of each part of an instance, as the library writes it.
typedef struct format {
    size_t transform, color, custom;
} format;

static format format_of(const batches *self, const draw_canvas *canvas) {
    return (format){canvas->is_2d ? FLOATS_2D : FLOATS_3D, self->has_colors ? COLOR_FLOATS : 0,
                    self->has_ages ? CUSTOM_FLOATS : 0};
}

/// Copies a range's instances, with their colours or without, and returns where the next goes.
static float *copy_range(float *out, const float *instances, const bw_range *range, format from,
                         bool with_colors) {
    const size_t floats = from.transform + from.color + from.custom;
    const float *in = instances + range->first * floats;
    if (with_colors || from.color == 0) {
        memcpy(out, in, range->count * floats * sizeof *out);
        return out + range->count * floats;
    }
    for (size_t i = 0; i < range->count; i++, in += floats, out += floats - from.color) {
        memcpy(out, in, from.transform * sizeof *out);
        memcpy(out + from.transform, in + from.transform + from.color, from.custom * sizeof *out);
    }
    return out;
}

/// A type that has been reloaded has a range for each version in flight.
static void fill(batch *self, bw_bullet_type_id type, bw_ranges ranges, const float *instances,
                 format from) {
    make_room(self, from.transform + (self->has_colors ? from.color : 0) + from.custom);
    float *out = gd_items(self->buffer);
    uint32_t color = 0;
    for (const bw_range *range = ranges.items; range < ranges.items + ranges.count; range++) {
        if (PACK_ID(range->type) == PACK_ID(type)) {
            out = copy_range(out, instances, range, from, self->has_colors);
            color = range->color;
        }
    }
    set_color(self, self->has_colors ? 0xFFFFFFFF : color);
    GD_CALL(self->multimesh, "set_buffer", self->buffer);
    GD_CALL(self->multimesh, "set_visible_instance_count", gd_int((int64_t)self->wanted));
}

static bw_ranges write_instances(batches *self, bw_world *world, bw_view view, format as) {
    const size_t floats = as.transform + as.color + as.custom;
    const bw_stats stats = bw_world_stats(world);
    const size_t most = (size_t)stats.bullets + stats.fading;
    if (most * floats > self->capacity) {
        self->capacity = 2 * most * floats;
        self->instances = gd_grow(self->instances, self->capacity, sizeof(float));
        memset(self->instances, 0, self->capacity * sizeof(float));
    }
    view.stride = (uint32_t)(floats * sizeof(float));
    view.color_format = BW_COLOR_FLOATS;
    view.color_offset = as.color ? (uint32_t)(as.transform * sizeof(float)) : BW_NO_ATTRIBUTE;
    view.age_offset =
        as.custom ? (uint32_t)((as.transform + as.color) * sizeof(float)) : BW_NO_ATTRIBUTE;
    bw_world_write_instances(world, &view, self->instances, most);
    return bw_world_instance_ranges(world);
}

void batches_draw(batches *self, draw_canvas *canvas, const simulation *sim, gd_value looks,
                  bw_view view) {
    const uint64_t fingerprint = looks_fingerprint(looks) + sim->revision;
    if (fingerprint != self->fingerprint) {
        batches_release(self);
        make_batches(self, canvas, sim, looks);
        self->fingerprint = fingerprint;
    }
    view.layout = canvas->is_2d ? BW_LAYOUT_2X4 : BW_LAYOUT_3X4;
    view.oldest_first = canvas->is_2d;
    const bool had_colors = self->has_colors;
    bw_ranges ranges = write_instances(self, sim->world, view, format_of(self, canvas));
    for (size_t i = 0; i < ranges.count; i++) {
        const size_t place = simulation_type_place(sim, ranges.items[i].type);
        if (place == self->count) {
            continue;
        }
        batch *next = &self->items[place];
        next->wanted += ranges.items[i].count;
        if (ranges.items[i].colors_vary && !next->has_colors) {
            give_colors(next);
            self->has_colors = true;
        }
    }
    if (self->has_colors != had_colors) {
        self->capacity = 0; // So that no old floats stay in the rest of the custom data.
        ranges = write_instances(self, sim->world, view, format_of(self, canvas));
    }
    for (size_t type = 0; type < self->count; type++) {
        batch *next = &self->items[type];
        if (next->wanted > 0) {
            fill(next, sim->types[type].id, ranges, self->instances, format_of(self, canvas));
        }
        if ((next->wanted > 0) != (next->shown > 0)) {
            gd_set(next->node, "visible", gd_bool(next->wanted > 0));
        }
        next->shown = next->wanted;
        next->wanted = 0;
    }
}

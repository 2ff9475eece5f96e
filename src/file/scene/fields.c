// Creates, moves and removes the fields of a scene.
#include "file/scene/fields.h"

#include "base/maths.h"
#include "file/formulas.h"
#include "file/scene/targets.h"

#include <string.h>

/// A field's def in one world, with what that points to.
typedef struct bound_field {
    bw_model_field model;
    bw_bullet_type_id types[BW_MAX_FILTER_TYPES];
} bound_field;

static const bw_field_def *bind_field(bw_binding binding, const bw_model_field *home, double time,
                                      bound_field *room) {
    bw_model_field *field = &room->model;
    *field = *home;
    bw_bound_numbers(binding, home, sizeof *field, time, field);
    field->order.effects = bw_bound_effects(binding, &field->order.effects);
    bw_field_def *def = &field->def;
    bw_filter filter;
    if (!bw_bind_filter(binding, &field->order.filter, &filter, room->types)) {
        *def = bw_field_def_default(); // It has no type left to act on.
        def->shape = home->def.shape;
    }
    bw_deepen_flat_box(binding.file, &home->def.shape, &def->shape);
    def->change = def->change ? &field->order.effects : NULL;
    def->types = room->types;
    def->type_count = filter.type_count;
    if (filter.type.generation != 0) {
        room->types[def->type_count++] = filter.type;
    }
    def->team = filter.team;
    def->except_team = filter.except_team;
    def->transform = bw_trajectory_at(&field->trajectory, time);
    return def;
}

bool bw_scene_fields_create(bw_scene_fields *fields, bw_binding binding, bw_store *store,
                            bw_mistakes *mistakes) {
    const bw_model_scene *scene = &binding.file->scene;
    fields->binding = binding;
    fields->ids = bw_store_take(store, scene->field_count, sizeof *fields->ids);
    if (!fields->ids) {
        return bw_mistake_memory(mistakes, BW_FILE_START);
    }
    for (; fields->count < scene->field_count; fields->count++) {
        const bw_model_field *field = &scene->fields[fields->count];
        bound_field room;
        fields->ids[fields->count] =
            bw_field_create(binding.world, bind_field(binding, field, 0.0, &room));
        if (fields->ids[fields->count].generation == 0) {
            return bw_mistake_refusal(mistakes, field->place, binding.world, "a field of",
                                      binding.file->name);
        }
    }
    return true;
}

static bool pick_alike(const bw_field_def *a, const bw_field_def *b) {
    return a->team == b->team && a->except_team == b->except_team &&
           a->type_count == b->type_count &&
           (a->type_count == 0 ||
            memcmp(a->types, b->types, a->type_count * sizeof *a->types) == 0);
}

static bool change_alike(const bw_effects *a, const bw_effects *b) {
    if (!a || !b) {
        return a == b;
    }
    return a->turn == b->turn && a->speed == b->speed && a->over == b->over &&
           a->inherit == b->inherit && BW_SAME_ID(a->become, b->become) &&
           BW_SAME_ID(a->fire, b->fire);
}

/// Whether two defs of one field agree in all that a formula, or a reload of what it names, can
/// change, but for its place.
static bool act_alike(const bw_field_def *a, const bw_field_def *b) {
    return (a->shape.kind == BW_SHAPE_BOX ? bw_vec3_equal(a->shape.size, b->shape.size)
                                          : a->shape.radius == b->shape.radius) &&
           bw_vec3_equal(a->acceleration, b->acceleration) && a->pull == b->pull &&
           a->drag == b->drag && a->time_scale == b->time_scale && pick_alike(a, b) &&
           change_alike(a->change, b->change);
}

static void move_field(bw_binding binding, const bw_model_field *home, bw_field_id id,
                       bw_span step) {
    const bw_trajectory *way = &home->trajectory;
    bound_field room;
    bw_field_def wanted = *bind_field(binding, home, bw_seconds_from(step.end), &room);
    const bw_transform end = wanted.transform;
    const bool jumps = bw_bound_numbers_jump(binding, way, sizeof *way, step);
    bw_field_def now;
    // Setting a field makes its bullets plan their paths anew, so it is done only when needed.
    if (bw_field_get(binding.world, id, &now) == BW_OK && (jumps || !act_alike(&now, &wanted))) {
        wanted.transform = jumps ? end : now.transform;
        (void)bw_field_set(binding.world, id, &wanted);
    }
    (void)bw_field_move(binding.world, id, end);
}

void bw_scene_fields_move(const bw_scene_fields *fields, bw_span step) {
    const bw_file *file = fields->binding.file;
    for (uint32_t i = 0; i < fields->count; i++) {
        const bw_model_field *field = &file->scene.fields[i];
        if ((bw_trajectory_moves(file, &field->trajectory) ||
             bw_model_find_formula(file, field, sizeof *field)) &&
            bw_field_is_alive(fields->binding.world, fields->ids[i])) {
            move_field(fields->binding, field, fields->ids[i], step);
        }
    }
}

void bw_scene_fields_close(const bw_scene_fields *fields) {
    for (uint32_t i = 0; i < fields->count; i++) {
        if (bw_field_is_alive(fields->binding.world, fields->ids[i])) {
            (void)bw_field_remove(fields->binding.world, fields->ids[i]);
        }
    }
}

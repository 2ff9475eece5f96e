// The entry points of fields.h.
#include "api/call.h"
#include "bullets/type_checks.h"
#include "collision/filter.h"

bw_field_def bw_field_def_default(void) {
    return (bw_field_def){.transform = bw_transform_at(0.0f, 0.0f, 0.0f), .time_scale = 1.0f};
}

static bool check_shape(bw_errors *errors, const bw_shape *shape) {
    if ((shape->kind != BW_SHAPE_NONE && shape->kind != BW_SHAPE_SPHERE &&
         shape->kind != BW_SHAPE_BOX) ||
        shape->hollow) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "shape.kind is %u%s, and a field is a solid sphere or box", shape->kind,
                  shape->hollow ? " and hollow" : "");
        return false;
    }
    return bw_check_shape(NULL, errors, "shape", shape, BW_AS_REGION);
}

/// `bit` is that of the field which the def is for, if it has one.
static bool check_def(bw_world *world, const bw_field_def *def, uint32_t bit) {
    bw_errors *const errors = &world->errors;
    if (!bw_check_pointer(errors, "def", def)) {
        return false;
    }
    if (def->change != NULL && bit == 0 && bw_fields_bits(&world->bullets.fields) == ~0u) {
        bw_refuse_capacity(errors, "BW_MAX_CHANGE_FIELDS", BW_MAX_CHANGE_FIELDS, 1, 0);
        return false;
    }
    return check_shape(errors, &def->shape) &&
           (def->change == NULL ||
            bw_check_effects(&(bw_type_context){&world->types, &world->patterns, errors},
                             def->change)) &&
           bw_check_type_list(&world->types, errors, "types", def->types, def->type_count,
                              BW_MAX_FIELD_TYPES) &&
           bw_check_count(errors, "team", def->team, 0, BW_MAX_TEAM) &&
           bw_check_count(errors, "except_team", def->except_team, 0, BW_MAX_TEAM) &&
           bw_check_transform(errors, "transform", def->transform) &&
           bw_check_vec3(errors, "acceleration", def->acceleration) &&
           bw_check_number(errors, "pull", (double)def->pull) &&
           bw_check_size(errors, "drag", (double)def->drag) &&
           bw_check_range(errors, "time_scale", (double)def->time_scale, 0.0, BW_MAX_TIME_SCALE) &&
           bw_check_reserved(errors, "def", def->reserved, sizeof def->reserved) &&
           (def->change == NULL || world->backend.check_effects == NULL ||
            world->backend.check_effects(world->backend.context, def->change));
}

/// Has every bullet forget that it is inside the field which had `bit`.
static void forget(bw_rows *rows, uint32_t bit) {
    bw_rows_sequence(rows);
    for (uint32_t i = 0; bit != 0 && i < rows->block_count; i++) {
        const uint32_t block = rows->sequence[i];
        for (uint32_t row = bw_block_first(rows, block, BW_IN_FIELD); row != BW_NONE;
             row = bw_block_next(rows, block, BW_IN_FIELD, row + 1)) {
            rows->cold[row].fields &= ~bit;
            bw_bit_put(rows->masks[BW_IN_FIELD], row, rows->cold[row].fields != 0);
        }
    }
}

/// Replaces what a field was with a checked def, which may point into it.
static void fill(bw_bullets *bullets, bw_field_item *field, const bw_field_def *def) {
    const bw_shape *const shape = &def->shape;
    const float radius = shape->kind == BW_SHAPE_SPHERE ? shape->radius : 4.0f * BW_FARTHEST;
    bw_field_item item = {.from = bw_transform_unit(def->transform),
                          .to = bw_transform_unit(def->transform),
                          .kind = shape->kind,
                          .half = shape->kind == BW_SHAPE_BOX
                                      ? bw_vec3_from(bw_scale(bw_vec_from(shape->size), 0.5))
                                      : (bw_vec3){radius, radius, radius},
                          .acceleration = def->acceleration,
                          .pull = def->pull,
                          .drag = def->drag,
                          .time_scale = def->time_scale,
                          .team = def->team,
                          .except_team = def->except_team,
                          .type_count = def->type_count,
                          .change = def->change != NULL ? *def->change : bw_effects_default()};
    for (uint32_t i = 0; i < def->type_count; i++) {
        item.types[i] = def->types[i];
    }
    if (def->change != NULL) {
        item.bit =
            field->bit != 0 ? field->bit : 1u << bw_lowest_bit(~bw_fields_bits(&bullets->fields));
    } else {
        forget(&bullets->rows, field->bit);
    }
    bullets->fields.have_changed |= bw_field_has_force(field) || bw_field_has_force(&item);
    *field = item;
}

bw_field_id bw_field_create(bw_world *world, const bw_field_def *def) {
    bw_call call;
    bw_field_id id = {0, 0};
    if (bw_call_begin(&call, world, __func__, BW_CHANGES) && check_def(world, def, 0) &&
        bw_pool_check_room(&world->bullets.fields.pool, &world->errors, "max_fields", 1)) {
        bw_fields *const fields = &world->bullets.fields;
        const uint32_t index = bw_pool_take(&fields->pool);
        fields->items[index] = (bw_field_item){.time_scale = 1.0f};
        fill(&world->bullets, &fields->items[index], def);
        id = (bw_field_id){index, fields->pool.generations[index]};
    }
    (void)bw_call_end(&call, id.generation != 0);
    return id;
}

/// Begins a call on one field, and returns that; or null if the call is refused.
static bw_field_item *begin(bw_call *call, bw_world *world, const char *name, bw_access access,
                            bw_field_id field) {
    return bw_call_begin(call, world, name, access) &&
                   bw_pool_check_id(&world->bullets.fields.pool, &world->errors, "field",
                                    field.index, field.generation)
               ? &world->bullets.fields.items[field.index]
               : NULL;
}

bw_result bw_field_remove(bw_world *world, bw_field_id field) {
    bw_call call;
    bw_field_item *const item = begin(&call, world, __func__, BW_CHANGES, field);
    if (item != NULL) {
        bw_fields *const fields = &world->bullets.fields;
        const bw_field_def idle = bw_field_def_default();
        fill(&world->bullets, item, &idle);
        bw_pool_release(&fields->pool, field.index);
        fields->top_speed = fields->pool.taken.count > 0 ? fields->top_speed : 0.0f;
    }
    return bw_call_end(&call, item != NULL);
}

bw_bool bw_field_is_alive(const bw_world *world, bw_field_id field) {
    return world != NULL && bw_pool_has(&world->bullets.fields.pool, field.index, field.generation);
}

static bw_field_def def_of(const bw_field_item *field) {
    const bw_vec3 half = field->half;
    return (bw_field_def){.shape = field->kind == BW_SHAPE_SPHERE ? bw_shape_sphere(half.x)
                                   : field->kind == BW_SHAPE_BOX
                                       ? bw_shape_box(2 * half.x, 2 * half.y, 2 * half.z)
                                       : (bw_shape){.kind = BW_SHAPE_NONE},
                          .change = field->bit != 0 ? &field->change : NULL,
                          .types = field->type_count > 0 ? field->types : NULL,
                          .type_count = field->type_count,
                          .team = field->team,
                          .except_team = field->except_team,
                          .transform = field->to,
                          .acceleration = field->acceleration,
                          .pull = field->pull,
                          .drag = field->drag,
                          .time_scale = field->time_scale};
}

bw_result bw_field_get(bw_world *world, bw_field_id field, bw_field_def *def) {
    bw_call call;
    const bw_field_item *const item = begin(&call, world, __func__, BW_READS, field);
    const bool good = item != NULL && bw_check_pointer(&world->errors, "def", def);
    if (good) {
        *def = def_of(item);
    }
    return bw_call_end(&call, good);
}

bw_result bw_field_set(bw_world *world, bw_field_id field, const bw_field_def *def) {
    bw_call call;
    bw_field_item *const item = begin(&call, world, __func__, BW_CHANGES, field);
    const bool good = item != NULL && check_def(world, def, item->bit);
    if (good) {
        fill(&world->bullets, item, def);
    }
    return bw_call_end(&call, good);
}

bw_result bw_field_move(bw_world *world, bw_field_id field, bw_transform transform) {
    bw_call call;
    bw_field_item *const item = begin(&call, world, __func__, BW_CHANGES, field);
    const bool good = item != NULL && bw_check_transform(&world->errors, "transform", transform);
    if (good) {
        item->to = bw_transform_unit(transform);
    }
    return bw_call_end(&call, good);
}

size_t bw_fields_list(const bw_world *world, bw_field_id *fields, size_t capacity) {
    if (world == NULL) {
        return 0;
    }
    const bw_fields *const all = &world->bullets.fields;
    size_t count = 0;
    for (uint32_t i = bw_fields_next(all, 0); i != BW_NONE;
         i = bw_fields_next(all, i + 1), count++) {
        if (fields != NULL && count < capacity) {
            fields[count] = (bw_field_id){i, all->pool.generations[i]};
        }
    }
    return count;
}

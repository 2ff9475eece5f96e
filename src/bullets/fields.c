// Keeps fields through a step, and sums up those that act on a type.
#include "bullets/fields.h"

void bw_fields_carve(bw_fields *fields, bw_arena *arena, uint32_t capacity) {
    *fields = (bw_fields){.items = bw_arena_take(arena, capacity, sizeof(bw_field_item))};
    fields->moves = bw_arena_take(arena, capacity, sizeof *fields->moves);
    bw_pool_carve(&fields->pool, arena, capacity);
}

uint32_t bw_fields_bits(const bw_fields *fields) {
    uint32_t bits = 0;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        bits |= fields->items[i].bit;
    }
    return bits;
}

double bw_field_turn(const bw_field_item *field) {
    return field->kind != BW_SHAPE_BOX || bw_quat_equal(field->from.rotation, field->to.rotation)
               ? 0.0
               : bw_angle_between(bw_rotation_from(field->from.rotation),
                                  bw_rotation_from(field->to.rotation));
}

void bw_fields_prepare(bw_fields *fields, double seconds) {
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        const bw_field_item *const field = &fields->items[i];
        const bw_vec move =
            bw_sub(bw_vec_from(field->to.position), bw_vec_from(field->from.position));
        const double speed =
            bw_min((bw_length(move) + bw_field_swing(field)) / seconds, BW_MAX_MAGNITUDE);
        if (bw_field_has_force(field) && speed > (double)fields->top_speed) {
            fields->top_speed = (float)(2.0 * speed);
            fields->have_changed = true;
        }
    }
}

void bw_fields_pin(bw_fields *fields, double fraction) {
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        bw_field_item *const field = &fields->items[i];
        fields->moves[i][0] = field->from;
        fields->moves[i][1] = field->to;
        if (fraction > 0.0 && !bw_transform_equal(&field->from, &field->to)) {
            field->from = bw_transform_from(bw_pose_between(&field->from, &field->to, fraction));
        }
        field->to = field->from;
    }
}

void bw_fields_unpin(bw_fields *fields) {
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        fields->items[i].from = fields->moves[i][0];
        fields->items[i].to = fields->moves[i][1];
    }
}

void bw_fields_settle(bw_fields *fields) {
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        fields->items[i].from = fields->items[i].to;
    }
    fields->have_changed = false;
}

bool bw_field_takes_type(const bw_field_item *field, bw_bullet_type_id type) {
    for (uint32_t i = 0; i < field->type_count; i++) {
        if (BW_SAME_ID(field->types[i], type)) {
            return true;
        }
    }
    return field->type_count == 0;
}

void bw_forces_find(bw_forces *forces, const bw_fields *fields, bw_bullet_type_id type) {
    forces->fields = fields;
    forces->count = 0;
    forces->acceleration = forces->drag = forces->pace = 0.0;
    forces->tell_teams = false;
    for (uint32_t i = bw_fields_next(fields, 0); i != BW_NONE; i = bw_fields_next(fields, i + 1)) {
        const bw_field_item *const field = &fields->items[i];
        if (!bw_field_has_force(field) || !bw_field_takes_type(field, type)) {
            continue;
        }
        forces->indices[forces->count++] = (uint16_t)i;
        forces->acceleration +=
            bw_length(bw_vec_from(field->acceleration)) + fabs((double)field->pull);
        forces->drag += (double)field->drag;
        forces->tell_teams |= (field->team | field->except_team) != 0;
        if (field->time_scale != 1.0f) {
            forces->pace =
                bw_min(bw_max(forces->pace, 1.0) * bw_max((double)field->time_scale, 1.0),
                       BW_MAX_TIME_SCALE);
        }
    }
}

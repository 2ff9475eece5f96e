// Resolves and checks the typed, named values of a class's tables.
#include "fields.h"

#include <string.h>

gd_value gd_in_dimension(const char *text, bool is_2d) {
    return GD_CALL(gd_string(text ? text : ""), "replace", gd_string("#D"),
                   gd_string(is_2d ? "2D" : "3D"));
}

gd_type gd_resolve(int type, bool is_2d) {
    switch (type) {
    case GD_ANY:
        return GD(NIL);
    case GD_OBJECT_OR_ID:
        return GD(OBJECT);
    case GD_VECTOR:
        return is_2d ? GD(VECTOR2) : GD(VECTOR3);
    case GD_VECTORS:
        return is_2d ? GD(PACKED_VECTOR2_ARRAY) : GD(PACKED_VECTOR3_ARRAY);
    case GD_TRANSFORM:
        return is_2d ? GD(TRANSFORM2D) : GD(TRANSFORM3D);
    case GD_BOUNDS:
        return is_2d ? GD(RECT2) : GD(AABB);
    default:
        return (gd_type)type;
    }
}

static bool is_of_class(gd_value object, const gd_field *field, bool is_2d) {
    return !gd_true(object) || gd_is_a(object, gd_text(gd_in_dimension(field->detail, is_2d)));
}

static gd_value typed_array(const gd_field *field) {
    gd_value array = gd_empty(GD(ARRAY));
    gd_value class_name = gd_name(field->detail);
    gd.array_set_typed(gd_native(&array), GD(OBJECT), gd_native(&class_name), &GD_NULL);
    return array;
}

bool gd_accept(const gd_field *field, bool is_2d, gd_value *value) {
    const gd_type type = gd_resolve(field->type, is_2d);
    if (field->type == GD_OBJECT_OR_ID && gd_type_of(*value) == GD(INT)) {
        return true;
    }
    if (!gd_converts(*value, type)) {
        return false;
    }
    if (type == GD(OBJECT)) {
        return is_of_class(*value, field, is_2d);
    }
    *value = gd_as(*value, type);
    if (field->hint == GD_HINT_ARRAY) {
        const gd_value typed = typed_array(field);
        GD_CALL(typed, "assign", *value);
        const bool is_whole = gd_size(typed) == gd_size(*value);
        *value = typed;
        return is_whole;
    }
    return true;
}

static bool refuse_option(const char *key, const gd_field *fields) {
    const char *known = fields->name;
    while ((++fields)->name) {
        known = gd_format("%s, %s", known, fields->name);
    }
    return GD_ERROR("unknown key '%s'; the keys are %s", key, known);
}

bool gd_read_options(gd_value options, const gd_field *fields, bool is_2d, gd_value *values) {
    for (size_t i = 0; fields[i].name; i++) {
        values[i] = GD_NULL;
    }
    const gd_value keys = gd_true(options) ? gd_call(options, "keys") : GD_NULL;
    for (size_t k = 0, count = gd_size(keys); k < count; k++) {
        const char *key = gd_text(gd_at(keys, k));
        size_t i = 0;
        while (fields[i].name && strcmp(fields[i].name, key) != 0) {
            i++;
        }
        if (!fields[i].name) {
            return refuse_option(key, fields);
        }
        values[i] = gd_get(options, key);
        if (!gd_accept(&fields[i], is_2d, &values[i])) {
            return GD_ERROR("'%s' must be of the type %s", key,
                            fields[i].detail ? gd_text(gd_in_dimension(fields[i].detail, is_2d))
                                             : gd_type_name(gd_resolve(fields[i].type, is_2d)));
        }
    }
    return true;
}

gd_value gd_initial_value(const gd_property *property, bool is_2d) {
    const gd_type type = gd_resolve(property->field.type, is_2d);
    gd_value parts[GD_COUNT(property->initial)];
    for (size_t i = 0; i < GD_COUNT(parts); i++) {
        parts[i] = gd_float(property->initial[i]);
    }
    switch (type) {
    case GD(BOOL):
    case GD(INT):
    case GD(FLOAT):
        return gd_construct(type, parts, 1);
    case GD(VECTOR2I):
        return gd_construct(type, parts, 2);
    case GD(COLOR):
        return gd_construct(type, parts, 4);
    case GD(ARRAY):
        return typed_array(&property->field);
    default:
        return gd_empty(type);
    }
}

size_t gd_argument_count(const gd_method *method) {
    size_t count = 0;
    while (count < GD_MAX_ARGUMENTS && method->arguments[count].name) {
        count++;
    }
    return count;
}

bool gd_has_optional_argument(const gd_method *method) {
    const size_t count = gd_argument_count(method);
    return count > 0 && method->arguments[count - 1].type == GD(DICTIONARY);
}

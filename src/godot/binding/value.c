// Makes, reads, calls and frees Variants.
#include "value.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct temporary {
    gd_value value;
    void *memory;
} temporary;

/// Resources load, and scenes are instantiated, on other threads too.
static _Thread_local struct {
    temporary *items;
    size_t count, capacity, depth;
} stack;

void *gd_grow(void *items, size_t count, size_t size) {
    void *grown = realloc(items, count * size + 1);
    if (!grown) {
        gd_error("out of memory");
        abort();
    }
    return grown;
}

static void push(temporary item) {
    if (stack.count == stack.capacity) {
        stack.capacity = 2 * stack.capacity + 16;
        stack.items = gd_grow(stack.items, stack.capacity, sizeof item);
    }
    stack.items[stack.count++] = item;
}

static gd_value adopt(gd_value value) {
    const gd_type type = gd_type_of(value);
    if (type > GD(FLOAT) && type != GD(VECTOR2) && type != GD(VECTOR3)) { // Those own nothing.
        push((temporary){.value = value});
    }
    return value;
}

gd_scope gd_open(void) {
    stack.depth++;
    return stack.count;
}

void gd_close(gd_scope scope) {
    while (stack.count > scope) {
        temporary last = stack.items[--stack.count]; // Freeing an object can open scopes.
        gd.variant_destroy(&last.value);
        free(last.memory);
    }
    if (--stack.depth == 0) {
        free(stack.items);
        stack.items = NULL;
        stack.capacity = 0;
    }
}

void *gd_scratch(size_t count, size_t size) {
    void *memory = memset(gd_grow(NULL, count, size), 0, count * size);
    push((temporary){.memory = memory});
    return memory;
}

void gd_keep(gd_value *slot, gd_value value) {
    gd_value old = *slot;
    gd.variant_new_copy(slot, &value);
    gd.variant_destroy(&old);
}

gd_value gd_from(gd_type type, const void *native) {
    const union {
        const void *given;
        void *read; ///< The interface lacks a `const`.
    } pointer = {native};
    gd_value value;
    gd.get_variant_from_type_constructor(type)(&value, pointer.read);
    return adopt(value);
}

gd_value gd_bool(bool value) {
    return gd_from(GD(BOOL), &(GDExtensionBool){value});
}

gd_value gd_int(int64_t value) {
    return gd_from(GD(INT), &value);
}

gd_value gd_float(double value) {
    return gd_from(GD(FLOAT), &value);
}

/// Takes over a String or a StringName, each of which is one pointer.
static gd_value from_text(gd_type type, void *native) {
    const gd_value value = gd_from(type, &native);
    gd.variant_get_ptr_destructor(type)(&native);
    return value;
}

gd_value gd_string(const char *text) {
    void *native;
    gd.string_new_with_utf8_chars(&native, text);
    return from_text(GD(STRING), native);
}

gd_value gd_name(const char *text) {
    void *native;
    gd.string_name_new_with_latin1_chars(&native, text, false);
    return from_text(GD(STRING_NAME), native);
}

gd_value gd_object(GDExtensionObjectPtr object) {
    return object ? gd_from(GD(OBJECT), &object) : GD_NULL;
}

static void point_at(GDExtensionConstVariantPtr *pointers, const gd_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pointers[i] = &values[i];
    }
}

gd_value gd_construct(gd_type type, const gd_value *arguments, size_t count) {
    GDExtensionConstVariantPtr pointers[GD_MAX_ARGUMENTS] = {0};
    point_at(pointers, arguments, count);
    gd_value value;
    GDExtensionCallError error;
    gd.variant_construct(type, &value, pointers, (int32_t)count, &error);
    return adopt(value);
}

gd_value gd_empty(gd_type type) {
    return gd_construct(type, NULL, 0);
}

gd_value gd_sized(gd_type type, size_t count) {
    const gd_value array = gd_empty(type);
    GD_CALL(array, "resize", gd_int((int64_t)count));
    return array;
}

gd_value gd_array(const gd_value *items, size_t count) {
    const gd_value array = gd_sized(GD(ARRAY), count);
    for (size_t i = 0; i < count; i++) {
        gd_set_at(array, i, items[i]);
    }
    return array;
}

// A Variant of a new resource would be its only reference, and free it. So this uses no Variant.
void gd_finish_object(GDExtensionObjectPtr object) {
    const GDExtensionInt signature_hash = 4023243586;
    const int64_t postinitialize = 0;
    const GDExtensionBool reversed = false;
    gd_value names[] = {gd_name("Object"), gd_name("notification")};
    gd.object_method_bind_ptrcall(
        gd.classdb_get_method_bind(gd_native(&names[0]), gd_native(&names[1]), signature_hash),
        object, (GDExtensionConstTypePtr[]){&postinitialize, &reversed}, NULL);
}

gd_value gd_new(const char *name) {
    gd_value class_name = gd_name(name);
    GDExtensionObjectPtr object = gd.classdb_construct_object2(gd_native(&class_name));
    if (object) {
        gd_finish_object(object);
    }
    return gd_object(object);
}

gd_value gd_singleton(const char *name) {
    gd_value key = gd_name(name);
    return gd_object(gd.global_get_singleton(gd_native(&key)));
}

bool gd_is_editor(void) {
    return gd_true(gd_call(gd_singleton("Engine"), "is_editor_hint"));
}

gd_type gd_type_of(gd_value value) {
    return gd.variant_get_type(&value);
}

bool gd_is_null(gd_value value) {
    return gd_type_of(value) == GD(NIL);
}

const char *gd_type_name(gd_type type) {
    void *native;
    gd.variant_get_type_name(type, &native);
    return gd_text(from_text(GD(STRING), native));
}

bool gd_converts(gd_value value, gd_type type) {
    return gd.variant_can_convert_strict(gd_type_of(value), type);
}

gd_value gd_as(gd_value value, gd_type type) {
    if (gd_type_of(value) == type) {
        return value;
    }
    if (gd_is_null(value)) {
        return gd_empty(type);
    }
    const gd_value converted = gd_construct(type, &value, 1);
    return gd_type_of(converted) == type ? converted : gd_empty(type);
}

void *gd_native(gd_value *value) {
    return gd.variant_get_ptr_internal_getter(gd_type_of(*value))(value);
}

bool gd_true(gd_value value) {
    return gd.variant_booleanize(&value);
}

int64_t gd_to_int(gd_value value) {
    value = gd_as(value, GD(INT));
    return *(const int64_t *)gd_native(&value);
}

double gd_to_float(gd_value value) {
    value = gd_as(value, GD(FLOAT));
    return *(const double *)gd_native(&value);
}

const char *gd_text(gd_value value) {
    value = gd_as(value, GD(STRING));
    const GDExtensionInt length = gd.string_to_utf8_chars(gd_native(&value), NULL, 0);
    char *text = gd_scratch((size_t)length + 1, 1);
    gd.string_to_utf8_chars(gd_native(&value), text, length);
    return text;
}

GDExtensionObjectPtr gd_to_object(gd_value value) {
    return gd_type_of(value) == GD(OBJECT)
               ? gd.object_get_instance_from_id(gd.variant_get_object_instance_id(&value))
               : NULL;
}

bool gd_is_a(gd_value object, const char *class_name) {
    return gd_to_object(object) && gd_true(GD_CALL(object, "is_class", gd_string(class_name)));
}

size_t gd_size(gd_value collection) {
    return (size_t)gd_to_int(gd_call(collection, "size"));
}

void *gd_items(gd_value packed) {
    if (!gd_true(packed)) {
        return NULL;
    }
    void *native = gd_native(&packed);
    switch (gd_type_of(packed)) {
    case GD(PACKED_BYTE_ARRAY):
        return gd.packed_byte_array_operator_index(native, 0);
    case GD(PACKED_INT32_ARRAY):
        return gd.packed_int32_array_operator_index(native, 0);
    case GD(PACKED_INT64_ARRAY):
        return gd.packed_int64_array_operator_index(native, 0);
    case GD(PACKED_FLOAT32_ARRAY):
        return gd.packed_float32_array_operator_index(native, 0);
    case GD(PACKED_VECTOR2_ARRAY):
        return gd.packed_vector2_array_operator_index(native, 0);
    case GD(PACKED_VECTOR3_ARRAY):
        return gd.packed_vector3_array_operator_index(native, 0);
    case GD(PACKED_COLOR_ARRAY):
        return gd.packed_color_array_operator_index(native, 0);
    default:
        return NULL;
    }
}

static bool is_gone(gd_value value) {
    const gd_type type = gd_type_of(value);
    return type == GD(NIL) || (type == GD(OBJECT) && !gd_to_object(value));
}

gd_value gd_call_with(gd_value self, const char *method, const gd_value *arguments, size_t count) {
    if (is_gone(self)) {
        return GD_NULL;
    }
    GDExtensionConstVariantPtr pointers[GD_MAX_ARGUMENTS] = {0};
    point_at(pointers, arguments, count);
    void *name;
    gd.string_name_new_with_latin1_chars(&name, method, false);
    gd_value result;
    GDExtensionCallError error = {GDEXTENSION_CALL_OK, 0, 0};
    gd.variant_call(&self, &name, pointers, (GDExtensionInt)count, &result, &error);
    gd.variant_get_ptr_destructor(GD(STRING_NAME))(&name);
    if (error.error != GDEXTENSION_CALL_OK) {
        GD_ERROR("the engine refused a call of %s(), with error %d", method, (int)error.error);
    }
    return adopt(result);
}

gd_value gd_call(gd_value self, const char *method) {
    return gd_call_with(self, method, NULL, 0);
}

static gd_value get(gd_value self, gd_value key) {
    gd_value value = GD_NULL;
    GDExtensionBool exists;
    if (!is_gone(self)) {
        gd.variant_get(&self, &key, &value, &exists);
    }
    return adopt(value);
}

static void set(gd_value self, gd_value key, gd_value value) {
    GDExtensionBool is_set = true;
    if (!is_gone(self)) {
        gd.variant_set(&self, &key, &value, &is_set);
    }
    if (!is_set) {
        GD_ERROR("the engine refused to set %s", gd_text(key));
    }
}

gd_value gd_get(gd_value self, const char *key) {
    return get(self, gd_name(key));
}

void gd_set(gd_value self, const char *key, gd_value value) {
    set(self, gd_name(key), value);
}

gd_value gd_at(gd_value array, size_t index) {
    return get(array, gd_int((int64_t)index));
}

void gd_set_at(gd_value array, size_t index, gd_value value) {
    set(array, gd_int((int64_t)index), value);
}

const char *gd_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = gd_scratch(size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool gd_error(const char *message) {
    gd.print_error(message, "bulletweave", "bulletweave", 0, false);
    return false;
}

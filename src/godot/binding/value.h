// Godot's Variant as a C value, so that calling the engine reads much as it does in GDScript.
//
// Every value and string that a function here returns is a temporary. It lasts until the scope that
// it was made in is closed, and each call from the engine has a scope. To hold a value for longer,
// gd_keep it.
#ifndef BW_GODOT_VALUE_H
#define BW_GODOT_VALUE_H

#include "engine.h"

#include <stddef.h>
#include <stdint.h>

/// A Variant of a single-precision build. A plain copy borrows it. All zero is null.
typedef struct gd_value {
    uint64_t opaque[3];
} gd_value;

typedef GDExtensionVariantType gd_type;

#define GD(type) GDEXTENSION_VARIANT_TYPE_##type
#define GD_NULL ((gd_value){{0}})
#define GD_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GD_LIST(...) (const gd_value[]){__VA_ARGS__}, GD_COUNT(((const gd_value[]){__VA_ARGS__}))

/// The most arguments of a call, in either direction.
enum { GD_MAX_ARGUMENTS = 6 };

// Lifetimes

typedef size_t gd_scope;
gd_scope gd_open(void);
/// Frees the temporaries that were made on this thread since `scope` was opened.
void gd_close(gd_scope scope);
/// Zeroed temporary memory.
void *gd_scratch(size_t count, size_t size);
/// realloc for small blocks, which ends the process when memory runs out, as the engine does.
void *gd_grow(void *items, size_t count, size_t size);
/// Makes `slot` own a copy of `value`. Keep null in it before it goes away.
void gd_keep(gd_value *slot, gd_value value);

// From C

/// Copies a value of `type` as the engine lays it out, such as three floats for a Vector3.
gd_value gd_from(gd_type type, const void *native);
gd_value gd_bool(bool value);
gd_value gd_int(int64_t value);
gd_value gd_float(double value);
gd_value gd_string(const char *text);
/// A StringName, of ASCII text. The names of methods and keys below are ASCII too.
gd_value gd_name(const char *text);
gd_value gd_object(GDExtensionObjectPtr object);
gd_value gd_empty(gd_type type);
gd_value gd_construct(gd_type type, const gd_value *arguments, size_t count);
#define GD_MAKE(type, ...) gd_construct(GD(type), GD_LIST(__VA_ARGS__))
/// An Array or a packed array of `count` zeros.
gd_value gd_sized(gd_type type, size_t count);
gd_value gd_array(const gd_value *items, size_t count);
#define GD_ARRAY(...) gd_array(GD_LIST(__VA_ARGS__))
/// A new object of the class called `name`.
gd_value gd_new(const char *name);
gd_value gd_singleton(const char *name);
/// Whether this process is the editor, and not a game.
bool gd_is_editor(void);
/// Tells a newly constructed object that it is complete.
void gd_finish_object(GDExtensionObjectPtr object);

// To C. A value that does not convert gives zero.

gd_type gd_type_of(gd_value value);
bool gd_is_null(gd_value value);
const char *gd_type_name(gd_type type);
bool gd_converts(gd_value value, gd_type type);
gd_value gd_as(gd_value value, gd_type type);
/// The contents of a value as the engine lays them out. They may lie inside `*value`.
void *gd_native(gd_value *value);
/// False for null, zero, an empty collection and a freed object.
bool gd_true(gd_value value);
int64_t gd_to_int(gd_value value);
double gd_to_float(gd_value value);
const char *gd_text(gd_value value);
/// Null if it has been freed.
GDExtensionObjectPtr gd_to_object(gd_value value);
bool gd_is_a(gd_value object, const char *class_name);
size_t gd_size(gd_value collection);
/// The writable items of a packed array of numbers, vectors or colours; null if it is empty.
void *gd_items(gd_value packed);

// Calls and members. On null or on a freed object they do nothing, and give null.

gd_value gd_call_with(gd_value self, const char *method, const gd_value *arguments, size_t count);
#define GD_CALL(self, method, ...) gd_call_with(self, method, GD_LIST(__VA_ARGS__))
gd_value gd_call(gd_value self, const char *method);
/// A property or a dictionary's entry, or null if there is none.
gd_value gd_get(gd_value self, const char *key);
void gd_set(gd_value self, const char *key, gd_value value);
gd_value gd_at(gd_value array, size_t index);
void gd_set_at(gd_value array, size_t index, gd_value value);

// Messages

#ifdef __GNUC__
#define GD_PRINTF __attribute__((format(printf, 1, 2)))
#else
#define GD_PRINTF
#endif
GD_PRINTF const char *gd_format(const char *format, ...);
/// Shows an error in the debugger and the log. Returns false.
bool gd_error(const char *message);
#define GD_ERROR(...) gd_error(gd_format(__VA_ARGS__))

#endif

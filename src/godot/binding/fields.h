// Resolves and checks the typed, named values of a class's tables.
#ifndef BW_GODOT_FIELDS_H
#define BW_GODOT_FIELDS_H

#include "class.h"

/// `text` with 2D or 3D for each `#D`. Null gives an empty string.
gd_value gd_in_dimension(const char *text, bool is_2d);

/// The engine's type for a field's. That of GD_ANY is null's.
gd_type gd_resolve(int type, bool is_2d);

/// Converts `*value` to what `field` takes, or returns false.
bool gd_accept(const gd_field *field, bool is_2d, gd_value *value);

/// Reads a dictionary into one value for each of `fields`, null where it is left out.
/// An unknown key or a value of the wrong type is an error.
bool gd_read_options(gd_value options, const gd_field *fields, bool is_2d, gd_value *values);

/// The value that a property starts with.
gd_value gd_initial_value(const gd_property *property, bool is_2d);

size_t gd_argument_count(const gd_method *method);

/// Whether a method's last argument may be left out.
bool gd_has_optional_argument(const gd_method *method);

#endif

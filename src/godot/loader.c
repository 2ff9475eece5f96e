// Loads .yaml files that are attack files as resources.
#include "loader.h"
#include "attack_file.h"

#include <string.h>

static gd_value recognized_extensions(void *self, const gd_value *arguments) {
    return GD_ARRAY(gd_string("yaml"), gd_string("yml"));
}

static gd_value handles_type(void *self, const gd_value *arguments) {
    return GD_CALL(gd_singleton("ClassDB"), "is_parent_class", gd_name(attack_file_class.name),
                   arguments[0]);
}

/// Whether the word `bulletweave` is there, in UTF-8 or in UTF-16. Other YAML is none of our
/// business.
static bool names_the_format(gd_value bytes) {
    const size_t size = gd_size(bytes);
    const char *given = gd_items(bytes);
    char *text = gd_scratch(size + 1, 1);
    for (size_t i = 0, length = 0; i < size; i++) {
        text[length] = given[i];
        length += given[i] != '\0';
    }
    return strstr(text, "bulletweave") != NULL;
}

bool is_yaml_path(gd_value path) {
    const gd_value extension = gd_call(gd_call(path, "get_extension"), "to_lower");
    return gd_true(GD_CALL(recognized_extensions(NULL, NULL), "has", extension));
}

static bool is_attack_file(gd_value path) {
    return is_yaml_path(path) && gd_true(file_access("file_exists", path)) &&
           names_the_format(file_access("get_file_as_bytes", path));
}

static gd_value recognize_path(void *self, const gd_value *arguments) {
    return gd_bool(is_attack_file(arguments[0]));
}

/// An export takes every file with a loader's extension, unless that is a text file.
static gd_value resource_type(void *self, const gd_value *arguments) {
    if (is_attack_file(arguments[0])) {
        return gd_string(attack_file_class.name);
    }
    return gd_string(is_yaml_path(arguments[0]) ? "TextFile" : "");
}

static gd_value load(void *self, const gd_value *arguments) {
    const gd_value resource = gd_new(attack_file_class.name);
    gd_set(resource, "source_path", arguments[0]);
    return resource;
}

static const gd_method loader_methods[] = {
    {"_get_recognized_extensions", recognized_extensions, GD(PACKED_STRING_ARRAY)},
    {"_handles_type", handles_type, GD(BOOL), {{"type", GD(STRING_NAME)}}},
    {"_get_resource_type", resource_type, GD(STRING), {{"path", GD(STRING)}}},
    {"_recognize_path", recognize_path, GD(BOOL), {{"path", GD(STRING)}}},
    {"_load", load, GD_ANY, {{"path", GD(STRING)}}},
    {0},
};

const gd_class loader_class = {
    .name = "BulletweaveLoader",
    .parent = "ResourceFormatLoader",
    .size = sizeof(gd_instance),
    .methods = {loader_methods},
};

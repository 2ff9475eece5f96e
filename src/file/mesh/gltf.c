// Copies the geometry of a glTF 2 model, and refuses the features that assimp would misread.
#include "file/mesh/gltf.h"

#include "base/expressions/number.h"
#include "file/yaml/json.h"

#include <stdio.h>
#include <string.h>

enum { FLOAT_COMPONENTS = 5126, MAX_JOINTS = 65536 };

/// A .glb opens with "glTF", its version, its size, and the size and type of its chunk of JSON.
enum { GLB_VERSION_AT = 4, GLB_SIZE_AT = 8, GLB_JSON_SIZE_AT = 12, GLB_HEADER_SIZE = 20 };

typedef struct copier {
    const bw_yaml *root;
    bw_array *json;
    uint32_t unbound_joints; ///< The most joints in a skin that has no inverse bind matrices.
} copier;

/// A member of an object that is copied. If its value is a list, this describes each item.
typedef struct member {
    const char *key;
    const struct member *members; ///< Ended by one with no key. Null copies the value whole.
    bool (*add_members)(const copier *copy, const bw_yaml *object, uint32_t index);
    bool (*add_item)(const copier *copy); ///< To the end of the list, if a skin needs it.
} member;

static uint32_t length_of(const bw_yaml *list) {
    return bw_yaml_is(list, BW_YAML_LIST) ? list->count : 0;
}

/// The value of a number, or -1.
static double number_of(const bw_yaml *node) {
    double number = 0.0;
    const bool is_number =
        bw_yaml_is(node, BW_YAML_TEXT) && bw_number_parse(node->text, node->count, &number);
    return is_number ? number : -1.0;
}

/// The position in `list` that the number `index` stands for, or BW_NOT_FOUND.
static uint32_t position_in(const bw_yaml *list, const bw_yaml *index) {
    const double number = number_of(index);
    return number >= 0.0 && number < length_of(list) ? (uint32_t)number : BW_NOT_FOUND;
}

static bool add_number(const copier *copy, const char *before, size_t number, const char *after) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%lu", (unsigned long)number);
    return bw_json_add(copy->json, before) && bw_json_add(copy->json, digits) &&
           bw_json_add(copy->json, after);
}

/// assimp links a bone to its node by name alone, and the file's own names need not differ.
static bool add_node_name(const copier *copy, const bw_yaml *node, uint32_t index) {
    return bw_json_add_key(copy->json, "name") &&
           add_number(copy, "\"", index, bw_yaml_get(node, "skin") ? BW_GLTF_SKINNED "\"" : "\"");
}

// assimp crashes on a skin with no inverse bind matrices. These four give it some, in a new
// accessor, view and buffer.

static bool add_bind_matrices(const copier *copy, const bw_yaml *skin, uint32_t index) {
    (void)index;
    return bw_yaml_get(skin, "inverseBindMatrices") ||
           (bw_json_add_key(copy->json, "inverseBindMatrices") &&
            add_number(copy, "", length_of(bw_yaml_get(copy->root, "accessors")), ""));
}

static bool add_bind_accessor(const copier *copy) {
    return add_number(copy, "{\"componentType\":5126,\"type\":\"MAT4\",\"bufferView\":",
                      length_of(bw_yaml_get(copy->root, "bufferViews")), "") &&
           add_number(copy, ",\"count\":", copy->unbound_joints, "}");
}

static bool add_bind_view(const copier *copy) {
    return add_number(copy, "{\"buffer\":", length_of(bw_yaml_get(copy->root, "buffers")), "") &&
           add_number(copy, ",\"byteLength\":", 64 * (size_t)copy->unbound_joints, "}");
}

static bool add_bind_buffer(const copier *copy) {
    const size_t triples = 22 * (size_t)copy->unbound_joints; // 66 bytes hold a matrix.
    bool fits = add_number(copy, "{\"byteLength\":", 3 * triples,
                           ",\"uri\":\"data:application/octet-stream;base64,");
    for (size_t i = 0; fits && i < triples; i++) {
        fits = bw_json_add(copy->json, "AAAA");
    }
    return fits && bw_json_add(copy->json, "\"}");
}

#define WHOLE(name)                                                                                \
    { .key = (name) }

static const member attribute_members[] = {
    WHOLE("POSITION"), WHOLE("NORMAL"), WHOLE("JOINTS_0"), WHOLE("WEIGHTS_0"), {0}};
static const member draco_members[] = {
    WHOLE("bufferView"), {"attributes", .members = attribute_members}, {0}};
static const member extension_members[] = {{"KHR_draco_mesh_compression", .members = draco_members},
                                           {0}};
static const member primitive_members[] = {{"attributes", .members = attribute_members},
                                           {"extensions", .members = extension_members},
                                           WHOLE("indices"),
                                           WHOLE("mode"),
                                           {0}};
static const member mesh_members[] = {{"primitives", .members = primitive_members}, {0}};
static const member node_members[] = {
    WHOLE("children"), WHOLE("matrix"), WHOLE("translation"), WHOLE("rotation"),
    WHOLE("scale"),    WHOLE("mesh"),   WHOLE("skin"),        {0}};
static const member skin_members[] = {WHOLE("joints"), WHOLE("inverseBindMatrices"), {0}};
static const member scene_members[] = {WHOLE("nodes"), {0}};
static const member asset_members[] = {WHOLE("version"), {0}};
static const member root_members[] = {
    {"asset", .members = asset_members},
    {"scenes", .members = scene_members},
    {"nodes", .members = node_members, .add_members = add_node_name},
    {"meshes", .members = mesh_members},
    {"skins", .members = skin_members, .add_members = add_bind_matrices},
    {"accessors", .add_item = add_bind_accessor},
    {"bufferViews", .add_item = add_bind_view},
    {"buffers", .add_item = add_bind_buffer},
    WHOLE("scene"),
    WHOLE("extensionsUsed"),
    WHOLE("extensionsRequired"),
    {0}};

static bool copy_value(const copier *copy, const bw_yaml *node, const member *rule,
                       uint32_t index) {
    bool fits = true;
    if (node->kind == BW_YAML_LIST) {
        fits = bw_json_add(copy->json, "[");
        for (uint32_t i = 0; fits && i < node->count; i++) {
            fits =
                bw_json_add(copy->json, i ? "," : "") && copy_value(copy, &node->items[i], rule, i);
        }
        if (fits && rule->add_item && copy->unbound_joints > 0) {
            fits = bw_json_add(copy->json, node->count ? "," : "") && rule->add_item(copy);
        }
        return fits && bw_json_add(copy->json, "]");
    }
    if (node->kind != BW_YAML_MAP || !rule->members) {
        return bw_json_add_value(copy->json, node);
    }
    fits = bw_json_add(copy->json, "{");
    for (const member *inner = rule->members; fits && inner->key; inner++) {
        const bw_yaml *value = bw_yaml_get(node, inner->key);
        fits = !value ||
               (bw_json_add_key(copy->json, inner->key) && copy_value(copy, value, inner, 0));
    }
    return fits && (!rule->add_members || rule->add_members(copy, node, index)) &&
           bw_json_add(copy->json, "}");
}

static bool refuse(bw_surface *surface, const char *feature) {
    (void)snprintf(surface->problem, sizeof surface->problem,
                   "it uses %.100s, which is not supported; export it without that", feature);
    return false;
}

static bool check_compression(const bw_yaml *root, bw_surface *surface) {
    const bw_yaml *required = bw_yaml_get(root, "extensionsRequired");
    for (uint32_t i = 0; i < length_of(required); i++) {
        const bw_yaml *name = &required->items[i];
        if (name->kind == BW_YAML_TEXT && strstr(name->text, "_meshopt_compression")) {
            return refuse(surface, name->text);
        }
    }
    return true;
}

static bool holds_integers(const bw_yaml *root, const bw_yaml *primitive, const char *attribute) {
    const bw_yaml *accessors = bw_yaml_get(root, "accessors");
    const uint32_t at =
        position_in(accessors, bw_yaml_get(bw_yaml_get(primitive, "attributes"), attribute));
    return at != BW_NOT_FOUND &&
           number_of(bw_yaml_get(&accessors->items[at], "componentType")) != FLOAT_COMPONENTS;
}

static bool check_meshes(bw_gltf *model, const bw_yaml *root, bw_surface *surface) {
    const bw_yaml *meshes = bw_yaml_get(root, "meshes");
    for (uint32_t i = 0; i < length_of(meshes); i++) {
        const bw_yaml *primitives = bw_yaml_get(&meshes->items[i], "primitives");
        for (uint32_t k = 0; k < length_of(primitives); k++) {
            const bw_yaml *primitive = &primitives->items[k];
            if (holds_integers(root, primitive, "POSITION") ||
                holds_integers(root, primitive, "NORMAL")) {
                return refuse(surface, "quantized vertices (KHR_mesh_quantization)");
            }
            model->has_integer_weights |= holds_integers(root, primitive, "WEIGHTS_0");
        }
    }
    return true;
}

/// assimp keeps a skin's bones on the mesh, so a mesh can have only one.
static bool check_nodes(const bw_yaml *root, bw_store *store, bw_surface *surface) {
    const bw_yaml *nodes = bw_yaml_get(root, "nodes");
    const bw_yaml *meshes = bw_yaml_get(root, "meshes");
    const bw_yaml **skins = bw_store_take(store, length_of(meshes), sizeof(const bw_yaml *));
    if (!skins) {
        return bw_surface_fail(surface, "out of memory");
    }
    for (uint32_t i = 0; i < length_of(nodes); i++) {
        const bw_yaml *node = &nodes->items[i];
        if (bw_yaml_get(bw_yaml_get(node, "extensions"), "EXT_mesh_gpu_instancing")) {
            return refuse(surface, "instanced meshes (EXT_mesh_gpu_instancing)");
        }
        const bw_yaml *skin = bw_yaml_get(node, "skin");
        const uint32_t mesh = position_in(meshes, bw_yaml_get(node, "mesh"));
        if (skin && mesh != BW_NOT_FOUND) {
            if (skins[mesh] && number_of(skins[mesh]) != number_of(skin)) {
                return refuse(surface, "one mesh with several skins");
            }
            skins[mesh] = skin;
        }
    }
    return true;
}

static bool check_skins(copier *copy, bw_surface *surface) {
    const bw_yaml *skins = bw_yaml_get(copy->root, "skins");
    const bw_yaml *accessors = bw_yaml_get(copy->root, "accessors");
    for (uint32_t i = 0; i < length_of(skins); i++) {
        const uint32_t joints = length_of(bw_yaml_get(&skins->items[i], "joints"));
        const bw_yaml *matrices = bw_yaml_get(&skins->items[i], "inverseBindMatrices");
        const uint32_t at = position_in(accessors, matrices);
        const bool has_enough =
            at != BW_NOT_FOUND && number_of(bw_yaml_get(&accessors->items[at], "count")) >= joints;
        if (joints == 0 || joints > MAX_JOINTS || (matrices && !has_enough)) {
            return bw_surface_fail(surface, "a skin needs from 1 to 65536 joints, and an inverse "
                                            "bind matrix for each if it has any");
        }
        if (!matrices && joints > copy->unbound_joints) {
            copy->unbound_joints = joints;
        }
    }
    return true;
}

/// Appends the copy of the JSON to the model's bytes, unless it is of another version.
static bool copy_json(bw_gltf *model, const void *json, size_t size, bw_store *store,
                      bw_surface *surface) {
    static const bw_yaml_limits limits = {8000000, BW_FILE_MAX_ASSET_BYTES};
    static const member whole_file = {"", .members = root_members};
    bw_file_error error;
    bw_mistakes mistakes = bw_mistakes_begin("", &error);
    copier copy = {bw_yaml_parse(json, size, limits, store, &mistakes), &model->bytes, 0};
    if (!copy.root) {
        (void)snprintf(surface->problem, sizeof surface->problem, "line %u of its JSON: %.200s",
                       (unsigned)error.line, error.message);
        return false;
    }
    if (number_of(bw_yaml_get(bw_yaml_get(copy.root, "asset"), "version")) < 2.0) {
        return true;
    }
    return check_compression(copy.root, surface) && check_meshes(model, copy.root, surface) &&
           check_nodes(copy.root, store, surface) && check_skins(&copy, surface) &&
           (copy_value(&copy, copy.root, &whole_file, 0) ||
            bw_surface_fail(surface, "out of memory"));
}

static size_t read_word(const unsigned char *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

static void write_word(const bw_array *bytes, size_t at, size_t word) {
    for (size_t i = 0; i < 4; i++) {
        ((unsigned char *)bytes->items)[at + i] = (unsigned char)(word >> 8 * i);
    }
}

static bool copy_glb(bw_gltf *model, const unsigned char *bytes, size_t size, bw_store *store,
                     bw_surface *surface) {
    bw_array *copy = &model->bytes;
    const size_t json_size = read_word(bytes + GLB_JSON_SIZE_AT);
    if (read_word(bytes + GLB_VERSION_AT) != 2) {
        return bw_surface_fail(surface, "only version 2 of binary glTF is supported");
    }
    if (json_size > size - GLB_HEADER_SIZE || read_word(bytes + GLB_SIZE_AT) > size) {
        return bw_surface_fail(surface, "the file is cut short");
    }
    if (!bw_array_add(copy, bytes, GLB_HEADER_SIZE, 1)) {
        return bw_surface_fail(surface, "out of memory");
    }
    const unsigned char *json = bytes + GLB_HEADER_SIZE;
    const unsigned char *padding = memchr(json, 0, json_size); // Some exporters pad with zeros.
    if (!copy_json(model, json, padding ? (size_t)(padding - json) : json_size, store, surface)) {
        return false;
    }
    const bool is_padded = bw_array_add(copy, "   ", (4 - copy->count % 4) % 4, 1);
    write_word(copy, GLB_JSON_SIZE_AT, copy->count - GLB_HEADER_SIZE);
    if (!is_padded ||
        !bw_array_add(copy, json + json_size, size - GLB_HEADER_SIZE - json_size, 1)) {
        return bw_surface_fail(surface, "out of memory");
    }
    write_word(copy, GLB_SIZE_AT, copy->count);
    return true;
}

bool bw_gltf_copy_geometry(bw_gltf *model, const void *bytes, size_t size, bw_surface *surface) {
    bw_store store = {0};
    const bool is_glb = size >= GLB_HEADER_SIZE && memcmp(bytes, "glTF", 4) == 0;
    const bool is_copied = is_glb ? copy_glb(model, bytes, size, &store, surface)
                                  : copy_json(model, bytes, size, &store, surface);
    bw_store_free(&store);
    return is_copied;
}

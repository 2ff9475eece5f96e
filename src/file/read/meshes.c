// Reading the meshes that a file names, each once for each way in which it is used.
#include "base/expressions/number.h"
#include "file/mesh/import.h"
#include "file/read/keys.h"
#include "text/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Limits for a whole file: the children of its mesh layers, and the triangles of its targets.
enum { MAX_FILE_PATHS = 4194304, MAX_FILE_TRIANGLES = 4194304 };

#define NO_WELD (-1.0)

const bw_keys bw_mesh_file_keys = {
    "mesh_file",
    (const bw_rule[]){{"file", BW_OTHER, BW_REQUIRED}, {"scale", BW_OTHER}, {"up", BW_OTHER}, {0}},
    NULL};

typedef struct request {
    const bw_yaml *file;
    double scale, weld;
    bw_axis up;
    bool is_shape;
} request;

/// What was made of a mesh: paths, or else the number of a mesh in the scene.
typedef struct product {
    const bw_path *paths;
    uint32_t path_count;
    uint32_t mesh;
} product;

/// `weld` is a distance, or true for positions that are equal.
static double read_weld(bw_file_reader *reader, const bw_yaml *node) {
    double distance = 0.0;
    if (!node) {
        return NO_WELD;
    }
    if (node->kind == BW_YAML_TEXT && bw_number_parse(node->text, node->count, &distance)) {
        return bw_read_number(reader, node, "weld", &bw_not_negative);
    }
    return bw_read_bool(reader, node, "weld") ? 0.0 : NO_WELD;
}

static request read_request(bw_file_reader *reader, const bw_yaml *node, bool is_shape) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    const bw_yaml *scale = bw_yaml_get(node, "scale");
    const bw_yaml *up = bw_yaml_get(node, "up");
    request asked = {.file = node->kind == BW_YAML_MAP ? bw_yaml_get(node, "file") : node};
    asked.scale = scale ? bw_read_number(reader, scale, "scale", &bw_positive) : 1.0;
    asked.up = up ? (bw_axis)bw_read_choice(reader, up, "up", axes) : BW_AXIS_Z;
    asked.weld = read_weld(reader, bw_yaml_get(node, "weld"));
    asked.is_shape = is_shape;
    if (asked.file->kind != BW_YAML_TEXT || asked.file->count == 0) {
        bw_read_wrong(reader, asked.file, is_shape ? "mesh" : "file", "the path of a mesh");
    }
    return asked;
}

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    while (dot && *extensions && !bw_text_is_word(dot + 1, *extensions)) {
        extensions++;
    }
    return dot && *extensions;
}

static bool load_surface(bw_file_reader *reader, const char *written_path, bw_surface *surface) {
    static const char *const own[] = {"obj", NULL};
    static const char *const imported[] = {"gltf", "glb", "fbx", "ply", "stl", NULL};
    const char *path = bw_asset_path(&reader->scratch, reader->file->name, written_path);
    if (!path) {
        return bw_surface_fail(surface, "out of memory");
    }
    if (!has_extension(path, own) && !has_extension(path, imported)) {
        return bw_surface_fail(surface,
                               "its name must end in .obj, .gltf, .glb, .fbx, .ply or .stl");
    }
    bw_asset asset;
    if (!bw_asset_open(&asset, &reader->assets, path, BW_FILE_MAX_ASSET_BYTES)) {
        return bw_surface_fail(surface, asset.problem);
    }
    const bool is_read = has_extension(path, own)
                             ? bw_surface_read_obj(surface, asset.bytes, asset.size)
                             : bw_surface_import(surface, path, &asset, &reader->assets);
    bw_asset_close(&asset, &reader->assets);
    return is_read &&
           (surface->corners.count > 0 || bw_surface_fail(surface, "it has no vertices"));
}

/// A copy of a list's items that lasts as long as the file, or null.
static const void *keep_items(bw_file_reader *reader, const request *asked, const bw_array *list,
                              size_t item_size) {
    void *copy = bw_read_take(reader, asked->file, list->count, item_size);
    return copy ? memcpy(copy, list->items, list->count * item_size) : NULL;
}

static bool make_paths(bw_file_reader *reader, const request *asked, bw_surface *surface,
                       product *made) {
    bw_array paths = {0};
    if (bw_surface_paths(surface, asked->weld, &paths)) {
        made->paths = keep_items(reader, asked, &paths, sizeof(bw_path));
        made->path_count = (uint32_t)paths.count;
    }
    free(paths.items);
    return made->paths != NULL;
}

static bool make_mesh(bw_file_reader *reader, const request *asked, bw_surface *surface,
                      product *made) {
    bw_array indices = {0};
    bw_array *meshes = &reader->file->scene.meshes;
    bw_model_mesh mesh = {bw_mesh_def_default(), asked->file->place};
    if (bw_surface_triangles(surface, &indices)) {
        mesh.def.positions = keep_items(reader, asked, &surface->positions, sizeof(bw_vec3));
        mesh.def.indices = keep_items(reader, asked, &indices, sizeof(uint32_t));
        mesh.def.vertex_count = (uint32_t)surface->positions.count;
        mesh.def.triangle_count = (uint32_t)(indices.count / 3);
    }
    free(indices.items);
    made->mesh = (uint32_t)meshes->count;
    reader->triangle_count += mesh.def.triangle_count;
    if (reader->triangle_count > MAX_FILE_TRIANGLES) {
        return bw_surface_fail(surface, "too many triangles: the limit for a file is 4194304");
    }
    return mesh.def.indices && bw_surface_add(surface, meshes, &mesh, sizeof mesh);
}

static bool make_product(bw_file_reader *reader, const request *asked, product *made) {
    bw_surface surface = {0};
    const bool is_made =
        load_surface(reader, asked->file->text, &surface) &&
        bw_surface_orient(&surface, asked->scale, asked->up) &&
        (asked->is_shape ? make_mesh : make_paths)(reader, asked, &surface, made) &&
        bw_surface_add(&surface, &reader->meshes, made, sizeof *made);
    bw_surface_free(&surface);
    return is_made ||
           bw_mistake(reader->mistakes, asked->file->place, "cannot read the mesh '%.200s': %s",
                      asked->file->text, surface.problem);
}

/// A cache key, which is equal for equal requests. Null if memory ran out.
static const char *request_key(bw_file_reader *reader, const request *asked) {
    const size_t size = asked->file->count + 80;
    char *key = bw_store_take(&reader->scratch, size, 1);
    if (key) {
        (void)snprintf(key, size, "%d %d %a %a %s", asked->is_shape, (int)asked->up, asked->scale,
                       asked->weld, asked->file->text);
    }
    return key;
}

static bool obtain(bw_file_reader *reader, const bw_yaml *node, bool is_shape, product *made) {
    const request asked = read_request(reader, node, is_shape);
    if (bw_read_failed(reader) || reader->is_trial) {
        return false;
    }
    const char *key = request_key(reader, &asked);
    const uint32_t number = key ? bw_lookup_add(&reader->mesh_keys, key) : BW_NOT_FOUND;
    if (number == BW_NOT_FOUND) {
        return bw_mistake_memory(reader->mistakes, node->place);
    }
    if (number >= reader->meshes.count) {
        return make_product(reader, &asked, made);
    }
    *made = ((const product *)reader->meshes.items)[number];
    return true;
}

void bw_read_mesh_paths(bw_file_reader *reader, const bw_yaml *node, bw_layer *layer) {
    product made = {0};
    if (!obtain(reader, node, false, &made)) {
        return;
    }
    layer->count = made.path_count;
    layer->stride = sizeof(bw_path);
    layer->starts = &made.paths->start.x;
    layer->directions = &made.paths->direction.x;
    reader->path_count += made.path_count;
    if (reader->path_count > MAX_FILE_PATHS) {
        bw_mistake(reader->mistakes, node->place,
                   "too many vertices in the file's mesh layers: the limit is %d", MAX_FILE_PATHS);
    }
}

bw_mesh_id bw_read_mesh_shape(bw_file_reader *reader, const bw_yaml *node) {
    product made = {0};
    const bool has_options = node->kind == BW_YAML_MAP;
    const bool is_read =
        (!has_options || bw_read_map(reader, node, "mesh", &bw_mesh_file_keys, NULL)) &&
        obtain(reader, node, true, &made);
    return (bw_mesh_id){made.mesh, is_read};
}

// glTF models are placed as the specification says, or refused by the feature that they use.
#include "reading.h"

#include <math.h>
#include <string.h>

#ifdef BW_HAS_ASSIMP

/// The one buffer of every model here: a triangle in the plane z = 0, and what a skin needs.
static const struct {
    float positions[3][3], slanted_normals[3][3];
    uint8_t joints[3][4];
    float weights[3][4];
    uint8_t byte_weights[3][4];
    float inverse_binds[2][16];
} buffer = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
            {{0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}, {0.6F, 0, 0.8F}},
            {{0}, {1}, {0, 1}},
            {{1}, {1}, {0.5F, 0.5F}},
            {{255}, {255}, {128, 127}},
            {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
             {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}}};

#define PLAIN "'POSITION': 0"
#define SKINNED PLAIN ", 'JOINTS_0': 2, 'WEIGHTS_0': 3"
#define BYTE_SKINNED PLAIN ", 'JOINTS_0': 2, 'WEIGHTS_0': 4"
/// A mesh and two joints of one name, under a root at y = 10. The second joint is at z = `height`.
#define RIG(height)                                                                                \
    "{'children': [1, 2], 'translation': [0, 10, 0]}, {'mesh': 0, 'skin': 0, 'scale': [5, 5, 5]}," \
    "{'name': 'j', 'children': [3]}, {'name': 'j', 'translation': [0, 0, " height "]}"
#define BOUND ", 'skins': [{'joints': [2, 3], 'inverseBindMatrices': 5}]"

typedef struct model {
    const char *nodes, *attributes; ///< The first node is the scene's root.
    const char *more;               ///< Further members of the file.
    const char *uri, *buffer_path;  ///< How the file names its buffer, and where that is.
} model;

static const char *or_else(const char *text, const char *usual) {
    return text ? text : usual;
}

static const char *json_of(const model *m) {
    char *json = text_of(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [%s],"
        "'meshes': [{'primitives': [{'attributes': {%s}}]}],"
        "'buffers': [{'byteLength': 272, 'uri': '%s'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 272}], 'accessors': ["
        "{'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 72, 'componentType': 5121, 'count': 3, 'type': 'VEC4'},"
        "{'bufferView': 0, 'byteOffset': 84, 'componentType': 5126, 'count': 3, 'type': 'VEC4'},"
        "{'bufferView': 0, 'byteOffset': 132, 'componentType': 5121, 'count': 3, 'type': 'VEC4'},"
        "{'bufferView': 0, 'byteOffset': 144, 'componentType': 5126, 'count': 2, 'type': 'MAT4'},"
        "{'bufferView': 0, 'byteOffset': 0, 'componentType': 5123, 'count': 3, 'type': 'VEC3'}]%s}",
        or_else(m->nodes, "{'mesh': 0}"), or_else(m->attributes, PLAIN), or_else(m->uri, "a.bin"),
        or_else(m->more, ""));
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return json;
}

static const void *open_model(void *context, const char *path, size_t *size) {
    const model *m = context;
    if (strcmp(path, "100%25/a.gltf") == 0) {
        const char *json = json_of(m);
        *size = strlen(json);
        return json;
    }
    *size = sizeof buffer;
    return strcmp(path, text_of("100%%25/%s", or_else(m->buffer_path, "a.bin"))) == 0 ? &buffer
                                                                                      : NULL;
}

/// Its bullets start a length of 1 along their normals. The folder's name looks like an escape.
static bw_file *read_model(model m, bw_file_error *error) {
    static const char text[] =
        ORB "patterns: {p: {bullet: orb, layers: [mesh: {file: a.gltf, distance: 1}]}}";
    const bw_assets assets = {.open = open_model, .context = &m};
    return bw_file_parse("100%25/a.yaml", text, sizeof text - 1, &assets, error);
}

static void assert_bullets(model m, size_t count, const double (*expected)[3]) {
    bw_file_error error;
    const bw_file *file = keep_file(read_model(m, &error), &error);
    bw_bullet_state bullets[6];
    assert_int_equal(list_bullets(start_file(file, 0.0).world, bullets, 6), count);
    for (size_t i = 0; i < count; i++) {
        assert_vec3(bullets[i].position, expected[i][0], expected[i][1], expected[i][2], 1e-5);
    }
}

static void assert_not_read(model m, const char *cause) {
    bw_file_error error;
    assert_null(read_model(m, &error));
    assert_says(error.message, cause);
}

static const double triangle[][3] = {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}};

static void lamps_and_cameras_of_one_name_are_passed_over(void **state) {
    (void)state;
    const model lit = {
        .nodes = "{'mesh': 0, 'children': [1, 2]},"
                 "{'name': 'A', 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
                 "{'name': 'A', 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}",
        .more =
            ", 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}],"
            "'extensionsUsed': ['KHR_lights_punctual'],"
            "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {}}]}}"};
    assert_bullets(lit, 3, triangle);
}

static void a_mesh_appears_at_each_node_that_has_it(void **state) {
    (void)state;
    const model twice = {.nodes =
                             "{'mesh': 0, 'children': [1], 'scale': [2, 2, 2]},"
                             "{'mesh': 0, 'translation': [3, 0, 0], 'rotation': [1, 0, 0, 0]}"};
    assert_bullets(
        twice, 6,
        (const double[][3]){{0, 0, 1}, {2, 0, 1}, {0, 2, 1}, {6, 0, -1}, {8, 0, -1}, {6, -2, -1}});
}

static void mirrored_and_stretched_meshes_still_face_outward(void **state) {
    (void)state;
    assert_bullets((model){.nodes = "{'mesh': 0, 'scale': [-1, 1, 1]}"}, 3,
                   (const double[][3]){{0, 0, 1}, {-1, 0, 1}, {0, 1, 1}});
    assert_bullets((model){.nodes = "{'mesh': 0, 'scale': [1, 1, -1]}"}, 3,
                   (const double[][3]){{0, 0, -1}, {1, 0, -1}, {0, 1, -1}});
    // The normal (0.6, 0, 0.8) is divided by the scale, which gives (-0.2, 0, 0.2).
    const double half = sqrt(0.5);
    assert_bullets(
        (model){.nodes = "{'mesh': 0, 'scale': [-3, 1, 4]}", .attributes = PLAIN ", 'NORMAL': 1"},
        3, (const double[][3]){{-half, 0, half}, {-3 - half, 0, half}, {-half, 1, half}});
}

static void a_skinned_mesh_follows_its_joints_and_not_its_node(void **state) {
    (void)state;
    const double at_rest[][3] = {{0, 10, 1}, {1, 10, 1}, {0, 11, 1}};
    assert_bullets((model){RIG("1"), SKINNED, .more = BOUND}, 3, at_rest);
    assert_bullets((model){RIG("1"), BYTE_SKINNED, .more = BOUND}, 3, at_rest);
    // The second joint lifts its own vertex by 2, and the one that it shares by 1.
    const double posed[][3] = {{0.6, 10, 0.8}, {1.6, 10, 2.8}, {0.6, 11, 1.8}};
    assert_bullets((model){RIG("3"), SKINNED ", 'NORMAL': 1", .more = BOUND}, 3, posed);
    assert_bullets(
        (model){RIG("2"), SKINNED ", 'NORMAL': 1", .more = ", 'skins': [{'joints': [2, 3]}]"}, 3,
        posed);
}

static void what_would_be_misread_is_refused_by_name(void **state) {
    (void)state;
    assert_not_read((model){.attributes = "'POSITION': 6"}, "KHR_mesh_quantization");
    assert_not_read((model){.attributes = PLAIN ", 'NORMAL': 6"}, "KHR_mesh_quantization");
    assert_not_read((model){.nodes = "{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing':"
                                     "{'attributes': {'TRANSLATION': 0}}}}"},
                    "EXT_mesh_gpu_instancing");
    assert_not_read((model){.more = ", 'extensionsRequired': ['EXT_meshopt_compression']"},
                    "EXT_meshopt_compression");
    assert_not_read((model){RIG("3"), BYTE_SKINNED, .more = BOUND}, "quantized weights");
    assert_not_read((model){RIG("1") ", {'mesh': 0, 'skin': 1}", SKINNED, .more = BOUND},
                    "several skins");
    assert_not_read((model){RIG("1"), SKINNED,
                            .more = ", 'skins': [{'joints': [0, 2, 3], 'inverseBindMatrices': 5}]"},
                    "an inverse bind matrix for each");
}

static void a_buffer_is_found_whether_or_not_its_name_is_escaped(void **state) {
    (void)state;
    assert_bullets((model){.uri = "my%20ship.bin", .buffer_path = "my ship.bin"}, 3, triangle);
    assert_bullets((model){.uri = "my%20ship.bin", .buffer_path = "my%20ship.bin"}, 3, triangle);
    assert_bullets((model){.uri = "%E5%BC%be/5%.bin", .buffer_path = "弾/5%.bin"}, 3, triangle);
    assert_not_read((model){.uri = "gone.bin"}, "gone.bin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(lamps_and_cameras_of_one_name_are_passed_over),
        FILE_TEST(a_mesh_appears_at_each_node_that_has_it),
        FILE_TEST(mirrored_and_stretched_meshes_still_face_outward),
        FILE_TEST(a_skinned_mesh_follows_its_joints_and_not_its_node),
        FILE_TEST(what_would_be_misread_is_refused_by_name),
        FILE_TEST(a_buffer_is_found_whether_or_not_its_name_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void) {
    return 77; // Skipped.
}

#endif

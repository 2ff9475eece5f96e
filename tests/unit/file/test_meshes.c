// Meshes give the bullets that docs/files.md promises, however they were exported.
#include "reading.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef BW_HAS_ASSIMP
#include <glob.h>
#endif

#define MODELS "/usr/share/assimp/models/"

#define CORNERS                                                                                    \
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
#define QUADS "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"
#define TRIANGLES                                                                                  \
    "f 1 3 4\nf 1 4 2\nf 5 6 8\nf 5 8 7\nf 1 2 6\nf 1 6 5\n"                                       \
    "f 3 7 8\nf 3 8 4\nf 1 5 7\nf 1 7 3\nf 2 4 8\nf 2 8 6\n"
#define BACKWARD_QUADS                                                                             \
    "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
#define FLAT_QUADS                                                                                 \
    "vn 0 0 -2\nvn 0 0 2\nvn 0 -2 0\nvn 0 2 0\nvn -2 0 0\nvn 2 0 0\nvt 0 0\n"                      \
    "f 1//1 3//1 4//1 2//1\nf 5//2 6//2 8//2 7//2\nf 1//3 2//3 6//3 5//3\n"                        \
    "f 3//4 7//4 8//4 4//4\nf 1//5 5//5 7//5 3//5\nf 2/1/6 4/1/6 8/1/6 6/1/6\n"

enum { MAX_POINTS = 4096 };

typedef struct cloud {
    size_t count;
    bw_bullet_state bullets[MAX_POINTS];
} cloud;

static cloud first, second;

static const char *mesh_attack(const char *path, const char *keys) {
    return text_of(ORB "patterns: {p: {bullet: orb, layers: [mesh: {file: '%s', %s}]}}", path,
                   keys);
}

static const cloud *collect(const bw_file *file, cloud *points) {
    points->count = list_bullets(start_file(file, 0.0).world, points->bullets, MAX_POINTS);
    assert_in_range(points->count, 1, MAX_POINTS);
    return points;
}

static const cloud *fire_obj(const char *obj, const char *keys) {
    offer_asset(obj);
    return collect(parse(mesh_attack("a.obj", keys)), &first);
}

/// `count` bullets lie on a cube's diagonals, a length of 1 beyond its corners.
static void assert_on_diagonals(const cloud *points, size_t count) {
    const double reach = 1.0 + 1.0 / sqrt(3.0);
    assert_int_equal(points->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_vec3(points->bullets[i].position, i & 1 ? reach : -reach, i & 2 ? reach : -reach,
                    i & 4 ? reach : -reach, 1e-5);
    }
}

static void a_cube_with_no_normals_gives_eight_bullets_however_it_is_cut(void **state) {
    (void)state;
    assert_on_diagonals(fire_obj(CORNERS QUADS, "distance: 1"), 8);
    assert_on_diagonals(fire_obj(CORNERS TRIANGLES, "distance: 1"), 8);
    assert_on_diagonals(fire_obj(CORNERS BACKWARD_QUADS "v 9 9 9\n", "distance: 1"), 8);
    assert_on_diagonals(fire_obj(CORNERS QUADS CORNERS BACKWARD_QUADS, "distance: 1"), 8);
    assert_on_diagonals(fire_obj(QUADS CORNERS, "distance: 1"), 8);
    assert_on_diagonals(fire_obj(CORNERS, "distance: 1"), 8);
}

static void a_flat_shaded_cube_gives_twenty_four_unless_it_is_welded(void **state) {
    (void)state;
    const cloud *points = fire_obj(CORNERS FLAT_QUADS, "distance: 1");
    assert_int_equal(points->count, 24);
    assert_vec3(points->bullets[0].position, -1, -1, -2, 1e-6);
    assert_vec3(points->bullets[23].position, 2, 1, 1, 1e-6);
    assert_on_diagonals(fire_obj(CORNERS FLAT_QUADS, "distance: 1, weld: true"), 8);
}

static void normals_come_from_faces_and_not_from_the_origin(void **state) {
    (void)state;
    const cloud *points = fire_obj("v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n", "distance: 2");
    assert_vec3(points->bullets[1].position, 6, 0, 2, 1e-6);
}

static void scale_up_and_a_welding_distance(void **state) {
    (void)state;
    const char *obj = "v 1 2 3\nv 1 2 3.001\nv 0 0 0\n";
    assert_int_equal(fire_obj(obj, "weld: true")->count, 3);
    assert_int_equal(fire_obj(obj, "weld: 0.01")->count, 2);
    assert_vec3(fire_obj(obj, "scale: 2, up: y")->bullets[0].position, 2, -6, 4, 1e-6);
    assert_vec3(fire_obj(obj, "up: x")->bullets[0].position, -3, 2, 1, 1e-6);
    assert_vec3(fire_obj(obj, "distance: 1")->bullets[2].position, 0, 0, 0, 0.0);
}

static void what_exporters_add_is_skipped(void **state) {
    (void)state;
    const cloud *points = fire_obj("\xEF\xBB\xBF# made by hand\r\nmtllib gone.mtl\r\no a b\r\n"
                                   "  v\t1e0  +0. .0 0.5 0.5 0.5 # red\r\nv 0 1 \\\r\n 0\r\n"
                                   "v 0 0 1 1\r\nusemtl x\r\ns off\r\nf 1/1 2/1 3/1",
                                   "");
    assert_int_equal(points->count, 3);
    assert_vec3(points->bullets[1].position, 0, 1, 0, 0.0);
}

static void normals_and_unused_vertices_that_are_not_finite_are_passed_over(void **state) {
    (void)state;
    static const char *const spellings[] = {"nan", "-NaN", "-nan(ind)", "inf", "-1.#IND00", "1e99"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *bad = text_of("%s 0 %s\n", spellings[i], spellings[i]);
        assert_on_diagonals(fire_obj(text_of(CORNERS "vn %sv %s" QUADS, bad, bad), "distance: 1"),
                            8);
        const char *used = text_of("v 5 0 0\nv 6 0 0\nv 5 1 0\nvn %sf 1//1 2//1 3//1\n", bad);
        assert_vec3(fire_obj(used, "distance: 2")->bullets[1].position, 6, 0, 2, 1e-6);
    }
}

static void a_skipped_statement_is_skipped_to_its_end(void **state) {
    (void)state;
    const char *obj = "g left \\\n v f \\ \r\n p\n# C:\\models\\\n" CORNERS "vt 0 \\\n 0\n" QUADS;
    assert_on_diagonals(fire_obj(obj, "distance: 1"), 8);
}

static void a_broken_mesh_is_reported_with_its_own_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no vertices"},
        {"v 1 2\n", "line 1: expected three numbers"},
        {"\nv 1 nan 3\n", "line 2: expected a finite number, not 'nan'"},
        {"v 1,5 2 3\n", "not '1,5'"},
        {"v 1e20 0 0\n", "beyond 1e9"},
        {CORNERS "f 1 2 9\n", "line 9: the vertex index 9 is out of range"},
        {CORNERS "f 1//1 2//1 3//1\n", "the normal index 1 is out of range"},
        {CORNERS "f 0 1 2\n", "the index '0'"},
        {CORNERS "f -9 1 2\n", "the index '-9'"},
        {CORNERS "f 1 2 99999999999999999999999\n", "no vertex or normal has the index"},
        {CORNERS "f 1 2\n", "at least three vertices"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        offer_asset(cases[i][0]);
        const bw_file_error error = mistake_in(mesh_attack("a.obj", ""));
        assert_says(error.text, "test.yaml:3:51: error: cannot read the mesh 'a.obj': ");
        assert_says(error.text, cases[i][1]);
    }
}

static void a_concave_face_of_a_target_keeps_its_notch(void **state) {
    (void)state;
    offer_asset("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nf 1 2 3 4 5\n");
    const show playing = start_text(VERSION "scene: {targets: [{name: m, mesh: {file: a.obj}}]}");
    static const struct {
        float x, y;
        bw_bool is_solid;
    } rays[] = {{2, 0.5F, 1}, {3.5F, 2.5F, 1}, {0.5F, 2.5F, 1}, {2, 1.5F, 0}, {2.8F, 2.6F, 0}};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        const bw_cast cast = bw_cast_default((bw_vec3){rays[i].x, rays[i].y, 1},
                                             (bw_vec3){rays[i].x, rays[i].y, -1});
        bw_cast_hit hit;
        assert_ok(bw_world_cast(playing.world, &cast, &hit));
        assert_int_equal(hit.target.generation != 0, rays[i].is_solid);
    }
}

typedef struct archive {
    int opened, closed;
} archive;

static const void *open_packed(void *context, const char *path, size_t *size) {
    ((archive *)context)->opened++;
    *size = strlen(CORNERS QUADS);
    return strcmp(path, "pack/boss/meshes/cube.obj") == 0 ? CORNERS QUADS : NULL;
}

static void close_packed(void *context, const void *bytes) {
    (void)bytes;
    ((archive *)context)->closed++;
}

static void a_hook_serves_meshes_by_their_path_from_the_file(void **state) {
    (void)state;
    archive pack = {0};
    const bw_assets assets = {.open = open_packed, .close = close_packed, .context = &pack};
    const char *text = ORB "patterns:\n"
                           "  a: {bullet: orb, layers: [mesh: {file: meshes/cube.obj}]}\n"
                           "  b: {bullet: orb, layers: [mesh: {file: meshes/cube.obj, speed: 1}]}";
    bw_file *file = bw_file_parse("pack/boss/fight.yaml", text, strlen(text), &assets, NULL);
    assert_int_equal(bw_file_count(file, BW_FILE_ASSETS), 1);
    assert_string_equal(bw_file_name(file, BW_FILE_ASSETS, 0), "pack/boss/meshes/cube.obj");
    assert_true(pack.opened == 1 && pack.closed == 1);
    bw_file_free(file);

    bw_file_error error;
    text = mesh_attack(BW_SOURCE_DIR "/examples/attacks/meshes/torus.obj", "");
    assert_null(bw_file_parse("a.yaml", text, strlen(text), NULL, &error));
    assert_says(error.message, "no hook");
}

/// Writes an attack of one of assimp's test models, and returns its path.
static const char *model_attack(const char *model, const char *keys) {
    FILE *probe = fopen(MODELS "OBJ/box.obj", "rb");
    if (!probe || fclose(probe) != 0) {
        skip();
    }
    FILE *stream = fopen("model.yaml", "wb");
    assert_non_null(stream);
    assert_true(fputs(mesh_attack(text_of(MODELS "%s", model), keys), stream) >= 0);
    assert_int_equal(fclose(stream), 0);
    return "model.yaml";
}

static const cloud *fire_model(const char *model, const char *keys, cloud *points) {
    return collect(read_file(model_attack(model, keys)), points);
}

static void assert_same_points(const cloud *a, const cloud *b, double tolerance) {
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++) {
        double nearest = INFINITY;
        for (size_t k = 0; k < b->count; k++) {
            const bw_vec3 p = a->bullets[i].position;
            const bw_vec3 q = b->bullets[k].position;
            const double gap = fabsf(p.x - q.x) + fabsf(p.y - q.y) + fabsf(p.z - q.z);
            nearest = gap < nearest ? gap : nearest;
        }
        assert_near(nearest, 0.0, tolerance);
    }
}

static void others_obj_files_give_the_same_cube(void **state) {
    (void)state;
    static const char *const boxes[] = {"OBJ/box.obj", "OBJ/box_UTF16BE.obj",
                                        "OBJ/box_without_lineending.obj"};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        assert_same_points(fire_obj(CORNERS, ""), fire_model(boxes[i], "scale: 2", &second), 1e-6);
    }
}

#ifdef BW_HAS_ASSIMP

static void a_cube_is_the_same_attack_in_gltf_glb_and_fbx(void **state) {
    (void)state;
    static const char *const cubes[][2] = {
        {"glTF2/BoxTextured-glTF/BoxTextured.gltf", "scale: 2, distance: 1"},
        {"glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf", "scale: 2, distance: 1"},
        {"glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "scale: 2, distance: 1"},
        {"FBX/phong_cube.fbx", "scale: 200, distance: 1"}, // It is a centimetre wide.
    };
    for (size_t i = 0; i < COUNT_OF(cubes); i++) {
        assert_same_points(fire_obj(CORNERS FLAT_QUADS, "distance: 1"),
                           fire_model(cubes[i][0], cubes[i][1], &second), 1e-4);
    }
}

static void a_figure_is_the_same_attack_in_obj_ply_and_stl(void **state) {
    (void)state;
    fire_model("OBJ/WusonOBJ.obj", "weld: 1e-5", &first);
    assert_true(first.count > 1000);
    assert_same_points(&first, fire_model("PLY/Wuson.ply", "weld: 1e-5", &second), 1e-4);
    assert_same_points(&first, fire_model("STL/Wuson.stl", "weld: 1e-5", &second), 1e-4);
}

static void blenders_fbx_is_as_large_as_its_obj(void **state) {
    (void)state;
    fire_model("OBJ/spider.obj", "weld: 1e-3", &first);
    assert_same_points(&first, fire_model("FBX/spider.fbx", "weld: 1e-3", &second), 1e-3);
}

static void an_stl_with_an_empty_solid_gives_the_other_one(void **state) {
    (void)state;
    fire_model("STL/triangle.stl", "", &first);
    assert_same_points(&first, fire_model("STL/triangle_with_empty_solid.stl", "", &second), 0.0);
}

#define PLY_HEADER(format, type)                                                                   \
    "ply\nformat " format " 1.0\nelement vertex 2\nproperty " type " x\nproperty " type " y\n"     \
    "property " type " z\nend_header\n"

static void a_ply_is_read_whole_or_refused(void **state) {
    (void)state;
    // Its first byte of data is that of a line break.
    offer_asset(PLY_HEADER("binary_little_endian", "uchar") "\x0A\x02\x03\x04\x05\x06");
    assert_int_equal(collect(parse(mesh_attack("a.ply", "")), &first)->count, 2);
    assert_vec3(first.bullets[0].position, 10, 2, 3, 0.0);
    assert_vec3(first.bullets[1].position, 4, 5, 6, 0.0);
    const char *text = PLY_HEADER("ascii", "float") "1 2 3\n";
    for (int size = 0; size <= (int)strlen(text); size++) {
        offer_asset(text_of("%.*s", size, text));
        assert_says(mistake_in(mesh_attack("a.ply", "")).message, "cut short");
    }
}

static void every_test_model_loads_or_says_why_not(void **state) {
    glob_t found = {0};
    for (size_t depth = 1; depth <= 5; depth++) {
        (void)glob(repeated(MODELS, "*/", depth, "*.*"), depth > 1 ? GLOB_APPEND : 0, NULL, &found);
    }
    size_t loaded = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *model = found.gl_pathv[i] + strlen(MODELS);
        if (strncmp(model, "invalid/", 8) != 0 && !strchr(model, '\'')) {
            bw_file_error error;
            bw_file *file = bw_file_read(model_attack(model, ""), &error);
            const char *cause = strstr(error.message, "': ");
            assert_true(file || (cause && strlen(cause) > 10));
            loaded += file != NULL;
            bw_file_free(file);
            free_readings(state);
        }
    }
    globfree(&found);
    (void)model_attack("", ""); // Skips the test if the models are not installed.
    assert_true(loaded >= 95);
}

static void damaged_models_are_refused(void **state) {
    (void)state;
    static const char *const models[] = {"invalid/empty.ply", "glTF2/MissingBin/BoxTextured.gltf",
                                         "glTF2/RecursiveNodes/RecursiveNodes.gltf",
                                         "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        bw_file_error error;
        assert_null(bw_file_read(model_attack(models[i], ""), &error));
        assert_says(error.message, "cannot read the mesh");
    }
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_cube_with_no_normals_gives_eight_bullets_however_it_is_cut),
        FILE_TEST(a_flat_shaded_cube_gives_twenty_four_unless_it_is_welded),
        FILE_TEST(normals_come_from_faces_and_not_from_the_origin),
        FILE_TEST(scale_up_and_a_welding_distance),
        FILE_TEST(what_exporters_add_is_skipped),
        FILE_TEST(normals_and_unused_vertices_that_are_not_finite_are_passed_over),
        FILE_TEST(a_skipped_statement_is_skipped_to_its_end),
        FILE_TEST(a_broken_mesh_is_reported_with_its_own_line),
        FILE_TEST(a_concave_face_of_a_target_keeps_its_notch),
        FILE_TEST(a_hook_serves_meshes_by_their_path_from_the_file),
        FILE_TEST(others_obj_files_give_the_same_cube),
#ifdef BW_HAS_ASSIMP
        FILE_TEST(a_cube_is_the_same_attack_in_gltf_glb_and_fbx),
        FILE_TEST(a_figure_is_the_same_attack_in_obj_ply_and_stl),
        FILE_TEST(blenders_fbx_is_as_large_as_its_obj),
        FILE_TEST(an_stl_with_an_empty_solid_gives_the_other_one),
        FILE_TEST(a_ply_is_read_whole_or_refused),
        FILE_TEST(every_test_model_loads_or_says_why_not),
        FILE_TEST(damaged_models_are_refused),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

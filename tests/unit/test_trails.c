// Trails that the host moves: their points, their mesh and their refusals.
#include "companions.h"
#include "support.h"

#include <string.h>

#define TOLERANCE 1e-5

/// Moves a trail's head and updates. Returns the number of points in the mesh.
static uint32_t travel(bw_trails *trails, bw_trail_id trail, bw_vec3 to, double dt,
                       const bw_trail_mesh *mesh) {
    assert_ok(bw_trail_move(trails, trail, to));
    return update_trails(trails, dt, mesh);
}

static void a_straight_trail_has_the_vertices_of_its_style(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 4.0f);
    bw_trail_style style = {.spacing = 1.0f, .lifetime = 4.0f, .head_width = 2.0f};
    style.tail_width = 0.4f;
    style.head_color = 0xC80050FF;
    style.tail_color = 0x00A0501F;
    assert_ok(bw_trails_set_style(trails, 1, &style));
    const bw_trail_mesh mesh = make_mesh(4);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 7));

    // At 1 m/s for 3 s, the point at x has the age 3 - x, so u = (3 - x) / 4 and width 2 - 1.6 u.
    assert_int_equal(travel(trails, trail, v3(3, 0, 7), 3.0, &mesh), 4);
    const double reach[4] = {0.4, 0.6, 0.8, 1.0};
    const uint8_t colors[4][4] = {
        {50, 120, 80, 87}, {100, 80, 80, 143}, {150, 40, 80, 199}, {200, 0, 80, 255}};
    for (uint32_t i = 0; i < 8; i++) {
        const uint32_t x = i / 2;
        assert_vec3(mesh.vertices[i].position, x, i % 2 ? reach[x] : -reach[x], 7, TOLERANCE);
        assert_near(mesh.vertices[i].u, (3 - x) / 4.0, TOLERANCE);
        assert_near(mesh.vertices[i].v, i % 2, 0);
        assert_memory_equal(mesh.vertices[i].color, colors[x], 4);
    }
    const uint32_t indices[18] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5, 5, 6, 7};
    assert_int_equal(bw_trails_stats(trails).indices, 18);
    assert_memory_equal(mesh.indices, indices, sizeof indices);
}

static void points_lie_evenly_at_any_frame_rate(void **state) {
    (void)state;
    const int rates[] = {1, 30, 144, 1000};
    for (size_t r = 0; r < 4; r++) {
        bw_trails *trails = make_trails(1, 0.5f, 0.63f);
        const bw_trail_mesh mesh = make_mesh(64);
        const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
        uint32_t count = 0;
        for (int frame = 1; frame <= 6 * rates[r]; frame++) {
            count = travel(trails, trail, v3(10.0 * frame / rates[r], 0, 0), 1.0 / rates[r], &mesh);
        }
        // The tail is 0.63 s behind the head, and the points between lie at multiples of 0.5.
        assert_int_equal(count, 14);
        assert_vec3(mesh_point(&mesh, 0), 53.7, 0, 0, 1e-3);
        for (uint32_t i = 1; i < count; i++) {
            assert_vec3(mesh_point(&mesh, i), 53.5 + 0.5 * i, 0, 0, 1e-3);
            assert_near(mesh.vertices[2 * i].u, (6.5 - 0.5 * i) / 6.3, 1e-4);
        }
    }
}

static void a_trail_is_as_exact_after_ten_hours(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 0.04f);
    const bw_trail_mesh mesh = make_mesh(64);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    for (int hour = 0; hour < 10; hour++) {
        update_trails(trails, 3600.0, &mesh);
    }
    assert_int_equal(travel(trails, trail, v3(2, 0, 0), 0.02, &mesh), 3);
    assert_near(mesh.vertices[2].u, 0.25, TOLERANCE);
}

static void a_full_trail_keeps_its_newest_points(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 100.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    assert_int_equal(travel(trails, trail, v3(100000.5, 0, 0), 1.0, &mesh), 64);
    assert_vec3(mesh_point(&mesh, 0), 99938, 0, 0, 0);
    assert_vec3(mesh_point(&mesh, 62), 100000, 0, 0, 0);
    assert_vec3(mesh_point(&mesh, 63), 100000.5, 0, 0, 0);
}

static void a_released_trail_fades_and_frees_itself(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 2.0f);
    const bw_trail_mesh mesh = make_mesh(64);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    assert_ok(bw_trail_move(trails, trail, v3(4, 0, 0)));
    assert_true(bw_trail_is_alive(trails, trail));
    assert_ok(bw_trail_release(trails, trail));
    assert_false(bw_trail_is_alive(trails, trail));
    assert_false(bw_trail_is_alive(NULL, trail));
    assert_int_equal(bw_trail_move(trails, trail, v3(9, 0, 0)), BW_ERROR_STALE_ID);
    assert_int_equal(update_trails(trails, 1.0, &mesh), 5);

    // The point at x was born at x / 4, so at 2.625 s the trail ends at x = 2.5.
    assert_int_equal(update_trails(trails, 1.625, &mesh), 3);
    assert_vec3(mesh_point(&mesh, 0), 2.5, 0, 0, TOLERANCE);
    assert_vec3(mesh_point(&mesh, 2), 4, 0, 0, TOLERANCE);
    assert_near(mesh.vertices[4].u, 1.625 / 2, TOLERANCE);
    assert_null_id(bw_trail_create(trails, 1, v3(0, 0, 0)));
    assert_error(bw_trails_last_error(trails), BW_ERROR_CAPACITY, "max_trails");

    assert_int_equal(update_trails(trails, 0.375, &mesh), 0);
    assert_id(bw_trail_create(trails, 1, v3(0, 0, 0)));
    assert_int_equal(bw_trail_release(trails, trail), BW_ERROR_STALE_ID);
}

static void a_ribbon_faces_the_camera(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 9.0f);
    bw_trail_mesh mesh = make_mesh(3);
    mesh.flat = 0;
    mesh.camera = v3(-20, 3, 4);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    assert_int_equal(travel(trails, trail, v3(2, 0, 0), 1.0, &mesh), 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_vec3(mesh_span(&mesh, i), 0, 1.6, -1.2, TOLERANCE);
    }

    // Seen from on its own line, it keeps its width across that line.
    mesh.camera = v3(1, 0, 0);
    update_trails(trails, 0.0, &mesh);
    for (uint32_t i = 0; i < 3; i++) {
        assert_near(d3_length(widen(mesh_span(&mesh, i))), 2, TOLERANCE);
        assert_near(mesh_span(&mesh, i).x, 0, TOLERANCE);
        assert_dvec3(widen(mesh_span(&mesh, i)), widen(mesh_span(&mesh, 0)), TOLERANCE);
    }
}

static void a_corner_is_mitred_and_a_reversal_folds(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 9.0f);
    const bw_trail_mesh mesh = make_mesh(4);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    travel(trails, trail, v3(1, 0, 0), 1.0, &mesh);
    travel(trails, trail, v3(1, 1, 0), 1.0, &mesh);
    assert_int_equal(travel(trails, trail, v3(1, 0, 0), 1.0, &mesh), 4);
    assert_vec3(mesh_span(&mesh, 0), 0, 2, 0, TOLERANCE);
    assert_vec3(mesh_span(&mesh, 1), -2, 2, 0, TOLERANCE);
    assert_vec3(mesh_span(&mesh, 2), -2, 0, 0, TOLERANCE);
    assert_vec3(mesh_span(&mesh, 3), -2, 0, 0, TOLERANCE);
}

static void trails_share_a_mesh_and_never_overrun_it(void **state) {
    (void)state;
    bw_trails *trails = make_trails(3, 1.0f, 9.0f);
    const bw_trail_mesh mesh = make_mesh(6);
    const double lengths[3] = {2, 9, 1};
    for (int y = 0; y < 3; y++) {
        const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, y, 0));
        assert_ok(bw_trail_move(trails, trail, v3(lengths[y], y, 0)));
    }
    assert_int_equal(update_trails(trails, 1.0, &mesh), 5);
    const bw_trail_stats stats = bw_trails_stats(trails);
    assert_int_equal(stats.indices, 18);
    assert_int_equal(stats.vertices_needed, 30);
    assert_int_equal(stats.indices_needed, 72);
    assert_vec3(mesh_point(&mesh, 4), 1, 2, 0, TOLERANCE);
    const uint32_t last[7] = {6, 8, 7, 7, 8, 9, 0xFFFFFFFF};
    assert_memory_equal(mesh.indices + 12, last, sizeof last);
    assert_true(isnan(mesh.vertices[10].position.x));
}

static void trails_pause_shift_and_clear(void **state) {
    (void)state;
    bw_trails *trails = make_trails(1, 1.0f, 2.0f);
    const bw_trail_mesh mesh = make_mesh(8);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    travel(trails, trail, v3(1, 0, 0), 1.0, NULL);
    assert_int_equal(travel(trails, trail, v3(2, 0, 0), 0.0, &mesh), 2);
    assert_vec3(mesh_point(&mesh, 1), 1, 0, 0, 0);
    assert_near(mesh.vertices[0].u, 0.5, 0);

    assert_ok(bw_trails_shift_origin(trails, v3(10, 0, 0)));
    assert_int_equal(update_trails(trails, 1.0, &mesh), 3);
    assert_vec3(mesh_point(&mesh, 0), -10, 0, 0, 0);
    assert_vec3(mesh_point(&mesh, 2), -8, 0, 0, 0);

    assert_ok(bw_trails_clear(trails));
    assert_int_equal(update_trails(trails, 0.0, &mesh), 0);
    assert_int_equal(bw_trail_release(trails, trail), BW_ERROR_STALE_ID);
}

static void remember_error(void *context, const bw_error *error) {
    *(bw_error *)context = *error;
}

static void bad_defs_are_refused_by_name(void **state) {
    (void)state;
    bw_error error;
    bw_trails_def defs[6];
    const char *const names[6] = {"max_points is 1", "max_trails is 0", "max_styles is 0",
                                  "simd is 9",       "workers.count",   "reserved"};
    for (int i = 0; i < 6; i++) {
        defs[i] = bw_trails_def_default();
    }
    defs[0].max_points = 1;
    defs[1].max_trails = 0;
    defs[2].max_styles = 0;
    defs[3].simd = 9;
    defs[4].workers.count = 2;
    defs[5].reserved[3] = 1;
    for (int i = 0; i < 6; i++) {
        assert_int_equal(bw_trails_memory_size(&defs[i]), 0);
        assert_int_equal(bw_trails_def_check(&defs[i], &error), BW_ERROR_ARGUMENT);
        assert_error(&error, BW_ERROR_ARGUMENT, names[i]);
    }

    bw_trails_def def = bw_trails_def_default();
    def.on_error = remember_error;
    def.error_context = &error;
    assert_null(bw_trails_init(&def, dirty_block(100), 100));
    assert_error(&error, BW_ERROR_CAPACITY, "size is 100");
    assert_null(bw_trails_init(NULL, NULL, 0));
    assert_int_equal(bw_trails_update(NULL, 1.0, NULL), BW_ERROR_ARGUMENT);
    assert_error(bw_trails_last_error(NULL), BW_ERROR_ARGUMENT, "null");
}

static void bad_calls_are_refused_and_change_nothing(void **state) {
    (void)state;
    bw_trails *trails = make_trails(2, 1.0f, 2.0f);
    const bw_error *error = bw_trails_last_error(trails);
    const bw_trail_id trail = bw_trail_create(trails, 1, v3(0, 0, 0));
    assert_ok(bw_trail_move(trails, trail, v3(2, 0, 0)));

    bw_trail_style style = bw_trail_style_default();
    bw_trails_set_style(trails, 65, &style);
    assert_error(error, BW_ERROR_ARGUMENT, "number is 65");
    style.tail_width = -1.0f;
    bw_trails_set_style(trails, 1, &style);
    assert_error(error, BW_ERROR_ARGUMENT, "tail_width is -1");
    style.spacing = 0.0f;
    bw_trails_set_style(trails, 1, &style);
    assert_error(error, BW_ERROR_ARGUMENT, "spacing is 0");
    assert_null_id(bw_trail_create(trails, 0, v3(0, 0, 0)));
    assert_error(error, BW_ERROR_ARGUMENT, "style is 0");
    bw_trail_move(trails, trail, v3(NAN, 0, 0));
    assert_error(error, BW_ERROR_ARGUMENT, "position");
    bw_trails_update(trails, -1.0, NULL);
    assert_error(error, BW_ERROR_ARGUMENT, "dt is -1");
    const bw_trail_mesh mesh = make_mesh(8);
    bw_trail_mesh bad = mesh;
    bad.normal = v3(0, 0, 0);
    bw_trails_update(trails, 1.0, &bad);
    assert_error(error, BW_ERROR_ARGUMENT, "mesh.normal");
    bad.indices = NULL;
    bw_trails_update(trails, 1.0, &bad);
    assert_error(error, BW_ERROR_ARGUMENT, "mesh.indices is null");

    assert_int_equal(bw_trails_update_end(trails), BW_ERROR_STATE);
    assert_ok(bw_trails_update_begin(trails, 1.0, &mesh));
    assert_int_equal(bw_trail_release(trails, trail), BW_ERROR_STATE);
    assert_int_equal(bw_trails_update(trails, 1.0, &mesh), BW_ERROR_STATE);
    assert_ok(bw_trails_update_end(trails));
    assert_int_equal(bw_trails_stats(trails).vertices, 6);
    assert_vec3(mesh.vertices[5].position, 2, 1, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMPANION_TEST(a_straight_trail_has_the_vertices_of_its_style),
        COMPANION_TEST(points_lie_evenly_at_any_frame_rate),
        COMPANION_TEST(a_trail_is_as_exact_after_ten_hours),
        COMPANION_TEST(a_full_trail_keeps_its_newest_points),
        COMPANION_TEST(a_released_trail_fades_and_frees_itself),
        COMPANION_TEST(a_ribbon_faces_the_camera),
        COMPANION_TEST(a_corner_is_mitred_and_a_reversal_folds),
        COMPANION_TEST(trails_share_a_mesh_and_never_overrun_it),
        COMPANION_TEST(trails_pause_shift_and_clear),
        COMPANION_TEST(bad_defs_are_refused_by_name),
        COMPANION_TEST(bad_calls_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

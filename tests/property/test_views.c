// Every view shows the same bullets, with the same bits on every SIMD level and thread count.
#include "everything.h"
#include "support.h"

#include <bulletweave/threads.h>

#include <string.h>

enum { MOST = 4096, FRAMES = SIZED(90, 40), FLOATS = 24, UNTOUCHED = 0x5A };

// Which float of a 4x4 matrix each float of a layout is.
static const struct {
    size_t count;
    size_t from[16];
} layouts[] = {[BW_LAYOUT_4X4] = {16, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
               [BW_LAYOUT_3X4] = {12, {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14}},
               [BW_LAYOUT_2D] = {6, {0, 1, 4, 5, 12, 13}},
               [BW_LAYOUT_SPHERE] = {3, {12, 13, 14}},
               [BW_LAYOUT_2X4] = {8, {0, 4, 8, 12, 1, 5, 9, 13}}};

static bw_view random_view(rng *random) {
    bw_view view = bw_view_default();
    view.layout = random_below(random, COUNT_OF(layouts));
    view.interpolation = random_chance(random, 0.5) ? 1 : (float)random_between(random, 0, 1);
    view.oldest_first = random_chance(random, 0.5);
    view.color_format = random_below(random, 2);
    view.stride = view.layout == BW_LAYOUT_SPHERE ? 16 : 4 * (uint32_t)layouts[view.layout].count;
    uint32_t *const offsets[] = {&view.color_offset, &view.age_offset, &view.id_offset};
    const uint32_t sizes[] = {view.color_format == BW_COLOR_FLOATS ? 16 : 4, 4, 8};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        if (random_chance(random, 0.6)) {
            *offsets[i] = view.stride;
            view.stride += sizes[i];
        }
    }
    return view;
}

static size_t draw(bw_world *world, const bw_view *view, float *floats) {
    memset(floats, UNTOUCHED, sizeof(float[MOST][FLOATS]));
    const size_t count = bw_world_write_instances(world, view, floats, MOST);
    assert_in_range(count, 0, MOST - 1);
    assert_int_equal(((unsigned char *)floats)[count * view->stride], UNTOUCHED);
    return count;
}

static void assert_as_packed_matrices(bw_world *world, const bw_view *view, const float *floats) {
    static float matrices[MOST * FLOATS];
    bw_view plain = bw_view_default();
    plain.stride = 64;
    plain.interpolation = view->interpolation;
    plain.oldest_first = view->oldest_first;
    const size_t count = draw(world, &plain, matrices);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < layouts[view->layout].count; k++) {
            assert_near(floats[i * view->stride / 4 + k],
                        matrices[16 * i + layouts[view->layout].from[k]], 0);
        }
    }
}

static void any_view_agrees_with_packed_matrices_and_among_levels_and_threads(void **state) {
    (void)state;
    static float floats[2][MOST * FLOATS];
    bw_threads_def pool = bw_threads_def_default();
    pool.count = 2;
    bw_threads *threads = bw_threads_create(&pool, NULL);
    bw_world_def defs[] = {everything_world_def(), everything_world_def()};
    defs[0].workers = bw_threads_workers(threads);
    defs[1].simd = BW_SIMD_SCALAR;
    bw_world *worlds[] = {make_world_from(&defs[0]), make_world_from(&defs[1])};
    everything scenes[2];
    assert_true(everything_begin(&scenes[0], worlds[0]) && everything_begin(&scenes[1], worlds[1]));
    rng random = {15};
    size_t fading = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        bw_view view = random_view(&random);
        view.plane_count = frame % 3 == 0;
        view.planes[0].normal = random_vector(&random, 1);
        size_t counts[2];
        for (size_t i = 0; i < 2; i++) {
            everything_act(&scenes[i], worlds[i]);
            everything_step(&scenes[i], worlds[i]);
            counts[i] = draw(worlds[i], &view, floats[i]);
        }
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(floats[0], floats[1], counts[0] * view.stride);
        if (view.plane_count == 0) {
            assert_as_packed_matrices(worlds[0], &view, floats[0]);
        }
        fading += bw_world_stats(worlds[0]).fading;
    }
    assert_true(fading > FRAMES);
    bw_threads_destroy(threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(any_view_agrees_with_packed_matrices_and_among_levels_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

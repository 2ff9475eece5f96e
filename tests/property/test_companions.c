// Random play keeps ribbons whole and crowds on their formulas, with the same bits at every SIMD
// level and with workers.
#include "companions.h"
#include "support.h"

#include <bulletweave/threads.h>
#include <string.h>

enum { TRAILS = 150, POINTS = 40, AGENTS = 5003, FRAMES = 60 };

/// One scenario. It leaves its last output in `bytes`, and returns the size of that.
typedef size_t scenario(bw_simd simd, bw_workers workers, const void **bytes);

/// A step that often stands still, repeats an axis or goes straight back, to provoke the mesher.
static bw_vec3 next_stride(rng *random, bw_vec3 last) {
    switch (random_below(random, 6)) {
    case 0:
        return v3(0, 0, 0);
    case 1:
        return narrow(d3_scale(widen(last), -1));
    case 2:
        return v3(0, 0, 1);
    case 3:
        return last;
    default:
        return random_point(random, 1);
    }
}

static void check_ribbons(const bw_trail_mesh *mesh, bw_trail_stats stats) {
    assert_int_equal(stats.vertices, stats.vertices_needed);
    assert_int_equal(stats.indices, 3 * stats.vertices - 6 * stats.trails);
    for (uint32_t i = 0; i < stats.indices; i += 6) {
        const uint32_t a = mesh->indices[i];
        const uint32_t quad[6] = {a, a + 2, a + 1, a + 1, a + 2, a + 3};
        assert_memory_equal(mesh->indices + i, quad, sizeof quad);
        assert_in_range(a, 0, stats.vertices - 4);
        const dvec3 older = widen(mesh_span(mesh, a / 2));
        const dvec3 newer = widen(mesh_span(mesh, a / 2 + 1));
        // The width is 0.2, and a mitre at a right angle is the longest.
        assert_in_range(lround(d3_length(older) * 1e4), 1999, 2829);
        assert_in_range(lround(d3_length(newer) * 1e4), 1999, 2829);
        assert_true(d3_dot(older, newer) > -1e-4);
        assert_true(mesh->vertices[a].u >= mesh->vertices[a + 2].u - 1e-5f);
    }
}

static size_t play_trails(bw_simd simd, bw_workers workers, const void **bytes) {
    bw_trails_def def = bw_trails_def_default();
    def.max_points = POINTS;
    def.simd = simd;
    def.workers = workers;
    bw_trails *trails = make_trails_from(&def);
    bw_trail_style style = bw_trail_style_default();
    style.tail_width = style.head_width;
    assert_ok(bw_trails_set_style(trails, 1, &style));
    bw_trail_mesh mesh = make_mesh(def.max_trails * POINTS);

    rng random = {7};
    struct {
        bw_trail_id id;
        bw_vec3 position, stride;
    } owners[TRAILS] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < TRAILS; i++) {
            if (frame > 0 && random_chance(&random, 0.02)) {
                assert_ok(bw_trail_release(trails, owners[i].id));
                memset(&owners[i], 0, sizeof owners[i]);
            }
            if (owners[i].id.generation == 0) {
                owners[i].id = bw_trail_create(trails, 1, owners[i].position);
            }
            owners[i].stride = next_stride(&random, owners[i].stride);
            owners[i].position = narrow(d3_add(widen(owners[i].position), widen(owners[i].stride)));
            assert_ok(bw_trail_move(trails, owners[i].id, owners[i].position));
        }
        mesh.flat = frame % 2 == 0;
        mesh.camera = owners[frame].position;
        update_trails(trails, random_between(&random, 0, 0.06), &mesh);
        check_ribbons(&mesh, bw_trails_stats(trails));
    }
    *bytes = mesh.vertices;
    return bw_trails_stats(trails).vertices * sizeof(bw_trail_vertex);
}

/// The documented easing of one agent in 3D, with libm's trigonometry.
static void check_easing(const bw_agent_state *before, const bw_agent_state *after, double dt) {
    const dvec3 travel = d3_sub(widen(before->goal), widen(before->position));
    const double distance = d3_length(travel);
    const dvec3 heading = widen(before->heading);
    assert_near(d3_length(widen(after->heading)), 1, 1e-6);
    if (distance > 1.0001) {
        assert_dvec3(widen(after->position), widen(before->goal), 0);
        assert_dvec3(widen(after->heading), heading, 0);
    } else if (distance < 0.9999 && distance > 0.0081) {
        const dvec3 ahead = d3_unit(travel);
        const dvec3 aside = d3_sub(heading, d3_scale(ahead, d3_dot(heading, ahead)));
        const double seconds = fmin(dt, log(distance / 0.008) / 4);
        const double old_angle = atan2(d3_length(aside), d3_dot(heading, ahead));
        const double angle = 4 * atan(tan(old_angle / 4) * exp(-2 * seconds));
        assert_dvec3(widen(after->position),
                     d3_sub(widen(before->goal), d3_scale(travel, exp(-4 * dt))), 1e-5);
        assert_near(d3_dot(widen(after->heading), ahead), cos(angle), 1e-3);
        // From dead astern it turns left, whichever side is nearer.
        if (old_angle < PI - 0.002) {
            assert_near(d3_dot(widen(after->heading), d3_unit(aside)), sin(angle), 1e-3);
        }
    }
}

static size_t play_crowd(bw_simd simd, bw_workers workers, const void **bytes) {
    bw_crowd_def def = bw_crowd_def_default();
    def.max_agents = AGENTS;
    def.planar = 0;
    def.simd = simd;
    def.workers = workers;
    bw_crowd *crowd = make_crowd_from(&def);
    static bw_agent_id agents[AGENTS];
    static bw_agent_state before[AGENTS];
    rng random = {11};
    for (int frame = 0; frame < FRAMES / 4; frame++) {
        for (int i = 0; i < AGENTS; i++) {
            if (frame > 0 && random_chance(&random, 0.02)) {
                assert_ok(bw_agent_remove(crowd, agents[i]));
            }
            if (frame == 0 || !bw_agent_is_alive(crowd, agents[i])) {
                agents[i] = add_agent(crowd, v3(0, 0, 0), random_point(&random, 0.7));
            } else if (random_chance(&random, 0.2)) {
                assert_ok(bw_agent_set_goal(crowd, agents[i], random_point(&random, 0.5)));
            }
            before[i] = get_agent(crowd, agents[i]);
        }
        const double dt = random_between(&random, 0, 0.6);
        assert_ok(bw_crowd_update(crowd, dt));
        for (int i = 0; i < AGENTS; i++) {
            const bw_agent_state after = get_agent(crowd, agents[i]);
            check_easing(&before[i], &after, dt);
        }
    }
    static float matrices[AGENTS][16];
    assert_int_equal(bw_crowd_write_instances(crowd, &matrices[0][0], AGENTS), AGENTS);
    *bytes = memcpy(dirty_block(sizeof matrices), matrices, sizeof matrices);
    return sizeof matrices;
}

static void check_everywhere(scenario *run) {
    const void *expected = NULL;
    const size_t size = run(BW_SIMD_SCALAR, (bw_workers){0}, &expected);
    bw_threads_def def = bw_threads_def_default();
    def.count = 3;
    bw_threads *threads = bw_threads_create(&def, NULL);
    assert_non_null(threads);
    for (bw_simd simd = BW_SIMD_SCALAR; simd <= BW_SIMD_NEON; simd++) {
        if (bw_simd_is_available(simd)) {
            const void *actual = NULL;
            assert_int_equal(run(simd, bw_threads_workers(threads), &actual), size);
            assert_memory_equal(actual, expected, size);
        }
    }
    bw_threads_destroy(threads);
}

static void ribbons_keep_their_width_and_never_flip(void **state) {
    (void)state;
    check_everywhere(play_trails);
}

static void agents_follow_their_formulas(void **state) {
    (void)state;
    check_everywhere(play_crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COMPANION_TEST(ribbons_keep_their_width_and_never_flip),
        COMPANION_TEST(agents_follow_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

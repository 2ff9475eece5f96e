// The same calls give the same bits, however the work is done.
#include "busy_scene.h"
#include "support.h"

#include <bulletweave/threads.h>

#include <fenv.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

enum { MAX_BULLETS = 12000, STEPS = SIZED(90, 30) };

typedef struct replay {
    uint64_t hashes[STEPS];
    uint64_t events[STEPS];
    uint64_t instances;
    uint32_t most_bullets;
} replay;

typedef void step_fn(bw_world *world);

static void step_whole(bw_world *world) {
    step(world, 0x1p-6);
}

static void step_in_halves(bw_world *world) {
    assert_ok(bw_world_step_begin(world, 0x1p-6));
    assert_ok(bw_world_step_end(world));
}

// Reads all that a host can, which must leave no mark.
static void step_and_pry(bw_world *world) {
    static bw_bullet_id bullets[MAX_BULLETS];
    const bw_filter filter = bw_filter_default();
    const bw_cast cast = bw_cast_default(v3(-20, 0, 0), v3(20, 0, 0));
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &cast, &hit));
    const size_t count = bw_bullets_find(world, &filter, bullets, NULL, MAX_BULLETS);
    for (size_t i = 0; i < count; i += 50) {
        get_bullet(world, bullets[i]);
    }
    assert_int_equal(bw_world_write_instances(world, NULL, NULL, 0), count);
    step_whole(world);
}

static replay record(const bw_world_def *def, step_fn *take_step) {
    static float matrices[MAX_BULLETS][16];
    bw_world *world = make_world_from(def);
    busy_scene scene = busy_scene_make(world, 1);
    replay result = {0};
    for (uint32_t i = 0; i < STEPS; i++) {
        busy_scene_act(&scene, 16);
        take_step(world);
        result.hashes[i] = bw_world_hash(world);
        result.events[i] = digest_events(0, world);
        const uint32_t bullets = bw_world_stats(world).bullets;
        result.most_bullets = bullets > result.most_bullets ? bullets : result.most_bullets;
    }
    const size_t count = bw_world_write_instances(world, NULL, matrices, MAX_BULLETS);
    result.instances = digest_bytes(0, matrices, count * sizeof matrices[0]);
    free_world(world);
    return result;
}

static const replay *plain_replay(void) {
    static replay plain;
    if (plain.most_bullets == 0) {
        const bw_world_def def = busy_world_def(MAX_BULLETS);
        plain = record(&def, step_whole);
        assert_true(plain.most_bullets > 2000);
    }
    return &plain;
}

static void assert_same_simulation(const replay *other) {
    const replay *plain = plain_replay();
    for (uint32_t i = 0; i < STEPS; i++) {
        if (other->hashes[i] != plain->hashes[i] || other->events[i] != plain->events[i]) {
            fail_msg("the runs part at step %u", i + 1);
        }
    }
}

static void assert_same_replay(const bw_world_def *def, step_fn *take_step) {
    const replay other = record(def, take_step);
    assert_same_simulation(&other);
    assert_int_equal(other.instances, plain_replay()->instances);
}

static void every_simd_level_gives_the_same_bits(void **state) {
    (void)state;
    bw_world_def def = busy_world_def(MAX_BULLETS);
    for (def.simd = BW_SIMD_SCALAR; def.simd <= BW_SIMD_NEON; def.simd++) {
        if (bw_simd_is_available((bw_simd)def.simd)) {
            const replay other = record(&def, step_whole);
            assert_same_simulation(&other);
        }
    }
}

static void every_thread_count_gives_the_same_bits(void **state) {
    (void)state;
    const uint32_t counts[] = {1, 2, 7};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bw_threads_def threads_def = bw_threads_def_default();
        threads_def.count = counts[i];
        bw_threads *threads = bw_threads_create(&threads_def, NULL);
        assert_non_null(threads);
        bw_world_def def = busy_world_def(MAX_BULLETS);
        def.workers = bw_threads_workers(threads);
        assert_same_replay(&def, i % 2 == 0 ? step_whole : step_in_halves);
        bw_threads_destroy(threads);
    }
}

// Workers that run at once on the calling thread, or never.
/// So many targets that the workers share the measuring and the marking of them too.
static uint64_t play_horde(bw_workers workers) {
    enum { TARGETS = 3000 };
    static bw_target_id targets[TARGETS];
    static bw_vec3 places[TARGETS];
    bw_world_def def = world_def(MAX_BULLETS);
    def.max_targets = TARGETS;
    def.workers = workers;
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    rng random = {7};
    for (uint32_t i = 0; i < TARGETS; i++) {
        places[i] = random_point(&random, 25);
        targets[i] = add_target(world, bw_shape_sphere(0.5f), places[i]);
        const bw_vec3 from = random_point(&random, 25);
        shoot(world, type, from, random_point(&random, 10));
    }
    for (uint32_t round = 0; round < 10; round++) {
        for (uint32_t i = 0; i < TARGETS; i++) {
            places[i] = narrow(d3_add(widen(places[i]), widen(random_point(&random, 0.3))));
        }
        assert_ok(bw_targets_move(world, targets, TARGETS, places, 0, NULL, 0));
        assert_true(step(world, 0x1p-6).hit_count > 0);
    }
    return bw_world_hash(world);
}

static void a_horde_gives_the_same_bits_on_threads(void **state) {
    (void)state;
    bw_threads_def pool = bw_threads_def_default();
    pool.count = 3;
    bw_threads *threads = bw_threads_create(&pool, NULL);
    assert_non_null(threads);
    const uint64_t shared = play_horde(bw_threads_workers(threads));
    bw_threads_destroy(threads);
    assert_int_equal(shared, play_horde((bw_workers){.count = 0}));
}

typedef struct fake_workers {
    bool eager;
    uint32_t starts, waits;
} fake_workers;

static void *start_fake(void *context, bw_task_fn *task, void *data, uint32_t count) {
    fake_workers *self = context;
    self->starts++;
    for (uint32_t i = 0; i < count && self->eager; i++) {
        task(data);
    }
    return self;
}

static void wait_fake(void *context, void *handle) {
    fake_workers *self = context;
    assert_ptr_equal(handle, self);
    self->waits++;
}

static void workers_that_run_at_once_or_never_give_the_same_bits(void **state) {
    (void)state;
    for (uint32_t eager = 0; eager < 2; eager++) {
        fake_workers workers = {.eager = eager != 0};
        bw_world_def def = busy_world_def(MAX_BULLETS);
        def.workers =
            (bw_workers){.start = start_fake, .wait = wait_fake, .context = &workers, .count = 3};
        assert_same_replay(&def, step_in_halves);
        assert_true(workers.starts > 0);
        assert_int_equal(workers.waits, workers.starts);
    }
}

static void reading_the_world_leaves_no_mark(void **state) {
    (void)state;
    const bw_world_def def = busy_world_def(MAX_BULLETS);
    assert_same_replay(&def, step_and_pry);
}

static void the_hosts_rounding_mode_changes_nothing_and_is_kept(void **state) {
    (void)state;
#if defined(FE_UPWARD) && defined(FE_TOWARDZERO)
    const bw_world_def def = busy_world_def(MAX_BULLETS);
    const int modes[] = {FE_UPWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_int_equal(fesetround(modes[i]), 0);
        const replay other = record(&def, step_in_halves);
        const int kept = fegetround();
        assert_int_equal(fesetround(FE_TONEAREST), 0);
        assert_int_equal(kept, modes[i]);
        assert_same_simulation(&other);
    }
#else
    skip();
#endif
}

static void a_host_that_flushes_denormals_changes_nothing_and_keeps_its_mode(void **state) {
    (void)state;
#if defined(__SSE2__) && !defined(__EMSCRIPTEN__)
    const bw_world_def def = busy_world_def(MAX_BULLETS);
    const unsigned flush_and_treat_as_zero = 0x8040;
    const unsigned usual = _mm_getcsr();
    _mm_setcsr(usual | flush_and_treat_as_zero);
    const replay other = record(&def, step_whole);
    const unsigned kept = _mm_getcsr();
    _mm_setcsr(usual);
    assert_int_equal(kept & flush_and_treat_as_zero, flush_and_treat_as_zero);
    assert_same_simulation(&other);
#else
    skip();
#endif
}

static void another_seed_gives_another_game(void **state) {
    (void)state;
    bw_world_def def = busy_world_def(MAX_BULLETS);
    def.seed++;
    assert_int_not_equal(record(&def, step_whole).instances, plain_replay()->instances);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_simd_level_gives_the_same_bits),
        WORLD_TEST(every_thread_count_gives_the_same_bits),
        WORLD_TEST(a_horde_gives_the_same_bits_on_threads),
        WORLD_TEST(workers_that_run_at_once_or_never_give_the_same_bits),
        WORLD_TEST(reading_the_world_leaves_no_mark),
        WORLD_TEST(the_hosts_rounding_mode_changes_nothing_and_is_kept),
        WORLD_TEST(a_host_that_flushes_denormals_changes_nothing_and_keeps_its_mode),
        WORLD_TEST(another_seed_gives_another_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

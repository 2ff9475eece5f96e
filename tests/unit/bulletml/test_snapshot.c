// A runner's snapshots: rollback beside the world's, and what restoring refuses.
#include "arcade.h"

#include "bulletml/snapshot.h"

#include <bulletweave/snapshot.h>
#include <stdlib.h>

#define BUSY                                                                                       \
    BULLETML(TOP(SPEED_UP("1", "50") REPEAT("99", CALL("a", PARAM("$rand*360")) WAIT("7")))        \
                 NAMED("a", REPEAT("2", SHOT("$1", "2", CALL("b", PARAM("$rand*5"))) WAIT("2")))   \
                     NAMED("b", TURN("sequence", "$1", "20") WAIT("11") SHOT("$rand*360", "1", "") \
                                    WAIT("5") "<vanish/>"))
/// A rate at which frames begin inside steps.
#define ODD_STEP (1.0 / 47.0)

typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

static saved save_runner(const arcade *a) {
    const size_t size = bw_bulletml_runner_snapshot_size(a->runner);
    const saved s = {malloc(size), size};
    assert_int_equal(bw_bulletml_runner_snapshot(a->runner, s.bytes, size), size);
    return s;
}

static saved save_world(const arcade *a) {
    const size_t size = bw_world_snapshot_size(a->world);
    const saved s = {malloc(size), size};
    assert_int_equal(bw_world_snapshot(a->world, s.bytes, size), size);
    return s;
}

static void assert_state(const arcade *a, saved expected) {
    const saved now = save_runner(a);
    assert_int_equal(now.size, expected.size);
    assert_memory_equal(now.bytes, expected.bytes, now.size);
    free(now.bytes);
}

static arcade busy_arcade(void) {
    arcade a = arcade_play(BUSY, 0);
    arcade_run(&a, 30, ODD_STEP);
    return a;
}

static void a_restored_runner_plays_on_alike_here_or_elsewhere(void **state) {
    (void)state;
    arcade a = busy_arcade();
    const saved runner = save_runner(&a);
    const saved world = save_world(&a);
    arcade_run(&a, 100, ODD_STEP);
    const uint64_t hash = bw_world_hash(a.world);
    const saved later = save_runner(&a);
    arcade other = arcade_of(BUSY);
    const arcade *const both[] = {&a, &other};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(bw_world_restore(both[i]->world, world.bytes, world.size));
        assert_ok(bw_bulletml_runner_restore(both[i]->runner, runner.bytes, runner.size));
        assert_state(both[i], runner);
        arcade_run(both[i], 100, ODD_STEP);
        assert_true(bw_world_hash(both[i]->world) == hash);
        assert_state(both[i], later);
        assert_true(bw_bulletml_emitter_is_alive(both[i]->runner, a.emitter));
    }
    free(runner.bytes);
    free(world.bytes);
    free(later.bytes);
    arcade_close(&other);
    arcade_close(&a);
}

static void a_snapshot_outlives_a_removed_pattern_only_if_taken_after(void **state) {
    (void)state;
    arcade a = busy_arcade();
    const saved before = save_runner(&a);
    assert_ok(bw_bulletml_pattern_remove(a.runner, a.pattern));
    const saved after = save_runner(&a);
    assert_int_equal(bw_bulletml_runner_restore(a.runner, before.bytes, before.size),
                     BW_ERROR_DATA);
    assert_ok(bw_bulletml_runner_restore(a.runner, after.bytes, after.size));
    arcade_run(&a, 40, FRAME);
    assert_int_equal(bw_bulletml_runner_stats(a.runner).scripts, 0);
    free(before.bytes);
    free(after.bytes);
    arcade_close(&a);
}

static void a_snapshot_of_another_file_or_in_a_small_buffer_is_refused(void **state) {
    (void)state;
    arcade a = busy_arcade();
    const saved s = save_runner(&a);
    assert_int_equal(bw_bulletml_runner_snapshot(a.runner, s.bytes, s.size - 1), 0);
    assert_int_equal(bw_bulletml_runner_last_error(a.runner)->code, BW_ERROR_CAPACITY);
    arcade other = arcade_of(BULLETML(TOP(MARK)));
    assert_int_equal(bw_bulletml_runner_restore(other.runner, s.bytes, s.size), BW_ERROR_DATA);
    assert_non_null(strstr(bw_bulletml_runner_last_error(other.runner)->message, "is different"));
    free(s.bytes);
    arcade_close(&other);
    arcade_close(&a);
}

static void every_cut_and_every_flipped_byte_is_refused(void **state) {
    (void)state;
    arcade a = busy_arcade();
    const saved s = save_runner(&a);
    arcade_run(&a, 3, FRAME);
    const saved now = save_runner(&a);
    for (size_t i = 0; i < s.size; i++) {
        assert_int_equal(bw_bulletml_runner_restore(a.runner, s.bytes, i), BW_ERROR_DATA);
        s.bytes[i] ^= 0x10;
        assert_int_equal(bw_bulletml_runner_restore(a.runner, s.bytes, s.size), BW_ERROR_DATA);
        s.bytes[i] ^= 0x10;
    }
    assert_state(&a, now);
    free(s.bytes);
    free(now.bytes);
    arcade_close(&a);
}

static void put_word(saved s, size_t offset, uint32_t word) {
    memcpy(s.bytes + offset, &word, sizeof word);
    const bw_format format = bw_ml_format(BW_FOR_SNAPSHOT);
    bw_envelope_seal(&format, s.bytes, s.size);
}

static void a_forged_snapshot_is_refused_or_plays_safely(void **state) {
    (void)state;
    static const uint32_t forgeries[] = {0, 1, 2, 9, 0x40100000, 0x7FF80000, 0x7FFFFFFF, ~0u};
    arcade a = busy_arcade();
    const saved s = save_runner(&a);
    const bw_filter all = bw_filter_default();
    const saved world = save_world(&a);
    uint32_t refusals = 0;
    for (size_t offset = sizeof(bw_envelope); offset + sizeof(uint32_t) <= s.size;
         offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, s.bytes + offset, sizeof word);
        for (size_t i = 0; i < BW_COUNT_OF(forgeries); i++) {
            put_word(s, offset, forgeries[i]);
            if (bw_bulletml_runner_restore(a.runner, s.bytes, s.size) != BW_OK) {
                refusals++;
                continue;
            }
            assert_ok(bw_world_restore(a.world, world.bytes, world.size));
            arcade_run(&a, 2, 6 * FRAME);
            bw_vec3 positions[64];
            const size_t count = bw_bullets_find(a.world, &all, NULL, positions, 64);
            for (size_t k = 0; k < count && k < 64; k++) {
                assert_true(isfinite(positions[k].x + positions[k].y + positions[k].z));
            }
        }
        put_word(s, offset, word);
    }
    assert_true(refusals > s.size / sizeof(uint32_t));
    free(s.bytes);
    free(world.bytes);
    arcade_close(&a);
}

static void a_save_follows_its_bullets_into_a_smaller_pool(void **state) {
    (void)state;
    static unsigned char world[1 << 16];
    static unsigned char runner[1 << 16];
    arcade a = arcade_of(BUSY);
    for (int i = 0; i < 200; i++) {
        assert_ok(bw_bullet_kill(a.world, shoot(a.world, a.type, v3(0, 0, 0), v3(0, 0, 0))));
    }
    const bw_bulletml_start_def start = arcade_start_def();
    arcade_start(&a, &start);
    arcade_run(&a, 30, ODD_STEP);
    const size_t world_size = bw_world_save(a.world, world, sizeof world);
    const size_t size = bw_bulletml_runner_save(a.runner, runner, sizeof runner);
    assert_int_equal(size, bw_bulletml_runner_save_size(a.runner));

    const bw_world_def small = world_def(100);
    const bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    arcade b = arcade_open(compile_text(BUSY), &small, &def);
    bw_load_report report;
    assert_ok(bw_world_load(b.world, world, world_size, &report));
    assert_true(report.renumbered);
    assert_ok(bw_bulletml_runner_load(b.runner, runner, size, &report));
    assert_string_equal(report.text, "");
    arcade_run(&a, 30, ODD_STEP);
    arcade_run(&b, 30, ODD_STEP);
    assert_int_equal(arcade_count(&b), arcade_count(&a));
    for (uint32_t i = 0; i < arcade_count(&a); i++) {
        const bw_vec3 expected = arcade_bullet(&a, i).position;
        assert_vec3(arcade_bullet(&b, i).position, expected.x, expected.y, expected.z, 0);
    }

    // With another file, the scripts stop and the bullets fly on.
    arcade c = arcade_of(BULLETML(TOP(MARK)));
    assert_ok(bw_world_load(c.world, world, world_size, NULL));
    assert_ok(bw_bulletml_runner_load(c.runner, runner, size, &report));
    assert_int_equal(report.changed, 1);
    const uint32_t count = arcade_count(&c);
    arcade_run(&c, 40, FRAME);
    assert_int_equal(bw_bulletml_runner_stats(c.runner).scripts, 0);
    assert_true(count > 0 && arcade_count(&c) == count);
    arcade_close(&a);
    arcade_close(&b);
    arcade_close(&c);
}

static void a_dead_bullets_script_takes_over_no_bullet_after_a_load(void **state) {
    (void)state;
    static unsigned char world[1 << 16];
    static unsigned char runner[1 << 16];
    const char *const text =
        BULLETML(TOP(REPEAT("9", SHOT("0", "1", ACTION(TURN("sequence", "3", "999"))))));
    arcade a = arcade_play(text, 3);
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_cancel(a.world, &all), 9);
    for (int i = 0; i < 200; i++) {
        assert_ok(bw_bullet_kill(a.world, shoot(a.world, a.type, v3(0, 0, 0), v3(0, 0, 0))));
    }
    shoot(a.world, a.type, v3(0, 0, 0), v3(0, 0, 0));
    arcade_run(&a, 1, FRAME);
    const size_t world_size = bw_world_save(a.world, world, sizeof world);
    const size_t size = bw_bulletml_runner_save(a.runner, runner, sizeof runner);

    const bw_world_def small = world_def(100);
    const bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    arcade b = arcade_open(compile_text(text), &small, &def);
    assert_ok(bw_world_load(b.world, world, world_size, NULL));
    assert_ok(bw_bulletml_runner_load(b.runner, runner, size, NULL));
    const bw_bullet_id own = shoot(b.world, b.type, v3(0, 0, 0), v3(2, 0, 0));
    arcade_run(&b, 60, FRAME);
    assert_vec3(get_bullet(b.world, own).position, 2, 0, 0, 1e-5);
    assert_int_equal(bw_bulletml_runner_stats(b.runner).scripts, 0);
    arcade_close(&a);
    arcade_close(&b);
}

/// Adds a pattern of the arcade's file, whose bullets with the label "b" are called `name`.
static bw_bulletml_pattern_id add_twin(const arcade *a, const char *name, float radius) {
    bw_bullet_def bullet = bw_bullet_def_default();
    bullet.name = name;
    bullet.radius = radius;
    const bw_bulletml_label label = {"b", add_type(a->world, &bullet)};
    bw_bulletml_pattern_def def = bw_bulletml_pattern_def_default(a->file, a->type);
    def.labels = &label;
    def.label_count = 1;
    return bw_bulletml_pattern_create(a->runner, &def);
}

static void patterns_of_one_file_are_told_apart_by_their_bullet_types(void **state) {
    (void)state;
    static unsigned char save[1 << 12];
    const char *const text = BULLETML(TOP(WAIT("5") "<fire><bullet label='b'/></fire>"));
    arcade a = arcade_of(text);
    a.pattern = add_twin(&a, "red", 2.0f);
    assert_id(add_twin(&a, "blue", 3.0f));
    const bw_bulletml_start_def start = arcade_start_def();
    arcade_start(&a, &start);
    const saved snapshot = save_runner(&a);
    const size_t size = bw_bulletml_runner_save(a.runner, save, sizeof save);
    for (int loads = 0; loads <= 1; loads++) {
        arcade b = arcade_of(text);
        assert_id(add_twin(&b, "blue", 3.0f));
        assert_id(add_twin(&b, "red", 2.0f));
        assert_id(add_twin(&b, "green", 4.0f));
        assert_ok(loads ? bw_bulletml_runner_load(b.runner, save, size, NULL)
                        : bw_bulletml_runner_restore(b.runner, snapshot.bytes, snapshot.size));
        arcade_run(&b, 6, FRAME);
        assert_near(arcade_bullet(&b, 0).radius, 2.0, 0.0);
        arcade_close(&b);
    }
    free(snapshot.bytes);
    arcade_close(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_restored_runner_plays_on_alike_here_or_elsewhere),
        WORLD_TEST(a_snapshot_outlives_a_removed_pattern_only_if_taken_after),
        WORLD_TEST(a_snapshot_of_another_file_or_in_a_small_buffer_is_refused),
        WORLD_TEST(every_cut_and_every_flipped_byte_is_refused),
        WORLD_TEST(a_save_follows_its_bullets_into_a_smaller_pool),
        WORLD_TEST(a_forged_snapshot_is_refused_or_plays_safely),
        WORLD_TEST(a_dead_bullets_script_takes_over_no_bullet_after_a_load),
        WORLD_TEST(patterns_of_one_file_are_told_apart_by_their_bullet_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

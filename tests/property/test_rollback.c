// Rolling back and replaying a scene that uses every feature changes nothing, and forging one of
// its snapshots does no harm.
#include "busy_scene.h"
#include "everything.h"
#include "forgery.h"
#include "support.h"

#ifdef BW_TESTS_SMALL
enum { FRAMES = 250, FORGERIES = 400 };
#else
enum { FRAMES = 900, FORGERIES = 1500 };
#endif

/// Each frame has two moments, one before the host's calls and one between those and the step.
enum { MOMENTS = 2 * FRAMES, LONGEST_ROLLBACK = 40, CAPACITY = 1 << 20 };

typedef struct record {
    everything scene;
    uint64_t hash;
    uint64_t drawn; ///< A digest of the instances, halfway through the last step.
    uint32_t nodes;
} record;

static record records[MOMENTS + 1];

static bw_world *make_scene_world(everything *scene, bool playing) {
    const bw_world_def def = everything_world_def();
    bw_world *world = make_world_from(&def);
    if (!(playing ? everything_begin(scene, world) : everything_define(scene, world))) {
        fail_msg("%s", bw_world_last_error(world)->message);
    }
    return world;
}

static void leave_moment(everything *scene, bw_world *world, uint32_t moment) {
    if (moment % 2 == 0) {
        everything_act(scene, world);
    } else {
        everything_step(scene, world);
    }
}

static record record_of(const everything *scene, bw_world *world) {
    static float spheres[4096][6]; // With a colour and an age.
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.stride = sizeof spheres[0];
    view.color_offset = 16;
    view.age_offset = 20;
    view.interpolation = 0.5f;
    const size_t count = bw_world_write_instances(world, &view, spheres, COUNT_OF(spheres));
    assert_in_range(count, 0, COUNT_OF(spheres));
    return (record){*scene, bw_world_hash(world),
                    digest_bytes(0, spheres, count * sizeof spheres[0]),
                    bw_world_stats(world).nodes};
}

static void assert_as_recorded(const everything *scene, bw_world *world, uint32_t moment) {
    const record now = record_of(scene, world);
    if (now.hash != records[moment].hash) {
        fail_msg("the hash differs at moment %u", moment);
    }
    assert_int_equal(now.drawn, records[moment].drawn);
    assert_int_equal(now.nodes, records[moment].nodes);
    assert_memory_equal(scene, &records[moment].scene, sizeof *scene);
}

static void record_straight_run(void) {
    everything scene;
    bw_world *world = make_scene_world(&scene, true);
    for (uint32_t moment = 0; moment <= MOMENTS; moment++) {
        records[moment] = record_of(&scene, world);
        leave_moment(&scene, world, moment);
    }
}

static void the_scene_meets_every_outcome_and_every_death(void **state) {
    (void)state;
    everything scene;
    bw_world *world = make_scene_world(&scene, true);
    uint32_t outcomes = 0;
    uint32_t causes = 0;
    uint32_t grazes = 0;
    uint32_t breaks = 0;
    uint32_t on_bullets = 0; // Outcomes.
    for (int frame = 0; frame < 900; frame++) {
        everything_act(&scene, world);
        everything_step(&scene, world);
        const bw_events events = bw_world_events(world);
        for (uint32_t i = 0; i < events.hit_count; i++) {
            outcomes |= 1u << events.hits[i].outcome;
            on_bullets |= events.hits[i].victim.generation != 0 ? 1u << events.hits[i].outcome : 0;
        }
        for (uint32_t i = 0; i < events.death_count; i++) {
            causes |= 1u << events.deaths[i].cause;
        }
        grazes += events.graze_count;
        breaks += events.break_count;
    }
    assert_int_equal(outcomes, (2u << BW_OUTCOME_BEAM) - 1);
    assert_int_equal(causes, (2u << BW_DEATH_RECYCLED) - 1);
    assert_true(grazes > 0 && breaks > 0 && (on_bullets & 1u << BW_OUTCOME_BEAM) != 0);
}

/// One of the three ways to keep a state.
typedef struct keeper {
    size_t (*measure)(bw_world *world);
    size_t (*write)(bw_world *world, void *buffer, size_t capacity);
    bw_result (*read)(bw_world *world, const void *bytes, size_t size);
    bool travels; ///< Another world can read it, and gives the same bytes back.
} keeper;

static bw_result load(bw_world *world, const void *save, size_t size) {
    bw_load_report report;
    const bw_result result = bw_world_load(world, save, size, &report);
    assert_string_equal(report.text, "");
    return result;
}

static const keeper keepers[] = {
    {bw_world_checkpoint_size, bw_world_checkpoint, bw_world_roll_back, false},
    {bw_world_snapshot_size, bw_world_snapshot, bw_world_restore, true},
    {bw_world_save_size, bw_world_save, load, true},
};

static void replays_from_random_moments_give_the_same_hashes_ids_and_events(void **state) {
    (void)state;
    record_straight_run();
    everything scene;
    bw_world *worlds[2];
    worlds[1] = make_scene_world(&scene, false);
    worlds[0] = make_scene_world(&scene, true);
    bw_world *world = worlds[0];
    static unsigned char buffer[CAPACITY + 8];
    rng random = {2024};
    uint32_t saved = 0;
    while (saved < MOMENTS - 2 * LONGEST_ROLLBACK) {
        unsigned char *const snapshot = buffer + random_below(&random, 8);
        const keeper *const way = &keepers[random_below(&random, COUNT_OF(keepers))];
        const size_t size = way->write(world, snapshot, CAPACITY);
        assert_int_not_equal(size, 0);
        assert_int_equal(size, way->measure(world));

        // A future that never happens.
        scene.frame += random_below(&random, 1000);
        for (uint32_t i = random_below(&random, LONGEST_ROLLBACK); i > 0; i--) {
            leave_moment(&scene, world, i);
        }

        world = way->travels ? worlds[random_below(&random, 2)] : world;
        if (way->read(world, snapshot, size) != BW_OK) {
            fail_msg("moment %u: %s", saved, bw_world_last_error(world)->message);
        }
        scene = records[saved].scene;
        assert_as_recorded(&scene, world, saved);
        static unsigned char again[CAPACITY];
        assert_int_equal(way->write(world, again, CAPACITY), size);
        assert_memory_equal(again, snapshot, way->travels ? size : 0);
        for (uint32_t i = random_below(&random, LONGEST_ROLLBACK); i > 0; i--) {
            leave_moment(&scene, world, saved++);
            assert_as_recorded(&scene, world, saved);
        }
    }
}

static void moving_to_another_world_at_every_step_changes_nothing(void **state) {
    (void)state;
    bw_world_def def = busy_world_def(600);
    def.when_full = BW_FULL_RECYCLE;
    busy_scene settled = busy_scene_make(make_world_from(&def), 5);
    bw_world *other = busy_scene_make(make_world_from(&def), 5).world;
    busy_scene roaming = busy_scene_make(make_world_from(&def), 5);
    for (int frame = 0; frame < FRAMES; frame++) {
        busy_scene_act(&settled, 3);
        busy_scene_act(&roaming, 3);
        static unsigned char snapshot[CAPACITY];
        bw_world *const left = roaming.world;
        if (bw_world_restore(other, snapshot, bw_world_snapshot(left, snapshot, CAPACITY)) !=
            BW_OK) {
            fail_msg("frame %d: %s", frame, bw_world_last_error(other)->message);
        }
        roaming.world = other;
        other = left;
        step(settled.world, 1.0 / 32);
        step(roaming.world, 1.0 / 32);
        assert_int_equal(digest_events(0, roaming.world), digest_events(0, settled.world));
        assert_int_equal(bw_world_hash(roaming.world), bw_world_hash(settled.world));
    }
}

static void forge(bool of_saves, uint32_t count) {
    forgery *const forger = forgery_open(of_saves);
    assert_non_null(forger);
    rng random = {99};
    for (uint32_t i = 0; i < count; i++) {
        uint8_t script[1 + 3 * FORGERY_EDIT_BYTES];
        for (size_t k = 0; k < sizeof script; k++) {
            script[k] = (uint8_t)random_bits(&random);
        }
        const size_t edits = 1 + random_below(&random, 3);
        const char *const fault = forgery_try(forger, script, 1 + edits * FORGERY_EDIT_BYTES);
        if (fault != NULL) {
            fail_msg("forgery %u: %s", i, fault);
        }
    }
    assert_in_range(forger->accepted, count / 10, count - count / 10);
    forgery_close(forger);
}

static void a_forgery_is_refused_or_is_a_state_that_plays_on(void **state) {
    (void)state;
    forge(false, FORGERIES);
    forge(true, FORGERIES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(the_scene_meets_every_outcome_and_every_death),
        WORLD_TEST(replays_from_random_moments_give_the_same_hashes_ids_and_events),
        WORLD_TEST(moving_to_another_world_at_every_step_changes_nothing),
        cmocka_unit_test(a_forgery_is_refused_or_is_a_state_that_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

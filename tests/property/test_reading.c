// Calls that only read, and restores, change nothing that comes after them.
#include "everything.h"
#include "support.h"

enum { FRAMES = SIZED(700, 150), CAPACITY = 1 << 20 };

static void cast_at_random(bw_world *world, rng *random) {
    const bw_vec3 from = random_point(random, 30);
    bw_cast cast = bw_cast_default(from, random_point(random, 30));
    cast.radius = random_chance(random, 0.5) ? 0 : 2;
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &cast, &hit));
}

static void read_bullets(bw_world *world, rng *random) {
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_sphere(15);
    filter.transform = at(random_point(random, 10));
    bw_bullet_id bullets[8];
    bw_vec3 positions[COUNT_OF(bullets)];
    const size_t count = bw_bullets_find(world, &filter, bullets, positions, COUNT_OF(bullets));
    for (size_t i = 0; i < count && i < COUNT_OF(bullets); i++) {
        (void)get_bullet(world, bullets[i]);
    }
    (void)bw_bullets_nearest(world, &filter, filter.transform.position);
}

static void read_others(bw_world *world, const everything *scene) {
    bw_target_state target;
    bw_attack_state attack;
    bw_emitter_state emitter;
    bw_beam_state beam;
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    (void)bw_target_get(world, scene->ship, &target);
    (void)bw_attack_get(world, scene->attack, &attack);
    (void)bw_emitter_get(world, scene->turret, &emitter);
    (void)bw_beam_get(world, scene->beam, &beam);
    (void)bw_beam_points(world, scene->beam, points, COUNT_OF(points));
}

static void draw(bw_world *world, rng *random) {
    static float matrices[2048][16];
    static bw_debug_line lines[256];
    bw_view view = bw_view_default();
    view.interpolation = (float)random_between(random, 0, 1);
    view.oldest_first = random_chance(random, 0.5);
    (void)bw_world_write_instances(world, &view, matrices, COUNT_OF(matrices));
    (void)bw_world_write_debug_lines(world, BW_DEBUG_ALL, lines, COUNT_OF(lines));
}

/// Takes a snapshot, and mostly restores it after a future that never happens.
static void roll_back(bw_world *world, everything scene, rng *random) {
    static unsigned char snapshot[CAPACITY];
    const size_t size = bw_world_snapshot(world, snapshot, CAPACITY);
    assert_int_not_equal(size, 0);
    const uint32_t frames = random_below(random, 4);
    for (uint32_t i = 1; i < frames; i++) {
        scene.frame += random_below(random, 50);
        everything_act(&scene, world);
        everything_step(&scene, world);
    }
    if (frames > 0) {
        assert_ok(bw_world_restore(world, snapshot, size));
    }
}

static void meddle(bw_world *world, const everything *scene, rng *random) {
    for (uint32_t calls = random_below(random, 4); calls > 0; calls--) {
        switch (random_below(random, 6)) {
        case 0:
            read_bullets(world, random);
            break;
        case 1:
            read_others(world, scene);
            break;
        case 2:
            draw(world, random);
            break;
        case 3:
            roll_back(world, *scene, random);
            break;
        default:
            cast_at_random(world, random);
        }
    }
}

/// Fires at a target that has just moved, which is when its bounds are stale.
static void move_and_lead(bw_world *world, const everything *scene, rng *meddling) {
    rng random = {scene->frame};
    (void)bw_target_move(world, scene->ship, random_transform(&random, 12));
    if (meddling != NULL) {
        meddle(world, scene, meddling);
    }
    if (scene->frame % 16 == 0) {
        bw_fire_def from = bw_fire_def_default();
        from.transform = random_transform(&random, 12);
        from.target = scene->frame % 32 == 0 ? scene->ship : from.target;
        const bw_emitter_type_id type =
            scene->emitter_types[scene->frame / 32 % SCENE_EMITTER_TYPES];
        (void)bw_emitter_stop(world, bw_emitter_start(world, type, &from));
    }
}

static void reads_and_restores_between_the_same_calls_give_the_same_hashes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        const bw_world_def def = everything_world_def();
        bw_world *const quiet = make_world_from(&def);
        bw_world *const busy = make_world_from(&def);
        everything plain;
        everything meddled;
        assert_true(everything_begin(&plain, quiet) && everything_begin(&meddled, busy));
        plain.frame = meddled.frame = 1000 * (uint32_t)seed;
        rng random = {seed};
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            move_and_lead(quiet, &plain, NULL);
            everything_act(&plain, quiet);
            everything_step(&plain, quiet);

            meddle(busy, &meddled, &random);
            move_and_lead(busy, &meddled, &random);
            everything_act(&meddled, busy);
            meddle(busy, &meddled, &random);
            everything_step(&meddled, busy);
            assert_int_equal(meddled.digest, plain.digest);
            // A hash is a call that only reads, too, so the quiet world makes few.
            if (frame % 50 == 49) {
                assert_int_equal(bw_world_hash(busy), bw_world_hash(quiet));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(reads_and_restores_between_the_same_calls_give_the_same_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

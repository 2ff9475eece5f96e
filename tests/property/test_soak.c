// A million steps of busy play leak nothing and lose no precision.
#include "busy_scene.h"
#include "emitting.h"
#include "support.h"

enum { STEPS = SIZED(1000000, 10000) };

// A lone attack and a lone shot, whose every bit after a second tells how exact the world is.
static uint64_t probe(bw_world *world, bw_pattern_id pattern, bw_bullet_type_id type) {
    const bw_bullet_id bullets[] = {get_leaf(world, fire(world, pattern), 3),
                                    shoot(world, type, v3(1, 2, 3), v3(4, 5, 6))};
    play(world, 1.0, 144);
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        const bw_bullet_state bullet = get_bullet(world, bullets[i]);
        digest = digest_bytes(digest, &bullet.position, sizeof bullet.position);
        digest = digest_bytes(digest, &bullet.age, sizeof bullet.age);
    }
    const event_log *log = play(world, 1.0, 144);
    assert_int_equal(log->death_count, 6);
    return digest_bytes(digest, &log->deaths[0].time, sizeof log->deaths[0].time);
}

/// Fires a beam at the start of a phase of half a second, which it repeats for ever.
static bw_emitter_id start_metronome(bw_world *world) {
    bw_beam_def beam = bw_beam_def_default();
    beam.warning = 0.0;
    beam.duration = 0.1;
    beam.hurts = 0;
    bw_emitter_def def = bw_emitter_def_default();
    def.beam = &beam;
    bw_phase phase = bw_phase_default(add_emitter_type(world, &def));
    phase.duration = 0.5;
    def = bw_emitter_def_default();
    def.phases = &phase;
    def.phase_count = 1;
    def.loops = BW_UNLIMITED;
    return start(world, &def);
}

static void a_million_steps_end_with_empty_pools_and_an_exact_clock(void **state) {
    (void)state;
    bw_world_def def = busy_world_def(48);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    bw_bullet_def ghost = bw_bullet_def_default();
    ghost.hurts = 0;
    ghost.lifetime = 1.234;
    ghost.acceleration = v3(0, 0, -9.81);
    const bw_bullet_type_id type = add_type(world, &ghost);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2.7), bw_layer_ring(5, 0.3, 4.1)};
    const bw_pattern_id pattern = add_pattern(world, type, layers, 2);
    const uint64_t when_new = probe(world, pattern, type);

    busy_scene scene = busy_scene_make(world, 9);
    const bw_emitter_id metronome = start_metronome(world);
    const bw_stats before = bw_world_stats(world);
    uint64_t hits = 0;
    for (uint32_t i = 0; i < STEPS; i++) {
        if (i % 4 == 0) {
            busy_scene_act(&scene, 1);
        }
        hits += step(world, 1.0 / 25).hit_count;
    }
    assert_int_equal(get_emitter(world, metronome).volleys, 1 + STEPS * 2 / 25);
    assert_ok(bw_emitter_stop(world, metronome));
    play(world, BUSY_SCENE_TAIL, 25);

    const bw_stats after = bw_world_stats(world);
    assert_true(scene.born > STEPS / 2 && hits > STEPS / 20);
    assert_int_equal(after.bullets + after.attacks + after.nodes + after.emitters + after.beams, 0);
    assert_int_equal(after.targets, before.targets);
    assert_int_equal(after.definition_bytes, before.definition_bytes);
    assert_near(bw_world_time(world), 2 + STEPS / 25.0 + BUSY_SCENE_TAIL, 0);
    assert_int_equal(probe(world, pattern, type), when_new);
    const bw_layer full = bw_layer_ring(48, 1.0, 0.0);
    fire(world, add_pattern(world, type, &full, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_million_steps_end_with_empty_pools_and_an_exact_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

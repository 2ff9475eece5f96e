// What the GPU lacks is refused by name, and bad input changes nothing.
#include "sides.h"

static void capacities_past_the_limits_are_refused(void **state) {
    (void)state;
    bw_world *const world = make_world(16);
    bw_gpu_def def = gpu_def(16, 1);
    def.max_queued_hits = 1u << 26;
    assert_init_refused(world, &def, BW_ERROR_CAPACITY, "max_queued_hits takes a buffer");
    def = gpu_def(16, BW_GPU_MAX_LATENCY + 1);
    assert_init_refused(world, &def, BW_ERROR_ARGUMENT, "latency");
    def = gpu_def(16, 3);
    def.max_lag = 15;
    assert_init_refused(world, &def, BW_ERROR_ARGUMENT, "max_lag");
    def = gpu_def(16, 3);
    char small[64];
    assert_null(bw_gpu_init(world, &def, small, sizeof small));
    assert_refused(world, BW_ERROR_CAPACITY, "size is 64");
    assert_init_refused(open_gpu(def)->world, &def, BW_ERROR_STATE, "already");
}

static void assert_type_refused(side *gpu, const bw_bullet_def *def, const char *feature) {
    bw_world *const world = gpu->world;
    const bw_shot shot = bw_shot_default();
    const bw_fire_def from = bw_fire_def_default();
    const bw_bullet_type_id type = add_type(world, def);
    const bw_pattern_id pattern = add_pattern(world, type, NULL, 0);
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.pattern = pattern;
    const bw_phase phase = bw_phase_default(bw_emitter_type_create(world, &emitter));
    emitter = bw_emitter_def_default();
    emitter.phases = &phase;
    emitter.phase_count = 1;
    assert_int_equal(bw_gpu_check_type(gpu->gpu, type), BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, feature);
    assert_int_equal(bw_gpu_check_pattern(gpu->gpu, pattern), BW_ERROR_UNSUPPORTED);
    assert_null_id(bw_gpu_bullet_shoot(gpu->gpu, type, &shot));
    assert_null_id(bw_gpu_attack_fire(gpu->gpu, pattern, &from));
    assert_null_id(bw_bullet_shoot_after(world, type, &shot, 1));
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, feature);
    // The world itself still runs it.
    assert_id(bw_bullet_shoot(world, type, &shot));
}

static void bullet_features_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    static const char *const names[] = {"pierce.delay", "spin",       "shootable",
                                        "falloff",      "parried_by", "hurts_shooter"};
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_bullet_def defs[COUNT_OF(names)];
    bw_bullet_traits traits[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        traits[i] = bw_bullet_traits_default();
        defs[i] = bw_bullet_def_default();
        defs[i].traits = &traits[i];
    }
    defs[0].pierce.delay = 1;
    defs[1].look = &(bw_look){.spin = 1};
    traits[2].shootable.group = 1;
    traits[3].falloff.keep = 0;
    defs[4].bounce.parried_by = 1;
    defs[5].bounce.hurts_shooter = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_type_refused(gpu, &defs[i], names[i]);
    }
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, 0);
}

static void whatever_leads_to_a_lacking_type_is_refused_too(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_world *const world = gpu->world;
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.delay = 1;
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 1;
    change.effects.become = add_type(world, &def);
    const bw_child child =
        bw_child_default(add_pattern(world, change.effects.become, NULL, 0), BW_TRIGGER_HIT);
    def = bw_bullet_def_default();
    def.children = &child;
    def.child_count = 1;
    assert_type_refused(gpu, &def, "pierce.delay");
    def.child_count = 0;
    def.changes = &change;
    def.change_count = 1;
    assert_type_refused(gpu, &def, "pierce.delay");

    bw_field_def field = bw_field_def_default();
    field.change = &change.effects;
    assert_null_id(bw_field_create(world, &field));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "pierce.delay");
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_change(world, &all, &change.effects), 0);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "pierce.delay");
    bw_phase phase = bw_phase_default((bw_emitter_type_id){0, 0});
    phase.change = &change.effects;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.phases = &phase;
    emitter.phase_count = 1;
    const bw_fire_def from = bw_fire_def_default();
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "pierce.delay");
}

static void combat_that_it_lacks_is_refused_by_name(void **state) {
    (void)state;
    bw_world *const world = open_gpu(gpu_def(16, 1))->world;
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_parry(world, &all, (bw_target_id){0, 0}, 1, NULL), 0);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "parries");
    bw_target_def def = bw_target_def_default();
    assert_int_equal(bw_target_set_invulnerable(world, add_target_from(world, &def), 1),
                     BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "invulnerability");
    def.recovery = 1;
    assert_null_id(bw_target_create(world, &def));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "recovery");
}

static void formulas_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_world *const world = gpu->world;
    const bw_bullet_type_id type = add_plain_type(world, 1);
    const bw_layer deep = bw_layer_curve(4, "amount.start = t*(t+(t*(t+(t*(t+(t*(t+t)))))))", 1, 0);
    assert_int_equal(bw_gpu_check_pattern(gpu->gpu, add_pattern(world, type, &deep, 1)),
                     BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "formulas of t");
    bw_bullet_def axe = bw_bullet_def_default();
    assert_id(bw_parameter_create(world, "might", 1));
    axe.formulas = "damage = might";
    const bw_layer ring = bw_layer_ring(4, 0, 1);
    assert_int_equal(
        bw_gpu_check_pattern(gpu->gpu, add_pattern(world, add_type(world, &axe), &ring, 1)),
        BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "lacks formulas");
    bw_emitter_def gun = bw_emitter_def_default();
    const bw_layer curve = bw_layer_curve(4, "offset.x = u; amount.start = 4 + 4 * volley", 1, 0);
    gun.pattern = add_pattern(world, type, &curve, 1);
    gun.formulas = "move.y = t";
    gun.follow = true;
    const bw_fire_def from = bw_fire_def_default();
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "follow together with move");

    // The rest it runs.
    gun.follow = false;
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from));
    assert_ok(bw_gpu_step(gpu->gpu, 1.25));
    bw_gpu_bullet bullets[8];
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, bullets, 8), 8);
    dvec3 sum = d3(0, 0, 0);
    for (size_t i = 0; i < 8; i++) {
        sum = d3_add(sum, widen(bullets[i].state.position));
    }
    assert_dvec3(sum, d3((4 + 8) * 1.5, 4, 0), 1e-4);
}

static void assert_age_refused(const side *gpu, bw_pattern_id pattern, const char *word) {
    bw_fire_def from = bw_fire_def_default();
    from.age = 0.5;
    const uint32_t bullets = bw_gpu_stats(gpu->gpu).bullets;
    assert_null_id(bw_gpu_attack_fire(gpu->gpu, pattern, &from));
    assert_refused(gpu->world, BW_ERROR_UNSUPPORTED, word);
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, bullets);
    from.age = 0;
    assert_id(bw_gpu_attack_fire(gpu->gpu, pattern, &from));
}

static void an_age_that_needs_a_flight_is_refused_by_name(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_world *const world = gpu->world;
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.1;
    change.effects.turn = 1;
    bw_bullet_def def = bw_bullet_def_default();
    def.changes = &change;
    def.change_count = 1;
    bw_emitter_def gun = bw_emitter_def_default();
    gun.bullet = add_type(world, &def);
    gun.every = 1;
    assert_age_refused(gpu, add_pattern(world, gun.bullet, NULL, 0), "an age with timed changes");

    bw_fire_def from = bw_fire_def_default();
    from.age = 0.5;
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "an age with timed changes");
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, 1);

    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    def = bw_bullet_def_default();
    def.traits = &traits;
    assert_age_refused(gpu, add_pattern(world, add_type(world, &def), NULL, 0),
                       "an age with edges");

    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.bullet = add_plain_type(world, 1);
    pattern.release = 0.25;
    const bw_pattern_id plain = bw_pattern_define(world, &pattern);
    assert_id(bw_gpu_attack_fire(gpu->gpu, plain, &from));
    const bw_field_def field = bw_field_def_default();
    assert_id(bw_field_create(world, &field));
    assert_age_refused(gpu, plain, "an age with fields");
}

static void ignore_impacts(void *unused, bw_impact *impacts, uint32_t count) {
    (void)unused, (void)impacts, (void)count;
}

static void world_features_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    const bw_gpu_def def = gpu_def(16, 1);
    const bw_hooks hooks = {.impact = ignore_impacts};
    bw_target_def dome = bw_target_def_default();
    dome.shape = bw_shape_sphere(1);
    dome.shape.hollow = true;
    side *const gpu = open_gpu(def);
    bw_world *const world = gpu->world;
    assert_null_id(bw_target_create(world, &dome));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "hollow");
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    assert_int_equal(bw_target_set_scale(world, ship, 2), BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "scale");
    assert_int_equal(bw_world_set_hooks(world, &hooks), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_shift_origin(world, v3(1, 0, 0)), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_hash(world), 0);
    assert_int_equal(bw_world_snapshot_size(world), 0);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "snapshots");
    assert_int_equal(bw_world_restore(world, "", 1), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_step(world, DT), BW_ERROR_STATE);
    assert_refused(world, BW_ERROR_STATE, "bw_gpu_step");

    host->finish(host);
    bw_gpu_destroy(gpu->gpu);
    gpu->gpu = NULL;
    assert_ok(bw_world_step(world, DT));
    bw_target_def recovering = bw_target_def_default();
    recovering.recovery = 1;
    const bw_target_id player = add_target_from(world, &recovering);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "recovery");
    assert_ok(bw_target_remove(world, player));
    assert_ok(bw_target_set_invulnerable(world, ship, 1));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "invulnerability");
    assert_ok(bw_target_set_invulnerable(world, ship, 0));
    assert_ok(bw_target_set_scale(world, ship, 2));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "scale");
    assert_ok(bw_target_set_scale(world, ship, 1));
    add_target_from(world, &dome);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "hollow");
    assert_ok(bw_world_set_hooks(world, &hooks));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "hooks.impact");
    bw_world_def recycling = world_def(16);
    recycling.when_full = BW_FULL_RECYCLE;
    assert_init_refused(make_world_from(&recycling), &def, BW_ERROR_UNSUPPORTED, "RECYCLE");
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 1);
    bw_shot shots[2] = {bw_shot_default(), bw_shot_default()};
    shots[1].velocity.y = NAN;
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, shots, 2, NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, shots, SIZE_MAX, NULL),
                     BW_ERROR_CAPACITY);
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, NULL, 1, NULL), BW_ERROR_ARGUMENT);
    assert_null_id(bw_gpu_bullet_shoot(gpu->gpu, (bw_bullet_type_id){9, 9}, shots));
    assert_null_id(bw_gpu_attack_fire(gpu->gpu, (bw_pattern_id){0, 0}, NULL));
    assert_int_equal(bw_gpu_attack_implode(gpu->gpu, (bw_attack_id){0, 1}), BW_ERROR_STALE_ID);
    assert_int_equal(bw_gpu_step(gpu->gpu, NAN), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets + bw_gpu_stats(gpu->gpu).step, 0);

    assert_int_equal(bw_gpu_step(NULL, DT), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_write_instances(NULL, NULL, 1, 2), BW_ERROR_ARGUMENT);
    assert_null_id(bw_gpu_bullet_shoot(NULL, type, shots));
    assert_false(bw_gpu_drain(NULL));
    assert_int_equal(bw_gpu_events(NULL).hit_count + bw_gpu_instance_draws(NULL).count, 0);
    assert_int_equal(bw_gpu_memory_size(gpu->world, NULL), 0);
}

int run_refusal_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(capacities_past_the_limits_are_refused),
        GPU_TEST(bullet_features_that_it_lacks_are_refused_by_name),
        GPU_TEST(whatever_leads_to_a_lacking_type_is_refused_too),
        GPU_TEST(combat_that_it_lacks_is_refused_by_name),
        GPU_TEST(formulas_that_it_lacks_are_refused_by_name),
        GPU_TEST(an_age_that_needs_a_flight_is_refused_by_name),
        GPU_TEST(world_features_that_it_lacks_are_refused_by_name),
        GPU_TEST(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests_name("refusals", tests, NULL, NULL);
}

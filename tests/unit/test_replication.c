// Own seeds, ages that are swept, and casts against the past.
#include "emitting.h"
#include "support.h"

#include <math.h>

enum { CRATES = 1, WALLS = 2, MOST = 256 };
#define FRAME (1.0 / 60)

static bw_bullet_def ray_def(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0;
    def.hurts = CRATES;
    def.stopped_by = WALLS;
    return def;
}

static bw_bullet_id shoot_aged(bw_world *world, bw_bullet_type_id type, float speed, float age) {
    bw_shot shot = bw_shot_default();
    shot.velocity = v3(speed, 0, 0);
    shot.age = age;
    return bw_bullet_shoot(world, type, &shot);
}

static void a_late_shot_does_not_pass_a_wall(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = ray_def();
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer layer = bw_layer_arc(1, 0, 0, 10);
    const bw_pattern_id pattern = add_pattern(world, type, &layer, 1);
    add_target_in(world, WALLS, bw_shape_box(0.2f, 4, 4), v3(2.1, 0, 0));
    bw_fire_def from = bw_fire_def_default();
    from.age = 0.5;
    const bw_attack_id passing = fire_from(world, pattern, &from);
    from.sweeps_age = true;
    const bw_attack_id swept = fire_from(world, pattern, &from);
    assert_id(bw_attack_fire_after(world, pattern, &from, 0.125));
    assert_id(shoot_aged(world, type, 10, 0.25f));
    assert_int_equal(step(world, 0).hit_count, 0);

    const bw_events events = step(world, FRAME);
    assert_int_equal(events.hit_count, 3);
    static const double times[] = {0.2 - 0.5, 0.2 - 0.375, 0.2 - 0.25};
    for (int i = 0; i < 3; i++) {
        assert_near(events.hits[i].time, times[i], 1e-5);
        assert_vec3(events.hits[i].point, 2, 0, 0, 1e-5);
    }
    assert_false(bw_attack_is_alive(world, swept));
    assert_vec3(get_bullet(world, get_leaf(world, passing, 0)).position, 5 + 10 * FRAME, 0, 0,
                1e-5);
    assert_near(bw_world_time(world), FRAME, 0);
}

static void sweeping_an_age_moves_nothing_else(void **state) {
    (void)state;
    bw_world *worlds[] = {make_world(64), make_world(64)};
    bw_bullet_id others[2];
    bw_target_id crate = {0, 0};
    bw_bullet_def def = ray_def();
    def.steering.turn = 1;
    for (int i = 0; i < 2; i++) {
        const bw_bullet_type_id type = add_type(worlds[i], &def);
        crate = add_target_in(worlds[i], CRATES, bw_shape_sphere(1), v3(0, 20, 0));
        const bw_beam_def laser = bw_beam_def_default();
        bw_fire_def from = bw_fire_def_default();
        from.transform = bw_transform_at(-5, 20, 0);
        assert_id(bw_beam_fire(worlds[i], &laser, &from));
        others[0] = shoot(worlds[i], type, v3(0, -9, 0), v3(1, 0, 0));
        step(worlds[i], 0.5);
        if (i == 1) {
            assert_id(shoot_aged(worlds[i], type, 1, 0.4f));
        }
        others[1] = shoot(worlds[i], type, v3(0, -7, 0), v3(1, 0, 0));
        assert_ok(bw_target_move(worlds[i], crate, bw_transform_at(3, 20, 0)));
        step(worlds[i], 0.25);
        assert_vec3(get_target(worlds[i], crate).velocity, 12, 0, 0, 1e-5);
        assert_near(get_target(worlds[i], crate).damage, 0.75, 1e-4);
        assert_vec3(get_bullet(worlds[i], others[0]).position, sin(0.75), -8 - cos(0.75), 0, 1e-4);
        assert_vec3(get_bullet(worlds[i], others[1]).position, sin(0.25), -6 - cos(0.25), 0, 1e-4);
    }
}

static void a_target_that_is_about_to_move_stands_where_it_is(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = ray_def();
    const bw_target_id crate = add_target_in(world, CRATES, bw_shape_sphere(1), v3(4, 0, 0));
    assert_ok(bw_target_move(world, crate, bw_transform_at(4, 50, 0)));
    assert_id(shoot_aged(world, add_type(world, &def), 10, 0.5f));
    const bw_events events = step(world, FRAME);
    assert_int_equal(events.hit_count, 1);
    assert_vec3(events.hits[0].point, 3, 0, 0, 1e-5);
}

static void an_age_that_is_too_long_is_refused(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0);
    static const float ages[] = {61, -1, NAN};
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        assert_null_id(shoot_aged(world, type, 1, ages[i]));
        assert_refused(world, BW_ERROR_ARGUMENT, "age");
    }
    const bw_bullet_id oldest = shoot_aged(world, type, 1, 29);
    assert_ok(bw_world_shift_origin(world, v3(1, 0, 0)));
    step(world, 0.5);
    assert_vec3(get_bullet(world, oldest).position, 28.5, 0, 0, 1e-5);
}

/// A room, and a weapon of each kind whose bullets scatter, home, pierce, bounce and split.
typedef struct range {
    bw_world *world;
    bw_bullet_type_id slug;
    bw_pattern_id fan;
    bw_emitter_type_id gun;
} range;

static range make_range(uint64_t seed) {
    bw_world_def world = world_def(1024);
    world.seed = seed;
    range made = {.world = make_world_from(&world)};
    add_target_in(made.world, WALLS, bw_shape_plane(v3(-1, 0, 0)), v3(5, 0, 0));
    add_target_in(made.world, CRATES, bw_shape_box(1, 30, 30), v3(2, 0, 0));
    add_target_in(made.world, 4, bw_shape_sphere(1), v3(-20, 30, 0));
    bw_bullet_def def = ray_def();
    def.hurts = 0;
    def.steering.homing = 1;
    def.steering.homing_groups = 4;
    bw_layer layers[] = {bw_layer_arc(2, 0.5, 0, 8), bw_layer_jitter(v3(0.1, 0.1, 0), 0.2)};
    layers[0].scatter = 0.2f;
    bw_pattern_def sparks = bw_pattern_def_default();
    sparks.bullet = add_type(made.world, &def);
    sparks.layers = layers;
    sparks.layer_count = 2;
    sparks.release = 0.1;
    bw_child child = bw_child_default(bw_pattern_define(made.world, &sparks), BW_TRIGGER_TIME);
    child.delay = 0.85;
    def = ray_def();
    def.pierce.count = BW_UNLIMITED;
    def.bounce = (bw_bounce){.count = 1, .keep = 1, .scatter = 0.3f};
    def.children = &child;
    def.child_count = 1;
    made.slug = add_type(made.world, &def);
    made.fan = add_pattern(made.world, made.slug, layers, 2);
    const bw_variation wobble = {.field = BW_FIELD_START, .random = 0.2};
    bw_emitter_def gun = bw_emitter_def_default();
    gun.pattern = made.fan;
    gun.every = 0.31;
    gun.variations = &wobble;
    gun.variation_count = 1;
    made.gun = bw_emitter_type_create(made.world, &gun);
    return made;
}

static void fire_weapon(const range *at, int weapon, uint32_t seed, double age) {
    bw_fire_def from = bw_fire_def_default();
    from.seed = seed;
    from.age = age;
    from.sweeps_age = true;
    bw_shot shot = bw_shot_default();
    shot.velocity = v3(9, 1, 0);
    shot.seed = seed;
    shot.age = (float)age;
    assert_int_not_equal(weapon == 0   ? bw_bullet_shoot(at->world, at->slug, &shot).generation
                         : weapon == 1 ? bw_attack_fire(at->world, at->fan, &from).generation
                         : weapon == 2
                             ? bw_bullet_shoot_after(at->world, at->slug, &shot, 0).generation
                             : bw_emitter_start(at->world, at->gun, &from).generation,
                         0);
}

/// How far the farthest bullet of one world is from any of the other, which has as many.
static double distance_between(bw_world *one, bw_world *other) {
    const bw_filter all = bw_filter_default();
    bw_vec3 places[2][MOST];
    const size_t count = bw_bullets_find(one, &all, NULL, places[0], MOST);
    assert_in_range(count, 2, MOST);
    assert_int_equal(bw_bullets_find(other, &all, NULL, places[1], MOST), count);
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        double nearest = HUGE_VAL;
        for (size_t k = 0; k < count; k++) {
            nearest = fmin(nearest,
                           hypot(places[0][i].x - places[1][k].x, places[0][i].y - places[1][k].y));
        }
        farthest = fmax(farthest, nearest);
    }
    return farthest;
}

static void an_own_seed_flies_alike_among_other_bullets_and_another_does_not(void **state) {
    (void)state;
    for (int weapon = 0; weapon < 4; weapon++) {
        const range ranges[] = {make_range(1), make_range(2), make_range(1)};
        const bw_filter all = bw_filter_default();
        const bw_fire_def from = bw_fire_def_default();
        assert_ok(bw_emitter_stop(ranges[1].world,
                                  bw_emitter_start(ranges[1].world, ranges[1].gun, &from)));
        bw_bullets_cancel(ranges[1].world, &all);
        for (int i = 0; i < 3; i++) {
            fire_weapon(&ranges[i], weapon, i < 2 ? 7 : 8, 0);
            play(ranges[i].world, 1.5, 60);
        }
        assert_near(distance_between(ranges[0].world, ranges[1].world), 0, 0);
        assert_true(distance_between(ranges[0].world, ranges[2].world) > 0.05);
        free_worlds(NULL);
    }
}

static void a_swept_age_ends_as_if_it_had_been_played(void **state) {
    (void)state;
    for (int weapon = 0; weapon < 4; weapon++) {
        const range played = make_range(1);
        const range late = make_range(2);
        fire_weapon(&played, weapon, 7, 0);
        const uint32_t hits = play(played.world, 1.75, 60)->hit_count;
        fire_weapon(&late, weapon, 7, 1.5);
        assert_int_equal(play(late.world, 0.25, 60)->hit_count, hits);
        assert_near(distance_between(played.world, late.world), 0, 1e-3);
        free_worlds(NULL);
    }
}

/// Adds wind, slow time, and a gate that makes what flies in another type, which turns by a timer.
static void add_fields(const range *to) {
    bw_change swerve = bw_change_default(BW_TRIGGER_TIME);
    swerve.at = 0.2;
    swerve.effects.turn = 0.3f;
    swerve.effects.over = 0.2f;
    bw_bullet_def def = ray_def();
    def.hurts = 0;
    def.bounce.count = 1;
    def.changes = &swerve;
    def.change_count = 1;
    bw_effects gate = bw_effects_default();
    gate.become = add_type(to->world, &def);
    for (int i = 0; i < 3; i++) {
        bw_field_def field = bw_field_def_default();
        field.shape = bw_shape_box(1, 30, 30);
        field.transform = bw_transform_at(1.0f + 1.5f * (float)i, 0, 0);
        field.acceleration.y = i == 0 ? 9.0f : 0.0f;
        field.time_scale = i == 1 ? 0.5f : 1.0f;
        field.change = i == 2 ? &gate : NULL;
        assert_id(bw_field_create(to->world, &field));
    }
}

static void fields_and_changes_act_in_a_swept_age(void **state) {
    (void)state;
    for (int weapon = 1; weapon < 4; weapon += 2) {
        const range ranges[] = {make_range(1), make_range(2)};
        for (int i = 0; i < 2; i++) {
            add_fields(&ranges[i]);
            fire_weapon(&ranges[i], weapon, 7, 1.5 * i);
            play(ranges[i].world, 1.75 - 1.5 * i, 60);
        }
        assert_near(distance_between(ranges[0].world, ranges[1].world), 0, 0.01);
        free_worlds(NULL);
    }
}

static void a_field_that_is_about_to_move_stands_where_it_is(void **state) {
    bw_world *world = *state;
    bw_effects halt = bw_effects_default();
    halt.speed = 0;
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_sphere(1);
    def.transform = bw_transform_at(4, 0, 0);
    def.change = &halt;
    const bw_field_id field = bw_field_create(world, &def);
    assert_ok(bw_field_move(world, field, bw_transform_at(4, 50, 0)));
    const bw_bullet_id bullet = shoot_aged(world, add_plain_type(world, 0), 10, 0.5f);
    step(world, FRAME);
    assert_vec3(get_bullet(world, bullet).position, 3, 0, 0, 1e-3);
    assert_ok(bw_field_get(world, field, &def));
    assert_vec3(def.transform.position, 4, 50, 0, 0);
}

static void a_phase_in_a_swept_age_changes_only_what_is_late(void **state) {
    bw_world *world = *state;
    bw_emitter_def def = bw_emitter_def_default();
    def.bullet = add_plain_type(world, 0);
    def.speed = 4;
    def.every = 10;
    const bw_bullet_id other = shoot(world, def.bullet, v3(0, 1, 0), v3(1, 0, 0));
    step(world, 1);
    bw_effects halt = bw_effects_default();
    halt.speed = 0;
    const bw_phase pause = bw_phase_default((bw_emitter_type_id){0, 0});
    bw_phase phases[] = {pause, bw_phase_default(bw_emitter_type_create(world, &def)), pause};
    phases[0].change = phases[2].change = &halt;
    phases[0].duration = phases[2].duration = 0;
    phases[1].duration = 0.25;
    def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = 3;
    bw_fire_def from = bw_fire_def_default();
    from.age = 0.5;
    from.sweeps_age = true;
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &def), &from));
    step(world, 1);
    assert_vec3(get_bullet(world, other).position, 2, 1, 0, 1e-5);
    assert_vec3(get_bullet(world, (bw_bullet_id){other.index + 1, other.generation}).position, 1, 0,
                0, 1e-5);
}

static bw_fire_def swept_for(double age) {
    bw_fire_def def = bw_fire_def_default();
    def.age = age;
    def.sweeps_age = true;
    return def;
}

static void a_time_scale_that_follows_a_late_firing_counts_from_its_moment(void **state) {
    (void)state;
    for (int is_emitter = 0; is_emitter < 2; is_emitter++) {
        bw_world *const world = make_world(8);
        add_target(world, bw_shape_sphere(0.5f), v3(2.5, 0, 0));
        const bw_fire_def from = swept_for(0.5);
        const bw_layer ahead = bw_layer_ring(1, 0, 10);
        bw_emitter_def def = bw_emitter_def_default();
        def.pattern = add_pattern(world, add_plain_type(world, 0), &ahead, 1);
        def.delay = 0.1;
        def.every = 10;
        assert_ok(is_emitter
                      ? bw_emitter_set_time_scale(world, start_from(world, &def, &from), 0.5)
                      : bw_attack_set_time_scale(world, fire_from(world, def.pattern, &from), 0.5));
        const bw_events events = step(world, FRAME);
        assert_int_equal(events.hit_count, 1);
        assert_near(events.hits[0].time, -0.1, 1e-5);
    }
}

static void a_late_emitter_makes_its_move_in_the_step_and_not_in_the_past(void **state) {
    (void)state;
    bw_world *const world = make_world(8);
    const bw_emitter_def def = gun(world, 10, 0.2);
    const bw_fire_def from = swept_for(0.5);
    assert_ok(bw_emitter_move(world, start_from(world, &def, &from), at(v3(0, 1, 0))));
    const bw_events events = step(world, 0.2);
    assert_int_equal(events.volley_count, 4);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(events.volleys[i].transform.position.y, i == 3 ? 0.5 : 0, 1e-5);
    }
}

static void a_query_finds_a_late_shot_that_has_been_given_a_new_course(void **state) {
    (void)state;
    bw_world *const world = make_world(128);
    const bw_bullet_type_id plain = add_plain_type(world, 0.1f);
    for (int i = 0; i < 64; i++) {
        shoot(world, plain, v3(i, -20, 0), v3(0, 0, 0));
    }
    bw_bullet_def def = ray_def();
    def.steering.turn = 2;
    const bw_bullet_id bullet = shoot_aged(world, add_type(world, &def), 10, 0.5f);
    bw_filter near = bw_filter_default();
    near.region = bw_shape_sphere(0.5f);
    near.transform.position = v3(0, 20, 0);
    for (int i = 0; i < 5; i++) { // So many that the world indexes its bullets.
        assert_int_equal(bw_bullets_find(world, &near, NULL, NULL, 0), 0);
    }
    assert_ok(bw_bullet_set_velocity(world, bullet, v3(1, 0, 0)));
    near.transform.position = get_bullet(world, bullet).position;
    assert_int_equal(bw_bullets_cancel(world, &near), 1);
}

static void such_a_time_scale_shortens_the_delay_too(void **state) {
    (void)state;
    bw_world *const world = make_world(8);
    const bw_emitter_def def = gun(world, 10, 10);
    const bw_fire_def from = swept_for(0.5);
    const bw_emitter_id emitter =
        bw_emitter_start_after(world, add_emitter_type(world, &def), &from, 0.6);
    assert_ok(bw_emitter_set_time_scale(world, emitter, 2));
    const bw_events events = step(world, FRAME);
    assert_int_equal(events.volley_count, 1);
    assert_near(events.volleys[0].time, -0.5 + 0.6 / 2, 1e-6);
}

static void such_a_time_scale_leaves_a_leaf_that_has_become_its_new_lifetime(void **state) {
    (void)state;
    bw_world *const world = make_world(8);
    const bw_layer ahead = bw_layer_ring(1, 0, 10);
    const bw_fire_def from = swept_for(0.5);
    const bw_attack_id attack =
        fire_from(world, add_pattern(world, add_plain_type(world, 0), &ahead, 1), &from);
    bw_bullet_def brief = ray_def();
    brief.lifetime = 0.125;
    bw_effects effects = bw_effects_default();
    effects.become = add_type(world, &brief);
    assert_ok(bw_bullet_change(world, get_leaf(world, attack, 0), &effects));
    assert_ok(bw_attack_set_time_scale(world, attack, 0.25));
    const event_log *const log = play(world, 1, 60);
    assert_int_equal(log->death_count, 1);
    assert_near(log->deaths[0].time, 0.125 / 0.25, 1e-6);
}

static void late_bullets_meet_each_other_and_no_others(void **state) {
    bw_world *world = *state;
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable.group = CRATES;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.5f;
    def.traits = &traits;
    const bw_bullet_type_id mine = add_type(world, &def);
    const bw_bullet_id old = shoot(world, mine, v3(2, 0, 0), v3(0, 0, 0));
    step(world, 1);
    bw_shot shot = bw_shot_default();
    shot.position = v3(4, 0, 0);
    shot.age = 0.5f;
    const bw_bullet_id late = bw_bullet_shoot(world, mine, &shot);
    def = ray_def();
    assert_id(shoot_aged(world, add_type(world, &def), 10, 0.5f));
    const bw_events events = step(world, FRAME);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].victim, late);
    assert_near(events.hits[0].time, 0.35 - 0.5, 1e-4);
    assert_vec3(get_bullet(world, old).position, 2, 0, 0, 0);
}

static bw_world *make_world_with_history(uint32_t steps) {
    bw_world_def def = world_def(16);
    def.max_history = steps;
    return make_world_from(&def);
}

/// Casts along +X, from far off, at this `y`.
static bw_cast_hit cast_ago(bw_world *world, double y, double steps) {
    bw_cast cast = bw_cast_default(v3(-100, y, 0), v3(100, y, 0));
    cast.steps_ago = (float)steps;
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &cast, &hit));
    return hit;
}

static void a_cast_meets_targets_where_they_were(void **state) {
    (void)state;
    bw_world *world = make_world_with_history(4);
    const bw_target_id runner = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    for (int i = 1; i <= 9; i++) {
        assert_ok(bw_target_move(world, runner, bw_transform_at((float)i, 10.0f * (float)i, 0)));
        step(world, FRAME);
        for (int half = 0; half <= 8; half++) {
            const double then = fmax(i - half / 2.0, 0);
            assert_vec3(cast_ago(world, 10 * then, half / 2.0).point, then - 1, 10 * then, 0, 1e-4);
            assert_null_id(cast_ago(world, 10 * then + 5, half / 2.0).target);
        }
    }
    assert_ok(bw_world_shift_origin(world, v3(0, 70, 0)));
    assert_vec3(cast_ago(world, 0, 2).point, 6, 0, 0, 1e-4);
    bw_cast too_long = bw_cast_default(v3(0, 0, 0), v3(1, 0, 0));
    too_long.steps_ago = 5;
    bw_cast_hit hit;
    assert_int_equal(bw_world_cast(world, &too_long, &hit), BW_ERROR_ARGUMENT);
    assert_refused(world, BW_ERROR_ARGUMENT, "max_history");
}

static void a_cast_meets_parts_as_they_were_turned_and_only_what_was_there(void **state) {
    (void)state;
    bw_world *world = make_world_with_history(4);
    const bw_target_id ship = add_target(world, (bw_shape){.kind = BW_SHAPE_NONE}, v3(0, 0, 0));
    const bw_part_id wing = add_part(world, ship, bw_shape_box(2, 4, 1), v3(0, 10, 0));
    const bw_target_id gone = add_target(world, bw_shape_sphere(1), v3(0, 30, 0));
    const bw_target_id hidden = add_target(world, bw_shape_sphere(1), v3(0, 40, 0));
    const bw_target_id jumper = add_target(world, bw_shape_sphere(1), v3(0, 50, 0));
    step(world, FRAME);
    step(world, FRAME);
    const bw_transform turned = {v3(5, 0, 0), bw_quat_from_axis_angle(v3(0, 0, 1), 1)};
    assert_ok(bw_target_move(world, ship, turned));
    assert_ok(bw_part_move(world, wing, bw_transform_at(0, 20, 0)));
    assert_ok(bw_target_remove(world, gone));
    assert_ok(bw_target_set_enabled(world, hidden, false));
    assert_ok(bw_target_teleport(world, jumper, bw_transform_at(0, 60, 0)));
    add_target(world, bw_shape_sphere(1), v3(0, 30, 0));
    step(world, FRAME);

    const bw_cast_hit hit = cast_ago(world, 11, 1);
    assert_same_id(hit.part, wing);
    assert_vec3(hit.point, -1, 11, 0, 1e-4);
    assert_vec3(hit.normal, -1, 0, 0, 1e-5);
    assert_null_id(cast_ago(world, 30, 2).target);
    assert_id(cast_ago(world, 40, 1).target);
    assert_null_id(cast_ago(world, 40, 0).target);
    assert_id(cast_ago(world, 50, 0.5).target);
    assert_null_id(cast_ago(world, 55, 0.5).target);
}

static void a_cast_into_the_past_meets_the_shape_of_now(void **state) {
    (void)state;
    bw_world *world = make_world_with_history(4);
    const bw_target_id ball = add_target(world, bw_shape_sphere(0.5f), v3(0, 0, 0));
    play(world, 3 * FRAME, 1 / FRAME);
    const bw_shape grown = bw_shape_sphere(5);
    assert_ok(bw_target_set_shape(world, ball, &grown));
    assert_vec3(cast_ago(world, 3, 1).point, -4, 3, 0, 1e-4);
}

static void a_part_that_has_teleported_was_never_on_its_way(void **state) {
    (void)state;
    bw_world *world = make_world_with_history(4);
    const bw_target_id ship = add_target(world, (bw_shape){.kind = BW_SHAPE_NONE}, v3(0, 0, 0));
    const bw_part_id pod = add_part(world, ship, bw_shape_sphere(0.5f), v3(0, -3, 0));
    step(world, FRAME);
    assert_ok(bw_part_teleport(world, pod, bw_transform_at(0, 3, 0)));
    step(world, FRAME);
    assert_null_id(cast_ago(world, 0, 0.5).target);
    assert_same_id(cast_ago(world, -3, 0.5).part, pod);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_late_shot_does_not_pass_a_wall),
        WORLD_TEST(sweeping_an_age_moves_nothing_else),
        TEST_IN_WORLD(a_target_that_is_about_to_move_stands_where_it_is),
        TEST_IN_WORLD(an_age_that_is_too_long_is_refused),
        WORLD_TEST(an_own_seed_flies_alike_among_other_bullets_and_another_does_not),
        WORLD_TEST(a_swept_age_ends_as_if_it_had_been_played),
        WORLD_TEST(fields_and_changes_act_in_a_swept_age),
        TEST_IN_WORLD(a_field_that_is_about_to_move_stands_where_it_is),
        TEST_IN_WORLD(a_phase_in_a_swept_age_changes_only_what_is_late),
        WORLD_TEST(a_time_scale_that_follows_a_late_firing_counts_from_its_moment),
        WORLD_TEST(a_late_emitter_makes_its_move_in_the_step_and_not_in_the_past),
        WORLD_TEST(a_query_finds_a_late_shot_that_has_been_given_a_new_course),
        WORLD_TEST(such_a_time_scale_shortens_the_delay_too),
        WORLD_TEST(such_a_time_scale_leaves_a_leaf_that_has_become_its_new_lifetime),
        TEST_IN_WORLD(late_bullets_meet_each_other_and_no_others),
        WORLD_TEST(a_cast_meets_targets_where_they_were),
        WORLD_TEST(a_cast_meets_parts_as_they_were_turned_and_only_what_was_there),
        WORLD_TEST(a_cast_into_the_past_meets_the_shape_of_now),
        WORLD_TEST(a_part_that_has_teleported_was_never_on_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

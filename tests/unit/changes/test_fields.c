// Wind, wells, drag, slow time, and changes on entry.
#include "flock.h"
#include "world/world.h"

static bw_field_id add_field(bw_world *world, const bw_field_def *def) {
    const bw_field_id field = bw_field_create(world, def);
    assert_id(field);
    return field;
}

/// A tall box between two values of x.
static bw_field_def band(double from, double to) {
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_box((float)(to - from), 100, 2);
    def.transform = at(v3((from + to) / 2, 0, 0));
    return def;
}

static const flock *launch_plain(bw_world *world, double speed) {
    return launch_free(world, add_changing(world, NULL, 0), speed);
}

static void wind_acts_only_inside_its_box(void **state) {
    bw_field_def wind = band(1, 3);
    wind.acceleration.y = 10;
    add_field(*state, &wind);
    const flock *const f = launch_plain(*state, 5);
    fly(*state, 1);
    assert_flock(f, 5, 0.8 + 4 * 0.4, 5, 4, 1e-3);
}

static void a_fast_bullet_feels_a_thin_turned_field_in_the_hosts_axes(void **state) {
    bw_field_def wind = bw_field_def_default();
    wind.shape = bw_shape_box(50, 0.5f, 2);
    wind.transform = turned(v3(33, 0, 0), PI / 2);
    wind.acceleration.y = 1000;
    add_field(*state, &wind);
    const flock *const f = launch_plain(*state, 500);
    fly(*state, 0.25);
    assert_flock(f, 125, (125 - 33) / 500.0, 500, 1, 1e-2);
}

/// The ball lies on the parabola, and more than a metre off the chord of the first 1/15 s.
static void a_gale_bends_a_path_onto_a_small_target(void **state) {
    bw_field_def gale = bw_field_def_default();
    gale.acceleration.y = 2000;
    add_field(*state, &gale);
    add_ball(*state, SHIPS, 0.05, 10, 1000.0 / 900);
    const flock *const f = launch_plain(*state, 300);
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->hits[0].time, 1.0 / 30 - (0.05 + plain_def().radius) / 307, 1e-4);
}

static void slow_time_is_drawn_where_it_is(void **state) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    slow.acceleration.y = 64;
    add_field(*state, &slow);
    launch_plain(*state, 8);
    fly(*state, 0.75);
    float matrix[16];
    bw_world_write_instances(*state, NULL, matrix, 1);
    assert_near(matrix[12], 8 * 0.1875, 1e-4);
    assert_near(matrix[13], 32 * 0.1875 * 0.1875, 1e-4);
}

static void forces_leave_a_leaf_on_its_path(void **state) {
    bw_field_def wind = bw_field_def_default();
    wind.acceleration.y = 2;
    add_field(*state, &wind);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 5);
    fly(*state, 1);
    const double felt = f->attack.generation == 0;
    assert_flock(f, 5, felt, 5, 2 * felt, 1e-3);
}

static void a_well_holds_a_bullet_in_a_circle(void **state) {
    bw_field_def well = bw_field_def_default();
    well.shape = bw_shape_sphere(5);
    well.transform = at(v3(0, 2, 0));
    well.pull = (float)(PI * PI / 2);
    add_field(*state, &well);
    const flock *const f = launch_plain(*state, PI);
    fly(*state, 3);
    assert_flock(f, -2, 2, 0, -PI, 5e-3);
}

static void drags_add_up_with_the_bullets_own(void **state) {
    bw_field_def mud = bw_field_def_default();
    mud.drag = 0.5f;
    add_field(*state, &mud);
    add_field(*state, &mud);
    bw_bullet_def def = plain_def();
    def.drag = 1;
    const flock *const f = launch_free(*state, add_type(*state, &def), 8);
    fly(*state, 1);
    assert_flock(f, 4 * (1 - exp(-2)), 0, 8 * exp(-2), 0, 1e-3);
}

static void a_bullet_that_mud_has_stopped_stays_there_on_long_arcs(void **state) {
    bw_field_def mud = bw_field_def_default();
    mud.drag = 400;
    add_field(*state, &mud);
    const flock *const f = launch_plain(*state, 8);
    fly(*state, 1);
    assert_flock(f, 8.0 / 400, 0, 0, 0, 1e-5);
    const bw_rows *const rows = &((const bw_world *)*state)->bullets.rows;
    assert_near(rows->length[rows->ring.rows[0]], BW_TICKS_PER_SECOND / 15, 100);
}

static void drag_takes_speed_in_proportion_to_the_way_through_it(void **state) {
    bw_field_def mud = band(1, 3);
    mud.drag = 4;
    add_field(*state, &mud);
    const flock *const f = launch_plain(*state, 10);
    fly(*state, 1);
    assert_flock(f, 3 + 2 * (0.9 - log(5) / 4), 0, 2, 0, 2e-3);
}

static void slow_time_slows_motion_age_timers_and_lifetime(void **state) {
    bw_field_def slow = band(1, 2);
    slow.time_scale = 0.5f;
    add_field(*state, &slow);
    add_field(*state, &slow);
    bw_change change = change_at(0.3);
    change.effects.fire = add_spark(*state, 0);
    bw_bullet_def def = plain_def();
    def.lifetime = 0.7;
    def.changes = &change;
    def.change_count = 1;
    const flock *const f = launch_free(*state, add_type(*state, &def), 5);
    const event_log *log = fly(*state, 0.75);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->volleys[0].time, 0.6, 1e-4);
    assert_flock(f, 1 + 1.25 * 0.55, 0, 5, 0, 1e-3);
    assert_near(first_of(f).age, 0.2 + 0.55 / 4, 1e-4);
    log = fly(*state, 0.75);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 1.3 - 0.75, 1e-4);
    assert_vec3(log->deaths[0].position, 3.5, 0, 0, 1e-3);
}

static void fast_time_tunnels_through_nothing(void **state) {
    bw_field_def fast = band(1, 101);
    fast.time_scale = 1000;
    add_field(*state, &fast);
    add_ball(*state, SHIPS, 0.1, 51.2, 0);
    const flock *const f = launch_plain(*state, 5);
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->hits[0].time, 0.21, 1e-4);
    assert_vec3(log->hits[0].velocity, 5, 0, 0, 1e-4);
}

static void stopped_time_holds_a_bullet_until_the_field_goes(void **state) {
    bw_change changes[] = {change_at(0), change_at(0.6)};
    changes[0].effects.turn = changes[1].effects.turn = (float)(PI / 2);
    const flock *const f = launch_free(*state, add_changing(*state, changes, 2), 2);
    bw_field_def stop = bw_field_def_default();
    stop.time_scale = 0;
    for (int i = 0; i < 2; i++) {
        const bw_field_id field = add_field(*state, &stop);
        fly(*state, 1);
        assert_vec3(first_of(f).position, 0, i, 0, 1e-3);
        assert_near(first_of(f).age, 0.5 * i, 1e-6);
        assert_ok(bw_field_remove(*state, field));
        fly(*state, 0.5);
    }
    assert_flock(f, -0.8, 1.2, -2, 0, 1e-3);
}

static void a_field_acts_from_its_creation_until_its_removal(void **state) {
    const flock *const f = launch_plain(*state, 1);
    fly(*state, 0.25);
    bw_field_def wind = bw_field_def_default();
    wind.acceleration.y = 8;
    const bw_field_id field = add_field(*state, &wind);
    fly(*state, 0.5);
    wind.acceleration.y = -4;
    assert_ok(bw_field_set(*state, field, &wind));
    fly(*state, 0.5);
    assert_ok(bw_field_remove(*state, field));
    assert_false(bw_field_is_alive(*state, field));
    fly(*state, 0.5);
    assert_flock(f, 1.75, 1 + 1.5 + 1, 1, 2, 1e-3);
}

static void a_field_picks_bullets_by_type_and_team(void **state) {
    const bw_bullet_type_id types[] = {add_changing(*state, NULL, 0),
                                       add_changing(*state, NULL, 0)};
    bw_field_def defs[] = {bw_field_def_default(), bw_field_def_default(), bw_field_def_default()};
    defs[0].types = types;
    defs[0].type_count = 1;
    defs[1].team = 1;
    defs[2].except_team = 2;
    for (int i = 0; i < 3; i++) {
        defs[i].acceleration.y = (float)(1 << i);
        add_field(*state, &defs[i]);
    }
    bw_bullet_id bullets[6];
    for (uint32_t i = 0; i < 6; i++) {
        bullets[i] = bw_bullet_shoot(*state, types[i / 3], &(bw_shot){.team = i % 3});
    }
    fly(*state, 1);
    static const double felt[] = {5, 7, 1, 4, 6, 0};
    for (uint32_t i = 0; i < 6; i++) {
        assert_vec3(get_bullet(*state, bullets[i]).velocity, 0, felt[i], 0, 1e-3);
    }
}

static void a_parried_bullet_feels_the_fields_of_its_new_team_at_once(void **state) {
    bw_field_def wind = bw_field_def_default();
    wind.acceleration.y = 8;
    wind.team = 2;
    add_field(*state, &wind);
    const flock *const f = launch_plain(*state, 1);
    fly(*state, 0.75);
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_parry(*state, &all, (bw_target_id){0}, 2, NULL), f->count);
    fly(*state, 0.5);
    assert_flock(f, 1.25, 1, 1, 4, 1e-3);
}

static void a_moving_field_pushes_the_bullets_on_its_way(void **state) {
    bw_field_def wind = band(-11, -9);
    wind.acceleration.y = 100;
    const bw_field_id field = add_field(*state, &wind);
    const flock *const f = launch_plain(*state, 0);
    fly(*state, 0.75);
    assert_ok(bw_field_move(*state, field, at(v3(10, 0, 0))));
    fly(*state, 0.25);
    const double speed = 100 * flock_step() / 10;
    assert_flock(f, 0, speed * (0.25 - flock_step() / 2), 0, speed, 2e-3);
}

static void a_gate_changes_even_a_fast_bullet_where_it_enters(void **state) {
    bw_effects effects = bw_effects_default();
    effects.speed = 0;
    bw_field_def gate = bw_field_def_default();
    gate.shape = bw_shape_sphere(0.5f);
    gate.transform = at(v3(40, 0.3, 0));
    gate.change = &effects;
    add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 700);
    fly(*state, 0.5);
    assert_flock(f, 39.6, 0, 0, 0, 1e-3);
}

static void a_change_comes_once_for_each_entry(void **state) {
    add_ball(*state, WALLS, 0.9, 5, 0);
    bw_effects effects = bw_effects_default();
    bw_bullet_def def = plain_def();
    def.bounce.count = 1;
    effects.become = add_type(*state, &def);
    bw_field_def gate = band(1, 3);
    gate.change = &effects;
    const bw_field_id field = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 5);
    fly(*state, 0.25);
    assert_same_id(first_of(f).attack, f->attack);
    gate.shape.size.y = 50;
    assert_ok(bw_field_set(*state, field, &gate));
    fly(*state, 0.5);
    assert_near(first_of(f).age, 0.75 - 0.2, 1e-4);
    fly(*state, 1);
    assert_near(first_of(f).age, 1.75 - 1, 1e-3);
}

static void a_bullet_enters_by_birth_and_by_the_arrival_of_a_field(void **state) {
    bw_effects effects = bw_effects_default();
    effects.turn = (float)(PI / 2);
    bw_field_def gate = bw_field_def_default();
    gate.change = &effects;
    const bw_field_id first = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_ok(bw_field_remove(*state, first));
    add_field(*state, &gate);
    fly(*state, 0.5);
    assert_flock(f, -1, 1, -2, 0, 1e-3);
}

static void a_moving_gate_changes_what_it_sweeps_over(void **state) {
    bw_effects effects = bw_effects_default();
    effects.end = true;
    bw_field_def gate = band(-11, -9);
    gate.change = &effects;
    const bw_field_id field = add_field(*state, &gate);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 0);
    assert_int_equal(fly(*state, 0.25)->death_count, 0);
    assert_ok(bw_field_move(*state, field, at(v3(10, 0, 0))));
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->death_count, f->count);
    assert_near(log->deaths[0].time, 0.45 * flock_step(), 1e-5);
}

static void a_gate_catches_a_bullet_that_is_stuck(void **state) {
    add_ball(*state, WALLS, 0.9, 2, 0);
    bw_bullet_def def = plain_def();
    def.sticks = true;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    fly(*state, 0.5);
    bw_effects effects = bw_effects_default();
    effects.end = true;
    bw_field_def gate = band(0, 2);
    gate.change = &effects;
    add_field(*state, &gate);
    assert_int_equal(fly(*state, 0.25)->death_count, f->count);
}

static void a_gate_that_fires_into_itself_does_not_hold_up_the_step(void **state) {
    bw_effects effects = bw_effects_default();
    effects.fire = add_spark(*state, 1);
    effects.end = true;
    bw_field_def gate = bw_field_def_default();
    gate.change = &effects;
    add_field(*state, &gate);
    shoot(*state, add_changing(*state, NULL, 0), v3(0, 0, 0), v3(1, 0, 0));
    fly(*state, 0.25);
    assert_int_equal(bw_world_last_error(*state)->code, BW_ERROR_CAPACITY);
    assert_int_equal(bw_world_stats(*state).bullets, 0);
}

static void fields_move_with_the_origin(void **state) {
    bw_field_def wind = band(1, 3);
    wind.acceleration.y = 10;
    add_field(*state, &wind);
    const flock *const f = launch_plain(*state, 5);
    fly(*state, 0.25);
    assert_ok(bw_world_shift_origin(*state, v3(7, 0, 0)));
    fly(*state, 0.75);
    assert_flock(f, 5 - 7, 0.8 + 4 * 0.4, 5, 4, 1e-3);
}

static void a_world_with_an_idle_field_restores_after_a_shift(void **state) {
    const bw_field_def idle = bw_field_def_default();
    add_field(*state, &idle);
    const flock *const f = launch_plain(*state, 5);
    fly(*state, 0.5);
    assert_ok(bw_world_shift_origin(*state, v3(7, 0, 0)));
    const size_t size = bw_world_snapshot_size(*state);
    void *const snapshot = test_malloc(size);
    assert_int_equal(bw_world_snapshot(*state, snapshot, size), size);
    assert_ok(bw_world_restore(*state, snapshot, size));
    test_free(snapshot);
    fly(*state, 0.5);
    assert_flock(f, 5 - 7, 0, 5, 0, 1e-3);
}

static void a_capsule_that_a_target_slows_hits_it_once_among_fields(void **state) {
    const bw_field_def idle = bw_field_def_default();
    add_field(*state, &idle);
    add_ball(*state, SHIPS, 0.4, 2, 0.3);
    bw_bullet_def def = plain_def();
    def.hitbox_length = 1;
    def.pierce.count = 9;
    def.pierce.keep = 0.5f;
    const flock *const f = launch(*state, add_type(*state, &def), 5);
    assert_int_equal(fly(*state, 1)->hit_count, f->count);
}

static void a_field_is_listed_and_read_back(void **state) {
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_effects effects = bw_effects_default();
    effects.speed = 3;
    bw_field_def def = band(1, 4);
    def.change = &effects;
    def.types = &type;
    def.type_count = 1;
    def.pull = -2;
    const bw_field_id field = add_field(*state, &def);
    assert_ok(bw_field_move(*state, field, at(v3(0, 9, 0))));
    bw_field_id listed;
    assert_int_equal(bw_fields_list(*state, &listed, 1), 1);
    assert_ok(bw_field_get(*state, listed, &def));
    assert_vec3(def.transform.position, 0, 9, 0, 0);
    assert_vec3(def.shape.size, 3, 100, 2, 0);
    assert_near(def.change->speed, 3, 0);
    assert_near(def.pull, -2, 0);
    assert_same_id(def.types[0], type);
}

static void bad_fields_are_refused_and_change_nothing(void **state) {
    static const char *const names[] = {"shape", "time_scale", "drag", "pull", "types", "speed"};
    bw_field_def defs[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        defs[i] = band(0, 1);
    }
    const bw_field_id field = add_field(*state, &defs[0]);
    defs[0].shape = bw_shape_plane(v3(0, 0, 1));
    defs[1].time_scale = 1001;
    defs[2].drag = -1;
    defs[3].pull = NAN;
    defs[4].type_count = 1;
    defs[5].change = &(bw_effects){.speed = -3};
    const uint64_t hash = bw_world_hash(*state);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_null_id(bw_field_create(*state, &defs[i]));
        assert_int_equal(bw_field_set(*state, field, &defs[i]), BW_ERROR_ARGUMENT);
        assert_refused(*state, BW_ERROR_ARGUMENT, names[i]);
    }
    assert_int_equal(bw_field_move(*state, field, at(v3(NAN, 0, 0))), BW_ERROR_ARGUMENT);
    assert_int_not_equal(bw_field_remove(*state, (bw_field_id){field.index, 99}), BW_OK);
    assert_int_equal(bw_world_hash(*state), hash);
}

static void fields_are_refused_beyond_their_limits(void **state) {
    const bw_effects effects = bw_effects_default();
    bw_field_def def = bw_field_def_default();
    def.change = &effects;
    while (bw_field_create(*state, &def).generation != 0) {
    }
    assert_refused(*state, BW_ERROR_CAPACITY, "BW_MAX_CHANGE_FIELDS");
    assert_int_equal(bw_fields_list(*state, NULL, 0), BW_MAX_CHANGE_FIELDS);
    def.change = NULL;
    while (bw_field_create(*state, &def).generation != 0) {
    }
    assert_refused(*state, BW_ERROR_CAPACITY, "max_fields");
}

/// A bar of length 40 at the origin, which turns half a turn a second for some seconds.
static uint32_t count_volleys_under_bar(bw_world *world, bw_field_def bar, double seconds) {
    bar.shape = bw_shape_box(40, 0.1f, 2);
    bar.transform = turned(v3(0, 0, 0), PI / 4);
    const bw_field_id field = add_field(world, &bar);
    uint32_t volleys = 0;
    for (int frame = 1; frame * flock_step() < seconds + 1e-6; frame++) {
        assert_ok(
            bw_field_move(world, field, turned(v3(0, 0, 0), PI / 4 + PI * frame * flock_step())));
        volleys += step(world, flock_step()).volley_count;
    }
    return volleys;
}

static void a_spinning_gate_changes_a_bullet_near_its_axis_in_each_pass(void **state) {
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_bullet_def spark = plain_def();
    spark.lifetime = 0.01;
    bw_field_def gate = bw_field_def_default();
    gate.types = &type;
    gate.type_count = 1;
    bw_effects flash = bw_effects_default();
    flash.fire = add_pattern(*state, add_type(*state, &spark), NULL, 0);
    gate.change = &flash;
    const flock *const f = launch_shot(*state, type, &(bw_shot){.position = v3(0.7, 0, 0)});
    assert_int_equal(count_volleys_under_bar(*state, gate, 3), 3 * f->count);
}

static void a_spinning_bar_stops_time_for_as_long_as_it_takes_to_pass(void **state) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    const bw_bullet_id bullet =
        shoot(*state, add_changing(*state, NULL, 0), v3(4, 0, 0), v3(0, 0, 0));
    count_volleys_under_bar(*state, frost, 2);
    assert_near(get_bullet(*state, bullet).age, 2 - 2 * 2 * asin(0.05 / 4) / PI, 2.5e-3);
}

static void a_change_at_birth_does_not_wait_for_stopped_time(void **state) {
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    add_field(*state, &frost);
    bw_change change = change_at(0);
    change.effects.become = add_changing(*state, NULL, 0);
    const flock *const f = launch_free(*state, add_changing(*state, &change, 1), 1);
    fly(*state, 0.25);
    assert_same_id(first_of(f).type, change.effects.become);
    assert_flock(f, 0, 0, 1, 0, 1e-6);
}

/// The wall's face comes from x = 1.5 at 1 a second.
static const flock *launch_at_coming_wall(bw_world *world, float pace, uint32_t *hits) {
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = pace;
    add_field(world, &slow);
    const bw_target_id wall = add_target_in(world, WALLS, bw_shape_box(1, 9, 9), v3(2, 0, 0));
    bw_bullet_def def = plain_def();
    def.bounce.count = 5;
    const flock *const f = launch_free(world, add_type(world, &def), 1);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(world, wall, at(v3(2 - frame * flock_step(), 0, 0))));
        *hits += step(world, flock_step()).hit_count;
    }
    return f;
}

/// They meet at 1.12 s, at 1.25 a second, so it leaves at 2.25 a second of the world's time.
static void in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off(void **state) {
    uint32_t hits = 0;
    const flock *const f = launch_at_coming_wall(*state, 0.25f, &hits);
    assert_int_equal(hits, f->count);
    assert_flock(f, 0.28 - 2.25 * 0.88, 0, -9, 0, 1e-3);
}

static void in_stopped_time_a_wall_pushes_a_bullet_along(void **state) {
    uint32_t hits = 0;
    const flock *const f = launch_at_coming_wall(*state, 0, &hits);
    assert_int_equal(hits, 0);
    assert_flock(f, -0.6, 0, 1, 0, 5e-3);
    assert_near(first_of(f).age, 0, 1e-3);
}

static void a_frozen_bullet_keeps_its_age_as_a_wall_pushes_it(void **state) {
    const bw_target_id wall = add_target_in(*state, WALLS, bw_shape_box(1, 9, 9), v3(-1, 0, 0));
    bw_bullet_def def = plain_def();
    def.bounce.count = BW_UNLIMITED;
    const bw_bullet_id bullet = shoot(*state, add_type(*state, &def), v3(0, 0, 0), v3(0, 1, 0));
    fly(*state, 0.5);
    bw_field_def frost = bw_field_def_default();
    frost.time_scale = 0;
    add_field(*state, &frost);
    for (int frame = 1; frame * flock_step() < 2 + 1e-6; frame++) {
        assert_ok(bw_target_move(*state, wall, at(v3(frame * flock_step() - 1, 0, 0))));
        step(*state, flock_step());
        assert_near(get_bullet(*state, bullet).age, 0.5, 1e-4);
    }
    assert_vec3(get_bullet(*state, bullet).position, 1.6, 0.5, 0, 5e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(wind_acts_only_inside_its_box),
        FLOCK_TEST(a_fast_bullet_feels_a_thin_turned_field_in_the_hosts_axes),
        FLOCK_TEST(a_gale_bends_a_path_onto_a_small_target),
        FLOCK_TEST(slow_time_is_drawn_where_it_is),
        FLOCK_TEST(forces_leave_a_leaf_on_its_path),
        FLOCK_TEST(a_well_holds_a_bullet_in_a_circle),
        FLOCK_TEST(drags_add_up_with_the_bullets_own),
        FLOCK_TEST(a_bullet_that_mud_has_stopped_stays_there_on_long_arcs),
        FLOCK_TEST(drag_takes_speed_in_proportion_to_the_way_through_it),
        FLOCK_TEST(slow_time_slows_motion_age_timers_and_lifetime),
        FLOCK_TEST(fast_time_tunnels_through_nothing),
        FLOCK_TEST(stopped_time_holds_a_bullet_until_the_field_goes),
        FLOCK_TEST(a_field_acts_from_its_creation_until_its_removal),
        FLOCK_TEST(a_field_picks_bullets_by_type_and_team),
        FLOCK_TEST(a_parried_bullet_feels_the_fields_of_its_new_team_at_once),
        FLOCK_TEST(a_moving_field_pushes_the_bullets_on_its_way),
        FLOCK_TEST(a_gate_changes_even_a_fast_bullet_where_it_enters),
        FLOCK_TEST(a_change_comes_once_for_each_entry),
        FLOCK_TEST(a_bullet_enters_by_birth_and_by_the_arrival_of_a_field),
        FLOCK_TEST(a_moving_gate_changes_what_it_sweeps_over),
        FLOCK_TEST(a_gate_catches_a_bullet_that_is_stuck),
        FLOCK_TEST(a_gate_that_fires_into_itself_does_not_hold_up_the_step),
        FLOCK_TEST(fields_move_with_the_origin),
        FLOCK_TEST(a_world_with_an_idle_field_restores_after_a_shift),
        FLOCK_TEST(a_capsule_that_a_target_slows_hits_it_once_among_fields),
        FLOCK_TEST(a_field_is_listed_and_read_back),
        FLOCK_TEST(bad_fields_are_refused_and_change_nothing),
        FLOCK_TEST(fields_are_refused_beyond_their_limits),
        FLOCK_TEST(a_spinning_gate_changes_a_bullet_near_its_axis_in_each_pass),
        FLOCK_TEST(a_spinning_bar_stops_time_for_as_long_as_it_takes_to_pass),
        FLOCK_TEST(a_change_at_birth_does_not_wait_for_stopped_time),
        FLOCK_TEST(in_slow_time_a_bullet_outruns_the_wall_that_it_bounces_off),
        FLOCK_TEST(in_stopped_time_a_wall_pushes_a_bullet_along),
        FLOCK_TEST(a_frozen_bullet_keeps_its_age_as_a_wall_pushes_it),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

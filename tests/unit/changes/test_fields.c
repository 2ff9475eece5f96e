// Wind, wells and drag, and the calls on fields.
#include "world/world.h"
#include "zones.h"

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

/// Each loses a unit of speed for each unit of its way through the mud. The fields before those
/// two lie off their plane.
static void bullets_from_afar_feel_just_what_they_cross_of_many_fields(void **state) {
    bw_field_def mud = bw_field_def_default();
    mud.drag = 1;
    mud.shape = bw_shape_sphere(2);
    for (int i = 0; i <= 40; i++) {
        mud.transform = at(v3(30, 0, 3 * (40 - i)));
        add_field(*state, &mud);
    }
    mud.shape = bw_shape_box(40, 0.5f, 2);
    mud.transform = turned(v3(60, 0, 0), PI / 6);
    add_field(*state, &mud);
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    bw_bullet_id bullets[23];
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        bullets[i] = shoot(*state, type, v3(-(double)i, 0.23 * (double)i - 2.5, 0), v3(50, 0, 0));
    }
    play(*state, 2.5, 30);
    for (size_t i = 0; i < COUNT_OF(bullets); i++) {
        const double y = 0.23 * (double)i - 2.5;
        const double way = 2 * sqrt(fmax(4 - y * y, 0)) + 0.5 / sin(PI / 6);
        assert_vec3(get_bullet(*state, bullets[i]).velocity, 50 - way, 0, 0, 5e-3);
    }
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

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(wind_acts_only_inside_its_box),
        FLOCK_TEST(a_fast_bullet_feels_a_thin_turned_field_in_the_hosts_axes),
        FLOCK_TEST(a_gale_bends_a_path_onto_a_small_target),
        FLOCK_TEST(forces_leave_a_leaf_on_its_path),
        FLOCK_TEST(a_well_holds_a_bullet_in_a_circle),
        FLOCK_TEST(drags_add_up_with_the_bullets_own),
        FLOCK_TEST(a_bullet_that_mud_has_stopped_stays_there_on_long_arcs),
        FLOCK_TEST(drag_takes_speed_in_proportion_to_the_way_through_it),
        FLOCK_TEST(bullets_from_afar_feel_just_what_they_cross_of_many_fields),
        FLOCK_TEST(a_field_acts_from_its_creation_until_its_removal),
        FLOCK_TEST(a_field_picks_bullets_by_type_and_team),
        FLOCK_TEST(a_parried_bullet_feels_the_fields_of_its_new_team_at_once),
        FLOCK_TEST(a_moving_field_pushes_the_bullets_on_its_way),
        FLOCK_TEST(fields_move_with_the_origin),
        FLOCK_TEST(a_world_with_an_idle_field_restores_after_a_shift),
        FLOCK_TEST(a_capsule_that_a_target_slows_hits_it_once_among_fields),
        FLOCK_TEST(a_field_is_listed_and_read_back),
        FLOCK_TEST(bad_fields_are_refused_and_change_nothing),
        FLOCK_TEST(fields_are_refused_beyond_their_limits),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

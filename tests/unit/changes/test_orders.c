// Changes that the host, or a phase of an emitter, orders.
#include "emitting.h"
#include "flock.h"

static bw_effects speed_of(double speed) {
    bw_effects effects = bw_effects_default();
    effects.speed = (float)speed;
    return effects;
}

static size_t change_all(bw_world *world, const bw_effects *effects) {
    const bw_filter all = bw_filter_default();
    return bw_bullets_change(world, &all, effects);
}

static void a_call_changes_what_its_filter_picks_at_once(void **state) {
    const bw_bullet_type_id types[] = {add_changing(*state, NULL, 0),
                                       add_changing(*state, NULL, 0)};
    const bw_bullet_id other = shoot(*state, types[1], v3(0, 0, 0), v3(2, 0, 0));
    const flock *const f = launch(*state, types[0], 2);
    fly(*state, 0.5);
    bw_filter filter = bw_filter_default();
    filter.types = types;
    filter.type_count = 1;
    bw_effects effects = speed_of(6);
    effects.turn = (float)(PI / 2);
    assert_int_equal(bw_bullets_change(*state, &filter, &effects), f->count);
    assert_flock(f, 1, 0, 0, 6, 1e-3);
    assert_int_equal(fly(*state, 0.5)->attack_end_count, f->attack.generation != 0);
    assert_flock(f, 1, 3, 0, 6, 1e-3);
    assert_vec3(get_bullet(*state, other).position, 2, 0, 0, 1e-4);
}

static void one_bullet_changes_and_its_neighbours_do_not(void **state) {
    add_ball(*state, MARKS, 1, 1, -50);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    bw_effects effects = speed_of(6);
    effects.aim = MARKS;
    effects.over = 0.5f;
    const uint32_t chosen = f->count / 2;
    assert_ok(bw_bullet_change(*state, f->ids[chosen], &effects));
    fly(*state, 1);
    for (uint32_t i = 0; i < f->count; i++) {
        assert_dvec3(widen(get_bullet(*state, f->ids[i]).position),
                     i == chosen ? d3(1, -5, 0) : d3(3, 0, 0), 1e-3);
    }
}

static void a_type_that_is_ordered_starts_its_timers_once(void **state) {
    bw_change changes[] = {change_at(0), change_at(0.3)};
    changes[0].effects.fire = add_spark(*state, 0);
    changes[1].effects.turn = (float)(PI / 2);
    bw_effects effects = bw_effects_default();
    effects.become = add_changing(*state, changes, 2);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_int_equal(change_all(*state, &effects), f->count);
    assert_same_id(first_of(f).attack, f->attack);
    assert_near(first_of(f).age, 0, 0);
    assert_int_equal(fly(*state, 1)->volley_count, f->count);
    assert_flock(f, 1.6, 1.4, 0, 2, 1e-3);
}

static void the_events_of_a_call_lead_those_of_the_next_step(void **state) {
    bw_effects effects = bw_effects_default();
    effects.fire = add_spark(*state, 1);
    effects.end = true;
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_int_equal(change_all(*state, &effects), f->count);
    assert_false(bw_bullet_is_alive(*state, f->ids[0]));
    assert_int_equal(bw_world_stats(*state).bullets, f->count);
    const event_log *const log = fly(*state, 0.5);
    assert_int_equal(log->death_count, f->count);
    assert_int_equal(log->volley_count, f->count);
    assert_near(log->deaths[0].time, 0, 0);
    assert_vec3(get_bullet(*state, get_leaf(*state, log->volleys[0].attack, 0)).position, 1.5, 0, 0,
                1e-3);
}

static void an_ordered_end_sets_off_the_fuse_as_the_next_step_begins(void **state) {
    const bw_target_id ship = add_ball(*state, SHIPS, 1, 1, 2);
    bw_bullet_def def = plain_def();
    def.lifetime = BW_FOREVER;
    def.explosion.radius = 2;
    def.explosion.edge = 1;
    const flock *const f = launch(*state, add_type(*state, &def), 2);
    fly(*state, 0.5);
    bw_effects effects = bw_effects_default();
    effects.end = true;
    assert_int_equal(change_all(*state, &effects), f->count);
    assert_true(bw_bullet_is_alive(*state, f->ids[0]));
    const size_t size = bw_world_snapshot_size(*state);
    void *const snapshot = test_malloc(size);
    assert_int_equal(bw_world_snapshot(*state, snapshot, size), size);
    assert_ok(bw_world_restore(*state, snapshot, size));
    test_free(snapshot);
    const event_log *const log = fly(*state, 0.25);
    assert_int_equal(log->explosion_count, f->count);
    assert_near(log->explosions[0].time, 0, 0);
    assert_vec3(log->explosions[0].position, 1, 0, 0, 1e-3);
    assert_near(get_target(*state, ship).damage, f->count, 0);
}

static void what_an_order_fires_is_not_changed_though_it_recycles(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *const world = make_world_from(&def);
    const bw_layer ring = bw_layer_ring(3, 0, 1);
    bw_effects effects = bw_effects_default();
    effects.fire = add_pattern(world, add_changing(world, NULL, 0), &ring, 1);
    effects.become = add_changing(world, NULL, 0);
    const bw_bullet_type_id type = add_changing(world, NULL, 0);
    for (int i = 0; i < 8; i++) {
        shoot(world, type, v3(i, 0, 0), v3(1, 0, 0));
    }
    assert_int_equal(change_all(world, &effects), 8);
    bw_filter changed = bw_filter_default();
    changed.type = effects.become;
    assert_int_equal(bw_bullets_find(world, &changed, NULL, NULL, 0), 0);
    assert_int_equal(bw_world_stats(world).bullets, 8);
}

static void stop_all(void *world) {
    const bw_effects effects = speed_of(0);
    change_all(world, &effects);
}

static void an_interrupt_changes_bullets_at_its_moment(void **state) {
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 100);
    bw_interrupt interrupt = bw_interrupt_default();
    interrupt.call = stop_all;
    interrupt.context = *state;
    interrupt.delay = 0.01;
    assert_ok(bw_world_interrupt(*state, &interrupt));
    fly(*state, 0.25);
    assert_flock(f, 1, 0, 0, 0, 1e-3);
}

static void bad_orders_are_refused_and_change_nothing(void **state) {
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    const uint64_t hash = bw_world_hash(*state);
    const bw_filter all = bw_filter_default();
    const bw_target_id nobody = {0, 0};
    const bw_effects good = speed_of(1);
    const bw_effects bad = speed_of(NAN);
    assert_int_equal(bw_bullet_change(*state, f->ids[0], &bad), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bullet_change(*state, f->ids[0], NULL), BW_ERROR_ARGUMENT);
    assert_int_not_equal(bw_bullet_change(*state, (bw_bullet_id){0, 99}, &good), BW_OK);
    assert_int_equal(change_all(*state, &bad), 0);
    assert_int_equal(bw_bullets_change(*state, NULL, &good), 0);
    assert_int_equal(bw_bullets_parry(*state, &all, nobody, 1, &bad), 0);
    assert_refused(*state, BW_ERROR_ARGUMENT, "speed");
    assert_int_equal(bw_bullets_parry(*state, &all, nobody, 65536, &good), 0);
    assert_int_equal(bw_bullet_parry(*state, f->ids[0], nobody, 65536), BW_ERROR_ARGUMENT);
    assert_refused(*state, BW_ERROR_ARGUMENT, "team");
    assert_int_equal(bw_world_hash(*state), hash);
}

static bw_phase pause_of(double seconds) {
    bw_phase phase = bw_phase_default((bw_emitter_type_id){0, 0});
    phase.duration = seconds;
    return phase;
}

static bw_phase phase_of(const bw_effects *change) {
    bw_phase phase = pause_of(BW_FOREVER);
    phase.change = change;
    return phase;
}

static bw_emitter_def sequence_of(const bw_phase *phases, uint32_t count) {
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = count;
    return def;
}

static void phases_change_bullets_at_their_exact_moments(void **state) {
    const bw_effects effects[] = {speed_of(0), speed_of(10)};
    bw_phase phases[] = {pause_of(0.31), phase_of(&effects[0]), phase_of(&effects[1])};
    phases[1].duration = 0.02;
    const bw_emitter_def def = sequence_of(phases, 3);
    const bw_emitter_id emitter = start(*state, &def);
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_flock(f, 0.62 + 1.7, 0, 10, 0, 1e-3);
    assert_false(bw_emitter_is_alive(*state, emitter));
}

static void a_looping_phase_changes_them_each_time_round(void **state) {
    bw_effects left = bw_effects_default();
    left.turn = (float)(PI / 2);
    const bw_phase phases[] = {phase_of(&left), pause_of(0.1)};
    bw_emitter_def def = sequence_of(phases, 2);
    def.loops = BW_UNLIMITED;
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 10);
    start(*state, &def);
    fly(*state, 1.75);
    assert_flock(f, -0.5, 1, -10, 0, 2e-3);
}

static void a_phase_freezes_the_volleys_before_it_and_not_those_after(void **state) {
    const bw_emitter_def spray = gun(*state, 10, 0.03);
    const bw_effects freeze = speed_of(0);
    bw_phase phases[] = {bw_phase_default(add_emitter_type(*state, &spray)), phase_of(&freeze),
                         pause_of(0)};
    phases[0].count = 4;
    phases[2] = phases[0];
    const bw_emitter_def def = sequence_of(phases, 3);
    start(*state, &def);
    const event_log *const log = fly(*state, 0.5);
    assert_int_equal(log->volley_count, 8);
    for (int i = 0; i < 8; i++) {
        assert_vec3(get_bullet(*state, log->volleys[i].bullet).position,
                    10 * ((i < 4 ? 0.12 : 0.5) - 0.03 * i), 0, 0, 1e-3);
    }
}

static void the_region_of_a_phase_goes_with_its_emitter(void **state) {
    const bw_bullet_type_id type = add_changing(*state, NULL, 0);
    const bw_effects freeze = speed_of(0);
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_sphere(0.2f);
    filter.transform = at(v3(5, 0, 0));
    filter.types = &type;
    filter.type_count = 1;
    bw_phase phases[] = {pause_of(0.1), phase_of(&freeze)};
    phases[1].filter = &filter;
    const bw_emitter_def def = sequence_of(phases, 2);
    bw_fire_def from = bw_fire_def_default();
    from.transform = turned(v3(3, -5, 0), PI / 2);
    start_from(*state, &def, &from);
    const bw_bullet_id spared[] = {
        shoot(*state, type, v3(0, 0, 0), v3(20, 0, 0)),
        shoot(*state, add_changing(*state, NULL, 0), v3(1, 0, 0), v3(20, 0, 0))};
    const flock *const f = launch(*state, type, 30);
    fly(*state, 0.25);
    assert_flock(f, 3, 0, 0, 0, 1e-3);
    assert_vec3(get_bullet(*state, spared[0]).position, 5, 0, 0, 1e-3);
    assert_vec3(get_bullet(*state, spared[1]).position, 6, 0, 0, 1e-3);
}

static void a_phase_outlives_the_types_that_it_names(void **state) {
    assert_ok(bw_set_begin(*state, "gone"));
    const bw_bullet_type_id gone = add_changing(*state, NULL, 0);
    assert_ok(bw_set_commit(*state));
    bw_effects effects = speed_of(4);
    effects.become = gone;
    bw_filter filter = bw_filter_default();
    filter.type = gone;
    const bw_effects freeze = speed_of(0);
    bw_phase phases[] = {pause_of(0.1), phase_of(&effects), phase_of(&freeze)};
    phases[2].filter = &filter;
    const bw_emitter_def def = sequence_of(phases, 3);
    start(*state, &def);
    assert_ok(bw_set_remove(*state, "gone"));
    const flock *const f = launch(*state, add_changing(*state, NULL, 0), 2);
    fly(*state, 0.5);
    assert_flock(f, 1.8, 0, 4, 0, 1e-3);
}

static void a_loop_of_nothing_but_changes_does_not_hold_up_the_step(void **state) {
    const bw_effects effects = speed_of(4);
    const bw_phase phase = phase_of(&effects);
    bw_emitter_def def = sequence_of(&phase, 1);
    def.loops = BW_UNLIMITED;
    const bw_bullet_id bullet =
        shoot(*state, add_changing(*state, NULL, 0), v3(0, 0, 0), v3(2, 0, 0));
    start(*state, &def);
    fly(*state, 0.25);
    assert_vec3(get_bullet(*state, bullet).position, 1, 0, 0, 1e-3);
}

static void bad_phases_are_refused(void **state) {
    const bw_emitter_def spray = gun(*state, 10, 1);
    const bw_effects effects[] = {speed_of(1), speed_of(-5)};
    const bw_filter all = bw_filter_default();
    bw_phase phases[] = {phase_of(&effects[0]), phase_of(&effects[1]), pause_of(1)};
    phases[0].emitter = add_emitter_type(*state, &spray);
    phases[2].filter = &all;
    static const char *const words[] = {"no emitter", "speed", "no change"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        const bw_emitter_def def = sequence_of(&phases[i], 1);
        assert_null_id(bw_emitter_type_create(*state, &def));
        assert_refused(*state, BW_ERROR_ARGUMENT, words[i]);
    }
}

static void a_bullet_with_a_fuse_that_a_call_has_ended_keeps_its_age_and_stays_ended(void **state) {
    bw_bullet_def def = plain_def();
    def.explosion.radius = 1;
    const bw_bullet_type_id grenade = add_type(*state, &def);
    const flock *const f = launch(*state, grenade, 1);
    fly(*state, 1);
    const bw_filter all = bw_filter_default();
    bw_effects effects = bw_effects_default();
    effects.end = true;
    assert_int_equal(bw_bullets_change(*state, &all, &effects), f->count);
    assert_near(first_of(f).age, 1, 1e-6);
    effects.end = false;
    effects.become = grenade;
    bw_bullets_change(*state, &all, &effects);
    const event_log *const log = fly(*state, 0.25);
    assert_true(log->explosion_count == f->count && log->death_count == f->count);
    assert_int_equal(log->deaths[0].cause, BW_DEATH_LIFETIME);
    assert_vec3(log->deaths[0].position, 1, 0, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FLOCK_TEST(a_call_changes_what_its_filter_picks_at_once),
        FLOCK_TEST(one_bullet_changes_and_its_neighbours_do_not),
        FLOCK_TEST(a_type_that_is_ordered_starts_its_timers_once),
        FLOCK_TEST(the_events_of_a_call_lead_those_of_the_next_step),
        FLOCK_TEST(an_ordered_end_sets_off_the_fuse_as_the_next_step_begins),
        WORLD_TEST(what_an_order_fires_is_not_changed_though_it_recycles),
        FLOCK_TEST(an_interrupt_changes_bullets_at_its_moment),
        FLOCK_TEST(bad_orders_are_refused_and_change_nothing),
        FLOCK_TEST(phases_change_bullets_at_their_exact_moments),
        FLOCK_TEST(a_looping_phase_changes_them_each_time_round),
        FLOCK_TEST(a_phase_freezes_the_volleys_before_it_and_not_those_after),
        FLOCK_TEST(the_region_of_a_phase_goes_with_its_emitter),
        FLOCK_TEST(a_phase_outlives_the_types_that_it_names),
        FLOCK_TEST(a_loop_of_nothing_but_changes_does_not_hold_up_the_step),
        FLOCK_TEST(bad_phases_are_refused),
        FLOCK_TEST(a_bullet_with_a_fuse_that_a_call_has_ended_keeps_its_age_and_stays_ended),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}

// A piercing bullet hits once for each time that it comes into a target, however it got out.
#include "support.h"

static const double rates[] = {4, 60, 240};

typedef struct scene {
    bw_world *world;
    double hz;
    uint32_t hits;
} scene;

static void play_for(scene *s, double seconds) {
    s->hits += play(s->world, seconds, s->hz)->hit_count;
}

/// Plays a scene at each rate, in bounds that reach 5 from the origin.
static void assert_hits(void (*script)(scene *s), uint32_t hits) {
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        bw_world_def def = world_def(16);
        def.has_bounds = true;
        def.bounds_min = v3(-5, -5, -5);
        def.bounds_max = v3(5, 5, 5);
        scene s = {make_world_from(&def), rates[r], 0};
        script(&s);
        if (s.hits != hits) {
            fail_msg("%u hits at %g Hz, and not %u", (unsigned)s.hits, s.hz, (unsigned)hits);
        }
    }
}

static bw_bullet_def drill(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = BW_UNLIMITED;
    return def;
}

static bw_bullet_def knife(void) {
    bw_bullet_def def = drill();
    def.hitbox_length = 1;
    return def;
}

static bw_bullet_type_id add_changing(const scene *s, bw_bullet_def def, bw_change change) {
    def.changes = &change;
    def.change_count = 1;
    return add_type(s->world, &def);
}

static bw_bullet_id shoot_def(const scene *s, bw_bullet_def def, bw_vec3 position, double speed) {
    return shoot(s->world, add_type(s->world, &def), position, v3(speed, 0, 0));
}

/// It flies from 0 to 2 in each 0.2 s, and the target begins at 1.
static void loop(scene *s) {
    add_target(s->world, bw_shape_sphere(1), v3(2, 0, 0));
    const bw_bullet_def def = drill();
    bw_layer layer = bw_layer_ring(1, 0, 10);
    layer.amount.loop = 0.2;
    fire(s->world, add_pattern(s->world, add_type(s->world, &def), &layer, 1));
    play_for(s, 1);
}

/// It flies 45, and meets the target at 1.9 and after each 10 more.
static void wrap(scene *s) {
    add_target(s->world, bw_shape_sphere(2), v3(4, 0, 0));
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = BW_SIDES_X;
    bw_bullet_def def = drill();
    def.traits = &traits;
    shoot_def(s, def, v3(0, 0, 0), 45);
    play_for(s, 1);
}

static void put_back(scene *s) {
    add_target(s->world, bw_shape_sphere(1), v3(2, 0, 0));
    const bw_bullet_id id = shoot_def(s, drill(), v3(0, 0, 0), 8);
    play_for(s, 0.25);
    assert_ok(bw_bullet_set_position(s->world, id, v3(0, 0, 0)));
    play_for(s, 0.75);
}

static void teleport_ahead(scene *s) {
    const bw_target_id target = add_target(s->world, bw_shape_sphere(1), v3(2, 0, 0));
    shoot_def(s, drill(), v3(0, 0, 0), 8);
    play_for(s, 0.25);
    assert_ok(bw_target_teleport(s->world, target, at(v3(4, 0, 0))));
    play_for(s, 0.75);
}

static void teleport_both(scene *s) {
    const bw_target_id target = add_target(s->world, bw_shape_sphere(1), v3(2, 0, 0));
    const bw_bullet_id id = shoot_def(s, drill(), v3(0, 0, 0), 8);
    play_for(s, 0.25);
    assert_ok(bw_bullet_set_position(s->world, id, v3(-3, 0, 0)));
    assert_ok(bw_target_teleport(s->world, target, at(v3(-3, 0, 0))));
    play_for(s, 0.75);
}

static void a_jump_out_of_a_target_ends_the_passage(void **state) {
    (void)state;
    assert_hits(loop, 5);
    assert_hits(wrap, 5);
    assert_hits(put_back, 2);
    assert_hits(teleport_ahead, 2);
    assert_hits(teleport_both, 1);
}

/// It has 0.5 to go from one to the other, in 1/12 s.
static void shuttle(scene *s) {
    add_target(s->world, bw_shape_sphere(0.25f), v3(1, 0, 0));
    add_target(s->world, bw_shape_sphere(0.25f), v3(3, 0, 0));
    bw_bullet_def def = drill();
    def.radius = 0.5f;
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.turn = (float)PI;
    shoot(s->world, add_changing(s, def, change), v3(2, 0, 0), v3(6, 0, 0));
    play_for(s, 1);
}

/// It leaves the target, and is sent back by a bullet that has turned into its way. Either of the
/// two may be the one that finds their meeting.
static void repulse(scene *s) {
    add_target(s->world, bw_shape_sphere(0.5f), v3(0, 0, 0));
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable = (bw_shootable){4, 9};
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    def.traits = &traits;
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.05;
    change.effects.turn = (float)PI;
    shoot(s->world, add_changing(s, def, change), v3(1.2, 0, 0), v3(0.1, 0, 0));

    def = drill();
    bw_change back = bw_change_default(BW_TRIGGER_HIT);
    back.effects.turn = (float)PI;
    back.effects.become = add_type(s->world, &def);
    change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.02;
    change.effects.become = add_changing(s, def, back);
    shoot(s->world, add_changing(s, def, change), v3(0, 0, 0), v3(10, 0, 0));
    play_for(s, 0.5);
}

static void a_bullet_that_a_hit_turns_back_hits_what_it_has_left(void **state) {
    (void)state;
    assert_hits(shuttle, 12);
    assert_hits(repulse, 3);
}

static void swerve_on_the_hit(scene *s) {
    add_target(s->world, bw_shape_sphere(1), v3(0, 0, 0));
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.turn = 0.2f;
    shoot(s->world, add_changing(s, knife(), change), v3(-3, 0.7, 0), v3(4, 0, 0));
    play_for(s, 1);
}

/// Its tip is 0.001 deep as it is turned.
static void swerve_by_a_call(scene *s, size_t calls) {
    add_target(s->world, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_bullet_id id =
        shoot_def(s, knife(), v3(-1.5 + 0.001 - sqrt(1.1 * 1.1 - 0.7 * 0.7), 0.7, 0), 4);
    play_for(s, 0.25);
    const bw_vec3 velocity = v3(4 * cos(0.2), 4 * sin(0.2), 0);
    assert_ok(calls == 1 ? bw_bullet_set_velocity(s->world, id, velocity)
                         : bw_bullets_set_velocities(s->world, &id, &velocity, 1));
    play_for(s, 0.75);
}

static void swerve_alone(scene *s) {
    swerve_by_a_call(s, 1);
}

static void swerve_in_a_batch(scene *s) {
    swerve_by_a_call(s, 0);
}

static void grow_thin(scene *s) {
    add_target(s->world, bw_shape_sphere(1), v3(0, 0, 0));
    bw_bullet_def def = knife();
    bw_change change = bw_change_default(BW_TRIGGER_HIT);
    change.effects.become = add_type(s->world, &def);
    def = drill();
    def.radius = 0.6f;
    shoot(s->world, add_changing(s, def, change), v3(-3.3, 0.9, 0), v3(4, 0, 0));
    play_for(s, 1);
}

static void teleport_a_part_ahead(scene *s) {
    const bw_target_def hull = bw_target_def_default();
    const bw_part_id part =
        add_part(s->world, add_target_from(s->world, &hull), bw_shape_sphere(0.5f), v3(2.5, 0, 0));
    bw_bullet_def def = drill();
    def.pierce.by_part = true;
    shoot_def(s, def, v3(0, 0, 0), 10);
    play_for(s, 0.25);
    assert_ok(bw_part_teleport(s->world, part, at(v3(4, 0, 0))));
    play_for(s, 0.5);
}

static void make_the_target_small(scene *s) {
    const bw_target_id ball = add_target(s->world, bw_shape_sphere(2), v3(4, 0, 0));
    shoot_def(s, drill(), v3(0, 0, 0), 10);
    play_for(s, 0.25);
    const bw_shape small = bw_shape_sphere(0.5f);
    assert_ok(bw_target_set_shape(s->world, ball, &small));
    play_for(s, 0.5);
}

/// It turns back 0.26 outside a compound, where that will be by the end of a long step.
static void leave_a_growing_compound(scene *s) {
    const bw_target_id ship = add_target(s->world, bw_shape_sphere(1), v3(0, 0, 0));
    add_part(s->world, ship, bw_shape_sphere(0.2f), v3(0, 0, 0));
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.08;
    change.effects.turn = (float)PI;
    shoot(s->world, add_changing(s, drill(), change), v3(0, 0, 0), v3(20, 0, 0));
    for (int i = 1; i <= (int)s->hz / 4; i++) {
        assert_ok(bw_target_set_scale(s->world, ship, (float)(1 + 3 * i / s->hz)));
        play_for(s, 1 / s->hz);
    }
}

static void a_passage_ends_by_what_the_target_is_at_that_moment(void **state) {
    (void)state;
    assert_hits(teleport_a_part_ahead, 2);
    assert_hits(make_the_target_small, 2);
    assert_hits(leave_a_growing_compound, 2);
}

static void come_in_and_clash(scene *s) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.shootable.group = 4;
    bw_bullet_def orb = bw_bullet_def_default();
    orb.traits = &traits;
    bw_bullet_def def = drill();
    def.culling = BW_CULL_AFTER_ENTRY;
    def.pierce.count = 2;
    const bw_bullet_id shot = shoot_def(s, def, v3(6, 0, 0), -20);
    shoot_def(s, orb, v3(3.2, 0, 0), 0);
    play_for(s, 0.5);
    assert_vec3(get_bullet(s->world, shot).position, -4, 0, 0, 1e-4);
}

static void a_bullet_that_has_just_come_in_flies_on_after_a_clash(void **state) {
    (void)state;
    assert_hits(come_in_and_clash, 1);
}

static void a_capsule_has_not_left_just_because_it_has_swung_or_shrunk(void **state) {
    (void)state;
    assert_hits(swerve_on_the_hit, 1);
    assert_hits(swerve_alone, 1);
    assert_hits(swerve_in_a_batch, 1);
    assert_hits(grow_thin, 1);
}

/// It changes in the middle of the first of two parts.
static void regroup(scene *s, bool ends_by_part) {
    const bw_target_def hull = bw_target_def_default();
    const bw_target_id ship = add_target_from(s->world, &hull);
    add_part(s->world, ship, bw_shape_sphere(1), v3(-1, 0, 0));
    add_part(s->world, ship, bw_shape_sphere(0.5f), v3(1, 0, 0));
    bw_bullet_def def = drill();
    def.pierce.by_part = ends_by_part;
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.3;
    change.effects.become = add_type(s->world, &def);
    def.pierce.by_part = !ends_by_part;
    shoot(s->world, add_changing(s, def, change), v3(-4, 0, 0), v3(10, 0, 0));
    play_for(s, 1);
}

static void regroup_by_part(scene *s) {
    regroup(s, true);
}

static void regroup_as_whole(scene *s) {
    regroup(s, false);
}

static void a_type_that_counts_parts_otherwise_does_not_hit_the_same_one_again(void **state) {
    (void)state;
    assert_hits(regroup_by_part, 2);
    assert_hits(regroup_as_whole, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_jump_out_of_a_target_ends_the_passage),
        WORLD_TEST(a_bullet_that_a_hit_turns_back_hits_what_it_has_left),
        WORLD_TEST(a_passage_ends_by_what_the_target_is_at_that_moment),
        WORLD_TEST(a_bullet_that_has_just_come_in_flies_on_after_a_clash),
        WORLD_TEST(a_capsule_has_not_left_just_because_it_has_swung_or_shrunk),
        WORLD_TEST(a_type_that_counts_parts_otherwise_does_not_hit_the_same_one_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

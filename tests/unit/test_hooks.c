// The host's part in collision: its own casts, and its word on each impact.
#include "support.h"

// A host whose targets are the half-space x >= 5, and which treats every impact alike.
typedef struct host {
    bw_world *world;
    uint32_t batches, items;
    uint32_t action;
    bw_vec3 velocity;
    float damage;
    bw_host_cast last_cast;
    bw_hit_event last_hit;
    bw_result kill_result;
    bool answers_nan;
} host;

static void cast_against_wall(void *context, bw_host_cast *casts, uint32_t count) {
    host *self = context;
    self->batches++;
    self->items += count;
    for (uint32_t i = 0; i < count; i++) {
        bw_host_cast *cast = &casts[i];
        assert_false(cast->hit);
        self->last_cast = *cast;
        const float reach = 5.0f - cast->radius;
        if (cast->from.x < reach && cast->to.x >= reach) {
            cast->hit = 1;
            cast->fraction = (reach - cast->from.x) / (cast->to.x - cast->from.x);
            cast->point =
                narrow(d3_lerp(widen(cast->from), widen(cast->to), (double)cast->fraction));
            cast->point.x = 5.0f;
            cast->normal = (bw_vec3){self->answers_nan ? NAN : -1.0f, 0, 0};
            cast->part_user_data = 31;
        }
    }
}

static void judge_impacts(void *context, bw_impact *impacts, uint32_t count) {
    host *self = context;
    self->batches++;
    self->items += count;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(impacts[i].action, BW_IMPACT_ACCEPT);
        self->last_hit = impacts[i].hit;
        self->kill_result = bw_bullet_kill(self->world, impacts[i].hit.bullet);
        assert_near(get_target(self->world, impacts[i].hit.target).shape.radius, 1, 0);
        impacts[i].action = self->action;
        impacts[i].velocity = self->velocity;
        impacts[i].hit.damage = self->damage;
    }
}

static bw_target_id lend_wall(host *self) {
    const bw_hooks hooks = {.cast = cast_against_wall, .context = self};
    assert_ok(bw_world_set_hooks(self->world, &hooks));
    return add_target(self->world, bw_shape_host(3), v3(6, 0, 0));
}

// Shoots a ray at 10 a second at a unit sphere whose surface is 4 away.
static bw_bullet_id shoot_under_judge(host *self, uint32_t pierces) {
    const bw_hooks hooks = {.impact = judge_impacts, .context = self};
    assert_ok(bw_world_set_hooks(self->world, &hooks));
    add_target(self->world, bw_shape_sphere(1), v3(5, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.pierce.count = pierces;
    return shoot(self->world, add_type(self->world, &def), v3(0, 0, 0), v3(10, 0, 0));
}

static void the_host_gets_its_candidates_in_one_batch(void **state) {
    host self = {.world = *state};
    const bw_target_id wall = lend_wall(&self);
    const bw_bullet_type_id type = add_plain_type(self.world, 0.5f);
    for (int i = 0; i < 20; i++) {
        shoot(self.world, type, v3(0, 0.1 * i, 0), v3(9, 0, 0));
        shoot(self.world, type, v3(0, 10 + i, 0), v3(9, 0, 0));
    }
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(self.batches, 1);
    assert_int_equal(self.items, 20);
    assert_same_id(self.last_cast.target, wall);
    assert_int_equal(events.hit_count, 20);
    assert_int_equal(events.death_count, 20);
    assert_near(events.hits[0].time, 0.5, 1e-5);
    assert_near(events.hits[0].point.x, 5, 1e-5);
    assert_int_equal(events.hits[0].part_user_data, 31);
    assert_near(get_target(self.world, wall).damage, 20, 0);
}

static void a_bullet_bounces_off_a_host_target_in_the_same_step(void **state) {
    host self = {.world = *state};
    lend_wall(&self);
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.5f;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = 1;
    const bw_bullet_id bullet =
        shoot(self.world, add_type(self.world, &def), v3(0, 0, 0), v3(9, 1, 0));
    assert_int_equal(step(self.world, 1.0).hit_count, 1);
    assert_vec3(get_bullet(self.world, bullet).position, 0, 1, 0, 1e-3);
}

static void host_and_own_targets_are_hit_in_path_order(void **state) {
    host self = {.world = *state};
    const bw_target_id wall = lend_wall(&self);
    const bw_target_id before = add_target(self.world, bw_shape_sphere(0.25f), v3(4.5, 1, 0));
    const bw_target_id behind = add_target(self.world, bw_shape_sphere(0.25f), v3(6, 0, 0));
    const bw_bullet_type_id type = add_plain_type(self.world, 0);
    shoot(self.world, type, v3(0, 1, 0), v3(10, 0, 0));
    shoot(self.world, type, v3(0, 0, 0), v3(10, 0, 0));
    step(self.world, 1.0);
    assert_near(get_target(self.world, before).damage, 1, 0);
    assert_near(get_target(self.world, wall).damage, 1, 0);
    assert_near(get_target(self.world, behind).damage, 0, 0);
}

static void a_host_targets_motion_is_folded_into_the_segment(void **state) {
    host self = {.world = *state};
    const bw_target_id wall = lend_wall(&self);
    assert_ok(bw_target_teleport(self.world, wall, at(v3(16, 0, 0))));
    assert_ok(bw_target_move(self.world, wall, at(v3(6, 0, 0))));
    shoot(self.world, add_plain_type(self.world, 0), v3(12, 0, 0), v3(0, 0, 0));
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 0.3, 1e-5);
    assert_vec3(events.hits[0].point, 12, 0, 0, 1e-4);
}

static void a_broken_answer_is_a_miss_and_with_no_hook_the_sphere_is_hit(void **state) {
    host self = {.world = *state, .answers_nan = true};
    lend_wall(&self);
    const bw_bullet_type_id type = add_plain_type(self.world, 0);
    const bw_bullet_id bullet = shoot(self.world, type, v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(self.world, 1.0).hit_count, 0);
    assert_vec3(get_bullet(self.world, bullet).position, 10, 0, 0, 1e-5);

    assert_ok(bw_world_set_hooks(self.world, NULL));
    shoot(self.world, type, v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(self.world, 1.0).hit_count, 1);
    assert_vec3(bw_world_events(self.world).hits[0].point, 3, 0, 0, 1e-5);
    assert_int_equal(self.batches, 1);
}

static void an_accepted_impact_deals_the_hosts_damage(void **state) {
    host self = {.world = *state, .action = BW_IMPACT_ACCEPT, .damage = 7};
    shoot_under_judge(&self, 1);
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(self.last_hit.outcome, BW_OUTCOME_PIERCED);
    assert_near(self.last_hit.damage, 1, 0);
    assert_vec3(self.last_hit.point, 4, 0, 0, 1e-5);
    assert_int_equal(self.kill_result, BW_ERROR_STATE);
    assert_near(events.hits[0].damage, 7, 0);
    assert_near(get_target(self.world, events.hits[0].target).damage, 7, 0);
}

static void an_ignored_impact_is_asked_about_once_and_leaves_no_trace(void **state) {
    host self = {.world = *state, .action = BW_IMPACT_IGNORE, .damage = 1};
    const bw_bullet_id bullet = shoot_under_judge(&self, 0);
    assert_int_equal(play(self.world, 1.0, 60)->hit_count, 0);
    assert_int_equal(self.items, 1);
    assert_near(get_target(self.world, self.last_hit.target).damage, 0, 0);
    assert_vec3(get_bullet(self.world, bullet).position, 10, 0, 0, 1e-4);
}

static void a_stopped_bullet_dies_though_it_could_pierce(void **state) {
    host self = {.world = *state, .action = BW_IMPACT_STOP, .damage = 1};
    shoot_under_judge(&self, 5);
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(events.hits[0].outcome, BW_OUTCOME_DIED);
    assert_int_equal(events.death_count, 1);
}

static void a_redirected_bullet_uses_the_rest_of_the_step(void **state) {
    host self = {.world = *state, .action = BW_IMPACT_REDIRECT, .velocity = {-5, 5, 0}};
    const bw_bullet_id bullet = shoot_under_judge(&self, 0);
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.hits[0].outcome, BW_OUTCOME_REDIRECTED);
    assert_vec3(get_bullet(self.world, bullet).position, 1, 3, 0, 1e-3);
}

static void nonsense_from_the_impact_hook_does_not_poison_the_world(void **state) {
    host self = {
        .world = *state, .action = BW_IMPACT_REDIRECT, .velocity = {NAN, 0, 0}, .damage = NAN};
    const bw_bullet_id bullet = shoot_under_judge(&self, 1);
    step(self.world, 1.0);
    assert_true(isfinite(get_target(self.world, self.last_hit.target).damage));
    assert_true(isfinite(get_bullet(self.world, bullet).position.x));
}

static void an_impact_is_dropped_if_an_earlier_one_breaks_its_target(void **state) {
    host self = {.world = *state, .action = BW_IMPACT_ACCEPT, .damage = 5};
    const bw_bullet_id late = shoot_under_judge(&self, 0);
    bw_target_id target;
    assert_int_equal(bw_targets_list(self.world, &target, 1), 1);
    assert_ok(bw_target_set_health(self.world, target, 3));
    shoot(self.world, add_plain_type(self.world, 0), v3(2, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(self.world, 1.0).hit_count, 1);
    assert_vec3(get_bullet(self.world, late).position, 10, 0, 0, 1e-4);
}

static void more_casts_than_one_batch_holds_are_all_asked(void **state) {
    (void)state;
    bw_world_def def = world_def(64);
    def.max_contacts = 4;
    host self = {.world = make_world_from(&def)};
    for (int i = 0; i < 3; i++) {
        lend_wall(&self);
    }
    const bw_bullet_type_id type = add_plain_type(self.world, 0.5f);
    for (int i = 0; i < 7; i++) {
        shoot(self.world, type, v3(0, 0.1 * i, 0), v3(9, 0, 0));
    }
    const bw_events events = step(self.world, 1.0);
    assert_int_equal(self.items, 3 * 7);
    assert_true(self.batches >= 3 * 7 / 4 + 1);
    assert_int_equal(events.hit_count, 7);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        assert_near(events.hits[i].time, 0.5, 1e-5);
    }
}

/// The host's level is empty but for a wall across X, at 5.
static void cast_at_far_wall(void *context, bw_host_cast *casts, uint32_t count) {
    (void)context;
    for (bw_host_cast *cast = casts; cast < casts + count; cast++) {
        const float reach = 5 - cast->radius;
        cast->hit = cast->to.x >= reach;
        cast->fraction = cast->from.x >= reach || !cast->hit
                             ? 0
                             : (reach - cast->from.x) / (cast->to.x - cast->from.x);
        cast->point = v3(5, 0, 0);
        cast->normal = v3(-1, 0, 0);
    }
}

static void casts_beams_and_blasts_ask_the_host_about_its_level(void **state) {
    bw_world *world = *state;
    assert_ok(bw_world_set_hooks(world, &(bw_hooks){.cast = cast_at_far_wall}));
    add_target_in(world, 2, bw_shape_host(100), v3(0, 0, 0));
    const bw_cast cast = bw_cast_default(v3(0, 0, 0), v3(20, 0, 0));
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &cast, &hit));
    assert_near(hit.fraction, 0.25, 1e-6);

    bw_beam_def laser = bw_beam_def_default();
    laser.hurts = 0;
    laser.stopped_by = 2;
    laser.radius = 0;
    const bw_fire_def from = bw_fire_def_default();
    const bw_beam_id beam = bw_beam_fire(world, &laser, &from);
    bw_bullet_def bomb = bw_bullet_def_default();
    bomb.lifetime = 0.05;
    bomb.stopped_by = 2;
    bomb.explosion.radius = 3;
    add_target_in(world, 1, bw_shape_sphere(0.5f), v3(6, 0, 0));
    shoot(world, add_type(world, &bomb), v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    bw_beam_state lit;
    assert_ok(bw_beam_get(world, beam, &lit));
    assert_vec3(lit.to, 5, 0, 0, 1e-4);

    shoot(world, add_type(world, &bomb), v3(4, 0, 0), v3(0, 0, 0));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.hit_count, 1); // The wall's, which covers the target behind it.
    assert_vec3(events.hits[0].point, 5, 0, 0, 1e-4);
}

static void spare_the_first_and_halve_the_rest(void *context, bw_impact *impacts, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        impacts[i].action = impacts[i].hit.target.index == 0 ? BW_IMPACT_IGNORE : BW_IMPACT_ACCEPT;
        impacts[i].hit.damage /= 2;
    }
}

/// The host's target is a ball at the origin, whose radius is its scale.
static void cast_against_ball(void *context, bw_host_cast *casts, uint32_t count) {
    for (bw_host_cast *cast = casts; cast < casts + count; cast++) {
        const double radius = (double)get_target(context, cast->target).scale;
        const double reach = radius + (double)cast->radius;
        const dvec3 from = widen(cast->from);
        const dvec3 way = d3_sub(widen(cast->to), from);
        const double nearest = -d3_dot(from, way) / d3_dot(way, way);
        const double half_squared =
            nearest * nearest - (d3_dot(from, from) - reach * reach) / d3_dot(way, way);
        const double entry = fmax(nearest - sqrt(fmax(half_squared, 0)), 0);
        if (half_squared >= 0 && nearest > 0 && entry <= 1) {
            const dvec3 normal = d3_unit(d3_add(from, d3_scale(way, entry)));
            cast->hit = true;
            cast->fraction = (float)entry;
            cast->normal = narrow(normal);
            cast->point = narrow(d3_scale(normal, radius));
        }
    }
}

typedef struct restless {
    double spin, growth;
    bw_vec3 from, velocity;
} restless;

static bw_hit_event hit_on(bw_shape shape, restless ball, int hz) {
    bw_world *const world = make_world(8);
    assert_ok(bw_world_set_hooks(world, &(bw_hooks){.cast = cast_against_ball, .context = world}));
    const bw_target_id target = add_target(world, shape, v3(0, 0, 0));
    shoot(world, add_plain_type(world, 0.1f), ball.from, ball.velocity);
    bw_events events = {.hit_count = 0};
    for (int i = 1; i <= hz && events.hit_count == 0; i++) {
        assert_ok(bw_target_move(world, target, turned(v3(0, 0, 0), ball.spin * i / hz)));
        assert_ok(bw_target_set_scale(world, target, (float)(1 + ball.growth * i / hz)));
        events = step(world, 1.0 / hz);
    }
    assert_int_equal(events.hit_count, 1);
    return events.hits[0];
}

static void a_host_s_target_that_spins_or_grows_is_hit_as_a_shape_is(void **state) {
    (void)state;
    const restless balls[] = {{3, 0, {-25, 0.85f, 0}, {3000, 0, 0}},
                              {-3, 0, {-25, 0.85f, 0}, {3000, 0, 0}},
                              {0, 1, {-2, 0.3f, 0}, {10, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        const bw_hit_event real = hit_on(bw_shape_sphere(1), balls[i], 60);
        for (int hz = 4; hz <= 256; hz *= 4) {
            const bw_hit_event hit = hit_on(bw_shape_host(1.3f), balls[i], hz);
            assert_dvec3(widen(hit.point), widen(real.point), 0.005);
            assert_dvec3(widen(hit.normal), widen(real.normal), 0.005);
        }
    }
}

static void a_blast_goes_through_the_impact_hook(void **state) {
    bw_world *world = *state;
    assert_ok(bw_world_set_hooks(world, &(bw_hooks){.impact = spare_the_first_and_halve_the_rest}));
    const bw_target_id spared = add_target(world, bw_shape_sphere(1), v3(2, 0, 0));
    const bw_target_id hurt = add_target(world, bw_shape_sphere(1), v3(-2, 0, 0));
    bw_bullet_def bomb = bw_bullet_def_default();
    bomb.lifetime = 0.05;
    bomb.explosion.radius = 3;
    bomb.explosion.edge = 1;
    shoot(world, add_type(world, &bomb), v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 0.1).hit_count, 1);
    assert_near(get_target(world, spared).damage, 0, 0);
    assert_near(get_target(world, hurt).damage, 0.5, 0);
}

typedef struct zigzag {
    bw_world *world;
    bw_bullet_id bullet;
    uint32_t calls;
} zigzag;

static void turn_left(void *context) {
    zigzag *const run = context;
    const bw_vec3 velocity = get_bullet(run->world, run->bullet).velocity;
    assert_ok(
        bw_bullet_set_velocity(run->world, run->bullet, (bw_vec3){-velocity.y, velocity.x, 0}));
    assert_int_equal(bw_world_step(run->world, 1), BW_ERROR_STATE);
    run->calls++;
}

static void an_interrupt_steers_a_bullet_inside_one_step(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(0.4f), v3(1, 4, 0));
    zigzag run = {world, shoot(world, add_plain_type(world, 0.1f), v3(0, 0, 0), v3(10, 0, 0)), 0};
    bw_interrupt turns = bw_interrupt_default();
    assert_int_equal(bw_world_interrupt(world, &turns), BW_ERROR_ARGUMENT);
    turns = (bw_interrupt){.call = turn_left, .context = &run, .delay = 0.4, .every = 0.4};
    assert_ok(bw_world_interrupt(world, &turns));
    const bw_events events = step(world, 1.2); // Along three sides of a square of 4.
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 1.05, 1e-6);
    step(world, 1.2);
    assert_int_equal(run.calls, 2);

    zigzag others[BW_MAX_INTERRUPTS + 1];
    for (uint32_t i = 0; i < COUNT_OF(others); i++) {
        turns.context = &others[i];
        assert_int_equal(bw_world_interrupt(world, &turns),
                         i < BW_MAX_INTERRUPTS ? BW_OK : BW_ERROR_CAPACITY);
    }
}

static void find_the_inactive_bullet(void *context) {
    zigzag *const run = context;
    bw_filter all = bw_filter_default();
    all.include_inactive = true;
    bw_vec3 position;
    assert_int_equal(bw_bullets_find(run->world, &all, NULL, &position, 1), 1);
    assert_vec3(position, 2, 0, 0, 1e-5);
    run->calls++;
}

static void an_interrupt_finds_an_inactive_bullet_where_it_is_by_then(void **state) {
    bw_layer ahead = bw_layer_ring(1, 0, 10);
    ahead.active_from = 0.5;
    fire(*state, add_pattern(*state, add_plain_type(*state, 0.1f), &ahead, 1));
    zigzag run = {.world = *state};
    bw_interrupt look = bw_interrupt_default();
    look.call = find_the_inactive_bullet;
    look.context = &run;
    look.delay = 0.2;
    assert_ok(bw_world_interrupt(*state, &look));
    step(*state, 1);
    assert_int_equal(run.calls, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(the_host_gets_its_candidates_in_one_batch),
        TEST_IN_WORLD(a_bullet_bounces_off_a_host_target_in_the_same_step),
        TEST_IN_WORLD(host_and_own_targets_are_hit_in_path_order),
        TEST_IN_WORLD(a_host_targets_motion_is_folded_into_the_segment),
        TEST_IN_WORLD(a_broken_answer_is_a_miss_and_with_no_hook_the_sphere_is_hit),
        TEST_IN_WORLD(an_accepted_impact_deals_the_hosts_damage),
        TEST_IN_WORLD(an_ignored_impact_is_asked_about_once_and_leaves_no_trace),
        TEST_IN_WORLD(a_stopped_bullet_dies_though_it_could_pierce),
        TEST_IN_WORLD(a_redirected_bullet_uses_the_rest_of_the_step),
        TEST_IN_WORLD(nonsense_from_the_impact_hook_does_not_poison_the_world),
        TEST_IN_WORLD(an_impact_is_dropped_if_an_earlier_one_breaks_its_target),
        WORLD_TEST(more_casts_than_one_batch_holds_are_all_asked),
        TEST_IN_WORLD(casts_beams_and_blasts_ask_the_host_about_its_level),
        WORLD_TEST(a_host_s_target_that_spins_or_grows_is_hit_as_a_shape_is),
        TEST_IN_WORLD(a_blast_goes_through_the_impact_hook),
        TEST_IN_WORLD(an_interrupt_steers_a_bullet_inside_one_step),
        TEST_IN_WORLD(an_interrupt_finds_an_inactive_bullet_where_it_is_by_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Random sweeps against every shape, judged by a slow search along the path.
#include "shape_reference.h"
#include "support.h"

enum { TRIANGLES = 24, SHOTS = 24 };

typedef struct conditions {
    double offset;    // Of everything from the origin, on each axis.
    double travel;    // Of the target in the step.
    double turn;      // The most that it turns in the step.
    double tolerance; // Of every distance.
    double length;    // The most of a bullet's capsule.
    double pull;      // The acceleration that bends its path, and turns it.
    double swell;     // The most by which the target's scale differs from 1.
    bool is_hollow;
} conditions;

typedef struct trial {
    bw_world *world;
    rng random;
    conditions rules;
    reference_sweep sweep;
    bw_vec3 corners[3 * TRIANGLES];
    uint32_t hits, misses, inside;
} trial;

static bw_shape draw_soup(trial *self) {
    for (size_t i = 0; i < TRIANGLES; i++) {
        const dvec3 centre = widen(random_point(&self->random, 2));
        for (size_t k = 0; k < 3; k++) {
            self->corners[3 * i + k] =
                narrow(d3_add(centre, widen(random_vector(&self->random, 1))));
        }
    }
    const bw_mesh_def def = {.name = "soup",
                             .positions = &self->corners[0].x,
                             .vertex_count = 3 * TRIANGLES,
                             .triangle_count = TRIANGLES};
    return bw_shape_mesh(bw_mesh_create(self->world, &def));
}

static bw_shape draw_shape(trial *self, bw_shape_kind kind) {
    const float radius = (float)random_between(&self->random, 0.1, 2);
    const bw_vec3 a = random_point(&self->random, 2);
    const bw_vec3 b = random_chance(&self->random, 0.1) ? a : random_point(&self->random, 2);
    switch (kind) {
    case BW_SHAPE_SPHERE:
        return bw_shape_sphere(radius);
    case BW_SHAPE_BOX:
        return bw_shape_box(2 * fabsf(a.x) + 0.01f, 2 * fabsf(a.y) + 0.01f, 2 * radius);
    case BW_SHAPE_CAPSULE:
        return bw_shape_capsule(a, b, radius / 2);
    case BW_SHAPE_PLANE:
        return bw_shape_plane(random_vector(&self->random, 3));
    default:
        return draw_soup(self);
    }
}

// `rotation`, followed by a turn about any axis.
static bw_quat turn_further(rng *random, bw_quat b, double angle) {
    const bw_quat a = bw_quat_from_axis_angle(random_vector(random, 1), angle);
    return (bw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static bw_target_id add_moving_target(trial *self, bw_shape_kind kind) {
    rng *random = &self->random;
    reference_sweep *sweep = &self->sweep;
    const double offset = self->rules.offset;
    sweep->shape = (reference_shape){draw_shape(self, kind), self->corners, TRIANGLES};
    sweep->shape.shape.hollow = self->rules.is_hollow;
    for (int i = 0; i < 2 && self->rules.swell > 0; i++) {
        sweep->swell[i] =
            (double)(float)random_between(random, 1 - self->rules.swell, 1 + self->rules.swell) - 1;
    }
    sweep->start = random_transform(random, 5);
    sweep->start.position =
        narrow(d3_add(widen(sweep->start.position), d3(offset, -offset, offset)));
    if (random_chance(random, 0.3)) {
        sweep->start.rotation = (bw_quat){0, 0, 0, 1};
    }
    const dvec3 travel = widen(random_point(random, self->rules.travel));
    const double turn = random_between(random, 0, self->rules.turn);
    sweep->end.position = narrow(d3_add(widen(sweep->start.position), travel));
    sweep->end.rotation = turn_further(random, sweep->start.rotation, turn);

    const bool as_part = kind != BW_SHAPE_PLANE && random_chance(random, 0.3);
    bw_target_def def = bw_target_def_default();
    def.transform = sweep->start;
    def.scale = (float)(1 + sweep->swell[0]);
    def.shape = as_part ? def.shape : sweep->shape.shape;
    const bw_target_id target = add_target_from(self->world, &def);
    bw_part_def part = bw_part_def_default();
    if (as_part) {
        part.shape = sweep->shape.shape;
        part.transform = random_transform(random, 1.5);
        assert_id(bw_part_create(self->world, target, &part));
    }
    sweep->part = part.transform;
    assert_ok(bw_target_move(self->world, target, sweep->end));
    assert_ok(bw_target_set_scale(self->world, target, (float)(1 + sweep->swell[1])));
    return target;
}

// Slides a path toward the shape until its middle only just touches, and turns it along the
// surface.
static void make_tangent(reference_sweep *sweep) {
    const double nudge = 1e-5;
    const dvec3 middle = d3_lerp(sweep->from, sweep->to, 0.5);
    const double distance = sweep_distance(sweep, middle, 0.5);
    const dvec3 slope = d3(sweep_distance(sweep, d3_add(middle, d3(nudge, 0, 0)), 0.5) - distance,
                           sweep_distance(sweep, d3_add(middle, d3(0, nudge, 0)), 0.5) - distance,
                           sweep_distance(sweep, d3_add(middle, d3(0, 0, nudge)), 0.5) - distance);
    const dvec3 normal = d3_unit(slope);
    const dvec3 touching = d3_add(middle, d3_scale(normal, sweep->radius - distance));
    const dvec3 along = d3_scale(d3_cross(normal, d3_sub(sweep->to, sweep->from)), 0.2);
    sweep->from = d3_sub(touching, along);
    sweep->to = d3_add(touching, along);
}

static reference_sweep draw_sweep(trial *self, const bw_bullet_def *type) {
    rng *random = &self->random;
    reference_sweep sweep = self->sweep;
    sweep.radius = (double)type->radius;
    sweep.half_length = (double)type->hitbox_length / 2;
    sweep.acceleration = widen(type->acceleration);
    const uint32_t style = random_below(random, 10);
    const dvec3 start = widen(random_point(random, style == 0 ? 1.0 : 6.0));
    const dvec3 aim = widen(random_point(random, 2.5));
    sweep.from = d3_add(widen(sweep.start.position), start);
    sweep.to = d3_add(widen(sweep.end.position), d3_lerp(start, aim, random_between(random, 0, 3)));
    if (style == 1) {
        make_tangent(&sweep);
    } else if (style == 2) {
        sweep.to = d3(sweep.to.x, sweep.from.y, sweep.from.z);
    } else if (style == 3 && self->rules.pull == 0) {
        sweep.to = sweep.from;
    }
    sweep.from = widen(narrow(sweep.from));
    sweep.to = d3_add(sweep.from, widen(narrow(d3_sub(sweep.to, sweep.from))));
    return sweep;
}

static void check_hit(trial *self, const reference_sweep *sweep, const bw_hit_event *hit) {
    const double tolerance = self->rules.tolerance;
    const double share = (double)hit->time;
    const double gap = sweep_gap(sweep, share);
    assert_near(share, 0.5, 0.5);
    assert_near(d3_length(widen(hit->normal)), 1, 1e-5);
    assert_near(sweep_distance(sweep, widen(hit->point), share), 0, tolerance);
    if (share == 0 && gap < tolerance) {
        self->inside++;
        return;
    }
    self->hits++;
    assert_near(gap, 0, tolerance);
    assert_near(sweep_first_overlap(sweep, tolerance, share), -1, 0);

    // A point further out along the normal is further from the surface by just as much.
    const dvec3 centre = sweep_center(sweep, share);
    const dvec3 arm = sweep_arm(sweep, share);
    const bool is_thin = sweep->shape.shape.kind == BW_SHAPE_MESH || self->rules.is_hollow;
    const double out = is_thin ? sweep->radius : 1.0;
    const dvec3 normal = widen(hit->normal);
    assert_near(segment_distance(d3_add(widen(hit->point), d3_scale(normal, sweep->radius)),
                                 d3_sub(centre, arm), d3_add(centre, arm)),
                0, 2 * tolerance);
    assert_near(sweep_distance(sweep, d3_add(widen(hit->point), d3_scale(normal, out)), share), out,
                10 * tolerance);
}

static bw_bullet_def draw_type(trial *self, uint32_t index) {
    static const char *const names[] = {"ray", "small", "medium", "large"};
    static const float radii[] = {0, 0.05f, 0.4f, 1.5f};
    bw_bullet_def def = bw_bullet_def_default();
    def.name = names[index];
    def.radius = radii[index];
    if (self->rules.length > 0) {
        def.hitbox_length = (float)random_between(&self->random, 0, self->rules.length);
        def.acceleration = random_vector(&self->random, self->rules.pull);
    }
    return def;
}

static void sweep_one_target(trial *self, bw_shape_kind kind) {
    const bw_target_id target = add_moving_target(self, kind);
    reference_sweep sweeps[SHOTS];
    for (uint32_t i = 0; i < SHOTS; i++) {
        const bw_bullet_def type = draw_type(self, i % 4);
        sweeps[i] = draw_sweep(self, &type);
        const dvec3 mean = d3_sub(sweeps[i].to, sweeps[i].from);
        const bw_shot shot = {.position = narrow(sweeps[i].from),
                              .velocity =
                                  narrow(d3_sub(mean, d3_scale(sweeps[i].acceleration, 0.5))),
                              .user_data = i};
        assert_id(bw_bullet_shoot(self->world, add_type(self->world, &type), &shot));
    }
    const bw_events events = step(self->world, 1.0);
    bool was_hit[SHOTS] = {false};
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const uint64_t shot = events.hits[i].user_data;
        assert_false(was_hit[shot]);
        was_hit[shot] = true;
        check_hit(self, &sweeps[shot], &events.hits[i]);
    }
    for (uint32_t i = 0; i < SHOTS; i++) {
        if (!was_hit[i]) {
            assert_near(sweep_first_overlap(&sweeps[i], self->rules.tolerance, 1), -1, 0);
            self->misses++;
        }
    }
    const bw_filter everything = bw_filter_default();
    bw_bullets_cancel(self->world, &everything);
    assert_ok(bw_target_remove(self->world, target));
}

// Rays against meshes overlap nothing, so test_room.c is what proves that none is missed.
static void sweep_every_shape(bw_world *world, conditions rules) {
    const uint32_t last = rules.is_hollow ? BW_SHAPE_CAPSULE : BW_SHAPE_MESH;
    for (uint32_t kind = BW_SHAPE_SPHERE; kind <= last; kind++) {
        trial self = {.world = world, .random = {kind}, .rules = rules};
        const uint32_t targets = (kind == BW_SHAPE_MESH ? 1u : 4u) *
                                 (rules.length > 0 ? SIZED(16u, 6u) : SIZED(40u, 10u));
        for (uint32_t i = 0; i < targets; i++) {
            sweep_one_target(&self, (bw_shape_kind)kind);
        }
        assert_true(self.hits > 2 * targets && self.misses > 2 * targets);
        assert_true(self.inside > targets / 2);
    }
}

static void still_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.tolerance = 1e-4});
}

static void moving_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.travel = 30, .tolerance = 1e-4});
}

static void turning_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.travel = 5, .turn = 0.2, .tolerance = 0.02});
}

static void spinning_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.travel = 5, .turn = 3.0, .tolerance = 0.02});
}

// There, one float is 0.001 from the next.
static void targets_near_ten_thousand_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.offset = 10000, .travel = 5, .tolerance = 3e-3});
}

static void capsules_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.length = 4, .tolerance = 1e-4});
    sweep_every_shape(*state, (conditions){.length = 4, .travel = 30, .tolerance = 1e-4});
}

static void turning_capsules_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.length = 4, .pull = 12, .tolerance = 1e-3});
    sweep_every_shape(
        *state, (conditions){.length = 4, .pull = 12, .travel = 5, .turn = 3.0, .tolerance = 0.02});
}

static void hollow_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.is_hollow = true, .travel = 5, .tolerance = 1e-4});
    sweep_every_shape(*state, (conditions){.is_hollow = true, .turn = 3.0, .tolerance = 0.02});
    sweep_every_shape(*state,
                      (conditions){.is_hollow = true, .length = 1, .pull = 5, .tolerance = 1e-3});
}

static void growing_targets_agree_with_the_reference(void **state) {
    sweep_every_shape(*state, (conditions){.swell = 0.5, .travel = 5, .tolerance = 0.02});
    sweep_every_shape(*state,
                      (conditions){.swell = 0.5, .length = 2, .turn = 1, .tolerance = 0.02});
    sweep_every_shape(*state, (conditions){.swell = 0.5, .is_hollow = true, .tolerance = 0.02});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(still_targets_agree_with_the_reference),
        TEST_IN_WORLD(moving_targets_agree_with_the_reference),
        TEST_IN_WORLD(turning_targets_agree_with_the_reference),
        TEST_IN_WORLD(spinning_targets_agree_with_the_reference),
        TEST_IN_WORLD(targets_near_ten_thousand_agree_with_the_reference),
        TEST_IN_WORLD(capsules_agree_with_the_reference),
        TEST_IN_WORLD(turning_capsules_agree_with_the_reference),
        TEST_IN_WORLD(hollow_targets_agree_with_the_reference),
        TEST_IN_WORLD(growing_targets_agree_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Draws a melee, and has the library play it.
#include "melee.h"
#include "emitting.h"
#include "support.h"

#include <string.h>

static float between(rng *random, double low, double high) {
    return (float)random_between(random, low, high);
}

/// A point of a thin slab, so that things meet often.
static bw_vec3 slab_point(rng *random, double extent) {
    bw_vec3 point = random_point(random, extent);
    point.z *= 0.1f;
    return point;
}

static void draw_target(melee_target *target, rng *random, uint32_t index) {
    const float size = between(random, 0.3, 0.7);
    const bool is_wall = index % 4 == 3;
    const bw_shape shapes[] = {bw_shape_sphere(size), bw_shape_box(size, 3 * size, 4),
                               bw_shape_capsule(v3(-0.4, 0, 0), v3(0.4, 0, 0), size)};
    bw_target_def *const def = &target->def;
    *def = bw_target_def_default();
    def->user_data = index;
    def->groups = is_wall ? MELEE_WALL : MELEE_FLESH;
    def->shape = shapes[index == 0 ? 0 : is_wall ? 1 : random_below(random, 3)];
    def->health = index > 0 && random_chance(random, 0.5) ? 1.5f : BW_UNBREAKABLE;
    def->graze_radius = index == 0 ? size + 1 : 0;
    // On a ring, so that no shot starts inside one.
    const double angle = 2 * PI * index / MELEE_TARGETS;
    const double out = random_between(random, 3, 5);
    def->transform = at(v3(out * cos(angle), out * sin(angle), 0));
    target->velocity = widen(slab_point(random, is_wall ? 0.3 : 1.5));
    target->spin = index % 3 == 1 ? random_between(random, -2, 2) : 0;
    target->growth = index == 5 || index == 7 || index == 8 ? 0.3 : 0;
    def->shape = index == 8 ? bw_shape_sphere(size) : def->shape;
    def->shape.hollow = index == 8;
    target->part = bw_part_def_default();
    if (index == 4) {
        target->part.shape = shapes[0];
        target->part.transform = at(v3(0.5, 0, 0));
        def->shape = bw_target_def_default().shape;
    } else if (index == 11) {
        memcpy(target->corners, (const bw_vec3[]){{0, -2, -2}, {0, 2, -2}, {0, 0, 3}},
               sizeof target->corners);
        def->shape = bw_shape_mesh((bw_mesh_id){0});
    }
}

static void draw_motion(bw_bullet_def *def, rng *random) {
    switch (random_below(random, 6)) {
    case 0:
        def->acceleration = slab_point(random, 20);
        break;
    case 1:
        def->drag = between(random, 0.2, 2);
        def->acceleration = slab_point(random, 5);
        break;
    case 2:
        def->steering.thrust = between(random, 2, 20);
        def->steering.max_speed = 16;
        def->drag = between(random, 0, 0.3);
        break;
    case 3:
        def->steering.turn = between(random, -4, 4);
        break;
    default:
        break;
    }
}

static void draw_shot(melee *fight, rng *random, uint32_t index) {
    bw_bullet_def *const def = &fight->types[index];
    bw_shot *const shot = &fight->shots[index];
    const double angle = random_between(random, -PI, PI);
    const double speed = random_between(random, 5, 14);
    *shot = bw_shot_default();
    shot->position = slab_point(random, 1);
    shot->velocity = v3(speed * cos(angle), speed * sin(angle), 0);
    def->radius = between(random, 0.1, 0.4);
    def->lifetime = random_between(random, 0.5, 1.4);
    if (index == 0) {
        def->steering.homing = 25;
        return;
    }
    draw_motion(def, random);
    def->pierce.count = random_below(random, 4);
    def->pierce.delay = random_chance(random, 0.3) ? 0.11 : BW_FOREVER;
    def->pierce.keep = random_chance(random, 0.3) ? 0.6f : 1;
    def->bounce.count = random_below(random, 3);
    def->bounce.keep = between(random, 0.6, 1);
    def->sticks = index == 1;
    def->hitbox_length = index % 4 == 3 ? 0.8f : 0;
    def->explosion.radius = index % 4 == 1 ? between(random, 1, 3) : 0;
    def->explosion.edge = 1;
    if (index % 4 == 2) {
        bw_child *const child = &fight->children[index];
        *child = bw_child_default((bw_pattern_id){0}, (bw_trigger)random_below(random, 3));
        child->heading = BW_HEADING_WORLD;
        child->delay = child->trigger == BW_TRIGGER_TIME ? random_between(random, 0.05, 0.4) : 0;
        def->children = child;
        def->child_count = 1;
    }
}

void melee_draw(melee *fight, uint64_t seed) {
    rng random = {seed};
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        draw_target(&fight->targets[i], &random, i);
    }
    for (uint32_t i = 0; i < MELEE_TYPES; i++) {
        fight->types[i] = bw_bullet_def_default();
        fight->types[i].radius = 0.08f;
        fight->types[i].lifetime = 1.1;
        fight->types[i].hurts = i % 2 == 0 ? MELEE_FLESH : MELEE_FLESH | MELEE_WALL;
        fight->types[i].stopped_by = MELEE_WALL;
        if (i < MELEE_SHOTS) {
            draw_shot(fight, &random, i);
        }
    }
    fight->types[MELEE_LEAF].pierce.count = 2;
    fight->types[MELEE_LEAF].hitbox_length = 0.5f;
    fight->layers[0] = bw_layer_rotate(BW_AXIS_Z, random_between(&random, -3, 3));
    fight->layers[1] = bw_layer_ring(MELEE_LEAVES, 0, 3);
    fight->keys[0] = (bw_key){.time = 0};
    fight->keys[1] = (bw_key){random_between(&random, 0.3, 0.9), 1.5, BW_EASE_STEP, 0};
    fight->layers[1].amount.keys = fight->keys;
    fight->layers[1].amount.key_count = 2;
    fight->layers[2] = bw_layer_line(1, 0, 0);
    fight->gun = slab_point(&random, 1);
    fight->every = random_between(&random, 0.3, 0.5);
    fight->slug_speed = random_between(&random, 8, 60);
    fight->beam = bw_beam_def_default();
    fight->beam.warning = random_between(&random, 0, 0.3);
    fight->beam.turn = random_between(&random, -6, 6);
    fight->beam.damage = 0.01f;
    fight->beam.hurts = MELEE_FLESH;
    fight->beam.stopped_by = MELEE_WALL;
}

bw_transform melee_pose(const melee_target *target, double time) {
    return turned(
        narrow(d3_add(widen(target->def.transform.position), d3_scale(target->velocity, time))),
        target->spin * time);
}

static bool comes_before(const melee_event *a, const melee_event *b) {
    return a->type != b->type       ? a->type < b->type
           : a->target != b->target ? a->target < b->target
           : a->kind != b->kind     ? a->kind < b->kind
                                    : a->time < b->time;
}

void melee_note(melee_result *result, melee_event event) {
    assert_in_range(result->count, 0, MELEE_MOST_EVENTS - 1);
    uint32_t i = result->count++;
    for (; i > 0 && comes_before(&event, &result->events[i - 1]); i--) {
        result->events[i] = result->events[i - 1];
    }
    result->events[i] = event;
}

static bw_target_id add_melee_target(bw_world *world, const melee_target *target) {
    bw_target_def def = target->def;
    if (def.shape.kind == BW_SHAPE_MESH) {
        bw_mesh_def mesh = bw_mesh_def_default();
        mesh.positions = &target->corners[0].x;
        mesh.vertex_count = 3;
        mesh.triangle_count = 1;
        def.shape = bw_shape_mesh(bw_mesh_create(world, &mesh));
    }
    const bw_target_id id = add_target_from(world, &def);
    if (target->part.shape.kind != BW_SHAPE_NONE) {
        assert_id(bw_part_create(world, id, &target->part));
    }
    return id;
}

static void open_fire(const melee *fight, bw_world *world, bw_target_id goal,
                      bw_bullet_type_id *types) {
    for (uint32_t i = MELEE_SHOTS; i < MELEE_TYPES; i++) {
        types[i] = add_type(world, &fight->types[i]);
    }
    const bw_layer ring = bw_layer_ring(MELEE_SPARKS, 0, MELEE_SPARK_SPEED);
    const bw_pattern_id sparks = add_pattern(world, types[MELEE_SPARK], &ring, 1);
    for (uint32_t i = 0; i < MELEE_SHOTS; i++) {
        bw_bullet_def def = fight->types[i];
        bw_child child = fight->children[i];
        child.pattern = sparks;
        def.children = def.child_count > 0 ? &child : NULL;
        types[i] = add_type(world, &def);
        bw_shot shot = fight->shots[i];
        shot.target = goal;
        assert_id(bw_bullet_shoot(world, types[i], &shot));
    }
    fire(world, add_pattern(world, types[MELEE_LEAF], fight->layers, COUNT_OF(fight->layers)));
    bw_fire_def from = bw_fire_def_default();
    from.transform = at(fight->gun);
    from.target = goal;
    assert_id(bw_beam_fire(world, &fight->beam, &from));
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.bullet = types[MELEE_SLUG];
    emitter.speed = fight->slug_speed;
    emitter.delay = emitter.every = fight->every;
    emitter.count = 2;
    emitter.aim = BW_AIM_DIRECT;
    start_from(world, &emitter, &from);
}

static uint32_t number_of(const bw_bullet_type_id *types, bw_bullet_type_id type) {
    uint32_t i = 0;
    while (!SAME_ID(types[i], type)) {
        i++;
    }
    return i;
}

static void note_events(const melee *fight, bw_events events, const bw_bullet_type_id *types,
                        double start, melee_result *result) {
    for (uint32_t i = 0; i < events.hit_count; i++) {
        const bw_hit_event *const hit = &events.hits[i];
        if (hit->outcome == BW_OUTCOME_BEAM) {
            result->burnt[hit->target_user_data] += (double)(hit->damage / fight->beam.damage);
        } else {
            melee_note(result,
                       (melee_event){number_of(types, hit->type), (uint32_t)hit->target_user_data,
                                     hit->outcome, start + (double)hit->time});
        }
    }
    for (uint32_t i = 0; i < events.graze_count; i++) {
        melee_note(result, (melee_event){number_of(types, events.grazes[i].type), 0, MELEE_GRAZE,
                                         start + (double)events.grazes[i].time});
    }
}

void melee_play(const melee *fight, const double *steps, size_t count, melee_result *result) {
    bw_world_def def = world_def(256);
    def.has_bounds = 1;
    def.bounds_min = v3(-MELEE_BOUNDS, -MELEE_BOUNDS, -MELEE_BOUNDS);
    def.bounds_max = v3(MELEE_BOUNDS, MELEE_BOUNDS, MELEE_BOUNDS);
    bw_world *const world = make_world_from(&def);
    bw_target_id targets[MELEE_TARGETS];
    bw_bullet_type_id types[MELEE_TYPES];
    for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
        targets[i] = add_melee_target(world, &fight->targets[i]);
    }
    open_fire(fight, world, targets[0], types);
    memset(result, 0, sizeof *result);
    double time = 0;
    for (size_t frame = 0; time < MELEE_SECONDS - 1e-6; frame++) {
        const double dt = fmin(steps[frame % count], MELEE_SECONDS - time);
        for (uint32_t i = 0; i < MELEE_TARGETS; i++) {
            assert_ok(bw_target_move(world, targets[i], melee_pose(&fight->targets[i], time + dt)));
            assert_ok(bw_target_set_scale(world, targets[i],
                                          (float)(1 + fight->targets[i].growth * (time + dt))));
        }
        note_events(fight, step(world, dt), types, time, result);
        time += dt;
    }
    assert_int_equal(bw_world_last_error(world)->code, BW_OK);
    free_world(world);
}

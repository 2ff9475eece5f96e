// Makes the arena's types, targets and shots.
#include "arena.h"

#define EXTENT 12.0

static void add_types(arena *scene) {
    bw_bullet_def defs[ARENA_TYPES];
    for (size_t i = 0; i < ARENA_TYPES; i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].lifetime = 0.31 + 0.047 * (double)i;
        defs[i].damage = 1.0f + (float)i;
        defs[i].hurts = SHIPS;
        defs[i].stopped_by = WALLS;
    }
    defs[1].radius = 0.0f;
    defs[1].hurts = SHIPS | WALLS;
    defs[2].acceleration = v3(0, 2, -30);
    defs[2].bounce.count = 2;
    defs[2].bounce.keep = 0.7f;
    defs[3].drag = 2.5f;
    defs[3].acceleration = v3(5, 0, 0);
    defs[3].pierce.count = 2;
    defs[4].pierce.count = BW_UNLIMITED;
    defs[4].pierce.by_part = true;
    defs[4].radius = 0.3f;
    defs[5].pierce.count = 3;
    defs[5].pierce.keep = 0.6f;
    defs[6].bounce.count = 2;
    defs[6].bounce.scatter = 0.4f;
    defs[6].stopped_by = SHIPS | WALLS;
    defs[7].radius = 0.0f;
    defs[7].bounce.count = 1;
    defs[7].pierce.count = 1;
    for (size_t i = 0; i < ARENA_TYPES; i++) {
        scene->types[i] = add_type(scene->playing->world, &defs[i]);
    }
}

arena arena_open(side *playing, uint64_t seed) {
    arena scene = {.playing = playing, .random = {seed}, .nearest = 1};
    add_types(&scene);
    add_target_in(playing->world, WALLS, bw_shape_plane(v3(0.1, 0, 1)), v3(0, 0, -EXTENT - 6));
    return scene;
}

static bw_transform pose_at(const mover *moving, double time) {
    const dvec3 swung = d3_scale(widen(moving->swing), sin(5 * time));
    return (bw_transform){narrow(d3_add(widen(moving->home), swung)),
                          bw_quat_from_axis_angle(moving->axis, 1 + moving->spin * time)};
}

void arena_add(arena *scene, bw_shape shape, const bw_shape *parts) {
    static const uint32_t groups[] = {SHIPS, WALLS, SHIPS, SHIPS | WALLS, SHIPS, WALLS, GHOSTS};
    bw_world *const world = scene->playing->world;
    rng *const random = &scene->random;
    const uint32_t index = scene->mover_count++;
    assert_true(index < MOST_MOVERS);
    mover *const moving = &scene->movers[index];
    moving->home = random_point(random, EXTENT);
    moving->swing = random_vector(random, index % 3 == 0 ? 0 : 2);
    moving->axis = random_vector(random, 1);
    moving->spin = index % 2 == 0 ? 0 : random_between(random, 1, 4);

    bw_target_def def = bw_target_def_default();
    def.shape = shape;
    def.transform = pose_at(moving, 0);
    def.groups = groups[index % COUNT_OF(groups)];
    def.team = index % 5 == 0 ? 7 : 0;
    def.user_data = 100 + index;
    moving->target = add_target_from(world, &def);
    for (int i = 0; parts != NULL && i < 3; i++) {
        moving->turret = add_part(world, moving->target, *parts, random_vector(random, 2));
    }
}

void arena_shoot(arena *scene, uint32_t count) {
    rng *const random = &scene->random;
    for (uint32_t i = 0; i < count; i++) {
        const mover *const mark = &scene->movers[random_below(random, scene->mover_count)];
        const dvec3 goal = d3_add(widen(mark->home), widen(random_point(random, 2)));
        const double speed = i % 16 == 0 ? 2000 : random_between(random, 10, 60);
        bw_shot shot = bw_shot_default();
        shot.position =
            narrow(d3_add(goal, widen(random_vector(random, i % 8 == 1 ? scene->nearest : 7))));
        shot.velocity = narrow(d3_scale(d3_unit(d3_sub(goal, widen(shot.position))), speed));
        shot.user_data = ++scene->shots;
        shot.team = i % 3 == 0 ? 7 : 0;
        shot.shooter = i % 11 == 0 ? mark->target : (bw_target_id){0, 0};
        side_shoot(scene->playing, scene->types[random_below(random, ARENA_TYPES)], &shot);
    }
}

void arena_step(arena *scene) {
    bw_world *const world = scene->playing->world;
    const double time = (scene->playing->step + 1) * scene->playing->dt;
    for (const mover *moving = scene->movers; moving < scene->movers + scene->mover_count;
         moving++) {
        assert_ok(bw_target_move(world, moving->target, pose_at(moving, time)));
        if (moving->turret.generation != 0) {
            assert_ok(bw_part_move(world, moving->turret, turned(v3(2, time, 0), 3 * time)));
        }
    }
    side_play(scene->playing, 1);
}

/// The default def's slots take seven buffers of 16 MiB, with 37,504 in each.
static void play_across_buffers(side *playing) {
    const bw_shape box = bw_shape_box(3, 1, 2);
    arena scene = arena_open(playing, 12);
    for (int i = 0; i < 6; i++) {
        arena_add(&scene, box, i % 2 == 0 ? NULL : &box);
    }
    arena_add(&scene, bw_shape_mesh(add_box_mesh(playing->world, v3(2, 2, 2))), NULL);
    static bw_shot bystanders[37400];
    for (size_t i = 0; i < COUNT_OF(bystanders); i++) {
        bystanders[i] = (bw_shot){.position = {0, 0, 100}, .user_data = ++scene.shots};
    }
    side_shoot_many(playing, scene.types[0], bystanders, COUNT_OF(bystanders));
    for (int i = 0; i < 20; i++) {
        arena_shoot(&scene, i < 5 ? 50 : 0);
        arena_step(&scene);
    }
}

void assert_plays_across_buffers(bw_gl_loader_fn *loader) {
    const bw_world_def world = bw_world_def_default();
    const bw_gpu_def def = bw_gpu_def_default(loader);
    side *const cpu = open_side(&world, NULL);
    side *const gpu = open_side(&world, &def);
    play_across_buffers(cpu);
    play_across_buffers(gpu);
    assert_in_range(cpu->hits.count, 50, SIZE_MAX);
    assert_same_play(cpu, gpu, 5e-3, 2);

    bw_gpu_def too_large = def;
    too_large.max_bullets = 3000000;
    assert_init_refused(cpu->world, &too_large, BW_ERROR_CAPACITY, "max_bullets is 3000000");
}

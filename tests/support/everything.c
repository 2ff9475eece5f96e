// What the host does in the scene that uses every feature.
#include "everything.h"

#include "digest.h"
#include "everything_names.h"
#include "random.h"

static bw_vec3 in_scene(const everything *scene, bw_vec3 point) {
    return (bw_vec3){scene->origin.x + point.x, scene->origin.y + point.y,
                     scene->origin.z + point.z};
}

/// Goes from -reach to reach and back in `period` frames.
static float swing(const everything *scene, uint32_t period, float reach) {
    const uint32_t phase = scene->frame % period;
    const uint32_t folded = phase < period - phase ? phase : period - phase;
    return reach * (4.0f * (float)folded / (float)period - 1.0f);
}

static bw_transform pose(const everything *scene, bw_vec3 point, double angle) {
    return (bw_transform){in_scene(scene, point),
                          bw_quat_from_axis_angle((bw_vec3){0, 0.1f, 1}, angle)};
}

static bw_vec3 random_flat(rng *random, double extent) {
    bw_vec3 point = random_point(random, extent);
    point.z /= 16;
    return point;
}

static bw_target_def target_of(bw_shape shape, uint32_t groups, bw_transform transform) {
    bw_target_def def = bw_target_def_default();
    def.shape = shape;
    def.groups = groups;
    def.transform = transform;
    return def;
}

static void add_walls(const everything *scene, bw_world *world) {
    const bw_target_def walls[] = {
        target_of(bw_shape_plane((bw_vec3){0.1f, 0, 1}), WALLS, bw_transform_at(0, 0, -3)),
        target_of(bw_shape_box(30, 1, 8), WALLS, bw_transform_at(0, 13, 0)),
        target_of(bw_shape_mesh(scene->pyramid), WALLS, bw_transform_at(9, 2, 0)),
        target_of(bw_shape_host(2), WALLS | SHIPS, bw_transform_at(-9, 2, 0)),
    };
    for (size_t i = 0; i < sizeof walls / sizeof walls[0]; i++) {
        bw_target_create(world, &walls[i]);
    }
}

static void add_wing(everything *scene, bw_world *world, float side) {
    bw_part_def def = bw_part_def_default();
    def.shape = bw_shape_capsule((bw_vec3){0, 0, 0}, (bw_vec3){side, 0, 0}, 0.5f);
    def.transform = bw_transform_at(side, 0, 0);
    def.health = 6;
    def.groups = side < 0 ? WALLS : 0;
    def.damage_share = 0.5f;
    def.user_data = scene->frame;
    scene->wing = bw_part_create(world, scene->ship, &def);
}

static bw_target_id add_drone(const everything *scene, bw_world *world, rng *random) {
    bw_target_def def =
        target_of(bw_shape_sphere(1), SHIPS, pose(scene, random_flat(random, 10), 0));
    def.health = 12;
    def.team = random_below(random, 3);
    def.recovery = def.team == 0 ? 0.2f : 0;
    def.graze_radius = def.team != 0 ? 1.5f : 0;
    def.graze_on_entry = true;
    def.graze_every = def.team == 1 ? 0.1f : 0;
    return bw_target_create(world, &def);
}

static void add_well(everything *scene, bw_world *world) {
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_sphere(4);
    def.transform = pose(scene, (bw_vec3){3, -2, 0}, 0);
    def.acceleration.y = 2;
    def.pull = 12;
    def.drag = 0.4f;
    def.time_scale = 0.5f * (float)((scene->frame + 1) % 4);
    def.except_team = 2;
    scene->well = bw_field_create(world, &def);
}

/// It is still and has no pull, so the arcs deep inside it are long.
static void add_marsh(bw_world *world) {
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_sphere(5);
    def.transform = bw_transform_at(-6, 6, 0);
    def.acceleration.x = 3;
    def.drag = 0.3f;
    def.time_scale = 0.75f;
    bw_field_create(world, &def);
}

static void add_gate(everything *scene, bw_world *world) {
    const bw_bullet_type_id types[] = {scene->types[CURL], scene->types[DART]};
    bw_effects effects = bw_effects_default();
    effects.become = scene->types[KNIFE];
    bw_field_def def = bw_field_def_default();
    def.shape = bw_shape_box(1, 4, 4);
    def.transform = bw_transform_at(-4, -3, 0);
    def.change = &effects;
    def.types = types;
    def.type_count = 2;
    scene->gate = bw_field_create(world, &def);
}

bool everything_begin(everything *scene, bw_world *world) {
    everything_define(scene, world);
    add_walls(scene, world);
    add_well(scene, world);
    add_marsh(world);
    add_gate(scene, world);
    bw_target_def def = target_of(bw_shape_sphere(0.4f), SHIPS, bw_transform_at(-8, -7, 0));
    def.graze_radius = 2;
    scene->player = bw_target_create(world, &def);
    def = target_of(bw_shape_box(2, 2, 1), SHIPS, bw_transform_at(-3, 4, 0));
    scene->ship = bw_target_create(world, &def);
    add_wing(scene, world, -1.5f);
    add_wing(scene, world, 1.5f);
    rng random = {1};
    for (int i = 0; i < SCENE_DRONES; i++) {
        scene->drones[i] = add_drone(scene, world, &random);
    }

    bw_fire_def from = bw_fire_def_default();
    from.attach_to = scene->ship;
    from.shooter = scene->ship;
    from.target = scene->player;
    from.team = 1;
    bw_emitter_start(world, scene->emitter_types[BOSS], &from);
    from.attach_part = scene->wing;
    scene->turret = bw_emitter_start_after(world, scene->emitter_types[TURRET], &from, 0.123);
    return bw_world_last_error(world)->code == BW_OK;
}

static void change_targets(everything *scene, bw_world *world, rng *random) {
    bw_target_move(world, scene->player, pose(scene, (bw_vec3){swing(scene, 200, 8), -7, 0}, 0));
    bw_target_move(world, scene->ship,
                   pose(scene, (bw_vec3){swing(scene, 310, 3), 4, 0}, scene->frame * 0.02));
    bw_target_id *const drone = &scene->drones[random_below(random, SCENE_DRONES)];
    const bw_transform place = pose(scene, random_flat(random, 10), 1);
    bw_shape dome = bw_shape_box(3, 4, 5);
    dome.hollow = true;
    if (scene->frame % 45 < 5) {
        bw_target_set_scale(world, scene->ship, 1 + swing(scene, 90, 0.3f));
    }
    switch (random_below(random, 24)) {
    case 0:
    case 1:
        bw_target_remove(world, *drone);
        *drone = add_drone(scene, world, random);
        break;
    case 2:
        bw_target_teleport(world, *drone, place);
        break;
    case 3:
        bw_target_move(world, *drone, place);
        break;
    case 4:
        bw_target_set_enabled(world, *drone, random_chance(random, 0.7));
        break;
    case 5:
        bw_part_remove(world, scene->wing);
        add_wing(scene, world, 1.5f);
        break;
    case 6:
        bw_part_move(world, scene->wing, bw_transform_at(2, swing(scene, 30, 1), 0));
        break;
    case 7:
        bw_target_set_shape(world, *drone, &dome);
        bw_target_set_scale(world, *drone, 0.7f);
        break;
    case 8:
        bw_target_set_groups(world, *drone, SHIPS | WALLS);
        bw_target_set_team(world, *drone, 2);
        break;
    case 9:
        bw_part_set_scale(world, scene->wing, 1.5f);
        bw_part_teleport(world, scene->wing, bw_transform_at(0, 2, 0));
        break;
    case 10:
        bw_target_set_invulnerable(world, scene->player, 0.13);
        break;
    default:
        break;
    }
}

static void change_fields(everything *scene, bw_world *world) {
    const bw_vec3 place = {swing(scene, 120, 4), -3, 0};
    bw_field_move(world, scene->gate, pose(scene, place, scene->frame * 0.03));
    bw_field_move(world, scene->well, pose(scene, (bw_vec3){3, swing(scene, 160, 2), 0}, 0));
    if (scene->frame % 71 == 50) {
        bw_field_remove(world, scene->well);
    } else if (scene->frame % 71 == 70) {
        add_well(scene, world);
    }
}

static bw_fire_def random_fire_def(const everything *scene, rng *random) {
    bw_fire_def def = bw_fire_def_default();
    const bw_vec3 point = random_flat(random, 8);
    def.transform = pose(scene, point, random_between(random, 0, 6));
    def.velocity = random_flat(random, 2);
    def.target = scene->drones[random_below(random, SCENE_DRONES)];
    def.age = random_chance(random, 0.3) ? 0.25 : 0;
    def.user_data = scene->frame;
    def.volley = scene->frame;
    def.seed = scene->frame % 3;
    def.sweeps_age = scene->frame % 2;
    return def;
}

static void change_bullets(everything *scene, bw_world *world, rng *random) {
    const bw_bullet_type_id type = scene->types[random_below(random, SCENE_BULLET_TYPES)];
    bw_shot shot = bw_shot_default();
    shot.position = in_scene(scene, random_flat(random, 10));
    shot.velocity = random_flat(random, 15);
    shot.target = scene->drones[0];
    shot.shooter = scene->drones[1];
    shot.user_data = scene->frame;
    shot.seed = scene->frame % 3;
    shot.age = scene->frame % 5 == 0 ? 0.3f : 0.0f;
    bw_filter bomb = bw_filter_default();
    bomb.region = bw_shape_sphere(3);
    bomb.transform.position = shot.position;
    bw_effects effects = bw_effects_default();
    effects.turn = 3;
    effects.over = scene->frame % 2 == 0 ? 0.2f : 0;
    switch (random_below(random, 20)) {
    case 0:
        bw_bullet_kill(world, scene->bullet);
        break;
    case 1:
        bw_bullet_set_position(world, scene->bullet, shot.position);
        break;
    case 2:
        bw_bullet_set_velocity(world, scene->bullet, shot.velocity);
        break;
    case 3:
        bw_bullet_set_type(world, scene->bullet, type);
        break;
    case 4:
        bw_bullets_cancel(world, &bomb);
        break;
    case 5:
        bw_bullet_shoot_after(world, type, &shot, 0.21);
        break;
    case 6:
        bw_bullets_change(world, &bomb, &effects);
        break;
    case 7:
        bw_bullets_parry(world, &bomb, scene->player, 2, scene->frame % 3 == 0 ? &effects : NULL);
        break;
    case 8:
        effects.become = type;
        effects.end = scene->frame % 3 == 0;
        bw_bullet_change(world, scene->bullet, &effects);
        break;
    default:
        bw_bullet_shoot(world, type, &shot);
        scene->bullet = bw_bullets_nearest(world, &bomb, in_scene(scene, random_flat(random, 9)));
        break;
    }
}

static void change_attacks(everything *scene, bw_world *world, rng *random) {
    const bw_pattern_id pattern = scene->patterns[random_below(random, SCENE_PATTERNS)];
    const bw_fire_def from = random_fire_def(scene, random);
    switch (random_below(random, 32)) {
    case 0:
    case 1:
    case 2:
        scene->attack = bw_attack_fire(world, pattern, &from);
        break;
    case 3:
        bw_attack_fire_after(world, pattern, &from, 0.17);
        break;
    case 4:
        bw_attack_implode(world, scene->attack);
        break;
    case 5:
        bw_attack_release(world, scene->attack);
        break;
    case 6:
        bw_attack_move(world, scene->attack, from.transform);
        break;
    case 7:
        bw_attack_attach(world, scene->attack, scene->ship, scene->wing, bw_transform_at(1, 1, 0));
        break;
    case 8:
        bw_attack_set_time_scale(world, scene->attack, random_between(random, 0.2, 2));
        break;
    default:
        break;
    }
}

static void change_emitters(everything *scene, bw_world *world, rng *random) {
    const bw_fire_def from = random_fire_def(scene, random);
    bw_beam_def laser = bw_beam_def_default();
    laser.stopped_by = WALLS;
    laser.grazes = true;
    laser.by_part = scene->frame % 2;
    switch (random_below(random, 48)) {
    case 0:
        bw_emitter_stop(world, scene->turret);
        scene->turret = bw_emitter_start(world, scene->emitter_types[TURRET], &from);
        break;
    case 1:
        bw_emitter_switch(world, scene->turret, scene->emitter_types[LASERS]);
        break;
    case 2:
        bw_emitter_move(world, scene->turret, from.transform);
        break;
    case 3:
        bw_emitter_set_time_scale(world, scene->turret, 1.37);
        break;
    case 4:
        scene->beam = bw_beam_fire(world, &laser, &from);
        break;
    case 5:
        bw_beam_move(world, scene->beam, from.transform);
        break;
    case 6:
        bw_beam_follow(world, &laser, scene->bullet);
        break;
    case 7:
        bw_beam_fire_after(world, &laser, &from, 0.3);
        break;
    default:
        break;
    }
}

void everything_act(everything *scene, bw_world *world) {
    rng random = {scene->frame};
    random.state = random_bits(&random);
    if (scene->frame % 97 == 96) {
        const bw_vec3 shift = {4, -2, 1};
        bw_world_shift_origin(world, shift);
        scene->origin = in_scene(scene, (bw_vec3){-shift.x, -shift.y, -shift.z});
    }
    bw_world_set_time_scale(world, scene->frame % 150 < 130 ? 1 : 0.6);
    bw_parameter_set(world, scene->health, 1 - scene->frame % 180 / 180.0);
    change_targets(scene, world, &random);
    change_fields(scene, world);
    change_bullets(scene, world, &random);
    change_attacks(scene, world, &random);
    change_emitters(scene, world, &random);
}

void everything_step(everything *scene, bw_world *world) {
    static const double steps[] = {1.0 / 60, 1.0 / 60, 1.0 / 144, 1.0 / 30, 0, 0.0173, 1.0 / 60};
    bw_world_step(world, steps[scene->frame % (sizeof steps / sizeof steps[0])]);
    scene->frame++;
    scene->digest = digest_events(scene->digest, world);
    bw_cast cast = bw_cast_default(in_scene(scene, (bw_vec3){0, -20, 0}),
                                   in_scene(scene, (bw_vec3){swing(scene, 50, 9), 9, 0}));
    cast.groups = SHIPS;
    cast.steps_ago = 2.5f;
    bw_cast_hit hit;
    if (bw_world_cast(world, &cast, &hit) == BW_OK) {
        scene->digest = digest_bytes(scene->digest, &hit.point, sizeof hit.point);
    }
}

// The definitions of the busy scene, and the calls that keep it busy.
#include "busy_scene.h"

#include "support.h"

enum { FOES = 1, WALLS = 2 };

#define PICK(scene, array) (array)[random_below(&(scene)->random, COUNT_OF(array))]

// A multiple of 1/64 within `extent` of zero.
static float draw(busy_scene *scene, uint32_t extent) {
    return ((float)random_below(&scene->random, 128 * extent + 1) - (float)(64 * extent)) / 64;
}

static bw_vec3 draw_point(busy_scene *scene, uint32_t extent) {
    const float x = draw(scene, extent);
    const float y = draw(scene, extent);
    return (bw_vec3){x, y, draw(scene, extent) / 8};
}

static bw_transform draw_pose(busy_scene *scene, uint32_t extent) {
    const bw_vec3 position = draw_point(scene, extent);
    const float tilt = draw(scene, 1) / 8;
    return (bw_transform){position, {tilt, 0, draw(scene, 2), 1}};
}

static void define_types(busy_scene *scene) {
    bw_bullet_def defs[COUNT_OF(scene->types)];
    for (uint32_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].radius = (float)(i % 4) / 8;
        defs[i].lifetime = 0.75 + i / 8.0;
        defs[i].hurts = FOES;
        defs[i].stopped_by = WALLS;
        defs[i].facing = i % 3;
        defs[i].culling = i % 3;
    }
    defs[1].pierce = (bw_pierce){.count = 3, .keep = 1, .delay = 0.125, .by_part = 1};
    defs[2].pierce = (bw_pierce){.count = BW_UNLIMITED, .keep = 0.75f, .delay = BW_FOREVER};
    defs[3].bounce = (bw_bounce){.count = 4, .keep = 1, .scatter = 0.25f};
    defs[3].stopped_by = FOES | WALLS;
    defs[4].bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.25f, .friction = 0.5f};
    defs[4].acceleration.z = -30;
    defs[4].drag = 0.5f;
    defs[4].explosion.radius = 3;
    defs[5].stopped_by = FOES | WALLS;
    defs[5].sticks = 1;
    defs[6].steering.homing = 3;
    defs[6].steering.homing_groups = FOES;
    defs[6].steering.thrust = 4;
    defs[7].steering.turn = 1;
    defs[7].stretch = 0.125f;
    defs[8].drag = 200;

    bw_child children[3];
    for (uint32_t i = 0; i < COUNT_OF(defs); i++) {
        scene->types[i] = add_type(scene->world, &defs[i]);
        if (i == 0) {
            const bw_layer fan = bw_layer_arc(2, 1.0, 0.0, 6.0);
            const bw_pattern_id sparks = add_pattern(scene->world, scene->types[0], &fan, 1);
            for (uint32_t k = 0; k < COUNT_OF(children); k++) {
                children[k] = bw_child_default(sparks, (bw_trigger)k);
                children[k].heading = k + 1;
            }
            children[0].every = 0.75;
            children[0].count = BW_UNLIMITED;
            defs[9].children = children;
            defs[9].child_count = COUNT_OF(children);
        }
    }
}

static void define_patterns(busy_scene *scene) {
    for (uint32_t i = 0; i < COUNT_OF(scene->patterns); i++) {
        const bw_variation chance = {.field = BW_FIELD_SPEED, .random = 2, .per_volley = 0.25};
        bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0.5), bw_layer_ring(3 + i % 4, 0.5, 6.0),
                             bw_layer_rotate(BW_AXIS_X, -3.0), bw_layer_sphere(4, 0.5, 1.0),
                             bw_layer_jitter((bw_vec3){1, 1, 0}, 1.0)};
        layers[1].variations = &chance;
        layers[1].variation_count = i % 2;
        layers[1].scatter = i % 5 == 1 ? 0.25f : 0.0f;
        layers[2].active_from = i % 4 == 2 ? 0.1875 : 0.0;
        layers[3].count = i == 0 || i == 7 ? 60 : 4;
        layers[3].bullets = scene->types + 1;
        layers[3].bullet_count = i % 4 == 3 ? 5 : 0;

        bw_layer swelling = bw_layer_scale(1.0, 1.0);
        swelling.resize = 1;
        bw_pattern_def arms[] = {bw_pattern_def_default(), bw_pattern_def_default()};
        arms[0].layers = &swelling;
        arms[0].layer_count = 1;
        arms[1].layers = layers + 2;
        arms[1].layer_count = 2;
        arms[1].release = 0.4375;

        bw_pattern_def def = bw_pattern_def_default();
        def.bullet = scene->types[i % COUNT_OF(scene->types)];
        def.layers = layers;
        def.layer_count = i % 5 == 4 ? 2 : 4 + (i % 3 == 2);
        def.fork = arms;
        def.fork_count = i % 5 == 4 ? 2 : 0;
        def.release = i % 6 == 0 && i > 0 ? 0.3125 : BW_FOREVER;
        scene->patterns[i] = bw_pattern_define(scene->world, &def);
        assert_id(scene->patterns[i]);
    }
}

static bw_target_id add_mover(busy_scene *scene) {
    const bw_shape shapes[] = {bw_shape_sphere(1), bw_shape_box(3, 1, 2),
                               bw_shape_capsule((bw_vec3){-1, 0, 0}, (bw_vec3){2, 0, 0}, 0.5f)};
    bw_target_def def = bw_target_def_default();
    def.shape = PICK(scene, shapes);
    def.transform = draw_pose(scene, 12);
    def.team = random_below(&scene->random, 3);
    def.health = 40;
    def.graze_radius = (float)random_below(&scene->random, 4);
    const bw_target_id target = add_target_from(scene->world, &def);
    for (uint32_t i = random_below(&scene->random, 3); i > 0; i--) {
        bw_part_def part = bw_part_def_default();
        part.shape = PICK(scene, shapes);
        part.transform = draw_pose(scene, 3);
        part.health = 8;
        assert_id(bw_part_create(scene->world, target, &part));
    }
    return target;
}

bw_world_def busy_world_def(uint32_t max_bullets) {
    bw_world_def def = world_def(max_bullets);
    def.has_bounds = 1;
    def.bounds_min = (bw_vec3){-18, -18, -18};
    def.bounds_max = (bw_vec3){18, 18, 18};
    return def;
}

busy_scene busy_scene_make(bw_world *world, uint64_t seed) {
    busy_scene scene = {.world = world, .random = {seed}};
    define_types(&scene);
    define_patterns(&scene);
    const bw_mesh_id pillar = add_box_mesh(world, (bw_vec3){3, 5, 20});
    add_target_in(world, WALLS, bw_shape_plane((bw_vec3){0, 0.125f, 1}), (bw_vec3){0, 0, -4});
    add_target_in(world, WALLS, bw_shape_box(1, 40, 40), (bw_vec3){15, 0, 0});
    add_target_in(world, WALLS, bw_shape_mesh(pillar), (bw_vec3){-6, 2, 0});
    for (size_t i = 0; i < COUNT_OF(scene.movers); i++) {
        scene.movers[i] = add_mover(&scene);
    }
    return scene;
}

static void shoot_one(busy_scene *scene) {
    bw_shot shot = bw_shot_default();
    shot.position = draw_point(scene, 12);
    shot.velocity = draw_point(scene, random_below(&scene->random, 50) == 0 ? 2000 : 20);
    shot.shooter = PICK(scene, scene->movers);
    shot.team = random_below(&scene->random, 3);
    shot.user_data = scene->born;
    const bw_bullet_id bullet = bw_bullet_shoot(scene->world, PICK(scene, scene->types), &shot);
    PICK(scene, scene->bullets) = bullet;
    scene->born += bullet.generation != 0;
}

static void fire_one(busy_scene *scene) {
    bw_fire_def def = bw_fire_def_default();
    def.transform = draw_pose(scene, 10);
    def.shooter = PICK(scene, scene->movers);
    def.target = PICK(scene, scene->movers);
    def.volley = random_below(&scene->random, 8);
    def.age = def.volley == 7 ? 0.25 : 0.0;
    def.user_data = scene->born;
    if (def.volley == 1) {
        def.attach_to = def.shooter;
    } else if (def.volley == 2) {
        def.velocity = draw_point(scene, 4);
    }
    const bw_attack_id attack = bw_attack_fire(scene->world, PICK(scene, scene->patterns), &def);
    if (attack.generation != 0) {
        PICK(scene, scene->attacks) = attack;
        scene->born += bw_attack_bullets(scene->world, attack, &PICK(scene, scene->bullets), 1);
    }
}

static void change_bullet(busy_scene *scene) {
    const bw_bullet_id bullet = PICK(scene, scene->bullets);
    switch (random_below(&scene->random, 5)) {
    case 0:
        bw_bullet_set_position(scene->world, bullet, draw_point(scene, 12));
        break;
    case 1:
        bw_bullet_set_velocity(scene->world, bullet, draw_point(scene, 20));
        break;
    case 2:
        bw_bullet_set_type(scene->world, bullet, PICK(scene, scene->types));
        break;
    case 3:
        bw_bullet_set_target(scene->world, bullet, PICK(scene, scene->movers));
        break;
    default:
        bw_bullet_kill(scene->world, bullet);
    }
}

static void change_attack(busy_scene *scene) {
    const bw_attack_id attack = PICK(scene, scene->attacks);
    const bw_transform pose = draw_pose(scene, 4);
    switch (random_below(&scene->random, 6)) {
    case 0:
        bw_attack_implode(scene->world, attack);
        break;
    case 1:
        bw_attack_release(scene->world, attack);
        break;
    case 2:
        bw_attack_move(scene->world, attack, pose);
        break;
    case 3:
        bw_attack_attach(scene->world, attack, PICK(scene, scene->movers), (bw_part_id){0}, pose);
        break;
    case 4:
        bw_attack_detach(scene->world, attack);
        break;
    default:
        bw_attack_set_time_scale(scene->world, attack, 1.5 + (double)draw(scene, 1));
    }
}

static void change_world(busy_scene *scene) {
    bw_target_id *mover = &PICK(scene, scene->movers);
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_sphere(3);
    filter.transform = draw_pose(scene, 12);
    switch (random_below(&scene->random, 3)) {
    case 0:
        bw_bullets_cancel(scene->world, &filter);
        break;
    case 1:
        assert_ok(bw_target_teleport(scene->world, *mover, filter.transform));
        break;
    default:
        assert_ok(bw_target_remove(scene->world, *mover));
        *mover = add_mover(scene);
    }
}

static void move_one(busy_scene *scene) {
    const bw_target_id mover = PICK(scene, scene->movers);
    bw_transform pose = get_target(scene->world, mover).transform;
    pose.position.x += draw(scene, 1) / 4;
    pose.position.y += draw(scene, 1) / 4;
    pose.rotation = (bw_quat){0, 0, draw(scene, 1) / 4, 1};
    assert_ok(bw_target_move(scene->world, mover, pose));
}

void busy_scene_act(busy_scene *scene, uint32_t calls) {
    void (*const actions[])(busy_scene *) = {shoot_one,     shoot_one,     shoot_one,     shoot_one,
                                             shoot_one,     shoot_one,     fire_one,      fire_one,
                                             change_bullet, change_bullet, change_attack, move_one};
    move_one(scene);
    for (uint32_t i = 0; i < calls; i++) {
        PICK(scene, actions)(scene);
    }
    if (random_below(&scene->random, 16) == 0) {
        change_world(scene);
    }
}

// FNV-1a

// The world and the definitions of the scene that uses every feature.
#include "everything.h"

#include "everything_names.h"

#include <string.h>

/// The host's own shape is a thin disc through the middle of each segment.
static void cast_in_host(void *context, bw_host_cast *casts, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        casts[i].hit = casts[i].from.x < casts[i].to.x;
        casts[i].fraction = 0.5f;
        casts[i].point = casts[i].from;
        casts[i].normal = (bw_vec3){-1, 0, 0};
        casts[i].part_user_data = 7;
    }
}

static void override_impacts(void *context, bw_impact *impacts, uint32_t count) {
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        if (impacts[i].hit.bullet.index % 8 == 0) {
            impacts[i].action = impacts[i].hit.bullet.index / 8 % (BW_IMPACT_PARRY + 1);
            impacts[i].velocity = impacts[i].hit.normal;
        }
    }
}

bw_world_def everything_world_def(void) {
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 700;
    def.max_attacks = 1024;
    def.max_history = 3;
    def.when_full = BW_FULL_RECYCLE;
    def.seed = 0x5EED5EED5EEDu;
    def.has_bounds = true;
    def.bounds_min = (bw_vec3){-24, -24, -12};
    def.bounds_max = (bw_vec3){24, 24, 12};
    def.hooks.cast = cast_in_host;
    def.hooks.impact = override_impacts;
    return def;
}

/// What the types that change in flight point to.
typedef struct changing {
    bw_change knife[4], ice[3], fuse[2];
    bw_bullet_traits traits[3];
} changing;

static void give_timers(bw_bullet_def *defs, changing *data, bw_world *world) {
    bw_change *const knife = data->knife;
    for (int i = 0; i < 3; i++) {
        knife[i] = bw_change_default(BW_TRIGGER_TIME);
        knife[i].at = 0.2 + 0.35 * i;
    }
    knife[0].effects.become = bw_bullet_type_declare(world, "knife");
    knife[0].at = 1.4;
    knife[1].effects.speed = 1;
    knife[1].effects.turn = 1;
    knife[1].effects.over = 0.3f;
    knife[2].effects.aim = SHIPS;
    knife[2].effects.speed = 14;
    knife[3] = bw_change_default(BW_TRIGGER_EDGE);
    knife[3].effects.become = bw_bullet_type_declare(world, "ice");
    data->traits[0] = bw_bullet_traits_default();
    data->traits[0].edges = (bw_edges){BW_SIDES_X, BW_SIDES_Y, 2};
    data->traits[0].falloff = (bw_falloff){BW_MEASURE_DISTANCE, 2, 12, 0.25f};
    defs[KNIFE].name = "knife";
    defs[KNIFE].changes = knife;
    defs[KNIFE].change_count = 4;
    defs[KNIFE].traits = &data->traits[0];
}

static void give_triggers(bw_bullet_def *defs, changing *data, bw_pattern_id sparks) {
    data->ice[0] = bw_change_default(BW_TRIGGER_HIT);
    data->ice[0].effects.aim = SHIPS;
    data->ice[1] = bw_change_default(BW_TRIGGER_BOUNCE);
    data->ice[1].effects.become = data->knife[0].effects.become;
    data->ice[2] = bw_change_default(BW_TRIGGER_GRAZE);
    data->ice[2].effects.turn = 0.5f;
    data->traits[1] = data->traits[0];
    data->traits[1].falloff = (bw_falloff){BW_MEASURE_AGE, 0, 1, 2};
    data->traits[1].shootable = (bw_shootable){SHIPS, 3};
    defs[ICE].name = "ice";
    defs[ICE].changes = data->ice;
    defs[ICE].change_count = 3;
    defs[ICE].traits = &data->traits[1];
    defs[ICE].pierce.count = defs[ICE].bounce.count = 1;
    defs[ICE].bounce.hurts_shooter = true;

    data->fuse[0] = data->fuse[1] = bw_change_default(BW_TRIGGER_NEAR);
    data->fuse[0].within = 2;
    data->fuse[0].effects.fire = sparks;
    data->fuse[0].effects.inherit = 0.5f;
    data->fuse[1].within = 0.5f;
    data->fuse[1].groups = SHIPS;
    data->fuse[1].effects.end = true;
    defs[FUSE].changes = data->fuse;
    defs[FUSE].change_count = 2;
    defs[FUSE].sticks = true;
    defs[FUSE].explosion.radius = 2;
    defs[FUSE].explosion.hurts_shooter = true;
    data->traits[2] = bw_bullet_traits_default();
    data->traits[2].shootable.group = SHIPS;
    defs[FUSE].traits = defs[CURL].traits = &data->traits[2];
    defs[BOOMERANG].changes = &data->fuse[1];
    defs[BOOMERANG].change_count = 1;
    defs[BOOMERANG].steering.homing = 3;
    defs[BOOMERANG].steering.lead = 0.75f;
    defs[BOOMERANG].steering.homes_on_shooter = true;
}

static void define_bullets(everything *scene, bw_world *world) {
    bw_bullet_def defs[SCENE_BULLET_TYPES];
    bw_look looks[SCENE_BULLET_TYPES] = {{.spin = 0}};
    for (int i = 0; i < SCENE_BULLET_TYPES; i++) {
        defs[i] = bw_bullet_def_default();
        defs[i].lifetime = 2 + 0.25 * i;
        defs[i].look = &looks[i];
        looks[i].fade_in = i % 3 == 0 ? 0.5f : 0;
        looks[i].fade_out = i % 2 == 0 ? 0.25f : 0;
        looks[i].spin = (float)(i % 4);
        looks[i].draw_order = (float)(i % 3);
        defs[i].hurts = SHIPS;
        defs[i].stopped_by = WALLS;
    }
    defs[PLAIN].culling = BW_CULL_AFTER_ENTRY;
    defs[RAY].radius = 0;
    defs[BALL].hitbox_length = defs[DART].hitbox_length = 0.5f;
    defs[SLUG].hitbox_length = defs[CURL].hitbox_length = 1;
    defs[RAY].pierce = (bw_pierce){.count = 3, .keep = 1, .delay = 0.1, .by_part = true};
    defs[SLUG].pierce = (bw_pierce){.count = BW_UNLIMITED, .keep = 0.5f, .delay = BW_FOREVER};
    defs[BALL].bounce = (bw_bounce){.count = 4, .keep = 0.9f, .scatter = 0.2f, .parried_by = SHIPS};
    defs[GRENADE].acceleration = (bw_vec3){0, 0, -20};
    defs[GRENADE].drag = 0.3f;
    defs[GRENADE].bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.3f, .friction = 0.4f};
    defs[GRENADE].explosion.radius = 3;
    defs[DART].sticks = true;
    defs[DART].stopped_by = SHIPS | WALLS;
    defs[MISSILE].steering.thrust = 6;
    defs[MISSILE].steering.max_speed = 12;
    defs[MISSILE].steering.homing = 2;
    defs[MISSILE].steering.homing_groups = SHIPS;
    defs[CURL].steering.turn = 1.5f;
    defs[CURL].steering.thrust = -2;
    defs[CURL].steering.min_speed = 3;

    const bw_pattern_id sparks = bw_pattern_declare(world, "sparks");
    bw_child children[] = {bw_child_default(sparks, BW_TRIGGER_TIME),
                           bw_child_default(sparks, BW_TRIGGER_HIT),
                           bw_child_default(sparks, BW_TRIGGER_DEATH)};
    children[0].delay = 0.3;
    children[0].every = 0.7;
    children[0].count = 2;
    children[1].heading = BW_HEADING_NORMAL;
    children[2].heading = BW_HEADING_TARGET;
    children[2].inherit = 0.25f;
    defs[SHELL].children = children;
    defs[SHELL].child_count = 3;
    defs[SPARK].lifetime = 0.4;
    changing data;
    give_timers(defs, &data, world);
    give_triggers(defs, &data, sparks);
    defs[PLAIN].formulas = "radius = 0.05 + health / 10; damage = 0.5 + health^1.5";
    defs[BALL].formulas = "lifetime = 2 + health; bounce.count = 2 + 4 * health";
    defs[GRENADE].formulas = "acceleration.z = -16 - 4 * floor(2 * health)";
    defs[SHELL].formulas = "children[0].every = 0.4 + health / 2";
    for (int i = 0; i < SCENE_BULLET_TYPES; i++) {
        scene->types[i] = bw_bullet_type_create(world, &defs[i]);
    }
}

static bw_pattern_def pattern_of(bw_bullet_type_id bullet, const bw_layer *layers, uint32_t count) {
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = bullet;
    def.layers = layers;
    def.layer_count = count;
    return def;
}

static bw_pattern_id define_flower(const everything *scene, bw_world *world) {
    const bw_variation petals[] = {{.field = BW_FIELD_COUNT, .per_volley = 1, .cycle = 3},
                                   {.field = BW_FIELD_SPEED, .random = 1}};
    const bw_key keys[] = {{.time = 0, .value = 1}, {.time = 1, .value = 2, .ease = BW_EASE_OUT}};
    bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 0.5), bw_layer_ring(5, 1, 5),
                         bw_layer_scale(0, 0), bw_layer_polygon(3, 6, 0.4, 0),
                         bw_layer_jitter((bw_vec3){0.1f, 0.1f, 0}, 0.2)};
    static const uint32_t colors[] = {0xFF0000FFu, 0x0080FF80u};
    layers[1].colors = colors;
    layers[1].color_count = 2;
    layers[1].gradient = true;
    layers[1].variations = petals;
    layers[1].variation_count = 2;
    layers[2].amount.keys = keys;
    layers[2].amount.key_count = 2;
    layers[2].resize = true;
    layers[3].bullets = scene->types;
    layers[3].bullet_count = 4;
    layers[3].active_from = 0.1;
    const bw_pattern_def def = pattern_of(scene->types[PLAIN], layers, 5);
    return bw_pattern_define(world, &def);
}

static bw_pattern_id define_comet(const everything *scene, bw_world *world) {
    bw_layer satellites[] = {bw_layer_rotate(BW_AXIS_X, 3), bw_layer_cone(5, 2, 0.8, 0)};
    satellites[1].amount.wave_amplitude = 0.2;
    satellites[1].amount.wave_period = 0.5;
    bw_pattern_def arms[] = {pattern_of(scene->types[SHELL], NULL, 0),
                             pattern_of(scene->types[CURL], satellites, 2)};
    arms[1].release = 0.6;
    bw_layer fan = bw_layer_arc(3, 0.8, 1, 9);
    fan.amount.final_speed = 4;
    fan.amount.ease_time = 1;
    fan.ramp_last = 1.3f;
    fan.formulas = "amount.start = 1 + mod(t, 0.4) * random + abs(sin(200 * t)) * health";
    bw_pattern_def def = pattern_of(scene->types[PLAIN], &fan, 1);
    def.fork = arms;
    def.fork_count = 2;
    return bw_pattern_define(world, &def);
}

static void define_patterns(everything *scene, bw_world *world) {
    const bw_path paths[] = {{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 0}, {0, 1, 0}}};
    bw_layer cloud[] = {bw_layer_linear(paths, 2, 3), bw_layer_sphere(20, 1, 3),
                        bw_layer_line(2, 0.3, 0), bw_layer_grid(2, 2, 1, 0.2, 0.1)};
    const bw_bullet_type_id mixture[] = {scene->types[PLAIN], scene->types[KNIFE]};
    cloud[0].bullets = mixture;
    cloud[0].bullet_count = 2;
    cloud[1].scatter = 0.2f;
    cloud[3].active_to = 1.8;
    const bw_layer spiral[] = {
        bw_layer_spiral(2, 5, 0.3, 6),
        bw_layer_curve(2, "offset.x = health / 4; offset.y = sqrt(u)", 0, 3)};
    bw_pattern_def sparks = pattern_of(scene->types[SPARK], spiral, 2);
    sparks.name = "sparks";
    scene->patterns[FLOWER] = define_flower(scene, world);
    scene->patterns[COMET] = define_comet(scene, world);
    scene->patterns[CLOUD] = bw_pattern_create(world, scene->types[PLAIN], cloud, 4);
    scene->patterns[SPARKS] = bw_pattern_define(world, &sparks);
}

static bw_emitter_type_id define_turret(const everything *scene, bw_world *world) {
    const bw_variation variations[] = {
        {.field = BW_FIELD_START, .random = 0.1},
        {.field = BW_FIELD_EVERY, .per_parameter = 0.02, .parameter = scene->health}};
    bw_emitter_def def = bw_emitter_def_default();
    def.bullet = scene->types[DART];
    def.speed = 14;
    def.every = 0.031;
    def.burst = 3;
    def.rest = 0.2;
    def.aim = BW_AIM_LEAD;
    def.aim_groups = SHIPS;
    def.hold_aim = true;
    def.inherit = 0.5f;
    def.variations = variations;
    def.variation_count = 2;
    return bw_emitter_type_create(world, &def);
}

static bw_emitter_type_id define_lasers(const everything *scene, bw_world *world) {
    bw_beam_def laser = bw_beam_def_default();
    laser.warning = 0.2;
    laser.turn = 2;
    laser.tail = 0.4;
    laser.hurts = SHIPS;
    laser.stopped_by = WALLS;
    bw_emitter_def straight = bw_emitter_def_default();
    straight.beam = &laser;
    straight.every = 0.7;
    straight.turn = 2;
    straight.follow = true;
    straight.formulas = "move.y = sin(90 * t); beam.turn = 2 + random";
    bw_emitter_def curved = straight;
    curved.bullet = scene->types[MISSILE];
    curved.speed = 5;
    const bw_emitter_type_id first = bw_emitter_type_create(world, &straight);
    const bw_phase phases[] = {bw_phase_default(first),
                               bw_phase_default(bw_emitter_type_create(world, &curved))};
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = 2;
    def.together = true;
    return bw_emitter_type_create(world, &def);
}

static bw_emitter_type_id define_boss(const everything *scene, bw_world *world) {
    bw_emitter_def bloom = bw_emitter_def_default();
    bloom.pattern = scene->patterns[FLOWER];
    bloom.every = 0.33;
    bloom.turn = 0.3;
    bw_emitter_def comets = bloom;
    comets.pattern = scene->patterns[COMET];
    comets.aim = BW_AIM_DIRECT;
    comets.follow = true;
    comets.formulas = "move.x = cos(120 * t) + floor(t) / 4; move.y = health";
    comets.offset = (bw_vec3){1, 0, 0};
    bw_phase phases[4];
    phases[0] = bw_phase_default(bw_emitter_type_create(world, &bloom));
    phases[0].duration = 0.9;
    phases[1] = bw_phase_default(bw_emitter_type_create(world, &comets));
    phases[1].count = 4;
    phases[2] = bw_phase_default((bw_emitter_type_id){0});
    phases[2].duration = 0.1;
    bw_effects freeze = bw_effects_default();
    freeze.become = scene->types[ICE];
    bw_filter rays = bw_filter_default();
    rays.type = scene->types[RAY];
    rays.region = bw_shape_sphere(5);
    phases[2].change = &freeze;
    phases[2].filter = &rays;
    phases[3] = bw_phase_default(scene->emitter_types[LASERS]);
    phases[3].until = BW_UNTIL_BELOW;
    phases[3].parameter = scene->health;
    phases[3].threshold = 0.1;
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = 4;
    def.loops = BW_UNLIMITED;
    return bw_emitter_type_create(world, &def);
}

static bw_mesh_id define_pyramid(bw_world *world) {
    const float positions[] = {-2, -2, -2, 2, -2, -2, 2, 2, -2, -2, 2, -2, 0, 0, 2};
    const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = positions;
    def.indices = indices;
    def.vertex_count = 5;
    def.triangle_count = 4;
    return bw_mesh_create(world, &def);
}

bool everything_define(everything *scene, bw_world *world) {
    memset(scene, 0, sizeof *scene);
    bw_set_begin(world, "everything");
    scene->health = bw_parameter_create(world, "health", 1);
    scene->pyramid = define_pyramid(world);
    define_bullets(scene, world);
    define_patterns(scene, world);
    scene->emitter_types[TURRET] = define_turret(scene, world);
    scene->emitter_types[LASERS] = define_lasers(scene, world);
    scene->emitter_types[BOSS] = define_boss(scene, world);
    bw_set_commit(world);
    return bw_world_last_error(world)->code == BW_OK;
}

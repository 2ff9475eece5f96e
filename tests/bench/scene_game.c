// The scene at the size of a real game.
#include "game.h"
#include "random.h"
#include "scenes.h"

#include <inttypes.h>
#include <math.h>

enum { PLAYERS = 1, WALLS = 2, KINDS = 4 };

#define KNIFE_LENGTH 0.6f

static void add_walls(bw_world *world) {
    bw_target_def def = bw_target_def_default();
    def.groups = WALLS;
    const float length = 2 * GAME_HALF_ARENA + 2;
    for (int i = 0; i < 4; i++) {
        const float offset = i % 2 == 0 ? GAME_HALF_ARENA + 0.5f : -GAME_HALF_ARENA - 0.5f;
        def.shape = i < 2 ? bw_shape_box(1, length, 4) : bw_shape_box(length, 1, 4);
        def.transform = i < 2 ? bw_transform_at(offset, 0, 0) : bw_transform_at(0, offset, 0);
        bw_target_create(world, &def);
    }
}

static bw_target_id add_player(bw_world *world) {
    bw_target_def def = bw_target_def_default();
    def.groups = PLAYERS;
    def.shape = bw_shape_sphere(0.2f);
    def.graze_radius = 1.0f;
    return bw_target_create(world, &def);
}

/// If they change, that is the first of a chain of types.
static bw_bullet_type_id add_type(bw_world *world, float radius, game_bullets bullets) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    def.hitbox_length = bullets == GAME_KNIVES ? KNIFE_LENGTH : 0;
    def.hurts = PLAYERS;
    def.stopped_by = WALLS;
    if (bullets != GAME_CHANGING) {
        return bw_bullet_type_create(world, &def);
    }
    bw_change changes[] = {bw_change_default(BW_TRIGGER_TIME), bw_change_default(BW_TRIGGER_TIME)};
    changes[0].at = GAME_STOP_AGE;
    changes[0].effects.speed = 0;
    changes[1].at = 1;
    changes[1].effects.aim = PLAYERS;
    changes[1].effects.speed = GAME_SPEED;
    def.lifetime = GAME_LAST_LIFETIME;
    bw_bullet_type_id type = bw_bullet_type_create(world, &def);
    def.lifetime = 2;
    def.changes = changes;
    def.change_count = 2;
    for (int i = 0; i < GAME_CHANGES; i++) {
        changes[1].effects.become = type;
        type = bw_bullet_type_create(world, &def);
    }
    return type;
}

/// Rings, spinning flowers, aimed fans and a sprinkler of free bullets, at much the same rate.
static void add_emitter_types(bw_world *world, game_bullets bullets,
                              bw_emitter_type_id types[KINDS]) {
    const bw_layer ring[] = {bw_layer_ring(24, 0.5, 5.0)};
    const bw_layer flower[] = {bw_layer_rotate(BW_AXIS_Z, 0.1), bw_layer_ring(6, 0.5, 4.0),
                               bw_layer_rotate(BW_AXIS_Z, -3.0), bw_layer_ring(5, 0.6, 0.0)};
    const bw_layer fan[] = {bw_layer_arc(9, 0.9, 0.5, 7.0)};
    bw_emitter_def defs[KINDS];
    for (int i = 0; i < KINDS; i++) {
        defs[i] = bw_emitter_def_default();
    }
    defs[0].pattern = bw_pattern_create(world, add_type(world, 0.15f, bullets), ring, 1);
    defs[0].every = 0.28;
    defs[0].turn = 0.1;
    defs[1].pattern = bw_pattern_create(world, add_type(world, 0.12f, bullets), flower, 4);
    defs[1].every = 0.4;
    defs[1].turn = 0.25;
    defs[2].pattern = bw_pattern_create(world, add_type(world, 0.2f, bullets), fan, 1);
    defs[2].every = 0.11;
    defs[2].aim = BW_AIM_DIRECT;
    defs[3].bullet = add_type(world, 0.1f, bullets);
    defs[3].speed = 5.0;
    defs[3].every = 0.0125;
    defs[3].turn = 2.4;
    for (int i = 0; i < KINDS; i++) {
        types[i] = bw_emitter_type_create(world, &defs[i]);
    }
}

static void start_emitters(bw_world *world, bw_target_id player, game_bullets bullets) {
    bw_emitter_type_id types[KINDS];
    add_emitter_types(world, bullets, types);
    rng random = {5};
    bw_fire_def def = bw_fire_def_default();
    def.target = player;
    for (uint32_t i = 0; i < bench_sized(GAME_EMITTERS); i++) {
        def.transform.position = random_point(&random, 0.8 * GAME_HALF_ARENA);
        def.transform.position.z = 0;
        bw_emitter_start_after(world, types[i % KINDS], &def, random_between(&random, 0, 1));
    }
}

bw_vec3 game_player_at(float time) {
    return (bw_vec3){20 * sinf(0.4f * time), 20 * sinf(0.27f * time), 0};
}

void game_frame(void *context) {
    game *scene = context;
    bw_world *world = scene->stage.world;
    const float time = (float)bw_world_time(world);
    const bw_vec3 place = game_player_at(time);
    bw_target_move(world, scene->player, bw_transform_at(place.x, place.y, 0));
    stage_frame(&scene->stage);
    scene->grazes += bw_world_events(world).graze_count;
}

game game_open_with(game_bullets bullets) {
    const bw_world_def def = stage_def(bench_sized(bw_world_def_default().max_bullets));
    game scene = {.stage = stage_open(&def)};
    add_walls(scene.stage.world);
    scene.player = add_player(scene.stage.world);
    start_emitters(scene.stage.world, scene.player, bullets);
    for (int i = 0; i < GAME_WARM_UP; i++) {
        game_frame(&scene);
    }
    scene.stage.hits = 0;
    scene.grazes = 0;
    return scene;
}

game game_open(void) {
    return game_open_with(GAME_ORBS);
}

void scene_knives(void) {
    if (!bench_wants("game")) {
        return;
    }
    game knives = game_open_with(GAME_KNIVES);
    game orbs = game_open();
    bench_measure(&(bench_match){.baseline = "game",
                                 .ours = {.frame = game_frame, .context = &knives},
                                 .theirs = {.frame = game_frame, .context = &orbs},
                                 .turns = 100,
                                 .frames = 20,
                                 .at_most = 1.25});
    bench_same_work("bullets", knives.stage.drawn_total, orbs.stage.drawn_total, 0.03);
    bench_note("hits: %" PRIu64 "; grazes: %" PRIu64, knives.stage.hits, knives.grazes);
    stage_close(&knives.stage);
    stage_close(&orbs.stage);
}

void scene_game(void) {
    if (!bench_wants("floor")) {
        return;
    }
    game scene = game_open();
    const bench_match match = {
        .ours = {.frame = game_frame, .context = &scene}, .turns = 100, .frames = 20, .at_most = 4};
    const bench_times times = stage_against_floor(&scene.stage, match);
    bench_same_work("bullets in a frame, and the scene's size",
                    scene.stage.drawn_total / (1 + match.turns * match.frames), bench_sized(20000),
                    0.03);
    bench_note("hits: %" PRIu64 "; grazes: %" PRIu64, scene.stage.hits, scene.grazes);
    bench_note("slowest frame in 100: %.4f ms, %.3g x floor", times.ours_in_100 * 1e-6,
               times.ours_in_100 / times.theirs);
    stage_close(&scene.stage);
}

// Arena: the walls, the boss, and what each event does.
#include "arena.h"

#include <bulletweave/file.h>
#include <stdio.h>

#define BOSS_HEALTH 1500.0f
#define BOSS_HEIGHT 9.0f

enum { OUTER_WALLS = 24, WALLS = OUTER_WALLS + PILLARS };

typedef struct arena {
    stage *stage;
    player player;
    horde horde;
    bw_target_def walls[WALLS];
    bw_target_id boss;
    bw_emitter_id attacks;
    float boss_health; ///< From 1 to 0.
    float boss_flash;
    uint32_t kills;
} arena;

/// Where a pillar meets the floor.
static bw_vec3 pillar_foot(int index) {
    return v3_scale(v3_polar(TAU * ((float)index + 0.5f) / PILLARS, 0), 24);
}

bw_vec3 clear_of_walls(bw_vec3 position, float margin) {
    bw_vec3 level = v3(position.x, position.y, 0);
    const int sector = (int)floorf(atan2f(level.y, level.x) / TAU * PILLARS);
    const bw_vec3 away = v3_sub(level, pillar_foot(sector));
    level =
        v3_along(level, v3_unit(away), fmaxf(0.7f * PILLAR_WIDTH + margin - v3_length(away), 0));
    level = v3_scale(v3_unit(level), fminf(v3_length(level), ARENA_RADIUS - margin));
    return v3(level.x, level.y, position.z);
}

static void build_walls(arena *a) {
    bw_world *world = a->stage->world;
    bw_target_def def = bw_target_def_default();
    def.groups = bw_group_find(world, "walls");
    def.shape = bw_shape_plane(v3(0, 0, 1));
    bw_target_create(world, &def);
    for (int i = 0; i < WALLS; i++) {
        const bool is_pillar = i < PILLARS;
        const float angle = TAU * ((float)i + 0.5f) / (is_pillar ? PILLARS : OUTER_WALLS);
        const float height = is_pillar ? PILLAR_HEIGHT : 3 + 2 * (float)(i % 2);
        bw_vec3 position =
            is_pillar ? pillar_foot(i) : v3_scale(v3_polar(angle, 0), ARENA_RADIUS + 1);
        position.z = height / 2;
        def.shape = is_pillar ? bw_shape_box(PILLAR_WIDTH, PILLAR_WIDTH, height)
                              : bw_shape_box(2, 11.4f, height);
        def.transform = pose_turned(position, angle, 0, 0);
        bw_target_create(world, &def);
        a->walls[i] = def;
    }
}

static void wake_boss(arena *a) {
    bw_world *world = a->stage->world;
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(3.2f);
    def.transform = bw_transform_at(0, 0, BOSS_HEIGHT);
    def.groups = bw_group_find(world, "boss");
    def.team = TEAM_BOSS;
    def.health = BOSS_HEALTH;
    def.user_data = HORDE;
    a->boss = bw_target_create(world, &def);
    a->boss_health = 1;

    bw_fire_def fire = bw_fire_def_default();
    fire.target = a->player.target;
    fire.team = TEAM_BOSS;
    a->attacks = bw_emitter_start(world, bw_emitter_type_find(world, "boss"), &fire);
}

static void start(void *state, stage *s, const char *file) {
    (void)file;
    arena *a = state;
    a->stage = s;
    bw_world_def def = bw_world_def_default();
    def.max_targets = HORDE + WALLS + 8;
    stage_need_world(s, def);
    bw_file_error error;
    if (bw_file_load(s->world, EXAMPLES_DIR "/arena/arena.yaml", &error) != BW_OK) {
        fail("arena", error.text);
    }
    stage_trail_style(s, 1, 0.07f, 0.4f, 0.3f, 0x40FFA0E0);
    stage_trail_style(s, 2, 0.5f, 1.2f, 0.4f, 0xA048FFE0);
    stage_trail_style(s, 3, 0.2f, 0.5f, 0.5f, 0x48C8FFE0);
    build_walls(a);
    player_create(&a->player, s);
    horde_create(&a->horde, s);
    wake_boss(a);
}

static void stop(void *state) {
    arena *a = state;
    horde_destroy(&a->horde);
}

static void drop_pickup(arena *a, bw_vec3 position) {
    bw_shot shot = bw_shot_default();
    shot.position = position;
    shot.velocity = v3_scale(v3_add(v3(0, 0, 1.3f), random_direction(&a->stage->seed)), 7);
    shot.target = a->player.target;
    bw_bullet_shoot(a->stage->world, bw_bullet_type_find(a->stage->world, "pickup"), &shot);
}

static void defeat_boss(arena *a) {
    stage *s = a->stage;
    bw_filter hostile = bw_filter_default();
    hostile.team = TEAM_BOSS;
    bw_bullets_cancel(s->world, &hostile);
    bw_emitter_stop(s->world, a->attacks);
    for (int i = 1; i <= 4; i++) {
        sparks_explode(&s->sparks, v3(0, 0, BOSS_HEIGHT), 6 * (float)i, 0xFF9A5CFF);
    }
    for (uint32_t i = 0; i < HORDE; i++) {
        if (a->horde.crawlers[i].agent.generation != 0) {
            drop_pickup(a, horde_kill(&a->horde, s, i));
        }
    }
    stage_count(s, "bosses defeated", 1);
}

static void take_hit(arena *a, const bw_hit_event *hit) {
    stage *s = a->stage;
    player *p = &a->player;
    if (!SAME_ID(hit->target, p->target)) {
        if (SAME_ID(hit->target, a->boss)) {
            a->boss_flash = 1;
            stage_count(s, "boss hits", 1);
        }
        stage_count(s, "wall hits", hit->damage == 0);
        if (hit->outcome == BW_OUTCOME_DIED) {
            sparks_spray(&s->sparks, hit->point, hit->normal, 2, 4, stage_color(s, hit->type));
        }
    } else if (hit->damage == 0) {
        p->health = p->health > 0 ? fminf(p->health + 0.15f, PLAYER_HEALTH) : 0;
        stage_count(s, "pickups", 1);
    } else if (a->boss_health > 0 && (p->pain == 0 || hit->outcome == BW_OUTCOME_BEAM)) {
        p->health -= hit->damage;
        p->pain = 1;
    }
}

static void take_events(arena *a) {
    stage *s = a->stage;
    const bw_events events = bw_world_events(s->world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        take_hit(a, &events.hits[i]);
    }
    stage_show_explosions(s);
    bool boss_broke = false;
    for (uint32_t i = 0; i < events.break_count; i++) {
        if (SAME_ID(events.breaks[i].target, a->boss)) {
            boss_broke = true;
        } else {
            drop_pickup(a, horde_kill(&a->horde, s, events.breaks[i].target_user_data));
            stage_count(s, "crawlers shot", 1);
            a->kills++;
        }
    }
    if (boss_broke) {
        defeat_boss(a);
    }
}

static void update(void *state, const input *in, double dt) {
    arena *a = state;
    stage *s = a->stage;
    player *p = &a->player;
    player_control(p, s, in, (float)dt);
    const uint32_t bites = horde_update(&a->horde, s, p->feet, a->boss_health > 0, (float)dt);
    if (bites > 0) {
        p->health -= (float)bites;
        p->pain = fmaxf(p->pain, 0.4f);
    }
    bw_target_set_enabled(s->world, p->target, p->health > 0);
    stage_step(s, dt);
    take_events(a);

    bw_target_state boss;
    bw_target_get(s->world, a->boss, &boss);
    a->boss_health = fmaxf(boss.health / BOSS_HEALTH, 0);
    a->boss_flash *= expf(-9 * (float)dt);
    bw_parameter_set(s->world, bw_parameter_find(s->world, "health"), a->boss_health);
}

// The scripted player circles the arena, and takes turns at the horde and the boss.
static void play(void *state, input *in) {
    const arena *a = state;
    const player *p = &a->player;
    const bool at_horde = fmod(bw_world_time(a->stage->world), 4.5) < 1.2 || p->health < 50;
    const bw_vec3 way = v3_sub(v3(0, 0, at_horde ? -4 : BOSS_HEIGHT - 2), player_eye(p));
    const float distance = hypotf(way.x, way.y);
    in->look_x = -0.2f * remainderf(atan2f(way.y, way.x) - p->yaw, TAU);
    in->look_y = 0.12f * (atan2f(way.z, distance) - p->pitch);
    in->held[SDL_SCANCODE_D] = true;
    in->held[SDL_SCANCODE_W] = distance > 35;
    in->held[SDL_SCANCODE_SPACE] = true;
    in->left_button = true;
    in->right_button = true;
}

static camera look(const void *state, backdrop *behind) {
    const arena *a = state;
    behind->zenith = 0x080816FF;
    behind->horizon = 0x301848FF;
    behind->clouds = 0x1C2C60FF;
    behind->grid = 0x2C5C9CFF;
    behind->grid_spacing = 1.5f;
    behind->planet = v3(-0.5f, 1, 0.2f);
    behind->planet_size = 0.5f;
    behind->planet_color = 0x5070D0FF;
    behind->gloss = 0.2f;
    behind->stars = 0.8f;
    behind->fog = 1.0f / 110;
    const bw_vec3 eye = player_eye(&a->player);
    return (camera){eye, v3_add(eye, v3_polar(a->player.yaw, a->player.pitch)), v3(0, 0, 1), 1.15f};
}

static void draw_boss(const arena *a, canvas *c) {
    const float time = (float)bw_world_time(a->stage->world);
    const bw_vec3 centre = v3(0, 0, BOSS_HEIGHT);
    const paint shell = {a->boss_flash > 0.5f ? 0xA04070FF : 0x501838FF, 0xFF3C8EFF};
    draw_solid(c, SOLID_GEM, pose_turned(centre, 0.5f * time, 0, 0), v3(3.8f, 3.8f, 6), shell);
    const bw_vec3 gaze = v3_unit(v3_sub(player_eye(&a->player), centre));
    draw_glow(c, v3_along(centre, gaze, 4), 0.9f, v3(0, 0, 0), 0xFF9A3CFF);
    for (int i = 0; i < 12; i++) {
        const float angle = TAU * (float)i / 12 - 0.4f * time;
        const bw_vec3 outward = v3_polar(angle, i % 2 ? 0.5f : -0.5f);
        draw_solid(c, SOLID_GEM, pose_facing(v3_along(centre, outward, 7.2f), outward),
                   v3(2.4f, 0.6f, 0.6f), (paint){0x502838FF, 0xFF9A3CFF});
    }
    for (int i = 0; i < 2; i++) {
        const bw_transform tilt = pose_turned(centre, time * (0.6f - (float)i), 0.45f, 0);
        draw_ring(c, tilt, 10 + (float)i, 0.12f, 0xFF70B0FF);
    }
    draw_beam(c, v3(0, 0, 0), centre, 0.3f, 0xFF3C8EA0);
}

static void draw_hud(const arena *a, canvas *c) {
    char text[48];
    const float middle = hud_width(c) / 2;
    hud_text(c, middle, 17, 2, 0.5f, 0xFFFFFFFF, "THE WEAVER");
    hud_bar(c, middle - 220, 44, 440, a->boss_health, 0xFF3C8EFF);
    snprintf(text, sizeof text, "HORDE %zu", bw_agents_list(a->horde.crowd, NULL, 0));
    hud_text(c, 2 * middle - 22, 17, 2, 1, 0xFFFFFFFF, text);
    snprintf(text, sizeof text, "%u crawlers shot. Press R to fight again.", (unsigned)a->kills);
    if (a->player.health <= 0) {
        hud_banner(c, "UNRAVELLED", text);
    } else if (a->boss_health <= 0) {
        hud_banner(c, "VICTORY", text);
    }
}

static void draw(void *state, canvas *c) {
    arena *a = state;
    for (int i = 0; i < WALLS; i++) {
        draw_shape(c, &a->walls[i].shape, a->walls[i].transform, (paint){0x1C2038FF, 0x3C98FF70});
    }
    draw_ring(c, bw_transform_at(0, 0, 0.02f), 4, 0.3f, 0xFF3C8EC0);
    for (int i = 0; i < PILLARS; i++) {
        const bw_vec3 top = v3_add(pillar_foot(i), v3(0, 0, PILLAR_HEIGHT + 1.4f));
        draw_solid(c, SOLID_GEM, pose_turned(top, (float)bw_world_time(a->stage->world), 0, 0),
                   v3(0.5f, 0.5f, 0.9f), (paint){0x70C8FFFF, 0x48C8FFFF});
    }
    if (a->boss_health > 0) {
        draw_boss(a, c);
    }
    horde_draw(&a->horde, a->stage, c);
    player_draw(&a->player, c);
    stage_draw(a->stage, c, v3(0, 0, 0));
    draw_hud(a, c);
}

int main(int argc, char **argv) {
    const example app = {
        .name = "arena",
        .help = "W A S D move     MOUSE or ARROWS look     CLICK or F fire     "
                "RIGHT CLICK or E rocket     SPACE jump",
        .state_size = sizeof(arena),
        .captures_mouse = true,
        .good_frame = 660,
        .start = start,
        .stop = stop,
        .play = play,
        .update = update,
        .look = look,
        .draw = draw,
    };
    return shell_run(&app, argc, argv);
}

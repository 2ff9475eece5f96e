// Gunner: the field, the score, and what each event does.
#include "gunner.h"

#include <bulletweave/file.h>
#include <stdio.h>

#define CAMERA_DISTANCE 70.0f
#define GRAZES_A_BOMB 30.0f

typedef struct gunner {
    stage *stage;
    pilot pilot;
    sights sights;
    army army;
    uint32_t score;
} gunner;

static void start(void *state, stage *s, const char *file) {
    (void)file;
    gunner *g = state;
    g->stage = s;
    bw_world_def def = bw_world_def_default();
    def.has_bounds = true;
    def.bounds_max = v3(HALF_WIDTH + 8, HALF_HEIGHT + 6, 1);
    def.bounds_min = v3_scale(def.bounds_max, -1);
    stage_need_world(s, def);
    bw_file_error error;
    if (bw_file_load(s->world, EXAMPLES_DIR "/gunner/gunner.yaml", &error) != BW_OK) {
        fail("gunner", error.text);
    }
    stage_trail_style(s, 1, 0.2f, 0.22f, 0.4f, 0xFFC840D0);
    stage_trail_style(s, 2, 0.4f, 0.3f, 0.5f, 0x60C0FFD0);
    stage_trail_style(s, 3, 0.35f, 0.7f, 0.4f, 0xA0F040C0);
    stage_trail_style(s, 4, 0.5f, 0.6f, 0.4f, 0xFF6030C0);
    terrain_create(s->world);
    pilot_create(&g->pilot, s);
}

static void take_hit(gunner *g, const bw_hit_event *hit) {
    stage *s = g->stage;
    if (SAME_ID(hit->target, g->pilot.target)) {
        pilot_take_hit(&g->pilot, s);
        return;
    }
    if (SAME_ID(hit->target, g->pilot.collector)) {
        g->score += 5;
        stage_count(s, "stars", 1);
        return;
    }
    if (hit->victim.generation != 0) {
        g->score += 50;
        sparks_explode(&s->sparks, hit->point, 1.5f, 0xFF7838FF);
        stage_count(s, "mortars shot down", 1);
    } else if (hit->damage > 0) {
        g->army.enemies[hit->target_user_data].flash = 1;
    }
    sparks_spray(&s->sparks, hit->point, hit->normal, 3, 9, stage_color(s, hit->type));
}

static void take_graze(gunner *g, const bw_graze_event *graze) {
    g->score += 20;
    g->pilot.charge = fminf(g->pilot.charge + 1 / GRAZES_A_BOMB, 1);
    sparks_spray(&g->stage->sparks, graze->position, v3(0, 0, 0), 6, 12, 0xFFE070FF);
}

static void take_events(gunner *g) {
    stage *s = g->stage;
    bw_target_get(s->world, g->pilot.target, &g->pilot.status);
    const bw_events events = bw_world_events(s->world);
    for (uint32_t i = 0; i < events.hit_count; i++) {
        take_hit(g, &events.hits[i]);
    }
    for (uint32_t i = 0; i < events.graze_count; i++) {
        take_graze(g, &events.grazes[i]);
    }
    for (uint32_t i = 0; i < events.break_count; i++) {
        if (!SAME_ID(events.breaks[i].target, g->pilot.target)) {
            g->score += army_kill(&g->army, s, events.breaks[i].target_user_data);
        }
    }
    for (uint32_t i = 0; i < events.volley_count; i++) {
        if (events.volleys[i].parent.generation != 0) {
            sparks_flash(&s->sparks, events.volleys[i].transform.position, 1.2f, 0x8CC8FFFF);
            stage_count(s, "flak bursts", 1);
        }
    }
    stage_show_explosions(s);
}

static void update(void *state, const input *in, double dt) {
    gunner *g = state;
    const bw_vec3 pointer = v3(in->pointer_x * HALF_HEIGHT, in->pointer_y * HALF_HEIGHT, 0);
    pilot_control(&g->pilot, g->stage, in, pointer, (float)dt);
    army_update(&g->army, g->stage, g->pilot.target, (float)dt);
    stage_step(g->stage, dt);
    take_events(g);
    sights_update(&g->sights, g->stage, &g->pilot, (float)dt);
}

/// Out of the path of the bullet that would hit first, or else toward a post.
static bw_vec3 safest_way(const gunner *g, double time) {
    if (g->sights.threat_count == 0) {
        return v3_sub(v3(-16, 1 + 5 * (float)sin(0.6 * time), 0), g->pilot.position);
    }
    const bw_forecast_touch *first = &g->sights.threats[0];
    const bw_vec3 offset = v3_sub(g->pilot.position, first->position);
    return v3_unit(v3_cross(v3_cross(first->velocity, offset), first->velocity));
}

// The scripted pilot dodges, tries each weapon in turn, parries whenever it can, and bombs every
// twelve seconds.
static void play(void *state, input *in) {
    const gunner *g = state;
    const double time = bw_world_time(g->stage->world);
    const bw_vec3 way = safest_way(g, time);
    in->held[SDL_SCANCODE_A] = way.x < -0.4f;
    in->held[SDL_SCANCODE_D] = way.x > 0.4f;
    in->held[SDL_SCANCODE_S] = way.y < -0.4f;
    in->held[SDL_SCANCODE_W] = way.y > 0.4f;
    in->held[SDL_SCANCODE_LSHIFT] = true;
    in->pressed[SDL_SCANCODE_1 + (int)(time / 0.9) % WEAPONS] = true;
    in->pressed[SDL_SCANCODE_E] = true;
    in->pressed[SDL_SCANCODE_B] = fmod(time, 12) > 11.9;
    in->left_button = true;
    for (const enemy *e = g->army.enemies; e < g->army.enemies + MAX_ENEMIES; e++) {
        if (e->kind != NULL) {
            in->pointer_moved = true;
            in->pointer_x = e->position.x / HALF_HEIGHT;
            in->pointer_y = e->position.y / HALF_HEIGHT;
        }
    }
}

static camera look(const void *state, backdrop *behind) {
    (void)state;
    behind->zenith = 0x06081CFF;
    behind->horizon = 0x3C2858FF;
    behind->clouds = 0x142448FF;
    behind->up = v3_unit(v3(0, 1, -0.19f));
    behind->planet = v3(-0.1f, -0.13f, -1);
    behind->planet_size = 0.27f;
    behind->planet_color = 0x2C6C98FF;
    behind->stars = 0.45f;
    behind->fog = 1.0f / 260;
    return (camera){v3(0, 0, CAMERA_DISTANCE), v3(0, 0, 0), v3(0, 1, 0),
                    2 * atanf(HALF_HEIGHT / CAMERA_DISTANCE)};
}

static void draw(void *state, canvas *c) {
    gunner *g = state;
    terrain_draw(c);
    army_draw(&g->army, c);
    pilot_draw(&g->pilot, c);
    sights_draw(&g->sights, g->stage, c, &g->pilot);
    stage_draw(g->stage, c, v3(0, 0, 0));

    char text[64];
    snprintf(text, sizeof text, "WAVE %d    %06u", g->army.wave, (unsigned)g->score);
    hud_text(c, hud_width(c) - 22, 17, 2, 1, 0xFFFFFFFF, text);
    if (g->pilot.status.health <= 0) {
        snprintf(text, sizeof text, "%u points. Press R to fly again.", (unsigned)g->score);
        hud_banner(c, "SHOT DOWN", text);
    }
}

int main(int argc, char **argv) {
    const example app = {
        .name = "gunner",
        .help = "W A S D fly     SHIFT slowly     MOUSE or ARROWS aim     CLICK or SPACE fire     "
                "1 to 4 weapon     E parry     RIGHT CLICK or B bomb",
        .state_size = sizeof(gunner),
        .good_frame = 570,
        .start = start,
        .play = play,
        .update = update,
        .look = look,
        .draw = draw,
    };
    return shell_run(&app, argc, argv);
}

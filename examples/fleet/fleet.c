// Fleet: the battlefield, the controls, and what each event does.
#include "fleet.h"

#include <stdio.h>
#include <stdlib.h>

#define GUN_RANGE 110.0f

typedef struct rock {
    bw_transform pose;
    bw_vec3 size;
} rock;

typedef struct fleet {
    stage *stage;
    ship ship;
    defences defences;
    turret turrets[TURRETS];
    rock rocks[ROCKS];
    storm storm;
    orbit orbit;      ///< Its yaw is relative to `camera_yaw`.
    float camera_yaw; ///< Trails the ship's.
} fleet;

bw_bullet_def stretched_bullet(float radius, float stretch, uint32_t color) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = radius;
    def.stretch = stretch;
    def.color = color;
    def.facing = BW_FACING_VELOCITY;
    return def;
}

/// The mesh of the rock that the canvas draws, at a size.
static bw_mesh_id make_rock(bw_world *world, bw_vec3 size) {
    list vertices = {0};
    solid_triangles(SOLID_ROCK, &vertices);
    bw_vec3 *points = vertices.items;
    for (size_t i = 0; i < vertices.count; i++) {
        points[i] = v3(points[i].x * size.x, points[i].y * size.y, points[i].z * size.z);
    }
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = vertices.items;
    def.vertex_count = (uint32_t)vertices.count;
    def.triangle_count = def.vertex_count / 3;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    free(vertices.items);
    return mesh;
}

/// Adds the rocks, which share one mesh for each of a few sizes.
static void scatter_rocks(fleet *f) {
    stage *s = f->stage;
    bw_target_def def = bw_target_def_default();
    def.groups = GROUP_ROCKS;
    bw_vec3 size = v3(0, 0, 0);
    for (int i = 0; i < ROCKS; i++) {
        if (i % (ROCKS / 3) == 0) {
            size = v3_scale(v3(1.3f, 1, 0.8f), 3 + 0.25f * (float)i);
            def.shape = bw_shape_mesh(make_rock(s->world, size));
        }
        bw_vec3 position = v3_scale(v3_polar(2.4f * (float)i + 1.2f, 0), 44 * sqrtf((float)i + 1));
        position.z = random_between(&s->seed, -40, 15);
        def.transform = pose_turned(position, (float)i, 0.7f * (float)i, 1.9f * (float)i);
        bw_target_create(s->world, &def);
        f->rocks[i] = (rock){def.transform, size};
    }
}

static void start(void *state, stage *s, const char *file) {
    (void)file;
    fleet *f = state;
    f->stage = s;
    f->orbit = (orbit){GLM_PIf + 0.3f, 0.36f, 46};
    bw_world_def def = bw_world_def_default();
    def.max_bullets = 1u << 20;
    stage_need_world(s, def);
    ship_build(&f->ship, s, v3(-240, -20, 0));
    turrets_build(f->turrets, s, f->ship.target);
    defences_build(&f->defences, s->world);
    scatter_rocks(f);
    storm_define(&f->storm, s->world);
}

static void stop(void *state) {
    fleet *f = state;
    storm_leave_gpu(&f->storm, f->stage);
}

/// The nearest turret that is left, or null.
static const turret *nearest_turret(const fleet *f, float *distance) {
    const turret *nearest = NULL;
    *distance = INFINITY;
    for (const turret *t = f->turrets; t < f->turrets + TURRETS; t++) {
        const float gap = v3_length(v3_sub(t->aim.position, f->ship.pose.position));
        if (!t->lost && gap < *distance) {
            nearest = t;
            *distance = gap;
        }
    }
    return nearest;
}

static void take_hit(fleet *f, const bw_hit_event *hit) {
    if (hit->part.generation != 0) {
        f->ship.modules[hit->part_user_data].heat += 0.2f * hit->damage;
    }
    if (hit->victim.generation != 0) {
        stage_count(f->stage, "hits on missiles", 1);
    } else if (SAME_ID(hit->target, f->defences.dome)) {
        stage_count(f->stage, "hits on the dome", 1);
    }
    // The storm's bullets are too many, and too slow, to strike sparks.
    if (hit->outcome != BW_OUTCOME_BLAST && v3_length(hit->velocity) > 10) {
        const uint32_t color = stage_color(f->stage, hit->type);
        sparks_flash(&f->stage->sparks, hit->point, 0.7f, color);
        sparks_spray(&f->stage->sparks, hit->point, hit->normal, 3, 14, color);
    }
}

static void take_events(fleet *f, bw_events events) {
    stage *s = f->stage;
    for (uint32_t i = 0; i < events.volley_count; i++) {
        f->turrets[events.volleys[i].user_data].aim.rotation = events.volleys[i].transform.rotation;
    }
    for (uint32_t i = 0; i < events.hit_count; i++) {
        take_hit(f, &events.hits[i]);
    }
    for (uint32_t i = 0; i < events.break_count; i++) {
        const bw_break_event *broken = &events.breaks[i];
        if (broken->part.generation != 0) {
            ship_lose_module(&f->ship, s, broken->part_user_data);
        } else if (SAME_ID(broken->target, f->defences.dome)) {
            defences_drop_dome(&f->defences, s);
        } else {
            turret_lose(&f->turrets[broken->target_user_data], s);
            ship_repair(&f->ship, s, 4);
        }
    }
}

static void update(void *state, const input *in, double dt) {
    fleet *f = state;
    stage *s = f->stage;
    const float helm = input_axis(in, SDL_SCANCODE_D, SDL_SCANCODE_A) +
                       input_axis(in, SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT);
    const float throttle = input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W) +
                           input_axis(in, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP);
    ship_fly(&f->ship, s, f->ship.lost ? 0 : glm_clamp(helm, -1, 1), glm_clamp(throttle, -1, 1),
             (float)dt);

    float distance = 0;
    const turret *mark = nearest_turret(f, &distance);
    if ((in->held[SDL_SCANCODE_SPACE] || in->left_button) && !f->ship.lost) {
        const bw_vec3 ahead = pose_point(f->ship.pose, v3(GUN_RANGE, 0, 0));
        ship_shoot(&f->ship, s, distance < GUN_RANGE ? mark->aim.position : ahead);
    }
    if (in->pressed[SDL_SCANCODE_M]) {
        storm_toggle(&f->storm, s->world);
    }
    // The GPU lacks hollow shapes, so the dome stays down while the storm is there.
    if (in->pressed[SDL_SCANCODE_E] && f->storm.gpu == NULL) {
        defences_raise_dome(&f->defences, s, &f->ship);
    }
    if (in->pressed[SDL_SCANCODE_G] && f->storm.gpu == NULL) {
        defences_drop_dome(&f->defences, s);
        storm_enter_gpu(&f->storm, s);
    } else if (in->pressed[SDL_SCANCODE_G]) {
        storm_leave_gpu(&f->storm, s);
    }
    defences_update(&f->defences, s, &f->ship, (float)dt);
    turrets_watch(f->turrets, s, f->ship.pose.position);
    storm_feed(&f->storm, s);
    storm_step(&f->storm, s, dt);
    stage_show_explosions(s);
    take_events(f, bw_world_events(s->world));
    take_events(f, bw_gpu_events(f->storm.gpu));

    const float drag = in->right_button ? 2 : 0;
    orbit_move(&f->orbit, -drag * in->look_x, -drag * in->look_y, in->wheel);
    f->camera_yaw = glm_lerp(f->camera_yaw, f->ship.yaw, 1 - expf(-2 * (float)dt));
}

// The scripted pilot weaves toward the middle of the field, firing at whatever is in range. It
// raises the dome every eight seconds, if that is charged.
static void play(void *state, input *in) {
    const fleet *f = state;
    const bw_vec3 position = f->ship.pose.position;
    const float weave = 0.5f * sinf(0.8f * (float)bw_world_time(f->stage->world));
    const float error = remainderf(atan2f(-position.y, -position.x) + weave - f->ship.yaw, TAU);
    in->held[SDL_SCANCODE_A] = error > 0.2f;
    in->held[SDL_SCANCODE_D] = error < -0.2f;
    float distance = 0;
    in->held[SDL_SCANCODE_SPACE] = nearest_turret(f, &distance) != NULL && distance < GUN_RANGE;
    in->pressed[SDL_SCANCODE_E] = fmod(bw_world_time(f->stage->world), 8) > 7.9;
}

static camera look(const void *state, backdrop *behind) {
    const fleet *f = state;
    behind->zenith = 0x05060FFF;
    behind->horizon = 0x101430FF;
    behind->clouds = 0x3C2868FF;
    behind->planet = v3(1, -0.42f, -0.3f);
    behind->planet_size = 0.42f;
    behind->planet_color = 0x58A8F0FF;
    behind->stars = 1.2f;
    behind->fog = 1.0f / 900;
    orbit around = f->orbit;
    around.yaw += f->camera_yaw;
    const bw_vec3 ahead = v3_scale(v3_polar(around.yaw, 0), -10);
    return camera_in_orbit(around, v3_add(f->ship.pose.position, v3(ahead.x, ahead.y, 3)));
}

static void draw_hud(const fleet *f, canvas *c) {
    int left = 0;
    for (int i = 0; i < TURRETS; i++) {
        left += !f->turrets[i].lost;
    }
    char text[32];
    snprintf(text, sizeof text, "TURRETS %d", left);
    const float right = hud_width(c) - 22;
    hud_text(c, right, 17, 2, 1, 0xFFFFFFFF, text);
    hud_text(c, right - 190, 46, 1, 1, 0x93A3C8FF, "MODULES");
    hud_bar(c, right - 180, 47, 180, ship_integrity(&f->ship), 0x58FFB4FF);
    if (f->storm.gpu != NULL) {
        hud_text(c, right, 62, 1, 1, 0x93A3C8FF, "STORM ON THE GPU: NO DOME");
    } else {
        hud_text(c, right - 190, 62, 1, 1, 0x93A3C8FF, "DOME");
        hud_bar(c, right - 180, 63, 180, f->defences.charge, DOME_COLOR);
    }
    if (f->ship.lost) {
        hud_banner(c, "SHIP LOST", "Turrets lead a steady course: weave. Press R.");
    } else if (left == 0) {
        hud_banner(c, "FIELD CLEARED", "Press M for the storm, or R to start again.");
    }
}

/// Rings the turret that the guns would fire at, or points the way to it.
static void draw_mark(const fleet *f, canvas *c) {
    float distance = 0;
    const turret *mark = nearest_turret(f, &distance);
    if (mark == NULL || f->ship.lost) {
        return;
    }
    const bw_vec3 from = f->ship.pose.position;
    const bw_vec3 way = v3_unit(v3_sub(mark->aim.position, from));
    draw_solid(c, SOLID_GEM, pose_facing(v3_along(from, way, 17), way), v3(1, 0.3f, 0.1f),
               (paint){0x103020FF, 0x58FFB4C0});
    if (distance < GUN_RANGE) {
        const bw_vec3 sight = v3_sub(canvas_camera(c)->position, mark->aim.position);
        const bw_transform upright =
            pose_turned(mark->aim.position, atan2f(sight.y, sight.x), GLM_PI_2f, 0);
        draw_ring(c, upright, 8, 0.15f, 0x58FFB4A0);
    }
}

static void draw(void *state, canvas *c) {
    fleet *f = state;
    for (int i = 0; i < ROCKS; i++) {
        draw_solid(c, SOLID_ROCK, f->rocks[i].pose, f->rocks[i].size,
                   (paint){0x4A4660FF, 0x5070D010});
    }
    for (int i = 0; i < TURRETS; i++) {
        turret_draw(&f->turrets[i], f->stage, c);
    }
    ship_draw(&f->ship, f->stage, c);
    defences_draw(&f->defences, f->stage, c);
    draw_mark(f, c);
    storm_draw(&f->storm, f->stage, c, f->ship.velocity);
    stage_draw(f->stage, c, f->ship.velocity);
    draw_hud(f, c);
}

int main(int argc, char **argv) {
    const example app = {
        .name = "fleet",
        .help = "A D steer     W S throttle     SPACE fire     E dome     M a million bullets     "
                "G on the GPU     RIGHT DRAG and WHEEL camera",
        .state_size = sizeof(fleet),
        .good_frame = 540,
        .start = start,
        .stop = stop,
        .play = play,
        .update = update,
        .look = look,
        .draw = draw,
    };
    return shell_run(&app, argc, argv);
}

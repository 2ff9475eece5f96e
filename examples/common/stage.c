// A world with its trails and sparks: stepping it, counting its events and drawing it.
#include "stage.h"

#include <SDL.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t stage_clock(void) {
    const double seconds =
        (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
    return (uint64_t)(seconds * 1e9);
}

static uint64_t clock_hook(void *context) {
    (void)context;
    return stage_clock();
}

static void note_refusal(void *context, const bw_error *error) {
    stage *s = context;
    stage_count(s, "refusals", 1);
    // A fault that comes every frame must not flood the terminal.
    if (s->warnings < 10) {
        s->warnings++;
        fprintf(stderr, "warning: %s\n", error->message);
    }
}

stage *stage_create(bw_workers workers) {
    stage *s = allocate(sizeof *s);
    s->workers = workers;

    bw_trails_def def = bw_trails_def_default();
    def.max_trails = 4096;
    def.max_points = 48;
    def.max_bullet_types = 65536;
    def.workers = workers;
    def.on_error = note_refusal;
    def.error_context = s;
    const size_t size = bw_trails_memory_size(&def);
    s->trails_memory = allocate(size);
    s->trails = bw_trails_init(&def, s->trails_memory, size);

    s->mesh = bw_trail_mesh_default();
    s->mesh.vertex_capacity = 2 * def.max_trails * def.max_points;
    s->mesh.index_capacity = 3 * s->mesh.vertex_capacity;
    s->mesh.vertices = allocate(s->mesh.vertex_capacity * sizeof *s->mesh.vertices);
    s->mesh.indices = allocate(s->mesh.index_capacity * sizeof *s->mesh.indices);
    return s;
}

void stage_destroy(stage *s) {
    free(s->mesh.vertices);
    free(s->mesh.indices);
    free(s->scratch.items);
    free(s->world_memory);
    free(s->trails_memory);
    free(s);
}

bool stage_make_world(stage *s, bw_world_def def) {
    def.workers = s->workers;
    def.hooks.clock = clock_hook;
    def.on_error = note_refusal;
    def.error_context = s;
    const size_t size = bw_world_memory_size(&def);
    if (size > s->world_size) {
        void *memory = malloc(size);
        if (memory == NULL) {
            return false;
        }
        free(s->world_memory);
        s->world_memory = memory;
        s->world_size = size;
    }
    bw_world *world = bw_world_init(&def, s->world_memory, s->world_size);
    if (world == NULL) {
        return false;
    }
    s->world = world;
    s->sparks.count = 0;
    bw_trails_clear(s->trails);
    return true;
}

void stage_need_world(stage *s, bw_world_def def) {
    if (!stage_make_world(s, def)) {
        fail("the world", "out of memory");
    }
}

void stage_trail_style(stage *s, uint32_t number, float width, float lifetime, float spacing,
                       uint32_t color) {
    bw_trail_style style = bw_trail_style_default();
    style.head_width = width;
    style.lifetime = lifetime;
    style.spacing = spacing;
    style.head_color = color;
    style.tail_color = faded(color, 0);
    bw_trails_set_style(s->trails, number, &style);
}

void stage_charge(stage *s, pass which, uint64_t start) {
    s->spent_ms[which] += (double)(stage_clock() - start) / 1e6;
}

void stage_count(stage *s, const char *name, uint64_t amount) {
    for (size_t i = 0; i < SDL_arraysize(s->tallies); i++) {
        tally *t = &s->tallies[i];
        if (t->name == NULL || strcmp(t->name, name) == 0) {
            *t = (tally){name, t->count + amount};
            return;
        }
    }
}

void stage_forget_counts(stage *s) {
    memset(s->tallies, 0, sizeof s->tallies);
}

static void count_events(stage *s, const bw_events *events) {
    static const char *const outcomes[] = {"stopped", "pierced",    "bounced", "stuck",
                                           "landed",  "redirected", "blasted", "burnt"};
    uint32_t hits[SDL_arraysize(outcomes)] = {0};
    for (uint32_t i = 0; i < events->hit_count; i++) {
        hits[events->hits[i].outcome % SDL_arraysize(outcomes)]++;
    }
    stage_count(s, "volleys", events->volley_count);
    stage_count(s, "hits", events->hit_count);
    stage_count(s, "deaths", events->death_count);
    stage_count(s, "grazes", events->graze_count);
    stage_count(s, "explosions", events->explosion_count);
    stage_count(s, "breaks", events->break_count);
    for (size_t outcome = 0; outcome < SDL_arraysize(outcomes); outcome++) {
        stage_count(s, outcomes[outcome], hits[outcome]);
    }
}

void stage_after_step(stage *s, double dt) {
    const bw_stats stats = bw_world_stats(s->world);
    s->spent_ms[PASS_PREPARE] += (double)stats.prepare_ns / 1e6;
    s->spent_ms[PASS_MOTION] += (double)stats.motion_ns / 1e6;
    s->spent_ms[PASS_RESOLVE] += (double)stats.resolve_ns / 1e6;
    const bw_events events = bw_world_events(s->world);
    count_events(s, &events);
    sparks_step(&s->sparks, (float)dt);

    const uint64_t start = stage_clock();
    bw_trails_follow(s->trails, s->world);
    bw_trails_update(s->trails, dt, NULL);
    stage_charge(s, PASS_TRAILS, start);
}

void stage_step(stage *s, double dt) {
    bw_world_step(s->world, dt);
    stage_after_step(s, dt);
}

uint32_t stage_bullets(const stage *s) {
    return bw_world_stats(s->world).bullets + s->gpu_bullets;
}

void stage_report(const stage *s) {
    printf("time: %.3f\n", bw_world_time(s->world));
    printf("bullets: %" PRIu32 "\n", stage_bullets(s));
    printf("trails: %" PRIu32 "\n", bw_trails_stats(s->trails).trails);
    for (size_t i = 0; i < SDL_arraysize(s->tallies); i++) {
        if (s->tallies[i].count > 0) {
            printf("%s: %" PRIu64 "\n", s->tallies[i].name, s->tallies[i].count);
        }
    }
}

uint32_t stage_color(stage *s, bw_bullet_type_id type) {
    bw_bullet_def def;
    return bw_bullet_type_get(s->world, type, &def) == BW_OK ? def.color : 0xFFFFFFFF;
}

void stage_show_explosions(stage *s) {
    const bw_events events = bw_world_events(s->world);
    for (uint32_t i = 0; i < events.explosion_count; i++) {
        const bw_explosion_event *blast = &events.explosions[i];
        sparks_explode(&s->sparks, blast->position, blast->radius, stage_color(s, blast->type));
    }
}

static void *take_scratch(stage *s, size_t size) {
    s->scratch.count = 0;
    return list_add(&s->scratch, size, 1);
}

bw_forecast_def stage_forecast(stage *s, double seconds) {
    const size_t size = bw_forecast_memory_size(s->world);
    bw_forecast_def def = bw_forecast_def_default(take_scratch(s, size), size);
    def.seconds = seconds;
    return def;
}

static void draw_beams(stage *s, canvas *c) {
    const size_t count = bw_beams_list(s->world, NULL, 0);
    bw_beam_id *beams = take_scratch(s, count * sizeof *beams);
    bw_beams_list(s->world, beams, count);
    for (size_t i = 0; i < count; i++) {
        bw_beam_state beam;
        bw_vec3 points[BW_MAX_BEAM_POINTS];
        bw_beam_get(s->world, beams[i], &beam);
        const size_t length = bw_beam_points(s->world, beams[i], points, BW_MAX_BEAM_POINTS);
        const float radius = fmaxf(beam.def.radius, 0.04f) * (beam.burning ? 1 : 0.25f);
        const uint32_t color = faded(beam.def.color, beam.burning ? 1 : 0.6f);
        for (size_t point = 1; point < length; point++) {
            draw_beam(c, points[point - 1], points[point], radius, color);
        }
        if (beam.burning) {
            draw_glow(c, beam.to, 2 * radius, v3(0, 0, 0), color);
        }
    }
}

void stage_draw_lines(stage *s, canvas *c, uint32_t kinds) {
    const size_t count = bw_world_write_debug_lines(s->world, kinds, NULL, 0);
    bw_debug_line *lines = take_scratch(s, count * sizeof *lines);
    bw_world_write_debug_lines(s->world, kinds, lines, count);
    for (size_t i = 0; i < count; i++) {
        draw_line(c, lines[i].from, lines[i].to, lines[i].color);
    }
}

void stage_draw(stage *s, canvas *c, bw_vec3 observer_velocity) {
    // The workers mesh the trails while this thread draws everything else.
    s->mesh.camera = canvas_camera(c)->position;
    bw_trails_update_begin(s->trails, 0, &s->mesh);

    sparks_draw(&s->sparks, c);
    draw_beams(s, c);
    if (s->show_debug) {
        stage_draw_lines(s, c, BW_DEBUG_ALL);
    }
    s->spent_ms[PASS_INSTANCES] += draw_bullets(c, s->world, observer_velocity);

    const uint64_t start = stage_clock();
    bw_trails_update_end(s->trails);
    stage_charge(s, PASS_TRAILS, start);
    const bw_trail_stats written = bw_trails_stats(s->trails);
    draw_trails(c, &s->mesh, &written);
}

bool draw_shape(canvas *c, const bw_shape *shape, bw_transform pose, paint colors) {
    const bw_vec3 ball = v3(shape->radius, shape->radius, shape->radius);
    const bw_vec3 from = pose_point(pose, shape->from);
    const bw_vec3 axis = v3_sub(pose_point(pose, shape->to), from);
    switch (shape->kind) {
    case BW_SHAPE_SPHERE:
        draw_solid(c, SOLID_SPHERE, pose, ball, colors);
        return true;
    case BW_SHAPE_BOX:
        draw_solid(c, SOLID_BOX, pose, v3_scale(shape->size, 0.5f), colors);
        return true;
    case BW_SHAPE_CAPSULE:
        draw_solid(c, SOLID_SPHERE, pose_at(from), ball, colors);
        draw_solid(c, SOLID_SPHERE, pose_at(v3_add(from, axis)), ball, colors);
        draw_solid(c, SOLID_TUBE, pose_facing(v3_along(from, axis, 0.5f), axis),
                   v3(v3_length(axis) / 2, ball.y, ball.z), colors);
        return true;
    default:
        return false;
    }
}

static void draw_stat(canvas *c, int row, const char *name, const char *value, uint32_t color) {
    const float y = 20 + 14 * (float)row;
    hud_text(c, 22, y, 1, 0, 0x93A3C8FF, name);
    hud_text(c, 176, y, 1, 1, color, value);
}

void stage_draw_stats(stage *s, canvas *c, double frame_ms) {
    static const char *const names[PASS_COUNT] = {"PREPARE",   "MOTION", "RESOLVE",
                                                  "INSTANCES", "TRAILS", "CROWD"};
    int rows = 2 + (frame_ms > 0);
    for (int which = 0; which < PASS_COUNT; which++) {
        rows += s->shown_ms[which] > 0;
    }
    hud_rect(c, 12, 10, 174, 16 + 14 * (float)rows, 0x05060C90);

    char text[32];
    snprintf(text, sizeof text, "%" PRIu32, stage_bullets(s));
    hud_text(c, 22, 24, 1, 0, 0x93A3C8FF, "BULLETS");
    hud_text(c, 176, 17, 2, 1, 0xFFFFFFFF, text);
    int row = 2;
    for (int which = 0; which < PASS_COUNT; which++) {
        if (s->shown_ms[which] > 0) {
            snprintf(text, sizeof text, "%.2f ms", s->shown_ms[which]);
            draw_stat(c, row++, names[which], text, 0xDCE4F8FF);
        }
    }
    if (frame_ms > 0) {
        snprintf(text, sizeof text, "%.1f ms", frame_ms);
        draw_stat(c, row, "FRAME", text, 0xDCE4F8FF);
    }
}

// What the page calls: one attack file, played in steps of 1/60 s.
#include "studio.h"

#include "assets.h"
#include "bounds.h"
#include "dodge.h"
#include "parameters.h"
#include "rehearsal.h"
#include "show.h"

#define STEP (1.0 / STEPS_A_SECOND)
#define USUAL_TRAIL 0.25F
#define PLAYER_COLOR 0x7CFFD4FF
#define HURT_COLOR 0xFF5060FF
#define GHOST_COLOR 0xD8C8FFFF

static show playing;
static bw_file_error mistake;
static rehearsal found;
static player_def who;
static playfield field;
static driver driven_by;
static route steered_way, ghost_way;
static dodge *search;

const bw_file_error *studio_read(const char *name, const char *text, size_t size) {
    const bw_assets source = assets_source();
    bw_file *file = bw_file_parse(name, text, size, &source, &mistake);
    if (!file) {
        return &mistake;
    }
    dodge_destroy(search);
    search = NULL;
    show_take_file(&playing, file);
    return NULL;
}

const char *studio_name(bw_file_list list, size_t index) {
    return bw_file_name(playing.file, list, index);
}

const parameter *studio_parameter(size_t index) {
    static parameter result;
    const double value = bw_file_parameter(playing.file, studio_name(BW_FILE_PARAMETERS, index));
    const slider_range range = parameter_range(value);
    result = (parameter){value, range.low, range.high};
    return &result;
}

void studio_set_parameter(size_t index, double value) {
    playing.parameters[index] = value;
}

const bw_file_error *studio_prepare(void) {
    show_make_room(&playing);
    if (!show_start(&playing, NULL, false, &mistake)) {
        return &mistake;
    }
    if (!rehearse(playing.file, playing.world, playing.scene, LONGEST_SCENE, &found)) {
        mistake = (bw_file_error){.line = 1, .column = 1, .message = "the page is out of memory"};
        return &mistake;
    }
    if (found.overflows) {
        show_note_refusal(&playing);
    }
    if (!show_start(&playing, NULL, false, &mistake)) {
        return &mistake;
    }
    who = player_choose(playing.world, playing.scene, &found.view);
    field = playfield_in_view(&playing.def, &found.view);
    studio_set_ghost(NULL, 0);
    studio_set_driver(DRIVER_FILE);
    return NULL;
}

static float trail_seconds(void) {
    const float trail = bw_file_preview(playing.file).trail;
    return trail > 0.0F ? trail : USUAL_TRAIL;
}

const outline *studio_outline(void) {
    static outline result;
    const framing *view = &found.view;
    result = (outline){.length = (float)found.length,
                       .moment = (float)found.moment,
                       .radius = view->radius,
                       .yaw = view->yaw,
                       .pitch = view->pitch,
                       .trail = trail_seconds(),
                       .player_speed = USUAL_PLAYER_SPEED * view->radius,
                       .forward = bw_from_cglm(view->forward),
                       .up = bw_from_cglm(view->pole),
                       .center = bw_from_cglm(view->center),
                       .normal = field.normal,
                       .is_framed_by_file = bw_file_preview(playing.file).radius > 0.0F,
                       .has_bounds = playing.def.has_bounds,
                       .max_bullets = MAX_BULLETS,
                       .is_limited = playing.is_limited};
    for (size_t i = 0; i < bw_file_count(playing.file, BW_FILE_PATTERNS); i++) {
        const char *name = studio_name(BW_FILE_PATTERNS, i);
        bw_pattern_info info;
        if (bw_pattern_get(playing.world, bw_pattern_find(playing.world, name), 0, &info) ==
                BW_OK &&
            info.bullets > result.largest_pattern_bullets) {
            result.largest_pattern = name;
            result.largest_pattern_bullets = info.bullets;
        }
    }
    return &result;
}

const char *studio_refusal(void) {
    return playing.refusal[0] != '\0' ? playing.refusal : NULL;
}

void studio_set_ghost(const void *waypoints, size_t bytes) {
    const waypoint *points = waypoints;
    ghost_way.count = 0;
    for (size_t i = 0; i < bytes / sizeof *points; i++) {
        (void)route_add(&ghost_way, points[i].time, points[i].position);
    }
}

/// The route that the player follows, or null while the file moves it.
static const route *player_way(void) {
    const route *way = driven_by == DRIVER_GHOST ? &ghost_way : &steered_way;
    return driven_by != DRIVER_FILE && way->count > 0 ? way : NULL;
}

void studio_set_driver(driver chosen) {
    driven_by = chosen;
    (void)route_add(&steered_way, 0.0, who.start);
    studio_restart();
}

void studio_restart(void) {
    (void)show_start(&playing, &who, player_way() != NULL, &mistake);
    strokes_reset(trail_seconds());
}

void studio_steer(float x, float y, float z, double speed) {
    (void)player_steer(&playing.scored, &field, (bw_vec3){x, y, z}, speed, playing.steps * STEP,
                       STEP, &steered_way);
}

void studio_step(bw_bool watched) {
    playing.steps++;
    if (player_way()) {
        player_move(&playing.scored, route_at(player_way(), playing.steps * STEP));
    }
    (void)bw_scene_step(playing.scene, STEP);
    player_keep_score(&playing.scored);
    if (bw_world_stats(playing.world).refused > 0) {
        show_note_refusal(&playing);
    }
    if (watched) {
        strokes_watch(playing.world);
    }
}

static void draw_bounds(void) {
    bw_debug_line edges[BOUNDS_EDGES];
    const size_t count = bounds_edges(&playing.def, found.view.center.raw[2], edges);
    for (size_t i = 0; i < count; i++) {
        strokes_add((stroke){edges[i].from, edges[i].to, 0.0F, 0.6F, edges[i].color});
    }
}

/// Rings a place, so that the eye finds it among the bullets.
static void draw_marker(bw_vec3 at, uint32_t color) {
    strokes_add((stroke){at, at, 0.06F * found.view.radius, 1.6F, color});
}

static void draw_ghost(double time) {
    for (size_t i = 1; i < ghost_way.count; i++) {
        const waypoint *to = &ghost_way.points[i];
        if (!glms_vec3_eqv(bw_to_cglm(to[-1].position), bw_to_cglm(to->position))) {
            strokes_add((stroke){to[-1].position, to->position, 0.0F,
                                 to->time > time ? 0.7F : 0.25F, GHOST_COLOR});
        }
    }
    if (ghost_way.count > 0) {
        draw_marker(route_at(&ghost_way, time), GHOST_COLOR);
    }
}

const picture *studio_draw(float interpolation, float x, float y, float z, bw_bool debug) {
    static instance bullets[MAX_BULLETS + MAX_FADING];
    static picture result;
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_3X4;
    view.stride = sizeof(instance);
    view.color_offset = offsetof(instance, color);
    view.interpolation = interpolation;
    view.camera = (bw_vec3){x, y, z};
    const player *scored = &playing.scored;
    const bw_filter in_play = bw_filter_default();
    result =
        (picture){.bullets = bullets,
                  .instance_count = (uint32_t)bw_world_write_instances(
                      playing.world, &view, bullets, MAX_BULLETS + MAX_FADING),
                  .bullet_count = (uint32_t)bw_bullets_find(playing.world, &in_play, NULL, NULL, 0),
                  .hits = scored->hits,
                  .grazes = scored->grazes,
                  .widening = player_way() ? playfield_widening(&field, &found.view)
                                           : framing_widening(&found.view, playing.world,
                                                              bw_scene_time(playing.scene)),
                  .player = scored->position};

    const double unplayed = (1.0 - interpolation) * STEP * bw_world_time_scale(playing.world);
    strokes_begin(playing.world, bw_world_time(playing.world) - unplayed, debug);
    draw_bounds();
    draw_ghost(playing.steps * STEP);
    if (driven_by == DRIVER_USER) {
        draw_marker(scored->position, scored->toucher_count > 0 ? HURT_COLOR : PLAYER_COLOR);
    }
    result.strokes = strokes_end(&result.stroke_count);
    return &result;
}

const verdict *studio_dodge(double speed, double seconds) {
    static verdict result;
    if (!search) {
        studio_set_driver(DRIVER_USER);
        search = dodge_create(&(dodge_def){.steered = &playing.scored,
                                           .field = field,
                                           .speed = speed,
                                           .hz = STEPS_A_SECOND,
                                           .steps = (uint32_t)ceil(seconds * STEPS_A_SECOND - 1e-6),
                                           .effort = 1.0});
    }
    result = (verdict){.is_over = true, .has_failed = true};
    if (search) {
        const bool is_over = !dodge_try(search);
        const dodge_report *report = dodge_get_report(search);
        result = (verdict){.lasted = report->lasted,
                           .progress = report->progress,
                           .narrowest = report->narrowest,
                           .narrowest_at = report->narrowest_at,
                           .is_over = is_over,
                           .is_found = report->is_found,
                           .has_failed = report->has_failed,
                           .waypoints = report->way.points,
                           .waypoint_bytes = (uint32_t)(report->way.count * sizeof(waypoint)),
                           .clearances = report->clearances,
                           .clearance_count = report->clearance_count};
    }
    return &result;
}

// The viewer: plays an attack file, and shows each change to it as soon as it is saved.
#include "bounds.h"
#include "hud.h"
#include "shell.h"

#include <stdio.h>

#define WATCH_INTERVAL 0.2f
#define PLAYER_COLOR 0x7CFFD4FF

/// Each press of M halves the speed of play, up to this many times.
enum { MOST_SLOWDOWN = 3 };

typedef struct viewer {
    show show;
    orbit orbit;
    bw_vec3 focus;
    bool camera_moved; ///< By the user, after which reloads leave it alone.
    bool was_pressed;  ///< The left button, in the last frame.
    int held;          ///< The control that the pointer has hold of.
    int slowdown;
    slider player_speed;
    float until_watch;
} viewer;

/// Turns a direction of the orbit, which has Z up, into the scene's axes.
static bw_vec3 in_scene_axes(const viewer *v, bw_vec3 direction) {
    const framing *view = &v->show.outline.view;
    const mat3s axes = {
        .col = {view->forward, glms_vec3_cross(view->pole, view->forward), view->pole}};
    return from_glm(glms_mat3_mulv(axes, to_glm(direction)));
}

static void reset_camera(viewer *v) {
    const framing *view = &v->show.outline.view;
    // An orbit's yaw of 0 looks against X, and a framing's has X to the right.
    v->orbit = (orbit){view->yaw - GLM_PI_2f, view->pitch, 2.3f * view->radius};
    orbit_move(&v->orbit, 0, 0, 0);
    v->focus = from_glm(view->center);
    v->camera_moved = false;
}

// A new version takes over at the same moment, so that a paused picture shows just the change.
static void watch(viewer *v) {
    const double time = v->show.time;
    if (show_refresh(&v->show)) {
        show_seek(&v->show, fmin(time, v->show.outline.length));
        if (!v->camera_moved) {
            reset_camera(v);
        }
        if (!v->player_speed.is_moved) {
            const double usual = (double)(USUAL_PLAYER_SPEED * v->show.outline.view.radius);
            v->player_speed = (slider){"player's speed", usual, {0, 4 * usual}, false};
        }
    }
    v->until_watch = WATCH_INTERVAL;
}

static void start(void *state, stage *s, const char *file) {
    viewer *v = state;
    v->show = (show){.path = file, .stage = s};
    v->held = NO_CONTROL;
    v->show.outline = (rehearsal){
        .view = {.forward = {{1, 0, 0}}, .pole = {{0, 0, 1}}, .pitch = 0.5f, .radius = 10},
        .length = 1};
    stage_need_world(s, bw_world_def_default());
    reset_camera(v);
    watch(v);
    stage_forget_counts(s); // The rehearsal's refusals.
}

static void stop(void *state) {
    viewer *v = state;
    const player *steered = &v->show.steered;
    if (show_is_steered(&v->show)) {
        printf("player: %.2f %.2f %.2f\ntimes hit: %u\ntimes grazed: %u\n",
               (double)steered->position.x, (double)steered->position.y,
               (double)steered->position.z, (unsigned)steered->hits, (unsigned)steered->grazes);
    }
    show_close(&v->show);
}

static int choose_frame(const void *state) {
    const viewer *v = state;
    return v->show.scene != NULL ? (int)fmax(round(v->show.outline.moment / SHELL_STEP), 1) : 0;
}

/// Until the user moves the camera, it backs away to keep the targets or the playfield in sight.
static float widening(const viewer *v) {
    const show *sh = &v->show;
    if (v->camera_moved || sh->scene == NULL) {
        return 1;
    }
    return show_is_steered(sh)
               ? playfield_widening(&sh->field, &sh->outline.view)
               : framing_widening(&sh->outline.view, sh->stage->world, bw_scene_time(sh->scene));
}

static camera look(const void *state, backdrop *behind) {
    const viewer *v = state;
    behind->zenith = 0x0A0C1AFF;
    behind->horizon = 0x12152CFF;
    behind->grid = 0x222848FF;
    behind->grid_spacing = powf(10, roundf(log10f(v->orbit.distance / 25)));
    behind->up = in_scene_axes(v, v3(0, 0, 1));
    behind->fog = 0.15f / fmaxf(v->orbit.distance, v->show.outline.view.radius);
    camera eye = camera_in_orbit(v->orbit, v3(0, 0, 0));
    eye.position = v3_along(v->focus, in_scene_axes(v, eye.position), widening(v));
    eye.focus = v->focus;
    eye.up = behind->up;
    return eye;
}

static void move_camera(viewer *v, const input *in) {
    // While the user steers, the keys and the left button belong to the player.
    const bool is_free = !show_is_steered(&v->show);
    const float drag = is_free && in->left_button && v->held == NO_CONTROL ? 2 : 0;
    const float pace = 1.5f * in->seconds;
    const float turn = is_free ? pace : 0;
    const float yaw = turn * input_axis(in, SDL_SCANCODE_A, SDL_SCANCODE_D) - drag * in->look_x;
    const float pitch = turn * input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W) - drag * in->look_y;
    const float zoom = 6 * pace * input_axis(in, SDL_SCANCODE_Q, SDL_SCANCODE_E) + in->wheel;
    if (yaw != 0 || pitch != 0 || zoom != 0 || in->right_button) {
        v->orbit.distance *= widening(v);
        v->camera_moved = true;
    }
    orbit_move(&v->orbit, yaw, pitch, zoom);
    if (in->right_button) {
        backdrop unused = {0};
        const camera eye = look(v, &unused);
        const bw_vec3 slide =
            v3_sub(camera_ray(&eye, 0, 0), camera_ray(&eye, in->look_x, in->look_y));
        v->focus = v3_along(v->focus, slide, v->orbit.distance);
    }
    if (in->pressed[SDL_SCANCODE_F]) {
        reset_camera(v);
    }
}

/// The sliders are the file's parameters, then the player's speed while the user steers.
static size_t slider_count(const viewer *v) {
    return v->show.parameter_count + show_is_steered(&v->show);
}

static slider *slider_at(viewer *v, size_t number) {
    return number < v->show.parameter_count ? &v->show.parameters[number] : &v->player_speed;
}

static void work_sliders(viewer *v, const input *in) {
    if (!in->left_button || !v->was_pressed) {
        v->held = in->left_button ? control_at(in, slider_count(v)) : NO_CONTROL;
    }
    v->was_pressed = in->left_button;
    if (v->held >= 0) {
        slider *held = slider_at(v, (size_t)v->held);
        const double share = round(100 * control_share(in, v->held)) / 100;
        const double value = held->range.low + share * (held->range.high - held->range.low);
        const bool changes_scene = value != held->value && held != &v->player_speed;
        held->value = value;
        held->is_moved = true;
        if (changes_scene) {
            show_replay(&v->show);
        }
    }
}

/// The moment that the user is asking for, which is the present if they ask for none.
static double asked_time(const viewer *v, const input *in) {
    if (v->held == TIMELINE) {
        return v->show.outline.length * control_share(in, TIMELINE);
    }
    const float arrows =
        show_is_steered(&v->show) ? 0 : input_axis(in, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
    const double back = in->pressed[SDL_SCANCODE_COMMA] ? SHELL_STEP : 0;
    return fmax(v->show.time + (double)(3 * in->seconds * arrows) - back, 0);
}

/// Where the pointer or the keys send the player. False if neither is in use.
static bool asked_goal(const viewer *v, const input *in, bw_vec3 *goal) {
    backdrop unused = {0};
    const camera eye = look(v, &unused);
    const bw_vec3 here = v->show.steered.position;
    const bw_vec3 ahead = camera_ray(&eye, 0, 0);
    const bw_vec3 right = v3_unit(v3_cross(ahead, eye.up));
    if (in->left_button && v->held == NO_CONTROL) {
        const bw_vec3 plane = v->show.field.normal;
        const vec3s normal = to_glm(v3_length(plane) > 0 ? plane : ahead);
        const bw_vec3 ray = camera_ray(&eye, in->pointer_x, in->pointer_y);
        const float distance = glms_vec3_dot(to_glm(v3_sub(here, eye.position)), normal) /
                               glms_vec3_dot(to_glm(ray), normal);
        *goal = v3_along(eye.position, ray, distance);
        return distance > 0 && isfinite(distance);
    }
    const float x = input_axis(in, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) +
                    input_axis(in, SDL_SCANCODE_A, SDL_SCANCODE_D);
    const float y = input_axis(in, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP) +
                    input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W);
    const bw_vec3 way = v3_along(v3_scale(right, x), v3_cross(right, ahead), y);
    *goal = v3_along(here, way, 100 * v->show.outline.view.radius);
    return x != 0 || y != 0;
}

static void play(viewer *v, const input *in, double dt) {
    show *sh = &v->show;
    bw_vec3 goal;
    if (show_is_steered(sh) && asked_goal(v, in, &goal)) {
        const bool is_careful = in->held[SDL_SCANCODE_LSHIFT] || in->held[SDL_SCANCODE_RSHIFT];
        const double speed = v->player_speed.value * (is_careful ? 0.4 : 1);
        player_steer(&sh->steered, &sh->field, goal, speed, sh->time, dt, &sh->way);
    }
    // A script, whose frames take no time, plays on past the end.
    const bool loops = !show_is_steered(sh) && !sh->outline.is_endless && in->seconds > 0;
    if (loops && sh->time >= sh->outline.length) {
        show_seek(sh, 0);
    } else {
        show_step(sh, dt);
    }
}

static void update(void *state, const input *in, double dt) {
    viewer *v = state;
    v->until_watch -= in->seconds;
    if (v->until_watch < 0) {
        watch(v);
    }
    if (in->pressed[SDL_SCANCODE_RETURN] || in->pressed[SDL_SCANCODE_HOME]) {
        show_set_steered(&v->show, show_is_steered(&v->show) != in->pressed[SDL_SCANCODE_RETURN]);
    }
    v->slowdown = (v->slowdown + in->pressed[SDL_SCANCODE_M]) % (MOST_SLOWDOWN + 1);
    work_sliders(v, in);
    move_camera(v, in);
    const double asked = asked_time(v, in);
    if (fabs(asked - v->show.time) > 1e-6) {
        show_seek(&v->show, asked);
    } else if (dt > 0 && v->held != TIMELINE) {
        play(v, in, in->pressed[SDL_SCANCODE_PERIOD] ? dt : ldexp(dt, -v->slowdown));
    }
}

static bool draw_parts(bw_world *world, canvas *c, bw_target_id target, bw_transform pose) {
    bw_part_id parts[256];
    const size_t count = bw_target_parts(world, target, parts, SDL_arraysize(parts));
    bool drawn = count <= SDL_arraysize(parts);
    for (size_t i = 0; i < SDL_min(count, SDL_arraysize(parts)); i++) {
        bw_part_state part;
        bw_part_get(world, parts[i], &part);
        if (part.health > 0) {
            drawn &= draw_shape(c, &part.shape, pose_compose(pose, part.transform),
                                (paint){0x4A587CFF, 0x78B4FF50});
        }
    }
    return drawn;
}

// Planes and meshes would hide the bullets, so they are drawn as lines.
static void draw_targets(stage *s, canvas *c) {
    static bw_target_id targets[4096];
    const size_t count = bw_targets_list(s->world, targets, SDL_arraysize(targets));
    bool drawn = count <= SDL_arraysize(targets);
    for (size_t i = 0; i < SDL_min(count, SDL_arraysize(targets)); i++) {
        bw_target_state target;
        bw_target_get(s->world, targets[i], &target);
        const paint colors = {0x3A4664FF, target.health > 0 ? 0x78B4FF70 : 0};
        drawn &= target.shape.kind == BW_SHAPE_NONE ||
                 draw_shape(c, &target.shape, target.transform, colors);
        drawn &= draw_parts(s->world, c, targets[i], target.transform);
    }
    if (!drawn) {
        stage_draw_lines(s, c, BW_DEBUG_SHAPES | BW_DEBUG_FIELDS);
    }
}

static void draw_bounds(const show *sh, canvas *c) {
    const bw_world_def def = bw_world_get_def(sh->stage->world);
    bw_debug_line edges[BOUNDS_EDGES];
    const size_t count = bounds_edges(&def, sh->outline.view.center.raw[2], edges);
    for (size_t i = 0; i < count; i++) {
        draw_line(c, edges[i].from, edges[i].to, edges[i].color);
    }
}

static void draw_player(const show *sh, canvas *c) {
    const player *steered = &sh->steered;
    const uint32_t color = steered->toucher_count > 0 ? 0xFF5060FF : PLAYER_COLOR;
    char text[64];
    snprintf(text, sizeof text, "HIT %u   GRAZED %u", (unsigned)steered->hits,
             (unsigned)steered->grazes);
    hud_text(c, hud_width(c) / 2, 20, 2, 0.5f, color, text);
    draw_glow(c, steered->position, 0.03f * sh->outline.view.radius, v3(0, 0, 0), color);
}

static void draw(void *state, canvas *c) {
    viewer *v = state;
    const show *sh = &v->show;
    draw_targets(sh->stage, c);
    draw_bounds(sh, c);
    stage_draw(sh->stage, c, v3(0, 0, 0));
    if (show_is_steered(sh)) {
        draw_player(sh, c);
    }

    // A scene that plays on past its length stretches the timeline.
    v->show.outline.length = fmax(sh->outline.length, sh->time);
    draw_timeline(c, sh->time, sh->outline.length);
    for (size_t i = 0; i < slider_count(v); i++) {
        draw_slider(c, i, slider_at(v, i));
    }
    if (v->slowdown > 0) {
        char text[32];
        snprintf(text, sizeof text, "1/%d SPEED", 1 << v->slowdown);
        hud_text(c, hud_width(c) / 2, 50, 1, 0.5f, 0xFFD36EFF, text);
    }
    hud_text(c, hud_width(c) / 2, HUD_HEIGHT - 46, 1, 0.5f, 0xDCE4F8FF,
             show_is_steered(sh)
                 ? "ARROWS, W A S D or DRAG steer     SHIFT slowly     HOME try again     ENTER "
                   "stop steering"
                 : "ENTER steer the player     LEFT RIGHT scrub     DRAG or W A S D orbit");
    hud_text(c, hud_width(c) - 22, 24, 1, 1, 0xDCE4F8FF, sh->path);
    if (sh->error.code != BW_OK) {
        draw_message(c, sh->error.text, 0xFF7A8CFF);
    } else if (sh->warning.code != BW_OK) {
        draw_message(c, sh->warning.text, 0xFFC860FF);
    }
}

int main(int argc, char **argv) {
    const example app = {
        .name = "viewer",
        .help =
            "M slow motion     , step back     RIGHT DRAG pan     WHEEL or Q E zoom     F frame",
        .state_size = sizeof(viewer),
        .takes_file = true,
        .updates_when_paused = true,
        .start = start,
        .stop = stop,
        .update = update,
        .look = look,
        .draw = draw,
        .choose_frame = choose_frame,
    };
    return shell_run(&app, argc, argv);
}

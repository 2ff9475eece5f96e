// The viewer: plays an attack file, and shows each change to it as soon as it is saved.
#include "shell.h"
#include "show.h"

#include <stdio.h>
#include <string.h>

#define WATCH_INTERVAL 0.2f
#define TIMELINE_Y 664.0f
#define TIMELINE_WIDTH 600.0f

typedef struct viewer {
    show show;
    orbit orbit;
    bw_vec3 focus;
    bool camera_moved; ///< By the user, after which reloads leave it alone.
    bool dragging, scrubbing;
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
    const double time = show_time(&v->show);
    if (show_refresh(&v->show)) {
        show_seek(&v->show, fmin(time, v->show.outline.length));
        if (!v->camera_moved) {
            reset_camera(v);
        }
    }
    v->until_watch = WATCH_INTERVAL;
}

static void start(void *state, stage *s, const char *file) {
    viewer *v = state;
    v->show = (show){.path = file, .stage = s, .def = bw_world_def_default()};
    v->show.outline = (rehearsal){
        .view = {.forward = {{1, 0, 0}}, .pole = {{0, 0, 1}}, .pitch = 0.5f, .radius = 10},
        .length = 1};
    stage_need_world(s, v->show.def);
    reset_camera(v);
    watch(v);
    stage_forget_counts(s); // The rehearsal's refusals.
}

static void stop(void *state) {
    viewer *v = state;
    show_close(&v->show);
}

static int choose_frame(const void *state) {
    const viewer *v = state;
    return v->show.scene != NULL ? (int)fmax(round(v->show.outline.moment / SHELL_STEP), 1) : 0;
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
    eye.position = v3_add(v->focus, in_scene_axes(v, eye.position));
    eye.focus = v->focus;
    eye.up = behind->up;
    return eye;
}

static void move_camera(viewer *v, const input *in) {
    const float drag = in->left_button && !v->scrubbing ? 2 : 0;
    const float pace = 1.5f * in->seconds;
    const float yaw = pace * input_axis(in, SDL_SCANCODE_A, SDL_SCANCODE_D) - drag * in->look_x;
    const float pitch = pace * input_axis(in, SDL_SCANCODE_S, SDL_SCANCODE_W) - drag * in->look_y;
    const float zoom = 6 * pace * input_axis(in, SDL_SCANCODE_Q, SDL_SCANCODE_E) + in->wheel;
    orbit_move(&v->orbit, yaw, pitch, zoom);
    if (in->right_button) {
        backdrop unused = {0};
        const camera eye = look(v, &unused);
        const bw_vec3 slide =
            v3_sub(camera_ray(&eye, 0, 0), camera_ray(&eye, in->look_x, in->look_y));
        v->focus = v3_along(v->focus, slide, v->orbit.distance);
    }
    v->camera_moved |= yaw != 0 || pitch != 0 || zoom != 0 || in->right_button;
    if (in->pressed[SDL_SCANCODE_F]) {
        reset_camera(v);
    }
}

/// The moment that the user is asking for, which is `now` if they ask for none.
static double asked_time(viewer *v, const input *in, double now) {
    const float x = in->pointer_x * HUD_HEIGHT / 2;
    const float y = (1 - in->pointer_y) * HUD_HEIGHT / 2;
    const bool on_timeline = fabsf(y - TIMELINE_Y) < 16 && fabsf(x) < TIMELINE_WIDTH / 2 + 16;
    v->scrubbing = in->left_button && (v->dragging ? v->scrubbing : on_timeline);
    v->dragging = in->left_button;
    if (v->scrubbing) {
        return v->show.outline.length * (double)glm_clamp_zo(x / TIMELINE_WIDTH + 0.5f);
    }
    if (in->pressed[SDL_SCANCODE_HOME]) {
        return 0;
    }
    const float wind = 3 * in->seconds * input_axis(in, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
    return fmax(now + (double)wind - (in->pressed[SDL_SCANCODE_COMMA] ? SHELL_STEP : 0), 0);
}

static void update(void *state, const input *in, double dt) {
    viewer *v = state;
    v->until_watch -= in->seconds;
    if (v->until_watch < 0) {
        watch(v);
    }
    const double now = show_time(&v->show);
    const double asked = asked_time(v, in, now);
    move_camera(v, in);
    if (fabs(asked - now) > 1e-6) {
        show_seek(&v->show, asked);
    } else if (dt > 0 && now >= v->show.outline.length && in->seconds > 0 && !v->scrubbing &&
               !v->show.outline.is_endless) {
        show_seek(&v->show, 0);
    } else if (!v->scrubbing) {
        show_step(&v->show, dt);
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
        stage_draw_lines(s, c, BW_DEBUG_SHAPES);
    }
}

/// Shows a message in a panel, broken into lines at spaces where it can be.
static void draw_message(canvas *c, const char *text, uint32_t color) {
    const size_t columns = (size_t)glm_clamp((hud_width(c) - 80) / 12, 10, 150);
    float y = 150;
    while (*text != '\0') {
        size_t length = SDL_min(strlen(text), columns);
        while (length > 1 && (text[length] & 0xC0) == 0x80) { // Inside a character.
            length--;
        }
        for (size_t end = length; text[length] != '\0' && end > columns / 2; end--) {
            if (text[end - 1] == ' ') {
                length = end;
                break;
            }
        }
        char line[160];
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        hud_rect(c, 22, y, hud_width(c) - 44, 32, 0x140810E8);
        hud_rect(c, 22, y, 4, 32, color);
        hud_text(c, 40, y + 8, 2, 0, color, line);
        text += length;
        y += 32;
    }
}

static void draw(void *state, canvas *c) {
    viewer *v = state;
    const show *sh = &v->show;
    draw_targets(sh->stage, c);
    stage_draw(sh->stage, c, v3(0, 0, 0));

    // A scene that never ends stretches the timeline as it plays.
    const double now = show_time(sh);
    v->show.outline.length = fmax(v->show.outline.length, now);
    const float left = (hud_width(c) - TIMELINE_WIDTH) / 2;
    char text[32];
    snprintf(text, sizeof text, "%.2f s", now);
    hud_bar(c, left, TIMELINE_Y - 3, TIMELINE_WIDTH, (float)(now / v->show.outline.length),
            0x78B4FFFF);
    hud_text(c, left + TIMELINE_WIDTH + 12, TIMELINE_Y - 4, 1, 0, 0xDCE4F8FF, text);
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
        .help = "LEFT RIGHT or the bar scrub     , step back     DRAG or W A S D orbit     "
                "RIGHT DRAG pan     WHEEL or Q E zoom     F frame",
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

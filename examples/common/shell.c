// The loop that runs an example.
#include "shell.h"

#include "options.h"
#include "window.h"

#include <bulletweave/threads.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A slower frame than this slows the game down, so that it stays in the player's hands.
#define LONGEST_STEP 0.1

typedef struct shell {
    const example *app;
    options options;
    window window;
    canvas *canvas;
    stage *stage;
    void *state;
    bool paused;
    double frame_ms;
} shell;

static void start(shell *sh) {
    memset(sh->state, 0, sh->app->state_size);
    sh->app->start(sh->state, sh->stage, sh->options.file);
}

static void stop(const shell *sh) {
    if (sh->app->stop != NULL) {
        sh->app->stop(sh->state);
    }
}

/// Eases a figure toward its latest value, so that it can be read.
static double smoothed(double shown, double latest) {
    return shown > 0 ? shown + 0.15 * (latest - shown) : latest;
}

/// Moves the times of the passes that have run into the figures that are shown.
static void settle_times(stage *s) {
    for (int which = 0; which < PASS_COUNT; which++) {
        if (s->spent_ms[which] > 0) {
            s->shown_ms[which] = smoothed(s->shown_ms[which], s->spent_ms[which]);
        }
        s->spent_ms[which] = 0;
    }
}

static void draw(const shell *sh, bool with_help) {
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(sh->window.handle, &width, &height);
    backdrop behind = {.up = v3(0, 0, 1)};
    const camera eye = sh->app->look(sh->state, &behind);
    canvas *c = sh->canvas;
    canvas_begin(c, width, height, &eye, &behind);
    sh->app->draw(sh->state, c);

    settle_times(sh->stage);
    stage_draw_stats(sh->stage, c, sh->frame_ms);
    if (with_help) {
        hud_text(c, hud_width(c) / 2, HUD_HEIGHT - 32, 1, 0.5f, 0xDCE4F8FF, sh->app->help);
        hud_text(
            c, hud_width(c) / 2, HUD_HEIGHT - 18, 1, 0.5f, 0x93A3C8FF,
            "P pause     . step     R restart     TAB debug lines     F12 picture     ESC quit");
    }
    if (sh->paused) {
        hud_text(c, hud_width(c) / 2, 80, 2, 0.5f, 0xFFFFFFFF, "PAUSED");
    }
    canvas_end(c);
}

static void update(shell *sh, const input *in) {
    settle_times(sh->stage);
    sh->paused = (sh->paused != in->pressed[SDL_SCANCODE_P]) || in->pressed[SDL_SCANCODE_PERIOD];
    sh->stage->show_debug ^= in->pressed[SDL_SCANCODE_TAB];
    if (in->pressed[SDL_SCANCODE_R]) {
        stop(sh);
        start(sh);
    }
    if (in->pressed[SDL_SCANCODE_PERIOD]) {
        sh->app->update(sh->state, in, SHELL_STEP);
    } else if (!sh->paused) {
        sh->app->update(sh->state, in, in->seconds > 0 ? (double)in->seconds : SHELL_STEP);
    } else if (sh->app->updates_when_paused) {
        sh->app->update(sh->state, in, 0);
    }
}

static void press_first_keys(const shell *sh, input *in) {
    for (int key = 0; key < SDL_NUM_SCANCODES; key++) {
        in->pressed[key] |= sh->options.pressed[key];
        in->held[key] |= sh->options.pressed[key];
    }
}

/// Saves a picture under the first of NAME-1.png, NAME-2.png and so on that is not taken.
static void save_new_picture(const shell *sh) {
    char path[64];
    for (int number = 1;; number++) {
        snprintf(path, sizeof path, "%s-%d.png", sh->app->name, number);
        SDL_RWops *taken = SDL_RWFromFile(path, "rb");
        if (taken == NULL) {
            break;
        }
        SDL_RWclose(taken);
    }
    window_save(&sh->window, path);
}

static void manage_window(const shell *sh, const input *in) {
    SDL_Window *handle = sh->window.handle;
    if (in->pressed[SDL_SCANCODE_F11]) {
        const bool is_full = (SDL_GetWindowFlags(handle) & SDL_WINDOW_FULLSCREEN) != 0;
        SDL_SetWindowFullscreen(handle, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    }
    if (in->pressed[SDL_SCANCODE_F12]) {
        save_new_picture(sh);
    }
    SDL_SetRelativeMouseMode(sh->app->captures_mouse && !sh->paused ? SDL_TRUE : SDL_FALSE);
    SDL_GL_SwapWindow(handle);
}

static void run_for_player(shell *sh) {
    input in;
    input_poll(&in, sh->window.handle);
    press_first_keys(sh, &in);
    uint64_t last = stage_clock();
    while (!in.quit && !in.pressed[SDL_SCANCODE_ESCAPE]) {
        update(sh, &in);
        draw(sh, true);
        manage_window(sh, &in);

        input_poll(&in, sh->window.handle);
        const uint64_t now = stage_clock();
        sh->frame_ms = smoothed(sh->frame_ms, (double)(now - last) / 1e6);
        in.seconds = (float)fmin((double)(now - last) / 1e9, LONGEST_STEP);
        last = now;
    }
    stage_report(sh->stage);
}

// Only the last frame is drawn, so a script is quick even without a GPU.
static bool run_by_script(shell *sh) {
    const example *app = sh->app;
    const int good_frame =
        app->choose_frame != NULL ? app->choose_frame(sh->state) : app->good_frame;
    if (good_frame == 0) {
        return false;
    }
    const int frames = sh->options.frames > 0 ? sh->options.frames : good_frame;
    for (int frame = 0; frame < frames; frame++) {
        input in = {0};
        if (app->play != NULL) {
            app->play(sh->state, &in);
        }
        if (frame == 0) {
            press_first_keys(sh, &in);
        }
        update(sh, &in);
    }
    draw(sh, false);
    printf("frames: %d\n", frames);
    stage_report(sh->stage);
    if (glGetError() != GL_NO_ERROR) {
        fail("OpenGL", "a call failed");
    }
    return sh->options.screenshot == NULL || window_save(&sh->window, sh->options.screenshot);
}

int shell_run(const example *app, int argc, char **argv) {
    shell sh = {.app = app, .options = options_parse(argc, argv, app->name, app->takes_file)};
    char name[64];
    snprintf(name, sizeof name, "bulletweave: %s", app->name);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    sh.window = window_open(name, sh.options.width, sh.options.height);
    bool scripted = sh.options.frames > 0 || sh.options.screenshot != NULL;
    if (!sh.window.has_display && !scripted) {
        printf("There is no display, so this plays by script and saves a picture.\n");
        snprintf(name, sizeof name, "%s.png", app->name);
        sh.options.screenshot = name;
        scripted = true;
    }

    const bw_threads_def threads_def = bw_threads_def_default();
    bw_threads *threads = bw_threads_create(&threads_def, NULL);
    sh.canvas = canvas_create(sh.window.is_software && !scripted);
    sh.stage = stage_create(bw_threads_workers(threads));
    sh.state = allocate(app->state_size);
    start(&sh);
    bool succeeded = true;
    if (scripted) {
        succeeded = run_by_script(&sh);
    } else {
        run_for_player(&sh);
    }
    stop(&sh);
    free(sh.state);
    stage_destroy(sh.stage);
    canvas_destroy(sh.canvas);
    bw_threads_destroy(threads);
    window_close(&sh.window);
    return succeeded ? 0 : 1;
}

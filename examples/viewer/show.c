// Loads an attack file, watches it, and plays its scene to any moment.
#include "show.h"

#include "shell.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/// The timeline starts out at most this many seconds long.
#define LONGEST_SCENE 60.0
/// Until the last second of a seek, steps are this long. Results barely depend on the step.
#define SEEK_STEP (4 * SHELL_STEP)

// The file itself is read, since two saves within a second can share their time and size.
static uint32_t fingerprint_text(const show *sh) {
    size_t size = 0;
    struct stat status;
    const bool fits = stat(sh->path, &status) == 0 && status.st_size <= (long)BW_FILE_MAX_BYTES;
    void *text = fits ? SDL_LoadFile(sh->path, &size) : NULL;
    const uint32_t sum = SDL_crc32(1, text, size);
    SDL_free(text);
    return sum;
}

static uint32_t with_assets(const show *sh, uint32_t sum) {
    struct stat status;
    for (size_t i = 0; i < bw_file_count(sh->file, BW_FILE_ASSETS); i++) {
        if (stat(bw_file_name(sh->file, BW_FILE_ASSETS, i), &status) == 0) {
            sum = SDL_crc32(sum, &status.st_mtime, sizeof status.st_mtime);
            sum = SDL_crc32(sum, &status.st_size, sizeof status.st_size);
        }
    }
    return sum;
}

static void note_warning(void *context, const bw_file_error *warning) {
    show *sh = context;
    sh->warning = *warning;
}

/// A file numbers its trail styles and leaves their looks to the host: these suit their bullets.
static void style_trails(const show *sh) {
    bw_world *world = sh->stage->world;
    for (size_t i = 0; i < bw_file_count(sh->file, BW_FILE_BULLETS); i++) {
        const char *name = bw_file_name(sh->file, BW_FILE_BULLETS, i);
        bw_bullet_def def;
        if (bw_bullet_type_get(world, bw_bullet_type_find(world, name), &def) == BW_OK &&
            def.trail != 0) {
            const float width = 2 * def.size.y;
            stage_trail_style(sh->stage, def.trail, width, 0.6f, width, def.color);
        }
    }
}

/// Starts the scene in a fresh world. If it cannot, it says why and leaves no scene.
static bool restart(show *sh, bw_file_error *error) {
    bw_scene_stop(sh->scene);
    sh->scene = NULL;
    if (!stage_make_world(sh->stage, sh->def)) {
        *error = (bw_file_error){.code = BW_ERROR_CAPACITY};
        snprintf(error->text, sizeof error->text, "error: no memory for the scene's world");
        return false;
    }
    if (bw_file_install(sh->file, sh->stage->world, error) == BW_OK) {
        bw_scene_def def = bw_scene_def_default();
        def.on_refusal = note_warning;
        def.context = sh;
        style_trails(sh);
        sh->scene = bw_scene_start(sh->file, sh->stage->world, &def, error);
    }
    return sh->scene != NULL;
}

bool show_refresh(show *sh) {
    // A broken version is tried again and again, since it may name an asset that is yet to come.
    const uint32_t text = fingerprint_text(sh);
    if (sh->file != NULL && sh->error.code == BW_OK && with_assets(sh, text) == sh->fingerprint) {
        return false;
    }
    bw_file_error error = {0};
    bw_file *file = bw_file_read(sh->path, &error);
    if (file != NULL) {
        show_close(sh);
        sh->file = file;
        sh->def = bw_file_world_def(file, BW_FOREVER);
        sh->warning = (bw_file_error){0};
        sh->fingerprint = with_assets(sh, text);
        if (restart(sh, &error) &&
            rehearse(file, sh->stage->world, sh->scene, LONGEST_SCENE, &sh->outline) &&
            restart(sh, &error)) {
            printf("loaded: %s\n", sh->path);
            sh->error = (bw_file_error){0};
            return true;
        }
    }
    if (strcmp(error.text, sh->error.text) != 0) {
        fprintf(stderr, "%s\n", error.text);
    }
    sh->error = error;
    return false;
}

void show_close(show *sh) {
    bw_scene_stop(sh->scene);
    bw_file_free(sh->file);
    sh->scene = NULL;
    sh->file = NULL;
}

double show_time(const show *sh) {
    return bw_scene_time(sh->scene);
}

void show_step(show *sh, double dt) {
    if (sh->scene == NULL || dt <= 0) {
        return;
    }
    stage *s = sh->stage;
    bw_scene_step(sh->scene, dt);
    stage_after_step(s, dt);
    const bw_events events = bw_world_events(s->world);
    for (uint32_t i = 0; i < SDL_min(events.hit_count, 64); i++) {
        const bw_hit_event *hit = &events.hits[i];
        bw_bullet_def def;
        if (hit->type.generation != 0 && bw_bullet_type_get(s->world, hit->type, &def) == BW_OK) {
            sparks_flash(&s->sparks, hit->point, 3 * def.size.y, def.color);
        }
    }
    stage_show_explosions(s);
}

void show_seek(show *sh, double time) {
    if (sh->scene == NULL || (time < show_time(sh) && !restart(sh, &sh->error))) {
        return;
    }
    double left = time - show_time(sh);
    while (left > 1e-6) {
        const double dt = fmin(left, left > 1 ? SEEK_STEP : SHELL_STEP);
        show_step(sh, dt);
        left -= dt;
    }
    memset(sh->stage->spent_ms, 0, sizeof sh->stage->spent_ms); // It is not what a frame costs.
}

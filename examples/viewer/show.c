// Loads an attack file, watches it, and plays its scene to any moment.
#include "show.h"

#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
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
    sh->time = 0;
    double values[BW_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < sh->parameter_count; i++) {
        values[i] = sh->parameters[i].value;
    }
    bw_world_def world = bw_file_world_def_for(sh->file, BW_FOREVER, 0.25, values);
    world.max_targets++; // For a stand-in player.
    if (!stage_make_world(sh->stage, world)) {
        *error = (bw_file_error){.code = BW_ERROR_CAPACITY};
        snprintf(error->text, sizeof error->text, "error: no memory for the scene's world");
        return false;
    }
    if (install_with_parameters(sh->file, sh->stage->world, values, error) == BW_OK) {
        bw_scene_def def = bw_scene_def_default();
        def.on_refusal = note_warning;
        def.context = sh;
        style_trails(sh);
        sh->scene = show_is_steered(sh) ? player_start(&sh->steered, &sh->who, sh->file,
                                                       sh->stage->world, &def, error)
                                        : bw_scene_start(sh->file, sh->stage->world, &def, error);
    }
    return sh->scene != NULL;
}

/// Lists the file's parameters, with the values that the user has given any of them.
static void take_parameters(show *sh) {
    slider old[BW_MAX_PARAMETERS];
    const size_t old_count = sh->parameter_count;
    memcpy(old, sh->parameters, sizeof old);
    sh->parameter_count = bw_file_count(sh->file, BW_FILE_PARAMETERS);
    for (size_t i = 0; i < sh->parameter_count; i++) {
        const char *name = bw_file_name(sh->file, BW_FILE_PARAMETERS, i);
        const double value = bw_file_parameter(sh->file, name);
        slider *parameter = &sh->parameters[i];
        *parameter = (slider){.value = value, .range = parameter_range(value)};
        snprintf(parameter->name, sizeof parameter->name, "%s", name);
        for (size_t k = 0; k < old_count; k++) {
            *parameter = old[k].is_moved && strcmp(old[k].name, name) == 0 ? old[k] : *parameter;
        }
    }
}

/// Plays the file through as it stands, to frame it and to find its player.
static bool study(show *sh, bw_file_error *error) {
    const size_t steered_count = sh->way.count;
    sh->way.count = 0;
    const bool is_studied =
        restart(sh, error) &&
        rehearse(sh->file, sh->stage->world, sh->scene, LONGEST_SCENE, &sh->outline) &&
        restart(sh, error);
    sh->way.count = steered_count;
    if (is_studied) {
        const bw_world_def def = bw_world_get_def(sh->stage->world);
        sh->who = player_choose(sh->stage->world, sh->scene, &sh->outline.view);
        sh->field = playfield_in_view(&def, &sh->outline.view);
    }
    return is_studied;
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
        bw_scene_stop(sh->scene);
        bw_file_free(sh->file);
        sh->scene = NULL;
        sh->file = file;
        sh->warning = (bw_file_error){0};
        sh->fingerprint = with_assets(sh, text);
        take_parameters(sh);
        if (study(sh, &error) && restart(sh, &error)) {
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
    free(sh->way.points);
}

void show_step(show *sh, double dt) {
    if (sh->scene == NULL || dt <= 0) {
        return;
    }
    stage *s = sh->stage;
    sh->time += dt;
    if (show_is_steered(sh)) {
        player_move(&sh->steered, route_at(&sh->way, sh->time));
    }
    bw_scene_step(sh->scene, dt);
    if (show_is_steered(sh)) {
        player_keep_score(&sh->steered);
    }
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
    if (sh->scene == NULL || (time < sh->time && !restart(sh, &sh->error))) {
        return;
    }
    double left = time - sh->time;
    while (left > 1e-6) {
        const double dt = fmin(left, left > 1 && !show_is_steered(sh) ? SEEK_STEP : SHELL_STEP);
        show_step(sh, dt);
        left -= dt;
    }
    memset(sh->stage->spent_ms, 0, sizeof sh->stage->spent_ms); // Keep it out of the HUD's times.
}

void show_replay(show *sh) {
    const double time = sh->time;
    if (sh->file != NULL && restart(sh, &sh->error)) {
        show_seek(sh, time);
    }
}

bool show_is_steered(const show *sh) {
    return sh->way.count > 0;
}

void show_set_steered(show *sh, bool is_steered) {
    sh->way.count = 0;
    sh->time = 0;
    if (is_steered && sh->scene != NULL) {
        route_add(&sh->way, 0, sh->who.start);
    }
    show_replay(sh);
}

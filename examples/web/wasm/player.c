// What the page calls: one attack file, played in steps of 1/60 s.
#include "player.h"

#include "rehearsal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_SCENE 30.0

enum { MAX_ASSETS = 64, MAX_BULLETS = 1 << 18 };

typedef struct asset {
    const char *path;
    const void *bytes;
    size_t size;
} asset;

/// A file, and the world that it plays in.
typedef struct show {
    bw_file *file;
    void *memory;
    bw_world *world;
    bw_scene *scene;
    uint32_t hits, refused;
} show;

static asset assets[MAX_ASSETS];
static size_t asset_count;
static show playing;
static bw_file_error mistake;

void player_add_asset(const char *path, const void *bytes, size_t size) {
    if (asset_count < MAX_ASSETS) {
        assets[asset_count++] = (asset){path, bytes, size};
    }
}

static const void *open_asset(void *context, const char *path, size_t *size) {
    (void)context;
    for (size_t i = 0; i < asset_count; i++) {
        if (strcmp(assets[i].path, path) == 0) {
            *size = assets[i].size;
            return assets[i].bytes;
        }
    }
    return NULL;
}

static uint32_t at_most(uint32_t capacity, uint32_t limit) {
    return capacity == BW_AUTO || capacity < limit ? capacity : limit;
}

/// What the file needs, as far as a page can bear it.
static bw_world_def def_for(const bw_file *file) {
    bw_world_def def = bw_file_world_def(file, LONGEST_SCENE);
    def.max_bullets = at_most(def.max_bullets, MAX_BULLETS);
    def.max_nodes = at_most(def.max_nodes, 4 * MAX_BULLETS);
    def.max_attacks = at_most(def.max_attacks, MAX_BULLETS / 4);
    return def;
}

static void count_refusal(void *context, const bw_file_error *warning) {
    (void)warning;
    ((show *)context)->refused++;
}

static float trail_of(const bw_file *file) {
    const float trail = bw_file_preview(file).trail;
    return trail > 0.0F ? trail : 0.25F;
}

/// Makes a fresh world in the show's memory. Leaves the scene null, and says why, if it fails.
static void start(show *run) {
    const bw_world_def def = def_for(run->file);
    bw_scene_stop(run->scene);
    *run = (show){.file = run->file, .memory = run->memory};
    run->world = bw_world_init(&def, run->memory, bw_world_memory_size(&def));
    if (!run->world) {
        mistake = (bw_file_error){.code = BW_ERROR_CAPACITY, .line = 1, .column = 1};
        (void)snprintf(mistake.message, sizeof mistake.message,
                       "this scene needs more memory than the page has");
    } else if (bw_file_install(run->file, run->world, &mistake) == BW_OK) {
        bw_scene_def hooks = bw_scene_def_default();
        hooks.on_refusal = count_refusal;
        hooks.context = run;
        run->scene = bw_scene_start(run->file, run->world, &hooks, &mistake);
    }
}

static void end(const show *run) {
    bw_scene_stop(run->scene);
    free(run->memory);
    bw_file_free(run->file);
}

const bw_file_error *player_open(const char *text, size_t size) {
    const bw_assets source = {.open = open_asset};
    bw_file *file = bw_file_parse("attack.yaml", text, size, &source, &mistake);
    if (!file) {
        return &mistake;
    }
    const bw_world_def def = def_for(file);
    const show previous = playing;
    playing = (show){.file = file, .memory = malloc(bw_world_memory_size(&def))};
    start(&playing);
    if (!playing.scene) {
        end(&playing);
        playing = previous;
        return &mistake;
    }
    end(&previous);
    strokes_reset(trail_of(file));
    return NULL;
}

void player_restart(void) {
    start(&playing);
    strokes_reset(trail_of(playing.file));
}

const outline *player_rehearse(void) {
    static outline result;
    rehearsal found;
    (void)rehearse(playing.file, playing.world, playing.scene, LONGEST_SCENE, &found);
    player_restart();
    const framing *view = &found.view;
    result = (outline){(float)found.length,
                       (float)found.moment,
                       trail_of(playing.file),
                       as_bw_vec3(view->forward),
                       as_bw_vec3(view->pole),
                       as_bw_vec3(view->center),
                       view->radius,
                       view->yaw,
                       view->pitch};
    return &result;
}

void player_step(bw_bool watched) {
    bw_scene_step(playing.scene, 1.0 / STEPS_A_SECOND);
    playing.hits += bw_world_events(playing.world).hit_count;
    playing.refused += bw_world_stats(playing.world).refused;
    if (watched) {
        strokes_watch(playing.world);
    }
}

const picture *player_draw(float interpolation, float x, float y, float z, bw_bool debug) {
    static instance bullets[MAX_BULLETS];
    static picture result;
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_3X4;
    view.stride = sizeof(instance);
    view.color_offset = offsetof(instance, color);
    view.interpolation = interpolation;
    view.camera = (bw_vec3){x, y, z};
    const size_t count = bw_world_write_instances(playing.world, &view, bullets, MAX_BULLETS);

    const double now = bw_world_time(playing.world) - (1.0 - interpolation) / STEPS_A_SECOND;
    result = (picture){bullets, NULL, (uint32_t)count, 0, playing.hits, playing.refused};
    result.strokes = strokes_draw(playing.world, now, debug, &result.stroke_count);
    return &result;
}

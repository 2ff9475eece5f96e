// A file that is being played: its world, its scene, and the operations that suit the CPU.
#include "playback.h"

#include "bulletml.h"
#include "gpu.h"
#include "warnings.h"

#ifdef BW_HAS_THREADS
#include <bulletweave/threads.h>
#endif

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_WORLD = 131072 };

/// Warns of a limit that the step ran into. Refused shots and missed events have their own
/// warnings.
static void warn_of_limit(playback *playing, const bw_error *before) {
    const bw_error *after = bw_world_last_error(playing->world);
    if (strcmp(before->message, after->message) != 0 &&
        bw_world_stats(playing->world).refused == 0 &&
        bw_world_events(playing->world).missed == 0) {
        playback_warn(playing, after->message);
    }
}

static bool step_world(playback *playing, double dt) {
    const bw_error before = *bw_world_last_error(playing->world);
    if (bw_world_step(playing->world, dt) != BW_OK) {
        return complain("%s", bw_world_last_error(playing->world)->message);
    }
    warn_of_limit(playing, &before);
    return true;
}

static playback_bullet *list_world_bullets(playback *playing, size_t *count) {
    const bw_filter active = bw_filter_default();
    const size_t capacity = (size_t)bw_world_stats(playing->world).bullets + 1;
    bw_bullet_id *ids = calloc(capacity, sizeof *ids);
    playback_bullet *bullets = ids ? calloc(capacity, sizeof *bullets) : NULL;
    *count = bullets ? bw_bullets_find(playing->world, &active, ids, NULL, capacity) : 0;
    for (size_t i = 0; i < *count; i++) {
        bw_bullet_state state = {0};
        (void)bw_bullet_get(playing->world, ids[i], &state);
        bullets[i] = (playback_bullet){ids[i], state.type, state.position, state.radius};
    }
    free(ids);
    if (!bullets) {
        complain("out of memory");
    }
    return bullets;
}

static bw_events world_events(playback *playing) {
    return bw_world_events(playing->world);
}

static bw_stats world_stats(playback *playing) {
    return bw_world_stats(playing->world);
}

static uint64_t world_hash(playback *playing) {
    return bw_world_hash(playing->world);
}

bool playback_instances(playback *playing, const bw_view *view, size_t floats, size_t *count) {
    const bw_stats stats = bw_world_stats(playing->world);
    const size_t bullets = (size_t)stats.bullets + stats.fading;
    if (!playing->instances || bullets * floats > playing->instance_capacity) {
        free(playing->instances);
        playing->instance_capacity = (bullets + bullets / 2 + 1) * floats;
        playing->instances = malloc(playing->instance_capacity * sizeof(float));
    }
    if (!playing->instances) {
        return complain("out of memory");
    }
    *count = bw_world_write_instances(playing->world, view, playing->instances, bullets);
    return true;
}

static bool write_world_instances(playback *playing) {
    size_t count = 0;
    return playback_instances(playing, NULL, 16, &count);
}

static void warn_of_refusals(playback *playing) {
    const uint32_t refused = playing->operations.stats(playing).refused;
    if (refused > 0) {
        char warning[640];
        (void)snprintf(warning, sizeof warning, "%u %s refused: %s", (unsigned)refused,
                       refused == 1 ? "shot was" : "shots were",
                       bw_world_last_error(playing->world)->message);
        playback_warn(playing, warning);
    }
}

static void hear_refusal(void *context, const bw_file_error *refusal) {
    char warning[1200];
    (void)snprintf(warning, sizeof warning, "%s:%u:%u: %s", refusal->file, (unsigned)refusal->line,
                   (unsigned)refusal->column, refusal->message);
    playback_hear_refusal(context, warning);
}

static bw_bool offer_cue(void *context, const bw_cue *cue) {
    playback *playing = context;
    if (cue->bulletml) {
        apply_bulletml_options(playing->chosen, cue->bulletml);
    }
    return playing->operations.take_cue && playing->operations.take_cue(playing, cue);
}

static bool lend_workers(playback *playing, bw_workers *workers) {
    if (playing->chosen->threads.value <= 1.0) {
        return true;
    }
#ifdef BW_HAS_THREADS
    bw_threads_def def = bw_threads_def_default();
    bw_error error;
    def.count = (uint32_t)playing->chosen->threads.value - 1;
    playing->threads = bw_threads_create(&def, &error);
    *workers = bw_threads_workers(playing->threads);
    return playing->threads || complain("%s", error.message);
#else
    (void)workers;
    return complain("this build has no threads");
#endif
}

/// Enlarges the event arrays, for a command that shows events and so must miss none.
static void make_room_for_events(bw_world_def *def) {
    const double bullets = def->max_bullets;
    def->max_death_events = (uint32_t)fmin(2.0 * bullets + 4096.0, 1 << 24);
    def->max_hit_events = (uint32_t)fmin(4.0 * bullets + 262144.0, 1 << 22);
    def->max_other_events = (uint32_t)fmin(2.0 * bullets + 65536.0, 1 << 20);
}

/// Sets `max_bullets`, and resizes the pools of attacks and nodes to suit.
static void set_max_bullets(bw_world_def *def, double bullets) {
    const double growth = def->max_bullets > SMALL_WORLD ? fmax(bullets / def->max_bullets, 1) : 1;
    const double room = bullets + 4096.0;
    def->max_bullets = (uint32_t)bullets;
    def->max_attacks = (uint32_t)fmin(growth * def->max_attacks, fmin(room, 1 << 26));
    def->max_nodes =
        (uint32_t)fmin(growth * def->max_nodes, fmin(2 * BW_MAX_LAYERS * room, 1 << 28));
    def->max_child_attacks =
        (uint32_t)fmin(growth * def->max_child_attacks, fmin(BW_MAX_CHILDREN * room, 1 << 26));
    if (def->max_passages != BW_AUTO) {
        def->max_passages = (uint32_t)fmin(growth * def->max_passages, 1 << 26);
    }
}

/// Makes the playback's world from `def`, with what the options say of its size, seed and threads.
static bool playback_make_world(playback *playing, bw_world_def def) {
    const options *chosen = playing->chosen;
    if (chosen->max_bullets.is_given) {
        set_max_bullets(&def, chosen->max_bullets.value);
    }
    def.seed = chosen->has_seed ? chosen->seed : def.seed;
    def.simd = chosen->simd;
    if (chosen->events || chosen->command != COMMAND_TRACE) {
        make_room_for_events(&def);
    }
    bw_error error;
    if (!lend_workers(playing, &def.workers)) {
        return false;
    }
    if (bw_world_def_check(&def, &error) != BW_OK) {
        return complain("%s: %s", playing->path, error.message);
    }
    const size_t size = bw_world_memory_size(&def);
    playing->memory = malloc(size);
    playing->world = playing->memory ? bw_world_init(&def, playing->memory, size) : NULL;
    return playing->world ||
           complain("%s: out of memory: a world of %u bullets takes %.0f MiB; try --max-bullets",
                    playing->path, (unsigned)def.max_bullets, (double)size / (1 << 20));
}

bool playback_world_def(const bw_file *file, const options *chosen, double seconds,
                        bw_world_def *def) {
    double values[BW_MAX_PARAMETERS] = {0};
    const size_t count = bw_file_count(file, BW_FILE_PARAMETERS);
    for (size_t i = 0; i < count; i++) {
        values[i] = bw_file_parameter(file, bw_file_name(file, BW_FILE_PARAMETERS, i));
    }
    for (size_t i = 0; i < chosen->setting_count; i++) {
        const setting *set = &chosen->settings[i];
        size_t k = 0;
        while (k < count && strcmp(set->name, bw_file_name(file, BW_FILE_PARAMETERS, k)) != 0) {
            k++;
        }
        if (k == count) {
            return complain("--set: the file has no parameter '%s'", set->name);
        }
        values[k] = set->value;
    }
    // Ids depend on the size of the pool. A small scene always gets the world that would hold it
    // for ever, so that a short trace and a long one agree.
    const double dt = 1.0 / options_hz(chosen);
    const bw_world_def lasting = bw_file_world_def_for(file, BW_FOREVER, fmax(dt, 0.25), values);
    *def = bw_file_world_def_for(file, seconds, dt, values);
    if (lasting.max_bullets <= SMALL_WORLD && lasting.max_beams >= def->max_beams) {
        *def = lasting;
    }
    return true;
}

static bool report(const bw_file_error *error) {
    (void)fprintf(stderr, "%s\n", error->text);
    return false;
}

static bool install_attack_file(playback *playing) {
    const options *chosen = playing->chosen;
    bw_file_error error;
    bw_world_def def;
    playing->file = bw_file_read(playing->path, &error);
    if (!playing->file) {
        return report(&error);
    }
    if (!playing->is_quiet) {
        print_file_warnings(playing->file);
    }
    if (!check_bulletml_options(chosen, playing->file) ||
        !playback_world_def(playing->file, chosen, playing->seconds, &def) ||
        !playback_make_world(playing, def)) {
        return false;
    }
    if (bw_file_install(playing->file, playing->world, &error) != BW_OK) {
        return report(&error);
    }
    for (size_t i = 0; i < chosen->setting_count; i++) {
        const bw_parameter_id id = bw_parameter_find(playing->world, chosen->settings[i].name);
        (void)bw_parameter_set(playing->world, id, chosen->settings[i].value);
    }
    return true;
}

static bool start_scene(playback *playing) {
    bw_file_error error;
    bw_scene_def def = bw_scene_def_default();
    def.pattern = playing->chosen->pattern;
    def.on_cue = offer_cue;
    def.on_refusal = hear_refusal;
    def.context = playing;
    def.player = playing->chosen->player;
    if (playing->way) {
        const player_def who = {.name = def.player, .start = route_at(playing->way, 0.0)};
        playing->scene =
            player_start(&playing->steered, &who, playing->file, playing->world, &def, &error);
    } else {
        playing->scene = bw_scene_start(playing->file, playing->world, &def, &error);
    }
    return playing->scene || report(&error);
}

bool playback_open(playback *playing, const options *chosen, double seconds, const route *way,
                   bool is_quiet) {
    *playing = (playback){.chosen = chosen,
                          .path = chosen->files[0],
                          .seconds = seconds,
                          .is_quiet = is_quiet,
                          .way = way && way->count > 0 ? way : NULL,
                          .operations = {.step = step_world,
                                         .list_bullets = list_world_bullets,
                                         .events = world_events,
                                         .stats = world_stats,
                                         .hash = world_hash,
                                         .write_instances = write_world_instances}};
    if (!install_attack_file(playing) || (chosen->gpu && !move_to_gpu(playing, chosen->gpu_api)) ||
        !start_scene(playing)) {
        return false;
    }
    warn_of_refusals(playing);
    return !playing->has_failed;
}

bool playback_step(playback *playing) {
    const double dt = 1.0 / options_hz(playing->chosen);
    playing->step++;
    if (playing->way) {
        player_move(&playing->steered, route_at(playing->way, playing->step * dt));
    }
    (void)bw_scene_before_step(playing->scene, dt);
    if (!playing->operations.step(playing, dt)) {
        return false;
    }
    warn_of_refusals(playing);
    (void)bw_scene_after_step(playing->scene);
    return !playing->has_failed;
}

void playback_close(playback *playing) {
    playback_sum_up_warnings(playing);
    bw_scene_stop(playing->scene);
    if (playing->operations.close) {
        playing->operations.close(playing);
    }
#ifdef BW_HAS_THREADS
    bw_threads_destroy(playing->threads);
#endif
    bw_file_free(playing->file);
    free(playing->memory);
    free(playing->instances);
}

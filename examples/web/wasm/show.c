// A file that plays in a world which is small enough for a page.
#include "show.h"

#include "parameters.h"

#include <stdio.h>
#include <stdlib.h>

void show_take_file(show *run, bw_file *file) {
    bw_scene_stop(run->scene);
    free(run->memory);
    bw_file_free(run->file);
    *run = (show){.file = file};
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_PARAMETERS); i++) {
        run->parameters[i] = bw_file_parameter(file, bw_file_name(file, BW_FILE_PARAMETERS, i));
    }
}

static void limit(show *run, uint32_t *capacity, uint32_t most) {
    if (*capacity != BW_AUTO && *capacity > most) {
        *capacity = most;
        run->is_limited = true;
    }
}

void show_make_room(show *run) {
    run->def = bw_file_world_def_for(run->file, LONGEST_SCENE, 0.25, run->parameters);
    run->def.max_targets++; // For a stand-in player.
    limit(run, &run->def.max_bullets, MAX_BULLETS);
    if (run->def.max_fading != BW_AUTO && run->def.max_fading > MAX_FADING) {
        run->def.max_fading = MAX_FADING;
    }
    limit(run, &run->def.max_nodes, 4 * MAX_BULLETS);
    limit(run, &run->def.max_attacks, MAX_BULLETS);
    limit(run, &run->def.max_child_attacks, 2 * MAX_BULLETS);
    run->memory = malloc(bw_world_memory_size(&run->def));
}

static void note(show *run, const char *refusal) {
    if (run->refusal[0] == '\0') {
        (void)snprintf(run->refusal, sizeof run->refusal, "%s", refusal);
    }
}

void show_note_refusal(show *run) {
    note(run, bw_world_last_error(run->world)->message);
}

static void hear_refusal(void *context, const bw_file_error *warning) {
    note(context, warning->message);
}

bool show_start(show *run, const player_def *who, bool is_steered, bw_file_error *error) {
    bw_scene_stop(run->scene);
    run->scene = NULL;
    run->steps = 0;
    run->world = bw_world_init(&run->def, run->memory, bw_world_memory_size(&run->def));
    if (!run->world) {
        *error = (bw_file_error){.code = BW_ERROR_CAPACITY,
                                 .line = 1,
                                 .column = 1,
                                 .message = "this scene needs more memory than the page has"};
        return false;
    }
    if (install_with_parameters(run->file, run->world, run->parameters, error) != BW_OK) {
        return false;
    }
    bw_scene_def hooks = bw_scene_def_default();
    hooks.on_refusal = hear_refusal;
    hooks.context = run;
    if (who && is_steered) {
        run->scene = player_start(&run->scored, who, run->file, run->world, &hooks, error);
    } else {
        run->scene = bw_scene_start(run->file, run->world, &hooks, error);
        player_watch(&run->scored, run->world, run->scene, who ? who->name : NULL);
    }
    return run->scene != NULL;
}

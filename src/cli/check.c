// bw check: says whether each file loads, and the capacities that it needs.
#include "bulletml.h"
#include "commands.h"
#include "playback.h"
#include "warnings.h"

#include <ctype.h>
#include <stdio.h>

static void print_verdict(const char *path) {
    for (; *path; path++) {
        putchar(iscntrl((unsigned char)*path) ? '?' : *path);
    }
    puts(": ok");
}

static void print_capacities(const bw_world_def *def) {
    printf("  max_bullets %u, max_attacks %u, max_nodes %u, max_child_attacks %u",
           (unsigned)def->max_bullets, (unsigned)def->max_attacks, (unsigned)def->max_nodes,
           (unsigned)def->max_child_attacks);
    if (def->max_fading != BW_AUTO) {
        printf(", max_fading %u", (unsigned)def->max_fading);
    }
    if (def->max_passages != BW_AUTO) {
        printf(", max_passages %u", (unsigned)def->max_passages);
    }
    printf("\n  max_emitters %u, max_beams %u, max_targets %u, max_parts %u, max_fields %u\n",
           (unsigned)def->max_emitters, (unsigned)def->max_beams, (unsigned)def->max_targets,
           (unsigned)def->max_parts, (unsigned)def->max_fields);
    printf("  max_bullet_types %u, max_patterns %u, max_emitter_types %u, max_meshes %u, "
           "max_definition_bytes %u\n",
           (unsigned)def->max_bullet_types, (unsigned)def->max_patterns,
           (unsigned)def->max_emitter_types, (unsigned)def->max_meshes,
           (unsigned)def->max_definition_bytes);
}

static bool check_attack_file(const char *path, const options *chosen) {
    bw_file_error error;
    bw_world_def def;
    bw_file *file = bw_file_read(path, &error);
    const bool loads = file && playback_world_def(file, chosen, BW_FOREVER, &def);
    if (loads) {
        print_file_warnings(file);
        print_verdict(path);
        print_capacities(&def);
        print_bulletml_capacities(file);
    } else if (!file) {
        (void)fprintf(stderr, "%s\n", error.text);
    }
    bw_file_free(file);
    return loads;
}

exit_status run_check(const options *chosen) {
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < chosen->file_count; i++) {
        if (!check_attack_file(chosen->files[i], chosen)) {
            status = STATUS_BAD_INPUT;
        }
        (void)fflush(stdout);
    }
    return status;
}

// What the command adds for files that are, or that name, BulletML.
#include "bulletml.h"

#include <stdio.h>

bool check_bulletml_options(const options *chosen, const bw_file *file) {
    const bool is_given = chosen->rank.is_given || chosen->rand.is_given ||
                          chosen->emitter.is_given || chosen->aim.is_given;
    return !is_given || bw_file_count(file, BW_FILE_BULLETML) > 0 ||
           complain("--rank, --rand, --emitter and --player are for BulletML, and %s has none",
                    chosen->files[0]);
}

static bw_vec3 point_of(option_value pair) {
    return (bw_vec3){(float)pair.value, (float)pair.second, 0.0F};
}

void apply_bulletml_options(const options *chosen, bw_bulletml_start_def *start) {
    if (chosen->rank.is_given) {
        start->rank = chosen->rank.value;
    }
    if (chosen->rand.is_given) {
        start->rand_min = start->rand_max = chosen->rand.value;
    }
    if (chosen->emitter.is_given) {
        start->position = point_of(chosen->emitter);
    }
    if (chosen->aim.is_given) {
        start->aim = point_of(chosen->aim);
        start->has_aim = true;
        start->target = (bw_target_id){0};
    }
}

static bw_bulletml_info info_of(const bw_file *file, size_t index) {
    return bw_file_bulletml_info(file, bw_file_name(file, BW_FILE_BULLETML, index));
}

void print_bulletml_warnings(const bw_file *file) {
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_BULLETML); i++) {
        const bw_bulletml_info info = info_of(file, i);
        if (info.warning_count == 1) {
            (void)fprintf(stderr, "%s\n", info.warning->text);
        } else if (info.warning_count > 1) {
            (void)fprintf(stderr, "%s (and %u more)\n", info.warning->text,
                          (unsigned)info.warning_count - 1);
        }
    }
}

void print_bulletml_capacities(const bw_file *file) {
    const size_t count = bw_file_count(file, BW_FILE_BULLETML);
    uint32_t stack_size = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t needed = info_of(file, i).stack_size;
        stack_size = needed > stack_size ? needed : stack_size;
    }
    if (count > 0) {
        printf("  BulletML runner: max_patterns %u, stack_size %u\n", (unsigned)count,
               (unsigned)stack_size);
    }
}

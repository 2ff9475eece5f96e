// Prints the loader's tables for the schema's test: a line for each key, with the name of its map,
// whether it is required, and the words that it takes.
#include "file/read/keys.h"

#include <stdio.h>

static void print_keys(const bw_keys *keys) {
    for (const bw_keys *table = keys; table; table = table->more) {
        for (const bw_rule *rule = table->rules; rule->key; rule++) {
            printf("%s %s %s", keys->name, rule->key, rule->is_required ? "required" : "optional");
            for (const char *const *word = rule->choices; word && *word; word++) {
                printf(" %s", *word);
            }
            putchar('\n');
            if (rule->keys) {
                print_keys(rule->keys);
            }
        }
    }
}

int main(void) {
    const bw_keys *const maps[] = {
        &bw_file_keys,   &bw_preview_keys,  &bw_variation_keys, &bw_bullet_keys,
        &bw_pierce_keys, &bw_bounce_keys,   &bw_child_keys,     &bw_pattern_keys,
        &bw_path_keys,   &bw_keyframe_keys, &bw_mesh_file_keys, &bw_emitter_keys,
        &bw_phase_keys,  &bw_beam_keys,     &bw_scene_keys,     &bw_bounds_keys,
        &bw_target_keys, &bw_part_keys,     &bw_capsule_keys,   &bw_cue_keys,
        &bw_cancel_keys, &bw_bulletml_keys, &bw_change_keys,    &bw_order_keys,
        &bw_field_keys,  &bw_graze_keys};
    for (size_t i = 0; i < sizeof maps / sizeof(const bw_keys *); i++) {
        print_keys(maps[i]);
    }
    for (const bw_keys *layer = bw_layer_keys; layer->name; layer++) {
        printf("layer %s optional\n", layer->name);
        print_keys(layer);
    }
    return 0;
}

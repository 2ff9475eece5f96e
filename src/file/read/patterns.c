// Reading patterns and their forks, and holding them to the core's limits.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

enum { MAX_FILE_LAYERS = 262144 };

const bw_keys bw_pattern_keys = {
    "pattern",
    (const bw_rule[]){
        {"bullet", BW_MEMBER(bw_pattern_def, bullet), BW_REFERENCE(BW_SECTION_BULLETS)},
        {"layers", BW_OTHER},
        {"fork", BW_OTHER},
        {"release", BW_MEMBER(bw_pattern_def, release), BW_NUMBER(bw_duration)},
        {0},
    },
    NULL};

/// What an arm inherits from the layers and forks above it.
typedef struct ancestry {
    double nodes;
    uint32_t layers, forks;
    bw_bullet_type_id bullet;
} ancestry;

/// The running totals of a whole pattern, for its limits.
typedef struct totals {
    const char *name;
    double bullets;
    uint32_t branches, variations;
} totals;

static void check_bullets(bw_file_reader *reader, bw_place place, const totals *total,
                          double more) {
    if (total->bullets + more > BW_MAX_ATTACK_BULLETS) {
        bw_mistake(reader->mistakes, place,
                   "the pattern '%s' has too many bullets: the limit for one attack is %u",
                   total->name, BW_MAX_ATTACK_BULLETS);
    }
}

static void count_layer(bw_file_reader *reader, bw_place place, const bw_layer *layer,
                        ancestry *above, totals *total) {
    above->nodes *= layer->count;
    total->variations += layer->variation_count;
    check_bullets(reader, place, total, above->nodes);
    if (++above->layers > BW_MAX_LAYERS) {
        bw_mistake(reader->mistakes, place, "too many layers above one bullet: the limit is %d",
                   BW_MAX_LAYERS);
    }
    if (++reader->layer_count > MAX_FILE_LAYERS) {
        bw_mistake(reader->mistakes, place, "too many layers in the file: the limit is %d",
                   MAX_FILE_LAYERS);
    }
    if (total->variations > BW_MAX_VARIATIONS) {
        bw_mistake(reader->mistakes, place, "too many numbers vary in one pattern: the limit is %d",
                   BW_MAX_VARIATIONS);
    }
}

static void read_layers(bw_file_reader *reader, const bw_yaml *node, bw_pattern_def *def,
                        ancestry *above, totals *total) {
    def->layer_count = bw_read_length(reader, node, "layers", BW_YAML_LIST, BW_MAX_LAYERS);
    bw_layer *layers = bw_read_take(reader, node, def->layer_count, sizeof *layers);
    const bw_yaml *typed = NULL; // The last layer that had `bullets`.
    for (uint32_t i = 0; layers && i < def->layer_count && !bw_read_failed(reader); i++) {
        bw_read_layer(reader, &node->items[i], &layers[i]);
        count_layer(reader, node->items[i].place, &layers[i], above, total);
        // A layer's own types reach every bullet below it, so the pattern need not name one.
        if (above->bullet.generation == 0 && layers[i].bullets && layers[i].bullet_count > 0) {
            above->bullet = def->bullet = layers[i].bullets[0];
        }
        if (layers[i].bullet_count > 0) {
            bw_warn_no_effect(reader, typed, "bullets", "while a later layer has 'bullets' too");
            typed = bw_yaml_value(&node->items[i], 0);
        }
    }
    def->layers = layers;
}

static void end_branch(bw_file_reader *reader, bw_place place, const ancestry *above,
                       totals *total) {
    check_bullets(reader, place, total, above->nodes);
    total->bullets += above->nodes;
    if (above->bullet.generation == 0) {
        bw_mistake(reader->mistakes, place, "the pattern '%s' is missing the key 'bullet'",
                   total->name);
    }
    if (++total->branches > BW_MAX_BRANCHES) {
        bw_mistake(reader->mistakes, place, "too many arms in one pattern: the limit is %d",
                   BW_MAX_BRANCHES);
    }
}

static void read_arm(bw_file_reader *reader, const bw_yaml *node, bw_pattern_def *def,
                     ancestry above, totals *total) {
    *def = bw_pattern_def_default();
    if (!bw_read_map(reader, node, above.forks ? "fork" : total->name, &bw_pattern_keys, def)) {
        return;
    }
    def->formulas = bw_take_formulas(reader, &(bw_holders)BW_HOLDERS(def, 1, BW_IN_PATTERN), 1);
    above.bullet = def->bullet.generation ? def->bullet : above.bullet;
    read_layers(reader, bw_yaml_get(node, "layers"), def, &above, total);
    const bw_yaml *fork = bw_yaml_get(node, "fork");
    def->fork_count = bw_read_length(reader, fork, "fork", BW_YAML_LIST, BW_MAX_BRANCHES);
    if (def->fork_count == 0) {
        end_branch(reader, node->place, &above, total);
        return;
    }
    if (++above.forks > BW_MAX_FORK_DEPTH) {
        bw_mistake(reader->mistakes, fork->place, "forks are nested too deeply: the limit is %d",
                   BW_MAX_FORK_DEPTH);
    }
    bw_pattern_def *arms = bw_read_take(reader, fork, def->fork_count, sizeof *arms);
    for (uint32_t i = 0; arms && i < def->fork_count; i++) {
        read_arm(reader, &fork->items[i], &arms[i], above, total);
    }
    def->fork = arms;
}

void bw_read_pattern(bw_file_reader *reader, const bw_yaml *node, const char *name,
                     bw_pattern_def *def) {
    totals total = {.name = name};
    read_arm(reader, node, def, (ancestry){.nodes = 1.0}, &total);
    def->name = name;
}

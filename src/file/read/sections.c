// Reading a whole file: its version, then its names, then what each name defines.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

enum { MAX_DEFINITIONS = 131072, MAX_BULLETML_FILES = 1024 };

const bw_keys bw_preview_keys = {
    "preview",
    (const bw_rule[]){
        {"time", BW_MEMBER(bw_preview, time), BW_NUMBER(bw_positive)},
        {"center", BW_MEMBER(bw_preview, center), BW_VECTOR},
        {"radius", BW_MEMBER(bw_preview, radius), BW_NUMBER(bw_positive)},
        {"trail", BW_MEMBER(bw_preview, trail), BW_NUMBER(bw_positive)},
        {"yaw", BW_MEMBER(bw_preview, yaw), BW_NUMBER(bw_angle)},
        {"pitch", BW_MEMBER(bw_preview, pitch), BW_NUMBER(bw_angle)},
        {"y_down", BW_MEMBER(bw_preview, y_down), BW_BOOL},
        {0},
    },
    NULL};

const bw_keys bw_file_keys = {"file",
                              (const bw_rule[]){
                                  {"bulletweave", BW_OTHER},
                                  {"parameters", BW_OTHER},
                                  {"bullets", BW_OTHER},
                                  {"patterns", BW_OTHER},
                                  {"beams", BW_OTHER},
                                  {"emitters", BW_OTHER},
                                  {"bulletml", BW_OTHER},
                                  {"scene", BW_OTHER},
                                  {"preview", BW_OTHER},
                                  {"anchors", BW_OTHER},
                                  {"$schema", BW_OTHER},
                                  {0},
                              },
                              NULL};

/// A newer version is reported before any key, since it may have keys that this one lacks.
static bool read_top_level(bw_file_reader *reader, const bw_yaml *root) {
    if (root->kind != BW_YAML_MAP) {
        return bw_mistake(reader->mistakes, root->place,
                          "%s; an attack file starts with 'bulletweave: 1'",
                          root->kind == BW_YAML_EMPTY ? "the file is empty" : "expected a map");
    }
    const bw_yaml *version = bw_yaml_get(root, "bulletweave");
    if (version && bw_read_number(reader, version, "bulletweave", &bw_count) > BW_FILE_VERSION) {
        return bw_mistake(reader->mistakes, version->place,
                          "format version %.20s is newer than this library, which reads version %d",
                          version->text, BW_FILE_VERSION);
    }
    return bw_read_map(reader, root, "file", &bw_file_keys, NULL) &&
           (version ||
            bw_mistake(reader->mistakes, root->place,
                       "the format version is missing; start the file with 'bulletweave: 1'"));
}

/// A section of the file: a map from names to definitions.
typedef struct section {
    const bw_yaml *map;
    const bw_lookup *names;
} section;

/// Numbers a section's names first, so that definitions can refer to each other in any order.
static section read_names(bw_file_reader *reader, const bw_yaml *root, const char *key,
                          bw_section kind, uint32_t limit) {
    const bw_yaml *map = bw_yaml_get(root, key);
    bw_lookup *names = &reader->file->names[kind];
    const uint32_t count = bw_read_length(reader, map, key, BW_YAML_MAP, limit);
    for (uint32_t i = 0; i < count && !bw_read_failed(reader); i++) {
        bw_yaml name = *bw_yaml_key(map, i);
        name.kind = BW_YAML_TEXT;
        if (bw_read_name(reader, &name, key) &&
            bw_lookup_add(names, bw_read_keep(reader, &name, name.text)) == BW_NOT_FOUND) {
            bw_mistake_memory(reader->mistakes, name.place);
        }
    }
    return (section){map, names};
}

static void *take_section(bw_file_reader *reader, section from, size_t item_size) {
    return bw_read_take(reader, from.map, bw_lookup_count(from.names), item_size);
}

/// The name of definition `number`, or null after the last one or a mistake.
static const char *name_at(const bw_file_reader *reader, section from, uint32_t number) {
    return bw_read_failed(reader) ? NULL : bw_lookup_name(from.names, number);
}

static void read_parameters(bw_file_reader *reader, section from) {
    bw_model_parameter *parameters = take_section(reader, from, sizeof *parameters);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        parameters[i].place = bw_yaml_key(from.map, i)->place;
        parameters[i].value = bw_read_number(reader, bw_yaml_value(from.map, i),
                                             name_at(reader, from, i), &bw_any_number);
    }
    reader->file->parameters = parameters;
}

static void read_bullets(bw_file_reader *reader, section from) {
    bw_model_bullet *bullets = take_section(reader, from, sizeof *bullets);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        bullets[i].place = bw_yaml_key(from.map, i)->place;
        bw_read_bullet(reader, bw_yaml_value(from.map, i), name_at(reader, from, i),
                       (float)i / MAX_DEFINITIONS, &bullets[i]);
    }
    reader->file->bullets = bullets;
}

static void read_patterns(bw_file_reader *reader, section from) {
    bw_model_pattern *patterns = take_section(reader, from, sizeof *patterns);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        patterns[i].place = bw_yaml_key(from.map, i)->place;
        bw_read_pattern(reader, bw_yaml_value(from.map, i), name_at(reader, from, i),
                        &patterns[i].def);
    }
    reader->file->patterns = patterns;
}

static void read_beams(bw_file_reader *reader, section from) {
    bw_beam_def *beams = take_section(reader, from, sizeof *beams);
    reader->beam_formulas = take_section(reader, from, sizeof *reader->beam_formulas);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        reader->beam_formulas[i] =
            bw_read_beam(reader, bw_yaml_value(from.map, i), name_at(reader, from, i), &beams[i]);
    }
    reader->file->beams = beams;
}

static void read_emitters(bw_file_reader *reader, section from) {
    bw_model_emitter *emitters = take_section(reader, from, sizeof *emitters);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        emitters[i].place = bw_yaml_key(from.map, i)->place;
        bw_read_emitter(reader, bw_yaml_value(from.map, i), name_at(reader, from, i),
                        &emitters[i].def);
    }
    reader->file->emitters = emitters;
}

static void read_bulletml(bw_file_reader *reader, section from) {
    bw_model_bulletml *models = take_section(reader, from, sizeof *models);
    for (uint32_t i = 0; name_at(reader, from, i); i++) {
        models[i].place = bw_yaml_key(from.map, i)->place;
        bw_read_bulletml(reader, bw_yaml_value(from.map, i), name_at(reader, from, i), &models[i]);
    }
    reader->file->bulletml = models;
}

static void read_preview(bw_file_reader *reader, const bw_yaml *node, bw_preview *preview) {
    if (bw_yaml_get(node, "yaw") || bw_yaml_get(node, "pitch")) {
        preview->has_angles = true;
        preview->pitch = (float)(90.0 * BW_DEGREE);
    }
    bw_read_map(reader, node, "preview", &bw_preview_keys, preview);
    if (preview->radius == 0.0F) {
        bw_warn_no_effect(reader, node, "center", "without a 'radius'");
    }
}

void bw_read_document(bw_file_reader *reader, const bw_yaml *root) {
    if (bw_lookup_add(&reader->file->names[BW_SECTION_GROUPS], "default") == BW_NOT_FOUND) {
        bw_mistake_memory(reader->mistakes, root->place);
    }
    if (!read_top_level(reader, root)) {
        return;
    }
    const section parameters =
        read_names(reader, root, "parameters", BW_SECTION_PARAMETERS, BW_MAX_PARAMETERS);
    const section bullets =
        read_names(reader, root, "bullets", BW_SECTION_BULLETS, MAX_DEFINITIONS);
    const section patterns =
        read_names(reader, root, "patterns", BW_SECTION_PATTERNS, MAX_DEFINITIONS);
    const section beams = read_names(reader, root, "beams", BW_SECTION_BEAMS, MAX_DEFINITIONS);
    const section emitters =
        read_names(reader, root, "emitters", BW_SECTION_EMITTERS, MAX_DEFINITIONS);
    const section bulletml =
        read_names(reader, root, "bulletml", BW_SECTION_BULLETML, MAX_BULLETML_FILES);
    read_parameters(reader, parameters);
    read_bullets(reader, bullets);
    read_patterns(reader, patterns);
    read_beams(reader, beams);
    read_emitters(reader, emitters);
    read_bulletml(reader, bulletml);
    bw_read_scene(reader, bw_yaml_get(root, "scene"));
    read_preview(reader, bw_yaml_get(root, "preview"), &reader->file->preview);
    (void)bw_take_formulas(reader, NULL, 0);
    bw_check_uses(reader, root);
}

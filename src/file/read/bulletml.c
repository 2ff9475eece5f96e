// Reading the BulletML files that an attack file names, and one that is given on its own.
#include "file/bulletml.h"
#include "file/read/keys.h"
#include "text/characters.h"

#include <string.h>

/// Pixels, for a file on its own.
#define BULLET_RADIUS 3.0F
#define PLAYER_DISTANCE 200.0F

const bw_keys bw_bulletml_keys = {"bulletml",
                                  (const bw_rule[]){
                                      {"file", BW_OTHER, BW_REQUIRED},
                                      {"bullet", BW_MEMBER(bw_model_bulletml, bullet),
                                       BW_REFERENCE(BW_SECTION_BULLETS), BW_REQUIRED},
                                      {"labels", BW_OTHER},
                                      {0},
                                  },
                                  NULL};

static bool read_source(bw_file_reader *reader, const bw_yaml *node, bw_model_bulletml *model) {
    if (node->kind != BW_YAML_TEXT || node->count == 0) {
        return bw_read_wrong(reader, node, "file", "the path of a BulletML file");
    }
    if (reader->is_trial) {
        return false;
    }
    const char *path = bw_asset_path(&reader->scratch, reader->file->name, node->text);
    if (!path) {
        return bw_mistake_memory(reader->mistakes, node->place);
    }
    bw_asset asset;
    if (!bw_asset_open(&asset, &reader->assets, path, BW_BULLETML_MAX_BYTES)) {
        return bw_mistake(reader->mistakes, node->place, "cannot read '%.300s': %s", node->text,
                          asset.problem);
    }
    reader->bulletml_bytes += asset.size;
    if (reader->bulletml_bytes > BW_BULLETML_MAX_BYTES) {
        bw_mistake(reader->mistakes, node->place, "too much BulletML: the limit is %u MiB in all",
                   BW_BULLETML_MAX_BYTES >> 20);
    } else {
        bw_bulletml_model_compile(model, path, asset.bytes, asset.size, reader->mistakes);
    }
    bw_asset_close(&asset, &reader->assets);
    return !bw_read_failed(reader);
}

/// The compiled file's own copy of the label that `key` names, or null after a mistake.
static const char *read_label(bw_file_reader *reader, const bw_yaml *key,
                              const bw_bulletml_info *info) {
    for (uint32_t i = 0; i < info->label_count; i++) {
        if (strcmp(info->labels[i], key->text) == 0) {
            return info->labels[i];
        }
    }
    bw_suggestion suggestion = {.wrong = key->text};
    for (uint32_t i = 0; i < info->label_count; i++) {
        bw_suggestion_offer(&suggestion, info->labels[i]);
    }
    bw_mistake_unknown(reader->mistakes, key->place, "bullet label", &suggestion);
    return NULL;
}

void bw_read_bulletml(bw_file_reader *reader, const bw_yaml *node, const char *name,
                      bw_model_bulletml *model) {
    if (!bw_read_map(reader, node, name, &bw_bulletml_keys, model) ||
        !read_source(reader, bw_yaml_get(node, "file"), model)) {
        return;
    }
    const bw_yaml *labels = bw_yaml_get(node, "labels");
    model->label_count =
        bw_read_length(reader, labels, "labels", BW_YAML_MAP, BW_BULLETML_MAX_LABELS);
    for (uint32_t i = 0; i < model->label_count && !bw_read_failed(reader); i++) {
        model->labels[i].label = read_label(reader, bw_yaml_key(labels, i), &model->info);
        bw_read_reference(reader, bw_yaml_value(labels, i), "labels", BW_SECTION_BULLETS,
                          &model->labels[i].bullet);
    }
}

bool bw_is_bulletml_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && bw_text_is_word(dot + 1, "xml");
}

static uint32_t add_name(bw_file_reader *reader, bw_section section, const char *name) {
    const uint32_t number = bw_lookup_add(&reader->file->names[section], name);
    if (number == BW_NOT_FOUND) {
        bw_mistake_memory(reader->mistakes, BW_FILE_START);
    }
    return number;
}

/// Adds a bullet that lives for ever, unless there is one of that name.
static bw_bullet_type_id add_bullet(bw_file_reader *reader, const char *name) {
    static const uint32_t colors[] = {0xFF5A8CFF, 0x4FC3F7FF, 0xFFD54FFF, 0x81E08AFF,
                                      0xB388FFFF, 0xFF8A50FF, 0x4DE0D0FF};
    const uint32_t number = add_name(reader, BW_SECTION_BULLETS, name);
    if (number != BW_NOT_FOUND) {
        bw_bullet_def def = bw_bullet_def_default();
        def.name = name;
        def.radius = BULLET_RADIUS;
        def.lifetime = BW_FOREVER;
        def.color = colors[number % (sizeof colors / sizeof *colors)];
        reader->file->bullets[number] = (bw_model_bullet){
            .def = def, .info = {.name = name, .color = def.color}, .place = BW_FILE_START};
    }
    return (bw_bullet_type_id){number, 1};
}

static bool is_name(const char *label) {
    char shown[BW_MAX_NAME + 1];
    bw_text_copy_printable(shown, sizeof shown, label);
    return label[0] != '\0' && strcmp(shown, label) == 0;
}

static void add_bullets(bw_file_reader *reader, bw_model_bulletml *model) {
    model->bullet = add_bullet(reader, "bullet");
    for (uint32_t i = 0; i < model->info.label_count; i++) {
        const char *label = model->info.labels[i];
        if (model->label_count < BW_BULLETML_MAX_LABELS && is_name(label)) {
            model->labels[model->label_count++] =
                (bw_bulletml_label){label, add_bullet(reader, label)};
        }
    }
}

void bw_read_bulletml_file(bw_file_reader *reader, const void *text, size_t size) {
    bw_file *file = reader->file;
    file->bulletml = bw_read_take(reader, NULL, 1, sizeof *file->bulletml);
    file->bullets = bw_read_take(reader, NULL, 1 + BW_BULLETML_MAX_LABELS, sizeof *file->bullets);
    add_name(reader, BW_SECTION_GROUPS, "default");
    add_name(reader, BW_SECTION_BULLETML, "top");
    if (bw_read_failed(reader)) {
        return;
    }
    file->bulletml->place = BW_FILE_START;
    if (bw_bulletml_model_compile(file->bulletml, file->name, text, size, reader->mistakes)) {
        add_bullets(reader, file->bulletml);
        bw_read_scene(reader, NULL);
    }
    if (!bw_read_failed(reader)) {
        // Seen from -Z, with x to the right, y runs down as it does on BulletML's screen.
        file->scene.world.up = (bw_vec3){0.0F, 0.0F, -1.0F};
        file->scene.cues->script.aim = (bw_vec3){0.0F, PLAYER_DISTANCE, 0.0F};
        file->scene.cues->script.has_aim = true;
        file->preview = (bw_preview){.has_angles = true, .pitch = (float)(90.0 * BW_DEGREE)};
    }
}

// The life of a bw_file, and what a host can ask of it.
#include "base/float_mode.h"
#include "file/bulletml.h"
#include "file/formulas.h"
#include "file/read/keys.h"
#include "file/yaml/indentation.h"

#include <stdlib.h>
#include <string.h>

static const bw_yaml_limits file_limits = {2000000, 2 * BW_FILE_MAX_BYTES};
/// For the many copies that are read to explain a mistake.
static const bw_yaml_limits trial_limits = {20000, 1 << 20};

static void read_yaml(bw_file_reader *reader, const void *text, size_t size) {
    const bw_yaml *root = bw_yaml_parse(text, size, reader->is_trial ? trial_limits : file_limits,
                                        &reader->scratch, reader->mistakes);
    if (root) {
        bw_read_document(reader, root);
    }
    bw_lookup_free(&reader->mesh_keys);
    bw_lookup_free(&reader->part_keys);
    bw_model_sort_formulas(reader->file);
    free(reader->waiting.items);
    free(reader->meshes.items);
    free(reader->part_numbers.items);
    bw_store_free(&reader->scratch);
}

/// Whether text reads with no mistake, apart from any in the assets that it names.
static bool is_valid(const void *text, size_t size) {
    bw_mistakes mistakes = bw_mistakes_begin(NULL, NULL);
    bw_file_reader reader = {
        .file = calloc(1, sizeof(bw_file)), .mistakes = &mistakes, .is_trial = true};
    if (!reader.file) {
        return false;
    }
    reader.file->name = "";
    read_yaml(&reader, text, size);
    bw_file_free(reader.file);
    return !bw_mistakes_any(&mistakes);
}

/// If another indentation of one line would mend the file, reports that line instead.
static void blame_indentation(const void *text, size_t size, bw_mistakes *mistakes) {
    if (mistakes->result != BW_ERROR_DATA || !mistakes->error || mistakes->is_lexical ||
        is_valid(text, size)) {
        return;
    }
    const bw_file_error symptom = *mistakes->error;
    const bw_yaml_misindent wrong = bw_yaml_find_misindent(text, size, symptom.line, is_valid);
    // Moved to the left, a key whose value was forgotten would pass for an empty definition.
    const bool lacks_value = wrong.line == symptom.line && strstr(symptom.message, ", not empty");
    if (wrong.line != 0 && !lacks_value) {
        *mistakes = bw_mistakes_begin(mistakes->file_name, mistakes->error);
        bw_mistake(mistakes, (bw_place){wrong.line, wrong.spaces + 1},
                   "wrong indentation: this line needs an indent of %u, not %u (line %u: %s)",
                   (unsigned)wrong.right_spaces, (unsigned)wrong.spaces, (unsigned)symptom.line,
                   symptom.message);
    }
}

static void read_into(bw_file *file, const void *text, size_t size, bw_asset_source assets,
                      bw_mistakes *mistakes) {
    assets.store = &file->store;
    assets.opened = &file->names[BW_SECTION_ASSETS];
    bw_file_reader reader = {.file = file, .mistakes = mistakes, .assets = assets};
    file->name = bw_read_keep(&reader, NULL, mistakes->file_name);
    bw_binding_set_name(file->set, "", file->name);
    if (bw_is_bulletml_name(file->name)) {
        bw_read_bulletml_file(&reader, text, size);
    } else {
        read_yaml(&reader, text, size);
        blame_indentation(text, size, mistakes);
    }
}

static bw_file *make_file(const void *text, size_t size, bw_asset_source assets,
                          bw_mistakes *mistakes) {
    bw_file *file = calloc(1, sizeof *file);
    if (!file) {
        bw_mistake_memory(mistakes, BW_FILE_START);
        return NULL;
    }
    const bw_float_mode host = bw_float_mode_enter();
    read_into(file, text, size, assets, mistakes);
    bw_float_mode_leave(host);
    if (bw_mistakes_any(mistakes) || !bw_model_validate(file, mistakes)) {
        bw_file_free(file);
        return NULL;
    }
    return file;
}

static bw_file *read_path(const char *path, bw_mistakes *mistakes) {
    const bw_asset_source disk = {.is_disk = true};
    bw_asset text;
    if (!path) {
        bw_mistake_result(mistakes, BW_FILE_START, BW_ERROR_ARGUMENT, "path is null");
        return NULL;
    }
    if (!bw_asset_open(&text, &disk, path, BW_FILE_MAX_BYTES)) {
        bw_mistake(mistakes, BW_FILE_START, "cannot read the file: %s", text.problem);
        return NULL;
    }
    bw_file *file = make_file(text.bytes, text.size, disk, mistakes);
    bw_asset_close(&text, &disk);
    return file;
}

bw_file *bw_file_read(const char *path, bw_file_error *error) {
    bw_mistakes mistakes = bw_mistakes_begin(path, error);
    return read_path(path, &mistakes);
}

bw_file *bw_file_parse(const char *name, const void *text, size_t size, const bw_assets *assets,
                       bw_file_error *error) {
    bw_mistakes mistakes = bw_mistakes_begin(name, error);
    if (!name || !*name || (!text && size > 0)) {
        bw_mistake_result(&mistakes, BW_FILE_START, BW_ERROR_ARGUMENT,
                          name && *name ? "text is null" : "name is null or empty");
        return NULL;
    }
    if (size > BW_FILE_MAX_BYTES) {
        bw_mistake(&mistakes, BW_FILE_START, "the file is too large: the size limit is %u MiB",
                   BW_FILE_MAX_BYTES >> 20);
        return NULL;
    }
    return make_file(text, size, (bw_asset_source){.hook = assets}, &mistakes);
}

void bw_file_free(bw_file *file) {
    if (!file) {
        return;
    }
    bw_bulletml_models_free(file);
    for (size_t i = 0; i < BW_SECTION_COUNT; i++) {
        bw_lookup_free(&file->names[i]);
    }
    free(file->formulas.items);
    free(file->orders.items);
    free(file->scene.parts.items);
    free(file->scene.meshes.items);
    bw_store_free(&file->store);
    free(file);
}

bw_result bw_file_load(bw_world *world, const char *path, bw_file_error *error) {
    bw_mistakes mistakes = bw_mistakes_begin(path, error);
    bw_file *file = read_path(path, &mistakes);
    const bw_result result = file ? bw_file_install(file, world, error) : mistakes.result;
    bw_file_free(file);
    return result;
}

const char *bw_file_set_name(const bw_file *file) {
    return file ? file->set : NULL;
}

size_t bw_file_count(const bw_file *file, bw_file_list list) {
    const bool exists = file && (unsigned)list <= BW_FILE_WARNINGS;
    return exists ? bw_section_count(file, (bw_section)list) : 0;
}

const char *bw_file_name(const bw_file *file, bw_file_list list, size_t index) {
    return index < bw_file_count(file, list) ? bw_section_name(file, (bw_section)list, index)
                                             : NULL;
}

static uint32_t find_name(const bw_file *file, bw_section section, const char *name) {
    return file ? bw_lookup_find(&file->names[section], name) : BW_NOT_FOUND;
}

const bw_file_bullet *bw_file_find_bullet(const bw_file *file, const char *name) {
    const uint32_t number = find_name(file, BW_SECTION_BULLETS, name);
    return number == BW_NOT_FOUND ? NULL : &file->bullets[number].info;
}

const char *bw_file_user_value(const bw_file *file, const char *name, const char *key) {
    const bw_file_bullet *bullet = bw_file_find_bullet(file, name);
    for (uint32_t i = 0; bullet && key && i < bullet->user_count; i++) {
        if (strcmp(bullet->user[i].key, key) == 0) {
            return bullet->user[i].value;
        }
    }
    return NULL;
}

double bw_file_parameter(const bw_file *file, const char *name) {
    const uint32_t number = find_name(file, BW_SECTION_PARAMETERS, name);
    return number == BW_NOT_FOUND ? 0.0 : file->parameters[number].value;
}

bw_preview bw_file_preview(const bw_file *file) {
    return file ? file->preview : (bw_preview){0};
}

// Reads attack files and their assets through Godot's file system, so that they work from a pack.
#include "attack_file.h"

#include <stdlib.h>
#include <string.h>

enum { POLL_MILLISECONDS = 250 };

const bw_file_list attack_lists[] = {BW_FILE_EMITTERS, BW_FILE_PATTERNS, BW_FILE_BULLETML};

gd_value file_access(const char *method, gd_value path) {
    return GD_CALL(gd_singleton("ClassDB"), "class_call_static", gd_name("FileAccess"),
                   gd_name(method), path);
}

static int64_t unix_time(void) {
    return gd_to_int(gd_call(gd_singleton("Time"), "get_unix_time_from_system"));
}

void edition_release(file_edition *edition) {
    if (edition && --edition->users == 0) {
        bw_file_free(edition->file);
        free(edition);
    }
}

void report_mistake(const bw_file_error *mistake) {
    gd.print_error(mistake->text, "bulletweave", mistake->file, (int32_t)mistake->line, true);
}

/// The bytes are temporary, which outlasts the reading.
static const void *open_source(void *context, const char *name, size_t *size) {
    const attack_file *self = context;
    const gd_value path = gd_call(gd_string(name), "simplify_path");
    GD_CALL(self->sources, "set", path, file_access("get_md5", path));
    if (!gd_true(file_access("file_exists", path))) {
        return NULL;
    }
    const gd_value bytes = file_access("get_file_as_bytes", path);
    *size = gd_size(bytes);
    return *size > 0 ? gd_items(bytes) : "";
}

static bw_file *parse(attack_file *self) {
    const char *path = gd_text(self->source_path);
    size_t size = 0;
    const void *text = open_source(self, path, &size);
    if (!text) {
        gd_keep(&self->error, gd_string(gd_format("%s: error: there is no such file", path)));
        gd_error(gd_text(self->error));
        return NULL;
    }
    const bw_assets assets = {.open = open_source, .context = self};
    bw_file_error mistake;
    bw_file *file = bw_file_parse(path, text, size, &assets, &mistake);
    gd_keep(&self->error, file ? GD_NULL : gd_string(mistake.text));
    if (!file) {
        report_mistake(&mistake);
    }
    for (size_t i = 0; i < bw_file_count(file, BW_FILE_WARNINGS); i++) {
        const char *warning = bw_file_name(file, BW_FILE_WARNINGS, i);
        if (!strstr(warning, "while the scene has no 'bounds'")) { // Here the world node has them.
            gd.print_warning(warning, "bulletweave", path, 0, false);
        }
    }
    return file;
}

static void read_source(void *instance) {
    attack_file *self = instance;
    self->checked_at = unix_time();
    const gd_value old_sources = gd_call(self->sources, "duplicate");
    gd_keep(&self->sources, gd_empty(GD(DICTIONARY)));
    bw_file *file = gd_true(self->source_path) ? parse(self) : NULL;
    if (self->latest &&
        gd_true(GD_CALL(old_sources, "recursive_equal", self->sources, gd_int(1)))) {
        bw_file_free(file); // The editor reloads what we have already, and emitters should play on.
    } else if (file) {
        edition_release(self->latest);
        self->latest = gd_grow(NULL, 1, sizeof *self->latest);
        *self->latest = (file_edition){file, 1};
    }
    // Deferred, so that no script runs in the middle of a world's work.
    if (gd_true(GD_CALL(gd_self(self), "has_connections", gd_name("changed")))) {
        GD_CALL(gd_self(self), "call_deferred", gd_name("emit_changed"));
    }
}

/// Files are dated to the second, so a recent date only says that the contents are worth comparing.
static bool has_been_saved(const attack_file *self, gd_value path) {
    return gd_true(file_access("file_exists", path)) &&
           gd_to_int(file_access("get_modified_time", path)) >= self->checked_at - 2 &&
           strcmp(gd_text(file_access("get_md5", path)),
                  gd_text(GD_CALL(self->sources, "get", path))) != 0;
}

void attack_file_poll(attack_file *self) {
    const int64_t now = gd_to_int(gd_call(gd_singleton("Time"), "get_ticks_msec"));
    if (now - self->polled_at < POLL_MILLISECONDS) {
        return;
    }
    self->polled_at = now;
    const gd_value paths = gd_call(self->sources, "keys");
    for (size_t i = 0; i < gd_size(paths); i++) {
        if (has_been_saved(self, gd_at(paths, i))) {
            read_source(self);
            return;
        }
    }
    self->checked_at = unix_time();
}

static gd_value names_in(const attack_file *self, const bw_file_list *lists, size_t count) {
    const bw_file *file = self && self->latest ? self->latest->file : NULL;
    const gd_value names = gd_empty(GD(PACKED_STRING_ARRAY));
    for (size_t list = 0; list < count; list++) {
        for (size_t i = 0; i < bw_file_count(file, lists[list]); i++) {
            const gd_value name = gd_string(bw_file_name(file, lists[list], i));
            if (!gd_true(GD_CALL(names, "has", name))) {
                GD_CALL(names, "append", name);
            }
        }
    }
    return names;
}

gd_value attack_file_attacks(const attack_file *self) {
    return names_in(self, attack_lists, ATTACK_LIST_COUNT);
}

static gd_value get_attacks(void *self, const gd_value *arguments) {
    return attack_file_attacks(self);
}

static gd_value get_bullet_types(void *self, const gd_value *arguments) {
    return names_in(self, &(bw_file_list){BW_FILE_BULLETS}, 1);
}

static gd_value get_error(void *self, const gd_value *arguments) {
    return gd_as(((attack_file *)self)->error, GD(STRING));
}

static gd_value get_sources(void *self, const gd_value *arguments) {
    return gd_as(gd_call(((attack_file *)self)->sources, "keys"), GD(PACKED_STRING_ARRAY));
}

static gd_value reload(void *self, const gd_value *arguments) {
    read_source(self);
    return gd_bool(!gd_true(((attack_file *)self)->error));
}

static void destroy(void *instance) {
    attack_file *self = instance;
    edition_release(self->latest);
    gd_keep(&self->error, GD_NULL);
    gd_keep(&self->sources, GD_NULL);
}

static const gd_property properties[] = {
    {{"source_path", GD(STRING), GD_HINT_FILE, "*.yaml,*.yml"},
     offsetof(attack_file, source_path),
     "The file that it is read from.",
     .changed = read_source},
    {{0}},
};

static const gd_method methods[] = {
    {"get_attacks", get_attacks, GD(PACKED_STRING_ARRAY),
     .help = "The names of its emitters, patterns and BulletML, each of which can be fired."},
    {"get_bullet_types", get_bullet_types, GD(PACKED_STRING_ARRAY),
     .help = "The names of its bullets."},
    {"get_error", get_error, GD(STRING),
     .help = "The mistake in the file, with its line and column, or an empty string."},
    {"get_sources", get_sources, GD(PACKED_STRING_ARRAY),
     .help = "The paths of the file and of the meshes and BulletML that it names."},
    {"reload", reload, GD(BOOL),
     .help = "Reads the file again, and returns whether it has no mistake. Worlds take the new "
             "version in their next step. In the editor, and in a game that it runs, saving the "
             "file does this."},
    {0},
};

const gd_class attack_file_class = {
    .name = "BulletweaveFile",
    .parent = "Resource",
    .brief = "An attack file: bullets, patterns, emitters and beams.",
    .help =
        "Any [code].yaml[/code] or [code].yml[/code] file with the key "
        "[code]bulletweave[/code] loads as one of these. A file with a mistake still loads, and "
        "keeps its last good version. Its [code]scene[/code] section is ignored: nodes take "
        "its place.",
    .size = sizeof(attack_file),
    .properties = properties,
    .methods = {methods},
    .destroy = destroy,
};

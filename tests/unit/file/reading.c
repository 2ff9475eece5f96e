// Reading and playing attack files in tests.
#include "reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KEPT = 1024 };

static bw_file *files[MAX_KEPT];
static bw_scene *scenes[MAX_KEPT];
static char *texts[MAX_KEPT];
static size_t file_count, scene_count, text_count;
static const char *offered;

int free_readings(void **state) {
    while (scene_count > 0) {
        bw_scene_stop(scenes[--scene_count]);
    }
    while (file_count > 0) {
        bw_file_free(files[--file_count]);
    }
    while (text_count > 0) {
        free(texts[--text_count]);
    }
    offered = NULL;
    return free_worlds(state);
}

static char *new_text(size_t length) {
    assert_true(text_count < MAX_KEPT);
    texts[text_count] = calloc(length + 1, 1);
    assert_non_null(texts[text_count]);
    return texts[text_count++];
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = new_text(length);
    va_start(arguments, format);
    (void)vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

char *repeated(const char *head, const char *item, size_t count, const char *tail) {
    const size_t widest = strlen(item) + (strchr(item, '#') ? 32 : 0);
    char *text = new_text(strlen(head) + count * widest + strlen(tail));
    char *end = text + sprintf(text, "%s", head);
    for (size_t i = 0; i < count; i++) {
        for (const char *letter = item; *letter; letter++) {
            *end = *letter;
            end += *letter == '#' ? sprintf(end, "%u", (unsigned)i) : 1;
        }
    }
    memcpy(end, tail, strlen(tail) + 1);
    return text;
}

const char *unmarked(const char *text, unsigned *line, unsigned *column) {
    const char *mark = strchr(text, '^');
    *line = *column = 1;
    for (const char *at = text; at < mark; at++) {
        *line += *at == '\n';
        *column = *at == '\n' ? 1 : *column + ((*at & 0xC0) != 0x80);
    }
    return text_of("%.*s%s", (int)(mark - text), text, mark + 1);
}

void offer_asset(const char *text) {
    offered = text;
}

static const void *open_offered(void *context, const char *path, size_t *size) {
    (void)context;
    (void)path;
    *size = offered ? strlen(offered) : 0;
    return offered;
}

static const bw_assets assets = {.open = open_offered};

const bw_file *keep_file(bw_file *file, const bw_file_error *error) {
    if (!file) {
        fail_msg("%s", error->text);
    }
    assert_true(file_count < MAX_KEPT);
    return files[file_count++] = file;
}

const bw_file *parse_bytes(const void *bytes, size_t size) {
    bw_file_error error;
    return keep_file(bw_file_parse("test.yaml", bytes, size, &assets, &error), &error);
}

const bw_file *parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

const bw_file *read_file(const char *path) {
    bw_file_error error;
    return keep_file(bw_file_read(path, &error), &error);
}

show start_file(const bw_file *file, double seconds) {
    const bw_world_def def = bw_file_world_def_for(file, seconds, 1.0 / 60, NULL);
    show playing = {file, make_world_from(&def), NULL};
    bw_file_error error;
    if (bw_file_install(file, playing.world, &error) == BW_OK) {
        playing.scene = bw_scene_start(file, playing.world, NULL, &error);
    }
    if (!playing.scene) {
        fail_msg("%s", error.text);
    }
    assert_true(scene_count < MAX_KEPT);
    scenes[scene_count++] = playing.scene;
    return playing;
}

show start_text(const char *text) {
    return start_file(parse(text), 10.0);
}

bw_file_error mistake_in_bytes(const void *bytes, size_t size) {
    bw_file_error error;
    bw_file *file = bw_file_parse("test.yaml", bytes, size, &assets, &error);
    const bw_bool is_read = file != NULL;
    bw_file_free(file);
    if (is_read) {
        fail_msg("no mistake was found in: %.*s", size < 300 ? (int)size : 300,
                 (const char *)bytes);
    }
    return error;
}

bw_file_error mistake_in(const char *text) {
    return mistake_in_bytes(text, strlen(text));
}

void assert_says(const char *message, const char *words) {
    if (!strstr(message, words)) {
        fail_msg("\"%s\" does not say \"%s\"", message, words);
    }
}

bw_events run(show playing, double seconds) {
    for (int i = 0; i < (int)(seconds * 60.0 + 0.5); i++) {
        assert_ok(bw_scene_step(playing.scene, 1.0 / 60));
        assert_string_equal(bw_world_last_error(playing.world)->message, "");
        assert_int_equal(bw_world_stats(playing.world).refused, 0);
    }
    return bw_world_events(playing.world);
}

static int compare_ids(const void *left, const void *right) {
    const uint32_t a = ((const bw_bullet_id *)left)->index;
    const uint32_t b = ((const bw_bullet_id *)right)->index;
    return (a > b) - (a < b);
}

size_t list_bullets(bw_world *world, bw_bullet_state *bullets, size_t capacity) {
    const bw_filter active = bw_filter_default();
    const size_t count = bw_bullets_find(world, &active, NULL, NULL, 0);
    bw_bullet_id *ids = test_calloc(count + 1, sizeof *ids);
    assert_int_equal(bw_bullets_find(world, &active, ids, NULL, count), count);
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < count && i < capacity; i++) {
        bullets[i] = get_bullet(world, ids[i]);
    }
    test_free(ids);
    return count;
}

size_t list_type(bw_world *world, const char *type, bw_bullet_state *bullets, size_t capacity) {
    const bw_bullet_type_id id = bw_bullet_type_find(world, type);
    const size_t all = list_bullets(world, bullets, capacity);
    assert_true(all <= capacity);
    size_t count = 0;
    for (size_t i = 0; i < all; i++) {
        if (SAME_ID(bullets[i].type, id)) {
            bullets[count++] = bullets[i];
        }
    }
    return count;
}

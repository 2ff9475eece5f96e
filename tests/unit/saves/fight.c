// The fight of the tests of saves.
#include "fight.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };

static FILE *open_file(const char *folder, const char *name, const char *mode) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s%s", folder, name);
    FILE *const file = fopen(path, mode);
    if (file == NULL) {
        fail_msg("cannot open %s", path);
    }
    return file;
}

bytes read_bytes(const char *folder, const char *name) {
    FILE *const file = open_file(folder, name, "rb");
    bytes all = {calloc(MOST_BYTES, 1), 0};
    assert_non_null(all.data);
    all.size = fread(all.data, 1, MOST_BYTES - 1, file);
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
    return all;
}

void write_bytes(const char *folder, const char *name, const void *data, size_t size) {
    FILE *const file = open_file(folder, name, "wb");
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void save_world(bw_world *world, const char *folder, const char *name) {
    static unsigned char save[MOST_BYTES];
    const size_t size = bw_world_save(world, save, sizeof save);
    assert_int_not_equal(size, 0);
    write_bytes(folder, name, save, size);
}

bw_load_report load_world(bw_world *world, const char *folder, const char *name) {
    const bytes save = read_bytes(folder, name);
    bw_load_report report;
    const bw_result result = bw_world_load(world, save.data, save.size, &report);
    free(save.data);
    if (result != BW_OK) {
        fail_msg("%s", bw_world_last_error(world)->message);
    }
    return report;
}

static const void *open_asset(void *context, const char *path, size_t *size) {
    const bytes asset = read_bytes(KEPT, path);
    *size = asset.size;
    *(char **)context = asset.data;
    return asset.data;
}

static void close_asset(void *context, const void *data) {
    assert_ptr_equal(*(char **)context, data);
    free(*(char **)context);
}

bw_file *read_fight(const char *const *edits) {
    const bytes text = read_bytes(KEPT, "fight.yaml");
    for (; edits != NULL && edits[0] != NULL; edits += 2) {
        char *const at = strstr(text.data, edits[0]);
        assert_non_null(at);
        const char *const rest = at + strlen(edits[0]);
        memmove(at + strlen(edits[1]), rest, strlen(rest) + 1);
        memcpy(at, edits[1], strlen(edits[1]));
    }
    char *asset = NULL;
    const bw_assets assets = {.open = open_asset, .close = close_asset, .context = &asset};
    bw_file_error error;
    bw_file *const file =
        bw_file_parse("fight.yaml", text.data, strlen(text.data), &assets, &error);
    free(text.data);
    if (file == NULL) {
        fail_msg("%s", error.text);
    }
    return file;
}

fight start_fight(bw_world *world, bw_file *file) {
    bw_file_error error;
    bw_scene *const scene = bw_file_install(file, world, &error) == BW_OK
                                ? bw_scene_start(file, world, NULL, &error)
                                : NULL;
    if (scene == NULL) {
        fail_msg("%s", error.text);
    }
    return (fight){world, file, scene};
}

void stop_fight(fight *played) {
    bw_scene_stop(played->scene);
    bw_file_free(played->file);
}

void play_fight(const fight *played, int frames) {
    for (int i = 0; i < frames; i++) {
        assert_ok(bw_scene_step(played->scene, 1.0 / 60));
        assert_int_equal(bw_world_stats(played->world).refused, 0);
    }
}

void call_on_fight(const fight *played) {
    bw_world *const world = played->world;
    bw_fire_def from = bw_fire_def_default();
    from.seed = 5;
    from.age = 0.6;
    from.sweeps_age = true;
    assert_id(bw_emitter_start(world, bw_emitter_type_find(world, "sower"), &from));
    assert_id(bw_attack_fire_after(world, bw_pattern_find(world, "flower"), &from, 0.8));
    bw_shot shot = bw_shot_default();
    shot.velocity = v3(0, -2, 0);
    shot.age = 0.3f;
    assert_id(bw_bullet_shoot(world, bw_bullet_type_find(world, "missile"), &shot));
    shot.age = 0;
    assert_id(bw_bullet_shoot_after(world, bw_bullet_type_find(world, "slug"), &shot, 0.1));
    bw_filter sparks = bw_filter_default();
    sparks.type = bw_bullet_type_find(world, "spark");
    assert_int_not_equal(bw_bullets_cancel(world, &sparks), 0);
    bw_field_def slope = bw_field_def_default();
    slope.acceleration.y = -0.1f;
    assert_id(bw_field_create(world, &slope));
}

void save_fight(const fight *played, const char *folder) {
    static unsigned char save[1 << 16];
    const size_t size =
        bw_bulletml_runner_save(bw_scene_bulletml_runner(played->scene), save, sizeof save);
    assert_int_not_equal(size, 0);
    write_bytes(folder, "script.save", save, size);
    save_world(played->world, folder, "fight.save");
}

bw_load_report load_fight(const fight *played, const char *folder) {
    const bw_load_report report = load_world(played->world, folder, "fight.save");
    const bytes save = read_bytes(folder, "script.save");
    bw_load_report scripts;
    assert_ok(bw_bulletml_runner_load(bw_scene_bulletml_runner(played->scene), save.data, save.size,
                                      &scripts));
    free(save.data);
    assert_string_equal(scripts.text, "");
    assert_ok(bw_scene_resume(played->scene, SAVED_FRAME / 60.0));
    return report;
}

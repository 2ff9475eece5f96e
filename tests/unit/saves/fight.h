// Plays, saves and loads format1/fight.yaml, and keeps bytes in files. Each call fails the test if
// anything is refused.
#ifndef BW_TESTS_FIGHT_H
#define BW_TESTS_FIGHT_H

#include "support.h"

#include <bulletweave/scene.h>

#define KEPT BW_SOURCE_DIR "/tests/unit/saves/format1/"

/// The frame at which the fight is saved.
enum { SAVED_FRAME = 180 };

typedef struct bytes {
    char *data; ///< Terminated, and the caller's to free.
    size_t size;
} bytes;

bytes read_bytes(const char *folder, const char *name);
void write_bytes(const char *folder, const char *name, const void *data, size_t size);

void save_world(bw_world *world, const char *folder, const char *name);
bw_load_report load_world(bw_world *world, const char *folder, const char *name);

typedef struct fight {
    bw_world *world;
    bw_file *file;
    bw_scene *scene;
} fight;

/// The file, with each text in `edits`, a list that ends in null, replaced by the one after it.
bw_file *read_fight(const char *const *edits);

/// Installs a file, which it takes over, and starts its scene.
fight start_fight(bw_world *world, bw_file *file);
void stop_fight(fight *played);
void play_fight(const fight *played, int frames);

/// Makes calls whose work waits for the next step: late and delayed firings, events and a field.
void call_on_fight(const fight *played);

/// Writes fight.save and script.save.
void save_fight(const fight *played, const char *folder);

/// Loads those, and returns the world's report.
bw_load_report load_fight(const fight *played, const char *folder);

#endif

// Reading and playing attack files in tests. What is made here lasts until its test ends.
#ifndef BW_TESTS_READING_H
#define BW_TESTS_READING_H

#include "support.h"

#include <bulletweave/file.h>
#include <bulletweave/scene.h>

/// Lists a test whose files, scenes, texts and worlds are freed when it ends.
#define FILE_TEST(test) cmocka_unit_test_teardown(test, free_readings)

/// The first line of a file.
#define VERSION "bulletweave: 1\n"
/// Two lines, which define the bullet `orb`.
#define ORB VERSION "bullets: {orb: {}}\n"

/// A scene that is being played in a world of the size that its file asks for.
typedef struct show {
    const bw_file *file;
    bw_world *world;
    bw_scene *scene;
} show;

int free_readings(void **state);

/// The text that printf would print.
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
char *
text_of(const char *format, ...);

/// `head`, then `count` copies of `item` with each # replaced by the copy's number, then `tail`.
char *repeated(const char *head, const char *item, size_t count, const char *tail);

/// `text` without the ^ that marks a place in it. Writes that place's line and column.
const char *unmarked(const char *text, unsigned *line, unsigned *column);

/// The one asset, whatever its path, of the files that are parsed from now on; or null for none.
void offer_asset(const char *text);

// Each of these fails the test, with the message, if the file is refused.

const bw_file *keep_file(bw_file *file, const bw_file_error *error);
const bw_file *parse_bytes(const void *bytes, size_t size);
const bw_file *parse(const char *text);
const bw_file *read_file(const char *path);
show start_file(const bw_file *file, double seconds);
/// Has room for ten seconds.
show start_text(const char *text);

/// The mistake that `size` bytes must have.
bw_file_error mistake_in_bytes(const void *bytes, size_t size);
bw_file_error mistake_in(const char *text);
void assert_says(const char *message, const char *words);

/// Plays seconds * 60 steps, in which nothing may be refused, and returns the last events.
bw_events run(show playing, double seconds);

/// Writes up to `capacity` of the active bullets, in order of id, and returns how many there are.
size_t list_bullets(bw_world *world, bw_bullet_state *bullets, size_t capacity);

/// Likewise those of the type called `type`. All the world's bullets must fit.
size_t list_type(bw_world *world, const char *type, bw_bullet_state *bullets, size_t capacity);

#endif

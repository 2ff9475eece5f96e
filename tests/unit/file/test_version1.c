// Every release must open the files in version1/, which use each key of format version 1.
// They are frozen: add files, but never change one to make this pass.
#include "reading.h"

/// The file has fired `count` bullets that are active after a second.
static void assert_plays(const char *name, size_t count) {
    const show playing =
        start_file(read_file(text_of("%s/tests/unit/file/version1/%s", BW_SOURCE_DIR, name)), 3.0);
    run(playing, 1.0);
    assert_int_equal(list_bullets(playing.world, NULL, 0), count);
    run(playing, 2.0);
}

static void files_of_version_1_still_play(void **state) {
    (void)state;
    assert_plays("bullets.yaml", 4 + 3 * 4); // The missile has fired three rings of sparks.
    assert_plays("layers.yaml", 2 + 4 + 6 * 3 + 8 + 6 + 1 + 4);
    assert_plays("fight.yaml", 2 * 5 + 3 + 1 + 5); // Rings, a burst, a beam's head, a lone ring.
    assert_plays("windows.json", 6);
#ifdef BW_HAS_BULLETML
    assert_plays("script.yaml", 2);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {FILE_TEST(files_of_version_1_still_play)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Input at each limit that docs/files.md states is read, and input past it is refused.
#include "reading.h"

#define PATTERN(keys) ORB "patterns:\n  p: {bullet: orb, " keys

static void assert_past_limit(const char *text, const char *limit) {
    const bw_file_error error = mistake_in(text);
    assert_says(error.message, "limit");
    assert_says(error.message, limit);
}

/// `most` copies of `item` are read, and one more is refused.
static void assert_limit(const char *head, const char *item, size_t most, const char *tail,
                         const char *limit) {
    parse(repeated(head, item, most, tail));
    assert_past_limit(repeated(head, item, most + 1, tail), limit);
}

static const char *nested(const char *head, const char *open, const char *close, size_t depth,
                          const char *tail) {
    return repeated(repeated(head, open, depth, ""), close, depth, tail);
}

static void size_and_depth(void **state) {
    (void)state;
    assert_past_limit(repeated(VERSION, "        ", BW_FILE_MAX_BYTES / 8, ""), "16 MiB");
    parse(nested(VERSION "anchors: ", "[", "]", 63, ""));
    assert_past_limit(nested(VERSION "anchors: ", "[", "]", 64, ""), "64 levels");
    assert_past_limit(nested(VERSION "anchors: ", "{a: ", "}", 100000, ""), "64 levels");
    assert_past_limit(repeated(VERSION "anchors:\n", "- ", 100000, "x"), "64 levels");
}

/// Each of `levels` anchors holds the one before, `copies` times.
static const char *chain(const char *first, size_t copies, unsigned levels) {
    const char *text = text_of(VERSION "anchors:\n- &a0 %s\n", first);
    for (unsigned i = 1; i <= levels; i++) {
        text = repeated(text_of("%s- &a%u [", text, i), text_of("*a%u,", i - 1), copies, "]\n");
    }
    return text;
}

static void aliases_count_as_if_they_were_written_out(void **state) {
    (void)state;
    parse(chain("x", 10, 6));
    assert_past_limit(chain("x", 10, 30), "2000000 values");
    assert_past_limit(chain(repeated("", "x", 10000, ""), 10, 4), "33554432 bytes");
    assert_past_limit(chain("x", 1, 70), "64 levels");
}

static void bullets_in_one_attack(void **state) {
    (void)state;
    assert_limit(PATTERN("layers: ["), "ring: {count: 8},", 8, "]}", "16777216");
    assert_past_limit(repeated(PATTERN("layers: ["), "ring: {count: 65536},", 4, "]}"), "16777216");
    assert_past_limit(PATTERN("layers: [grid: {cells: [1e9, 1e9, 1e9]}]}"), "16777216");
    assert_limit(PATTERN("layers: [ring: {count: 8388608}], fork: ["), "{},", 2, "]}", "16777216");
}

static void parts_of_a_pattern(void **state) {
    (void)state;
    assert_limit(PATTERN("layers: ["), "rotate: {},", 32, "]}", "32");
    assert_limit(PATTERN("layers: [rotate: {}], fork: [layers: ["), "scale: {},", 31, "]]}", "32");
    assert_limit(PATTERN("fork: ["), "{},", 16, "]}", "16");
    assert_limit(PATTERN("layers: ["), "rotate: {speed: {base: 1, random: 1}},", 8, "]}", "8");
    assert_limit(PATTERN("layers: [rotate: {keys: ["), "{time: #, value: 1},", 256, "]}]}", "256");
    assert_limit(PATTERN("layers: [rotate: {bullets: ["), "orb,", 64, "]}]}", "64");
    parse(nested(PATTERN(""), "fork: [{", "}]", 8, "}"));
    assert_past_limit(nested(PATTERN(""), "fork: [{", "}]", 9, "}"), "8");
}

static void names_and_lists(void **state) {
    (void)state;
    assert_limit(VERSION "bullets: {", "x", 127, ": {}}", "127 bytes");
    assert_limit(VERSION "bullets: {orb: {hurts: [", "g#,", 31, "]}}", "32");
    assert_limit(VERSION "parameters: {", "p#: 0,", 64, "}", "64");
    assert_limit(VERSION "emitters: {e: {phases: [", "duration: 1,", 256, "]}}", "256");
    assert_limit(VERSION "anchors: [", "&a 0,", 262144, "]", "262144");
    assert_past_limit(repeated(VERSION "bullets: {", "b#,", 131073, "}"), "131072");
    assert_past_limit(repeated(VERSION "scene: {targets: [", "0,", 262145, "]}"), "262144");
    assert_past_limit(repeated(VERSION "scene: {fire: [", "0,", 262145, "]}"), "262144");
}

static void vertices_of_meshes(void **state) {
    (void)state;
    offer_asset(repeated("v 0 0 0\nf", " 1", 4194305, ""));
    assert_past_limit(PATTERN("layers: [mesh: {file: a.obj}]}"), "4194304");
    offer_asset(repeated("v unread\n", "f 1 1 1\n", 1398102, ""));
    assert_past_limit(PATTERN("layers: [mesh: {file: a.obj}]}"), "4194304");
    offer_asset(repeated("", "v # 0 0\n", 8192, ""));
    assert_past_limit(repeated(ORB "patterns:\n",
                               "  p#: {bullet: orb, layers: [mesh: {file: a.obj}]}\n", 513, ""),
                      "4194304");
}

static void a_file_of_thousands_of_definitions_installs(void **state) {
    (void)state;
    const char *bullets =
        repeated(VERSION "bullets:\n", "  b#: {radius: #}\n", 5000, "patterns:\n");
    const show playing =
        start_text(repeated(bullets, "  p#: {bullet: b#, layers: [ring: {count: 3}]}\n", 5000, ""));
    assert_ok(bw_scene_step(playing.scene, 31.0));
    const bw_attack_id attack = fire(playing.world, bw_pattern_find(playing.world, "p4321"));
    assert_int_equal(bw_world_stats(playing.world).patterns, 5000);
    assert_near(get_bullet(playing.world, get_leaf(playing.world, attack, 0)).radius, 4321, 0.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(size_and_depth),
        FILE_TEST(aliases_count_as_if_they_were_written_out),
        FILE_TEST(bullets_in_one_attack),
        FILE_TEST(parts_of_a_pattern),
        FILE_TEST(names_and_lists),
        FILE_TEST(vertices_of_meshes),
        FILE_TEST(a_file_of_thousands_of_definitions_installs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

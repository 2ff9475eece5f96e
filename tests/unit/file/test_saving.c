// Files play the same however they are saved, and in any locale.
#include "reading.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define TRIANGLE "v 0.5 0 0\nv 0 1.5 0\nv 0 0 2.5\nf 1 2 3\n"

static const char plain[] = "bulletweave: 1\n"
                            "bullets:\n"
                            "  orb: {radius: 0.5, lifetime: 1000}\n"
                            "patterns:\n"
                            "  fan:\n"
                            "    bullet: orb\n"
                            "    layers:\n"
                            "      - ring: {count: 4, speed: 2.5}\n"
                            "      - mesh: {file: a.obj}\n";

/// Four triangles have flown 2.5 out; the first has its corners along the axes.
static void assert_plays_as_plain(const void *bytes, size_t size) {
    offer_asset(TRIANGLE);
    const show playing = start_file(parse_bytes(bytes, size), 1.0);
    run(playing, 1.0);
    bw_bullet_state bullets[12];
    assert_int_equal(list_bullets(playing.world, bullets, 12), 12);
    assert_vec3(bullets[0].position, 3.0, 0.0, 0.0, 1e-5);
    assert_vec3(bullets[1].position, 2.5, 1.5, 0.0, 1e-5);
    assert_vec3(bullets[5].position, 0.0, 2.5, 2.5, 1e-5);
    bw_bullet_def type;
    assert_ok(bw_bullet_type_get(playing.world, bullets[0].type, &type));
    assert_near(type.radius, 0.5, 0.0);
    assert_near(type.lifetime, 1000.0, 0.0);
}

static void assert_text_plays_as_plain(const char *text) {
    assert_plays_as_plain(text, strlen(text));
}

static const char *with_line_ends(const char *text, const char *line_end) {
    const char *changed = "";
    for (const char *end; (end = strchr(text, '\n')) != NULL; text = end + 1) {
        changed = text_of("%s%.*s%s", changed, (int)(end - text), text, line_end);
    }
    return changed;
}

static void any_line_ends_marks_and_comments(void **state) {
    (void)state;
    assert_text_plays_as_plain(plain);
    assert_plays_as_plain(plain, strlen(plain) - 1);
    assert_text_plays_as_plain(with_line_ends(plain, "\r\n"));
    assert_text_plays_as_plain(with_line_ends(plain, "\r"));
    assert_text_plays_as_plain(with_line_ends(plain, "  \t# größer: [\n\n"));
    assert_text_plays_as_plain(text_of("\xEF\xBB\xBF%s", plain));
    assert_text_plays_as_plain(text_of("%s\x1A", plain));
    assert_text_plays_as_plain(text_of("%%YAML 1.2\n---\n%s...\n", plain));
    assert_text_plays_as_plain(text_of("---\n%s---\n", plain));
}

/// ASCII text in units of `width` bytes, after a byte-order mark if `marks` is 1. Returns its size.
static size_t widen_text(const char *text, size_t width, bool is_big_endian, size_t marks,
                         unsigned char *bytes) {
    const size_t count = marks + strlen(text);
    memset(bytes, 0, count * width);
    for (size_t i = 0; i < count; i++) {
        const unsigned code = i < marks ? 0xFEFFU : (unsigned)text[i - marks];
        bytes[i * width + (is_big_endian ? width - 1 : 0)] = (unsigned char)code;
        bytes[i * width + (is_big_endian ? width - 2 : 1)] = (unsigned char)(code >> 8);
    }
    return count * width;
}

static void utf16_with_a_mark_plays_and_other_wide_text_is_told_to_be_utf8(void **state) {
    (void)state;
    for (unsigned form = 0; form < 8; form++) {
        unsigned char bytes[4 * sizeof plain];
        const size_t size = widen_text(plain, form & 1 ? 4 : 2, form & 2, form >> 2, bytes);
        if (form == 4 || form == 6) {
            assert_plays_as_plain(bytes, size);
        } else {
            const bw_file_error error = mistake_in_bytes(bytes, size);
            assert_int_equal(error.line, 1);
            assert_says(error.message, "a zero byte; save the file in the UTF-8 encoding");
        }
    }
}

static void utf16_keeps_json_escapes_and_the_places_of_mistakes(void **state) {
    (void)state;
    for (unsigned order = 0; order < 2; order++) {
        unsigned char bytes[256];
        const char *json = "{\"bulletweave\": 1, \"bullets\": {\"\\ud83d\\udd25\": {}}}";
        const bw_file *file = parse_bytes(bytes, widen_text(json, 2, order, 1, bytes));
        assert_string_equal(bw_file_name(file, BW_FILE_BULLETS, 0), "\xF0\x9F\x94\xA5");
        size_t size = widen_text(VERSION "bullets:\n  a: {}\n b: {}\n", 2, order, 1, bytes);
        assert_says(mistake_in_bytes(bytes, size).text, ":4:2: error: wrong indentation");
        size = widen_text(VERSION "# a\x1B\n", 2, order, 1, bytes);
        assert_says(mistake_in_bytes(bytes, size).text, ":2:4: error: the control character");
    }
}

static void sections_in_any_order_and_numbers_in_any_spelling(void **state) {
    (void)state;
    assert_text_plays_as_plain("patterns:\n"
                               "  fan:\n"
                               "    layers:\n"
                               "    - ring:\n"
                               "        speed: +25E-1\n"
                               "        count: '4.0'\n"
                               "    - mesh: {file: .\\A.OBJ}\n"
                               "    bullet: \"orb\"\n"
                               "bullets: {orb: {lifetime: 1e3, radius: .5}}\n"
                               "emitters:\n"
                               "bulletweave: \"1\"\n");
}

static void anchors_and_merge_keys_where_own_and_earlier_keys_win(void **state) {
    (void)state;
    assert_text_plays_as_plain(VERSION
                               "anchors:\n"
                               "  - &small {radius: 0.5, lifetime: 1}\n"
                               "  - &large {radius: 9}\n"
                               "  - &ring {ring: {count: 4, speed: 2.5}}\n"
                               "bullets:\n"
                               "  orb: {lifetime: 1000, <<: [*small, *large]}\n"
                               "patterns:\n"
                               "  fan: {bullet: orb, layers: [*ring, mesh: {file: a.obj}]}");
}

static void json_with_tabs_and_escaped_names(void **state) {
    (void)state;
    assert_text_plays_as_plain(
        "{\n\t\"$schema\":\"a\\/b.json\",\"bulletweave\":1,\n"
        "\t\"bullets\":{\"\\ud83c\\udf38\":{\"radius\":0.5,\"lifetime\":1000.0}},\n"
        "\t\"patterns\":{\"fan\":{\"bullet\":\"🌸\",\"layers\":[\n"
        "\t\t{\"ring\":{\"count\":4,\"speed\":2.5}},{\"mesh\":{\"file\":\"a.obj\"}}]}}\n}");
}

static void names_in_any_script_stay_as_they_are_written(void **state) {
    (void)state;
    static const char *const names[] = {"弾", "пуля", "رصاصة", "big one", "no", "007", "1e3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const show playing = start_text(text_of(
            VERSION "bullets: {%s: {}}\npatterns: {p: {bullet: %s}}\n", names[i], names[i]));
        bw_bullet_state bullet;
        assert_int_equal(list_bullets(playing.world, &bullet, 1), 1);
        assert_same_id(bullet.type, bw_bullet_type_find(playing.world, names[i]));
    }
}

static uint64_t hash_of(const char *bullets) {
    const show playing = start_text(
        text_of(VERSION "bullets: {%s}\nscene: {fire: [bullet: a, {bullet: b, velocity: [1, 0]}]}",
                bullets));
    run(playing, 0.1);
    return bw_world_hash(playing.world);
}

static void the_order_of_definitions_leaves_the_hash_alone(void **state) {
    (void)state;
    assert_int_equal(hash_of("a: {hurts: [x]}, b: {hurts: [y]}"),
                     hash_of("b: {hurts: [y]}, a: {hurts: [x]}"));
}

static void numbers_round_as_strtod_rounds_them(void **state) {
    rng random = {5};
    for (int i = 0; i < 300; i++) {
        const double value = random_between(&random, -1.0, 1.0);
        const int digits = (int)random_below(&random, 20);
        const char *number = text_of("%.*fe%d", digits, value, 9 - (int)random_below(&random, 30));
        const bw_file *file = parse(text_of(VERSION "parameters: {a: %s}", number));
        assert_near(bw_file_parameter(file, "a"), strtod(number, NULL), 0.0);
        free_readings(state);
    }
}

static void a_mistake_keeps_its_place_after_a_mark_and_with_crlf(void **state) {
    (void)state;
    assert_says(mistake_in("\xEF\xBB\xBF{bulletweave: x}").text, ":1:15:");
    assert_says(mistake_in("bulletweave: 1\r\n\r\nbullets: 3\r\n").text, ":3:10:");
    assert_says(mistake_in("bulletweave: 1\r\n\r\n# \xFF\r\n").text, ":3:3:");
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
    (void)state;
    if (!setlocale(LC_ALL, "de_DE") && !setlocale(LC_ALL, "de_DE.UTF-8")) {
        assert_null(getenv("LOCPATH")); // Where it is set, the build has made that locale.
        skip();
    }
    assert_near(strtod("2.5", NULL), 2.0, 0.0);
    assert_text_plays_as_plain(plain);
}

static void a_surrogate_pair_is_one_character_and_half_of_one_is_a_mistake(void **state) {
    (void)state;
    static const char text[] = VERSION "bullets: {12: {}}\npatterns: {p: {bullet: 12}}\n";
    const size_t digits = 1 + (size_t)(strstr(text, "12") - text);
    unsigned char bytes[2 * sizeof text];
    widen_text(text, 2, false, 1, bytes);
    static const unsigned char fire[] = {0x3D, 0xD8, 0x25, 0xDD}; // U+1F525
    memcpy(bytes + 2 * digits, fire, sizeof fire);
    memcpy(bytes + sizeof bytes - 10, fire, sizeof fire);
    const show playing = start_file(parse_bytes(bytes, sizeof bytes), 1.0);
    assert_id(bw_bullet_type_find(playing.world, "\xF0\x9F\x94\xA5"));
    bytes[2 * digits + 3] = 0;
    assert_int_equal(mistake_in_bytes(bytes, sizeof bytes).code, BW_ERROR_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(any_line_ends_marks_and_comments),
        FILE_TEST(utf16_with_a_mark_plays_and_other_wide_text_is_told_to_be_utf8),
        FILE_TEST(utf16_keeps_json_escapes_and_the_places_of_mistakes),
        FILE_TEST(sections_in_any_order_and_numbers_in_any_spelling),
        FILE_TEST(anchors_and_merge_keys_where_own_and_earlier_keys_win),
        FILE_TEST(json_with_tabs_and_escaped_names),
        FILE_TEST(names_in_any_script_stay_as_they_are_written),
        FILE_TEST(the_order_of_definitions_leaves_the_hash_alone),
        FILE_TEST(numbers_round_as_strtod_rounds_them),
        FILE_TEST(a_mistake_keeps_its_place_after_a_mark_and_with_crlf),
        FILE_TEST(a_decimal_comma_locale_changes_nothing),
        FILE_TEST(a_surrogate_pair_is_one_character_and_half_of_one_is_a_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

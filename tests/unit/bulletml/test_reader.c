// Reading BulletML files: what is refused and how, what is only warned of, and encodings.
#include "arcade.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_contains(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}

static void assert_mistake(const char *text, uint32_t line, const char *cause) {
    bw_file_error error;
    assert_null(bw_bulletml_parse("bad.xml", text, strlen(text), &error));
    assert_contains(error.message, cause);
    assert_int_equal(error.code, BW_ERROR_DATA);
    assert_int_equal(error.line, line);
}

static void assert_warning(const char *text, const char *cause) {
    bw_bulletml *const file = compile_text(text);
    const bw_bulletml_info info = bw_bulletml_get_info(file);
    assert_int_equal(info.warning_count, 1);
    assert_contains(info.warning->text, ": warning: ");
    assert_contains(info.warning->message, cause);
    bw_bulletml_free(file);
}

/// `head`, then `count` copies of `open`, `middle`, as many of `close`, and `tail`. For free().
static char *nest(const char *head, const char *open, const char *middle, const char *close,
                  const char *tail, size_t count) {
    char *const text = malloc(count * (strlen(open) + strlen(close)) + 1024);
    assert_non_null(text);
    char *end = text + sprintf(text, "%s", head);
    for (size_t i = 0; i <= 2 * count; i++) {
        end += sprintf(end, "%s", i < count ? open : i == count ? middle : close);
    }
    sprintf(end, "%s", tail);
    return text;
}

static void a_mistake_has_its_file_line_and_column(void **state) {
    (void)state;
    const char text[] = BULLETML("\r\n" TOP("\r\n  " CALL("nope", "")));
    bw_file_error error;
    assert_null(bw_bulletml_parse("a\033b.xml", text, sizeof text - 1, &error));
    assert_string_equal(error.text,
                        "a?b.xml:3:3: error: unknown label \"nope\": no <action> has it");
}

static void malformed_xml_is_refused(void **state) {
    (void)state;
    assert_mistake("", 1, "malformed XML");
    assert_mistake("<bulletml>\n<action>\n</bulletml>", 3, "<action> from line 2 is not closed");
    assert_mistake("\n\n<bulletml>\n<action label=top/>", 4, "malformed XML");
    assert_mistake("<html/>", 1, "must be <bulletml>");
    assert_mistake(BULLETML("\n<acton/>"), 2, "did you mean <action>?");
    assert_mistake(BULLETML("<changespeed/>"), 1, "did you mean <changeSpeed>?");
    assert_mistake(BULLETML(TOP("\n" TURN("absolut", "1", "1"))), 2, "unknown type \"absolut\"");
}

static void missing_parts_are_refused(void **state) {
    (void)state;
    assert_mistake(BULLETML(TOP("\n<fire/>")), 2, "<fire> needs <bullet> or <bulletRef>");
    assert_mistake(BULLETML(TOP("<repeat><action/></repeat>")), 1, "<repeat> needs <times>");
    assert_mistake(BULLETML(TOP("<repeat><times>1</times></repeat>")), 1, "needs <action>");
    assert_mistake(BULLETML(TOP("<accel/>")), 1, "<accel> needs <term>");
    assert_mistake(BULLETML(TOP("<changeSpeed>" TERM("1") "</changeSpeed>")), 1, "needs <speed>");
    assert_mistake(BULLETML(TOP("<fireRef/>")), 1, "<fireRef> needs a label");
    assert_mistake(BULLETML(TOP("<fire><bulletRef label='top'/></fire>")), 1, "no <bullet> has it");
}

static void bad_expressions_are_refused(void **state) {
    (void)state;
    static const char *const bad[] = {"1+", "(1",   "1)",  "1 2", "1.2.3", "$",   "$foo", "$33",
                                      "*2", "2(3)", "abc", ".",   "1e",    "1,5", "0x10", "nan"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        char text[256];
        sprintf(text, BULLETML(TOP("\n" WAIT("%s"))), bad[i]);
        assert_mistake(text, 2, "bad expression in <wait>");
    }
    assert_mistake(BULLETML(TOP("<wait> </wait>")), 1, "<wait> is empty");
}

static void recursion_with_no_wait_is_refused(void **state) {
    (void)state;
    assert_mistake(BULLETML(TOP(MARK "\n" CALL("top", ""))), 2, "endless recursion");
    assert_mistake(BULLETML(TOP(WAIT("5") CALL("a", "")) NAMED("a", WAIT("0") CALL("b", ""))
                                NAMED("b", "\n" CALL("a", "") WAIT("1"))),
                   2, "endless recursion");
}

static void entities_are_never_expanded(void **state) {
    (void)state;
    assert_mistake("<!DOCTYPE bulletml [\n<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]>" BULLETML("&b;"),
                   2, "entity \"a\" is not allowed");
    assert_mistake("<!DOCTYPE bulletml [<!ENTITY a SYSTEM 'absent.xml'>]>" BULLETML("&a;"), 1,
                   "not allowed");
    assert_mistake("<!DOCTYPE bulletml SYSTEM 'absent.dtd'>\n" BULLETML("&a;"), 2, "not allowed");
    bw_bulletml_free(compile_text(BULLETML(NAMED("top&amp;", WAIT("&#49;")))));
}

static void a_doctype_is_not_opened(void **state) {
    (void)state;
    FILE *const dtd = fopen("unread.dtd", "w");
    assert_non_null(dtd);
    assert_true(fputs("<!ENTITY one '1'>", dtd) >= 0);
    assert_int_equal(fclose(dtd), 0);
    bw_bulletml_free(compile_text("<!DOCTYPE bulletml SYSTEM 'unread.dtd'>" BULLETML(TOP(""))));
    assert_int_equal(remove("unread.dtd"), 0);
}

static void limits_are_kept(void **state) {
    (void)state;
    char *text = nest("<bulletml>", "<action>", "", "</action>", "</bulletml>", 100000);
    assert_mistake(text, 1, "nest more than 128 deep");
    free(text);
    text = nest("<bulletml><wait>", "(", "1", ")", "</wait></bulletml>", 100000);
    assert_mistake(text, 1, "more than 32 brackets");
    free(text);
    text =
        nest("<!DOCTYPE bulletml [<!ATTLIST vanish", " a CDATA 'b'", ">]>", "", "<bulletml/>", 65);
    assert_mistake(text, 1, "declares more than 64 attributes");
    free(text);
    text = nest("<bulletml>", " ", "", " ", "</bulletml>", BW_BULLETML_MAX_BYTES / 2);
    assert_mistake(text, 1, "larger than");
    char *end = text + sprintf(text, "<bulletml>" TOP(CALL("0", "")));
    for (int i = 0; i < 1000; i++) {
        end += sprintf(end, NAMED("%d", CALL("%d", "")), i, i + 1);
    }
    sprintf(end, NAMED("1000", "") "</bulletml>");
    assert_mistake(text, 1, "calls nest more than 256 deep");
    free(text);
}

static void labels_inside_one_element_cannot_make_compiling_quadratic(void **state) {
    (void)state;
    enum { LABELS = 2000 };
    char *const text = malloc(LABELS * 64);
    assert_non_null(text);
    char *end = text + sprintf(text, "<bulletml><action>");
    for (int i = 0; i < LABELS; i++) {
        end += sprintf(end, NAMED("top%d", ""), i);
    }
    sprintf(end, "</action></bulletml>");
    assert_mistake(text, 1, "too many labels are used inside other elements");
    free(text);
}

static void the_deepest_expression_evaluates(void **state) {
    (void)state;
    char *const text = nest("<bulletml><action label='top'><fire><bullet/><speed>", "1+1*(",
                            "1+1*1", ")", "</speed></fire></action></bulletml>", 32);
    arcade a = arcade_play(text, 2);
    assert_near(d3_length(widen(arcade_bullet(&a, 0).position)), 34.0, 1e-4);
    arcade_close(&a);
    free(text);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    const char text[] = "<?xml version='1.0' encoding='Shift_JIS'?><!-- \x92\x65 -->" BULLETML(
        TOP(REPEAT("2+$rank", SHOT("9", "1", ACTION(TURN("aim", "0", "5"))))));
    for (size_t size = 0; size < sizeof text - 1; size++) {
        char *const cut = malloc(size + (size == 0));
        assert_non_null(cut);
        assert_null(bw_bulletml_parse("cut.xml", memcpy(cut, text, size), size, NULL));
        free(cut);
    }
    bw_bulletml_free(compile_text(text));
}

static void what_can_hardly_be_meant_is_warned_of(void **state) {
    (void)state;
    assert_warning(BULLETML(NAMED("main", "")), "nothing plays");
    assert_warning(BULLETML(TOP(SHOT("0", "1", WAIT("3")))), "<wait> does nothing");
    assert_warning(BULLETML(TOP("") NAMED("spare", CALL("gone", ""))), "unknown label \"gone\"");
    assert_warning(BULLETML(TOP("oops")), "\"oops\"");
    assert_warning(BULLETML(TOP("<vanish typ='aim'/>")), "unknown attribute \"typ\"");
    assert_warning(BULLETML(TOP(CALL("a", "")) NAMED("b", NAMED("a", ""))), "what follows it");
    assert_warning(BULLETML(TOP(CALL("top2", "")) NAMED("top2", "")), "ends with it");
}

/// Returns the velocity of the one bullet that `text` fires.
static bw_vec3 velocity_of_shot(const char *text) {
    arcade a = arcade_play(text, 3);
    assert_int_equal(arcade_count(&a), 1);
    const bw_vec3 velocity = arcade_bullet(&a, 0).velocity;
    arcade_close(&a);
    return velocity;
}

static void elements_that_a_game_added_are_skipped_with_all_that_they_hold(void **state) {
    (void)state;
    static const char *const added[] = {
        "<sprite>1</sprite>",
        "<size/>",
        "<option><speed>9</speed><acton/></option>",
        "<bulletType/>",
        "<g:speed>9</g:speed>",
        "<speed xmlns='urn:game'>9</speed>",
    };
    for (size_t i = 0; i < sizeof added / sizeof added[0]; i++) {
        char text[256];
        sprintf(text, BULLETML(TOP("\n\n" SHOT("90", "%s2", "%s"))), added[i], added[i]);
        bw_bulletml *const file = compile_text(text);
        const bw_bulletml_info info = bw_bulletml_get_info(file);
        assert_int_equal(info.warning_count, 2);
        assert_int_equal(info.warning->line, 3);
        assert_contains(info.warning->message, "is skipped");
        bw_bulletml_free(file);
        assert_vec3(velocity_of_shot(text), 120, 0, 0, 1e-3);
    }
    assert_vec3(
        velocity_of_shot("<bulletml xmlns='urn:a'><action label='top' xmlns='urn:a'>"
                         "<action xmlns=''>" SHOT("90", "2", "") "</action></action></bulletml>"),
        120, 0, 0, 1e-3);
    assert_mistake(BULLETML("<changeDir/>"), 1, "did you mean <changeDirection>?");
    assert_mistake(BULLETML("<reapet/>"), 1, "did you mean <repeat>?");
}

static void an_empty_direction_is_zero_and_a_type_may_be_in_any_case(void **state) {
    (void)state;
    assert_vec3(velocity_of_shot(BULLETML(TOP(SHOT(" ", "1", "")))), 0, -60, 0, 1e-3);
    assert_vec3(velocity_of_shot("<bulletml type='Horizontal'>" TOP(
                    "<fire>" DIRECTION("ABSOLUTE", "180") "<bullet/></fire>") "</bulletml>"),
                60, 0, 0, 1e-3);
}

static void info_describes_the_file(void **state) {
    (void)state;
    bw_bulletml *const file = compile_text(
        "<bulletml type='horizontal'>" TOP(REPEAT("2", CALL("a", PARAM("1")))) NAMED("top2", "")
            NAMED("a", WAIT("$2")) "<bullet label='z'/><bullet label='b'/>"
                                   "<bullet label='z'/></bulletml>");
    const bw_bulletml_info info = bw_bulletml_get_info(file);
    assert_true(info.horizontal);
    assert_null(info.warning);
    assert_int_equal(info.top_actions, 2);
    assert_int_equal(info.stack_size, 5); // Two frames, a counter and two parameters.
    assert_int_equal(info.label_count, 2);
    assert_string_equal(info.labels[0], "b");
    assert_string_equal(info.labels[1], "z");
    bw_bulletml_free(file);
}

#define JAPANESE(encoding, label)                                                                  \
    "<?xml version='1.0' encoding='" encoding "'?>\r\n<!-- " label " -->\r\n" BULLETML(            \
        TOP("<fire><bulletRef label='" label "'/></fire>") "<bullet label='" label "'/>")
#define TAMA "\xE5\xBC\xBE" // U+5F3E, a bullet.

static void assert_label(const void *bytes, size_t size, const char *label) {
    bw_file_error error;
    bw_bulletml *const file = bw_bulletml_parse("japanese.xml", bytes, size, &error);
    assert_string_equal(error.text, "");
    if (label != NULL) {
        assert_string_equal(bw_bulletml_get_info(file).labels[0], label);
    }
    bw_bulletml_free(file);
}

static void assert_text_label(const char *text, const char *label) {
    assert_label(text, strlen(text), label);
}

static void byte_encodings_load(void **state) {
    (void)state;
#ifdef BW_HAS_ICONV
    const char *const converted = TAMA;
#else
    const char *const converted = NULL;
#endif
    assert_text_label(JAPANESE("UTF-8", TAMA), TAMA);
    assert_text_label("\xEF\xBB\xBF" JAPANESE("UTF-8", TAMA), TAMA);
    assert_text_label("\r\n" JAPANESE("UTF-8", TAMA) "\x1A", TAMA);
    assert_text_label("\xEF\xBB\xBF\r\n" JAPANESE("UTF-8", TAMA), TAMA);
    assert_text_label(JAPANESE("Shift_JIS", "\x92\x65"), converted);
    assert_text_label(JAPANESE("EUC-JP", "\xC3\xC6"), converted);
    assert_text_label(JAPANESE("ISO-8859-1", "\xE9"), "\xC3\xA9");
#ifdef BW_HAS_ICONV
    assert_text_label(JAPANESE("shift_jis", "\x87\x40\xB1\x83\x5C"), "①ｱソ");
    assert_text_label(JAPANESE("EUC-JP", "\x8E\xB1\x8F\xB0\xA1"), "ｱ丂");
    assert_text_label(JAPANESE("windows-1252", "\x80"), "€");
#endif
}

static void bytes_that_are_not_in_the_declared_encoding_are_refused(void **state) {
    (void)state;
    assert_mistake(JAPANESE("UTF-8", "\x92\x65"), 2, "the byte 0x92 is not valid");
    assert_mistake("<bulletml>\n\n<!-- \xC3\xC6 -->", 3, "save the file as UTF-8");
    assert_mistake(JAPANESE("UTF-16", TAMA), 1, "encoding specified in XML declaration");
#ifdef BW_HAS_ICONV
    assert_mistake(JAPANESE("no-such-thing", "a"), 1, "unknown encoding");
    assert_mistake(JAPANESE("EUC-JP", "\xC3\x65"), 2, "the byte 0xC3 is not valid");
#endif
}

static void utf16_loads_in_either_order_with_or_without_a_mark(void **state) {
    (void)state;
    const char text[] = "^" JAPANESE("UTF-16", "#");
    for (size_t high = 0; high < 2; high++) {
        unsigned char bytes[2 * sizeof text];
        for (size_t i = 0; i < sizeof text; i++) {
            const unsigned unit = text[i] == '^'   ? 0xFEFF
                                  : text[i] == '#' ? 0x5F3E
                                                   : (unsigned)text[i];
            bytes[2 * i + high] = (unsigned char)(unit >> 8);
            bytes[2 * i + 1 - high] = (unsigned char)unit;
        }
        assert_label(bytes, sizeof bytes - 2, TAMA);
        assert_label(bytes + 2, sizeof bytes - 4, TAMA);
    }
}

static void absent_files_and_null_arguments_are_refused(void **state) {
    (void)state;
    bw_file_error error;
    assert_null(bw_bulletml_read("absent.xml", &error));
    assert_contains(error.text, "absent.xml:1:1: error: cannot open");
    assert_null(bw_bulletml_read(".", NULL));
    assert_null(bw_bulletml_read(NULL, &error));
    assert_int_equal(error.code, BW_ERROR_ARGUMENT);
    assert_null(bw_bulletml_parse("a.xml", NULL, 4, &error));
    assert_string_equal(error.message, "text is null");
    assert_int_equal(bw_bulletml_get_info(NULL).top_actions, 0);
    bw_bulletml_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_mistake_has_its_file_line_and_column),
        WORLD_TEST(malformed_xml_is_refused),
        WORLD_TEST(missing_parts_are_refused),
        WORLD_TEST(bad_expressions_are_refused),
        WORLD_TEST(recursion_with_no_wait_is_refused),
        WORLD_TEST(entities_are_never_expanded),
        WORLD_TEST(a_doctype_is_not_opened),
        WORLD_TEST(limits_are_kept),
        WORLD_TEST(labels_inside_one_element_cannot_make_compiling_quadratic),
        WORLD_TEST(the_deepest_expression_evaluates),
        WORLD_TEST(every_truncation_is_refused),
        WORLD_TEST(what_can_hardly_be_meant_is_warned_of),
        WORLD_TEST(elements_that_a_game_added_are_skipped_with_all_that_they_hold),
        WORLD_TEST(an_empty_direction_is_zero_and_a_type_may_be_in_any_case),
        WORLD_TEST(info_describes_the_file),
        WORLD_TEST(byte_encodings_load),
        WORLD_TEST(bytes_that_are_not_in_the_declared_encoding_are_refused),
        WORLD_TEST(utf16_loads_in_either_order_with_or_without_a_mark),
        WORLD_TEST(absent_files_and_null_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

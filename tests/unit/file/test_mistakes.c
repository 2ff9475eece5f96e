// Each kind of mistake gets its line, its column and its cause.
#include "reading.h"

#include <string.h>

#define BULLET(keys) VERSION "bullets:\n  orb: {" keys "}\n"
#define LAYER(layer) ORB "patterns:\n  p:\n    bullet: orb\n    layers:\n      - " layer "\n"
#define EMITTER(keys) ORB "parameters: {rank: 1}\nemitters:\n  e: {" keys "}\n"
#define TARGET(keys) ORB "scene:\n  targets:\n    - {" keys "}\n"
#define PATTERN "patterns: {p: {bullet: orb}}\n"
#define FIRE(keys)                                                                                 \
    ORB "scene:\n  targets: [{name: ship, parts: [{name: bow, sphere: 1}]}]\n"                     \
        "  fire:\n    - {" keys "}\n"

/// In `text`, a ^ stands before the place of the mistake.
typedef struct mistake {
    const char *text, *cause;
} mistake;

static void assert_found(mistake expected) {
    unsigned line;
    unsigned column;
    const bw_file_error error = mistake_in(unmarked(expected.text, &line, &column));
    assert_says(error.message, expected.cause);
    assert_string_equal(error.text,
                        text_of("test.yaml:%u:%u: error: %s", line, column, error.message));
    assert_int_equal(error.line, line);
    assert_int_equal(error.column, column);
}

static void assert_all_found(const mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_found(mistakes[i]);
    }
}

static void broken_yaml(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"^", "empty"},
        {"^# only a comment\n", "empty"},
        {"^- 1\n", "expected a map"},
        {VERSION "bullets:\n^\torb: {}\n", "tab"},
        {VERSION "bullets: {orb: {}\n^", "starts at line 2, column 10"},
        {VERSION "bullets:\n  a: {}\n ^b: {}\n", "invalid YAML"},
        {"^```yaml\n" VERSION "```\n", "Markdown"},
        {"{\n  ^// Mine\n  \"bulletweave\": 1\n}\n", "comments start with '#'"},
        {VERSION "bullets: {orb: {^color: #f58}}\n", "needs quotes"},
        {VERSION "# color: #f58 // old\nbullets:\n^\torb: {}\n", "tab"},
        {VERSION "bullets:^\xC2\xA0\n  orb: {}\n", "no-break space"},
        {VERSION "anchors: \"open\n^", "quoted scalar"},
        {VERSION "---\n^bulletweave: 1\n", "second document"},
        {VERSION "# caf^\xE9\n", "invalid UTF-8"},
        {VERSION "anchors: a^\x1B[2J\n", "U+001B"},
        {VERSION "anchors: ^\"a\\0b\"\n", "zero byte"},
        {VERSION "anchors: ^!include other.yaml\n", "unknown tag '!include'"},
        {VERSION "^[a]: 1\n", "a key must be a name"},
        {VERSION "anchors: [&base 1, ^*bass]\n", "did you mean 'base'?"},
        {VERSION "anchors: &loop [^*loop]\n", "recursive"},
        {BULLET("<<: ^3"), "merge key"},
        {BULLET("radius: 1, ^radius: 2"), "repeated key 'radius'"},
        {ORB "^bullets: {}\n", "line 2"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
}

static const char *const tidy_lines[] = {
    "bulletweave: 1",
    "bullets:",
    "  orb:",
    "    radius: 0.5",
    "    lifetime: 8",
    "    hurts: [players]",
    "  dart: {radius: 1}",
    "patterns:",
    "  fan:",
    "    bullet: orb",
    "    layers:",
    "      - rotate: {speed: 9}",
    "      - ring:",
    "          count: 4",
    "          speed: 2",
    "      - mesh: {file: a.obj}",
    "emitters:",
    "  gun:",
    "    pattern: fan",
    "    every: 1",
    "scene:",
    "  targets:",
    "    - name: ship",
    "      sphere: 1",
    "  fire:",
    "    - emitter: gun",
};

static const char *with_indent(size_t changed, int indent) {
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(tidy_lines); i++) {
        const char *line = tidy_lines[i];
        text = i == changed ? text_of("%s%*s%s\n", text, indent, "", line + strspn(line, " "))
                            : text_of("%s%s\n", text, line);
    }
    return text;
}

static void a_wrong_indent_of_any_line_is_blamed_on_that_line(void **state) {
    size_t refused = 0;
    for (size_t line = 0; line < COUNT_OF(tidy_lines); line++) {
        const int right = (int)strspn(tidy_lines[line], " ");
        for (int indent = right < 2 ? 0 : right - 2; indent <= right + 2; indent++) {
            const char *text = with_indent(line, indent);
            bw_file_error error;
            bw_file_free(bw_file_parse("a.yaml", text, strlen(text), NULL, &error));
            // Some shifts change nothing, and only the missing mesh is left to report.
            if (!strstr(error.message, "no hook for assets")) {
                assert_says(error.text, text_of("a.yaml:%u:%d: error: wrong indentation: this line "
                                                "needs an indent of %d, not %d",
                                                (unsigned)line + 1, indent + 1, right, indent));
                refused++;
            }
            free_readings(state);
        }
    }
    assert_true(refused > 3 * COUNT_OF(tidy_lines));
}

static void indentation_is_mentioned_for_two_slips_and_not_for_other_mistakes(void **state) {
    (void)state;
    assert_found((mistake){VERSION "bullets:\n  a: {}\n ^b: {}\nbeams:\n  a: {}\n   b: {}\n",
                           "check the indentation"});
    assert_null(strstr(mistake_in(VERSION "bullets:\n  a:\n    mass: 1\n").message, "indent"));
}

static void wrong_versions(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"^bullets: {}\n", "version is missing"},
        {"lasers: {}\nbulletweave: ^2\n", "version 2 is newer"},
        {"bulletweave: ^0\n", "whole number from 1"},
        {"bulletweave: ^one\n", "not 'one'"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
}

static void unknown_names_come_with_the_nearest(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"^bulletwave: 1\n", "did you mean 'bulletweave'?"},
        {VERSION "^pattern: {}\n", "did you mean 'patterns'?"},
        {BULLET("^raduis: 1"), "unknown key 'raduis'; did you mean 'radius'?"},
        {BULLET("^Colour: 1"), "did you mean 'color'?"},
        {BULLET("bounce: {^zzz: 1}"), "the choices are count, keep, scatter, friction"},
        {BULLET("^radius:1"), "space after the colon"},
        {BULLET("radius: 0,^5"), "point, not a comma"},
        {BULLET("facing: ^camra"), "did you mean 'camera'?"},
        {BULLET("children: [pattern: ^burst]"), "unknown pattern 'burst'; the file defines none"},
        {VERSION "bullets: {弾幕: {^lifetim: 1}}\n", "did you mean 'lifetime'?"},
        {ORB "patterns: {p: {bullet: ^orbs}}\n", "unknown bullet 'orbs'; did you mean 'orb'?"},
        {LAYER("^rign: {count: 3}"), "unknown layer 'rign'; did you mean 'ring'?"},
        {LAYER("ring: {count: 3, bullets: [orb, ^rob]}"), "did you mean 'orb'?"},
        {EMITTER("phases: [emitter: ^ee]"), "unknown emitter 'ee'"},
        {EMITTER("beam: ^ray"), "unknown beam 'ray'"},
        {EMITTER("bullet: orb, every: {base: 1, per_parameter: {^rnak: 1}}"), "mean 'rank'?"},
        {FIRE("bullet: orb, target: ^shop"), "unknown target 'shop'; did you mean 'ship'?"},
        {FIRE("pattern: p, attach: ship, attach_part: ^bov") PATTERN, "did you mean 'bow'?"},
        {FIRE("pattern: p, attach_part: ^bow") PATTERN, "needs 'attach'"},
        {FIRE("cancel: {bullet: ^rice}"), "the choices are orb"},
        {FIRE("cancel: {bullets: [orb, ^rice]}"), "the choices are orb"},
        {FIRE("cancel: {bullets: ^[]}"), "leave it out to pick every kind"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
}

static void wrong_values(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {BULLET("radius: ^-1"), "'radius' must be a number that is not negative, not '-1'"},
        {BULLET("radius: ^big"), "not 'big'"},
        {BULLET("radius: ^.nan"), "not '.nan'"},
        {BULLET("radius: ^.inf"), "not '.inf'"},
        {BULLET("radius: ^1e999"), "too large"},
        {BULLET("radius: ^\"0,5\""), "not '0,5'"},
        {BULLET("radius: ^[1]"), "not a list of 1"},
        {BULLET("lifetime: ^0"), "above 0, or 'forever'"},
        {BULLET("pierce: ^1.5"), "whole number"},
        {BULLET("size: ^[1, -1]"), "must not be negative"},
        {BULLET("sticks: ^maybe"), "true or false"},
        {BULLET("color: ^red"), "colour in quotes"},
        {BULLET("draw_order: ^0.5"), "whole number from -100 to 100"},
        {LAYER("ring: {count: 3, colors: [\"#fff\", ^red]}"), "colour in quotes"},
        {LAYER("ring: {count: 3, gradient: ^[]}"), "a list of colours"},
        {BULLET("acceleration: ^[1, 2, 3, 4]"), "vector of 2 or 3"},
        {BULLET("acceleration: [1, ^x]"), "not 'x'"},
        {BULLET("hurts: ^{a: 1}"), "list of group names"},
        {BULLET("min_speed: ^5, max_speed: 2"), "at most 'max_speed'"},
        {VERSION "bullets: ^[orb]\n", "must be a map"},
        {VERSION "bullets: {^\"a\\eb\": {}}\n", "the name 'a?b' holds a control character"},
        {LAYER("^ring"), "such as 'ring: {count: 6}'"},
        {LAYER("ring: {count: ^0}"), "whole number from 1"},
        {LAYER("rotate: {axis: ^[0, 0, 0]}"), "must not be zero"},
        {LAYER("rotate: {active: ^[2, 1]}"), "end before it begins"},
        {LAYER("rotate: {keys: [{time: 1, value: 0}, ^{time: 1, value: 1}]}"), "later"},
        {LAYER("scale: {factor: ^[1, 2], resize: true}"), "not a vector"},
        {LAYER("linear: {paths: ^[]}"), "at least one path"},
        {LAYER("polygon: {sides: ^2, count: 4}"), "at least 3"},
        {LAYER("mesh: {file: ^gone.obj}"), "'gone.obj': there is no such asset"},
        {LAYER("mesh: {file: ^ship.blend}"), "must end in .obj"},
        {EMITTER("bullet: orb, every: ^0"), "at least 0.0001"},
        {TARGET("name: a, sphere: ^0"), "above 0"},
        {TARGET("name: a, sphere: ^1e-40"), "too small"},
        {TARGET("name: a, box: ^[1, -1, 1]"), "must not be negative"},
        {TARGET("name: a, plane: ^[0, 0]"), "must not be zero"},
        {ORB "scene: {bounds: ^{min: [1, 1], max: [0, 2]}}\n", "'min' must not be above"},
        {ORB "scene: {up: ^[2, 0, 0]}\n", "forward"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
}

static void keys_that_are_missing_or_do_not_go_together(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {BULLET("bounce: ^{keep: 1}"), "missing the key 'count'"},
        {ORB "patterns: {p: ^{layers: []}}\n", "missing the key 'bullet'"},
        {LAYER("arc: ^{count: 3}"), "missing the key 'spread'"},
        {LAYER("ring: {count: 3}\n        ^speed: 2"), "must be inside 'ring'"},
        {ORB "emitters: {e: ^{every: 1}}\n", "missing one of the keys pattern, bullet"},
        {EMITTER("phases: [duration: 1], ^every: 1"), "does not apply"},
        {EMITTER("phases: [duration: 1], angle: ^{base: 1, random: 9}"), "a plain number"},
        {EMITTER("phases: [^{count: 1}]"), "needs an 'emitter'"},
        {EMITTER("phases: [until: ^{parameter: rank}]"), "below, above"},
        {EMITTER("bullet: orb, aim: ^lead"), "needs the 'speed'"},
        {ORB "scene: {targets: [^{sphere: 1}]}\n", "missing the key 'name'"},
        {ORB "scene: {targets: [^{name: a}]}\n", "sphere, box, capsule, plane, mesh"},
        {TARGET("name: a, sphere: 1, ^box: [1, 1, 1]"), "only one of 'sphere' and 'box'"},
        {TARGET("name: a, sphere: 1}\n    - {sphere: 1, name: ^a"), "repeated name 'a'"},
        {FIRE("bullet: orb, ^attach: ship"), "does not apply to a bullet"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
}

static void what_only_the_core_refuses_is_placed_at_its_definition(void **state) {
    (void)state;
    assert_found((mistake){VERSION "bullets:\n  ^orb: {bounce: {count: 1, keep: 5000}}\n",
                           "bullet 'orb': bounce.keep"});
}

static void a_file_that_cannot_be_read_says_why(void **state) {
    (void)state;
    bw_file_error error;
    assert_null(bw_file_read("no/such\n.yaml", &error));
    assert_int_equal(error.code, BW_ERROR_DATA);
    assert_says(error.text, "no/such?.yaml:1:1: error: cannot read the file: ");
    assert_null(bw_file_read(BW_SOURCE_DIR "/docs", &error));
    assert_says(error.message, "cannot read the file");
}

static void null_arguments_are_refused(void **state) {
    (void)state;
    bw_file_error error;
    assert_null(bw_file_read(NULL, NULL));
    assert_null(bw_file_parse(NULL, ORB, 1, NULL, &error));
    assert_says(error.message, "name is null");
    assert_null(bw_file_parse("a", NULL, 1, NULL, &error));
    assert_says(error.message, "text is null");
    assert_int_equal(bw_file_install(NULL, make_world(1), NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_file_install(parse(ORB), NULL, NULL), BW_ERROR_ARGUMENT);
    assert_null(bw_scene_start(parse(ORB), NULL, NULL, &error));
    assert_says(error.message, "world is null");
    assert_int_equal(bw_scene_step(NULL, 0.1), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_file_count(NULL, BW_FILE_BULLETS), 0);
    assert_null(bw_file_user_value(parse(ORB), NULL, NULL));
    assert_null_id(bw_scene_find_target(start_text(ORB).scene, NULL));
}

static void changes_edges_and_fields(void **state) {
    (void)state;
#define CHANGE(change) BULLET("changes: [" change "]")
#define FIELD(field) ORB "scene: {fields: [" field "]}"
    static const mistake mistakes[] = {
        {CHANGE("^{speed: 1}"), "missing one of the keys at, when, near"},
        {CHANGE("^{at: 1}"), "a change needs an effect"},
        {CHANGE("{at: 1, ^when: hit, end: true}"), "only one of 'at' and 'when'"},
        {CHANGE("{when: ^bounse, end: true}"), "did you mean 'bounce'?"},
        {CHANGE("{when: hit, ^every: 1, end: true}"), "does not apply to a change without 'at'"},
        {CHANGE("^{at: 1, count: 2, turn: 5}"), "is missing 'every'"},
        {CHANGE("{at: 1, speed: ^-1}"), "not negative"},
        {CHANGE("{at: 1, become: ^orbb}"), "did you mean 'orb'?"},
        {CHANGE("{at: 1, fire: ^p}"), "unknown pattern 'p'"},
        {CHANGE("{near: ^{groups: a}, end: true}"), "missing the key 'within'"},
        {CHANGE("{at: 1, speed: 1 + ^t}"), "'t'"},
        {BULLET("changes: ^{at: 1}"), "must be a list"},
        {BULLET("edges: {wrap: [x, ^mny]}"), "unknown side 'mny'"},
        {BULLET("edges: {wrap: [x], reflect: [y, ^max_x]}"), "both 'wrap' and 'reflect'"},
        {BULLET("shootable: ^{health: 1}"), "missing the key 'group'"},
        {BULLET("falloff: {by: age, from: 2, to: ^1}"), "at least 'from'"},
        {BULLET("homing: {turn: 1, lead: ^2}"), "from 0 to 1"},
        {TARGET("name: a, sphere: 1, graze: {radius: 1, every: ^0}"), "from 0.001 up"},
        {TARGET("name: a, sphere: 1, recovery: ^-1"), "not negative"},
        {EMITTER("phases: [{emitter: e, ^change: {end: true}}]"), "only one of"},
        {EMITTER("phases: [{duration: 1, ^position: [1, 1]}]"), "without a 'change'"},
        {EMITTER("phases: [{change: {^at: 1, end: true}}]"), "unknown key 'at'"},
        {FIRE("change: ^{bullets: [orb]}"), "a change needs an effect"},
        {FIRE("change: {end: true}, ^team: 1"), "does not apply to a change"},
        {FIRE("cancel: {^speed: 1}"), "unknown key 'speed'"},
        {FIELD("^{sphere: 1}"), "a field needs"},
        {FIELD("{^capsule: {radius: 1}, drag: 1}"), "unknown key 'capsule'"},
        {FIELD("{change: {^sphere: 1, end: true}}"), "a field's 'change'"},
        {FIELD("{drag: 1, change: {^team: 1, end: true}}"), "put it beside 'change'"},
        {FIELD("{time_scale: ^-1}"), "from 0 to 1000"},
    };
    assert_all_found(mistakes, COUNT_OF(mistakes));
    assert_string_equal(
        mistake_in(
            VERSION
            "bullets:\n  orb:\n    changes:\n      - at: 1\n        end: true\n        become:\n")
            .message,
        "'become' must be a name, not empty");
    assert_says(
        mistake_in(repeated(ORB "scene:\n  fields:\n", "  - change: {end: true}\n", 33, "")).text,
        "test.yaml:37:5: error: too many fields have a 'change': the limit is 32");
    assert_says(
        mistake_in(repeated(VERSION "bullets: {orb: {changes: [", "{at: #, turn: 1},", 25, "]}}"))
            .text,
        "the limit is 24");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(broken_yaml),
        FILE_TEST(changes_edges_and_fields),
        FILE_TEST(a_wrong_indent_of_any_line_is_blamed_on_that_line),
        FILE_TEST(indentation_is_mentioned_for_two_slips_and_not_for_other_mistakes),
        FILE_TEST(wrong_versions),
        FILE_TEST(unknown_names_come_with_the_nearest),
        FILE_TEST(wrong_values),
        FILE_TEST(keys_that_are_missing_or_do_not_go_together),
        FILE_TEST(what_only_the_core_refuses_is_placed_at_its_definition),
        FILE_TEST(a_file_that_cannot_be_read_says_why),
        FILE_TEST(null_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

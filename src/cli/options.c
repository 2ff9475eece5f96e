// The command line.
#include "options.h"

#include "base/expressions/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STEPS 4e9

#define MAX_DODGE_STEPS 1000000

enum {
    SHOWING = COMMAND_TRACE | COMMAND_RENDER,
    PLAYING = SHOWING | COMMAND_DODGE,
    WRITING = COMMAND_RENDER | COMMAND_DODGE,
    ANY = COMMAND_CHECK | PLAYING
};

typedef struct option option;

struct option {
    const char *name;
    unsigned commands;
    /// Stores the argument, or returns false if it is not what is `expected`. Null for a flag.
    bool (*read)(options *chosen, const option *rule, const char *text);
    size_t offset;
    const char *expected;
    double low, high;
};

bool complain(const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *letter = message; *letter; letter++) {
        *letter = (char)(iscntrl((unsigned char)*letter) ? '?' : *letter);
    }
    (void)fprintf(stderr, "bw: %s\n", message);
    return false;
}

bool has_extension(const char *path, const char *extension) {
    const size_t length = strlen(extension);
    if (strlen(path) < length) {
        return false;
    }
    path += strlen(path) - length;
    while (*path && tolower((unsigned char)*path) == *extension) {
        path++;
        extension++;
    }
    return *path == '\0';
}

double options_hz(const options *chosen) {
    return chosen->hz.is_given ? chosen->hz.value : 60.0;
}

uint32_t options_steps_in(const options *chosen, double seconds) {
    return (uint32_t)fmin(ceil(fmax(seconds * options_hz(chosen) - 1e-6, 0.0)), MAX_STEPS);
}

static void *member_of(options *chosen, const option *rule) {
    return (char *)chosen + rule->offset;
}

/// Reads a number in the rule's range, and moves `text` past it.
static bool scan_number(const option *rule, const char **text, double *number) {
    *text += strspn(*text, " ");
    const size_t length = bw_number_scan(*text, strlen(*text), number);
    *text += length;
    return length > 0 && *number >= rule->low && *number <= rule->high;
}

static bool read_number(options *chosen, const option *rule, const char *text) {
    option_value *number = member_of(chosen, rule);
    number->is_given = true;
    return scan_number(rule, &text, &number->value) && *text == '\0';
}

static bool read_whole(options *chosen, const option *rule, const char *text) {
    const option_value *number = member_of(chosen, rule);
    return read_number(chosen, rule, text) && number->value == floor(number->value);
}

static bool read_pair(options *chosen, const option *rule, const char *text) {
    option_value *pair = member_of(chosen, rule);
    pair->is_given = true;
    return scan_number(rule, &text, &pair->value) && *text++ == ',' &&
           scan_number(rule, &text, &pair->second) && *text == '\0';
}

static bool read_size(options *chosen, const option *rule, const char *text) {
    option_value *size = &chosen->size;
    size->is_given = true;
    if (!scan_number(rule, &text, &size->value)) {
        return false;
    }
    size->second = size->value;
    return *text == '\0' ||
           (*text++ == 'x' && scan_number(rule, &text, &size->second) && *text == '\0');
}

static bool read_text(options *chosen, const option *rule, const char *text) {
    *(const char **)member_of(chosen, rule) = text;
    return *text != '\0';
}

static bool read_seed(options *chosen, const option *rule, const char *text) {
    (void)rule;
    char *end = NULL;
    errno = 0;
    chosen->seed = strtoull(text, &end, 10);
    chosen->has_seed = true;
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static bool read_simd(options *chosen, const option *rule, const char *text) {
    static const char *const levels[] = {"best", "scalar", "sse2", "avx2", "neon"};
    (void)rule;
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        if (strcmp(text, levels[i]) == 0) {
            chosen->simd = (bw_simd)i;
            return true;
        }
    }
    return false;
}

static bool read_gpu_api(options *chosen, const option *rule, const char *text) {
    return read_text(chosen, rule, text) &&
           (strcmp(text, "gl") == 0 || strcmp(text, "vulkan") == 0);
}

static bool read_setting(options *chosen, const option *rule, const char *text) {
    const char *equals = strrchr(text, '=');
    if (!equals || equals - text > BW_MAX_NAME || chosen->setting_count == BW_MAX_PARAMETERS) {
        return false;
    }
    setting *added = &chosen->settings[chosen->setting_count++];
    memcpy(added->name, text, (size_t)(equals - text));
    text = equals + 1;
    return scan_number(rule, &text, &added->value) && *text == '\0';
}

static int compare_steps(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool read_steps(options *chosen, const option *rule, const char *text) {
    uint32_t *at = realloc(chosen->at, (chosen->at_count + strlen(text) + 1) * sizeof *at);
    if (!at) {
        return false;
    }
    chosen->at = at;
    do {
        double step = 0.0;
        if (!scan_number(rule, &text, &step) || step != floor(step)) {
            return false;
        }
        at[chosen->at_count++] = (uint32_t)step;
    } while (*text++ == ',');
    qsort(at, chosen->at_count, sizeof *at, compare_steps);
    return text[-1] == '\0';
}

#define AT(member) offsetof(options, member)

static const option rules[] = {
    {"--steps", SHOWING, read_whole, AT(steps), "a whole number from 0 up", 0, MAX_STEPS},
    {"--hz", PLAYING, read_number, AT(hz), "a rate from 0.001 to 1000000", 0.001, 1e6},
    {"--pattern", SHOWING, read_text, AT(pattern), "a name", 0, 0},
    {"--max-bullets", PLAYING, read_whole, AT(max_bullets), "a whole number from 1 to 67108864", 1,
     67108864},
    {"--seed", PLAYING, read_seed, 0, "a whole number from 0 to 2^64 - 1", 0, 0},
    {"--threads", PLAYING, read_whole, AT(threads), "a whole number up to 256", 0, 256},
    {"--simd", PLAYING, read_simd, 0, "scalar, sse2, avx2 or neon", 0, 0},
    {"--set", ANY, read_setting, 0, "NAME=NUMBER", -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE},
    {"--rank", ANY, read_number, AT(rank), "a number from 0 to 1", 0, 1},
    {"--rand", ANY, read_number, AT(rand), "a number from 0 to 1", 0, 1},
    {"--emitter", ANY, read_pair, AT(emitter), "X,Y", -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE},
    {"--player", ANY, read_text, AT(player), "a target's name, or X,Y for BulletML", 0, 0},
    {"--path", SHOWING, read_text, AT(path), "a CSV file", 0, 0},
    {"--speed", COMMAND_DODGE, read_number, AT(speed), "a speed from 0 to 1000000", 0, 1e6},
    {"--effort", COMMAND_DODGE, read_number, AT(effort), "a factor from 0.001 to 1000", 0.001, 1e3},
    {"--at", COMMAND_TRACE, read_steps, 0, "steps with commas between them", 0, MAX_STEPS},
    {"--events", COMMAND_TRACE, .offset = AT(events)},
    {"--hash", COMMAND_TRACE, .offset = AT(hash)},
    {"--stats", COMMAND_TRACE, .offset = AT(stats)},
    {"--gpu", COMMAND_TRACE, .offset = AT(gpu)},
    {"--gpu-api", COMMAND_TRACE, read_gpu_api, AT(gpu_api), "gl or vulkan", 0, 0},
    {"-o", WRITING, read_text, AT(output), "a path", 0, 0},
    {"--output", WRITING, read_text, AT(output), "a path", 0, 0},
    {"--time", WRITING, read_number, AT(time), "seconds from 0 to 3600", 0, 3600},
    {"--size", COMMAND_RENDER, read_size, 0, "N or WIDTHxHEIGHT, from 16 to 4096", 16, 4096},
    {"--view", COMMAND_RENDER, read_pair, AT(view), "YAW,PITCH in degrees", -360, 360},
    {"--radius", COMMAND_RENDER, read_number, AT(radius), "a length above 0", 1e-6, 1e9},
    {"--trail", COMMAND_RENDER, read_number, AT(trail), "seconds from 0 to 3600", 0, 3600},
    {"--debug", COMMAND_RENDER, .offset = AT(debug)},
};

static const option *find_rule(const char *argument, unsigned which) {
    const size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        if ((rules[i].commands & which) && strlen(rules[i].name) == length &&
            strncmp(rules[i].name, argument, length) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

/// Names the commands that do take an option, if any does.
static bool refuse_option(const char *argument) {
    const option *rule = find_rule(argument, ANY);
    if (!rule) {
        return complain("unknown option '%s'", argument);
    }
    static const char *const takers[ANY + 1] = {
        [COMMAND_TRACE] = "trace",      [COMMAND_RENDER] = "render",
        [COMMAND_DODGE] = "dodge",      [SHOWING] = "trace and render",
        [WRITING] = "render and dodge", [PLAYING] = "trace, render and dodge"};
    return complain("%s is an option only of %s", rule->name, takers[rule->commands]);
}

/// Reads the option at `*at`, and moves on to the last argument that it takes.
static bool read_option(options *chosen, int count, char **arguments, int *at) {
    const option *rule = find_rule(arguments[*at], chosen->command);
    if (!rule) {
        return refuse_option(arguments[*at]);
    }
    const char *equals = strchr(arguments[*at], '=');
    if (!rule->read) {
        *(bool *)member_of(chosen, rule) = true;
        return !equals || complain("%s takes no value", rule->name);
    }
    if (!equals && *at + 1 == count) {
        return complain("%s needs %s", rule->name, rule->expected);
    }
    const char *text = equals ? equals + 1 : arguments[++*at];
    return rule->read(chosen, rule, text) ||
           complain("%s needs %s, not '%s'", rule->name, rule->expected, text);
}

static bool check_trace(const options *chosen) {
    if (chosen->events + chosen->hash + chosen->stats > 1) {
        return complain("give only one of --events, --hash and --stats");
    }
    if (chosen->gpu_api && !chosen->gpu) {
        return complain("--gpu-api needs --gpu");
    }
    if (chosen->gpu && chosen->hash) {
        return complain("the GPU lacks hashes, so --gpu cannot go with --hash");
    }
    const uint32_t last = chosen->at_count ? chosen->at[chosen->at_count - 1] : 0;
    if (chosen->steps.is_given && last > chosen->steps.value) {
        return complain("--at %u is past the last step, %.0f", (unsigned)last, chosen->steps.value);
    }
    return true;
}

static bool check_render(const options *chosen) {
    if (!chosen->output ||
        !(has_extension(chosen->output, ".png") || has_extension(chosen->output, ".gif"))) {
        return complain("render needs -o OUT.png or -o OUT.gif");
    }
    return !(chosen->time.is_given && chosen->steps.is_given) ||
           complain("give only one of --time and --steps");
}

static bool check_dodge(const options *chosen) {
    if (!chosen->player || !chosen->speed.is_given || !chosen->time.is_given) {
        return complain("dodge needs --player NAME, --speed V and --time SECONDS");
    }
    if (chosen->output && !has_extension(chosen->output, ".csv")) {
        return complain("dodge writes CSV, so -o needs PATH.csv, not '%s'", chosen->output);
    }
    return options_steps_in(chosen, chosen->time.value) <= MAX_DODGE_STEPS ||
           complain("--time and --hz come to more than the limit of %d steps", MAX_DODGE_STEPS);
}

/// --player names a target if that is to be moved, and is otherwise the point that BulletML aims
/// at.
static bool settle_player(options *chosen) {
    static const option point = {
        .offset = AT(aim), .low = -BW_MAX_MAGNITUDE, .high = BW_MAX_MAGNITUDE};
    const char *text = chosen->player;
    if (chosen->path) {
        return text || complain("--path needs --player NAME, the target that follows it");
    }
    if (chosen->command == COMMAND_DODGE || !text) {
        return true;
    }
    chosen->player = NULL;
    return read_pair(chosen, &point, text) ||
           complain("--player needs X,Y, or a name and --path, not '%s' alone", text);
}

static bool check_together(const options *chosen) {
    if (chosen->file_count == 0) {
        return complain("no file was given");
    }
    if (chosen->file_count > 1 && chosen->command != COMMAND_CHECK) {
        return complain("only one file can be played, but '%s' is a second", chosen->files[1]);
    }
    if (!bw_simd_is_available(chosen->simd)) {
        return complain("that --simd level is not available on this processor");
    }
    if (chosen->command == COMMAND_DODGE) {
        return check_dodge(chosen);
    }
    return chosen->command == COMMAND_RENDER ? check_render(chosen) : check_trace(chosen);
}

bool options_read(options *chosen, command which, int count, char **arguments) {
    *chosen = (options){.command = which, .files = arguments};
    bool takes_options = true;
    for (int at = 0; at < count; at++) {
        if (!takes_options || arguments[at][0] != '-') {
            arguments[chosen->file_count++] = arguments[at];
        } else if (strcmp(arguments[at], "--") == 0) {
            takes_options = false;
        } else if (!read_option(chosen, count, arguments, &at)) {
            return false;
        }
    }
    return settle_player(chosen) && check_together(chosen);
}

// The command line.
#ifndef BW_CLI_OPTIONS_H
#define BW_CLI_OPTIONS_H

#include <bulletweave/definitions.h>

#include <stdbool.h>

typedef enum exit_status { STATUS_OK = 0, STATUS_BAD_INPUT = 1, STATUS_BAD_USAGE = 2 } exit_status;

/// Bits, so that an option can belong to several.
typedef enum command {
    COMMAND_CHECK = 1,
    COMMAND_TRACE = 2,
    COMMAND_RENDER = 4,
    COMMAND_DODGE = 8
} command;

/// One or two numbers that may have been left out.
typedef struct option_value {
    bool is_given;
    double value, second;
} option_value;

typedef struct setting {
    char name[BW_MAX_NAME + 1];
    double value;
} setting;

typedef struct options {
    command command;
    char **files;
    size_t file_count;

    option_value steps, hz, max_bullets, threads;
    const char *pattern;
    uint64_t seed;
    bool has_seed;
    bw_simd simd;
    setting settings[BW_MAX_PARAMETERS];
    size_t setting_count;
    option_value rank, rand, emitter, aim; ///< For BulletML. `aim` is --player X,Y.
    const char *player; ///< The name of the target that dodges or follows `path`.
    const char *path;
    option_value speed, effort;

    uint32_t *at; ///< In rising order. Free it.
    size_t at_count;
    bool events, hash, stats, gpu;
    const char *gpu_api; ///< "gl", "vulkan", or null for the first.

    const char *output;
    option_value time, size, view, radius, trail;
    bool debug;
} options;

/// Reads the arguments after the command's name, and reorders them. Says what is wrong, if any is.
bool options_read(options *chosen, command which, int count, char **arguments);

/// The rate of steps.
double options_hz(const options *chosen);

/// The fewest steps that last for `seconds`.
uint32_t options_steps_in(const options *chosen, double seconds);

/// Whether `path` ends in `extension`, which is in lower case, in any case.
bool has_extension(const char *path, const char *extension);

/// Prints "bw: MESSAGE" on standard error, with no control characters, and returns false.
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 1, 2)))
#endif
bool complain(const char *format, ...);

#endif

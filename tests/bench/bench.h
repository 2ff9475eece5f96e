// What a scene uses to measure two sides turn about, and to report them.
#ifndef BW_BENCH_BENCH_H
#define BW_BENCH_BENCH_H

#include <bulletweave/base.h>

#include <stdbool.h>

BW_BEGIN_DECLS

/// The length of a frame, in seconds.
#define BENCH_DT (1.0 / 60.0)

#define BENCH_GROWTH 10u

/// One side of a match.
typedef struct bench_side {
    void (*frame)(void *context); ///< Timed.
    void *context;
    void (*prepare)(void *context); ///< Optional. Runs before each frame, and is not timed.
} bench_side;

/// Two sides that each run one untimed frame, then `turns` times `frames` timed ones.
typedef struct bench_match {
    const char *baseline;
    const char *variant; ///< Optional: tells apart a scene's matches against one baseline.
    bench_side ours, theirs;
    uint32_t turns, frames;
    uint32_t frames_in_call; ///< Optional: for sides whose `frame` plays this many at once.
    // The goal, if there is one, is either of these.
    double at_most; ///< Our time, in multiples of theirs.
    double faster;  ///< Their time, in multiples of ours.
    // Optional: the size of the world, which is then reported too.
    uint64_t bullets, bytes;
} bench_match;

/// Nanoseconds a frame.
typedef struct bench_times {
    double ours, theirs; ///< Medians.
    double ours_in_100;  ///< The time that one of our frames in 100 exceeds.
} bench_times;

/// What the command line chose.
typedef struct bench_options {
    bool json;
    bool growth;          ///< Each scene runs again at BENCH_GROWTH times its size.
    const char *baseline; ///< Null is all.
    const char *variant;  ///< Likewise.
} bench_options;

/// Runs a scene, and returns false if any of its sides did different work.
bool bench_run_scene(const char *name, void (*run)(void), const bench_options *options);

/// A scene's count of something, at the size that is being measured.
uint32_t bench_sized(uint32_t count);

/// The block of a world or a companion, for free(). Its size counts toward the next match.
void *bench_take_block(size_t size);

/// Whether matches against `baseline` are wanted. Ask before setting one up.
bool bench_wants(const char *baseline);

/// Likewise for one of a scene's variants.
bool bench_wants_variant(const char *variant);

/// Measures a match, and prints its line.
bench_times bench_measure(const bench_match *match);

/// The median nanoseconds of a few frames, for a baseline that picks the fastest of its methods.
double bench_trial(bench_side side, uint32_t frames);

/// Prints both counts of `what`, and fails the run if they are zero or differ by more than
/// `tolerance`, as a share of the larger and rounded up.
void bench_same_work(const char *what, uint64_t ours, uint64_t theirs, double tolerance);

#if defined(__GNUC__)
#define BENCH_PRINTF __attribute__((format(printf, 1, 2)))
#define BENCH_NO_RETURN __attribute__((noreturn))
#else
#define BENCH_PRINTF
#define BENCH_NO_RETURN
#endif

/// Prints a line under the last match; with --json, to standard error.
BENCH_PRINTF void bench_note(const char *format, ...);

/// Prints a line and ends the program.
BENCH_NO_RETURN BENCH_PRINTF void bench_fail(const char *format, ...);

/// Zeroed memory, aligned to a cache line, for free(). Never null.
void *bench_allocate(size_t count, size_t size);

BW_END_DECLS

#endif

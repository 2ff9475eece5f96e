// A pool of threads to lend to worlds, for hosts without a job system. Link bulletweave::threads.
#ifndef BULLETWEAVE_THREADS_H
#define BULLETWEAVE_THREADS_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

/// The most threads in one pool.
#define BW_MAX_THREADS 255

/// Threads that wait for work. Any number of worlds may share a pool, from any threads.
typedef struct bw_threads bw_threads;

/// The settings of a pool.
typedef struct bw_threads_def {
    /// Threads to start, up to BW_MAX_THREADS. The thread that steps a world works too, so the
    /// default, BW_AUTO, is one fewer than the processors that this process may use, within its
    /// cgroup's quota on Linux. A pinned caller does not confine the pool. Zero is valid.
    uint32_t count;
    /// How long an idle thread stays awake for more work before it sleeps, in seconds from 0 to 1.
    /// The default, 0.0002, bridges the passes of one frame. Zero uses the least power.
    float spin_time;
    uint32_t reserved[6];
} bw_threads_def;

/// A def that uses every processor.
BW_API bw_threads_def bw_threads_def_default(void);

/// Allocates a pool and starts its threads. Returns null if `def` is invalid or the system refuses,
/// and writes why to `error`, which may be null.
BW_API bw_threads *bw_threads_create(const bw_threads_def *def, bw_error *error);

/// Ends the threads and frees the pool, which may be null. Nothing may be using its workers.
BW_API void bw_threads_destroy(bw_threads *threads);

/// The pool as workers for a def, valid until it is destroyed. All zero for a null pool.
/// Up to 64 starts can be outstanding; the work of any more falls to the thread that waits.
BW_API bw_workers bw_threads_workers(bw_threads *threads);

BW_END_DECLS

#endif

// Shares numbered items of work between the calling thread and the host's workers.
#ifndef BW_BASE_JOBS_H
#define BW_BASE_JOBS_H

#include "base/errors.h"

/// Does the items from `first` up to `end`. It runs in the default floating-point mode.
typedef void bw_job_fn(void *data, uint32_t first, uint32_t end);

/// Work in progress. It must not move between its start and its finish.
typedef struct bw_job {
    bw_job_fn *run;
    void *data;
    uint32_t count;
    uint32_t grain;
    const bw_workers *workers; ///< Null if none were started.
    void *handle;
    uint32_t next; ///< The first item that nobody has claimed.
} bw_job;

/// Offers `count` items to the workers, `grain` at a time. Work of one grain stays on this thread.
void bw_job_start(bw_job *job, const bw_workers *workers, bw_job_fn *run, void *data,
                  uint32_t count, uint32_t grain);

/// Does whatever nobody has claimed, and returns when all is done.
void bw_job_finish(bw_job *job);

/// Starts and finishes a job.
void bw_job_run(const bw_workers *workers, bw_job_fn *run, void *data, uint32_t count,
                uint32_t grain);

/// Checks the workers of a def.
bool bw_check_workers(bw_errors *errors, const bw_workers *workers);

/// A grain of at most `most`, with which each thread gets a few claims of `count` items, so that
/// none is left to finish alone. It is no less than a quarter of `most`.
uint32_t bw_job_grain(const bw_workers *workers, uint32_t count, uint32_t most);

#endif

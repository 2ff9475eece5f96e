// Threads claim work from one shared counter.
#include "base/jobs.h"

#include "base/float_mode.h"

#define MOST_WORKERS 1024

static void claim_until_done(void *data) {
    bw_job *const job = data;
    const bw_float_mode host = bw_float_mode_enter();
    for (uint32_t first = bw_atomic_add(&job->next, job->grain); first < job->count;
         first = bw_atomic_add(&job->next, job->grain)) {
        job->run(job->data, first, bw_min_u32(first + job->grain, job->count));
    }
    bw_float_mode_leave(host);
}

void bw_job_start(bw_job *job, const bw_workers *workers, bw_job_fn *run, void *data,
                  uint32_t count, uint32_t grain) {
    *job = (bw_job){.run = run, .data = data, .count = count, .grain = bw_max_u32(grain, 1)};
    if (workers->count > 0 && count > job->grain) {
        const uint32_t wanted = bw_min_u32(workers->count, count / job->grain);
        job->workers = workers;
        job->handle = workers->start(workers->context, claim_until_done, job, wanted);
    }
}

void bw_job_finish(bw_job *job) {
    claim_until_done(job);
    if (job->workers != NULL) {
        job->workers->wait(job->workers->context, job->handle);
        job->workers = NULL;
    }
}

void bw_job_run(const bw_workers *workers, bw_job_fn *run, void *data, uint32_t count,
                uint32_t grain) {
    bw_job job;
    bw_job_start(&job, workers, run, data, count, grain);
    bw_job_finish(&job);
}

uint32_t bw_job_grain(const bw_workers *workers, uint32_t count, uint32_t most) {
    return workers->count == 0 || count <= most
               ? most
               : bw_min_u32(bw_max_u32(count / (4 * (workers->count + 1)), most / 4), most);
}

bool bw_check_workers(bw_errors *errors, const bw_workers *workers) {
    if (workers->count > 0 && (workers->start == NULL || workers->wait == NULL)) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "workers.count is %u, but workers.start or workers.wait is null", workers->count);
        return false;
    }
    return bw_check_count(errors, "workers.count", workers->count, 0, MOST_WORKERS) &&
           bw_check_reserved(errors, "workers", workers->reserved, sizeof workers->reserved);
}

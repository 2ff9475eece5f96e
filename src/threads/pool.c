// A thread pool. Each start becomes a job, whose calls idle threads claim without taking a lock.
#include "threads/system.h"

#include <bulletweave/threads.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_JOBS = 64,
    CACHE_LINE = 64,
    PAUSES_PER_YIELD = 64,
    // A job's `calls` holds two counts, so that one atomic step turns an offer into a running call.
    OFFERED_MASK = 0xFFFF,
    ONE_RUNNING = 0x10000,
};

/// One outstanding start.
typedef struct job {
    bw_system_word taken; ///< 1 from its start until its wait returns.
    bw_system_word calls;
    bw_task_fn *task;
    void *data;
    char padding[CACHE_LINE];
} job;

/// Where threads wait for a word to change. Counting sleepers spares the waker a system call.
typedef struct waiting_room {
    bw_system_word sleepers;
    bw_system_gate gate;
} waiting_room;

struct bw_threads {
    bw_system_word news; ///< Changes at each start, and when the pool ends.
    bw_system_word ending;
    bw_system_word jobs_used; ///< No job from this index on has ever been taken.
    uint32_t count;
    double spin_time;
    char padding[CACHE_LINE];
    job jobs[MAX_JOBS];
    waiting_room idle;    ///< Workers, for `news`.
    waiting_room waiters; ///< Hosts, for the `calls` of their job.
    bw_system_thread threads[BW_MAX_THREADS];
};

/// Spins until `word` no longer holds `value` or the time is up, and says whether it changed.
static bool spin_for_change(bw_system_word *word, uint32_t value, double seconds) {
    const double deadline = bw_system_seconds() + seconds;
    while (bw_system_seconds() < deadline) {
        for (int i = 0; i < PAUSES_PER_YIELD; i++) {
            if (bw_system_load(word) != value) {
                return true;
            }
            bw_system_pause();
        }
        // With more threads than processors, the one that we wait for may need this one.
        bw_system_yield();
    }
    return false;
}

static void await_change(waiting_room *room, bw_system_word *word, uint32_t value,
                         double spin_time) {
    if (!spin_for_change(word, value, spin_time)) {
        bw_system_add(&room->sleepers, 1);
        bw_system_gate_sleep(&room->gate, word, value);
        bw_system_add(&room->sleepers, -1);
    }
}

static void announce_change(waiting_room *room, uint32_t count) {
    const uint32_t sleepers = bw_system_load(&room->sleepers);
    if (sleepers > 0) {
        bw_system_gate_wake(&room->gate, count >= sleepers ? UINT32_MAX : count);
    }
}

static bool claim_call(job *offer) {
    uint32_t calls = bw_system_load(&offer->calls);
    while ((calls & OFFERED_MASK) != 0) {
        if (bw_system_replace(&offer->calls, calls, calls - 1 + ONE_RUNNING)) {
            return true;
        }
        calls = bw_system_load(&offer->calls);
    }
    return false;
}

/// Makes one call of each job that offers one, and says whether there was any.
static bool run_offered_calls(bw_threads *pool) {
    bool ran = false;
    const uint32_t used = bw_system_load(&pool->jobs_used);
    for (job *offer = pool->jobs; offer < pool->jobs + used; offer++) {
        if (claim_call(offer)) {
            offer->task(offer->data);
            bw_system_add(&offer->calls, -ONE_RUNNING);
            announce_change(&pool->waiters, UINT32_MAX);
            ran = true;
        }
    }
    return ran;
}

static void work(void *data) {
    bw_threads *pool = data;
    for (;;) {
        // Read first, so that news which comes during the search ends the wait below at once.
        const uint32_t news = bw_system_load(&pool->news);
        if (bw_system_load(&pool->ending) != 0) {
            return;
        }
        if (!run_offered_calls(pool)) {
            await_change(&pool->idle, &pool->news, news, pool->spin_time);
        }
    }
}

static void raise_to(bw_system_word *word, uint32_t least) {
    uint32_t value = bw_system_load(word);
    while (value < least && !bw_system_replace(word, value, least)) {
        value = bw_system_load(word);
    }
}

static job *take_job(bw_threads *pool) {
    for (uint32_t i = 0; i < MAX_JOBS; i++) {
        if (bw_system_replace(&pool->jobs[i].taken, 0, 1)) {
            raise_to(&pool->jobs_used, i + 1);
            return &pool->jobs[i];
        }
    }
    return NULL;
}

static void *start_job(void *context, bw_task_fn *task, void *data, uint32_t count) {
    bw_threads *pool = context;
    const uint32_t calls = count < pool->count ? count : pool->count;
    job *started = calls > 0 && task != NULL ? take_job(pool) : NULL;
    if (started != NULL) {
        started->task = task;
        started->data = data;
        bw_system_add(&started->calls, (int32_t)calls);
        bw_system_add(&pool->news, 1);
        announce_change(&pool->idle, calls);
    }
    return started;
}

static void withdraw_offers(job *started) {
    uint32_t calls = bw_system_load(&started->calls);
    while (!bw_system_replace(&started->calls, calls, calls & ~(uint32_t)OFFERED_MASK)) {
        calls = bw_system_load(&started->calls);
    }
}

static void wait_for_job(void *context, void *handle) {
    bw_threads *pool = context;
    job *started = handle;
    if (started == NULL) {
        return;
    }
    withdraw_offers(started);
    uint32_t calls = bw_system_load(&started->calls);
    while (calls != 0) {
        await_change(&pool->waiters, &started->calls, calls, pool->spin_time);
        calls = bw_system_load(&started->calls);
    }
    bw_system_add(&started->taken, -1);
}

static bool check_def(const bw_threads_def *def, bw_error *error) {
    const size_t size = sizeof error->message;
    if (def == NULL) {
        snprintf(error->message, size, "bw_threads_create: def is null");
    } else if (def->count > BW_MAX_THREADS && def->count != BW_AUTO) {
        snprintf(error->message, size, "bw_threads_create: count is %lu, and must be at most %d",
                 (unsigned long)def->count, BW_MAX_THREADS);
    } else if (!(def->spin_time >= 0.0f && def->spin_time <= 1.0f)) {
        snprintf(error->message, size,
                 "bw_threads_create: spin_time is %g, and must be from 0 to 1",
                 (double)def->spin_time);
    } else {
        return true;
    }
    error->code = BW_ERROR_ARGUMENT;
    return false;
}

static uint32_t thread_count(const bw_threads_def *def) {
    if (def->count != BW_AUTO) {
        return def->count;
    }
    const uint32_t others = bw_system_processor_count() - 1;
    return others < BW_MAX_THREADS ? others : BW_MAX_THREADS;
}

static bw_threads *allocate_pool(void) {
    bw_threads *pool = calloc(1, sizeof *pool);
    if (pool != NULL && bw_system_gate_init(&pool->idle.gate)) {
        if (bw_system_gate_init(&pool->waiters.gate)) {
            return pool;
        }
        bw_system_gate_destroy(&pool->idle.gate);
    }
    free(pool);
    return NULL;
}

static bool start_threads(bw_threads *pool, uint32_t count) {
    for (; pool->count < count; pool->count++) {
        bw_system_thread *thread = &pool->threads[pool->count];
        thread->run = work;
        thread->data = pool;
        if (!bw_system_thread_start(thread)) {
            return false;
        }
    }
    return true;
}

bw_threads_def bw_threads_def_default(void) {
    return (bw_threads_def){.count = BW_AUTO, .spin_time = 0.0002f};
}

bw_threads *bw_threads_create(const bw_threads_def *def, bw_error *error) {
    bw_error unheard = {0};
    error = error != NULL ? error : &unheard;
    *error = (bw_error){.code = BW_OK};
    if (!check_def(def, error)) {
        return NULL;
    }
    const uint32_t count = thread_count(def);
    bw_threads *pool = allocate_pool();
    if (pool != NULL) {
        pool->spin_time = def->spin_time;
        if (start_threads(pool, count)) {
            return pool;
        }
    }
    bw_threads_destroy(pool);
    error->code = BW_ERROR_CAPACITY;
    snprintf(error->message, sizeof error->message,
             "bw_threads_create: count is %lu, and the system would not start so many threads",
             (unsigned long)count);
    return NULL;
}

void bw_threads_destroy(bw_threads *threads) {
    if (threads == NULL) {
        return;
    }
    bw_system_add(&threads->ending, 1);
    bw_system_add(&threads->news, 1);
    announce_change(&threads->idle, UINT32_MAX);
    for (uint32_t i = 0; i < threads->count; i++) {
        bw_system_thread_join(&threads->threads[i]);
    }
    bw_system_gate_destroy(&threads->waiters.gate);
    bw_system_gate_destroy(&threads->idle.gate);
    free(threads);
}

bw_workers bw_threads_workers(bw_threads *threads) {
    if (threads == NULL) {
        return (bw_workers){0};
    }
    return (bw_workers){
        .start = start_job, .wait = wait_for_job, .context = threads, .count = threads->count};
}

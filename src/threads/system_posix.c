// Threads, atomics and sleeping on POSIX systems.
#define _GNU_SOURCE // For clock_gettime and _SC_NPROCESSORS_ONLN.

#include "threads/system.h"

#include "threads/linux.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

static void *enter_thread(void *data) {
    bw_system_thread *thread = data;
#if defined(__linux__)
    bw_linux_unpin();
#endif
    thread->run(thread->data);
    return NULL;
}

bool bw_system_thread_start(bw_system_thread *thread) {
    return pthread_create(&thread->handle, NULL, enter_thread, thread) == 0;
}

void bw_system_thread_join(bw_system_thread *thread) {
    pthread_join(thread->handle, NULL);
}

uint32_t bw_system_load(bw_system_word *word) {
    return atomic_load(word);
}

uint32_t bw_system_add(bw_system_word *word, int32_t amount) {
    return atomic_fetch_add(word, (uint32_t)amount) + (uint32_t)amount;
}

bool bw_system_replace(bw_system_word *word, uint32_t expected, uint32_t desired) {
    return atomic_compare_exchange_strong(word, &expected, desired);
}

bool bw_system_gate_init(bw_system_gate *gate) {
    if (pthread_mutex_init(&gate->lock, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init(&gate->changed, NULL) != 0) {
        pthread_mutex_destroy(&gate->lock);
        return false;
    }
    return true;
}

void bw_system_gate_destroy(bw_system_gate *gate) {
    pthread_cond_destroy(&gate->changed);
    pthread_mutex_destroy(&gate->lock);
}

void bw_system_gate_sleep(bw_system_gate *gate, bw_system_word *word, uint32_t value) {
    pthread_mutex_lock(&gate->lock);
    while (bw_system_load(word) == value) {
        pthread_cond_wait(&gate->changed, &gate->lock);
    }
    pthread_mutex_unlock(&gate->lock);
}

void bw_system_gate_wake(bw_system_gate *gate, uint32_t count) {
    // Passing through the lock waits out a thread that has read the old word but is not yet asleep.
    pthread_mutex_lock(&gate->lock);
    pthread_mutex_unlock(&gate->lock);
    if (count == UINT32_MAX) {
        pthread_cond_broadcast(&gate->changed);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_cond_signal(&gate->changed);
    }
}

uint32_t bw_system_processor_count(void) {
#if defined(__linux__)
    const uint32_t allowed = bw_linux_processor_count();
    const uint32_t quota = bw_linux_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    return allowed < quota ? allowed : quota;
#else
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
#endif
}

double bw_system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void bw_system_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ __volatile__("yield");
#endif
}

void bw_system_yield(void) {
    sched_yield();
}

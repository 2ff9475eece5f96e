// What the pool needs from the operating system, with one implementation for each kind.
#ifndef BW_THREADS_SYSTEM_H
#define BW_THREADS_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef volatile LONG bw_system_word;
typedef HANDLE bw_system_handle;
typedef struct bw_system_gate {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
} bw_system_gate;
#else
#include <pthread.h>
#include <stdatomic.h>
typedef atomic_uint bw_system_word;
typedef pthread_t bw_system_handle;
/// A lock and a condition on which threads sleep.
typedef struct bw_system_gate {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} bw_system_gate;
#endif

/// A thread that calls `run(data)`. It must not move while it runs.
typedef struct bw_system_thread {
    void (*run)(void *data);
    void *data;
    bw_system_handle handle;
} bw_system_thread;

bool bw_system_thread_start(bw_system_thread *thread);
void bw_system_thread_join(bw_system_thread *thread);

// Words are atomic and sequentially consistent. Zeroed memory holds a word of zero.

uint32_t bw_system_load(bw_system_word *word);
/// Returns the new value.
uint32_t bw_system_add(bw_system_word *word, int32_t amount);
/// Stores `desired` if the word holds `expected`, and says whether it did.
bool bw_system_replace(bw_system_word *word, uint32_t expected, uint32_t desired);

bool bw_system_gate_init(bw_system_gate *gate);
void bw_system_gate_destroy(bw_system_gate *gate);
/// Sleeps while `word` holds `value`. Whoever changes the word must then call bw_system_gate_wake.
void bw_system_gate_sleep(bw_system_gate *gate, bw_system_word *word, uint32_t value);
/// Wakes up to `count` sleepers, or all of them for UINT32_MAX.
void bw_system_gate_wake(bw_system_gate *gate, uint32_t count);

/// The processors that this process can keep busy; at least 1.
uint32_t bw_system_processor_count(void);
/// A monotonic clock.
double bw_system_seconds(void);
/// Tells the processor that this is a spin loop.
void bw_system_pause(void);
/// Offers the processor to another thread.
void bw_system_yield(void);

#endif

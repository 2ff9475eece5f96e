// Threads, atomics and sleeping on Windows.
#include "threads/system.h"

#include <process.h>

static unsigned __stdcall enter_thread(void *data) {
    bw_system_thread *thread = data;
    thread->run(thread->data);
    return 0;
}

bool bw_system_thread_start(bw_system_thread *thread) {
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void bw_system_thread_join(bw_system_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uint32_t bw_system_load(bw_system_word *word) {
    // An interlocked read would make spinning threads fight over the cache line.
    MemoryBarrier();
    const LONG value = *word;
    MemoryBarrier();
    return (uint32_t)value;
}

uint32_t bw_system_add(bw_system_word *word, int32_t amount) {
    return (uint32_t)InterlockedExchangeAdd(word, amount) + (uint32_t)amount;
}

bool bw_system_replace(bw_system_word *word, uint32_t expected, uint32_t desired) {
    return (uint32_t)InterlockedCompareExchange(word, (LONG)desired, (LONG)expected) == expected;
}

bool bw_system_gate_init(bw_system_gate *gate) {
    InitializeSRWLock(&gate->lock);
    InitializeConditionVariable(&gate->changed);
    return true;
}

void bw_system_gate_destroy(bw_system_gate *gate) {
    (void)gate;
}

void bw_system_gate_sleep(bw_system_gate *gate, bw_system_word *word, uint32_t value) {
    AcquireSRWLockExclusive(&gate->lock);
    while (bw_system_load(word) == value) {
        SleepConditionVariableSRW(&gate->changed, &gate->lock, INFINITE, 0);
    }
    ReleaseSRWLockExclusive(&gate->lock);
}

void bw_system_gate_wake(bw_system_gate *gate, uint32_t count) {
    // Passing through the lock waits out a thread that has read the old word but is not yet asleep.
    AcquireSRWLockExclusive(&gate->lock);
    ReleaseSRWLockExclusive(&gate->lock);
    if (count == UINT32_MAX) {
        WakeAllConditionVariable(&gate->changed);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        WakeConditionVariable(&gate->changed);
    }
}

uint32_t bw_system_processor_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    uint32_t count = 0;
    for (; allowed != 0; allowed &= allowed - 1) {
        count++;
    }
    return count > 0 ? count : 1;
}

double bw_system_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

void bw_system_pause(void) {
    YieldProcessor();
}

void bw_system_yield(void) {
    SwitchToThread();
}

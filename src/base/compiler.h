// The few things that each compiler spells in its own way.
#ifndef BW_BASE_COMPILER_H
#define BW_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-cl calls itself MSVC, but has GCC's builtins and lacks some of MSVC's.
#if defined(_MSC_VER) && !defined(__clang__)
#define BW_MSVC
#endif

#ifdef BW_MSVC
#include <intrin.h>
#define BW_INLINE static __forceinline
#define BW_PRINTF(format_index)
#else
/// For the small functions of inner loops, whose vectors must stay in registers. Scalar kernels
/// have none that fit, and forcing them makes GCC take most of a minute over one file. So do
/// sanitizers.
#if defined(__OPTIMIZE__) && !defined(BW_WIDE_SCALAR) && !defined(BW_SANITIZED)
#define BW_INLINE static inline __attribute__((always_inline))
#else
#define BW_INLINE static inline
#endif
#define BW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

/// The index that stands for nothing.
#define BW_NONE 0xFFFFFFFFu

#define BW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// For two ids of any one kind.
#define BW_SAME_ID(a, b) ((a).index == (b).index && (a).generation == (b).generation)

/// The position of the lowest set bit of a nonzero word.
BW_INLINE uint32_t bw_lowest_bit(uint32_t word) {
#ifdef BW_MSVC
    unsigned long index;
    _BitScanForward(&index, word);
    return index;
#else
    return (uint32_t)__builtin_ctz(word);
#endif
}

BW_INLINE uint32_t bw_lowest_bit_64(uint64_t word) {
#ifdef BW_MSVC
    return (uint32_t)word != 0 ? bw_lowest_bit((uint32_t)word)
                               : 32 + bw_lowest_bit((uint32_t)(word >> 32));
#else
    return (uint32_t)__builtin_ctzll(word);
#endif
}

BW_INLINE uint32_t bw_count_bits(uint32_t word) {
    word -= (word >> 1) & 0x55555555u;
    word = (word & 0x33333333u) + ((word >> 2) & 0x33333333u);
    return (((word + (word >> 4)) & 0x0F0F0F0Fu) * 0x01010101u) >> 24;
}

BW_INLINE void bw_prefetch(const void *address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

/// Stops the compiler from moving stores across it. Streaming stores that interleave cache lines
/// take five times as long as those that fill one after another.
BW_INLINE void bw_keep_order(void) {
#if defined(__GNUC__) || defined(__clang__)
    __asm__ volatile("" ::: "memory");
#endif
}

/// Adds to a counter that threads share, and returns its old value. It orders nothing else.
BW_INLINE uint32_t bw_atomic_add(uint32_t *counter, uint32_t amount) {
#ifdef BW_MSVC
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)counter, (long)amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

/// Likewise, sets bits of a word that threads share.
BW_INLINE void bw_atomic_or(uint32_t *word, uint32_t bits) {
#ifdef BW_MSVC
    (void)_InterlockedOr((volatile long *)word, (long)bits);
#else
    (void)__atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

BW_INLINE uint32_t bw_min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

BW_INLINE uint32_t bw_max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/// Likewise for what is some bytes further on, which may be past the end of an array.
BW_INLINE void bw_prefetch_after(const void *start, size_t bytes) {
    bw_prefetch((const void *)((uintptr_t)start + bytes));
}

#endif

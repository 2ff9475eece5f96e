// What every fuzz target shares: libFuzzer's entry point, and a check that no build turns off.
#ifndef BW_TESTS_FUZZ_H
#define BW_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// Runs one input, and returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// Aborts unless `condition` holds, which makes the fuzzer keep the input.
#define REQUIRE(condition) require_at((condition), #condition, __FILE__, __LINE__)

static inline void require_at(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        abort();
    }
}

#endif

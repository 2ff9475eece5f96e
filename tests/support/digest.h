// Digests for comparing two runs.
#ifndef BW_TESTS_DIGEST_H
#define BW_TESTS_DIGEST_H

#include <bulletweave/events.h>

/// Folds some bytes into a running digest.
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);
/// Folds the last step's events into a running digest.
uint64_t digest_events(uint64_t digest, const bw_world *world);

#endif

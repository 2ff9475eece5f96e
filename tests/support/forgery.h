// Forges snapshots of the scene that uses every feature, for a property test and for the fuzzer.
#ifndef BW_TESTS_FORGERY_H
#define BW_TESTS_FORGERY_H

#include "everything.h"

enum { FORGERY_ORIGINALS = 8, FORGERY_CAPACITY = 1 << 16, FORGERY_EDIT_BYTES = 8 };

typedef struct original {
    everything scene;
    size_t size;
    unsigned char bytes[FORGERY_CAPACITY];
} original;

typedef struct forgery {
    bw_world *worlds[2];
    void *memories[2];
    original originals[FORGERY_ORIGINALS];
    uint32_t accepted, refused;
} forgery;

/// Plays the scene in a small world, and keeps snapshots of it. Returns null if that fails.
forgery *forgery_open(void);
void forgery_close(forgery *forger);

/// Edits a snapshot, repairs its checksum and restores it. The script's first byte picks the
/// original, and each FORGERY_EDIT_BYTES after it are an edit.
///
/// A refusal must leave the world as it was. Anything else must be a state from which the scene
/// plays on, the same in two worlds. Returns what went wrong, or null.
const char *forgery_try(forgery *forger, const uint8_t *script, size_t size);

#endif

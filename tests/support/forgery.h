// Forges snapshots and saves of the scene that uses every feature, for a property test and for the
// fuzzer.
#ifndef BW_TESTS_FORGERY_H
#define BW_TESTS_FORGERY_H

#include "everything.h"

enum { FORGERY_ORIGINALS = 8, FORGERY_CAPACITY = 1 << 17, FORGERY_EDIT_BYTES = 8 };

typedef struct original {
    everything scene;
    size_t size;
    unsigned char bytes[FORGERY_CAPACITY];
} original;

typedef struct forgery {
    bool of_saves;
    bw_world *worlds[3]; ///< The last has no definitions, so it needs a save's own.
    void *memories[3];
    original originals[FORGERY_ORIGINALS];
    uint32_t accepted, refused;
} forgery;

/// Plays the scene in a small world, and keeps snapshots or saves of it. Returns null if that
/// fails.
forgery *forgery_open(bool of_saves);
void forgery_close(forgery *forger);

/// Edits an original, repairs its checksum and reads it. The script's first byte picks the
/// original, and each FORGERY_EDIT_BYTES after it are an edit.
///
/// A refusal must leave the world as it was. Anything else must be a state from which the scene
/// plays on, the same in two worlds. Returns what went wrong, or null.
const char *forgery_try(forgery *forger, const uint8_t *script, size_t size);

/// Tries a script, and aborts with a message if anything goes wrong.
void forgery_fuzz(bool of_saves, const uint8_t *script, size_t size);

#endif

// A host for libbulletml, the reference. Coordinates are pixels with y down, and nothing is culled.
//
// In each frame the scripts of the emitter run, then those of the bullets that were there before
// it, oldest first. Then all of those move, and what has vanished is removed.
#ifndef BW_TESTS_BULLETML_REFERENCE_H
#define BW_TESTS_BULLETML_REFERENCE_H

#include <bulletweave/base.h>

BW_BEGIN_DECLS

typedef struct reference reference;

typedef struct reference_point {
    double x, y;
} reference_point;

typedef struct reference_def {
    double rank, rand;
    reference_point player; ///< The emitter starts at the origin.
} reference_def;

/// Parses a file that libbulletml must be able to play.
reference *reference_open(const char *path);
void reference_close(reference *game);

/// Removes all bullets and starts the file from its beginning.
void reference_start(reference *game, const reference_def *def);
void reference_frame(reference *game);

size_t reference_count(const reference *game);
/// Of the bullet at `index`, counting from the oldest.
reference_point reference_position(const reference *game, size_t index);
/// Writes a 4x4 matrix for each bullet, as a game that draws them would.
void reference_write_matrices(const reference *game, float radius, float *matrices);

BW_END_DECLS

#endif

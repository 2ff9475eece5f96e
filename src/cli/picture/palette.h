// Reduces a picture to the colours that a GIF can have.
#ifndef BW_CLI_PALETTE_H
#define BW_CLI_PALETTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PALETTE_SIZE = 256 };

typedef struct palette {
    uint8_t rgb[PALETTE_SIZE][3];
} palette;

/// Chooses `colors` for `count` pixels, and writes the number of each one's nearest to `indices`.
/// False if memory ran out.
bool palette_reduce(const uint8_t *rgb, size_t count, palette *colors, uint8_t *indices);

#endif

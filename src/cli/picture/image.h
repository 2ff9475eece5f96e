// Writes frames to a PNG or a GIF file.
#ifndef BW_CLI_IMAGE_H
#define BW_CLI_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct image_file image_file;

/// Null if the file cannot be made; it has said why. What is at `path` stays until image_close.
image_file *image_open(const char *path, int width, int height);

/// Adds a frame of red, green and blue bytes. A PNG takes one; a GIF shows each for `seconds`.
void image_add(image_file *image, const uint8_t *rgb, double seconds);

/// Puts the file in its place if `is_complete`, or else drops it. False, with a message, if any of
/// it could not be written.
bool image_close(image_file *image, bool is_complete);

#endif

// A typeface from the system, as a texture of Latin, Greek and Cyrillic letters.
#ifndef SHELL_FONT_H
#define SHELL_FONT_H

#include "gl.h"

#include <stb_truetype.h>

enum { FONT_FIRST = 0x20, FONT_END = 0x480 };

typedef struct font {
    GLuint texture; ///< Its first texel is solid, so that plain rectangles can share it.
    stbtt_packedchar letters[FONT_END - FONT_FIRST];
} font;

/// If the system has none of the usual fonts, this warns, and every letter is blank.
void font_load(font *f);

/// Lays UTF-8 `text` out from the top left corner of a line that is `height` high. Writes up to
/// `capacity` letters to `quads`, of which any that it lacks are '?', and returns how many it
/// wrote.
size_t font_lay_out(const font *f, const char *text, float height, stbtt_aligned_quad *quads,
                    size_t capacity);

#endif

// Finds a typeface, draws its letters on a texture and lays text out.
#include "font.h"

#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 1280, PADDING = 4 };

/// Of a line, in texels.
#define LINE_HEIGHT 36.0f
/// Extra room after each letter, in texels.
#define TRACKING 1.5f

static unsigned char *read_typeface(void) {
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/System/Library/Fonts/Supplemental/Verdana.ttf",
        "C:/Windows/Fonts/verdana.ttf",
    };
    unsigned char *bytes = NULL;
    for (size_t i = 0; i < SDL_arraysize(paths) && bytes == NULL; i++) {
        bytes = SDL_LoadFile(paths[i], NULL);
    }
    if (bytes == NULL) {
        fprintf(stderr, "warning: there is no %s, so no text is shown\n", paths[0]);
    }
    return bytes;
}

void font_load(font *f) {
    unsigned char *texels = allocate(SIDE * SIDE);
    unsigned char *typeface = read_typeface();
    stbtt_pack_context packer;
    if (typeface != NULL && stbtt_PackBegin(&packer, texels, SIDE, SIDE, 0, PADDING, NULL)) {
        stbtt_PackFontRange(&packer, typeface, 0, LINE_HEIGHT, FONT_FIRST, FONT_END - FONT_FIRST,
                            f->letters);
        stbtt_PackEnd(&packer);
    }
    texels[0] = 255;

    glGenTextures(1, &f->texture);
    glBindTexture(GL_TEXTURE_2D, f->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, SIDE, SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    SDL_free(typeface);
    free(texels);
}

/// Takes one character from `*text`. The font has none of more than two bytes.
static int take_letter(const unsigned char **text) {
    const unsigned char *const first = (*text)++;
    while ((**text & 0xC0) == 0x80) {
        (*text)++;
    }
    const bool is_pair = *text - first == 2 && (first[0] & 0xE0) == 0xC0;
    const int code = is_pair ? (first[0] & 0x1F) << 6 | (first[1] & 0x3F) : first[0];
    return (is_pair || code < 0x7F) && code >= FONT_FIRST && code < FONT_END ? code : '?';
}

size_t font_lay_out(const font *f, const char *text, float height, stbtt_aligned_quad *quads,
                    size_t capacity) {
    const float scale = height / LINE_HEIGHT;
    const unsigned char *rest = (const unsigned char *)text;
    float x = 0;
    float baseline = 0.75f * LINE_HEIGHT;
    size_t count = 0;
    while (*rest != '\0' && count < capacity) {
        stbtt_aligned_quad *quad = &quads[count++];
        stbtt_GetPackedQuad(f->letters, SIDE, SIDE, take_letter(&rest) - FONT_FIRST, &x, &baseline,
                            quad, 0);
        x += TRACKING;
        quad->x0 *= scale;
        quad->x1 *= scale;
        quad->y0 *= scale;
        quad->y1 *= scale;
    }
    return count;
}

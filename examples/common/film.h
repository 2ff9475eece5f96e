// The image that a scene is drawn on, with room for light brighter than white, and its bloom.
#ifndef SHELL_FILM_H
#define SHELL_FILM_H

#include "gl.h"

enum { FILM_LEVELS = 7 };

typedef struct film {
    GLuint blur, present, vertex_array;
    GLuint scene, color, depth; ///< The multisampled framebuffer and its storage.
    /// The resolved scene, then ever smaller copies of it.
    GLuint framebuffers[FILM_LEVELS], textures[FILM_LEVELS];
    int width, height, samples;
} film;

/// Makes a film with `samples` a pixel; 0 is no multisampling.
film film_create(int samples);

/// Clears the film at this size, and directs drawing to it.
void film_begin(film *f, int width, int height);

/// Puts the film, with its bloom, over the whole of a window of this size.
void film_present(const film *f, int width, int height);

#endif

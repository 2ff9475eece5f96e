// A picture in linear light, with no upper limit, and the soft shapes that are drawn on it.
#ifndef BW_CLI_CANVAS_H
#define BW_CLI_CANVAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct light {
    float red, green, blue;
} light;

/// A place in pixels, from the top left corner.
typedef struct spot {
    float x, y;
} spot;

typedef struct canvas {
    light *pixels;
    int width, height;
} canvas;

/// The points p for which (p - center) . inverse(shape) (p - center) <= 1.
typedef struct ellipse {
    spot center;
    float xx, xy, yy; ///< The symmetric matrix `shape`.
} ellipse;

/// The light of an sRGB colour, 0xRRGGBBAA, dimmed by its alpha.
light light_of(uint32_t color);
light light_times(light color, float factor);

/// A black canvas. Its pixels are null if memory ran out; free them.
canvas canvas_make(int width, int height);

/// Sets each pixel to that of `source`, which has the same size, times `factor`.
void canvas_copy(canvas *target, const canvas *source, float factor);

/// Paints a bead with a white-hot core over what is there, which shows through the alpha of
/// `color`, 0xRRGGBBAA.
void canvas_bead(canvas *target, ellipse shape, uint32_t color, float brightness);

/// Lightens the pixels within `radius` of a segment to at least `color`.
void canvas_line(canvas *target, spot from, spot to, float radius, light color);

/// Adds a thin ring of `edge`, filled with a glow of `fill`.
void canvas_ring(canvas *target, spot center, float radius, light edge, light fill);

/// Writes red, green and blue bytes for each pixel: the light and its glow, over a night sky.
/// It overwrites the canvas. False if memory ran out.
bool canvas_develop(canvas *source, uint8_t *rgb);

#endif

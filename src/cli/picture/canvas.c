// A picture in linear light, with no upper limit, and the soft shapes that are drawn on it.
#include "canvas.h"

#include <math.h>
#include <stdlib.h>

/// Nothing is drawn thinner than this radius, in pixels; it is dimmed instead.
#define THINNEST 0.65F

enum { GLOW_LEVELS = 6, TONE_STEPS = 4096 };

/// Unlike glm_clamp, this promises `low` for NaN, so that the result is safe as an index.
static float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static float linear_of(uint32_t byte) {
    return powf((float)(byte & 0xFFU) / 255.0F, 2.2F);
}

light light_times(light color, float factor) {
    return (light){color.red * factor, color.green * factor, color.blue * factor};
}

light light_of(uint32_t color) {
    const light opaque = {linear_of(color >> 24), linear_of(color >> 16), linear_of(color >> 8)};
    return light_times(opaque, (float)(color & 0xFFU) / 255.0F);
}

static light light_plus(light a, light b, float factor) {
    return (light){a.red + b.red * factor, a.green + b.green * factor, a.blue + b.blue * factor};
}

static light light_between(light a, light b, float fraction) {
    return light_plus(light_times(a, 1.0F - fraction), b, fraction);
}

canvas canvas_make(int width, int height) {
    const size_t count = width > 0 && height > 0 ? (size_t)width * (size_t)height : 1;
    return (canvas){calloc(count, sizeof(light)), width, height};
}

static light *pixel_at(const canvas *picture, int x, int y) {
    return &picture->pixels[(size_t)y * (size_t)picture->width + (size_t)x];
}

void canvas_copy(canvas *target, const canvas *source, float factor) {
    for (size_t i = 0; i < (size_t)source->width * (size_t)source->height; i++) {
        const light pixel = source->pixels[i];
        const bool is_lit = pixel.red + pixel.green + pixel.blue > 1e-5F;
        target->pixels[i] = light_times(pixel, is_lit ? factor : 0.0F);
    }
}

/// The pixels [first, end) of one axis.
typedef struct stretch {
    int first, end;
} stretch;

static stretch pixels_between(float low, float high, int size) {
    return (stretch){(int)clamp(low, 0.0F, (float)size),
                     (int)clamp(high + 1.0F, 0.0F, (float)size)};
}

static float length_of(float x, float y) {
    return sqrtf(x * x + y * y);
}

/// How much of a pixel lies inside an edge that is `distance` short of its centre.
static float coverage(float distance) {
    return clamp(0.5F - distance, 0.0F, 1.0F);
}

static light bead_light(light color, float from_center) {
    const light white = {1.5F, 1.5F, 1.5F};
    const float core = clamp((0.68F - from_center) / 0.4F, 0.0F, 1.0F);
    return light_between(light_times(color, 1.9F), white, core * core * 0.9F);
}

void canvas_bead(canvas *target, ellipse shape, uint32_t color, float brightness) {
    const light opaque = light_of(color | 0xFFU);
    const float area = sqrtf(fmaxf(shape.xx * shape.yy - shape.xy * shape.xy, 0.0F));
    const float padding = THINNEST * THINNEST * clamp(1.5F - 0.25F * area, 0.3F, 1.0F);
    const float xx = shape.xx + padding;
    const float yy = shape.yy + padding;
    const float determinant = xx * yy - shape.xy * shape.xy;
    const float opacity = clamp(area / sqrtf(determinant) + 0.35F, 0.0F, 1.0F) * linear_of(color);
    const float coreless = clamp(1.0F - area / 4.0F, 0.0F, 0.5F); // Tiny beads get no white core.
    const spot at = shape.center;
    const stretch xs = pixels_between(at.x - sqrtf(xx) - 1, at.x + sqrtf(xx) + 1, target->width);
    const stretch ys = pixels_between(at.y - sqrtf(yy) - 1, at.y + sqrtf(yy) + 1, target->height);
    for (int y = ys.first; y < ys.end; y++) {
        for (int x = xs.first; x < xs.end; x++) {
            const spot d = {(float)x + 0.5F - at.x, (float)y + 0.5F - at.y};
            const spot slope = {(yy * d.x - shape.xy * d.y) / determinant,
                                (xx * d.y - shape.xy * d.x) / determinant};
            const float r = sqrtf(fmaxf(d.x * slope.x + d.y * slope.y, 1e-12F));
            // The distance to the edge is (r - 1) / |grad r|, and grad r is slope / r.
            const float alpha = coverage((r - 1.0F) * r / (length_of(slope.x, slope.y) + 1e-20F));
            if (alpha > 0.0F) {
                light *pixel = pixel_at(target, x, y);
                const light bead = light_times(bead_light(opaque, r + coreless), brightness);
                *pixel = light_between(*pixel, bead, alpha * opacity);
            }
        }
    }
}

/// The pixels of row `y` that can be within `reach` of a segment.
static stretch line_row(spot from, spot run, float y, float reach, int width) {
    const bool is_level = fabsf(run.y) < 1e-3F;
    const float a = is_level ? 0.0F : clamp((y - reach - from.y) / run.y, 0.0F, 1.0F);
    const float b = is_level ? 1.0F : clamp((y + reach - from.y) / run.y, 0.0F, 1.0F);
    return pixels_between(from.x + fminf(a * run.x, b * run.x) - reach,
                          from.x + fmaxf(a * run.x, b * run.x) + reach, width);
}

void canvas_line(canvas *target, spot from, spot to, float radius, light color) {
    color = light_times(color, clamp(radius / THINNEST, 0.3F, 1.0F));
    radius = fmaxf(radius, THINNEST);
    const spot run = {to.x - from.x, to.y - from.y};
    const float squared = run.x * run.x + run.y * run.y + 1e-12F;
    const float reach = radius + 1.0F;
    const stretch ys =
        pixels_between(fminf(from.y, to.y) - reach, fmaxf(from.y, to.y) + reach, target->height);
    for (int y = ys.first; y < ys.end; y++) {
        const stretch xs = line_row(from, run, (float)y + 0.5F, reach, target->width);
        for (int x = xs.first; x < xs.end; x++) {
            const spot d = {(float)x + 0.5F - from.x, (float)y + 0.5F - from.y};
            const float along = clamp((d.x * run.x + d.y * run.y) / squared, 0.0F, 1.0F);
            const float distance = length_of(d.x - along * run.x, d.y - along * run.y);
            const light lit = light_times(color, coverage(distance - radius));
            light *pixel = pixel_at(target, x, y);
            *pixel = (light){clamp(pixel->red, lit.red, 1e9F), clamp(pixel->green, lit.green, 1e9F),
                             clamp(pixel->blue, lit.blue, 1e9F)};
        }
    }
}

void canvas_ring(canvas *target, spot center, float radius, light edge, light fill) {
    const float reach = radius + 2.0F;
    const stretch xs = pixels_between(center.x - reach, center.x + reach, target->width);
    const stretch ys = pixels_between(center.y - reach, center.y + reach, target->height);
    for (int y = ys.first; y < ys.end; y++) {
        for (int x = xs.first; x < xs.end; x++) {
            const float r = length_of((float)x + 0.5F - center.x, (float)y + 0.5F - center.y);
            const float depth = clamp(1.0F - r / (radius + 1e-3F), 0.0F, 1.0F);
            light *pixel = pixel_at(target, x, y);
            *pixel = light_plus(*pixel, edge, coverage(fabsf(r - radius) - THINNEST));
            *pixel = light_plus(*pixel, fill, depth * depth + 0.06F * coverage(r - radius));
        }
    }
}

/// The light at a place, from the four nearest pixels.
static light sample(const canvas *picture, float x, float y) {
    x = clamp(x - 0.5F, 0.0F, (float)(picture->width - 1));
    y = clamp(y - 0.5F, 0.0F, (float)(picture->height - 1));
    const int left = (int)x;
    const int top = (int)y;
    const int right = left + (left + 1 < picture->width);
    const int bottom = top + (top + 1 < picture->height);
    const float across = x - (float)left;
    return light_between(
        light_between(*pixel_at(picture, left, top), *pixel_at(picture, right, top), across),
        light_between(*pixel_at(picture, left, bottom), *pixel_at(picture, right, bottom), across),
        y - (float)top);
}

/// The mean of four samples that lie `spread` from a place along each axis.
static light soft_sample(const canvas *picture, float x, float y, float spread) {
    light sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        const light one = sample(picture, x + (corner & 1 ? spread : -spread),
                                 y + (corner & 2 ? spread : -spread));
        sum = light_plus(sum, one, 0.25F);
    }
    return sum;
}

/// Adds to a picture ever wider and fainter blurs of itself, by way of copies of half its size.
static bool add_glow(canvas *picture, int levels, float strength) {
    canvas half = canvas_make((picture->width + 1) / 2, (picture->height + 1) / 2);
    for (int y = 0; half.pixels && y < half.height; y++) {
        for (int x = 0; x < half.width; x++) {
            *pixel_at(&half, x, y) =
                soft_sample(picture, 2.0F * (float)x + 1, 2.0F * (float)y + 1, 1);
        }
    }
    const bool is_done = half.pixels && (levels == 1 || add_glow(&half, levels - 1, 0.72F));
    for (int y = 0; is_done && y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const spot at = {((float)x + 0.5F) / 2.0F, ((float)y + 0.5F) / 2.0F};
            const light blur = levels == GLOW_LEVELS ? sample(&half, at.x, at.y)
                                                     : soft_sample(&half, at.x, at.y, 0.5F);
            light *pixel = pixel_at(picture, x, y);
            *pixel = light_plus(*pixel, blur, strength);
        }
    }
    free(half.pixels);
    return is_done;
}

/// The table is indexed by the square root of the light, which gives the dark enough steps.
static uint8_t tone(const uint8_t *table, float value) {
    return table[(int)(clamp(sqrtf(value) / 2.5F, 0.0F, 1.0F) * (TONE_STEPS - 1))];
}

bool canvas_develop(canvas *source, uint8_t *rgb) {
    const light sky = {0.0008F, 0.0009F, 0.0035F};
    uint8_t table[TONE_STEPS];
    for (int i = 0; i < TONE_STEPS; i++) {
        const float root = 2.5F * (float)i / (TONE_STEPS - 1);
        table[i] = (uint8_t)lrintf(255.0F * powf(1.0F - expf(-root * root), 1.0F / 2.2F));
    }
    if (!add_glow(source, GLOW_LEVELS, 0.13F)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)source->width * (size_t)source->height; i++) {
        const light pixel = light_plus(source->pixels[i], sky, 1.0F);
        *rgb++ = tone(table, pixel.red);
        *rgb++ = tone(table, pixel.green);
        *rgb++ = tone(table, pixel.blue);
    }
    return true;
}

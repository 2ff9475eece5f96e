// Reduces a picture to the colours that a GIF can have.
//
// giflib's own quantiser keeps five bits a channel, which cuts a dark glow into bands. This one
// keeps six, and picks again and again the shade that the palette so far serves worst.
#include "palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHADE_COUNT = 1 << 18 };

/// The pixels that agree in the top six bits of each channel.
typedef struct shade {
    uint8_t rgb[3];  ///< Of the first of them.
    uint8_t nearest; ///< In the palette.
    float weight;
    float error; ///< The squared distance to `nearest`.
} shade;

static size_t shade_of(const uint8_t *rgb) {
    return (size_t)(rgb[0] >> 2) << 12 | (size_t)(rgb[1] >> 2) << 6 | (size_t)(rgb[2] >> 2);
}

/// Offers palette entry `number` to each shade, and returns the one that is still served worst.
static size_t offer(shade *shades, size_t count, const uint8_t *rgb, uint8_t number) {
    size_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        const int red = shades[i].rgb[0] - rgb[0];
        const int green = shades[i].rgb[1] - rgb[1];
        const int blue = shades[i].rgb[2] - rgb[2];
        const float error = (float)(red * red + green * green + blue * blue);
        if (error < shades[i].error) {
            shades[i].error = error;
            shades[i].nearest = number;
        }
        if (shades[i].error * shades[i].weight > shades[worst].error * shades[worst].weight) {
            worst = i;
        }
    }
    return worst;
}

/// Lists the shades that occur. `numbers` gets each one's place in the list, plus one.
static size_t list_shades(const uint8_t *rgb, size_t count, uint32_t *numbers, shade *shades) {
    uint32_t shade_count = 0;
    for (size_t i = 0; i < count; i++, rgb += 3) {
        uint32_t *number = &numbers[shade_of(rgb)];
        if (*number == 0) {
            shades[shade_count] = (shade){{rgb[0], rgb[1], rgb[2]}, .error = INFINITY};
            *number = ++shade_count;
        }
        shades[*number - 1].weight += 1.0F;
    }
    for (size_t i = 0; i < shade_count; i++) {
        shades[i].weight = powf(shades[i].weight, 0.75F);
    }
    return shade_count;
}

bool palette_reduce(const uint8_t *rgb, size_t count, palette *colors, uint8_t *indices) {
    uint32_t *numbers = calloc(SHADE_COUNT, sizeof *numbers);
    shade *shades = calloc(SHADE_COUNT, sizeof *shades);
    const bool has_memory = numbers && shades;
    if (has_memory) {
        const size_t shade_count = list_shades(rgb, count, numbers, shades);
        for (size_t i = 0, worst = 0; i < PALETTE_SIZE; i++) {
            memcpy(colors->rgb[i], shades[worst].rgb, 3);
            worst = offer(shades, shade_count, colors->rgb[i], (uint8_t)i);
        }
        for (size_t i = 0; i < count; i++) {
            indices[i] = shades[numbers[shade_of(rgb + 3 * i)] - 1].nearest;
        }
    }
    free(numbers);
    free(shades);
    return has_memory;
}

// The ages and the colours of eight placed bullets at once. Only for kernels.
#ifndef BW_OUTPUT_ATTRIBUTES_WIDE_H
#define BW_OUTPUT_ATTRIBUTES_WIDE_H

#include "base/wide/wide.h"
#include "output/instances.h"

/// Lanes have 32 bits, so moments are subtracted as two digits of this many.
#define DIGIT_BITS 30u

/// The low words of eight moments, for a `part` of 0, or their high words.
BW_INLINE widei words_of(const bw_ticks *moments, uint32_t part) {
    static const uint32_t even[BW_LANES] = {0, 2, 4, 6, 0, 2, 4, 6};
    const widei index = widei_add(widei_load(even), widei_set(part));
    return wide_to_bits(wide_select(widei_from_byte(0x0Fu), wide_pick(moments, index),
                                    wide_pick(moments + BW_LANES / 2, index)));
}

/// The seconds from eight births to a moment, or zero.
BW_INLINE wide ages_since_birth(const bw_ticks *born, bw_ticks moment) {
    // moment - born = (moment + 1) + ~born
    const uint64_t next = (uint64_t)moment + 1;
    const widei first = widei_not(words_of(born, 0));
    const widei second = widei_not(words_of(born, 1));
    const uint32_t digit = (1u << DIGIT_BITS) - 1;
    const widei low =
        widei_add(widei_and(first, widei_set(digit)), widei_set((uint32_t)next & digit));
    const widei high = widei_add(
        widei_or(widei_right(first, DIGIT_BITS), widei_left(second, 32 - DIGIT_BITS)),
        widei_add(widei_set((uint32_t)(next >> DIGIT_BITS)), widei_right(low, DIGIT_BITS)));
    const wide ticks = wide_add_scaled(wide_from_int(widei_and(low, widei_set(digit))),
                                       wide_from_int(high), wide_set((float)(1u << DIGIT_BITS)));
    return wide_max(wide_div(ticks, wide_set((float)BW_TICKS_PER_SECOND)), wide_set(0.0f));
}

BW_INLINE wide ages_at(const bw_placed *placed, uint32_t i) {
    return placed->age != NULL ? wide_load(placed->age + i)
                               : ages_since_birth(placed->born + i, placed->moment);
}

/// Eight colours.
typedef struct paint {
    widei color;  ///< 0xRRGGBBAA.
    wide opacity; ///< What their alphas are multiplied by.
} paint;

/// `ages` is read only if they fade in.
BW_INLINE paint paint_at(const bw_placed *placed, uint32_t color, float fade_in, uint32_t i,
                         const wide *ages) {
    const wide one = wide_set(1.0f);
    wide colors = wide_from_bits(widei_set(color));
    wide appears = wide_set(0.0f);
    if (placed->has_look != NULL) {
        const widei has_look = widei_from_byte(bw_lanes_at(placed->has_look, i));
        colors = wide_select(has_look, wide_load(placed->color + i), colors);
        appears = wide_select(has_look, wide_load(placed->appears + i), appears);
    }
    paint result = {wide_to_bits(colors), one};
    if (placed->opacity != NULL) {
        result.opacity = wide_load(placed->opacity + i);
    } else if (fade_in > 0.0f) {
        result.opacity =
            wide_clamp(wide_div(wide_sub(*ages, appears), wide_set(fade_in)), wide_set(0.0f), one);
    }
    return result;
}

/// A channel from 0 to 255, counted from alpha.
BW_INLINE widei channel_of(widei color, uint32_t channel) {
    return widei_and(widei_right(color, 8 * channel), widei_set(0xFFu));
}

/// Words whose bytes, in memory, are red, green, blue and alpha.
BW_INLINE wide color_bytes(paint p) {
    const widei alpha = wide_to_int(
        wide_add_scaled(wide_set(0.5f), wide_from_int(channel_of(p.color, 0)), p.opacity));
    return wide_from_bits(
        widei_or(widei_or(channel_of(p.color, 3), widei_left(channel_of(p.color, 2), 8)),
                 widei_or(widei_left(channel_of(p.color, 1), 16), widei_left(alpha, 24))));
}

/// Writes four floats for each lane.
BW_INLINE void put_color_floats(float to[BW_LANES][4], paint p) {
    wide channels[4];
    for (uint32_t i = 0; i < 4; i++) {
        channels[i] = wide_div(wide_from_int(channel_of(p.color, 3 - i)), wide_set(255.0f));
    }
    channels[3] = wide_mul(channels[3], p.opacity);
    wide_store_quads(to, sizeof to[0], channels);
}

#endif

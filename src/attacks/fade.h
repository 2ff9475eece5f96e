// Has a bullet that dies fade out.
#ifndef BW_ATTACKS_FADE_H
#define BW_ATTACKS_FADE_H

#include "attacks/frame.h"
#include "output/fades.h"

/// A bullet that is about to be removed.
typedef struct bw_dying {
    const bw_env *env;
    const bw_rows *rows;
    const bw_attacks *attacks;
    uint32_t row;
    bw_ticks moment;
    bw_vec3 position;
    bool drifts; ///< Whether it flies on as it fades.
} bw_dying;

/// Adds the fade of a bullet whose type has a `fade_out`, unless it is inactive.
void bw_fade_begin(bw_fades *fades, const bw_dying *bullet);

#endif

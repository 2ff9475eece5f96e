// What formulas do to a stage: at each firing, as its attack ages, and along a curve.
#ifndef BW_ATTACKS_LAYERS_LIVE_H
#define BW_ATTACKS_LAYERS_LIVE_H

#include "attacks/layers/stage.h"
#include "base/maths.h"

#include <bulletweave/attacks.h>

/// What the names in a pattern's formulas stood for when an attack was fired.
typedef struct bw_arguments {
    double parameters[BW_MAX_PATTERN_PARAMETERS]; ///< Those that it names, in order.
    uint32_t volley;
    uint32_t seed;
} bw_arguments;

/// The formulas of one attack.
typedef struct bw_live {
    const void *pattern;
    const bw_arguments *arguments;
} bw_live;

bw_inputs bw_live_inputs(bw_live live);

/// Takes up the formulas of a new stage that are the same for every attack.
void bw_stage_adopt(bw_stage *stage, const void *pattern);

/// Sets what differs from attack to attack in a copy of a stage. `at_most` takes each count at the
/// largest that chance could make it.
void bw_stage_vary(bw_stage *stage, bw_live live, bool at_most);

/// The value of one of a stage's `timed` formulas, which it has, at its curve's own time.
double bw_stage_timed(const bw_stage *stage, bw_live live, uint32_t which, bw_ticks age);

/// Bounds that formula at ages at which it is smooth; all zero if the stage has none.
bw_rates bw_stage_bound_timed(const bw_stage *stage, bw_live live, uint32_t which, bw_span ages);

/// The ages about `age` at which a stage is smooth. It may miss the breaks that are not `within`.
bw_span bw_stage_smooth_span(const bw_stage *stage, bw_live live, bw_ticks age, bw_span within);

/// Works out all the children of a curve that is the same for every attack, into the room for its
/// paths, and so makes a linear stage of it.
void bw_stage_tabulate(bw_stage *stage, void *pattern);

#endif

// How far the paths of an attack's leaves are from straight lines, and where they jump. The step
// uses this to follow a curve with enough chords, and to sweep nothing across a jump.
#ifndef BW_ATTACKS_BEND_H
#define BW_ATTACKS_BEND_H

#include "attacks/attack.h"

/// Bounds on the paths of some bullets over some time.
typedef struct bw_bend {
    double accel;  ///< Of any of them.
    double spread; ///< How far apart any two points of one path are, or more.
    double scale;  ///< Of their radii...
    double growth; ///< ...and how fast that changes.
} bw_bend;

/// The ages about `age` at which all the layers of a branch are smooth. It may miss the breaks that
/// are not `within`.
bw_span bw_branch_smooth_span(const bw_varied_branch *varied, bw_ticks age, bw_span within);

/// The moments of `span`, about `moment`, in which a branch of an attack is smooth. `*jumps` is set
/// if they end at a break, where the leaves may be somewhere else than a tick before.
bw_span bw_attack_smooth_span(const bw_attacks *attacks, uint32_t attack,
                              const bw_varied_branch *varied, bw_span span, bw_ticks moment,
                              bool *jumps);

/// Bounds the paths of a branch's leaves over some smooth ages, for an attack that stands still
/// and keeps the world's time.
bw_bend bw_layers_bend(const bw_varied_branch *varied, bw_span ages);

/// Bounds the paths of a branch's leaves over a part of `step` in which it is smooth.
bw_bend bw_branch_bend(const bw_attacks *attacks, uint32_t attack, const bw_varied_branch *varied,
                       bw_span step, bw_span part);

/// How far a path strays from its chord over `seconds`.
BW_INLINE double bw_bend_sag(const bw_bend *bend, double seconds) {
    return bw_min(0.125 * bend->accel * seconds * seconds, bend->spread);
}

#endif

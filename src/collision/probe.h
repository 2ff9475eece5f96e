// A bullet's sweep, with its memory of what it is already passing through.
#ifndef BW_COLLISION_PROBE_H
#define BW_COLLISION_PROBE_H

#include "bullets/record.h"
#include "collision/sweep.h"

#include <bulletweave/hooks.h>

typedef struct bw_probe {
    bw_sweep sweep;
    /// Contacts up to this one, in the order of bw_contact_precedes, have been dealt with.
    double last_fraction;
    uint32_t last_piece;
    uint32_t stopped_by;
    float first_age, last_age; ///< The bullet's, at the ends of the sweep.
    bool by_part;
    bool is_crowded; ///< What it starts inside may be a forgotten passage, and is not hit.
} bw_probe;

/// A probe's next contact. With `skips_hosts`, targets that the host resolves are left out.
bw_contact bw_probe_next(const bw_targets *targets, const bw_probe *probe,
                         const bw_passage *passages, bool skips_hosts);

/// Whether a sweep needs a closer look: it touches something, or leaves a graze ring.
bool bw_sweep_is_eventful(const bw_targets *targets, const bw_sweep *sweep);

/// Whether anything within a large sphere, all through its sweep, might touch or graze a target.
bool bw_sweep_is_near(const bw_targets *targets, const bw_sweep *sweep);

/// Fills in the host's cast against a target, and the fraction of the probe at which it starts.
/// False if the probe does not reach that target's sphere.
bool bw_probe_ask(const bw_targets *targets, const bw_probe *probe, const bw_passage *passages,
                  uint32_t target, bw_host_cast *cast, double *start);

/// Replaces `first` with the host's answer about a target, if that is a contact before it.
void bw_probe_hear(const bw_targets *targets, const bw_probe *probe, uint32_t target, double start,
                   const bw_host_cast *cast, bw_contact *first);

/// Remembers a passage through a piece, or its target. True if an open one had to be forgotten.
bool bw_passages_open(const bw_targets *targets, bw_passage *passages, uint32_t piece, bool by_part,
                      float due);

/// Forgets the passages that a sphere is no longer in at a fraction of the step. True if any stay.
bool bw_passages_close(const bw_targets *targets, bw_passage *passages, bool by_part, bw_vec center,
                       double radius, double when);

#endif

// A bullet's sweep, which leaves out what the bullet is already passing through.
#ifndef BW_COLLISION_PROBE_H
#define BW_COLLISION_PROBE_H

#include "collision/sweep.h"

/// A chord of this many skins gives its direction well within BW_HEADING_ERROR.
#define BW_LONG_CHORD 2048.0

/// The fraction of a sweep from which it may hit a piece; above 1 if it may not.
typedef double bw_earliest_fn(const void *context, uint32_t piece);

typedef struct bw_probe {
    bw_sweep sweep;
    uint32_t stopped_by;
    bw_earliest_fn *earliest; ///< Only for bw_probe_is_eventful may it be null.
    const void *context;
    const bw_skipped *skipped; ///< Null, or targets that are known to do nothing to it.
} bw_probe;

/// A probe's next contact. If `host_is_near` is not null, targets that the host resolves are left
/// out, and it is set if the probe may reach one.
bw_contact bw_probe_next(const bw_targets *targets, const bw_probe *probe, bool *host_is_near);

/// Whether a probe meets one contact before another. Of those at one instant, what it only hurts
/// comes first, then the deepest of what stops it.
bool bw_probe_prefers(const bw_targets *targets, uint32_t stopped_by, const bw_contact *a,
                      const bw_contact *b);

/// Whether a path that stays within `margin` of a probe may touch something or leave a graze ring.
/// `only` is the place in the hierarchy of the one target that is in reach, or BW_NONE to search.
/// If the probe is a capsule, bw_probe_along_chord has laid it.
bool bw_probe_is_eventful(const bw_targets *targets, const bw_probe *probe, double margin,
                          uint32_t only);

/// For a capsule whose path bends evenly, and strays by up to `sag`: lays it along the probe's
/// chord, if that tells its heading. Returns the margin that covers the rest of where it may be.
double bw_probe_along_chord(bw_probe *probe, double half_length, double sag);

/// Whether anything within a large sphere, all through its sweep, might touch or graze a target.
bool bw_sweep_is_near(const bw_targets *targets, const bw_sweep *sweep);

/// Whether a sweep that stands still is within what a passage through a piece lasts for: its shape,
/// or unless it is `by_part`, the bounding sphere of a compound or a surface.
bool bw_is_passing(const bw_targets *targets, uint32_t piece, bool by_part, bw_sweep still);

/// Whether a point is within a distance of a target that is round, at a fraction of the step.
BW_INLINE bool bw_is_by_ball(const bw_piece *own, bw_vec point, double distance, double when) {
    const bw_vec offset = bw_sub(bw_target_origin(own, when), point);
    const double reach = distance + (double)own->solid.radius * bw_own_scale(own, when);
    return bw_dot(offset, offset) <= reach * reach;
}

/// As bw_is_passing, for a sphere at a fraction of the step.
BW_INLINE bool bw_sphere_is_passing(const bw_targets *targets, uint32_t piece, bool by_part,
                                    bw_vec center, double radius, double when) {
    const bw_piece *const own = &targets->pieces[piece];
    if (own->solid.form == BW_FORM_ROUND && own->target == piece && own->next == BW_NONE &&
        own->turn == 0.0f) {
        return bw_is_by_ball(own, center, radius + 8.0 * bw_skin(center), when);
    }
    return bw_is_passing(
        targets, piece, by_part,
        (bw_sweep){.from = center, .to = center, .radius = radius, .start = when, .end = when});
}

/// For a contact whose sphere has its centre inside a shape: moves it to the nearest way out of all
/// the shapes that stop the sphere, if one is found. That way is square to `flat`, unless it is
/// null.
void bw_contact_escape(const bw_targets *targets, const bw_sweep *sweep, uint32_t stopped_by,
                       const bw_vec *flat, bw_contact *contact);

/// Where a ray meets the seam between two shapes that stop it, gives its contact the normal of the
/// surface that they form, in place of that of an edge or a buried face.
void bw_contact_weld(const bw_targets *targets, const bw_sweep *sweep, uint32_t stopped_by,
                     bw_contact *contact);

/// Where the centre of what has made a contact clears the surface by `gap`, once it has turned to
/// `velocity` if it is a capsule. One that would meet a wall on its way there stops short of that.
bw_vec bw_contact_clear(const bw_targets *targets, const bw_sweep *sweep, const bw_contact *contact,
                        bw_vec velocity, double gap);

#endif

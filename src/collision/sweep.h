// The one query behind bullets, casts, beams, explosions and grazes: a sphere, or a capsule that
// turns, which is swept against targets while they move. The targets must have been refreshed.
#ifndef BW_COLLISION_SWEEP_H
#define BW_COLLISION_SWEEP_H

#include "bullets/types.h"
#include "collision/host.h"
#include "collision/passages.h"

/// In a turning frame a straight path is a curve. It is cut into chords that stray from the curve
/// by this share of the piece's reach.
#define BW_CHORD_ERROR 5e-5

/// Whom something meets.
typedef struct bw_target_filter {
    uint32_t groups;
    uint32_t shooter;        ///< The generation of a target to pass through, or 0.
    uint32_t team;           ///< A team to pass through, or 0.
    bw_ticks broken_since;   ///< If not 0, targets that broke at or after this still count.
    bool meets_shooter;      ///< It meets its shooter after all, whatever their teams.
    bw_ticks exposed_before; ///< If not 0, only targets that are vulnerable before this count.
} bw_target_filter;

typedef struct bw_sweep {
    bw_vec from, to;
    double radius;
    double start, end; ///< The fractions of the step at which it is at `from` and at `to`.
    bw_target_filter filter;
    /// Set for a bullet that can bounce. It then meets a mesh with a radius of at least a few
    /// skins, so that rounding can never put its centre on the wrong side.
    bool keeps_clear;
    bool has_rebounded; ///< It may start in touch with a surface that it is leaving.
    /// If set, it is asked about its targets, which else count as their spheres. Only on the thread
    /// that the host called.
    bw_host *host;

    double half_length; ///< Above 0 for a capsule, whose centre goes from `from` to `to`.
    /// At its ends. A capsule lies along their interpolation, so their lengths only set its pace.
    bw_vec3 velocities[2];
    /// The groups that stop it. A rebound turns a capsule at once, so from then on its tail may
    /// trail through those that it is leaving.
    uint32_t walls;
    /// It has landed, and those meet only the sphere at its centre. At the speeds of rolling, its
    /// heading can swing round in no time.
    bool lies;
} bw_sweep;

typedef struct bw_contact {
    double fraction; ///< Of the sweep.
    bw_vec point, normal;
    double distance; ///< From the surface to the sphere's centre; negative if that is inside.
    /// A capsule touches with one of the spheres along its axis. This leads from there to its
    /// centre.
    bw_vec3 offset;
    uint32_t piece; ///< BW_NONE if there is no contact.
    uint64_t host_part;
} bw_contact;

/// Some targets that a search need not look at. Each has one place, which another may take from it.
typedef struct bw_skipped {
    uint32_t targets[256]; ///< BW_NONE where there is none.
} bw_skipped;

BW_INLINE void bw_skipped_add(bw_skipped *skipped, uint32_t target) {
    skipped->targets[target % BW_COUNT_OF(skipped->targets)] = target;
}

BW_INLINE bool bw_skipped_has(const bw_skipped *skipped, uint32_t target) {
    return skipped != NULL && skipped->targets[target % BW_COUNT_OF(skipped->targets)] == target;
}

/// A search for the targets, and then the pieces of each, that a sweep may touch. The order in
/// which it finds them is not simulation state.
typedef struct bw_search {
    const bw_targets *targets;
    const bw_sweep *sweep;
    const bw_skipped *skipped; ///< Null, unless the caller sets it.
    bw_bvh_walk walk;
    uint32_t piece;           ///< The next of the current target.
    bw_vec from, to;          ///< For a compound, the sweep in its frame...
    double reach;             ///< ...and how far from that line it may reach.
    const bw_part_tree *tree; ///< If the current target has one, its parts come from...
    bw_bvh_walk parts;        ///< ...this.
} bw_search;

void bw_search_begin(bw_search *search, const bw_targets *targets, const bw_sweep *sweep);

/// Begins a search that is known to have one target in reach: that at `place` in the hierarchy.
void bw_search_begin_at(bw_search *search, const bw_targets *targets, const bw_sweep *sweep,
                        uint32_t place);

/// The next target that the sweep meets and may touch, or BW_NONE.
uint32_t bw_search_target(bw_search *search);

/// The next piece of that target that collides and may be touched, or BW_NONE.
uint32_t bw_search_piece(bw_search *search);

/// Finds a sweep's first contact with one piece, from the fraction `earliest` on.
bool bw_sweep_piece(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                    double earliest, bw_contact *contact);

/// A sweep's first contact with anything.
bw_contact bw_sweep_first(const bw_targets *targets, const bw_sweep *sweep);

/// Adds every piece that a sweep may touch to `targets->marks`, for bw_marks_take.
void bw_sweep_mark(bw_targets *targets, const bw_sweep *sweep);

/// Removes and returns the lowest marked piece, or BW_NONE.
uint32_t bw_marks_take(bw_targets *targets);

/// The fraction at which a sweep first touches a sphere about a target's origin, or BW_MISS.
double bw_sweep_ring(const bw_targets *targets, uint32_t target, double ring,
                     const bw_sweep *sweep);

/// The fraction at which a sweep leaves a target's graze ring, or BW_MISS.
double bw_sweep_graze(const bw_targets *targets, uint32_t target, const bw_sweep *sweep);

/// Whom something may choose to go for.
typedef struct bw_choice {
    bw_target_filter filter;
    double range;
    const bw_passages *passages; ///< If set, it passes over the recent hits...
    uint32_t slot;               ///< ...of this bullet.
} bw_choice;

/// The target of a choice whose centre is nearest to `point`, or BW_NONE.
uint32_t bw_targets_nearest(const bw_targets *targets, const bw_choice *choice, bw_vec point,
                            double fraction);

/// As bw_sweep_piece, with a host-resolved target taken for its sphere.
bool bw_sweep_shape(const bw_targets *targets, uint32_t piece, const bw_sweep *sweep,
                    double earliest, bw_contact *contact);

/// Sets a capsule's `offset` from the rest of a contact.
void bw_contact_note_offset(bw_contact *contact, const bw_sweep *sweep);

/// A stretch of a sweep, between two of its fractions.
typedef struct bw_sweep_leg {
    double first, last;
} bw_sweep_leg;

/// A stretch that is cut into equal legs.
typedef struct bw_sweep_legs {
    bw_sweep_leg whole;
    uint32_t count;
} bw_sweep_legs;

BW_INLINE bw_sweep_leg bw_sweep_leg_at(bw_sweep_legs legs, uint32_t index) {
    const double length = legs.whole.last - legs.whole.first;
    return (bw_sweep_leg){legs.whole.first + length * index / legs.count,
                          index + 1 == legs.count
                              ? legs.whole.last
                              : legs.whole.first + length * (index + 1) / legs.count};
}

/// How a frame turns and grows in a step, and the share of a piece's reach that a chord may stray.
typedef struct bw_bending {
    double turn, growth, error;
} bw_bending;

/// Cuts a sweep, from the fraction `earliest` on, into legs that are straight enough in a piece's
/// frame. They cover only what is within reach of the piece, so a long, fast sweep needs few.
bw_sweep_legs bw_sweep_cut(const bw_targets *targets, uint32_t index, const bw_sweep *sweep,
                           double earliest, bw_bending bending);

/// How far from a surface a bullet near `point` is set, to stay clear of it as a float.
BW_INLINE double bw_skin(bw_vec point) {
    return 2.5e-7 * (bw_largest(point) + 2.0);
}

/// The centre of what has made a contact, lifted off the surface by a few skins, so that rounding
/// cannot decide whether a sphere as large that starts there touches it.
BW_INLINE bw_vec bw_contact_lifted(const bw_contact *contact) {
    const bw_vec center = bw_add(bw_add_scaled(contact->point, contact->normal, contact->distance),
                                 bw_vec_from(contact->offset));
    return bw_add_scaled(center, contact->normal, 4.0 * bw_skin(center));
}

/// The radius with which a sweep meets a piece. A ray is thickened where rounding could put it on
/// the wrong side of a thin wall that it bounces off, or in the crack between two boxes. So is a
/// capsule's axis, which has no normal where it touches.
BW_INLINE double bw_sweep_radius(const bw_sweep *sweep, const bw_piece *piece) {
    const bool is_thin = piece->solid.form == BW_FORM_SURFACE || piece->solid.kind == BW_SHAPE_HOST;
    const double skins = sweep->half_length > 0.0              ? 4.0
                         : is_thin                             ? (sweep->keeps_clear ? 4.0 : 0.0)
                         : piece->solid.form == BW_FORM_CONVEX ? 0.5
                                                               : 0.0;
    return bw_max(sweep->radius, skins * bw_skin(sweep->from));
}

/// The fraction of the step at a fraction of a sweep.
BW_INLINE double bw_sweep_when(const bw_sweep *sweep, double fraction) {
    return fraction >= 1.0 ? sweep->end : sweep->start + (sweep->end - sweep->start) * fraction;
}

/// From the centre of a sweep's capsule to the tip of its axis, at a fraction of the sweep.
BW_INLINE bw_vec bw_sweep_arm(const bw_sweep *sweep, double fraction) {
    const bw_vec first = bw_vec_from(sweep->velocities[0]);
    const bw_vec last = bw_vec_from(sweep->velocities[1]);
    // It has no velocity at the top of a throw that goes straight up.
    const bw_vec velocity = bw_lerp(first, last, fraction);
    const bw_vec heading = bw_unit_or(bw_largest(velocity) > 0.0 ? velocity : bw_sub(first, last),
                                      bw_vec_of(1.0, 0.0, 0.0));
    return bw_scale(heading, sweep->half_length);
}

/// What a sweep carries, as it is at one fraction, and `margin` thicker. It meets every piece.
BW_INLINE bw_sweep bw_sweep_still(const bw_sweep *sweep, double fraction, double margin) {
    const bw_vec center = bw_lerp(sweep->from, sweep->to, fraction);
    const double when = bw_sweep_when(sweep, fraction);
    bw_sweep still = {.from = {center.x, center.y, center.z},
                      .to = {center.x, center.y, center.z},
                      .radius = sweep->radius + margin,
                      .start = when,
                      .end = when,
                      .half_length = sweep->half_length};
    if (sweep->half_length > 0.0) {
        still.velocities[0] = still.velocities[1] = bw_vec3_from(bw_sweep_arm(sweep, fraction));
    }
    return still;
}

/// From a point to the centre, or the axis, of what a sweep carries at a fraction.
BW_INLINE double bw_sweep_distance(const bw_sweep *sweep, double fraction, bw_vec point) {
    const bw_vec offset = bw_sub(point, bw_lerp(sweep->from, sweep->to, fraction));
    if (sweep->half_length == 0.0) {
        return bw_length(offset);
    }
    const bw_vec arm = bw_sweep_arm(sweep, fraction);
    return bw_length(bw_sub(offset, bw_nearest_on_segment(bw_scale(arm, -1.0), arm, offset)));
}

/// A target's origin at a fraction of the step.
BW_INLINE bw_vec bw_target_origin(const bw_piece *own, double when) {
    return bw_lerp(bw_vec_from(own->from.position), bw_vec_from(own->to.position), when);
}

/// A sweep's ends relative to a target's moving origin, in the world's axes.
BW_INLINE void bw_sweep_relative(const bw_piece *own, const bw_sweep *sweep, bw_vec *from,
                                 bw_vec *to) {
    *from = bw_sub(sweep->from, bw_target_origin(own, sweep->start));
    *to = bw_sub(sweep->to, bw_target_origin(own, sweep->end));
}

/// A point of the world in a piece's frame, before its scale, at a fraction of the step.
BW_INLINE bw_vec bw_sweep_to_piece(const bw_targets *targets, uint32_t index, bw_vec point,
                                   double when) {
    const bw_piece *const piece = &targets->pieces[index];
    const bw_quat q = piece->to.rotation;
    const bool only_slides = piece->target == index && q.w == 1.0f && q.x == 0.0f && q.y == 0.0f &&
                             q.z == 0.0f && bw_quat_equal(q, piece->from.rotation) &&
                             bw_piece_is_unscaled(piece);
    return only_slides ? bw_sub(point, bw_target_origin(piece, when))
                       : bw_piece_to_local(targets, index, point, when);
}

/// How far a path of `length`, within `distance` of an origin, strays from its chord in a frame
/// that turns by `angle`: an eighth of the bound on its second derivative.
BW_INLINE double bw_stray(double length, double distance, double angle) {
    return (2.0 * length + distance * angle) * angle / 8.0;
}

BW_INLINE bw_contact bw_no_contact(void) {
    static const bw_contact none = {.fraction = BW_MISS, .piece = BW_NONE};
    return none;
}

/// The order of contacts along a sweep. Ties go by piece, never by the order of a search.
BW_INLINE bool bw_contact_precedes(const bw_contact *a, const bw_contact *b) {
    return a->fraction < b->fraction || (a->fraction == b->fraction && a->piece < b->piece);
}

/// Whether what has a health, and broke at a moment if that is none, counts for a filter.
BW_INLINE bool bw_filter_counts(bw_target_filter filter, double health, bw_ticks broke_at) {
    return health > 0.0 || (filter.broken_since > 0 && broke_at >= filter.broken_since);
}

/// Whether `filter` meets a target that is alive.
BW_INLINE bool bw_filter_meets(const bw_targets *targets, bw_target_filter filter,
                               uint32_t target) {
    const bw_target *const item = &targets->items[target];
    const bool is_shooter =
        filter.shooter != 0 && filter.shooter == targets->pool.generations[target];
    return (item->groups & filter.groups) != 0 &&
           (is_shooter ? filter.meets_shooter : filter.team == 0 || filter.team != item->team) &&
           item->enabled &&
           (filter.exposed_before == 0 || item->safe_until < filter.exposed_before) &&
           bw_filter_counts(filter, targets->pieces[target].health, item->broke_at);
}

/// Likewise, for choosing it as a whole: one that is in the groups only by some of its parts must
/// have such a part left.
BW_INLINE bool bw_filter_chooses(const bw_targets *targets, bw_target_filter filter,
                                 uint32_t target) {
    for (uint32_t i = bw_filter_meets(targets, filter, target) ? target : BW_NONE; i != BW_NONE;
         i = targets->pieces[i].next) {
        const bw_piece *const piece = &targets->pieces[i];
        if ((piece->groups & filter.groups) != 0 &&
            (i == target || bw_filter_counts(filter, piece->health, piece->broke_at))) {
            return true;
        }
    }
    return false;
}

#endif

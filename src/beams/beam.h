// Beams, and where each lies at any instant.
#ifndef BW_BEAMS_BEAM_H
#define BW_BEAMS_BEAM_H

#include "base/expressions/route.h"
#include "collision/mount.h"
#include "collision/sweep.h"

#include <bulletweave/beams.h>

/// Where the head of a curved beam has been, the oldest first. Unused samples are zero.
typedef struct bw_track {
    bw_ticks moments[BW_MAX_BEAM_POINTS]; ///< Rising strictly.
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    uint32_t count;  ///< 0 for a straight beam. Between steps, below BW_MAX_BEAM_POINTS.
    bw_bool is_over; ///< The head died, or jumped away, at the last sample.
} bw_track;

/// The graze rings that a beam is in. Unused entries are zero.
typedef struct bw_rings {
    /// When each may be grazed next; BW_NEVER if the beam has no graze left for it.
    bw_ticks due[BW_MAX_BEAM_RINGS];
    uint32_t targets[BW_MAX_BEAM_RINGS], generations[BW_MAX_BEAM_RINGS];
} bw_rings;

typedef struct bw_beam {
    bw_beam_def def;
    bw_ticks born;  ///< When its age was 0.
    bw_ticks fired; ///< It hurts nothing before this, whatever its age.
    uint64_t user_data;
    bw_mount mount;
    bw_transform muzzle;  ///< In the frame of its mount.
    bw_emitter_id leader; ///< An emitter whose mount it copies in each step. May be stale.
    bw_bullet_id head;
    uint32_t shooter; ///< The generation of a target, or 0.
    uint32_t team;
    uint32_t unused;
    bw_route route; ///< Of the emitter that it follows, or has followed.
    bw_track track;
    bw_rings rings;
} bw_beam;

/// How one beam touches one target, part or graze ring in a substep.
typedef struct bw_burn {
    bw_vec3 point, normal; ///< Of the first contact...
    double fraction;       ///< ...at this fraction of the step...
    uint32_t piece;        ///< ...with this piece.
    bool is_ring;
    double share; ///< Of the step, for which they touch.
    double last;  ///< The last fraction at which they do.
} bw_burn;

/// All that is within `radius` of a segment.
typedef struct bw_swathe {
    bw_vec from, to;
    double radius;
} bw_swathe;

typedef struct bw_beams {
    bw_pool pool;
    bw_beam *items;
    const bw_rotation *basis; ///< From a pattern's axes to the host's.
    bw_host *host;            ///< Who is asked about the targets that the host resolves.
    bw_burn *burns;           ///< Scratch, with room for every piece and every ring.
    bw_swathe *swathes; ///< Scratch: what each stays within in the slice, if it may burn bullets.
} bw_beams;

/// The centre line of a beam.
typedef struct bw_polyline {
    bw_vec points[BW_MAX_BEAM_POINTS];
    uint32_t count; ///< At least 2.
} bw_polyline;

void bw_beams_carve(bw_beams *beams, bw_arena *arena, const bw_rotation *basis, uint32_t max_beams,
                    uint32_t max_targets, uint32_t max_parts);

/// Checks the def that the host passed as "beam".
bool bw_check_beam(bw_errors *errors, const bw_beam_def *def);

/// The moments at which a beam burns. It ends with them.
bw_span bw_beam_burning(const bw_beam *beam);

/// Ends the track of each beam whose head is dying. `context` is the bw_beams.
void bw_beams_lose_head(void *context, bw_bullet_id head, bw_ticks moment, bw_vec3 position);

/// The pose of a straight beam's muzzle, before its own turn.
bw_pose bw_beam_muzzle(const bw_beam *beam, const bw_targets *targets, bw_instant instant);

/// Writes the line of a straight beam that meets no wall.
void bw_beam_reach(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                   bw_instant instant, bw_polyline *line);

/// Where the line of a straight beam first meets what stops it.
bw_contact bw_beam_wall(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                        const bw_polyline *line, bw_instant instant);

/// Writes the line of a beam of either kind, and returns the wall at which it ends, if any.
bw_contact bw_beam_line(const bw_beams *beams, const bw_beam *beam, bw_targets *targets,
                        bw_instant instant, bw_polyline *line);

/// Writes the stretch of a track that the head covered in the `seconds` up to an instant.
void bw_track_line(const bw_track *track, bw_instant instant, double seconds, bw_polyline *line);

/// The head's greatest speed along a track.
double bw_track_speed(const bw_track *track);

/// Adds a sample to a track that has room, unless it is no later than the last.
void bw_track_add(bw_track *track, bw_ticks moment, bw_vec3 point);

/// Makes room for another sample, by dropping those that a beam of `tail` seconds can do without.
void bw_track_thin(bw_track *track, bw_ticks now, double tail);

/// Writes what a beam does in a part of `step` to `beams->burns`, and returns
/// how many there are.
uint32_t bw_beam_sweep(bw_beams *beams, const bw_beam *beam, bw_targets *targets, bw_span step,
                       bw_span part);

/// Writes the line of a beam of either kind as if it met no wall.
void bw_beam_whole_line(const bw_beams *beams, const bw_beam *beam, const bw_targets *targets,
                        bw_instant instant, bw_polyline *line);

/// The first beam from `from` on, or BW_NONE.
BW_INLINE uint32_t bw_beams_next(const bw_beams *beams, uint32_t from) {
    return beams->pool.taken.count > 0 ? bw_pool_next(&beams->pool, from) : BW_NONE;
}

BW_INLINE bw_beam_id bw_beam_id_of(const bw_beams *beams, uint32_t beam) {
    return (bw_beam_id){beam, beams->pool.generations[beam]};
}

BW_INLINE bool bw_beam_is_curved(const bw_beam *beam) {
    return beam->track.count > 0;
}

/// Segment `i` of a beam's line, as a sweep that takes no time.
BW_INLINE bw_sweep bw_beam_segment(const bw_beams *beams, const bw_beam *beam,
                                   const bw_polyline *line, uint32_t i, double fraction,
                                   uint32_t groups) {
    return (bw_sweep){.from = line->points[i],
                      .to = line->points[i + 1],
                      .radius = (double)beam->def.radius,
                      .start = fraction,
                      .end = fraction,
                      .filter = {.groups = groups, .shooter = beam->shooter, .team = beam->team},
                      .host = beams->host};
}

/// Has a sweep pass through the targets that are invulnerable at an instant.
BW_INLINE void bw_spare_invulnerable(bw_sweep *sweep, bw_instant instant) {
    sweep->filter.exposed_before = bw_span_moment(instant.step, instant.fraction) + 1;
}

#endif

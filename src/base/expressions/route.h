// How far the `move` of emitter types carries an emitter, and what follows it, at any moment.
#ifndef BW_BASE_EXPRESSIONS_ROUTE_H
#define BW_BASE_EXPRESSIONS_ROUTE_H

#include "base/expressions/bounds.h"
#include "base/expressions/formulas.h"
#include "base/maths.h"
#include "base/registry.h"

#include <bulletweave/base.h>

/// The most emitters inside one another whose moves an attack or a beam follows.
#define BW_MAX_LEGS 2

/// An emitter type's `move`. It leads the type's data.
typedef struct bw_trip {
    bw_vec3 plain;
    uint32_t terms[3]; ///< The offset of each axis's formula, or 0.
    bool exists;
    bool can_break;
} bw_trip;

/// The move of one running emitter type. It is that of the type's latest version.
typedef struct bw_leg {
    bw_emitter_type_id type; ///< Null if the leg is unused, and then so are those after it.
    bw_ticks base;           ///< As in a bw_timeline of the world's moments.
} bw_leg;

/// The sum of some moves. All zero is none.
typedef struct bw_route {
    bw_leg legs[BW_MAX_LEGS];
    double pace;
} bw_route;

/// Where moves are found.
typedef struct bw_routes {
    const bw_registry *types;
    const bw_parameters *parameters;
} bw_routes;

/// Bounds on the distance, speed and acceleration of a route.
typedef struct bw_route_bound {
    double distance, speed, accel;
} bw_route_bound;

BW_INLINE bool bw_route_exists(const bw_route *route) {
    return route->legs[0].type.generation != 0;
}

/// Fills the zeroed move that leads an emitter type, whose formulas are written.
void bw_trip_init(bw_trip *move, bw_vec3 plain, bw_formula_list formulas);

/// Where a move has got to at an age.
bw_vec bw_trip_offset(const bw_trip *move, const bw_parameters *parameters, bw_ticks age);

/// Its velocity then.
bw_vec bw_trip_velocity(const bw_trip *move, const bw_parameters *parameters, bw_ticks age);

bw_vec bw_route_offset(const bw_routes *routes, const bw_route *route, bw_ticks moment);

bw_vec bw_route_velocity(const bw_routes *routes, const bw_route *route, bw_ticks moment);

/// Bounds a route at the moments of `span`, but its end.
bw_route_bound bw_route_bound_over(const bw_routes *routes, const bw_route *route, bw_span span);

/// As bw_terms_smooth_span, in moments.
bw_span bw_route_smooth_span(const bw_routes *routes, const bw_route *route, bw_ticks moment,
                             bw_span within);

/// Has a route go on from where it is at `moment`, at another pace.
void bw_route_set_pace(bw_route *route, bw_ticks moment, double pace);

#endif

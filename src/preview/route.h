// A player's path: places at moments, joined by straight lines.
#ifndef BW_PREVIEW_ROUTE_H
#define BW_PREVIEW_ROUTE_H

#include <bulletweave/base.h>
#include <stdbool.h>

typedef struct waypoint {
    double time;
    bw_vec3 position;
} waypoint;

/// All zero is an empty route. Free `points`.
typedef struct route {
    waypoint *points; ///< In rising order of time.
    size_t count, capacity;
} route;

/// Ends the route with this waypoint, in place of any from `time` on. False if memory ran out.
bool route_add(route *way, double time, bw_vec3 position);

/// The time of its last waypoint, or 0 if it is empty.
double route_end(const route *way);

/// The place at `time` on a route that is not empty. It rests at each end.
bw_vec3 route_at(const route *way, double time);

#endif

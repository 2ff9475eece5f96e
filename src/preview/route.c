// A player's path: places at moments, joined by straight lines.
#include "route.h"

#include "base/maths.h"

#include <stdlib.h>

/// Moments this close are the same, so that a route which was printed and read again gives exactly
/// the places that it was made from.
#define SAME_MOMENT 1e-8

bool route_add(route *way, double time, bw_vec3 position) {
    while (way->count > 0 && way->points[way->count - 1].time >= time - SAME_MOMENT) {
        way->count--;
    }
    if (way->count == way->capacity) {
        const size_t capacity = 2 * way->capacity + 64;
        waypoint *points = realloc(way->points, capacity * sizeof *points);
        if (!points) {
            return false;
        }
        way->points = points;
        way->capacity = capacity;
    }
    way->points[way->count++] = (waypoint){time, position};
    return true;
}

double route_end(const route *way) {
    return way->count > 0 ? way->points[way->count - 1].time : 0.0;
}

bw_vec3 route_at(const route *way, double time) {
    // Finds the last waypoint that has been reached, or else the first.
    size_t low = 0;
    for (size_t high = way->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(way->points[middle].time <= time + SAME_MOMENT ? &low : &high) = middle;
    }
    const waypoint *from = &way->points[low];
    if (low + 1 == way->count || time <= from->time + SAME_MOMENT) {
        return from->position;
    }
    const double fraction = (time - from->time) / (from[1].time - from->time);
    return bw_vec3_from(
        bw_lerp(bw_vec_from(from->position), bw_vec_from(from[1].position), fraction));
}

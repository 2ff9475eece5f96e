// Evaluates and bounds the moves of emitter types.
#include "base/expressions/route.h"

#include <bulletweave/emitters.h>

void bw_trip_init(bw_trip *move, bw_vec3 plain, bw_formula_list formulas) {
    move->plain = plain;
    move->exists = !bw_vec3_is_zero(plain);
    for (size_t axis = 0; axis < 3; axis++) {
        const bw_formula *const formula = bw_formulas_find(
            move, formulas, BW_IN_EMITTER, offsetof(bw_emitter_def, move) + axis * sizeof(float));
        if (formula != NULL) {
            move->terms[axis] = bw_formula_terms_offset(move, formula);
            move->exists = true;
            move->can_break |= bw_terms_can_break(formula->terms);
        }
    }
}

bw_vec bw_trip_offset(const bw_trip *move, const bw_parameters *parameters, bw_ticks age) {
    const bw_inputs inputs = {.parameters = parameters->values, .time = bw_seconds_from(age)};
    double parts[3] = {(double)move->plain.x, (double)move->plain.y, (double)move->plain.z};
    for (size_t axis = 0; axis < 3; axis++) {
        if (move->terms[axis] != 0) {
            parts[axis] = bw_terms_value(bw_terms_at(move, move->terms[axis]), &inputs);
        }
    }
    return bw_vec_of(parts[0], parts[1], parts[2]);
}

bw_vec bw_trip_velocity(const bw_trip *move, const bw_parameters *parameters, bw_ticks age) {
    const bw_inputs inputs = {.parameters = parameters->values, .time = bw_seconds_from(age)};
    double parts[3] = {0.0, 0.0, 0.0};
    for (size_t axis = 0; axis < 3; axis++) {
        if (move->terms[axis] != 0) {
            // Over no time, the bounds on a derivative meet, unless it has none.
            const bw_interval speed =
                bw_terms_bound(bw_terms_at(move, move->terms[axis]), &inputs, &inputs).speed;
            parts[axis] = bw_is_sane(bw_interval_size(speed)) ? speed.low : 0.0;
        }
    }
    return bw_vec_of(parts[0], parts[1], parts[2]);
}

/// The move of a route's leg, or null if it has none.
static const bw_trip *move_of(const bw_routes *routes, const bw_route *route, size_t leg) {
    const uint32_t version = bw_registry_current(routes->types, BW_HANDLE(route->legs[leg].type));
    return version != BW_NONE ? bw_registry_data(routes->types, version) : NULL;
}

static bw_timeline line_of(const bw_route *route, size_t leg) {
    return (bw_timeline){route->legs[leg].base, route->pace};
}

static bw_vec sum_of(const bw_routes *routes, const bw_route *route, bw_ticks moment,
                     bw_vec (*part)(const bw_trip *, const bw_parameters *, bw_ticks)) {
    bw_vec sum = {0.0, 0.0, 0.0};
    for (size_t leg = 0; leg < BW_MAX_LEGS; leg++) {
        const bw_trip *const move = move_of(routes, route, leg);
        if (move != NULL) {
            const bw_ticks age = bw_timeline_ticks(line_of(route, leg), moment);
            sum = bw_add(sum, part(move, routes->parameters, age));
        }
    }
    return sum;
}

bw_vec bw_route_offset(const bw_routes *routes, const bw_route *route, bw_ticks moment) {
    return sum_of(routes, route, moment, bw_trip_offset);
}

bw_vec bw_route_velocity(const bw_routes *routes, const bw_route *route, bw_ticks moment) {
    return bw_scale(sum_of(routes, route, moment, bw_trip_velocity), route->pace);
}

bw_route_bound bw_route_bound_over(const bw_routes *routes, const bw_route *route, bw_span span) {
    const bw_inputs inputs = {.parameters = routes->parameters->values};
    const bw_span ticks = {span.start, bw_later(span.end - 1, span.start)};
    bw_route_bound bound = {0.0, 0.0, 0.0};
    for (size_t leg = 0; leg < BW_MAX_LEGS; leg++) {
        const bw_trip *const move = move_of(routes, route, leg);
        for (size_t axis = 0; move != NULL && axis < 3; axis++) {
            if (move->terms[axis] != 0) {
                const bw_outlook outlook = bw_terms_bound_over(bw_terms_at(move, move->terms[axis]),
                                                               &inputs, line_of(route, leg), ticks);
                bound.distance += outlook.value.high - outlook.value.low;
                bound.speed += bw_interval_size(outlook.speed) * route->pace;
                bound.accel += bw_interval_size(outlook.accel) * route->pace * route->pace;
            }
        }
    }
    return bound;
}

bw_span bw_route_smooth_span(const bw_routes *routes, const bw_route *route, bw_ticks moment,
                             bw_span within) {
    const bw_inputs inputs = {.parameters = routes->parameters->values};
    bw_span smooth = {within.start, BW_NEVER};
    for (size_t leg = 0; leg < BW_MAX_LEGS; leg++) {
        const bw_trip *const move = move_of(routes, route, leg);
        for (size_t axis = 0; move != NULL && move->can_break && axis < 3; axis++) {
            if (move->terms[axis] != 0) {
                smooth = bw_span_overlap(
                    smooth, bw_terms_smooth_span(bw_terms_at(move, move->terms[axis]), &inputs,
                                                 line_of(route, leg), moment, within));
            }
        }
    }
    return smooth;
}

void bw_route_set_pace(bw_route *route, bw_ticks moment, double pace) {
    for (size_t leg = 0; leg < BW_MAX_LEGS && route->legs[leg].type.generation != 0; leg++) {
        const bw_ticks age = bw_earlier(bw_timeline_ticks(line_of(route, leg), moment), BW_NEVER);
        route->legs[leg].base = age - bw_timeline_ticks((bw_timeline){0, pace}, moment);
    }
    route->pace = bw_route_exists(route) ? pace : 0.0;
}

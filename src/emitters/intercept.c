// Solves for the time at which a shot can meet a target, and so for the direction to shoot in.
#include "emitters/intercept.h"

#define MAX_DEGREE 4u
/// A meeting later than this is none.
#define LATEST_MEETING BW_MAX_MAGNITUDE
/// Enough to narrow that whole range to 1e-20 s.
#define MAX_HALVINGS 100

typedef struct polynomial {
    double terms[MAX_DEGREE + 1]; ///< The constant first.
    uint32_t degree;
} polynomial;

/// In rising order, and between 0 and LATEST_MEETING.
typedef struct roots {
    double times[MAX_DEGREE];
    uint32_t count;
} roots;

static double value_at(const polynomial *p, double time) {
    double value = p->terms[p->degree];
    for (uint32_t i = p->degree; i > 0; i--) {
        value = value * time + p->terms[i - 1];
    }
    return value;
}

static polynomial derivative_of(const polynomial *p) {
    polynomial slope = {.degree = p->degree - 1};
    for (uint32_t i = 1; i <= p->degree; i++) {
        slope.terms[i - 1] = p->terms[i] * i;
    }
    return slope;
}

static void add_root(roots *found, double time) {
    if (time > 0.0 && time < LATEST_MEETING) {
        found->times[found->count++] = time;
    }
}

static roots quadratic_roots(const polynomial *p) {
    const double a = p->terms[2];
    const double b = p->terms[1];
    const double c = p->terms[0];
    const double discriminant = b * b - 4.0 * a * c;
    roots found = {0};
    if (discriminant < 0.0) {
        return found;
    }
    // The roots are c / q and q / a, a form that cancels nothing and holds as `a` goes to 0.
    const double q = -0.5 * (b + copysign(sqrt(discriminant), b));
    const double first = q != 0.0 ? c / q : 0.0;
    const double second = a != 0.0 ? q / a : 0.0;
    add_root(&found, bw_min(first, second));
    add_root(&found, bw_max(first, second));
    return found;
}

static double bisect(const polynomial *p, double low, double high) {
    const bool starts_above = value_at(p, low) > 0.0;
    for (int i = 0; i < MAX_HALVINGS && high - low > high * 1e-13; i++) {
        const double middle = 0.5 * (low + high);
        if ((value_at(p, middle) > 0.0) == starts_above) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

/// A polynomial has at most one root between two neighbouring `turns`, the roots of its derivative.
static roots roots_between(const polynomial *p, const roots *turns) {
    roots found = {0};
    double low = 0.0;
    for (uint32_t i = 0; i <= turns->count; i++) {
        const double high = i < turns->count ? turns->times[i] : LATEST_MEETING;
        if ((value_at(p, low) > 0.0) != (value_at(p, high) > 0.0)) {
            add_root(&found, bisect(p, low, high));
        }
        low = high;
    }
    return found;
}

static roots quartic_roots(const polynomial *quartic) {
    const polynomial cubic = derivative_of(quartic);
    const polynomial quadratic = derivative_of(&cubic);
    const roots bends = quadratic_roots(&quadratic);
    const roots turns = roots_between(&cubic, &bends);
    return roots_between(quartic, &turns);
}

bw_interception bw_intercept(const bw_chase *chase) {
    const bw_vec p = chase->position;
    const bw_vec v = chase->velocity;
    const bw_vec a = chase->acceleration;
    const bw_vec none = {0};
    if (bw_dot(p, p) == 0.0) {
        return (bw_interception){none, 0.0, true};
    }
    // |p + v t + a t^2 / 2|^2 - (speed t)^2 = 0
    const double closing = bw_dot(v, v) + bw_dot(p, a) - chase->speed * chase->speed;
    const polynomial gap = {
        {bw_dot(p, p), 2.0 * bw_dot(p, v), closing, bw_dot(v, a), 0.25 * bw_dot(a, a)}, MAX_DEGREE};
    const roots meetings = gap.terms[4] == 0.0 ? quadratic_roots(&gap) : quartic_roots(&gap);
    const bw_vec straight = bw_unit_or(p, none);
    if (meetings.count == 0) {
        const double time = chase->speed > 0.0 ? bw_length(p) / chase->speed : BW_FOREVER;
        return (bw_interception){straight, bw_min(time, BW_FOREVER), false};
    }
    const double time = meetings.times[chase->latest ? meetings.count - 1 : 0];
    return (bw_interception){bw_unit_or(bw_parabola(p, v, a, time), straight), time, true};
}

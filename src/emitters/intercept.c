// Solves for the time at which a shot can meet a target, and so for the direction to shoot in.
#include "emitters/intercept.h"

#define MAX_DEGREE 4u
/// A meeting later than this is none.
#define LATEST_MEETING BW_MAX_MAGNITUDE
/// Enough to narrow that whole range to 1e-20 s.
#define MAX_HALVINGS 100
/// The longest flight under drag or thrust that is looked for, in seconds.
#define LATEST_SEARCH 1000.0
#define MOST_TRIALS 24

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

/// With no drag, the times of meeting are the roots of a quartic.
static bw_interception meet_parabola(const bw_chase *chase) {
    const bw_vec p = chase->position;
    const bw_vec v = bw_sub(chase->velocity, chase->inherited);
    const bw_vec a = bw_sub(chase->acceleration, chase->pull);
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

/// A shot whose own speed changes.
typedef struct shot {
    const bw_chase *chase;
    const bw_steering *steering; ///< May be null.
    bw_vec bias;                 ///< How far its real flight is from what the rest gives.
} shot;

/// How far a shot goes by its own speed in `time`: under drag and thrust, then at its limit.
static double distance_flown(const shot *s, double time) {
    const double speed = s->chase->speed;
    const double drag = s->chase->drag;
    const double thrust = s->steering != NULL ? (double)s->steering->thrust : 0.0;
    const bw_decay decay = bw_decay_over(drag, time);
    if (s->steering == NULL || thrust == 0.0) {
        return speed * decay.distance;
    }
    const double limit = (double)(thrust > 0.0 ? s->steering->max_speed : s->steering->min_speed);
    const double gain = thrust - 0.5 * drag * (speed + limit);
    const double burn = gain * thrust > 0.0 ? bw_clamp((limit - speed) / gain, 0.0, time) : time;
    const bw_decay burnt = bw_decay_over(drag, burn);
    const double held = speed * burnt.velocity + thrust * burnt.distance;
    return speed * burnt.distance + thrust * burnt.fall + held * (time - burn);
}

/// The way that a shot must cover by its own speed, to meet the target at `time`.
static bw_vec way_at(const shot *s, double time) {
    const bw_chase *const chase = s->chase;
    const bw_decay decay = bw_decay_over(chase->drag, time);
    const bw_vec carried = bw_add_scaled(bw_add_scaled(s->bias, chase->inherited, decay.distance),
                                         chase->pull, decay.fall);
    return bw_sub(bw_parabola(chase->position, chase->velocity, chase->acceleration, time),
                  carried);
}

static bool falls_short(const shot *s, double time) {
    return distance_flown(s, time) < bw_length(way_at(s, time));
}

/// Looks through times that grow by a twentieth, and halves the stretch in which the shot arrives.
static bw_interception meet_by_search(const shot *s) {
    const bw_vec none = {0.0, 0.0, 0.0};
    const double direct = bw_min(bw_length(s->chase->position) / s->chase->speed, BW_FOREVER);
    bw_interception meeting = {bw_unit_or(s->chase->position, none), direct, direct == 0.0};
    double low = 0.0;
    bool is_short = true;
    double high = bw_clamp(direct / 64, 1e-6, 0.05);
    while (direct > 0.0 && low < LATEST_SEARCH && (!meeting.found || s->chase->latest)) {
        if (falls_short(s, high) != is_short) {
            double within[2] = {low, high};
            for (int i = 0; i < 32; i++) {
                const double middle = 0.5 * (within[0] + within[1]);
                within[falls_short(s, middle) == is_short ? 0 : 1] = middle;
            }
            meeting = (bw_interception){bw_unit_or(way_at(s, within[1]), none), within[1], true};
            is_short = !is_short;
        }
        low = high;
        high *= 1.05;
    }
    return meeting;
}

bw_interception bw_intercept(const bw_chase *chase) {
    return chase->drag == 0.0 ? meet_parabola(chase) : meet_by_search(&(shot){.chase = chase});
}

bw_interception bw_intercept_with(const bw_env *env, const bw_type *type, bw_chase chase) {
    chase.pull = bw_vec_from(type->def.acceleration);
    chase.drag = (double)type->def.drag;
    if (type->def.steering.thrust == 0.0f && type->def.steering.turn == 0.0f) {
        return bw_intercept(&chase);
    }
    // Steering has no closed form beside the rest. Fly the shot, and aim off by what it missed by.
    bw_type unguided = *type;
    unguided.def.steering.homing = 0.0f;
    shot s = {.chase = &chase, .steering = &type->def.steering};
    bw_interception meeting = meet_by_search(&s);
    for (int i = 0; i < MOST_TRIALS && meeting.found; i++) {
        const bw_motion start = {.velocity = bw_vec3_from(bw_add_scaled(
                                     chase.inherited, meeting.direction, chase.speed))};
        const bw_vec reached = bw_vec_from(
            bw_motion_after(env, &unguided, start, bw_ticks_from(meeting.time)).position);
        const bw_vec miss = bw_sub(
            reached, bw_parabola(chase.position, chase.velocity, chase.acceleration, meeting.time));
        if (!(bw_length(miss) > 1e-5 * bw_length(reached))) {
            break;
        }
        s.bias = bw_add(s.bias, miss);
        const bw_interception better = meet_by_search(&s);
        if (!better.found) {
            break;
        }
        meeting = better;
    }
    return meeting;
}

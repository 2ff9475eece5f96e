// A seeded scene of bullets that change in flight, as data, and what becomes of each bullet.
//
// As it is drawn, no bullet affects another, so each can be worked out, and judged, by itself.
#ifndef BW_TESTS_SCENARIO_H
#define BW_TESTS_SCENARIO_H

#include "support.h"

enum { SHIPS = 1, WALLS = 2, MARKS = 4 };
enum { TYPES = 5, CHANGES = 3, TARGETS = 6, FIELDS = 4, ORDERS = 2, MOST_EVENTS = 48 };
/// The first shots are the leaves of a ring about the origin, and the rest are free.
enum { LEAVES = 15, SHOTS = 48 };

#define SECONDS 2.0
#define BOUNDS 6.0

/// Effects name a type by its number plus one, in `become.generation`.
typedef struct scenario_type {
    bw_bullet_def def;
    bw_bullet_traits traits;
    bw_change changes[CHANGES];
} scenario_type;

/// A sphere that moves in a line.
typedef struct scenario_target {
    bw_target_def def;
    dvec3 velocity;
    double invulnerable; ///< Until then.
} scenario_target;

/// A field that moves in a line. It has a change or forces, and is turned only about Z.
typedef struct scenario_field {
    bw_field_def def;
    dvec3 velocity;
    bool has_change;
    bw_effects change;
} scenario_field;

/// A phase that changes the bullets of one type.
typedef struct scenario_order {
    double time;
    uint32_t type;
    bw_effects change;
} scenario_order;

typedef struct scenario_shot {
    uint32_t type;
    bw_shot shot;
} scenario_shot;

typedef struct scenario {
    scenario_type types[TYPES];
    scenario_target targets[TARGETS];
    scenario_field fields[FIELDS];
    scenario_order orders[ORDERS];
    scenario_shot shots[SHOTS];
    uint32_t field_count;
    double ring_speed;
} scenario;

typedef enum event_kind { HIT, GRAZE, DEATH, EVENT_KINDS } event_kind;

typedef struct event {
    uint32_t type;
    uint32_t what; ///< The target's number, TARGETS plus a victim's, or the cause of a death.
    double time, damage;
} event;

typedef struct fate {
    uint32_t counts[EVENT_KINDS];
    event events[EVENT_KINDS][MOST_EVENTS];
    uint32_t type; ///< These are as it ends, or as the scene does.
    dvec3 position;
    uint32_t changes; ///< The bits of the bw_triggers that the reference has seen.
} fate;

void scenario_draw(scenario *scene, uint64_t seed);

/// Plays it with the library, in steps that take turns at these `count` lengths.
void scenario_play(const scenario *scene, const double *steps, size_t count, fate fates[SHOTS]);

/// Follows one shot in tiny steps. Sizes are off by `margin`, and timers by a tenth of that.
void scenario_reference(const scenario *scene, uint32_t shot, double margin, fate *result);

static inline void note(fate *of, event_kind kind, event what) {
    if (of->counts[kind] < MOST_EVENTS) {
        of->events[kind][of->counts[kind]++] = what;
    }
}

#endif

// Searches for a way through a scene on which the player is never hit.
//
// Each try is played in the real simulation, so aimed and homing shots react to it. The search
// keeps the track that has lasted longest. A try goes back along that track, dashes to a random
// place and waits there until it is hit. Once a track lasts to the end, the search starts over with
// near misses counted as hits, to widen the narrowest clearance. Its limit is an amount of work,
// not of time, so the same question always gets the same answer.
#ifndef BW_PREVIEW_DODGE_H
#define BW_PREVIEW_DODGE_H

#include "player.h"
#include "playfield.h"
#include "route.h"

typedef struct dodge_def {
    player *steered; ///< In a scene that has just started. The search leaves it at any moment.
    playfield field;
    double speed;
    double hz;
    uint32_t steps;
    double effort; ///< Multiplies the work that the search may do.
} dodge_def;

typedef struct dodge_report {
    bool is_found;   ///< Whether a try has lasted to the end.
    bool has_failed; ///< Memory ran out.
    double lasted;   ///< Seconds for which the best try was not hit.
    double progress; ///< From 0 to 1: the share of its work that the search has done.
    uint32_t tries;

    // These are complete once the search is over.
    route way;               ///< Of the best try.
    const float *clearances; ///< Of each step of it before any hit; see clearance_measure.
    uint32_t clearance_count;
    double narrowest, narrowest_at; ///< The least of those, and the end of its step in seconds.
} dodge_report;

typedef struct dodge dodge;

/// Null if memory ran out.
dodge *dodge_create(const dodge_def *def);

void dodge_destroy(dodge *search);

/// Makes one try. False once the search is over.
bool dodge_try(dodge *search);

/// It lasts as long as the search.
const dodge_report *dodge_get_report(const dodge *search);

#endif

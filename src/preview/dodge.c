// Searches for a way through a scene on which the player is never hit.
#include "dodge.h"

#include "base/maths.h"
#include "base/random.h"
#include "clearance.h"
#include "replay.h"

#include <stdlib.h>
#include <string.h>

/// The work that finding a way may take. A heavy scene gets enough for MIN_PLAYS whole plays.
#define BUDGET 6e8
#define MIN_PLAYS 40.0
/// The share of that budget for each round of widening, and how many of those may fail.
#define WIDENING_SHARE 0.08
enum { MAX_FAILED_ROUNDS = 5 };
/// Widening stops at the length that the player covers in this many seconds.
#define WIDE_ENOUGH 0.25
/// The work of reading a bullet or a beam to measure the clearance.
#define WORK_OF_A_READING 25.0
/// After a number of failed tries between these, the search backs out of what may be a dead end.
#define LEAST_PATIENCE 20.0
#define MOST_PATIENCE 2000.0

/// The player's place at the start and after each step, until the step in which it is hit.
typedef struct track {
    bw_vec3 *places;
    uint32_t safe_steps;
} track;

struct dodge {
    dodge_def def;
    dodge_report report;
    replay play;
    clearance_gauge gauge;
    float *clearances;
    uint32_t draws; ///< Random numbers so far.

    // A round looks for a track that keeps `margin` clear.
    double margin;
    double round_start; ///< In work.
    track trial;        ///< The latest try.
    track current;      ///< What tries branch from.
    track longest;      ///< Of this round.
    uint32_t patience;  ///< Failed tries until `current` is given up.

    track answer;    ///< The longest of the first round, or the widest that lasts to the end.
    double too_wide; ///< The least margin for which a round has failed.
    uint32_t failed_rounds;
    bool is_over;
};

/// From 0 up to 1.
static double draw(dodge *search) {
    return 0.5 + 0.5 * bw_random(1, search->draws++);
}

/// From `high` / 2^n up to `high`, where that reaches down to `low`. Each halving is as likely.
static double draw_any_scale(dodge *search, double low, double high) {
    int halvings = 0;
    (void)frexp(bw_max(high / low, 1.0), &halvings);
    const int chosen = (int)(draw(search) * halvings);
    return ldexp(high * (0.5 + 0.5 * draw(search)), -chosen);
}

/// A unit vector in the playfield. Some run along an axis, as the lanes of many patterns do.
static bw_vec draw_direction(dodge *search) {
    const bw_vec normal = bw_vec_from(search->def.field.normal);
    const bool is_along_axis = draw(search) < 0.2;
    for (;;) {
        double parts[3];
        const int axis = (int)(3.0 * draw(search));
        for (int i = 0; i < 3; i++) {
            parts[i] = is_along_axis && i != axis ? 0.0 : 2.0 * draw(search) - 1.0;
        }
        const bw_vec in_cube = bw_vec_of(parts[0], parts[1], parts[2]);
        const bw_vec direction = bw_reject(in_cube, normal);
        if (bw_length(in_cube) <= 1.0 && bw_length(direction) > 0.01) {
            return bw_unit_or(direction, direction);
        }
    }
}

/// A place to dash to, for a player who has `steps_left` steps before the last try's hit.
static bw_vec3 draw_goal(dodge *search, bw_vec3 from, uint32_t steps_left) {
    const double stride = search->def.speed / search->def.hz;
    const double steps = draw(search) < 0.6 ? 1.25 * draw(search) * (steps_left + 1)
                                            : draw_any_scale(search, 0.25, search->def.steps);
    const bw_vec goal = bw_add_scaled(bw_vec_from(from), draw_direction(search), stride * steps);
    return playfield_clamp(&search->def.field, bw_vec3_from(goal));
}

static void copy_track(const dodge *search, track *to, const track *from) {
    const uint32_t steps = from->safe_steps + (from->safe_steps < search->def.steps);
    memcpy(to->places, from->places, ((size_t)steps + 1) * sizeof *to->places);
    to->safe_steps = from->safe_steps;
}

static double measure(dodge *search, double limit) {
    const player *steered = search->def.steered;
    const double gap = clearance_measure(&search->gauge, steered, search->play.dt, limit);
    search->play.work +=
        WORK_OF_A_READING * (double)search->gauge.examined + bw_world_stats(steered->world).bullets;
    return gap;
}

/// Whether the last step left the player unharmed, with the round's margin to spare.
static bool is_safe(dodge *search) {
    return player_first_hit(search->def.steered) < 0.0F &&
           (search->margin == 0.0 || measure(search, search->margin) >= search->margin);
}

/// Begins a try with the first `branch` steps of the current track.
static void begin_trial(dodge *search, uint32_t branch) {
    memcpy(search->trial.places, search->current.places, ((size_t)branch + 1) * sizeof(bw_vec3));
    replay_seek(&search->play, search->trial.places, branch);
    search->trial.safe_steps = branch;
    search->report.tries++;
}

/// Takes the try one step toward `goal`. False once it has been hit or has reached the end.
static bool step_toward(dodge *search, bw_vec3 goal) {
    const dodge_def *def = &search->def;
    track *trial = &search->trial;
    if (trial->safe_steps == def->steps) {
        return false;
    }
    bw_vec3 *place = &trial->places[trial->safe_steps];
    place[1] = playfield_move(&def->field, place[0], goal, def->speed / def->hz);
    replay_step(&search->play, place[1]);
    const bool goes_on = is_safe(search);
    trial->safe_steps += goes_on;
    return goes_on && trial->safe_steps < def->steps;
}

/// Dashes to a random place, sometimes on to others, and then waits.
static void dash(dodge *search) {
    const track *trial = &search->trial;
    const uint32_t hit = search->current.safe_steps;
    bw_vec3 goal = draw_goal(search, trial->places[trial->safe_steps], hit - trial->safe_steps);
    bool may_go_on = true;
    while (step_toward(search, goal)) {
        const uint32_t step = trial->safe_steps;
        if (may_go_on && bw_vec3_equal(trial->places[step], trial->places[step - 1])) {
            may_go_on = draw(search) < 0.25;
            goal = may_go_on ? draw_goal(search, goal, hit > step ? hit - step : 0) : goal;
        }
    }
}

/// Follows the answer, but a little to one side until the current track's near miss is past.
static void swerve(dodge *search) {
    const double width = draw_any_scale(search, search->margin / 8.0, 4.0 * search->margin);
    const bw_vec aside = bw_scale(draw_direction(search), width);
    const double until = search->current.safe_steps + draw_any_scale(search, 2.0, search->def.hz);
    for (bool goes_on = search->trial.safe_steps < search->def.steps; goes_on;) {
        const uint32_t step = search->trial.safe_steps;
        const bw_vec guide = bw_vec_from(search->answer.places[step + 1]);
        goes_on = step_toward(search, bw_vec3_from(step < until ? bw_add(guide, aside) : guide));
    }
}

/// Goes back to the longest track, less a random stretch of its end.
static void back_out(dodge *search) {
    const uint32_t length = search->longest.safe_steps;
    copy_track(search, &search->current, &search->longest);
    if (draw(search) < 0.7) {
        search->current.safe_steps -= (uint32_t)draw_any_scale(search, 4.0, length);
    }
    search->patience = (uint32_t)draw_any_scale(search, LEAST_PATIENCE, MOST_PATIENCE);
}

static void try_to_last_longer(dodge *search) {
    const uint32_t length = search->current.safe_steps;
    const uint32_t back = (uint32_t)bw_min(draw_any_scale(search, 2.0, 2.0 * length), length);
    const bool is_first = search->report.tries == 0;
    begin_trial(search, length - back);
    if (is_first) {
        while (step_toward(search, search->trial.places[0])) { // It stands still.
        }
    } else if (search->report.is_found && draw(search) < 0.5) {
        swerve(search);
    } else {
        dash(search);
    }

    if (search->trial.safe_steps > search->longest.safe_steps || is_first) {
        copy_track(search, &search->longest, &search->trial);
        search->patience = (uint32_t)draw_any_scale(search, LEAST_PATIENCE, MOST_PATIENCE);
    }
    if (search->trial.safe_steps > length) {
        copy_track(search, &search->current, &search->trial);
    } else if (search->patience-- == 0) {
        back_out(search);
    }
}

/// Takes the round's longest track as the answer, and plays it once more to measure it.
static void take_answer(dodge *search) {
    dodge_report *report = &search->report;
    const track *answer = &search->answer;
    copy_track(search, &search->answer, &search->longest);
    replay_seek(&search->play, answer->places, 0);
    report->narrowest = INFINITY;
    report->clearance_count = answer->safe_steps;
    for (uint32_t step = 0; step < answer->safe_steps; step++) {
        replay_step(&search->play, answer->places[step + 1]);
        search->clearances[step] = (float)measure(search, INFINITY);
        if (search->clearances[step] < report->narrowest) {
            report->narrowest = search->clearances[step];
            report->narrowest_at = (step + 1) / search->def.hz;
        }
    }
    report->lasted = answer->safe_steps / search->def.hz;
    if (!report->is_found) {
        replay_step(&search->play, answer->places[answer->safe_steps + 1]);
        report->lasted += player_first_hit(search->def.steered) /
                          bw_max(bw_world_time_scale(search->def.steered->world), 1e-9);
    }
}

/// Starts a round from the answer, as far as that keeps a wider margin. False if none is worth it.
static bool start_widening(dodge *search) {
    const double widest = WIDE_ENOUGH * search->def.speed;
    const double reached =
        bw_max(search->report.narrowest, search->margin < search->too_wide ? search->margin : 0.0);
    if (reached >= widest || search->failed_rounds == MAX_FAILED_ROUNDS ||
        reached > 0.97 * search->too_wide) {
        return false;
    }
    const double doubled = bw_min(bw_max(2.0 * reached, widest / 32.0), widest);
    search->margin = bw_min(doubled, (reached + search->too_wide) / 2.0);
    search->round_start = search->play.work;
    copy_track(search, &search->longest, &search->answer);
    search->longest.safe_steps = 0;
    while (search->longest.safe_steps < search->def.steps &&
           search->clearances[search->longest.safe_steps] >= search->margin) {
        search->longest.safe_steps++;
    }
    copy_track(search, &search->current, &search->longest);
    return true;
}

/// Lists the answer's places, but for those in the middle of a wait.
static bool write_route(dodge *search) {
    const bw_vec3 *places = search->answer.places;
    const uint32_t last = search->answer.safe_steps + !search->report.is_found;
    bool is_written = true;
    for (uint32_t i = 0; i <= last && is_written; i++) {
        const bool waits = i > 0 && i < last && bw_vec3_equal(places[i - 1], places[i]) &&
                           bw_vec3_equal(places[i], places[i + 1]);
        is_written = waits || route_add(&search->report.way, i / search->def.hz, places[i]);
    }
    return is_written;
}

/// The share of its work that the round has done.
static double round_progress(const dodge *search) {
    const replay *play = &search->play;
    const double whole_play = search->def.steps * play->work / bw_max(play->steps, 1.0);
    const double budget = search->def.effort * bw_max(BUDGET, MIN_PLAYS * whole_play);
    return (play->work - search->round_start) / budget /
           (search->report.is_found ? WIDENING_SHARE : 1.0);
}

static void end_round(dodge *search, bool has_lasted) {
    dodge_report *report = &search->report;
    if (has_lasted || !report->is_found) {
        report->is_found = has_lasted;
        take_answer(search);
    } else {
        search->too_wide = search->margin;
        search->failed_rounds++;
    }
    search->is_over = !report->is_found || !start_widening(search);
    report->has_failed = search->is_over && !write_route(search);
}

bool dodge_try(dodge *search) {
    dodge_report *report = &search->report;
    if (search->is_over) {
        return false;
    }
    try_to_last_longer(search);
    const bool has_lasted = search->longest.safe_steps == search->def.steps;
    const double progress = bw_min(round_progress(search), 1.0);
    if (report->is_found) {
        const double widened = (search->failed_rounds + progress) / MAX_FAILED_ROUNDS;
        report->progress = bw_max(report->progress, 0.5 + 0.5 * widened);
    } else {
        report->lasted = search->longest.safe_steps / search->def.hz;
        report->progress = bw_max(report->progress, progress);
    }
    if (has_lasted || progress == 1.0) {
        end_round(search, has_lasted);
    }
    report->has_failed |= search->play.has_failed || search->gauge.has_failed;
    search->is_over |= report->has_failed;
    return !search->is_over;
}

dodge *dodge_create(const dodge_def *def) {
    dodge *search = calloc(1, sizeof *search);
    if (!search) {
        return NULL;
    }
    search->def = *def;
    search->too_wide = INFINITY;
    search->report.clearances = search->clearances = calloc((size_t)def->steps + 1, sizeof(float));
    bool is_open =
        replay_open(&search->play, def->steered, def->steps, 1.0 / def->hz) && search->clearances;
    track *const tracks[] = {&search->trial, &search->current, &search->longest, &search->answer};
    for (size_t i = 0; i < 4; i++) {
        tracks[i]->places = calloc((size_t)def->steps + 1, sizeof(bw_vec3));
        is_open = is_open && tracks[i]->places;
    }
    if (!is_open) {
        dodge_destroy(search);
        return NULL;
    }
    search->current.places[0] = def->steered->position;
    return search;
}

void dodge_destroy(dodge *search) {
    if (search) {
        replay_close(&search->play);
        free(search->gauge.bullets);
        free(search->clearances);
        free(search->trial.places);
        free(search->current.places);
        free(search->longest.places);
        free(search->answer.places);
        free(search->report.way.points);
        free(search);
    }
}

const dodge_report *dodge_get_report(const dodge *search) {
    return &search->report;
}

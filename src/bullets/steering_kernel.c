// Decides how long the next arcs of eight bullets are, and writes them to their rows.
#include "bullets/cohort_wide.h"
#include "bullets/fields_wide.h"
#include "bullets/steering_wide.h"

/// From here on, a float holds only some of the whole numbers.
#define EXACT_TICKS 16777216.0f
/// No force cuts an arc shorter than this, to keep it near a cubic: 1/960 s.
#define LEAST_BEAT (1.0f / 960)

/// The planning of a block.
typedef struct planner {
    const bw_arc_plan *plan;
    bw_rows *rows;
    uint32_t first; ///< Of its rows.
    float beat, stretch;
    bool stops_at_limit; ///< Its arcs are so long that one must end as its thrust does.
    float per_tick;      ///< The share of the running step that a tick is, or 0 between steps.
    arc_rule common;     ///< For one beat with nothing but its type's forces.
} planner;

/// How eight arcs differ from the common rule.
typedef struct terms {
    wide ticks; ///< The most that they last, by the bullets' own time...
    wide most;  ///< ...and by the world's.
    wide pace;
    bool is_common;
} terms;

/// Notes where bullets were as the step began, if their old arcs are about to be forgotten after
/// that. `past` is the ticks from then to the ends of the arcs.
BW_INLINE void note_previous(const planner *p, const cohort *c, wide_arcs arcs, wide elapsed,
                             wide past) {
    bw_rows *const rows = p->rows;
    const wide zero = wide_set(0.0f);
    const wide rounding =
        wide_where(wide_less_equal(wide_set(EXACT_TICKS), arcs.length), wide_set(-1.0f));
    uint32_t lanes =
        c->lanes & widei_signs(widei_and(wide_less(rounding, past), wide_less(zero, arcs.length)));
    if (lanes == 0) {
        return;
    }
    lanes &=
        ~(cohort_in(c, rows->masks[BW_HAS_PREVIOUS], 0) & widei_signs(wide_less(elapsed, zero)));
    const uint32_t paced = cohort_in(c, rows->masks[BW_PACED], 0);
    arcs.first = cohort_load3(c, rows->vx, rows->vy, rows->vz);
    if (paced != 0) {
        arcs.seconds =
            wide_select(widei_from_byte(paced), wide_mul(arcs.seconds, cohort_load(c, rows->pace)),
                        arcs.seconds);
    }
    const wide u = wide_arcs_share(arcs.length, elapsed);
    cohort_store3(c, lanes, rows->was_x, rows->was_y, rows->was_z,
                  wide_arcs_position(&arcs, u, wide_arcs_bulge(&arcs, p->plan->type, u)));
    cohort_put(c, lanes, rows->masks[BW_HAS_PREVIOUS], true);
}

/// Moves bullets' anchors to the ends of their arcs.
BW_INLINE void advance(bw_rows *rows, const cohort *c, wide length) {
    for (uint32_t bits = cohort_in(c, rows->masks[BW_PACED], 0); bits != 0; bits &= bits - 1) {
        const uint32_t row = c->rows[bw_lowest_bit(bits)];
        bw_row_end_pace(rows, row, bw_row_arc_end(rows, row));
    }
    float flown[BW_LANES];
    double *const anchors = rows->anchor;
    wide_store(flown, wide_where(widei_from_byte(c->lanes), length));
    for (uint32_t lane = 0; c->is_gathered && lane < BW_LANES; lane++) {
        anchors[c->rows[lane]] += (double)flown[lane];
    }
    for (size_t lane = 0, row = c->rows[0]; !c->is_gathered && lane < BW_LANES; lane++) {
        anchors[row + lane] += (double)flown[lane];
    }
}

/// Eight bullets between one arc and the next.
typedef struct waypoint {
    cohort cohort;
    wide3 position, velocity;
    wide fraction; ///< Of the step.
} waypoint;

/// Moves the bullets of a waypoint's cohort to the ends of their arcs, and fills in the rest.
BW_INLINE void end_arcs(const planner *p, waypoint *at) {
    bw_rows *const rows = p->rows;
    const cohort own = at->cohort;
    const cohort *const c = &own;
    wide_arcs arcs = {.start = cohort_load3(c, rows->x, rows->y, rows->z),
                      .travel = cohort_load3(c, rows->dx, rows->dy, rows->dz),
                      .last = cohort_load3(c, rows->end_vx, rows->end_vy, rows->end_vz),
                      .length = cohort_load(c, rows->length)};
    arcs.seconds = wide_mul(wide_set((float)BW_SECONDS_PER_TICK), arcs.length);
    const wide elapsed = cohort_elapsed(c, (double)p->plan->env->step.start, rows->anchor, 1.0);
    const wide past = wide_sub(arcs.length, elapsed);
    note_previous(p, c, arcs, elapsed, past);
    advance(rows, c, arcs.length);
    at->position = wide3_add(arcs.start, arcs.travel);
    at->velocity = arcs.last;
    at->fraction =
        wide_clamp(wide_mul(past, wide_set(p->per_tick)), wide_set(0.0f), wide_set(1.0f));
    cohort_store3(c, c->lanes, rows->x, rows->y, rows->z, at->position);
    cohort_store3(c, c->lanes, rows->vx, rows->vy, rows->vz, at->velocity);
}

/// Keeps arcs short enough for a rate of turning or slowing.
BW_INLINE wide ticks_for_rate(const planner *p, wide rate, float angle) {
    const wide seconds = wide_div(wide_set(angle), wide_max(rate, wide_set(1e-9f)));
    return wide_mul(wide_max(seconds, wide_set(LEAST_BEAT)), wide_set(BW_FLOAT_TICKS * p->stretch));
}

/// Reads the changes that are under way, and forgets those that are complete.
static inline wide_easing feel_easing(const planner *p, const cohort *c, uint32_t lanes,
                                      arc_rule *rule, terms *t) {
    bw_rows *const rows = p->rows;
    const bw_ticks beat = p->plan->type->accelerates ? BW_SHORT_BEAT : BW_EASING_BEAT;
    float left[BW_LANES] = {0.0f};
    float finals[BW_LANES] = {0.0f};
    float rates[BW_LANES] = {0.0f};
    float limits[BW_LANES];
    wide_store(limits, t->ticks);
    for (uint32_t bits = lanes; bits != 0; bits &= bits - 1) {
        const uint32_t lane = bw_lowest_bit(bits);
        const uint32_t row = c->rows[lane];
        const bw_cold *const cold = &rows->cold[row];
        const bw_ticks age = bw_free_age(rows, row, bw_row_anchor(rows, row));
        const bw_ticks to_speed = cold->speed_until > age ? cold->speed_until - age : BW_NEVER;
        const bw_ticks to_turn = cold->turn_until > age ? cold->turn_until - age : BW_NEVER;
        const bw_ticks soonest = bw_earlier(to_speed, to_turn);
        if (soonest == BW_NEVER) {
            lanes &= ~(1u << lane);
            bw_bit_clear(rows->masks[BW_EASING], row);
            continue;
        }
        left[lane] = to_speed < BW_NEVER ? (float)to_speed * (float)BW_SECONDS_PER_TICK : 0.0f;
        finals[lane] = cold->final_speed;
        rates[lane] = to_turn < BW_NEVER ? cold->turn_rate : 0.0f;
        limits[lane] = (float)bw_min((double)limits[lane],
                                     bw_min((double)soonest, (double)beat * (double)p->stretch));
    }
    rule->turn = wide_add(rule->turn, wide_load(rates));
    t->ticks = wide_min(wide_load(limits), ticks_for_rate(p, wide_abs(wide_load(rates)), 0.125f));
    return (wide_easing){lanes, wide_load(left), wide_load(finals)};
}

/// The lanes whose forces stay the same for `seconds`, by their own time or the world's.
BW_INLINE widei are_settled(const bw_forces *forces, const wide_surroundings *s, wide speed,
                            float gain, float seconds) {
    const wide gained =
        wide_mul(wide_add(wide3_sum_of_sizes(s->acceleration), wide_set(gain)), wide_set(seconds));
    const wide fastest =
        wide_add(wide_add(speed, gained), wide_set(forces->fields->top_speed + BW_CREEP));
    return wide_less(wide_mul(fastest, wide_set(1.01f * seconds)), s->margin);
}

/// The drag that keeps arcs short. A bullet that it has brought to a halt, and holds there, needs
/// none.
BW_INLINE wide slowing_of(const wide_surroundings *s, wide speed, float gain) {
    const wide halt = wide_set(1e-6f);
    const wide push = wide_add(wide3_sum_of_sizes(s->acceleration), wide_set(gain));
    const widei is_held =
        widei_and(wide_less(speed, halt), wide_less(push, wide_mul(halt, s->drag)));
    return wide_where(widei_not(is_held), s->drag);
}

/// Near a field's boundary, under a pull, or while steering in a field, an arc is short, and it
/// ends at the boundary. Elsewhere it ends before one can be reached, or if it is straight and the
/// fields are still, before it meets one.
BW_INLINE void feel_fields(const planner *p, const cohort *c, uint32_t easing, wide_swimmers w,
                           arc_rule *rule, terms *t) {
    const bw_forces *const forces = p->plan->forces;
    const bw_bullet_def *const def = &p->plan->type->def;
    if (forces->tell_teams) {
        uint32_t teams[BW_LANES] = {0};
        for (uint32_t bits = c->lanes; bits != 0; bits &= bits - 1) {
            teams[bw_lowest_bit(bits)] = p->rows->records[c->rows[bw_lowest_bit(bits)]].team;
        }
        w.teams = widei_load(teams);
    }
    const wide beat = wide_set((float)BW_SHORT_BEAT * p->stretch);
    w.beat = (float)BW_SHORT_BEAT * p->stretch * (float)BW_SECONDS_PER_TICK;
    w.gain = fabsf(def->acceleration.x) + fabsf(def->acceleration.y) + fabsf(def->acceleration.z) +
             fabsf(def->steering.thrust);
    const wide speed = wide_sqrt(wide3_dot(w.velocity, w.velocity));
    const wide_surroundings s = wide_feel_fields(forces, &w, speed);
    const float beats = (float)bw_field_beat(p->plan->type) / (float)BW_SHORT_BEAT;
    const widei is_settled =
        widei_and(are_settled(forces, &s, speed, w.gain, beats * w.beat), widei_from_byte(~easing));
    const wide count = wide_select(is_settled, wide_set(beats), wide_set(1.0f));
    const wide fastest =
        wide_add_scaled(wide_add(speed, wide_set(forces->fields->top_speed + BW_CREEP)), t->ticks,
                        wide_set(w.gain * (float)BW_SECONDS_PER_TICK));
    wide clear = wide_div(wide_min(s.clearance, wide_set(1e15f)), fastest);
    const bool goes_straight =
        !p->plan->type->steers && !p->plan->type->accelerates && forces->fields->top_speed == 0.0f;
    const uint32_t aimed = goes_straight ? c->lanes & ~easing & ~widei_signs(s.is_near) : 0;
    if (aimed != 0) {
        // It stops half a beat short, and so is near that field as it plans its next arc.
        const wide entry = wide_sub(wide_first_entry(forces, &w), wide_set(0.5f * w.beat));
        clear = wide_select(widei_from_byte(aimed), wide_max(clear, entry), clear);
    }
    const wide seconds =
        wide_select(s.is_near, wide_mul(s.seconds, count), wide_min(clear, wide_set(1e6f)));
    t->ticks = wide_min(t->ticks, wide_mul(seconds, wide_set(BW_FLOAT_TICKS)));
    if (forces->drag > 0.0) {
        t->ticks = wide_min(t->ticks, ticks_for_rate(p, slowing_of(&s, speed, w.gain), 0.25f));
    }
    const wide most = p->plan->is_cut ? t->most : wide_mul(beat, count);
    t->most = wide_select(s.is_near, wide_min(most, s.paced_ticks), t->most);
    t->pace = s.pace;
    rule->acceleration = wide3_add(rule->acceleration, s.acceleration);
    rule->drag = wide_add(rule->drag, s.drag);
}

/// Ends arcs where their thrust reaches its limit.
BW_INLINE void stop_at_limit(const bw_steering *steering, uint32_t lanes, wide3 velocity,
                             terms *t) {
    const wide limit =
        wide_set(steering->thrust > 0.0f ? steering->max_speed : steering->min_speed);
    const wide ticks = wide_mul(wide_sub(limit, wide_sqrt(wide3_dot(velocity, velocity))),
                                wide_set(BW_FLOAT_TICKS / steering->thrust));
    const widei stops =
        widei_and(wide_less(wide_set(1e-4f * BW_FLOAT_TICKS), ticks), wide_less(ticks, t->ticks));
    t->ticks = wide_select(stops, ticks, t->ticks);
    t->is_common &= (widei_signs(stops) & lanes) == 0;
}

/// The whole number of the world's ticks that arcs last.
BW_INLINE wide length_of(const terms *t) {
    const wide ticks = wide_min(wide_div(t->ticks, wide_max(t->pace, wide_set(1e-9f))), t->most);
    const wide shift = wide_set(0.5f * EXACT_TICKS);
    const wide whole =
        wide_select(wide_less(ticks, shift), wide_sub(wide_add(ticks, shift), shift), ticks);
    return wide_max(whole, wide_set(1.0f));
}

BW_INLINE void store_arcs(bw_rows *rows, const cohort *c, uint32_t lanes, planned arc,
                          wide length) {
    cohort_store3(c, lanes, rows->dx, rows->dy, rows->dz, arc.travel);
    cohort_store3(c, lanes, rows->end_vx, rows->end_vy, rows->end_vz, arc.velocity);
    cohort_store(c, lanes, rows->length, length);
}

/// The goal of a row, counted within its block.
BW_INLINE const bw_goal *goal_of(const bw_goals *goals, uint32_t i) {
    return &goals->items[(goals->shared >> i / BW_GRANULE & 1u) != 0 ? i - i % BW_GRANULE : i];
}

BW_INLINE wide_goals goals_at(const planner *p, const waypoint *at) {
    const bw_goals *const goals = p->plan->goals;
    const cohort *const c = &at->cohort;
    const uint32_t lanes = goals != NULL ? cohort_in(c, goals->mask, p->first) : 0;
    if (lanes == 0) {
        return (wide_goals){0, at->position, at->fraction};
    }
    const uint32_t i = c->rows[0] - p->first;
    if (!c->is_gathered && (goals->shared >> i / BW_GRANULE & 1u) != 0) {
        const bw_goal *const goal = goal_of(goals, i);
        return (wide_goals){
            lanes, wide3_add_scaled(wide3_set(goal->start), wide3_set(goal->travel), at->fraction),
            wide_set(goal->reach)};
    }
    wide v[BW_LANES];
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        v[lane] = wide_load(goal_of(goals, c->rows[lane] - p->first));
    }
    wide_transpose(v);
    return (wide_goals){
        lanes, wide3_add_scaled((wide3){v[0], v[1], v[2]}, (wide3){v[3], v[4], v[5]}, at->fraction),
        v[6]};
}

/// Plans arcs that have a rule of their own.
static void plan_uncommon(const planner *p, const waypoint *at, terms t) {
    const bw_arc_plan *const plan = p->plan;
    bw_rows *const rows = p->rows;
    const cohort *const c = &at->cohort;
    uint32_t lanes = c->lanes;
    arc_rule rule = p->common;
    wide_easing easing = {cohort_in(c, rows->masks[BW_EASING], 0), rule.seconds, rule.seconds};
    if (easing.lanes != 0) {
        easing = feel_easing(p, c, easing.lanes, &rule, &t);
    }
    if (plan->forces->count > 0) {
        feel_fields(p, c, easing.lanes,
                    (wide_swimmers){at->position, at->velocity, at->fraction, widei_set(0),
                                    p->per_tick * BW_FLOAT_TICKS, 0.0f, 0.0f, NULL},
                    &rule, &t);
    } else if (!plan->type->is_steered) {
        cohort_put(c, lanes & ~easing.lanes, rows->masks[BW_HAS_ARC], false);
        lanes = easing.lanes;
    }
    const wide length = length_of(&t);
    rule.seconds = wide_mul(wide_mul(length, wide_set((float)BW_SECONDS_PER_TICK)), t.pace);
    rule_complete(&rule);
    const wide_goals goals = goals_at(p, at);
    store_arcs(rows, c, lanes, plan_arcs(&rule, &goals, &easing, at->position, at->velocity),
               length);
    const uint32_t paced =
        lanes & ~widei_signs(widei_equal(wide_to_bits(t.pace), wide_to_bits(wide_set(1.0f))));
    if (paced != 0) {
        cohort_store(c, paced, rows->pace, t.pace);
        cohort_put(c, paced, rows->masks[BW_PACED], true);
    }
}

/// The terms of eight arcs, before easing and fields.
BW_INLINE terms terms_of(const planner *p, const waypoint *at) {
    const bw_arc_plan *const plan = p->plan;
    const bw_rows *const rows = p->rows;
    const wide beat = wide_set(p->beat);
    terms t = {beat, wide_set(BW_ENDLESS), wide_set(1.0f),
               plan->forces->count == 0 && plan->type->is_steered && p->stretch == 1.0f &&
                   !plan->is_cut && cohort_in(&at->cohort, rows->masks[BW_EASING], 0) == 0};
    if (p->stretch > 1.0f) {
        // To cross a very long time, each row takes the longest arc that ends within it.
        const wide left = cohort_elapsed(&at->cohort, (double)plan->span.end, rows->anchor, 0.9999);
        t.ticks = wide_set(p->beat * p->stretch);
        t.most = wide_max(left, beat);
    }
    if (plan->is_cut) {
        t.most = wide_set((float)(plan->span.end - plan->span.start));
    }
    if (p->stops_at_limit) {
        stop_at_limit(&plan->type->def.steering, at->cohort.lanes, at->velocity, &t);
    }
    return t;
}

/// The vectors that are planned together.
#define TILE 12u
/// With fewer rows due in a granule, those are gathered.
#define FEWEST_NEIGHBOURS 14u

/// Eight arcs of the common rule.
typedef struct common_arcs {
    waypoint start;
    wide_goals goals;
    bearing bearing;
} common_arcs;

/// As plan_arcs, with a loop for each stage, so that the processor can work on several at once.
static void plan_common(const planner *p, common_arcs *tile, uint32_t count) {
    const arc_rule *const rule = &p->common;
    const bool steers = rule->type->steers;
    const wide beat = wide_set(p->beat);
    const wide_easing none = {0, beat, beat};
    for (common_arcs *at = tile; steers && at < tile + count; at++) {
        at->goals = goals_at(p, &at->start);
        take_bearing(rule, &at->goals, &none, at->start.position, at->start.velocity, &at->bearing);
    }
    for (common_arcs *at = tile; steers && at < tile + count; at++) {
        change_heading(rule, &at->goals, &at->bearing);
    }
    for (const common_arcs *at = tile; at < tile + count; at++) {
        const planned arc =
            steers ? steer(rule, &at->goals, &none, &at->bearing) : coast(rule, at->start.velocity);
        store_arcs(p->rows, &at->start.cohort, at->start.cohort.lanes, snapped(arc), beat);
    }
}

/// Fetches what planning needs of a row, and laying its chord did not.
BW_INLINE void fetch_rest(const bw_rows *rows, uint32_t row) {
    bw_prefetch(&rows->was_x[row]);
    bw_prefetch(&rows->was_y[row]);
    bw_prefetch(&rows->was_z[row]);
    const uint32_t paced = bw_row_is(rows, row, BW_PACED) ? row : 0;
    bw_prefetch(&rows->born[paced]);
    bw_prefetch(&rows->pace[paced]);
}

/// Lists the cohorts that hold the rows of a block's `mask`, and returns how many they are.
static uint32_t list_cohorts(const bw_rows *rows, uint32_t block, const uint32_t *mask,
                             cohort *cohorts) {
    uint32_t scattered[BW_BLOCK_ROWS];
    uint32_t loose = 0;
    uint32_t count = 0;
    for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
        const uint32_t row = (block + word) * BW_GRANULE;
        const bool is_dense = bw_count_bits(mask[word]) >= FEWEST_NEIGHBOURS;
        for (uint32_t lane = 0; is_dense && lane < BW_GRANULE; lane += BW_LANES) {
            cohorts[count] = cohort_of_neighbours(row + lane, mask[word] >> lane & 0xFFu);
            count += cohorts[count].lanes != 0 ? 1 : 0;
        }
        for (uint32_t bits = is_dense ? 0 : mask[word]; bits != 0; bits &= bits - 1) {
            scattered[loose++] = row + bw_lowest_bit(bits);
        }
    }
    for (uint32_t i = 0; bw_rows_are_many(rows) && i < loose; i++) {
        fetch_rest(rows, scattered[i]);
    }
    for (uint32_t i = 0; i < loose; i += BW_LANES) {
        cohorts[count++] = cohort_gathered(scattered + i, loose - i);
    }
    return count;
}

void BW_KERNEL(bw_arcs_plan)(const bw_arc_plan *plan, bw_rows *rows, uint32_t block,
                             const uint32_t *mask) {
    const bw_type *const type = plan->type;
    const planner p = {
        plan,
        rows,
        block * BW_GRANULE,
        (float)type->beat,
        (float)bw_arc_stretch(type, plan->forces, plan->span.end - plan->span.start),
        type->def.steering.thrust != 0.0f && type->beat > BW_SHORT_BEAT,
        plan->env->is_stepping ? 1.0f / (float)(plan->env->step.end - plan->env->step.start) : 0.0f,
        rule_of(plan, (float)type->beat)};
    cohort cohorts[BW_BLOCK_ROWS / BW_LANES];
    const uint32_t count = list_cohorts(rows, block, mask, cohorts);
    common_arcs tile[TILE];
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i++) {
        waypoint *const at = &tile[waiting].start;
        at->cohort = cohorts[i];
        end_arcs(&p, at);
        const terms t = terms_of(&p, at);
        if (!t.is_common) {
            plan_uncommon(&p, at, t);
        } else if (++waiting == TILE) {
            plan_common(&p, tile, waiting);
            waiting = 0;
        }
    }
    plan_common(&p, tile, waiting);
}

bw_motion BW_KERNEL(bw_arcs_fly)(const bw_arc_plan *plan, bw_motion motion, bw_ticks length,
                                 bw_ticks count) {
    const arc_rule rule = rule_of(plan, (float)length);
    const wide_easing none = {0, rule.seconds, rule.seconds};
    const wide_goals nothing = {.lanes = 0};
    wide3 position = wide3_set(motion.position);
    wide3 velocity = wide3_set(motion.velocity);
    for (bw_ticks i = 0; i < count; i++) {
        const planned arc = plan_arcs(&rule, &nothing, &none, position, velocity);
        position = wide3_add(position, arc.travel);
        velocity = arc.velocity;
    }
    float out[6][BW_LANES];
    wide3_store(out[0], out[1], out[2], position);
    wide3_store(out[3], out[4], out[5], velocity);
    return (bw_motion){{out[0][0], out[1][0], out[2][0]}, {out[3][0], out[4][0], out[5][0]}};
}

bool BW_KERNEL(bw_arcs_keep_ended)(const bw_rows *rows, uint32_t block, bw_ticks moment,
                                   uint32_t *mask) {
    uint32_t any = 0;
    for (uint32_t word = 0; word < bw_block_words(&rows->blocks[block]); word++) {
        const uint32_t first = (block + word) * BW_GRANULE;
        uint32_t ended = 0;
        mask[word] &= rows->masks[BW_HAS_ARC][block + word];
        const bool is_dense = bw_count_bits(mask[word]) >= FEWEST_NEIGHBOURS;
        uint32_t unsure = is_dense ? 0 : ~0u;
        for (uint32_t lane = 0; lane < 32 && is_dense; lane += BW_LANES) {
            const wide elapsed = wide_elapsed((double)moment, rows->anchor + first + lane, 1.0);
            const wide length = wide_load(rows->length + first + lane);
            ended |= widei_signs(wide_less(length, elapsed)) << lane;
            unsure |= widei_signs(widei_and(wide_less_equal(length, elapsed),
                                            wide_less_equal(wide_set(EXACT_TICKS), length)))
                      << lane;
        }
        for (unsure &= mask[word] & ~ended; unsure != 0; unsure &= unsure - 1) {
            const uint32_t i = bw_lowest_bit(unsure);
            ended |= (bw_row_arc_end(rows, first + i) < moment ? 1u : 0u) << i;
        }
        mask[word] &= ended;
        any |= mask[word];
    }
    return any != 0;
}

float BW_KERNEL(bw_arcs_top_speed)(const bw_rows *rows, uint32_t block, const uint32_t *mask) {
    wide top = wide_set(0.0f);
    for (uint32_t i = 0; i < rows->blocks[block].used; i += BW_LANES) {
        const uint32_t row = block * BW_GRANULE + i;
        const wide3 first = wide3_load(rows->vx + row, rows->vy + row, rows->vz + row);
        const wide3 last = wide3_load(rows->end_vx + row, rows->end_vy + row, rows->end_vz + row);
        const wide faster = wide_max(wide3_dot(first, first), wide3_dot(last, last));
        top = wide_max(wide_where(widei_from_byte(bw_lanes_at(mask, i)), faster), top);
    }
    return sqrtf(wide_greatest(top));
}

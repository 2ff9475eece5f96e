// Decides how long the next arcs of eight bullets are, and writes them to their rows.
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

BW_INLINE void put_lanes(uint32_t *mask, uint32_t row, uint32_t lanes, uint32_t values) {
    mask[row / 32] = (mask[row / 32] & ~(lanes << row % 32)) | (values & lanes) << row % 32;
}

/// Notes where bullets were as the step began, if their old arcs are about to be forgotten after
/// that. `past` is the ticks from then to the ends of the arcs.
BW_INLINE void note_previous(const planner *p, uint32_t row, uint32_t lanes, wide elapsed,
                             wide past) {
    bw_rows *const rows = p->rows;
    const wide zero = wide_set(0.0f);
    const wide length = wide_load(rows->length + row);
    const wide rounding =
        wide_select(wide_less(length, wide_set(EXACT_TICKS)), zero, wide_set(-1.0f));
    const uint32_t noted =
        bw_lanes_at(rows->masks[BW_HAS_PREVIOUS], row) & widei_signs(wide_less(elapsed, zero));
    lanes &= widei_signs(widei_and(wide_less(rounding, past), wide_less(zero, length))) & ~noted;
    if (lanes != 0) {
        const wide_arcs arcs = wide_arcs_load(rows, row);
        const wide u = wide_arcs_share(arcs.length, elapsed);
        wide3_store_lanes(lanes, rows->was_x + row, rows->was_y + row, rows->was_z + row,
                          wide_arcs_position(&arcs, u, wide_arcs_bulge(&arcs, p->plan->type, u)));
        put_lanes(rows->masks[BW_HAS_PREVIOUS], row, lanes, lanes);
    }
}

/// Moves bullets' anchors to the ends of their arcs.
BW_INLINE void advance(bw_rows *rows, uint32_t row, uint32_t lanes) {
    for (uint32_t bits = lanes & bw_lanes_at(rows->masks[BW_PACED], row); bits != 0;
         bits &= bits - 1) {
        const uint32_t own = row + bw_lowest_bit(bits);
        bw_row_end_pace(rows, own, bw_row_arc_end(rows, own));
    }
    float flown[BW_LANES];
    double *const anchors = rows->anchor + row;
    wide_store(flown, wide_where(widei_from_byte(lanes), wide_load(rows->length + row)));
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        anchors[lane] += (double)flown[lane];
    }
}

/// Keeps arcs short enough for a rate of turning or slowing.
BW_INLINE wide ticks_for_rate(const planner *p, wide rate, float angle) {
    const wide seconds = wide_div(wide_set(angle), wide_max(rate, wide_set(1e-9f)));
    return wide_mul(wide_max(seconds, wide_set(LEAST_BEAT)), wide_set(BW_FLOAT_TICKS * p->stretch));
}

/// Reads the changes that are under way, and forgets those that are complete.
static inline wide_easing feel_easing(const planner *p, uint32_t row, uint32_t lanes,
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
        const bw_cold *const cold = &rows->cold[row + lane];
        const bw_ticks age = bw_free_age(rows, row + lane, bw_row_anchor(rows, row + lane));
        const bw_ticks to_speed = cold->speed_until > age ? cold->speed_until - age : BW_NEVER;
        const bw_ticks to_turn = cold->turn_until > age ? cold->turn_until - age : BW_NEVER;
        const bw_ticks soonest = bw_earlier(to_speed, to_turn);
        if (soonest == BW_NEVER) {
            lanes &= ~(1u << lane);
            bw_bit_clear(rows->masks[BW_EASING], row + lane);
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

/// Near a field an arc is short, and ends at its boundary. Elsewhere it ends before one can be
/// reached.
BW_INLINE void feel_fields(const planner *p, uint32_t row, wide_swimmers w, arc_rule *rule,
                           terms *t) {
    const bw_forces *const forces = p->plan->forces;
    const bw_bullet_def *const def = &p->plan->type->def;
    if (forces->tell_teams) {
        uint32_t teams[BW_LANES] = {0};
        for (uint32_t bits = bw_lanes_at(p->rows->masks[BW_LIVE], row); bits != 0;
             bits &= bits - 1) {
            teams[bw_lowest_bit(bits)] = p->rows->records[row + bw_lowest_bit(bits)].team;
        }
        w.teams = widei_load(teams);
    }
    const wide beat = wide_set((float)BW_SHORT_BEAT * p->stretch);
    w.beat = (float)BW_SHORT_BEAT * p->stretch * (float)BW_SECONDS_PER_TICK;
    w.gain = fabsf(def->acceleration.x) + fabsf(def->acceleration.y) + fabsf(def->acceleration.z) +
             fabsf(def->steering.thrust);
    wide speed = wide_sqrt(wide3_dot(w.velocity, w.velocity));
    const wide_surroundings s = wide_feel_fields(forces, &w, speed);
    speed = wide_add_scaled(wide_add(speed, wide_set(forces->fields->top_speed + BW_CREEP)),
                            t->ticks, wide_set(w.gain * (float)BW_SECONDS_PER_TICK));
    const wide clear = wide_div(wide_min(s.clearance, wide_set(1e15f)), speed);
    const wide seconds = wide_select(s.is_near, s.seconds, wide_min(clear, wide_set(1e6f)));
    t->ticks = wide_min(t->ticks, wide_mul(seconds, wide_set(BW_FLOAT_TICKS)));
    if (forces->drag > 0.0) {
        t->ticks = wide_min(t->ticks, ticks_for_rate(p, s.drag, 0.25f));
    }
    t->most = wide_select(s.is_near, beat, t->most);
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

BW_INLINE void store_arcs(bw_rows *rows, uint32_t row, uint32_t lanes, planned arc, wide length) {
    wide3_store_lanes(lanes, rows->dx + row, rows->dy + row, rows->dz + row, arc.travel);
    wide3_store_lanes(lanes, rows->end_vx + row, rows->end_vy + row, rows->end_vz + row,
                      arc.velocity);
    wide_store(rows->length + row, lanes == 0xFFu ? length
                                                  : wide_select(widei_from_byte(lanes), length,
                                                                wide_load(rows->length + row)));
}

/// The goals of the vector at row `i` of a block, at a fraction of the step.
BW_INLINE wide_goals goals_at(const bw_goals *goals, uint32_t i, wide fraction) {
    const uint32_t lanes = goals != NULL ? bw_lanes_at(goals->mask, i) : 0;
    if (lanes == 0) {
        return (wide_goals){0, {fraction, fraction, fraction}, fraction};
    }
    if ((goals->shared >> i / BW_GRANULE & 1u) != 0) {
        const bw_goal *const goal = &goals->items[i - i % BW_GRANULE];
        return (wide_goals){
            lanes, wide3_add_scaled(wide3_set(goal->start), wide3_set(goal->travel), fraction),
            wide_set(goal->reach)};
    }
    wide v[BW_LANES];
    for (size_t lane = 0; lane < BW_LANES; lane++) {
        v[lane] = wide_load(&goals->items[i + lane]);
    }
    wide_transpose(v);
    return (wide_goals){
        lanes, wide3_add_scaled((wide3){v[0], v[1], v[2]}, (wide3){v[3], v[4], v[5]}, fraction),
        v[6]};
}

/// Plans arcs that have a rule of their own, and begin at a fraction of the step.
static void plan_uncommon(const planner *p, uint32_t row, uint32_t lanes, wide fraction, terms t) {
    const bw_arc_plan *const plan = p->plan;
    bw_rows *const rows = p->rows;
    const wide3 position = wide3_load(rows->x + row, rows->y + row, rows->z + row);
    const wide3 velocity = wide3_load(rows->vx + row, rows->vy + row, rows->vz + row);
    arc_rule rule = p->common;
    wide_easing easing = {lanes & bw_lanes_at(rows->masks[BW_EASING], row), rule.seconds,
                          rule.seconds};
    if (easing.lanes != 0) {
        easing = feel_easing(p, row, easing.lanes, &rule, &t);
    }
    if (plan->forces->count > 0) {

        feel_fields(p, row,
                    (wide_swimmers){position, velocity, fraction, widei_set(0),
                                    p->per_tick * BW_FLOAT_TICKS, 0.0f, 0.0f},
                    &rule, &t);
    } else if (!plan->type->is_steered) {
        put_lanes(rows->masks[BW_HAS_ARC], row, lanes, easing.lanes);
        lanes = easing.lanes;
    }
    const wide length = length_of(&t);
    rule.seconds = wide_mul(wide_mul(length, wide_set((float)BW_SECONDS_PER_TICK)), t.pace);
    rule_complete(&rule);
    const uint32_t i = row - rows->block_of[row / BW_GRANULE] * BW_GRANULE;
    const wide_goals goals = goals_at(plan->goals, i, fraction);
    store_arcs(rows, row, lanes, plan_arcs(&rule, &goals, &easing, position, velocity), length);
    const widei is_paced =
        widei_not(widei_equal(wide_to_bits(t.pace), wide_to_bits(wide_set(1.0f))));
    const uint32_t paced = lanes & widei_signs(is_paced);
    if (paced != 0) {
        wide_store(rows->pace + row,
                   wide_select(widei_from_byte(paced), t.pace, wide_load(rows->pace + row)));
        put_lanes(rows->masks[BW_PACED], row, paced, paced);
    }
}

/// Moves bullets to the ends of their arcs, and returns the fractions of the step at which those
/// are.
BW_INLINE wide end_arcs(const planner *p, uint32_t row, uint32_t lanes) {
    const bw_arc_plan *const plan = p->plan;
    bw_rows *const rows = p->rows;
    const wide elapsed = wide_elapsed((double)plan->env->step.start, rows->anchor + row, 1.0);
    const wide past = wide_sub(wide_load(rows->length + row), elapsed);
    note_previous(p, row, lanes, elapsed, past);
    advance(rows, row, lanes);
    const wide3 position = wide3_add(wide3_load(rows->x + row, rows->y + row, rows->z + row),
                                     wide3_load(rows->dx + row, rows->dy + row, rows->dz + row));
    const wide3 velocity = wide3_load(rows->end_vx + row, rows->end_vy + row, rows->end_vz + row);
    wide3_store_lanes(lanes, rows->x + row, rows->y + row, rows->z + row, position);
    wide3_store_lanes(lanes, rows->vx + row, rows->vy + row, rows->vz + row, velocity);
    return wide_clamp(wide_mul(past, wide_set(p->per_tick)), wide_set(0.0f), wide_set(1.0f));
}

/// The terms of eight arcs, before easing and fields.
BW_INLINE terms terms_of(const planner *p, uint32_t row, uint32_t lanes) {
    const bw_arc_plan *const plan = p->plan;
    const bw_rows *const rows = p->rows;
    const wide beat = wide_set(p->beat);
    terms t = {beat, wide_set(BW_ENDLESS), wide_set(1.0f),
               plan->forces->count == 0 && plan->type->is_steered && p->stretch == 1.0f &&
                   (lanes & bw_lanes_at(rows->masks[BW_EASING], row)) == 0};
    if (p->stretch > 1.0f) {
        // To cross a very long time, each row takes the longest arc that ends within it.
        const wide left = wide_elapsed((double)plan->span.end, rows->anchor + row, 0.9999);
        t.ticks = wide_set(p->beat * p->stretch);
        t.most = wide_max(left, beat);
    }
    if (p->stops_at_limit) {
        stop_at_limit(&plan->type->def.steering, lanes,
                      wide3_load(rows->vx + row, rows->vy + row, rows->vz + row), &t);
    }
    return t;
}

/// The vectors that are planned together.
#define TILE 16u

/// Eight arcs of the common rule.
typedef struct common_arcs {
    wide fraction;
    wide_goals goals;
    bearing bearing;
    uint32_t i, lanes; ///< `i` is their first row within the block.
} common_arcs;

/// As plan_arcs, with a loop for each stage, so that the processor can work on several at once.
static void plan_common(const planner *p, uint32_t first_row, common_arcs *tile, uint32_t count) {
    bw_rows *const rows = p->rows;
    const arc_rule *const rule = &p->common;
    const wide beat = wide_set(p->beat);
    const wide_easing none = {0, beat, beat};
    for (common_arcs *at = tile; at < tile + count; at++) {
        const uint32_t row = first_row + at->i;
        const wide3 velocity = wide3_load(rows->vx + row, rows->vy + row, rows->vz + row);
        if (!rule->type->steers) {
            store_arcs(rows, row, at->lanes, snapped(coast(rule, velocity)), beat);
            continue;
        }
        at->goals = goals_at(p->plan->goals, at->i, at->fraction);
        take_bearing(rule, &at->goals, &none,
                     wide3_load(rows->x + row, rows->y + row, rows->z + row), velocity,
                     &at->bearing);
    }
    for (common_arcs *at = tile; at < tile + count && rule->type->steers; at++) {
        change_heading(rule, &at->goals, &at->bearing);
    }
    for (const common_arcs *at = tile; at < tile + count && rule->type->steers; at++) {
        store_arcs(rows, first_row + at->i, at->lanes,
                   snapped(steer(rule, &at->goals, &none, &at->bearing)), beat);
    }
}

void BW_KERNEL(bw_arcs_plan)(const bw_arc_plan *plan, bw_rows *rows, uint32_t block,
                             const uint32_t *mask) {
    const bw_type *const type = plan->type;
    const planner p = {
        plan,
        rows,
        (float)type->beat,
        (float)bw_arc_stretch(type, plan->forces, plan->span.end - plan->span.start),
        type->def.steering.thrust != 0.0f && type->beat > BW_SHORT_BEAT,
        plan->env->is_stepping ? 1.0f / (float)(plan->env->step.end - plan->env->step.start) : 0.0f,
        rule_of(plan, (float)type->beat)};
    const uint32_t count = rows->blocks[block].used;
    common_arcs tile[TILE];
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i += BW_LANES) {
        const uint32_t row = block * BW_GRANULE + i;
        const uint32_t lanes = bw_lanes_at(mask, i);
        if (lanes == 0) {
            continue;
        }
        const wide fraction = end_arcs(&p, row, lanes);
        const terms t = terms_of(&p, row, lanes);
        if (!t.is_common) {
            plan_uncommon(&p, row, lanes, fraction, t);
            continue;
        }
        tile[waiting].fraction = fraction;
        tile[waiting].i = i;
        tile[waiting].lanes = lanes;
        if (++waiting == TILE) {
            plan_common(&p, block * BW_GRANULE, tile, waiting);
            waiting = 0;
        }
    }
    plan_common(&p, block * BW_GRANULE, tile, waiting);
}

bw_motion BW_KERNEL(bw_arcs_fly)(const bw_arc_plan *plan, bw_motion motion, bw_ticks length,
                                 bw_ticks count) {
    const arc_rule rule = rule_of(plan, (float)length);
    const wide_easing none = {0, rule.seconds, rule.seconds};
    const wide_goals nothing = goals_at(NULL, 0, rule.seconds);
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
        uint32_t unsure = 0;
        mask[word] &= rows->masks[BW_HAS_ARC][block + word];
        for (uint32_t lane = 0; lane < 32 && mask[word] != 0; lane += BW_LANES) {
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
        top = wide_select(widei_from_byte(bw_lanes_at(mask, i)), wide_max(faster, top), top);
    }
    return sqrtf(wide_greatest(top));
}

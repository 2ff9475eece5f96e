// What a bullet or an attack takes, with its descendants.
#include "file/capacity/estimator.h"
#include "file/lineage.h"

/// How many contacts a bullet is assumed to have where nothing limits them.
#define ASSUMED_HITS 256.0
/// Once so many orders have been held against types, the rest of the types count as endless too.
#define MAX_WORK 1e6

static range layer_counts(const estimator *estimate, const bw_layer *layer, double last_volley) {
    range counts = bw_range_drawn(estimate, &layer->count, layer->count, last_volley);
    if (layer->kind == BW_LAYER_GRID) {
        counts.high = 1.0;
        for (size_t i = 0; i < 3; i++) {
            counts.high *=
                bw_range_drawn(estimate, &layer->cells[i], layer->cells[i], last_volley).high;
        }
    }
    return bw_range_varied(estimate, counts, BW_FIELD_COUNT, layer->variations,
                           layer->variation_count, last_volley);
}

/// Adds what hangs under `nodes` nodes. `leaf` is the most that a bullet of theirs takes.
static void add_arm(estimator *estimate, const bw_pattern_def *arm, double nodes, load leaf,
                    double last_volley, load *sum) {
    if (arm->bullet.generation) {
        leaf = either(leaf, bw_type_load(estimate, arm->bullet));
    }
    sum->amount.of[NODES] += nodes;
    for (uint32_t i = 0; i < arm->layer_count; i++) {
        const bw_layer *layer = &arm->layers[i];
        const range counts = layer_counts(estimate, layer, last_volley);
        nodes *= whole(counts.high);
        sum->amount.of[NODES] += whole(counts.high) > 1.0 ? nodes : 0.0;
        for (uint32_t k = 0; k < layer->bullet_count; k++) {
            leaf = either(leaf, bw_type_load(estimate, layer->bullets[k]));
        }
    }
    for (uint32_t i = 0; i < arm->fork_count; i++) {
        add_arm(estimate, &arm->fork[i], nodes, leaf, last_volley, sum);
    }
    if (arm->fork_count == 0) {
        sum->amount = plus(sum->amount, leaf.amount, nodes);
        sum->span = fmax(sum->span, leaf.span);
    }
}

load bw_pattern_load(estimator *estimate, bw_pattern_id pattern, double last_volley) {
    load sum = {.amount.of = {[ATTACKS] = 1.0, [NODES] = 1.0}};
    add_arm(estimate, &estimate->file->patterns[pattern.index].def, 1.0, (load){0},
            estimate->first_volley + last_volley, &sum);
    return sum;
}

/// The most times that a contact can set something off in a bullet's stay as one type.
static double contacts(const estimator *estimate, const bw_bullet_def *def, uint32_t trigger) {
    switch (trigger) {
    case BW_TRIGGER_HIT:
        return 1.0 + fmin(MOST(def->pierce.count) + MOST(def->bounce.count), ASSUMED_HITS);
    case BW_TRIGGER_BOUNCE:
        return fmin(MOST(def->bounce.count), ASSUMED_HITS);
    case BW_TRIGGER_EDGE:
        return def->traits ? fmin(MOST(def->traits->edges.count), ASSUMED_HITS) : 0.0;
    case BW_TRIGGER_GRAZE:
        return ASSUMED_HITS;
    default:
        return 1.0;
    }
}

/// A child attack, or a change that fires, at its most frequent.
typedef struct firing {
    bw_pattern_id pattern;
    uint32_t trigger;
    double first, every; ///< Of a timed one.
    double count;
} firing;

/// Adds what a bullet fires in a stay of `life` seconds by its own clock.
static void add_firing(estimator *estimate, const bw_bullet_def *def, firing shot, double life,
                       load *sum) {
    const bool is_timed = shot.trigger == BW_TRIGGER_TIME;
    const double left = fmin(life, times(estimate->seconds, estimate->fastest)) - shot.first;
    const double beats = left < 0.0 ? 0.0 : 1.0 + (shot.count > 1.0 ? floor(left / shot.every) : 0);
    double firings = fmin(shot.count, is_timed ? beats : contacts(estimate, def, shot.trigger));
    if (shot.pattern.generation == 0) {
        return;
    }
    sum->amount.of[CHILDREN] += 1.0;
    if (firings > 0.0) {
        const load fired = bw_pattern_load(estimate, shot.pattern, firings - 1.0);
        if (is_timed && firings > 1.0) {
            firings =
                fmin(firings, 1.0 + (fired.span + estimate->step) * estimate->fastest / shot.every);
        }
        sum->amount = plus(sum->amount, fired.amount, firings);
        sum->span = fmax(sum->span, fired.span);
    }
}

range bw_stay_of(const estimator *estimate, const bw_bullet_def *def) {
    range stay = {INFINITY, INFINITY};
    if (def->lifetime < BW_FOREVER) {
        stay = (range){LEAST(def->lifetime), MOST(def->lifetime)};
    }
    for (uint32_t i = 0; i < def->change_count; i++) {
        const bw_change *change = &def->changes[i];
        if (change->trigger == BW_TRIGGER_TIME && bw_ends_stay(&change->effects)) {
            stay = (range){fmin(stay.low, LEAST(change->at)), fmin(stay.high, MOST(change->at))};
        }
    }
    return stay;
}

static double most_count(const estimator *estimate, uint32_t trigger, const uint32_t *count) {
    return trigger != BW_TRIGGER_TIME || *count == BW_UNLIMITED ? INFINITY : MOST(*count);
}

/// Adds what a bullet fires, or is made to, in one stay as a type.
static void add_offspring(estimator *estimate, uint32_t type, double life, load *sum) {
    const bw_bullet_def *def = &estimate->file->bullets[type].def;
    for (uint32_t i = 0; i < def->child_count; i++) {
        const bw_child *child = &def->children[i];
        const firing shot = {child->pattern, child->trigger, LEAST(child->delay),
                             LEAST(child->every),
                             most_count(estimate, child->trigger, &child->count)};
        add_firing(estimate, def, shot, life, sum);
    }
    for (uint32_t i = 0; i < def->change_count; i++) {
        const bw_change *change = &def->changes[i];
        const firing shot = {
            change->effects.fire, change->trigger, LEAST(change->at), LEAST(change->every),
            bw_ends_stay(&change->effects) ? 1.0
                                           : most_count(estimate, change->trigger, &change->count)};
        add_firing(estimate, def, shot, life, sum);
    }
    for (size_t i = 0; i < estimate->file->orders.count; i++) {
        const bw_model_order *order = bw_order_at(estimate->file, i);
        if (order->effects.fire.generation && bw_order_picks(order, type)) {
            const load fired = bw_pattern_load(estimate, order->effects.fire, 0.0);
            const bool is_once = order->is_once || bw_ends_stay(&order->effects);
            sum->amount = plus(sum->amount, fired.amount, is_once ? 1.0 : INFINITY);
            sum->amount.of[CHILDREN] += 1.0;
            sum->span = fmax(sum->span, fired.span);
        }
    }
}

/// The least time in which a bullet of a type can become another. It is 0 unless timers alone do
/// that.
static double soonest_become(const estimator *estimate, uint32_t type) {
    const bw_bullet_def *def = &estimate->file->bullets[type].def;
    double soonest = INFINITY;
    for (uint32_t i = 0; i < def->change_count; i++) {
        if (def->changes[i].effects.become.generation) {
            soonest = fmin(soonest, LEAST(def->changes[i].at) / estimate->fastest);
        }
    }
    for (size_t i = 0; i < estimate->file->orders.count; i++) {
        const bw_model_order *order = bw_order_at(estimate->file, i);
        if (order->effects.become.generation && !order->is_once && bw_order_picks(order, type)) {
            soonest = 0.0;
        }
    }
    return soonest;
}

/// What one bullet takes, as all the types that it may become and with all that those fire.
static load family_load(estimator *estimate, uint32_t type) {
    bw_lineage lineage = {.count = 0};
    const bool is_known =
        estimate->work <= MAX_WORK && bw_lineage_find(&lineage, estimate->file, type);
    estimate->work += (double)lineage.count * (double)estimate->file->orders.count;
    if (!is_known) {
        return (load){endless, INFINITY};
    }
    load offspring = {0};
    double life = 0.0;
    double soonest = INFINITY;
    for (uint32_t i = 0; i < lineage.count; i++) {
        const double stay =
            bw_stay_of(estimate, &estimate->file->bullets[lineage.types[i]].def).high;
        life += stay;
        soonest = fmin(soonest, soonest_become(estimate, lineage.types[i]));
        add_offspring(estimate, lineage.types[i], stay, &offspring);
    }
    double rounds = 1.0 + lineage.returns;
    if (lineage.is_cyclic) { // Those rounds count whose offspring can be alive together.
        const double window = fmin(offspring.span + estimate->step, estimate->seconds);
        rounds += 1.0 + (soonest > 0.0 ? window / soonest : ASSUMED_HITS);
    }
    const bool may_last = lineage.is_cyclic || estimate->slowest == 0.0;
    return (load){plus((usage){.of[BULLETS] = 1.0}, offspring.amount, rounds),
                  may_last ? INFINITY : life * rounds / estimate->slowest + offspring.span};
}

load bw_type_load(estimator *estimate, bw_bullet_type_id type) {
    known_load *known = &estimate->types[type.index];
    if (known->state == UNSEEN && estimate->chain < MAX_CHAIN) {
        known->state = OPEN;
        estimate->chain++;
        known->value = family_load(estimate, type.index);
        estimate->chain--;
        known->state = DONE;
    }
    return known->state == DONE ? known->value : (load){endless, INFINITY};
}

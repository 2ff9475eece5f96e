// An upper bound on what a file's scene takes from each of a world's pools.
#include "base/maths.h"
#include "file/formulas.h"
#include "file/lineage.h"

#include <stdlib.h>

#define DEFAULT_LONGEST_STEP 0.25
/// How many contacts a bullet is assumed to have where nothing limits them.
#define ASSUMED_HITS 256.0

/// What scripts fire cannot be known without running them. A scene's BulletML gets room for this
/// many bullets, and for so many more in each second, which is ten times what games have used.
#define SCRIPT_BULLETS 32768.0
#define SCRIPT_BULLETS_A_SECOND 16384.0

/// Chains of children or phases that are longer than this count as endless, as cycles do.
enum { MAX_CHAIN = 32 };
/// Once so many orders have been held against types, the rest of the types count as endless too.
#define MAX_WORK 1e6

typedef enum pool { BULLETS, NODES, ATTACKS, CHILDREN, BEAMS, EMITTERS, POOL_COUNT } pool;

typedef struct usage {
    double of[POOL_COUNT];
} usage;

/// What one firing takes, with its descendants, and for how long.
typedef struct load {
    usage amount;
    double span;
} load;

/// What an emitter fires: in any t seconds at most burst + rate * t, and `total` in all.
typedef struct flow {
    usage burst, rate, total;
    double span;     ///< How long one volley lasts.
    double length;   ///< The least time that it runs.
    double interval; ///< The least mean time from one volley to the next.
    double emitters; ///< How many run at once.
} flow;

typedef enum progress { UNSEEN, OPEN, DONE } progress;

typedef struct known_load {
    load value;
    progress state;
} known_load;

typedef struct known_flow {
    flow value;
    progress state;
} known_flow;

typedef struct range {
    double low, high;
} range;

typedef struct estimator {
    const bw_file *file;
    double seconds, step;
    double first_volley;     ///< The highest volley number that a `fire` entry starts at.
    bool is_untimed;         ///< A formula says when some `fire` entry acts, so all may overlap.
    double slowest, fastest; ///< How fast fields can make a bullet's own time run.
    double work;
    range parameters[BW_MAX_PARAMETERS];
    known_load *types;
    known_flow *emitters;
    size_t chain;
} estimator;

static const usage endless = {{INFINITY, INFINITY, INFINITY, INFINITY, 0.0, 0.0}};

/// A product in which zero times infinity is zero.
static double times(double a, double b) {
    return a > 0.0 && b > 0.0 ? a * b : 0.0;
}

static usage plus(usage a, usage b, double factor) {
    for (size_t i = 0; i < POOL_COUNT; i++) {
        a.of[i] += times(b.of[i], factor);
    }
    return a;
}

static usage scaled(usage a, double factor) {
    return plus((usage){{0}}, a, factor);
}

static usage each(double (*pick)(double, double), usage a, usage b) {
    for (size_t i = 0; i < POOL_COUNT; i++) {
        a.of[i] = pick(a.of[i], b.of[i]);
    }
    return a;
}

static load either(load a, load b) {
    return (load){each(fmax, a.amount, b.amount), fmax(a.span, b.span)};
}

/// The values that the model's number at `member`, which holds `plain`, can take by its formula in
/// volleys up to `last_volley`.
static range drawn(const estimator *estimate, const void *member, double plain,
                   double last_volley) {
    const bw_model_formula *formula = bw_model_find_formula(estimate->file, member, 1);
    if (!formula) {
        return (range){plain, plain};
    }
    double lows[BW_MAX_PARAMETERS];
    double highs[BW_MAX_PARAMETERS];
    for (size_t i = 0; i < BW_MAX_PARAMETERS; i++) {
        lows[i] = estimate->parameters[i].low;
        highs[i] = estimate->parameters[i].high;
    }
    const bw_inputs first = {.parameters = lows, .random = bw_draw_least};
    const bw_inputs last = {
        .parameters = highs, .volley = fmin(last_volley, UINT32_MAX), .random = bw_draw_most};
    const bw_interval values = bw_terms_bound(formula->terms, &first, &last).value;
    const bool is_endless = isinf(last_volley) && values.high > BW_MAX_ATTACK_BULLETS;
    return (range){bw_model_formula_fit(formula, values.low),
                   is_endless ? INFINITY : bw_model_formula_fit(formula, values.high)};
}

/// The least and the most that a member can be in any volley.
#define LEAST(member) drawn(estimate, &(member), (double)(member), INFINITY).low
#define MOST(member) drawn(estimate, &(member), (double)(member), INFINITY).high

/// The values that a number can take in volleys up to `last_volley`.
static range varied(const estimator *estimate, range values, bw_field field,
                    const bw_variation *variations, uint32_t count, double last_volley) {
    for (const bw_variation *v = variations; count > 0; v++, count--) {
        if (v->field != field) {
            continue;
        }
        const double volleys = v->cycle ? fmin(last_volley, v->cycle - 1.0) : last_volley;
        const range parameter = estimate->parameters[v->parameter.index];
        const double a = v->per_parameter * parameter.low;
        const double b = v->per_parameter * parameter.high;
        values.low += fmin(a, b) - v->random - times(-v->per_volley, volleys);
        values.high += fmax(a, b) + v->random + times(v->per_volley, volleys);
    }
    return values;
}

static double whole(double count) {
    return fmax(floor(count + 0.5), 1.0);
}

static double or_endless(uint32_t count) {
    return count == BW_UNLIMITED ? INFINITY : (double)count;
}

static range layer_counts(const estimator *estimate, const bw_layer *layer, double last_volley) {
    range counts = drawn(estimate, &layer->count, layer->count, last_volley);
    if (layer->kind == BW_LAYER_GRID) {
        counts.high = 1.0;
        for (size_t i = 0; i < 3; i++) {
            counts.high *= drawn(estimate, &layer->cells[i], layer->cells[i], last_volley).high;
        }
    }
    return varied(estimate, counts, BW_FIELD_COUNT, layer->variations, layer->variation_count,
                  last_volley);
}

static load type_load(estimator *estimate, bw_bullet_type_id type);

/// Adds what hangs under `nodes` nodes. `leaf` is the most that a bullet of theirs takes.
static void add_arm(estimator *estimate, const bw_pattern_def *arm, double nodes, load leaf,
                    double last_volley, load *sum) {
    if (arm->bullet.generation) {
        leaf = either(leaf, type_load(estimate, arm->bullet));
    }
    sum->amount.of[NODES] += nodes;
    for (uint32_t i = 0; i < arm->layer_count; i++) {
        const bw_layer *layer = &arm->layers[i];
        const range counts = layer_counts(estimate, layer, last_volley);
        nodes *= whole(counts.high);
        sum->amount.of[NODES] += whole(counts.high) > 1.0 ? nodes : 0.0;
        for (uint32_t k = 0; k < layer->bullet_count; k++) {
            leaf = either(leaf, type_load(estimate, layer->bullets[k]));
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

static load pattern_load(estimator *estimate, bw_pattern_id pattern, double last_volley) {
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
        const load fired = pattern_load(estimate, shot.pattern, firings - 1.0);
        if (is_timed && firings > 1.0) {
            firings =
                fmin(firings, 1.0 + (fired.span + estimate->step) * estimate->fastest / shot.every);
        }
        sum->amount = plus(sum->amount, fired.amount, firings);
        sum->span = fmax(sum->span, fired.span);
    }
}

/// How long a bullet stays of a type if nothing stops it, by its own clock.
static range stay_of(const estimator *estimate, const bw_bullet_def *def) {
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
            const load fired = pattern_load(estimate, order->effects.fire, 0.0);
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
        const double stay = stay_of(estimate, &estimate->file->bullets[lineage.types[i]].def).high;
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

static load type_load(estimator *estimate, bw_bullet_type_id type) {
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

static load beam_load(const estimator *estimate, const bw_beam_def *beam) {
    const double duration = beam->duration < BW_FOREVER ? MOST(beam->duration) : INFINITY;
    return (load){.amount.of[BEAMS] = 1.0, .span = MOST(beam->warning) + duration};
}

static load volley_load(estimator *estimate, const bw_emitter_def *def, double last_volley) {
    if (def->pattern.generation) {
        return pattern_load(estimate, def->pattern, last_volley);
    }
    if (def->bullet.generation == 0) {
        return beam_load(estimate, def->beam);
    }
    load bullet = type_load(estimate, def->bullet);
    if (def->beam) { // A curved beam ends when its tail reaches the place where its head died.
        bullet.amount.of[BEAMS] += 1.0;
        bullet.span += MOST(def->beam->tail) + estimate->step;
    }
    return bullet;
}

static range emitter_range(const estimator *estimate, const bw_emitter_def *def, const void *member,
                           double plain, bw_field field) {
    const double count = def->count == BW_UNLIMITED ? INFINITY : MOST(def->count);
    const double last = estimate->first_volley + fmin(count, estimate->seconds / BW_MIN_INTERVAL);
    return varied(estimate, drawn(estimate, member, plain, last), field, def->variations,
                  def->variation_count, last);
}

static flow volley_flow(estimator *estimate, const bw_emitter_def *def) {
    const range counts =
        emitter_range(estimate, def, &def->count, or_endless(def->count), BW_FIELD_COUNT);
    const range bursts = emitter_range(estimate, def, &def->burst, def->burst, BW_FIELD_BURST);
    const double every =
        fmax(emitter_range(estimate, def, &def->every, def->every, BW_FIELD_EVERY).low, 0.0);
    const double burst = whole(bursts.high);
    const double interval = fmax(every + LEAST(def->rest) / burst, BW_MIN_INTERVAL / burst);
    const double volleys = fmin(whole(counts.high), burst + floor(estimate->seconds / interval));
    const load volley = volley_load(estimate, def, volleys - 1.0);
    return (flow){.burst = scaled(volley.amount, burst),
                  .rate = scaled(volley.amount, 1.0 / interval),
                  .total = scaled(volley.amount, volleys),
                  .span = volley.span,
                  .length = LEAST(def->delay) + times(whole(counts.low), every),
                  .interval = every,
                  .emitters = 1.0};
}

static flow emitter_flow(estimator *estimate, bw_emitter_type_id type);

static flow phase_flow(estimator *estimate, const bw_phase *phase) {
    flow run = {.emitters = 1.0};
    if (phase->emitter.generation) {
        run = emitter_flow(estimate, phase->emitter);
    }
    const bool is_timed = phase->duration < BW_FOREVER;
    if (is_timed) {
        run.total = each(fmin, run.total, plus(run.burst, run.rate, MOST(phase->duration)));
    }
    run.length = is_timed ? LEAST(phase->duration) : run.length;
    if (phase->count != BW_UNLIMITED) {
        run.length = fmin(run.length, LEAST(phase->count) * run.interval);
    }
    run.length = phase->until == BW_UNTIL_NONE ? run.length : 0.0;
    return run;
}

static flow phases_flow(estimator *estimate, const bw_emitter_def *def) {
    flow sum = {.interval = def->together ? 0.0 : INFINITY};
    for (uint32_t i = 0; i < def->phase_count; i++) {
        const flow run = phase_flow(estimate, &def->phases[i]);
        sum.burst = plus(sum.burst, run.burst, 1.0);
        sum.total = plus(sum.total, run.total, 1.0);
        sum.rate = def->together ? plus(sum.rate, run.rate, 1.0) : each(fmax, sum.rate, run.rate);
        sum.span = fmax(sum.span, run.span);
        sum.length = def->together ? fmax(sum.length, run.length) : sum.length + run.length;
        sum.emitters =
            def->together ? sum.emitters + run.emitters : fmax(sum.emitters, run.emitters);
        sum.interval = fmin(sum.interval, run.interval);
    }
    const double loops = def->loops == BW_UNLIMITED ? INFINITY : MOST(def->loops);
    if (loops > 1.0) {
        // Each loop can start with a whole burst of every phase.
        sum.rate =
            plus(sum.rate, sum.burst, 1.0 / (sum.length > 0.0 ? sum.length : estimate->step));
        sum.burst = scaled(sum.burst, 2.0);
        sum.total = scaled(sum.total, loops);
        sum.length = times(sum.length, def->loops == BW_UNLIMITED ? INFINITY : LEAST(def->loops));
    }
    sum.length += LEAST(def->delay);
    sum.emitters += 1.0;
    return sum;
}

static flow emitter_flow(estimator *estimate, bw_emitter_type_id type) {
    known_flow *known = &estimate->emitters[type.index];
    if (known->state == UNSEEN && estimate->chain < MAX_CHAIN) {
        const bw_emitter_def *def = &estimate->file->emitters[type.index].def;
        known->state = OPEN;
        estimate->chain++;
        known->value = def->phase_count ? phases_flow(estimate, def) : volley_flow(estimate, def);
        estimate->chain--;
        known->state = DONE;
    }
    const flow unknown = {endless, endless, endless, .span = INFINITY, .emitters = INFINITY};
    return known->state == DONE ? known->value : unknown;
}

/// What a step fires is born before what dies in it is freed, which adds a step to each span.
static load emitter_load(estimator *estimate, bw_emitter_type_id type) {
    const flow fired = emitter_flow(estimate, type);
    const double window = fmin(fired.span + estimate->step, estimate->seconds);
    load peak = {each(fmin, fired.total, plus(fired.burst, fired.rate, window)), INFINITY};
    peak.amount.of[EMITTERS] = fired.emitters;
    return peak;
}

static load cue_load(estimator *estimate, const bw_model_cue *entry) {
    load fired = {0};
    if (entry->cue.kind == BW_CUE_PATTERN) {
        fired = pattern_load(estimate, entry->cue.pattern, 0.0);
    } else if (entry->cue.kind == BW_CUE_EMITTER) {
        fired = emitter_load(estimate, entry->cue.emitter);
    } else if (entry->cue.kind == BW_CUE_BULLET) {
        fired = type_load(estimate, entry->cue.bullet);
    } else if (entry->cue.kind == BW_CUE_BEAM) {
        fired = beam_load(estimate, &estimate->file->beams[entry->beam.index]);
    }
    fired.span = estimate->is_untimed || entry->time_scale < 1.0 ? INFINITY : fired.span;
    fired.amount.of[EMITTERS] += 1.0; // It waits for its moment as an emitter.
    return fired;
}

static int compare_spans(const void *left, const void *right) {
    const load *a = left;
    const load *b = right;
    return (a->span > b->span) - (a->span < b->span);
}

/// The most that the entries which overlap take together. `endings` has room for a load for each.
static usage scene_peak(estimator *estimate, double last_time, load *endings) {
    const bw_model_scene *scene = &estimate->file->scene;
    uint32_t count = 0;
    for (;
         count < scene->cue_count && (estimate->is_untimed || scene->cues[count].time <= last_time);
         count++) {
        endings[count] = cue_load(estimate, &scene->cues[count]);
        endings[count].span += scene->cues[count].time + 2.0 * estimate->step;
    }
    qsort(endings, count, sizeof *endings, compare_spans);
    usage now = {{0}};
    usage peak = now;
    for (uint32_t begun = 0, ended = 0; begun < count; begun++) {
        for (; ended < begun && endings[ended].span < scene->cues[begun].time; ended++) {
            for (size_t i = 0; i < POOL_COUNT; i++) {
                now.of[i] -= isfinite(now.of[i]) ? endings[ended].amount.of[i] : 0.0;
            }
        }
        now = plus(now, cue_load(estimate, &scene->cues[begun]).amount, 1.0);
        peak = each(fmax, peak, now);
    }
    return peak;
}

/// Finds the values that the scene gives parameters, and how far ahead it starts anything.
static void find_cue_ranges(estimator *estimate, const double *parameters) {
    const bw_file *file = estimate->file;
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_PARAMETERS); i++) {
        const double value = parameters ? parameters[i] : file->parameters[i].value;
        estimate->parameters[i] = (range){value, value};
    }
    double oldest = 0.0;
    double fastest = 1.0;
    for (uint32_t i = 0; i < file->scene.cue_count; i++) {
        const bw_model_cue *entry = &file->scene.cues[i];
        const bw_model_cue *home = entry->home ? entry->home : entry;
        for (uint32_t k = 0; k < entry->setting_count; k++) {
            range *values = &estimate->parameters[entry->settings[k].parameter.index];
            const range set =
                drawn(estimate, &entry->settings[k].value, entry->settings[k].value, 0.0);
            *values = (range){fmin(values->low, set.low), fmax(values->high, set.high)};
        }
        const bw_fire_def *fire = &entry->cue.fire;
        estimate->first_volley =
            fmax(estimate->first_volley,
                 drawn(estimate, &home->cue.fire.volley, fire->volley, 0.0).high);
        oldest = fmax(oldest, drawn(estimate, &home->cue.fire.age, fire->age, 0.0).high);
        fastest = fmax(fastest, drawn(estimate, &home->time_scale, entry->time_scale, 0.0).high);
        estimate->is_untimed |= bw_model_find_formula(file, &home->time, 1) ||
                                bw_model_find_formula(file, &home->time_scale, 1);
    }
    estimate->seconds = estimate->seconds * fastest + oldest;
}

static void find_paces(estimator *estimate) {
    const bw_model_scene *scene = &estimate->file->scene;
    estimate->slowest = estimate->fastest = 1.0;
    for (uint32_t i = 0; i < scene->field_count; i++) {
        estimate->slowest *= fmin(LEAST(scene->fields[i].def.time_scale), 1.0);
        estimate->fastest *= fmax(MOST(scene->fields[i].def.time_scale), 1.0);
    }
}

static usage script_usage(estimator *estimate) {
    load heaviest = {0};
    for (uint32_t i = 0; i < bw_section_count(estimate->file, BW_SECTION_BULLETML); i++) {
        const bw_model_bulletml *model = &estimate->file->bulletml[i];
        heaviest = either(heaviest, type_load(estimate, model->bullet));
        for (uint32_t k = 0; k < model->label_count; k++) {
            heaviest = either(heaviest, type_load(estimate, model->labels[k].bullet));
        }
    }
    const double seconds = fmin(estimate->seconds, heaviest.span);
    const double bullets = SCRIPT_BULLETS + SCRIPT_BULLETS_A_SECOND * seconds;
    const bool is_endless = times(heaviest.amount.of[BULLETS], bullets) > 1 << 20;
    return scaled(heaviest.amount, is_endless ? INFINITY : bullets);
}

static usage estimate_usage(estimator *estimate, const double *parameters) {
    const bw_file *file = estimate->file;
    const double last_time = estimate->seconds;
    bw_store scratch = {0};
    load *endings = bw_store_take(&scratch, file->scene.cue_count, sizeof *endings);
    estimate->types =
        bw_store_take(&scratch, bw_section_count(file, BW_SECTION_BULLETS), sizeof(known_load));
    estimate->emitters =
        bw_store_take(&scratch, bw_section_count(file, BW_SECTION_EMITTERS), sizeof(known_flow));
    usage peak = endless;
    if (endings && estimate->types && estimate->emitters) {
        find_cue_ranges(estimate, parameters);
        find_paces(estimate);
        peak = plus(scene_peak(estimate, last_time, endings), script_usage(estimate), 1.0);
        for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_PATTERNS); i++) {
            peak = each(fmax, peak, pattern_load(estimate, (bw_pattern_id){i, 1}, 0.0).amount);
        }
    }
    bw_store_free(&scratch);
    return peak;
}

static uint32_t capacity_of(usage peak, pool which) {
    static const double when_endless[POOL_COUNT] = {1 << 20, 1 << 21, 1 << 18,
                                                    1 << 20, 1 << 12, 1 << 12};
    static const double most[POOL_COUNT] = {1 << 24, 1 << 26, 1 << 22, 1 << 24, 1 << 16, 1 << 20};
    const double needed = isfinite(peak.of[which]) ? peak.of[which] : when_endless[which];
    return (uint32_t)bw_clamp(ceil(needed), 1.0, most[which]);
}

static size_t definition_bytes(const bw_file *file) {
    const bw_model_mesh *meshes = file->scene.meshes.items;
    size_t bytes = file->definition_bytes + 1024; // The scene's meshes are a set with a name.
    for (size_t i = 0; i < file->scene.meshes.count; i++) {
        bytes += bw_mesh_memory_size(meshes[i].def.triangle_count);
    }
    return bytes;
}

/// Bullets that fade out for k of their lifetimes leave up to k + 1 fades for each that is alive.
static uint32_t fading_for(const estimator *estimate, uint32_t bullets) {
    const bw_file *file = estimate->file;
    double lifetimes = 0.0;
    for (uint32_t i = 0; i < bw_section_count(file, BW_SECTION_BULLETS); i++) {
        const bw_model_bullet *bullet = &file->bullets[i];
        lifetimes = fmax(lifetimes, ceil(MOST(bullet->look.fade_out) /
                                         fmax(stay_of(estimate, &bullet->def).low, 1e-6)));
    }
    return lifetimes > 0.0 ? (uint32_t)fmin((lifetimes + 1.0) * bullets, 1 << 21) : BW_AUTO;
}

bw_world_def bw_file_world_def_for(const bw_file *file, double seconds, double longest_step,
                                   const double *parameters) {
    if (!file) {
        return bw_world_def_default();
    }
    const double time_scale = file->scene.time_scale;
    estimator estimate = {.file = file};
    estimate.step = fmax(times(longest_step, time_scale), BW_MIN_INTERVAL);
    estimate.seconds = seconds < BW_FOREVER ? times(seconds, time_scale) + 1e-6 : INFINITY;
    const usage peak = estimate_usage(&estimate, parameters);
    bw_world_def def = bw_model_definitions_def(file, definition_bytes(file));
    def.max_bullets = capacity_of(peak, BULLETS);
    def.max_fading = fading_for(&estimate, def.max_bullets);
    def.max_nodes = capacity_of(peak, NODES);
    def.max_attacks = capacity_of(peak, ATTACKS);
    // It takes no memory, so it also allows for a chain of children within one step.
    const uint32_t children = capacity_of(peak, CHILDREN);
    def.max_child_attacks = children > 4096 ? children : 4096;
    def.max_beams = capacity_of(peak, BEAMS);
    def.max_emitters = capacity_of(peak, EMITTERS);
    def.max_targets = file->scene.target_count ? file->scene.target_count : 1;
    def.max_fields = file->scene.field_count ? file->scene.field_count : 1;
    def.max_parts = file->scene.parts.count ? (uint32_t)file->scene.parts.count : 1;
    return def;
}

bw_world_def bw_file_world_def(const bw_file *file, double seconds) {
    return bw_file_world_def_for(file, seconds, DEFAULT_LONGEST_STEP, NULL);
}

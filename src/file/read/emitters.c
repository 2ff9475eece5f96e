// Reading emitters, their phases, and beams.
#include "file/read/keys.h"
#include "file/read/no_effect.h"

#include <stdio.h>
#include <string.h>

static const char *const aims[] = {"none", "direct", "lead", NULL};

#define BEAM(member) BW_MEMBER(bw_beam_def, member)

const bw_keys bw_beam_keys = {"beam",
                              (const bw_rule[]){
                                  {"warning", BEAM(warning), BW_NUMBER(bw_not_negative)},
                                  {"duration", BEAM(duration), BW_NUMBER(bw_positive_duration)},
                                  {"length", BEAM(length), BW_NUMBER(bw_positive)},
                                  {"radius", BEAM(radius), BW_NUMBER(bw_not_negative)},
                                  {"turn", BEAM(turn), BW_NUMBER(bw_angle)},
                                  {"axis", BEAM(axis), BW_AXIS},
                                  {"tail", BEAM(tail), BW_NUMBER(bw_positive)},
                                  {"damage", BEAM(damage), BW_NUMBER(bw_not_negative)},
                                  {"hurts", BEAM(hurts), BW_GROUPS},
                                  {"stopped_by", BEAM(stopped_by), BW_GROUPS},
                                  {"by_part", BEAM(by_part), BW_BOOL},
                                  {"grazes", BEAM(grazes), BW_BOOL},
                                  {"color", BEAM(color), BW_COLOR},
                                  {0},
                              },
                              NULL};

static const bw_keys until_keys = {
    "until",
    (const bw_rule[]){
        {"parameter", BW_MEMBER(bw_phase, parameter), BW_REFERENCE(BW_SECTION_PARAMETERS),
         BW_REQUIRED},
        {"below", BW_MEMBER(bw_phase, threshold), BW_NUMBER(bw_any_number)},
        {"above", BW_MEMBER(bw_phase, threshold), BW_NUMBER(bw_any_number)},
        {0},
    },
    NULL};

const bw_keys bw_phase_keys = {
    "phase",
    (const bw_rule[]){
        {"emitter", BW_MEMBER(bw_phase, emitter), BW_REFERENCE(BW_SECTION_EMITTERS)},
        {"duration", BW_MEMBER(bw_phase, duration), BW_NUMBER(bw_duration)},
        {"count", BW_MEMBER(bw_phase, count), BW_NUMBER(bw_count_or_unlimited)},
        {"until", BW_MAP(until_keys)},
        {"change", BW_OTHER},
        {"position", BW_OTHER},
        {0},
    },
    NULL};

#define MEMBER(member) BW_MEMBER(bw_emitter_def, member)

const bw_keys bw_emitter_keys = {
    "emitter",
    (const bw_rule[]){
        {"pattern", MEMBER(pattern), BW_REFERENCE(BW_SECTION_PATTERNS)},
        {"bullet", MEMBER(bullet), BW_REFERENCE(BW_SECTION_BULLETS)},
        {"beam", BW_OTHER},
        {"every", MEMBER(every), BW_NUMBER(bw_not_negative), BW_VARIES(BW_FIELD_EVERY)},
        {"count", MEMBER(count), BW_NUMBER(bw_count_or_unlimited), BW_VARIES(BW_FIELD_COUNT)},
        {"delay", MEMBER(delay), BW_NUMBER(bw_not_negative)},
        {"turn", MEMBER(turn), BW_NUMBER(bw_angle), BW_VARIES(BW_FIELD_TURN)},
        {"angle", MEMBER(angle), BW_NUMBER(bw_angle), BW_VARIES(BW_FIELD_START)},
        {"offset", MEMBER(offset), BW_VECTOR},
        {"move", MEMBER(move), BW_MAP(bw_move_keys)},
        {"speed", MEMBER(speed), BW_NUMBER(bw_not_negative), BW_VARIES(BW_FIELD_SPEED)},
        {"burst", MEMBER(burst), BW_NUMBER(bw_count), BW_VARIES(BW_FIELD_BURST)},
        {"rest", MEMBER(rest), BW_NUMBER(bw_not_negative)},
        {"aim", MEMBER(aim), BW_CHOICE(aims)},
        {"aim_groups", MEMBER(aim_groups), BW_GROUPS},
        {"hold_aim", MEMBER(hold_aim), BW_BOOL},
        {"follow", MEMBER(follow), BW_BOOL},
        {"inherit", MEMBER(inherit), BW_NUMBER(bw_share)},
        {"phases", BW_OTHER},
        {"together", MEMBER(together), BW_BOOL},
        {"loops", MEMBER(loops), BW_NUMBER(bw_count_or_unlimited)},
        {0},
    },
    NULL};

const char *bw_read_beam(bw_file_reader *reader, const bw_yaml *node, const char *name,
                         bw_beam_def *def) {
    *def = bw_beam_def_default();
    bw_read_map(reader, node, name, &bw_beam_keys, def);
    return bw_take_formulas(reader, &(bw_holders)BW_HOLDERS(def, 1, BW_IN_BEAM), 1);
}

static void read_phase_change(bw_file_reader *reader, const bw_yaml *node, bw_phase *phase,
                              bw_model_order *order) {
    static const char *const kinds[] = {"emitter", "change", NULL};
    const bw_yaml *position = bw_yaml_get(node, "position");
    bw_read_one_of(reader, node, kinds, true);
    *order = bw_model_order_default();
    bw_read_order(reader, bw_yaml_get(node, "change"), BW_MAX_FILTER_TYPES, order);
    if (position) {
        order->filter.transform.position = bw_read_vector(reader, position, "position", 0.0F);
    }
    if (order->filter.region.kind == BW_SHAPE_NONE) {
        bw_warn_no_effect(reader, node, "position", "on a 'change' with no shape");
    }
    phase->change = &order->effects;
    phase->filter = &order->filter;
}

static void read_phase(bw_file_reader *reader, const bw_yaml *node, bw_phase *phase,
                       bw_model_order *order) {
    static const char *const of_changes[] = {"position", NULL};
    static const char *const sides[] = {"below", "above", NULL};
    *phase = bw_phase_default((bw_emitter_type_id){0});
    if (!bw_read_map(reader, node, "phases", &bw_phase_keys, phase)) {
        return;
    }
    if (bw_yaml_get(node, "change")) {
        read_phase_change(reader, node, phase, order);
    } else {
        bw_read_none_of(reader, node, of_changes, "a phase without a 'change'");
    }
    const bw_yaml *until = bw_yaml_get(node, "until");
    if (until) {
        const bool is_below = bw_read_one_of(reader, until, sides, true) == 0;
        phase->until = is_below ? BW_UNTIL_BELOW : BW_UNTIL_ABOVE;
    } else if (phase->emitter.generation == 0 && !phase->change && !bw_yaml_get(node, "duration")) {
        bw_mistake(
            reader->mistakes, node->place,
            "a phase needs an 'emitter' or a 'change', or as a pause a 'duration' or an 'until'");
    }
}

/// Returns room for an order for each phase, which those with a `change` use.
static const bw_model_order *read_phases(bw_file_reader *reader, const bw_yaml *emitter,
                                         bw_emitter_def *def) {
    static const char *const of_volleys[] = {"pattern",    "bullet",   "beam",   "every",   "count",
                                             "turn",       "speed",    "burst",  "rest",    "aim",
                                             "aim_groups", "hold_aim", "follow", "inherit", NULL};
    bw_read_none_of(reader, emitter, of_volleys, "an emitter with 'phases'");
    const bw_yaml *angle = bw_yaml_get(emitter, "angle");
    if (bw_yaml_is(angle, BW_YAML_MAP)) {
        bw_read_wrong(reader, angle, "angle", "a plain number in an emitter with 'phases'");
    }
    const bw_yaml *node = bw_yaml_get(emitter, "phases");
    def->phase_count = bw_read_length(reader, node, "phases", BW_YAML_LIST, BW_MAX_PHASES);
    if (def->phase_count == 0) {
        bw_read_wrong(reader, node, "phases", "a list of at least one phase");
    }
    bw_phase *phases = bw_read_take(reader, node, def->phase_count, sizeof *phases);
    bw_model_order *orders = bw_read_take(reader, node, def->phase_count, sizeof *orders);
    for (uint32_t i = 0; orders && i < def->phase_count; i++) {
        read_phase(reader, &node->items[i], &phases[i], &orders[i]);
    }
    def->phases = phases;
    return orders;
}

/// An interval of 0 would fire without end. It is allowed with a `count`, and becomes one burst.
static void check_interval(bw_file_reader *reader, const bw_yaml *node, bw_emitter_def *def) {
    const double interval = def->every + def->rest;
    if (interval >= BW_MIN_INTERVAL && interval <= BW_MAX_MAGNITUDE) {
        return;
    }
    double *const varied = bw_read_is_waiting(reader, &def->every) ? &def->every : &def->rest;
    const bool count_varies = bw_read_is_waiting(reader, &def->count);
    if (bw_read_is_waiting(reader, varied)) {
        // The core keeps each interval in range, so any that it accepts can stand for this one.
        *varied = interval - *varied >= 1.0 ? 0.0 : BW_MIN_INTERVAL;
    } else if (interval > BW_MAX_MAGNITUDE) {
        return; // The core refuses that, if the emitter ever rests.
    } else if ((def->count <= BW_MAX_EMITTER_ACTIONS || count_varies) &&
               (def->burst == 1 || bw_read_is_waiting(reader, &def->burst)) && def->rest == 0.0) {
        def->burst = count_varies ? BW_MAX_EMITTER_ACTIONS : def->count;
        def->rest = BW_MIN_INTERVAL;
    } else {
        bw_read_wrong(reader, bw_yaml_get(node, "every"), "every",
                      "at least 0.0001, unless a 'rest' follows each burst");
    }
}

static void read_volleys(bw_file_reader *reader, const bw_yaml *node, bw_emitter_def *def) {
    static const char *const of_phases[] = {"together", "loops", NULL};
    static const char *const kinds[] = {"pattern", "bullet", "beam", "phases", NULL};
    const bw_yaml *beam = bw_yaml_get(node, "beam");
    const bool is_curved_beam = beam && def->bullet.generation && !def->pattern.generation;
    if (!is_curved_beam) {
        bw_read_one_of(reader, node, kinds, true);
    }
    bw_read_none_of(reader, node, of_phases, "an emitter without 'phases'");
    if (beam) {
        bw_beam_id id = {0};
        bw_read_reference(reader, beam, "beam", BW_SECTION_BEAMS, &id);
        def->beam = id.generation ? &reader->file->beams[id.index] : NULL;
    }
    if (def->aim == BW_AIM_LEAD && def->speed == 0.0) {
        if (bw_read_excuse(reader, &def->speed, "above 0 for 'aim: lead'")) {
            def->speed = BW_SMALLEST_POSITIVE;
        } else {
            bw_mistake(reader->mistakes, bw_yaml_get(node, "aim")->place,
                       "'aim: lead' needs the 'speed' of the shot");
        }
    }
    check_interval(reader, node, def);
}

/// The formulas of an emitter that has been read, with those of its beam.
static const char *take_formulas(bw_file_reader *reader, const bw_emitter_def *def,
                                 const bw_model_order *orders) {
    const bw_holders holders[] = {BW_HOLDERS(def, 1, BW_IN_EMITTER),
                                  BW_HOLDERS(def->phases, def->phase_count, BW_IN_PHASE),
                                  {orders ? &orders->effects : NULL, sizeof *orders,
                                   orders ? def->phase_count : 0, BW_IN_PHASE_CHANGE, ~0U}};
    const char *own = bw_take_formulas(reader, holders, sizeof holders / sizeof *holders);
    const char *beam = def->beam ? reader->beam_formulas[def->beam - reader->file->beams] : NULL;
    if (!own || !beam) {
        return own ? own : beam;
    }
    const size_t size = strlen(own) + strlen(beam) + 1;
    char *both = bw_read_take(reader, NULL, size, 1);
    if (both) {
        (void)snprintf(both, size, "%s%s", own, beam);
    }
    return both;
}

void bw_read_emitter(bw_file_reader *reader, const bw_yaml *node, const char *name,
                     bw_emitter_def *def) {
    *def = bw_emitter_def_default();
    def->name = name;
    if (!bw_read_map(reader, node, name, &bw_emitter_keys, def)) {
        return;
    }
    def->variations = bw_take_variations(reader, node, &def->variation_count);
    const bw_model_order *orders = NULL;
    if (bw_yaml_get(node, "phases")) {
        orders = read_phases(reader, node, def);
    } else {
        read_volleys(reader, node, def);
    }
    def->formulas = take_formulas(reader, def, orders);
    bw_check_emitter_keys(reader, node, def);
}

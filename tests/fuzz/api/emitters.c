// Calls that define, start and steer emitters and beams.
#include "../fuzz.h"
#include "host.h"

#define OF_BEAM(member, kind, extent)                                                              \
    { offsetof(bw_beam_def, member), kind, extent }
#define OF_PHASE(member, kind, extent)                                                             \
    { offsetof(bw_phase, member), kind, extent }
#define OF_EMITTER(member, kind, extent)                                                           \
    { offsetof(bw_emitter_def, member), kind, extent }

static const field beam_fields[] = {
    OF_BEAM(warning, DOUBLE, 1),  OF_BEAM(duration, DOUBLE, 4), OF_BEAM(turn, DOUBLE, -8),
    OF_BEAM(tail, DOUBLE, 1),     OF_BEAM(axis, VEC3, 1),       OF_BEAM(length, FLOAT, 8),
    OF_BEAM(radius, FLOAT, 1),    OF_BEAM(damage, FLOAT, -4),   OF_BEAM(hurts, WORD, 4),
    OF_BEAM(stopped_by, WORD, 4), OF_BEAM(by_part, WORD, 2),    OF_BEAM(grazes, WORD, 2),
};

static const field phase_fields[] = {
    OF_PHASE(duration, DOUBLE, 1),
    OF_PHASE(count, WORD, 4),
    OF_PHASE(until, WORD, 3),
    OF_PHASE(threshold, DOUBLE, -4),
};

static const field emitter_fields[] = {
    OF_EMITTER(delay, DOUBLE, 1), OF_EMITTER(angle, DOUBLE, -4),   OF_EMITTER(offset, VEC3, 1),
    OF_EMITTER(count, WORD, 8),   OF_EMITTER(speed, DOUBLE, 16),   OF_EMITTER(every, DOUBLE, 0.5),
    OF_EMITTER(turn, DOUBLE, -1), OF_EMITTER(rest, DOUBLE, 1),     OF_EMITTER(burst, WORD, 4),
    OF_EMITTER(aim, WORD, 3),     OF_EMITTER(aim_groups, WORD, 4), OF_EMITTER(hold_aim, WORD, 2),
    OF_EMITTER(follow, WORD, 2),  OF_EMITTER(inherit, FLOAT, 1),   OF_EMITTER(together, WORD, 2),
    OF_EMITTER(loops, WORD, 4),
};

static bw_beam_def take_beam_def(host *h) {
    bw_beam_def def = bw_beam_def_default();
    take_fields(&h->in, &def, beam_fields, COUNT_OF(beam_fields), 4);
    return def;
}

/// What a phase points to.
typedef struct phase_data {
    bw_effects change;
    bw_filter filter;
    bw_bullet_type_id types[3];
} phase_data;

static bw_phase take_phase(host *h, phase_data *data) {
    bw_phase phase = bw_phase_default(take_emitter_type(h));
    if (take_chance(&h->in, 3)) {
        data->change = take_effects(h);
        data->filter = take_filter(h, data->types);
        phase.emitter = (bw_emitter_type_id){0, 0};
        phase.change = &data->change;
        phase.filter = take_chance(&h->in, 2) ? &data->filter : NULL;
    }
    take_fields(&h->in, &phase, phase_fields, COUNT_OF(phase_fields), 2);
    take_id_or_not(h, &h->parameters, &phase.parameter);
    return phase;
}

static void create_emitter_type(host *h) {
    bw_emitter_def def = bw_emitter_def_default();
    const bw_beam_def beam = take_beam_def(h);
    const bw_variation variation = take_variation(h);
    bw_phase phases[3];
    phase_data data[COUNT_OF(phases)];
    const uint32_t kind = take_below(&h->in, 5);
    if (kind == 0) {
        def.phases = phases;
        def.phase_count = 1 + take_below(&h->in, COUNT_OF(phases));
    } else if (kind == 1) {
        def.pattern = take_pattern(h);
    }
    for (uint32_t i = 0; i < def.phase_count; i++) {
        phases[i] = take_phase(h, &data[i]);
    }
    if (kind == 2 || kind == 3) {
        def.bullet = take_type(h);
    }
    def.beam = kind >= 3 ? &beam : NULL;
    def.variations = &variation;
    def.variation_count = take_below(&h->in, 2);
    def.name = take_name(&h->in);
    static const char *const formulas[] = {"move.x = 3 * sin(90 * t); move.y = floor(4 * t)",
                                           "move.z = a / (t - b); inherit = a",
                                           "every = 0.01 + a * random; offset.y = b",
                                           "phases[1].duration = a; loops = b", "beam.length = a"};
    def.formulas = take_formulas(&h->in, formulas, COUNT_OF(formulas));
    take_fields(&h->in, &def, emitter_fields, COUNT_OF(emitter_fields), 5);
    const bw_emitter_type_id id = bw_emitter_type_create(h->world, &def);
    keep_id(&h->emitter_types, &id);
}

static void start_emitter(host *h) {
    const bw_fire_def def = take_firing(h);
    const double delay = take_size(&h->in, 0.5);
    const uint32_t kind = take_below(&h->in, 6);
    const uint32_t refusals = h->refusals;
    bw_emitter_id id;
    if (kind == 0) {
        id = bw_attack_fire_after(h->world, take_pattern(h), &def, delay);
    } else if (kind == 1) {
        const bw_shot shot = take_shot(h);
        id = bw_bullet_shoot_after(h->world, take_type(h), &shot, delay);
    } else if (kind == 2) {
        const bw_beam_def beam = take_beam_def(h);
        id = bw_beam_fire_after(h->world, &beam, &def, delay);
    } else {
        id = bw_emitter_start_after(h->world, take_emitter_type(h), &def, kind == 3 ? delay : 0.0);
    }
    if (id.generation != 0) {
        h->refusals = refusals; // Those were of its first volleys.
    }
    keep_id(&h->emitters, &id);
}

static void restart_emitter(host *h) {
    const bw_emitter_id emitter = take_emitter(h);
    const uint32_t refusals = h->refusals;
    const bw_result result = take_chance(&h->in, 2)
                                 ? bw_emitter_switch(h->world, emitter, take_emitter_type(h))
                                 : bw_emitter_set_phase(h->world, emitter, take_count(&h->in, 3));
    if (result == BW_OK) {
        h->refusals = refusals;
    }
}

static void change_emitter(host *h) {
    const bw_emitter_id emitter = take_emitter(h);
    const bw_target_id target = take_target(h);
    bw_part_id part = {0, 0};
    take_id_or_not(h, &h->parts, &part);
    switch (take_below(&h->in, 6)) {
    case 0:
        bw_emitter_stop(h->world, emitter);
        break;
    case 1:
        bw_emitter_move(h->world, emitter, take_transform(&h->in));
        break;
    case 2:
        bw_emitter_attach(h->world, emitter, target, part, take_transform(&h->in));
        break;
    case 3:
        bw_emitter_detach(h->world, emitter);
        break;
    case 4:
        bw_emitter_set_target(h->world, emitter, target, part);
        break;
    default:
        bw_emitter_set_time_scale(h->world, emitter, take_size(&h->in, 4.0));
    }
}

static void fire_beam(host *h) {
    const bw_beam_def beam = take_beam_def(h);
    const bw_fire_def def = take_firing(h);
    const bw_beam_id id = take_chance(&h->in, 2) ? bw_beam_fire(h->world, &beam, &def)
                                                 : bw_beam_follow(h->world, &beam, take_bullet(h));
    keep_id(&h->beams, &id);
}

static void change_beam(host *h) {
    const bw_beam_id beam = take_beam(h);
    const bw_transform transform = take_transform(&h->in);
    switch (take_below(&h->in, 4)) {
    case 0:
        bw_beam_stop(h->world, beam);
        break;
    case 1:
        bw_beam_move(h->world, beam, transform);
        break;
    case 2:
        bw_beam_attach(h->world, beam, take_target(h), (bw_part_id){0, 0}, transform);
        break;
    default:
        bw_beam_detach(h->world, beam);
    }
}

static void read_beam(host *h) {
    bw_vec3 points[BW_MAX_BEAM_POINTS];
    const size_t count = bw_beam_points(h->world, take_beam(h), points, COUNT_OF(points));
    REQUIRE(count <= COUNT_OF(points));
    for (size_t i = 0; i < count; i++) {
        REQUIRE(is_finite(points[i]));
    }
}

const call emitter_calls[] = {
    {create_emitter_type, 4}, {start_emitter, 4}, {restart_emitter, 1}, {change_emitter, 2},
    {fire_beam, 2},           {change_beam, 1},   {read_beam, 1},       {NULL, 0},
};

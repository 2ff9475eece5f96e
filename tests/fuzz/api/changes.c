// Calls that change and parry bullets, and that make and move fields.
#include "../fuzz.h"
#include "host.h"

#define OF_EFFECTS(member, kind, extent)                                                           \
    { offsetof(bw_effects, member), kind, extent }
#define OF_CHANGE(member, kind, extent)                                                            \
    { offsetof(bw_change, member), kind, extent }
#define OF_TRAITS(member, kind, extent)                                                            \
    { offsetof(bw_bullet_traits, member), kind, extent }
#define OF_FIELD(member, kind, extent)                                                             \
    { offsetof(bw_field_def, member), kind, extent }

bw_effects take_effects(host *h) {
    static const field fields[] = {OF_EFFECTS(aim, WORD, 4),      OF_EFFECTS(turn, FLOAT, -4),
                                   OF_EFFECTS(speed, FLOAT, 16),  OF_EFFECTS(over, FLOAT, 1),
                                   OF_EFFECTS(heading, WORD, 4),  OF_EFFECTS(groups, WORD, 4),
                                   OF_EFFECTS(inherit, FLOAT, -1)};
    bw_effects effects = bw_effects_default();
    take_fields(&h->in, &effects, fields, COUNT_OF(fields), 4);
    take_id_or_not(h, &h->types, &effects.become);
    if (take_chance(&h->in, 4)) {
        effects.fire = take_pattern(h);
    }
    effects.end = take_chance(&h->in, 8);
    return effects;
}

bw_change take_change(host *h) {
    static const field fields[] = {OF_CHANGE(at, DOUBLE, 0.5), OF_CHANGE(every, DOUBLE, 0.5),
                                   OF_CHANGE(count, WORD, 8), OF_CHANGE(groups, WORD, 4),
                                   OF_CHANGE(within, FLOAT, 4)};
    static const bw_trigger triggers[] = {BW_TRIGGER_TIME,   BW_TRIGGER_TIME,  BW_TRIGGER_HIT,
                                          BW_TRIGGER_BOUNCE, BW_TRIGGER_GRAZE, BW_TRIGGER_EDGE,
                                          BW_TRIGGER_NEAR};
    bw_change change = bw_change_default(triggers[take_below(&h->in, COUNT_OF(triggers))]);
    change.at = 0.125 * take_below(&h->in, 4);
    change.every = 0.25;
    change.within = 1.0f;
    take_fields(&h->in, &change, fields, COUNT_OF(fields), 3);
    change.effects = take_effects(h);
    return change;
}

bw_bullet_traits take_traits(host *h) {
    static const field fields[] = {OF_TRAITS(edges.count, WORD, 4), OF_TRAITS(falloff.by, WORD, 2),
                                   OF_TRAITS(falloff.to, FLOAT, 4),
                                   OF_TRAITS(falloff.keep, FLOAT, 2),
                                   OF_TRAITS(shootable.health, FLOAT, 4)};
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = take_below(&h->in, 64);
    traits.edges.reflect = take_below(&h->in, 64) & ~traits.edges.wrap;
    traits.shootable.group = take_below(&h->in, 3);
    take_fields(&h->in, &traits, fields, COUNT_OF(fields), 4);
    return traits;
}

static void change_one(host *h) {
    const bw_effects effects = take_effects(h);
    const uint32_t refusals = h->refusals;
    if (bw_bullet_change(h->world, take_bullet(h), &effects) == BW_OK) {
        h->refusals = refusals; // Those were of the attacks that it fired.
    }
}

static void parry_one(host *h) {
    const bw_bullet_id bullet = take_bullet(h);
    const bw_target_id shooter = take_target(h);
    const uint32_t team = take_count(&h->in, 3);
    bw_bullet_state state;
    if (bw_bullet_parry(h->world, bullet, shooter, team) == BW_OK) {
        REQUIRE(bw_bullet_get(h->world, bullet, &state) == BW_OK && state.team == team);
    }
}

static void change_many(host *h) {
    bw_bullet_type_id types[3] = {0};
    const bw_filter filter = take_chance(&h->in, 2) ? take_filter(h, types) : bw_filter_default();
    const bw_effects effects = take_effects(h);
    const bw_target_id shooter = take_target(h);
    const uint32_t team = take_count(&h->in, 3);
    const uint32_t refusals = h->refusals;
    const size_t found = bw_bullets_find(h->world, &filter, NULL, NULL, 0);
    const size_t count = take_chance(&h->in, 3)
                             ? bw_bullets_parry(h->world, &filter, shooter, team, &effects)
                             : bw_bullets_change(h->world, &filter, &effects);
    REQUIRE(count == found || (count == 0 && h->refusals != refusals));
    h->refusals = count > 0 ? refusals : h->refusals;
}

static void set_field(host *h) {
    static const field fields[] = {OF_FIELD(acceleration, VEC3, 16), OF_FIELD(pull, FLOAT, -16),
                                   OF_FIELD(drag, FLOAT, 4),         OF_FIELD(time_scale, FLOAT, 2),
                                   OF_FIELD(team, WORD, 3),          OF_FIELD(except_team, WORD, 3),
                                   OF_FIELD(type_count, WORD, 2)};
    const bw_effects effects = take_effects(h);
    const bw_bullet_type_id type = take_type(h);
    bw_field_def def = bw_field_def_default();
    if (!take_chance(&h->in, 4)) {
        const float size = (float)take_size(&h->in, 4.0);
        def.shape = take_chance(&h->in, 2) ? bw_shape_sphere(size) : bw_shape_box(size, 8.0f, 4.0f);
    }
    def.transform = take_transform(&h->in);
    def.change = take_chance(&h->in, 2) ? &effects : NULL;
    def.types = &type;
    take_fields(&h->in, &def, fields, COUNT_OF(fields), 3);
    def.type_count = def.type_count > 0 ? 1 : 0;
    if (take_chance(&h->in, 4)) {
        bw_field_set(h->world, take_field(h), &def);
    } else {
        const bw_field_id id = bw_field_create(h->world, &def);
        keep_id(&h->fields, &id);
    }
}

static void move_field(host *h) {
    const bw_field_id id = take_field(h);
    bw_field_def def;
    if (take_chance(&h->in, 4)) {
        bw_field_remove(h->world, id);
    } else if (!take_chance(&h->in, 4)) {
        bw_field_move(h->world, id, take_transform(&h->in));
    } else if (bw_field_get(h->world, id, &def) == BW_OK) {
        bw_field_set(h->world, id, &def);
    }
}

const call change_calls[] = {
    {change_one, 3}, {parry_one, 2}, {change_many, 4}, {set_field, 4}, {move_field, 4}, {NULL, 0},
};

// Draws a scenario, and plays it with the library.
#include "scenario.h"

#include "emitting.h"

#include <string.h>

static float draw(rng *random, double low, double high) {
    return (float)random_between(random, low, high);
}

/// From `low` to `high` with a probability, and otherwise 0.
static float perhaps(rng *random, double probability, double low, double high) {
    return random_chance(random, probability) ? draw(random, low, high) : 0.0f;
}

static bw_vec3 draw_flat(rng *random, double extent) {
    const bw_vec3 point = random_point(random, extent);
    return v3(point.x, point.y, 0);
}

static bw_effects draw_effects(rng *random) {
    bw_effects effects = bw_effects_default();
    effects.become.generation = random_chance(random, 0.4) ? 1 + random_below(random, TYPES) : 0;
    effects.end = random_chance(random, 0.04);
    if (random_chance(random, 0.75)) {
        effects.aim = random_chance(random, 0.3) ? MARKS : 0;
        effects.turn = perhaps(random, 0.6, -2, 2);
        effects.speed = random_chance(random, 0.6) ? draw(random, 2, 10) : BW_KEEP_SPEED;
        effects.over = perhaps(random, 0.4, 0.1, 0.8);
    }
    return effects;
}

static void draw_type(scenario_type *type, rng *random) {
    bw_bullet_def *const def = &type->def;
    *def = bw_bullet_def_default();
    def->radius = draw(random, 0.05, 0.2);
    def->lifetime = draw(random, 1, 3);
    def->hurts = SHIPS;
    def->stopped_by = WALLS;
    def->pierce.count = random_below(random, 4);
    def->bounce.count = random_below(random, 3);
    def->bounce.parried_by = random_chance(random, 0.5) ? WALLS : 0;
    def->acceleration = draw_flat(random, perhaps(random, 0.25, 2, 4));
    def->drag = perhaps(random, 0.2, 0.1, 0.6);
    def->steering.turn = perhaps(random, 0.2, -2, 2);

    type->traits = bw_bullet_traits_default();
    bw_edges *const edges = &type->traits.edges;
    edges->wrap = random_below(random, 16);
    edges->reflect = (random_chance(random, 0.7) ? 15 : 0) & ~edges->wrap;
    edges->count = random_chance(random, 0.3) ? 1 : BW_UNLIMITED;
    type->traits.falloff = (bw_falloff){random_below(random, 2), 0.25f, 3, 0.5f};

    static const bw_trigger triggers[] = {BW_TRIGGER_TIME, BW_TRIGGER_TIME,   BW_TRIGGER_TIME,
                                          BW_TRIGGER_HIT,  BW_TRIGGER_BOUNCE, BW_TRIGGER_GRAZE,
                                          BW_TRIGGER_EDGE, BW_TRIGGER_NEAR};
    def->change_count = random_below(random, CHANGES + 1);
    for (uint32_t i = 0; i < def->change_count; i++) {
        bw_change *const change = &type->changes[i];
        *change = bw_change_default(triggers[random_below(random, COUNT_OF(triggers))]);
        change->at = draw(random, 0.05, 1);
        change->every = draw(random, 0.1, 0.6);
        change->count = 1 + random_below(random, 3);
        change->groups = MARKS;
        change->within = draw(random, 0.3, 1.5);
        change->effects = draw_effects(random);
        if (change->trigger == BW_TRIGGER_NEAR) {
            change->effects.become.generation = 0; // Or it might go round and round in no time.
        } else if (change->trigger == BW_TRIGGER_BOUNCE || change->trigger == BW_TRIGGER_HIT ||
                   change->trigger == BW_TRIGGER_EDGE) {
            change->effects.aim = 0; // Or it might turn back into what it is leaving.
            change->effects.turn = change->effects.over > 0 ? change->effects.turn : 0;
        }
    }
}

static void draw_target(scenario_target *target, uint32_t number, rng *random) {
    static const uint32_t groups[] = {SHIPS, WALLS, MARKS};
    bw_target_def *const def = &target->def;
    *def = bw_target_def_default();
    def->groups = groups[number % 3];
    def->shape = bw_shape_sphere(draw(random, 0.4, 0.9));
    const double angle = 2 * PI * number / TARGETS;
    def->transform.position = v3(3.5 * cos(angle), 3.5 * sin(angle), 0);
    def->team = random_below(random, 3);
    def->user_data = number;
    target->velocity = widen(draw_flat(random, perhaps(random, 0.5, 0, 0.4)));
    if (def->groups == SHIPS) {
        def->graze_radius = def->shape.radius + draw(random, 0.3, 1);
        def->graze_on_entry = true;
        def->graze_every = perhaps(random, 0.5, 0.05, 0.2);
        target->invulnerable = perhaps(random, 0.6, 0.2, 1.5);
    }
}

static void draw_field(scenario_field *field, rng *random) {
    bw_field_def *const def = &field->def;
    *def = bw_field_def_default();
    const float size = draw(random, 1, 2.5);
    def->shape = random_chance(random, 0.5) ? bw_shape_sphere(size) : bw_shape_box(size, 5, 1);
    const bw_vec3 position = draw_flat(random, 4);
    def->transform = turned(position, random_between(random, 0, 3));
    def->except_team = random_below(random, 3);
    field->velocity = widen(draw_flat(random, perhaps(random, 0.4, 0, 1.5)));
    field->has_change = random_chance(random, 0.3);
    field->change = draw_effects(random);
    if (!field->has_change) {
        def->acceleration = draw_flat(random, perhaps(random, 0.4, 2, 8));
        def->pull = perhaps(random, 0.4, -8, 8);
        def->drag = perhaps(random, 0.3, 0.2, 1);
        def->time_scale = random_chance(random, 0.4) ? draw(random, 0.3, 2) : 1;
        // Its boundary would be found only to within an arc.
        field->velocity = def->time_scale != 1 ? d3(0, 0, 0) : field->velocity;
    }
}

void scenario_draw(scenario *scene, uint64_t seed) {
    rng random = {seed};
    memset(scene, 0, sizeof *scene);
    for (uint32_t i = 0; i < TYPES; i++) {
        draw_type(&scene->types[i], &random);
    }
    for (uint32_t i = 0; i < TARGETS; i++) {
        draw_target(&scene->targets[i], i, &random);
    }
    scene->field_count = random_below(&random, FIELDS + 1);
    for (uint32_t i = 0; i < scene->field_count; i++) {
        draw_field(&scene->fields[i], &random);
    }
    for (uint32_t i = 0; i < ORDERS; i++) {
        scene->orders[i].time = SECONDS * random_between(&random, i, i + 1) / ORDERS;
        scene->orders[i].type = random_below(&random, TYPES);
        scene->orders[i].change = draw_effects(&random);
    }
    scene->ring_speed = draw(&random, 3, 7);
    for (uint32_t i = 0; i < SHOTS; i++) {
        bw_shot *const shot = &scene->shots[i].shot;
        const double angle = i < LEAVES ? 2 * PI * i / LEAVES : random_between(&random, 0, 2 * PI);
        const double speed = i < LEAVES ? scene->ring_speed : random_between(&random, 3, 12);
        scene->shots[i].type = i % TYPES;
        shot->position = draw_flat(&random, i < LEAVES ? 0 : 1.2);
        shot->velocity = v3(speed * cos(angle), speed * sin(angle), 0);
        shot->team = i < LEAVES ? 1 : random_below(&random, 3);
    }
}

/// A scenario in a world.
typedef struct stage {
    const scenario *scene;
    bw_world *world;
    bw_bullet_type_id types[TYPES];
    bw_target_id targets[TARGETS];
    bw_field_id fields[FIELDS];
    bw_bullet_id bullets[SHOTS]; ///< A new world gives shot i the index i.
} stage;

static bw_effects bound(const stage *s, bw_effects effects) {
    if (effects.become.generation != 0) {
        effects.become = s->types[effects.become.generation - 1];
    }
    return effects;
}

static void add_types(stage *s) {
    static const char *const names[TYPES] = {"a", "b", "c", "d", "e"};
    assert_ok(bw_set_begin(s->world, "types"));
    for (uint32_t i = 0; i < TYPES; i++) {
        s->types[i] = bw_bullet_type_declare(s->world, names[i]);
    }
    for (uint32_t i = 0; i < TYPES; i++) {
        scenario_type type = s->scene->types[i];
        for (uint32_t k = 0; k < CHANGES; k++) {
            type.changes[k].effects = bound(s, type.changes[k].effects);
        }
        type.def.name = names[i];
        type.def.changes = type.changes;
        type.def.traits = &type.traits;
        add_type(s->world, &type.def);
    }
    assert_ok(bw_set_commit(s->world));
}

static void add_scenery(stage *s) {
    for (uint32_t i = 0; i < TARGETS; i++) {
        const scenario_target *const target = &s->scene->targets[i];
        s->targets[i] = add_target_from(s->world, &target->def);
        assert_ok(bw_target_set_invulnerable(s->world, s->targets[i], target->invulnerable));
    }
    for (uint32_t i = 0; i < s->scene->field_count; i++) {
        const scenario_field *const field = &s->scene->fields[i];
        const bw_effects change = bound(s, field->change);
        bw_field_def def = field->def;
        def.change = field->has_change ? &change : NULL;
        s->fields[i] = bw_field_create(s->world, &def);
        assert_id(s->fields[i]);
    }
}

static void add_orders(stage *s) {
    bw_effects changes[ORDERS];
    bw_filter filters[ORDERS];
    bw_phase phases[ORDERS + 1];
    for (uint32_t i = 0; i <= ORDERS; i++) {
        phases[i] = bw_phase_default((bw_emitter_type_id){0, 0});
    }
    for (uint32_t i = 0; i < ORDERS; i++) {
        const scenario_order *const order = &s->scene->orders[i];
        changes[i] = bound(s, order->change);
        filters[i] = bw_filter_default();
        filters[i].type = s->types[order->type];
        phases[i].duration = order->time - (i > 0 ? order[-1].time : 0);
        phases[i + 1].change = &changes[i];
        phases[i + 1].filter = &filters[i];
    }
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = ORDERS + 1;
    start(s->world, &def);
}

static void add_bullets(stage *s) {
    bw_layer ring = bw_layer_ring(LEAVES, 0, s->scene->ring_speed);
    ring.bullets = s->types;
    ring.bullet_count = TYPES;
    bw_fire_def from = bw_fire_def_default();
    from.team = 1;
    const bw_attack_id attack =
        fire_from(s->world, add_pattern(s->world, s->types[0], &ring, 1), &from);
    for (uint32_t i = 0; i < SHOTS; i++) {
        const scenario_shot *const shot = &s->scene->shots[i];
        s->bullets[i] = i < LEAVES ? get_leaf(s->world, attack, i)
                                   : bw_bullet_shoot(s->world, s->types[shot->type], &shot->shot);
        assert_int_equal(s->bullets[i].index, i);
    }
}

static bw_transform moved(bw_transform transform, dvec3 velocity, double time) {
    transform.position = narrow(d3_add(widen(transform.position), d3_scale(velocity, time)));
    return transform;
}

static void move_scenery(const stage *s, double time) {
    for (uint32_t i = 0; i < TARGETS; i++) {
        const scenario_target *const target = &s->scene->targets[i];
        assert_ok(bw_target_move(s->world, s->targets[i],
                                 moved(target->def.transform, target->velocity, time)));
    }
    for (uint32_t i = 0; i < s->scene->field_count; i++) {
        const scenario_field *const field = &s->scene->fields[i];
        assert_ok(bw_field_move(s->world, s->fields[i],
                                moved(field->def.transform, field->velocity, time)));
    }
}

static uint32_t number_of(const stage *s, bw_bullet_type_id type) {
    uint32_t i = 0;
    while (i + 1 < TYPES && !SAME_ID(s->types[i], type)) {
        i++;
    }
    return i;
}

static void note_events(const stage *s, bw_events events, double start, fate *fates) {
    for (const bw_hit_event *e = events.hits; e < events.hits + events.hit_count; e++) {
        const uint32_t what =
            e->victim.generation != 0 ? TARGETS + e->victim.index : (uint32_t)e->target_user_data;
        note(&fates[e->bullet.index], HIT,
             (event){number_of(s, e->type), what, start + (double)e->time, (double)e->damage});
    }
    for (const bw_graze_event *e = events.grazes; e < events.grazes + events.graze_count; e++) {
        note(&fates[e->bullet.index], GRAZE,
             (event){number_of(s, e->type), (uint32_t)e->target_user_data, start + (double)e->time,
                     0});
    }
    for (const bw_death_event *e = events.deaths; e < events.deaths + events.death_count; e++) {
        fate *const of = &fates[e->bullet.index];
        of->type = number_of(s, e->type);
        of->position = widen(e->position);
        note(of, DEATH, (event){of->type, e->cause, start + (double)e->time, 0});
    }
}

void scenario_play(const scenario *scene, const double *steps, size_t count, fate fates[SHOTS]) {
    bw_world_def def = world_def(SHOTS);
    def.max_hit_events = def.max_other_events = def.max_passages = 1024;
    def.has_bounds = true;
    def.bounds_min = v3(-BOUNDS, -BOUNDS, 0);
    def.bounds_max = v3(BOUNDS, BOUNDS, 0);
    stage s = {.scene = scene, .world = make_world_from(&def)};
    add_types(&s);
    add_scenery(&s);
    add_bullets(&s);
    add_orders(&s);
    memset(fates, 0, SHOTS * sizeof *fates);
    double time = 0;
    for (size_t i = 0; time < SECONDS - 1e-9; i++) {
        const double dt = fmin(steps[i % count], SECONDS - time);
        move_scenery(&s, time + dt);
        note_events(&s, step(s.world, dt), time, fates);
        time += dt;
    }
    for (uint32_t i = 0; i < SHOTS; i++) {
        if (bw_bullet_is_alive(s.world, s.bullets[i])) {
            const bw_bullet_state state = get_bullet(s.world, s.bullets[i]);
            fates[i].type = number_of(&s, state.type);
            fates[i].position = widen(state.position);
        }
    }
    free_world(s.world);
}

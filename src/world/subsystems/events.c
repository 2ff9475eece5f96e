// The events, as a subsystem. A snapshot holds those of calls, which wait for the next step.
//
// The simulation never reads them, but a host may index its own arrays by them.
#include "world/subsystems/subsystem.h"

/// The kinds that calls can cause.
static const struct {
    bw_event_kind kind;
    size_t size;
} kinds[] = {{BW_EVENT_DEATH, sizeof(bw_death_event)},
             {BW_EVENT_ATTACK_END, sizeof(bw_attack_end_event)},
             {BW_EVENT_VOLLEY, sizeof(bw_volley_event)}};

typedef union any_event {
    bw_death_event death;
    bw_attack_end_event attack_end;
    bw_volley_event volley;
} any_event;

static void save(bw_saver *saver) {
    bw_writer *const writer = &saver->writer;
    const bw_world *const world = saver->world;
    const bw_event_page *const page = &world->events.open;
    bw_write_word(writer, page->missed);
    for (size_t k = 0; k < BW_COUNT_OF(kinds); k++) {
        const uint32_t count = page->counts[kinds[k].kind];
        bw_write_word(writer, count);
        bw_write(writer, page->items[kinds[k].kind], count * kinds[k].size);
    }
}

/// Whether an index, which is 0 in a null id, fits a capacity.
static bool fits(uint32_t index, uint32_t capacity) {
    return index == 0 || index < capacity;
}

static bool is_death(const bw_world_def *def, const bw_death_event *event) {
    return fits(event->bullet.index, def->max_bullets) &&
           fits(event->type.index, def->max_bullet_types) &&
           bw_vec3_within(event->position, BW_MOST_POSITION) && event->time == 0.0f &&
           event->cause <= BW_DEATH_RECYCLED && event->step == 0;
}

static bool is_attack_end(const bw_world_def *def, const bw_attack_end_event *event) {
    return fits(event->attack.index, def->max_attacks) &&
           fits(event->pattern.index, def->max_patterns) && event->time == 0.0f && event->step == 0;
}

static bool is_volley(const bw_world_def *def, const bw_volley_event *event) {
    return fits(event->emitter.index, def->max_emitters) &&
           fits(event->parent.index, def->max_bullets) &&
           fits(event->attack.index, def->max_attacks) &&
           fits(event->pattern.index, def->max_patterns) &&
           fits(event->bullet.index, def->max_bullets) && fits(event->beam.index, def->max_beams) &&
           bw_transform_within(&event->transform, BW_MOST_POSITION) && event->time == 0.0f;
}

static bool is_event(const bw_world_def *def, bw_event_kind kind, const any_event *event) {
    if (kind == BW_EVENT_DEATH) {
        return is_death(def, &event->death);
    }
    return kind == BW_EVENT_VOLLEY ? is_volley(def, &event->volley)
                                   : is_attack_end(def, &event->attack_end);
}

static bool check(bw_checker *checker) {
    bw_reader *const reader = &checker->reader;
    uint32_t missed = 0;
    bool good = bw_read(reader, &missed, sizeof missed);
    for (size_t k = 0; good && k < BW_COUNT_OF(kinds); k++) {
        const bw_event_kind kind = kinds[k].kind;
        uint32_t count = 0;
        good = bw_read(reader, &count, sizeof count) &&
               bw_expect(reader, count <= checker->world->events.capacities[kind],
                         "a count of events");
        for (uint32_t i = 0; good && i < count; i++) {
            any_event event;
            good = bw_read(reader, &event, kinds[k].size) &&
                   bw_expect(reader, is_event(&checker->world->env.def, kind, &event), "an event");
        }
    }
    return good;
}

static void load(bw_reader *reader, bw_world *world) {
    // Two turns leave both pages empty, and the arrays that the host has been reading as they are.
    bw_event_log_turn(&world->events);
    bw_event_log_turn(&world->events);
    bw_event_page *const page = &world->events.open;
    page->missed = bw_reread_word(reader);
    for (size_t k = 0; k < BW_COUNT_OF(kinds); k++) {
        const uint32_t count = bw_reread_word(reader);
        page->counts[kinds[k].kind] = count;
        bw_reread(reader, page->items[kinds[k].kind], count * kinds[k].size);
    }
}

/// The events of calls since the last step have yet to be shown.
static void shift_events(bw_world *world, bw_vec origin) {
    bw_event_page *const page = &world->events.open;
    bw_death_event *const deaths = page->items[BW_EVENT_DEATH];
    bw_volley_event *const volleys = page->items[BW_EVENT_VOLLEY];
    for (uint32_t i = 0; i < page->counts[BW_EVENT_DEATH]; i++) {
        bw_shift(&deaths[i].position, origin);
    }
    for (uint32_t i = 0; i < page->counts[BW_EVENT_VOLLEY]; i++) {
        bw_shift(&volleys[i].transform.position, origin);
    }
}

static void carve(bw_world *world, bw_arena *arena) {
    bw_event_log_carve(&world->events, arena, &world->env.def);
}

const bw_subsystem bw_events_subsystem = {
    .carve = carve, .shift = shift_events, .save = save, .check = check, .load = load};

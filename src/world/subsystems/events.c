// The events, as a subsystem. Its section holds those of calls, which wait for the next step.
//
// The simulation never reads them, but a host may index its own arrays by them.
#include "world/subsystems/subsystem.h"

static const bw_member death_members[] = {
    BW_SAVED(bw_death_event, bullet),
    BW_SAVED(bw_death_event, type),
    BW_SAVED(bw_death_event, user_data),
    BW_SAVED(bw_death_event, position, BW_WITHIN(BW_MOST_POSITION)),
    BW_SAVED(bw_death_event, cause, .high = BW_DEATH_RECYCLED),
};
static const bw_table death_table = BW_TABLE("an event", bw_death_event, death_members);

static const bw_member attack_end_members[] = {
    BW_SAVED(bw_attack_end_event, attack),
    BW_SAVED(bw_attack_end_event, pattern),
    BW_SAVED(bw_attack_end_event, user_data),
};
static const bw_table attack_end_table =
    BW_TABLE("an event", bw_attack_end_event, attack_end_members);

static const bw_member volley_members[] = {
    BW_SAVED(bw_volley_event, emitter),   //
    BW_SAVED(bw_volley_event, parent),    //
    BW_SAVED(bw_volley_event, attack),    //
    BW_SAVED(bw_volley_event, pattern),   //
    BW_SAVED(bw_volley_event, bullet),    //
    BW_SAVED(bw_volley_event, user_data), //
    BW_SAVED(bw_volley_event, transform), //
    BW_SAVED(bw_volley_event, volley),    //
    BW_SAVED(bw_volley_event, beam),
};
static const bw_table volley_table = BW_TABLE("an event", bw_volley_event, volley_members);

typedef union any_event {
    bw_death_event death;
    bw_attack_end_event attack_end;
    bw_volley_event volley;
} any_event;

BW_INLINE void save_kind(bw_saver *saver, bw_event_kind kind, const bw_table *table) {
    const bw_event_page *const page = &saver->world->events.open;
    bw_save_word(saver, page->counts[kind]);
    for (size_t i = 0; i < page->counts[kind]; i++) {
        bw_save_item(saver, table, (const unsigned char *)page->items[kind] + i * table->size);
    }
}

static void save(bw_saver *saver) {
    bw_save_word(saver, saver->world->events.open.missed);
    save_kind(saver, BW_EVENT_DEATH, &death_table);
    save_kind(saver, BW_EVENT_ATTACK_END, &attack_end_table);
    save_kind(saver, BW_EVENT_VOLLEY, &volley_table);
}

/// Checks that an index, which is 0 in a null id, fits a capacity.
static bool check_index(const bw_loader *loader, const char *name, uint32_t index,
                        uint32_t capacity) {
    return index == 0 || bw_check_room(loader, name, (uint64_t)index + 1, capacity);
}

/// The ids of bullets and of definitions have been made to fit as they were read.
static bool check_ids(const bw_loader *loader, bw_event_kind kind, const any_event *event) {
    const bw_world_def *const def = &loader->world->env.def;
    if (kind == BW_EVENT_ATTACK_END) {
        return check_index(loader, "max_attacks", event->attack_end.attack.index, def->max_attacks);
    }
    return kind != BW_EVENT_VOLLEY ||
           (check_index(loader, "max_emitters", event->volley.emitter.index, def->max_emitters) &&
            check_index(loader, "max_attacks", event->volley.attack.index, def->max_attacks) &&
            check_index(loader, "max_beams", event->volley.beam.index, def->max_beams));
}

BW_INLINE bool check_kind(bw_loader *loader, bw_event_kind kind, const bw_table *table) {
    uint32_t count = 0;
    bool good =
        bw_read(&loader->reader, &count, sizeof count) &&
        bw_check_room(loader, kind == BW_EVENT_DEATH ? "max_death_events" : "max_other_events",
                      count, loader->world->events.capacities[kind]);
    for (uint32_t i = 0; good && i < count; i++) {
        any_event event;
        good = bw_check_item(loader, table, &event) && check_ids(loader, kind, &event);
    }
    return good;
}

static bool check(bw_loader *loader) {
    uint32_t missed = 0;
    return bw_read(&loader->reader, &missed, sizeof missed) &&
           check_kind(loader, BW_EVENT_DEATH, &death_table) &&
           check_kind(loader, BW_EVENT_ATTACK_END, &attack_end_table) &&
           check_kind(loader, BW_EVENT_VOLLEY, &volley_table);
}

BW_INLINE void load_kind(bw_loader *loader, bw_event_kind kind, const bw_table *table) {
    bw_event_page *const page = &loader->world->events.open;
    page->counts[kind] = bw_reread_word(&loader->reader);
    for (size_t i = 0; i < page->counts[kind]; i++) {
        void *const event = (unsigned char *)page->items[kind] + i * table->size;
        bw_load_item(loader, table, memset(event, 0, table->size));
    }
}

static void load(bw_loader *loader) {
    bw_event_log *const events = &loader->world->events;
    // Two turns leave both pages empty, and the arrays that the host has been reading as they are.
    bw_event_log_turn(events);
    bw_event_log_turn(events);
    events->open.missed = bw_reread_word(&loader->reader);
    load_kind(loader, BW_EVENT_DEATH, &death_table);
    load_kind(loader, BW_EVENT_ATTACK_END, &attack_end_table);
    load_kind(loader, BW_EVENT_VOLLEY, &volley_table);
}

/// The events of calls since the last step have yet to be shown. Those that are shown stay as they
/// are.
static void shift_events(bw_world *world, bw_vec origin) {
    bw_shift(&world->events.shown.origin_shift, bw_scale(origin, -1.0));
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

const bw_subsystem bw_events_subsystem = {.name = "events",
                                          .carve = carve,
                                          .shift = shift_events,
                                          .save = save,
                                          .check = check,
                                          .load = load,
                                          .is_unhashed = true};

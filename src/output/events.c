// Carves, turns and shows the pages of events.
#include "output/events.h"

void bw_event_log_carve(bw_event_log *events, bw_arena *arena, const bw_world_def *def) {
    static const size_t sizes[BW_EVENT_KINDS] = {
        sizeof(bw_hit_event),    sizeof(bw_death_event), sizeof(bw_attack_end_event),
        sizeof(bw_volley_event), sizeof(bw_graze_event), sizeof(bw_explosion_event),
        sizeof(bw_break_event)};
    *events = (bw_event_log){.capacities = {def->max_hit_events, def->max_death_events}};
    for (int kind = 0; kind < BW_EVENT_KINDS; kind++) {
        if (kind > BW_EVENT_DEATH) {
            events->capacities[kind] = def->max_other_events;
        }
        events->open.items[kind] = bw_arena_take(arena, events->capacities[kind], sizes[kind]);
        events->shown.items[kind] = bw_arena_take(arena, events->capacities[kind], sizes[kind]);
    }
}

void bw_event_log_turn(bw_event_log *events) {
    const bw_event_page full = events->open;
    events->open = (bw_event_page){.missed = 0};
    memcpy(events->open.items, events->shown.items, sizeof full.items);
    events->shown = full;
}

bw_events bw_event_log_events(const bw_event_log *events) {
    const bw_event_page *const page = &events->shown;
    return (bw_events){.hits = page->items[BW_EVENT_HIT],
                       .deaths = page->items[BW_EVENT_DEATH],
                       .attack_ends = page->items[BW_EVENT_ATTACK_END],
                       .volleys = page->items[BW_EVENT_VOLLEY],
                       .grazes = page->items[BW_EVENT_GRAZE],
                       .explosions = page->items[BW_EVENT_EXPLOSION],
                       .breaks = page->items[BW_EVENT_BREAK],
                       .hit_count = page->counts[BW_EVENT_HIT],
                       .death_count = page->counts[BW_EVENT_DEATH],
                       .attack_end_count = page->counts[BW_EVENT_ATTACK_END],
                       .volley_count = page->counts[BW_EVENT_VOLLEY],
                       .graze_count = page->counts[BW_EVENT_GRAZE],
                       .explosion_count = page->counts[BW_EVENT_EXPLOSION],
                       .break_count = page->counts[BW_EVENT_BREAK],
                       .missed = page->missed};
}

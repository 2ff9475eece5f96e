// Carves, turns and shows the pages of events.
#include "world/journal.h"

void bw_journal_carve(bw_journal *journal, bw_arena *arena, const bw_world_def *def) {
    static const size_t sizes[BW_EVENT_KINDS] = {
        sizeof(bw_hit_event),    sizeof(bw_death_event), sizeof(bw_attack_end_event),
        sizeof(bw_volley_event), sizeof(bw_graze_event), sizeof(bw_explosion_event),
        sizeof(bw_break_event)};
    *journal = (bw_journal){.capacities = {def->max_hit_events, def->max_death_events}};
    for (int kind = 0; kind < BW_EVENT_KINDS; kind++) {
        if (kind > BW_EVENT_DEATH) {
            journal->capacities[kind] = def->max_other_events;
        }
        journal->open.items[kind] = bw_arena_take(arena, journal->capacities[kind], sizes[kind]);
        journal->shown.items[kind] = bw_arena_take(arena, journal->capacities[kind], sizes[kind]);
    }
}

void bw_journal_turn(bw_journal *journal) {
    const bw_page full = journal->open;
    journal->open = (bw_page){.missed = 0};
    memcpy(journal->open.items, journal->shown.items, sizeof full.items);
    journal->shown = full;
}

bw_events bw_journal_events(const bw_journal *journal) {
    const bw_page *const page = &journal->shown;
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

// Carves, turns and shows the pages of events.
#include "output/events.h"

/// The length of `singed`.
#define SINGED 512u

void bw_event_log_carve(bw_event_log *events, bw_arena *arena, const bw_world_def *def) {
    static const size_t sizes[BW_EVENT_KINDS] = {
        sizeof(bw_hit_event),    sizeof(bw_death_event), sizeof(bw_attack_end_event),
        sizeof(bw_volley_event), sizeof(bw_graze_event), sizeof(bw_explosion_event),
        sizeof(bw_break_event)};
    const uint32_t pieces = def->max_targets + def->max_parts;
    *events = (bw_event_log){.capacities = {def->max_hit_events, def->max_death_events}};
    for (int kind = 0; kind < BW_EVENT_KINDS; kind++) {
        if (kind > BW_EVENT_DEATH) {
            events->capacities[kind] = def->max_other_events;
        }
        if (kind == BW_EVENT_BREAK) {
            events->capacities[kind] = bw_min_u32(def->max_other_events, pieces);
        }
        const uint32_t room = events->capacities[kind] + (kind == BW_EVENT_HIT ? pieces : 0);
        events->open.items[kind] = bw_arena_take(arena, room, sizes[kind]);
        // Only a step makes the other kinds, and the host reads none while that runs.
        const bool is_of_calls = kind >= BW_EVENT_DEATH && kind <= BW_EVENT_VOLLEY;
        events->shown.items[kind] =
            is_of_calls ? bw_arena_take(arena, room, sizes[kind]) : events->open.items[kind];
    }
    events->links = bw_arena_take(arena, def->max_hit_events + pieces, sizeof(uint32_t));
    events->spilled = bw_arena_take(arena, 2 * pieces + SINGED, sizeof(uint32_t));
    if (events->spilled != NULL) {
        events->burnt = events->spilled + pieces;
        events->singed = events->burnt + pieces;
        memset(events->spilled, 0, (2 * pieces + SINGED) * sizeof(uint32_t));
    }
}

/// Whether the open page has a hit at `index`, on the piece that another is on.
static bool is_on_same_piece(const bw_event_log *events, uint32_t index, const bw_hit_event *hit) {
    const bw_hit_event *const hits = events->open.items[BW_EVENT_HIT];
    return index < events->open.counts[BW_EVENT_HIT] &&
           hits[index].target.generation == hit->target.generation &&
           hits[index].part.generation == hit->part.generation;
}

/// The latest hit of any beam on a piece in this step, or BW_NONE.
static uint32_t latest_burn(const bw_event_log *events, uint32_t piece, const bw_hit_event *hit) {
    const bw_hit_event *const hits = events->open.items[BW_EVENT_HIT];
    const uint32_t index = events->burnt[piece];
    return is_on_same_piece(events, index, hit) && hits[index].outcome == BW_OUTCOME_BEAM ? index
                                                                                          : BW_NONE;
}

void bw_event_log_add_hit(bw_event_log *events, uint32_t piece, const bw_hit_event *hit) {
    if (events->is_muted) {
        return;
    }
    bw_hit_event *const hits = events->open.items[BW_EVENT_HIT];
    const uint32_t capacity = events->capacities[BW_EVENT_HIT];
    const uint32_t count = events->open.counts[BW_EVENT_HIT];
    const bool is_beam = hit->outcome == BW_OUTCOME_BEAM;
    const uint32_t latest = is_beam ? latest_burn(events, piece, hit) : BW_NONE;
    uint32_t into = latest;
    while (into != BW_NONE && hits[into].beam.generation != hit->beam.generation) {
        into = events->links[into];
    }
    if (into == BW_NONE && count >= capacity) {
        events->overflowed |= 1u << BW_EVENT_HIT;
        if (events->spilled[piece] >= capacity &&
            is_on_same_piece(events, events->spilled[piece], hit)) {
            into = events->spilled[piece];
            bw_event_log_miss(events, BW_EVENT_HIT);
        } else {
            events->spilled[piece] = count;
        }
    }
    if (into != BW_NONE) {
        hits[into].damage += hit->damage;
        hits[into].part_damage += hit->part_damage;
        return;
    }
    if (is_beam) {
        events->links[count] = latest;
        events->burnt[piece] = count;
    }
    hits[events->open.counts[BW_EVENT_HIT]++] = *hit;
}

void bw_event_log_add_wound(bw_event_log *events, const bw_hit_event *hit) {
    bw_hit_event *const hits = events->open.items[BW_EVENT_HIT];
    const uint32_t count = events->open.counts[BW_EVENT_HIT];
    uint32_t *const head = &events->singed[hit->victim.index % SINGED];
    const bool is_beam = hit->outcome == BW_OUTCOME_BEAM;
    const bool has_chain = is_beam && *head < count && hits[*head].outcome == BW_OUTCOME_BEAM &&
                           hits[*head].victim.generation != 0 &&
                           hits[*head].victim.index % SINGED == hit->victim.index % SINGED;
    const uint32_t latest = has_chain ? *head : BW_NONE;
    for (uint32_t i = latest; i != BW_NONE; i = events->links[i]) {
        if (BW_SAME_ID(hits[i].victim, hit->victim) && BW_SAME_ID(hits[i].beam, hit->beam)) {
            hits[i].damage += hit->damage;
            return;
        }
    }
    bw_event_log_write(events, BW_EVENT_HIT, hit, sizeof *hit);
    if (is_beam && events->open.counts[BW_EVENT_HIT] > count) {
        events->links[count] = latest;
        *head = count;
    }
}

void bw_event_log_report(const bw_event_log *events, bw_errors *errors) {
    static const char names[][20] = {"max_hit_events", "max_death_events", "max_other_events"};
    for (uint32_t bits = events->overflowed; bits != 0; bits &= bits - 1) {
        const uint32_t kind = bw_lowest_bit(bits);
        bw_refuse(errors, BW_ERROR_CAPACITY, "%s is %u, and this step has more such events",
                  names[bw_min_u32(kind, 2)], events->capacities[kind]);
    }
}

void bw_event_log_mute(bw_event_log *events) {
    memset(events->capacities, 0, sizeof events->capacities);
    memset(events->open.counts, 0, sizeof events->open.counts);
    events->is_muted = true;
}

void bw_event_log_turn(bw_event_log *events) {
    const bw_event_page full = events->open;
    events->open = (bw_event_page){.missed = 0};
    memcpy(events->open.items, events->shown.items, sizeof full.items);
    events->shown = full;
    events->overflowed = 0;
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
                       .missed = page->missed,
                       .origin_shift = page->origin_shift};
}

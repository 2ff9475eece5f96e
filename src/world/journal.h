// The event arrays. There are two sets, so that the host can kill and fire while it reads one.
#ifndef BW_WORLD_JOURNAL_H
#define BW_WORLD_JOURNAL_H

#include "base/arena.h"
#include "base/compiler.h"

#include <bulletweave/events.h>
#include <bulletweave/world.h>

#include <string.h>

typedef enum bw_event_kind {
    BW_EVENT_HIT,
    BW_EVENT_DEATH,
    BW_EVENT_ATTACK_END,
    BW_EVENT_VOLLEY,
    BW_EVENT_GRAZE,
    BW_EVENT_EXPLOSION,
    BW_EVENT_BREAK,
    BW_EVENT_KINDS,
} bw_event_kind;

/// The events of one step.
typedef struct bw_page {
    void *items[BW_EVENT_KINDS];
    uint32_t counts[BW_EVENT_KINDS];
    uint32_t missed;
} bw_page;

typedef struct bw_journal {
    bw_page open;  ///< Of the coming, or running, step.
    bw_page shown; ///< Of the last step.
    uint32_t capacities[BW_EVENT_KINDS];
} bw_journal;

void bw_journal_carve(bw_journal *journal, bw_arena *arena, const bw_world_def *def);

/// Shows the open page, and opens an empty one.
void bw_journal_turn(bw_journal *journal);

bw_events bw_journal_events(const bw_journal *journal);

/// The place for one more event of a kind, which has `size` bytes; or null if it is missed.
BW_INLINE void *bw_journal_add(bw_journal *journal, bw_event_kind kind, size_t size) {
    bw_page *const page = &journal->open;
    if (page->counts[kind] == journal->capacities[kind]) {
        page->missed += page->missed < UINT32_MAX ? 1 : 0;
        return NULL;
    }
    return (unsigned char *)page->items[kind] + size * page->counts[kind]++;
}

/// Adds a copy of an event, if it fits.
BW_INLINE void bw_journal_write(bw_journal *journal, bw_event_kind kind, const void *event,
                                size_t size) {
    void *const place = bw_journal_add(journal, kind, size);
    if (place != NULL) {
        memcpy(place, event, size);
    }
}

#endif

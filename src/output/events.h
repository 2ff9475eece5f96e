// The event arrays. There are two sets, so that the host can kill and fire while it reads one.
#ifndef BW_OUTPUT_EVENTS_H
#define BW_OUTPUT_EVENTS_H

#include "base/arena.h"
#include "base/errors.h"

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
typedef struct bw_event_page {
    void *items[BW_EVENT_KINDS];
    uint32_t counts[BW_EVENT_KINDS];
    uint32_t missed;
    bw_vec3 origin_shift; ///< Since the page was shown, after which its events do not change.
} bw_event_page;

typedef struct bw_event_log {
    bw_event_page open;  ///< Of the coming, or running, step.
    bw_event_page shown; ///< Of the last step.
    uint32_t capacities[BW_EVENT_KINDS];
    uint32_t overflowed; ///< A bit for each kind whose array has been too small in this step.
    bool is_muted;

    // Hits that are added to, by piece. The array of hits has room for one more for each piece.
    uint32_t
        *spilled; ///< The hit that holds what did not fit. It is stale unless it names the piece.
    uint32_t *burnt;  ///< Likewise, the latest beam's hit...
    uint32_t *links;  ///< ...and for each of those, that of the beam before.
    uint32_t *singed; ///< As `burnt`, for the bullets whose slots are alike in their low bits.
} bw_event_log;

void bw_event_log_carve(bw_event_log *events, bw_arena *arena, const bw_world_def *def);

/// Has a log write nothing to its arrays, until the caller puts back a copy of the struct.
void bw_event_log_mute(bw_event_log *events);

/// Shows the open page, and opens an empty one.
void bw_event_log_turn(bw_event_log *events);

bw_events bw_event_log_events(const bw_event_log *events);

/// Adds a hit on a piece. A beam has one for each piece in a step. What does not fit is added to
/// one last hit for its piece, so that no damage is lost.
void bw_event_log_add_hit(bw_event_log *events, uint32_t piece, const bw_hit_event *hit);

/// Adds a hit on a bullet, if it fits. A beam has one for each bullet in a step.
void bw_event_log_add_wound(bw_event_log *events, const bw_hit_event *hit);

/// Refuses by name a capacity that has been too small since the last turn.
void bw_event_log_report(const bw_event_log *events, bw_errors *errors);

BW_INLINE void bw_event_log_miss(bw_event_log *events, bw_event_kind kind) {
    events->open.missed += events->open.missed < UINT32_MAX ? 1 : 0;
    events->overflowed |= 1u << kind;
}

/// The place for one more event of a kind, which has `size` bytes; or null if it is missed.
BW_INLINE void *bw_event_log_add(bw_event_log *events, bw_event_kind kind, size_t size) {
    bw_event_page *const page = &events->open;
    if (page->counts[kind] >= events->capacities[kind]) { // Hits on targets spill past that.
        bw_event_log_miss(events, kind);
        return NULL;
    }
    return (unsigned char *)page->items[kind] + size * page->counts[kind]++;
}

/// Likewise for `count` events, of which `*fitting` have a place and the rest are missed.
BW_INLINE void *bw_event_log_add_some(bw_event_log *events, bw_event_kind kind, size_t size,
                                      uint32_t count, uint32_t *fitting) {
    bw_event_page *const page = &events->open;
    const uint32_t first = page->counts[kind];
    *fitting = bw_min_u32(count, events->capacities[kind] - first);
    page->counts[kind] += *fitting;
    for (uint32_t i = *fitting; i < count; i++) {
        bw_event_log_miss(events, kind);
    }
    return *fitting > 0 ? (unsigned char *)page->items[kind] + size * first : NULL;
}

/// Adds a copy of an event, if it fits.
BW_INLINE void bw_event_log_write(bw_event_log *events, bw_event_kind kind, const void *event,
                                  size_t size) {
    void *const place = bw_event_log_add(events, kind, size);
    if (place != NULL) {
        memcpy(place, event, size);
    }
}

#endif

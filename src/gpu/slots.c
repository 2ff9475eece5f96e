// Takes and frees slots, and keeps the pages that they use.
#include "gpu/slots.h"

void bw_slots_carve(bw_slots *slots, bw_arena *arena, uint32_t capacity) {
    const uint32_t pages = bw_groups_for(capacity, BW_PAGE_SLOTS);
    *slots = (bw_slots){.birth_count = 0};
    bw_ring_carve(&slots->ring, arena, capacity);
    slots->items = bw_arena_take(arena, capacity, sizeof(bw_slot));
    bw_index_set_carve(&slots->pages, arena, pages);
    slots->page_counts = bw_arena_take(arena, pages, sizeof(uint16_t));
    slots->page_list = bw_arena_take(arena, pages, sizeof(uint32_t));
    slots->births = bw_arena_take(arena, capacity, sizeof(bw_gpu_birth));
    // A bullet can be killed once by itself and once with its attack.
    slots->kills = bw_arena_take(arena, 2 * (uint64_t)capacity, sizeof(bw_gpu_kill));
}

bool bw_slots_check_room(const bw_slots *slots, bw_errors *errors, uint64_t needed) {
    const bw_index_set *const taken = &slots->ring.taken;
    const uint32_t left = taken->capacity - taken->count;
    if (needed > left) {
        bw_refuse_capacity(errors, "the GPU's max_bullets", taken->capacity, needed, left);
    }
    return needed <= left;
}

bw_gpu_birth *bw_slots_add(bw_slots *slots, const bw_gpu_birth *birth) {
    const bw_bullet_id id = bw_ring_take(&slots->ring, BW_NONE);
    const uint32_t page = id.index / BW_PAGE_SLOTS;
    slots->items[id.index] = (bw_slot){id.generation, BW_NONE, BW_NONE, 0};
    if (!bw_bit(slots->pages.words, page)) {
        bw_index_set_add(&slots->pages, page);
        slots->page_counts[page] = 0;
        slots->pages_changed = true;
    }
    slots->page_counts[page]++;

    bw_gpu_birth *const added = &slots->births[slots->birth_count++];
    *added = *birth;
    added->slot = id.index;
    added->identity.generation = id.generation;
    return added;
}

void bw_slots_kill(bw_slots *slots, uint32_t slot, uint32_t tag) {
    bw_slot *const item = &slots->items[slot];
    if (item->generation != 0) {
        slots->kills[slots->kill_count++] = (bw_gpu_kill){slot, item->generation, tag};
    }
    // One that is cancelled with its attack may have left the tree meanwhile, and then lives on.
    if (tag == BW_TAG_KILLED) {
        item->generation = 0;
    }
}

void bw_slots_release(bw_slots *slots, uint32_t slot) {
    bw_index_set_remove(&slots->ring.taken, slot);
    if (--slots->page_counts[slot / BW_PAGE_SLOTS] == 0) {
        bw_index_set_remove(&slots->pages, slot / BW_PAGE_SLOTS);
        slots->pages_changed = true;
    }
}

void bw_slots_upload(bw_slots *slots, bw_device *device, const bw_gpu_constants *constants) {
    if (!slots->pages_changed) {
        return;
    }
    const uint32_t bank_pages = constants->bank_slots / BW_PAGE_SLOTS;
    uint32_t count = 0;
    uint32_t page = bw_index_set_next(&slots->pages, 0);
    for (uint32_t bank = 1; bank <= constants->bank_count; bank++) {
        for (; page < bank * bank_pages; page = bw_index_set_next(&slots->pages, page + 1)) {
            slots->page_list[count++] = page;
        }
        slots->bank_pages[bank] = count;
    }
    bw_upload_table(device, constants->pages, slots->page_list, count * sizeof(uint32_t));
    slots->pages_changed = false;
}

// Takes and frees slots, and keeps the pages and the types that they use.
#include "gpu/slots.h"

#include "base/random.h"
#include "gpu/mirror.h"

void bw_slots_carve(bw_slots *slots, bw_arena *arena, bw_registry *types, uint32_t seed,
                    uint32_t capacity) {
    const uint32_t pages = bw_groups_for(capacity, BW_PAGE_SLOTS);
    const uint32_t versions = types->versions.taken.capacity;
    *slots = (bw_slots){.registry = types, .seed = seed};
    bw_ring_carve(&slots->ring, arena, capacity);
    slots->items = bw_arena_take(arena, capacity, sizeof(bw_slot));
    bw_index_set_carve(&slots->pages, arena, pages);
    slots->page_counts = bw_arena_take(arena, pages, sizeof(uint16_t));
    slots->page_list = bw_arena_take(arena, pages, sizeof(uint32_t));
    bw_index_set_carve(&slots->in_flight, arena, versions);
    bw_index_set_carve(&slots->changed_types, arena, versions);
    slots->type_counts = bw_arena_take(arena, versions, sizeof(uint32_t));
    slots->types = bw_arena_take(arena, versions, sizeof(bw_gpu_type));
    slots->births = bw_arena_take(arena, capacity, sizeof(bw_gpu_birth));
    // A bullet can be killed once by itself and once with its attack.
    slots->kills = bw_arena_take(arena, 2 * (uint64_t)capacity, sizeof(bw_gpu_kill));
}

void bw_slots_close(bw_slots *slots) {
    for (uint32_t i = bw_index_set_next(&slots->in_flight, 0); i != BW_NONE;
         i = bw_index_set_next(&slots->in_flight, i + 1)) {
        bw_registry_release(slots->registry, i);
    }
}

bool bw_slots_check_room(const bw_slots *slots, bw_errors *errors, uint64_t needed) {
    const bw_index_set *const taken = &slots->ring.taken;
    const uint32_t left = taken->capacity - taken->count;
    if (needed > left) {
        bw_refuse_capacity(errors, "the GPU's max_bullets", taken->capacity, needed, left);
    }
    return needed <= left;
}

static void hold_type(bw_slots *slots, uint32_t version) {
    const bw_type *const type = bw_type_at(slots->registry, version);
    const bw_bullet_def *const def = &type->def;
    const bw_bullet_type_id id = bw_type_id(slots->registry, version);
    slots->types[version] = (bw_gpu_type){.acceleration = def->acceleration,
                                          .drag = def->drag,
                                          .lifetime = type->lifetime,
                                          .radius = def->radius,
                                          .groups = type->groups,
                                          .size = def->size,
                                          .stretch = def->stretch,
                                          .facing = def->facing,
                                          .color = def->color,
                                          .culling = def->culling,
                                          .damage = def->damage,
                                          .hurts = def->hurts,
                                          .stopped_by = def->stopped_by,
                                          .pierces = def->pierce.count,
                                          .bounces = def->bounce.count,
                                          .pierce_keep = def->pierce.keep,
                                          .bounce_keep = def->bounce.keep,
                                          .scatter = def->bounce.scatter,
                                          .by_part = def->pierce.by_part,
                                          .index = id.index,
                                          .generation = id.generation};
    slots->type_counts[version] = 0;
    bw_registry_hold(slots->registry, version);
    bw_index_set_add(&slots->in_flight, version);
    bw_index_set_put(&slots->changed_types, version, true);
}

bw_gpu_birth *bw_slots_add(bw_slots *slots, uint32_t version, bw_gpu_identity identity) {
    const bw_bullet_id id = bw_ring_take(&slots->ring, BW_NONE);
    const uint32_t page = id.index / BW_PAGE_SLOTS;
    slots->items[id.index] = (bw_slot){id.generation, BW_NONE, BW_NONE, 0};
    if (!bw_bit(slots->pages.words, page)) {
        bw_index_set_add(&slots->pages, page);
        slots->page_counts[page] = 0;
        slots->pages_changed = true;
    }
    slots->page_counts[page]++;
    if (!bw_bit(slots->in_flight.words, version)) {
        hold_type(slots, version);
    }
    slots->type_counts[version]++;

    identity.generation = id.generation;
    identity.seed = bw_mix(bw_mix(slots->seed, id.index), id.generation);
    bw_gpu_birth *const birth = &slots->births[slots->birth_count++];
    *birth = (bw_gpu_birth){.identity = identity, .slot = id.index, .tag = version | BW_TAG_ALIVE};
    return birth;
}

void bw_slots_kill(bw_slots *slots, uint32_t slot, bw_death_cause cause) {
    bw_slot *const item = &slots->items[slot];
    if (item->generation != 0) {
        slots->kills[slots->kill_count++] = (bw_gpu_kill){slot, item->generation, (uint32_t)cause};
    }
    // One that is cancelled with its attack may have left the tree meanwhile, and then lives on.
    if (cause == BW_DEATH_KILLED) {
        item->generation = 0;
    }
}

void bw_slots_release(bw_slots *slots, uint32_t slot, uint32_t version) {
    bw_index_set_remove(&slots->ring.taken, slot);
    if (--slots->page_counts[slot / BW_PAGE_SLOTS] == 0) {
        bw_index_set_remove(&slots->pages, slot / BW_PAGE_SLOTS);
        slots->pages_changed = true;
    }
    if (--slots->type_counts[version] == 0) {
        bw_index_set_remove(&slots->in_flight, version);
        bw_registry_release(slots->registry, version);
    }
}

void bw_slots_upload(bw_slots *slots, bw_device *device, size_t pages_offset) {
    bw_mirror_upload(device, BW_BINDING_TYPES, slots->types, sizeof(bw_gpu_type),
                     &slots->changed_types);
    if (!slots->pages_changed) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = bw_index_set_next(&slots->pages, 0); i != BW_NONE;
         i = bw_index_set_next(&slots->pages, i + 1)) {
        slots->page_list[count++] = i;
    }
    bw_device_upload(device, BW_BINDING_SCENE, pages_offset, slots->page_list,
                     count * sizeof(uint32_t));
    slots->pages_changed = false;
}

// FNV-1a. Events have no padding.
#include "digest.h"

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3u;
    }
    return digest;
}

uint64_t digest_events(uint64_t digest, const bw_world *world) {
    const bw_events all = bw_world_events(world);
    digest = digest_bytes(digest, all.hits, all.hit_count * sizeof *all.hits);
    digest = digest_bytes(digest, all.deaths, all.death_count * sizeof *all.deaths);
    digest = digest_bytes(digest, all.attack_ends, all.attack_end_count * sizeof *all.attack_ends);
    digest = digest_bytes(digest, all.volleys, all.volley_count * sizeof *all.volleys);
    digest = digest_bytes(digest, all.grazes, all.graze_count * sizeof *all.grazes);
    digest = digest_bytes(digest, all.explosions, all.explosion_count * sizeof *all.explosions);
    return digest_bytes(digest, all.breaks, all.break_count * sizeof *all.breaks);
}

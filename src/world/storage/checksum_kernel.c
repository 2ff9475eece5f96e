// A multiplying hash in 64 lanes, which hide each other's latency. Each round is one to one, so a
// change to a single word always reaches the end of its lane.
#include "base/hash.h"
#include "base/wide/wide.h"
#include "world/storage/snapshot.h"

enum { VECTORS = 8, FETCHED_AHEAD = 4096 };

uint64_t BW_KERNEL(bw_checksum)(const unsigned char *bytes, size_t size) {
    widei states[VECTORS];
    for (size_t k = 0; k < VECTORS; k++) {
        states[k] = widei_set(BW_MIX_SECOND);
    }
    const size_t whole = size / sizeof states * sizeof states;
    for (size_t i = 0; i < whole; i += sizeof states) {
        for (size_t line = 0; line < sizeof states; line += BW_CACHE_LINE) {
            bw_prefetch_after(bytes + i, FETCHED_AHEAD + line);
        }
        for (size_t k = 0; k < VECTORS; k++) {
            const widei words = wide_to_bits(wide_load(bytes + i + k * sizeof(widei)));
            const widei sum = widei_add(states[k], words);
            states[k] = widei_mul(widei_xor(sum, widei_right(sum, 15)), widei_set(BW_MIX_FIRST));
        }
    }
    uint32_t lanes[VECTORS][BW_LANES];
    for (size_t k = 0; k < VECTORS; k++) {
        widei_store(lanes[k], states[k]);
    }
    bw_hash hash = {size};
    bw_hash_bytes(&hash, lanes, sizeof lanes);
    bw_hash_bytes(&hash, bytes + whole, size - whole);
    return hash.state;
}

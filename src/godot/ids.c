// The library's ids as scripts see them. Godot runs on little-endian processors alone, where an
// array of ids and the array of their integers have the same bytes.
#include "ids.h"

#include <string.h>

gd_value pack_ids(const void *ids, size_t count) {
    const gd_value packed = gd_sized(GD(PACKED_INT64_ARRAY), count);
    if (count > 0) {
        memcpy(gd_items(packed), ids, count * sizeof(int64_t));
    }
    return packed;
}

const void *unpack_ids(gd_value packed) {
    const size_t count = gd_size(packed);
    void *ids = gd_scratch(count, sizeof(int64_t));
    return count > 0 ? memcpy(ids, gd_items(packed), count * sizeof(int64_t)) : ids;
}

bool are_paired(gd_value first, gd_value second) {
    return gd_size(first) == gd_size(second) ||
           GD_ERROR("the arrays must be equally long, but have %d and %d items",
                    (int)gd_size(first), (int)gd_size(second));
}

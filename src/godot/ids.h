// The library's ids as scripts see them: each is one integer, which is 0 for none.
#ifndef BW_GODOT_IDS_H
#define BW_GODOT_IDS_H

#include "binding/value.h"

#define PACK_ID(id) ((int64_t)((uint64_t)(id).generation << 32 | (id).index))
#define UNPACK_ID(type, packed) ((type){(uint32_t)(packed), (uint32_t)((uint64_t)(packed) >> 32)})

/// An array of ids of any kind as a PackedInt64Array.
gd_value pack_ids(const void *ids, size_t count);

/// The reverse, in temporary memory.
const void *unpack_ids(gd_value packed);

/// Whether two arrays are equally long. Reports it if they are not.
bool are_paired(gd_value first, gd_value second);

#endif

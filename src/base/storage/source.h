// What a version of a definition keeps of the def that it was made from.
//
// Its links are the references in the def that the simulation follows. They mean something else in
// each world, so they stay out of the digest. Its source is the whole def as a tagged item, which a
// save carries, and from which any later release can make the version again.
#ifndef BW_BASE_STORAGE_SOURCE_H
#define BW_BASE_STORAGE_SOURCE_H

#include "base/hash.h"
#include "base/storage/tagged.h"

typedef struct bw_def_link {
    uint32_t kind;     ///< A bw_member_kind.
    uint32_t words[2]; ///< An id, or a mask of groups and 0.
} bw_def_link;

static inline bw_def_link bw_link_at(const unsigned char *links, uint32_t index) {
    bw_def_link link;
    memcpy(&link, links + index * sizeof link, sizeof link);
    return link;
}

/// Adds all of a checked def but its looks to `digest`, and writes its links.
void bw_source_digest(const bw_table *table, const void *def, bw_hash *digest, bw_writer *links);

#endif

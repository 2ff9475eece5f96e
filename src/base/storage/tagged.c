// Writes and reads tagged items. Recursion is no deeper than DEEPEST.
#include "base/storage/tagged.h"

/// Of items inside items. Forks go deepest, and a def that has been checked stays above this.
#define DEEPEST 16u
/// The size of the largest number or reference. Only longer values drop the zeros at their end.
#define WORD 8u

uint64_t bw_fnv(const unsigned char *bytes, size_t size) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001B3u;
    }
    return hash;
}

uint32_t bw_tag_of(const char *name) {
    return (uint32_t)bw_fnv((const unsigned char *)name, strlen(name));
}

uint64_t bw_blob_begin(bw_writer *writer) {
    bw_write_word(writer, 0);
    return writer->used;
}

void bw_blob_end(bw_writer *writer, uint64_t start) {
    bw_writer size = {writer->bytes, start - sizeof(uint32_t)};
    bw_write_word(&size, (uint32_t)(writer->used - start));
}

uint64_t bw_chunk_begin(bw_writer *writer, const char *name) {
    bw_write_word(writer, bw_tag_of(name));
    return bw_blob_begin(writer);
}

void bw_write_blob(bw_writer *writer, const void *bytes, size_t size) {
    bw_write_word(writer, (uint32_t)size);
    bw_write(writer, bytes, size);
}

bool bw_read_blob(bw_reader *reader, bw_reader *blob) {
    uint32_t size = 0;
    return bw_read(reader, &size, sizeof size) && bw_read_part(reader, size, blob);
}

bool bw_blob_to_name(bw_reader blob, char name[BW_MAX_NAME + 1]) {
    const size_t size = bw_left(&blob);
    if (!bw_expect(&blob, size <= BW_MAX_NAME && memchr(blob.at, 0, size) == NULL, "a name")) {
        return false;
    }
    memcpy(name, blob.at, size);
    name[size] = '\0';
    return true;
}

bool bw_chunks_open(bw_chunks *chunks, bw_reader blob) {
    *chunks = (bw_chunks){.all = blob, .next = blob.at};
    for (; blob.at < blob.end; chunks->count++) {
        uint32_t tag = 0;
        bw_reader value;
        if (!bw_read(&blob, &tag, sizeof tag) || !bw_read_blob(&blob, &value)) {
            return false;
        }
    }
    return true;
}

bool bw_chunks_find(bw_chunks *chunks, const char *name, bw_reader *value) {
    const uint32_t wanted = bw_tag_of(name);
    bw_reader rest = chunks->all;
    rest.at = chunks->next;
    for (uint32_t i = 0; i < chunks->count; i++) {
        rest.at = rest.at < rest.end ? rest.at : chunks->all.at;
        const uint32_t tag = bw_reread_word(&rest);
        if (bw_read_blob(&rest, value) && tag == wanted) {
            chunks->next = rest.at;
            chunks->found++;
            return true;
        }
    }
    return false;
}

bool bw_chunks_close(const bw_chunks *chunks, const char *noun) {
    if (chunks->found != chunks->count) {
        bw_refuse(chunks->all.errors, BW_ERROR_DATA,
                  "%s has %s with something that this release does not know", chunks->all.noun,
                  noun);
    }
    return chunks->found == chunks->count;
}

/// Writes the first WORD bytes of a member's fallback. The rest are zero.
static void fallback_of(const bw_member *member, unsigned char bytes[WORD]) {
    const float single = (float)member->fallback;
    const bool is_whole = member->kind <= BW_HOLDS_TICKS || member->kind == BW_HOLDS_GROUPS;
    const int64_t whole = is_whole ? (int64_t)member->fallback : 0;
    memcpy(bytes, &whole, WORD);
    if (member->kind == BW_HOLDS_FLOATS) {
        memcpy(bytes, &single, sizeof single);
    } else if (member->kind == BW_HOLDS_DOUBLES) {
        memcpy(bytes, &member->fallback, WORD);
    }
}

static size_t size_without_zeros(const unsigned char *value, size_t size) {
    while (size > WORD && value[size - 1] == 0) {
        size--;
    }
    return size;
}

bool bw_is_fallback(const bw_member *member, const unsigned char *value) {
    unsigned char fallback[WORD];
    fallback_of(member, fallback);
    const size_t size = size_without_zeros(value, member->size);
    return size <= WORD && memcmp(value, fallback, size) == 0;
}

bw_pointee bw_pointee_of(const bw_member *member, const void *item) {
    const unsigned char *const bytes = item;
    bw_pointee to = {NULL, 1, member->items != NULL ? member->items->size : 1};
    memcpy(&to.items, bytes + member->offset, sizeof to.items);
    if (member->kind == BW_HOLDS_LIST) {
        uint32_t count = 0;
        memcpy(&count, bytes + member->count_offset, sizeof count);
        to.count = count;
    } else if (member->kind == BW_HOLDS_POINTS) {
        const bw_point_span span = member->points(item);
        to.count = span.count;
        to.stride = span.stride != 0 ? span.stride : sizeof(bw_vec3);
    } else if (member->kind == BW_HOLDS_TEXT && to.items != NULL) {
        to.count = strlen((const char *)to.items) + 1;
    }
    return to.items != NULL && to.count > 0 ? to : (bw_pointee){NULL, 0, 0};
}

static void write_value(bw_writer *writer, const bw_codec *codec, const bw_member *member,
                        const unsigned char *value) {
    uint32_t reference[2];
    if (bw_is_reference(member->kind) && codec->refer != NULL) {
        value = memcpy(reference, value, member->size);
        (void)codec->refer(codec, member->kind, reference);
    }
    if (!bw_is_fallback(member, value)) {
        bw_write_word(writer, bw_tag_of(bw_member_name(member)));
        bw_write_blob(writer, value, size_without_zeros(value, member->size));
    }
}

static void write_pointee(bw_writer *writer, const bw_codec *codec, const bw_member *member,
                          bw_pointee to) {
    const uint64_t chunk = bw_chunk_begin(writer, bw_member_name(member));
    for (size_t i = 0; i < to.count; i++) {
        if (member->items != NULL) {
            bw_tagged_write(writer, codec, member->items, to.items + i * to.stride);
        } else {
            bw_write(writer, to.items + i * to.stride,
                     member->kind == BW_HOLDS_TEXT ? 1 : sizeof(bw_vec3));
        }
    }
    bw_blob_end(writer, chunk);
}

void bw_tagged_write(bw_writer *writer, const bw_codec *codec, const bw_table *table,
                     const void *item) {
    const uint64_t blob = bw_blob_begin(writer);
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        if (member->kind < BW_HOLDS_TEXT) {
            write_value(writer, codec, member, (const unsigned char *)item + member->offset);
        } else if (bw_pointee_of(member, item).count > 0) {
            write_pointee(writer, codec, member, bw_pointee_of(member, item));
        }
    }
    bw_blob_end(writer, blob);
}

/// An item that is being read.
typedef struct reading {
    const bw_codec *codec;
    const bw_table *table;
    unsigned char *item;
    uint32_t depth;
} reading;

static bool read_item(bw_reader *reader, reading into);

/// `stored` is null if the item lacks the member.
static bool read_value(const reading *into, const bw_member *member, const bw_reader *stored) {
    unsigned char *const value = into->item + member->offset;
    unsigned char fallback[WORD];
    fallback_of(member, fallback);
    const size_t size = stored != NULL ? bw_left(stored) : bw_min_u32(member->size, WORD);
    if (size > member->size) {
        return false;
    }
    memset(value, 0, member->size);
    memcpy(value, stored != NULL ? stored->at : fallback, size);
    return !bw_is_reference(member->kind) || into->codec->refer == NULL ||
           into->codec->refer(into->codec, member->kind, value);
}

static void *read_flat(const reading *into, const bw_member *member, bw_reader stored) {
    const size_t size = bw_left(&stored);
    const bool fits = member->kind == BW_HOLDS_TEXT
                          ? size > 0 && stored.end[-1] == 0
                          : size == (uint64_t)member->points(into->item).count * sizeof(bw_vec3);
    void *const copy = bw_expect(&stored, fits, into->table->noun)
                           ? into->codec->take(into->codec->context, size)
                           : NULL;
    return copy != NULL ? memcpy(copy, stored.at, size) : NULL;
}

static void *read_items(const reading *into, const bw_member *member, bw_reader stored) {
    uint32_t count = 0;
    for (bw_reader rest = stored, item; rest.at < rest.end; count++) {
        if (!bw_read_blob(&rest, &item)) {
            return NULL;
        }
    }
    const size_t size = member->items->size;
    const bool fits = into->depth < DEEPEST && (member->kind == BW_HOLDS_LIST || count == 1);
    unsigned char *const items =
        bw_expect(&stored, fits, into->table->noun)
            ? into->codec->take(into->codec->context, (uint64_t)count * size)
            : NULL;
    for (uint32_t i = 0; items != NULL && i < count; i++) {
        if (!read_item(&stored,
                       (reading){into->codec, member->items, items + i * size, into->depth + 1})) {
            return NULL;
        }
    }
    if (member->kind == BW_HOLDS_LIST) {
        memcpy(into->item + member->count_offset, &count, sizeof count);
    }
    return items;
}

static bool read_member(const reading *into, const bw_member *member, bw_chunks *chunks) {
    bw_reader stored;
    const bool is_there = bw_chunks_find(chunks, bw_member_name(member), &stored);
    if (member->kind < BW_HOLDS_TEXT) {
        return bw_expect(&chunks->all, read_value(into, member, is_there ? &stored : NULL),
                         into->table->noun);
    }
    const void *const pointer = !is_there               ? NULL
                                : member->items != NULL ? read_items(into, member, stored)
                                                        : read_flat(into, member, stored);
    memcpy(into->item + member->offset, &pointer, sizeof pointer);
    return pointer != NULL || !is_there;
}

static bool read_item(bw_reader *reader, reading into) {
    bw_reader blob;
    bw_chunks chunks;
    bool good = bw_read_blob(reader, &blob) && bw_chunks_open(&chunks, blob);
    for (uint32_t i = 0; good && i < into.table->count; i++) {
        good = read_member(&into, &into.table->members[i], &chunks);
    }
    return good && bw_chunks_close(&chunks, into.table->noun);
}

bool bw_tagged_read(bw_reader *reader, const bw_codec *codec, const bw_table *table, void *item) {
    return read_item(reader, (reading){codec, table, item, 0});
}

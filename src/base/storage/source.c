// Digests a def. Recursion is no deeper than its forks, which have been checked.
#include "base/storage/source.h"
#include "base/expressions/formulas.h"

/// The text of a def is its formulas. Each counts as if a ';' followed it, but for those of looks.
static void digest_formulas(const bw_member *member, const char *text, bw_hash *digest) {
    bw_formula_text formula = {.end = text != NULL ? text : ""};
    if (!bw_formula_text_next(&formula, false)) {
        return;
    }
    bw_hash_word(digest, bw_tag_of(bw_member_name(member)));
    do {
        for (const char *c = formula.start; c < formula.end; c++) {
            bw_hash_bytes(digest, c, 1);
        }
        bw_hash_word(digest, ';');
    } while (bw_formula_text_next(&formula, false));
    bw_hash_word(digest, 0);
}

static void digest_pointee(const bw_member *member, bw_pointee to, bw_hash *digest,
                           bw_writer *links) {
    for (size_t i = 0; i < to.count; i++) {
        if (member->items != NULL) {
            bw_source_digest(member->items, to.items + i * to.stride, digest, links);
        } else {
            bw_hash_bytes(digest, to.items + i * to.stride, sizeof(bw_vec3));
        }
    }
}

void bw_source_digest(const bw_table *table, const void *def, bw_hash *digest, bw_writer *links) {
    for (uint32_t i = 0; i < table->count; i++) {
        const bw_member *const member = &table->members[i];
        const unsigned char *const value = (const unsigned char *)def + member->offset;
        if (member->kind == BW_HOLDS_TEXT) {
            digest_formulas(member, *(const char *const *)(const void *)value, digest);
            continue;
        }
        const bool is_pointer = member->kind >= BW_HOLDS_TEXT;
        if (member->is_look ||
            (is_pointer ? bw_pointee_of(member, def).count == 0 : bw_is_fallback(member, value))) {
            continue;
        }
        bw_hash_word(digest, bw_tag_of(bw_member_name(member)));
        if (is_pointer) {
            digest_pointee(member, bw_pointee_of(member, def), digest, links);
        } else if (bw_is_reference(member->kind)) {
            bw_def_link link = {(uint32_t)member->kind, {0, 0}};
            memcpy(link.words, value, member->size);
            bw_write(links, &link, sizeof link);
        } else {
            bw_hash_bytes(digest, value, member->size);
        }
    }
    bw_hash_word(digest, 0);
}

// Reading the expressions that stand for numbers.
//
// One that has names in it waits until the reader of its whole definition says whose it is. Only
// then is it known which names have a meaning there.
#ifndef BW_FILE_EXPRESSIONS_H
#define BW_FILE_EXPRESSIONS_H

#include "file/read/reader.h"

/// The least that a number may be where it must be above 0.
#define BW_SMALLEST_POSITIVE 1e-8

/// A number that is being read.
typedef struct bw_number_site {
    const bw_yaml *node;
    const char *key;
    const bw_quantity *quantity;
    void *member; ///< Where it goes; or null if it is fixed, and so may have no names.
    bw_number_type type;
} bw_number_site;

/// Writes the value of text that is no plain number. With names, that is a first value within its
/// quantity. False after a mistake, which is reported at its own column.
bool bw_read_expression(bw_file_reader *reader, const bw_number_site *site, double *number);

/// Some structs that have been read, and whose numbers may have names in them.
typedef struct bw_holders {
    const void *first;
    size_t size;
    uint32_t count;
    /// What they are to the core, whose table then says what each number may have. For the scene's
    /// own it is BW_HOLDER_COUNT.
    bw_holder holder;
    uint32_t names; ///< No others have a meaning in them.
} bw_holders;

#define BW_HOLDERS(items, count, holder)                                                           \
    { (items), sizeof *(items), (count), (holder), ~0u }
#define BW_SCENE_HOLDERS(items, count, names)                                                      \
    { (items), sizeof *(items), (count), BW_HOLDER_COUNT, (names) }

/// Accepts the waiting expressions that lie in these structs, and reports any other as a mistake.
/// Each member is brought within the range that the core allows it. Returns the `formulas` of a def
/// that has the core's among them, or null.
const char *bw_take_formulas(bw_file_reader *reader, const bw_holders *holders, size_t count);

/// Whether an expression waits for a member.
bool bw_read_is_waiting(const bw_file_reader *reader, const void *member);

/// For a member that breaks a rule about several numbers. If an expression waits for it, that is no
/// mistake: this warns that it is not as `expected`, and returns true. The caller then gives the
/// member any value that the core accepts, since the expression will replace that.
bool bw_read_excuse(bw_file_reader *reader, const void *member, const char *expected);

/// Raises the lowest value of the expression that may be waiting for a member, and so the member.
void bw_read_at_least(bw_file_reader *reader, const void *member, double low);

/// Does that for each of three lengths. Returns false if a plain one is negative.
bool bw_read_lengths_at_least(bw_file_reader *reader, const bw_vec3 *lengths, double low);

/// Multiplies a member that has been read, and the expression that may be waiting for it.
void bw_read_rescale(bw_file_reader *reader, double *member, double factor);

/// Adds to a whole number that has been read into a float. The expression that may be waiting for
/// it is rounded, and then gets the same.
void bw_read_add_fraction(bw_file_reader *reader, float *member, float fraction);

#endif

// Reading a document's maps into structs, by tables that say what each key means.
//
// Readers go on harmlessly after a mistake, since only the first is kept. Each takes a null node as
// a key that was left out.
#ifndef BW_FILE_READER_H
#define BW_FILE_READER_H

#include "base/maths.h"
#include "file/assets.h"
#include "file/model.h"
#include "file/yaml/document.h"

#define BW_DEGREE (BW_PI / 180.0)

typedef struct bw_file_reader {
    bw_file *file;
    bw_mistakes *mistakes;
    bw_asset_source assets;
    bool is_trial;    ///< The file is only being checked, so its assets are not opened.
    bw_store scratch; ///< Lasts while the file is read.
    /// The variations that have been read since the last bw_take_variations.
    bw_variation variations[BW_MAX_VARIATIONS];
    uint32_t variation_count;
    bw_array waiting;           ///< The expressions with names, since the last bw_take_formulas.
    uint32_t draws;             ///< Each `random` so far.
    const char **beam_formulas; ///< By beam: what an emitter that fires it adds to its own.
    size_t layer_count, path_count, triangle_count; ///< In the whole file so far.
    size_t bulletml_bytes;                          ///< In the whole file so far.
    bw_place group_places[32];                      ///< Where each group was last named.
    bw_lookup mesh_keys;                            ///< Each mesh's path and options.
    bw_array meshes;                                ///< By key: what was made of that mesh.
    bw_lookup part_keys;                            ///< Each part's target and name.
    bw_array part_numbers;                          ///< By key: that part's number in the scene.
} bw_file_reader;

/// The values that a number may have.
typedef struct bw_quantity {
    const char *expected; ///< The words after "must be" in a message.
    double low, high;
    double unit; ///< The number is multiplied by this.
    bool excludes_low;
    bool is_whole;
    const char *word; ///< Such as "forever", which means `word_value`. May be null.
    double word_value;
} bw_quantity;

extern const bw_quantity bw_any_number, bw_not_negative, bw_positive, bw_share;
extern const bw_quantity bw_angle, bw_angle_not_negative, bw_duration, bw_positive_duration;
extern const bw_quantity bw_whole, bw_whole_or_unlimited, bw_count, bw_count_or_unlimited;
extern const bw_quantity bw_team_number, bw_user_number, bw_time_scale_number;

typedef enum bw_meaning {
    BW_MEANS_OTHER, ///< The table only allows the key: the caller reads its value.
    BW_MEANS_NUMBER,
    BW_MEANS_VECTOR,
    BW_MEANS_AXIS, ///< A vector that is not zero.
    BW_MEANS_BOOL,
    BW_MEANS_CHOICE,
    BW_MEANS_GROUPS,
    BW_MEANS_COLOR,
    BW_MEANS_REFERENCE,
    BW_MEANS_MAP,
} bw_meaning;

/// One key, and the member that it fills.
typedef struct bw_rule {
    const char *key;
    const bw_quantity *quantity;
    const char *const *choices; ///< In the order of their values, then null.
    const struct bw_keys *keys;
    size_t offset, size;
    bw_meaning meaning;
    bw_section section;
    bw_field field;
    bool varies; ///< Whether it may be a map that varies `field`.
    bool is_required;
} bw_rule;

/// The keys of one kind of map.
typedef struct bw_keys {
    const char *name;           ///< As in the JSON Schema's definitions.
    const bw_rule *rules;       ///< Ended by one with no key.
    const struct bw_keys *more; ///< Further keys of the same struct. May be null.
} bw_keys;

// The parts of a rule's initialiser.
#define BW_MEMBER(type, member)                                                                    \
    .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)
#define BW_NUMBER(values) .meaning = BW_MEANS_NUMBER, .quantity = &(values)
#define BW_CHOICE(words) .meaning = BW_MEANS_CHOICE, .choices = (words)
#define BW_REFERENCE(to) .meaning = BW_MEANS_REFERENCE, .section = (to)
#define BW_MAP(table) .meaning = BW_MEANS_MAP, .keys = &(table)
#define BW_VARIES(which) .varies = true, .field = (which)
#define BW_VECTOR .meaning = BW_MEANS_VECTOR
#define BW_AXIS .meaning = BW_MEANS_AXIS
#define BW_BOOL .meaning = BW_MEANS_BOOL
#define BW_GROUPS .meaning = BW_MEANS_GROUPS
#define BW_COLOR .meaning = BW_MEANS_COLOR
#define BW_OTHER .meaning = BW_MEANS_OTHER
#define BW_REQUIRED .is_required = true

bool bw_read_failed(const bw_file_reader *reader);

/// Zeroed room that lasts as long as the file, or null after a mistake.
void *bw_read_take(bw_file_reader *reader, const bw_yaml *node, size_t count, size_t item_size);

/// A copy of `text` that lasts as long as the file; empty after a mistake.
const char *bw_read_keep(bw_file_reader *reader, const bw_yaml *node, const char *text);

/// Adds to the file's warnings, unless there has been a mistake.
void bw_read_warn(bw_file_reader *reader, bw_place place, const char *cause);

/// Reports that the value of `key` must be what is `expected`, and is not. Returns false.
bool bw_read_wrong(bw_file_reader *reader, const bw_yaml *node, const char *key,
                   const char *expected);

/// How many items or pairs a list or a map has. An empty value has none.
uint32_t bw_read_length(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        bw_yaml_kind kind, uint32_t limit);

// Each of these returns zero on a mistake.

double bw_read_number(bw_file_reader *reader, const bw_yaml *node, const char *key,
                      const bw_quantity *quantity);
/// A list of two numbers, which takes `z` as its third, or of three.
bw_vec3 bw_read_vector(bw_file_reader *reader, const bw_yaml *node, const char *key, float z);
bool bw_read_bool(bw_file_reader *reader, const bw_yaml *node, const char *key);
uint32_t bw_read_choice(bw_file_reader *reader, const bw_yaml *node, const char *key,
                        const char *const *choices);
uint32_t bw_read_color(bw_file_reader *reader, const bw_yaml *node, const char *key);
uint32_t bw_read_groups(bw_file_reader *reader, const bw_yaml *node, const char *key);

// These read a number, or a vector, to its own place in the model, so that it may have names in it.

void bw_read_member(bw_file_reader *reader, const bw_yaml *node, const char *key,
                    const bw_quantity *quantity, void *member, bw_number_type type);
#define BW_READ_MEMBER(reader, node, key, quantity, member)                                        \
    bw_read_member(reader, node, key, quantity, &(member), BW_NUMBER_TYPE(member))
void bw_read_vector_member(bw_file_reader *reader, const bw_yaml *node, const char *key, float z,
                           bw_vec3 *member);

/// Whether `node` is text that can be a name.
bool bw_read_name(bw_file_reader *reader, const bw_yaml *node, const char *key);

/// Writes the id, of any kind, of what `node` names in `section`.
void bw_read_reference(bw_file_reader *reader, const bw_yaml *node, const char *key,
                       bw_section section, void *id);

/// Reads the map `node`, the value of `key`, into `object`. False after any mistake.
bool bw_read_map(bw_file_reader *reader, const bw_yaml *node, const char *key, const bw_keys *keys,
                 void *object);

/// Which of the `choices` is a key of `map`, or BW_NOT_FOUND. Several are a mistake, and so is
/// none if one `is_required`.
uint32_t bw_read_one_of(bw_file_reader *reader, const bw_yaml *map, const char *const *choices,
                        bool is_required);

/// Makes each of the null-ended `keys` a mistake in `map`, since it does not apply to `what`.
void bw_read_none_of(bw_file_reader *reader, const bw_yaml *map, const char *const *keys,
                     const char *what);

/// If `node` is a map that varies a number as `field`, reads that and returns its `base`.
/// Otherwise returns `node`.
const bw_yaml *bw_read_variations(bw_file_reader *reader, const bw_yaml *node, const char *key,
                                  const bw_quantity *quantity, bw_field field);

/// Hands over the variations that have been read.
bw_variation *bw_take_variations(bw_file_reader *reader, const bw_yaml *node, uint32_t *count);

#endif

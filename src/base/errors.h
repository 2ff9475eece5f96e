// Refusals, and the checks that entry points make of what the host passes.
#ifndef BW_BASE_ERRORS_H
#define BW_BASE_ERRORS_H

#include "base/compiler.h"

#include <bulletweave/base.h>

/// Where an object's refusals go.
typedef struct bw_errors {
    bw_error last;
    const char *call; ///< The entry point that is running; it starts each message. May be null.
    bw_error_fn *callback;
    void *context;
} bw_errors;

/// Records a refusal and tells the callback. Control characters become '?'.
void bw_refuse(bw_errors *errors, bw_result code, const char *format, ...) BW_PRINTF(3);

/// BW_OK if `succeeded`, or else the code of the refusal that was just recorded.
static inline bw_result bw_result_of(const bw_errors *errors, bool succeeded) {
    return succeeded ? BW_OK : (bw_result)errors->last.code;
}

/// Ends a check that belongs to no object: copies its outcome to `error`, unless that is null.
static inline bw_result bw_errors_report(const bw_errors *errors, bw_error *error) {
    if (error != NULL) {
        *error = errors->last;
    }
    return (bw_result)errors->last.code;
}

/// Whether a number is finite and at most BW_MAX_MAGNITUDE either side of zero.
static inline bool bw_is_sane(double value) {
    return value >= -BW_MAX_MAGNITUDE && value <= BW_MAX_MAGNITUDE;
}

static inline bool bw_is_sane_vec3(bw_vec3 v) {
    return bw_is_sane((double)v.x) && bw_is_sane((double)v.y) && bw_is_sane((double)v.z);
}

// Each check returns true if the value is good, and otherwise refuses it under `name`.

static inline bool bw_check_pointer(bw_errors *errors, const char *name, const void *pointer) {
    if (pointer == NULL) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is null", name);
    }
    return pointer != NULL;
}

/// The pointer may be null if `count` is 0.
static inline bool bw_check_array(bw_errors *errors, const char *name, const void *items,
                                  size_t count) {
    return count == 0 || bw_check_pointer(errors, name, items);
}

bool bw_check_range(bw_errors *errors, const char *name, double value, double low, double high);
bool bw_check_count(bw_errors *errors, const char *name, uint64_t value, uint64_t low,
                    uint64_t high);
bool bw_check_number(bw_errors *errors, const char *name, double value);
/// A number that is not negative.
bool bw_check_size(bw_errors *errors, const char *name, double value);
/// A time that is not negative and may be BW_FOREVER or infinite.
bool bw_check_duration(bw_errors *errors, const char *name, double value);
bool bw_check_vec3(bw_errors *errors, const char *name, bw_vec3 value);
/// A vector that is long enough to be normalised.
bool bw_check_direction(bw_errors *errors, const char *name, bw_vec3 value);
bool bw_check_quat(bw_errors *errors, const char *name, bw_quat value);
bool bw_check_transform(bw_errors *errors, const char *name, bw_transform value);
/// A name that is null, or else 1 to BW_MAX_NAME bytes.
bool bw_check_name(bw_errors *errors, const char *name, const char *value);
/// Zero, or a multiple of 4 that is at least `item_size`.
bool bw_check_stride(bw_errors *errors, const char *name, size_t stride, size_t item_size);
/// The host's block, for an object that takes `needed` bytes, or 0 if size_t cannot count them.
bool bw_check_block(bw_errors *errors, const void *memory, size_t size, size_t needed);
/// Reserved words, which a later version may give a meaning, are zero.
bool bw_check_reserved(bw_errors *errors, const char *name, const void *words, size_t size);

/// Refuses an id that is null or stale.
void bw_refuse_id(bw_errors *errors, const char *name, uint32_t index, uint32_t generation);
/// Refuses something that needs `needed` places of a capacity of which `left` are free.
void bw_refuse_capacity(bw_errors *errors, const char *name, uint64_t capacity, uint64_t needed,
                        uint64_t left);

/// In a validator, which returns what is wrong or else null: returns `problem` unless `holds`.
#define BW_REQUIRE(holds, problem)                                                                 \
    do {                                                                                           \
        if (!(holds)) {                                                                            \
            return problem;                                                                        \
        }                                                                                          \
    } while (0)

#endif

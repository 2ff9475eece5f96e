// Words refusals, and checks the host's values.
#include "base/errors.h"

#include "base/maths.h"

#include <stdarg.h>
#include <stdio.h>

/// Below this length, a vector has no direction that can be trusted.
#define SHORTEST_DIRECTION 1e-15

void bw_refuse(bw_errors *errors, bw_result code, const char *format, ...) {
    char *const message = errors->last.message;
    const size_t size = sizeof errors->last.message;
    const int prefix = errors->call != NULL ? snprintf(message, size, "%.64s: ", errors->call) : 0;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + prefix, size - (size_t)prefix, format, arguments);
    va_end(arguments);
    for (char *c = message; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7F) {
            *c = '?';
        }
    }
    errors->last.code = (uint32_t)code;
    if (errors->callback != NULL) {
        errors->callback(errors->context, &errors->last);
    }
}

bool bw_check_range(bw_errors *errors, const char *name, double value, double low, double high) {
    if (value >= low && value <= high) {
        return true;
    }
    bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", name, value, low,
              high);
    return false;
}

bool bw_check_count(bw_errors *errors, const char *name, uint64_t value, uint64_t low,
                    uint64_t high) {
    if (value >= low && value <= high) {
        return true;
    }
    bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is %.0f, but must be from %.0f to %.0f", name,
              (double)value, (double)low, (double)high);
    return false;
}

bool bw_check_number(bw_errors *errors, const char *name, double value) {
    return bw_check_range(errors, name, value, -BW_MAX_MAGNITUDE, BW_MAX_MAGNITUDE);
}

bool bw_check_size(bw_errors *errors, const char *name, double value) {
    return bw_check_range(errors, name, value, 0.0, BW_MAX_MAGNITUDE);
}

bool bw_check_duration(bw_errors *errors, const char *name, double value) {
    // The comparison leaves room for a BW_FOREVER that has been through a float.
    return value > BW_FOREVER / 2 || bw_check_size(errors, name, value);
}

bool bw_check_vec3(bw_errors *errors, const char *name, bw_vec3 value) {
    if (bw_is_sane_vec3(value)) {
        return true;
    }
    bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is (%g, %g, %g), but must be finite and within %g",
              name, (double)value.x, (double)value.y, (double)value.z, BW_MAX_MAGNITUDE);
    return false;
}

bool bw_check_direction(bw_errors *errors, const char *name, bw_vec3 value) {
    if (!bw_check_vec3(errors, name, value)) {
        return false;
    }
    if (bw_length(bw_vec_from(value)) < SHORTEST_DIRECTION) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is (%g, %g, %g), which has no direction", name,
                  (double)value.x, (double)value.y, (double)value.z);
        return false;
    }
    return true;
}

static bool check_rotation(bw_errors *errors, const char *name, const char *field, bw_quat q) {
    const bw_rotation r = bw_rotation_from(q);
    const double length = sqrt(bw_dot(r.v, r.v) + r.w * r.w);
    if (length >= SHORTEST_DIRECTION && length <= BW_MAX_MAGNITUDE) {
        return true;
    }
    bw_refuse(errors, BW_ERROR_ARGUMENT, "%s%s is (%g, %g, %g, %g), which is not a rotation", name,
              field, r.v.x, r.v.y, r.v.z, r.w);
    return false;
}

bool bw_check_quat(bw_errors *errors, const char *name, bw_quat value) {
    return check_rotation(errors, name, "", value);
}

bool bw_check_transform(bw_errors *errors, const char *name, bw_transform value) {
    if (!bw_is_sane_vec3(value.position)) {
        char field[128];
        (void)snprintf(field, sizeof field, "%s.position", name);
        return bw_check_vec3(errors, field, value.position);
    }
    return check_rotation(errors, name, ".rotation", value.rotation);
}

bool bw_check_name(bw_errors *errors, const char *name, const char *value) {
    if (value == NULL) {
        return true;
    }
    size_t length = 0;
    while (length <= BW_MAX_NAME && value[length] != '\0') {
        length++;
    }
    if (length == 0 || length > BW_MAX_NAME) {
        bw_refuse(errors, BW_ERROR_ARGUMENT, "%s is \"%.40s\", but must have 1 to %d bytes", name,
                  value, BW_MAX_NAME);
        return false;
    }
    return true;
}

bool bw_check_stride(bw_errors *errors, const char *name, size_t stride, size_t item_size) {
    const size_t widest = 1u << 20;
    if (stride == 0 || (stride >= item_size && stride <= widest && stride % 4 == 0)) {
        return true;
    }
    bw_refuse(errors, BW_ERROR_ARGUMENT,
              "%s is %.0f, but must be 0 or a multiple of 4 from %u to %u", name, (double)stride,
              (unsigned)item_size, (unsigned)widest);
    return false;
}

bool bw_check_block(bw_errors *errors, const void *memory, size_t size, size_t needed) {
    if (needed == 0) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "def needs more memory than can be addressed");
        return false;
    }
    if (size < needed) {
        bw_refuse(errors, BW_ERROR_CAPACITY, "size is %.0f, but def needs %.0f bytes", (double)size,
                  (double)needed);
        return false;
    }
    return bw_check_pointer(errors, "memory", memory);
}

bool bw_check_reserved(bw_errors *errors, const char *name, const void *words, size_t size) {
    const unsigned char *const bytes = words;
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++) {
        any |= bytes[i];
    }
    if (any != 0) {
        bw_refuse(errors, BW_ERROR_ARGUMENT,
                  "%s.reserved is not zero: start from the struct's default function", name);
    }
    return any == 0;
}

void bw_refuse_id(bw_errors *errors, const char *name, uint32_t index, uint32_t generation) {
    bw_refuse(errors, BW_ERROR_STALE_ID, "%s is {%u, %u}, a %s id", name, index, generation,
              generation == 0 ? "null" : "stale");
}

void bw_refuse_capacity(bw_errors *errors, const char *name, uint64_t capacity, uint64_t needed,
                        uint64_t left) {
    bw_refuse(errors, BW_ERROR_CAPACITY, "%s (%.0f) ran out: %.0f needed, %.0f free", name,
              (double)capacity, (double)needed, (double)left);
}

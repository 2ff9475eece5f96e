// Reads decimal numbers, the same way in every locale.
#ifndef BW_BASE_EXPRESSIONS_NUMBER_H
#define BW_BASE_EXPRESSIONS_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/// Reads the number, such as -1, .5 or 1e3, at the start of `length` bytes. Returns how many bytes
/// it takes, or 0 if there is none. A number that is too large for a double becomes infinite.
size_t bw_number_scan(const char *text, size_t length, double *number);

/// As bw_number_scan, but false unless all `length` bytes are the number.
bool bw_number_parse(const char *text, size_t length, double *number);

#endif

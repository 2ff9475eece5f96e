// A file that takes its name only once it is whole, so that a failure leaves the old one.
#ifndef BW_CLI_OUTPUT_H
#define BW_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output_file {
    FILE *stream;
    const char *path;
    char *draft_path;
} output_file;

/// False, with a message, if the file cannot be made.
bool output_open(output_file *output, const char *path);

/// Puts the file in its place if `is_complete`, or else drops it. False if it is not in its place,
/// with a message if it could not be written.
bool output_close(output_file *output, bool is_complete);

#endif

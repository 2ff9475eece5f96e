// A player's route as CSV, in rows of time,x,y,z.
#ifndef BW_CLI_PATH_FILE_H
#define BW_CLI_PATH_FILE_H

#include "preview/route.h"

#include <stdio.h>

/// Reads the file at `path` into an empty route, or leaves that empty if `path` is null.
/// False, with a message, at the first mistake.
bool path_file_read(const char *path, route *way);

/// Reading it again gives the same places, bit for bit.
void path_file_write(FILE *stream, const route *way);

#endif

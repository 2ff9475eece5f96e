// Reads a whole file from disk.
#ifndef BW_TEXT_DISK_H
#define BW_TEXT_DISK_H

#include <stddef.h>

/// Reads the file at `path`, which is UTF-8 on every platform. Returns 0 or an errno value: EFBIG
/// if it has more than `max_size` bytes. Whatever the result, free `*bytes`.
int bw_disk_read(const char *path, size_t max_size, void **bytes, size_t *size);

#endif

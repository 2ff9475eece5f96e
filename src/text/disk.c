// Reads a whole file from disk.
#include "text/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#endif

/// Paths are UTF-8, which Windows' fopen would read in the user's code page.
static FILE *open_stream(const char *path) {
#ifdef _WIN32
    wchar_t wide[4096];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, 4096) > 0) {
        return _wfopen(wide, L"rb");
    }
#endif
    return fopen(path, "rb");
}

/// The bytes that are left in a stream, or 0 if it cannot say, as a pipe cannot.
static size_t bytes_left(FILE *stream) {
    const long here = ftell(stream);
    if (here < 0 || fseek(stream, 0, SEEK_END) != 0) {
        return 0;
    }
    const long end = ftell(stream);
    return fseek(stream, here, SEEK_SET) == 0 && end > here ? (size_t)(end - here) : 0;
}

static int last_error(void) {
    return errno != 0 ? errno : EIO;
}

static int read_stream(FILE *stream, size_t max_size, void **bytes, size_t *size) {
    for (size_t wanted = 4096;;) {
        char *larger = realloc(*bytes, *size + wanted);
        if (!larger) {
            return ENOMEM;
        }
        *bytes = larger;
        const size_t count = fread(larger + *size, 1, wanted, stream);
        *size += count;
        if (ferror(stream)) {
            return last_error();
        }
        const size_t left = count < wanted ? 0 : bytes_left(stream);
        if (*size > max_size || left > max_size - *size) {
            return EFBIG;
        }
        if (count < wanted) {
            return 0;
        }
        wanted = left > 0 ? left + 1 : *size / 2;
    }
}

int bw_disk_read(const char *path, size_t max_size, void **bytes, size_t *size) {
    *bytes = NULL;
    *size = 0;
    FILE *stream = open_stream(path);
    if (!stream) {
        return last_error();
    }
    const int error = read_stream(stream, max_size, bytes, size);
    (void)fclose(stream);
    return error;
}

// Where a file's bytes, and those of the assets that it names, come from.
#include "assets.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#endif

static bool fail(bw_asset *asset, const char *problem) {
    (void)snprintf(asset->problem, sizeof asset->problem, "%s", problem);
    return false;
}

static bool fail_too_large(bw_asset *asset, size_t max_size) {
    (void)snprintf(asset->problem, sizeof asset->problem,
                   "it is too large: the size limit is %u MiB", (unsigned)(max_size >> 20));
    return false;
}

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

static bool read_stream(bw_asset *asset, FILE *stream, size_t max_size) {
    for (size_t wanted = 4096;;) {
        char *bytes = realloc(asset->from_disk, asset->size + wanted);
        if (!bytes) {
            return fail(asset, "out of memory");
        }
        asset->bytes = asset->from_disk = bytes;
        const size_t count = fread(bytes + asset->size, 1, wanted, stream);
        asset->size += count;
        if (ferror(stream)) {
            return fail(asset, strerror(errno));
        }
        const size_t left = count < wanted ? 0 : bytes_left(stream);
        if (asset->size > max_size || left > max_size - asset->size) {
            return fail_too_large(asset, max_size);
        }
        if (count < wanted) {
            return true;
        }
        wanted = left > 0 ? left + 1 : asset->size / 2;
    }
}

static bool read_disk(bw_asset *asset, const char *path, size_t max_size) {
    FILE *stream = open_stream(path);
    if (!stream) {
        return fail(asset, strerror(errno));
    }
    const bool is_read = read_stream(asset, stream, max_size);
    (void)fclose(stream);
    return is_read;
}

static bool ask_host(bw_asset *asset, const bw_assets *hook, const char *path, size_t max_size) {
    if (!hook || !hook->open) {
        return fail(asset, "the file was read from memory, with no hook for assets");
    }
    asset->bytes = hook->open(hook->context, path, &asset->size);
    if (!asset->bytes) {
        return fail(asset, "there is no such asset");
    }
    return asset->size <= max_size || fail_too_large(asset, max_size);
}

static bool remember(bw_asset *asset, const bw_asset_source *source, const char *path) {
    if (!source->opened || bw_lookup_find(source->opened, path) != BW_NOT_FOUND) {
        return true;
    }
    const char *copy = bw_store_text(source->store, path, strlen(path));
    return (copy && bw_lookup_add(source->opened, copy) != BW_NOT_FOUND) ||
           fail(asset, "out of memory");
}

bool bw_asset_open(bw_asset *asset, const bw_asset_source *source, const char *path,
                   size_t max_size) {
    *asset = (bw_asset){0};
    const bool is_read = source->is_disk ? read_disk(asset, path, max_size)
                                         : ask_host(asset, source->hook, path, max_size);
    if (is_read && remember(asset, source, path)) {
        return true;
    }
    bw_asset_close(asset, source);
    return false;
}

void bw_asset_close(bw_asset *asset, const bw_asset_source *source) {
    if (!source->is_disk && asset->bytes && source->hook->close) {
        source->hook->close(source->hook->context, asset->bytes);
    }
    free(asset->from_disk);
    asset->bytes = asset->from_disk = NULL;
}

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

char *bw_asset_path(bw_store *store, const char *file_name, const char *path) {
    const bool has_drive = path[0] != '\0' && path[1] == ':' && is_separator(path[2]);
    size_t directory = is_separator(path[0]) || has_drive ? 0 : strlen(file_name);
    while (directory > 0 && !is_separator(file_name[directory - 1])) {
        directory--;
    }
    while (path[0] == '.' && is_separator(path[1]) && !is_separator(path[2])) {
        path += 2;
    }
    const size_t length = strlen(path);
    char *joined = bw_store_take(store, directory + length + 1, 1);
    if (!joined) {
        return NULL;
    }
    memcpy(joined, file_name, directory);
    joined[directory + length] = '\0';
    for (size_t i = 0; i < length; i++) {
        joined[directory + i] = (char)(is_separator(path[i]) ? '/' : path[i]);
    }
    return joined;
}

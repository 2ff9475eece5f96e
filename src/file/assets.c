// Where a file's bytes, and those of the assets that it names, come from.
#include "file/assets.h"

#include "text/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fail(bw_asset *asset, const char *problem) {
    (void)snprintf(asset->problem, sizeof asset->problem, "%s", problem);
    return false;
}

static bool fail_too_large(bw_asset *asset, size_t max_size) {
    (void)snprintf(asset->problem, sizeof asset->problem,
                   "it is too large: the size limit is %u MiB", (unsigned)(max_size >> 20));
    return false;
}

static bool read_disk(bw_asset *asset, const char *path, size_t max_size) {
    const int error = bw_disk_read(path, max_size, &asset->from_disk, &asset->size);
    asset->bytes = asset->from_disk;
    if (error == EFBIG) {
        return fail_too_large(asset, max_size);
    }
    return error == 0 || fail(asset, strerror(error));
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

// Where a file's bytes, and those of the assets that it names, come from.
#ifndef BW_FILE_ASSETS_H
#define BW_FILE_ASSETS_H

#include "file/storage.h"

#include <bulletweave/file.h>

/// The disk, or else the host's hook, which may be null.
typedef struct bw_asset_source {
    const bw_assets *hook;
    bool is_disk;
    bw_store *store;   ///< Holds the paths in `opened`.
    bw_lookup *opened; ///< Receives the path of each asset that is read. May be null.
} bw_asset_source;

/// The bytes of an open asset, or why there are none.
typedef struct bw_asset {
    const void *bytes;
    size_t size;
    void *from_disk;
    char problem[128];
} bw_asset;

/// Opens `path`, unless it has more than `max_size` bytes, which is a whole number of MiB.
bool bw_asset_open(bw_asset *asset, const bw_asset_source *source, const char *path,
                   size_t max_size);

void bw_asset_close(bw_asset *asset, const bw_asset_source *source);

/// `path` as seen from the directory of `file_name`, with forward slashes. Null if memory ran out.
char *bw_asset_path(bw_store *store, const char *file_name, const char *path);

#endif

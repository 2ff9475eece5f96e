// The meshes and BulletML files that an attack file may name.
#ifndef PLAYGROUND_ASSETS_H
#define PLAYGROUND_ASSETS_H

#include <bulletweave/file.h>

/// Offers an asset to later files, and takes over `path` and `bytes`, which come from malloc.
void assets_add(char *path, void *bytes, size_t size);

void assets_clear(void);

/// Gives the first asset of the same path, or else of the same name in any folder, since a browser
/// does not tell from which folder a file was opened.
bw_assets assets_source(void);

#endif

// The meshes and BulletML files that an attack file may name.
#include "assets.h"

#include <stdlib.h>
#include <string.h>

typedef struct asset {
    struct asset *next;
    char *path;
    void *bytes;
    size_t size;
} asset;

static asset *first;
static asset **end = &first;

void assets_add(char *path, void *bytes, size_t size) {
    *end = malloc(sizeof **end);
    if (*end) {
        **end = (asset){NULL, path, bytes, size};
        end = &(*end)->next;
    }
}

void assets_clear(void) {
    while (first) {
        asset *next = first->next;
        free(first->path);
        free(first->bytes);
        free(first);
        first = next;
    }
    end = &first;
}

static const char *name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const void *open_asset(void *context, const char *path, size_t *size) {
    (void)context;
    const asset *found = NULL;
    for (const asset *one = first; one && !(found && strcmp(found->path, path) == 0);
         one = one->next) {
        if (strcmp(one->path, path) == 0 ||
            (!found && strcmp(name_in(one->path), name_in(path)) == 0)) {
            found = one;
        }
    }
    *size = found ? found->size : 0;
    return found ? found->bytes : NULL;
}

bw_assets assets_source(void) {
    return (bw_assets){.open = open_asset};
}

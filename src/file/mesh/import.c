// Reads glTF, FBX, PLY and STL meshes through assimp, in builds that have it.
#include "file/mesh/import.h"

#ifndef BW_HAS_ASSIMP

bool bw_surface_import(bw_surface *surface, const char *path, const bw_asset *asset,
                       const bw_asset_source *source) {
    (void)path;
    (void)asset;
    (void)source;
    return bw_surface_fail(surface, "this build has no assimp, so it reads only OBJ meshes");
}

#else

#include "file/mesh/nodes.h"
#include "file/mesh/ply.h"
#include "text/characters.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/// assimp's file system: the model that is open already, and the source of any other file.
typedef struct model_files {
    struct aiFileIO io;
    const char *path;
    const bw_asset *asset;
    const bw_asset_source *source;
} model_files;

typedef struct stream {
    struct aiFile file;
    bw_asset asset;
    size_t at;
    bool owns_asset;
} stream;

static stream *stream_of(struct aiFile *file) {
    return (stream *)file;
}

static size_t stream_read(struct aiFile *file, char *items, size_t item_size, size_t count) {
    stream *from = stream_of(file);
    const size_t left = item_size ? (from->asset.size - from->at) / item_size : 0;
    const size_t taken = count < left ? count : left;
    if (taken > 0) {
        memcpy(items, (const char *)from->asset.bytes + from->at, taken * item_size);
        from->at += taken * item_size;
    }
    return taken;
}

static size_t stream_tell(struct aiFile *file) {
    return stream_of(file)->at;
}

static size_t stream_size(struct aiFile *file) {
    return stream_of(file)->asset.size;
}

static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *in = stream_of(file);
    size_t at = origin == aiOrigin_CUR ? in->at + offset : offset;
    if (origin == aiOrigin_END) {
        at = in->asset.size - offset;
    }
    if (at > in->asset.size) {
        return aiReturn_FAILURE;
    }
    in->at = at;
    return aiReturn_SUCCESS;
}

/// Undoes the escapes, such as %20, in a URI.
static void unescape(char *uri) {
    char *end = uri;
    for (; *uri; uri++) {
        *end = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            const char digits[] = {uri[1], uri[2], '\0'};
            *end = (char)strtoul(digits, NULL, 16);
            uri += 2;
        }
        end++;
    }
    *end = '\0';
}

/// assimp puts the model's folder before a buffer's URI, and leaves the URI's escapes in. Not all
/// exporters escape a `%` in a file's name, so the path is also tried as it is.
static bool open_buffer(const model_files *files, const char *path, bw_asset *asset) {
    size_t folder = 0;
    for (size_t i = 0; path[i] && path[i] == files->path[i]; i++) {
        folder = path[i] == '/' || path[i] == '\\' ? i + 1 : folder;
    }
    bw_store store = {0};
    char *plain = bw_store_text(&store, path, strlen(path));
    if (plain) {
        unescape(plain + folder);
    }
    const bool is_open = (plain && strcmp(plain, path) != 0 &&
                          bw_asset_open(asset, files->source, plain, BW_FILE_MAX_ASSET_BYTES)) ||
                         bw_asset_open(asset, files->source, path, BW_FILE_MAX_ASSET_BYTES);
    bw_store_free(&store);
    return is_open;
}

static struct aiFile *stream_open(struct aiFileIO *io, const char *path, const char *mode) {
    const model_files *files = (const model_files *)io;
    stream *opened = mode[0] == 'r' ? calloc(1, sizeof *opened) : NULL;
    if (!opened) {
        return NULL;
    }
    opened->file = (struct aiFile){.ReadProc = stream_read,
                                   .TellProc = stream_tell,
                                   .FileSizeProc = stream_size,
                                   .SeekProc = stream_seek};
    opened->asset = *files->asset;
    opened->owns_asset = strcmp(path, files->path) != 0;
    if (opened->owns_asset && !open_buffer(files, path, &opened->asset)) {
        free(opened);
        return NULL;
    }
    return &opened->file;
}

static void stream_close(struct aiFileIO *io, struct aiFile *file) {
    stream *closed = stream_of(file);
    if (closed->owns_asset) {
        bw_asset_close(&closed->asset, ((const model_files *)io)->source);
    }
    free(closed);
}

/// Meshes need none of these, and a fault in one would lose the model.
static void leave_out_extras(struct aiPropertyStore *options) {
    static const char *const extras[] = {
        AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS};
    for (size_t i = 0; i < sizeof extras / sizeof *extras; i++) {
        aiSetImportPropertyInteger(options, extras[i], 0);
    }
}

static bool read_scene(bw_surface *surface, model_files *files, const bw_gltf *gltf) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    leave_out_extras(options);
    const struct aiScene *scene = aiImportFileExWithProperties(files->path, 0, &files->io, options);
    const bool is_read = scene ? bw_surface_add_scene(surface, scene, gltf)
                               : bw_surface_fail(surface, aiGetErrorString());
    aiReleaseImport(scene);
    aiReleasePropertyStore(options);
    return is_read;
}

bool bw_surface_import(bw_surface *surface, const char *path, const bw_asset *asset,
                       const bw_asset_source *source) {
    const char *extension = strrchr(path, '.') + 1;
    bw_gltf gltf = {0};
    bw_array ply = {0};
    bool is_read = true;
    if (bw_text_is_word(extension, "gltf") || bw_text_is_word(extension, "glb")) {
        is_read = bw_gltf_copy_geometry(&gltf, asset->bytes, asset->size, surface);
    } else if (bw_text_is_word(extension, "ply")) {
        is_read = bw_ply_prepare(&ply, asset->bytes, asset->size, surface);
    }
    const bw_array *changed = ply.count > 0 ? &ply : &gltf.bytes;
    const bw_asset copy = {.bytes = changed->items, .size = changed->count};
    model_files files = {{.OpenProc = stream_open, .CloseProc = stream_close},
                         path,
                         copy.size > 0 ? &copy : asset,
                         source};
    is_read = is_read && read_scene(surface, &files, &gltf);
    free(gltf.bytes.items);
    free(ply.items);
    return is_read;
}

#endif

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

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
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
    if (opened->owns_asset &&
        !bw_asset_open(&opened->asset, files->source, path, BW_FILE_MAX_ASSET_BYTES)) {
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

static bool add_vectors(bw_surface *surface, bw_array *list, const struct aiVector3D *vectors,
                        unsigned count) {
    for (unsigned i = 0; vectors && i < count; i++) {
        const bw_vec3 vector = {vectors[i].x, vectors[i].y, vectors[i].z};
        if (!bw_surface_add(surface, list, &vector, sizeof vector)) {
            return false;
        }
    }
    return true;
}

/// `first` holds the numbers that the mesh's first position and normal have in the surface.
static bool add_face(bw_surface *surface, const struct aiMesh *mesh, bw_corner first,
                     const unsigned *indices, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        if (indices[i] >= mesh->mNumVertices) {
            return bw_surface_fail(surface, "a face has an index that is out of range");
        }
        const bw_corner corner = {first.position + indices[i],
                                  mesh->mNormals ? first.normal + indices[i] : BW_NOT_FOUND};
        if (!bw_surface_add(surface, &surface->corners, &corner, sizeof corner)) {
            return false;
        }
    }
    return bw_surface_add(surface, &surface->face_sizes, &size, sizeof size);
}

static bool add_mesh(bw_surface *surface, const struct aiMesh *mesh) {
    const bw_corner first = {(uint32_t)surface->positions.count, (uint32_t)surface->normals.count};
    bool is_good = add_vectors(surface, &surface->positions, mesh->mVertices, mesh->mNumVertices) &&
                   add_vectors(surface, &surface->normals, mesh->mNormals, mesh->mNumVertices);
    for (unsigned i = 0; is_good && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        is_good = add_face(surface, mesh, first, face->mIndices, face->mNumIndices);
    }
    for (unsigned i = 0; is_good && mesh->mNumFaces == 0 && i < mesh->mNumVertices; i++) {
        is_good = add_face(surface, mesh, first, &i, 1);
    }
    return is_good;
}

static bool has_faces(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mNumFaces > 0) {
            return true;
        }
    }
    return false;
}

bool bw_surface_import(bw_surface *surface, const char *path, const bw_asset *asset,
                       const bw_asset_source *source) {
    model_files files = {{.OpenProc = stream_open, .CloseProc = stream_close}, path, asset, source};
    const struct aiScene *scene = aiImportFileEx(path, 0, &files.io);
    if (!scene) {
        return bw_surface_fail(surface, aiGetErrorString());
    }
    // Validation refuses a point cloud, which has no nodes to apply anyway.
    if (has_faces(scene)) {
        scene = aiApplyPostProcessing(scene, aiProcess_ValidateDataStructure |
                                                 aiProcess_PreTransformVertices);
    }
    if (!scene) {
        return bw_surface_fail(surface, "the model is damaged");
    }
    bool is_good = true;
    for (unsigned i = 0; is_good && i < scene->mNumMeshes; i++) {
        is_good = add_mesh(surface, scene->mMeshes[i]);
    }
    aiReleaseImport(scene);
    return is_good;
}

#endif

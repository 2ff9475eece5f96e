// Gathers the meshes of an assimp scene into one surface, each placed by its node or its skin.
//
// assimp's own post-processing is not used: it frees the scene twice if validation fails, ignores
// skins and turns mirrored meshes inside out. The maths is in plain doubles, since these positions
// become simulation state.
#include "file/mesh/nodes.h"

#ifdef BW_HAS_ASSIMP

#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

/// Where the three axes and then the origin go.
typedef struct affine {
    bw_vec columns[4];
} affine;

typedef struct placed_node {
    const struct aiNode *node;
    affine to_world;
} placed_node;

/// The weighted sum of the transforms of a vertex's joints.
typedef struct blend {
    affine sum;
    double weight;
} blend;

typedef struct gatherer {
    bw_surface *surface;
    const bw_gltf *gltf;
    bw_array nodes;  ///< Of placed_node, each before its children.
    bw_lookup names; ///< Of those nodes. Only in glTF are they distinct, and so in step.
} gatherer;

static bw_vec vec_from(struct aiVector3D v) {
    return bw_vec_of(v.x, v.y, v.z);
}

static affine affine_from(const struct aiMatrix4x4 *m) {
    return (affine){{{m->a1, m->b1, m->c1},
                     {m->a2, m->b2, m->c2},
                     {m->a3, m->b3, m->c3},
                     {m->a4, m->b4, m->c4}}};
}

static affine scaling(double factor) {
    return (affine){{{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}}};
}

/// `w` is 1 for a point and 0 for a direction.
static bw_vec apply(const affine *m, bw_vec v, double w) {
    const bw_vec xy = bw_add_scaled(bw_scale(m->columns[0], v.x), m->columns[1], v.y);
    return bw_add_scaled(bw_add_scaled(xy, m->columns[2], v.z), m->columns[3], w);
}

static affine compose(const affine *outer, affine inner) {
    for (size_t i = 0; i < 4; i++) {
        inner.columns[i] = apply(outer, inner.columns[i], i == 3);
    }
    return inner;
}

static bool mirrors(const affine *m) {
    return bw_dot(bw_cross(m->columns[0], m->columns[1]), m->columns[2]) < 0.0;
}

/// By the inverse transpose, which keeps a normal square to its face and pointing out.
static bw_vec apply_to_normal(const affine *m, bw_vec normal) {
    const bw_vec *c = m->columns;
    const affine cofactors = {{bw_cross(c[1], c[2]), bw_cross(c[2], c[0]), bw_cross(c[0], c[1])}};
    return bw_unit_or_zero(bw_scale(apply(&cofactors, normal, 0.0), mirrors(m) ? -1.0 : 1.0));
}

static bool nearly_equal(const affine *a, const affine *b) {
    double size = 0.0;
    double gap = 0.0;
    for (size_t i = 0; i < 4; i++) {
        size = bw_max(size, bw_largest(a->columns[i]));
        gap = bw_max(gap, bw_largest(bw_sub(a->columns[i], b->columns[i])));
    }
    return gap <= 1e-3 * size;
}

static bool list_nodes(gatherer *gather, const struct aiNode *node, const affine *parent) {
    const placed_node placed = {node, compose(parent, affine_from(&node->mTransformation))};
    bool is_good = bw_surface_add(gather->surface, &gather->nodes, &placed, sizeof placed) &&
                   (bw_lookup_add(&gather->names, node->mName.data) != BW_NOT_FOUND ||
                    bw_surface_fail(gather->surface, "out of memory"));
    for (unsigned i = 0; is_good && i < node->mNumChildren; i++) {
        is_good = list_nodes(gather, node->mChildren[i], &placed.to_world);
    }
    return is_good;
}

/// From the mesh's space to the world's, for a vertex that follows this bone alone.
static bool find_joint_transform(const gatherer *gather, const struct aiBone *bone, affine *joint) {
    const uint32_t number = bw_lookup_find(&gather->names, bone->mName.data);
    if (number >= gather->nodes.count) {
        return bw_surface_fail(gather->surface, "a joint of a skin is not in the scene");
    }
    const bool is_bound = bone->mOffsetMatrix.d4 != 0;
    *joint = compose(&((const placed_node *)gather->nodes.items)[number].to_world,
                     is_bound ? affine_from(&bone->mOffsetMatrix) : scaling(1.0));
    return true;
}

/// Fills `blends`, and writes the first joint's transform to `rest`, for vertices with no weight.
static bool blend_joints(const gatherer *gather, const struct aiMesh *mesh, blend *blends,
                         affine *rest) {
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        affine joint = *rest;
        if (!find_joint_transform(gather, bone, &joint)) {
            return false;
        }
        *rest = i == 0 ? joint : *rest;
        // In the bind pose all joints agree, so the weights don't matter.
        const bool has_weights = !gather->gltf->has_integer_weights;
        if (!has_weights && !nearly_equal(rest, &joint)) {
            return bw_surface_fail(gather->surface, "it uses a posed skin with quantized weights, "
                                                    "which is not supported; export its rest pose");
        }
        for (unsigned k = 0; has_weights && k < bone->mNumWeights; k++) {
            const struct aiVertexWeight *share = &bone->mWeights[k];
            if (share->mVertexId >= mesh->mNumVertices) {
                return bw_surface_fail(gather->surface, "a skin has more weights than vertices");
            }
            blend *vertex = &blends[share->mVertexId];
            for (size_t c = 0; c < 4; c++) {
                vertex->sum.columns[c] =
                    bw_add_scaled(vertex->sum.columns[c], joint.columns[c], share->mWeight);
            }
            vertex->weight += share->mWeight;
        }
    }
    return true;
}

static bool add_vector(bw_surface *surface, bw_array *list, bw_vec v) {
    const bw_vec3 vector = bw_vec3_from(v);
    return bw_surface_add(surface, list, &vector, sizeof vector);
}

/// `blends` is null for a mesh with no skin.
static bool add_vertices(bw_surface *surface, const struct aiMesh *mesh, const blend *blends,
                         const affine *to_world) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const bool is_blended = blends && blends[i].weight > 0.0;
        const affine *m = is_blended ? &blends[i].sum : to_world;
        const bw_vec position = apply(m, vec_from(mesh->mVertices[i]), 1.0);
        if (!add_vector(surface, &surface->positions,
                        is_blended ? bw_scale(position, 1.0 / blends[i].weight) : position) ||
            (mesh->mNormals && !add_vector(surface, &surface->normals,
                                           apply_to_normal(m, vec_from(mesh->mNormals[i]))))) {
            return false;
        }
    }
    return true;
}

/// `first` holds the numbers that the mesh's first position and normal have in the surface.
static bool add_face(bw_surface *surface, const struct aiMesh *mesh, bw_corner first,
                     struct aiFace face, bool is_mirrored) {
    const uint32_t size = face.mNumIndices;
    for (uint32_t i = 0; i < size; i++) {
        const unsigned index = face.mIndices[is_mirrored ? size - 1 - i : i];
        if (index >= mesh->mNumVertices) {
            return bw_surface_fail(surface, "a face has an index that is out of range");
        }
        const bw_corner corner = {first.position + index,
                                  mesh->mNormals ? first.normal + index : BW_NOT_FOUND};
        if (!bw_surface_add(surface, &surface->corners, &corner, sizeof corner)) {
            return false;
        }
    }
    return bw_surface_add(surface, &surface->face_sizes, &size, sizeof size);
}

static bool add_mesh(const gatherer *gather, const struct aiMesh *mesh, placed_node placed) {
    bw_surface *surface = gather->surface;
    if (!mesh->mVertices || mesh->mNumVertices == 0) {
        return true;
    }
    const bw_corner first = {(uint32_t)surface->positions.count, (uint32_t)surface->normals.count};
    // In glTF the joints alone place a skinned mesh: its own node counts for nothing.
    const bool is_skinned =
        gather->gltf->bytes.count > 0 && strstr(placed.node->mName.data, BW_GLTF_SKINNED);
    blend *blends = is_skinned ? calloc(mesh->mNumVertices, sizeof *blends) : NULL;
    bool is_good = !is_skinned || (blends ? blend_joints(gather, mesh, blends, &placed.to_world)
                                          : bw_surface_fail(surface, "out of memory"));
    is_good = is_good && add_vertices(surface, mesh, blends, &placed.to_world);
    free(blends);
    for (unsigned i = 0; is_good && i < mesh->mNumFaces; i++) {
        is_good = add_face(surface, mesh, first, mesh->mFaces[i], mirrors(&placed.to_world));
    }
    for (unsigned i = 0; is_good && mesh->mNumFaces == 0 && i < mesh->mNumVertices; i++) {
        is_good = add_face(surface, mesh, first, (struct aiFace){1, &i}, false);
    }
    return is_good;
}

/// FBX states its unit in centimetres. glTF's is the metre, and the other formats have none.
static double metres_per_unit(const struct aiMetadata *facts) {
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &facts->mValues[i];
        if (strcmp(facts->mKeys[i].data, "UnitScaleFactor") == 0 &&
            (entry->mType == AI_FLOAT || entry->mType == AI_DOUBLE)) {
            return (entry->mType == AI_FLOAT ? *(float *)entry->mData : *(double *)entry->mData) /
                   100.0;
        }
    }
    return 1.0;
}

bool bw_surface_add_scene(bw_surface *surface, const struct aiScene *scene, const bw_gltf *gltf) {
    gatherer gather = {.surface = surface, .gltf = gltf};
    const affine unit = scaling(metres_per_unit(scene->mMetaData));
    bool is_good = !scene->mRootNode || list_nodes(&gather, scene->mRootNode, &unit);
    for (size_t i = 0; is_good && i < gather.nodes.count; i++) {
        const placed_node placed = ((const placed_node *)gather.nodes.items)[i];
        for (unsigned k = 0; is_good && k < placed.node->mNumMeshes; k++) {
            const unsigned mesh = placed.node->mMeshes[k];
            is_good = mesh < scene->mNumMeshes
                          ? add_mesh(&gather, scene->mMeshes[mesh], placed)
                          : bw_surface_fail(surface, "a node has a mesh that does not exist");
        }
    }
    free(gather.nodes.items);
    bw_lookup_free(&gather.names);
    return is_good;
}

#endif

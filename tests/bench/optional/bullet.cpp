// Bullet Physics as a baseline: one convexSweepTest for each bullet.
#include "rival.h"

#include <btBulletCollisionCommon.h>

#include <memory>
#include <vector>

namespace {

btVector3 to_bullet(bw_vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

btTransform placed_at(const btVector3 &position) {
    return btTransform(btMatrix3x3::getIdentity(), position);
}

using closest_hit = btCollisionWorld::ClosestConvexResultCallback;

/// Bullet sweeps against objects that stand still. So that it finds the same hits, this has it
/// sweep against each sphere that its tree offers in that sphere's own frame.
struct closest_moving_hit : closest_hit {
    const field &scene;
    const btConvexShape &shape;

    closest_moving_hit(const btVector3 &from, const btVector3 &to, const field &spheres,
                       const btConvexShape &swept)
        : closest_hit(from, to), scene(spheres), shape(swept) {
    }

    bool needsCollision(btBroadphaseProxy *proxy) const override {
        auto *sphere = static_cast<btCollisionObject *>(proxy->m_clientObject);
        const int index = sphere->getUserIndex();
        const btVector3 to = m_convexToWorld - to_bullet(difference(scene.spheres.positions[index],
                                                                    scene.sphere_starts[index]));
        closest_hit result(m_convexFromWorld, to);
        btCollisionWorld::objectQuerySingle(&shape, placed_at(m_convexFromWorld), placed_at(to),
                                            sphere, sphere->getCollisionShape(),
                                            sphere->getWorldTransform(), result, 0);
        found = found || result.hasHit();
        return false;
    }

    mutable bool found = false;
};

class bullet_side {
  public:
    explicit bullet_side(sweeps &work)
        : frame(work), sphere(work.field.sphere_radius), objects(work.field.spheres.count) {
        // Pairs of spheres are of no interest.
        tree.m_deferedcollide = true;
        for (size_t i = 0; i < objects.size(); i++) {
            objects[i].setCollisionShape(&sphere);
            objects[i].setUserIndex(static_cast<int>(i));
            objects[i].setWorldTransform(placed_at(to_bullet(frame.field.spheres.positions[i])));
            world.addCollisionObject(&objects[i]);
        }
        if (frame.field.ground.triangle_count > 0) {
            add_ground();
        }
        tree.optimize();
    }

    void collide() {
        const field &scene = frame.field;
        if (scene.spheres_move) {
            move_spheres();
        }
        for (uint32_t i = 0; i < scene.bullets.count; i++) {
            const btVector3 from = to_bullet(scene.bullets.positions[i]);
            const btVector3 to = to_bullet(frame.ends[i]);
            if (scene.spheres_move) {
                closest_moving_hit result(from, to, scene, bullet);
                world.convexSweepTest(&bullet, placed_at(from), placed_at(to), result);
                frame.hit[i] = result.found;
            } else {
                closest_hit result(from, to);
                world.convexSweepTest(&bullet, placed_at(from), placed_at(to), result);
                frame.hit[i] = result.hasHit();
            }
        }
    }

  private:
    void add_ground() {
        const field &scene = frame.field;
        triangles = std::make_unique<btTriangleIndexVertexArray>(
            static_cast<int>(scene.ground.triangle_count),
            reinterpret_cast<int *>(scene.ground_indices), static_cast<int>(sizeof(int[3])),
            static_cast<int>(scene.ground.vertex_count), &scene.ground_vertices->x,
            static_cast<int>(sizeof(bw_vec3)));
        mesh = std::make_unique<btBvhTriangleMeshShape>(triangles.get(), true);
        ground.setCollisionShape(mesh.get());
        world.addCollisionObject(&ground);
    }

    void move_spheres() {
        const float radius = frame.field.sphere_radius;
        const btVector3 reach(radius, radius, radius);
        for (size_t i = 0; i < objects.size(); i++) {
            const btVector3 from = to_bullet(frame.field.sphere_starts[i]);
            btVector3 low = to_bullet(frame.field.spheres.positions[i]);
            btVector3 high = low;
            low.setMin(from);
            high.setMax(from);
            objects[i].setWorldTransform(placed_at(from));
            tree.setAabb(objects[i].getBroadphaseHandle(), low - reach, high + reach, &dispatcher);
        }
    }

    sweeps &frame;
    btSphereShape bullet{BULLET_RADIUS};
    btSphereShape sphere;
    std::unique_ptr<btTriangleIndexVertexArray> triangles;
    std::unique_ptr<btBvhTriangleMeshShape> mesh;
    std::vector<btCollisionObject> objects;
    btCollisionObject ground;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase tree;
    btCollisionWorld world{&dispatcher, &tree, &configuration};
};

void *open_bullet(sweeps *frame) {
    return new bullet_side(*frame);
}

void collide(void *state) {
    static_cast<bullet_side *>(state)->collide();
}

void close_bullet(void *state) {
    delete static_cast<bullet_side *>(state);
}

} // namespace

const rival rival_bullet = {"bullet", false, open_bullet, collide, close_bullet};

// Bullets against rigid bodies that Bullet Physics owns. bulletweave knows only a bounding sphere
// for each body, and asks the engine about the few bullets that enter one.
//
// Rubber shot ricochets off a pillar and drives a floating dumbbell back. The program checks the
// results against geometry, and exits with 1 if any is wrong.
#include <bulletweave/bulletweave.h>

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

namespace {

constexpr float dt = 1.0f / 60;
constexpr float shot_radius = 0.1f;
constexpr float shot_speed = 120.0f;
constexpr float shot_mass = 0.002f;

btVector3 to_engine(bw_vec3 v) {
    return {v.x, v.y, v.z};
}

bw_vec3 from_engine(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

bw_transform from_engine(const btTransform &transform) {
    const btQuaternion q = transform.getRotation();
    return {from_engine(transform.getOrigin()), {q.x(), q.y(), q.z(), q.w()}};
}

btTransform placed_at(const btVector3 &position) {
    return btTransform(btQuaternion::getIdentity(), position);
}

// A rigid body, and the target that stands for it. The target's user data is the body's index.
struct Body {
    std::unique_ptr<btRigidBody> rigid;
    bw_target_id target;
};

// Writes the engine's nearest contact into a cast, with the child of a compound as its part.
struct Answer : btCollisionWorld::ConvexResultCallback {
    explicit Answer(bw_host_cast &question) : cast(question) {
    }

    btScalar addSingleResult(btCollisionWorld::LocalConvexResult &result, bool) override {
        const btCollisionWorld::LocalShapeInfo *child = result.m_localShapeInfo;
        cast.hit = 1;
        cast.fraction = result.m_hitFraction;
        // Despite their names, a convex sweep gives both in world coordinates.
        cast.point = from_engine(result.m_hitPointLocal);
        cast.normal = from_engine(result.m_hitNormalLocal);
        cast.part_user_data = child != nullptr ? static_cast<uint64_t>(child->m_triangleIndex) : 0;
        m_closestHitFraction = result.m_hitFraction;
        return result.m_hitFraction;
    }

    bw_host_cast &cast;
};

class Game {
  public:
    Game() {
        bw_world_def def = bw_world_def_default();
        def.max_bullets = 1000;
        def.hooks.cast = answer_casts;
        def.hooks.context = this;
        memory.resize(bw_world_memory_size(&def));
        world = bw_world_init(&def, memory.data(), memory.size());

        bw_bullet_def rubber = bw_bullet_def_default();
        rubber.radius = shot_radius;
        rubber.stopped_by = BW_GROUP_ALL;
        rubber.bounce.count = 1;
        shot_type = bw_bullet_type_create(world, &rubber);
        engine.setGravity({0, 0, 0});
    }

    // A mass of zero fixes the body in place.
    const btRigidBody &add_body(btCollisionShape &shape, float mass, const btVector3 &position) {
        btVector3 inertia;
        shape.calculateLocalInertia(mass, inertia);
        auto rigid = std::make_unique<btRigidBody>(mass, nullptr, &shape, inertia);
        rigid->setCenterOfMassTransform(placed_at(position));
        engine.addRigidBody(rigid.get());

        btVector3 centre;
        btScalar radius = 0;
        shape.getBoundingSphere(centre, radius);
        bw_target_def def = bw_target_def_default();
        def.shape = bw_shape_host(centre.length() + radius);
        def.transform = from_engine(rigid->getWorldTransform());
        def.user_data = bodies.size();
        bodies.push_back({std::move(rigid), bw_target_create(world, &def)});
        return *bodies.back().rigid;
    }

    bw_bullet_id shoot_along_x(float y) {
        bw_shot shot = bw_shot_default();
        shot.position = {0, y, 0};
        shot.velocity = {shot_speed, 0, 0};
        return bw_bullet_shoot(world, shot_type, &shot);
    }

    // Steps the engine, then the bullets, and pushes the bodies that were hit.
    void play_frame() {
        engine.stepSimulation(dt, 0);
        for (const Body &body : bodies) {
            bw_target_move(world, body.target, from_engine(body.rigid->getWorldTransform()));
        }
        bw_world_step(world, dt);
        const bw_events events = bw_world_events(world);
        for (uint32_t i = 0; i < events.hit_count; i++) {
            push(events.hits[i]);
            hits.push_back(events.hits[i]);
        }
    }

    bw_world *world = nullptr;
    std::vector<bw_hit_event> hits;
    uint32_t casts_answered = 0;

  private:
    static void answer_casts(void *context, bw_host_cast *casts, uint32_t count) {
        Game &game = *static_cast<Game *>(context);
        for (uint32_t i = 0; i < count; i++) {
            btRigidBody &rigid = *game.bodies[casts[i].target_user_data].rigid;
            const btSphereShape ball(casts[i].radius);
            Answer answer(casts[i]);
            btCollisionWorld::objectQuerySingle(
                &ball, placed_at(to_engine(casts[i].from)), placed_at(to_engine(casts[i].to)),
                &rigid, rigid.getCollisionShape(), rigid.getWorldTransform(), answer, 0);
        }
        game.casts_answered += count;
    }

    // A full bounce hands over twice the momentum along the normal.
    void push(const bw_hit_event &hit) {
        btRigidBody &rigid = *bodies[hit.target_user_data].rigid;
        const btVector3 normal = to_engine(hit.normal);
        const btVector3 impulse = normal * (2 * shot_mass * normal.dot(to_engine(hit.velocity)));
        rigid.activate();
        rigid.applyImpulse(impulse, to_engine(hit.point) - rigid.getCenterOfMassPosition());
    }

    std::vector<unsigned char> memory;
    bw_bullet_type_id shot_type = {};
    std::vector<Body> bodies; // Outlives the engine, which points to them.
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld engine{&dispatcher, &broadphase, &solver, &configuration};
};

bool check(const char *what, double actual, double expected, double tolerance) {
    const bool right = std::fabs(actual - expected) <= tolerance;
    std::printf("%-44s %8.3f (expected %.3f)%s\n", what, actual, expected, right ? "" : " WRONG");
    return right;
}

// A shot that meets a round pillar at 45 degrees leaves at a right angle.
bool ricochet_off_a_pillar() {
    btCylinderShapeZ pillar({1, 1, 3});
    Game game;
    game.add_body(pillar, 0, {10, 0, 0});
    const bw_bullet_id glancing = game.shoot_along_x((1 + shot_radius) * std::sqrt(0.5f));
    game.shoot_along_x(2); // Through the bounding sphere, but past the pillar.
    for (int i = 0; i < 500; i++) {
        game.shoot_along_x(-10 - static_cast<float>(i)); // The engine never hears of these.
    }
    for (int frame = 0; frame < 10; frame++) {
        game.play_frame();
    }
    bw_bullet_state after = {};
    bw_bullet_get(game.world, glancing, &after);
    std::printf("502 bullets for 10 frames took %u casts\n", game.casts_answered);
    return check("hits on the pillar", static_cast<double>(game.hits.size()), 1, 0) &&
           check("x of the contact", game.hits[0].point.x, 10 - std::sqrt(0.5), 0.02) &&
           check("sideways speed after the ricochet", after.velocity.y, shot_speed, 1);
}

// Two shots meet the flat faces of a dumbbell's weights, and a third passes between them.
bool push_a_dumbbell() {
    btCylinderShapeX weight({0.5f, 1, 1});
    btCompoundShape dumbbell;
    dumbbell.addChildShape(placed_at({0, -2, 0}), &weight);
    dumbbell.addChildShape(placed_at({0, 2, 0}), &weight);
    Game game;
    const float mass = 0.5f;
    const btRigidBody &rigid = game.add_body(dumbbell, mass, {10, 0, 0});
    for (const float y : {-2.0f, 0.0f, 2.0f}) {
        game.shoot_along_x(y);
    }
    for (int frame = 0; frame < 10; frame++) {
        game.play_frame();
    }
    bool right = check("hits on the dumbbell", static_cast<double>(game.hits.size()), 2, 0);
    for (const bw_hit_event &hit : game.hits) {
        const double part = static_cast<double>(hit.part_user_data);
        right = check("part that was hit", part, hit.point.y > 0 ? 1 : 0, 0) && right;
    }
    const double pushed = 2 * 2 * shot_mass * shot_speed / mass;
    return check("speed of the dumbbell", rigid.getLinearVelocity().x(), pushed, 0.02) && right;
}

} // namespace

int main() {
    const bool ricochets = ricochet_off_a_pillar();
    const bool pushes = push_a_dumbbell();
    return ricochets && pushes ? 0 : 1;
}

// Plays BulletML through libbulletml's public interface.
#include "reference.h"

#include <bulletml/bulletmlparser.h>

#include <bulletml/bulletmlparser-tinyxml.h>
#include <bulletml/bulletmlrunner.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr double pi = 3.14159265358979323846;

class script;

struct mover {
    double x = 0, y = 0, direction = 180, speed = 0, accel_x = 0, accel_y = 0;
    bool vanished = false;
    std::unique_ptr<script> runner;
};

} // namespace

struct reference {
    std::string path;
    std::unique_ptr<BulletMLParserTinyXML> parser;
    reference_def def = {};
    int frame = 0;
    mover emitter;
    std::vector<mover> bullets, born;
    mover *running = nullptr;
};

namespace {

class script : public BulletMLRunner {
  public:
    template <typename source>
    script(source *from, reference &owner) : BulletMLRunner(from), game(owner) {
    }

    double getBulletDirection() override {
        return game.running->direction;
    }
    double getAimDirection() override {
        const mover &from = *game.running;
        return std::atan2(game.def.player.x - from.x, from.y - game.def.player.y) * 180 / pi;
    }
    double getBulletSpeed() override {
        return game.running->speed;
    }
    double getBulletSpeedX() override {
        return game.running->accel_x;
    }
    double getBulletSpeedY() override {
        return game.running->accel_y;
    }
    double getDefaultSpeed() override {
        return 1;
    }
    double getRank() override {
        return game.def.rank;
    }
    double getRand() override {
        return game.def.rand;
    }
    int getTurn() override {
        return game.frame;
    }
    void createSimpleBullet(double direction, double speed) override {
        game.born.push_back({game.running->x, game.running->y, direction, speed, 0, 0, false, {}});
    }
    void createBullet(BulletMLState *state, double direction, double speed) override {
        createSimpleBullet(direction, speed);
        game.born.back().runner = std::make_unique<script>(state, game);
    }
    void doVanish() override {
        game.running->vanished = true;
    }
    void doChangeDirection(double direction) override {
        game.running->direction = direction;
    }
    void doChangeSpeed(double speed) override {
        game.running->speed = speed;
    }
    void doAccelX(double speed) override {
        game.running->accel_x = speed;
    }
    void doAccelY(double speed) override {
        game.running->accel_y = speed;
    }

  private:
    reference &game;
};

/// No script sees another's mover, so each can move as soon as its own script has run.
void advance(reference &game, mover &one) {
    if (one.runner) {
        game.running = &one;
        one.runner->run();
    }
    const double radians = one.direction * pi / 180;
    one.x += std::sin(radians) * one.speed + one.accel_x;
    one.y += -std::cos(radians) * one.speed + one.accel_y;
}

} // namespace

reference *reference_open(const char *path) {
    auto game = std::make_unique<reference>();
    game->path = path;
    game->parser = std::make_unique<BulletMLParserTinyXML>(game->path.c_str());
    game->parser->build();
    return game.release();
}

void reference_close(reference *game) {
    delete game;
}

void reference_start(reference *game, const reference_def *def) {
    game->def = *def;
    game->frame = 0;
    game->bullets.clear();
    game->emitter = mover();
    game->emitter.runner = std::make_unique<script>(game->parser.get(), *game);
}

void reference_frame(reference *game) {
    std::vector<mover> &bullets = game->bullets;
    if (!game->emitter.vanished) {
        advance(*game, game->emitter);
    }
    for (mover &bullet : bullets) {
        advance(*game, bullet);
    }
    const auto has_vanished = [](const mover &bullet) { return bullet.vanished; };
    bullets.erase(std::remove_if(bullets.begin(), bullets.end(), has_vanished), bullets.end());
    std::move(game->born.begin(), game->born.end(), std::back_inserter(bullets));
    game->born.clear();
    game->frame++;
}

size_t reference_count(const reference *game) {
    return game->bullets.size();
}

reference_point reference_position(const reference *game, size_t index) {
    return {game->bullets[index].x, game->bullets[index].y};
}

void reference_write_matrices(const reference *game, float radius, float *matrices) {
    // A matrix that is built anew for each bullet, and then copied, would wait for its own stores.
    const float matrix[16] = {radius, 0, 0, 0, 0, radius, 0, 0, 0, 0, radius, 0, 0, 0, 0, 1};
    for (const mover &bullet : game->bullets) {
        std::copy_n(matrix, 16, matrices);
        matrices[12] = static_cast<float>(bullet.x);
        matrices[13] = static_cast<float>(bullet.y);
        matrices += 16;
    }
}

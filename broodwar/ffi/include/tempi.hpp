// Tempi for bots on BWAPI 4.4, module or client. Needs C++17, and the library tempi_mining.
//
//     onStart:          miner.emplace(*BWAPI::BroodwarPtr);
//     onUnitComplete:   miner->add(unit);
//     onFrame:          miner->onFrame();
//     to build:         if (BWAPI::Unit builder = miner->take(spot)) ...
#pragma once

#include <BWAPI.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <unordered_set>
#include <vector>

#include "tempi.h"

namespace tempi {

// Thrown when the library refuses a call.
class Error : public std::runtime_error {
public:
    explicit Error(TempiStatus code) : std::runtime_error(tempi_last_error()), status(code) {}
    TempiStatus status;
};

// Gathers minerals with the workers that it is given, for one match.
class Miner {
public:
    explicit Miner(BWAPI::Game &game, const char *technique = "tempi") : game_(&game) {
        const int width = game.mapWidth(), height = game.mapHeight();
        std::vector<std::uint8_t> walkable, heights;
        for (int y = 0; y < 4 * height; y++)
            for (int x = 0; x < 4 * width; x++) walkable.push_back(game.isWalkable(x, y));
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                heights.push_back(static_cast<std::uint8_t>(game.getGroundHeight(x, y)));
        TempiManager *made = nullptr;
        check(tempi_manager_new(technique, width, height, walkable.data(), count(walkable),
                                heights.data(), count(heights), &made));
        manager_.reset(made);
    }

    // Hands a worker over. Any other unit is ignored, and a worker that dies needs no notice.
    void add(BWAPI::Unit unit) {
        if (unit && unit->getType().isWorker() && unit->getPlayer() == game_->self())
            workers_.insert(unit->getID());
    }

    // Takes a worker back. It goes on with its last order until you give it another.
    void remove(BWAPI::Unit worker) {
        if (worker && workers_.erase(worker->getID()))
            check(tempi_manager_release(get(), worker->getID()));
    }

    bool has(BWAPI::Unit worker) const { return worker && workers_.count(worker->getID()); }

    // The worker that costs the least mining to send to `spot`, or null if none can walk there.
    BWAPI::Unit cheapestWorker(BWAPI::Position spot) const {
        std::int32_t id = TEMPI_NONE;
        if (spot.isValid()) check(tempi_manager_cheapest_worker(get(), spot.x, spot.y, &id));
        return id == TEMPI_NONE ? nullptr : game_->getUnit(id);
    }

    // Takes back the cheapest worker for a job at `spot`.
    BWAPI::Unit take(BWAPI::Position spot) {
        BWAPI::Unit worker = cheapestWorker(spot);
        remove(worker);
        return worker;
    }

    // How many more workers the base of `depot` can use. Negative if it has too many.
    int workersWanted(BWAPI::Unit depot) const {
        auto base = sized<TempiBase>();
        check(tempi_manager_base(get(), depot ? depot->getID() : TEMPI_NONE, &base));
        return base.workers_wanted;
    }

    // The frame on which the bank will hold `minerals`, if ever, supposing that nothing is spent.
    std::optional<int> frameWhen(int minerals) const {
        std::int32_t frame = TEMPI_NONE;
        check(tempi_manager_frame_when(get(), minerals, &frame));
        return frame == TEMPI_NONE ? std::nullopt : std::optional<int>(frame);
    }

    // The bank on `frame`, supposing that nothing is spent.
    int bankAt(int frame) const {
        std::int32_t minerals = 0;
        check(tempi_manager_bank_at(get(), frame, &minerals));
        return minerals;
    }

    TempiStatistics statistics() const {
        auto statistics = sized<TempiStatistics>();
        check(tempi_manager_statistics(get(), &statistics));
        return statistics;
    }

    // For the functions of tempi.h that have no method here.
    TempiManager *get() const { return manager_.get(); }

    // Looks at the game and commands the workers. Call it on every frame, from frame 0.
    void onFrame() {
        if (!game_->self()) return;
        auto frame = sized<TempiFrame>();
        frame.frame = game_->getFrameCount();
        frame.latency = game_->getRemainingLatencyFrames();
        frame.latency_compensation = game_->isLatComEnabled();
        frame.minerals = game_->self()->minerals();
        units_.clear();
        for (BWAPI::Unit unit : game_->getAllUnits())
            if (const int kind = kindOf(unit)) units_.push_back(describe(unit, kind));

        std::uint32_t commands = 0;
        check(tempi_manager_step(get(), &frame, units_.data(), count(units_), &commands));
        for (std::uint32_t index = 0; index < commands; index++) {
            auto command = sized<TempiCommand>();
            check(tempi_manager_command(get(), index, &command));
            send(command);
        }
    }

private:
    static void check(TempiStatus status) {
        if (status != TEMPI_OK) throw Error(status);
    }

    template <class T>
    static T sized() {
        T value{};
        value.size = sizeof value;
        return value;
    }

    template <class T>
    static std::uint32_t count(const std::vector<T> &items) {
        return static_cast<std::uint32_t>(items.size());
    }

    // 0 for a unit that mining has nothing to do with.
    int kindOf(BWAPI::Unit unit) const {
        namespace Types = BWAPI::UnitTypes;
        if (!unit->exists() || unit->isLoaded() || unit->isLifted()) return 0;
        if (!unit->getPosition().isValid()) return 0;
        const BWAPI::UnitType type = unit->getType();
        // A Hatchery takes minerals while it turns into a Lair or a Hive.
        const bool isReady =
            unit->getPlayer() == game_->self() &&
            (unit->isCompleted() || type == Types::Zerg_Lair || type == Types::Zerg_Hive);
        if (type.isWorker()) return isReady && has(unit) ? TEMPI_WORKER : 0;
        if (type.isMineralField()) return TEMPI_PATCH;
        if (type.isResourceDepot() && isReady) return TEMPI_DEPOT;
        return type.isBuilding() ? TEMPI_OBSTACLE : 0;
    }

    static TempiUnit describe(BWAPI::Unit unit, int kind) {
        auto seen = sized<TempiUnit>();
        const BWAPI::Unit target = unit->getOrderTarget();
        seen.kind = kind;
        seen.id = unit->getID();
        seen.x = unit->getPosition().x;
        seen.y = unit->getPosition().y;
        seen.race = unit->getType().getRace().getID();
        seen.angle = unit->getAngle();
        seen.velocity_x = unit->getVelocityX();
        seen.velocity_y = unit->getVelocityY();
        seen.order = unit->getOrder().getID();
        seen.order_target = target ? target->getID() : TEMPI_NONE;
        seen.order_timer = unit->getOrderTimer();
        seen.carrying = unit->isCarryingMinerals();
        seen.resources = unit->getResources();
        seen.being_gathered = unit->isBeingGathered();
        seen.left = unit->getLeft();
        seen.top = unit->getTop();
        seen.right = unit->getRight();
        seen.bottom = unit->getBottom();
        return seen;
    }

    // BWAPI may refuse a command. The manager then sees that nothing came of it.
    void send(const TempiCommand &command) const {
        BWAPI::Unit worker = game_->getUnit(command.worker);
        switch (command.action) {
            case TEMPI_GATHER: worker->gather(game_->getUnit(command.target)); break;
            case TEMPI_RIGHT_CLICK: worker->rightClick(game_->getUnit(command.target)); break;
            case TEMPI_RETURN_CARGO: worker->returnCargo(); break;
            case TEMPI_MOVE: worker->move(BWAPI::Position(command.x, command.y)); break;
            case TEMPI_STOP: worker->stop(); break;
        }
    }

    BWAPI::Game *game_;
    std::unique_ptr<TempiManager, void (*)(TempiManager *)> manager_{nullptr, tempi_manager_free};
    std::unordered_set<int> workers_;
    std::vector<TempiUnit> units_;
};

}  // namespace tempi

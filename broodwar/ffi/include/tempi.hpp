// Tempi for bots on BWAPI 4, module or client. Needs C++11, and the library tempi_mining.
//
//     onStart:          miner.reset(new tempi::Miner(*BWAPI::BroodwarPtr));
//     onUnitComplete:   miner->add(unit);
//     onFrame:          miner->onFrame();
//     for gas:          miner->setGasWorkers(TEMPI_AS_MANY_AS_PAY);
//     to build:         if (BWAPI::Unit builder = miner->takeBuilder(type, tile)) ...
//
// tempi.h has the details of each call.
#pragma once

#include <BWAPI.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

#include "tempi.h"

// Visual C++ reports its language in _MSVC_LANG.
#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#define TEMPI_HAS_STD_OPTIONAL
#include <optional>
#endif

// Marks the two functions through which BWAPI loads a module.
#ifdef _WIN32
#define TEMPI_MODULE_EXPORT extern "C" __declspec(dllexport)
#else
#define TEMPI_MODULE_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace tempi {

// Thrown when the library refuses a call.
class Error : public std::runtime_error {
public:
    explicit Error(TempiStatus code) : std::runtime_error(tempi_last_error()), status(code) {}
    TempiStatus status;
};

#ifdef TEMPI_HAS_STD_OPTIONAL
using OptionalInt = std::optional<int>;
#else
// As much of std::optional<int> as older compilers need.
class OptionalInt {
public:
    OptionalInt() : value_(0), isSet_(false) {}
    OptionalInt(int number) : value_(number), isSet_(true) {}
    bool has_value() const { return isSet_; }
    explicit operator bool() const { return isSet_; }
    int operator*() const { return value_; }
    int value() const { return isSet_ ? value_ : throw std::logic_error("there is no value"); }
    int value_or(int otherwise) const { return isSet_ ? value_ : otherwise; }

private:
    int value_;
    bool isSet_;
};
#endif

// Says which workers may be taken. A lambda will do, or one of BWAPI's filters.
using Filter = std::function<bool(BWAPI::Unit)>;

// Something that you mean to buy. In a list, the first has the first claim on the money, and each
// is paid as soon as it can be without delaying any before it.
struct Purchase : TempiPurchase {
    Purchase(int mineralPrice, int gasPrice) : TempiPurchase() {
        size = sizeof(Purchase);
        minerals = mineralPrice;
        gas = gasPrice;
    }

    // A unit or a building, with what it does to your workers. `maker` is the building that trains
    // it, if there is one.
    Purchase(BWAPI::UnitType type, BWAPI::Unit maker = nullptr)
        : Purchase(type.mineralPrice(), type.gasPrice()) {
        const bool needsWorker = type.whatBuilds().first.isWorker();
        duration = type.buildTime();
        has_producer = maker != nullptr;
        producer = maker ? maker->getID() : 0;
        workers = type.isWorker() - (needsWorker && type.getRace() == BWAPI::Races::Zerg);
        builder_away = needsWorker && type.getRace() == BWAPI::Races::Terran ? duration : 0;
        gas_workers = type.isRefinery() ? 3 : 0;
    }

    Purchase &notBefore(int frame) {
        earliest = frame;
        return *this;
    }

    // It waits until the purchase listed just before it is paid, as in a build order.
    Purchase &afterPrevious() {
        after_previous = 1;
        return *this;
    }
};
using Purchases = std::vector<Purchase>;

// The jobs have the numbers of tempi.h. `Unknown` is for a worker that the miner does not have.
enum class Job { Unknown = TEMPI_NONE, Idle, Minerals, Gas, FarMining, Clearing, Walking };

struct WorkerStatus {
    BWAPI::Unit worker;
    Job job;
    BWAPI::Unit base;    // its depot, or null
    BWAPI::Unit target;  // its next patch or refinery, or null
    bool hasArrived, isPinned, isStuck;
};

struct BaseStatus {
    BWAPI::Unit depot;
    int patches, mineralsLeft, workers, workersWanted, gasWorkers;
    bool isClosed;
};

struct RefineryStatus {
    BWAPI::Unit refinery;
    BWAPI::Unit base;  // its depot, or null
    int gasLeft, workers, quota;
};

struct Candidate {
    BWAPI::Unit worker;  // null if none can walk there
    int travelFrames;
};

struct Builder {
    BWAPI::Unit worker;  // null if the money never comes, or none can walk there
    int leaves, arrives, affordable;
};

struct Forecast {
    int minerals, gas;             // in the bank
    int mineralIncome, gasIncome;  // delivered from now to then
};

struct IncomeRate {
    double minerals, gas;  // in one frame
};

// Runs the workers that it is given, for one match.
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
        check(tempi_manager_new(technique, static_cast<std::uint32_t>(width),
                                static_cast<std::uint32_t>(height), walkable.data(),
                                count(walkable), heights.data(), count(heights), &made));
        manager_.reset(made);
    }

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
        check(tempi_manager_show_gas(get(), game_->self()->gas()));
        check(tempi_manager_step(get(), &frame, units_.data(), count(units_), &commands));
        for (std::uint32_t index = 0; index < commands; index++) {
            auto command = sized<TempiCommand>();
            check(tempi_manager_command(get(), index, &command));
            if (!send(command)) check(tempi_manager_command_refused(get(), index));
        }
    }

    // Records the match for `tempi broodwar review`. Call it before the first onFrame.
    void record(const std::string &path) { check(tempi_manager_record(get(), path.c_str())); }
    void stopRecording() { check(tempi_manager_stop_recording(get())); }

    // One of the TEMPI_RECORDING_ numbers.
    int recordingStatus() const {
        std::int32_t status = 0;
        check(tempi_manager_recording_status(get(), &status));
        return status;
    }

    // ---- Handing workers over, and taking them back ----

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
        return unitOf(id);
    }

    // Takes back the cheapest worker for a job at `spot`.
    BWAPI::Unit take(BWAPI::Position spot) { return taken(cheapestWorker(spot)); }

    // The cheapest of the workers that `filter` accepts, and its travel time round all buildings.
    Candidate findWorker(BWAPI::Position spot, const Filter &filter = Filter()) const {
        if (!spot.isValid()) return {nullptr, TEMPI_NONE};
        const std::vector<std::int32_t> ids = excluded(filter);
        auto found = sized<TempiCandidate>();
        check(tempi_manager_find_worker(get(), spot.x, spot.y, ids.data(), count(ids), &found));
        return {unitOf(found.worker), found.travel_frames};
    }

    // Takes back the worker that findWorker gives.
    BWAPI::Unit takeWorker(BWAPI::Position spot, const Filter &filter = Filter()) {
        return taken(findWorker(spot, filter).worker);
    }

    // Frames from a move command until a worker that stands at `from` is at `to`, if it gets there.
    OptionalInt travelFrames(BWAPI::Position from, BWAPI::Position to) const {
        std::int32_t frames = TEMPI_NONE;
        if (from.isValid() && to.isValid())
            check(tempi_manager_travel_frames(get(), from.x, from.y, to.x, to.y, &frames));
        return ifAny(frames);
    }

    // Who is to leave for `spot`, and when, to be there just as the money is. `first` has the first
    // claim on that money.
    Builder planBuilder(BWAPI::Position spot, int minerals, int gas = 0,
                        const Purchases &first = Purchases(), const Filter &filter = Filter()) const {
        if (!spot.isValid()) return {nullptr, TEMPI_NONE, TEMPI_NONE, TEMPI_NONE};
        auto building = sized<TempiBuilding>();
        building.x = spot.x;
        building.y = spot.y;
        building.minerals = minerals;
        building.gas = gas;
        const Purchases all = afterTrainees(first);
        const std::vector<std::int32_t> ids = excluded(filter);
        auto plan = sized<TempiBuilder>();
        check(tempi_manager_plan_builder(get(), &building, all.data(), count(all), ids.data(),
                                         count(ids), &plan));
        return {unitOf(plan.worker), plan.leaves, plan.arrives, plan.affordable};
    }

    // Call it on every frame until it gives a worker: it is null until it is time to leave. The worker
    // is then yours, and on its way to the plot whose top left tile is `tile`.
    BWAPI::Unit takeBuilder(BWAPI::UnitType type, BWAPI::TilePosition tile,
                            const Purchases &first = Purchases(), const Filter &filter = Filter()) {
        const BWAPI::Position spot = BWAPI::Position(tile) + BWAPI::Position(type.tileSize()) / 2;
        const Builder plan = planBuilder(spot, type.mineralPrice(), type.gasPrice(), first, filter);
        const bool isTime = plan.worker && plan.leaves <= game_->getFrameCount();
        return isTime && plan.worker->move(spot) ? taken(plan.worker) : nullptr;
    }

    // ---- Telling it what you want ----

    // The workers for every refinery: a number, which starts at 0, or TEMPI_AS_MANY_AS_PAY.
    void setGasWorkers(int number) { check(tempi_manager_set_gas_workers(get(), number)); }

    // The same for one refinery. TEMPI_NONE makes it like the others again.
    void setRefineryWorkers(BWAPI::Unit refinery, int number) {
        check(tempi_manager_set_refinery_workers(get(), idOf(refinery), number));
    }

    // The workers of a closed base leave for other bases at once, and none is sent to it.
    void closeBase(BWAPI::Unit depot) { check(tempi_manager_close_base(get(), idOf(depot))); }
    void reopenBase(BWAPI::Unit depot) { check(tempi_manager_reopen_base(get(), idOf(depot))); }

    // Keeps a worker at the base of `depot`. With a null depot it is free again.
    void pin(BWAPI::Unit worker, BWAPI::Unit depot) {
        check(tempi_manager_pin(get(), idOf(worker), idOf(depot)));
    }

    // Whether workers are sent to other bases where that pays, as they are by default.
    void setSpreading(bool isOn) { check(tempi_manager_set_spreading(get(), isOn)); }

    // Whether workers mine far-off patches while every base is mined out. By default they do not.
    void setFarMining(bool isOn) { check(tempi_manager_set_far_mining(get(), isOn)); }

    // Has a patch mined away, keeps workers from it, or treats it as usual again.
    void clearPatch(BWAPI::Unit patch) { usePatch(patch, TEMPI_PATCH_CLEAR); }
    void avoidPatch(BWAPI::Unit patch) { usePatch(patch, TEMPI_PATCH_AVOID); }
    void resetPatch(BWAPI::Unit patch) { usePatch(patch, TEMPI_PATCH_MINE); }

    // Hands a worker over to be walked to `spot` through any crowd, by a click on a patch. It waits
    // there until you remove it or end its walk.
    void walk(BWAPI::Unit worker, BWAPI::Position spot) {
        check(tempi_manager_walk(get(), idOf(worker), spot.x, spot.y));
        add(worker);
    }
    void endWalk(BWAPI::Unit worker) { check(tempi_manager_end_walk(get(), idOf(worker))); }

    // Limits the planner's thinking and its commands in one frame. TEMPI_NONE leaves a limit as it is.
    void setBudget(int workPerFrame, int commandsPerFrame) {
        check(tempi_manager_set_budget(get(), workPerFrame, commandsPerFrame));
    }

    // ---- Who works where, as of the last onFrame ----

    WorkerStatus status(BWAPI::Unit worker) const {
        auto entry = sized<TempiWorkerStatus>();
        check(tempi_manager_worker(get(), idOf(worker), &entry));
        return statusOf(entry);
    }

    std::vector<WorkerStatus> workers() const {
        std::vector<WorkerStatus> all;
        for (const auto &it : list(tempi_manager_workers)) all.push_back(statusOf(it));
        return all;
    }

    // The workers that cannot get to their work, as when they are walled in.
    std::vector<BWAPI::Unit> stuckWorkers() const {
        std::vector<BWAPI::Unit> all;
        for (const WorkerStatus &it : workers())
            if (it.isStuck) all.push_back(it.worker);
        return all;
    }

    std::vector<BaseStatus> bases() const {
        std::vector<BaseStatus> all;
        for (const auto &it : list(tempi_manager_bases))
            all.push_back({unitOf(it.depot), it.patches, it.minerals_left, it.workers,
                           it.workers_wanted, it.gas_workers, it.is_closed != 0});
        return all;
    }

    std::vector<RefineryStatus> refineries() const {
        std::vector<RefineryStatus> all;
        for (const auto &it : list(tempi_manager_refineries))
            all.push_back({unitOf(it.refinery), unitOf(it.base), it.gas_left, it.workers, it.quota});
        return all;
    }

    // The patches that map makers use as walls. Ask one that is out of sight for getInitialPosition.
    std::vector<BWAPI::Unit> blockingPatches() const {
        std::vector<BWAPI::Unit> all;
        for (const auto &it : list(tempi_manager_blocking_patches)) all.push_back(unitOf(it.patch));
        return all;
    }

    // How many more miners the base of `depot` can use. Negative if it has too many.
    int workersWanted(BWAPI::Unit depot) const {
        auto base = sized<TempiBase>();
        check(tempi_manager_base(get(), idOf(depot), &base));
        return base.workers_wanted;
    }

    // ---- The bank in the future ----

    // The bank on `frame`, if you buy `purchases` and nothing else. Workers in training are counted.
    Forecast forecast(int frame, const Purchases &purchases = Purchases()) const {
        const Purchases all = afterTrainees(purchases);
        auto bank = sized<TempiForecast>();
        check(tempi_manager_forecast(get(), all.data(), count(all), frame, &bank));
        return {bank.minerals, bank.gas, bank.mineral_income, bank.gas_income};
    }

    // The frame on which each of `purchases` is paid, if it ever is.
    std::vector<OptionalInt> schedule(const Purchases &purchases) const {
        const Purchases all = afterTrainees(purchases);
        std::vector<std::int32_t> frames(all.size());
        check(tempi_manager_schedule(get(), all.data(), count(all), frames.data()));
        std::vector<OptionalInt> paid;
        for (std::size_t index = all.size() - purchases.size(); index < all.size(); index++)
            paid.push_back(ifAny(frames[index]));
        return paid;
    }

    IncomeRate incomeRate() const {
        IncomeRate rate = {0, 0};
        check(tempi_manager_income_rate(get(), &rate.minerals, &rate.gas));
        return rate;
    }

    // The frame on which the bank will hold `minerals`, if ever, supposing that nothing is spent.
    OptionalInt frameWhen(int minerals) const {
        std::int32_t frame = TEMPI_NONE;
        check(tempi_manager_frame_when(get(), minerals, &frame));
        return ifAny(frame);
    }

    // The minerals in the bank on `frame`, supposing that nothing is spent.
    int bankAt(int frame) const {
        std::int32_t minerals = 0;
        check(tempi_manager_bank_at(get(), frame, &minerals));
        return minerals;
    }

    // ---- How it is going ----

    TempiStatistics statistics() const {
        auto counts = sized<TempiStatistics>();
        check(tempi_manager_statistics(get(), &counts));
        return counts;
    }

    int commandsRefused() const { return number(tempi_manager_commands_refused); }

    // Commands leave the game's client only once in so many frames.
    int turnSize() const { return number(tempi_manager_turn_size); }

    // For the functions of tempi.h.
    TempiManager *get() const { return manager_.get(); }

private:
    static void check(TempiStatus code) {
        if (code != TEMPI_OK) throw Error(code);
    }

    template <class T>
    static T sized() {
        T value = T();
        value.size = sizeof value;
        return value;
    }

    template <class T>
    static std::uint32_t count(const std::vector<T> &items) {
        return static_cast<std::uint32_t>(items.size());
    }

    template <class T>
    std::vector<T> list(TempiStatus (*fill)(TempiManager *, T *, std::uint32_t, std::uint32_t *)) const {
        std::uint32_t total = 0;
        check(fill(get(), nullptr, 0, &total));
        std::vector<T> all(total, sized<T>());
        check(fill(get(), all.data(), count(all), &total));
        return all;
    }

    int number(TempiStatus (*ask)(TempiManager *, std::uint32_t *)) const {
        std::uint32_t answer = 0;
        check(ask(get(), &answer));
        return static_cast<int>(answer);
    }

    static OptionalInt ifAny(int value) {
        return value == TEMPI_NONE ? OptionalInt() : OptionalInt(value);
    }

    static int idOf(BWAPI::Unit unit) { return unit ? unit->getID() : TEMPI_NONE; }
    BWAPI::Unit unitOf(int id) const { return id == TEMPI_NONE ? nullptr : game_->getUnit(id); }

    BWAPI::Unit taken(BWAPI::Unit worker) {
        remove(worker);
        return worker;
    }

    void usePatch(BWAPI::Unit patch, int usage) {
        check(tempi_manager_set_patch_use(get(), idOf(patch), usage));
    }

    WorkerStatus statusOf(const TempiWorkerStatus &it) const {
        return {unitOf(it.worker), static_cast<Job>(it.job), unitOf(it.base), unitOf(it.target),
                it.has_arrived != 0, it.is_pinned != 0, it.is_stuck != 0};
    }

    // The ids of the workers that `filter` rejects, or that have died since the last onFrame.
    std::vector<std::int32_t> excluded(const Filter &filter) const {
        std::vector<std::int32_t> ids;
        for (const int id : workers_) {
            const BWAPI::Unit worker = unitOf(id);
            if (!worker || !worker->exists() || (filter && !filter(worker))) ids.push_back(id);
        }
        return ids;
    }

    // The workers that are in training, and then `purchases`.
    Purchases afterTrainees(const Purchases &purchases) const {
        Purchases all;
        const auto paidFor = [&all](BWAPI::UnitType type, BWAPI::Unit maker, int frames) {
            if (!type.isWorker()) return;
            all.push_back(Purchase(type, maker));
            all.back().minerals = 0;
            if (frames > 0) all.back().duration = frames;
        };
        if (!game_->self()) return purchases;
        for (BWAPI::Unit unit : game_->self()->getUnits()) {
            if (unit->getType() == BWAPI::UnitTypes::Zerg_Egg)
                paidFor(unit->getBuildType(), nullptr, unit->getRemainingBuildTime());
            if (!unit->getType().isResourceDepot() || unit->getType().producesLarva()) continue;
            int frames = unit->getRemainingTrainTime();
            for (BWAPI::UnitType type : unit->getTrainingQueue()) {
                paidFor(type, unit, frames);
                frames = 0;
            }
        }
        all.insert(all.end(), purchases.begin(), purchases.end());
        return all;
    }

    // 0 for a unit that gathering has nothing to do with.
    int kindOf(BWAPI::Unit unit) const {
        namespace Types = BWAPI::UnitTypes;
        if (!unit->exists() || unit->isLoaded() || unit->isLifted()) return 0;
        if (!unit->getPosition().isValid()) return 0;
        const BWAPI::UnitType type = unit->getType();
        // A Hatchery takes minerals while it turns into a Lair or a Hive.
        const bool isReady =
            unit->getPlayer() == game_->self() &&
            (unit->isCompleted() || type == Types::Zerg_Lair || type == Types::Zerg_Hive);
        if (type.isWorker()) return !isReady ? 0 : has(unit) ? TEMPI_WORKER : TEMPI_OTHER_WORKER;
        if (type.isMineralField()) return TEMPI_PATCH;
        if (type.isResourceDepot() && isReady) return TEMPI_DEPOT;
        if (type.isRefinery() && isReady) return TEMPI_REFINERY;
        if (type == Types::Zerg_Egg || type == Types::Zerg_Lurker_Egg) return TEMPI_EGG;
        return type.isBuilding() ? TEMPI_OBSTACLE : 0;
    }

    static TempiUnit describe(BWAPI::Unit unit, int kind) {
        auto seen = sized<TempiUnit>();
        seen.kind = kind;
        seen.id = unit->getID();
        seen.x = unit->getPosition().x;
        seen.y = unit->getPosition().y;
        seen.race = unit->getType().getRace().getID();
        seen.angle = unit->getAngle();
        seen.velocity_x = unit->getVelocityX();
        seen.velocity_y = unit->getVelocityY();
        seen.order = unit->getOrder().getID();
        seen.order_target = idOf(unit->getOrderTarget());
        seen.order_timer = unit->getOrderTimer();
        if (unit->isCarryingMinerals()) seen.carrying = TEMPI_CARRYING_MINERALS;
        if (unit->isCarryingGas()) seen.carrying = TEMPI_CARRYING_GAS;
        seen.resources = unit->getResources();
        seen.being_gathered = unit->isBeingGathered();
        seen.left = unit->getLeft();
        seen.top = unit->getTop();
        seen.right = unit->getRight();
        seen.bottom = unit->getBottom();
        return seen;
    }

    // Says whether BWAPI accepted the command.
    bool send(const TempiCommand &command) const {
        const BWAPI::Unit worker = unitOf(command.worker);
        switch (command.action) {
            case TEMPI_GATHER: return worker->gather(unitOf(command.target));
            case TEMPI_RIGHT_CLICK: return worker->rightClick(unitOf(command.target));
            case TEMPI_RETURN_CARGO: return worker->returnCargo();
            case TEMPI_MOVE: return worker->move(BWAPI::Position(command.x, command.y));
            case TEMPI_STOP: return worker->stop();
            default: return false;
        }
    }

    BWAPI::Game *game_;
    std::unique_ptr<TempiManager, decltype(&tempi_manager_free)> manager_{nullptr, tempi_manager_free};
    std::unordered_set<int> workers_;
    std::vector<TempiUnit> units_;
};

}  // namespace tempi

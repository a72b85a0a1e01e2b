// A whole BWAPI module that runs a Terran economy with Tempi: workers, supply and gas.
#pragma once

#include "tempi.hpp"

class Bot : public BWAPI::AIModule {
public:
    std::unique_ptr<tempi::Miner> miner;
    const char *technique = "tempi";

    void onStart() override {
        miner.reset(new tempi::Miner(*BWAPI::BroodwarPtr, technique));
        miner->setGasWorkers(TEMPI_AS_MANY_AS_PAY);
        builder = nullptr;
        building = BWAPI::UnitTypes::None;
    }

    void onUnitComplete(BWAPI::Unit unit) override { miner->add(unit); }

    void onFrame() override {
        if (BWAPI::Broodwar->getFrameCount() % 8 == 0) train();
        build();
        miner->onFrame();
    }

private:
    // The next building, its top left tile, and its builder once that has left.
    BWAPI::UnitType building;
    BWAPI::TilePosition tile;
    BWAPI::Unit builder = nullptr;
    bool hasStarted = false;
    int commandedOn = 0;

    void train() {
        using namespace BWAPI;
        const Player self = Broodwar->self();
        for (const tempi::BaseStatus &base : miner->bases()) {
            if (base.workersWanted > 0 && !base.depot->isTraining())
                base.depot->train(UnitTypes::Terran_SCV);
            if (building != UnitTypes::None) continue;
            const Unit geyser = base.depot->getClosestUnit(
                Filter::GetType == UnitTypes::Resource_Vespene_Geyser, 256);
            if (self->supplyTotal() - self->supplyUsed() <= 2) {
                building = UnitTypes::Terran_Supply_Depot;
                tile = Broodwar->getBuildLocation(building, base.depot->getTilePosition());
            } else if (geyser && base.workers >= 11) {
                building = UnitTypes::Terran_Refinery;
                tile = geyser->getTilePosition();
            }
        }
    }

    void build() {
        if (building == BWAPI::UnitTypes::None) return;
        const int now = BWAPI::Broodwar->getFrameCount();
        if (!builder) {
            // This is null until the worker has to leave, to be there just as the money is.
            builder = miner->takeBuilder(building, tile);
            hasStarted = false;
        } else if (!builder->exists() || (hasStarted && builder->isIdle() && now > commandedOn + 24)) {
            miner->add(builder);
            builder = nullptr;
            building = BWAPI::UnitTypes::None;
        } else if (!hasStarted && BWAPI::Broodwar->canMake(building, builder)) {
            // If the plot is blocked, the builder ends up idle and another plot is chosen.
            hasStarted = builder->build(building, tile) || builder->isIdle();
            commandedOn = now;
        }
    }
};

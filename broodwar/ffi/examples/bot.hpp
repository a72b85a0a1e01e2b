// A whole BWAPI module that mines with Tempi, trains workers and builds supply, as Terran.
#pragma once

#include "tempi.hpp"

class Bot : public BWAPI::AIModule {
public:
    std::optional<tempi::Miner> miner;
    const char *technique = "tempi";

    void onStart() override {
        miner.emplace(*BWAPI::BroodwarPtr, technique);
        builder = nullptr;
    }

    void onUnitComplete(BWAPI::Unit unit) override { miner->add(unit); }

    void onFrame() override {
        if (BWAPI::Broodwar->getFrameCount() % 8 == 0) spend();
        miner->onFrame();
    }

private:
    BWAPI::Unit builder = nullptr;

    void spend() {
        using namespace BWAPI;
        const Player self = Broodwar->self();
        if (builder && builder->isIdle()) {
            miner->add(builder);
            builder = nullptr;
        }
        for (Unit depot : self->getUnits()) {
            if (!depot->getType().isResourceDepot() || miner->workersWanted(depot) <= 0) continue;
            if (self->supplyUsed() < self->supplyTotal()) {
                if (!depot->isTraining()) depot->train(UnitTypes::Terran_SCV);
            } else if (!builder && self->minerals() >= 100) {
                const UnitType supply = UnitTypes::Terran_Supply_Depot;
                const TilePosition tile = Broodwar->getBuildLocation(supply, depot->getTilePosition());
                builder = miner->take(Position(tile));
                if (builder) builder->build(supply, tile);
            }
        }
    }
};

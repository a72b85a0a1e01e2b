// A whole BWAPI module that mines through Tempi.
#include "tempi.hpp"

class Bot : public BWAPI::AIModule {
    std::unique_ptr<tempi::Miner> miner;

    void onStart() override { miner.reset(new tempi::Miner(*BWAPI::BroodwarPtr)); }
    void onUnitComplete(BWAPI::Unit unit) override { miner->add(unit); }
    void onFrame() override { miner->onFrame(); }
};

TEMPI_MODULE_EXPORT void gameInit(BWAPI::Game *game) { BWAPI::BroodwarPtr = game; }
TEMPI_MODULE_EXPORT BWAPI::AIModule *newAIModule() { return new Bot; }

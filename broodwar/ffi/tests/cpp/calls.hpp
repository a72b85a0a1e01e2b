// Makes the calls of tempi.hpp that the example bot does not, in a game that has a refinery.
#pragma once

#include <cassert>
#include <cstdlib>

#include "tempi.hpp"

inline void askEverything(tempi::Miner &miner) {
    using namespace BWAPI;
    const int now = Broodwar->getFrameCount(), bank = Broodwar->self()->minerals();
    const tempi::BaseStatus base = miner.bases().at(0);
    const tempi::RefineryStatus refinery = miner.refineries().at(0);
    assert(refinery.base == base.depot && refinery.workers == 3 && base.gasWorkers == 3);
    assert(miner.stuckWorkers().empty() && miner.turnSize() == 1 && miner.commandsRefused() < 20);
    assert(miner.incomeRate().gas > 0.15 && miner.incomeRate().minerals > 0.3);

    const tempi::Purchases plan = {
        tempi::Purchase(UnitTypes::Terran_Factory).notBefore(now + 900),
        tempi::Purchase(UnitTypes::Terran_SCV, base.depot).afterPrevious(),
        tempi::Purchase(99999, 0),
    };
    const std::vector<tempi::OptionalInt> paid = miner.schedule(plan);
    assert(paid.size() == 3 && *paid[0] == now + 900 && paid[1].value() == now + 900 && !paid[2]);
    const tempi::Forecast later = miner.forecast(now + 1000, plan);
    assert(std::abs(bank + later.mineralIncome - 250 - later.minerals) <= 16);
    assert(std::abs(Broodwar->self()->gas() + later.gasIncome - 100 - later.gas) <= 8);

    const Position spot = refinery.refinery->getPosition();
    const auto isOnGas = [&](Unit worker) { return miner.status(worker).job == tempi::Job::Gas; };
    assert(isOnGas(miner.findWorker(spot, isOnGas).worker));
    assert(miner.findWorker(spot, Filter::IsCarryingMinerals).worker->isCarryingMinerals());
    assert(miner.planBuilder(spot, bank + 300).leaves > now + 300);
    assert(miner.travelFrames(miner.cheapestWorker(spot)->getPosition(), spot).has_value());
    assert(!miner.travelFrames(spot, Positions::None) && !miner.findWorker(Positions::None).worker);
}

// Call it on three frames in a row, with 0, 1 and 2.
inline void tellEverything(tempi::Miner &miner, int step) {
    static BWAPI::Unit walker, patch;
    const tempi::BaseStatus base = miner.bases().at(0);
    if (step == 0) {
        for (const tempi::WorkerStatus &status : miner.workers())
            if (status.job == tempi::Job::Minerals && status.target) patch = status.target;
        walker = miner.takeWorker(base.depot->getPosition());
        miner.walk(walker, patch->getPosition());
        miner.pin(walker, base.depot);
        miner.avoidPatch(patch);
        miner.setRefineryWorkers(miner.refineries().at(0).refinery, 1);
        miner.setFarMining(true);
        miner.setSpreading(false);
        miner.setBudget(1000, TEMPI_NONE);
    } else if (step == 1) {
        assert(miner.status(walker).job == tempi::Job::Walking && miner.status(walker).isPinned);
        assert(base.patches == 8 && miner.refineries().at(0).quota == 1);
        miner.endWalk(walker);
        miner.resetPatch(patch);
        miner.closeBase(base.depot);
    } else {
        assert(base.isClosed && base.patches == 9 && miner.status(walker).job == tempi::Job::Idle);
        miner.reopenBase(base.depot);
        for (BWAPI::Unit wall : miner.blockingPatches()) miner.clearPatch(wall);
        assert(miner.recordingStatus() == TEMPI_RECORDING_ON);
    }
}

// Runs the example bot, or with -DRELEASED_BOT the first release's, on BWAPI's own client classes.
//
//     host SERVER-ID TECHNIQUE RECORDING
#include "connection.hpp"

#ifdef RELEASED_BOT
#include RELEASED_BOT
static_assert(std::is_same_v<decltype(&tempi::Miner::frameWhen),
                             std::optional<int> (tempi::Miner::*)(int) const>);
#else
#include "../../examples/bot.hpp"
#include "calls.hpp"
#endif

int main(int, char **argv) {
    using namespace BWAPI;
    Connection connection(argv[1]);
    Game *game = BroodwarPtr;
    Bot bot;
    bot.technique = argv[2];
    while (connection.nextFrame()) {
        for (const Event &event : game->getEvents()) {
            switch (event.getType()) {
                case EventType::MatchStart:
                    bot.onStart();
                    bot.miner->record(argv[3]);
                    break;
                case EventType::UnitComplete: bot.onUnitComplete(event.getUnit()); break;
                case EventType::MatchFrame: bot.onFrame(); break;
                default: break;
            }
        }
#ifndef RELEASED_BOT
        const int step = game->getFrameCount() - 4790;
        if (step == -1) askEverything(*bot.miner);
        if (step >= 0 && step < 3) tellEverything(*bot.miner, step);
#endif
    }
    const TempiStatistics statistics = bot.miner->statistics();
    std::printf("minerals %d\n", game->self()->gatheredMinerals() - 50);
    std::printf("gas %d\n", game->self()->gatheredGas());
    std::printf("supply %d\n", game->self()->supplyTotal() / 2);
    std::printf("compensation %d\n", game->isLatComEnabled());
    std::printf("predictions %u\nheld %u\n", statistics.predictions, statistics.predictions_held);
    std::printf("soon %d\n", *bot.miner->frameWhen(bot.miner->bankAt(game->getFrameCount() + 100)));
    try {
        tempi::Miner wrong(*game, "fast");
    } catch (const tempi::Error &error) {
        std::printf("error %d\n", error.status);
    }
}

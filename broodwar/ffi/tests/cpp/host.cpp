// Runs the example bot, or with -DRELEASED_BOT the first release's, on BWAPI's own client classes.
// Their connection is for Windows only, so this one, for Linux, takes its place.
//
//     host SERVER-ID TECHNIQUE RECORDING
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <BWAPI/Client/GameImpl.h>

#include <cstdio>
#include <string>

#ifdef RELEASED_BOT
#include RELEASED_BOT
static_assert(std::is_same_v<decltype(&tempi::Miner::frameWhen),
                             std::optional<int> (tempi::Miner::*)(int) const>);
#else
#include "../../examples/bot.hpp"
#include "calls.hpp"
#endif

BWAPI::Client BWAPI::BWAPIClient;
BWAPI::Client::Client() = default;
BWAPI::Client::~Client() = default;

static bool nextFrame(int channel) {
    char signal = 1;
    return send(channel, &signal, 1, MSG_NOSIGNAL) == 1 && read(channel, &signal, 1) == 1;
}

int main(int, char **argv) {
    using namespace BWAPI;
    const int memory = shm_open(("/bwapi_shared_memory_" + std::string(argv[1])).c_str(), O_RDWR, 0);
    void *block = mmap(nullptr, sizeof(GameData), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    const int channel = socket(AF_UNIX, SOCK_STREAM, 0);
    sockaddr_un address{AF_UNIX, {}};
    std::snprintf(address.sun_path, sizeof address.sun_path, "/tmp/bwapi_socket_%s", argv[1]);
    char signal;
    if (block == MAP_FAILED || connect(channel, (sockaddr *)&address, sizeof address) != 0) return 1;
    if (read(channel, &signal, 1) != 1) return 1;

    BWAPIClient.data = static_cast<GameData *>(block);
    GameImpl *game = new GameImpl(BWAPIClient.data);
    BroodwarPtr = game;
    Bot bot;
    bot.technique = argv[2];
    while (nextFrame(channel) && game->isInGame()) {
        if (game->getFrameCount() == 0) game->onMatchStart();
        game->onMatchFrame();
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

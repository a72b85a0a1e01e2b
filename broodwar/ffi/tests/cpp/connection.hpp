// BWAPI's own client classes can connect only on Windows. On Linux this takes that part's place.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <BWAPI/Client/GameImpl.h>

#include <cstdio>
#include <cstdlib>
#include <string>

BWAPI::Client BWAPI::BWAPIClient;
BWAPI::Client::Client() = default;
BWAPI::Client::~Client() = default;

class Connection {
public:
    explicit Connection(const std::string &server) : channel(socket(AF_UNIX, SOCK_STREAM, 0)) {
        using namespace BWAPI;
        const int memory = shm_open(("/bwapi_shared_memory_" + server).c_str(), O_RDWR, 0);
        void *block = mmap(nullptr, sizeof(GameData), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
        sockaddr_un address{AF_UNIX, {}};
        std::snprintf(address.sun_path, sizeof address.sun_path, "/tmp/bwapi_socket_%s", server.c_str());
        char signal;
        if (block == MAP_FAILED || connect(channel, (sockaddr *)&address, sizeof address) != 0 ||
            read(channel, &signal, 1) != 1)
            std::exit(1);
        BWAPIClient.data = static_cast<GameData *>(block);
        BroodwarPtr = game = new GameImpl(BWAPIClient.data);
    }

    // False once the match is over.
    bool nextFrame() {
        char signal = 1;
        if (send(channel, &signal, 1, MSG_NOSIGNAL) != 1 || read(channel, &signal, 1) != 1) return false;
        if (!game->isInGame()) return false;
        if (game->getFrameCount() == 0) game->onMatchStart();
        game->onMatchFrame();
        return true;
    }

private:
    int channel;
    BWAPI::GameImpl *game;
};

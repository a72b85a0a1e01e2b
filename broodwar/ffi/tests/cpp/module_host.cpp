// Loads a module on Linux, as BWAPI's AIModuleLoader does on Windows.
//
//     module_host SERVER-ID MODULE
#include <dlfcn.h>

#include "connection.hpp"

int main(int, char **argv) {
    using namespace BWAPI;
    Connection connection(argv[1]);
    void *module = dlopen(argv[2], RTLD_NOW);
    if (!module) return std::fputs(dlerror(), stderr), 1;
    reinterpret_cast<void (*)(Game *)>(dlsym(module, "gameInit"))(BroodwarPtr);
    AIModule *bot = reinterpret_cast<AIModule *(*)()>(dlsym(module, "newAIModule"))();
    while (connection.nextFrame()) {
        for (const Event &event : Broodwar->getEvents()) {
            if (event.getType() == EventType::MatchStart) bot->onStart();
            if (event.getType() == EventType::UnitComplete) bot->onUnitComplete(event.getUnit());
            if (event.getType() == EventType::MatchFrame) bot->onFrame();
        }
    }
}

// BWAPI's client library as one unit, without the parts that need Boost. Its connection is for Windows only.
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <type_traits>

// These two use names that later files give to other things.
#include "BWAPILIB/Source/PlayerType.cpp"
#define defaultOreCost techOreCost
#define defaultTimeCost techTimeCost
#include "BWAPILIB/Source/TechType.cpp"
#undef defaultOreCost
#undef defaultTimeCost

// What Visual C++ does without.
namespace BWAPI {
class Command;

#ifndef _WIN32
template <std::size_t N>
void VSNPrintf(char (&text)[N], const char *format, std::decay_t<va_list> &arguments) {
    std::vsnprintf(text, N, format, arguments);
}
#endif
}  // namespace BWAPI

#include "BWAPIClient/Source/BulletImpl.cpp"
#include "BWAPIClient/Source/ForceImpl.cpp"
#include "BWAPIClient/Source/GameImpl.cpp"
#include "BWAPIClient/Source/PlayerImpl.cpp"
#include "BWAPIClient/Source/RegionImpl.cpp"
#include "BWAPIClient/Source/UnitImpl.cpp"
#include "BWAPILIB/Source/AIModule.cpp"
#include "BWAPILIB/Source/BroodwarOutputDevice.cpp"
#include "BWAPILIB/Source/BulletType.cpp"
#include "BWAPILIB/Source/Color.cpp"
#include "BWAPILIB/Source/DamageType.cpp"
#include "BWAPILIB/Source/Error.cpp"
#include "BWAPILIB/Source/Event.cpp"
#include "BWAPILIB/Source/ExplosionType.cpp"
#include "BWAPILIB/Source/Filters.cpp"
#include "BWAPILIB/Source/Forceset.cpp"
#include "BWAPILIB/Source/Game.cpp"
#include "BWAPILIB/Source/GameType.cpp"
#include "BWAPILIB/Source/Order.cpp"
#include "BWAPILIB/Source/Player.cpp"
#include "BWAPILIB/Source/Playerset.cpp"
#include "BWAPILIB/Source/Position.cpp"
#include "BWAPILIB/Source/Race.cpp"
#include "BWAPILIB/Source/Region.cpp"
#include "BWAPILIB/Source/Regionset.cpp"
#include "BWAPILIB/Source/Unit.cpp"
#include "BWAPILIB/Source/UnitCommandType.cpp"
#include "BWAPILIB/Source/UnitSizeType.cpp"
#include "BWAPILIB/Source/UnitType.cpp"
#include "BWAPILIB/Source/Unitset.cpp"
#include "BWAPILIB/Source/UpgradeType.cpp"
#include "BWAPILIB/Source/WeaponType.cpp"
#include "BWAPILIB/UnitCommand.cpp"
#include "Shared/BulletShared.cpp"
#include "Shared/ForceShared.cpp"
#include "Shared/GameShared.cpp"
#include "Shared/PlayerShared.cpp"
#include "Shared/RegionShared.cpp"
#include "Shared/UnitShared.cpp"

#ifdef _WIN32
// Color.cpp has its own RGBQUAD.
#define NOGDI
#define WIN32_LEAN_AND_MEAN
#include "BWAPIClient/Source/Client.cpp"
#endif

# Builds module.cpp. Give CMake the kit, and the BWAPI that you build your bots with:
#
#     cmake -A Win32 -B build -DCMAKE_PREFIX_PATH=KIT -DBWAPI_INCLUDE=FOLDER -DBWAPI_LIBRARY=FILE
cmake_minimum_required(VERSION 3.15)
project(Bot LANGUAGES CXX)

add_library(Bot MODULE module.cpp)
target_include_directories(Bot SYSTEM PRIVATE ${BWAPI_INCLUDE})
target_link_libraries(Bot PRIVATE ${BWAPI_LIBRARY})
set_target_properties(Bot PROPERTIES PREFIX "")

find_package(Tempi REQUIRED)
target_link_libraries(Bot PRIVATE Tempi::tempi)
tempi_copy_dll(Bot)

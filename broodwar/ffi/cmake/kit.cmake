# Lets a project take in this kit with add_subdirectory.
cmake_minimum_required(VERSION 3.15)
project(Tempi LANGUAGES NONE)
find_package(Tempi REQUIRED CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

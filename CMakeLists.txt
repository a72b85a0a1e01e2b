# Builds the mining library with Cargo, for add_subdirectory, FetchContent or `cmake --install`.
# Windows bots need no Rust: see docs/broodwar/windows.md.
cmake_minimum_required(VERSION 3.15)
project(Tempi LANGUAGES C)

find_program(TEMPI_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
if(NOT TEMPI_CARGO)
  message(FATAL_ERROR "Building Tempi from source needs Rust, and cargo was not found.")
endif()

set(target "")
if(MSVC AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(target i686-pc-windows-msvc)
endif()
set(TEMPI_CARGO_TARGET "${target}" CACHE STRING "Rust's name for the system to build for; empty for this one")
set(TEMPI_CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(TEMPI_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

string(REGEX REPLACE "^dev$" debug profile_folder "${TEMPI_CARGO_PROFILE}")
get_filename_component(built "${TEMPI_CARGO_DIR}/${TEMPI_CARGO_TARGET}/${profile_folder}" ABSOLUTE)
set(library "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}tempi_mining${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(options --locked --package tempi-ffi --profile "${TEMPI_CARGO_PROFILE}" --target-dir "${TEMPI_CARGO_DIR}")
if(TEMPI_CARGO_TARGET)
  list(APPEND options --target "${TEMPI_CARGO_TARGET}")
endif()
add_custom_target(tempi_cargo ALL COMMAND "${TEMPI_CARGO}" build ${options}
  BYPRODUCTS "${library}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)

set(ffi "${CMAKE_CURRENT_SOURCE_DIR}/broodwar/ffi")
include("${ffi}/cmake/TempiTarget.cmake")
_tempi_target("${ffi}/include" "${library}" "")
add_dependencies(Tempi::tempi tempi_cargo)

install(FILES "${library}" DESTINATION lib)
install(DIRECTORY "${ffi}/include" DESTINATION .)
install(FILES "${ffi}/cmake/TempiConfig.cmake" "${ffi}/cmake/TempiTarget.cmake" DESTINATION lib/cmake/Tempi)

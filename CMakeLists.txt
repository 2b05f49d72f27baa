cmake_minimum_required(VERSION 3.22)
project(strutwork VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Kinematics and dynamics of parallel robots and arms")

option(STRUTWORK_PROGRAM "Build the file readers and the program, not only the solver library" ON)
option(STRUTWORK_TESTS "Build the tests" OFF)
option(STRUTWORK_BENCH "Build the benchmarks" OFF)
option(STRUTWORK_ONE_ISA "Build kernels only for the baseline instruction set" OFF)
option(STRUTWORK_WERROR "Treat warnings as errors" OFF)
set(STRUTWORK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
add_subdirectory(src)

if(STRUTWORK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STRUTWORK_BENCH)
  add_subdirectory(bench)
endif()

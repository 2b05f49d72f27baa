find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)

add_library(bench_support OBJECT scoreboard.cpp)
target_include_directories(bench_support PUBLIC .)
target_compile_definitions(bench_support PUBLIC STRUTWORK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench_support PUBLIC strutwork::solver benchmark::benchmark fmt::fmt)

# Builds `name`.cpp as `name`_bench, which `make bench` runs. Further arguments are libraries.
function(strutwork_bench name)
  add_executable(${name}_bench ${name}.cpp)
  target_link_libraries(${name}_bench PRIVATE bench_support ${ARGN})
endfunction()

strutwork_bench(design strutwork::io)
target_include_directories(design_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)

include(peers/Pinocchio.cmake)
find_package(orocos_kdl QUIET)
if(TARGET pinocchio_peer AND STRUTWORK_ROBOT_DATA AND orocos_kdl_FOUND)
  strutwork_bench(arm strutwork::io pinocchio_peer ${orocos_kdl_LIBRARIES})
  target_sources(arm_bench PRIVATE peers/kdl.cpp ../tests/support/arms.cpp)
  target_include_directories(arm_bench PRIVATE ../src ../tests)
  target_compile_definitions(arm_bench PRIVATE STRUTWORK_ROBOT_DATA="${STRUTWORK_ROBOT_DATA}")
endif()

# The tests' seeded robots of every family.
add_library(random_robots OBJECT ../tests/support/platforms.cpp ../tests/support/assemblies.cpp
                                 ../tests/support/arms.cpp ../tests/support/measurements.cpp)
target_include_directories(random_robots PUBLIC ../tests ../src)
target_link_libraries(random_robots PUBLIC strutwork::solver)
strutwork_bench(all_poses random_robots)
strutwork_bench(calibration random_robots)
if(TARGET pinocchio_peer)
  strutwork_bench(dynamics strutwork::io pinocchio_peer)
  target_sources(dynamics_bench PRIVATE peers/opened_tree.cpp)
endif()
strutwork_bench(platform random_robots ${CMAKE_DL_LIBS})
target_sources(platform_bench PRIVATE peers/genhexkins.cpp)
set_target_properties(platform_bench PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(platform_bench PRIVATE
                           GENHEXKINS_MODULE="${PROJECT_BINARY_DIR}/peers/genhexkins.so")
strutwork_bench(sensors random_robots)
strutwork_bench(learn strutwork::io random_robots)

add_library(python_baseline MODULE python_baseline.cpp peers/genhexkins.cpp)
target_include_directories(python_baseline PRIVATE .)
target_link_libraries(python_baseline PRIVATE strutwork::io ${CMAKE_DL_LIBS})
target_compile_definitions(python_baseline PRIVATE
                           GENHEXKINS_MODULE="${PROJECT_BINARY_DIR}/peers/genhexkins.so")

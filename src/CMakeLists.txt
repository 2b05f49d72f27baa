find_package(Eigen3 REQUIRED NO_MODULE)
find_package(xsimd REQUIRED)
find_package(Threads REQUIRED)

# strutwork::solver holds every model and solver, and no file parsing.
add_library(strutwork_solver)
add_library(strutwork::solver ALIAS strutwork_solver)
set_target_properties(strutwork_solver PROPERTIES EXPORT_NAME solver UNITY_BUILD_MODE GROUP)
target_compile_features(strutwork_solver PUBLIC cxx_std_20)
target_include_directories(strutwork_solver
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(strutwork_solver PUBLIC Eigen3::Eigen PRIVATE Threads::Threads)

set(kernels "")
foreach(module core mechanism platform arm analysis learn)
  strutwork_sources(sources ${module})
  list(APPEND kernels ${sources})
  list(FILTER sources EXCLUDE REGEX "kernels\\.cpp$")
  target_sources(strutwork_solver PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${module})
endforeach()
list(FILTER kernels INCLUDE REGEX "kernels\\.cpp$")

# Files named *kernels.cpp are built once for each instruction set, without Eigen. They are always
# optimised: an inline function left out of line could be merged into code for older processors.
foreach(isa IN LISTS STRUTWORK_ISAS)
  add_library(strutwork_${isa} OBJECT ${kernels})
  set_target_properties(strutwork_${isa} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(strutwork_${isa} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(strutwork_${isa} PRIVATE xsimd)
  # xsimd's namespace is renamed, since some of its functions are never inlined.
  target_compile_definitions(strutwork_${isa} PRIVATE STRUTWORK_ISA=${isa} xsimd=xsimd_${isa})
  target_compile_options(strutwork_${isa} PRIVATE ${STRUTWORK_FLAGS_${isa}} -ffp-contract=fast)
  if(NOT STRUTWORK_SANITIZE)
    target_compile_options(strutwork_${isa} PRIVATE -O3)
  endif()
  target_sources(strutwork_solver PRIVATE $<TARGET_OBJECTS:strutwork_${isa}>)
endforeach()

# Pairing up the entries of a 3-vector costs this scalar code more in shuffles than it saves.
set_source_files_properties(arm/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
set_source_files_properties(platform/kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(STRUTWORK_PROGRAM)
  add_subdirectory(io)
  add_subdirectory(report)
  add_subdirectory(cli)
  add_subdirectory(c)
endif()

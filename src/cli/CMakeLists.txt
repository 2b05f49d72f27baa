find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

strutwork_sources(sources .)
add_executable(strutwork ${sources})
set_target_properties(strutwork PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(strutwork PRIVATE ..)
target_link_libraries(strutwork PRIVATE strutwork::report fmt::fmt CLI11::CLI11)

# The argument parser is slow to optimise, and runs once.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS STRUTWORK_VERSION="${PROJECT_VERSION}"
  SKIP_UNITY_BUILD_INCLUSION ON)

# strutwork::io reads and writes files.
find_package(fmt REQUIRED)
find_package(console_bridge REQUIRED)
find_package(tinyxml2 REQUIRED)
find_package(urdfdom REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
# Debian 12's CMake package for toml++ defines no target.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(TOML_LIBRARY tomlplusplus)

include(${PROJECT_SOURCE_DIR}/cmake/Examples.cmake)
strutwork_embed_examples(${CMAKE_CURRENT_BINARY_DIR}/examples.inc)

strutwork_sources(sources .)
add_library(strutwork_io ${sources})
add_library(strutwork::io ALIAS strutwork_io)
set_target_properties(strutwork_io PROPERTIES EXPORT_NAME io)
target_include_directories(strutwork_io PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(strutwork_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_link_libraries(strutwork_io
  PUBLIC strutwork::solver PRIVATE fmt::fmt Threads::Threads ${CSV_LIBRARY}
  console_bridge::console_bridge tinyxml2::tinyxml2 urdfdom::urdfdom_model ${YAML_CPP_LIBRARIES})
if(TOML_LIBRARY)
  target_link_libraries(strutwork_io PRIVATE ${TOML_LIBRARY})
  target_compile_definitions(strutwork_io PRIVATE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
endif()

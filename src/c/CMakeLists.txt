# strutwork::c is always shared, as Simulink and LabVIEW need, and so its users link no C++.
add_library(strutwork_c SHARED session.cpp strutwork.cpp)
add_library(strutwork::c ALIAS strutwork_c)
set_target_properties(strutwork_c PROPERTIES EXPORT_NAME c UNITY_BUILD ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(strutwork_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ..)
target_link_libraries(strutwork_c PRIVATE $<BUILD_INTERFACE:strutwork::io>)
# Symbols are bound at load time, so that no real-time call waits for the dynamic linker.
target_link_options(strutwork_c PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,now)

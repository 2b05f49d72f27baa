# strutwork::report writes pages. Their script is bundled from page/ and compiled in.
find_package(fmt REQUIRED)
find_program(STRUTWORK_NPM npm)
if(NOT STRUTWORK_NPM)
  message(FATAL_ERROR "Reports need npm to bundle their page. Run scripts/setup.sh build, or "
                      "configure with -DSTRUTWORK_PROGRAM=OFF for the solver library alone.")
endif()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(manifests ${page}/package.json ${page}/package-lock.json)
add_custom_command(OUTPUT packages.stamp DEPENDS ${manifests}
  COMMENT "Installing the page's packages with npm"
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${STRUTWORK_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
          --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*.ts page/*.css page/*.html)
set(bundler ${PROJECT_SOURCE_DIR}/cmake/BundlePage.cmake)
add_custom_command(OUTPUT page_text.cpp DEPENDS packages.stamp ${bundler} ${page_sources}
  COMMENT "Bundling the page"
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -P ${bundler})
add_library(strutwork_page OBJECT page_text.cpp)
set_target_properties(strutwork_page PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(strutwork_page PRIVATE -w)

# Nothing here is hot, and one unit compiles several times sooner than its files apart.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(strutwork_report ${sources} $<TARGET_OBJECTS:strutwork_page>)
add_library(strutwork::report ALIAS strutwork_report)
set_target_properties(strutwork_report PROPERTIES EXPORT_NAME report UNITY_BUILD ON)
target_include_directories(strutwork_report PRIVATE ..)
target_link_libraries(strutwork_report PUBLIC strutwork::io PRIVATE fmt::fmt)

# The Python package. It is importable from this directory of the build tree, and pip installs it.
if(NOT Python_EXECUTABLE)
  find_program(Python_EXECUTABLE python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin REQUIRED)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(fmt REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/strutwork)
strutwork_sources(sources src)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources} ../src/cli/progress.cpp)
target_include_directories(_core PRIVATE ../src)
target_compile_definitions(_core PRIVATE STRUTWORK_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE strutwork::report fmt::fmt)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
# Most of the time to compile a binding goes on its headers.
set_target_properties(_core PROPERTIES UNITY_BUILD ON LIBRARY_OUTPUT_DIRECTORY ${package})
# nanobind's own sources are not held to our warnings, and share file-local names.
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)

nanobind_add_stub(strutwork_python MODULE strutwork._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _core)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} strutwork/*.py strutwork/py.typed)
foreach(file IN LISTS files)
  configure_file(${file} ${file} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS _core DESTINATION strutwork)
  install(FILES ${package}/_core.pyi DESTINATION strutwork)
  install(TARGETS strutwork DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()

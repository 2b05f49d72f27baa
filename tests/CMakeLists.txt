if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()

# Tests are cheaper to run than to optimise. Eigen's assertions stay on in them.
add_compile_options(-O1 -UNDEBUG)

strutwork_sources(sources support)
add_library(test_support OBJECT ${sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC STRUTWORK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC strutwork::solver GTest::gmock GTest::gtest_main)

# Builds the sources in the directory `name` as the test program `name`_tests.
function(strutwork_tests name)
  strutwork_sources(sources ${name})
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# These need only the solver library, so they also run cross-compiled, and on each instruction set.
foreach(module core mechanism platform arm analysis learn)
  strutwork_tests(${module})
endforeach()

# The runs above use the widest kernels that the processor has.
set(narrower_isas ${STRUTWORK_ISAS})
list(POP_BACK narrower_isas)
foreach(isa IN LISTS narrower_isas)
  foreach(module mechanism platform arm learn)
    add_test(NAME ${module}_${isa} COMMAND ${module}_tests --gtest_brief=1)
    set_tests_properties(${module}_${isa} PROPERTIES ENVIRONMENT STRUTWORK_ISA=${isa})
  endforeach()
endforeach()
if(narrower_isas AND NOT STRUTWORK_SANITIZE)
  add_test(NAME kernel_symbols COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernel-symbols.sh
            $<TARGET_OBJECTS:strutwork_avx2> $<TARGET_OBJECTS:strutwork_avx512>)
endif()

if(STRUTWORK_PROGRAM)
  strutwork_tests(io strutwork::io)
  strutwork_tests(report strutwork::report)
  strutwork_tests(c strutwork::c strutwork::io)

  find_program(STRUTWORK_TEST_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin REQUIRED)

  # Runs pytest on the directory `name`, against this build's program. Further arguments are
  # environment variables.
  function(strutwork_pytest name)
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests
      COMMAND ${CMAKE_COMMAND} -E env STRUTWORK_PROGRAM=$<TARGET_FILE:strutwork> ${ARGN}
              ${STRUTWORK_TEST_PYTHON} -m pytest -q -p no:cacheprovider ${name})
    set_tests_properties(${name} PROPERTIES COST 100)  # The longest tests start first.
  endfunction()

  strutwork_pytest(cli)
  strutwork_pytest(sources)
  if(STRUTWORK_PYTHON)
    set(python_package PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    strutwork_pytest(python ${python_package})
  else()
    set(python_package STRUTWORK_NO_PYTHON=1)
  endif()
  if(STRUTWORK_INSTALL AND NOT STRUTWORK_SANITIZE)
    strutwork_pytest(install STRUTWORK_BUILD_DIR=${PROJECT_BINARY_DIR})
  endif()
  add_subdirectory(docs)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
  if(STRUTWORK_SANITIZE MATCHES fuzzer)
    add_subdirectory(fuzz)
  endif()
endif()

# The C and C++ examples. Each checks its own result, so the tests run it. This directory also
# builds by itself, against an installed strutwork.
cmake_minimum_required(VERSION 3.22)
project(strutwork_examples C CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(strutwork REQUIRED)
  enable_testing()
endif()

function(add_examples language library)
  file(GLOB sources CONFIGURE_DEPENDS ${language}/*.${language})
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${language}_${name} ${source})
    target_link_libraries(${language}_${name} PRIVATE ${library})
    add_test(NAME ${language}_${name} COMMAND ${language}_${name})
  endforeach()
endfunction()

add_examples(cpp strutwork::io)
add_examples(c "strutwork::c;m")

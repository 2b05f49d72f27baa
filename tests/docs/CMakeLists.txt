# The manual's C and C++ blocks, as programs that run the block they are told to.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB readme CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)

function(add_snippets name source library)
  add_custom_command(OUTPUT ${source} DEPENDS blocks.py ${pages} ${readme}
    COMMAND ${STRUTWORK_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py ${source})
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${name} PRIVATE -O0 -Wno-unused)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

add_snippets(doc_snippets snippets.cpp strutwork::report)
add_snippets(doc_c_snippets snippets.c strutwork::c)

strutwork_pytest(docs STRUTWORK_SNIPPETS=$<TARGET_FILE:doc_snippets> ${python_package}
                 STRUTWORK_SANITIZE=${STRUTWORK_SANITIZE})

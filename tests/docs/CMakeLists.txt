# The manual's C++ blocks, as one program that runs the block it is told to.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB readme CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
add_custom_command(OUTPUT snippets.cpp DEPENDS blocks.py ${pages} ${readme}
  COMMAND ${STRUTWORK_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py snippets.cpp)
add_executable(doc_snippets snippets.cpp)
set_target_properties(doc_snippets PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(doc_snippets PRIVATE -O0 -Wno-unused)
target_link_libraries(doc_snippets PRIVATE strutwork::io)

strutwork_pytest(docs STRUTWORK_SNIPPETS=$<TARGET_FILE:doc_snippets>)

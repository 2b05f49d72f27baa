# Each file is a program that checks its own result, so the tests run it.
strutwork_sources(sources .)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name}_example ${source})
  target_link_libraries(${name}_example PRIVATE strutwork::io)
  add_test(NAME ${name}_example COMMAND ${name}_example)
endforeach()

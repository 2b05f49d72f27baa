# Run as a script, where the packages are installed. Writes the page in PAGE as page_text.cpp.
cmake_minimum_required(VERSION 3.22)

set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
set(ENV{NODE_PATH} ${packages})
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${packages}/.bin/esbuild ${PAGE}/main.ts --bundle --minify --outdir=bundle
          --target=chrome111,firefox113,safari16.4 --log-level=warning)
file(READ bundle/main.js script)
file(READ bundle/main.css style)

set(licences "")
foreach(package three uplot)
  file(READ ${packages}/${package}/LICENSE licence)
  string(APPEND licences "${package}\n\n${licence}\n")
endforeach()

# The data goes between the two halves.
set(data ")page\";\nextern const char* const page_end = R\"page(")
file(READ ${PAGE}/page.html html)
string(CONFIGURE "${html}" html @ONLY)
file(WRITE page_text.cpp "namespace strutwork::report {
extern const char* const page_start = R\"page(${html})page\";
}
")

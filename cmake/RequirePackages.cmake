# pip cannot install system packages, so stop with the command that does.
if(NOT DEFINED ENV{STRUTWORK_SKIP_PACKAGE_CHECK})
  execute_process(COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/../scripts/setup.sh --list build
    OUTPUT_VARIABLE missing ERROR_QUIET)
  separate_arguments(missing UNIX_COMMAND "${missing}")
  list(REMOVE_ITEM missing cmake ninja-build)  # pip supplies these.
  execute_process(COMMAND ${Python_EXECUTABLE} -c
    "import os, sysconfig; raise SystemExit(not os.path.exists(sysconfig.get_config_h_filename()))"
    RESULT_VARIABLE headers_missing)
  if(headers_missing EQUAL 1)
    list(APPEND missing python3-dev)
  endif()
  if(missing)
    list(JOIN missing " " missing)
    message(FATAL_ERROR "Building strutwork needs more packages. Install them with\n"
      "  sudo apt-get install ${missing}\n"
      "If you have them from elsewhere, set STRUTWORK_SKIP_PACKAGE_CHECK=1.")
  endif()
endif()

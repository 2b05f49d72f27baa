# cmake --install, with the CMake package and the pkg-config files, and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/strutwork)
set(components solver)
if(STRUTWORK_PROGRAM)
  list(APPEND components io report c)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  if(BUILD_SHARED_LIBS)
    set_target_properties(strutwork PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  endif()
  install(TARGETS strutwork)
  install(DIRECTORY include/strutwork TYPE INCLUDE)
  install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/strutwork PATTERN __pycache__ EXCLUDE)
else()
  install(DIRECTORY include/strutwork TYPE INCLUDE REGEX "/strutwork/(io|report|strutwork\\.h)$" EXCLUDE)
endif()
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

# Each library has its own export file, so that a user of the solver needs no file reader.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(component IN LISTS components)
  set_target_properties(strutwork_${component} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${abi_version})
  if(BUILD_SHARED_LIBS)
    set_target_properties(strutwork_${component} PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
  install(TARGETS strutwork_${component} EXPORT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${component} NAMESPACE strutwork:: DESTINATION ${package_dir} FILE strutwork_${component}.cmake)
endforeach()

configure_file(cmake/strutworkConfig.cmake.in strutworkConfig.cmake @ONLY)
write_basic_package_version_file(strutworkConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/strutworkConfig.cmake ${PROJECT_BINARY_DIR}/strutworkConfigVersion.cmake
  DESTINATION ${package_dir})

# Installs `name`.pc. What a static library needs is public, so that no user needs --static.
function(strutwork_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "REQUIRES;LIBS;STATIC_REQUIRES;STATIC_LIBS" "")
  if(NOT BUILD_SHARED_LIBS)
    string(APPEND pc_REQUIRES " ${pc_STATIC_REQUIRES}")
    string(APPEND pc_LIBS " ${pc_STATIC_LIBS}")
  endif()
  file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/strutwork.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

strutwork_pkg_config(strutwork-solver "Models and solvers for C++20, with no file readers"
  REQUIRES eigen3 LIBS -lstrutwork_solver STATIC_LIBS -pthread)
if(STRUTWORK_PROGRAM)
  if(TOML_LIBRARY)
    set(toml_flag -ltomlplusplus)
  endif()
  strutwork_pkg_config(strutwork "${PROJECT_DESCRIPTION}, for C++20"
    REQUIRES strutwork-solver LIBS "-lstrutwork_report -lstrutwork_io"
    STATIC_REQUIRES "fmt tinyxml2 yaml-cpp console_bridge"
    STATIC_LIBS "-lurdfdom_model -lcsv ${toml_flag}")
  strutwork_pkg_config(strutwork-c "The real-time calls, for C" LIBS -lstrutwork_c)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
  set(CPACK_PACKAGE_CONTACT "The strutwork authors")
  set(CPACK_PACKAGE_DESCRIPTION "The program, and the C and C++ libraries with their headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libeigen3-dev, libfmt-dev, libcsv-dev, libtomlplusplus-dev, liburdfdom-dev, libtinyxml2-dev, libyaml-cpp-dev")
  include(CPack)
endif()

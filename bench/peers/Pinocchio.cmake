# The target pinocchio_peer, if .venv has Pinocchio, and STRUTWORK_ROBOT_DATA, if it has
# example-robot-data.
file(GLOB prefix ${PROJECT_SOURCE_DIR}/.venv/lib/python3*/site-packages/cmeel.prefix)
find_path(STRUTWORK_ROBOT_DATA ur_description PATHS ${prefix}/share/example-robot-data/robots
          NO_DEFAULT_PATH)
find_path(PINOCCHIO_INCLUDE_DIR pinocchio/config.hpp PATHS ${prefix}/include NO_DEFAULT_PATH)
if(NOT PINOCCHIO_INCLUDE_DIR)
  message(STATUS "Benchmarks against Pinocchio are left out; `make bench` installs it")
  return()
endif()

# It is tuned to this processor, so it is a library of its own that shares no inline code with ours.
add_library(pinocchio_peer SHARED peers/pinocchio.cpp)
set_target_properties(pinocchio_peer PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(pinocchio_peer PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(pinocchio_peer SYSTEM PRIVATE ${PINOCCHIO_INCLUDE_DIR})
target_link_libraries(pinocchio_peer PRIVATE Eigen3::Eigen)
target_compile_options(pinocchio_peer PRIVATE -w -O3 -march=native -ffp-contract=fast)
target_compile_definitions(pinocchio_peer PRIVATE
  BOOST_MPL_LIMIT_LIST_SIZE=30 BOOST_MPL_LIMIT_VECTOR_SIZE=30
  BOOST_MPL_CFG_NO_PREPROCESSED_HEADERS BOOST_FUSION_INVOKE_MAX_ARITY=12)

# How our own code is compiled. These settings stay inside this project's directories.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Most of a file's compile time goes on Eigen's headers, so each module is compiled as one unit.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -fno-math-errno -fno-semantic-interposition $<$<CONFIG:Release>:-O2>)
if(STRUTWORK_WERROR)
  add_compile_options(-Werror)
endif()
if(STRUTWORK_SANITIZE)
  add_compile_options(-O1 -fsanitize=${STRUTWORK_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${STRUTWORK_SANITIZE})
  add_compile_definitions(STRUTWORK_SANITIZE)
  # C programs need the sanitizers' C++ runtime too.
  set(CMAKE_C_LINK_EXECUTABLE ${CMAKE_CXX_LINK_EXECUTABLE})
endif()

# The instruction sets that kernels are built for; see src/core/dispatch.hpp.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT STRUTWORK_ONE_ISA)
  set(STRUTWORK_ISAS baseline avx2 avx512)
  add_compile_definitions(STRUTWORK_X86_ISAS)
else()
  set(STRUTWORK_ISAS baseline)
endif()
set(STRUTWORK_FLAGS_baseline "")
set(STRUTWORK_FLAGS_avx2 -mavx2 -mfma)
set(STRUTWORK_FLAGS_avx512 -mavx2 -mfma -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)

# Sets `result` to the C++ sources under `directory`.
function(strutwork_sources result directory)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${directory}/*.cpp)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

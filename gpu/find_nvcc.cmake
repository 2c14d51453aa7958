# Sets LIFED_NVCC to nvcc, and LIFED_NVCC_HOST to a g++ that this nvcc accepts as its host
# compiler. nvcc refuses any GCC that is newer than itself, so that is often not the project's own.

function(nvcc_accepts result host)
  execute_process(COMMAND ${LIFED_NVCC} -ccbin ${host} -std=c++20 -x cu -E /dev/null
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(LIFED_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
if(NOT LIFED_NVCC)
  message(STATUS "Building without CUDA: nvcc was not found")
  return()
endif()

foreach(name ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX} ${CMAKE_CXX_COMPILER}
             g++-15 g++-14 g++-13 g++-12 g++-11)
  unset(host)
  find_program(host ${name} NO_CACHE)
  set(accepted ${host})
  if(host)
    nvcc_accepts(accepted ${host})
  endif()
  if(accepted)
    set(LIFED_NVCC_HOST ${host})
    return()
  endif()
endforeach()
message(NOTICE "Building without CUDA: ${LIFED_NVCC} accepts none of the installed compilers as "
               "its host. Install a g++ that it supports, or name one in CUDAHOSTCXX.")

# This folder also builds alone, with no libraries, for gpu/check. That runs on rented GPU machines,
# whose tools are often old, so the folder asks for no more than CMake 3.22 and C++20.
cmake_minimum_required(VERSION 3.22...4.4)
project(lifed_gpu LANGUAGES CXX)

option(LIFED_CUDA "Build the CUDA kernel, if nvcc is found" ON)

add_library(gpu STATIC device.cpp no_cuda.cpp trial.cpp)
target_include_directories(gpu PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_features(gpu PUBLIC cxx_std_20)

if(LIFED_CUDA)
  include(find_nvcc.cmake)
endif()
if(LIFED_CUDA AND LIFED_NVCC_HOST)
  set(CMAKE_CUDA_COMPILER ${LIFED_NVCC})
  set(CMAKE_CUDA_HOST_COMPILER ${LIFED_NVCC_HOST})
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # The last architecture also gets PTX, which the driver compiles for later GPUs.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(gpu PRIVATE cuda.cu)
  set_target_properties(gpu PROPERTIES
    CUDA_STANDARD 20 CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CUDA_RUNTIME_LIBRARY None)
  target_compile_options(gpu PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills,--warn-on-local-memory-usage>")
  target_link_libraries(gpu PRIVATE CUDA::cudart_static)
  target_compile_definitions(gpu PRIVATE LIFED_HAS_CUDA)
endif()

add_executable(lifed_gpu_check check.cpp)
target_link_libraries(lifed_gpu_check PRIVATE gpu)

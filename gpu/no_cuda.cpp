#include "gpu/driver.hpp"

namespace lifed::gpu {

#ifndef LIFED_HAS_CUDA
std::unique_ptr<Driver> open_cuda() { throw Error("lifed was built without nvcc"); }
#endif

}  // namespace lifed::gpu

#include "gpu/driver.hpp"

namespace lifed::gpu {

std::unique_ptr<Driver> open_cuda() { throw Error("lifed was built without nvcc"); }

}  // namespace lifed::gpu

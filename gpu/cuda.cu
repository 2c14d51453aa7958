// The `Driver` that runs the kernels on a real GPU, through the CUDA runtime.

#include <cuda_runtime.h>

#include <atomic>

#include "gpu/driver.hpp"
#include "gpu/pass.hpp"
#include "gpu/support_kernels.hpp"

namespace lifed::gpu {
namespace {

/// A pass takes nearly all of a thread's 255 registers, so a multiprocessor holds eight warps.
constexpr int kPassThreads = 4 * kLanes;
constexpr int kPassWarpsEach = 8;
constexpr int kSupportThreads = 256;

constexpr int kCudaVersion = CUDART_VERSION / 1000;
constexpr int kOldestDriver = kCudaVersion >= 13 ? 580 : kCudaVersion == 12 ? 525 : 450;

std::string describe(cudaError_t status, const std::string& call) {
  return call + " failed: " + cudaGetErrorString(status);
}

/// Throws the `Error` for a failed call, or a `StickyError` if the failure comes back after it has
/// been cleared. Asking the device finds every sticky error, where a list of codes would miss those
/// that a later CUDA adds.
[[noreturn]] void fail(cudaError_t status, const std::string& call) {
  static_cast<void>(cudaGetLastError());
  if (cudaDeviceSynchronize() != cudaSuccess) throw StickyError(describe(status, call));
  throw Error(describe(status, call));
}

/// The `Warp` of gpu/pass.hpp on real hardware, where each thread is one lane.
struct Warp {
  using Word = uint32_t;

  __device__ static int lane() { return threadIdx.x % kLanes; }
  __device__ static Word all(uint32_t bits) { return bits; }
  __device__ static Word from_left(Word word) {
    return __funnelshift_l(__shfl_up_sync(~0U, word, 1), word, 1);
  }
  __device__ static Word from_right(Word word) {
    return __funnelshift_r(word, __shfl_down_sync(~0U, word, 1), 1);
  }
  template <class Make>
  __device__ static Block gather(Make make) {
    return make(lane());
  }
  template <class Use>
  __device__ static void scatter(const Block& block, Use use) {
    use(lane(), block);
  }
};

__device__ int64_t thread_number() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

template <class Kernel>
__global__ void __launch_bounds__(kPassThreads) step(const __grid_constant__ Pass pass) {
  // Broadcasting the warp's number from one lane tells the compiler that the warp does not diverge.
  const int64_t warp = __shfl_sync(~0U, thread_number() / kLanes, 0);
  if (warp < pass.warps()) Kernel::template run<Warp>(pass, warp);
}

template <class SupportJob>
__global__ void support_kernel(const __grid_constant__ SupportJob job) {
  if (thread_number() < job.threads()) run_thread(job, thread_number());
}

unsigned blocks_for(int64_t threads, int each) {
  return static_cast<unsigned>((threads + each - 1) / each);
}

void start(const Pass& pass) {
  with_kernel(pass, [&](auto kernel) {
    step<decltype(kernel)><<<blocks_for(pass.warps() * kLanes, kPassThreads), kPassThreads>>>(pass);
  });
}

template <class SupportJob>
void start(const SupportJob& job) {
  support_kernel<<<blocks_for(job.threads(), kSupportThreads), kSupportThreads>>>(job);
}

class Cuda final : public Driver {
 public:
  Cuda() {
    int count = 0;
    const cudaError_t found = cudaGetDeviceCount(&count);
    if (found == cudaErrorInsufficientDriver) {
      throw Error("there is no NVIDIA driver, or it is too old: CUDA " +
                  std::to_string(kCudaVersion) + " needs driver " + std::to_string(kOldestDriver) +
                  " or later");
    }
    if (found != cudaSuccess) throw Error(describe(found, "cudaGetDeviceCount"));
    check(cudaGetDeviceProperties(&properties_, 0), "cudaGetDeviceProperties");
  }

  /// A failed reset is ignored here, because the next driver's opening trials will then fail.
  ~Cuda() override { static_cast<void>(cudaDeviceReset()); }

  std::string name() const override { return properties_.name; }
  int warps() const override { return properties_.multiProcessorCount * kPassWarpsEach; }

  size_t free_bytes() override {
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  void* allocate(size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());  // Otherwise the next launch would report it.
      throw OutOfMemory();
    }
    check(status, "cudaMalloc");
    check(cudaMemset(memory, 0, bytes), "cudaMemset");
    return memory;
  }

  void release(void* memory) noexcept override {
    if (const cudaError_t status = cudaFree(memory); status != cudaSuccess) release_error_ = status;
  }

  void upload(void* device, const void* host, size_t bytes) override {
    check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice), "cudaMemcpy to the device");
  }

  void download(void* host, const void* device, size_t bytes) override {
    check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), "cudaMemcpy from the device");
  }

  void launch(const Launch& kernel) override {
    std::visit([](const auto& arguments) { start(arguments); }, kernel);
    check(cudaGetLastError(), "a kernel's launch");
  }

 private:
  void check(cudaError_t status, const std::string& call) const {
    if (status != cudaSuccess) fail(status, call);
    if (release_error_ != cudaSuccess) fail(release_error_, "cudaFree");
  }

  cudaDeviceProp properties_{};
  std::atomic<cudaError_t> release_error_{cudaSuccess};
};

}  // namespace

std::unique_ptr<Driver> open_cuda() { return std::make_unique<Cuda>(); }

}  // namespace lifed::gpu

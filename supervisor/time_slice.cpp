#include "supervisor/time_slice.hpp"

#include <linux/sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace lifed::otp {

void ask_for_time_slice(std::chrono::nanoseconds slice) {
  // This is `sched_attr` of sched_setattr(2). Debian 12's C library does not declare it.
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0) != 0) return;
  if (attributes.policy != SCHED_NORMAL) return;
  attributes.flags = SCHED_FLAG_RESET_ON_FORK;
  attributes.runtime = slice.count();
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace lifed::otp

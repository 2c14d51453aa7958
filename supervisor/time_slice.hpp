#pragma once

#include <chrono>

namespace lifed::otp {

/// Asks the operating system to run this thread in short turns. It gets no more of the processor,
/// but when it is woken it goes ahead of threads with longer turns. Threads that it starts get the
/// usual turns. Linux before 6.12 ignores the request.
void ask_for_time_slice(std::chrono::nanoseconds slice);

}  // namespace lifed::otp

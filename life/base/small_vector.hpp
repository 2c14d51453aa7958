#pragma once

// Includes Boost's small_vector without a false warning: GCC cannot see that the size fits the
// inline storage, and warns of reads past it.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

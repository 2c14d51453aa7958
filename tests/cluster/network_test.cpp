#include "actors/remote/network.hpp"

#include <gtest/gtest.h>

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>

namespace lifed::test {
namespace {

TEST(Network, AHeartbeatThatArrivesAsTheBrokerStopsDoesNotLeakIt) {
  caf::actor_addr broker;
  {
    caf::actor_system_config config;
    configure_network(config, {.host = "127.0.0.1"});
    caf::actor_system system(config);
    const caf::actor running =
        system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
    broker = running.address();
    running->attach_functor([&broker] {
      const auto stopping = caf::actor_cast<caf::actor>(broker);
      caf::send_as(stopping, stopping, caf::tick_atom::value);
    });
  }
  EXPECT_EQ(broker.get()->strong_refs, 0);
}

}  // namespace
}  // namespace lifed::test

#pragma once

#include <openssl/types.h>

#include <string>

namespace lifed {

/// Whether a name or an address can only be this machine.
bool is_loopback(std::string_view host);

/// Has TLS prove itself with these files, which are in PEM. Throws with what is wrong in them.
void load_identity(SSL_CTX* tls, const std::string& certificate, const std::string& key);

}  // namespace lifed

#pragma once

#include <openssl/types.h>

#include <string>

// Helpers for securing a port, shared by the clients' ports and the workers' port.

namespace lifed {

/// Whether a host name or an address can only mean this machine.
bool is_loopback(std::string_view host);

/// Loads a certificate chain and its key, both PEM files, into `tls`. Throws an error that says
/// which file is wrong.
void load_identity(SSL_CTX* tls, const std::string& certificate, const std::string& key);

}  // namespace lifed

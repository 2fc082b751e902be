#include "connectors/sharepoint/certificate.h"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <ctime>
#include <memory>

#include "base/base64.h"
#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "connectors/signing.h"

namespace sheaf {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

[[noreturn]] void refuse_certificate(std::string_view problem) {
  fail_usage("bad_certificate", fmt::format("the certificate cannot be used: {}.", problem),
             "Give one PEM file with both the certificate and its RSA private key, without a password. From a .pfx "
             "file: openssl pkcs12 -in app.pfx -out app.pem -nodes");
}

// The file may also hold the certificates of its authorities, in any order.
Certificate own_certificate(const std::string& pem) {
  if (!pem.contains("-----BEGIN ")) refuse_certificate("it is not PEM text");
  if (!has_rsa_key(pem)) {
    refuse_certificate(pem.contains("ENCRYPTED") ? "its private key has a password" : "it holds no RSA private key");
  }
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                       &BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(text.get(), nullptr, nullptr, nullptr), &EVP_PKEY_free);
  BIO_ctrl(text.get(), BIO_CTRL_RESET, 0, nullptr);
  while (Certificate certificate{PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), &X509_free}) {
    if (X509_check_private_key(certificate.get(), key.get()) == 1) return certificate;
  }
  refuse_certificate("it holds no certificate that belongs to its private key");
}

std::string thumbprint(const Certificate& certificate) {
  std::string der(i2d_X509(certificate.get(), nullptr), '\0');
  auto* end = reinterpret_cast<unsigned char*>(der.data());
  i2d_X509(certificate.get(), &end);
  return base64url(sha256(der));
}

void check_not_expired(const Certificate& certificate, Micros now) {
  std::tm end{};
  ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &end);
  const Micros expiry = ::timegm(&end) * kSecond;
  if (expiry > now) return;
  fail("expired_certificate", fmt::format("the certificate expired on {}.", format_date(day_of(expiry))),
       "Upload a new one under the application's Certificates & secrets, and give it to the connection.");
}

}  // namespace

void check_certificate(const std::string& pem) { own_certificate(pem); }

std::string client_assertion(const std::string& pem, const std::string& client_id, const std::string& token_url,
                             Micros now) {
  const Certificate certificate = own_certificate(pem);
  check_not_expired(certificate, now);
  const Json header{{"alg", "PS256"}, {"typ", "JWT"}, {"x5t#S256", thumbprint(certificate)}};
  const Json claims{{"aud", token_url},
                    {"iss", client_id},
                    {"sub", client_id},
                    {"jti", random_hex(16)},
                    {"nbf", now / kSecond},
                    {"iat", now / kSecond},
                    {"exp", (now + 10 * kMinute) / kSecond}};
  auto assertion = signed_jwt(header, claims, pem);
  if (!assertion) refuse_certificate("its private key cannot sign");
  return std::move(*assertion);
}

}  // namespace sheaf

// S3, or a service that speaks its protocol. Nothing of AWS starts until start_s3() is called.
#pragma once

#include <string>

namespace sheaf {

struct S3Service {
  std::string endpoint;       // "https://host:port". Empty for AWS itself.
  std::string region;         // Empty for the one of AWS_REGION or the AWS profile.
  std::string access_key_id;  // Empty for the usual AWS credential chain.
  std::string secret_access_key;
};

// Starts the AWS SDK, once, and has it stopped at exit. Whatever uses it must be gone by then.
void start_s3();

}  // namespace sheaf

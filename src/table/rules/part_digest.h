#pragma once

#include <string>
#include <vector>

#include "base/digest.h"
#include "table/part.h"

namespace sheaf {

// Makes Part::digest. It does not depend on where the batches are cut, or on the order of the columns.
class PartDigest {
 public:
  explicit PartDigest(const std::vector<PartColumn>& columns);

  void add(const Batch& batch);
  std::string hex() const;

 private:
  struct Streams {
    Digest values;
    Digest lengths;
    Digest nulls;
  };

  std::vector<Streams> streams_;
  std::int64_t rows_ = 0;
};

}  // namespace sheaf

// On a full disk SQLite cannot write its journal, so even the changes that would free space fail. The file `reserve` in
// the home folder holds room back for them.
#pragma once

#include "store/home.h"

namespace sheaf {

// Makes the file, or grows it with the catalog, as far as the disk allows. It never fails.
void fill_reserve(const Home& home);

// While it lives, the reserve's room is free to be written to.
class ReserveLoan {
 public:
  explicit ReserveLoan(const Home& home);
  ReserveLoan(const ReserveLoan&) = delete;
  ReserveLoan& operator=(const ReserveLoan&) = delete;
  ~ReserveLoan() { fill_reserve(home_); }

 private:
  const Home& home_;
};

}  // namespace sheaf

#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace sheaf {

// Starts this program again as a child, with these arguments and with `output` as its standard output.
pid_t start_self(std::vector<std::string> arguments, int output);

// Waits for a child to end, and gives its status as waitpid() does.
int await_child(pid_t child);

}  // namespace sheaf

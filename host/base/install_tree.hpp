#pragma once

#include <filesystem>

namespace pqaccel {

// The folder above the one that holds the running code: build/, or an installed tree wherever it
// has been moved. It has bin/, lib/pqaccel/ (the driver modules) and xclbin/TARGET/.
const std::filesystem::path& install_root();

}  // namespace pqaccel

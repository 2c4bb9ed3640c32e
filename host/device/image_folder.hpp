// The xclbins that were built for a target, and which of them to load.
#pragma once

#include <set>
#include <string>

#include "host/device/target.hpp"
#include "host/run/backend.hpp"

namespace pqaccel::device {

std::set<std::string> image_paths(const Target& target);

// Of the sound images that hold the kernel: one that is loaded, or else the one with most units of
// it, or else the family's. If none does, or the need names no kernel, it is the family's, which
// may not exist. `loaded` is text that holds UUIDs in hex.
std::string choose_image(const Target& target, const Need& need, std::string loaded = {});

}  // namespace pqaccel::device

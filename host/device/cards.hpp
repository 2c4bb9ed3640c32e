// The cards that XRT's kernel driver has bound, as sysfs shows them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pqaccel::device {

struct BoundCard {
  std::string address;  // on PCIe
  std::string loaded;   // the UUID of its xclbin, as text
};

struct BoundCards {
  std::vector<BoundCard> usable;      // by rising address; --device counts these
  std::vector<std::string> unusable;  // a clause for each, with its address and the reason

  // "2 cards: device 0 is 0000:3b:00.1, device 1 is ...", and then the unusable ones.
  std::string description() const;
};

// `root` holds sys/ and dev/.
BoundCards bound_cards(const std::filesystem::path& root = "/");

}  // namespace pqaccel::device

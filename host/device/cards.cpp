#include "host/device/cards.hpp"

#include <unistd.h>

#include <fstream>
#include <set>

#include "host/base/text.hpp"

namespace pqaccel::device {
namespace {

std::string attribute(const std::filesystem::path& card, const char* name) {
  std::string text;
  std::getline(std::ifstream(card / name), text, '\0');
  return text;
}

// A container sees every card in sysfs, but has device nodes only for those that it was given.
std::string obstacle(const std::filesystem::path& root, const std::filesystem::path& card) {
  std::filesystem::path node;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(card / "drm", ignored)) {
    const std::string name = entry.path().filename();
    if (starts_with(name, "renderD")) node = root / "dev/dri" / name;
  }
  if (!std::filesystem::exists(node, ignored)) return "has no device node in /dev/dri";
  if (access(node.c_str(), R_OK | W_OK) != 0) return join("needs access to ", node.string());
  if (!starts_with(attribute(card, "ready"), "0x1")) return "is not ready";
  return {};
}

}  // namespace

std::string BoundCards::description() const {
  std::string text = join(usable.size(), usable.size() == 1 ? " card" : " cards");
  for (size_t i = 0; i < usable.size(); ++i) {
    text += join(i == 0 ? ": " : ", ", "device ", i, " is ", usable[i].address);
  }
  for (const std::string& clause : unusable) text += "; " + clause;
  return text;
}

BoundCards bound_cards(const std::filesystem::path& root) {
  std::error_code ignored;
  const std::set<std::filesystem::path> entries(
      std::filesystem::directory_iterator(root / "sys/bus/pci/drivers/xocl", ignored), {});
  BoundCards cards;
  for (const std::filesystem::path& card : entries) {
    const std::string address = card.filename();
    if (address.find(':') == std::string::npos) continue;
    if (const std::string reason = obstacle(root, card); reason.empty()) {
      cards.usable.push_back({address, attribute(card, "xclbinuuid")});
    } else {
      cards.unusable.push_back(join(address, " ", reason));
    }
  }
  return cards;
}

}  // namespace pqaccel::device

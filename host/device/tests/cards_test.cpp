#include "host/device/tests/fixture.hpp"

namespace pqaccel::device {
namespace {

TEST(Cards, OnlyThoseThatAreReadyAndHaveANodeAreCounted) {
  const fs::path root = card_folder() / "machine", driver = root / "sys/bus/pci/drivers/xocl";
  EXPECT_EQ(bound_cards(root).description(), "0 cards");
  fs::create_directories(root / "dev/dri");
  fs::create_directories(driver / "module");
  const auto add = [&](const char* address, const char* node, bool given, const char* ready) {
    fs::create_directories(driver / address / "drm" / node);
    std::ofstream(driver / address / "ready") << ready;
    std::ofstream(driver / address / "xclbinuuid") << "image of " << node;
    if (given) std::ofstream{root / "dev/dri" / node};
  };
  add("0000:d8:00.1", "renderD128", true, "0x1\n");
  add("0000:17:00.1", "renderD129", false, "0x1\n");
  add("0000:af:00.1", "renderD130", true, "0x0\n");
  add("0000:3b:00.1", "renderD131", true, "0x1\n");
  const BoundCards cards = bound_cards(root);
  EXPECT_EQ(cards.description(),
            "2 cards: device 0 is 0000:3b:00.1, device 1 is 0000:d8:00.1; "
            "0000:17:00.1 has no device node in /dev/dri; 0000:af:00.1 is not ready");
  EXPECT_EQ(cards.usable.at(1).loaded, "image of renderD128");
}

TEST(KernelNames, AKernelForOneSetServesNoOther) {
  EXPECT_TRUE(serves("ml_dsa_sign", "ml_dsa_65_sign"));
  EXPECT_TRUE(serves("ml_dsa_65_sign", "ml_dsa_65_sign"));
  EXPECT_FALSE(serves("ml_dsa_65_sign", "ml_dsa_87_sign"));
  EXPECT_FALSE(serves("ml_dsa_65_sign", "ml_dsa_sign"));
  for (const char* name : {"sha3", "sampler_z", "ring_tesla_ii_sign", "_", ""}) {
    EXPECT_EQ(kernel_for_any_set(name), name);
  }
}

}  // namespace
}  // namespace pqaccel::device

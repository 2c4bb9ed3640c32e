#include "host/device/xclbin_file.hpp"

#include <rapidcheck.h>
#include <sys/stat.h>

#include "host/device/tests/fixture.hpp"

namespace pqaccel::device {
namespace {

constexpr size_t kLengthField = 304, kSectionCountField = 448, kSectionTable = 456;

template <typename Integer>
Bytes with_field(Bytes file, size_t offset, Integer value) {
  std::memcpy(&file.at(offset), &value, sizeof value);
  return file;
}

struct Section {
  size_t entry;
  uint64_t offset, size;
};

Section section_of(const Bytes& file, uint8_t kind) {
  Section section{kSectionTable, 0, 0};
  while (file.at(section.entry) != kind) section.entry += 40;
  std::memcpy(&section.offset, &file.at(section.entry + 24), 8);
  std::memcpy(&section.size, &file.at(section.entry + 32), 8);
  return section;
}

TEST(XclbinFile, GivesTargetUnitsAndBanks) {
  const XclbinContents contents = parse_xclbin(read_xclbin(test_image("driver_small")));
  EXPECT_EQ(contents.target, BackendKind::kSwEmu);
  ASSERT_EQ(contents.units.size(), 2U);
  EXPECT_EQ(contents.units[1].xrt_name(), "echo_v1:{echo_v1_1}");
  EXPECT_EQ(contents.units[1].bank_share, size_t{256} << 10);
}

TEST(XclbinFile, DividesABankAmongItsUnits) {
  Bytes file = read_xclbin(test_image("driver_small"));
  const Section connections = section_of(file, 7);
  for (size_t at = 12; at < connections.size; at += 12) file.at(connections.offset + at) = 0;
  EXPECT_EQ(parse_xclbin(file).units[1].bank_share, size_t{128} << 10);
}

TEST(XclbinFile, RefusesEveryCut) {
  const Bytes file = read_xclbin(test_image("driver_small"));
  for (size_t size = 0; size < file.size(); size += size < 1000 ? 1 : 101) {
    ASSERT_THROW(parse_xclbin({file.data(), size}), BadXclbin) << size;
  }
}

TEST(XclbinFile, RefusesWhatPointsOutside) {
  const Bytes file = read_xclbin(test_image("driver_small"));
  const auto refused = [](const Bytes& bytes, const std::string& cause) {
    return fails<BadXclbin>([&] { parse_xclbin(bytes); }, {cause});
  };
  const Section units = section_of(file, 8);
  EXPECT_TRUE(refused(with_field(file, kLengthField, uint64_t{8}), "less than a header"));
  EXPECT_TRUE(refused(with_field(file, kSectionCountField, UINT32_MAX), "section table"));
  EXPECT_TRUE(refused(with_field(file, units.entry + 32, UINT64_MAX), "runs past the end"));
  EXPECT_TRUE(refused(with_field(file, units.entry, uint32_t{99}), "no compute unit table"));
  EXPECT_TRUE(refused(with_field(file, units.offset, uint32_t{3}), "does not fit its section"));
  EXPECT_TRUE(refused(with_field(file, units.offset + 24, '\n'), "name is malformed"));
  EXPECT_TRUE(refused(with_field(file, section_of(file, 7).offset + 12, -1), "not there"));
}

TEST(XclbinFile, RefusesAHugeFileAndAPipeUnread) {
  const fs::path path = card_folder() / "huge.xclbin";
  const Bytes file = read_xclbin(test_image("driver_small"));
  std::ofstream(path) << ByteView(with_field(file, kLengthField, kMaxXclbinBytes + 1)).text();
  fs::resize_file(path, kMaxXclbinBytes + 1);
  EXPECT_TRUE(fails<BadXclbin>([&] { read_xclbin(path); }, {"limit of 1 GiB"}));
  fs::remove(path);
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  EXPECT_TRUE(fails<BadXclbin>([&] { read_xclbin(path); }, {"not a regular file"}));
  fs::remove(path);
}

// Under ASan this also shows that the parser stays inside the file.
TEST(XclbinFile, DamageToItsTablesIsRefusedOrLeavesSoundUnits) {
  const Bytes file = read_xclbin(test_image("driver_small"));
  const std::vector<Section> regions = {
      {0, kLengthField, 360}, section_of(file, 6), section_of(file, 7), section_of(file, 8)};
  EXPECT_TRUE(rc::check([&](const std::vector<uint32_t>& edits) {
    for (const uint32_t edit : edits) {
      const Section& region = regions[edit % regions.size()];
      const size_t offset = region.offset + (edit >> 10) % region.size;
      try {
        const auto units =
            parse_xclbin(with_field(file, offset, static_cast<uint8_t>(edit >> 2))).units;
        RC_ASSERT(units.size() <= 2U);
        for (const ComputeUnit& unit : units) RC_ASSERT(unit.xrt_name().size() < 66U);
      } catch (const BadXclbin&) {
        continue;
      }
    }
  }));
}

}  // namespace
}  // namespace pqaccel::device

#include "host/device/xclbin_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <set>

#include "host/device/driver_module.hpp"

namespace pqaccel::device {
namespace {

// Offsets and sizes of `struct axlf` and its tables, from XRT's xclbin.h.
constexpr std::string_view kMagic{"xclbin2\0", 8};
constexpr size_t kLengthAt = 304, kModeAt = 332, kUuidAt = 416, kSectionCountAt = 448;
constexpr size_t kHeaderBytes = 456, kSectionEntryBytes = 40;
constexpr uint32_t kMaxSections = 1024, kMaxTableRows = 65536, kKernelIp = 1;

enum SectionKind : uint32_t {
  kMetadata = 2,
  kMemTopology = 6,
  kConnectivity = 7,
  kIpLayout = 8,
  kGroupTopology = 26,
  kGroupConnectivity = 27,
};

using Sections = std::map<uint32_t, ByteView>;
using Rows = std::vector<ByteView>;

[[noreturn]] void damaged(const std::string& how) { throw BadXclbin("is damaged (" + how + ")"); }

template <typename Integer>
Integer field(ByteView bytes, size_t offset) {
  Integer value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// `head` is the file's start, up to kHeaderBytes. Returns the length that the header gives.
size_t check_header(ByteView head, uint64_t file_bytes) {
  if (file_bytes == 0) throw BadXclbin("is empty");
  if (head.text().substr(0, kMagic.size()) != kMagic.substr(0, head.size())) {
    throw BadXclbin("is not an xclbin");
  }
  const std::string cut = "is cut short (" + std::to_string(file_bytes);
  if (head.size() < kHeaderBytes) throw BadXclbin(cut + " bytes, less than a header)");
  const auto length = field<uint64_t>(head, kLengthAt);
  if (length > file_bytes) throw BadXclbin(cut + " of " + std::to_string(length) + " bytes)");
  if (length > kMaxXclbinBytes) throw BadXclbin("is larger than the limit of 1 GiB");
  if (length < kHeaderBytes) damaged("its length is less than a header");
  return length;
}

BackendKind target_in_header(ByteView file) {
  const auto mode = field<uint16_t>(file, kModeAt);
  if (mode <= 3) return BackendKind::kFpga;
  if (mode == 4 || mode == 6) return BackendKind::kHwEmu;
  if (mode != 5) damaged("its target is unknown");
  return BackendKind::kSwEmu;
}

// Keeps the first section of each kind, as XRT does.
Sections sections_of(ByteView file) {
  const auto count = field<uint32_t>(file, kSectionCountAt);
  if (count > kMaxSections || kHeaderBytes + count * kSectionEntryBytes > file.size()) {
    damaged("its section table does not fit");
  }
  Sections sections;
  for (size_t i = 0; i < count; ++i) {
    const ByteView entry = file.slice(kHeaderBytes + i * kSectionEntryBytes, kSectionEntryBytes);
    const auto offset = field<uint64_t>(entry, 24);
    const auto size = field<uint64_t>(entry, 32);
    if (offset > file.size() || size > file.size() - offset) {
      damaged("section " + std::to_string(i) + " runs past the end");
    }
    sections.emplace(field<uint32_t>(entry, 0), file.slice(offset, size));
  }
  return sections;
}

ByteView section(const Sections& sections, SectionKind kind, const std::string& name) {
  const auto found = sections.find(kind);
  if (found == sections.end() || found->second.empty()) damaged("it has no " + name);
  return found->second;
}

// A table is a 32-bit count, then rows from `first_row`.
Rows table(const Sections& sections, SectionKind kind, const std::string& name, size_t first_row,
           size_t row_bytes) {
  const ByteView bytes = section(sections, kind, name);
  const uint32_t count = bytes.size() < first_row ? UINT32_MAX : field<uint32_t>(bytes, 0);
  if (count > kMaxTableRows || first_row + count * row_bytes > bytes.size()) {
    damaged("its " + name + " does not fit its section");
  }
  Rows rows;
  for (size_t i = 0; i < count; ++i)
    rows.push_back(bytes.slice(first_row + i * row_bytes, row_bytes));
  return rows;
}

struct Wiring {
  std::vector<size_t> bank_bytes;
  std::map<std::pair<size_t, uint32_t>, uint32_t> bank_of;  // by (IP, argument): its first bank
  std::map<uint32_t, std::set<size_t>> ips_of_bank;
};

Wiring wiring_of(const Sections& sections, SectionKind topology, SectionKind connectivity,
                 size_t ip_count) {
  Wiring wiring;
  for (const ByteView row : table(sections, topology, "bank table", 8, 40)) {
    wiring.bank_bytes.push_back(std::min<uint64_t>(field<uint64_t>(row, 8), SIZE_MAX >> 10) << 10);
  }
  for (const ByteView row : table(sections, connectivity, "connection table", 4, 12)) {
    const auto argument = field<uint32_t>(row, 0);
    const auto ip = field<uint32_t>(row, 4);
    const auto bank = field<uint32_t>(row, 8);
    if (argument >= kMaxTableRows || ip >= ip_count || bank >= wiring.bank_bytes.size()) {
      damaged("a connection names an argument, unit or bank that is not there");
    }
    wiring.bank_of.emplace(std::pair(ip, argument), bank);
    wiring.ips_of_bank[bank].insert(ip);
  }
  return wiring;
}

// 0 if one of the three buffers has no bank.
size_t bank_share(const Wiring& wiring, size_t ip) {
  size_t share = SIZE_MAX;
  for (uint32_t port = 0; port < kPorts; ++port) {
    const auto found = wiring.bank_of.find({ip, port});
    if (found == wiring.bank_of.end()) return 0;
    const uint32_t bank = found->second;
    share = std::min(share, wiring.bank_bytes[bank] / wiring.ips_of_bank.at(bank).size());
  }
  return share;
}

ComputeUnit unit_named(ByteView name_field) {
  const std::string_view name = name_field.text().substr(0, name_field.text().find('\0'));
  const size_t colon = name.find(':');
  const auto printable = [](char c) { return c > ' ' && c <= '~'; };
  if (name.size() == name_field.size() || colon == std::string_view::npos ||
      !std::all_of(name.begin(), name.end(), printable)) {
    damaged("a compute unit's name is malformed");
  }
  return {std::string(name.substr(0, colon)), std::string(name.substr(colon + 1))};
}

struct OpenXclbin {
  std::unique_ptr<FILE, int (*)(FILE*)> file;
  Bytes header;
  size_t length;
};

OpenXclbin open_xclbin(const std::string& path) {
  // O_NONBLOCK, or opening a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 && errno == ENOENT) throw BadXclbin("does not exist");
  if (descriptor < 0) throw BadXclbin(std::string("cannot be read (") + std::strerror(errno) + ")");
  std::unique_ptr<FILE, int (*)(FILE*)> file(fdopen(descriptor, "rb"), std::fclose);
  struct stat status {};
  if (!file || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    throw BadXclbin("is not a regular file");
  }
  Bytes header(kHeaderBytes);
  header.resize(std::fread(header.data(), 1, kHeaderBytes, file.get()));
  const size_t length = check_header(header, status.st_size);
  return {std::move(file), std::move(header), length};
}

}  // namespace

XclbinContents inspect_xclbin(const std::string& path) {
  const OpenXclbin xclbin = open_xclbin(path);
  void* start = mmap(nullptr, xclbin.length, PROT_READ, MAP_PRIVATE, fileno(xclbin.file.get()), 0);
  if (start == MAP_FAILED)
    throw BadXclbin(std::string("cannot be read (") + std::strerror(errno) + ")");
  const auto unmap = [&](void* mapped) { munmap(mapped, xclbin.length); };
  const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
  return parse_xclbin({static_cast<const uint8_t*>(start), xclbin.length});
}

Bytes read_xclbin(const std::string& path) {
  const OpenXclbin xclbin = open_xclbin(path);
  Bytes bytes = xclbin.header;
  bytes.resize(xclbin.length);
  const size_t rest = bytes.size() - kHeaderBytes;
  if (std::fread(bytes.data() + kHeaderBytes, 1, rest, xclbin.file.get()) != rest) {
    throw BadXclbin("could not be read to its end");
  }
  return bytes;
}

XclbinContents parse_xclbin(ByteView file) {
  const ByteView head = file.slice(0, std::min(file.size(), kHeaderBytes));
  file = file.slice(0, check_header(head, file.size()));
  XclbinContents contents{target_in_header(file), std::string(file.slice(kUuidAt, 16).text()), {}};

  const Sections sections = sections_of(file);
  section(sections, kMetadata, "kernel metadata");
  const Rows ips = table(sections, kIpLayout, "compute unit table", 8, 80);
  const Wiring wiring = wiring_of(sections, kMemTopology, kConnectivity, ips.size());
  // XRT prefers the group tables where there are any, so they must be sound too.
  wiring_of(sections, sections.count(kGroupTopology) != 0 ? kGroupTopology : kMemTopology,
            sections.count(kGroupConnectivity) != 0 ? kGroupConnectivity : kConnectivity,
            ips.size());

  for (size_t ip = 0; ip < ips.size(); ++ip) {
    if (field<uint32_t>(ips[ip], 0) != kKernelIp) continue;
    contents.units.push_back(unit_named(ips[ip].slice(16, 64)));
    contents.units.back().bank_share = bank_share(wiring, ip);
  }
  return contents;
}

}  // namespace pqaccel::device

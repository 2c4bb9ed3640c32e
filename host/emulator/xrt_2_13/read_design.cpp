#include "host/emulator/xrt_2_13/read_design.hpp"

#include <experimental/xrt_xclbin.h>

#include <map>

namespace pqaccel::emulator {
namespace {

UnitDesign read_unit(const xrt::xclbin::kernel& kernel, const xrt::xclbin::ip& ip) {
  UnitDesign unit;
  unit.kernel = kernel.get_name();
  unit.instance = ip.get_name().substr(unit.kernel.size() + 1);
  if (kernel.get_num_args() != kArguments || ip.get_num_args() < kBufferArguments) {
    throw Fault(unit.kernel + " does not take the three buffers and five scalars of every kernel");
  }
  for (int i = 0; i < static_cast<int>(kArguments); ++i) {
    unit.offsets[i] = kernel.get_arg(i).get_offset();
  }
  for (int i = 0; i < static_cast<int>(kBufferArguments); ++i) {
    for (const auto& bank : ip.get_arg(i).get_mems()) unit.banks[i].push_back(bank.get_index());
  }
  return unit;
}

}  // namespace

Design read_design(const axlf* xclbin) {
  const xrt::xclbin parsed(xclbin);
  Design design;
  design.uuid = uuid_text(xclbin->m_header.uuid);
  for (const auto& bank : parsed.get_mems()) {
    design.banks.resize(std::max<size_t>(design.banks.size(), bank.get_index() + 1));
    if (!bank.get_used()) continue;
    design.banks[bank.get_index()] = {bank.get_base_address(), bank.get_size_kb() * 1024};
  }
  std::map<uint64_t, UnitDesign> by_address;
  for (const auto& kernel : parsed.get_kernels()) {
    for (const auto& ip : kernel.get_cus())
      by_address[ip.get_base_address()] = read_unit(kernel, ip);
  }
  for (auto& [address, unit] : by_address) design.units.push_back(std::move(unit));
  return design;
}

std::string_view bitstream_of(const axlf* xclbin) {
  const axlf_section_header* section = ::xclbin::get_axlf_section(xclbin, BITSTREAM);
  if (section == nullptr) throw Fault("it has no bitstream");
  return {reinterpret_cast<const char*>(xclbin) + section->m_sectionOffset, section->m_sectionSize};
}

std::string uuid_text(const xuid_t uuid) {
  char text[37];
  uuid_unparse_lower(uuid, text);
  return text;
}

}  // namespace pqaccel::emulator

// What XRT's ready-made classes refer to and the emulated card does not offer.
#include <experimental/xrt-next.h>
#include <xrt.h>

#include <cerrno>

extern "C" {
int xclCopyBO(xclDeviceHandle, xclBufferHandle, xclBufferHandle, size_t, size_t, size_t) {
  return -ENOSYS;
}
xclBufferExportHandle xclExportBO(xclDeviceHandle, xclBufferHandle) { return NULLBOEXPORT; }
xclBufferHandle xclImportBO(xclDeviceHandle, xclBufferExportHandle, unsigned) { return NULLBO; }
size_t xclRead(xclDeviceHandle, xclAddressSpace, uint64_t, void*, size_t) { return 0; }
size_t xclWrite(xclDeviceHandle, xclAddressSpace, uint64_t, const void*, size_t) { return 0; }
int xclRegRead(xclDeviceHandle, uint32_t, uint32_t, uint32_t*) { return -ENOSYS; }
int xclRegWrite(xclDeviceHandle, uint32_t, uint32_t, uint32_t) { return -ENOSYS; }
ssize_t xclUnmgdPread(xclDeviceHandle, unsigned, void*, size_t, uint64_t) { return -ENOSYS; }
ssize_t xclUnmgdPwrite(xclDeviceHandle, unsigned, const void*, size_t, uint64_t) { return -ENOSYS; }
int xclReClock2(xclDeviceHandle, unsigned short, const unsigned short*) { return -ENOSYS; }
int xclP2pEnable(xclDeviceHandle, bool, bool) { return -ENOSYS; }
}

int xclCmaEnable(xclDeviceHandle, bool, uint64_t) { return -ENOSYS; }
int xclCloseExportHandle(xclBufferExportHandle) { return -ENOSYS; }
int xclInternalResetDevice(xclDeviceHandle, xclResetKind) { return -ENOSYS; }
int xclUpdateSchedulerStat(xclDeviceHandle) { return -ENOSYS; }

namespace xrt_core::query {
enum class key_type;
}

// With no shim to ask, XRT's device class answers each of its queries with a default.
namespace xclcpuemhal2 {
class CpuemShim {
 public:
  static CpuemShim* handleCheck(void*);
  int deviceQuery(xrt_core::query::key_type);
};
CpuemShim* CpuemShim::handleCheck(void*) { return nullptr; }
int CpuemShim::deviceQuery(xrt_core::query::key_type) { return 0; }
}  // namespace xclcpuemhal2

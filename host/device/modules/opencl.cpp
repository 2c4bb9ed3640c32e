// The driver module for OpenCL. It links XRT's implementation directly, so it needs no ICD file.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext_xilinx.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "host/device/driver_module.hpp"
#include "host/device/modules/silence.hpp"

namespace pqaccel::device {
namespace {

template <auto kRelease>
struct Releaser {
  template <typename Object>
  void operator()(Object* object) const {
    kRelease(object);
  }
};

template <typename Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<kRelease>>;

void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(std::string(call) + " gave OpenCL error " + std::to_string(status));
}

// Calls an OpenCL function that returns an object and takes its status last.
template <typename Create, typename... Arguments>
auto create(const char* call, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto object = function(arguments..., &status);
  check(status, call);
  return object;
}

class OpenClChannel : public Channel {
 public:
  OpenClChannel(cl_context context, cl_command_queue queue, cl_program program,
                const std::string& unit, const PortSizes& sizes, OnLaunchEnd on_end)
      : queue_(queue),
        kernel_(create("clCreateKernel", clCreateKernel, program, unit.c_str())),
        on_end_(std::move(on_end)) {
    for (unsigned port = 0; port < kPorts; ++port) allocate(context, port, sizes[port]);
  }

  uint8_t* host(Port port) override { return host_[port].get(); }

  // Unlike a migration, these move part of a buffer. The pointer is the buffer's own.
  void upload(Port port, size_t bytes) override {
    check(clEnqueueWriteBuffer(queue_, buffers_[port].get(), CL_TRUE, 0, bytes, host(port), 0,
                               nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }

  void download(Port port, size_t bytes) override {
    check(clEnqueueReadBuffer(queue_, buffers_[port].get(), CL_TRUE, 0, bytes, host(port), 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
  }

  void start(const Scalars& scalars) override {
    cl_uint argument = kPorts;
    for (const uint32_t& value : scalars) {
      check(clSetKernelArg(kernel_.get(), argument++, sizeof value, &value), "clSetKernelArg");
    }
    cl_event event = nullptr;
    check(clEnqueueTask(queue_, kernel_.get(), 0, nullptr, &event), "clEnqueueTask");
    launch_.reset(event);
    // The callback has its own copy, since the channel may be gone before it returns.
    check(clSetEventCallback(event, CL_COMPLETE, launch_ended, new OnLaunchEnd(on_end_)),
          "clSetEventCallback");
  }

 private:
  static void CL_CALLBACK launch_ended(cl_event /*event*/, cl_int status, void* data) {
    const std::unique_ptr<OnLaunchEnd> on_end(static_cast<OnLaunchEnd*>(data));
    (*on_end)(status == CL_COMPLETE);
  }

  void allocate(cl_context context, unsigned port, size_t bytes) {
    host_[port].reset(static_cast<uint8_t*>(std::aligned_alloc(kPageBytes, bytes)));
    if (!host_[port]) throw std::bad_alloc();
    // Naming the kernel and argument puts the buffer in that unit's bank.
    cl_mem_ext_ptr_t placement{};
    placement.flags = port;
    placement.obj = host_[port].get();
    placement.param = kernel_.get();
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR | CL_MEM_EXT_PTR_XILINX;
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context, flags, bytes, &placement, &status);
    if (status != CL_SUCCESS) throw std::bad_alloc();
    buffers_[port].reset(buffer);
    check(clSetKernelArg(kernel_.get(), port, sizeof(cl_mem), &buffer), "clSetKernelArg");

    // XRT syncs only buffers that are resident, and would send the others whole at each launch.
    cl_event event = nullptr;
    status = clEnqueueMigrateMemObjects(queue_, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                        0, nullptr, &event);
    const Owned<cl_event, clReleaseEvent> migration(event);
    if (status != CL_SUCCESS || clWaitForEvents(1, &event) != CL_SUCCESS) throw std::bad_alloc();
  }

  cl_command_queue queue_;
  std::array<Owned<uint8_t*, std::free>, kPorts> host_;
  std::array<Owned<cl_mem, clReleaseMemObject>, kPorts> buffers_;
  Owned<cl_kernel, clReleaseKernel> kernel_;
  Owned<cl_event, clReleaseEvent> launch_;
  OnLaunchEnd on_end_;
};

std::string address_of(cl_device_id device) {
  char address[32] = "";
  clGetDeviceInfo(device, CL_DEVICE_PCIE_BDF, sizeof address - 1, address, nullptr);
  return address;
}

cl_device_id device_at(const DevicePlace& place) {
  cl_platform_id platform = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  cl_uint count = 0;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count);
  if (count == 0) throw std::system_error(ENODEV, std::generic_category());
  std::vector<cl_device_id> devices(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, count, devices.data(), nullptr),
        "clGetDeviceIDs");
  for (cl_uint i = 0; i < count; ++i) {
    if (place.address.empty() ? i == place.index : address_of(devices[i]) == place.address)
      return devices[i];
  }
  throw std::system_error(ENODEV, std::generic_category());
}

class OpenClDevice : public ModuleDevice {
 public:
  OpenClDevice(cl_device_id device, const uint8_t* xclbin, size_t bytes)
      : context_(create("clCreateContext", clCreateContext, nullptr, 1, &device, nullptr, nullptr)),
        program_(create("clCreateProgramWithBinary", clCreateProgramWithBinary, context_.get(), 1,
                        &device, &bytes, &xclbin, nullptr)),
        queue_(create("clCreateCommandQueue", clCreateCommandQueue, context_.get(), device,
                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {}

  // XRT's threads drop a launch's references just after reporting its end. Until they have, the
  // program stays loaded and the next xclbin would be refused.
  ~OpenClDevice() override {
    queue_.reset();
    program_.reset();
    for (int tries = 0; tries < 1000 && references() > 1; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  std::unique_ptr<Channel> open_channel(const std::string& unit, const PortSizes& sizes,
                                        OnLaunchEnd on_end) override {
    const std::lock_guard lock(mutex_);
    return std::make_unique<OpenClChannel>(context_.get(), queue_.get(), program_.get(), unit,
                                           sizes, std::move(on_end));
  }

 private:
  cl_uint references() const {
    cl_uint count = 0;
    clGetContextInfo(context_.get(), CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  }

  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_program, clReleaseProgram> program_;  // holds a context on the card
  Owned<cl_command_queue, clReleaseCommandQueue> queue_;
  std::mutex mutex_;
};

std::unique_ptr<ModuleDevice> open_opencl(const DevicePlace& place, const uint8_t* xclbin,
                                          size_t bytes) {
  return std::make_unique<OpenClDevice>(device_at(place), xclbin, bytes);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const DriverModule pqaccel_driver_module_v2{silence_xrt,
                                                                                      open_opencl};

}  // namespace pqaccel::device

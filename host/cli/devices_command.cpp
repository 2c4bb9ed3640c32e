#include <sstream>

#include "host/base/text.hpp"
#include "host/cli/command.hpp"
#include "host/cli/table.hpp"
#include "host/device/device_backend.hpp"
#include "host/run/cpu_backend.hpp"

namespace pqaccel::cli {
namespace {

// The names on indented lines of at most 100 columns.
std::string kernel_lines(const std::vector<std::string>& kernels) {
  std::istringstream lines(wrapped(Cell::words(kernels).text, 88));
  std::string text;
  for (std::string line; std::getline(lines, line);) text += join("            ", line, "\n");
  return text;
}

class Devices final : public Command {
 public:
  Exit run(const Settings& settings) override {
    const std::string cpu = open_cpu_backend(settings.options.threads)->description();
    Table table({"backend", "available", "detail", "images"});
    table.add({"cpu", Cell::boolean(true), cpu, Cell::none()});
    std::string text = join("cpu     ready: every operation, on ", cpu, "\n");

    for (const device::TargetReport& target : device::survey()) {
      const std::string name(name_of(target.kind));
      text += join((name + "    ").substr(0, 8),
                   target.available ? "ready: " : "not available: ", target.detail, "\n");
      Table images({"family", "path", "kernels", "problem"});
      for (const device::ImageReport& image : target.images) {
        images.add({image.name, image.path, Cell::words(image.kernels),
                    image.problem.empty() ? Cell::none() : image.problem});
        text += join("        ", printable(image.name), ": ",
                     image.problem.empty() ? printable(image.path) : image.problem, "\n",
                     kernel_lines(image.kernels));
      }
      table.add({name, Cell::boolean(target.available), target.detail, {"", images.json()}});
    }
    print(settings.json ? table.json() : text);
    return Exit::kSuccess;
  }
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace pqaccel::cli

#include "host/cli/passphrase.hpp"

#include <termios.h>

#include <cstdio>

#include "host/base/text.hpp"
#include "host/io/line_reader.hpp"

namespace pqaccel::cli {
namespace {

constexpr size_t kMaxPassphraseBytes = 1023;  // OpenSSL's commands read no more from a file

// OpenSSL's prompt would show before the echo stops, and can miss a Ctrl-C.
class HiddenTyping {
 public:
  HiddenTyping(int terminal, const termios& before) : terminal_(terminal), before_(before) {
    termios hidden = before;
    hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL | ICANON;
    tcsetattr(terminal_, TCSAFLUSH, &hidden);
  }
  HiddenTyping(const HiddenTyping&) = delete;
  HiddenTyping& operator=(const HiddenTyping&) = delete;
  ~HiddenTyping() { tcsetattr(terminal_, TCSAFLUSH, &before_); }

 private:
  int terminal_;
  termios before_;
};

}  // namespace

SecretBytes read_passphrase(const std::string& path) {
  FileInput input(path);
  LineReader lines(input, kMaxPassphraseBytes);
  std::string_view line;
  return lines.next(line) ? secret_copy(line) : SecretBytes();
}

SecretBytes ask_passphrase(const std::string& key_name) {
  const Descriptor terminal(open("/dev/tty", O_RDWR | O_CLOEXEC));
  termios before{};
  if (isatty(STDERR_FILENO) == 0 || tcgetattr(terminal.get(), &before) != 0) {
    throw InputError("it is protected by a passphrase; give that with --passphrase-file FILE");
  }
  const HiddenTyping hidden(terminal.get(), before);
  dprintf(terminal.get(), "Passphrase for %s: ", key_name.c_str());
  SecretBytes line(kMaxPassphraseBytes + 1);
  line.resize(FileInput("/dev/tty").read_some(line.data(), line.size(), kNoDeadline).value_or(0));
  if (line.empty() || line.back() != '\n') throw InputError("no whole passphrase was typed");
  line.pop_back();
  return line;
}

}  // namespace pqaccel::cli

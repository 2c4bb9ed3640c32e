// The table of commands, in the order of the help.
#include "host/cli/command.hpp"

namespace pqaccel::cli {

std::unique_ptr<Command> devices_command();
std::unique_ptr<Command> selftest_command();
std::unique_ptr<Command> keygen_command();
std::unique_ptr<Command> pubkey_command();
std::unique_ptr<Command> sign_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> encrypt_command();
std::unique_ptr<Command> decrypt_command();
std::unique_ptr<Command> batch_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> polymul_command();
std::unique_ptr<Command> sample_command();
std::unique_ptr<Command> glitch_command();
std::unique_ptr<Command> kat_command();
std::unique_ptr<Command> params_command();
std::unique_ptr<Command> cores_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> completion_command();

const std::vector<CommandRow>& all_commands() {
  static const std::vector<CommandRow> commands = {
      {"devices", "List cards and emulators, and what each can run", devices_command},
      {"selftest", "Run every kernel in the xclbins against the software model", selftest_command},
      {"keygen", "Make a key pair", keygen_command},
      {"pubkey", "Give the public key of a secret key", pubkey_command},
      {"sign", "Sign files", sign_command},
      {"verify", "Verify files' signatures", verify_command},
      {"encrypt", "Encrypt a file to a public key", encrypt_command},
      {"decrypt", "Decrypt a file", decrypt_command},
      {"batch", "Run an operation over JSON Lines, from standard input", batch_command},
      {"convert", "Convert a ring-lwe-512 key, to open stored raw blocks", convert_command},
      {"sample", "Draw from a discrete Gaussian", sample_command},
      {"glitch", "Test samples against the discrete Gaussian", glitch_command},
      {"polymul", "Multiply two polynomials modulo x^n + 1", polymul_command},
      {"kat", "Run files of known answers", kat_command},
      {"params", "List the parameter sets, their sizes and their security", params_command},
      {"cores", "List the hardware designs, their cycles and their area", cores_command},
      {"bench", "Measure every scheme and sampler, and project a card's rates", bench_command},
      {"completion", "Print the completion script for bash and zsh", completion_command},
  };
  return commands;
}

}  // namespace pqaccel::cli

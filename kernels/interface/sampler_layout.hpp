// Records of the sampler kernels, and of the `keystream` kernel (docs/samplers.md).
//
// A sample stream is cut into numbered blocks, one to a record. A block's randomness is a few
// planes. Plane p is the keystream, as little-endian 64-bit words, of the stream's key and the IV
// (block as 8 bytes, p as 8 bytes). Round r of a block has planes r * width to r * width + width -
// 1, and its row t is word t of each: the random word of one trial.
#pragma once

#include <cstdint>

namespace pqaccel {
namespace layout {

enum Generator : uint32_t {
  kShakePrng = 0,    // SHAKE256 of the key and then the IV
  kTriviumPrng = 1,  // takes the first 10 bytes of each
  kAesPrng = 2,      // AES-256-CTR; the IV is the first counter, which is big-endian
};

constexpr unsigned kBlockTrials = 1024;
constexpr unsigned kMaxPlaneWords = kBlockTrials + kBlockTrials / 64;
constexpr unsigned kMaxTrialWords = 8;

// Starts every sampler's shared block. The sampler's own parameters follow.
struct SamplerHeader {
  uint8_t key[32];
  uint32_t generator;
  uint32_t rounds;  // in a block; rounds * width is at most 2^16
  uint32_t width;   // planes in a round: 1 to kMaxTrialWords
  uint32_t length;  // words in a plane: even, and at most kMaxPlaneWords
  // In 64-byte words:
  uint32_t parameter_words;  // after this header
  uint32_t payload_words;    // after each SamplerInput
  uint32_t output_words;     // in an output record
  uint32_t padding;
};

// Starts every input record. A sampler with a centre or width for each sample has them follow.
struct SamplerInput {
  uint64_t block;
  uint8_t padding[56];
};

// The output record, unless a sampler has its own: the accepted trials in order, then zeros.
struct SampleBlock {
  uint32_t count;
  uint8_t padding[60];
  int32_t samples[kBlockTrials];
};

// The table samplers. A round is one signed draw for each of the block's samples: bit t % 64 of
// word t / 64 of its first plane is the sign of draw t, and row kSignWords + t gives the magnitude,
// most significant word first. A sample is the centre plus the weighted sum of its draws.
constexpr unsigned kSignWords = kBlockTrials / 64;
constexpr unsigned kMaxTableRows = 256;
constexpr unsigned kMaxDraws = 4;
constexpr unsigned kMaxSuffixBits = 8;

// Followed by the table, padded to a whole word:
//   cdt:       kMaxTableRows entries of 16 bytes, high half first. A magnitude is the number of
//              entries that the uniform exceeds. At 64 bits the low halves are all ones.
//   knuth_yao: a byte at k << suffix_bits | s, for k from 0 to 64 * words: the magnitude for a
//              uniform that starts with k ones, a zero and the bits s.
//   knuth_yao_shuffle: see WalkTable.
struct TableParameters {
  uint32_t words;  // of precision: 1 or 2
  uint32_t draws;  // 1, 2 or 4
  int32_t center;
  uint32_t suffix_bits;         // knuth_yao only: 3 to kMaxSuffixBits
  uint32_t weights[kMaxDraws];  // below 2^16
  uint8_t padding[32];
};

// The Knuth-Yao tree, walked a column at a time after the first byte. After the draws' rounds comes
// one more, whose row t holds, in the top 32 bits of its first word, step t of the shuffle.
constexpr unsigned kWalkColumns = 128;
constexpr uint16_t kWalkGoesOn = 0x100;

struct WalkTable {
  uint16_t first_byte[256];                   // a magnitude, or kWalkGoesOn | the node reached
  uint16_t leaves[kWalkColumns];              // in each column
  uint8_t rows[kWalkColumns][kMaxTableRows];  // the magnitude of each leaf
};

// Sample t is the centre, plus the ones among the low `eta` bits of field t of the only plane, less
// those among the next `eta` bits.
constexpr unsigned kMaxEta = 32;

constexpr unsigned binomial_field_bits(unsigned eta) {
  return eta <= 4 ? 8 : eta <= 8 ? 16 : eta <= 16 ? 32 : 64;
}

struct BinomialParameters {
  uint32_t eta;  // 1 to kMaxEta
  int32_t center;
  uint8_t padding[56];
};

// An output record is the first `bytes` of its input's keystream.
struct KeystreamShared {
  uint32_t bytes;  // a multiple of 64
  uint8_t padding[60];
};

struct KeystreamInput {
  uint8_t key[32];
  uint8_t iv[16];
  uint32_t generator;
  uint8_t padding[12];
};

}  // namespace layout
}  // namespace pqaccel

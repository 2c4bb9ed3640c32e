// Standard LWE. A group of items, or of rows of A, shares each pass over the key, in 16-bit lanes.
#include "host/model/lwe/routines.hpp"
#include "host/model/lwe/simd/streams.hpp"
#include "host/model/simd/constant_time.hpp"
#include "host/model/simd/packing.hpp"

namespace pqaccel::model {
namespace PQACCEL_UNIT::lwe {
namespace {

constexpr size_t kBits = layout::kLweBlockBits;
constexpr size_t kMaxColumns = LweSet::kMaxN + kBits;
constexpr size_t kRowBytes = layout::lwe_packed_bytes(kBits);
constexpr uint32_t kQ = layout::kLweModulus;
constexpr size_t kGroup = kVectorBytes == 64 ? 8 : 4;  // its sums fill half the registers

// Up to kGroup row vectors, and their products by a matrix.
class Group {
 public:
  void set_vector(size_t item, const uint16_t* vector, size_t n) {
    for (size_t i = 0; i < n; i += kLanes32) {
      const U32 values = load_widened(reinterpret_cast<const int16_t*>(vector + i));
      store(factors_[item] + i, (values & 0xffff) | values << 16);
    }
  }

  // Leaves the vectors from `items` on as zero.
  void multiply(size_t items, const uint16_t* matrix, size_t n, size_t columns) {
    std::memset(factors_ + items, 0, (kGroup - items) * sizeof factors_[0]);
    for (size_t column = 0; column < columns; column += 2 * kLanes16) {
      U16 left[kGroup] = {}, right[kGroup] = {};
      for (size_t row = 0; row < n; ++row) {
        const uint16_t* entries = matrix + row * columns + column;
        const U16 first = load<U16>(entries), second = load<U16>(entries + kLanes16);
        PQACCEL_UNROLL
        for (size_t item = 0; item < kGroup; ++item) {
          const U16 factor = U16(splat(factors_[item][row]));
          left[item] += factor * first;
          right[item] += factor * second;
        }
      }
      PQACCEL_UNROLL
      for (size_t item = 0; item < kGroup; ++item) {
        store(products_[item] + column, left[item]);
        store(products_[item] + column + kLanes16, right[item]);
      }
    }
  }

  uint16_t* product(size_t item) { return products_[item]; }

 private:
  // Each value twice, since a 32-bit broadcast needs no shuffle.
  alignas(64) uint32_t factors_[kGroup][LweSet::kMaxN];
  alignas(64) uint16_t products_[kGroup][kMaxColumns];
};

// Up to kMaxColumns coefficients, to and from 12-bit fields.
class Packer {
 public:
  void pack(const uint16_t* values, size_t count, uint8_t* out) {
    for (size_t i = 0; i < count; i += kLanes32) {
      store(fields_ + i, load_widened(reinterpret_cast<const int16_t*>(values + i)) % kQ);
    }
    pack_bits(fields_, count, layout::kLweModulusBits, out);
  }

  void unpack(const uint8_t* in, size_t count, uint16_t* values) {
    using Halves = uint16_t __attribute__((vector_size(kVectorBytes / 2)));
    const size_t bytes = layout::lwe_packed_bytes(count);
    std::memcpy(padded_, in, bytes);
    std::memset(padded_ + bytes, 0, kUnpackSlack);
    unpack_bits(padded_, count, layout::kLweModulusBits, fields_);
    for (size_t i = 0; i < count; i += kLanes32) {
      store(values + i, __builtin_convertvector(load<U32>(fields_ + i), Halves));
    }
  }

 private:
  alignas(64) uint32_t fields_[kMaxColumns];
  uint8_t padded_[layout::lwe_packed_bytes(kMaxColumns) + kUnpackSlack];
};

struct Workspace {
  static constexpr size_t kStride = LweSet::kMaxN + kMaxColumns;

  Group group;
  Packer packer;
  Streams streams;
  alignas(64) uint16_t rows[kGroup][kStride];  // a vector, and then what is added to its product
};

struct KeyWorkspace : Workspace {
  alignas(64) uint16_t r2[LweSet::kMaxN * kBits];

  void draw_r2(const LweSet& set, const uint8_t* seed) {
    streams.matrix_rows(set, layout::kLweTagR2, seed, 0, set.n, kBits, r2, kBits);
  }
};

// Lane i holds 2^(i mod 16).
PQACCEL_INLINE U16 lane_bits() {
  U16 bits{};
  PQACCEL_UNROLL
  for (size_t lane = 0; lane < kLanes16; ++lane) bits[lane] = 1 << lane % 16;
  return bits;
}

void add_message(const uint8_t* message, uint16_t* c2) {
  for (size_t i = 0; i < kBits; i += kLanes16) {
    uint32_t bits = 0;
    std::memcpy(&bits, message + i / 8, kLanes16 / 8);
    U16 spread{};
    PQACCEL_UNROLL
    for (size_t lane = 0; lane < kLanes16; ++lane) spread[lane] = lane < 16 ? bits : bits >> 16;
    store(c2 + i, load<U16>(c2 + i) + (U16((spread & lane_bits()) != 0) & (kQ / 2)));
  }
}

void decode(const uint16_t* product, const uint16_t* c2, uint8_t* message) {
  for (size_t i = 0; i < kBits; i += kLanes16) {
    const U16 shifted = load<U16>(product + i) + load<U16>(c2 + i) + kQ / 4;
    // The product gathers a 64-bit lane's four bits in its top field.
    const U64 nibbles = U64(shifted / (kQ / 2) % 2) * 0x0001000200040008 >> 48;
    PQACCEL_UNROLL
    for (size_t lane = 0; lane < kLanes64; lane += 2) {
      message[i / 8 + lane / 2] = nibbles[lane] | nibbles[lane + 1] << 4;
    }
  }
}

void prepare_encrypt(LweEncryptPlan& plan, const uint8_t* key_record) {
  const size_t n = plan.set.n, columns = n + kBits;
  const Scratch<Workspace> work;
  work->streams.matrix_rows(plan.set, layout::kLweTagA, key_record, 0, n, n, plan.key, columns);
  const uint8_t* p = key_record + sizeof(layout::LweSeed);
  for (size_t row = 0; row < n; ++row) {
    work->packer.unpack(p + row * kRowBytes, kBits, plan.key + row * columns + n);
  }
}

void prepare_decrypt(LweDecryptPlan& plan, const uint8_t* packed_r2) {
  const Scratch<Packer> packer;
  for (size_t row = 0; row < plan.set.n; ++row) {
    packer->unpack(packed_r2 + row * kRowBytes, kBits, plan.r2 + row * kBits);
  }
}

void expand_secret_key(const LweSet& set, const uint8_t* seed, uint8_t* packed_r2) {
  const Scratch<KeyWorkspace> work;
  work->draw_r2(set, seed);
  for (size_t row = 0; row < set.n; ++row) {
    work->packer.pack(work->r2 + row * kBits, kBits, packed_r2 + row * kRowBytes);
  }
}

void make_key(const LweSet& set, const uint8_t* seed, KeyWorkspace& work, uint8_t* key_record) {
  const size_t n = set.n;
  std::memset(key_record, 0, sizeof(layout::LweSeed));
  work.streams.matrix_seed(set, seed, key_record);
  work.draw_r2(set, seed);
  uint8_t* p = key_record + sizeof(layout::LweSeed);
  for (size_t first = 0; first < n; first += kGroup) {
    work.streams.matrix_rows(set, layout::kLweTagA, key_record, first, kGroup, n, work.rows[0],
                             Workspace::kStride);
    work.streams.matrix_rows(set, layout::kLweTagR1, seed, first, kGroup, kBits, work.rows[0] + n,
                             Workspace::kStride);
    for (size_t row = 0; row < kGroup; ++row) work.group.set_vector(row, work.rows[row], n);
    work.group.multiply(kGroup, work.r2, n, kBits);
    for (size_t row = 0; row < kGroup; ++row, p += kRowBytes) {
      uint16_t* product = work.group.product(row);
      for (size_t i = 0; i < kBits; i += kLanes16) {
        store(product + i, load<U16>(work.rows[row] + n + i) - load<U16>(product + i));
      }
      work.packer.pack(product, kBits, p);
    }
  }
}

void keygen(const LwePlan& plan, const layout::LweSeed* in, uint8_t* out, size_t count) {
  const Scratch<KeyWorkspace> work;
  for (size_t item = 0; item < count; ++item) {
    make_key(plan.set, in[item].seed, *work, out + item * layout::lwe_key_record_bytes(plan.set.n));
  }
}

void encrypt(const LweEncryptPlan& plan, const layout::LweEncryptInput* in, uint8_t* out,
             size_t count) {
  const size_t n = plan.set.n, columns = n + kBits;
  const size_t used = layout::lwe_ciphertext_bytes(n),
               size = layout::lwe_ciphertext_record_bytes(n);
  const Scratch<Workspace> work;
  for (size_t first = 0; first < count; first += kGroup) {
    const size_t items = smaller(kGroup, count - first);
    work->streams.errors(plan.set, in + first, items, work->rows[0], Workspace::kStride);
    for (size_t item = 0; item < items; ++item) work->group.set_vector(item, work->rows[item], n);
    work->group.multiply(items, plan.key, n, columns);
    for (size_t item = 0; item < items; ++item, out += size) {
      uint16_t* c = work->group.product(item);
      for (size_t i = 0; i < columns; i += kLanes16) {
        store(c + i, load<U16>(c + i) + load<U16>(work->rows[item] + n + i));
      }
      add_message(in[first + item].message, c + n);
      work->packer.pack(c, columns, out);
      std::memset(out + used, 0, size - used);
    }
  }
}

void decrypt(const LweDecryptPlan& plan, const uint8_t* in, layout::LweBlock* out, size_t count) {
  const size_t n = plan.set.n;
  const Scratch<Workspace> work;
  for (size_t first = 0; first < count; first += kGroup) {
    const size_t items = smaller(kGroup, count - first);
    for (size_t item = 0; item < items; ++item, in += layout::lwe_ciphertext_record_bytes(n)) {
      work->packer.unpack(in, n + kBits, work->rows[item]);
      work->group.set_vector(item, work->rows[item], n);
    }
    work->group.multiply(items, plan.r2, n, kBits);
    for (size_t item = 0; item < items; ++item) {
      out[first + item] = {};
      decode(work->group.product(item), work->rows[item] + n, out[first + item].message);
    }
  }
}

}  // namespace
}  // namespace PQACCEL_UNIT::lwe

const LweRoutines LweRoutines::PQACCEL_UNIT{
    PQACCEL_UNIT::lwe::prepare_encrypt,   PQACCEL_UNIT::lwe::prepare_decrypt,
    PQACCEL_UNIT::lwe::expand_secret_key, PQACCEL_UNIT::lwe::keygen,
    PQACCEL_UNIT::lwe::encrypt,           PQACCEL_UNIT::lwe::decrypt};

}  // namespace pqaccel::model

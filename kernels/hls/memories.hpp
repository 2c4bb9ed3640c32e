// On-chip memory: flip-flops, RAMs, and RAMs side by side.
#pragma once

#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

// An array in flip-flops. Index it with [] by constants, and with get and set by variables.
template <typename T, unsigned Size>
class Registers {
 public:
  PQ_INLINE Registers() { PQ_HLS(ARRAY_PARTITION variable = cells_ complete dim = 1); }

  PQ_INLINE T& operator[](unsigned index) { return cells_[index]; }
  PQ_INLINE const T& operator[](unsigned index) const { return cells_[index]; }

  PQ_INLINE void fill(T value) {
    PQ_UNROLLED for (unsigned i = 0; i < Size; ++i) {
      PQ_HLS(UNROLL);
      cells_[i] = value;
    }
  }

#ifdef __BAMBU__
  PQ_INLINE T get(unsigned index) const {
    uint64_t value = 0;
    PQ_UNROLLED for (unsigned i = 0; i < Size; ++i) value |= cells_[i] & mask(i, index);
    return value;
  }
  PQ_INLINE void set(unsigned index, T value) {
    PQ_UNROLLED for (unsigned i = 0; i < Size; ++i) {
      cells_[i] = (value & mask(i, index)) | (cells_[i] & ~mask(i, index));
    }
  }
  // All ones if i is the index. Bambu would turn a choice by comparison into a switch.
  static PQ_INLINE uint64_t mask(unsigned i, unsigned index) { return -uint64_t{i == index}; }
#else
  PQ_INLINE T get(unsigned index) const {
    PQ_AUDITED(select_register());
    return cells_[index];
  }
  PQ_INLINE void set(unsigned index, T value) {
    PQ_AUDITED(select_register());
    cells_[index] = value;
  }
#endif

 private:
  T cells_[Size];
};

// `Count` RAMs side by side, whose contents are undefined until written. Each serves two accesses
// a cycle. `bank` must be a constant once loops are unrolled. Bambu gives separate ports only to
// separate variables, so there `Owner` and `Id` name the storage and must be unique within a stage.
#ifdef __BAMBU__
template <typename T, unsigned Count, unsigned Depth, typename Owner, unsigned Id = 0>
class Banks {
 public:
  PQ_INLINE T at(unsigned bank, unsigned address) const { return cell(bank, address); }
  PQ_INLINE void store(unsigned bank, unsigned address, T value) { cell(bank, address) = value; }

  static PQ_INLINE T& cell(unsigned bank, unsigned address) {
    return bank < Count / 2
               ? Banks<T, Count / 2, Depth, Banks, 0>::cell(bank, address)
               : Banks<T, Count - Count / 2, Depth, Banks, 1>::cell(bank - Count / 2, address);
  }
};

template <typename T, unsigned Depth, typename Owner, unsigned Id>
class Banks<T, 1, Depth, Owner, Id> {
 public:
  PQ_INLINE T at(unsigned /*bank*/, unsigned address) const { return cells_[address]; }
  PQ_INLINE void store(unsigned /*bank*/, unsigned address, T value) { cells_[address] = value; }
  static PQ_INLINE T& cell(unsigned /*bank*/, unsigned address) { return cells_[address]; }

 private:
  static T cells_[Depth];
};

template <typename T, unsigned Depth, typename Owner, unsigned Id>
T Banks<T, 1, Depth, Owner, Id>::cells_[Depth];
#else
template <typename T, unsigned Count, unsigned Depth, typename Owner, unsigned Id = 0>
class Banks {
 public:
  PQ_INLINE Banks() {
    PQ_HLS(ARRAY_PARTITION variable = cells_ complete dim = 2);
    bind(std::integral_constant<bool, (Depth * WidthOf<T>::kBits >= kUltraRamBits)>());
  }

  // The result is const so that assigning to it, which would store nothing, does not compile.
  PQ_INLINE const T at(unsigned bank, unsigned address) const {
    PQ_AUDITED(read_memory(id_, bank, address));
    return cells_[address][bank];
  }

  PQ_INLINE void store(unsigned bank, unsigned address, T value) {
    PQ_AUDITED(write_memory(id_, bank, address));
    cells_[address][bank] = value;
  }

#ifdef PQ_AUDIT
  Banks(const Banks&) = delete;
  ~Banks() { audit::release_memory(id_); }

 private:
  unsigned id_ = audit::declare_memory(Count, Depth, WidthOf<T>::kBits);
#endif

 private:
  static constexpr unsigned kUltraRamBits = 288 * 1024;

  // On a card, a bank that fills an UltraRAM goes there. Another design's part may have none.
  PQ_INLINE void bind(std::false_type) {}
  PQ_INLINE void bind(std::true_type) {
#ifndef PQ_AXIS
    PQ_HLS(BIND_STORAGE variable = cells_ type = ram_2p impl = uram);
#endif
  }

  T cells_[Depth][Count];
};
#endif

// One RAM.
template <typename T, unsigned Depth, typename Owner, unsigned Id = 0>
class Ram {
 public:
  PQ_INLINE const T operator[](unsigned address) const { return bank_.at(0, address); }
  PQ_INLINE void store(unsigned address, T value) { bank_.store(0, address, value); }

 private:
  Banks<T, 1, Depth, Ram> bank_;
};

// Banks that each serve a read and a write in every cycle. A word that is read soon after it is
// written, or written in the iteration that reads it, must not be used, unless the write's address
// comes through once_known. Bambu sees no link between the two ports, so it may hoist a read at a
// fixed address, or merge a loop that writes with the next, which reads, if they are equally long.
#ifdef __BAMBU__
// Bambu's own RAMs have one port. So 64 bits of a bank are two array ports of the stage, which
// `make rtl` finds by this name and joins to an rtl/ram.v. That ignores an address with bit 15 set.
template <unsigned Bits, unsigned Depth, typename Owner, unsigned Id>
struct RamPorts {
  static uint64_t* reads;
  static uint64_t* writes;
};

template <unsigned Bits, unsigned Depth, typename Owner, unsigned Id>
uint64_t* RamPorts<Bits, Depth, Owner, Id>::reads;
template <unsigned Bits, unsigned Depth, typename Owner, unsigned Id>
uint64_t* RamPorts<Bits, Depth, Owner, Id>::writes;

template <typename T, unsigned Count, unsigned Depth, typename Owner, unsigned Id = 0>
class TwoPortBanks {
 public:
  PQ_INLINE T at(unsigned bank, unsigned address) const {
    return bank == Count - 1 ? last_.at(0, address) : others_.at(bank, address);
  }

  PQ_INLINE void store_if(bool enabled, unsigned bank, unsigned address, T value) {
    if (bank == Count - 1) return last_.store_if(enabled, 0, address, value);
    others_.store_if(enabled, bank, address, value);
  }

 private:
  TwoPortBanks<T, Count - 1, Depth, TwoPortBanks, 0> others_;
  TwoPortBanks<T, 1, Depth, TwoPortBanks, 1> last_;
};

template <typename T, unsigned Depth, typename Owner, unsigned Id>
class TwoPortBanks<T, 1, Depth, Owner, Id> {
 public:
  PQ_INLINE T at(unsigned /*bank*/, unsigned address) const {
    const uint64_t words[2] = {Low::reads[address] & low_mask(kLowBits),
                               kBits > 64 ? High::reads[address] & low_mask(kBits - kLowBits) : 0};
    T value;
    __builtin_memcpy(&value, words, sizeof value);
    return value;
  }

  PQ_INLINE void store_if(bool enabled, unsigned /*bank*/, unsigned address, T value) {
    const unsigned at = (address & 0x7fff) | unsigned{!enabled} << 15;
    uint64_t words[2] = {};
    __builtin_memcpy(words, &value, sizeof value);
    Low::writes[at] = words[0];
    if (kBits > 64) High::writes[at] = words[1];
  }

 private:
  static constexpr unsigned kBits = WidthOf<T>::kBits, kLowBits = smaller(kBits, 64);
  static_assert(Depth <= 1U << 15, "see RamPorts");
  using Low = RamPorts<kLowBits, Depth, TwoPortBanks, 0>;
  using High = RamPorts<kBits - kLowBits, Depth, TwoPortBanks, 1>;
};
#else
template <typename T, unsigned Count, unsigned Depth, typename Owner, unsigned Id = 0>
class TwoPortBanks {
 public:
  PQ_INLINE const T at(unsigned bank, unsigned address) const { return banks_.at(bank, address); }

  PQ_INLINE void store_if(bool enabled, unsigned bank, unsigned address, T value) {
    if (enabled) banks_.store(bank, address, value);
  }

 private:
  Banks<T, Count, Depth, Owner, Id> banks_;
};
#endif

// One such RAM.
template <typename T, unsigned Depth, typename Owner, unsigned Id = 0>
class TwoPortRam {
 public:
  PQ_INLINE const T operator[](unsigned address) const { return bank_.at(0, address); }
  PQ_INLINE void store(unsigned address, T value) { store_if(true, address, value); }
  PQ_INLINE void store_if(bool enabled, unsigned address, T value) {
    bank_.store_if(enabled, 0, address, value);
  }

 private:
  TwoPortBanks<T, 1, Depth, TwoPortRam> bank_;
};

// `Lanes` values of up to 32 `Bits`, each given back `Delay` ticks later. Nothing here feeds back,
// so unlike a RAM it may be shorter than its loop's pipeline.
template <unsigned Bits, unsigned Lanes, unsigned Delay, typename Owner, unsigned Id>
class DelayLines {
 public:
  using Values = Registers<uint32_t, Lanes>;

#ifdef __BAMBU__
  // Bambu miscompiles a chain of registers, so this is a RAM that is read as it is written.
  PQ_INLINE void shift(unsigned tick, Values& values) {
    PQ_UNROLLED for (unsigned bank = 0; bank < Lanes / kTogether; ++bank) {
      uint64_t word = 0;
      PQ_UNROLLED for (unsigned i = 0; i < kTogether; ++i) {
        word |= (values[bank * kTogether + i] & low_mask(Bits)) << (Bits * i);
      }
      const unsigned now = once_known(word ^ word >> (Bits * kTogether / 2), tick);
      lines_.store_if(true, bank, now % kWords, word);
      word = lines_.at(bank, (now - Delay) % kWords);
      PQ_UNROLLED for (unsigned i = 0; i < kTogether; ++i) {
        values[bank * kTogether + i] = word >> (Bits * i) & low_mask(Bits);
      }
    }
  }

 private:
  static_assert(is_power_of_two(Delay), "the tick wraps");
  static constexpr unsigned kWords = 2 * larger(Delay, 2), kTogether = 2 - Lanes % 2;
  TwoPortBanks<Uint<Bits * kTogether>, Lanes / kTogether, kWords, DelayLines> lines_;
#elif defined(__SYNTHESIS__)
  PQ_INLINE DelayLines() { PQ_HLS(ARRAY_PARTITION variable = cells_ complete dim = 0); }

  // Vitis makes a shift register of this. It might take a RAM's one address for a recurrence.
  PQ_INLINE void shift(unsigned /*tick*/, Values& values) {
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint32_t oldest = cells_[Delay - 1][lane];
      PQ_UNROLLED for (unsigned i = Delay - 1; i > 0; --i) cells_[i][lane] = cells_[i - 1][lane];
      cells_[0][lane] = values[lane];
      values[lane] = oldest;
    }
  }

 private:
  Uint<Bits> cells_[Delay][Lanes];
#else
  PQ_INLINE void shift(unsigned tick, Values& values) {
    PQ_UNROLLED_ALWAYS for (unsigned lane = 0; lane < Lanes; ++lane) {
      const uint32_t oldest = cells_[tick % Delay][lane];
      cells_[tick % Delay][lane] = values[lane];
      values[lane] = oldest;
    }
  }

 private:
  Uint<Bits> cells_[Delay][Lanes];
#endif
};

}  // namespace kernel
}  // namespace pqaccel

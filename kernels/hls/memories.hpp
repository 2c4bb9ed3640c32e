// On-chip memory: flip-flops, RAMs, and RAMs side by side.
#pragma once

#include "kernels/hls/uint.hpp"

namespace pqaccel {
namespace kernel {

// An array in flip-flops. Index it with [] by constants, and with get, set and flip by variables.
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
  PQ_INLINE void flip(unsigned index, T bits) {
    PQ_UNROLLED for (unsigned i = 0; i < Size; ++i) cells_[i] ^= bits & mask(i, index);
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
  PQ_INLINE void flip(unsigned index, T bits) { set(index, cells_[index] ^ bits); }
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

// Banks that are loaded in turn, a few each cycle. A conditional store halves the rate of Bambu's
// loop, so there a bank that is not being loaded stores to a spare word.
template <typename T, unsigned Count, unsigned Depth, typename Owner, unsigned Id = 0>
class DealtBanks {
 public:
  PQ_INLINE const T at(unsigned bank, unsigned address) const { return banks_.at(bank, address); }

  PQ_INLINE void store_if(bool enabled, unsigned bank, unsigned address, T value) {
    if (enabled || kSpare != 0) banks_.store(bank, enabled ? address : Depth, value);
  }

 private:
#ifdef __BAMBU__
  static constexpr unsigned kSpare = Count > 2 ? 1 : 0;
#else
  static constexpr unsigned kSpare = 0;
#endif
  Banks<T, Count, Depth + kSpare, Owner, Id> banks_;
};

// `Lanes` values, each given back `Delay` ticks later. Nothing here feeds back, so unlike a RAM it
// may be shorter than its loop's pipeline.
template <typename T, unsigned Lanes, unsigned Delay, typename Owner, unsigned Id>
class DelayLines {
 public:
#ifdef __BAMBU__
  PQ_INLINE DelayLines() {
    PQ_UNROLLED for (unsigned lane = 0; lane < Lanes; ++lane) lines_[lane] = 0;
  }

  // Bambu holds a RAM's load and store within one II, and miscompiles a chain of registers, so a
  // line is one wide integer. The select is never taken while -1024 <= tick < 2^31 - 1024: it only
  // keeps the line from being read before its input is ready.
  PQ_INLINE T shift(unsigned lane, unsigned tick, T value) {
    const uint32_t newest = value;
    const uint32_t oldest = T(static_cast<uint32_t>(lines_[lane] >> (kBits * (Delay - 1))));
    lines_[lane] = lines_[lane] << kBits | newest;
    return (tick + 1024) >> 31 ? newest : oldest;
  }

 private:
  static constexpr unsigned kBits = WidthOf<T>::kBits;
  static_assert(kBits <= 32, "a line carries at most 32 bits a tick");
  unsigned _BitInt(divide_up(kBits* Delay, 64) * 64) lines_[Lanes];
#elif defined(__SYNTHESIS__)
  PQ_INLINE DelayLines() { PQ_HLS(ARRAY_PARTITION variable = cells_ complete dim = 0); }

  // Vitis makes a shift register of this. It might take a RAM's one address for a recurrence.
  PQ_INLINE T shift(unsigned lane, unsigned /*tick*/, T value) {
    const T oldest = cells_[Delay - 1][lane];
    PQ_UNROLLED for (unsigned i = Delay - 1; i > 0; --i) cells_[i][lane] = cells_[i - 1][lane];
    cells_[0][lane] = value;
    return oldest;
  }

 private:
  T cells_[Delay][Lanes];
#else
  PQ_INLINE T shift(unsigned lane, unsigned tick, T value) {
    const T oldest = cells_[tick % Delay][lane];
    cells_[tick % Delay][lane] = value;
    return oldest;
  }

 private:
  T cells_[Delay][Lanes];
#endif
};

}  // namespace kernel
}  // namespace pqaccel

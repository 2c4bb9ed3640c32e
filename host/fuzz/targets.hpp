// Each parser that reads a user's file, with what must hold of it for any bytes.
#pragma once

#include <stdexcept>
#include <string_view>
#include <vector>

#include "host/base/bytes.hpp"

namespace pqaccel::fuzz {

struct Target {
  std::string_view name;
  void (*read)(ByteView file);  // may refuse the file with an InputError
};

const std::vector<Target>& targets();

// Throws unless the file is read soundly, or refused with one line of printable text.
void check(const Target& target, ByteView file);

inline void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

// number_targets.cpp
void lines(ByteView file);
void number(ByteView file);
void polynomial(ByteView file);
void samples(ByteView file);

// provider_targets.cpp
void provider_key(ByteView file);
void provider_share(ByteView file);

// scheme_targets.cpp
void json(ByteView file);
void batch(ByteView file);
void key(ByteView file);
void signature(ByteView file);
void sealed(ByteView file);
void vectors(ByteView file);

}  // namespace pqaccel::fuzz

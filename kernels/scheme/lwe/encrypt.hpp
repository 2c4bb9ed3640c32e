// Standard LWE encryption (docs/lwe.md): c = e1 * [A | P] + (e2, e3 + the encoded message).
#pragma once

#include "kernels/scheme/lwe/noise.hpp"

namespace pqaccel {
namespace kernel {
namespace lwe {

// The draw's seed must follow in `jobs`.
template <typename Set, typename Sampler>
PQ_INLINE void request(Draw draw, Stream<Beat>& jobs, Stream<Beat>& orders) {
  orders.write(order_of(draw));
  jobs.write(job_of(hash_beats<Sampler>(draw)));
  jobs.write(domain_of<Set>(draw));
}

// Asks for the rows of A, and then for e1, e2 and e3 of each item. `p` gets the rows of P.
template <typename Set, typename Sampler>
void request_errors(Stream<Beat>& in, Stream<Beat>& jobs, Stream<Beat>& orders, Stream<Quad>& p,
                    Stream<Beat>& messages, uint32_t count) {
  constexpr unsigned kRowQuads = Set::kN / 4;
  copy_beats(in, orders, Sampler::kTableBeats);
  Seed matrix_seed;
  read_beats(in, matrix_seed);
  skip_beats(in, kSeedPaddingBeats);
  PQ_LOOP(request_rows)
  for (unsigned row = 0; row != Set::kN; ++row) {
    request<Set, Sampler>({layout::kLweTagA, row, kRowQuads}, jobs, orders);
    write_beats(jobs, matrix_seed);
    unpack_quads(in, p, kBlockQuads);
  }
  PQ_LOOP(request_errors)
  for (uint32_t item = 0; item != count; ++item) {
    request<Set, Sampler>({layout::kLweTagErrors, 0, 2 * kRowQuads + kBlockQuads}, jobs, orders);
    copy_beats(in, jobs, kSeedBeats);
    copy_beats(in, messages, kBlockBeats);
    skip_beats(in, beats_of<layout::LweEncryptInput>() - kSeedBeats - kBlockBeats);
  }
  jobs.write(kEndOfHashes);
  orders.write(kEndOfOrders);
}

// `operands` gets the rows of [A | P] and then each e1, and `addends` each e2 and e3.
template <typename Set>
void deal_errors(Stream<Quad>& drawn, Stream<Quad>& p, Stream<Quad>& operands,
                 Stream<Quad>& addends, uint32_t count) {
  PQ_LOOP(deal_rows)
  for (unsigned row = 0; row != Set::kN; ++row) {
    copy_beats(drawn, operands, Set::kN / 4);
    copy_beats(p, operands, kBlockQuads);
  }
  deal_vectors<Set>(drawn, operands, addends, Set::kN / 4 + kBlockQuads, count);
}

template <typename Set, unsigned Lanes>
void multiply_by_public_key(Stream<Quad>& operands, Stream<Quad>& products, uint32_t count) {
  using Multiplier =
      MatrixMultiplier<Set::kN, Set::kN + layout::kLweBlockBits, Lanes, kQuadFieldBits, kNoiseBits>;
  multiply_vectors<Multiplier>(operands, products, count);
}

// Each of the four lowest bits, times q / 2.
PQ_INLINE Quad encode_bits(Beat bits) {
  Quad encoded = Quad::zero();
  PQ_UNROLLED for (unsigned lane = 0; lane < 4; ++lane) {
    encoded.put(lane, low_half(bits >> lane) << (kQuadFieldBits - 1));
  }
  return encoded;
}

template <typename Set>
void write_ciphertexts(Stream<Quad>& products, Stream<Quad>& addends, Stream<Beat>& messages,
                       Stream<Beat>& out, uint32_t count) {
  constexpr unsigned kRowQuads = Set::kN / 4;
  PQ_LOOP(write_ciphertexts)
  for (uint32_t item = 0; item != count; ++item) {
    Registers<Beat, kBlockBeats> message;
    read_beats(messages, message);
    BitPacker<kQuadBits> packer;
    PQ_LOOP(add_errors)
    for (unsigned i = 0; i != kRowQuads + kBlockQuads; ++i) {
      PQ_PIPELINE_OF(1, 5);
      const Quad product = products.read();
      const Quad noisy = add_quads(product, addends.read());
      const unsigned bit = 4 * (i - kRowQuads) % layout::kLweBlockBits;
      const Beat bits = message.get(bit / 64) >> (bit % 64);
      packer.write(out, add_quads(noisy, encode_bits(i < kRowQuads ? 0 : bits)).packed);
    }
    write_zeros(out, ciphertext_padding_beats(Set::kN));
  }
}

template <typename Set, unsigned Lanes, typename Sampler = CdtSampler<Set> >
void encrypt_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 16> jobs("jobs");
  Stream<Beat, 8> orders("orders");
  Stream<Beat, 32> words("words");
  // A row of A ends only once the next is asked for, so this needs over one row.
  Stream<Quad, 4 * kBlockQuads> p("p");
  Stream<Quad, 32> drawn("drawn");
  Stream<Quad, Set::kN / 4> operands("operands");
  Stream<Quad, 2 * (Set::kN / 4 + kBlockQuads)> addends("addends");
  Stream<Beat, 8 * kBlockBeats> messages("messages");
  Stream<Quad, 16> products("products");
  PQ_STAGE(request_errors<Set, Sampler>(in, jobs, orders, p, messages, count));
  PQ_STAGE(hash_jobs(jobs, words));
  PQ_STAGE(sample_draws<Sampler>(orders, words, drawn));
  PQ_STAGE(deal_errors<Set>(drawn, p, operands, addends, count));
  PQ_STAGE(multiply_by_public_key<Set, Lanes>(operands, products, count));
  PQ_STAGE(write_ciphertexts<Set>(products, addends, messages, out, count));
  PQ_JOIN();
}

}  // namespace lwe
}  // namespace kernel
}  // namespace pqaccel

// Ring-TESLA verification (docs/ring-tesla.md).
#pragma once

#include "kernels/scheme/tesla/challenge.hpp"
#include "kernels/scheme/tesla/multipliers.hpp"

namespace pqaccel {
namespace kernel {
namespace tesla {

// A stage. `texts` gets the key's digest, and then each message's header and text, and its
// signature's commitment.
template <typename Set>
void parse_signatures(Stream<Beat>& in, Stream<Beat>& ring, Stream<Beat>& columns,
                      Stream<Beat>& texts, Stream<Beat>& responses, Stream<Beat>& claims,
                      uint32_t count) {
  constexpr unsigned kRecordBeats = beats_of<layout::TeslaVerifyInput>();
  copy_beats(in, ring, kRingBeats);
  copy_beats(in, texts, kSeedBeats);
  skip_beats(in, kSeedBeats);
  RingRows key;
  key.load(in);
  key.send_columns(columns);
  PQ_LOOP(parse_signatures)
  for (uint32_t item = 0; item != count; ++item) {
    PQ_LOOP(deal_record)
    for (unsigned i = 0; i != kRecordBeats; ++i) {
      PQ_PIPELINE;
      const Beat beat = in.read();
      const bool in_text = i - (kMessageBeats - kTextBeats) < kTextBeats;
      const bool in_commitment = i - (kMessageBeats + kResponseFieldBeats) < kSeedBeats;
      write_if(!all_of(i != 0, !in_text, !in_commitment), texts, beat);
      write_if(i - kMessageBeats < response_beats<Set>(), responses, beat);
      write_if(in_commitment, claims, beat);
    }
  }
}

// A stage. `given` says whether each message is already a digest, and if so brings it.
template <typename Set>
void request_challenges(Stream<Beat>& texts, Stream<Beat>& jobs, Stream<Beat>& given,
                        uint32_t count) {
  Seed key_digest;
  read_beats(texts, key_digest);
  PQ_LOOP(request_challenges)
  for (uint32_t item = 0; item != count; ++item) {
    const MessageHeader header{texts.read()};
    given.write(header.is_digest() ? 1 : 0);
    if (header.is_digest()) {
      forward_text<Set>(header, key_digest, texts, given);
    } else {
      jobs.write(hash_job(kShake256, kSeededBytes + header.text_bytes(), kDigestBeats));
      forward_text<Set>(header, key_digest, texts, jobs);
    }
    jobs.write(kChallengeJob | kFlushHash);
    copy_beats(texts, jobs, kSeedBeats);
  }
  jobs.write(kEndOfHashes);
}

// A stage.
inline void deal_hashes(Stream<Beat>& given, Stream<Beat>& hashes, Stream<Beat>& digests,
                        Stream<Beat>& coins, uint32_t count) {
  PQ_LOOP(deal_hashes)
  for (uint32_t item = 0; item != count; ++item) {
    const bool is_given = given.read() != 0;
    PQ_LOOP(pass_digest)
    for (unsigned i = 0; i != kDigestBeats; ++i) {
      PQ_PIPELINE;
      const Beat theirs = read_if(is_given, given), ours = read_if(!is_given, hashes);
      digests.write(is_given ? theirs : ours);
    }
    copy_beats(hashes, coins, kShake256RateBeats);
  }
}

// A stage. Says whether each z is short.
template <typename Set>
void check_responses(Stream<FieldPair<Set>>& fields, Stream<Beat>& shorts, uint32_t count) {
  bool all_short = true;
  PQ_LOOP(check_responses)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE;
    const FieldPair<Set> z = fields.read();
    const bool ends = i % kPairs == kPairs - 1;
    all_short = all_of(all_short, is_short<Set>(z[0]), is_short<Set>(z[1]));
    write_if(ends, shorts, all_short ? 1 : 0);
    all_short = ends ? true : all_short;
  }
}

// For multiply_by_challenges: -t1 and -t2, modulo q.
template <typename Set>
struct PublicTerms {
  static constexpr unsigned kProductDepth = 12;
  using Column = Row<Set::kQBits, 2>;
  using Products = Row<Set::kQBits, 4>;

  static PQ_INLINE uint32_t field(Beat column, unsigned row, bool negated) {
    const uint32_t t = low_half(column >> (32 * row));
    return negated ? t : Set::kQ - t;
  }
  static PQ_INLINE uint32_t product(uint64_t sum) {
    return FixedModulus<Set::kQ, Set::kQBits + bit_length(Set::kOmega) + 1>().reduce(sum);
  }
};

// A stage. Writes the high parts of a * z - t * c.
template <typename Set>
void round_differences(Stream<Pair<Set>>& first, Stream<Pair<Set>>& second,
                       Stream<typename PublicTerms<Set>::Products>& products, Stream<Beat>& highs,
                       uint32_t count) {
  BitPacker<16> packer;
  PQ_LOOP(round_differences)
  for (uint32_t i = 0; i != count * kPairs; ++i) {
    PQ_PIPELINE_OF(1, 5);
    const Pair<Set> v1 = first.read(), v2 = second.read();
    const typename PublicTerms<Set>::Products by_c = products.read();
    uint32_t bytes = 0;
    PQ_UNROLLED_ALWAYS for (unsigned side = 0; side < 2; ++side) {
      bytes |= high_parts<Set>(reduce_once(v1[side] + by_c[side], Set::kQ),
                               reduce_once(v2[side] + by_c[2 + side], Set::kQ))
               << (8 * side);
    }
    packer.write(highs, bytes);
  }
}

// A stage.
inline void write_verdicts(Stream<Beat>& shorts, Stream<Beat>& claims, Stream<Beat>& commitments,
                           Stream<Beat>& out, uint32_t count) {
  PQ_LOOP(write_verdicts)
  for (uint32_t item = 0; item != count; ++item) {
    bool valid = shorts.read() != 0;
    PQ_LOOP(compare_commitments)
    for (unsigned i = 0; i != kSeedBeats; ++i) {
      PQ_PIPELINE;
      const Beat claimed = claims.read(), found = commitments.read();
      valid = all_of(valid, claimed == found);
    }
    write_status(out, valid ? layout::kOk : layout::kInvalid);
  }
}

template <typename Set, typename Multiplier>
void verify_core(Stream<Beat>& in, Stream<Beat>& out, uint32_t count) {
  PQ_HLS(DATAFLOW);
  Stream<Beat, 8> ring("ring");
  Stream<Beat, 8> columns("columns");
  Stream<Beat, 32> texts("texts");
  Stream<Beat, 256> responses("responses");
  Stream<Beat, 32> first_jobs("first_jobs");
  Stream<Beat, 32> hashes("hashes");
  Stream<Beat, 32> coins("coins");
  Stream<Pair<Set>, 32> operands("operands");
  Stream<FieldPair<Set>, 8> fields("fields");
  Stream<Pair<Set>, 128> first("first");
  Stream<Pair<Set>, 128> second("second");
  Stream<typename PublicTerms<Set>::Products, 32> products("products");
  Stream<Beat, 32> highs("highs");
  Stream<Beat, 64> last_jobs("last_jobs");
  Stream<Beat, 8> commitments("commitments");
  // These bypass the multiplier, and so hold what belongs to some eight signatures.
  Stream<Beat, 32> given("given");
  Stream<Beat, 16 * kDigestBeats> digests("digests");
  Stream<Exponents<Set>, 16> even_terms("even_terms");
  Stream<Exponents<Set>, 16> odd_terms("odd_terms");
  Stream<Beat, 16> shorts("shorts");
  Stream<Beat, 16 * kSeedBeats> claims("claims");
  PQ_STAGE(parse_signatures<Set>(in, ring, columns, texts, responses, claims, count));
  PQ_STAGE(request_challenges<Set>(texts, first_jobs, given, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(first_jobs, hashes));
  PQ_STAGE(deal_hashes(given, hashes, digests, coins, count));
  PQ_STAGE(encode_challenges<Set>(coins, even_terms, odd_terms, count));
  PQ_STAGE(multiply_by_challenges<Set, PublicTerms<Set>, term_lanes<Set, Multiplier>()>(
      columns, even_terms, odd_terms, products, count));
  PQ_STAGE(unpack_operands<Set>(ring, responses, operands, fields, count));
  PQ_STAGE(check_responses<Set>(fields, shorts, count));
  PQ_STAGE(Multiplier::multiply(operands, first, second, count));
  PQ_STAGE(round_differences<Set>(first, second, products, highs, count));
  PQ_STAGE(request_commitments<Set>(digests, highs, last_jobs, count));
  PQ_STAGE(hash_jobs<kShake256RateBeats>(last_jobs, commitments));
  PQ_STAGE(write_verdicts(shorts, claims, commitments, out, count));
  PQ_JOIN();
}

}  // namespace tesla
}  // namespace kernel
}  // namespace pqaccel

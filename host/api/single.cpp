#include "pqaccel/single.hpp"

#include "host/api/state.hpp"
#include "host/base/text.hpp"
#include "host/model/cpu.hpp"
#include "host/model/secret.hpp"
#include "host/model/sha3_routines.hpp"
#include "host/run/cpu_backend.hpp"
#include "host/scheme/ml_dsa/form.hpp"
#include "kernels/interface/ml_dsa_layout.hpp"
#include "kernels/interface/sha3_layout.hpp"

namespace pqaccel::single {
namespace {

// A thread keeps its buffers from call to call.
struct Workspace {
  CpuExecutor executor;
  Item item;
  Items items{&item};
};

// A plain pointer, so that a call from an exit handler finds null and not a destroyed object.
thread_local Workspace* spare_workspace = nullptr;

struct WorkspaceOwner {
  ~WorkspaceOwner() { delete std::exchange(spare_workspace, nullptr); }
};

class Call {
 public:
  Call(const Scheme& scheme, Op op, const KeptKey* key, const SignatureForm& form = {})
      : needs_coins_(shape_of(op).needs_coins && !form.deterministic) {
    if (!scheme.info().standard) {
      throw InputError(join("single calls are for ML-KEM and ML-DSA; for ", scheme.name(),
                            " use an Accelerator"));
    }
    require_possible(scheme, op, key, form);
    operation_ = key != nullptr ? &key->operation(op) : &scheme.keyless(op);
    if (!form.is_default()) formed_ = scheme.in_form(*operation_, form);
    if (spare_workspace == nullptr) {
      thread_local WorkspaceOwner owner;
      spare_workspace = new Workspace;
    }
    workspace_ = spare_workspace;
  }
  Call(const Key& key, Op op, const SignatureForm& form = {})
      : Call(*KeyAccess::kept(key).scheme, op, &KeyAccess::kept(key), form) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  ~Call() {
    workspace_->executor.clear();
    for (SecretBytes& field : item().fields) wipe(field.data(), field.size());
    wipe(item().coins.data(), sizeof(Coins));
    item().reset(0);
  }

  Item& item() { return workspace_->item; }

  // One that would not fit a record goes as its μ, and so is not copied.
  void set_message(const Key& key, ByteView message, const SignatureForm& form) {
    const bool pure = form.pre_hash.empty() && !form.external_mu && !form.internal;
    if (!pure || 2 + form.context.size() + message.size() <= layout::kMlDsaShortMessageBytes) {
      return assign(item()[Field::kMessage], message);
    }
    Mu mu(key, form.context);
    mu.update(message);
    assign(item()[Field::kMessage], mu.value());
    item().message_is_digest = true;
  }

  void run(ByteView coins = {}) {
    if (!coins.empty() && coins.size() != 32) {
      throw InputError(join("coins have 32 bytes, not ", coins.size()));
    }
    std::copy(coins.begin(), coins.end(), item().coins.data());
    if (needs_coins_ && coins.empty()) fill_from_os(item().coins.data(), sizeof(Coins));
    (formed_ ? *formed_ : *operation_).apply(workspace_->executor, workspace_->items);
    if (!item().error.empty()) throw InputError(item().error);
  }

  void give(Field field, Room room) {
    std::memcpy(room.data, item()[field].data(), item()[field].size());
  }

 private:
  ForkShield shield_;
  bool needs_coins_;
  const Operation* operation_;
  std::unique_ptr<Operation> formed_;
  Workspace* workspace_;
};

void require_room(Room room, size_t bytes, const char* what) {
  if (room.size < bytes) throw InputError(join(what, " needs ", bytes, " bytes, not ", room.size));
}

}  // namespace

KeyPair keygen(std::string_view scheme) {
  const ForkShield shield;
  const Scheme& found = find_scheme(scheme);
  Call call(found, Op::kKeygen, nullptr);
  SecretBytes expanded;
  call.item().expanded_key = &expanded;
  call.run();
  return take_pair(found.info(), call.item());
}

void sign(const Key& secret_key, ByteView message, Room signature, const SignatureForm& form,
          ByteView coins) {
  Call call(secret_key, Op::kSign, form);
  require_room(signature, secret_key.info().output_bytes, "the signature");
  call.set_message(secret_key, message, form);
  call.run(coins);
  call.give(Field::kSignature, signature);
}

bool verify(const Key& key, ByteView message, ByteView signature, const SignatureForm& form) {
  Call call(key, Op::kVerify, form);
  if (signature.size() == key.info().output_bytes)
    assign(call.item()[Field::kSignature], signature);
  call.set_message(key, message, form);
  call.run();
  return call.item().valid;
}

void encaps(const Key& key, Room ciphertext, Room shared_secret, ByteView coins) {
  Call call(key, Op::kEncaps);
  require_room(ciphertext, key.info().output_bytes, "the ciphertext");
  require_room(shared_secret, kSharedSecretBytes, "the shared secret");
  call.run(coins);
  call.give(Field::kCiphertext, ciphertext);
  call.give(Field::kSharedSecret, shared_secret);
}

void decaps(const Key& secret_key, ByteView ciphertext, Room shared_secret) {
  Call call(secret_key, Op::kDecaps);
  require_room(shared_secret, kSharedSecretBytes, "the shared secret");
  assign(call.item()[Field::kCiphertext], ciphertext);
  call.run();
  call.give(Field::kSharedSecret, shared_secret);
}

Mu::Mu(const Key& key, ByteView context) {
  if (!key.info().takes_context(Op::kSign) || !key.info().offers(Op::kSign)) {
    throw InputError(join("mu is ML-DSA's, and this key is of ", key.scheme()));
  }
  const MlDsaForm form(SignatureForm{{context.begin(), context.end()}});
  update(KeyAccess::kept(key).operation(key.is_secret() ? Op::kSign : Op::kVerify).key_digest());
  update(form.header());
}

void Mu::update(ByteView piece) {
  constexpr size_t kRate = sizeof sponge_.block;
  const auto absorb = model::routines<model::Sha3Routines>().absorb_blocks;
  for (size_t at = 0; at < piece.size();) {
    const size_t blocks = sponge_.held == 0 ? (piece.size() - at) / kRate : 0;
    absorb(sponge_.state, kRate, piece.data() + at, blocks);
    at += blocks * kRate;
    const size_t taken = std::min(kRate - sponge_.held, piece.size() - at);
    std::memcpy(sponge_.block + sponge_.held, piece.data() + at, taken);
    at += taken;
    sponge_.held = (sponge_.held + taken) % kRate;
    if (taken != 0 && sponge_.held == 0) absorb(sponge_.state, kRate, sponge_.block, 1);
  }
}

std::array<uint8_t, 64> Mu::value() const {
  Wiped<Sponge> last = sponge_;
  std::array<uint8_t, 64> mu;
  model::routines<model::Sha3Routines>().finish(last.state, sizeof last.block, layout::kShakeSuffix,
                                                last.block, last.held, mu.data(), mu.size());
  model::wipe_stack();
  return mu;
}

}  // namespace pqaccel::single

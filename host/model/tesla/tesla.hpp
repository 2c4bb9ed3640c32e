#pragma once

#include <optional>

#include "host/base/bytes.hpp"
#include "host/model/model.hpp"
#include "host/model/tesla/sets.hpp"

namespace pqaccel::model {

RecordFunction tesla_keygen(const TeslaSet& set, const layout::TeslaKeygenShared& shared);
// The key must be one that key generation could make: signing relies on its bounds on s, e1 and e2.
RecordFunction tesla_sign(const TeslaSet& set, const layout::TeslaSignShared& shared);
RecordFunction tesla_verify(const TeslaSet& set, const layout::TeslaVerifyShared& shared);

// Whether its length is right and every coefficient is below q.
bool is_tesla_public_key(const TeslaSet& set, ByteView public_key);

// Unpacks and hashes a public key. Empty if it is not one.
std::optional<layout::TeslaVerifyShared> tesla_verify_shared(const TeslaSet& set,
                                                             ByteView public_key);

}  // namespace pqaccel::model

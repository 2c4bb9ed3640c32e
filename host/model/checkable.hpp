// The portable twin of a model function, with which --check compares the cpu backend.
#pragma once

#include "host/model/model.hpp"

namespace pqaccel::model {

// What `make` gives for the active vector unit. `make` owns what it needs, and is kept for the
// twin.
RecordFunction checkable(std::function<RecordFunction()> make);

// The same, where the active unit's function is made already.
RecordFunction checkable(RecordFunction active, std::function<RecordFunction()> make);

// What the same `make` gives for the portable unit, made at first use. It lasts as long as
// `function`, which must come from checkable().
const RecordFunction& portable_twin(const RecordFunction& function);

}  // namespace pqaccel::model

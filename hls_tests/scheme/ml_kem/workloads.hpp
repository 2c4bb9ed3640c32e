// What designs.toml launches.
#pragma once

#include "host/model/testing/ml_kem_batches.hpp"

// What designs.toml launches.
#pragma once

#include "host/model/testing/ring_lwe_batches.hpp"

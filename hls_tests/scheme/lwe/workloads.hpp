// What designs.toml launches.
#pragma once

#include "host/model/testing/lwe_batches.hpp"

#pragma once

// The whole library.

#include <fmt/core.h>

#include "tmix/analysis/curve.hpp"
#include "tmix/analysis/hitting.hpp"
#include "tmix/analysis/matrix_source.hpp"
#include "tmix/analysis/power.hpp"
#include "tmix/analysis/spectrum.hpp"
#include "tmix/analysis/stationary.hpp"
#include "tmix/analysis/structure.hpp"
#include "tmix/base/error.hpp"
#include "tmix/chain/sampler.hpp"
#include "tmix/dynamics/glauber.hpp"
#include "tmix/dynamics/metropolis.hpp"
#include "tmix/dynamics/neighbour_metropolis.hpp"
#include "tmix/dynamics/random_walk.hpp"
#include "tmix/exact/chain_source.hpp"
#include "tmix/graph/generators.hpp"
#include "tmix/models/clustering.hpp"
#include "tmix/models/coloring.hpp"
#include "tmix/models/hardcore.hpp"
#include "tmix/models/ising.hpp"
#include "tmix/models/landscape.hpp"
#include "tmix/models/potts.hpp"
#include "tmix/models/walk.hpp"

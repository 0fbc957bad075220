#pragma once

namespace tmix {

/// How far a law μ is from π.
enum class Distance {
  tv,          ///< ½ Σ |μ − π|
  l1,          ///< Σ |μ − π|
  l2,          ///< √Σ (μ − π)² / π
  separation,  ///< max (1 − μ/π)
  kl,          ///< Σ μ ln(μ/π)
  hellinger,   ///< √(½ Σ (√μ − √π)²)
};

}  // namespace tmix

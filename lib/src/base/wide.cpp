#include "tmix/base/wide.hpp"

namespace tmix {
namespace {

template <class Operation, class... Operands>
Wide evaluate(Operation operation, const Operands&... operands) {
  Wide result;
  operation(result.get(), operands.get()..., MPFR_RNDN);
  return result;
}

}  // namespace

void Wide::reset(long bits) {
  const std::size_t limbs = mpfr_custom_get_size(bits) / sizeof(mp_limb_t);
  mp_limb_t* storage = limbs <= limbs_.size() ? limbs_.data() : new mp_limb_t[limbs];
  mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, bits, storage);
}

void Wide::release() noexcept {
  auto* storage = static_cast<mp_limb_t*>(mpfr_custom_get_significand(value_));
  if (storage != limbs_.data()) delete[] storage;
}

void Wide::take(Wide& other) noexcept {
  *value_ = *other.value_;
  if (mpfr_custom_get_significand(value_) == other.limbs_.data()) {
    limbs_ = other.limbs_;
    mpfr_custom_move(value_, limbs_.data());
  } else {
    other.reset(WidePrecision::standard);
  }
}

Wide::Wide(const Wide& other) {
  reset(mpfr_get_prec(other.value_));
  mpfr_set(value_, other.value_, MPFR_RNDN);
}

Wide& Wide::operator=(const Wide& other) {
  if (this == &other) return *this;
  if (mpfr_get_prec(value_) != mpfr_get_prec(other.value_)) return *this = Wide(other);
  mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

Wide& Wide::operator=(Wide&& other) noexcept {
  if (this == &other) return *this;
  release();
  take(other);
  return *this;
}

Wide& Wide::update(Operation operation, const Wide& other) {
  if (mpfr_get_prec(value_) != WidePrecision::bits()) {
    return *this = evaluate(operation, *this, other);
  }
  operation(value_, value_, other.value_, MPFR_RNDN);
  return *this;
}

Wide Wide::infinity() {
  Wide result;
  mpfr_set_inf(result.value_, 1);
  return result;
}

Wide Wide::operator-() const { return evaluate(mpfr_neg, *this); }
Wide operator+(const Wide& a, const Wide& b) { return evaluate(mpfr_add, a, b); }
Wide operator-(const Wide& a, const Wide& b) { return evaluate(mpfr_sub, a, b); }
Wide operator*(const Wide& a, const Wide& b) { return evaluate(mpfr_mul, a, b); }
Wide operator/(const Wide& a, const Wide& b) { return evaluate(mpfr_div, a, b); }
bool operator==(const Wide& a, const Wide& b) { return mpfr_equal_p(a.get(), b.get()) != 0; }

std::partial_ordering operator<=>(const Wide& a, const Wide& b) {
  if (isnan(a) || isnan(b)) return std::partial_ordering::unordered;
  return mpfr_cmp(a.get(), b.get()) <=> 0;
}

Wide abs(const Wide& x) { return evaluate(mpfr_abs, x); }
Wide sqrt(const Wide& x) { return evaluate(mpfr_sqrt, x); }
Wide exp(const Wide& x) { return evaluate(mpfr_exp, x); }
Wide expm1(const Wide& x) { return evaluate(mpfr_expm1, x); }
Wide log(const Wide& x) { return evaluate(mpfr_log, x); }
Wide log1p(const Wide& x) { return evaluate(mpfr_log1p, x); }

Wide ldexp(const Wide& x, long exponent) {
  Wide result;
  mpfr_mul_2si(result.get(), x.get(), exponent, MPFR_RNDN);
  return result;
}

bool isfinite(const Wide& x) { return mpfr_number_p(x.get()) != 0; }
bool isinf(const Wide& x) { return mpfr_inf_p(x.get()) != 0; }
bool isnan(const Wide& x) { return mpfr_nan_p(x.get()) != 0; }
long binary_exponent(const Wide& x) { return mpfr_get_exp(x.get()); }
double to_double(const Wide& x) { return mpfr_get_d(x.get(), MPFR_RNDN); }

Integer floor_integer(const Wide& x) {
  Integer result;
  mpfr_get_z(result.get_mpz_t(), x.get(), MPFR_RNDD);
  return result;
}

std::string to_string(const Wide& x, int digits) {
  std::string text(digits + 32, '\0');
  text.resize(mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, x.get()));
  return text;
}

}  // namespace tmix

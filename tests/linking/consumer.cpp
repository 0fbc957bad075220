// A user's program. It passes Eigen objects both ways, which would crash if its idea of their
// alignment differed from the library's.

#include <Eigen/Dense>
#include <tmix/tmix.hpp>

int main() {
  const tmix::HardCore model(tmix::grid(4, 4), {.lambda = 2});
  const auto exact = tmix::analyze(tmix::Chain(model, tmix::Glauber{}));
  const Eigen::VectorXd pi = tmix::stationary_law(exact);
  const Eigen::VectorXd moved = exact.matrix().transpose() * pi;
  fmt::print("t_mix {} stationary {}\n", exact.mixing_time(), (moved - pi).norm() < 1e-14);

  const Eigen::MatrixXd coin{{0.9, 0.1}, {0.3, 0.7}};
  const Eigen::MatrixXd squared = tmix::power<double>(tmix::analyze(coin), 2);
  fmt::print("gap {:.6f} two steps {:.6f}\n", tmix::analyze(coin).gap(), squared(0, 1));
}

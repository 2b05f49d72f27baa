#include "core/parallel.hpp"
#include "mechanism/model.hpp"

namespace strutwork {

Mechanism::Mechanism(MechanismSpec spec) {
  auto model = std::make_shared<MechanismModel>(unassembled_model(std::move(spec)));
  assemble(*model);
  model_ = std::move(model);
}

const MechanismSpec& Mechanism::spec() const noexcept { return model_->spec; }
const Mobility& Mechanism::mobility() const noexcept { return model_->mobility; }
double Mechanism::size() const noexcept { return model_->size; }
int Mechanism::joint_count() const noexcept { return std::ssize(model_->drives); }
std::span<const int> Mechanism::moving_links() const noexcept { return model_->moving_links; }

Mechanism Mechanism::with_home(const Configuration& home) const {
  require_size("home", home.q.size(), moving_links().size());
  MechanismSpec moved = spec();
  for (std::size_t j = 0; j < home.q.size(); ++j) moved.home[moving_links()[j]] = home.q[j];
  return Mechanism(std::move(moved));
}

const Joint& Mechanism::joint(int index) const noexcept {
  return spec().tree.links[spec().driven[index]].joint;
}

bool Mechanism::is_rotary(int index) const noexcept {
  return joint(index).type == JointType::revolute;
}

}  // namespace strutwork

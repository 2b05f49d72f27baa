#include "peers/genhexkins.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <strutwork/core/error.hpp>

// The module imports these from LinuxCNC's hardware layer. A pin is just a number in memory.
extern "C" {
void* hal_malloc(long size) { return std::calloc(1, size); }
int hal_init(const char* /*name*/) { return 1; }
int hal_ready(int /*id*/) { return 0; }
int hal_exit(int /*id*/) { return 0; }
int hal_pin_float_newf(int /*direction*/, void** pin, int /*id*/, const char* /*format*/, ...) {
  *pin = hal_malloc(sizeof(double));
  return 0;
}
[[gnu::alias("hal_pin_float_newf")]] int hal_pin_bit_newf(int, void**, int, const char*, ...);
[[gnu::alias("hal_pin_float_newf")]] int hal_pin_u32_newf(int, void**, int, const char*, ...);
int hal_pin_bit_new(const char* name, int direction, void** pin, int id) {
  return hal_pin_float_newf(direction, pin, id, name);
}
[[gnu::alias("hal_pin_bit_new")]] int hal_pin_s32_new(const char*, int, void**, int);
void rtapi_print(const char* /*format*/, ...) {}
void rtapi_print_msg(int /*level*/, const char* /*format*/, ...) {}
}

namespace strutwork::bench {

Genhexkins::Genhexkins() {
  void* module = dlopen(GENHEXKINS_MODULE, RTLD_NOW);
  if (module == nullptr) throw Error(std::string(dlerror()) + "; `make bench` fetches it");
  forward_ = reinterpret_cast<decltype(forward_)>(dlsym(module, "kinematicsForward"));
  inverse_ = reinterpret_cast<decltype(inverse_)>(dlsym(module, "kinematicsInverse"));
  if (reinterpret_cast<int (*)()>(dlsym(module, "rtapi_app_main"))() != 0) {
    throw Error("genhexkins did not start");
  }
  // Its first call ignores the guess, so spend that call here.
  Pose home{0, 0, 20};
  Joints joints{};
  inverse(home, joints);
  forward(joints, home);
}

bool Genhexkins::forward(const Joints& joints, Pose& pose) const {
  unsigned long flags = 0;
  return forward_(joints.data(), pose.data(), &flags, &flags) == 0;
}

void Genhexkins::inverse(const Pose& pose, Joints& joints) const {
  unsigned long flags = 0;
  inverse_(pose.data(), joints.data(), &flags, &flags);
}

}  // namespace strutwork::bench

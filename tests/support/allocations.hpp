#pragma once

#include <functional>

namespace strutwork::test {

/// How many times `work` asks for heap memory on this thread, by new, malloc or Eigen.
int count_allocations(const std::function<void()>& work);

}  // namespace strutwork::test

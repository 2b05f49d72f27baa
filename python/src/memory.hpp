#pragma once

#include <cstddef>
#include <memory>

namespace strutwork::python {

/// Room for `count` numbers, which are not initialised.
std::shared_ptr<double[]> allocate_doubles(std::size_t count);

}  // namespace strutwork::python

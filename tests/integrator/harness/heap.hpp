// Counts the allocations of the whole program, by replacing operator new.
#pragma once

namespace tests {

long heap_allocations();

}  // namespace tests

# Follows the manual's lines, which make my_program.

foreach(name plain native)
  add_executable(${name} consumer.cpp)
  target_link_libraries(${name} PRIVATE tmix::tmix)
endforeach()
target_compile_options(native PRIVATE -O2 -march=native)
# With every object of the library, so that a dependency that tmix::tmix forgets does not link.
target_link_options(plain PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:tmix::tmix>,--no-whole-archive")

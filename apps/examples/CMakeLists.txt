# Each example is a test, which passes if it prints what its closed form gives.
function(add_example name expected)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE tmix)
  target_compile_options(example_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  add_test(NAME examples/${name} COMMAND example_${name})
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

# The twelve packings are worth 0, 2, 3, 4, 5, 5, 6, 7, 7, 8, 9 and 9.
add_example(new_model "12 packings, Z = 1693\n.*best packing: 0.9[0-9]*\n")
# On five free sites, the gap of Glauber is 1/5, and that of two sites at a time is 2/5.
add_example(new_dynamics "gap 0.2000 .*gap 0.4000 .*same pi: true, dominates: false")
# Three discs on three pegs have 27 positions.
add_example(own_states "27 states.*only those reachable from aaa")
# Three times the length takes the plain walk nine times as long, and the lifted one three times.
add_example(lifted_walk "119, lifted t_mix 38, reversible: false.*1069, lifted t_mix 116")

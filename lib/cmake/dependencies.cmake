# Each of these links a dependency, and records how the installed package finds it again and which
# Debian package has it. The scope is PUBLIC if a public header includes it, and else PRIVATE.

include(${CMAKE_CURRENT_LIST_DIR}/import_library.cmake)

# The other arguments are those of find_package.
macro(tmix_use_package scope debian target)
  find_package(${ARGN} REQUIRED)
  tmix_link(${scope} ${debian} ${target} "find_dependency(${ARGN})")
endmacro()

# For a library with no CMake package. The other arguments are folders to look in too.
macro(tmix_use_library scope debian name header)
  tmix_import_library(${name} "${header}" ${ARGN})
  if(NOT TARGET tmix_dependency::${name})
    message(FATAL_ERROR "The library ${name} was not found. Debian has it in ${debian}.")
  endif()
  tmix_link(${scope} ${debian} tmix_dependency::${name}
            "tmix_import_library(${name} \"${header}\" ${ARGN})")
endmacro()

function(tmix_link scope debian target search)
  target_link_libraries(tmix ${scope} ${target})
  string(REPLACE ";" " " search "${search}")
  set_property(TARGET tmix APPEND_STRING PROPERTY TMIX_SEARCHES "${search}\n")
  set_property(TARGET tmix APPEND PROPERTY TMIX_DEBIAN_PACKAGES ${debian})
endfunction()

# Defines tmix_dependency::NAME if the library and its header are found. The header may be "".
# The other arguments are subfolders to look in too.
function(tmix_import_library name header)
  find_library(TMIX_${name}_LIBRARY ${name} PATH_SUFFIXES ${ARGN})
  if(header)
    find_path(TMIX_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN})
  endif()
  if(TARGET tmix_dependency::${name} OR NOT TMIX_${name}_LIBRARY
     OR (header AND NOT TMIX_${name}_INCLUDE_DIR))
    return()
  endif()
  add_library(tmix_dependency::${name} UNKNOWN IMPORTED)
  set_target_properties(tmix_dependency::${name} PROPERTIES
    IMPORTED_LOCATION "${TMIX_${name}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${TMIX_${name}_INCLUDE_DIR}")
endfunction()

# Fails if a source file includes a header from a folder that comes later in `layers`.
# The build runs it: cmake -DROOT=<the source folder> -P check_layers.cmake

cmake_minimum_required(VERSION 4.4)

# A file belongs to the longest name here that its path starts with.
set(layers
  life/base life/rules life/board life/kernel life/quadtree life/views life/hashlife
  life/families life/engines life/analysis
  formats universe commands local
  gpu hybrid store cluster supervisor
  actors/remote actors/persistence actors actors/runtime
  server/protocol server/session server/net
  cli)

# Sets `rank` to the place in `layers` of the folder that holds `path`, or to -1.
function(find_rank path)
  set(rank -1)
  while(rank EQUAL -1 AND path)
    cmake_path(GET path PARENT_PATH path)
    list(FIND layers "${path}" rank)
  endwhile()
  return(PROPAGATE rank)
endfunction()

list(TRANSFORM layers REPLACE "/.*" "" OUTPUT_VARIABLE top_folders)
list(REMOVE_DUPLICATES top_folders)
list(TRANSFORM top_folders REPLACE ".+" "${ROOT}/\\0/*.[ch]pp" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})

foreach(file IN LISTS files)
  find_rank(${file})
  set(own_rank ${rank})
  if(own_rank EQUAL -1)
    message(SEND_ERROR "${file} is in no layer. Add its folder to ${CMAKE_CURRENT_LIST_FILE}.")
    continue()
  endif()
  file(STRINGS ${ROOT}/${file} headers REGEX "^#include \"")
  list(TRANSFORM headers REPLACE "^#include \"([^\"]*)\".*" "\\1")
  foreach(header IN LISTS headers)
    find_rank(${header})
    if(rank GREATER own_rank)
      message(SEND_ERROR "${file} includes ${header}, which is in a later layer.")
    endif()
  endforeach()
endforeach()

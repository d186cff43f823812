# fuzz_NAME is a libFuzzer program under the preset `fuzz`. In other builds it only replays files,
# and the test fuzz.NAME gives it its seeds.
if(TARGET diecast_cli)
  set(here ${CMAKE_CURRENT_LIST_DIR})
  add_custom_target(fuzzers DEPENDS diecast_cli)
  add_library(fuzz_support OBJECT ${here}/fuzz.c)
  diecast_target_options(fuzz_support)
  target_include_directories(fuzz_support PUBLIC .)
  target_compile_definitions(fuzz_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz_support PUBLIC diecast::static)

  foreach(name IN ITEMS reader expression project save rpc)
    add_executable(fuzz_${name} ${here}/${name}.c)
    diecast_target_options(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
    add_dependencies(fuzzers fuzz_${name})
    if(DIECAST_SANITIZE MATCHES fuzzer)
      if(NOT name STREQUAL expression) # the others' input is JSON
        target_sources(fuzz_${name} PRIVATE ${here}/mutate.c)
      endif()
      target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
      target_sources(fuzz_${name} PRIVATE ${here}/replay.c)
    endif()
    add_test(NAME fuzz.${name}
             COMMAND Python3::Interpreter -B ${here}/run.py ${PROJECT_BINARY_DIR} ${name})
  endforeach()
  set_source_files_properties(${here}/mutate.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

  target_include_directories(fuzz_save PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)

  # The dispatcher as the page reaches it, which is not public.
  target_include_directories(fuzz_rpc PRIVATE ${PROJECT_SOURCE_DIR}/inspect)
  target_link_libraries(fuzz_rpc PRIVATE diecast::inspect_static)
endif()

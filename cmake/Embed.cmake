# diecast_embed(TARGET SYMBOL BASE folder FILES path...) compiles files into a target as
# `const dc__embedded SYMBOL[]` (inspect/shared/embedded.h). Paths are relative to BASE.
function(diecast_embed target symbol)
  cmake_parse_arguments(PARSE_ARGV 2 embed "" BASE FILES)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  list(TRANSFORM embed_FILES PREPEND ${embed_BASE}/ OUTPUT_VARIABLE inputs)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DBASE=${embed_BASE} "-DFILES=${embed_FILES}"
            -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${inputs} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# The function above runs this file as a script to write the source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(source "#include \"shared/embedded.h\"\n\nconst dc__embedded ${SYMBOL}[] = {\n")
  foreach(path IN LISTS FILES)
    file(SIZE ${BASE}/${path} size)
    file(READ ${BASE}/${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND source
           "    {\"${path}\", (const char *)(const unsigned char[]){${bytes}0}, ${size}},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${source}    {0}};\n")
endif()

# The compiler options of every target in this project.

if(DIECAST_SANITIZE)
  add_compile_options(-fsanitize=${DIECAST_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${DIECAST_SANITIZE})
endif()

function(diecast_target_options target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
  # No fused multiply-add, so that every build and vector width computes the same bits.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra
                         -Wno-missing-field-initializers $<$<BOOL:${DIECAST_WERROR}>:-Werror>)
endfunction()

# Adds the stricter checks that the product's own source passes.
function(diecast_source_options target)
  diecast_target_options(${target})
  target_compile_options(${target} PRIVATE -Wconversion -Wshadow -Wstrict-prototypes
                         -Wmissing-prototypes)
endfunction()

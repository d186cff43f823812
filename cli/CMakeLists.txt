pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
# libcsv comes without a pkg-config module.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(diecast_cli ${sources})
add_executable(diecast::cli ALIAS diecast_cli)
diecast_source_options(diecast_cli)
set_target_properties(diecast_cli PROPERTIES OUTPUT_NAME diecast EXPORT_NAME cli
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} C_VISIBILITY_PRESET hidden)
# The static inspector also brings the helpers of inspect/shared/.
target_include_directories(diecast_cli PRIVATE . ${PROJECT_SOURCE_DIR}/inspect)
target_include_directories(diecast_cli SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(diecast_cli PRIVATE diecast::inspect_static PkgConfig::CJSON PkgConfig::LIBUV
                                          PkgConfig::UTF8PROC ${CSV_LIBRARY} ${DIECAST_LIBM})
if(DIECAST_WITH_LUA)
  target_link_libraries(diecast_cli PRIVATE diecast::lua_static)
  target_compile_definitions(diecast_cli PRIVATE DIECAST_WITH_LUA)
endif()
diecast_host_plugins(diecast_cli)

# What `diecast init` writes.
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
diecast_embed(diecast_cli cli_starter_schemas BASE ${PROJECT_SOURCE_DIR}
              FILES schemas/Health.json schemas/Position.json schemas/Velocity.json)
diecast_embed(diecast_cli cli_starter_project BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter
              FILES prefabs/Level.json prefabs/Orc.json prefabs/Unit.json scenarios/orcs.json)
if(DIECAST_WITH_LUA)
  diecast_embed(diecast_cli cli_starter_systems BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter
                FILES manifest.json lua/patrol.lua)
else()
  diecast_embed(diecast_cli cli_starter_systems BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter/without-lua
                FILES manifest.json)
endif()
diecast_embed(diecast_cli cli_lua_settings BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter
              FILES .luarc.json)
diecast_embed(diecast_cli cli_starter_workflow BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter
              FILES .github/workflows/diecast.yml)
diecast_embed(diecast_cli cli_editor_schemas BASE ${CMAKE_CURRENT_SOURCE_DIR}/editor
              FILES manifest.schema.json mod.schema.json)
diecast_embed(diecast_cli cli_neovim_settings BASE ${CMAKE_CURRENT_SOURCE_DIR}/starter
              FILES .nvim.lua)

# The keywords that `diecast lsp` offers in a schema.
diecast_embed(diecast_cli cli_schema_grammar BASE ${CMAKE_CURRENT_SOURCE_DIR}/lsp
              FILES schema.schema.json)

# What `diecast export` starts from.
diecast_embed(diecast_cli cli_lua_api BASE ${CMAKE_CURRENT_SOURCE_DIR}/export FILES api.lua)
diecast_embed(diecast_cli cli_prefab_grammar BASE ${CMAKE_CURRENT_SOURCE_DIR}/export
              FILES grammar.json)

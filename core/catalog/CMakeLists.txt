latscope_library(catalog latscope::plan)

file(GLOB catalog_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/catalog/*.json")
latscope_embed(latscope_catalog catalogFiles ${catalog_files})

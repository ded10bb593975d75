latscope_library(theme Qt6::Widgets Qt6::Svg latscope::plan)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
latscope_embed(latscope_theme iconFiles ${icons})

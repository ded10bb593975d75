latscope_library(doctor latscope::capture latscope::catalog latscope::output)

file(GLOB advice_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/advice/*.json")
latscope_embed(latscope_doctor adviceFiles ${advice_files})

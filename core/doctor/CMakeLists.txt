latscope_library(doctor latscope::capture latscope::etw latscope::output)

# Windows first: its entries are special cases of causes that both systems have.
set(advice_files "${PROJECT_SOURCE_DIR}/resources/advice/windows.json" "${PROJECT_SOURCE_DIR}/resources/advice/linux.json")
latscope_embed(latscope_doctor adviceFiles ${advice_files})

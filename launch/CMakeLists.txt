add_library(launch_options OBJECT device_options.cpp)
target_link_libraries(launch_options PUBLIC hcnn::cli)
hcnn_warnings(launch_options)

hcnn_program(hcnn-dist
  SOURCES dist_main.cpp run_options.cpp search_command.cpp train_command.cpp
  LINK launch_options hcnn::experiment hcnn::mpi)

hcnn_program(hcnn
  SOURCES hcnn_main.cpp apply_commands.cpp applying.cpp genome_commands.cpp report_command.cpp
  LINK launch_options hcnn::infer)

install(TARGETS hcnn hcnn-dist DESTINATION bin)

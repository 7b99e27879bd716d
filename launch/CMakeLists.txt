hcnn_program(hcnn-dist
  SOURCES dist_main.cpp train_command.cpp
  LINK hcnn::cli hcnn::experiment hcnn::mpi)

hcnn_program(hcnn
  SOURCES hcnn_main.cpp apply_commands.cpp
  LINK hcnn::cli hcnn::infer)

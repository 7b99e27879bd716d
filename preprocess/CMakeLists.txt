hcnn_program(hcnn-preprocess
  SOURCES curves.cpp encode.cpp fetch.cpp inspect.cpp main.cpp
  LINK hcnn::cli hcnn::fetch)
install(TARGETS hcnn-preprocess DESTINATION bin)

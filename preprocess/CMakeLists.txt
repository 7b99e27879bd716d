hcnn_program(hcnn-preprocess SOURCES main.cpp encode.cpp inspect.cpp LINK hcnn::cli hcnn::report)

# How a module and a program are declared.

function(hcnn_warnings target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${HCNN_WARNINGS_AS_ERRORS})
endfunction()

# hcnn_module(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...]) defines hcnn::NAME.
function(hcnn_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(hcnn_${name} STATIC ${arg_SOURCES})
  add_library(hcnn::${name} ALIAS hcnn_${name})
  target_include_directories(hcnn_${name}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>
    PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(hcnn_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_compile_features(hcnn_${name} PUBLIC cxx_std_20)
  hcnn_warnings(hcnn_${name})
  set_target_properties(hcnn_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS hcnn_${name} EXPORT hcnnTargets DESTINATION lib)
endfunction()

# hcnn_program(NAME SOURCES file... LINK library...)
function(hcnn_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  hcnn_warnings(${name})
endfunction()

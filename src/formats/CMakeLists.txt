foreach(folder containers biff compound csv xlsx xlsb xls ods)
  add_subdirectory(${folder})
endforeach()
sheaf_library(formats USES csv xlsx xlsb xls ods)

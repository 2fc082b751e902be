foreach(folder containers biff compound csv xlsx xlsb xls ods html xml2003)
  add_subdirectory(${folder})
endforeach()
sheaf_library(formats USES csv xlsx xlsb xls ods html xml2003)

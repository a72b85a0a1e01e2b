# Makes Tempi::tempi. `dll` is empty if `library` is the static one.
function(_tempi_target headers library dll)
  add_library(Tempi::tempi STATIC IMPORTED GLOBAL)
  set_target_properties(Tempi::tempi PROPERTIES
    IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${headers}" TEMPI_DLL "${dll}")
  # What Rust's standard library needs of the system.
  if(WIN32 AND NOT dll)
    set_property(TARGET Tempi::tempi PROPERTY INTERFACE_LINK_LIBRARIES ws2_32 userenv ntdll dbghelp bcrypt)
  elseif(NOT WIN32)
    set_property(TARGET Tempi::tempi PROPERTY INTERFACE_LINK_LIBRARIES m pthread ${CMAKE_DL_LIBS})
  endif()
endfunction()

# Copies tempi_mining.dll beside a bot after each build. With the static library it does nothing.
function(tempi_copy_dll bot)
  get_target_property(dll Tempi::tempi TEMPI_DLL)
  if(dll)
    add_custom_command(TARGET ${bot} POST_BUILD VERBATIM
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${dll}" "$<TARGET_FILE_DIR:${bot}>")
  endif()
endfunction()

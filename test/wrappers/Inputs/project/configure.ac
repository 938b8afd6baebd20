AC_INIT([shapes], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
LT_INIT([disable-static])
AC_FUNC_MALLOC
AC_CHECK_FUNCS([malloc posix_memalign mallocx jump_fcontext])
AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

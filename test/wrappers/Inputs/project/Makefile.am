AM_CFLAGS = -Wall -Werror

lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = shapes.c
# As for any C++ library, libtool then links with -nostdlib.
nodist_EXTRA_libshapes_la_SOURCES = none.cpp
libshapes_la_LDFLAGS = -Wl,--no-undefined

noinst_PROGRAMS = app generate
app_SOURCES = app.cpp count.c
app_LDADD = libshapes.la
app_LDFLAGS = -no-install

count.c: generate
	./generate > $@

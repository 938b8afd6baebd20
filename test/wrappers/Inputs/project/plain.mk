CFLAGS = -O2 -Wall -Werror -fPIC -MMD
CXXFLAGS = $(CFLAGS)

app: app.o count.o libshapes.so
	$(CXX) $(CXXFLAGS) app.o count.o -L. -lshapes -Wl,-rpath,$(CURDIR) -o $@

libshapes.so: shapes.o
	$(CC) $(CFLAGS) -shared -Wl,--no-undefined $< -o $@

count.c: generate
	./generate > $@

/* Encodes and decodes PNG images with stb: arithmetic in tight loops, a few
   large buffers, and many small ones that grow by realloc. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, CHANNELS = 3 };

int main(int argc, char **argv) {
  const int rounds = argc > 1 ? atoi(argv[1]) : 30;
  static unsigned char pixels[SIDE * SIDE * CHANNELS];
  long checksum = 0;
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < sizeof pixels; ++i)
      pixels[i] = i % 251 * (i / 1021 + round) / 16 + rand() % 4;
    int length, width, height;
    unsigned char *png =
        stbi_write_png_to_mem(pixels, 0, SIDE, SIDE, CHANNELS, &length);
    unsigned char *copy =
        stbi_load_from_memory(png, length, &width, &height, NULL, CHANNELS);
    checksum += length + copy[round % sizeof pixels];
    stbi_image_free(copy);
    free(png);
  }
  printf("%ld\n", checksum);
}
